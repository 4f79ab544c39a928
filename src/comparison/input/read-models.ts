// Reads the input of a comparison: several models on the same rows, or one model on independent samples.

import type { Context } from '../../core/context.ts';
import { formatInteger } from '../../core/messages.ts';
import { createConflictError, createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import { getConstantByCode } from '../../math/codes.ts';
import { type IntervalSettings, isBootstrapMethod } from '../../metric-engine/estimate.ts';
import { getSampleUnits } from '../../metric-engine/sample.ts';
import { createSliceRole, type Period, partitionRows, toSliceLabels } from '../../metric-engine/slices/partition.ts';
import { subsetView, type View } from '../../metric-engine/view.ts';
import { createRole } from '../../table/roles.ts';
import type { ColumnSource, NumberColumn } from '../../table/types.ts';
import { readViews } from '../../tasks/read-views.ts';
import { getTask } from '../../tasks/registry.ts';
import { resolveSingleModel, type ViewChoice } from '../../tasks/task-parameters.ts';
import { validateModelLevels } from '../contrasts.ts';
import type { Missing } from './join.ts';
import { type Inputs, type ListedChoice, resolveComparedModels } from './list-models.ts';
import { ModelsDiscoveredSignal, PairedSource } from './paired-source.ts';

export interface ComparedChoice
  extends Omit<ViewChoice, 'missing'>,
    ListedChoice,
    Partial<Pick<IntervalSettings, 'ci'>> {
  missing?: Missing;
  between?: ColumnSource;
  by?: ColumnSource;
  period?: Period;
  fold?: ColumnSource;
}

/** `id` joins the models of any task, and `missing: "zero"` is applied before the task reads its scores. */
const toViewChoice = (choice: ComparedChoice): ViewChoice => ({
  ...choice,
  id: 'id' in getTask(choice.task).parameters ? choice.id : undefined,
  missing: choice.missing === 'zero' ? 'error' : choice.missing,
});

/** The memory of one result row, in input rows of one model. */
const ROWS_PER_COMPARISON = 70;

/** Every model's losses and influences are in memory at once. */
export function assertComparisonFitsMemory(
  choice: ComparedChoice,
  views: readonly View[],
  comparisons: number,
  { limits }: Context,
) {
  const [{ sample_weight, by, ci = 'auto' }, { rows, group }, models] = [choice, views[0].design, views.length];
  const extras = [sample_weight !== undefined, by !== undefined, isBootstrapMethod(ci)].filter(Boolean).length;
  const width = models + extras + (group ? group.size / rows : 0);
  const reservedRows = ROWS_PER_COMPARISON * comparisons;
  const maxRows = Math.floor((limits.pairedRows.max - reservedRows) / width);
  if (rows <= maxRows) return;
  const hint = `With ${models} models and these options a comparison may have about ${formatInteger(maxRows)} rows. Request fewer models, \`pairs\` or \`metrics\`, merge identical rows and send \`count\`, or send a sample.`;
  assertWithinLimit(limits, 'pairedRows', rows * width + reservedRows, { parameter: 'models', hint });
}

export async function readModels(request: ComparedChoice, context: Context & Inputs) {
  if (request.missing === 'zero' && (request.task !== 'scores' || request.better === 'lower')) {
    throw createConflictError('missing', '`missing: "zero"` requires scores where higher is better. Set it to "drop".');
  }
  const { table, tables, separateTables, id, ...listed } = await resolveComparedModels(request, context);
  const choice = { ...request, id };
  const roles = { by: createSliceRole(choice.by, choice.period), fold: createRole('fold', choice.fold, 'label') };
  const source = new PairedSource(choice, roles, table, tables, context, separateTables);
  let { models } = listed;
  const readAll = () => readViews(toViewChoice(choice), models, roles, tables, context, source);
  const read = await readAll().catch((thrown) => {
    if (!(thrown instanceof ModelsDiscoveredSignal)) throw thrown;
    models = thrown.names.map((name) => ({ ...models[0], name }));
    return readAll();
  });
  assertComparisonFitsMemory(choice, read.views, 0, context);
  const { by, fold, item } = read.columns as typeof read.columns & { item?: NumberColumn };
  const { ids, matched } = source;
  return {
    ...read,
    fullView: read.views[0],
    names: models.map(({ name }) => name),
    slices: by && partitionRows(toSliceLabels(by, choice.period), 'by', context.limits),
    folds: fold && partitionRows(fold, 'fold', context.limits),
    getId: ids && item && ((row: number) => ids.text(item.values[row])),
    nUnmatched: matched?.nUnmatched ?? 0,
    unmatched: matched?.unmatched,
  };
}

async function readIndependentSamples(choice: ComparedChoice, between: ColumnSource, context: Context & Inputs) {
  rejectUnusedParameters(
    choice,
    ['models', 'model', 'columns_are', 'by', 'fold'],
    'beside `between`, which compares one model with itself',
  );
  if (isBootstrapMethod(choice.ci ?? 'auto')) {
    const detail = '`between` combines the closed-form intervals of its sets. Omit `ci`.';
    throw createValidationError('unused_parameter', detail, { parameter: 'ci' });
  }
  if (choice.missing === 'zero')
    throw createConflictError('missing', '`missing: "zero"` does not apply to `between`. Set `missing` to "drop".');
  const roles = { between: createRole('between', between, choice.period ? 'time' : 'label', true) };
  const model = resolveSingleModel(choice, await context.table(), context);
  const read = await readViews({ ...toViewChoice(choice), id: choice.id }, [model], roles, context.table, context);
  const [fullView] = read.views;
  const sets = toSliceLabels(read.columns.between, choice.period);
  validateModelLevels(sets.levels, 'between', context.limits);
  const units = fullView.design.group ?? getSampleUnits(fullView.sample);
  if (units && typeof getConstantByCode(units, sets.codes) === 'number') {
    const message =
      "Some groups or queries are in several sets. The test assumes independent sets, so it is conservative if a group's results are positively correlated across sets.";
    context.warnings.add('sets_share_groups', message);
  }
  const parts = partitionRows(sets, 'between', context.limits);
  return {
    ...read,
    fullView,
    views: parts.map(({ rows }) => subsetView(fullView, rows)),
    thresholds: parts.map(() => read.thresholds?.[0]),
    names: parts.map(({ name }) => name),
    ...{ slices: undefined, folds: undefined, getId: undefined, nUnmatched: undefined, unmatched: undefined },
  };
}

export const readComparisonInput = (choice: ComparedChoice, context: Context & Inputs) =>
  choice.between === undefined ? readModels(choice, context) : readIndependentSamples(choice, choice.between, context);
