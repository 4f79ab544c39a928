import { allocateFloat64 } from '../../core/resources/arena.ts';
import { definePearsonMetric, defineSpearmanMetric } from '../../metric-engine/correlations.ts';
import {
  AT_MOST_ONE_RANGE,
  always,
  defineMetric,
  type Metric,
  type MetricOptions,
  NON_NEGATIVE_RANGE,
  type Summarizer,
} from '../../metric-engine/metric.ts';
import { defineMeanSummary, getMeanValue } from '../../metric-engine/summarizers/mean.ts';
import { createPairMomentsSummarizer, type MomentsSummary } from '../../metric-engine/summarizers/moments.ts';
import {
  coarsenAroundQuantile,
  computeMedian,
  computeQuantileInfluence,
  createOrderedSummarizer,
  createOrderStatisticInterval,
} from '../../metric-engine/summarizers/ordered.ts';
import { noInterval, UNBOUNDED } from '../../statistics/intervals/interval-method.ts';
import { lossTInterval, rootLossTInterval, skewedTInterval } from '../../statistics/intervals/student.ts';
import { kendall } from './kendall.ts';
import type { RegressionSample } from './sample.ts';

export const createRegressionSummarizer = ({ truth, predicted }: RegressionSample) =>
  createPairMomentsSummarizer(truth, predicted);

const defineMomentMetric = (metric: Omit<Metric<RegressionSample, MomentsSummary>, 'summary'>) =>
  defineMetric({ ...metric, summary: createRegressionSummarizer });

const mapRowLoss =
  (loss: (truth: number, predicted: number, options: MetricOptions) => number) =>
  ({ truth, predicted }: RegressionSample, options: MetricOptions) => {
    const losses = allocateFloat64(truth.length);
    for (let row = 0; row < losses.length; row++) losses[row] = loss(truth[row], predicted[row], options);
    return losses;
  };

const createErrorOrderSummarizer = (sample: RegressionSample, options: MetricOptions) =>
  createOrderedSummarizer(() => mapRowLoss((truth, predicted) => Math.abs(predicted - truth))(sample, options));

const createMaxErrorSummarizer = ({ truth, predicted }: RegressionSample): Summarizer<number> => ({
  bins: { size: truth.length },
  summarize(weights) {
    let largest = 0;
    for (let row = 0; row < truth.length; row++) {
      const error = Math.abs(predicted[row] - truth[row]);
      if (error > largest && weights[row] > 0) largest = error;
    }
    return largest;
  },
});

const computeMse = ({ meanGap, varianceGap }: MomentsSummary) => meanGap ** 2 + varianceGap;
const computeExplainedFraction = (error: number, { varianceX }: MomentsSummary) =>
  varianceX === 0 ? 'constant_target' : 1 - error / varianceX;

const loss = { better: 'lower', range: NON_NEGATIVE_RANGE, interval: lossTInterval } as const;
const explainedFractionDefaults = { better: 'higher', range: AT_MOST_ONE_RANGE, interval: lossTInterval } as const;

export const regressionMetrics = [
  defineMomentMetric({
    name: 'rmse',
    description: 'The root of the mean squared error.',
    ...loss,
    isDefault: always,
    value: (summary) => Math.sqrt(computeMse(summary)),
    interval: rootLossTInterval,
  }),
  defineMomentMetric({
    name: 'mse',
    description: 'The mean squared error.',
    mean: { of: 'values' },
    ...loss,
    isDefault: always,
    value: computeMse,
  }),
  defineMomentMetric({
    name: 'mae',
    description: 'The mean absolute error.',
    mean: { of: 'values' },
    ...loss,
    isDefault: always,
    value: ({ meanAbsoluteGap }) => meanAbsoluteGap,
  }),
  defineMetric({
    name: 'median_ae',
    description: 'The median absolute error.',
    ...loss,
    isDefault: always,
    summary: createErrorOrderSummarizer,
    value: computeMedian,
    influence: (ordered) => computeQuantileInfluence(ordered, 0.5),
    coarsen: (ordered, bins) => coarsenAroundQuantile(ordered, bins, 0.5),
    isNonSmooth: true,
    interval: createOrderStatisticInterval(() => 0.5),
  }),
  defineMetric({
    name: 'max_error',
    description: 'The largest absolute error.',
    ...loss,
    isDefault: always,
    summary: createMaxErrorSummarizer,
    value: (largest: number) => largest,
    interval: noInterval,
  }),
  defineMomentMetric({
    name: 'mean_error',
    description: 'The mean of the predicted minus the true value.',
    mean: { of: 'values' },
    better: 'nearer_zero',
    range: UNBOUNDED,
    isDefault: always,
    value: ({ meanGap }) => meanGap,
    interval: skewedTInterval,
  }),
  defineMetric({
    name: 'mape',
    description: 'The mean absolute error as a fraction of the true value.',
    mean: { of: 'values' },
    ...loss,
    isDefault: ({ truth }: RegressionSample) => !truth.includes(0),
    summary: defineMeanSummary(
      mapRowLoss((truth, predicted) => Math.abs((predicted - truth) / truth)),
      'zero_target',
    ),
    value: getMeanValue,
  }),
  defineMetric({
    name: 'smape',
    description:
      'The mean absolute error relative to the mean magnitude of the true and predicted values; 0 where both are 0.',
    mean: { of: 'values' },
    ...loss,
    range: [0, 2],
    interval: skewedTInterval,
    summary: defineMeanSummary(
      mapRowLoss(
        (truth, predicted) => (2 * Math.abs(predicted - truth)) / (Math.abs(truth) + Math.abs(predicted) || 1),
      ),
    ),
    value: getMeanValue,
  }),
  defineMetric({
    name: 'rmsle',
    description: 'The root of the mean squared error of log(1 + value).',
    ...loss,
    summary: defineMeanSummary(
      mapRowLoss((truth, predicted) => (Math.log1p(predicted) - Math.log1p(truth)) ** 2),
      'value_at_most_minus_one',
    ),
    value: ({ mean, reason }) => reason ?? Math.sqrt(mean),
    interval: rootLossTInterval,
  }),
  defineMomentMetric({
    name: 'r2',
    description: 'One minus the mean squared error divided by the variance of the true values.',
    ...explainedFractionDefaults,
    isDefault: always,
    value: (summary) => computeExplainedFraction(computeMse(summary), summary),
  }),
  defineMomentMetric({
    name: 'explained_variance',
    description: 'One minus the error variance divided by the variance of the true values.',
    ...explainedFractionDefaults,
    value: (summary) => computeExplainedFraction(summary.varianceGap, summary),
  }),
  defineMetric({
    name: 'pinball',
    description: 'The mean loss of a prediction of the `quantile`.',
    mean: { of: 'values' },
    ...loss,
    options: ['quantile'],
    summary: defineMeanSummary(
      mapRowLoss((truth, predicted, { quantile }) => (truth - predicted) * (quantile - +(truth < predicted))),
    ),
    value: getMeanValue,
  }),
  definePearsonMetric(createRegressionSummarizer),
  defineSpearmanMetric(({ truth, predicted }: RegressionSample) => [truth, predicted]),
  kendall,
];
