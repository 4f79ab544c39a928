import { type Reason, toFiniteOrNull } from '../../core/reason.ts';
import { sortNonMissing } from '../../math/sort.ts';
import { computeHalfWidth, type Estimate } from '../estimate.ts';
import type { Bounds } from '../intervals/interval-method.ts';
import { type DifferenceTest, runTTest } from './difference.ts';
import {
  computePairedDifferences,
  estimateMean,
  type Scores,
  type ValuesWithTolerance,
  withRoundingTolerance,
} from './paired.ts';

export interface MeanInterval {
  mean: number | null;
  lower: number | null;
  upper: number | null;
  reason: Reason | null;
}

function computeTInterval(estimate: Estimate, confidence: number): MeanInterval {
  const mean = toFiniteOrNull(estimate.value);
  const withoutBounds = (reason: Reason) => ({ mean, lower: null, upper: null, reason });
  if (!(estimate.df > 0)) return withoutBounds('too_few_values');
  if (estimate.se === 0) return withoutBounds('constant_scores');
  const margin = computeHalfWidth(estimate, confidence);
  if (mean === null || !Number.isFinite(Math.abs(mean) + margin)) return withoutBounds('overflow');
  return { mean, lower: mean - margin, upper: mean + margin, reason: null };
}

/** The approximate effect of one row of the largest test set on a label-based metric; 0 for other metrics. */
export function estimateRowStep(
  { needs, range }: { needs?: readonly string[]; range: Bounds },
  testSizes: readonly number[],
): number {
  const countsLabels = needs?.includes('labels') && range[1] === 1;
  return countsLabels ? 1 / testSizes.reduce((maximum, size) => Math.max(maximum, size), 1) : 0;
}

/**
 * Splits with equal error counts differ only by their sizes, which understates the variance. If all scores lie within
 * half a `step`, the standard error is floored as if one split differed by a whole step.
 */
function estimateMeanOverSplits(scores: ValuesWithTolerance, testOverTrain: number, step: number): Estimate {
  const estimate = estimateMean(scores, testOverTrain);
  if (step === 0 || !(estimate.se > 0)) return estimate;
  const defined = sortNonMissing(scores.values);
  const splits = defined.length;
  if (defined[splits - 1] - defined[0] >= step / 2) return estimate;
  return { ...estimate, se: Math.max(estimate.se, step * Math.sqrt((1 / splits + testOverTrain) / splits)) };
}

/** The Nadeau-Bengio interval of a mean over splits. NaN marks a split whose score is undefined; it is omitted. */
export const computeCorrectedInterval = (
  scores: Scores,
  testOverTrain: number,
  confidence: number,
  step: number,
): MeanInterval =>
  computeTInterval(estimateMeanOverSplits(withRoundingTolerance(scores), testOverTrain, step), confidence);

/** The Nadeau-Bengio test of two models on the same splits, over those where neither score is NaN. */
export const runCorrectedTTest = (
  model: Scores,
  baseline: Scores,
  testOverTrain: number,
  confidence: number,
  step = 0,
): DifferenceTest =>
  runTTest(
    'corrected_t',
    estimateMeanOverSplits(computePairedDifferences(model, baseline), testOverTrain, step),
    confidence,
  );
