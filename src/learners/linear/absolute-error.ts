// The training mean absolute error of a linear model, which cannot be computed from second moments.
import { runInArena } from '../../core/resources/arena.ts';
import { argsort } from '../../math/sort.ts';
import { dot } from '../../math/vectors.ts';
import { addToEach, allocateColumns, computeDotProducts } from '../kernels.ts';
import { fitStandardScale, gatherScaled } from '../scaling.ts';
import type { Model } from '../types.ts';

/** A total below this fraction of its terms has lost too much precision. */
const CANCELLATION_THRESHOLD = 1e-4;

/** A prediction is the last of `means` plus Σ weights[j] × (feature j - means[j]). */
interface LinearCoefficients {
  means: Float64Array;
  weights: Float64Array;
}

type ResidualFunction = (rows: Int32Array) => Float64Array;

/** The errors of the current fit, in a buffer that the next call reuses. */
export function createResidualFunction(predict: Model['predict'], y: Float64Array): ResidualFunction {
  let buffer = new Float64Array(0);
  return (rows) => {
    if (buffer.length < rows.length) buffer = new Float64Array(rows.length);
    predict(rows, [buffer]);
    for (let i = 0; i < rows.length; i++) buffer[i] -= y[rows[i]];
    return buffer.subarray(0, rows.length);
  };
}

export function sumAbsolute(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += Math.abs(values[i]);
  return total;
}

/** Overwrites columns Z with the nearly orthonormal Q of Z = QR, and returns the rows of R. By Gram-Schmidt. */
function orthogonalizeColumns(columns: Float64Array[]): Float64Array[] {
  const n = columns[0].length;
  return columns.map((column, j) => {
    const row = new Float64Array(columns.length);
    computeDotProducts(column, columns, j, n, row);
    // The floor keeps a redundant column short. Z = QR holds whatever the length is taken to be.
    const length = Math.sqrt(row[j] + 1e-10 * n);
    for (let i = 0; i < n; i++) column[i] /= length;
    for (let k = j; k < row.length; k++) row[k] = k === j ? -length : -row[k] / length;
    addToEach(column, columns, j + 1, n, row);
    return row.map((entry) => -entry);
  });
}

/**
 * Sums the absolute residuals of fits close to the full-data fit, as in leave-one-out, without a pass over the rows for
 * each. While a residual keeps its sign, its absolute value is linear in the coefficients, so those rows reduce to one
 * dot product. A coefficient change d moves residual i by at most |Q row i| × |Rd|, so only a few rows can change sign,
 * and those are evaluated exactly. `model` and `errors` reflect the current fit. Returns NaN where a full pass is
 * faster or more accurate.
 */
export function createIncrementalAbsoluteError(
  columns: Float64Array[],
  allRows: Int32Array,
  model: LinearCoefficients,
  errors: ResidualFunction,
) {
  const n = allRows.length;
  const width = columns.length;
  const scales = columns.map((column) => fitStandardScale(column, allRows));
  /** Those of the standardised features, then the intercept. */
  const coefficients = (out: Float64Array) => {
    out[width] = model.means[width];
    for (let j = 0; j < width; j++) {
      out[j] = scales[j].factor > 0 ? model.weights[j] / scales[j].factor : 0;
      out[width] += model.weights[j] * (scales[j].center - model.means[j]);
    }
    return out;
  };
  const first = coefficients(new Float64Array(width + 1));
  const firstErrors = errors(allRows).slice();
  const firstTotal = sumAbsolute(firstErrors);
  const signs = firstErrors.map((error) => (error < 0 ? -1 : 1));

  const leverages = new Float64Array(n);
  const { slopes, factor } = runInArena(() => {
    const design = allocateColumns(width + 1, n);
    for (let j = 0; j < width; j++) gatherScaled(columns[j], allRows, scales[j], design[j]);
    design[width].fill(1);
    const found = {
      slopes: Float64Array.from(design, (column) => dot(column, signs)),
      factor: orthogonalizeColumns(design),
    };
    for (const column of design) for (let row = 0; row < n; row++) leverages[row] += column[row] ** 2;
    return found;
  });
  const margins = firstErrors.map((error, row) => Math.abs(error) / Math.sqrt(leverages[row]));
  const byMargin = argsort(margins);

  const change = new Float64Array(width + 1);
  return (heldOut: Int32Array): number => {
    coefficients(change);
    let total = firstTotal;
    let terms = firstTotal;
    for (let j = 0; j <= width; j++) {
      change[j] -= first[j];
      total += slopes[j] * change[j];
      terms += Math.abs(slopes[j] * change[j]);
    }
    const maxShift = Math.sqrt(factor.reduce((squares, row) => squares + dot(row, change) ** 2, 0));
    if (!(maxShift < margins[byMargin[n >> 1]])) return Number.NaN;
    let near = 0;
    while (margins[byMargin[near]] <= maxShift) near++;
    const nearErrors = errors(byMargin.subarray(0, near));
    for (let i = 0; i < near; i++) total += Math.abs(nearErrors[i]) - signs[byMargin[i]] * nearErrors[i];
    total -= sumAbsolute(errors(heldOut));
    return total > CANCELLATION_THRESHOLD * terms ? total : Number.NaN;
  };
}
