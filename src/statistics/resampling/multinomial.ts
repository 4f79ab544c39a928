import { allocateFloat64, allocateInt32 } from '../../core/resources/arena.ts';
import { drawBinomial } from '../../math/discrete-draws.ts';
import type { Random } from '../../math/random.ts';
import { sum } from '../../math/vectors.ts';
import { MAX_TABULATED_SIZE, PoissonCounts } from './poisson-counts.ts';

/** Writes an exact multinomial resample into `counts`, where bin i has `sizes[i]` rows. */
export type MultinomialSampler = (counts: Float64Array) => void;

/** Tables take 15 KB or more for each stratum. */
const MAX_TABULATED_STRATA = 64;

/** The cost of one draw of all strata. A bin too large for a lookup table needs its own, slower draw. */
export function estimateDrawCost(sizes: Float64Array, strata: number): number {
  const [largest, cheap] = strata > MAX_TABULATED_STRATA ? [1, 8] : [MAX_TABULATED_SIZE, 1.5];
  const binCost = sizes.reduce((cost, size) => cost + (size > largest ? 60 : cheap), 0);
  return 100 * strata + binCost + 10 * Math.sqrt(sum(sizes));
}

/** `strata` is the number of samplers that are in memory at once. */
export function createMultinomialSampler(sizes: Float64Array, random: Random, strata = 1): MultinomialSampler {
  const total = sum(sizes);
  if (strata > MAX_TABULATED_STRATA) {
    return sizes.every((size) => size === 1)
      ? createRowSampler(total, random)
      : createBinomialSampler(sizes, total, random);
  }
  const hasFewBins = sizes.length <= 4 || sizes.length * 4 <= Math.sqrt(total);
  return hasFewBins ? createBinomialSampler(sizes, total, random) : createPoissonSampler(sizes, total, random);
}

function createRowSampler(rows: number, random: Random): MultinomialSampler {
  return (counts) => {
    counts.fill(0);
    for (let i = 0; i < rows; i++) counts[random.below(rows)]++;
  };
}

function createBinomialSampler(sizes: Float64Array, total: number, random: Random): MultinomialSampler {
  return (counts) => {
    let drawsLeft = total;
    let rowsLeft = total;
    for (let bin = 0; bin < sizes.length; bin++) {
      counts[bin] = sizes[bin] === 0 ? 0 : drawBinomial(random, drawsLeft, sizes[bin] / rowsLeft);
      drawsLeft -= counts[bin];
      rowsLeft -= sizes[bin];
    }
  };
}

const MAX_GUIDE_SLOTS = 1 << 17;

/** Returns a function that draws single rows and counts them by bin, using Chen and Asau's guide table. */
function createGuideTableSampler(sizes: Float64Array, total: number, singleRows: boolean, random: Random) {
  const slots = Math.min(total, Math.max(sizes.length, MAX_GUIDE_SLOTS));
  // With one slot per row the guide table is exact; with one bin per row the slot is the bin.
  const guide = singleRows ? undefined : allocateInt32(slots);
  const ends = slots < total ? allocateFloat64(sizes.length) : undefined;
  for (let bin = 0, end = 0, slot = 0; guide && bin < sizes.length; bin++) {
    end += sizes[bin];
    if (ends) ends[bin] = end;
    while (slot < slots && slot * total < end * slots) guide[slot++] = bin;
  }
  const words = new Int32Array(256);
  return (counts: Float64Array, rows: number) => {
    for (let left = rows; left > 0; left -= words.length) {
      const batch = Math.min(left, words.length) | 0;
      random.fill(words, batch);
      for (let i = 0; i < batch; i++) {
        const u = (words[i] + 2 ** 31 + 0.5) / 2 ** 32;
        let bin = (u * slots) | 0;
        if (guide) bin = guide[bin];
        if (ends) while (ends[bin] <= u * total) bin++;
        counts[bin]++;
      }
    }
  };
}

/** The mean count of a row at which the sum of Poisson counts is two standard deviations short of `rows`. */
const computePoissonRate = (rows: number) => Math.max(0, 1 - 2 / Math.sqrt(rows));

/**
 * Independent Poisson counts are multinomial given their sum. Draws slightly fewer than `total`, then adds single rows.
 */
function createPoissonSampler(sizes: Float64Array, total: number, random: Random): MultinomialSampler {
  const rate = computePoissonRate(total);
  const singleRows = total === sizes.length && !sizes.includes(0);
  const poisson = new PoissonCounts(sizes, rate, random);
  const drawRows = createGuideTableSampler(sizes, total, singleRows, random);
  return (counts) => {
    let drawn = poisson.draw(counts);
    while (drawn > total) drawn = poisson.draw(counts);
    drawRows(counts, total - drawn);
  };
}
