// The profile of a scan's unread columns, as the row reader's RowProfiler gives it.
import { unlimited } from '../../core/resources/limits.ts';
import { RowProfiler } from '../../diagnostics/profiling/row-profiler.ts';
import type { TableProfile, UnreadColumnProfile } from '../../diagnostics/profiling/table-profile.ts';
import { MAX_SAMPLED_VALUES, profileValueCounts, type ValueCount } from '../../diagnostics/profiling/value-sample.ts';
import type { ProfileDiagnostics } from '../../sql/reduction.ts';
import { ColumnNameIndex } from '../../table/lookup/column-names.ts';
import { createRole } from '../../table/roles.ts';
import { createMemoryTable } from '../../table/source-table.ts';
import { type DuckDb, type ResultColumns, RowReaderRequired } from './connection.ts';
import { getScanColumn, type Scan } from './scans.ts';

/** After this many rows, RowProfiler has stopped observing most categories and measurements. */
const HEAD_ROW_COUNT = 8192;
/** If this many sampled values have no repeat, fewer than 1 value in 100 has one. */
const MIN_SCREENED_VALUES = 1000;

/** The hash below which this fraction of all 64-bit hashes lies. */
const formatThreshold = (fraction: number) => `${BigInt(Math.ceil(Math.min(fraction, 1) * 2 ** 64)) - 1n}::UBIGINT`;

/** Equal for the values that `normalizeValue` makes equal, and null if blank. Missing marks are dropped later. */
function normalizeColumn({ delimiter }: Scan, index: number): string {
  const column = getScanColumn(index);
  if (!delimiter) return column;
  const isPlain = `${column} >= '!' AND NOT SUFFIX(${column}, ' ') AND NOT SUFFIX(${column}, '.0')`;
  return `CASE WHEN ${isPlain} THEN ${column} ELSE NULLIF(REGEXP_REPLACE(TRIM(${column}), '^(-?[0-9]+)[.]0$', '\\1'), '') END`;
}

/**
 * Works in three steps, so that a clean table is scanned only once. RowProfiler reads the first rows, and finishes the
 * columns that it would stop observing there. The main query then counts a sample of each other column's hashes, which
 * shows those without repeats. Only the rest need a scan of their own.
 */
export class ScanProfiler {
  readonly #scan: Scan;
  readonly #keyIndex: number;
  readonly #headProfile: TableProfile;
  /** The columns that the first rows did not finish. */
  readonly #pendingIndices: number[];
  readonly #screenFraction: number;

  private constructor(scan: Scan, keyIndex: number, headProfile: TableProfile, pendingIndices: number[]) {
    this.#scan = scan;
    this.#keyIndex = keyIndex;
    this.#headProfile = headProfile;
    this.#pendingIndices = pendingIndices;
    this.#screenFraction = Math.min(1, MAX_SAMPLED_VALUES / 2 / scan.estimatedRowCount);
  }

  static async create(
    duckDb: DuckDb,
    scan: Scan,
    { key, isUnitDeclared }: ProfileDiagnostics,
    readIndices: Set<number>,
    segmentPositions: Set<number>,
  ) {
    const { columnNames, opaqueColumns, relation } = scan;
    const [keyIndex] = new ColumnNameIndex(columnNames).findMatches(key.column);
    // The row reader observes the fields of a struct, and skips lists.
    if (!isUnitDeclared && opaqueColumns.values().some((kind) => kind === 'other'))
      throw new RowReaderRequired('A column is nested.');
    const indices = [...columnNames.keys()].filter((index) => !opaqueColumns.has(index));
    const unreadIndices = indices.filter(
      (index) => index !== keyIndex && (!readIndices.has(index) || segmentPositions.has(index)),
    );
    if (unreadIndices.length === 0) return new ScanProfiler(scan, keyIndex, {}, []);
    const head = await duckDb.runQuery(
      `SELECT ${indices.map(getScanColumn).join(', ')} FROM ${relation} LIMIT ${HEAD_ROW_COUNT}`,
    );
    const getValues = (index: number) => head[getScanColumn(index)] ?? [];
    const toEntry = (index: number): [string, unknown[]] => [columnNames[index], getValues(index)];
    const table = createMemoryTable(Object.fromEntries(indices.map(toEntry)), unlimited);
    const profiler = new RowProfiler(table, createRole(key.parameter, key.column, 'label'), { isUnitDeclared });
    const getName = (index: number) => columnNames[index];
    profiler.selectColumns(unreadIndices.map(getName), Array.from(segmentPositions, getName));
    const keys = getValues(keyIndex);
    profiler.observeChunk(keys.length, [keys], unreadIndices.map(toEntry));
    const isPending = (index: number) => keys.length === HEAD_ROW_COUNT && profiler.needsColumn(columnNames[index]);
    return new ScanProfiler(scan, keyIndex, profiler.createProfile(), unreadIndices.filter(isPending));
  }

  /** The columns to add to the scan, by name, and the aggregates over them to add to the main query. */
  get screen() {
    const threshold = formatThreshold(this.#screenFraction);
    const columns: Record<string, string> = {};
    const aggregates: Record<string, string> = {};
    for (const index of this.#pendingIndices) {
      const hash = `holdout_hash_${index}`;
      columns[hash] = `HASH(${normalizeColumn(this.#scan, index)})`;
      // A FILTER clause would double the time of the whole query.
      aggregates[`holdout_screen_${index}`] = `HISTOGRAM(CASE WHEN ${hash} <= ${threshold} THEN ${hash} END)`;
    }
    return { columns, aggregates };
  }

  /** `result` is that of the main query. If it lacks the screen's aggregates, they get a query of their own. */
  async createProfile(duckDb: DuckDb, result: ResultColumns): Promise<TableProfile> {
    if (this.#pendingIndices.length === 0) return this.#headProfile;
    const { columns, aggregates } = this.screen;
    const formatList = (selection: Record<string, string>) =>
      Object.entries(selection).map(([name, expression]) => `${expression} AS ${name}`);
    const screened = Object.keys(aggregates).every((name) => name in result)
      ? result
      : await duckDb.runQuery(
          `SELECT ${formatList(aggregates)} FROM (SELECT ${formatList(columns)} FROM ${this.#scan.relation})`,
        );
    const fractions = new Map<number, number>();
    for (const index of this.#pendingIndices) {
      const entries = (screened[`holdout_screen_${index}`] as ({ key: bigint; value: bigint }[] | null)[]).flatMap(
        (histogram) => histogram ?? [],
      );
      const valueCount = new Set(entries.map(({ key }) => key)).size;
      const rowCount = entries.reduce((total, { value }) => total + Number(value), 0);
      if (rowCount === valueCount && (valueCount >= MIN_SCREENED_VALUES || this.#screenFraction === 1)) continue;
      // Twice the row reader's sample size, so that a column that it would keep in full is kept in full here too.
      fractions.set(index, (this.#screenFraction * 2 * MAX_SAMPLED_VALUES) / valueCount);
    }
    const pendingNames = this.#pendingIndices.map((index) => this.#scan.columnNames[index]);
    const finishedColumns = this.#headProfile.unreadColumns?.filter(({ name }) => !pendingNames.includes(name)) ?? [];
    return {
      ...this.#headProfile,
      unreadColumns: [...finishedColumns, ...(await this.#profileColumns(duckDb, fractions))],
    };
  }

  /** Samples each column's distinct values by their hash, at the rate in `fractions`, in one scan. */
  async #profileColumns(duckDb: DuckDb, fractions: Map<number, number>): Promise<UnreadColumnProfile[]> {
    if (fractions.size === 0) return [];
    const values = Array.from(fractions, ([index, fraction]) => {
      const value = normalizeColumn(this.#scan, index);
      return `CASE WHEN HASH(${value}) <= ${formatThreshold(fraction)} THEN CAST(${value} AS VARCHAR) END`;
    });
    const keyColumn = normalizeColumn(this.#scan, this.#keyIndex);
    const sampled = `SELECT UNNEST([${[...fractions.keys()]}]) AS position, UNNEST([${values}]) AS value, ${keyColumn} AS key FROM ${this.#scan.relation}`;
    // A continuous truth has too many keys to group by. Nesting needs only one key, and whether there is another.
    const { position, value, key, lowestKey, highestKey, rowCount } = await duckDb.runQuery(
      `SELECT position, value, FIRST(key) AS key, MIN(key) AS lowestKey, MAX(key) AS highestKey, COUNT(*) AS rowCount FROM (${sampled}) AS sampled WHERE sampled.value IS NOT NULL AND sampled.key IS NOT NULL GROUP BY position, value`,
    );
    const rowsByIndex = Map.groupBy((position ?? []).keys(), (row) => position[row]);
    return Array.from(fractions.keys(), (columnIndex) => {
      const counts = (rowsByIndex.get(columnIndex) ?? []).flatMap((row): ValueCount[] => {
        const otherKey = [lowestKey[row], highestKey[row]].find((each) => String(each) !== String(key[row]));
        const count = { value: value[row], key: key[row], rowCount: Number(rowCount[row]) };
        if (otherKey === undefined) return [count];
        return [
          { ...count, rowCount: count.rowCount - 1 },
          { ...count, key: otherKey, rowCount: 1 },
        ];
      });
      return profileValueCounts(this.#scan.columnNames[columnIndex], counts);
    });
  }
}
