import type { Limits } from '../core/resources/limits.ts';

/** A class, variant or slice name after normalising: `1`, `"1.0"`, `true` and `"TRUE"` are all the number 1. */
export type Label = number | string;

/** A column parameter: its values in an array, typed or not, or the name of a column of a table. */
export type ColumnSource = string | readonly unknown[];

/** One index into a column of lists, which all have this length. */
export interface ListItem {
  column: string;
  index: number;
  length: number;
}

export type RoleSource = ColumnSource | ListItem;

/** Finite numbers. NaN marks a missing value, and appears only in a role that keeps them. */
export interface NumberColumn {
  kind: 'number';
  values: Float64Array;
}

/** Codes into `levels`, which are sorted (numbers first) and all in use. -1 marks a missing value that was kept. */
export interface LabelColumn {
  kind: 'label';
  codes: Int32Array;
  levels: Label[];
  /** Every value so far was true, false or missing. */
  boolean?: boolean;
}

/** Ids compared as text, coded 0 to `size` - 1 in order of first appearance. There may be a million, so no array of strings is held. */
export interface IdColumn {
  kind: 'id';
  codes: Int32Array;
  size: number;
  text(code: number): string;
  /** Each code's rank in sorted order: numeric if all ids are numbers, otherwise by code point. */
  ranks(): Int32Array;
  /** For each code, the code of the same id in another column, or -1. */
  codesIn(others: IdColumn): Int32Array;
  /** A column with the same ids and different rows. */
  withCodes(codes: Int32Array): IdColumn;
}

/** Row i lists the items from `starts[i]` up to `starts[i + 1]`, in the order written. None of them is missing. */
export interface ListColumn<Items extends LabelColumn | IdColumn = LabelColumn | IdColumn> {
  kind: 'list';
  starts: Int32Array;
  items: Items;
}

/** Ids as 52-bit hashes: several times faster to read, and safe where each id is compared with only a few others. */
export interface HashedIdColumn extends NumberColumn {
  text(row: number): string;
}

interface ColumnByKind {
  number: NumberColumn;
  /** Also pass or fail, and Inspect's C, P, I and N. */
  score: NumberColumn;
  /** Lists are for `read` only. A missing one that is kept is empty. */
  labelList: ListColumn<LabelColumn>;
  idList: ListColumn<IdColumn>;
  label: LabelColumn;
  id: IdColumn;
  /** For `read` only. */
  hashedId: HashedIdColumn;
  /** Milliseconds since 1970, UTC, with microseconds as their fraction. */
  time: NumberColumn;
  /** As `time`, but a number stays as it is, such as a year or a step. */
  order: NumberColumn;
  /** An integer hash, equal for equal values. */
  hash: NumberColumn;
  /** Numbers when every value is one, else labels. */
  mixed: NumberColumn | LabelColumn;
  /** As `mixed`, but a non-numeric value in a mostly numeric column is rejected. */
  auto: NumberColumn | LabelColumn;
}

export type ColumnKind = keyof ColumnByKind;
export type Column = NumberColumn | LabelColumn | IdColumn | ListColumn;

/** One column that an operation reads. */
export interface Role<Kind extends ColumnKind = ColumnKind> {
  /** The request parameter that errors name. */
  parameter: string;
  source: RoleSource;
  kind: Kind;
  /** Missing values stay in this column, marked, instead of refusing the request or dropping the row. */
  keepMissing?: boolean;
  /** The values are row counts, which weight the number of dropped rows. */
  counts?: boolean;
  /** `source` may name several columns, which are read as one. */
  allowComposite?: boolean;
  /** For a scan of ids: encodes them with this column of another table. An id that it lacks gets -2. */
  within?: IdColumn;
  /** Rejects a long id instead of shortening it to a prefix and a hash. */
  verbatim?: boolean;
}

/** Roles by name. A list of roles gives a list of columns, and an absent role gives none. */
export type Roles = Record<string, Role | readonly Role[] | undefined>;

type ColumnFor<R> =
  R extends Role<infer Kind>
    ? ColumnByKind[Kind]
    : R extends readonly Role<infer Kind>[]
      ? ColumnByKind[Kind][]
      : undefined;

export type Columns<R extends Roles> = { [Name in keyof R]: ColumnFor<R[Name]> };

/** Receives the raw values of the columns that no role reads. They are never refused and count towards no limit. */
export interface UnreadObserver {
  /** Some of the roles being read; their raw values accompany each chunk. */
  readonly roles: readonly Role[];
  /**
   * Called once with the unread columns, which include nested paths and `segmentNames`, the columns that only `by`,
   * `stratify` or `between` reads. Returns those to observe.
   */
  selectColumns(names: string[], segmentNames: string[]): string[];
  /** Values of a column that are known before its rows are decoded. */
  observeExtremes(name: string, values: ArrayLike<unknown>): void;
  /** False once the observer needs no more values of the column. */
  needsColumn(name: string): boolean;
  observeChunk(rowCount: number, roleValues: ArrayLike<unknown>[], columns: [string, ArrayLike<unknown>][]): void;
}

export interface ReadOptions {
  /** Undefined if the endpoint has no such parameter: missing values are then rejected without a hint to drop them. */
  missing?: 'error' | 'drop';
  /** Retains the hashes that `findDifferingColumns` needs. */
  trackUnread?: boolean;
  observer?: UnreadObserver;
  /** For a table of aggregates, whose reader decides what a row of totals means. */
  allowTotalRow?: boolean;
}

/** Columns of equal length, fully in memory. */
export interface Frame<R extends Roles> {
  n: number;
  nDropped: number;
  columns: Columns<R>;
  /** Maps a row of this frame to its index in the request. They differ if rows were dropped. */
  sourceRow(row: number): number;
  /** The unread columns in which two rows differ. It is used for hints, and may be incomplete. */
  findDifferingColumns(a: number, b: number): string[];
}

/**
 * The next `n` rows of a scan, in buffers that the next batch reuses. Missing values are kept and marked. Codes are
 * stable throughout the scan, so `levels` grows from batch to batch, in order of first appearance.
 */
export interface Batch<R extends Roles> {
  firstRow: number;
  n: number;
  columns: Columns<R>;
}

export type JsonScalar = number | string | boolean | null;

/**
 * Every column, in order and not normalised. A CSV column is numeric if all its values are plain numbers, else text.
 */
export interface RawTable {
  n: number;
  names: string[];
  columns: JsonScalar[][];
}

/**
 * A request's table in any format; it has no columns if the request has no table. Roles may mix its columns with inline
 * arrays. A streamed body can be read only once, so make a single call to `read`, `scan` or `readAll`.
 */
export interface Table {
  /** Appended to the error for an unknown column. */
  readonly hint?: string;
  readonly columnNames: readonly string[];
  readonly limits: Limits;
  /** Up to 100 first raw values of a column. Call it before reading. */
  sample(name: string): unknown[];
  /** The columns whose first values are dates, typed or as text, never plain numbers. Call it before reading. */
  findDateColumns(): string[];
  /** Whether the typed timestamps of a column, as in Parquet, were stored without a time zone. */
  isLocalTime(name: string): boolean;
  /** Whether a name matches a column, by the rules that `read` follows. */
  has(name: string): boolean;
  /**
   * Rejects an empty table, unequal lengths, unknown columns and invalid values, naming the parameter, column and row.
   */
  read<R extends Roles>(roles: R, options: ReadOptions): Promise<Frame<R>>;
  /** Streaming `read`, for callers that aggregate each batch. Memory does not grow with the row count. */
  scan<R extends Roles>(roles: R, onBatch: (batch: Batch<R>) => void, observer?: UnreadObserver): Promise<void>;
  /** Reads every column, for operations that return the table. */
  readAll(): Promise<RawTable>;
  /** Summarises the first `n` rows. Call it instead of reading. */
  preview(): Promise<{ n: number; columns: ColumnPreview[] }>;
}

export interface ColumnPreview {
  name: string;
  kind: 'integer' | 'number' | 'text';
  values: string[];
  has_more: boolean;
  /** The first rows, as text; empty where the value is missing. */
  sample: string[];
}

/** One of the files sent under one parameter, named without its extension. */
export interface NamedTable {
  name: string;
  table: Table;
}
