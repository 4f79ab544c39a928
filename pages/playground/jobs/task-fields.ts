// The fields of a task, derived from its record in the catalog.

import { toLabel } from '../../../src/table/labels.ts';
import { matchColumnsByHeader } from '../../../src/tasks/classification/input/headers.ts';
import type { FieldOptions, FormBuilder } from '../form/form-builder.ts';
import type { Column } from '../form/uploads.ts';
import { getSchemaAt, type TaskRecord } from '../spec.ts';
import { addColumnField, addRemainingFields } from './shared.ts';

/** Whether `parameter` commonly takes several columns. */
const isMultiColumn = (task: string, parameter: string) =>
  ['features', 'raters'].includes(parameter) ||
  (task === 'classification' && parameter === 'y_score') ||
  (task === 'multilabel' && parameter.startsWith('y_'));
/** Parameters whose value is one of the values of another parameter's column. */
const VALUE_SOURCES: Record<string, string> = { pos_label: 'y_true', score_label: 'y_true', event_value: 'event' };
/** Settings that are visible by default, and column fields that are collapsed by default. */
const VISIBLE_SETTINGS = [
  'pos_label',
  'better',
  'repeats',
  'k',
  'season',
  'level',
  'horizon',
  'event_value',
  'score_order',
];
const COLLAPSED_COLUMNS = ['gold', 'relevant', 'retrieved', 'doc'];

const isContinuous = (column?: Column) => column?.kind === 'number' && column.values.length > 2;

export const getTask = (form: FormBuilder, name: unknown) =>
  form.spec.catalog.tasks.find((task) => task.name === name) as TaskRecord;

export function addTaskField(form: FormBuilder): TaskRecord {
  const suggestion = form.suggestions?.task;
  return getTask(form, form.addParameter('task', { required: true, hint: undefined, suggestion }) ?? 'regression');
}

export function getTaskFieldOptions(form: FormBuilder, task: TaskRecord, name: string): FieldOptions {
  const isOutput = task.outputs.includes(name);
  const isFound = task.by_name.includes(name) && form.names.includes(name);
  return {
    hint: task.parameters.find((item) => item.name === name)?.description,
    // The server would use a column of this name even if the field were blank.
    ...(isFound && !isOutput && { required: true }),
    ...(isMultiColumn(task.name, name) && { kind: 'many' }),
    ...(name in VALUE_SOURCES && { options: form.getColumn(form.getField(VALUE_SOURCES[name])?.value)?.values ?? [] }),
  };
}

const getBulkKind = (form: FormBuilder, name: string) =>
  getSchemaAt(form.spec.getRequestSchema(form.endpoint), [name])?.['x-bulk'];

/** Adds the column fields that all models share, such as `y_true`. */
export function addTruthFields(form: FormBuilder, task: TaskRecord): void {
  for (const { name, per_model } of task.parameters) {
    if (per_model || !getBulkKind(form, name)?.startsWith('column') || COLLAPSED_COLUMNS.includes(name)) continue;
    const isRequired = name === 'y_true' && task.name !== 'clustering' && !form.getStoredValue('relevant');
    addColumnField(form, name, { required: isRequired, ...getTaskFieldOptions(form, task, name) });
  }
}

/** Adds one model's prediction fields. One is required, or the server would detect columns by name. */
export function addOutputFields(form: FormBuilder, task: TaskRecord): void {
  for (const { name, per_model } of task.parameters) {
    if (!per_model || !getBulkKind(form, name)?.startsWith('column')) continue;
    const suggestion =
      form.getSuggestedColumn(name) ?? (name === 'y_score' ? getMulticlassModels(form, task)[0]?.y_score : undefined);
    form.addParameter(name, {
      ...getTaskFieldOptions(form, task, name),
      suggestion,
      collapsed: COLLAPSED_COLUMNS.includes(name),
    });
  }
  form.anyOf.push(task.outputs.flatMap((name) => form.getField(name) ?? []));
  const scores = [form.getField('y_score')?.value ?? []].flat() as string[];
  if (task.name === 'classification' && scores.length > 1) addClassFields(form, scores);
}

const listClasses = (form: FormBuilder) => form.getColumn(form.getField('y_true')?.value)?.values ?? [];

export const getMulticlassModels = (form: FormBuilder, task: TaskRecord) =>
  (task.name === 'classification' && form.suggestions?.multiclass_models) || [];

/** Headers that name every class determine the mapping, as on the server. Otherwise the user assigns it. */
function addClassFields(form: FormBuilder, scores: string[]): void {
  const classes = listClasses(form);
  const columns = matchColumnsByHeader(scores, classes.map(toLabel));
  const isResolved = classes.length === scores.length && !columns.includes(-1);
  for (const [i, score] of scores.entries()) {
    const suggestion = classes[columns.indexOf(i)];
    form.addParameter(['classes', i], {
      key: `classes:${score}`,
      label: score,
      group: isResolved ? 'The class that each header names' : 'The class of each column',
      required: true,
      suggestion,
      ...(isResolved ? { kind: 'one', options: [suggestion] } : { kind: 'text', options: classes }),
    });
  }
}

/** The server reports only an invalid value or class. The column previews show which field is the likely cause. */
export function diagnoseTruthColumn(form: FormBuilder, { name: task }: TaskRecord): void {
  const [truth, predicted] = ['y_true', 'y_pred'].map((key) => form.getColumn(form.getField(key)?.value));
  if (!truth) return;
  const explains = ['y_true', 'y_pred', 'y_score', 'pos_label', 'classes', 'models', 'curves'];
  const addCause = (key: string, detail: string, choices?: string[]) =>
    form.likelyCauses.push({ key, detail, choices, explains });
  const description = `"${truth.name}" holds ${truth.values.slice(0, 3).join(', ')}${truth.values.length > 3 ? ' and more' : ''}`;
  const hasOneScore = [form.getField('y_score')?.value ?? []].flat().length === 1;
  if (task === 'regression' && truth.values.every((value) => !/\d/.test(value))) {
    addCause('task', `A regression needs quantities, but ${description}. Change the task, or the truth.`, [
      'classification',
    ]);
  }
  if (task !== 'classification') return;
  if (isContinuous(truth)) {
    addCause('task', `Classification needs labels, but ${description}. Change the task, or the truth.`, ['regression']);
  } else if (
    predicted &&
    !isContinuous(predicted) &&
    !predicted.values.some((value) => truth.values.map(toLabel).includes(toLabel(value)))
  ) {
    addCause('y_true', `${description}, none of which "${predicted.name}" predicts. Is it the column of true labels?`);
  } else if (truth.is_key || (hasOneScore && !predicted && truth.values.length > 2)) {
    addCause('y_true', `${description}: too many classes for these predictions. Is it the column of true labels?`);
  } else if (hasOneScore && !form.getStoredValue('pos_label')) {
    const suggestedColumn = form.getSuggestedColumn('y_true') ?? truth.name;
    if (suggestedColumn !== truth.name) {
      const detail = `${description}. Is "${suggestedColumn}" the column of true labels?`;
      form.likelyCauses.push({ key: 'y_true', detail, choices: [suggestedColumn], explains: ['pos_label'] });
    }
    const detail = 'Say which class the score is the score of.';
    form.likelyCauses.push({ key: 'pos_label', detail, choices: truth.values, explains: ['curves'] });
  }
}

export const listTaskMetrics = (form: FormBuilder, task: TaskRecord) =>
  form.spec.catalog.metrics.filter((metric) => metric.task === task.name).map(({ name }) => name);

/** Adds the task's remaining settings and tables, then metrics, gates and the endpoint's other parameters. */
export function addSettingFields(form: FormBuilder, task: TaskRecord, excluded: string[] = []): void {
  const taskParameters = task.parameters.map(({ name }) => name);
  for (const name of taskParameters.filter((item) => VISIBLE_SETTINGS.includes(item) && !form.getField(item))) {
    const applies = name === 'k' ? task.name === 'ranking' : name !== 'pos_label' || listClasses(form).length <= 2;
    if (applies) form.addParameter(name, getTaskFieldOptions(form, task, name));
  }
  if (taskParameters.includes('history'))
    form.addFile('history', { required: false, ...getTaskFieldOptions(form, task, 'history') });
  const options = listTaskMetrics(form, task);
  if (form.endpoint === 'v1/compare')
    form.addParameter('primary', { kind: 'one', options, blank: 'default', hint: undefined });
  if (form.addParameter('by')) form.addParameter('period');
  form.addParameter('metrics', { kind: 'many', options, collapsed: true });
  form.addList(
    'gate',
    0,
    (i, group) => {
      form.addParameter(['gates', i, 'metric'], { kind: 'one', options, required: true, group, collapsed: true });
      form.addRemaining(
        () => true,
        ['gates', i],
        () => ({ group }),
      );
    },
    { collapsed: true },
  );
  const allTaskParameters = form.spec.catalog.tasks.flatMap(({ parameters }) => parameters.map(({ name }) => name));
  const isIncluded = (name: string) =>
    ![...excluded, 'gates', 'period'].includes(name) &&
    (taskParameters.includes(name) || !allTaskParameters.includes(name));
  addRemainingFields(form, isIncluded, (name) =>
    taskParameters.includes(name) ? getTaskFieldOptions(form, task, name) : {},
  );
}
