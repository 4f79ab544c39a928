// Periods written as integers: 20251 for a quarter, 202501 for a month or an ISO week, and 20250131 for a day.
import { parseNumericTime } from './columns/parsing/dates.ts';
import { isMissingMarker } from './labels.ts';
import type { Table } from './types.ts';

const MIN_YEAR = 1900;
const MAX_YEAR = 2199;

/** Whether a code is a year times `base`, plus a period from 1 to `periodCount`. */
function isPeriodCode(code: number, base: number, periodCount: number): boolean {
  const [year, period] = [Math.floor(code / base), code % base];
  return Number.isInteger(code) && year >= MIN_YEAR && year <= MAX_YEAR && period >= 1 && period <= periodCount;
}

const isQuarterCode = (code: number) => isPeriodCode(code, 10, 4);
const isMonthCode = (code: number) => isPeriodCode(code, 100, 12);
const isWeekCode = (code: number) => isPeriodCode(code, 100, 53);
const isDayCode = (code: number) => isPeriodCode(code, 10_000, 1231) && !Number.isNaN(parseNumericTime(code));

/** Calendars differ in which years have 53 weeks, so a year has that many if `codes` include its week 53. */
function createWeekDecoder(codes: Float64Array): (code: number) => number {
  const longYearEnds = [...new Set(codes.filter((code) => code % 100 === 53))];
  return (code) =>
    52 * Math.floor(code / 100) + (code % 100) + longYearEnds.filter((end) => end < code - (code % 100)).length;
}

/**
 * If every value is a code of one kind, a function under which the distance between two codes is proportional to time:
 * it gives a count of periods or, for days, milliseconds.
 */
export function createPeriodDecoder(codes: Float64Array): ((code: number) => number) | undefined {
  if (codes.every(isQuarterCode)) return (code) => 4 * Math.floor(code / 10) + (code % 10);
  if (codes.every(isMonthCode)) return (code) => 12 * Math.floor(code / 100) + (code % 100);
  if (codes.every(isWeekCode)) return createWeekDecoder(codes);
  return codes.every(isDayCode) ? parseNumericTime : undefined;
}

/** The columns whose sampled values are month or day codes. Other codes are indistinguishable from ordinary numbers. */
export function findPeriodColumns(table: Table): string[] {
  const { columnNames } = table;
  return columnNames.filter((name) => {
    if (columnNames.indexOf(name) !== columnNames.lastIndexOf(name)) return false;
    const texts = table
      .sample(name)
      .map((rawValue) => (typeof rawValue === 'object' ? '' : String(rawValue ?? '').trim()));
    const codes = texts.filter((text) => text !== '' && !isMissingMarker(text)).map(Number);
    return codes.length > 0 && (codes.every(isMonthCode) || codes.every(isDayCode));
  });
}

/** The columns that may order the rows in time. A period code beside a date is usually just that date's month. */
export function findTimeColumns(table: Table): string[] {
  const dates = table.findDateColumns();
  return dates.length > 0 ? dates : findPeriodColumns(table);
}
