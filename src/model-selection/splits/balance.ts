// Splits that keep groups intact and balance the strata. The exact problem is NP-hard, so both functions greedily
// reduce the sum of squared deviations from each stratum's target share.

import { allocateFloat64, allocateInt32, runInArena } from '../../core/resources/arena.ts';
import { countCodes, type EncodedColumn } from '../../math/codes.ts';
import { Random } from '../../math/random.ts';
import { argsort, bucketRows } from '../../math/sort.ts';
import type { MersenneTwister } from './mersenne-twister.ts';

/** A random split of very many groups is nearly even already, so the tries stop growing. */
export const countSwapAttempts = (groups: number) => Math.min(400 + 4 * groups, 100_000);

/** Sparse: group g holds `fractions[i]` of stratum `strata[i]`, for i from `starts[g]` up to `starts[g + 1]`. */
interface GroupComposition {
  starts: Int32Array;
  strata: Int32Array;
  fractions: Float64Array;
}

function computeGroupComposition(groups: EncodedColumn, strata: EncodedColumn): GroupComposition {
  const totals = countCodes(strata);
  const byStratum = bucketRows(strata.codes, strata.size).rows;
  const members = bucketRows(groups.codes, groups.size, byStratum);
  const n = members.rows.length;
  const composition = {
    starts: allocateInt32(groups.size + 1),
    strata: allocateInt32(n),
    fractions: allocateFloat64(n),
  };
  let entries = 0;
  for (let group = 0; group < groups.size; group++) {
    for (let i = members.starts[group], previous = -1; i < members.starts[group + 1]; i++) {
      const stratum = strata.codes[members.rows[i]];
      if (stratum !== previous) composition.strata[entries++] = stratum;
      composition.fractions[entries - 1] += 1 / totals[stratum];
      previous = stratum;
    }
    composition.starts[group + 1] = entries;
  }
  return composition;
}

/** The fold of each group. Groups are assigned in descending weight, each to the fold with the least of its strata. */
export function assignBalancedGroupFolds(
  groups: EncodedColumn,
  strata: EncodedColumn,
  k: number,
  random?: MersenneTwister,
): Int32Array {
  const { starts, strata: strataByEntry, fractions } = runInArena(() => computeGroupComposition(groups, strata));
  const sizes = countCodes(groups);
  const priority = allocateFloat64(groups.size);
  // Without this jitter, groups of distinct sizes would fall the same way for every seed and repeat.
  const jitter = random?.integers(1 << 20, groups.size);
  for (let group = 0; group < groups.size; group++) {
    for (let i = starts[group]; i < starts[group + 1]; i++) priority[group] -= fractions[i] ** 2;
    if (jitter) priority[group] *= 1 + jitter[group] / (1 << 19);
  }
  const foldFractions = allocateFloat64(k * strata.size);
  const loads = new Int32Array(k);
  const folds = allocateInt32(groups.size);
  for (const group of argsort(priority)) {
    let best = 0;
    let minimum = Infinity;
    for (let fold = 0; fold < k; fold++) {
      let overlap = 0;
      for (let i = starts[group]; i < starts[group + 1]; i++)
        overlap += fractions[i] * foldFractions[strataByEntry[i] * k + fold];
      if (overlap < minimum * (1 - 1e-9) || (overlap <= minimum * (1 + 1e-9) && loads[fold] < loads[best])) {
        best = fold;
        minimum = overlap;
      }
    }
    for (let i = starts[group]; i < starts[group + 1]; i++) foldFractions[strataByEntry[i] * k + best] += fractions[i];
    loads[best] += sizes[group];
    folds[group] = best;
  }
  return folds;
}

/** Swaps random pairs of groups between the two lists, in place, whenever that evens out the strata. */
export function balanceBySwaps(
  groups: EncodedColumn,
  strata: EncodedColumn,
  kept: Int32Array,
  out: Int32Array,
  random: MersenneTwister,
) {
  const { starts, strata: strataByEntry, fractions } = runInArena(() => computeGroupComposition(groups, strata));
  const excess = allocateFloat64(strata.size).fill(-out.length / groups.size);
  /** Moves a group out (1) or back (-1), and returns the change in the sum of squares. */
  const move = (group: number, sign: number) => {
    let change = 0;
    for (let i = starts[group]; i < starts[group + 1]; i++) {
      const step = sign * fractions[i];
      change += step * (2 * excess[strataByEntry[i]] + step);
      excess[strataByEntry[i]] += step;
    }
    return change;
  };
  const swapRandom = new Random(random.integers(2 ** 30, 1)[0]);
  for (const group of out) move(group, 1);
  for (let tried = 0; tried < countSwapAttempts(groups.size); tried++) {
    const i = swapRandom.below(kept.length);
    const j = swapRandom.below(out.length);
    if (move(kept[i], 1) + move(out[j], -1) < -1e-15) {
      [kept[i], out[j]] = [out[j], kept[i]];
    } else {
      move(kept[i], -1);
      move(out[j], 1);
    }
  }
}
