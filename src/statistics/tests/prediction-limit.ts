// Is a new result lower than earlier ones, by more than sampling and their own differences explain? A random-effects
// prediction limit (Higgins, Thompson and Spiegelhalter 2009), with the new result's own error added.
import { normal } from '../../math/distributions.ts';
import { sumEstimates } from '../estimate.ts';
import { createUndefinedTest, type DifferenceTest, runTTest } from './difference.ts';

/** A result as it was reported. Higher is better. */
export interface RunEstimate {
  value: number;
  lower: number | null;
  upper: number | null;
  confidence: number;
  /** The row count. Inverse-variance weights would favour proportions near 1, whose variances are small. */
  weight: number;
}

const TEST = 'prediction_t';
const sumBy = <Item>(items: readonly Item[], term: (item: Item) => number) =>
  items.reduce((sum, item) => sum + term(item), 0);

/** The variance of true values between results, by moments with any weights (DerSimonian and Kacker 2007, eq. 6). */
export function estimateBetweenVariance(
  results: readonly { value: number; variance: number; weight: number }[],
): number {
  if (results.length < 2) return 0;
  const weights = sumBy(results, ({ weight }) => weight);
  const mean = sumBy(results, ({ value, weight }) => weight * value) / weights;
  const excess = sumBy(
    results,
    ({ value, variance, weight }) => weight * ((value - mean) ** 2 - (1 - weight / weights) * variance),
  );
  return Math.max(0, excess / sumBy(results, ({ weight }) => weight * (1 - weight / weights)));
}

const isBounded = ({ lower, upper }: RunEstimate) => lower !== null && upper !== null;

/** The standard error that a bound implies, as in Zou and Donner's MOVER. A result without bounds has none. */
const inferStandardError = (side: 'lower' | 'upper', result: RunEstimate) =>
  Math.abs((result[side] ?? result.value) - result.value) / normal.upperQuantile((1 - result.confidence) / 2);

/**
 * `diff` is the new value less the mean of the earlier ones; the errors suit a test of whether it is negative. If no
 * result has bounds, only their variance is used. `censored` results count towards the variance between
 * results, but not towards their mean.
 */
export function compareWithEarlierRuns(
  result: RunEstimate,
  before: readonly RunEstimate[],
  censored: readonly RunEstimate[] = [],
): DifferenceTest {
  const earlier = isBounded(result) ? before.filter(isBounded) : before;
  if (earlier.length === 0) return createUndefinedTest(TEST, null, 'too_few_values');
  const weights = sumBy(earlier, ({ weight }) => weight);
  const fractions = earlier.map(({ weight }) => weight / weights);
  const sampling = sumEstimates([
    { estimate: { value: result.value, se: inferStandardError('upper', result), df: Infinity }, weight: 1 },
    ...earlier.map((each, i) => ({
      estimate: { value: each.value, se: inferStandardError('lower', each), df: Infinity },
      weight: -fractions[i],
    })),
  ]);
  if (!isBounded(result) && (earlier.length < 2 || earlier.some(isBounded))) {
    return createUndefinedTest(TEST, sampling.value, 'too_few_values');
  }
  const computeVariance = (each: RunEstimate) =>
    ((inferStandardError('lower', each) + inferStandardError('upper', each)) / 2) ** 2;
  const varianceSample = [...earlier, ...censored.filter((each) => isBounded(each) === isBounded(result))];
  const between = estimateBetweenVariance(varianceSample.map((each) => ({ ...each, variance: computeVariance(each) })));
  const drift = {
    value: 0,
    se: Math.sqrt(between * (1 + sumBy(fractions, (fraction) => fraction ** 2))),
    df: varianceSample.length - 1,
  };
  const parts = between > 0 ? [sampling, drift] : [sampling];
  return runTTest(TEST, sumEstimates(parts.map((estimate) => ({ estimate, weight: 1 }))), result.confidence);
}
