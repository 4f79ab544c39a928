// Recognises the output of a GROUP BY, whose rows each stand for many.
import type { Table } from '../../table/types.ts';
import { normalizeValue } from './id-column.ts';

const MAX_COLUMN_COUNT = 12;
/**
 * The fraction of all combinations of the read and unread dimensions. Ordinary rows that happen to differ fill far
 * fewer.
 */
const MIN_FILLED_FRACTION = 1 / 3;

type TextColumn = (string | undefined)[];

const isNarrow = (table: Table, unreadNames: readonly string[]) =>
  unreadNames.length > 0 && Math.max(table.columnNames.length, unreadNames.length) <= MAX_COLUMN_COUNT;

function countDistinctRows(columns: TextColumn[]): number {
  const rows = (columns[0] ?? ['']).map((_, row) => JSON.stringify(columns.map((column) => column[row])));
  return new Set(rows).size;
}

const isDimension = (column: TextColumn) => new Set(column).size <= column.length / 2 + 1;
const isNumeric = (column: TextColumn) => column.every((text) => !Number.isNaN(Number(text)));

/** Non-negative integers that are neither flags nor row numbers. */
function isCountLike(column: TextColumn): boolean {
  if (!column.every((text) => text !== undefined && /^\d+$/.test(text))) return false;
  const counts = column.map(Number);
  const [maximum, minimum] = [Math.max(...counts), Math.min(...counts)];
  const isRowNumber = new Set(counts).size === counts.length && maximum - minimum < counts.length;
  return maximum > 1 && !isRowNumber;
}

/** Whether the rows are the distinct combinations of the dimensions, and need the read ones to be distinct. */
function isGrid(read: TextColumn[], unread: TextColumn[]): boolean {
  const rowCount = read[0].length;
  return (
    countDistinctRows([...read, ...unread]) === rowCount &&
    countDistinctRows(unread) <= rowCount / 2 &&
    rowCount >= MIN_FILLED_FRACTION * countDistinctRows(read) * countDistinctRows(unread)
  );
}

/** The unread columns that may hold group sizes, judging by the first rows, of which `readColumns` are samples. */
function findCountColumns(table: Table, unreadNames: readonly string[], readColumns: TextColumn[]): string[] {
  const unread = new Map(unreadNames.map((name) => [name, table.sample(name).map(normalizeValue)]));
  return Array.from(unread).flatMap(([name, counts]) => {
    // An unread column of many numbers is another aggregate, such as a sum.
    const dimensions = [...unread.values()].filter(
      (each) => each !== counts && (isDimension(each) || !isNumeric(each)),
    );
    if (!isCountLike(counts) || !isGrid(readColumns, dimensions)) return [];
    // Unlike an attribute of the read values, a group's size varies with the other dimensions.
    const isAttribute =
      readColumns.length > 1 &&
      dimensions.some((each) => new Set(each).size > 1) &&
      countDistinctRows([...readColumns, counts]) === countDistinctRows(readColumns);
    return isAttribute ? [] : name;
  });
}

/** For a table that was grouped by the columns that the request reads: the unread columns that may hold the group sizes. */
export function findGroupSizeColumns(table: Table, unreadNames: readonly string[]): string[] {
  if (!isNarrow(table, unreadNames)) return [];
  const readNames = new Set(table.columnNames).difference(new Set(unreadNames));
  const read = Array.from(readNames, (name) => table.sample(name).map(normalizeValue));
  return read[0]?.length > 2 && read.every(isDimension) ? findCountColumns(table, unreadNames, read) : [];
}

/** `findGroupSizeColumns` for a table of totals with one row per variant, or per variant and day or segment. */
export function findSampleSizeColumns(table: Table, unreadNames: readonly string[], variantName: string): string[] {
  if (!isNarrow(table, unreadNames)) return [];
  const variants = table.sample(variantName).map(normalizeValue);
  return variants.length > 1 ? findCountColumns(table, unreadNames, [variants]) : [];
}
