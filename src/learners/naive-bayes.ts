import { bucketRows } from '../math/sort.ts';
import { type ColumnMoments, computeColumnMoments, isConstant } from './scaling.ts';
import { softmax } from './softmax.ts';
import type { Dataset, Learner, Model } from './types.ts';

/** Every variance gains this fraction of the largest feature variance, so that none is 0. */
const SMOOTHING = 1e-9;

/** The variance of a feature over all classes, by the law of total variance. */
function computeTotalVariance(classMoments: ColumnMoments[], priors: number[]): number {
  const origin = classMoments[0].mean;
  const shift = classMoments.reduce((sum, { mean }, k) => sum + priors[k] * (mean - origin), 0);
  const total = classMoments.reduce((sum, { mean, variance }, k) => {
    return sum + priors[k] * (variance + (mean - origin - shift) ** 2);
  }, 0);
  return isConstant(origin + shift, total) ? 0 : total;
}

interface Feature {
  column: Float64Array;
  /** One for each class that the training subset has. */
  classMoments: ColumnMoments[];
}

/** Subtracts (value - mean)² / (2 variance) of every feature from `out`. */
function subtractSquares(features: Feature[], index: number, rows: Int32Array, out: Float64Array): void {
  for (const { column, classMoments } of features) {
    const { mean, variance } = classMoments[index];
    const weight = 0.5 / variance;
    for (let i = 0; i < rows.length; i++) {
      const deviation = column[rows[i]] - mean;
      out[i] -= weight * deviation * deviation;
    }
  }
}

/** Standardising would change nothing but the smoothing, so the features are used as they are. */
function fitNaiveBayes({ columns, y, nClasses, standardize }: Dataset, rows: Int32Array): Model {
  const codes = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) codes[i] = y[rows[i]];
  const { rows: byClass, starts } = bucketRows(codes, nClasses);
  for (let i = 0; i < rows.length; i++) byClass[i] = rows[byClass[i]];
  const present = Array.from({ length: nClasses }, (_, k) => k).filter((k) => starts[k + 1] > starts[k]);
  const members = present.map((k) => byClass.subarray(starts[k], starts[k + 1]));
  const priors = members.map(({ length }) => length / rows.length);
  const features = columns
    .map((column) => {
      const classMoments = members.map((chunk) => computeColumnMoments(column, chunk));
      return { column, classMoments, total: computeTotalVariance(classMoments, priors) };
    })
    .filter(({ total }) => total > 0);
  const largest = features.reduce((maximum, { total }) => Math.max(maximum, total), 0);
  for (const { classMoments, total } of features) {
    for (const moments of classMoments) moments.variance += SMOOTHING * (standardize ? total : largest);
  }
  return {
    predict(queries, out) {
      for (const scores of out) scores.fill(-Infinity, 0, queries.length);
      present.forEach((k, index) => {
        const logVariances = features.reduce(
          (sum, { classMoments }) => sum + Math.log(classMoments[index].variance),
          0,
        );
        out[k].fill(Math.log(priors[index]) - logVariances / 2, 0, queries.length);
        subtractSquares(features, index, queries, out[k]);
      });
      softmax(out, queries.length);
    },
  };
}

export const naiveBayesLearner: Learner = {
  description: 'Gaussian naive Bayes.',
  tasks: ['classification'],
  parameters: {},
  prepare:
    ({ data }) =>
    (subset) =>
      fitNaiveBayes(data, subset.rows()),
};
