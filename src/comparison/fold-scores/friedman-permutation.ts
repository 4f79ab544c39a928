// The permutation p-value of Friedman's statistic, permuting ranks within each data set.
import { Random } from '../../math/random.ts';
import { dot } from '../../math/vectors.ts';

/** By model count, the maximum number of data sets whose rankings can be enumerated in about a millisecond. */
const MAX_EXACT_DATASETS: Record<number, number> = { 3: 15, 4: 6, 5: 3, 6: 2 };

const canEnumerateRankings = (models: number, sets: number) => sets <= (MAX_EXACT_DATASETS[models] ?? 0);

export const isSmallTable = (models: number, sets: number) =>
  canEnumerateRankings(models, sets) || (models <= 12 && sets <= 4);

const listPermutations = (values: number[]): number[][] =>
  values.length < 2
    ? [values]
    : values.flatMap((value, i) => listPermutations(values.toSpliced(i, 1)).map((rest) => [value, ...rest]));

const sumSquares = (values: Iterable<number>) => [...values].reduce((sum, value) => sum + value * value, 0);

function computeExactPValue(rankings: number[][], rankSums: Float64Array): number {
  // Models are interchangeable, so sorted sums stand for all their orderings.
  let states = [{ sums: rankings[0], chance: 1 }];
  for (const ranking of rankings.slice(1)) {
    const permutations = listPermutations(ranking);
    const next = new Map<number, (typeof states)[number]>();
    for (const state of states) {
      for (const ranks of permutations) {
        const sums = ranks.map((rank, model) => rank + state.sums[model]).sort((a, b) => a - b);
        const key = sums.reduce((code, sum) => code * 256 + 2 * sum, 0);
        const probability = state.chance / permutations.length + (next.get(key)?.chance ?? 0);
        next.set(key, { sums, chance: probability });
      }
    }
    states = [...next.values()];
  }
  const observed = sumSquares(rankSums);
  const tail = states.reduce(
    (sum, { sums, chance: probability }) => sum + (sumSquares(sums) >= observed ? probability : 0),
    0,
  );
  return Math.min(1, tail);
}

export interface PermutationOptions {
  n_resamples: number;
  seed: number;
}

/**
 * Exact if the permutations can be enumerated; otherwise from `n_resamples` random permutations and the observed one.
 */
export function computePermutationPValue(
  rankings: number[][],
  rankSums: Float64Array,
  { n_resamples, seed }: PermutationOptions,
): number {
  if (canEnumerateRankings(rankSums.length, rankings.length)) return computeExactPValue(rankings, rankSums);
  const random = new Random(seed);
  // Sorted first, so that the order of the models does not matter.
  const sets = rankings.map((ranking) => Float64Array.from(ranking).sort());
  const observed = dot(rankSums, rankSums);
  const sums = new Float64Array(rankSums.length);
  let extremeCount = 1;
  for (let draw = 0; draw < n_resamples; draw++) {
    sums.fill(0);
    for (const ranks of sets) {
      random.shuffle(ranks);
      for (let model = 0; model < ranks.length; model++) sums[model] += ranks[model];
    }
    if (dot(sums, sums) >= observed) extremeCount++;
  }
  return extremeCount / (n_resamples + 1);
}
