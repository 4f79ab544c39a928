// Provides a task with its models' columns on the same rows, from a wide table, a long table or separate tables.

import type { Context } from '../../core/context.ts';
import { createConflictError, createValidationError } from '../../core/problem.ts';
import { registerBuffer, releaseBuffers } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows } from '../../math/sort.ts';
import { assertConstantWithin, type DesignRequest } from '../../metric-engine/input/read-design.ts';
import {
  SampleReader,
  type SampleRows,
  subsetRows,
  type TableProvider,
} from '../../metric-engine/input/sample-reader.ts';
import { createKeyRole, getRoleColumnName } from '../../table/roles.ts';
import type {
  ColumnSource,
  IdColumn,
  Label,
  LabelColumn,
  NumberColumn,
  Role,
  Roles,
  Table,
} from '../../table/types.ts';
import { assertDistinctItems } from '../../tasks/scores/items.ts';
import { validateModelLevels } from '../contrasts.ts';
import {
  assertSameItems,
  type Ids,
  indexRowsById,
  type Located,
  type Missing,
  matchIds,
  toArray,
  unionIds,
} from './join.ts';

export interface PairedChoice extends DesignRequest {
  task: string;
  id?: ColumnSource;
  model?: ColumnSource;
  missing?: Missing;
  better?: string;
}

type RowReducer = (rows: SampleRows) => SampleRows;
type ModelTables = readonly { name: Label; table: Table }[];

/** Each model's rows, and any others that have the columns which models share. */
interface JoinInputs {
  ids: Ids;
  models: (Located & { name: Label })[];
  shared: Located[];
}

/** Thrown by the first read of a long table. A task needs its models before it reads, so the read is then retried. */
export class ModelsDiscoveredSignal {
  readonly names: Label[];

  constructor(names: Label[]) {
    this.names = names;
  }
}

const getIdColumn = (rows: SampleRows) => rows.columns.id as IdColumn;

/**
 * Frees the columns that a join has copied. An arena cannot, because error locators are closures that may capture any
 * array.
 */
function releaseOutputs({ models }: SampleRows): void {
  for (const column of models.flatMap((model) => Object.values(model).flatMap(toArray)))
    if (column.kind === 'number') releaseBuffers(column.values);
}

const toNumberColumn = (codes: Int32Array) => ({
  kind: 'number' as const,
  values: registerBuffer(Float64Array.from(codes)),
});

function fillMissingScores(rows: SampleRows): SampleRows {
  for (const model of rows.models) {
    const { values } = model.score as NumberColumn;
    for (let row = 0; row < values.length; row++) values[row] ||= 0;
  }
  return rows;
}

export class PairedSource extends SampleReader {
  readonly #choice: PairedChoice;
  readonly #extra: Roles;
  readonly #context: Context;
  readonly #modelTables?: ModelTables;
  #joinInputs?: JoinInputs;
  /** Set by `read` if there are ids: decodes the extra column `item`. */
  ids?: Ids;
  matched?: ReturnType<typeof matchIds>;

  /** `table` has the shared columns. With `modelTables`, it may be the first model's table. */
  constructor(
    choice: PairedChoice,
    extra: Roles,
    table: Table,
    tables: TableProvider,
    context: Context,
    modelTables?: ModelTables,
  ) {
    super({ task: choice.task }, extra, table, tables);
    [this.#choice, this.#extra, this.#context, this.#modelTables] = [choice, extra, context, modelTables];
  }

  /** Any table but the main one need not have the shared columns. */
  #readTable(table: Table, taskRoles: Roles, models: readonly Roles[], reduceRows?: RowReducer): Promise<SampleRows> {
    const { task, missing, count, sample_weight, group, independent_rows, cells } = this.#choice;
    // With `missing: "zero"` the first model may lack ids, so another model must supply their shared columns.
    const isMain =
      table === this.table || !this.#modelTables || (missing === 'zero' && this.#modelTables[0].table === this.table);
    const has = (name: unknown) => typeof name === 'string' && table.has(name);
    const present = (roles: Roles) =>
      Object.fromEntries(
        Object.entries(roles).filter(
          ([name, entry]) => isMain || name === 'id' || toArray(entry).every((role) => has(getRoleColumnName(role))),
        ),
      );
    // Only the main table is profiled: it holds the truth and the groups.
    const design = isMain
      ? { count, sample_weight, group, independent_rows, cells }
      : { count: has(count) ? count : undefined, independent_rows: true };
    const source = new SampleReader(
      { task, ...design, missing: missing === 'zero' ? 'error' : missing },
      present(this.#extra),
      table,
      this.tables,
    );
    if (missing !== 'zero') return source.read(present(taskRoles), models, table, reduceRows);
    const lenient = models.map((roles) => ({ ...roles, score: { ...(roles.score as Role), keepMissing: true } }));
    return source.read<Roles, Roles>(present(taskRoles), lenient, table, (rows) =>
      reduceRows ? reduceRows(fillMissingScores(rows)) : fillMissingScores(rows),
    );
  }

  async #readLong(taskRoles: Roles, model: Roles, reduceRows: RowReducer): Promise<JoinInputs> {
    const long = await this.#readTable(
      this.table,
      { ...taskRoles, model: createKeyRole('model', this.#choice.model, 'label') },
      [model],
      (rows) => rows,
    );
    const [{ codes, levels }, ids] = [long.columns.model as LabelColumn, getIdColumn(long)];
    validateModelLevels(levels, 'model', this.#context.limits);
    assertWithinLimit(this.#context.limits, 'pairedRows', ids.size * levels.length, 'id');
    const locateRow = (row: number) => long.locate(long.roles.design.group, row);
    assertConstantWithin(ids, long.design.group?.codes, 'All the rows of an id must be in one group.', locateRow);
    const { rows: byModel, starts } = bucketRows(codes, levels.length);
    const inOrderSent = [...levels.keys()].sort((a, b) => byModel[starts[a]] - byModel[starts[b]]);
    const withoutModel = { ...long, columns: { ...long.columns, model: undefined } };
    const models = inOrderSent.map((code) => {
      const rows = reduceRows(subsetRows(withoutModel, byModel.subarray(starts[code], starts[code + 1])));
      return { name: levels[code], rows, rowById: indexRowsById(getIdColumn(rows).codes, ids.size) };
    });
    releaseOutputs(long);
    releaseBuffers(codes);
    const design = { ...long.design, count: models[0].rows.design.count && long.design.count };
    return {
      ids,
      models,
      shared: [...models, { rows: { ...withoutModel, design }, rowById: indexRowsById(ids.codes, ids.size) }],
    };
  }

  async #readSeparateTables(
    modelTables: ModelTables,
    taskRoles: Roles,
    roles: readonly Roles[],
    reduceRows: RowReducer,
  ): Promise<JoinInputs> {
    const read: SampleRows[] = [];
    for (const [i, { table }] of modelTables.entries())
      read.push(await this.#readTable(table, taskRoles, [roles[i]], reduceRows));
    const hasKey = modelTables[0].table !== this.table;
    if (hasKey)
      read.push(
        await this.#readTable(this.table, taskRoles, [], (rows) => assertDistinctItems(rows, getIdColumn(rows), false)),
      );
    const ids = unionIds(read.map(getIdColumn));
    assertWithinLimit(this.#context.limits, 'pairedRows', ids.size * modelTables.length, 'id');
    const located = read.map((rows, i) => ({ rows, rowById: indexRowsById(ids.codes[i], ids.size) }));
    const models = modelTables.map(({ name }, i) => ({ name, ...located[i] }));
    return { ids, models, shared: hasKey ? located.slice(-1) : located };
  }

  #joinModels({ ids, models, shared }: JoinInputs, taskRoles: Roles): SampleRows {
    const { task, missing, better } = this.#choice;
    const remedies = task === 'scores' && better !== 'lower' ? (['drop', 'zero'] as const) : (['drop'] as const);
    const key = shared[0].rows === models[0].rows ? [] : [{ name: 'data', ...shared[0] }];
    this.matched = matchIds([...models, ...key], ids, { missing, remedies }, this.#context);
    const { kept } = this.matched;
    const { id, ...roles } = { ...taskRoles, ...this.#extra };
    const hasNoSharedRoles = toArray(Object.values({ ...roles, ...shared[0].rows.roles.design })).every(
      (entry) => toArray(entry).length === 0,
    );
    const hasAll = ({ rowById }: Located) => kept.every((code) => rowById[code] >= 0);
    const base = hasNoSharedRoles ? shared[0] : shared.find(hasAll);
    if (!base) {
      const detail =
        'No one table has the columns that models share for every id. Send one long table, or set `missing` to "drop".';
      throw createValidationError('unmatched_ids', detail, { parameter: 'missing' });
    }
    for (const other of models) if (other.rows !== base.rows) assertSameItems(base, other, roles, kept, ids);
    const rows = subsetRows({ ...base.rows, models: [] }, gatherRows(base.rowById, kept));
    const ofModels = models.map((each) => {
      const outputsOnly = { ...each.rows, columns: {}, extra: {}, design: { rows: 0 } };
      return subsetRows(outputsOnly, gatherRows(each.rowById, kept)).models[0];
    });
    for (const each of models) releaseOutputs(each.rows);
    releaseBuffers(...[...models, ...shared].map(({ rowById }) => rowById));
    const nDropped = this.#modelTables ? models.reduce((all, each) => all + each.rows.nDropped, 0) : rows.nDropped;
    const joined = { ...rows, models: ofModels, nDropped, extra: { ...rows.extra, item: toNumberColumn(kept) } };
    return missing === 'zero' ? fillMissingScores(joined) : joined;
  }

  override async read<Own extends Roles, Model extends Roles>(
    ofTask: Own,
    models: readonly Model[],
    table = this.table,
    taskReducer?: (rows: SampleRows<Own, Model>) => SampleRows<Own, Model>,
  ): Promise<SampleRows<Own, Model>> {
    const taskRoles = { ...ofTask, id: ofTask.id ?? createKeyRole('id', this.#choice.id, 'id') };
    const reduceRows =
      (taskReducer as RowReducer | undefined) ??
      ((rows: SampleRows) => assertDistinctItems(rows, getIdColumn(rows), false));
    if (!this.#modelTables && this.#choice.model === undefined) {
      const rows = await this.#readTable(
        table,
        taskRoles,
        models,
        taskReducer || this.#choice.id ? reduceRows : undefined,
      );
      this.ids = getIdColumn(rows);
      const item = this.ids && toNumberColumn(getIdColumn(rows).codes);
      return { ...rows, extra: { ...rows.extra, item } } as SampleRows as SampleRows<Own, Model>;
    }
    if (models.length === 0) {
      const detail = 'With `qrels`, each model comes as a `run` of its own. Omit `model`, and send at most one `data`.';
      throw createConflictError(this.#modelTables ? 'data' : 'model', detail);
    }
    if (!this.#modelTables && !this.#joinInputs) {
      this.#joinInputs = await this.#readLong(taskRoles, models[0], reduceRows);
      throw new ModelsDiscoveredSignal(this.#joinInputs.models.map(({ name }) => name));
    }
    const parts =
      this.#joinInputs ?? (await this.#readSeparateTables(this.#modelTables ?? [], taskRoles, models, reduceRows));
    this.ids = parts.ids;
    return this.#joinModels(parts, taskRoles) as SampleRows<Own, Model>;
  }
}
