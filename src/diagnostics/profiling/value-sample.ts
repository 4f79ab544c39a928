// Builds the profile of one unread column, from rows or from the result of a GROUP BY over (value, key).
import { crc32 } from 'node:zlib';
import { hashText } from '../../table/columns/hash-decoder.ts';
import { isMeasurement, normalizeValue } from './id-column.ts';
import { describeNumericOrder, type SampledValue, SEVERAL_KEYS } from './numeric-order.ts';
import type { KeyFrequency, UnreadColumnProfile, ValueFrequency } from './table-profile.ts';

export const MAX_SAMPLED_VALUES = 8192;
/** Later keys are too rare to make a value nested by chance, so their rows are not counted separately. */
const MAX_COUNTED_KEYS = 1024;
const HASH_RANGE = 2 ** 30;
const MIN_CATEGORY_ROWS = 100;
const MIN_CATEGORY_FRACTION = 0.9;
/** A longer text is identified by its length and CRC-32, which is native and so several times as fast. */
const MAX_SHORT_TEXT_LENGTH = 80;

function computeIdentity(value: string | number): number {
  if (typeof value === 'number') return value;
  return value.length > MAX_SHORT_TEXT_LENGTH ? value.length * 2 ** 32 + crc32(value) : hashText(value);
}

/** Uniform on [0, HASH_RANGE), and equal for equal values. */
function computeSamplingHash(identity: number): number {
  let hash = (identity | 0) ^ Math.imul(identity / 2 ** 32, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 16) ^ 0x2c1b3c6d, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 2;
}

/**
 * Distinct sampling (Gibbons 2001): keeps the values whose hash is under a threshold, which halves whenever `capacity`
 * is exceeded. A sampled value keeps all its rows, however far apart they are, and row order does not affect the sample.
 */
export class ValueSample {
  isMeasurement = false;
  readonly #capacity: number;
  #values: (SampledValue & { identity: number; samplingHash: number })[] = [];
  /** Open addressing: 1 + an index in `#values`, or 0. A Map would box each identity and take twice as long. */
  #slots = new Int32Array(16);
  readonly #keyRowCounts = new Float64Array(MAX_COUNTED_KEYS);
  #threshold = HASH_RANGE;
  #crossingValueCount = 0;
  #sampledRowCount = 0;
  #crossingRowCount = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Whether nearly all rows since the last call repeated values that occur with several keys, as a category's do. */
  takeCategoryEvidence(): boolean {
    // One such value may be the placeholder for unknown users, at the start of a sorted table.
    const isCategory =
      this.#crossingValueCount > 1 &&
      this.#sampledRowCount >= MIN_CATEGORY_ROWS &&
      this.#crossingRowCount > MIN_CATEGORY_FRACTION * this.#sampledRowCount;
    [this.#sampledRowCount, this.#crossingRowCount] = [0, 0];
    return isCategory;
  }

  /** `value` is a normalised text or a safe integer. `key` is the index of `rawKey`, in order of first appearance. */
  addValue(value: string | number, key: number, rawKey: unknown, rowCount: number): void {
    if (key < MAX_COUNTED_KEYS) this.#keyRowCounts[key] += rowCount;
    const identity = computeIdentity(value);
    const samplingHash = computeSamplingHash(identity);
    if (samplingHash >= this.#threshold) return;
    this.#sampledRowCount += rowCount;
    const slot = this.#findSlot(identity, samplingHash);
    if (this.#slots[slot] > 0) {
      const sampled = this.#values[this.#slots[slot] - 1];
      sampled.rowCount += rowCount;
      if (sampled.key === key) return;
      if (sampled.key !== SEVERAL_KEYS) this.#crossingValueCount++;
      sampled.key = SEVERAL_KEYS;
      this.#crossingRowCount += rowCount;
      return;
    }
    this.isMeasurement ||= typeof value === 'string' && isMeasurement(value);
    const [number, keyNumber] = [Number(value), Number(rawKey)];
    this.#slots[slot] = this.#values.push({ rowCount, key, number, keyNumber, identity, samplingHash });
    if (this.#values.length > this.#capacity) this.#halveSample();
    else if (2 * this.#values.length > this.#slots.length) this.#rehashValues(2 * this.#slots.length);
  }

  /** The slot that holds `identity`, or the empty one where it belongs. */
  #findSlot(identity: number, samplingHash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = samplingHash & mask;
    while (slots[slot] > 0 && this.#values[slots[slot] - 1].identity !== identity) slot = (slot + 1) & mask;
    return slot;
  }

  #rehashValues(slotCount: number): void {
    this.#slots = new Int32Array(slotCount);
    this.#values.forEach(({ identity, samplingHash }, index) => {
      this.#slots[this.#findSlot(identity, samplingHash)] = index + 1;
    });
  }

  #halveSample(): void {
    this.#threshold /= 2;
    this.#values = this.#values.filter(({ samplingHash }) => samplingHash < this.#threshold);
    this.#rehashValues(this.#slots.length);
  }

  createProfile(name: string): UnreadColumnProfile {
    const values = this.#values;
    const keyCount = this.#keyRowCounts.findLastIndex((rowCount) => rowCount > 0) + 1;
    const keys: KeyFrequency[] = Array.from(this.#keyRowCounts.subarray(0, keyCount), (rowCount) => ({
      rowCount,
      nestedCount: 0,
    }));
    const frequencies = new Map<number, ValueFrequency>();
    for (const { rowCount, key } of values) {
      const frequency = frequencies.get(rowCount) ?? { rowCount, valueCount: 0, nestedCount: 0 };
      frequencies.set(rowCount, frequency);
      frequency.valueCount++;
      if (key === SEVERAL_KEYS) continue;
      frequency.nestedCount++;
      if (key < keys.length) keys[key].nestedCount++;
    }
    return {
      name,
      isMeasurement: this.isMeasurement,
      ...describeNumericOrder(values),
      frequencies: [...frequencies.values()],
      keys: keys.filter(({ rowCount }) => rowCount > 0),
    };
  }
}

/** One row of `SELECT value, key, count(*) ... GROUP BY value, key`. */
export interface ValueCount {
  value: unknown;
  key: unknown;
  rowCount: number;
}

/**
 * The profile of a column from SQL. For a column with many values, select a few thousand of them by their hash, each with
 * all its keys.
 */
export function profileValueCounts(name: string, counts: Iterable<ValueCount>): UnreadColumnProfile {
  const sample = new ValueSample(MAX_SAMPLED_VALUES);
  const keyIndexes = new Map<string, number>();
  for (const { value, key, rowCount } of counts) {
    const [text, keyText] = [normalizeValue(value), normalizeValue(key)];
    if (text === undefined || keyText === undefined) continue;
    if (!keyIndexes.has(keyText)) keyIndexes.set(keyText, keyIndexes.size);
    sample.addValue(text, keyIndexes.get(keyText) as number, key, rowCount);
  }
  return sample.createProfile(name);
}
