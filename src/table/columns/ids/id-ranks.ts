import { allocateFloat64, allocateInt32 } from '../../../core/resources/arena.ts';
import { argsort } from '../../../math/sort.ts';
import { isNumeral } from '../../labels.ts';
import { type StringDictionary, TERMINATOR } from './string-dictionary.ts';

/** Each entry's numeric value, or undefined unless all entries are numbers. */
function buildNumericSortKeys(dictionary: StringDictionary, entries: Int32Array): Float64Array | undefined {
  const keys = allocateFloat64(entries.length);
  for (let i = 0; i < entries.length; i++) {
    const page = dictionary.getPage(entries[i]);
    let at = dictionary.getOffset(entries[i]);
    let value = 0;
    for (; (page[at] - 0x30) >>> 0 <= 9; at++) value = value * 10 + (page[at] - 0x30);
    if (page[at] !== TERMINATOR || value > Number.MAX_SAFE_INTEGER) {
      const text = dictionary.text(entries[i]);
      if (!isNumeral(text)) return undefined;
      value = Number(text);
    }
    keys[i] = value;
  }
  return keys;
}

/** The length in bytes of the common prefix of two entries. */
function measureCommonPrefix(dictionary: StringDictionary, a: number, b: number): number {
  const [aPage, bPage, aStart, bStart] = [
    dictionary.getPage(a),
    dictionary.getPage(b),
    dictionary.getOffset(a),
    dictionary.getOffset(b),
  ];
  let length = 0;
  while (aPage[aStart + length] === bPage[bStart + length] && aPage[aStart + length] !== TERMINATOR) length++;
  return length;
}

/** The six bytes after the prefix that all entries share, as a number. UTF-8 sorts by code point. */
function buildTextSortKeys(dictionary: StringDictionary, entries: Int32Array): Float64Array {
  const prefix = entries.reduce(
    (length, entry) => Math.min(length, measureCommonPrefix(dictionary, entries[0], entry)),
    Infinity,
  );
  const keys = allocateFloat64(entries.length);
  for (let i = 0; i < entries.length; i++) {
    const page = dictionary.getPage(entries[i]);
    let at = dictionary.getOffset(entries[i]) + prefix;
    for (let byteCount = 0; byteCount < 6; byteCount++)
      keys[i] = keys[i] * 256 + (page[at] === TERMINATOR ? 0 : page[at++]);
  }
  return keys;
}

/**
 * Each entry's rank in sorted order. A radix sort on numeric keys orders most pairs; ties are compared by their bytes.
 */
export function rankIds(dictionary: StringDictionary, entries: Int32Array): Int32Array {
  const numbers = buildNumericSortKeys(dictionary, entries);
  const keys = numbers ?? buildTextSortKeys(dictionary, entries);
  const getLength = (entry: number) => measureCommonPrefix(dictionary, entry, entry);
  // TERMINATOR wraps to 0, below every other byte.
  const getByte = (entry: number, at: number) =>
    (dictionary.getPage(entry)[dictionary.getOffset(entry) + at] + 1) & 0xff;
  function compare(i: number, j: number): number {
    const at = measureCommonPrefix(dictionary, entries[i], entries[j]);
    const byBytes = getByte(entries[i], at) - getByte(entries[j], at);
    if (!numbers) return byBytes;
    return (keys[i] < 0 ? -1 : 1) * (getLength(entries[i]) - getLength(entries[j]) || byBytes);
  }
  const order = argsort(keys);
  for (let from = 0, to = 1; from < order.length; from = to++) {
    while (to < order.length && keys[order[to]] === keys[order[from]]) to++;
    if (to - from > 1) order.subarray(from, to).sort(compare);
  }
  const ranks = allocateInt32(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  return ranks;
}
