// From a request's columns to one view for each model, all on the same rows.
import type { Context } from '../core/context.ts';
import { recordIndependenceAssumption } from '../metric-engine/input/item-diagnostics.ts';
import { SampleReader, type TableProvider } from '../metric-engine/input/sample-reader.ts';
import { warnIfFewUnits } from '../metric-engine/small-sample-warnings.ts';
import type { View } from '../metric-engine/view.ts';
import type { Columns, Roles } from '../table/types.ts';
import { getTask } from './registry.ts';
import { findColumnsByName, type ModelChoice, rejectForeignParameters, type ViewChoice } from './task-parameters.ts';

/** `extra` are the operation's own roles, such as `by`, which are read with the task's. */
export async function readViews<Extra extends Roles>(
  request: ViewChoice,
  models: readonly ModelChoice[],
  extra: Extra,
  tables: TableProvider,
  context: Context,
  source?: SampleReader,
) {
  const task = getTask(request.task);
  rejectForeignParameters(task, request, models);
  const table = await tables();
  const { rows, samples, ...described } = await task.read(
    { ...request, ...findColumnsByName(task, request, Object.keys(task.parameters), table, context) },
    models.map((model) => ({ prefix: '', ...model })),
    source ?? new SampleReader(request, extra, table, tables),
    context,
  );
  const { design, nDropped, locate } = rows;
  const isAssumedForAggregates = request.cells && request.group === undefined && !request.independent_rows;
  if (rows.assumesIndependence || isAssumedForAggregates) recordIndependenceAssumption(context.assumed);
  const views: View[] = samples.map((sample) => ({ sample, design }));
  return { ...described, views, columns: rows.extra as Columns<Extra>, nDropped, locate };
}

/** Warns if there are too few units or class members for a reliable interval. */
export function warnIfSmallSample(view: View, context: Context): void {
  warnIfFewUnits(view.design, context);
  getTask(view.sample.task).warnIfSmallSample?.(view, context);
}
