import { allocateInt32, allocateUint8 } from '../../core/resources/arena.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { PairEncoder } from '../../math/pair-encoder.ts';
import { selectGroups } from '../experiment.ts';
import type { RowMetric } from '../specification/metric-request.ts';
import type { GroupedRows } from './accumulators.ts';
import { GroupAggregator } from './group-aggregator.ts';

/** Aggregates rows by key level (a segment or stratum) and variant. A unit with rows in two levels counts in both. */
export class Breakdown {
  readonly aggregator: GroupAggregator;
  readonly #metricCount: number;
  readonly #limits: Limits;
  readonly #groups = new PairEncoder();
  /** Pairs of a unit and a group. */
  readonly #members = new PairEncoder();

  constructor(metrics: readonly RowMetric[], hasUnits: boolean, limits: Limits) {
    this.aggregator = new GroupAggregator(metrics, hasUnits);
    this.#metricCount = metrics.length;
    this.#limits = limits;
  }

  /** Reindexes the rows by (level, variant) group. */
  assignGroups({ groups: variants, counts, units }: GroupedRows, levelCodes: Int32Array): GroupedRows {
    const groups = allocateInt32(variants.length);
    for (let i = 0; i < groups.length; i++) {
      groups[i] = variants[i] < 0 || levelCodes[i] < 0 ? -1 : this.#groups.encode(levelCodes[i], variants[i]);
    }
    const groupCount = this.#groups.size;
    assertWithinLimit(this.#limits, 'abResults', (groupCount * this.#metricCount) / 2);
    if (!units) return { groups, groupCount, counts };
    const codes = allocateInt32(groups.length);
    for (let i = 0; i < groups.length; i++)
      if (groups[i] >= 0) codes[i] = this.#members.encode(units.codes[i], groups[i]);
    assertWithinLimit(this.#limits, 'unitPairs', this.#members.size, 'unit');
    return { groups, groupCount, counts, units: { codes, size: this.#members.size } };
  }

  /** Each level's population, and whether any unit belongs to two levels. */
  finish(levelCount: number, variantCount: number, unitVariants?: Int32Array) {
    const { first: units, second: groups, size } = this.#members;
    const membershipCounts = allocateUint8(unitVariants?.length ?? 0);
    let overlap = false;
    for (let member = 0; unitVariants && member < size; member++) {
      if (unitVariants[units[member]] < 0) groups[member] = -1;
      else overlap ||= membershipCounts[units[member]]++ > 0;
    }
    const byGroup = this.aggregator.finish(unitVariants && groups.subarray(0, size));
    const listLevelGroups = (level: number) =>
      Array.from({ length: variantCount }, (_, variant) => this.#groups.find(level, variant));
    return {
      populations: Array.from({ length: levelCount }, (_, level) => selectGroups(byGroup, listLevelGroups(level))),
      overlap,
    };
  }
}
