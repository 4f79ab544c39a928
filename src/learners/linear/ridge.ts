import { isConstant } from '../scaling.ts';
import type { TrainingFit } from '../types.ts';
import { solveLeastSquares, sumColumnSquares, updateQrWithRow } from './qr.ts';

/**
 * Ridge regression from the triangular factor of [1, terms - origins, y - origin]. The factor's first row holds the
 * means, and the rows below it are the factor of the centred columns, so the intercept goes unpenalised.
 */
export class Ridge {
  /** A prediction is the last mean, that of y, plus Σ weights[j] × (term j - means[j]). */
  readonly means: Float64Array;
  readonly weights: Float64Array;
  readonly #scales: Float64Array;
  readonly #centered: Float64Array;
  #factor: Float64Array = new Float64Array(0);

  constructor(terms: number) {
    this.means = new Float64Array(terms + 1);
    this.weights = new Float64Array(terms + 1);
    this.#scales = new Float64Array(terms + 1);
    this.#centered = new Float64Array((terms + 1) ** 2);
  }

  /** With `standardize`, the penalty is on the weights of the terms scaled to variance 1. */
  fit(factor: Float64Array, origins: number[], alpha: number, standardize: boolean): void {
    const { means, weights } = this;
    const size = means.length;
    const terms = size - 1;
    const centered = this.#centered;
    this.#factor = factor;
    for (let j = 0; j < size; j++) {
      const offset = factor[j + 1] / factor[0];
      const variance = sumColumnSquares(factor, size + 1, j + 1, 1) / factor[0] ** 2;
      means[j] = origins[j] + offset;
      // The reflections leave a constant column a little noise, in proportion to its distance from the origin.
      const constant = isConstant(Math.abs(means[j]) + 1000 * Math.abs(offset), variance);
      const scale = constant ? 0 : standardize && j < terms ? 1 / Math.sqrt(variance) : 1;
      for (let i = 0; i <= j; i++) centered[i * size + j] = scale * factor[(i + 1) * (size + 1) + j + 1];
      this.#scales[j] = scale;
    }
    weights.fill(0);
    for (let j = 0; j < terms && alpha > 0; j++) {
      weights[j] = Math.sqrt(alpha);
      updateQrWithRow(centered, size, weights);
    }
    solveLeastSquares(centered, size, weights);
    for (let j = 0; j < terms; j++) weights[j] *= this.#scales[j];
  }

  /** The factor's rows have the same sums of products as the centred training rows, and there are far fewer. */
  moments(meanAbsoluteError: () => number): TrainingFit {
    const factor = this.#factor;
    const terms = this.means.length - 1;
    const moments = { truthVariance: 0, predictedVariance: 0, covariance: 0, errorVariance: 0, meanAbsoluteError };
    if (this.#scales[terms] === 0) return moments;
    for (let i = 0; i <= terms; i++) {
      const offset = (i + 1) * (terms + 2) + 1;
      const truth = factor[offset + terms] / factor[0];
      let predicted = 0;
      for (let j = i; j < terms; j++) predicted += (factor[offset + j] * this.weights[j]) / factor[0];
      moments.truthVariance += truth * truth;
      moments.predictedVariance += predicted * predicted;
      moments.covariance += truth * predicted;
      moments.errorVariance += (predicted - truth) ** 2;
    }
    return moments;
  }
}
