// Metrics of predicted label sets. As in scikit-learn, 0 / 0 counts as 0 in a mean.
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { dot, sum } from '../../math/vectors.ts';
import { always, defineMetric, type Metric, type Summarizer, UNIT_RANGE } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { defineMeanSummary, getMeanValue } from '../../metric-engine/summarizers/mean.ts';
import { createRatioSummarizer, getRatioValue } from '../../metric-engine/summarizers/ratio.ts';
import { type IntervalMethod, unionIntervals, widenByBias } from '../../statistics/intervals/interval-method.ts';
import { proportionInterval } from '../../statistics/intervals/proportion.ts';
import { boundMeanByPseudoObservations } from '../../statistics/intervals/pseudo-observations.ts';
import { computeTransformedTInterval, createBoundedTInterval } from '../../statistics/intervals/student.ts';
import { centerInfluence } from '../../statistics/resampling/sampling-error.ts';
import { sumSetsByItem, sumSetsByRow } from './label-sets.ts';
import type { MultilabelSample } from './sample.ts';

/** The weights of a true positive, a false positive and a false negative among the trials of a proportion. */
type Trials = readonly [hit: number, falseAlarm: number, miss: number];

export const TRIAL_WEIGHTS = { precision: [1, 1, 0], recall: [1, 0, 1], f1: [1, 0.5, 0.5] } as const;
const HITS: Trials = [1, 0, 0];
const ERRORS: Trials = [0, 1, 1];

function countTrialsByRow({ set, outcomes, labels }: MultilabelSample, trials: Trials): Float64Array {
  const values = Float64Array.from({ length: 3 * labels }, (_, outcome) => trials[outcome % 3]);
  return sumSetsByRow(set, assertDefined(outcomes), values, allocateFloat64(set.length));
}

export interface OutcomeCounts {
  sample: MultilabelSample;
  /** The weight of each label's hits, false alarms and misses. */
  counts: Float64Array;
}

export const createOutcomeSummarizer = (sample: MultilabelSample): Summarizer<OutcomeCounts> => ({
  bins: { size: sample.set.length },
  cost: { summary: 3 * (sample.set.length + assertDefined(sample.outcomes).items.length) },
  summarize: (weights) => ({
    sample,
    counts: sumSetsByItem(sample.set, assertDefined(sample.outcomes), weights, 3 * sample.labels),
  }),
});

export const countLabelTrials = (counts: Float64Array, label: number, trials: Trials) =>
  trials[0] * counts[3 * label] + trials[1] * counts[3 * label + 1] + trials[2] * counts[3 * label + 2];

/** For each outcome, the change in the macro mean per unit of `weight` removed. At 0 this is the derivative. */
function computeOutcomeSlopes(
  { counts, sample: { labels } }: OutcomeCounts,
  trials: Trials,
  weight: number,
): Float64Array {
  return counts.map((count, outcome) => {
    const [label, kind] = [Math.floor(outcome / 3), outcome % 3];
    const all = countLabelTrials(counts, label, trials);
    const [proportion, remaining] = [counts[3 * label] / all, all - trials[kind] * Math.min(weight, count)];
    if (all === 0) return 0;
    return (
      (remaining > 1e-9 * all ? (HITS[kind] - proportion * trials[kind]) / remaining : proportion / count) / labels
    );
  });
}

/**
 * A ratio of few rows is biased and more variable than its derivative implies. The delete-one jackknife estimates both.
 */
const createLabelMeanInterval = (trials: Trials): IntervalMethod<OutcomeCounts> => ({
  name: createBoundedTInterval().name,
  bounds(intervalContext) {
    const { summary, weights, range, effectiveRows } = intervalContext;
    const [{ set, outcomes }, rows] = [summary.sample, effectiveRows()];
    const slopes = computeOutcomeSlopes(summary, trials, sum(weights) / rows);
    const changes = sumSetsByRow(set, assertDefined(outcomes), slopes, allocateFloat64(set.length));
    const bias = -dot(changes, weights);
    const bounds = computeTransformedTInterval(
      intervalContext,
      intervalContext.getSamplingError(centerInfluence(changes, weights)),
    );
    return unionIntervals(widenByBias(bias, bounds), boundMeanByPseudoObservations(intervalContext, rows, range));
  },
});

const setMetricDefaults = { better: 'higher', range: UNIT_RANGE, needs: ['labels'] } as const;

function defineAverages(name: string, trials: Trials): Metric[] {
  const isDefault = () => name === 'f1';
  return [
    defineMetric({
      name: `${name}_micro`,
      description: `The ${name} of all labels of all rows together.`,
      ...setMetricDefaults,
      isDefault: always,
      summary: (sample: MultilabelSample) =>
        createRatioSummarizer(countTrialsByRow(sample, HITS), countTrialsByRow(sample, trials), 'no_positives'),
      value: getRatioValue,
      interval: createBoundedTInterval(),
    }),
    defineMetric({
      name: `${name}_macro`,
      description: `The mean ${name} of the labels.`,
      ...setMetricDefaults,
      isDefault,
      summary: createOutcomeSummarizer,
      value({ counts, sample: { labels } }) {
        let total = 0;
        for (let label = 0; label < labels; label++)
          total += counts[3 * label] / countLabelTrials(counts, label, trials) || 0;
        return total / labels;
      },
      influence(summary) {
        const { set, outcomes } = summary.sample;
        return sumSetsByRow(
          set,
          assertDefined(outcomes),
          computeOutcomeSlopes(summary, trials, 0),
          allocateFloat64(set.length),
        );
      },
      interval: createLabelMeanInterval(trials),
    }),
    defineMetric({
      name: `${name}_samples`,
      description: `The mean ${name} of the rows.`,
      mean: { of: 'values' },
      ...setMetricDefaults,
      isDefault,
      summary: defineMeanSummary((sample: MultilabelSample) => {
        const [proportions, all] = [countTrialsByRow(sample, HITS), countTrialsByRow(sample, trials)];
        for (let row = 0; row < all.length; row++) proportions[row] = proportions[row] / all[row] || 0;
        return proportions;
      }),
      value: getMeanValue,
      interval: createBoundedTInterval(),
    }),
  ];
}

export const labelSetMetrics: Metric[] = [
  ...(['f1', 'precision', 'recall'] as const).flatMap((name) => defineAverages(name, TRIAL_WEIGHTS[name])),
  defineMetric({
    name: 'hamming_loss',
    description: 'The proportion of incorrect labels over all rows.',
    mean: { of: 'values' },
    ...setMetricDefaults,
    better: 'lower',
    isDefault: always,
    summary: defineMeanSummary((sample: MultilabelSample) =>
      countTrialsByRow(sample, [0, 1 / sample.labels, 1 / sample.labels]),
    ),
    value: getMeanValue,
    interval: createBoundedTInterval(),
  }),
  defineMetric({
    name: 'subset_accuracy',
    description: 'The proportion of rows whose labels are all correct.',
    mean: { of: 'hits' },
    ...setMetricDefaults,
    isDefault: always,
    summary: defineMeanSummary((sample: MultilabelSample) => {
      const right = countTrialsByRow(sample, ERRORS);
      for (let row = 0; row < right.length; row++) right[row] = +(right[row] === 0);
      return right;
    }),
    value: getMeanValue,
    interval: proportionInterval,
  }),
];
