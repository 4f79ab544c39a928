// A long page of strings is decoded on demand. Decoded eagerly, it outlives the young generation of the heap, and a
// column of ids leaves 70 MB of strings and views for the garbage collector.
import { Buffer } from 'node:buffer';
import type { Page } from '../columnar.ts';

const MIN_LAZY_STRINGS = 4096;
/** Up to this length, testing a value's bytes for ASCII costs less than a call of the decoder. */
const MAX_SHORT_CELL_BYTES = 128;

export interface StringPage extends Page {
  at(index: number): string;
}

/** The `count` length-prefixed strings at `offset`. Undefined if there are few, or some are null. */
export function createStringPage(
  view: DataView,
  offset: number,
  count: number,
  decode: (rawValue: Uint8Array) => string,
): StringPage | undefined {
  if (count < MIN_LAZY_STRINGS) return undefined;
  const starts = new Int32Array(count + 1);
  for (let i = 0, at = offset; i <= count; i++) {
    if (at + (i < count ? 4 : 0) > view.byteLength) return undefined;
    starts[i] = at;
    if (i < count) at += 4 + view.getUint32(at, true);
  }
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const at = (index: number) => decode(bytes.subarray(starts[index] + 4, starts[index + 1]));
  function isShortAscii(index: number): boolean {
    const end = starts[index + 1];
    if (end - starts[index] > MAX_SHORT_CELL_BYTES) return false;
    let bits = 0;
    for (let byte = starts[index] + 4; byte < end; byte++) bits |= bytes[byte];
    return bits < 0x80;
  }
  function slice(from: number, to: number): string[] {
    const rawValues = new Array<string>(to - from);
    const first = starts[from];
    let latin1 = '';
    for (let index = from; index < to; index++) {
      if (isShortAscii(index)) {
        latin1 ||= Buffer.from(bytes.buffer, bytes.byteOffset + first, starts[to] - first).toString('latin1');
        rawValues[index - from] = latin1.slice(starts[index] + 4 - first, starts[index + 1] - first);
      } else rawValues[index - from] = at(index);
    }
    return rawValues;
  }
  return { length: count, at, slice };
}

/** A page of indices into a string dictionary. */
export const createDictionaryPage = (indices: ArrayLike<number | null | undefined>, dictionary: StringPage): Page => ({
  length: indices.length,
  slice: (from, to) =>
    Array.from({ length: to - from }, (_, i) => {
      const index = indices[from + i];
      return typeof index === 'number' ? dictionary.at(index) : null;
    }),
});
