// Classification metrics of predicted labels.

import {
  always,
  defineMetric,
  divideOrReason,
  type Metric,
  SIGNED_UNIT_RANGE,
  UNIT_RANGE,
} from '../../../metric-engine/metric.ts';
import { UNBOUNDED } from '../../../statistics/intervals/interval-method.ts';
import { createProportionInterval, proportionInterval } from '../../../statistics/intervals/proportion.ts';
import type { ClassificationSample } from '../sample.ts';
import { classScores, createFScore, defineClassAverage } from './class-averages.ts';
import { type Confusion, createConfusionSummarizer } from './confusion.ts';
import { confusionInterval, createCrossClassInterval, createFScoreInterval } from './label-intervals.ts';

type LabelMetric = Metric<ClassificationSample, Confusion>;

const hasPositive = ({ positive }: ClassificationSample) => positive !== undefined;
const hasNoPositive = (sample: ClassificationSample) => !hasPositive(sample);

const defineLabelMetric = (metric: Pick<LabelMetric, 'name' | 'description' | 'value'> & Partial<LabelMetric>) =>
  defineMetric<ClassificationSample, Confusion>({
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['labels'],
    summary: createConfusionSummarizer,
    interval: confusionInterval,
    ...metric,
  });

const defineBinaryMetric: typeof defineLabelMetric = (metric) =>
  defineLabelMetric({ needs: ['labels', 'positive'], ...metric });

function sumCounts(counts: number[]): number {
  let total = 0;
  for (let code = 0; code < counts.length; code++) total += counts[code];
  return total;
}

const computeAccuracy = ({ hits, total }: Confusion) => sumCounts(hits) / total;
const computeErrorRate = ({ hits, total }: Confusion) => (total - sumCounts(hits)) / total;

const averages = Object.entries(classScores).flatMap(([name, score]) => [
  defineLabelMetric({
    name: `${name}_macro`,
    description: `The mean ${name} of the classes that occur in truth or prediction.`,
    isDefault: hasNoPositive,
    ...defineClassAverage(score, ({ actual, predicted }, code) => Number(actual[code] + predicted[code] > 0)),
  }),
  defineLabelMetric({
    name: `${name}_micro`,
    description: `The ${name} of all classes pooled, which equals accuracy.`,
    mean: { of: 'hits' },
    value: computeAccuracy,
    interval: proportionInterval,
  }),
  defineLabelMetric({
    name: `${name}_weighted`,
    description: `The mean ${name} of the classes, weighted by support.`,
    isDefault: (sample) => name === 'f1' && hasNoPositive(sample),
    ...defineClassAverage(score, ({ actual }, code) => actual[code]),
    ...(name === 'recall' && { mean: { of: 'hits' }, interval: proportionInterval }),
  }),
]);

/** The probability that independent draws from the margins `a` and `b` are of different classes. */
function computeChanceDisagreement(a: number[], b: number[]): number {
  const [totalA, totalB] = [sumCounts(a), sumCounts(b)];
  let pairs = 0;
  for (let code = 0; code < a.length; code++) pairs += a[code] * (totalB - b[code]);
  return pairs / (totalA * totalB);
}

const computeExcessAgreement = (summary: Confusion) =>
  computeChanceDisagreement(summary.actual, summary.predicted) - computeErrorRate(summary);

const isPositive = ({ table, positive }: Confusion, bin: number) => table.first[bin] === positive;
const isNegative = (summary: Confusion, bin: number) => !isPositive(summary, bin);
const countEitherPositive = ({ table, positive }: Confusion, bin: number) =>
  Number(table.first[bin] === positive || table.second[bin] === positive);

export const labelMetrics = [
  defineLabelMetric({
    name: 'accuracy',
    description: 'The proportion of rows predicted correctly.',
    mean: { of: 'hits' },
    isDefault: always,
    value: computeAccuracy,
    interval: proportionInterval,
  }),
  defineLabelMetric({
    name: 'error_rate',
    description: 'The proportion of rows predicted incorrectly.',
    mean: { of: 'hits' },
    better: 'lower',
    value: computeErrorRate,
    interval: proportionInterval,
  }),
  defineLabelMetric({
    name: 'balanced_accuracy',
    description: 'The mean recall of the true classes.',
    isDefault: always,
    ...defineClassAverage(classScores.recall, ({ actual }, code) => Number(actual[code] > 0)),
  }),
  defineBinaryMetric({
    name: 'precision',
    description: 'The proportion of predicted positives that are positive.',
    isDefault: always,
    value: (summary) => classScores.precision(summary, summary.positive),
    interval: createCrossClassInterval(({ table, positive }, bin) => Number(table.second[bin] === positive)),
  }),
  defineBinaryMetric({
    name: 'recall',
    description: 'The proportion of positives that are predicted positive (sensitivity).',
    isDefault: always,
    value: (summary) => classScores.recall(summary, summary.positive),
    mean: { of: 'hits', among: isPositive },
    interval: createProportionInterval(isPositive),
  }),
  defineBinaryMetric({
    name: 'specificity',
    description: 'The proportion of negatives that are predicted negative.',
    isDefault: always,
    value: ({ hits, actual, positive }) => divideOrReason(hits[1 - positive], actual[1 - positive], 'no_negatives'),
    mean: { of: 'hits', among: isNegative },
    interval: createProportionInterval(isNegative),
  }),
  defineBinaryMetric({
    name: 'false_positive_rate',
    description: 'The proportion of negatives that are predicted positive.',
    better: 'lower',
    value: ({ hits, actual, positive }) =>
      divideOrReason(actual[1 - positive] - hits[1 - positive], actual[1 - positive], 'no_negatives'),
    mean: { of: 'hits', among: isNegative },
    interval: createProportionInterval(isNegative),
  }),
  defineBinaryMetric({
    name: 'selection_rate',
    description: 'The proportion of rows that are predicted positive.',
    better: 'neither',
    value: ({ predicted, total, positive }) => predicted[positive] / total,
    mean: { of: 'hits' },
    interval: proportionInterval,
  }),
  defineBinaryMetric({
    name: 'npv',
    description: 'The proportion of predicted negatives that are negative.',
    value: ({ hits, predicted, positive }) =>
      divideOrReason(hits[1 - positive], predicted[1 - positive], 'no_predicted_negatives'),
    interval: createCrossClassInterval(({ table, positive }, bin) => Number(table.second[bin] !== positive)),
  }),
  defineBinaryMetric({
    name: 'f1',
    description: 'The harmonic mean of precision and recall.',
    isDefault: always,
    value: (summary) => classScores.f1(summary, summary.positive),
    interval: createFScoreInterval(() => 1),
  }),
  defineBinaryMetric({
    name: 'fbeta',
    description: 'The harmonic mean of precision and recall, with recall `beta` times as important.',
    options: ['beta'],
    value: (summary, { beta }) => createFScore(beta)(summary, summary.positive),
    interval: createFScoreInterval(({ beta }) => beta),
  }),
  defineBinaryMetric({
    name: 'jaccard',
    description: 'True positives over the rows that are positive in truth or prediction.',
    value: ({ hits, actual, predicted, positive }) =>
      divideOrReason(hits[positive], actual[positive] + predicted[positive] - hits[positive], 'no_positives'),
    interval: createCrossClassInterval(countEitherPositive),
  }),
  ...averages,
  defineLabelMetric({
    name: 'mcc',
    description: "Matthews' correlation between truth and prediction.",
    range: SIGNED_UNIT_RANGE,
    isDefault: always,
    value(summary) {
      const [ofTruth, ofPrediction] = [summary.actual, summary.predicted].map((margin) =>
        computeChanceDisagreement(margin, margin),
      );
      if (ofTruth === 0) return 'one_class';
      return divideOrReason(computeExcessAgreement(summary), Math.sqrt(ofTruth * ofPrediction), 'one_predicted_class');
    },
  }),
  defineLabelMetric({
    name: 'cohen_kappa',
    description: 'Agreement between true and predicted labels, corrected for chance.',
    range: SIGNED_UNIT_RANGE,
    value: (summary) =>
      divideOrReason(
        computeExcessAgreement(summary),
        computeChanceDisagreement(summary.actual, summary.predicted),
        'one_class',
      ),
  }),
  defineLabelMetric({
    name: 'cost',
    description: 'The mean entry of `cost_matrix`, which has a row for each true class.',
    mean: { of: 'values' },
    better: 'lower',
    range: UNBOUNDED,
    getRange: ({ cost_matrix = [] }) =>
      cost_matrix.reduce(
        ([minimum, maximum], row) => [Math.min(minimum, ...row), Math.max(maximum, ...row)],
        [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY],
      ) as [number, number],
    options: ['cost_matrix'],
    value: ({ cost, total }) => cost / total,
  }),
];
