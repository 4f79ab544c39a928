// Parses dates as people, databases and spreadsheets write them. `Date.parse` guesses and accepts 31 April; date-fns
// and Luxon need the pattern in advance, and drop microseconds.
import { DAY } from '../../../core/durations.ts';
import type { DateOrigin } from '../../source.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const ISO_IN_UTC = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|\+00(?::00)?| UTC)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const TIME_OF_DAY =
  /(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/年]|\. ?)(\d\d?)(?:月|(?:[-/月]|\. ?)(\d\d?)[日.]?)?$/;
const QUARTER = /^(\d{4})[- ]?q([1-4])$/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})$/;

function toUtcMidnight(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 100 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year, month, 1));
  return exists ? time : Number.NaN;
}

/** Two digits are 1969 to 2068, as in POSIX. */
const parseYear = (digits: string) => Number(digits) + (digits.length > 2 ? 0 : Number(digits) < 69 ? 2000 : 1900);

const parseMonthName = (name: string) => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

function parseTimeOfDay([
  ,
  hours,
  minutes,
  seconds = '0',
  meridiem,
  sign,
  zoneHours,
  zoneMinutes = '0',
]: string[]): number {
  const hour = meridiem ? (Number(hours) % 12) + (meridiem === 'p' ? 12 : 0) : Number(hours);
  const second = Number(seconds.replace(',', '.'));
  if (Number(hours) > (meridiem ? 12 : 23) || Number(minutes) > 59 || second >= 61) return Number.NaN;
  const offset = sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes)) : 0;
  return (hour * 60 + Number(minutes) - offset) * 60_000 + Math.floor(second * 1e6 + 1e-4) / 1000;
}

/** The most recently parsed day, since log rows are in time order. */
const cachedDay = { digits: -1, midnight: 0 };

const readDigit = (text: string, at: number) => text.charCodeAt(at) - 0x30;
const readTwoDigits = (text: string, at: number) => 10 * readDigit(text, at) + readDigit(text, at + 1);

/** The fast path for UTC timestamps from logs and warehouses. Returns NaN for any other text. */
export function parseIsoTimestamp(text: string): number {
  if (!ISO_IN_UTC.test(text)) return Number.NaN;
  const [year, month, day] = [
    100 * readTwoDigits(text, 0) + readTwoDigits(text, 2),
    readTwoDigits(text, 5),
    readTwoDigits(text, 8),
  ];
  const digits = (year * 100 + month) * 100 + day;
  if (digits !== cachedDay.digits) {
    cachedDay.digits = digits;
    cachedDay.midnight = toUtcMidnight(year, month, day);
  }
  const seconds = (readTwoDigits(text, 11) * 60 + readTwoDigits(text, 14)) * 60 + readTwoDigits(text, 17);
  let microseconds = 0;
  if (text[19] === '.') {
    for (let at = 20, unit = 1e5; unit >= 1 && readDigit(text, at) >>> 0 <= 9 && at < text.length; at++, unit /= 10) {
      microseconds += unit * readDigit(text, at);
    }
  }
  return cachedDay.midnight + (1e6 * seconds + microseconds) / 1000;
}

/** A Parquet or Arrow timestamp with sub-millisecond precision. */
class NanosecondDate extends Date {
  /** Nanoseconds after the millisecond. */
  nanoseconds = 0;
}

/** `units` counts from 1970, with `perMillisecond` units in a millisecond. */
export function createDateFromUnits(units: bigint, perMillisecond: bigint): Date {
  const rest = ((units % perMillisecond) + perMillisecond) % perMillisecond;
  const milliseconds = Number((units - rest) / perMillisecond);
  if (rest === 0n) return new Date(milliseconds);
  return Object.assign(new NanosecondDate(milliseconds), { nanoseconds: Number((rest * 1_000_000n) / perMillisecond) });
}

const getNanoseconds = (date: Date) => (date instanceof NanosecondDate ? date.nanoseconds : 0);

export const toEpochMilliseconds = (date: Date) => date.getTime() + Math.floor(getNanoseconds(date) / 1000) / 1000;

/** Uses three, six or nine decimals, as needed. */
export const formatIsoTimestamp = (date: Date, nanoseconds = getNanoseconds(date)) =>
  `${date.toISOString().slice(0, -1)}${String(nanoseconds)
    .padStart(6, '0')
    .replace(/(?:000)+$/, '')}Z`;

/** Formats a time as a label: in UTC, and as the date alone at midnight. */
export const formatTimeLabel = (date: Date, nanoseconds?: number) =>
  formatIsoTimestamp(date, nanoseconds).replace('T00:00:00.000Z', '');

/** Rewrites a UTC timestamp as the label that a Parquet timestamp gets. Other text is unchanged. */
export function normalizeTimestampText(text: string): string {
  const time = parseIsoTimestamp(text);
  if (Number.isNaN(time)) return text;
  const subMillisecondDigits = /\.\d{3}(\d+)/.exec(text)?.[1] ?? '';
  return formatTimeLabel(new Date(Math.floor(time)), Number(subMillisecondDigits.padEnd(6, '0')));
}

/**
 * Milliseconds since 1970, or NaN. Returns both candidates if the day and month are ambiguous. The default zone is UTC.
 */
export function parseDateText(rawText: string): number | { dmy: number; mdy: number } {
  if (rawText.length > 64) return Number.NaN;
  const text = rawText.toLowerCase().replace(/\s/g, ' ').replace(WEEKDAY, '');
  const timeMatch = TIME_OF_DAY.exec(text);
  const date = timeMatch ? text.slice(0, timeMatch.index) : text;
  const time = timeMatch ? parseTimeOfDay(timeMatch) : 0;
  let parts = YEAR_FIRST.exec(date);
  if (parts) return toUtcMidnight(Number(parts[1]), Number(parts[2]), Number(parts[3] ?? 1)) + time;
  parts = QUARTER.exec(date);
  if (parts) return toUtcMidnight(Number(parts[1]), 3 * Number(parts[2]) - 2, 1) + time;
  parts = DAY_THEN_NAME.exec(date);
  if (parts) return toUtcMidnight(parseYear(parts[3]), parseMonthName(parts[2]), Number(parts[1])) + time;
  parts = NAME_THEN_DAY.exec(date);
  if (parts) return toUtcMidnight(Number(parts[3]), parseMonthName(parts[1]), Number(parts[2] ?? 1)) + time;
  parts = YEAR_LAST.exec(date);
  if (!parts) return Number.NaN;
  const [first, second, year] = [Number(parts[1]), Number(parts[3]), parseYear(parts[4])];
  const dmy = toUtcMidnight(year, second, first) + time;
  // No country that writes dates with points puts the month first.
  return parts[2].startsWith('.') ? dmy : { dmy, mdy: toUtcMidnight(year, first, second) + time };
}

/** A spreadsheet's day number of 1970-01-01. */
const EXCEL_DAY_OF_EPOCH = 25_569;
/** Below 2000-01-01, a spreadsheet's day number is as plausible as a count of days since 1970, which is 2070 there. */
export const MIN_EXCEL_DAY = 36_526;
export const MAX_DAY_NUMBER = 80_000;

export const convertDayNumber = (days: number, origin: DateOrigin) =>
  Math.round((origin === 'excel' ? days - EXCEL_DAY_OF_EPOCH : days) * DAY);

/**
 * Converts a number to a time, inferring the unit from its magnitude: a spreadsheet day number (2000 to 2119),
 * 20260403, or seconds, milliseconds, microseconds or nanoseconds since 1970 (1973 to 5138). Other numbers are NaN.
 */
export function parseNumericTime(value: number): number {
  if (value >= MIN_EXCEL_DAY && value < MAX_DAY_NUMBER) return convertDayNumber(value, 'excel');
  if (value < 1e8) {
    if (value < 19_000_101 || value > 21_991_231 || !Number.isInteger(value)) return Number.NaN;
    return toUtcMidnight(Math.floor(value / 10_000), Math.floor(value / 100) % 100, value % 100);
  }
  return (
    Math.round(value < 1e11 ? value * 1e6 : value < 1e14 ? value * 1e3 : value < 1e17 ? value : value / 1e3) / 1000
  );
}
