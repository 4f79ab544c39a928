import { isMissingMarker } from '../labels.ts';
import type { RawValues } from '../source.ts';
import type { Decoder } from './decoder.ts';
import { Float64Decoder } from './number-decoder.ts';
import { toEpochMilliseconds } from './parsing/dates.ts';

/** NaN for a missing value, a list or an object. */
export function hashRawValue(rawValue: unknown): number {
  const text = String(
    rawValue instanceof Date ? toEpochMilliseconds(rawValue) : typeof rawValue === 'object' ? '' : (rawValue ?? ''),
  );
  return text === '' || (text.length <= 4 && isMissingMarker(text)) ? Number.NaN : hashText(text);
}

/** 52 bits, from two rounds of FNV-1a with different multipliers. */
export function hashText(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x2c1b3c6d;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(((high << 13) | (high >>> 19)) ^ unit, 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Hashes an unrequested column for equality tests. It rejects no value and retains no text. */
export class HashDecoder extends Float64Decoder implements Decoder {
  append(rawValues: RawValues, n: number): void {
    const out = this.reserveRows(n);
    for (let i = 0; i < n; i++) {
      out[i] = hashRawValue(rawValues[i]);
      if (Number.isNaN(out[i])) this.recordMissing();
    }
  }
}
