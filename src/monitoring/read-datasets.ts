// Reads the two datasets of a check. Each is inline values, columns of `data`, or a separate table.

import { formatList } from '../core/messages.ts';
import { createMissingParameterError, createValidationError } from '../core/problem.ts';
import { rejectUnusedParameters } from '../core/unused-parameters.ts';
import type { Warnings } from '../core/warnings.ts';
import { ColumnNameIndex } from '../table/lookup/column-names.ts';
import { splitColumns } from '../table/lookup/split-columns.ts';
import { findPeriodColumns } from '../table/period-codes.ts';
import { createRole } from '../table/roles.ts';
import { isArrayValue } from '../table/source.ts';
import type { ColumnSource, IdColumn, LabelColumn, NumberColumn, Table } from '../table/types.ts';

/** With `isTime`, the values are hashes of dates, which show only whether a date is missing. */
export type ValueColumn = (NumberColumn | LabelColumn) & { isTime?: boolean };
export type MissingRule = 'error' | 'drop' | 'compare';

export interface DatasetRequest {
  parameter: 'reference' | 'current' | 'source' | 'follow_up';
  /** The parameter's value. A form file has none. */
  value: unknown;
  /** Which columns of its table to read. */
  columns?: string[];
  id?: ColumnSource;
}

export interface Dataset {
  parameter: string;
  /** Undefined for a single column of inline values. */
  names?: string[];
  columns: ValueColumn[];
  /** For each column, whether `categorical` names it. */
  isCategorical?: boolean[];
  id?: IdColumn;
  n: number;
}

export interface DatasetOptions {
  getTable(parameter?: string): Promise<Table>;
  missing: MissingRule;
  kind: 'mixed' | 'number';
  /** Reads only whether dates are missing, unless `columns` names them. */
  skipsDates?: boolean;
  /** Columns to read as labels, by their names in the first dataset. */
  categorical?: readonly string[];
}

interface LocatedDataset extends DatasetRequest {
  table: Table;
  /** Undefined if the request does not specify the columns. */
  sources?: ColumnSource[];
}

async function locateDataset(request: DatasetRequest, { getTable }: DatasetOptions): Promise<LocatedDataset> {
  const { parameter, value, columns } = request;
  const dedicatedTable = await getTable(parameter);
  if (dedicatedTable.columnNames.length > 0) return { ...request, table: dedicatedTable, sources: columns };
  if (typeof value !== 'string' && !isArrayValue(value)) {
    const detail = `\`${parameter}\` is required. Send values, the name of a column of \`data\`, a table, or a form file.`;
    throw createMissingParameterError(parameter, detail);
  }
  if (columns) {
    const detail = `\`columns\` requires a table, and \`${parameter}\` is not one. Omit \`columns\`.`;
    throw createValidationError('unused_parameter', detail, { parameter: 'columns' });
  }
  const table = await getTable();
  return { ...request, table, sources: splitColumns(parameter, value as ColumnSource, table) };
}

/** The header that pandas and R give their index, on writing and on reading it back. */
const INDEX_HEADER = /^\s*$|^Unnamed: \d+$|^__index_level_\d+__$/;

/** An empty header is not sufficient: an index also has distinct, non-fractional values. */
function isIndexColumn(table: Table, name: string): boolean {
  if (!INDEX_HEADER.test(name)) return false;
  const isAddressable = table.columnNames.indexOf(name) === table.columnNames.lastIndexOf(name);
  if (!isAddressable) return true;
  const values = table.sample(name).filter((value) => (value ?? '') !== '');
  return new Set(values).size === values.length && !values.some((value) => Math.abs(Number(value) % 1) > 0);
}

export const findDateAndPeriodColumns = (table: Table) => [...table.findDateColumns(), ...findPeriodColumns(table)];

function listValueColumns({ table, id }: LocatedDataset, { skipsDates }: DatasetOptions): string[] {
  const ids = new ColumnNameIndex(typeof id === 'string' ? [id] : []);
  const names = table.columnNames.filter((name) => !ids.has(name) && !isIndexColumn(table, name));
  const dates = skipsDates ? findDateAndPeriodColumns(table) : [];
  const others = names.filter((name) => !dates.includes(name));
  return others.length > 0 ? others : names;
}

/** The columns that both tables have, or else each table's only column, regardless of its name. */
function chooseColumns(
  datasets: LocatedDataset[],
  options: DatasetOptions,
): { sources: ColumnSource[]; unshared: string[] }[] {
  const [first, second] = datasets;
  const areBothUnspecified = !first.sources && !second.sources;
  const shared = areBothUnspecified ? listValueColumns(first, options).filter((name) => second.table.has(name)) : [];
  return datasets.map((dataset, i) => {
    if (dataset.sources) return { sources: dataset.sources, unshared: [] };
    const names = listValueColumns(dataset, options);
    if (shared.length > 0)
      return { sources: shared, unshared: names.filter((name) => !datasets[1 - i].table.has(name)) };
    if (names.length === 1) return { sources: names, unshared: [] };
    const detail = `\`${dataset.parameter}\` has the columns ${formatList(dataset.table.columnNames)}, and none pairs with a column of \`${datasets[1 - i].parameter}\`. Name them alike on both sides.`;
    throw createValidationError('no_shared_columns', detail, { parameter: dataset.parameter });
  });
}

/** The skipped date columns of both tables, whose missing rates are still compared. */
function findSkippedDates(
  [first, second]: LocatedDataset[],
  chosen: readonly ColumnSource[],
  { skipsDates }: DatasetOptions,
) {
  if (!skipsDates || first.sources || second.sources) return [];
  return findDateAndPeriodColumns(first.table).filter(
    (name) => !chosen.includes(name) && !INDEX_HEADER.test(name) && second.table.has(name),
  );
}

function getColumnNames(sources: readonly ColumnSource[]): string[] | undefined {
  const isBare = sources.length === 1 && typeof sources[0] !== 'string';
  return isBare ? undefined : sources.map((source, j) => (typeof source === 'string' ? source : `${j}`));
}

function findCategoricalIndices(sources: readonly ColumnSource[], categorical: readonly string[] = []): number[] {
  const compared = new ColumnNameIndex(getColumnNames(sources) ?? ['value']);
  const unknownName = categorical.find((name) => !compared.has(name));
  if (unknownName === undefined) return categorical.map((name) => compared.getIndex(name, 'categorical'));
  const detail = `\`categorical\` names ${formatList([unknownName])}, but the columns compared are ${formatList(compared.all)}.`;
  throw createValidationError('unknown_column', detail, { parameter: 'categorical' });
}

/** Missing values are retained unless `missing` is "error", so row indices are preserved. */
export async function readDatasets(
  requests: DatasetRequest[],
  options: DatasetOptions,
  warnings: Warnings,
): Promise<Dataset[]> {
  const datasets = [await locateDataset(requests[0], options), await locateDataset(requests[1], options)];
  const chosen = chooseColumns(datasets, options);
  const [widthA, widthB] = chosen.map(({ sources }) => sources.length);
  if (widthA !== widthB) {
    const detail = `\`${datasets[0].parameter}\` has ${widthA} columns, but \`${datasets[1].parameter}\` has ${widthB}. Send the same ones on both sides.`;
    throw createValidationError('length_mismatch', detail, { parameter: datasets[1].parameter });
  }

  for (const [i, { unshared }] of chosen.entries()) {
    const { parameter } = datasets[i];
    const message = `Only \`${parameter}\` has ${formatList(unshared)}, which went unchecked.`;
    if (unshared.length > 0) warnings.add(`columns_only_in_${parameter}`, message);
  }

  const keepMissing = options.missing !== 'error';
  const declared = findCategoricalIndices(chosen[0].sources, options.categorical);
  const kindAt = (position: number) => (declared.includes(position) ? 'label' : options.kind);
  const dates = findSkippedDates(datasets, chosen[0].sources, options);
  const [a, b] = datasets.map(({ parameter, id }, i) => ({
    values: [
      ...chosen[i].sources.map((source, j) => createRole(parameter, source, kindAt(j), keepMissing)),
      ...dates.map((name) => createRole(parameter, name, 'hash', true)),
    ],
    id: createRole(`${parameter}_id`, id, 'id', options.missing === 'drop'),
  }));
  const finish = (i: number, n: number, columns: ValueColumn[], id?: IdColumn): Dataset => {
    const isCategorical = columns.map((_, index) => declared.includes(index));
    const names = getColumnNames([...chosen[i].sources, ...dates]);
    const tagged = columns.map((column, index) => (index < widthA ? column : { ...column, isTime: true }));
    return { parameter: datasets[i].parameter, names, columns: tagged, isCategorical, id, n };
  };
  const strict = { missing: 'error' } as const;
  const namesColumns = ({ values, id }: typeof a) => [...values, id].some((role) => typeof role?.source === 'string');
  // A streamed table can be read only once.
  if (datasets[0].table === datasets[1].table && namesColumns(a) && namesColumns(b)) {
    const { n, columns } = await datasets[0].table.read({ a: a.values, aId: a.id, b: b.values, bId: b.id }, strict);
    return [finish(0, n, columns.a, columns.aId), finish(1, n, columns.b, columns.bId)];
  }
  const [first, second] = [await datasets[0].table.read(a, strict), await datasets[1].table.read(b, strict)];
  return [
    finish(0, first.n, first.columns.values, first.columns.id),
    finish(1, second.n, second.columns.values, second.columns.id),
  ];
}

/** Collects each dataset's parameter and its `_id`, and the shared `id` and `columns`. */
export function buildDatasetRequests(
  parameters: { columns?: string[]; id?: string } & Record<string, unknown>,
  ...names: ['reference', 'current'] | ['source', 'follow_up']
): DatasetRequest[] {
  const { columns, id } = parameters;
  if (id !== undefined) rejectUnusedParameters(parameters, [`${names[0]}_id`, `${names[1]}_id`], 'beside `id`');
  return names.map((parameter) => ({
    parameter,
    value: parameters[parameter],
    columns,
    id: id ?? (parameters[`${parameter}_id`] as ColumnSource | undefined),
  }));
}
