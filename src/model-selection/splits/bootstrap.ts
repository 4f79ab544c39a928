import { createValidationError } from '../../core/problem.ts';
import { allocateInt32 } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows } from '../../math/sort.ts';
import { generateIndependentSplits, type SplitRows } from './independent-splits.ts';
import { MersenneTwister } from './mersenne-twister.ts';
import type { Population, SplitPlan, Splitter } from './types.ts';

/** Repeats each row index by its draw count, in ascending order. */
function expandRowCounts(drawCounts: Int32Array): Int32Array {
  let total = 0;
  for (let row = 0; row < drawCounts.length; row++) total += drawCounts[row];
  const rows = allocateInt32(total + 3);
  for (let row = 0, offset = 0; row < drawCounts.length; offset += drawCounts[row++]) {
    // Writes three copies unconditionally; later rows overwrite the excess. This is faster than branching on the count.
    rows[offset] = rows[offset + 1] = rows[offset + 2] = row;
    for (let copy = 3; copy < drawCounts[row]; copy++) rows[offset + copy] = row;
  }
  return rows.subarray(0, total);
}

/** The training subset repeats each row as often as it was drawn; the test subset is the rows never drawn. */
function splitByDrawCounts(drawCounts: Int32Array): SplitRows {
  const test = allocateInt32(drawCounts.length + 1);
  let outOfBagCount = 0;
  for (let row = 0; row < drawCounts.length; row++) {
    test[outOfBagCount] = row;
    outOfBagCount += Number(drawCounts[row] === 0);
  }
  return { train: expandRowCounts(drawCounts), test: test.subarray(0, outOfBagCount) };
}

/** Draws rows with replacement (within each stratum), or whole groups. */
export function createBootstrapSplitter(plan: SplitPlan, { n, strata, groups }: Population): Splitter {
  const location = { parameter: 'stratify' };
  if (strata && groups) {
    throw createValidationError(
      'conflicting_parameters',
      'The bootstrap takes `stratify` or `group`, not both. Remove one.',
      location,
    );
  }
  if (strata?.size === n) {
    const detail = 'Every stratum has one row, so none can be left out. Cut a numeric `stratify` with `n_bins`.';
    throw createValidationError('strata_too_small', detail, location);
  }
  const count = plan.n_splits as number;
  const units = groups?.size ?? n;
  return {
    count,
    trainRows: n,
    testRows: n / Math.E,
    partitions: false,
    splits() {
      const random = new MersenneTwister(plan.seed);
      const { rows, starts } = bucketRows(strata?.codes ?? allocateInt32(units), strata?.size ?? 1);
      return generateIndependentSplits(count, () => {
        const drawCounts = allocateInt32(units);
        // A draw that leaves nothing out (likely only for a handful of rows) has no test subset, so it is made again.
        do {
          drawCounts.fill(0);
          for (let stratum = 0; stratum < starts.length - 1; stratum++) {
            const size = starts[stratum + 1] - starts[stratum];
            const members = rows.subarray(starts[stratum]);
            const draws = random.integers(size, size);
            for (let i = 0; i < size; i++) drawCounts[members[draws[i]]]++;
          }
        } while (!drawCounts.includes(0));
        return splitByDrawCounts(groups ? gatherRows(drawCounts, groups.codes) : drawCounts);
      });
    },
  };
}
