import { allocateFloat64 } from '../core/resources/arena.ts';

/** Uses four accumulators to break the dependency chain between additions. */
export function sum(values: Float64Array): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (; i + 3 < values.length; i += 4) {
    s0 += values[i];
    s1 += values[i + 1];
    s2 += values[i + 2];
    s3 += values[i + 3];
  }
  for (; i < values.length; i++) s0 += values[i];
  return s0 + s1 + s2 + s3;
}

export function dot(a: Float64Array, b: Float64Array, length = a.length): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    s0 += a[i] * b[i];
    s1 += a[i + 1] * b[i + 1];
    s2 += a[i + 2] * b[i + 2];
    s3 += a[i + 3] * b[i + 3];
  }
  for (; i < length; i++) s0 += a[i] * b[i];
  return s0 + s1 + s2 + s3;
}

export const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

/** The standard deviation divides by n - 1. Measuring from the first value keeps a constant's at exactly 0. */
export function computeMeanAndSd(values: Float64Array): [mean: number, sd: number] {
  let offset = 0;
  for (let i = 0; i < values.length; i++) offset += values[i] - values[0];
  const mean = values[0] + offset / values.length;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2;
  return [mean, values.length < 2 ? Number.NaN : Math.sqrt(squares / (values.length - 1))];
}

/** The values that are not NaN: the array itself if none is. */
export function dropMissing(values: Float64Array): Float64Array {
  if (!values.includes(Number.NaN)) return values;
  const present = allocateFloat64(values.length);
  let size = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) present[size++] = values[row];
  return present.subarray(0, size);
}

/** Whether every value but the missing ones is 0 or 1. */
export function isZeroOrOne(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== 0 && values[i] !== 1 && !Number.isNaN(values[i])) return false;
  }
  return true;
}

/** The largest absolute value, or NaN if a value is. */
export function findMaxAbsolute(values: ArrayLike<number>, length = values.length): number {
  let largest = 0;
  for (let i = 0; i < length; i++) {
    const size = Math.abs(values[i]);
    if (size <= largest) continue;
    if (Number.isNaN(size)) return size;
    largest = size;
  }
  return largest;
}
