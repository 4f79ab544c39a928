import { quoteValue } from '../../core/messages.ts';
import { Problem } from '../../core/problem.ts';
import { ensureCapacity } from '../../math/arrays.ts';
import { isNumericCode } from '../labels.ts';
import type { RawValues } from '../source.ts';
import type { Column, Label, Role } from '../types.ts';
import type { ColumnLocation, DecodedValues, Decoder, DecodingContext } from './decoder.ts';
import { LabelDecoder } from './label-decoder.ts';
import { NumberDecoder } from './number-decoder.ts';
import { parseFormattedNumber } from './parsing/formatted-number.ts';

class NonNumericValue {
  readonly rawValue: unknown;
  readonly row: number;

  constructor(rawValue: unknown, row: number) {
    this.rawValue = rawValue;
    this.row = row;
  }
}

/** Decodes numbers tentatively, retaining enough to restore their text if the column turns out to hold labels. */
class TentativeNumberDecoder extends NumberDecoder {
  readonly #markers = [''];
  #markerByRow = new Uint8Array(0);
  /** The decimal count of a value such as 1.10, whose trailing zero distinguishes it from 1.1 as a label. */
  #paddedDecimals = new Uint8Array(0);

  /** Appends the values, or returns the first non-numeric one. */
  tryAppend(rawValues: RawValues, n: number, firstRow: number): NonNumericValue | undefined {
    try {
      rejectNumericCodes(rawValues, n, firstRow);
      this.append(rawValues, n, firstRow);
      if (!ArrayBuffer.isView(rawValues)) this.#recordPadding(rawValues, n, firstRow);
      return undefined;
    } catch (error) {
      if (error instanceof NonNumericValue) return error;
      throw error;
    }
  }

  #recordPadding(rawValues: RawValues, n: number, firstRow: number): void {
    for (let i = 0; i < n; i++) {
      const rawValue = rawValues[i];
      if (
        typeof rawValue !== 'string' ||
        rawValue.charCodeAt(rawValue.length - 1) !== 0x30 ||
        !/^\d+\.\d{2,15}$/.test(rawValue)
      )
        continue;
      this.#paddedDecimals = ensureCapacity(this.#paddedDecimals, firstRow + n);
      this.#paddedDecimals[firstRow + i] = rawValue.length - 1 - rawValue.indexOf('.');
    }
  }

  /** Yes and no may be two of several categories. */
  protected parseWord(): undefined {}

  protected handleNonNumeric(rawValue: unknown, row: number): number {
    throw new NonNumericValue(rawValue, row);
  }

  protected handleMissingMarker(marker: string, row: number): number {
    if (!this.#markers.includes(marker)) this.#markers.push(marker);
    this.#markerByRow = ensureCapacity(this.#markerByRow, row + 1);
    this.#markerByRow[row] = this.#markers.indexOf(marker);
    return this.recordMissing();
  }

  restoreRawValues(end: number): unknown[] {
    const restoreValue = (value: number, row: number) => {
      if (Number.isNaN(value)) return this.#markers[this.#markerByRow[row]];
      return this.#paddedDecimals[row] ? value.toFixed(this.#paddedDecimals[row]) : value;
    };
    return Array.from(this.values.subarray(0, end), restoreValue);
  }
}

/** Decodes numbers until a value is not numeric, then decodes the whole column as labels. */
export class MixedDecoder implements Decoder {
  #decoder: TentativeNumberDecoder | LabelDecoder;
  protected readonly location: ColumnLocation;
  readonly #context: DecodingContext;
  readonly #role: Role;
  #hasEmittedBatch = false;
  protected nonNumeric?: NonNumericValue;

  constructor(location: ColumnLocation, context: DecodingContext, capacity: number, role: Role) {
    this.#role = role;
    this.location = location;
    this.#context = context;
    this.#decoder = new TentativeNumberDecoder(location, context, capacity, role);
  }

  get missingCount(): number {
    return this.#decoder.missingCount;
  }

  append(rawValues: RawValues, n: number, firstRow: number): void {
    const tentative = this.#decoder;
    if (tentative instanceof TentativeNumberDecoder) {
      this.nonNumeric = tentative.tryAppend(rawValues, n, firstRow);
      if (!this.nonNumeric) return;
      if (this.#hasEmittedBatch) throw this.createNonNumericError(this.nonNumeric);
      this.#decoder = new LabelDecoder(this.location, this.#context, firstRow + n, this.#role);
    }
    try {
      if (tentative instanceof TentativeNumberDecoder)
        this.#decoder.append(tentative.restoreRawValues(firstRow), firstRow, 0);
      this.#decoder.append(rawValues, n, firstRow);
    } catch (error) {
      // A numeric column with one word in it exceeds the label limit, but the word is the actual error.
      const hasTooManyLabels = error instanceof Problem && error.code === 'too_many_labels';
      throw hasTooManyLabels && this.nonNumeric && isMostlyNumeric(rawValues, n)
        ? this.createNonNumericError(this.nonNumeric)
        : error;
    }
  }

  protected createNonNumericError({ rawValue, row }: NonNumericValue, extraHint = ''): Problem {
    const message = `is ${quoteValue(rawValue)}, among numbers. Correct the value, or leave it empty if it is missing.${extraHint}`;
    return this.location.createError('not_a_number', row, message);
  }

  takeBatch(): Column {
    this.#hasEmittedBatch = true;
    return this.#decoder.takeBatch();
  }

  resolveValues(): DecodedValues {
    return this.#decoder.resolveValues();
  }

  finish(keep?: Int32Array): Column {
    return this.#decoder.finish(keep);
  }
}

/** Up to this many integers may be ordinal levels, such as 1, 2 and "3+", which lose little as categories. */
const MAX_ORDINAL_LEVELS = 5;

/** Whether the distinct labels are mostly numeric but include text. */
export function isNumericWithText(levels: readonly Label[]): boolean {
  const numbers = levels.filter(isNumericValue);
  const textCount = levels.length - numbers.length;
  const isOrdinal = numbers.length <= MAX_ORDINAL_LEVELS && numbers.every((level) => Number.isInteger(Number(level)));
  return textCount > 0 && numbers.length > textCount && !isOrdinal;
}

/** Rejects numbers mixed with text such as "?", which would silently lose their order as categories. */
export class AutoDecoder extends MixedDecoder {
  override finish(keep?: Int32Array): Column {
    const column = super.finish(keep);
    if (column.kind !== 'label') return column;
    const { codes, levels } = column;
    if (!isNumericWithText(levels)) return column;
    const row = codes.findIndex((code) => code >= 0 && !isNumericValue(levels[code]));
    const nonNumeric = new NonNumericValue(levels[codes[row]], keep?.[row] ?? row);
    const hasCategorical = this.location.parameter !== 'stratify';
    throw this.createNonNumericError(
      nonNumeric,
      hasCategorical ? ' If the column holds categories, list it in `categorical`.' : '',
    );
  }
}

export const isNumericValue = (rawValue: unknown) =>
  typeof rawValue !== 'string' || Object.values(parseFormattedNumber(rawValue)).some((value) => !Number.isNaN(value));

function isMostlyNumeric(rawValues: RawValues, n: number): boolean {
  const sample = Array.from({ length: Math.min(n, 100) }, (_, i) => rawValues[i]);
  return 2 * sample.filter(isNumericValue).length > sample.length;
}

/** Integers that are zero-padded (007) or exceed double precision are codes, not quantities. */
function rejectNumericCodes(rawValues: RawValues, n: number, firstRow: number): void {
  if (rawValues instanceof Float64Array) return;
  for (let i = 0; i < n; i++) {
    const rawValue = rawValues[i];
    const text = typeof rawValue === 'bigint' ? String(rawValue) : rawValue;
    if (typeof text !== 'string' || text.length < 2) continue;
    // `&`, because a branch on each would be mispredicted in a column of fractions.
    const mayBePadded = +(text.charCodeAt(0) === 0x30) & +(text.charCodeAt(1) >= 0x30);
    if (!mayBePadded && text.length <= 15) continue;
    if (/^-?\d+$/.test(text) && isNumericCode(text)) throw new NonNumericValue(rawValue, firstRow + i);
  }
}
