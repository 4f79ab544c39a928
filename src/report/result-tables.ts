// Flattens any result into scalars and tables, using only its structure.

import * as v from 'valibot';
import { formatList, quoteValue } from '../core/messages.ts';
import { getOwnValue, isRecord } from '../core/objects.ts';
import { createAmbiguityError } from '../core/problem.ts';
import { limits } from '../core/resources/limits.ts';
import type { Display } from '../schema/primitives.ts';

export type Row = Record<string, unknown>;

/** The fields of an endpoint that a report needs. Every operation has them. */
export interface Endpoint {
  path: string;
  summary: string;
  parameters?: v.ObjectEntries;
  result: v.ObjectEntries;
  mainTable?: readonly string[] | { buildRows(result: object): object[] };
}

export interface ResultTable {
  /** The table's path in the result, such as `curves.roc`. */
  key: string;
  columns: string[];
  rows: readonly Row[];
  /** Returns a complete row, if `rows` has only the first columns. */
  getRowValues?(index: number): unknown[];
  /** The columns are named by the caller. */
  isVerbatim?: boolean;
}

export interface FlatResult {
  values: [key: string, value: unknown][];
  tables: ResultTable[];
}

function createRowTable(key: string, rows: readonly Row[]): ResultTable {
  const columns = new Set<string>();
  for (const row of rows) for (const column in row) if (row[column] !== undefined) columns.add(column);
  return { key, columns: [...columns], rows };
}

function createMatrixTable(key: string, matrix: unknown[][], classes: unknown): ResultTable {
  const names: unknown[] = Array.isArray(classes) ? classes : matrix.map((_, index) => index);
  const corner = key === 'confusion_matrix' ? 'true \\ predicted' : 'row \\ column';
  const columns = [corner, ...names.map(String)];
  // Reports show only the first cells, so a large matrix is not copied whole.
  const getRowValues = (index: number) => [String(names[index]), ...matrix[index]];
  const displayed = columns.slice(0, limits.reportColumns.max);
  const toRow = (cells: unknown[]) => Object.fromEntries(displayed.map((column, i) => [column, cells[i]]));
  return { key, columns, rows: matrix.map((_, index) => toRow(getRowValues(index))), getRowValues, isVerbatim: true };
}

function toResultTable(key: string, value: unknown, result: Row): ResultTable | undefined {
  if (Array.isArray(value)) {
    if (Array.isArray(value[0])) return createMatrixTable(key, value, result.classes);
    return value.length === 0 || isRecord(value[0]) ? createRowTable(key, value) : undefined;
  }
  if (!isRecord(value) || !Object.values(value).every(isRecord)) return undefined;
  const keyed = Object.entries(value).map(([name, row]) => ({ [key.replace(/s$/, '')]: name, ...(row as Row) }));
  return createRowTable(key, keyed);
}

export function flattenResult(result: Row): FlatResult {
  const flatResult: FlatResult = { values: [], tables: [] };
  const visit = (key: string, value: unknown) => {
    const table = toResultTable(key, value, result);
    if (table) flatResult.tables.push(table);
    else if (isRecord(value)) for (const [inner, each] of Object.entries(value)) visit(`${key}.${inner}`, each);
    else if (value !== undefined) flatResult.values.push([key, value]);
  };
  for (const [key, value] of Object.entries(result)) if (key !== 'warnings' && key !== 'assumed') visit(key, value);
  return flatResult;
}

type NestedSchema = v.GenericSchema & {
  wrapped?: NestedSchema;
  item?: NestedSchema;
  value?: NestedSchema;
  entries?: v.ObjectEntries;
};

/** The schema inside an optional, a nullable, an array or a record. */
const getInnerSchema = (schema: NestedSchema) => schema.wrapped ?? schema.item ?? schema.value;

const getEntries = (schema?: NestedSchema): v.ObjectEntries =>
  schema ? (schema.entries ?? getEntries(getInnerSchema(schema))) : {};

const getDisplay = (schema?: NestedSchema): Display | undefined =>
  schema && ((v.getMetadata(schema) as { display?: Display }).display ?? getDisplay(getInnerSchema(schema)));

/** The `display` of the field at `path`. Undefined if the schema lacks the field, as for a run of an earlier version. */
export function findDisplay(entries: v.ObjectEntries, [key, ...rest]: string[]): Display | undefined {
  const schema = getOwnValue(entries, key) as NestedSchema | undefined;
  return rest.length > 0 ? findDisplay(getEntries(schema), rest) : getDisplay(schema);
}

/** For an endpoint without a table, returns its scalars as one row. An empty table keeps its header. */
export function getMainTable({ mainTable = [], result: schemas }: Endpoint, result: Row): ResultTable {
  if ('buildRows' in mainTable)
    return { ...createRowTable('rows', mainTable.buildRows(result) as Row[]), isVerbatim: true };
  for (const key of mainTable) {
    const table = toResultTable(key, result[key], result);
    if (table) return table.rows.length > 0 ? table : { ...table, columns: Object.keys(getEntries(schemas[key])) };
  }
  return createRowTable('values', [Object.fromEntries(flattenResult(result).values)]);
}

/** A table of the scalars, followed by every non-empty table. */
function listResultTables(endpoint: Endpoint, result: Row): ResultTable[] {
  if (endpoint.mainTable && 'buildRows' in endpoint.mainTable) return [getMainTable(endpoint, result)];
  const { values, tables } = flattenResult(result);
  const notes = ['warnings', 'assumed'].flatMap((key) => toResultTable(key, result[key], result) ?? []);
  return [createRowTable('values', [Object.fromEntries(values)]), ...tables, ...notes].filter(
    ({ rows }) => rows.length > 0,
  );
}

export const listTableNames = (endpoint: Endpoint, result: object) =>
  listResultTables(endpoint, result as Row).map(({ key }) => key);

/** The table that `csv_table` names, or for `all` each of them. */
export function selectResultTables(endpoint: Endpoint, result: Row, name: string): ResultTable[] {
  const tables = listResultTables(endpoint, result);
  const selected = tables.filter(({ key }) => name === 'all' || key === name);
  if (selected.length > 0) return selected;
  const names = ['all', ...tables.map(({ key }) => key)];
  const detail = `This result has no table ${quoteValue(name)}. Set \`csv_table\` to one of ${formatList(names, names.length)}.`;
  throw createAmbiguityError('invalid_parameter', detail, { parameter: 'csv_table' }, names);
}
