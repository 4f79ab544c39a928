// The expected calibration error. Noise in a bin adds to its absolute gap, so even a calibrated model's is above 0.

import { allocateFloat64 } from '../../../core/resources/arena.ts';
import { normal } from '../../../math/distributions.ts';
import { bisect } from '../../../math/search.ts';
import { sum } from '../../../math/vectors.ts';
import { defineMetric, type MetricOptions, type Summarizer, UNIT_RANGE } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import { type Bounds, type IntervalContext, unionIntervals } from '../../../statistics/intervals/interval-method.ts';
import { boundMeanByPseudoObservations } from '../../../statistics/intervals/pseudo-observations.ts';
import { computeProbabilityResiduals } from '../metrics/probability-metrics.ts';
import type { ClassificationSample } from '../sample.ts';
import { createBinner } from './bins.ts';

interface Calibration {
  total: number;
  /** Each bin's summed residuals, over the total weight. */
  gaps: Float64Array;
  bins: Int32Array;
  residuals: Float64Array;
  score: Float64Array;
}

function createCalibrationSummarizer(
  sample: ClassificationSample,
  { bins: count, binning = 'uniform' }: MetricOptions,
): Summarizer<Calibration> {
  const score = assertDefined(sample.score);
  const [binsFor, rowResiduals] = [createBinner(score, count, binning), computeProbabilityResiduals(sample)];
  return {
    bins: { size: score.length },
    summarize(weights) {
      const [total, bins, gaps] = [sum(weights), binsFor(weights), allocateFloat64(count)];
      for (let row = 0; row < weights.length; row++) gaps[bins[row]] += weights[row] * rowResiduals[row];
      return { total, gaps: gaps.map((gap) => gap / total), bins, residuals: rowResiduals, score };
    },
  };
}

/** The standard error of each bin's gap: the larger of the empirical and the model-based estimate. */
function estimateBinErrors(
  { summary: { total, gaps, bins, residuals, score }, weights }: IntervalContext<Calibration>,
  rows: number,
) {
  const [empirical, modelBased] = [allocateFloat64(gaps.length), allocateFloat64(gaps.length)];
  for (let row = 0; row < bins.length; row++) {
    empirical[bins[row]] += weights[row] * residuals[row] ** 2;
    modelBased[bins[row]] += weights[row] * score[row] * (1 - score[row]);
  }
  return gaps.map((gap, bin) =>
    Math.sqrt(Math.max(empirical[bin] / total - gap * gap, modelBased[bin] / total) / rows),
  );
}

/** The mean and standard deviation of the estimate given the true `gaps`: a sum of folded normals. */
function computeFoldedNormalMoments(gaps: Float64Array, errors: Float64Array): [mean: number, sd: number] {
  let [mean, variance] = [0, 0];
  gaps.forEach((gap, bin) => {
    const se = errors[bin];
    const excess = se > 0 ? 2 * (se * normal.pdf(gap / se) - gap * normal.sf(gap / se)) : 0;
    mean += gap + excess;
    variance += se * se - excess * (2 * gap + excess);
  });
  return [mean, Math.sqrt(Math.max(0, variance))];
}

/**
 * Bounds by test inversion. The lower bound shrinks every observed gap by the same number of standard errors, which
 * maximizes the noise bias; the upper bound sets every gap to the same number of standard errors, which minimizes it.
 */
function computeCalibrationBounds(intervalContext: IntervalContext<Calibration>): Bounds {
  const { value, z, summary } = intervalContext;
  const rows = intervalContext.effectiveRows();
  const errors = estimateBinErrors(intervalContext, rows);
  const shrunk = (by: number) => summary.gaps.map((gap, bin) => Math.max(0, Math.abs(gap) - by * errors[bin]));
  const even = (times: number) => errors.map((se) => times * se);
  const isPlausible = (gaps: Float64Array, sign: number) => {
    const [mean, sd] = computeFoldedNormalMoments(gaps, errors);
    return sign * (mean - value) <= z * sd;
  };
  const maxZScore = errors.reduce((most, se, bin) => Math.max(most, se > 0 ? Math.abs(summary.gaps[bin]) / se : 0), 0);
  const lower = sum(shrunk(bisect((by) => isPlausible(shrunk(by), -1), 0, maxZScore + z, 40)));
  const upper = sum(even(bisect((times) => isPlausible(even(times), 1), 0, maxZScore + 2 * z, 40)));
  return unionIntervals([lower, upper], boundMeanByPseudoObservations(intervalContext, rows, UNIT_RANGE));
}

export const calibrationError = defineMetric({
  name: 'ece',
  description:
    'The mean absolute difference between probability and observed rate over `bins`, by default 10 of equal width, weighted by their rows.',
  better: 'lower',
  range: UNIT_RANGE,
  needs: ['score', 'positive', 'probabilities'],
  options: ['bins', 'binning'],
  summary: createCalibrationSummarizer,
  value: ({ gaps }) => sum(gaps.map(Math.abs)),
  influence({ total, gaps, bins, residuals }) {
    const slopes = gaps.map((gap) => (gap < 0 ? -1 : 1) / total);
    const influence = allocateFloat64(bins.length);
    for (let row = 0; row < bins.length; row++) influence[row] = slopes[bins[row]] * residuals[row];
    return influence;
  },
  isNonSmooth: true,
  interval: { name: 'folded_normal', bounds: computeCalibrationBounds },
});
