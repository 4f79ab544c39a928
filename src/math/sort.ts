// No library: d3-array, stdlib and the built-in sort take 3 to 6 times as long to order half a million rows.

import { allocateFloat64, allocateInt32, registerBuffer, runInArena } from '../core/resources/arena.ts';
import { createRange, gatherRows } from './arrays.ts';
import { computeQuantile } from './quantile.ts';
import { findFirstInteger } from './search.ts';
import { dropMissing } from './vectors.ts';

const INSERTION_SORT_THRESHOLD = 96;
/** Reused by every sort, because a wide table needs thousands of them. */
const scratchTables = { ranks: new Uint16Array(1 << 12), starts: new Int32Array((1 << 11) + 1) };

export interface SortedValues {
  /** The original index of each sorted value. */
  order: Int32Array;
  ascending: Float64Array;
}

/** Sorts a copy of `values` (no NaN). Stable, and linear in time: a radix sort on 32 of each value's bits. */
export const sortValues = (values: Float64Array): SortedValues => runInArena(() => sortCopy(values));

function sortCopy(values: Float64Array): SortedValues {
  const n = values.length;
  const order = createRange(0, n);
  const ascending = registerBuffer(values.slice());
  if (n < INSERTION_SORT_THRESHOLD) {
    sortByInsertion(ascending, order, 0, n);
    return { order, ascending };
  }
  const words = new Int32Array(ascending.buffer);
  const keys = buildRadixKeys(ascending, words);
  sortByRadix(keys, order, words.subarray(0, n), words.subarray(n));
  for (let i = 0; i < n; i++) ascending[i] = values[order[i]];
  // The 32-bit keys order nearly all values. Runs with equal keys are sorted recursively on their remaining bits.
  for (let i = 1; i < n; i++) {
    if (!(ascending[i - 1] > ascending[i])) continue;
    let start = i - 1;
    while (start > 0 && keys[start - 1] === keys[i]) start--;
    while (i + 1 < n && keys[i + 1] === keys[start]) i++;
    sortRange(ascending, order, start, i + 1);
  }
  return { order, ascending };
}

/** The indices that put `values` in ascending order. */
export const argsort = (values: Float64Array): Int32Array => runInArena(() => sortValues(values).order);

/** A copy of the values that are not NaN, in ascending order. */
export const sortNonMissing = (values: Float64Array): Float64Array =>
  runInArena(() => sortValues(dropMissing(values)).ascending);

/** Sorts `values` from `start` up to `end` in place, and `rows` along with them. */
export function sortRange(values: Float64Array, rows: Int32Array, start: number, end: number): void {
  if (end - start < INSERTION_SORT_THRESHOLD) {
    sortByInsertion(values, rows, start, end);
    return;
  }
  runInArena(() => {
    const { order, ascending } = sortValues(values.subarray(start, end));
    values.set(ascending, start);
    rows.set(gatherRows(rows.subarray(start, end), order), start);
  });
}

function sortByInsertion(values: Float64Array, rows: Int32Array, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const row = rows[i];
    const value = values[i];
    let j = i;
    for (; j > start && values[j - 1] > value; j--) {
      values[j] = values[j - 1];
      rows[j] = rows[j - 1];
    }
    values[j] = value;
    rows[j] = row;
  }
}

/**
 * Order-preserving unsigned keys for `values`, whose 32-bit halves are `words`. A key is the rank of the exponent among
 * those present, followed by the mantissa from its first varying bit.
 */
function buildRadixKeys(values: Float64Array, words: Int32Array): Int32Array {
  const keys = allocateInt32(values.length);
  const ranks = scratchTables.ranks.fill(0);
  let bitwiseOr = 0;
  let bitwiseAnd = -1;
  for (let i = 0; i < keys.length; i++) {
    const high = values[i] === 0 ? 0 : words[2 * i + 1];
    const key = high ^ ((high >> 31) | 0x80000000);
    keys[i] = key;
    ranks[key >>> 20] = 1;
    bitwiseOr |= key;
    bitwiseAnd &= key;
  }
  let exponents = 0;
  for (let exponent = bitwiseAnd >>> 20; exponent <= bitwiseOr >>> 20; exponent++) {
    if (ranks[exponent] === 1) ranks[exponent] = exponents++;
  }
  const rankBits = 32 - Math.clz32(exponents - 1);
  const shared = Math.min(20, Math.clz32((bitwiseOr ^ bitwiseAnd) << 12));
  for (let i = 0; i < keys.length; i++) {
    const high = keys[i];
    const low = words[2 * i] ^ (~high >> 31);
    // Two shifts, because one of 32 bits would shift nothing.
    const fraction = ((high << 12) << shared) | (low >>> (20 - shared));
    keys[i] = (ranks[high >>> 20] << (32 - rankBits)) | (fraction >>> rankBits);
  }
  return keys;
}

/** Sorts unsigned `keys` in place, and `order` along with them. */
function sortByRadix(keys: Int32Array, order: Int32Array, scratchKeys: Int32Array, scratchOrder: Int32Array): void {
  const n = keys.length;
  const bits = n < 2048 ? 8 : 11;
  const mask = (1 << bits) - 1;
  let differing = 0;
  for (let i = 1; i < n; i++) differing |= keys[i] ^ keys[0];
  if (differing === 0) return;
  const { starts } = scratchTables;
  let [fromKeys, fromOrder, toKeys, toOrder] = [keys, order, scratchKeys, scratchOrder];
  for (let shift = 0; shift < 32; shift += bits) {
    if (((differing >>> shift) & mask) === 0) continue;
    starts.fill(0, 0, mask + 2);
    for (let i = 0; i < n; i++) starts[((fromKeys[i] >>> shift) & mask) + 1]++;
    for (let digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
    for (let i = 0; i < n; i++) {
      const key = fromKeys[i];
      const to = starts[(key >>> shift) & mask]++;
      toKeys[to] = key;
      toOrder[to] = fromOrder[i];
    }
    [fromKeys, fromOrder, toKeys, toOrder] = [toKeys, toOrder, fromKeys, fromOrder];
  }
  if (fromKeys === keys) return;
  keys.set(fromKeys.subarray(0, n));
  order.set(fromOrder.subarray(0, n));
}

/** Rows coded by the rank of their value among the distinct `levels`, which ascend. */
export interface DenseRanks {
  codes: Int32Array;
  levels: Float64Array;
}

export const rankDistinct = (values: Float64Array): DenseRanks =>
  runInArena(() => rankByHashing(values)) ?? runInArena(() => rankSortedValues(sortValues(values)));

const HASH_BITS = 13;

/** Fast path for columns with few distinct values. Returns undefined once the hash table is half full. */
function rankByHashing(values: Float64Array): DenseRanks | undefined {
  const size = 1 << HASH_BITS;
  if (values.length < 4 * size) return undefined;
  const [seen, codes] = [allocateFloat64(size).fill(Number.NaN), allocateInt32(values.length)];
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let row = 0, freeSlots = size / 2; row < codes.length; row++) {
    const value = values[row];
    const bits = value === 0 ? 0 : Math.imul(words[2 * row], 0x85ebca6b) + words[2 * row + 1];
    let slot = Math.imul(bits ^ (bits >>> 15), 0x9e3779b1) >>> (32 - HASH_BITS);
    for (let probes = 0; seen[slot] !== value; probes++) {
      if (freeSlots === 0 || probes > 64) return undefined;
      if (!Number.isNaN(seen[slot])) slot = (slot + 1) & (size - 1);
      else [seen[slot], freeSlots] = [value, freeSlots - 1];
    }
    codes[row] = slot;
  }
  const levels = sortNonMissing(seen);
  const ranks = allocateInt32(size).map((_, slot) =>
    findFirstInteger(0, levels.length - 1, (rank) => levels[rank] >= seen[slot]),
  );
  for (let row = 0; row < codes.length; row++) codes[row] = ranks[codes[row]];
  return { codes, levels };
}

function rankSortedValues({ order, ascending }: SortedValues): DenseRanks {
  const codes = allocateInt32(order.length);
  let last = 0;
  for (let i = 1; i < order.length; i++) {
    const value = ascending[i];
    last += +(value !== ascending[i - 1]);
    ascending[last] = value;
    codes[order[i]] = last;
  }
  return { codes, levels: ascending.subarray(0, last + 1) };
}

/** The rows of each code together: those of code c are `rows[starts[c]]` up to `rows[starts[c + 1]]`, ascending. */
export interface Buckets {
  rows: Int32Array;
  starts: Int32Array;
}

/** A counting sort. With `order`, each bucket keeps that order instead of the rows' own. */
export function bucketRows(codes: Int32Array, size: number, order?: Int32Array): Buckets {
  const starts = allocateInt32(size + 2);
  for (let row = 0; row < codes.length; row++) starts[codes[row] + 2]++;
  for (let code = 1; code <= size; code++) starts[code + 1] += starts[code];
  const rows = allocateInt32(codes.length);
  for (let i = 0; i < codes.length; i++) {
    const row = order ? order[i] : i;
    rows[starts[codes[row] + 1]++] = row;
  }
  return { rows, starts: starts.subarray(0, size + 1) };
}

export const computeSortedQuantile = (sorted: Float64Array, level: number) =>
  computeQuantile((rank) => sorted[rank], sorted.length, level);
