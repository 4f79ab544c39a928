// The jobs that evaluate and compare models.
import { getFileStem } from '../../../src/table/formats/file-stem.ts';
import type { FormBuilder, Job } from '../form/form-builder.ts';
import type { Upload } from '../form/uploads.ts';
import type { TaskRecord } from '../spec.ts';
import { addColumnField } from './shared.ts';
import {
  addOutputFields,
  addSettingFields,
  addTaskField,
  addTruthFields,
  diagnoseTruthColumn,
  getMulticlassModels,
  getTask,
  getTaskFieldOptions,
} from './task-fields.ts';

/** The alternative parameters that identify the models. */
const LAYOUT_PARAMETERS = ['models', 'model', 'columns_are', 'between'];
const LAYOUTS = {
  column: 'A column each',
  columns: 'Several columns each',
  rows: 'Rows, with a column that names the model',
  between: 'One model, on different sets of rows',
};

export const evaluate: Job = {
  purpose: "One model's predictions: metrics with intervals, curves and slices.",
  buildForm(form) {
    form.endpoint = 'v1/metrics';
    form.addFile('data');
    const task = addTaskField(form);
    addTruthFields(form, task);
    addOutputFields(form, task);
    diagnoseTruthColumn(form, task);
    const hasCurves = task.name === 'regression' || (task.name === 'classification' && form.getField('y_score')?.value);
    form.addParameter('curves', {
      key: `curves:${task.name}`,
      suggestion: hasCurves ? true : undefined,
      collapsed: true,
    });
    addSettingFields(form, task);
  },
};

const listModelNames = ({ files }: Upload) => files.map(({ name }) => getFileStem(name));

/** If blank, the server rejects an order that contradicts the names, such as `new` before `old`. */
const addBaselineField = (form: FormBuilder, models: unknown[]) =>
  form.addParameter('baseline', { kind: 'one', options: models, blank: 'the first' });

function addModelColumnsField(form: FormBuilder, task: TaskRecord): string[] {
  const usedValues = form.fields.flatMap(({ value }) => value);
  const suggestion = form.suggestions?.models.filter((name) => !usedValues.includes(name));
  const fieldOptions = {
    kind: 'many',
    options: form.names,
    selectsColumns: true,
    required: true,
    hint: undefined,
    suggestion,
  } as const;
  const models = form.addParameter<string[]>('models', { key: 'compared', ...fieldOptions }) ?? [];
  if (task.outputs.includes('y_pred') && task.outputs.includes('y_score')) {
    const hint = 'y_score for scores or probabilities, y_pred for labels.';
    form.addParameter('columns_are', {
      required: true,
      hint,
      suggestion: String(models) === String(suggestion) ? form.suggestions?.columns_are : undefined,
    });
  }
  return models;
}

function addModelGroups(form: FormBuilder, task: TaskRecord): unknown[] {
  const suggestedModels = getMulticlassModels(form, task);
  const names: unknown[] = [];
  const addModel = (i: number, group: string) => {
    const startIndex = form.fields.length;
    const outputs = task.outputs.filter((name) => name !== 'run');
    const columns = outputs.flatMap(
      (name) =>
        form.addParameter(['models', i, name], {
          ...getTaskFieldOptions(form, task, name),
          suggestion: name === 'y_score' ? suggestedModels[i]?.y_score : undefined,
          group,
        }) ?? [],
    );
    form.anyOf.push(form.fields.slice(startIndex));
    const suggestion =
      String(columns) === String(suggestedModels[i]?.y_score) ? suggestedModels[i].name : `model_${i + 1}`;
    names.push(form.addParameter(['models', i, 'name'], { group, required: true, hint: undefined, suggestion }));
  };
  form.addList('model', 2, addModel, { suggestion: suggestedModels.length });
  return names;
}

export const compare: Job = {
  purpose: "Two or more models' predictions, in one file or in one each: which differences are real?",
  buildForm(form) {
    form.endpoint = 'v1/compare';
    const upload = form.addFile('data', { kind: 'files', label: 'File, or one for each model' });
    const task = addTaskField(form);
    addTruthFields(form, task);
    const suggestion =
      getMulticlassModels(form, task).length > 1 ? 'columns' : form.getSuggestedColumn('model') ? 'rows' : 'column';
    const layout =
      upload.files.length > 1
        ? undefined
        : form.addChoice('layout', 'The models have', Object.values(LAYOUTS), {
            required: true,
            suggestion: LAYOUTS[suggestion],
          });
    const isWide = layout === LAYOUTS.column || layout === LAYOUTS.columns;
    if (isWide) addBaselineField(form, (layout === LAYOUTS.column ? addModelColumnsField : addModelGroups)(form, task));
    else {
      const splitColumn =
        layout && addColumnField(form, layout === LAYOUTS.rows ? 'model' : 'between', { required: true });
      addOutputFields(form, task);
      if (layout !== LAYOUTS.between && !form.getField('id')) addColumnField(form, 'id', { required: true });
      if (layout) form.addParameter('baseline', { options: form.getColumn(splitColumn)?.values ?? [] });
      else addBaselineField(form, listModelNames(upload));
      if (layout === LAYOUTS.between) form.addParameter('period');
    }
    diagnoseTruthColumn(form, task);
    addSettingFields(form, task, [...LAYOUT_PARAMETERS, ...(isWide ? task.outputs : [])]);
  },
};

export const evalLog: Job = {
  purpose: 'The log of an LLM eval, with a score for each item. Two logs, or two prompts in one, are compared.',
  buildForm(form) {
    const upload = form.addFile('data', { kind: 'files', label: 'Log, or one for each model' });
    const hasSeparateFiles = upload.files.length > 1;
    const fieldOptions = {
      suggestion: form.getSuggestedColumn('model'),
      selectsColumns: true,
      path: ['model'],
      hint: 'If the log holds several: the column that names each.',
    };
    const model = hasSeparateFiles ? undefined : form.addChoice('model', 'Model or prompt', form.names, fieldOptions);
    form.endpoint = hasSeparateFiles || model ? 'v1/compare' : 'v1/metrics';
    form.fixed.push([['task'], 'scores']);
    const task = getTask(form, 'scores');
    addColumnField(form, 'score', { ...getTaskFieldOptions(form, task, 'score'), required: true });
    addColumnField(form, 'id', { required: form.endpoint === 'v1/compare', ...getTaskFieldOptions(form, task, 'id') });
    if (hasSeparateFiles) addBaselineField(form, listModelNames(upload));
    if (model) form.addParameter('baseline', { options: form.getColumn(model)?.values ?? [] });
    addSettingFields(form, task, LAYOUT_PARAMETERS);
  },
};

export const retrieval: Job = {
  purpose: 'Judgments and a run, as TREC files or tables: NDCG, MAP and MRR. Two runs are compared.',
  buildForm(form) {
    form.addFile('qrels');
    const runs = form.addFile('run', { kind: 'files', label: 'Results, or a file for each system' });
    form.endpoint = runs.files.length > 1 ? 'v1/compare' : 'v1/metrics';
    form.fixed.push([['task'], 'ranking']);
    if (runs.files.length > 1) addBaselineField(form, listModelNames(runs));
    addSettingFields(form, getTask(form, 'ranking'), [...LAYOUT_PARAMETERS, 'relevant', 'retrieved']);
  },
};
