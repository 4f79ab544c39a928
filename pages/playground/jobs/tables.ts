// The jobs on tables of features.
import type { FormBuilder, Job } from '../form/form-builder.ts';
import { addColumnField, addRemainingFields } from './shared.ts';
import { addTaskField, diagnoseTruthColumn, listTaskMetrics } from './task-fields.ts';

function addLearnerFields(form: FormBuilder, index: number, type: string): void {
  form.fixed.push([['models', index, 'type'], type]);
  const { parameters = [] } = form.spec.catalog.learners.find((learner) => learner.type === type) ?? {};
  for (const { name, description } of parameters) {
    const hint = `${description} Comma-separated values define a grid.`;
    form.addParameter(['models', index, name], {
      key: `${name}:${type}`,
      label: name,
      group: type,
      collapsed: true,
      hint,
    });
  }
}

export const crossValidate: Job = {
  purpose: 'A table of features: fit built-in models on folds, and pick the best.',
  buildForm(form) {
    form.endpoint = 'v1/cross-validate';
    form.addFile('data');
    const task = addTaskField(form);
    const target = addColumnField(form, 'y_true', { label: 'Target', required: true, hint: undefined });
    const candidates = form.columns.filter(({ name }) => name !== target && name !== form.getStoredValue('group'));
    const options = candidates.map(({ name }) => name);
    const ids = options.filter((name) => !form.suggestions?.features.includes(name));
    form.addParameter('features', {
      kind: 'many',
      options,
      // The target is never a feature, even if it was selected as one earlier.
      selectsColumns: false,
      required: true,
      suggestion: options.filter((name) => !ids.includes(name)),
      hint: ids.length > 0 ? `Not selected by default, since an id can leak the target: ${ids.join(', ')}.` : undefined,
    });
    const learners = form.spec.catalog.learners
      .filter(({ tasks }) => tasks.includes(task.name))
      .map(({ type }) => type);
    const selectedLearners = form.addChoice<string[]>('learners', 'Models', learners, {
      kind: 'many',
      hint: 'If none is selected, all are used.',
    });
    for (const [i, type] of (selectedLearners ?? []).entries()) addLearnerFields(form, i, type);
    const metrics = listTaskMetrics(form, task);
    const primary = form.addChoice('primary', 'Deciding metric', metrics, { blank: 'default' });
    if (primary) form.fixed.push([['metrics', 0], primary]);
    const others = metrics.filter((name) => name !== primary);
    const extraMetrics = primary
      ? form.addChoice<string[]>('metrics', 'Other metrics', others, { kind: 'many', collapsed: true })
      : [];
    for (const [i, name] of (extraMetrics ?? []).entries()) form.fixed.push([['metrics', i + 1], name]);
    form.addParameter('split');
    form.addParameter('group');
    diagnoseTruthColumn(form, task);
    addRemainingFields(form, (name) => name !== 'metrics');
  },
};

export const drift: Job = {
  purpose: 'An earlier file and a later one: which columns have changed?',
  buildForm(form) {
    form.endpoint = 'v1/checks/drift';
    const [earlier, later] = [
      form.addFile('reference', { label: 'Earlier file' }),
      form.addFile('current', { label: 'Later file' }),
    ];
    const options = form.names.filter((name) =>
      [earlier, later].every(({ columns }) => columns.some((item) => item.name === name)),
    );
    form.addParameter('columns', {
      kind: 'many',
      options,
      hint: 'If none is selected, all columns that both files have.',
    });
    form.addParameter('missing');
    form.addParameter('categorical', { kind: 'many', options, collapsed: true });
    addRemainingFields(form);
  },
};
