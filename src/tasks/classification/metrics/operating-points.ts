// Classification metrics that read the ROC curve at one threshold, itself chosen from the sample.

import { defineMetric, type Metric, UNIT_RANGE } from '../../../metric-engine/metric.ts';
import { type Bounds, combineErrors, type IntervalContext } from '../../../statistics/intervals/interval-method.ts';
import { computeQuantileRanks } from '../../../statistics/intervals/order-statistic.ts';
import { computeModifiedWilsonInterval } from '../../../statistics/intervals/wilson.ts';
import {
  type Blocks,
  createRocSummarizer,
  findBestCutoff,
  isNegativeBin,
  isPositiveBin,
  type ScoredBlocks,
  sumClassWeights,
} from '../curves/blocks.ts';
import type { ClassificationSample } from '../sample.ts';

const INFEASIBLE = Number.NEGATIVE_INFINITY;
// A rate that meets its bound exactly must not miss it by rounding.
const TOLERANCE = 1e-12;

/** The threshold that maximizes `objective` of the true and false positive rates and the odds of a negative. */
function findBestPoint(blocks: Blocks, objective: (tpr: number, fpr: number, odds: number) => number) {
  const [positives, negatives] = sumClassWeights(blocks);
  const odds = negatives / positives;
  const cut = findBestCutoff(blocks, (hits, misses) =>
    objective(hits / positives, negatives > 0 ? misses / negatives : 0, odds),
  );
  const [tpr, fpr] = [cut.truePositives / positives, negatives > 0 ? cut.falsePositives / negatives : 0];
  const isFlagged = (bin: number) => bin < cut.binCount;

  /** The influence of `byTpr` × TPR + `byFpr` × FPR at a fixed threshold. */
  const influence = (byTpr: number, byFpr: number) =>
    blocks.weights.map((_, bin) => {
      const flagged = Number(isFlagged(bin));
      return isPositiveBin(bin) ? (byTpr * (flagged - tpr)) / positives : (byFpr * (flagged - fpr)) / (negatives || 1);
    });
  return { binCount: cut.binCount, merit: cut.merit, tpr, fpr, positives, negatives, isFlagged, influence };
}

type Point = ReturnType<typeof findBestPoint>;

const computePrecision = (tpr: number, fpr: number, odds: number) => tpr / (tpr + fpr * odds);
const findKsPoint = (blocks: Blocks) => findBestPoint(blocks, (tpr, fpr) => Math.abs(tpr - fpr));
const findPointAtFpr = (blocks: Blocks, maxFpr: number) =>
  findBestPoint(blocks, (tpr, fpr) => (fpr <= maxFpr + TOLERANCE ? tpr : INFEASIBLE));
const findPointAtRecall = (blocks: Blocks, minRecall: number, merit: typeof computePrecision) =>
  findBestPoint(blocks, (tpr, fpr, odds) =>
    tpr > 0 && tpr >= minRecall - TOLERANCE ? merit(tpr, fpr, odds) : INFEASIBLE,
  );
const computeFprAtRecall = (blocks: Blocks, recall: number) => findPointAtRecall(blocks, recall, (_, fpr) => -fpr).fpr;

/** The slope of `curve` around `at`, over a wide window because it is a step function. */
function computeSecantSlope(curve: (rate: number) => number, at: number): number {
  const window = Math.min(at, 1 - at) / 2;
  return window > 0 ? (curve(at + window) - curve(at - window)) / (2 * window) : 0;
}

function estimateEffectiveClassSizes(
  { effectiveRows }: IntervalContext<Blocks>,
  point: Point,
): [positives: number, negatives: number] {
  const atThreshold = () => point.influence(1, 1);
  return [effectiveRows(isPositiveBin, atThreshold), effectiveRows(isNegativeBin, atThreshold)];
}

/**
 * Newcombe's interval for TPR - FPR. The maximum over thresholds is biased upward, so the lower bound uses Kolmogorov's
 * critical value instead of z.
 */
function computeKsBounds(intervalContext: IntervalContext<Blocks>): Bounds {
  const { value, z, alpha } = intervalContext;
  const point = findKsPoint(intervalContext.summary);
  const [positives, negatives] = estimateEffectiveClassSizes(intervalContext, point);
  const sign = point.tpr >= point.fpr ? 1 : -1;
  function boundsAt(critical: number): Bounds {
    const computeRateErrors = (rate: number, n: number, sign: number): Bounds => {
      const [a, b] = computeModifiedWilsonInterval(rate, n, critical).map((bound) => value + sign * (bound - rate));
      return sign > 0 ? [a, b] : [b, a];
    };
    return combineErrors(
      value,
      computeRateErrors(point.tpr, positives, sign),
      computeRateErrors(point.fpr, negatives, -sign),
    );
  }
  return [boundsAt(Math.sqrt(2 * Math.log(2 / alpha)))[0], boundsAt(z)[1]];
}

/** Combines the error of the threshold at the target `fpr` with the error of the recall at that threshold. */
function computeRecallBounds(intervalContext: IntervalContext<Blocks>, fpr: number): Bounds {
  const { value, summary, z } = intervalContext;
  const [positives, negatives] = estimateEffectiveClassSizes(intervalContext, findPointAtFpr(summary, fpr));
  const recallAboveNegative = (position: number) => {
    if (position > negatives) return 1;
    return findPointAtFpr(summary, Math.max(0, position - 1) / negatives).tpr * Math.min(1, Math.max(0, position));
  };
  const [low, high] = computeQuantileRanks(fpr, negatives, z);
  return combineErrors(value, computeModifiedWilsonInterval(value, positives, z), [
    recallAboveNegative(low),
    recallAboveNegative(high + 1),
  ]);
}

/** Combines the error of the threshold at the target `recall` with the error of the precision at that threshold. */
function computePrecisionBounds(intervalContext: IntervalContext<Blocks>, recall: number): Bounds {
  const { value, summary, z, effectiveRows } = intervalContext;
  const point = findPointAtRecall(summary, recall, computePrecision);
  const [positives] = estimateEffectiveClassSizes(intervalContext, point);
  const precisionAtPositive = (position: number) => {
    const beyond = Math.min(1, Math.max(0, position - positives));
    const fpr = position < 1 ? 0 : computeFprAtRecall(summary, Math.min(1, position / positives));
    return computePrecision(recall, fpr + beyond * (1 - fpr), point.negatives / point.positives);
  };
  const [low, high] = computeQuantileRanks(recall, positives, z);
  const flagged = effectiveRows(point.isFlagged, () =>
    summary.weights.map((_, bin) => Number(isPositiveBin(bin)) / point.positives),
  );
  return combineErrors(value, computeModifiedWilsonInterval(value, flagged, z), [
    precisionAtPositive(high),
    precisionAtPositive(low - 1),
  ]);
}

function computePrecisionInfluence(blocks: Blocks, recall: number): Float64Array {
  const { merit, fpr, positives, negatives, influence } = findPointAtRecall(blocks, recall, computePrecision);
  if (fpr === 0) return influence(0, 0);
  const byLogOdds = -merit * (1 - merit);
  const fprPerRecall = computeSecantSlope((rate) => computeFprAtRecall(blocks, rate), recall);
  return influence((-byLogOdds * fprPerRecall) / fpr, byLogOdds / fpr).map(
    (slope, bin) => slope + byLogOdds * (isPositiveBin(bin) ? -1 / positives : 1 / negatives),
  );
}

type PointMetric = Metric<ClassificationSample, ScoredBlocks>;

const definePointMetric = (metric: Omit<PointMetric, 'better' | 'range' | 'summary'>) =>
  defineMetric({
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['score', 'positive'],
    summary: createRocSummarizer,
    isNonSmooth: true,
    costPerBin: 12,
    ...metric,
  });

const getPointValue = ({ merit, positives, negatives }: Point) =>
  positives > 0 && negatives > 0 ? merit : 'one_class';

export const operatingPointMetrics = [
  definePointMetric({
    name: 'ks',
    description: 'The maximum difference between the true and false positive rates (Kolmogorov-Smirnov).',
    value: (blocks) => getPointValue(findKsPoint(blocks)),
    threshold: (blocks) => blocks.thresholdAt(findKsPoint(blocks).binCount),
    influence(blocks) {
      const { tpr, fpr, influence } = findKsPoint(blocks);
      return tpr >= fpr ? influence(1, -1) : influence(-1, 1);
    },
    interval: { name: 'mover', bounds: computeKsBounds },
  }),
  definePointMetric({
    name: 'recall_at_fpr',
    description: 'The maximum recall of a threshold whose false positive rate is at most `fpr`.',
    options: ['fpr'],
    value: (blocks, { fpr }) => getPointValue(findPointAtFpr(blocks, fpr)),
    threshold: (blocks, { fpr }) => blocks.thresholdAt(findPointAtFpr(blocks, fpr).binCount),
    influence: (blocks, { fpr }) =>
      findPointAtFpr(blocks, fpr).influence(1, -computeSecantSlope((rate) => findPointAtFpr(blocks, rate).tpr, fpr)),
    interval: { name: 'mover', bounds: (intervalContext, { fpr }) => computeRecallBounds(intervalContext, fpr) },
  }),
  definePointMetric({
    name: 'precision_at_recall',
    description: 'The maximum precision of a threshold whose recall is at least `min_recall`.',
    options: ['min_recall'],
    value(blocks, { min_recall }) {
      const { merit, positives } = findPointAtRecall(blocks, min_recall, computePrecision);
      return positives > 0 ? merit : 'no_positives';
    },
    threshold: (blocks, { min_recall }) =>
      blocks.thresholdAt(findPointAtRecall(blocks, min_recall, computePrecision).binCount),
    influence: (blocks, { min_recall }) => computePrecisionInfluence(blocks, min_recall),
    interval: {
      name: 'mover',
      bounds: (intervalContext, { min_recall }) => computePrecisionBounds(intervalContext, min_recall),
    },
  }),
];
