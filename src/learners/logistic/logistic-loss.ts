import { dot, findMaxAbsolute } from '../../math/vectors.ts';
import { estimateLogisticLossCost } from '../cost.ts';
import { addScaled, combineColumns, computeDotProducts } from '../kernels.ts';
import { exp, softmax } from '../softmax.ts';

/**
 * The penalised log loss of a logistic model, as a function of its weights: one block of them for two classes, and
 * one block per class for more. It keeps the logits of the current weights, so a step along a line needs no pass over
 * the features.
 */
export class LogisticLoss {
  readonly size: number;
  /** The work of one gradient, of one Hessian with its factor, and of one trial step. */
  readonly steps: { gradient: number; hessian: number; trial: number };
  readonly #n: number;
  readonly #columns: Float64Array[];
  readonly #penalties: number[];
  readonly #classes: Int32Array;
  readonly #logits: Float64Array[];
  readonly #direction: Float64Array[];
  /** Probability minus truth, at the last trial step. */
  readonly #residuals: Float64Array[];

  /** `columns` includes the intercept's ones. `space` is three arrays per block, each as long as `classes`. */
  constructor(columns: Float64Array[], penalties: number[], classes: Int32Array, buffer: Float64Array[]) {
    const blocks = buffer.length / 3;
    this.size = blocks * columns.length;
    this.#n = classes.length;
    this.steps = estimateLogisticLossCost(classes.length, columns.length, blocks);
    this.#columns = columns;
    this.#penalties = penalties;
    this.#classes = classes;
    this.#logits = buffer.slice(0, blocks);
    this.#direction = buffer.slice(blocks, 2 * blocks);
    this.#residuals = buffer.slice(2 * blocks);
    for (const logits of this.#logits) logits.fill(0, 0, this.#n);
  }

  penalty(weight: number): number {
    return this.#penalties[weight % this.#columns.length];
  }

  /** An upper bound on the curvature along one weight, the columns having variance 1. */
  curvatureBound(weight: number): number {
    return this.#n / 4 + this.penalty(weight);
  }

  /** Sets the line to search along, and returns the most that a whole step moves any logit. */
  setDirection(direction: Float64Array): number {
    let maxLogitChange = 0;
    this.#direction.forEach((change, block) => {
      combineColumns(this.#columns, direction, block * this.#columns.length, change, this.#n);
      maxLogitChange = Math.max(maxLogitChange, findMaxAbsolute(change, this.#n));
    });
    return maxLogitChange;
  }

  /** Moves `step` further along the line, and returns the slope there of the loss without its penalty. */
  advance(step: number): number {
    const n = this.#n;
    const classes = this.#classes;
    const residuals = this.#residuals;
    if (residuals.length === 1) return advanceBinary(this.#logits[0], this.#direction[0], step, classes, residuals[0]);
    this.#logits.forEach((logits, block) => {
      addScaled(logits, step, this.#direction[block], n);
      residuals[block].set(logits.subarray(0, n));
    });
    softmax(residuals, n);
    for (let i = 0; i < n; i++) {
      // Minus the other classes' probabilities: p - 1 would round to 0 on separable classes.
      const trueClassResiduals = residuals[classes[i]];
      let others = 0;
      trueClassResiduals[i] = 0;
      for (let k = 0; k < residuals.length; k++) others += residuals[k][i];
      trueClassResiduals[i] = -others;
    }
    return residuals.reduce((slope, residual, block) => slope + dot(residual, this.#direction[block], n), 0);
  }

  gradient(weights: Float64Array, out: Float64Array): void {
    const width = this.#columns.length;
    for (const [block, residual] of this.#residuals.entries()) {
      computeDotProducts(residual, this.#columns, 0, this.#n, out, block * width);
    }
    for (let offset = 0; offset < out.length; offset++) out[offset] += this.penalty(offset) * weights[offset];
  }

  /** The upper half of the Hessian. */
  hessian(): Float64Array {
    const { size } = this;
    const n = this.#n;
    const columns = this.#columns;
    const width = columns.length;
    const blocks = this.#residuals.length;
    const hessian = new Float64Array(size * size);
    const [curvature, weighted] = [new Float64Array(n), new Float64Array(n)];
    for (let a = 0; a < blocks; a++) {
      for (let b = a; b < blocks; b++) {
        this.#curvature(a, b, curvature);
        for (let j = 0; j < width; j++) {
          const column = columns[j];
          for (let i = 0; i < n; i++) weighted[i] = curvature[i] * column[i];
          const offset = (a * width + j) * size + b * width;
          computeDotProducts(weighted, columns, j, n, hessian, offset);
          for (let k = j + 1; k < width; k++) hessian[(a * width + k) * size + b * width + j] = hessian[offset + k];
        }
      }
    }
    for (let offset = 0; offset < size; offset++) hessian[offset * size + offset] += this.penalty(offset);
    // Adding one amount to a feature's weight in every class changes no probability. The gradient has no part in
    // those directions, so giving them curvature alters no step and makes the matrix invertible.
    for (let j = 0; j < width && blocks > 1; j++) {
      let minimum = Infinity;
      for (let a = j; a < size; a += width) minimum = Math.min(minimum, hessian[a * size + a]);
      for (let a = j; a < size; a += width) for (let b = a; b < size; b += width) hessian[a * size + b] += minimum;
    }
    return hessian;
  }

  /** Each row's second derivative in the logits of classes a and b. */
  #curvature(a: number, b: number, out: Float64Array): void {
    const first = this.#residuals[a];
    const second = this.#residuals[b];
    const classes = this.#classes;
    for (let i = 0; i < out.length; i++) {
      if (a === b) out[i] = Math.abs(first[i]) * (1 - Math.abs(first[i]));
      else out[i] = -(first[i] + (classes[i] === a ? 1 : 0)) * (second[i] + (classes[i] === b ? 1 : 0));
    }
  }
}

function advanceBinary(
  logits: Float64Array,
  change: Float64Array,
  step: number,
  classes: Int32Array,
  out: Float64Array,
) {
  let slope = 0;
  for (let i = 0; i < classes.length; i++) {
    const sign = 1 - 2 * classes[i];
    const rate = change[i];
    const logit = logits[i] + step * rate;
    const residual = sign / (1 + exp(-sign * logit));
    logits[i] = logit;
    out[i] = residual;
    slope += residual * rate;
  }
  return slope;
}
