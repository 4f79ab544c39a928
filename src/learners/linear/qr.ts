// Least squares through the triangular factor R of a QR decomposition, stored row by row in a size × size array.
// R stands in for all the rows it has absorbed (RᵀR = XᵀX) without squaring the condition number as XᵀX would.
// No library: ml-matrix's QR is ten times slower and cannot absorb more rows; its Cholesky cannot floor a pivot.
import { dot } from '../../math/vectors.ts';
import { addToEach, allocateColumns, computeDotProducts } from '../kernels.ts';

/** A column is redundant when less than this fraction of its length is left after projecting out those before it. */
const RANK_TOLERANCE = 1e-7;

/** Absorbs the first `count` rows of `block`, one array per column, by Householder reflections. Overwrites the block. */
export function updateQrWithBlock(r: Float64Array, size: number, block: Float64Array[], count: number): void {
  const products = new Float64Array(size);
  for (let j = 0; j < size; j++) {
    computeDotProducts(block[j], block, j, count, products);
    const below = products[j];
    if (below === 0) continue;
    const pivot = r[j * size + j];
    const length = (pivot > 0 ? -1 : 1) * Math.sqrt(pivot * pivot + below);
    const head = pivot - length;
    r[j * size + j] = length;
    for (let k = j + 1; k < size; k++) {
      products[k] = (r[j * size + k] + products[k] / head) / length;
      r[j * size + k] += products[k] * head;
    }
    addToEach(block[j], block, j + 1, count, products);
  }
}

/** Absorbs one row by Givens rotations, and leaves it all zeros. */
export function updateQrWithRow(r: Float64Array, size: number, row: Float64Array): void {
  for (let j = 0; j < size; j++) {
    const entry = row[j];
    row[j] = 0;
    if (entry * entry === 0) continue;
    const offset = j * size;
    const length = Math.sqrt(r[offset + j] * r[offset + j] + entry * entry);
    const cos = r[offset + j] / length;
    const sin = entry / length;
    r[offset + j] = length;
    for (let k = j + 1; k < size; k++) {
      const upper = r[offset + k];
      r[offset + k] = cos * upper + sin * row[k];
      row[k] = cos * row[k] - sin * upper;
    }
  }
}

/** Solves Rx = b in place over the first `count` unknowns. One whose diagonal is 0 is set to 0. */
function solveUpper(r: Float64Array, size: number, b: Float64Array, count = size): void {
  for (let j = count - 1; j >= 0; j--) {
    let rest = b[j];
    for (let k = j + 1; k < count; k++) rest -= r[j * size + k] * b[k];
    b[j] = r[j * size + j] === 0 ? 0 : rest / r[j * size + j];
  }
}

/** Solves RᵀRx = b in place. */
export function solveNormal(r: Float64Array, size: number, b: Float64Array): void {
  for (let j = 0; j < size; j++) {
    const solved = b[j] / r[j * size + j];
    b[j] = solved;
    for (let k = j + 1; k < size; k++) b[k] -= r[j * size + k] * solved;
  }
  solveUpper(r, size, b);
}

/** Overwrites the upper half of a positive definite matrix with R. A pivot lost to rounding is kept above 0. */
export function cholesky(matrix: Float64Array, size: number): void {
  const floors = Float64Array.from({ length: size }, (_, j) => 1e-11 * matrix[j * size + j] + 1e-300);
  for (let j = 0; j < size; j++) {
    const offset = j * size;
    const root = Math.sqrt(Math.max(matrix[offset + j], 0) + floors[j]);
    matrix[offset + j] = root;
    for (let k = j + 1; k < size; k++) matrix[offset + k] /= root;
    for (let i = j + 1; i < size; i++) {
      const factor = matrix[offset + i];
      for (let k = i; k < size; k++) matrix[i * size + k] -= factor * matrix[offset + k];
    }
  }
}

/** The sum of squares of a column of R, from row `first` down. */
export function sumColumnSquares(r: Float64Array, size: number, column: number, first = 0): number {
  let squares = 0;
  for (let i = first; i <= column; i++) squares += r[i * size + column] * r[i * size + column];
  return squares;
}

/**
 * Regresses the last column on the others, writing the coefficients to `weights` and overwriting R. Where columns
 * are collinear many coefficients fit equally well, and this gives the shortest, as a pseudo-inverse would.
 */
export function solveLeastSquares(r: Float64Array, size: number, weights: Float64Array): void {
  const terms = size - 1;
  const redundant: number[] = [];
  weights.fill(0);
  for (let j = 0; j < terms; j++) {
    const squares = sumColumnSquares(r, size, j);
    if (r[j * size + j] ** 2 > RANK_TOLERANCE ** 2 * squares) continue;
    if (squares > 0) redundant.push(j);
    // The rest of this row still says something about later columns, so it is handed on to their rows.
    for (let k = j + 1; k < size; k++) weights[k] = r[j * size + k];
    r.fill(0, j * size, (j + 1) * size);
    updateQrWithRow(r, size, weights);
  }
  for (let j = 0; j < terms; j++) weights[j] = r[j * size + terms];
  solveUpper(r, size, weights, terms);
  if (redundant.length > 0) minimizeNorm(r, size, weights, redundant);
}

/** With redundant columns = kept columns × M, they take the weights Mᵀ(I + MMᵀ)⁻¹w, and the kept ones give that up. */
function minimizeNorm(r: Float64Array, size: number, weights: Float64Array, redundant: number[]): void {
  const kept = Array.from({ length: size - 1 }, (_, j) => j).filter((j) => r[j * size + j] !== 0);
  const rank = kept.length;
  const gram = new Float64Array(rank * rank);
  for (let i = 0; i < rank; i++) gram[i * rank + i] = 1;
  const combinations = allocateColumns(redundant.length, rank);
  const scratch = new Float64Array(size);
  redundant.forEach((column, index) => {
    for (let j = 0; j < size; j++) scratch[j] = j < column ? r[j * size + column] : 0;
    solveUpper(r, size, scratch, column);
    for (let i = 0; i < rank; i++) combinations[index][i] = scratch[kept[i]];
    scratch.set(combinations[index]);
    updateQrWithRow(gram, rank, scratch);
  });
  for (let i = 0; i < rank; i++) scratch[i] = weights[kept[i]];
  solveNormal(gram, rank, scratch);
  redundant.forEach((column, index) => {
    weights[column] = dot(combinations[index], scratch, rank);
    for (let i = 0; i < rank; i++) weights[kept[i]] -= weights[column] * combinations[index][i];
  });
}
