import { allocateFloat64, allocateInt32, registerBuffer, runInArena } from '../core/resources/arena.ts';
import { PairEncoder } from './pair-encoder.ts';
import { type Buckets, bucketRows, rankDistinct } from './sort.ts';

/** A dictionary-encoded column, with codes in [0, size). */
export interface EncodedColumn {
  codes: Int32Array;
  size: number;
}

/** Rows encoded by a pair of codes, with the components of each pair. `first` is sorted in ascending order. */
export interface EncodedPairs extends EncodedColumn {
  first: Int32Array;
  second: Int32Array;
}

/** Assigns a code to each pair of codes that occurs. */
export const encodePairs = (a: EncodedColumn, b: EncodedColumn): EncodedPairs =>
  runInArena(() => encodePairsInBuckets(bucketRows(a.codes, a.size), a, b));

function encodePairsInBuckets({ rows, starts }: Buckets, a: EncodedColumn, b: EncodedColumn): EncodedPairs {
  const n = a.codes.length;
  const codes = allocateInt32(n);
  const first = allocateInt32(Math.min(n, a.size * b.size));
  const second = allocateInt32(first.length);
  const latest = allocateInt32(b.size).fill(-1);
  let size = 0;
  for (let code = 0; code < a.size; code++) {
    const firstCode = size;
    for (let i = starts[code]; i < starts[code + 1]; i++) {
      const other = b.codes[rows[i]];
      if (latest[other] < firstCode) {
        first[size] = code;
        second[size] = other;
        latest[other] = size++;
      }
      codes[rows[i]] = latest[other];
    }
  }
  return { codes, size, first: first.subarray(0, size), second: second.subarray(0, size) };
}

const MAX_DENSE_BINS = 1 << 16;

/** The bins of a two-way table: dense for small tables, otherwise only the non-empty ones. */
export function buildContingencyTable(a: EncodedColumn, b: EncodedColumn): EncodedPairs {
  const size = a.size * b.size;
  if (size > MAX_DENSE_BINS) return encodePairs(a, b);
  const codes = allocateInt32(a.codes.length);
  const [left, right, width] = [a.codes, b.codes, b.size];
  for (let row = 0; row < codes.length; row++) codes[row] = left[row] * width + right[row];
  const first = allocateInt32(size);
  const second = allocateInt32(size);
  for (let bin = 0; bin < size; bin++) {
    first[bin] = Math.floor(bin / width);
    second[bin] = bin % width;
  }
  return { codes, size, first, second };
}

/** Renumbers a subset's codes in place, in order of first appearance, so that work on it scales with the subset. */
export function renumberCodes(codes: Int32Array): EncodedColumn {
  const seen = new PairEncoder();
  for (let row = 0; row < codes.length; row++) codes[row] = seen.encode(codes[row], 0);
  seen.release();
  return { codes, size: seen.size };
}

/** Like `renumberCodes`, but preserves the order of the codes. */
export function renumberCodesInOrder(codes: Int32Array): EncodedColumn {
  return runInArena(() => {
    const ranked = rankDistinct(registerBuffer(new Float64Array(codes)));
    codes.set(ranked.codes);
    return { codes, size: ranked.levels.length };
  });
}

export function countCodes({ codes, size }: EncodedColumn): Int32Array {
  const counts = allocateInt32(size);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** Adds up `values` for each code. */
export function sumByCode(
  { codes, size }: EncodedColumn,
  values: Float64Array,
  totals: Float64Array = allocateFloat64(size),
): Float64Array {
  for (let i = 0; i < codes.length; i++) totals[codes[i]] += values[i];
  return totals;
}

/** The value of each code if it is constant within codes; otherwise the index of the first row that differs. */
export function getConstantByCode(
  { codes, size }: EncodedColumn,
  values: Int32Array | Float64Array,
): Float64Array | number {
  const shared = allocateFloat64(size).fill(Number.NaN);
  for (let row = 0; row < codes.length; row++) {
    if (Number.isNaN(shared[codes[row]])) shared[codes[row]] = values[row];
    else if (shared[codes[row]] !== values[row]) return row;
  }
  return shared;
}
