// From a request's parameters and table to what the learners and splitters take.

import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import type { LearnerTask } from '../../learners/types.ts';
import { ColumnNameIndex } from '../../table/lookup/column-names.ts';
import { splitColumns } from '../../table/lookup/split-columns.ts';
import { createRole, createRowLocator } from '../../table/roles.ts';
import type { ColumnSource, LabelColumn, NumberColumn, Table } from '../../table/types.ts';
import {
  attachLocation,
  type ClassChoice,
  encodeClasses,
  getPositiveLabel,
  resolveClasses,
} from '../../tasks/classification/input/classes.ts';
import { assertDiscreteTruth } from '../../tasks/classification/input/validate-labels.ts';
import type { Setup } from '../cross-validation/study.ts';
import { createTimeRoles, reorderColumn, resolveTimeOrder } from '../splits/by-time.ts';
import {
  assertSplitCountWithinLimit,
  isStratifiedByDefault,
  makeSplitter,
  makeSplitterIfStratifiable,
  planSplits,
  type SplitOptions,
} from '../splits/plan.ts';
import { buildLabelStrata, buildStrata, createStrataRoles, encodeGroups } from '../splits/population.ts';
import { warnIfResubstitution } from '../splits/split-warnings.ts';
import type { Target } from '../training/scoring.ts';
import { expandModels, type ModelSpec } from './candidates.ts';
import { assertNoOverflow, encodeFeatures } from './features.ts';

export interface SetupOptions extends SplitOptions, ClassChoice {
  task: LearnerTask;
  y_true?: ColumnSource;
  features: ColumnSource;
  categorical?: (string | number)[];
  models?: (ModelSpec | ModelSpec['type'])[];
  standardize?: boolean;
  stratify?: boolean | ColumnSource;
  n_bins?: number;
  group?: ColumnSource;
  time?: ColumnSource | false;
  missing: 'error' | 'drop';
}

export const createTruthRole = ({ task, y_true = 'y_true' }: Pick<SetupOptions, 'task' | 'y_true'>) =>
  createRole('y_true', y_true, task === 'classification' ? 'label' : 'number');

/** The positions of the features that are declared to be categories. */
function resolveCategoricalFeatures(sources: ColumnSource[], categorical: (string | number)[] = []): number[] {
  const names = new ColumnNameIndex(sources.map((source, j) => (typeof source === 'string' ? source : String(j))));
  return categorical.map((feature) => {
    if (names.has(String(feature))) return names.getIndex(String(feature), 'categorical');
    if (typeof feature === 'number' && feature < sources.length) return feature;
    const detail = `\`categorical\` lists ${quoteValue(feature)}, which is not among \`features\`. Add it there, or remove it.`;
    throw createValidationError('unknown_column', detail, { parameter: 'categorical' });
  });
}

function assertTargetNotInFeatures(truth: ColumnSource, sources: ColumnSource[], table: Table): void {
  const names = new ColumnNameIndex(table.columnNames);
  const position = (source: ColumnSource) =>
    typeof source === 'string' && names.has(source) ? names.getIndex(source, 'features') : undefined;
  if (position(truth) === undefined || !sources.map(position).includes(position(truth))) return;
  const detail = `${quoteValue(truth)} is both \`y_true\` and a feature, so every model would look perfect. Remove it from \`features\`.`;
  throw createValidationError('target_in_features', detail, { parameter: 'features' });
}

export function rejectClassOptionsInRegression(options: ClassChoice & Pick<SetupOptions, 'task'>): void {
  const parameter = (['classes', 'pos_label'] as const).find((name) => options[name] !== undefined);
  if (options.task === 'classification' || !parameter) return;
  throw createValidationError('unused_parameter', `Regression takes no \`${parameter}\`. Leave it out.`, { parameter });
}

function buildTarget(
  column: LabelColumn | NumberColumn,
  choice: SetupOptions,
  sourceRow: (row: number) => number,
  context: Context,
) {
  if (column.kind === 'number') {
    assertNoOverflow(column.values, 'y_true', sourceRow);
    return { target: { task: 'regression', truth: column.values } satisfies Target };
  }
  const { levels } = column;
  const { locate } = attachLocation(column, createTruthRole(choice), createRowLocator(sourceRow));
  if (levels.length < 2) {
    throw createValidationError(
      'one_class',
      `Every \`y_true\` is ${quoteValue(levels[0])}. A classifier needs two classes to learn from.`,
      locate(),
    );
  }
  if (!choice.classes) assertDiscreteTruth({ column, locate });
  const resolvedClasses = resolveClasses(choice, { column, locate }, context);
  const { labels, positive, unordered } = resolvedClasses;
  const target: Target = {
    task: 'classification',
    classes: labels.length,
    positive,
    unordered,
    truth: encodeClasses(column, resolvedClasses),
  };
  return { target, resolvedClasses };
}

export async function readSetup(options: SetupOptions, table: Table, context: Context) {
  const { warnings } = context;
  const { task, stratify, group, n_bins, standardize = true } = options;
  rejectClassOptionsInRegression(options);
  const plan = planSplits(options);
  const candidates = expandModels(
    options.models?.map((model) => (typeof model === 'string' ? { type: model } : model)),
    task,
    context.limits,
  );
  const sources = splitColumns('features', options.features, table);
  const declared = new Set(resolveCategoricalFeatures(sources, options.categorical));
  const truth = createTruthRole(options);
  assertTargetNotInFeatures(truth.source, sources, table);
  const frame = await table.read(
    {
      truth,
      features: sources.map((source, j) => createRole('features', source, declared.has(j) ? 'label' : 'auto')),
      stratify: createStrataRoles(typeof stratify === 'boolean' ? undefined : stratify, n_bins, table),
      group: createRole('group', group, 'id'),
      times: createTimeRoles(plan, options.time, table),
    },
    options,
  );
  const { n, nDropped, columns } = frame;
  const order = resolveTimeOrder(options.time, columns.times, table, context);
  const sourceRow = (row: number) => frame.sourceRow(order ? order.rows[row] : row);
  if (order) {
    columns.truth = reorderColumn(columns.truth, order.rows);
    columns.features = columns.features.map((column) => reorderColumn(column, order.rows));
  }

  const { target, resolvedClasses } = buildTarget(columns.truth, options, sourceRow, context);
  const nClasses = resolvedClasses?.labels.length ?? 0;
  const features = columns.features.map((column, j) => ({
    name: typeof sources[j] === 'string' ? sources[j] : String(j),
    column,
  }));
  const y = target.task === 'regression' ? target.truth : new Float64Array(target.truth);
  const data = { n, y, nClasses, standardize, ...encodeFeatures(features, { n, nClasses }, sourceRow, context) };

  const classes = columns.truth.kind === 'label' ? buildLabelStrata(columns.truth) : undefined;
  const named = buildStrata(stratify === true ? [columns.truth] : columns.stratify, n_bins);
  const implied = stratify === undefined && isStratifiedByDefault(plan) ? classes : undefined;
  const requested = {
    n,
    strata: named ?? implied,
    groups: columns.group && encodeGroups(columns.group),
    times: order?.times,
  };
  const { splitter, population } = implied
    ? makeSplitterIfStratifiable(plan, requested)
    : { splitter: makeSplitter(plan, requested), population: requested };
  assertSplitCountWithinLimit(plan, population, splitter, context.limits);
  if (implied && !population.strata) {
    warnings.add('not_stratified', 'The classes are too small for this split to be stratified, so it is not.');
  }
  warnIfResubstitution(plan, warnings);

  const setup: Setup = {
    data,
    target,
    classes,
    strata: named,
    candidates,
    byDefault: !options.models,
    plan,
    population,
    splitter,
  };
  const echo = {
    task,
    n,
    n_dropped: nDropped,
    classes: resolvedClasses?.labels,
    pos_label: getPositiveLabel(resolvedClasses),
    ...plan,
    stratified: population.strata !== undefined,
    standardize,
  };
  return { setup, echo };
}
