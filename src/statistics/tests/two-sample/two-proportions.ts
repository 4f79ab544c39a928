import { bisect } from '../../../math/search.ts';
import { clamp } from '../../../math/vectors.ts';
import type { DecisionRule } from '../../sequential/decision-rule.ts';
import type { Effect } from './effect.ts';
import { type BinomialCounts, computeRate, computeScoreStatistic, testProportions } from './proportion-tests.ts';

/** Searches run over logarithms, from minus this to this. */
const LOG_RANGE = 80;

/**
 * The shift s of the constrained maximum-likelihood rate p below the observed one: the root of n s = multiplier p (1 -
 * p).
 */
function computeConstrainedShift(successes: number, n: number, multiplier: number): number {
  const [p, q, a] = [successes / n, (n - successes) / n, multiplier / n];
  const linear = 1 + a * (q - p);
  const root = Math.sqrt(linear * linear + 4 * a * a * p * q);
  return linear > 0 ? (2 * a * p * q) / (linear + root) : (root - linear) / (2 * a);
}

/**
 * Mee's (1984) lower bound for the rate of `high` minus that of `low`. Searching on the Lagrange multiplier avoids the
 * usual cubic, which loses precision at rare rates. Pearson's chi-square is the multiplier times the total shift.
 */
function computeDifferenceLowerBound(high: BinomialCounts, low: BinomialCounts, z: number): number {
  const move = (multiplier: number) =>
    computeConstrainedShift(high.successes, high.n, multiplier) +
    computeConstrainedShift(low.n - low.successes, low.n, multiplier);
  const logMultiplier = bisect((at) => Math.exp(at) * move(Math.exp(at)) <= z * z, -LOG_RANGE, LOG_RANGE);
  return Math.max(-1, computeRate(high) - computeRate(low) - move(Math.exp(logMultiplier)));
}

function computePearsonTerm({ successes, n }: BinomialCounts, p: number): number {
  if (successes === 0) return (n * p) / (1 - p);
  return successes === n ? (n * (1 - p)) / p : (successes - n * p) ** 2 / (n * p * (1 - p));
}

/** Koopman's (1984) lower bound for the rate of `high` over that of `low`. */
function computeRatioLowerBound(high: BinomialCounts, low: BinomialCounts, z: number): number {
  if (high.successes === 0) return 0;
  const successes = high.successes + low.successes;
  const fits = (logRatio: number) => {
    const ratio = Math.exp(logRatio);
    const [a, b] = [ratio * (high.n + low.successes), high.successes + low.n];
    const failures = (high.n - high.successes) * (low.n - low.successes);
    const p = (2 * successes) / (a + b + Math.sqrt((a - b) ** 2 + 4 * ratio * failures));
    return computePearsonTerm(high, Math.min(1, ratio * p)) + computePearsonTerm(low, Math.min(1, p)) <= z * z;
  };
  return Math.exp(bisect(fits, Math.min(LOG_RANGE, Math.log(computeRate(high) / computeRate(low))), -LOG_RANGE));
}

const shiftSuccesses = ({ successes, n }: BinomialCounts, by: number) => ({
  successes: clamp(successes + by, 0, n),
  n,
});

/** The pooled score test, or an exact one for small counts, with the score intervals. */
export function compareProportions(
  control: BinomialCounts,
  variant: BinomialCounts,
  rule: DecisionRule,
  standard = false,
): Effect {
  const { test, pValue, statistic } = testProportions(control, variant, rule, standard);
  const score = computeScoreStatistic(control, variant);
  const critical = rule.critical(Infinity);
  const correction = test === 'fisher_exact' ? 0.5 : 0;

  /** Lower bounds of `high` against `low`. `sign` is 1 when `high` is the variant. */
  const computeLowerBounds = (high: BinomialCounts, low: BinomialCounts, sign: 1 | -1) => {
    const [byScore, byTest] = [sign * score, Math.max(0, sign * statistic)];
    // The bound that faces 0 moves out by as much as the score statistic overstates the exact one, so it crosses 0 just
    // when the exact test does. It moves in only where that test rejects and the score test would not.
    const onlyExactRejects = byTest > critical && byScore <= critical;
    const level = onlyExactRejects ? (critical * byScore) / byTest : critical + Math.max(0, byScore - byTest);
    // The other bound takes a continuity correction: a score interval is too short there after one or two events.
    const [a, b] = byScore > 0 ? [high, low] : [shiftSuccesses(high, -correction), shiftSuccesses(low, correction)];
    return { diff: computeDifferenceLowerBound(a, b, level), ratio: computeRatioLowerBound(a, b, level) };
  };
  const [below, above] = [computeLowerBounds(variant, control, 1), computeLowerBounds(control, variant, -1)];
  const variance = (arm: BinomialCounts) => (computeRate(arm) * (1 - computeRate(arm))) / arm.n;
  return {
    test,
    pValue,
    statistic,
    diff: [below.diff, -above.diff],
    lift: [below.ratio - 1, 1 / above.ratio - 1],
    se: Math.sqrt(variance(control) + variance(variant)),
    df: Infinity,
  };
}
