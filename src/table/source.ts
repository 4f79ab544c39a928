// The interface between a file format and the table layer.
import type { Assumptions } from '../core/assumptions.ts';
import type { Limits } from '../core/resources/limits.ts';

/** Part of a column: numbers, strings, booleans, bigints, dates, null, or lists and objects of them. */
export type RawValues = ArrayLike<unknown>;

/** An array, typed or not. */
export const isArrayValue = (value: unknown): value is RawValues => Array.isArray(value) || ArrayBuffer.isView(value);

/** Unwraps a single-item list. An empty list becomes undefined (missing). */
export const unwrapSingleton = (rawValue: unknown): unknown =>
  isArrayValue(rawValue) && rawValue.length <= 1 ? unwrapSingleton(rawValue[0]) : rawValue;

/** The next `n` rows of the requested columns. It is valid until the next chunk is requested. */
export interface Chunk {
  n: number;
  columns: RawValues[];
}

export type DecimalMark = '.' | ',';

export const DATE_ORIGINS = ['unix', 'excel'] as const;
export type DateOrigin = (typeof DATE_ORIGINS)[number];

/** The row count of a column's sample. */
export const SAMPLE_ROWS = 100;

/** How numbers and dates are written, if the request or the file format specifies it. */
export interface ValueFormat {
  decimal?: DecimalMark;
  dateOrder?: 'dmy' | 'mdy';
  /** The epoch of dates that are written as day numbers. */
  dateOrigin?: DateOrigin;
  /** The CSV delimiter. Spreadsheets use semicolons in locales with a decimal comma. */
  delimiter?: string;
}

export type ColumnPredicate = (columnIndex: number) => boolean;

export interface TableSource {
  readonly columnNames: readonly string[];
  /** Undefined for streaming formats. */
  readonly rowCount?: number;
  /** An estimate for streaming formats, used to preallocate columns. */
  readonly expectedRows?: number;
  /** Set for CSV, where every value is a string. */
  readonly delimiter?: string;
  /** Columns are stored separately, so `chunks` may be called again for other columns. */
  readonly columnar?: boolean;
  /** Appended to the error for an unknown column. */
  readonly hint?: string;
  /** The first values of a column. Call it before `chunks`; it does not consume a stream. */
  sample(columnIndex: number): RawValues;
  /** Whether the `Date` values of a column were stored without a time zone. */
  isLocalTime?(columnIndex: number): boolean;
  /** Values of a column that the file's metadata gives, so that no page is decoded for them. */
  getExtremes?(columnIndex: number): RawValues;
  /** Yields the columns at these distinct indices. */
  chunks(columnIndices: number[], isNeeded?: ColumnPredicate): AsyncIterable<Chunk> | Iterable<Chunk>;
  /** The 1-based line on which a row that was already read begins. */
  getLineNumber?(row: number): number | undefined;
  /** Frees the input bytes after the last row, so that the computation can use the memory. */
  close?(): void;
}

/** Column names for a table that has no header. */
export interface HeaderlessColumns {
  /** For whitespace-delimited text without a header, such as TREC files. */
  columns?: readonly string[];
  /** For `{outer: {inner: value}}`, which has one row per value. */
  nested?: readonly [string, string, string];
}

export interface SourceOptions extends HeaderlessColumns {
  /** The parameter that holds the table, for errors. */
  parameter: string;
  limits: Limits;
  assumed: Assumptions;
  /** The number of files in the request. */
  files?: number;
  charset?: string;
  /** In bytes, if known. */
  size?: number;
  /** The path to the rows of a JSON document. */
  records?: string;
  sheet?: string;
  quoting?: Quoting;
  /** The header's row in CSV or a sheet, counting from 1 and including empty rows. */
  headerRow?: number;
  /** How to handle a later row that equals the header. */
  repeatedHeaders?: 'skip' | 'keep';
}

export const QUOTING_MODES = ['double', 'backslash', 'none'] as const;
export type Quoting = (typeof QUOTING_MODES)[number];

/** A byte stream. Each block is valid until the next is requested. */
export type ByteBlocks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Extrapolates the row count of a stream of `size` bytes from `rows` rows in its first `length` bytes. */
export const estimateRowCount = (rows: number, length: number, size = 0) =>
  Math.max(rows, Math.ceil((1.03 * rows * size) / Math.max(length, 1)));
