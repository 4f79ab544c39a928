// Tests for five repetitions of 2-fold cross-validation. Scores come in order: both folds of a repetition together.

import { fisherF } from '../../math/distributions.ts';
import { findMaxAbsolute } from '../../math/vectors.ts';
import {
  createUndefinedTest,
  createZeroDifference,
  type DifferenceTest,
  runTTest,
} from '../../statistics/tests/difference.ts';
import { computePairedDifferences, estimateMean, type Scores } from '../../statistics/tests/paired.ts';

/** `standardError` is the root of the mean variance within a repetition. */
function summarizeRepetitions(model: Scores, baseline: Scores) {
  const differences = computePairedDifferences(model, baseline);
  const { values, rounding } = differences;
  const gaps = Array.from({ length: 5 }, (_, i) => values[2 * i] - values[2 * i + 1]);
  const standardError = findMaxAbsolute(gaps) <= rounding ? 0 : Math.hypot(...gaps) / Math.sqrt(10);
  return { values, standardError, mean: estimateMean(differences).value };
}

/** Dietterich (1998). Only the first difference is in the numerator, so the interval is centred on it. */
export function testFiveByTwoT(model: Scores, baseline: Scores, confidence: number): DifferenceTest {
  const { values, standardError, mean } = summarizeRepetitions(model, baseline);
  if (!Number.isFinite(mean)) return createUndefinedTest('5x2cv_t', null, 'overflow');
  if (standardError === 0 && findMaxAbsolute(values) > 0)
    return createUndefinedTest('5x2cv_t', mean, 'constant_difference');
  return {
    ...runTTest('5x2cv_t', { value: values[0], se: standardError, df: 5 }, confidence),
    diff: mean,
    testDirection: values[0],
  };
}

/** Alpaydin (1999), on 10 and 5 degrees of freedom. The interval holds every shift that the test would accept. */
export function testFiveByTwoF(model: Scores, baseline: Scores, confidence: number): DifferenceTest {
  const test = '5x2cv_f';
  const { values, standardError, mean: diff } = summarizeRepetitions(model, baseline);
  if (standardError === 0)
    return findMaxAbsolute(values) > 0
      ? createUndefinedTest(test, diff, 'constant_difference')
      : createZeroDifference(test, 5);
  const statisticAt = (shift: number) =>
    values.reduce((sum, value) => sum + ((value - shift) / standardError) ** 2, 0) / 10;
  const statistic = statisticAt(0);
  const slack = fisherF.upperQuantile(1 - confidence, 10, 5) - statisticAt(diff);
  const margin = standardError * Math.sqrt(Math.max(0, slack));
  if (!Number.isFinite(statistic + margin + Math.abs(diff))) return createUndefinedTest(test, diff, 'overflow');
  const tested = { test, diff, statistic, df: 5, pValue: fisherF.sf(statistic, 10, 5) };
  if (slack < 0) return { ...tested, lower: null, upper: null, reason: 'repetitions_disagree' };
  return { ...tested, lower: diff - margin, upper: diff + margin, reason: null };
}
