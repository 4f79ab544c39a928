// The differences between SQL engines. User-supplied names and values reach SQL only through this module.

import { quoteValue } from '../core/messages.ts';
import { createInvalidParameterError } from '../core/problem.ts';

/** A branch of a CASE expression. Both parts must compile for a column of any type. */
export type Branch = [condition: string, value: string];

export interface Dialect {
  identifier(name: string): string;
  /** For a name that was written in quotes, if `identifier` changes case. */
  exactIdentifier?(name: string): string;
  string(text: string): string;
  /** Casts a number or a numeral to a double. */
  double(value: string): string;
  /** A double from a numeric or text column, if casting its text would lose digits. */
  exactDouble?(column: string): string;
  text(value: string): string;
  /** Casts a label for the engine's clients, if they would format it differently. */
  label?(value: string): string;
  /** Whether all of `text` matches the regular expression `pattern`, which has no anchors. */
  matches(text: string, pattern: string): string;
  /** Microseconds since 1970 from `2026-04-03` or `2026-04-03 09:30:00.5`, in UTC whatever the session's time zone. */
  utcMicroseconds(text: string): string;
  /** Columns that become a double without the general parser: for speed, or because their text loses digits. */
  nativeNumbers(column: string): Branch[];
  /** The same for microseconds since 1970. The text of a timestamp may depend on the session. */
  nativeTimes(column: string): Branch[];
  /** Whether the column is of a type whose integers are not written as plain digits, such as 1.0E7 or 1.00. */
  isFractionalType?(column: string): string;
  /** Whether the column is of a timestamp type that identifies an instant. */
  isZonedType?(column: string): string;
  approximateMedian(value: string): string;
  /** Whether NOT MATERIALIZED makes the engine re-evaluate a common table expression instead of storing it. */
  supportsNotMaterialized?: true;
  /** A clause that stops the engine from inlining a step's expressions at each use. */
  optimizationFence?: string;
}

const quoteIdentifier = (name: string) => `"${name.replaceAll('"', '""')}"`;
const quoteStandardString = (text: string) => `'${text.replaceAll("'", "''")}'`;
const ESCAPES: Record<string, string> = { '\\': '\\\\', "'": "\\'", '`': '\\u0060', '\n': '\\n', '\r': '\\r' };
const createBackslashQuoter = (quote: string) => (text: string) =>
  quote + text.replace(quote === '`' ? /[\\`\n\r]/g : /[\\'\n\r]/g, (mark) => ESCAPES[mark]) + quote;
const createCast = (type: string) => (value: string) => `CAST(${value} AS ${type})`;

const wrapInAnchors = (pattern: string) => `^(${pattern})$`;
const quotePostgresString = (text: string) =>
  // An E string is parsed the same for any value of standard_conforming_strings.
  text.includes('\\') ? `E${quoteStandardString(text.replaceAll('\\', '\\\\'))}` : quoteStandardString(text);
const isPostgresType = (column: string, types: string) =>
  `PG_TYPEOF(${column}) IN (${types
    .split(',')
    .map((type) => `CAST('${type}' AS REGTYPE)`)
    .join(', ')})`;
const getSnowflakeType = (column: string) => `TYPEOF(TO_VARIANT(${column}))`;
const convertVariant = (column: string) => `CAST(TO_VARIANT(${column}) AS DOUBLE)`;
const isFractionalByName = (column: string) =>
  `(TYPEOF(${column}) IN ('double', 'float', 'real') OR TYPEOF(${column}) LIKE 'decimal%')`;

export const dialects = {
  duckdb: {
    identifier: quoteIdentifier,
    string: quoteStandardString,
    text: createCast('VARCHAR'),
    double: createCast('DOUBLE'),
    matches: (text, pattern) => `REGEXP_FULL_MATCH(${text}, ${quoteStandardString(pattern)})`,
    utcMicroseconds: (text) => `EPOCH_US(CAST(${text} AS TIMESTAMP))`,
    // TYPEOF is folded when the query is planned, so a typed column costs one cast.
    nativeNumbers(column) {
      const text = `CAST(${column} AS VARCHAR)`;
      const startsWithDigit = `(${text} >= '0' AND ${text} < ':' OR ${text} >= '-0' AND ${text} < '-:')`;
      return [
        [
          `REGEXP_MATCHES(TYPEOF(${column}), '^(BOOLEAN|DOUBLE|FLOAT|DECIMAL.*\\)|[A-Z]*INT|U?INTEGER)$')`,
          `TRY_CAST(${column} AS DOUBLE)`,
        ],
        // Binary and zero-inflated columns are mostly these values, and an equality test costs less than the guarded cast.
        [`${text} = '0'`, '0e0'],
        [`${text} = '1'`, '1e0'],
        [`${text} = '0.0'`, '0e0'],
        // The cast accepts 1_000, which is not a number.
        [
          `${startsWithDigit} AND NOT CONTAINS(${text}, '_')`,
          `COALESCE(TRY_CAST(${text} AS DOUBLE), CAST('Infinity' AS DOUBLE))`,
        ],
      ];
    },
    nativeTimes: (column) => [
      [`TYPEOF(${column}) = 'TIMESTAMP WITH TIME ZONE'`, `EPOCH_US(TRY_CAST(${column} AS TIMESTAMPTZ))`],
      [
        `TYPEOF(${column}) = 'DATE' OR TYPEOF(${column}) LIKE 'TIMESTAMP%'`,
        `EPOCH_US(TRY_CAST(${column} AS TIMESTAMP))`,
      ],
    ],
    isFractionalType: (column) => `TYPEOF(${column}) LIKE 'DECIMAL%'`,
    isZonedType: (column) => `TYPEOF(${column}) = 'TIMESTAMP WITH TIME ZONE'`,
    approximateMedian: (value) => `APPROX_QUANTILE(${value}, 0.5)`,
    supportsNotMaterialized: true,
  },
  postgres: {
    identifier: quoteIdentifier,
    string: quotePostgresString,
    text: createCast('TEXT'),
    // psql would write a boolean as t or f.
    label: createCast('TEXT'),
    double: createCast('DOUBLE PRECISION'),
    matches: (text, pattern) => `${text} ~ ${quotePostgresString(wrapInAnchors(pattern))}`,
    utcMicroseconds: (text) => `1000000 * EXTRACT(EPOCH FROM CAST(${text} AS TIMESTAMP))`,
    // Via text, because a boolean has no cast to a double.
    nativeNumbers: (column) => [
      [
        isPostgresType(column, 'float8,float4,numeric,int8,int4,int2'),
        `CAST(CAST(${column} AS TEXT) AS DOUBLE PRECISION)`,
      ],
    ],
    nativeTimes: (column) =>
      [
        ['timestamp,date', 'TIMESTAMP'],
        ['timestamptz', 'TIMESTAMPTZ'],
      ].map(([types, type]) => [
        isPostgresType(column, types),
        `1000000 * EXTRACT(EPOCH FROM CAST(CAST(${column} AS TEXT) AS ${type}))`,
      ]),
    isFractionalType: (column) => isPostgresType(column, 'numeric'),
    isZonedType: (column) => isPostgresType(column, 'timestamptz'),
    approximateMedian: (value) => `PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY ${value})`,
    optimizationFence: 'OFFSET 0',
  },
  spark: {
    identifier: (name) => `\`${name.replaceAll('`', '``')}\``,
    string: createBackslashQuoter("'"),
    text: createCast('STRING'),
    approximateMedian: (value) => `PERCENTILE_APPROX(${value}, 0.5)`,
    double: createCast('DOUBLE'),
    matches: (text, pattern) => `${text} RLIKE ${createBackslashQuoter("'")(wrapInAnchors(pattern))}`,
    utcMicroseconds: (text) => `UNIX_MICROS(CAST(CAST(CAST(${text} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP))`,
    nativeNumbers: (column) => [
      [
        `TYPEOF(${column}) IN ('double', 'float', 'bigint', 'int', 'smallint', 'tinyint', 'boolean')`,
        `CAST(${column} AS DOUBLE)`,
      ],
    ],
    nativeTimes: (column) => [[`TYPEOF(${column}) = 'timestamp'`, `UNIX_MICROS(CAST(${column} AS TIMESTAMP))`]],
    isFractionalType: isFractionalByName,
    isZonedType: (column) => `TYPEOF(${column}) = 'timestamp'`,
  },
  trino: {
    identifier: quoteIdentifier,
    string: quoteStandardString,
    text: createCast('VARCHAR'),
    double: createCast('DOUBLE'),
    matches: (text, pattern) => `REGEXP_LIKE(${text}, ${quoteStandardString(wrapInAnchors(pattern))})`,
    utcMicroseconds: (text) => `ROUND(1e6 * TO_UNIXTIME(WITH_TIMEZONE(CAST(${text} AS TIMESTAMP(6)), 'UTC')))`,
    nativeNumbers: (column) => [
      [
        `TYPEOF(${column}) IN ('double', 'real', 'bigint', 'integer', 'smallint', 'tinyint', 'boolean')`,
        `CAST(${column} AS DOUBLE)`,
      ],
    ],
    nativeTimes: (column) => [
      [
        `TYPEOF(${column}) LIKE 'timestamp%zone'`,
        `ROUND(1e6 * TO_UNIXTIME(CAST(CAST(${column} AS VARCHAR) AS TIMESTAMP(6) WITH TIME ZONE)))`,
      ],
    ],
    isFractionalType: isFractionalByName,
    isZonedType: (column) => `TYPEOF(${column}) LIKE 'timestamp%zone'`,
    approximateMedian: (value) => `APPROX_PERCENTILE(${value}, 0.5)`,
  },
  bigquery: {
    identifier: createBackslashQuoter('`'),
    string: createBackslashQuoter("'"),
    text: createCast('STRING'),
    double: createCast('FLOAT64'),
    matches: (text, pattern) => `REGEXP_CONTAINS(${text}, ${createBackslashQuoter("'")(wrapInAnchors(pattern))})`,
    utcMicroseconds: (text) => `UNIX_MICROS(TIMESTAMP(${text}, 'UTC'))`,
    // Every type's text is exact, and the same in every session.
    nativeNumbers: () => [],
    nativeTimes: () => [],
    approximateMedian: (value) => `APPROX_QUANTILES(${value}, 1000)[OFFSET(500)]`,
  },
  snowflake: {
    // Snowflake stores an unquoted name in upper case. A name that the request puts in double quotes keeps its case.
    identifier: (name) =>
      /^"[^"]+"$/.test(name) ? name : quoteIdentifier(/^[a-z_][a-z\d_]*$/.test(name) ? name.toUpperCase() : name),
    exactIdentifier: quoteIdentifier,
    string: createBackslashQuoter("'"),
    text: createCast('VARCHAR'),
    approximateMedian: (value) => `APPROX_PERCENTILE(${value}, 0.5)`,
    double: createCast('DOUBLE'),
    matches: (text, pattern) => `REGEXP_LIKE(${text}, ${createBackslashQuoter("'")(pattern)})`,
    utcMicroseconds: (text) => `DATE_PART(EPOCH_MICROSECOND, CAST(${text} AS TIMESTAMP_NTZ))`,
    // The text of a FLOAT keeps about ten digits. A VARIANT keeps all, and compiles for every type.
    exactDouble: convertVariant,
    nativeNumbers: (column) => [
      [`${getSnowflakeType(column)} IN ('DOUBLE', 'DECIMAL', 'INTEGER')`, convertVariant(column)],
    ],
    nativeTimes: (column) =>
      ['TIMESTAMP_TZ', 'TIMESTAMP_LTZ', 'TIMESTAMP_NTZ', 'DATE'].map((type) => {
        const value = `AS_${type}(TO_VARIANT(${column}))`;
        return [
          `${getSnowflakeType(column)} = '${type}'`,
          `DATE_PART(EPOCH_MICROSECOND, ${type === 'DATE' ? `CAST(${value} AS TIMESTAMP_NTZ)` : value})`,
        ];
      }),
    isFractionalType: (column) => `${getSnowflakeType(column)} IN ('DOUBLE', 'DECIMAL')`,
    isZonedType: (column) => `${getSnowflakeType(column)} IN ('TIMESTAMP_TZ', 'TIMESTAMP_LTZ')`,
  },
} satisfies Record<string, Dialect>;

export type DialectName = keyof typeof dialects;
export const dialectNames = Object.keys(dialects) as DialectName[];

/** With an exponent every engine reads a double, where some would read a decimal. */
export const formatNumberLiteral = (value: number) =>
  value < 0 ? `(${value.toExponential()})` : value.toExponential();

const NAME_PART = /"((?:[^"]|"")+)"|`([^`]+)`|([^."`]+)/g;

/** Formats a FROM item: a name, whose dotted parts are quoted, or the caller's query in parentheses. */
export function formatRelation(table: string, dialect: Dialect): string {
  const trimmed = table.trim();
  if (/^\(.*\)$/s.test(trimmed)) return `${trimmed} AS holdout_source`;
  const parts = Array.from(trimmed.matchAll(NAME_PART));
  if (parts.map(([match]) => match).join('.') === trimmed && parts.length > 0 && !/^(?:select|with)\s/i.test(trimmed)) {
    const { identifier, exactIdentifier = identifier } = dialect;
    return parts
      .map(([, doubleQuoted, backtickQuoted, plain]) =>
        plain ? identifier(plain) : exactIdentifier(doubleQuoted?.replaceAll('""', '"') ?? backtickQuoted),
      )
      .join('.');
  }
  const detail = `\`table\` is ${quoteValue(table)}. Give a name such as schema.table, or a query in parentheses.`;
  throw createInvalidParameterError('table', detail);
}
