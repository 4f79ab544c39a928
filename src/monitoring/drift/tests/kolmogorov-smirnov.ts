// The two-sample Kolmogorov-Smirnov test. The statistic is stored as the integer `gap` = D n m, so lattice comparisons
// are exact.
import type { CostBudget } from '../../../core/resources/cost-budget.ts';
import { sumBinCounts, type ValueCounts } from '../value-counts.ts';

/** scipy is exact for up to 10,000 values per sample. */
const MAX_EXACT_SIZE_PRODUCT = 1e8;

/** The largest distance between two empirical distribution functions, and the area between them (Wasserstein's W1). */
export function computeEcdfDistances({ values, reference, current }: ValueCounts): {
  gap: number;
  wasserstein: number;
} {
  const [n, m] = sumBinCounts({ reference, current });
  let [gap, area, lead] = [0, 0, 0];
  for (let i = 0; i < values.length - 1; i++) {
    lead += reference[i] * m - current[i] * n;
    gap = Math.max(gap, Math.abs(lead));
    if (lead !== 0) area += (Math.abs(lead) / (n * m)) * (values[i + 1] - values[i]);
  }
  return { gap, wasserstein: area };
}

/** By reflection (Gnedenko and Korolyuk 1951): twice the alternating sum of C(2n, n - k lead) / C(2n, n). */
function computeEqualSizeTail(n: number, lead: number): number {
  let tail = 0;
  let ratio = 1;
  for (let step = 1, sign = 1; step <= n && ratio > tail * 1e-17; step++) {
    ratio *= (n - step + 1) / (n + step);
    if (step % lead !== 0) continue;
    tail += sign * ratio;
    sign = -sign;
  }
  return 2 * tail;
}

/**
 * Advances one step. `remainingA` + `remainingB` - 1 values are unassigned; the split changes by one between adjacent
 * states.
 */
function advanceLattice(
  probabilities: Float64Array,
  first: number,
  last: number,
  remainingA: number,
  remainingB: number,
): void {
  const reciprocal = 1 / (remainingA + remainingB - 1);
  let toA = remainingA;
  let toB = remainingB;
  let here = probabilities[last + 1];
  for (let i = last | 0; i >= first; i = (i - 1) | 0) {
    const before = probabilities[i];
    probabilities[i + 1] = (here * toB + before * toA) * reciprocal;
    here = before;
    toA += 1;
    toB -= 1;
  }
}

/** Assigns the pooled values to the samples one at a time, and sums the probability of the paths that reach `gap`. */
function computeLatticeTail(n: number, m: number, gap: number): number {
  // probabilities[i + 1] is the probability that the first sample has i of the values so far and `gap` was never
  // reached.
  const probabilities = new Float64Array(n + 2);
  probabilities[1] = 1;
  let tail = 0;
  for (let assigned = 1, first = 0, last = 0; assigned <= n + m && first <= last; assigned++) {
    last = Math.min(n, last + 1);
    advanceLattice(probabilities, first, last, n - last + 1, m - assigned + 1 + last);
    for (; first <= last && (assigned * n - first * (n + m) >= gap || assigned - first > m); first++) {
      tail += probabilities[first + 1];
      probabilities[first + 1] = 0;
    }
    for (; last >= first && last * (n + m) - assigned * n >= gap; last--) {
      tail += probabilities[last + 1];
      probabilities[last + 1] = 0;
    }
  }
  return tail;
}

/** Kolmogorov's limit, with Vrbik's correction for a finite effective size. */
function computeAsymptoticTail(distance: number, size: number): number {
  const plain = distance * Math.sqrt(size);
  const x = plain + 1 / (6 * Math.sqrt(size)) + (plain - 1) / (4 * size);
  if (x < 0.15) return 1;
  let tail = 0;
  for (let k = 32; k >= 1; k--) tail = Math.exp(-2 * (k * x) ** 2) - tail;
  return 2 * tail;
}

/** The two-sided p-value. It assumes no ties, and is conservative when there are some. */
export function computeKsPValue(gap: number, n: number, m: number, budget: CostBudget): number {
  if (gap === 0) return 1;
  if (n === m) return Math.min(1, computeEqualSizeTail(n, Math.round(gap / n)));
  const limit = computeAsymptoticTail(gap / (n * m), (n * m) / (n + m));
  // Where the limit has underflowed, the exact tail is too small for a float as well.
  if (n * m > MAX_EXACT_SIZE_PRODUCT || limit === 0) return Math.min(1, limit);
  budget.spend(
    2 * Math.min(n * m, 2 * gap) + 20 * (n + m),
    'Send fewer columns, or the same number of rows on both sides.',
  );
  return Math.min(1, computeLatticeTail(Math.min(n, m), Math.max(n, m), gap));
}
