// Classification metrics of the order that scores put rows in.

import { allocateFloat64, allocateInt32 } from '../../../core/resources/arena.ts';
import { sum } from '../../../math/vectors.ts';
import { always, defineMetric, type Metric, UNIT_RANGE, type ValueOrReason } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import { defineMeanSummary, getMeanValue } from '../../../metric-engine/summarizers/mean.ts';
import {
  type IntervalContext,
  type IntervalMethod,
  unionIntervals,
} from '../../../statistics/intervals/interval-method.ts';
import { proportionInterval } from '../../../statistics/intervals/proportion.ts';
import { boundMeanByPseudoObservations } from '../../../statistics/intervals/pseudo-observations.ts';
import { computeSandwichError, createSymmetricInterval } from '../../../statistics/intervals/standard.ts';
import { computeTransformedTInterval, createBoundedTInterval } from '../../../statistics/intervals/student.ts';
import { computeWilsonInterval } from '../../../statistics/intervals/wilson.ts';
import {
  type Blocks,
  computeAucInfluence,
  computeRocAuc,
  createPrecisionSummarizer,
  createRocSummarizer,
  isNegativeBin,
  isPositiveBin,
  sumClassWeights,
} from '../curves/blocks.ts';
import type { ClassificationSample } from '../sample.ts';
import { type MulticlassAuc, oneVersusOne, oneVersusRest } from './multiclass-auc.ts';

// The initial flagged weight, so that the loops need no branch for 0 / 0.
const TINY_WEIGHT = 1e-150;

export function computeAveragePrecision({ weights, tied }: Blocks): ValueOrReason {
  let truePositives = 0;
  let falsePositives = TINY_WEIGHT;
  let summed = 0;
  for (let block = 0; block < tied.length; block++) {
    const positiveWeight = weights[2 * block];
    const negativeWeight = weights[2 * block + 1];
    truePositives += positiveWeight;
    summed += (positiveWeight * truePositives) / (truePositives + falsePositives + tied[block] * negativeWeight);
    falsePositives += negativeWeight;
  }
  return truePositives > 0 ? summed / truePositives : 'no_positives';
}

/** A row adds its own precision if it is positive, and moves the precision of every positive below it. */
export function computeAveragePrecisionInfluence(blocks: Blocks): Float64Array {
  const { weights, tied } = blocks;
  const [positives] = sumClassWeights(blocks);
  const value = Number(computeAveragePrecision(blocks));
  const influence = allocateFloat64(weights.length);
  // The sums over what lies below a row are the totals, added in the second loop, less what lies above it.
  let [truePositives, falsePositives, raised, lowered] = [0, TINY_WEIGHT, 0, 0];
  for (let block = 0; block < tied.length; block++) {
    const [positiveWeight, negativeWeight] = [weights[2 * block], weights[2 * block + 1]];
    truePositives += positiveWeight;
    const flagged = truePositives + falsePositives + tied[block] * negativeWeight;
    const precision = truePositives / flagged;
    const lowering = (positiveWeight * precision) / flagged;
    influence[2 * block] = precision - value - raised;
    influence[2 * block + 1] = lowered + (1 - tied[block]) * lowering;
    raised += (positiveWeight * (1 - precision)) / flagged;
    lowered += lowering;
    falsePositives += negativeWeight;
  }
  for (let bin = 0; bin < influence.length; bin += 2) {
    influence[bin] = (influence[bin] + raised) / positives;
    influence[bin + 1] = (influence[bin + 1] - lowered) / positives;
  }
  return influence;
}

/** If negatives were downsampled and reweighted, one unobserved negative outweighs several positives. */
function estimateEffectivePositives({ effectiveRows, typicalWeights }: IntervalContext<Blocks>): number {
  const [ofPositive, ofNegative] = typicalWeights((bin) => Number(isNegativeBin(bin)), 2) ?? [1, 1];
  return effectiveRows(isPositiveBin) * Math.min(1, ofPositive / ofNegative);
}

/** For an AUC. The effective row count is that of a balanced sample with the same precision. */
const createAucInterval = <Summary>(
  getSizes: (intervalContext: IntervalContext<Summary>) => number[],
): IntervalMethod<Summary> => ({
  name: 'transformed_t',
  bounds(intervalContext) {
    const sizes = getSizes(intervalContext);
    const rows = sizes.length ** 2 / sizes.reduce((all, size) => all + 1 / size, 0);
    // A one-row class has no sample variance, so the AUC is treated as a binomial proportion.
    const hasLoneRow = sizes.some((size) => size < 2);
    const minimumBounds = hasLoneRow
      ? computeWilsonInterval(intervalContext.value, rows, intervalContext.z)
      : boundMeanByPseudoObservations(intervalContext, rows, UNIT_RANGE);
    return unionIntervals(computeTransformedTInterval(intervalContext), minimumBounds);
  },
});

const estimateClassSizes = ({ effectiveRows }: IntervalContext<Blocks>) =>
  [isPositiveBin, isNegativeBin].map((filter) => effectiveRows(filter));

/** DeLong, DeLong and Clarke-Pearson (1988): each class's placements have a variance of their own, over its n - 1. */
const delong: IntervalMethod<Blocks> = {
  name: 'delong',
  bounds(intervalContext) {
    const sizes = estimateClassSizes(intervalContext);
    if (sizes.some((size) => size < 2)) return 'too_few_rows';
    const besselFactors = sizes.map((size) => Math.sqrt(size / (size - 1)));
    const placements = intervalContext
      .influence()
      .map((slope, bin) => slope * besselFactors[Number(isNegativeBin(bin))]);
    return createSymmetricInterval(
      intervalContext.value,
      intervalContext.z * computeSandwichError(intervalContext.getSamplingError(placements)),
    );
  },
};

const multiclassAucDefaults: Omit<Metric<ClassificationSample, MulticlassAuc>, 'name' | 'description' | 'summary'> = {
  better: 'higher',
  range: UNIT_RANGE,
  needs: ['class_scores'],
  value: ({ mean }) => mean,
  influence: ({ influence }) => influence(),
  interval: createAucInterval(({ summary: { classWeights }, effectiveRows }) => {
    const rowsPerWeight = effectiveRows() / sum(classWeights);
    return [...classWeights].filter((weight) => weight > 0).map((weight) => weight * rowsPerWeight);
  }),
};

export const DEFAULT_TOP_K = 2;

/** Of classes with equal scores the later one ranks higher, as in scikit-learn. */
function markTopKHits({ truth, scores }: ClassificationSample, { k = DEFAULT_TOP_K }): Float64Array {
  const columns = assertDefined(scores);
  const values = allocateFloat64(truth.length);
  for (let row = 0; row < values.length; row++) values[row] = columns[truth[row]][row];
  const ahead = allocateInt32(truth.length);
  columns.forEach((score, code) => {
    for (let row = 0; row < values.length; row++) {
      ahead[row] += +(score[row] > values[row]) | (+(score[row] === values[row]) & +(code > truth[row]));
    }
  });
  for (let row = 0; row < values.length; row++) values[row] = +(ahead[row] < k);
  return values;
}

export const scoreMetrics = [
  defineMetric({
    name: 'roc_auc',
    description: 'The probability that a positive scores above a negative; ties count half.',
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['score', 'positive'],
    isDefault: always,
    summary: createRocSummarizer,
    value: computeRocAuc,
    influence: computeAucInfluence,
    usesDelongPlacements: true,
    interval: { ...createAucInterval(estimateClassSizes), standard: delong },
  }),
  defineMetric({
    name: 'average_precision',
    description: 'The mean of the precision at the score of each positive.',
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['score', 'positive'],
    isDefault: always,
    summary: createPrecisionSummarizer,
    value: (blocks) => computeAveragePrecision(blocks),
    influence: computeAveragePrecisionInfluence,
    interval: createBoundedTInterval(estimateEffectivePositives),
  }),
  defineMetric({
    name: 'roc_auc_ovr',
    description: 'The mean ROC AUC of each class against the rest.',
    isDefault: ({ positive }) => positive === undefined,
    summary: oneVersusRest,
    ...multiclassAucDefaults,
  }),
  defineMetric({
    name: 'roc_auc_ovo',
    description: 'The mean ROC AUC over pairs of classes (Hand and Till).',
    summary: oneVersusOne,
    ...multiclassAucDefaults,
  }),
  defineMetric({
    name: 'top_k_accuracy',
    description: 'The proportion of rows whose true class is among the `k` highest scored.',
    mean: { of: 'hits' },
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['class_scores'],
    options: ['k'],
    summary: defineMeanSummary(markTopKHits),
    value: getMeanValue,
    interval: proportionInterval,
  }),
];
