// Classification metrics that take scores as probabilities.

import { isReason } from '../../../core/reason.ts';
import { allocateFloat64 } from '../../../core/resources/arena.ts';
import {
  always,
  defineMetric,
  NON_NEGATIVE_RANGE,
  type Summarizer,
  UNIT_RANGE,
} from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import {
  createMeanSummarizer,
  defineMeanSummary,
  getMeanValue,
  type MeanSummary,
} from '../../../metric-engine/summarizers/mean.ts';
import { type IntervalMethod, unionIntervals } from '../../../statistics/intervals/interval-method.ts';
import {
  boundMeanByPseudoObservations,
  computePseudoObservationFraction,
} from '../../../statistics/intervals/pseudo-observations.ts';
import { createBoundedTInterval, skewedTInterval } from '../../../statistics/intervals/student.ts';
import type { ClassificationSample } from '../sample.ts';

const MIN_PROBABILITY = Number.EPSILON;

type LogLoss = MeanSummary & { sample: ClassificationSample };

function createLogLossSummarizer(sample: ClassificationSample): Summarizer<LogLoss> {
  const { truth, positive, score, scores } = sample;
  const losses = allocateFloat64(truth.length);
  let clipped = 0;
  for (let row = 0; row < losses.length; row++) {
    const probability = scores
      ? scores[truth[row]][row]
      : Math.abs(assertDefined(score)[row] - +(truth[row] !== positive));
    if (probability < MIN_PROBABILITY) clipped++;
    losses[row] = -Math.log(Math.min(Math.max(probability, MIN_PROBABILITY), 1 - MIN_PROBABILITY));
  }
  const message = `${clipped} of ${losses.length} rows give their true class no probability. log_loss clips it at 2^-52, so each costs 36.04.`;
  const summarizer = createMeanSummarizer(losses);
  return {
    ...summarizer,
    summarize: (weights) => ({ ...summarizer.summarize(weights), sample }),
    differentiate: (summary, value) =>
      assertDefined(summarizer.differentiate)(summary, (mean) => value({ ...mean, sample })),
    caveat: clipped > 0 ? { code: 'probabilities_clipped', message } : undefined,
  };
}

/** Each row's outcome minus its probability. */
export function computeProbabilityResiduals({ truth, positive, score }: ClassificationSample): Float64Array {
  const probabilities = assertDefined(score);
  const gaps = allocateFloat64(truth.length);
  for (let row = 0; row < gaps.length; row++) gaps[row] = +(truth[row] === positive) - probabilities[row];
  return gaps;
}

function computeSquaredResiduals(sample: ClassificationSample): Float64Array {
  const squares = computeProbabilityResiduals(sample);
  for (let row = 0; row < squares.length; row++) squares[row] *= squares[row];
  return squares;
}

/** The minimum probability over all rows and classes, and at least `floor`. */
function findMinProbability({ score, scores }: ClassificationSample, weights: Float64Array, floor: number): number {
  let minimum = 1;
  for (const column of scores ?? [assertDefined(score)]) {
    for (let row = 0; row < column.length && minimum > floor; row++) {
      if (weights[row] > 0) minimum = Math.min(minimum, column[row], scores ? 1 : 1 - column[row]);
    }
  }
  return Math.max(minimum, floor);
}

/** Pseudo-observations get a probability equal to their fraction of the rows, but no lower than the model's minimum. */
const logLossInterval: IntervalMethod<LogLoss> = {
  name: skewedTInterval.name,
  bounds(intervalContext) {
    const { value, z, summary, weights } = intervalContext;
    const rows = intervalContext.effectiveRows();
    const worst = -Math.log(findMinProbability(summary.sample, weights, computePseudoObservationFraction(rows, z)));
    const pseudoBounds = boundMeanByPseudoObservations(intervalContext, rows, [value, Math.max(value, worst)]);
    const bounds = skewedTInterval.bounds(intervalContext, undefined);
    return isReason(bounds) ? pseudoBounds : unionIntervals(bounds, pseudoBounds);
  },
};

export const probabilityMetrics = [
  defineMetric({
    name: 'log_loss',
    description: 'The mean negative natural logarithm of the probability given to the true class.',
    mean: { of: 'values' },
    better: 'lower',
    range: NON_NEGATIVE_RANGE,
    needs: ['probabilities'],
    isDefault: always,
    summary: createLogLossSummarizer,
    value: getMeanValue,
    interval: logLossInterval,
  }),
  defineMetric({
    name: 'brier',
    description: 'The mean squared difference between the probability of the positive class and the outcome.',
    mean: { of: 'values' },
    better: 'lower',
    range: UNIT_RANGE,
    needs: ['score', 'positive', 'probabilities'],
    isDefault: always,
    summary: defineMeanSummary(computeSquaredResiduals),
    value: getMeanValue,
    interval: createBoundedTInterval(),
  }),
];
