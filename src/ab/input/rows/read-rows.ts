import type { Context } from '../../../core/context.ts';
import { allocateInt32, registerBuffer, runInArena } from '../../../core/resources/arena.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import {
  createMissingCounts,
  DESIGN_PARAMETERS,
  type RowOccurrences,
  recordOccurrence,
} from '../../../diagnostics/profiling/ab-profile.ts';
import { RowProfiler } from '../../../diagnostics/profiling/row-profiler.ts';
import { runDiagnostics } from '../../../diagnostics/registry.ts';
import { listUnreadColumns } from '../../../table/lookup/column-names.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { Batch, Role, Table } from '../../../table/types.ts';
import type { GroupedRows } from '../../aggregation/accumulators.ts';
import { needsAllValues } from '../../aggregation/group-aggregator.ts';
import { type GroupingKeys, PopulationAggregator } from '../../aggregation/population-aggregator.ts';
import { UnitVariants } from '../../aggregation/unit-variants.ts';
import { type WinsorizationSummary, winsorizeVariables } from '../../aggregation/winsorization.ts';
import { type Experiment, type ExperimentAggregates, getColumnName, sumCounts } from '../../experiment.ts';
import type { RowsSpecification } from '../../specification/specification.ts';
import { toVariants, type Variants } from '../../variants.ts';
import { buildExperiment } from '../build-experiment.ts';
import { countEntryCohorts, stratifyByEntry } from '../entry-times.ts';
import { buildRowHistory, computeEntryTimes } from './history.ts';
import { MetricColumns } from './metric-columns.ts';
import { createRampProbes, type RampProbe } from './ramp-probe.ts';

const createDesignRoles = ({ variant, unit, by, stratify, count, time, isStratifiedByEntry }: RowsSpecification) => ({
  variant: createRole('variant', variant, 'label', true),
  unit: createKeyRole('unit', unit, 'id', true),
  by: createKeyRole('by', by, 'label', true),
  stratify: createKeyRole('stratify', isStratifiedByEntry ? undefined : stratify, 'label', true),
  count: createRole('count', count, 'number', true),
  time: createRole('time', time, 'time', true),
});

type RowRoles = ReturnType<typeof createDesignRoles> & {
  numbers: MetricColumns['roles'];
  periods: Role<'hash'>[];
};

/** Counts the missing values, invalid counts and crossovers of each batch, and passes it to the aggregator. */
class RowReader {
  readonly roles: RowRoles;
  readonly #specification: RowsSpecification;
  readonly #context: Context;
  readonly #values: MetricColumns;
  readonly #aggregator: PopulationAggregator;
  readonly #units?: UnitVariants;
  readonly #rampProbes: RampProbe[];
  readonly #caps: (WinsorizationSummary | undefined)[] = [];
  #variants: Variants = { labels: [], isFlag: false };
  #buildTimeResults?: () => Pick<Experiment, 'cohorts' | 'history'>;
  readonly #missing = createMissingCounts();
  readonly #invalidCounts: RowOccurrences = { count: 0 };

  constructor(table: Table, specification: RowsSpecification, context: Context) {
    const { metrics } = specification;
    const hasUnits = specification.unit !== undefined;
    this.#specification = specification;
    this.#context = context;
    this.#values = new MetricColumns(metrics);
    const namedRoles = { ...createDesignRoles(specification), numbers: this.#values.roles };
    // The column of `by` is probed like an unread one, so that `by` does not change the answer.
    const unread = listUnreadColumns(table.columnNames, { ...namedRoles, by: undefined });
    this.#rampProbes = specification.mayHideRamp ? createRampProbes(table, unread) : [];
    this.roles = {
      ...namedRoles,
      periods: this.#rampProbes.map(({ column }) => createRole('data', column, 'hash', true)),
    };
    this.#aggregator = new PopulationAggregator(metrics, hasUnits, context.limits);
    if (hasUnits) this.#units = new UnitVariants(context.limits);
  }

  add(batch: Batch<RowRoles>): void {
    const { unit, by, stratify, count, time, numbers, periods } = batch.columns;
    const variant = batch.columns.variant ?? { codes: allocateInt32(batch.n), levels: [''] };
    const [specification, context] = [this.#specification, this.#context];
    const { metrics } = specification;
    assertWithinLimit(context.limits, 'variants', variant.levels.length, 'variant');
    context.budget.spend(20 * batch.n * metrics.length * (by ? 2 : 1) * (stratify ? 2 : 1), 'Ask for fewer metrics.');
    this.#variants = toVariants(variant, specification.variant);
    this.#excludeInvalidRows(batch, variant.codes);
    const rows: GroupedRows = {
      groups: variant.codes,
      groupCount: variant.levels.length,
      counts: count?.values,
      units: unit,
    };
    for (const [index, probe] of this.#rampProbes.entries()) probe.add(periods[index].values, rows);
    const variables = this.#values.readVariables(numbers, rows.groups, batch.firstRow);
    if (unit) this.#units?.addBatch(unit.codes, unit.size, rows.groups);
    for (const [m, metric] of metrics.entries()) {
      if (metric.winsorize && metric.per === 'row') this.#caps[m] = winsorizeVariables(rows, variables[m], metric);
    }
    const keys: GroupingKeys = { by, stratify };
    if (time) {
      const entries = computeEntryTimes(rows, time.values);
      if (specification.isStratifiedByEntry)
        keys.stratify = stratifyByEntry(entries, rows.groups, specification.expectedSplit);
      const dataset = { metrics, rows, variables, keys };
      this.#buildTimeResults = () => ({
        cohorts: {
          column: getColumnName(specification.time, 'time'),
          counts: countEntryCohorts(rows, entries, keys.stratify?.codes),
        },
        history:
          specification.timeline && buildRowHistory(dataset, time.values, entries, specification.timeline, context),
      });
    }
    this.#aggregator.add(rows, variables, keys);
  }

  /** Sets `variants` to -1 for rows with a missing design value, or a zero or invalid count. */
  #excludeInvalidRows({ firstRow, n, columns }: Batch<RowRoles>, variants: Int32Array): void {
    const { roles } = this;
    for (const name of DESIGN_PARAMETERS) {
      const [role, column] = [roles[name], columns[name]];
      if (!role || !column) continue;
      const codes =
        'codes' in column
          ? column.codes
          : registerBuffer(allocateInt32(n).map((_, i) => -Number.isNaN(column.values[i])));
      for (let i = codes.indexOf(-1); i >= 0; i = codes.indexOf(-1, i + 1)) {
        if (name !== 'variant' && variants[i] < 0) continue;
        recordOccurrence(this.#missing[name], role, firstRow + i);
        variants[i] = -1;
      }
    }
    const counts = columns.count?.values;
    for (let i = 0; roles.count && counts && i < n; i++) {
      if (counts[i] === 0) variants[i] = -1;
      if (variants[i] < 0 || (Number.isSafeInteger(counts[i]) && counts[i] > 0)) continue;
      recordOccurrence(this.#invalidCounts, roles.count, firstRow + i, counts[i]);
      variants[i] = -1;
    }
  }

  finish(): ExperimentAggregates {
    this.#values.assertEventCodings(this.#context.assumed);
    const overallAggregator = this.#aggregator.overall;
    const unitVariants = this.#units?.getVariants();
    const withinUnit = overallAggregator.sums.map((sums) => unitVariants && sums?.profile(unitVariants));
    const { hasUnitsInSeveralStrata, ...populations } = this.#aggregator.finish(
      this.#variants.labels.length,
      unitVariants,
    );
    const unitCount = sumCounts(populations.overall.counts);
    this.#units?.countCrossovers(populations.overall.counts);
    return {
      variants: this.#variants,
      ...populations,
      ...this.#buildTimeResults?.(),
      profile: {
        unitCount,
        missing: this.#missing,
        invalidCounts: this.#invalidCounts,
        crossoverCount: this.#units?.crossovers,
        hasUnitsInSeveralStrata,
        rampColumns: this.#rampProbes
          .filter((probe) => probe.isSplitUneven(this.#variants.labels.length))
          .map(({ column }) => column),
        metrics: this.#values.missing.map((missing, m) => ({
          missing,
          withinUnit: withinUnit[m],
          caps: this.#caps[m] ?? overallAggregator.caps[m],
        })),
      },
    };
  }
}

/** Streams the table, unless `time`, a per-row quantile or a per-row cap requires all rows in memory. */
export async function readRows(table: Table, specification: RowsSpecification, context: Context): Promise<Experiment> {
  const { time, metrics, unit, count, independentRows } = specification;
  const reader = new RowReader(table, specification, context);
  const profiler = new RowProfiler(table, reader.roles.variant, {
    isUnitDeclared: unit !== undefined || independentRows,
  });
  if (time !== undefined || metrics.some((metric) => metric.per === 'row' && needsAllValues(metric))) {
    const { n, columns } = await table.read(reader.roles, { observer: profiler });
    reader.add({ firstRow: 0, n, columns });
  } else await table.scan(reader.roles, (batch) => runInArena(() => reader.add(batch)), profiler);
  const declaration = { hasUnit: unit !== undefined, hasCount: count !== undefined, independentRows };
  runDiagnostics('table', { input: 'ab_rows', ...declaration }, profiler.createProfile());
  return buildExperiment(specification, reader.finish(), context);
}
