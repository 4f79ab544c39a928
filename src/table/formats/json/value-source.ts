// Sources for tables that are already JavaScript values.

import { formatInteger, formatList, quoteValue } from '../../../core/messages.ts';
import { getOwnValue, isRecord } from '../../../core/objects.ts';
import { createAmbiguityError, createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { getAtPath, listLeafPaths, resolveDottedPath, splitDottedPath } from '../../lookup/dotted-paths.ts';
import { transposeRows } from '../../lookup/split-columns.ts';
import { isArrayValue, type RawValues, type SourceOptions, type TableSource } from '../../source.ts';

type KeyedTable = Record<string, Record<string, unknown>>;

/** pandas' `dict` form: each column is an object keyed by the index. */
export function isKeyedByIndex(data: unknown): data is KeyedTable {
  if (!isRecord(data)) return false;
  for (const name in data) if (!isRecord(data[name])) return false;
  return Object.keys(data).length > 0;
}

/** The index of such a table in source order, since objects reorder integer keys. */
export const indexOrders = new WeakMap<KeyedTable, string[]>();

function createMemorySource(
  columnNames: readonly string[],
  rowCount: number,
  getColumn: (columnIndex: number) => RawValues,
): TableSource {
  return {
    columnNames,
    rowCount,
    sample: getColumn,
    chunks: (columnIndices) => [{ n: rowCount, columns: columnIndices.map(getColumn) }],
  };
}

const isRecordList = (value: unknown) => Array.isArray(value) && isRecord(value[0]);

export function createRecordsPathError(paths: string[], { parameter, records }: SourceOptions) {
  const message =
    records === undefined ? 'is a document, not a table' : `has no list of rows at ${quoteValue(records)}`;
  const hint = paths.length > 0 ? `Set \`records\` to the path to its rows: ${formatList(paths)}.` : 'Omit `records`.';
  return createAmbiguityError('invalid_table', `\`${parameter}\` ${message}. ${hint}`, { parameter: 'records' }, paths);
}

/** A table in any of its JSON shapes. */
export function createJsonSource(data: unknown, options: SourceOptions): TableSource {
  const { parameter, limits, records, nested } = options;
  if (data === undefined) return createMemorySource([], 0, () => []);
  if (Array.isArray(data)) return createRecordSource(data, options);
  if (!isRecord(data)) {
    const detail = `\`${parameter}\` is ${quoteValue(data)}. Send a list of records or an object of columns.`;
    throw createValidationError('invalid_table', detail, { parameter });
  }
  if (records !== undefined) {
    const rows = getAtPath(data, resolveDottedPath(data, splitDottedPath(records)) ?? []);
    if (Array.isArray(rows)) return createRecordSource(rows, options);
    throw createRecordsPathError(listLeafPaths('', data, isRecordList), options);
  }
  if (nested && isKeyedByIndex(data) && !(Object.hasOwn(data, nested[0]) && Object.hasOwn(data, nested[1])))
    return createNestedSource(data, nested);
  const { columns, data: rows } = data;
  if (Array.isArray(columns) && Array.isArray(rows) && (rows.length === 0 || isArrayValue(rows[0]))) {
    const names = columns.map((name) => (typeof name === 'object' ? '' : String(name)));
    const rawValues = transposeRows(parameter, rows, limits, names.length);
    return createMemorySource(names, rows.length, (j) => rawValues[j]);
  }
  // pandas' `table` form has records and a schema.
  if (isRecord(data.schema) && Array.isArray(rows)) return createRecordSource(rows, options);
  assertWithinLimit(limits, 'columns', Object.keys(data).length);
  const paths = Object.values(data).every(isArrayValue) ? [] : listLeafPaths('', data, isRecordList);
  if (paths.length > 0) throw createRecordsPathError(paths, options);
  return createColumnSource(isKeyedByIndex(data) ? alignByIndex(data, parameter) : data, parameter);
}

function createNestedSource(data: KeyedTable, names: readonly string[]): TableSource {
  const [outer, inner, values]: unknown[][] = [[], [], []];
  for (const [key, rawValues] of Object.entries(data)) {
    for (const name in rawValues) {
      outer.push(key);
      inner.push(name);
      values.push(rawValues[name]);
    }
  }
  return createMemorySource(names, values.length, (j) => [outer, inner, values][j]);
}

/** The union of the records' keys. R omits the key of a missing value, so every record is inspected. */
export function collectRecordKeys(records: unknown[], { parameter, limits }: SourceOptions): string[] {
  const names = new Set<string>();
  const previousKeys: string[] = [];
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    if (!isRecord(record)) {
      const detail = `Row ${row} of \`${parameter}\` is ${quoteValue(record)}. Each row must be an object, such as {"y_true": 1}.`;
      throw createValidationError('invalid_table', detail, { parameter, row });
    }
    let index = 0;
    for (const name in record) {
      if (previousKeys[index++] === name) continue;
      previousKeys[index - 1] = name;
      assertWithinLimit(limits, 'columns', names.add(name).size);
    }
  }
  return [...names];
}

export function extractRecordColumn(records: unknown[], name: string): unknown[] {
  const rows = records as Record<string, unknown>[];
  return name in Object.prototype
    ? rows.map((record) => getOwnValue(record, name))
    : rows.map((record) => record[name]);
}

function createRecordSource(records: unknown[], options: SourceOptions): TableSource {
  const names = collectRecordKeys(records, options);
  return createMemorySource(names, records.length, (j) => extractRecordColumn(records, names[j]));
}

function createColumnSource(data: Record<string, unknown>, parameter: string): TableSource {
  const names = Object.keys(data);
  // R unboxes the columns of a table with one row.
  const columns = Object.values(data).map((rawValues) => (isArrayValue(rawValues) ? rawValues : [rawValues]));
  const n = columns[0]?.length ?? 0;
  const mismatched = columns.findIndex((rawValues) => rawValues.length !== n);
  if (mismatched < 0) return createMemorySource(names, n, (j) => columns[j]);
  const detail = `In \`${parameter}\`, column ${quoteValue(names[mismatched])} has ${formatInteger(columns[mismatched].length)} values, but ${quoteValue(names[0])} has ${formatInteger(n)}. Send lists of equal length.`;
  throw createValidationError('length_mismatch', detail, { parameter, column: names[mismatched] });
}

/** Converts columns keyed by index to arrays. */
function alignByIndex(data: KeyedTable, parameter: string): Record<string, unknown[]> {
  const index = indexOrders.get(data) ?? Object.keys(Object.values(data)[0]);
  const [first] = Object.keys(data);
  const entries = Object.entries(data).map(([name, rawValues]) => {
    if (Object.keys(rawValues).length === index.length && index.every((key) => Object.hasOwn(rawValues, key))) {
      return [name, index.map((key) => rawValues[key])];
    }
    const message = name === first ? 'repeats a key' : `has other keys than ${quoteValue(first)}`;
    const detail = `In \`${parameter}\`, ${quoteValue(name)} ${message}, so the rows cannot be aligned. Send df.to_dict("list").`;
    throw createValidationError('invalid_table', detail, { parameter, column: name });
  });
  return Object.fromEntries(entries);
}
