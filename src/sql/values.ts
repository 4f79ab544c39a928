// SQL expressions that parse a column of any type by the rules of `table/columns`. They cover the common formats, and
// evaluate to a sentinel for every other value, which the caller must count and reject. Select a `parse...` expression
// in a separate step and test the resulting column, so that the engine parses each value once.
import { type Branch, type Dialect, formatNumberLiteral } from './dialects.ts';

/** The marks of `isMissingMarker`, and the empty string. */
const MISSING_MARKS = ['', 'NA', 'N/A', '#N/A', 'n/a', 'NaN', 'nan', '<NA>', 'NaT', 'NULL', 'null', '\\N', '#NV'];
const UNREADABLE_ID = "'NA'";

const NUMERAL = '[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]{1,3})?';
/** Contains a digit and no punctuation of a float, so it is not padded, not a missing mark and not a float. */
const PLAIN_ID = '[A-Za-z_-]*[0-9][0-9A-Za-z_-]*';
const WHITESPACE = '[\\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]';
const CLOCK = '[T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?';
const ZONE = '(Z| UTC|[+-][01][0-9](:[0-5][0-9])?)';

/** Matches only dates that exist, because PostgreSQL has no TRY_CAST and would abort the query on 30 February. */
function createDatePattern(separator: string): string {
  const monthAndDay = '(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31';
  const leapYear = '(19|2[01])(0[48]|[2468][048]|[13579][26])|2000';
  return `((19|2[01])[0-9][0-9]_(${monthAndDay})|(${leapYear})_02_29)`.replace(/_|(?<=\))-/g, separator);
}

function selectBranch(branches: readonly Branch[], fallback: string): string {
  return `CASE ${branches.map(([condition, value]) => `WHEN ${condition} THEN ${value}`).join(' ')} ELSE ${fallback} END`;
}

const getInfinity = ({ double }: Dialect) => double("'Infinity'");
const trimText = ({ text }: Dialect, column: string) => `TRIM(${text(column)})`;
const isMissingText = ({ string }: Dialect, text: string) => `${text} IN (${MISSING_MARKS.map(string).join(', ')})`;

/** A double from a column whose text is a numeral. */
const convertNumeral = (dialect: Dialect, column: string) =>
  dialect.exactDouble?.(column) ?? dialect.double(dialect.text(column));

/** A double: null or NaN if missing, infinite if unreadable. Reads numerals, booleans, yes and no, and missing marks. */
export function parseNumber(dialect: Dialect, column: string): string {
  const text = trimText(dialect, column);
  return selectBranch(
    [
      ...dialect.nativeNumbers(column),
      [dialect.matches(text, NUMERAL), dialect.double(text)],
      [`${column} IS NULL OR ${isMissingText(dialect, text)}`, 'NULL'],
      [`LOWER(${text}) IN ('true', 'yes', 'y', 't')`, '1e0'],
      [`LOWER(${text}) IN ('false', 'no', 'n', 'f')`, '0e0'],
    ],
    getInfinity(dialect),
  );
}

/** The value of a column that `parseNumber` or `parseTime` produced: null if it is missing or unreadable. */
export const filterFinite = (dialect: Dialect, parsed: string) =>
  `CASE WHEN ABS(${parsed}) < ${getInfinity(dialect)} THEN ${parsed} END`;

/** A condition on a column that `parseNumber` or `parseTime` produced. It is null for a missing value. */
export const isUnreadable = (dialect: Dialect, parsed: string) => `ABS(${parsed}) = ${getInfinity(dialect)}`;

/**
 * Text without surrounding spaces, or null if that is empty. It has no sentinel: the query returns each distinct text
 * for the label decoder to normalise, so the caller must allow for two texts that are one label, and for missing marks.
 */
export function parseLabel(dialect: Dialect, column: string): string {
  const text = dialect.text(column);
  // TRIM copies every value, which costs more than the tests.
  return `CASE WHEN ${text} = '' OR ${text} LIKE ' %' OR ${text} LIKE '% ' THEN NULLIF(TRIM(${text}), '') ELSE ${text} END`;
}

/**
 * Text that is equal for equal ids, or null if missing. 7, "7", " 7" and 7.0 are one id, as in CSV. A missing mark is
 * unreadable, because only the whole column decides whether it is an id. With `isVerbatim`, text that CSV rules would
 * change is unreadable too: Parquet keeps it as it is.
 */
export function parseId(dialect: Dialect, column: string, isVerbatim = false): string {
  const { matches, text: toText, isFractionalType } = dialect;
  const [raw, text, number] = [toText(column), trimText(dialect, column), convertNumeral(dialect, column)];
  const formatInteger = (value: string) =>
    selectBranch(
      [
        [
          `${value} = FLOOR(${value}) AND ABS(${value}) < ${formatNumberLiteral(2 ** 53)}`,
          toText(`CAST(${value} AS BIGINT)`),
        ],
      ],
      UNREADABLE_ID,
    );
  const isNativeNumber = dialect.nativeNumbers(column)[0]?.[0] ?? 'FALSE';
  const isFloat = matches(text, '-?((0|[1-9][0-9]*)[.]0|[1-9]([.][0-9]+)?e[+](0[5-9]|1[0-5]))');
  const branches: (Branch | false)[] = [
    [`${column} IS NULL`, 'NULL'],
    // Where the text of a float is rounded, it may look like a plain id.
    !!(dialect.exactDouble && isFractionalType) && [isFractionalType(column), formatInteger(number)],
    [matches(raw, PLAIN_ID), raw],
    isVerbatim && [`NOT (${isNativeNumber}) AND (${raw} <> ${text} OR ${isFloat})`, UNREADABLE_ID],
    [`${text} = ''`, 'NULL'],
    [isMissingText(dialect, text), UNREADABLE_ID],
    [isFractionalType ? `${isFractionalType(column)} OR ${isFloat}` : isFloat, formatInteger(number)],
    // Other whitespace, a decimal comma, or digits lost to an exponent.
    [
      matches(text, `${WHITESPACE}(.|\\s)*|(.|\\s)*${WHITESPACE}|-?[0-9]+,0|-?[0-9]([.,][0-9]+)?[eE][+][0-9]+`),
      UNREADABLE_ID,
    ],
  ];
  return selectBranch(
    branches.filter((branch) => branch !== false),
    text,
  );
}

/** A condition on a column that `parseId` produced. It is null for a missing value. */
export const isUnreadableId = (parsed: string) => `${parsed} = ${UNREADABLE_ID}`;

/** Microseconds from ISO 8601 text that matches the date, `CLOCK` and `ZONE` patterns. */
function convertIsoText({ utcMicroseconds, double }: Dialect, text: string): string {
  const convertPrefix = (suffixLength: number) =>
    utcMicroseconds(`REPLACE(SUBSTR(${text}, 1, LENGTH(${text}) - ${suffixLength}), 'T', ' ')`);
  const sliceSuffix = (distance: number, length: number) =>
    `SUBSTR(${text}, LENGTH(${text}) - ${distance - 1}, ${length})`;
  const hasOffset = (length: number) => `LENGTH(${text}) > 19 AND ${sliceSuffix(length, 1)} IN ('+', '-')`;
  const minutes = double(`${sliceSuffix(6, 1)} || ${sliceSuffix(2, 2)}`);
  return selectBranch(
    [
      [`${text} LIKE '%Z'`, convertPrefix(1)],
      [`${text} LIKE '%C'`, convertPrefix(4)],
      [hasOffset(6), `${convertPrefix(6)} - 36e8 * ${double(sliceSuffix(6, 3))} - 6e7 * ${minutes}`],
      [hasOffset(3), `${convertPrefix(3)} - 36e8 * ${double(sliceSuffix(3, 3))}`],
    ],
    utcMicroseconds(`REPLACE(${text}, 'T', ' ')`),
  );
}

/** Microseconds from a number, by the ranges of `parseNumericTime`. A day number is unreadable, since it depends on `date_origin`. */
function convertEpoch(dialect: Dialect, value: string): string {
  const isBetween = (low: string, high: string) => `${value} >= ${low} AND ${value} < ${high}`;
  return selectBranch(
    [
      [isBetween('1e8', '1e11'), `ROUND(1e6 * ${value})`],
      [isBetween('1e11', '1e14'), `ROUND(1e3 * ${value})`],
      [isBetween('1e14', '1e17'), `ROUND(${value})`],
      [isBetween('1e17', '1e20'), `ROUND(${value} / 1e3)`],
    ],
    getInfinity(dialect),
  );
}

/**
 * Milliseconds since 1970 as a double: null if missing, infinite if unreadable. Reads dates and timestamps, ISO 8601
 * text, 20260403 and epoch numbers. A time without a zone is in UTC, whatever the session's time zone.
 */
export function parseTime(dialect: Dialect, column: string): string {
  const { matches, double, utcMicroseconds } = dialect;
  const text = trimText(dialect, column);
  const dashed = `SUBSTR(${text}, 1, 4) || '-' || SUBSTR(${text}, 5, 2) || '-' || SUBSTR(${text}, 7, 2)`;
  const microseconds = selectBranch(
    [
      ...dialect.nativeTimes(column),
      [matches(text, `${createDatePattern('-')}(${CLOCK}${ZONE}?)?`), convertIsoText(dialect, text)],
      [`${column} IS NULL OR ${isMissingText(dialect, text)}`, 'NULL'],
      [matches(text, createDatePattern('')), utcMicroseconds(dashed)],
      [matches(text, NUMERAL), convertEpoch(dialect, convertNumeral(dialect, column))],
    ],
    getInfinity(dialect),
  );
  return `${double(microseconds)} / 1e3`;
}

/**
 * How a value that `parseTime` can read is written: 0 for a date, 1 for a time of day without a zone, 2 for an
 * instant, and null if it is missing. With `isVerbatim` every date or timestamp type is an instant, as in Parquet.
 */
export function classifyTime(dialect: Dialect, column: string, isVerbatim = false): string {
  const text = trimText(dialect, column);
  const instantTypes = isVerbatim
    ? dialect.nativeTimes(column).map(([condition]) => condition)
    : [dialect.isZonedType?.(column) ?? []].flat();
  return selectBranch(
    [
      [`${column} IS NULL`, 'NULL'],
      ...instantTypes.map((condition): Branch => [condition, '2']),
      [`${text} LIKE '%Z'`, '2'],
      [dialect.matches(text, '.{13}:..:..([.][0-9]+)?'), '1'],
      [`${text} LIKE '____-__-__'`, '0'],
      [isMissingText(dialect, text), 'NULL'],
    ],
    '2',
  );
}
