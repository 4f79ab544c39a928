import { type Reason, toFiniteOrNull } from '../../core/reason.ts';
import { studentT } from '../../math/distributions.ts';
import { computeHalfWidth, type Estimate } from '../estimate.ts';

/** A test of "no difference", with the interval that inverts it: zero is outside exactly when `pValue` < alpha. */
export interface DifferenceTest {
  test: string;
  diff: number | null;
  lower: number | null;
  upper: number | null;
  statistic: number | null;
  /** Null for an exact test or a normal reference. */
  df: number | null;
  pValue: number | null;
  reason: Reason | null;
  /** The standard error of `diff`, if the test has one. */
  se?: number;
  /** The sign of the test statistic, where it can differ from the sign of `diff`. */
  testDirection?: number;
  /** The parameter that a rank test's interval estimates. */
  pseudomedian?: number | null;
}

/** The difference that a few hundred floating-point operations can produce in numbers of this magnitude. */
export const computeRoundingTolerance = (magnitude: number) => magnitude * 2 ** -44;

export function createUndefinedTest(test: string, diff: number | null, reason: Reason): DifferenceTest {
  const known = toFiniteOrNull(diff);
  return { test, diff: known, lower: null, upper: null, statistic: null, df: null, pValue: null, reason };
}

export const createZeroDifference = (test: string, df: number | null = null): DifferenceTest => ({
  test,
  diff: 0,
  lower: 0,
  upper: 0,
  statistic: 0,
  df,
  pValue: 1,
  reason: null,
});

/** The estimate over its standard error, against Student's t. */
export function runTTest(test: string, estimate: Estimate, confidence: number): DifferenceTest {
  const { value: diff, se } = estimate;
  if (!(estimate.df > 0)) return createUndefinedTest(test, diff, 'too_few_values');
  const df = toFiniteOrNull(estimate.df);
  if (se === 0)
    return diff === 0 ? createZeroDifference(test, df) : createUndefinedTest(test, diff, 'constant_difference');
  const margin = computeHalfWidth(estimate, confidence);
  const statistic = diff / se;
  if (!Number.isFinite(Math.abs(diff) + margin + statistic)) return createUndefinedTest(test, diff, 'overflow');
  const pValue = Math.min(1, 2 * studentT.sf(Math.abs(statistic), estimate.df));
  return { test, diff, lower: diff - margin, upper: diff + margin, statistic, df, pValue, reason: null, se };
}
