// The statistics of `/v1/bootstrap`, defined as metrics.

import { registerBuffer } from '../../core/resources/arena.ts';
import { dot, isZeroOrOne } from '../../math/vectors.ts';
import { UNBOUNDED } from '../../statistics/intervals/interval-method.ts';
import { proportionInterval } from '../../statistics/intervals/proportion.ts';
import { lossTInterval, rootLossTInterval, skewedTInterval } from '../../statistics/intervals/student.ts';
import { definePearsonMetric, defineSpearmanMetric } from '../correlations.ts';
import {
  defineMetric,
  divideOrReason,
  type Metric,
  type MetricOptions,
  NON_NEGATIVE_RANGE,
  type Summarizer,
  UNIT_RANGE,
} from '../metric.ts';
import { assertDefined, type ValuesSample } from '../sample.ts';
import { defineMeanSummary, getMeanValue } from '../summarizers/mean.ts';
import { createPairMomentsSummarizer, type MomentsSummary } from '../summarizers/moments.ts';
import {
  coarsenAroundQuantile,
  computeLinearQuantile,
  computeQuantileInfluence,
  createOrderedSummarizer,
  createOrderStatisticInterval,
} from '../summarizers/ordered.ts';

const createMomentsSummarizer = ({ x, y }: ValuesSample) => createPairMomentsSummarizer(x, y);
type Sums = Record<'x' | 'y', Float64Array> & Record<'sumX' | 'sumY' | 'rounding', number>;

function createSumsSummarizer({ x, y: denominators }: ValuesSample): Summarizer<Sums> {
  const y = assertDefined(denominators);
  const sizes = y.some((value) => value < 0) ? y.map(Math.abs) : undefined;
  return {
    bins: { size: x.length },
    summarize: (weights) => ({
      x,
      y,
      sumX: dot(x, weights),
      sumY: dot(y, weights),
      rounding: sizes ? 1e-15 * dot(sizes, weights) : 0,
    }),
  };
}

const location = { better: 'higher', range: UNBOUNDED, interval: skewedTInterval } as const;
const dispersion = {
  better: 'lower',
  range: NON_NEGATIVE_RANGE,
  summary: createMomentsSummarizer,
  interval: lossTInterval,
} as const;

const computeSampleVariance = ({ varianceX, total }: MomentsSummary) =>
  divideOrReason(varianceX * total, total - 1, 'too_few_rows');

const defineQuantileStatistic = (name: string, description: string, getLevel: (options: MetricOptions) => number) =>
  defineMetric({
    name,
    description,
    ...location,
    summary: ({ x }: ValuesSample) => createOrderedSummarizer(() => x),
    value: (ordered, options) => computeLinearQuantile(ordered, getLevel(options)),
    influence: (ordered, options) => computeQuantileInfluence(ordered, getLevel(options)),
    coarsen: (ordered, bins, options) => coarsenAroundQuantile(ordered, bins, getLevel(options)),
    isNonSmooth: true,
    interval: createOrderStatisticInterval(getLevel),
  });

const withRequiredY = (metric: Metric): Metric => ({ ...metric, needs: ['y'] });

/** A mean of zeros and ones is a proportion, whose closed form holds even when they are all alike. */
export const adaptStatistic = (statistic: Metric, { x }: ValuesSample): Metric =>
  statistic.name === 'mean' && isZeroOrOne(x)
    ? { ...statistic, range: UNIT_RANGE, interval: proportionInterval }
    : statistic;

export const statistics = [
  defineMetric({
    name: 'mean',
    description: 'The mean of x.',
    ...location,
    summary: defineMeanSummary(({ x }: ValuesSample) => registerBuffer(x.slice())),
    mean: { of: 'values' },
    value: getMeanValue,
  }),
  defineQuantileStatistic('median', 'The median of x.', () => 0.5),
  defineQuantileStatistic('quantile', 'The `quantile` of x, interpolated linearly.', ({ quantile }) => quantile),
  defineMetric<ValuesSample, MomentsSummary>({
    name: 'sd',
    description: 'The standard deviation of x, with n - 1.',
    ...dispersion,
    interval: rootLossTInterval,
    value(summary) {
      const outcome = computeSampleVariance(summary);
      return typeof outcome === 'number' ? Math.sqrt(outcome) : outcome;
    },
  }),
  defineMetric({
    name: 'variance',
    description: 'The variance of x, with n - 1.',
    ...dispersion,
    value: computeSampleVariance,
  }),
  defineMetric<ValuesSample, Sums>({
    name: 'ratio',
    description: 'The sum of x over the sum of y.',
    ...location,
    needs: ['y'],
    summary: createSumsSummarizer,
    // A denominator that is only rounding error counts as zero.
    value: ({ sumX, sumY, rounding }) => (Math.abs(sumY) <= rounding ? 'zero_denominator' : sumX / sumY),
    influence: ({ sumX, sumY, x, y }) => x.map((value, row) => (value - (sumX / sumY) * y[row]) / sumY),
  }),
  withRequiredY(definePearsonMetric(createMomentsSummarizer)),
  withRequiredY(defineSpearmanMetric(({ x, y }: ValuesSample) => [x, assertDefined(y)])),
];
