// A ramp fails the sample ratio test, unless `expected_split` was set to the observed proportions. It can then be
// detected only from a period column that the request does not stratify by.
import { matchesName, PERIOD_NAMES } from '../../../core/names/known-names.ts';
import type { Table } from '../../../table/types.ts';
import type { GroupedRows } from '../../aggregation/accumulators.ts';
import { hasUnequalSplits } from '../../analysis/validity/sample-ratio.ts';
import { listTimeColumns } from '../time-column.ts';

/** With more values than this, the column holds times of day. */
const MAX_COHORT_COUNT = 400;

/** Counts the units of each variant by the value of one column, at each unit's first row. */
export class RampProbe {
  readonly column: string;
  readonly #sizes = new Map<number, number[]>();
  #lastUnit = -1;
  #rowCount = 0;
  #missingCount = 0;

  constructor(column: string) {
    this.column = column;
  }

  add(hashes: Float64Array, { groups, groupCount, counts, units }: GroupedRows): void {
    for (let i = 0; i < hashes.length && this.#sizes.size <= MAX_COHORT_COUNT; i++) {
      if (groups[i] < 0) continue;
      // Units are numbered in order of first appearance.
      if (units && units.codes[i] <= this.#lastUnit) continue;
      if (units) this.#lastUnit = units.codes[i];
      this.#rowCount++;
      if (Number.isNaN(hashes[i])) {
        this.#missingCount++;
        continue;
      }
      const sizes = this.#sizes.getOrInsertComputed(hashes[i], () => Array(groupCount).fill(0));
      sizes[groups[i]] = (sizes[groups[i]] ?? 0) + (counts && !units ? counts[i] : 1);
    }
  }

  isSplitUneven(variantCount: number): boolean {
    // Every unit has a date of entry. A date that many lack, such as that of a purchase, is an outcome.
    if (this.#sizes.size > MAX_COHORT_COUNT || this.#missingCount > this.#rowCount / 10) return false;
    // Sorted by hash, since adjacent small cohorts are merged and the row order may depend on the variant.
    const cohorts = [...this.#sizes].sort(([a], [b]) => a - b);
    return hasUnequalSplits([
      cohorts.map(([, sizes]) => Array.from({ length: variantCount }, (_, v) => sizes[v] ?? 0)),
    ]);
  }
}

/** One probe for each of `names` that holds times or has a listed name. */
export function createRampProbes(table: Table, names: readonly string[]): RampProbe[] {
  const columns = new Set([
    ...listTimeColumns(table, names),
    ...names.filter((name) => matchesName(name, PERIOD_NAMES)),
  ]);
  return Array.from(columns, (column) => new RampProbe(column));
}
