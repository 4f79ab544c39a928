// Allocates, grows and trims typed arrays.
import { type ArenaArray, allocateFloat64, allocateInt32, resizeArray } from '../core/resources/arena.ts';

/** The integers in [start, end). */
export function createRange(start: number, end: number): Int32Array {
  const rows = allocateInt32(end - start);
  for (let i = 0; i < rows.length; i++) rows[i] = start + i;
  return rows;
}

export function gatherRows<Values extends Int32Array | Float64Array>(values: Values, rows: Int32Array): Values {
  const picked = values instanceof Int32Array ? allocateInt32(rows.length) : allocateFloat64(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked as Values;
}

/**
 * The next capacity of a growing array. It grows by at least half, so appending is amortised linear. When the final
 * length is `expected`, it doubles towards exactly that length.
 */
export function computeCapacity(size: number, required: number, expected = 0): number {
  if (required > expected) return Math.max(required, Math.ceil(size * 1.5));
  // Skips the intermediate sizes, which a table of thousands of short columns would turn into garbage.
  if (expected <= 1024) return expected;
  return Math.ceil(expected / 2 ** Math.floor(Math.log2(expected / required)));
}

/** Grows `array`, if necessary, to hold `length` elements. */
export const ensureCapacity = <Kind extends ArenaArray>(array: Kind, length: number, expected?: number): Kind =>
  length <= array.length ? array : resizeArray(array, computeCapacity(array.length, length, expected));

/** Keeps the first `length` values, or those at the ascending indices `keep`. Modifies `values` in place. */
export function trimArray<Kind extends ArenaArray>(values: Kind, length: number, keep?: Int32Array): Kind {
  if (keep) for (let i = 0; i < keep.length; i++) values[i] = values[keep[i]];
  const size = keep?.length ?? length;
  // A little unused capacity costs less than a copy.
  return size < 0.85 * values.length ? resizeArray(values, size) : (values.subarray(0, size) as Kind);
}
