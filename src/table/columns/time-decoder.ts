import { quoteValue } from '../../core/messages.ts';
import { isMissingMarker, isNumeral } from '../labels.ts';
import { DATE_ORIGINS, type RawValues, unwrapSingleton } from '../source.ts';
import type { Decoder } from './decoder.ts';
import { copyString } from './ids/string-dictionary.ts';
import { Float64Decoder } from './number-decoder.ts';
import {
  convertDayNumber,
  formatTimeLabel,
  MAX_DAY_NUMBER,
  MIN_EXCEL_DAY,
  parseDateText,
  parseIsoTimestamp,
  parseNumericTime,
  toEpochMilliseconds,
} from './parsing/dates.ts';

const YEAR_10000 = Date.UTC(10_000, 0, 1);
/** A column with more distinct strings than this holds timestamps, which are not worth caching. */
const MAX_CACHED_DATES = 5_000;
/** Smaller numbers are more likely years or step counts than dates. */
const MIN_AMBIGUOUS_DAY = 10_000;

export class TimeDecoder extends Float64Decoder implements Decoder {
  #order = this.context.valueFormat.dateOrder;
  /**
   * Until a day above 12 determines the order, 03/04 is stored month first. This holds [index, day-first time] pairs.
   */
  #pendingDayFirst: number[] = [];
  #firstAmbiguous?: { row: number; text: string };
  /** Dates repeat, and parsing one takes about a microsecond. */
  readonly #cache = new Map<string, ReturnType<typeof parseDateText>>();

  append(rawValues: RawValues, n: number, firstRow: number): void {
    const offset = this.length;
    const out = this.reserveRows(n);
    for (let i = 0; i < n; i++) {
      const rawValue = rawValues[i];
      const time = typeof rawValue === 'string' && rawValue.length >= 19 ? parseIsoTimestamp(rawValue) : Number.NaN;
      out[i] = Number.isNaN(time) ? this.#convert(unwrapSingleton(rawValue), firstRow + i, offset + i) : time;
    }
  }

  resolveValues(): Float64Array {
    if (!this.#firstAmbiguous) return super.resolveValues();
    const { row, text } = this.#firstAmbiguous;
    const message = `is ${quoteValue(text)}, which could be day first or month first, and no other date determines which. Add \`date_order=dmy\` or \`date_order=mdy\`, or write dates as 2026-04-03.`;
    throw this.location.createAmbiguityError('ambiguous_date', row, message, 'date_order', ['dmy', 'mdy']);
  }

  protected fromNumber(value: number, row: number): number {
    if (!(Math.abs(value) < MAX_DAY_NUMBER)) return parseNumericTime(value);
    const { dateOrigin } = this.context.valueFormat;
    if (dateOrigin) return convertDayNumber(value, dateOrigin);
    if (value >= MIN_EXCEL_DAY) {
      this.context.assumed.add(
        'date_origin',
        'excel',
        "Dates from 36,526 to 80,000 are read as a spreadsheet's day numbers.",
      );
      return parseNumericTime(value);
    }
    if (value < MIN_AMBIGUOUS_DAY) return Number.NaN;
    const [unixDate, excelDate] = DATE_ORIGINS.map((origin) =>
      formatTimeLabel(new Date(convertDayNumber(value, origin))),
    );
    const message = `is ${value}. Add \`date_origin=unix\` if that is ${unixDate} (days since 1970), or \`date_origin=excel\` if it is ${excelDate} (a spreadsheet's day number).`;
    throw this.location.createAmbiguityError('ambiguous_date', row, message, 'date_origin', [...DATE_ORIGINS]);
  }

  #convert(rawValue: unknown, row: number, bufferIndex: number): number {
    const text = typeof rawValue === 'string' ? rawValue.trim() : undefined;
    if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return this.recordMissing();
    if (text !== undefined && (text === '' || isMissingMarker(text))) return this.recordMissing();
    let time = Number.NaN;
    if (rawValue instanceof Date) time = toEpochMilliseconds(rawValue);
    else if (text !== undefined && !isNumeral(text)) time = this.#parseText(text, row, bufferIndex);
    else if (typeof rawValue !== 'object') time = this.fromNumber(Number(rawValue), row);
    if (Math.abs(time) < YEAR_10000) return time;
    const order = this.#order ? ` in the order ${this.#order} of this column` : '';
    const message = `is ${quoteValue(rawValue)}, which is not a date${order}. Write it as 2026-04-03 or 2026-04-03T09:30:00Z, or as seconds since 1970.`;
    throw this.location.createError('not_a_time', row, message);
  }

  #parseText(text: string, row: number, bufferIndex: number): number {
    const iso = parseIsoTimestamp(text);
    if (!Number.isNaN(iso)) return iso;
    const useCache = this.#cache.size < MAX_CACHED_DATES;
    let date = useCache ? this.#cache.get(text) : undefined;
    if (date === undefined) {
      date = parseDateText(text);
      if (useCache) this.#cache.set(copyString(text), date);
    }
    if (typeof date === 'number') return date;
    if (!this.#order && Number.isNaN(date.dmy) !== Number.isNaN(date.mdy)) {
      this.#setDateOrder(Number.isNaN(date.mdy) ? 'dmy' : 'mdy');
    }
    if (this.#order) return date[this.#order];
    if (date.dmy !== date.mdy) {
      this.#firstAmbiguous ??= { row, text };
      this.#pendingDayFirst.push(bufferIndex, date.dmy);
    }
    return date.mdy;
  }

  #setDateOrder(order: 'dmy' | 'mdy'): void {
    const pending = this.#pendingDayFirst;
    if (order === 'dmy') for (let i = 0; i < pending.length; i += 2) this.values[pending[i]] = pending[i + 1];
    this.#order = order;
    this.#pendingDayFirst = [];
    this.#firstAmbiguous = undefined;
  }
}

/** Whether a value is a date, typed or as text; undefined if it is missing. */
export function isDate(rawValue: unknown): boolean | undefined {
  if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return undefined;
  if (typeof rawValue !== 'string') return rawValue instanceof Date;
  const text = rawValue.trim();
  if (text === '' || isMissingMarker(text)) return undefined;
  // 2026.5 is a number, and 1.2.10 a version.
  if (/^\d+\.\d+$|^\d\.\d\d?\.\d\d$/.test(text)) return false;
  const date = Number.isNaN(parseIsoTimestamp(text)) ? parseDateText(text) : 0;
  return !(typeof date === 'number' ? [date] : Object.values(date)).every(Number.isNaN);
}

export class OrderDecoder extends TimeDecoder {
  protected fromNumber(value: number): number {
    // A value too large for a step count is a time in microseconds or nanoseconds.
    return Math.abs(value) < 1e14 ? value : parseNumericTime(value);
  }
}
