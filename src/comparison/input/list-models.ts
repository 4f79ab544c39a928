// Resolves a request's models and their tables.
import type { Context } from '../../core/context.ts';
import { formatList } from '../../core/messages.ts';
import { createMissingParameterError } from '../../core/problem.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import type { TableProvider } from '../../metric-engine/input/sample-reader.ts';
import { toLabel } from '../../table/labels.ts';
import type { HeaderlessColumns } from '../../table/source.ts';
import type { ColumnSource, Label, Table } from '../../table/types.ts';
import { getTask, type TaskName } from '../../tasks/registry.ts';
import { findColumnsByName, type ModelChoice, resolveSingleModel } from '../../tasks/task-parameters.ts';
import { assertModelCount, type Name, resolveModelName } from '../contrasts.ts';

type ListedModel = ModelChoice & { name?: Name; data?: object };
type Model = ModelChoice & { name: Label };

export interface ListedChoice extends ModelChoice {
  task: TaskName;
  models?: (string | ListedModel)[];
  model?: ColumnSource;
  id?: ColumnSource;
  columns_are?: 'y_pred' | 'y_score';
}

export interface Inputs {
  table: TableProvider;
  /** The files of a form that were sent under one name. */
  tables(parameter: string, headerless?: HeaderlessColumns): Promise<{ name: string; table: Table }[]>;
}

function resolveColumnRole({ task, columns_are }: ListedChoice): string {
  const { outputs } = getTask(task);
  if (columns_are || !(outputs.includes('y_pred') && outputs.includes('y_score'))) return columns_are ?? outputs[0];
  const detail = '`models` names columns. Set `columns_are` to "y_score" if they hold scores, or "y_pred" if labels.';
  throw createMissingParameterError('columns_are', detail);
}

const listSpecifiedOutputs = (task: TaskName, model: ModelChoice) =>
  getTask(task).outputs.flatMap((name) => ((model as Record<string, unknown>)[name] === undefined ? [] : name));

/** A model without predictions uses the request's `y_score`, so that thresholds can be compared. */
function resolveWideModels(choice: ListedChoice, listedModels: ListedModel[], table: Table, context: Context): Model[] {
  const { task } = choice;
  const others = getTask(task).outputs.filter((name) => name !== 'y_score') as (keyof ModelChoice)[];
  rejectUnusedParameters(choice, [...others, 'gold'], 'beside `models`, where each model has its own');
  const hasNoOutputs = (model: ListedModel) => listSpecifiedOutputs(task, model).length === 0;
  const takesThreshold = (model: ListedModel) => model.y_pred === undefined && model.threshold === undefined;
  const empty = listedModels.flatMap((model, i) =>
    hasNoOutputs(model) && model.threshold === undefined ? `models[${i}]` : [],
  );
  if (empty.length > 1) {
    const outputs = getTask(task).outputs.map((name) => `\`${name}\``);
    const detail = `\`${empty[0]}\` and \`${empty[1]}\` have no predictions. Give each its own ${outputs.join(', ')} or \`data\`.`;
    throw createMissingParameterError(empty[1], detail);
  }
  if (!listedModels.some(hasNoOutputs))
    rejectUnusedParameters(choice, ['y_score'], 'when every model has its own predictions');
  if (!listedModels.some(takesThreshold))
    rejectUnusedParameters(choice, ['threshold'], 'when every model has its own labels or threshold');
  const shared = () => choice.y_score ?? findColumnsByName(getTask(task), choice, ['y_score'], table, context).y_score;
  return listedModels.map((model, i) => ({
    ...model,
    name: resolveModelName(
      model.name,
      model.y_score ?? (model as Record<string, unknown>)[listSpecifiedOutputs(task, model)[0]],
      i,
    ),
    y_score: hasNoOutputs(model) ? shared() : model.y_score,
    threshold: takesThreshold(model) ? choice.threshold : model.threshold,
    score_order: model.score_order ?? choice.score_order,
    prefix: `models[${i}].`,
  }));
}

function resolveIdColumn({ id }: ListedChoice, table: Table, { assumed }: Context): ColumnSource {
  if (id !== undefined) return id;
  if (!table.has('id')) {
    const detail = `\`id\` is required to join models that have separate tables. Name that column. The table has: ${formatList(table.columnNames, 20)}.`;
    throw createMissingParameterError('id', detail);
  }
  assumed.add('id', 'id', 'The table has a column of this name.');
  return 'id';
}

/** Several form files with one parameter name are one model each, addressed as `models[i].<parameter>`. */
async function readModelFiles({ task }: ListedChoice, inputs: Inputs) {
  for (const parameter of ['data', ...getTask(task).outputs]) {
    const files = await inputs.tables(parameter, getTask(task).headerlessColumns?.[parameter]);
    if (files.length < 2) continue;
    const tableByParameter = new Map(files.map(({ table }, i) => [`models[${i}].${parameter}`, table]));
    if (parameter === 'data') tableByParameter.set('data', files[0].table);
    const tables: TableProvider = async (name = 'data', ...rest) =>
      tableByParameter.get(name) ?? inputs.table(name, ...rest);
    return { tables, listedModels: files.map(({ name }): ListedModel => ({ name, [parameter]: {} })) };
  }
}

export async function resolveComparedModels(choice: ListedChoice, context: Context & Inputs) {
  const files = await readModelFiles(choice, context);
  if (files) rejectUnusedParameters(choice, ['models', 'model'], 'beside a file for each model');
  const tables = files?.tables ?? context.table;
  const main = await tables();
  const listedModels =
    files?.listedModels ??
    choice.models?.map(
      (model): ListedModel => (typeof model === 'string' ? { [resolveColumnRole(choice)]: model } : model),
    );
  if (!choice.models?.some((model) => typeof model === 'string')) {
    rejectUnusedParameters(choice, ['columns_are'], 'unless `models` lists names of columns');
  }
  if (!listedModels) {
    if (choice.model === undefined) {
      const detail =
        'Give `models` to compare on the same rows, `model` for a long table, or a `data` file for each model.';
      throw createMissingParameterError('models', detail);
    }
    return {
      table: main,
      tables,
      id: resolveIdColumn(choice, main, context),
      models: [{ ...resolveSingleModel(choice, main, context), name: '' } as Model],
    };
  }
  rejectUnusedParameters(choice, ['model'], 'beside `models`: it belongs to a long table');
  assertModelCount(listedModels.length, 'models', context.limits);
  if (!listedModels.some(({ data }) => data))
    return { table: main, tables, id: choice.id, models: resolveWideModels(choice, listedModels, main, context) };

  const without = listedModels.findIndex(({ data }) => !data);
  if (without >= 0) {
    throw createMissingParameterError(`models[${without}].data`, 'Give every model its own `data`, or none.');
  }
  const separateTables = await Promise.all(
    listedModels.map(async ({ name }, i) => ({
      name: toLabel(name ?? `model_${i}`),
      table: await tables(`models[${i}].data`),
    })),
  );
  const models = listedModels.map(({ data, ...modelOptions }, i): Model => {
    const hasOutputs = listSpecifiedOutputs(choice.task, modelOptions).length > 0;
    const found = resolveSingleModel(
      {
        ...(hasOutputs ? { threshold: choice.threshold, score_order: choice.score_order } : choice),
        ...modelOptions,
        task: choice.task,
      },
      separateTables[i].table,
      context,
    );
    return { ...found, name: separateTables[i].name, prefix: hasOutputs ? `models[${i}].` : '' };
  });
  const table = main.columnNames.length > 0 ? main : separateTables[0].table;
  const withMain: TableProvider = async (name = 'data', ...rest) => (name === 'data' ? table : tables(name, ...rest));
  return {
    table,
    tables: withMain,
    separateTables,
    id: resolveIdColumn(choice, separateTables[0].table, context),
    models,
  };
}
