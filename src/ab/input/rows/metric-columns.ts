// The numeric columns that metrics read, and the handling of their missing values.

import type { Assumptions } from '../../../core/assumptions.ts';
import { type RowOccurrences, recordOccurrence } from '../../../diagnostics/profiling/ab-profile.ts';
import { assertEventCoding } from '../../../diagnostics/registry.ts';
import { createRole } from '../../../table/roles.ts';
import type { Label, LabelColumn, NumberColumn, Role } from '../../../table/types.ts';
import type { MetricVariables } from '../../aggregation/accumulators.ts';
import { listCovariates, type RowMetric } from '../../specification/metric-request.ts';
import { decodeEvents, getEventCoding, validateDurations } from '../../specification/retention.ts';

/** Whether the metric modifies its columns in place, so that they cannot be shared. */
const needsOwnColumns = ({ denominator, covariate_denominator, winsorize, per, aggregate }: RowMetric) =>
  (denominator ?? covariate_denominator) !== undefined || (winsorize && per === 'row') || aggregate === 'count';

export class MetricColumns {
  /** Metrics that read a column identically share its role, as three quantiles of one column do. */
  readonly roles: Role<'number' | 'label'>[] = [];
  /** By metric, the rows excluded for a missing value. */
  readonly missing: RowOccurrences[];
  readonly #metrics: readonly RowMetric[];
  /** By metric and variable, the index into `roles`. */
  readonly #roleIndices: { y: number; d?: number; x: number[]; w?: number }[];

  /** The distinct labels of each retention metric's `event`, in the batches so far. */
  readonly #eventLevels = new Map<RowMetric, readonly Label[]>();

  constructor(metrics: readonly RowMetric[]) {
    this.#metrics = metrics;
    this.missing = metrics.map(() => ({ count: 0 }));
    const roleIndexByKey = new Map<string, number>();
    this.#roleIndices = metrics.map((metric) => {
      const registerRole = (column: string, option?: string) => {
        const parameter = metric.horizon
          ? `${metric.parameter}.${option ? 'event' : 'duration'}`
          : option
            ? `${metric.parameter}.${option}`
            : metric.parameter;
        const key = `${needsOwnColumns(metric) ? parameter : (option ?? metric.missing)} ${column}`;
        const kind = option && metric.event !== undefined ? 'label' : 'number';
        if (!roleIndexByKey.has(key))
          roleIndexByKey.set(key, this.roles.push(createRole(parameter, column, kind, true)) - 1);
        return roleIndexByKey.get(key) as number;
      };
      const [d, w] = (['denominator', 'covariate_denominator'] as const).map((option) =>
        metric[option] === undefined ? undefined : registerRole(metric[option], option),
      );
      return {
        y: registerRole(metric.column),
        d,
        w,
        x: listCovariates(metric).map((column) => registerRole(column, 'covariate')),
      };
    });
  }

  /** Call it after the last batch, when every label of an `event` column is known. */
  assertEventCodings(assumed: Assumptions): void {
    for (const [metric, levels] of this.#eventLevels)
      assertEventCoding('ab_rows', levels, getEventCoding(metric), assumed);
  }

  /** Rows whose group is negative are not modified. */
  readVariables(
    columns: readonly (NumberColumn | LabelColumn)[],
    groups: Int32Array,
    firstRow: number,
  ): MetricVariables[] {
    return this.#metrics.map((metric, m) => {
      const { missing, aggregate, horizon } = metric;
      const indices = this.#roleIndices[m];
      const getValues = (index: number) => {
        const column = columns[index];
        if (column.kind === 'number') return column.values;
        this.#eventLevels.set(metric, column.levels);
        return decodeEvents(metric, column);
      };
      const values = getValues(indices.y);
      const [d, w] = [indices.d, indices.w].map((index) => (index === undefined ? undefined : getValues(index)));
      const x = indices.x.map(getValues);
      if (horizon && d)
        validateDurations(metric, { y: values, d }, [this.roles[indices.y], this.roles[indices.d as number]], firstRow);
      // As in SQL's COUNT, a missing value counts as 0.
      if (aggregate === 'count') for (let i = 0; i < values.length; i++) values[i] = +!Number.isNaN(values[i]);
      for (let i = 0; i < values.length; i++) {
        if (w && Number.isNaN(w[i])) x[0][i] = NaN;
        if (!(Number.isNaN(values[i]) || (d && Number.isNaN(d[i]))) || groups[i] < 0) continue;
        if (missing !== 'zero') {
          const role = this.roles[Number.isNaN(values[i]) ? indices.y : (indices.d as number)];
          recordOccurrence(this.missing[m], role, firstRow + i);
          values[i] = NaN;
        } else {
          values[i] ||= 0;
          if (d) d[i] ||= 0;
        }
      }
      return { y: values, d, x: x.length > 0 ? x : undefined, w };
    });
  }
}
