import { runInArena } from '../../core/resources/arena.ts';
import type { Population } from '../experiment.ts';
import type { RowMetric } from '../specification/metric-request.ts';
import {
  createAccumulator,
  type GroupedRows,
  type MetricAccumulator,
  type MetricVariables,
  type SampleCache,
} from './accumulators.ts';
import { UnitSums } from './unit-sums.ts';
import { type WinsorizationSummary, winsorizeVariables } from './winsorization.ts';

const UNIT_BATCH_SIZE = 1 << 14;

/** Quantiles, retention and winsorisation cannot be computed in batches. */
export const needsAllValues = ({ quantile, horizon, winsorize }: RowMetric) =>
  (quantile ?? horizon ?? winsorize) !== undefined;

/**
 * Aggregates every metric's rows by group. With units, rows are first summed by unit, and `finish` aggregates the
 * units.
 */
export class GroupAggregator {
  readonly #metrics: readonly RowMetric[];
  readonly #accumulators: MetricAccumulator[];
  readonly #counts: number[] = [];
  readonly sums: (UnitSums | undefined)[];
  /** The caps of each metric that is winsorised per unit. */
  readonly caps: (WinsorizationSummary | undefined)[] = [];

  constructor(metrics: readonly RowMetric[], hasUnits: boolean) {
    this.#metrics = metrics;
    const samples: SampleCache = new Map();
    this.#accumulators = metrics.map((metric) => createAccumulator(metric, samples));
    const isSummed = ({ quantile, per }: RowMetric) => hasUnits && (quantile === undefined || per === 'unit');
    this.sums = metrics.map((metric) => (isSummed(metric) ? new UnitSums(metric) : undefined));
  }

  /** The number of doubles stored per unit. */
  get width(): number {
    return this.sums.reduce((total, sums) => total + (sums?.width ?? 0), 0);
  }

  add(rows: GroupedRows, variables: readonly MetricVariables[]): void {
    const { groups, groupCount, counts, units } = rows;
    const totals = this.#counts;
    while (totals.length < groupCount) totals.push(0);
    if (!units) for (let i = 0; i < groups.length; i++) if (groups[i] >= 0) totals[groups[i]] += counts ? counts[i] : 1;
    this.sums.forEach((sums, m) => {
      if (sums && units) sums.add(rows, units, variables[m]);
      else this.#accumulators[m].add(rows, variables[m]);
    });
  }

  /** `unitGroups` holds each unit's group, or a negative number for an excluded unit. */
  finish(unitGroups?: Int32Array): Population {
    if (unitGroups) {
      for (let unit = 0; unit < unitGroups.length; unit++) if (unitGroups[unit] >= 0) this.#counts[unitGroups[unit]]++;
      for (const [m, sums] of this.sums.entries()) if (sums) this.#accumulateUnits(m, sums, unitGroups);
    }
    return { counts: this.#counts, metrics: this.#accumulators.map((accumulator) => accumulator.arms()) };
  }

  #accumulateUnits(m: number, sums: UnitSums, unitGroups: Int32Array): void {
    const metric = this.#metrics[m];
    const perUnit = metric.per === 'unit';
    const batchSize = perUnit && needsAllValues(metric) ? unitGroups.length : UNIT_BATCH_SIZE;
    for (let from = 0; from < unitGroups.length; from += batchSize) {
      const addBatch = () => {
        const rows = { groups: unitGroups.subarray(from, from + batchSize), groupCount: this.#counts.length };
        const variables = sums.variables(from, from + rows.groups.length);
        if (perUnit && metric.winsorize) this.caps[m] = winsorizeVariables(rows, variables, metric);
        this.#accumulators[m].add(rows, variables);
      };
      // A quantile's accumulator caches its samples, so its single batch is allocated in the caller's scope.
      if (metric.quantile) addBatch();
      else runInArena(addBatch);
    }
    sums.release();
  }
}
