// The intervals of metrics of a confusion matrix.

import { dot } from '../../../math/vectors.ts';
import type { MetricOptions } from '../../../metric-engine/metric.ts';
import {
  type Bounds,
  combineErrors,
  type IntervalContext,
  type IntervalMethod,
  unionIntervals,
  widenByBias,
} from '../../../statistics/intervals/interval-method.ts';
import {
  boundTableByPseudoObservations,
  computeIndependentRowWeights,
  computeRowWeightsByClass,
} from '../../../statistics/intervals/pseudo-observations.ts';
import { computeTransformedTInterval } from '../../../statistics/intervals/student.ts';
import { computeModifiedWilsonInterval, computeWilsonInterval } from '../../../statistics/intervals/wilson.ts';
import { centerInfluence } from '../../../statistics/resampling/sampling-error.ts';
import type { Confusion } from './confusion.ts';

const getRowWeights = (intervalContext: IntervalContext<Confusion>) =>
  computeRowWeightsByClass(intervalContext, intervalContext.summary.table.first, intervalContext.summary.actual.length);

/** A row's weight in each bin of observed classes, or in every bin if only one class is observed. */
function getFeasibleRowWeights(intervalContext: IntervalContext<Confusion>, rowWeights: Float64Array): Float64Array {
  const { actual, predicted, table } = intervalContext.summary;
  const isObserved = actual.map((count, code) => count + predicted[code] > 0);
  const hasOneClass = isObserved.filter(Boolean).length === 1;
  const isPossible = (bin: number) => hasOneClass || (isObserved[table.first[bin]] && isObserved[table.second[bin]]);
  return computeIndependentRowWeights(intervalContext, rowWeights, isPossible);
}

export const confusionInterval: IntervalMethod<Confusion> = {
  name: 'transformed_t',
  bounds: (intervalContext) =>
    unionIntervals(
      computeTransformedTInterval(intervalContext),
      boundTableByPseudoObservations(
        intervalContext,
        getFeasibleRowWeights(intervalContext, getRowWeights(intervalContext)),
      )('all'),
    ),
};

/**
 * For a mean over classes. A ratio of few rows is biased and more variable than its derivative implies, and averaging
 * reduces the error but not the bias. The delete-one jackknife estimates both; `createLeaveOneOut` gives the value with
 * some weight removed from a bin.
 */
export const createClassMeanInterval = (
  createLeaveOneOut: (summary: Confusion) => (bin: number, weight: number) => number,
): IntervalMethod<Confusion> => ({
  name: confusionInterval.name,
  bounds(intervalContext) {
    const { value, summary, weights } = intervalContext;
    const [without, rowWeights] = [createLeaveOneOut(summary), getRowWeights(intervalContext)];
    const changes = new Float64Array(weights.length);
    for (let bin = 0; bin < weights.length; bin++) {
      if (weights[bin] === 0) continue;
      const row = Math.round(weights[bin] / rowWeights[bin]) > 1 ? rowWeights[bin] : weights[bin];
      if (row < summary.total) changes[bin] = (value - without(bin, row)) * (1 / row - 1 / summary.total);
    }
    const bias = -dot(changes, weights);
    const bounds = computeTransformedTInterval(
      intervalContext,
      intervalContext.getSamplingError(centerInfluence(changes, weights)),
    );
    const pseudoBounds = boundTableByPseudoObservations(
      intervalContext,
      getFeasibleRowWeights(intervalContext, rowWeights),
    );
    // The jackknife does not capture the error from a rare class's empty bins.
    return unionIntervals(combineErrors(value, widenByBias(bias, bounds), pseudoBounds('empty')), pseudoBounds('all'));
  },
});

/** A row's weight among the trials of a proportion, by bin. Diagonal bins are the successes, with weight 1 or 0. */
type TrialWeight = (summary: Confusion, bin: number, options: MetricOptions) => number;

/** The effective number of trials: p (1 - p) divided by the variance of the proportion (Korn and Graubard 1998). */
function estimateEffectiveTrials(
  { summary: { table }, weights, effectiveRows }: IntervalContext<Confusion>,
  counts: Float64Array,
): number {
  const isHit = (bin: number) => table.first[bin] === table.second[bin];
  const ofMisses = counts.map((count, bin) => (isHit(bin) ? 0 : count));
  const [total, misses] = [dot(counts, weights), dot(ofMisses, weights)];
  const trials = dot(counts.map(Math.sign), weights);
  const effective = effectiveRows((bin) => counts[bin] > 0, undefined, true);
  if (misses === 0) return effective;
  const missCount =
    dot(
      ofMisses,
      ofMisses.map((count, bin) => count * weights[bin]),
    ) / misses;
  return (effective / trials) * (total / (misses / total + (1 - misses / total) * missCount));
}

/** For a proportion whose trials come from both classes, or an increasing function of one. */
export function createCrossClassInterval(
  getTrialWeight: TrialWeight,
  { toMetric, toProportion } = { toMetric: (proportion: number) => proportion, toProportion: (value: number) => value },
): IntervalMethod<Confusion, MetricOptions> {
  function computeBounds(
    formula: typeof computeWilsonInterval,
    intervalContext: IntervalContext<Confusion>,
    options: MetricOptions,
  ): Bounds {
    const counts = intervalContext.weights.map((_, bin) => getTrialWeight(intervalContext.summary, bin, options));
    const [lower, upper] = formula(
      toProportion(intervalContext.value),
      estimateEffectiveTrials(intervalContext, counts),
      intervalContext.z,
    );
    return [toMetric(lower), toMetric(upper)];
  }
  return {
    name: 'modified_wilson',
    bounds: (intervalContext, options) =>
      unionIntervals(
        computeBounds(computeModifiedWilsonInterval, intervalContext, options),
        boundTableByPseudoObservations(intervalContext, getRowWeights(intervalContext))('all'),
      ),
    standard: {
      name: 'wilson',
      bounds: (intervalContext, options) => computeBounds(computeWilsonInterval, intervalContext, options),
    },
  };
}

/** An F-score is 2J / (1 + J), where J is the Jaccard index with its two kinds of miss counted by `beta`. */
export const createFScoreInterval = (
  getBeta: (options: MetricOptions) => number,
): IntervalMethod<Confusion, MetricOptions> => ({
  ...createCrossClassInterval(
    ({ table, positive }, bin, options) => {
      const ofRecall = 1 / (1 + getBeta(options) ** -2);
      const [isActual, isPredicted] = [table.first[bin] === positive, table.second[bin] === positive];
      return isActual === isPredicted ? Number(isActual) : 2 * (isActual ? ofRecall : 1 - ofRecall);
    },
    { toMetric: (jaccard) => (2 * jaccard) / (1 + jaccard), toProportion: (f) => f / (2 - f) },
  ),
  standard: undefined,
});
