// The two correlations, for any sample that holds a pair of columns.

import type { IntervalContext } from '../statistics/intervals/interval-method.ts';
import { fisherZInterval } from '../statistics/intervals/standard.ts';
import { computeTransformedTInterval, hasVariance, momentTInterval } from '../statistics/intervals/student.ts';
import { defineMetric, SIGNED_UNIT_RANGE, type Summarizer } from './metric.ts';
import type { Sample } from './sample.ts';
import type { MomentsSummary } from './summarizers/moments.ts';
import { createRankCorrelationSummarizer } from './summarizers/ranks.ts';

const shared = { better: 'higher', range: SIGNED_UNIT_RANGE } as const;

export const definePearsonMetric = <Kind extends Sample>(moments: (sample: Kind) => Summarizer<MomentsSummary>) =>
  defineMetric({
    name: 'pearson',
    description: "Pearson's linear correlation.",
    summary: moments,
    value: ({ covariance, varianceX, varianceY }) =>
      varianceX === 0 || varianceY === 0 ? 'constant_input' : covariance / Math.sqrt(varianceX) / Math.sqrt(varianceY),
    ...shared,
    interval: { ...momentTInterval, standard: fisherZInterval },
  });

/**
 * The sample coefficient is biased towards Kendall's tau (Moran 1948), which is approximated here as for normal data.
 */
function estimateSpearmanBias({ value, effectiveRows }: IntervalContext): number {
  const tau = (2 / Math.PI) * Math.asin(2 * Math.sin((Math.PI * value) / 6));
  return (3 * (tau - value)) / (effectiveRows() + 1);
}

export const defineSpearmanMetric = <Kind extends Sample>(getColumns: (sample: Kind) => [Float64Array, Float64Array]) =>
  defineMetric({
    name: 'spearman',
    description: "Spearman's rank correlation, with ties at their mean rank.",
    summary: (sample: Kind) => createRankCorrelationSummarizer(...getColumns(sample)),
    value: ({ correlation }) => correlation,
    influence: ({ influence }) => influence(),
    ...shared,
    interval: {
      name: 'transformed_t',
      bounds(context) {
        if (!hasVariance(context)) return 'no_variation';
        const [[lower, upper], bias] = [computeTransformedTInterval(context), estimateSpearmanBias(context)];
        return [lower - bias, upper - bias];
      },
      standard: fisherZInterval,
    },
  });
