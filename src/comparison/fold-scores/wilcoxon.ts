import { allocateFloat64 } from '../../core/resources/arena.ts';
import { createRange } from '../../math/arrays.ts';
import { normal } from '../../math/distributions.ts';
import { findFirstInteger } from '../../math/search.ts';
import { sortValues } from '../../math/sort.ts';
import {
  computeRoundingTolerance,
  createUndefinedTest,
  createZeroDifference,
  type DifferenceTest,
} from '../../statistics/tests/difference.ts';
import { computePairedDifferences, estimateMean, type Scores } from '../../statistics/tests/paired.ts';
import { createWalshSelector } from './walsh-averages.ts';

const MAX_EXACT_SIZE = 50;

/** P(W <= w), where W is the sum of the positive ranks under independent random signs. */
type RankSumTail = (w: number) => number;

function createExactTail(ranks: Iterable<number>, total: number): RankSumTail {
  // Midranks are whole or half numbers, so sums are counted in halves.
  const probabilities = new Float64Array(2 * total + 1);
  probabilities[0] = 1;
  let maxSum = 0;
  for (const rank of ranks) {
    const step = 2 * rank;
    maxSum += step;
    for (let sum = maxSum; sum >= 0; sum--)
      probabilities[sum] = (probabilities[sum] + (sum >= step ? probabilities[sum - step] : 0)) / 2;
  }
  for (let sum = 1; sum < probabilities.length; sum++) probabilities[sum] += probabilities[sum - 1];
  return (w) => probabilities[2 * w];
}

/** `squares` is the sum of squared ranks. `ranks` is called only for the exact distribution. */
function createRankSumTail(n: number, squares: number, ranks: () => Iterable<number>): RankSumTail {
  const total = (n * (n + 1)) / 2;
  return n <= MAX_EXACT_SIZE
    ? createExactTail(ranks(), total)
    : (w) => normal.cdf((2 * w - total) / Math.sqrt(squares));
}

/** The test on non-zero differences in order of size. Sizes that differ only by their `roundings` are tied. */
function testSignedRanks(bySize: Float64Array, roundings: Float64Array) {
  const n = bySize.length;
  const ranks = new Float64Array(Math.min(n, MAX_EXACT_SIZE));
  let positiveSum = 0;
  let squares = 0;
  for (let start = 0, end = 1; start < n; start = end++) {
    const tieLimit = Math.abs(bySize[start]) + roundings[start];
    let positives = +(bySize[start] > 0);
    for (; end < n && Math.abs(bySize[end]) - roundings[end] <= tieLimit; end++) positives += +(bySize[end] > 0);
    const midrank = (start + end + 1) / 2;
    positiveSum += positives * midrank;
    squares += (end - start) * midrank * midrank;
    if (n <= MAX_EXACT_SIZE) ranks.fill(midrank, start, end);
  }
  const negativeSum = (n * (n + 1)) / 2 - positiveSum;
  const statistic = Math.min(positiveSum, negativeSum);
  const pValue = Math.min(1, 2 * createRankSumTail(n, squares, () => ranks)(statistic));
  return { statistic, pValue, testDirection: positiveSum - negativeSum };
}

/** The largest whole rank sum that the two-sided test rejects, or -1. */
const findCriticalSum = (tail: RankSumTail, total: number, alpha: number) =>
  findFirstInteger(0, Math.ceil(total / 2) - 1, (sum) => 2 * tail(sum) >= alpha) - 1;

/** Hodges and Lehmann's estimate of the centre of the differences, and the interval of shifts the test accepts. */
function estimatePseudomedian(bySize: Float64Array, alpha: number, rounding: number) {
  const n = bySize.length;
  const total = (n * (n + 1)) / 2;
  const ascending = allocateFloat64(n);
  for (let i = n - 1, first = 0, last = n - 1; i >= 0; i--) {
    // Writes both ends and advances one, because a branch on the sign would be mispredicted.
    const isNegative = +(bySize[i] < 0);
    ascending[first] = ascending[last] = bySize[i];
    first += isNegative;
    last -= 1 - isNegative;
  }
  const walsh = createWalshSelector(ascending, rounding);
  const pseudomedian = walsh(Math.floor((total + 1) / 2)) / 2 + walsh(Math.ceil((total + 1) / 2)) / 2;
  const untied = createRankSumTail(n, (total * (2 * n + 1)) / 3, () => createRange(1, n + 1));
  const critical = findCriticalSum(untied, total, alpha);
  return { pseudomedian, bounds: critical < 0 ? null : { lower: walsh(critical + 1), upper: walsh(total - critical) } };
}

/** The signed-rank test. `diff` is the mean difference, but the bounds are the pseudomedian's, which the test is about. */
export function testWilcoxon(model: Scores, baseline: Scores, confidence: number): DifferenceTest {
  const test = 'wilcoxon';
  const paired = computePairedDifferences(model, baseline);
  const differences = paired.values;
  const diff = estimateMean(paired).value;
  if (!Number.isFinite(diff)) return { ...createUndefinedTest(test, null, 'overflow'), pseudomedian: null };

  const sizes = allocateFloat64(differences.length);
  for (let pair = 0; pair < sizes.length; pair++) sizes[pair] = Math.abs(differences[pair]);
  const { order, ascending: roundings } = sortValues(sizes);
  const zeros = roundings.findIndex((size) => size > 0);
  if (zeros < 0) return { ...createZeroDifference(test), pseudomedian: 0 };
  // Reuses both arrays of absolute differences.
  const bySize = sizes;
  for (let i = 0; i < order.length; i++) {
    bySize[i] = differences[order[i]];
    roundings[i] = computeRoundingTolerance(Math.max(Math.abs(model[order[i]]), Math.abs(baseline[order[i]])));
  }
  const { statistic, pValue, testDirection } = testSignedRanks(bySize.subarray(zeros), roundings.subarray(zeros));
  const typicalRounding = roundings[order.length >> 1];

  const alpha = 1 - confidence;
  const { pseudomedian, bounds } = estimatePseudomedian(bySize, alpha, typicalRounding);
  const tested = { test, diff, statistic, df: null, pValue, pseudomedian, testDirection };
  if (!bounds) return { ...tested, lower: null, upper: null, reason: 'too_few_values' };
  // The test drops zeros and uses midranks, so for discrete scores no interval of shifts is consistent with it.
  const excludesZero = bounds.lower > 0 || bounds.upper < 0;
  const collapsed = bounds.upper - bounds.lower <= 2 * typicalRounding;
  if (collapsed || excludesZero !== pValue < alpha) {
    return { ...tested, lower: null, upper: null, reason: 'tied_differences' };
  }
  return { ...tested, ...bounds, reason: null };
}
