import { createValidationError } from '../../core/problem.ts';
import { allocateFloat64, registerBuffer } from '../../core/resources/arena.ts';
import { logGamma } from '../../math/distributions.ts';
import { always, defineMetric, type Metric, UNIT_RANGE } from '../../metric-engine/metric.ts';
import { defineMeanSummary, getMeanValue, type MeanSummary } from '../../metric-engine/summarizers/mean.ts';
import { UNBOUNDED } from '../../statistics/intervals/interval-method.ts';
import { createBoundedTInterval, skewedTInterval } from '../../statistics/intervals/student.ts';
import type { MetricFamily, MetricSelection } from '../task.ts';
import { correctedMean } from './corrected-mean.ts';
import type { ScoresSample } from './sample.ts';

const withinUnit = { range: UNIT_RANGE, interval: createBoundedTInterval() };

const defineItemMean = (name: string, description: string, getValues: (sample: ScoresSample) => Float64Array) =>
  defineMetric<ScoresSample, MeanSummary>({
    name,
    description,
    better: 'higher',
    range: UNBOUNDED,
    mean: { of: 'values' },
    summary: defineMeanSummary(getValues),
    value: getMeanValue,
    interval: skewedTInterval,
  });

/** C(some, k) / C(all, k): the probability that k samples drawn without replacement are all among `some`. */
function computeAllDrawnProbability(some: number, all: number, k: number): number {
  if (some < k) return 0;
  if (k > 50) return Math.exp(logGamma(some + 1) - logGamma(some - k + 1) - logGamma(all + 1) + logGamma(all - k + 1));
  let probability = 1;
  for (let i = 0; i < k; i++) probability *= (some - i) / (all - i);
  return probability;
}

/** The unbiased estimates of Chen et al. (2021) and of τ-bench, from an item's right samples among all. */
const definePassFamily = (
  prefix: string,
  description: string,
  computeRate: (correct: number, all: number, k: number) => number,
): MetricFamily => ({
  prefix,
  at: (k) => ({
    ...defineItemMean(prefix, description, ({ score, samples }) => {
      const values = allocateFloat64(score.length);
      for (let item = 0; item < values.length; item++) {
        const all = samples?.[item] ?? 1;
        if (score[item] > 0) values[item] = computeRate(Math.round(score[item] * all), all, k);
      }
      return values;
    }),
    ...withinUnit,
    needs: ['binary'],
  }),
});

export const passFamilies = [
  definePassFamily(
    'pass@',
    'The chance that at least one of K samples is right.',
    (correct, all, k) => 1 - computeAllDrawnProbability(all - correct, all, k),
  ),
  definePassFamily('pass^', 'The chance that all of K samples are right.', computeAllDrawnProbability),
];

/** The K of a name such as `pass@3`. */
export const parsePassK = (name: string) => Number(/^pass[@^](\d+)$/.exec(name)?.[1] ?? 0);

export const itemScoreMetrics = [
  {
    ...defineItemMean('mean', "The mean score. An item's repeated samples are averaged first.", ({ score }) =>
      registerBuffer(score.slice()),
    ),
    isDefault: always,
  },
  correctedMean,
];

/** Gives the metrics the direction of the scores, and their range where the scores show it. */
export function configureScoreMetrics({ metrics }: MetricSelection, samples: readonly ScoresSample[]): void {
  const minSamples = Math.min(
    ...samples.map((each) => each.samples?.reduce((minimum, n) => (n > 0 && n < minimum ? n : minimum), Infinity) ?? 1),
  );
  const isGraded = samples.every(
    ({ isBinary, score }) => isBinary || score.every((each) => each === 0 || each === 0.5 || each === 1),
  );
  metrics.forEach((metric, i) => {
    if (parsePassK(metric.name) > minSamples) {
      const detail = `\`${metric.name}\` needs that many samples of every item, and one has ${minSamples}. Lower K, or name the item of each row with \`id\`.`;
      throw createValidationError('too_few_samples', detail, { parameter: 'metrics' });
    }
    (metrics as Metric[])[i] = {
      ...metric,
      // pass@K and pass^K define 1 as a pass.
      better: samples[0].better ?? (parsePassK(metric.name) > 0 ? 'higher' : 'neither'),
      ...(metric.name === 'mean' && isGraded && withinUnit),
    };
  });
}
