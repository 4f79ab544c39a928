import { quoteValue } from '../../core/messages.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { trimArray } from '../../math/arrays.ts';
import { isMissingMarker, parseBoolean } from '../labels.ts';
import { type DecimalMark, type RawValues, unwrapSingleton } from '../source.ts';
import type { NumberColumn } from '../types.ts';
import { BufferedDecoder } from './buffered-decoder.ts';
import type { Decoder } from './decoder.ts';
import { findCurrency, findDecimalMarkEvidence, parseFormattedNumber } from './parsing/formatted-number.ts';
import { parsePlainNumber } from './parsing/plain-number.ts';

const INFINITY = /^[+-]?(?:inf|infinity|∞)$/i;
/** Includes PostgreSQL's t and f. */
const YES_NO_VALUES = new Map(Object.entries({ yes: 1, y: 1, t: 1, no: 0, n: 0, f: 0 }));

export const parseYesOrNo = (text: string) => (text.length > 3 ? undefined : YES_NO_VALUES.get(text.toLowerCase()));

/** A decoder that stores doubles, with NaN for a missing value. */
export abstract class Float64Decoder extends BufferedDecoder<Float64Array> {
  protected allocate(length: number): Float64Array {
    return allocateFloat64(length);
  }

  protected recordMissing(): number {
    this.missingCount++;
    return Number.NaN;
  }

  takeBatch(): NumberColumn {
    const values = this.resolveValues();
    this.length = 0;
    return { kind: 'number', values };
  }

  resolveValues(): Float64Array {
    return this.values.subarray(0, this.length);
  }

  finish(keep?: Int32Array): NumberColumn {
    return { kind: 'number', values: trimArray(this.values, this.length, keep) };
  }
}

export class NumberDecoder extends Float64Decoder implements Decoder {
  #decimalMark = this.context.valueFormat.decimal;
  #currency?: string;
  #decimalMarkSource = this.#decimalMark && '`decimal` says';

  append(rawValues: RawValues, n: number, firstRow: number): void {
    const out = this.reserveRows(n);
    if (rawValues instanceof Float64Array || rawValues instanceof Float32Array) {
      out.set(rawValues);
      for (let i = 0; i < n; i++) if (!Number.isFinite(out[i])) out[i] = this.#convert(rawValues, i, n, firstRow + i);
      return;
    }
    for (let i = 0; i < n; i++) {
      i =
        typeof rawValues[i] === 'string'
          ? parsePlainRun(rawValues, i, out, this.#decimalMark)
          : copyFiniteRun(rawValues, i, out);
      if (i === n) return;
      out[i] = this.#convert(rawValues, i, n, firstRow + i);
    }
  }

  protected parseWord(text: string): number | undefined {
    return parseYesOrNo(text);
  }

  protected handleNonNumeric(rawValue: unknown, row: number): number {
    const hint = 'Correct the value, or leave it empty if it is missing.';
    throw this.location.createError(
      'not_a_number',
      row,
      `is ${quoteValue(rawValue)}, which is not a number. ${hint}${this.formatPathHint(rawValue)}`,
    );
  }

  protected handleMissingMarker(_marker: string, _row: number): number {
    return this.recordMissing();
  }

  #convert(rawValues: RawValues, i: number, n: number, row: number): number {
    const rawValue = unwrapSingleton(rawValues[i]);
    if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return this.recordMissing();
    if (typeof rawValue === 'object') return this.handleNonNumeric(rawValue, row);
    if (typeof rawValue !== 'string') return this.#assertFinite(Number(rawValue), row);
    const text = rawValue.trim();
    if (text === '') return this.recordMissing();
    if (isMissingMarker(text)) return this.handleMissingMarker(text, row);
    const unpadded = parsePlainNumber(text, this.#decimalMark?.charCodeAt(0) ?? -1);
    if (!Number.isNaN(unpadded)) return unpadded;
    const flag = parseBoolean(text) ?? this.parseWord(text);
    if (flag !== undefined) return flag;
    if (/^\[[^\s,[]+\]$/.test(text)) return this.#convert([text.slice(1, -1)], 0, 1, row);
    this.context.chargeFormattedNumber(this.location);
    const candidates = parseFormattedNumber(text);
    if (Object.values(candidates).some(Number.isFinite)) this.#assertSingleCurrency(text, row);
    if (Object.is(candidates['.'], candidates[','])) {
      if (!Number.isNaN(candidates['.'])) return this.#assertFinite(candidates['.'], row);
      return INFINITY.test(text)
        ? this.#assertFinite(Number.POSITIVE_INFINITY, row)
        : this.handleNonNumeric(rawValue, row);
    }
    this.#decimalMark ??= this.#inferDecimalMark(rawValues, i, n, row, text);
    if (!Number.isNaN(candidates[this.#decimalMark])) return this.#assertFinite(candidates[this.#decimalMark], row);
    const name = this.#decimalMark === '.' ? 'point' : 'comma';
    const message = `is ${quoteValue(text)}, but ${this.#decimalMarkSource} that the decimal mark is a ${name}. Use one decimal mark throughout, and specify it with \`decimal\`.`;
    throw this.location.createError('ambiguous_number', row, message);
  }

  #assertSingleCurrency(text: string, row: number): void {
    const currency = findCurrency(text);
    this.#currency ??= currency;
    if (currency === undefined || currency === this.#currency) return;
    const message = `is ${quoteValue(text)}, but earlier rows are in ${this.#currency}. Convert them to one currency.`;
    throw this.location.createError('ambiguous_number', row, message);
  }

  #assertFinite(value: number, row: number): number {
    if (Number.isFinite(value)) return value;
    throw this.location.createError('not_finite', row, 'is infinite, or too large for a double. Send finite numbers.');
  }

  /**
   * Infers the decimal mark at the first value that depends on it: from this column, then from the rest of the table.
   */
  #inferDecimalMark(rawValues: RawValues, from: number, n: number, row: number, text: string): DecimalMark {
    const evidence = findDecimalMarkEvidence(rawValues, from, n);
    if (evidence) {
      this.#decimalMarkSource = `row ${row + evidence.at - from} (${quoteValue(rawValues[evidence.at])}) shows`;
      return evidence.mark;
    }
    this.#decimalMarkSource = `row ${row} (${quoteValue(text)}) was assumed to show`;
    const isSemicolonDelimited = this.context.valueFormat.delimiter === ';';
    const separator = text.includes('.') ? '.' : ',';
    const defaultMark = separator === (isSemicolonDelimited ? ',' : '.') ? separator : undefined;
    const mark = this.context.inferDecimalMark() ?? defaultMark;
    if (mark === ',' && !this.context.inferDecimalMark()) {
      this.context.assumed.add('decimal', 'comma', 'The delimiter is a semicolon, as in locales with a decimal comma.');
    }
    if (mark) return mark;
    const message = `is ${quoteValue(text)}, where "${separator}" could be a decimal mark or a thousands separator, and no nearby value determines which. Add \`decimal=point\` or \`decimal=comma\`.`;
    throw this.location.createAmbiguityError('ambiguous_number', row, message, 'decimal', ['point', 'comma']);
  }
}

/** Copies finite numbers from `start`, and returns the index of the first other value. */
function copyFiniteRun(rawValues: RawValues, start: number, out: Float64Array): number {
  let i = start;
  for (; i < out.length; i++) {
    const rawValue = rawValues[i];
    if (typeof rawValue !== 'number' || rawValue - rawValue !== 0) break;
    out[i] = rawValue;
  }
  return i;
}

function parsePlainRun(rawValues: RawValues, start: number, out: Float64Array, mark?: DecimalMark) {
  const markCode = mark?.charCodeAt(0) ?? -1;
  let i = start;
  for (; i < out.length; i++) {
    const rawValue = rawValues[i];
    const value = typeof rawValue === 'string' ? parsePlainNumber(rawValue, markCode) : Number.NaN;
    if (Number.isNaN(value)) break;
    out[i] = value;
  }
  return i;
}
