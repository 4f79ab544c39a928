// The inner loops of the learners. A load from a typed array costs more than the arithmetic on it, so most of these
// take four columns in one pass.
import { allocateFloat64 } from '../core/resources/arena.ts';
import { dot } from '../math/vectors.ts';

/** target += factor × source */
export function addScaled(target: Float64Array, factor: number, source: Float64Array, length: number): void {
  for (let i = 0; i < length; i++) target[i] += factor * source[i];
}

/** out[offset + j] = vector · columns[j], for each j from `first` on. */
export function computeDotProducts(
  vector: Float64Array,
  columns: Float64Array[],
  first: number,
  n: number,
  out: Float64Array,
  offset = 0,
) {
  let j = first;
  for (; j + 2 < columns.length; j += 4) {
    const last = Math.min(j + 3, columns.length - 1);
    const a = columns[j];
    const b = columns[j + 1];
    const c = columns[j + 2];
    const d = columns[last];
    let sa = 0;
    let sb = 0;
    let sc = 0;
    let sd = 0;
    for (let i = 0; i < n; i++) {
      const value = vector[i];
      sa += value * a[i];
      sb += value * b[i];
      sc += value * c[i];
      sd += value * d[i];
    }
    out[offset + j] = sa;
    out[offset + j + 1] = sb;
    out[offset + j + 2] = sc;
    out[offset + last] = sd;
  }
  for (; j < columns.length; j++) out[offset + j] = dot(vector, columns[j], n);
}

/** columns[j] += factors[j] × vector, for each j from `first` on. */
export function addToEach(
  vector: Float64Array,
  columns: Float64Array[],
  first: number,
  n: number,
  factors: Float64Array,
) {
  let j = first;
  for (; j + 3 < columns.length; j += 4) {
    const a = columns[j];
    const b = columns[j + 1];
    const c = columns[j + 2];
    const d = columns[j + 3];
    const fa = factors[j];
    const fb = factors[j + 1];
    const fc = factors[j + 2];
    const fd = factors[j + 3];
    for (let i = 0; i < n; i++) {
      const value = vector[i];
      a[i] += fa * value;
      b[i] += fb * value;
      c[i] += fc * value;
      d[i] += fd * value;
    }
  }
  for (; j < columns.length; j++) addScaled(columns[j], factors[j], vector, n);
}

/** out = Σ weights[offset + j] × columns[j] */
export function combineColumns(
  columns: Float64Array[],
  weights: Float64Array,
  offset: number,
  out: Float64Array,
  n: number,
) {
  out.fill(0, 0, n);
  for (let j = 0; j < columns.length; j += 4) {
    // A last group of under four repeats a column with no weight, which beats a pass for each.
    const left = columns.length - j;
    const a = columns[j];
    const b = left > 1 ? columns[j + 1] : a;
    const c = left > 2 ? columns[j + 2] : a;
    const d = left > 3 ? columns[j + 3] : a;
    const wa = weights[offset + j];
    const wb = left > 1 ? weights[offset + j + 1] : 0;
    const wc = left > 2 ? weights[offset + j + 2] : 0;
    const wd = left > 3 ? weights[offset + j + 3] : 0;
    for (let i = 0; i < n; i++) out[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i];
  }
}

/** out[i] += Σ weights[j] × (columns[j][rows[i]] - centres[j]) */
export function addCenteredProducts(
  columns: Float64Array[],
  rows: Int32Array,
  centers: Float64Array,
  weights: Float64Array,
  out: Float64Array,
) {
  let j = 0;
  for (; j + 3 < columns.length; j += 4) {
    const a = columns[j];
    const b = columns[j + 1];
    const c = columns[j + 2];
    const d = columns[j + 3];
    const ca = centers[j];
    const cb = centers[j + 1];
    const cc = centers[j + 2];
    const cd = centers[j + 3];
    const wa = weights[j];
    const wb = weights[j + 1];
    const wc = weights[j + 2];
    const wd = weights[j + 3];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      out[i] += wa * (a[row] - ca) + wb * (b[row] - cb) + wc * (c[row] - cc) + wd * (d[row] - cd);
    }
  }
  for (; j < columns.length; j++) {
    const column = columns[j];
    const center = centers[j];
    const weight = weights[j];
    for (let i = 0; i < rows.length; i++) out[i] += weight * (column[rows[i]] - center);
  }
}

/** `count` arrays of `length` in one buffer. */
export function allocateColumns(count: number, length: number): Float64Array[] {
  const buffer = allocateFloat64(count * length);
  return Array.from({ length: count }, (_, j) => buffer.subarray(j * length, (j + 1) * length));
}
