// Validates a task's parameters, and finds omitted columns by name.
import type { Context } from '../core/context.ts';
import { createValidationError } from '../core/problem.ts';
import type { DesignRequest } from '../metric-engine/input/read-design.ts';
import type { ReadOptions, Table } from '../table/types.ts';
import { getTask, type TaskName } from './registry.ts';
import { modelParameters, taskParameters } from './schema.ts';
import type { Task, ValuesOf } from './task.ts';

export interface ViewChoice extends DesignRequest, ReadOptions, ValuesOf<typeof taskParameters> {
  task: TaskName;
}

export interface ModelChoice extends ValuesOf<typeof modelParameters> {
  /** The prefix of this model's parameters in errors, such as `models[1].`. */
  prefix?: string;
}

type Values = Record<string, unknown>;

/** For each of `names` that the request omits and the table has, a parameter that names that column. */
export function findColumnsByName(
  task: Task,
  request: object,
  names: readonly string[],
  table: Table,
  { assumed }: Context,
) {
  const found = task
    .byName({ ...request })
    .filter((name) => names.includes(name) && (request as Values)[name] === undefined && table.has(name));
  for (const name of found) assumed.add(name, name, 'The table has a column of this name.');
  return Object.fromEntries(found.map((name) => [name, name]));
}

/**
 * The request's single model. Outputs are found by name only if none is specified, since they may belong to another
 * model.
 */
export function resolveSingleModel(
  choice: ModelChoice & { task: TaskName },
  table: Table,
  context: Context,
): ModelChoice {
  const task = getTask(choice.task);
  const model = Object.fromEntries(
    Object.keys(modelParameters).map((name) => [name, (choice as object as Values)[name]]),
  );
  const namesOutput = task.outputs.some((name) => model[name] !== undefined);
  return namesOutput ? model : { ...model, ...findColumnsByName(task, choice, task.outputs, table, context) };
}

export function rejectForeignParameters(task: Task, choice: ViewChoice, models: readonly ModelChoice[]): void {
  const supported = [...Object.keys(task.modelParameters), ...Object.keys(task.parameters)];
  const others = Object.keys({ ...modelParameters, ...taskParameters }).filter((name) => !supported.includes(name));
  for (const { prefix = '', ...values } of [{ ...choice, prefix: '' }, ...models]) {
    const unsupported = others.find((name) => (values as Values)[name] !== undefined);
    if (!unsupported) continue;
    const parameter = prefix + unsupported;
    const detail = `\`${parameter}\` has no meaning for ${task.name}, which takes ${supported.map((name) => `\`${name}\``).join(', ')}.`;
    throw createValidationError('unused_parameter', detail, { parameter });
  }
}
