// How a task reads: its own columns and each model's, in one pass with the design and the operation's columns.

import { formatList } from '../../core/messages.ts';
import { createMissingParameterError } from '../../core/problem.ts';
import { allocateInt32 } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { countCodes, type EncodedColumn } from '../../math/codes.ts';
import { type SamplingDesign, subsetDesign } from '../../statistics/resampling/sampling-design.ts';
import { gatherLists } from '../../table/columns/list-decoder.ts';
import { splitMatrix } from '../../table/lookup/split-columns.ts';
import { createRowLocator, type RowLocator } from '../../table/roles.ts';
import type { HeaderlessColumns } from '../../table/source.ts';
import type {
  Column,
  ColumnKind,
  ColumnSource,
  Columns,
  LabelColumn,
  NumberColumn,
  ReadOptions,
  Role,
  Roles,
  Table,
} from '../../table/types.ts';
import { createItemProfiler, diagnoseItems } from './item-diagnostics.ts';
import { assertConstantWithin, buildDesign, createDesignRoles, type DesignRequest } from './read-design.ts';

/** The table sent as a parameter; by default `data`. It has no columns if none was sent. */
export type TableProvider = (parameter?: string, headerless?: HeaderlessColumns) => Promise<Table>;

/** Columns of equal length, with how their rows were sampled. */
export interface SampleRows<Own extends Roles = Roles, Model extends Roles = Roles> {
  columns: Columns<Own>;
  models: Columns<Model>[];
  design: SamplingDesign;
  nDropped: number;
  locate: RowLocator;
  /** Columns that were not read and in which two rows differ. Only a read with `fold` knows any. */
  findDifferingColumns(a: number, b: number): string[];
  /** The operation's columns, such as `by`. */
  extra: Columns<Roles>;
  /** The roles of `design` and `extra`. */
  roles: { design: ReturnType<typeof createDesignRoles>; extra: Roles };
  /** Each row counts as an independent item, although the request did not say that it is one. */
  assumesIndependence?: boolean;
}

export class SampleReader {
  /** The request's `data`. */
  readonly table: Table;
  readonly tables: TableProvider;
  readonly #request: DesignRequest & ReadOptions & { task: string };
  readonly #extra: Roles;

  constructor(
    request: DesignRequest & ReadOptions & { task: string },
    extra: Roles,
    table: Table,
    tables: TableProvider,
  ) {
    this.#request = request;
    this.#extra = extra;
    this.table = table;
    this.tables = tables;
  }

  /** A column that the task cannot do without. `alternative` is a parameter that would do instead. */
  required(parameter: string, source: ColumnSource | undefined, alternative?: string): ColumnSource {
    if (source !== undefined) return source;
    const { columnNames, hint } = this.table;
    const names = `\`${parameter}\`${alternative ? ` or \`${alternative}\`` : ''}`;
    const columns = columnNames.length > 0 ? ` The table has: ${formatList(columnNames, 20)}.` : '';
    const detail = `Give ${names} for ${this.#request.task}: an array of values, or the name of a column.${columns}${hint ? ` ${hint}` : ''}`;
    throw createMissingParameterError(parameter, detail);
  }

  role<Kind extends ColumnKind>(parameter: string, source: ColumnSource | undefined, kind: Kind): Role<Kind> {
    return { parameter, source: this.required(parameter, source), kind };
  }

  /** A role for each column of a parameter that may hold several, or a matrix. */
  roles<Kind extends ColumnKind>(parameter: string, source: ColumnSource | undefined, kind: Kind): Role<Kind>[] {
    const sources = source === undefined ? [] : splitMatrix(parameter, source, this.table);
    return sources.map((each) => ({ parameter, source: each, kind }));
  }

  /** `fold` makes one row of those that share an id. Separate tables are folded before they are joined. */
  async read<Own extends Roles, Model extends Roles>(
    own: Own,
    models: readonly Model[],
    table = this.table,
    fold?: (rows: SampleRows<Own, Model>) => SampleRows<Own, Model>,
  ): Promise<SampleRows<Own, Model>> {
    const roles = { design: createDesignRoles(this.#request), extra: this.#extra };
    const sets: Roles[] = [own, ...models, roles.extra];
    // Numbered, so that two sets may use one name.
    const all = sets.flatMap((set, i) => Object.entries(set).map(([name, role]) => [`${i}.${name}`, role] as const));
    const profiler = createItemProfiler(table, this.#request, { ...own, ...roles.extra }, models);
    const frame = await table.read(
      { ...Object.fromEntries(all), ...roles.design },
      {
        missing: this.#request.missing,
        trackUnread: fold !== undefined,
        observer: profiler,
        allowTotalRow: this.#request.cells,
      },
    );
    const getColumns = <Set extends Roles>(set: Set, i: number) =>
      Object.fromEntries(
        Object.keys(set).map((name) => [name, (frame.columns as Columns<Roles>)[`${i}.${name}`]]),
      ) as Columns<Set>;
    const locate = createRowLocator(frame.sourceRow);
    const rows: SampleRows<Own, Model> = {
      columns: getColumns(own, 0),
      models: models.map((model, i) => getColumns(model, 1 + i)),
      design: buildDesign(frame.n, roles.design, frame.columns, locate),
      extra: getColumns(roles.extra, models.length + 1),
      nDropped: frame.nDropped,
      locate,
      findDifferingColumns: frame.findDifferingColumns,
      roles,
      assumesIndependence: profiler !== undefined,
    };
    if (profiler) diagnoseItems(this.#request, { ...rows.columns, ...rows.extra }, profiler.createProfile());
    return fold ? fold(rows) : rows;
  }
}

/** Labels that no row has any longer are forgotten. Ids keep their codes. */
function subsetColumn(column: Column, rows: Int32Array): Column {
  if (column.kind === 'number') return { ...column, values: gatherRows(column.values, rows) };
  if (column.kind === 'list') {
    const { starts, items } = gatherLists(column.starts, rows);
    return { ...column, starts, items: subsetColumn(column.items, items) as typeof column.items };
  }
  const codes = gatherRows(column.codes, rows);
  if (column.kind === 'id') return column.withCodes(codes);
  const counts = countCodes({ codes, size: column.levels.length });
  let used = 0;
  const recoded = counts.map((count) => (count > 0 ? used++ : -1));
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = recoded[codes[row]];
  const levels = column.levels.filter((_, code) => counts[code] > 0);
  return { ...column, codes, levels };
}

/** Some of the rows, or some several times. */
export function subsetRows<Own extends Roles, Model extends Roles>(all: SampleRows<Own, Model>, rows: Int32Array) {
  const pick = <Set extends object>(columns: Set) =>
    Object.fromEntries(
      Object.entries(columns).map(([name, column]: [string, Column | Column[] | undefined]) => [
        name,
        Array.isArray(column)
          ? column.map((column) => subsetColumn(column, rows))
          : column && subsetColumn(column, rows),
      ]),
    ) as Set;
  const locate: RowLocator = (role, row) => all.locate(role, row === undefined ? row : rows[row]);
  const [columns, models, extra] = [pick(all.columns), all.models.map(pick), pick(all.extra)];
  const findDifferingColumns = (a: number, b: number) => all.findDifferingColumns(rows[a], rows[b]);
  return {
    ...all,
    columns,
    models,
    extra,
    design: subsetDesign(all.design, rows),
    locate,
    findDifferingColumns,
  };
}

/** Refuses a weight or a group that changes within a unit, such as a query. */
export function assertUnitsIntact({ design, roles, locate }: SampleRows, unit: EncodedColumn, noun: string): void {
  const weighs = `It weights a whole ${noun}, so it must be the same within each.`;
  assertConstantWithin(unit, design.weight, weighs, (row) => locate(roles.design.weight, row));
  const nested = `All the rows of a ${noun} must be in one group.`;
  assertConstantWithin(unit, design.group?.codes, nested, (row) => locate(roles.design.group, row));
}

/** The first row of each unit, in the order of their codes. Refuses a design or a slice that changes within one. */
export function takeFirstRowPerUnit<Own extends Roles, Model extends Roles>(
  all: SampleRows<Own, Model>,
  unit: EncodedColumn,
  noun: string,
) {
  const { design, extra, roles, locate } = all;
  assertUnitsIntact(all, unit, noun);
  const rule = `It must be the same in all the rows of a ${noun}.`;
  assertConstantWithin(unit, design.count, rule, (row) => locate(roles.design.count, row));
  for (const [name, column] of Object.entries(extra) as [string, NumberColumn | LabelColumn | undefined][]) {
    const values = column && (column.kind === 'number' ? column.values : column.codes);
    assertConstantWithin(unit, values, rule, (row) => locate(roles.extra[name] as Role, row));
  }
  const firstRows = allocateInt32(unit.size);
  for (let row = unit.codes.length - 1; row >= 0; row--) firstRows[unit.codes[row]] = row;
  return subsetRows(all, firstRows);
}
