// The parameters and result rows of the endpoints that fit the built-in learners.
import * as v from 'valibot';
import { learners, learnerTypes } from '../../learners/registry.ts';
import * as s from '../../schema/primitives.ts';
import { metricParameters, optionsEcho, resultLabel } from './metrics.ts';
import { planEntries, splitParameters } from './splits.ts';

const hyperparameters = learnerTypes.flatMap((type) =>
  Object.entries(learners[type].parameters).map(([name, parameter]) => ({ type, name, ...parameter })),
);

export const gridEntries = Object.fromEntries(
  hyperparameters.map(({ type, name, description, integer, min, max, default: defaultValue }) => {
    const bounded = v.pipe(integer ? s.defineInteger(min) : v.pipe(s.number, v.minValue(min)), v.maxValue(max));
    const value = defaultValue === null ? v.nullable(bounded) : bounded;
    const values = v.union([value, v.pipe(v.array(value), v.minLength(1))]);
    return [name, s.defineOption(values, `For \`${type}\`. ${description} By default ${defaultValue ?? 'no limit'}.`)];
  }),
);

export const learnerType = v.picklist(learnerTypes);
const model = v.strictObject({
  type: learnerType,
  name: s.defineOption(v.pipe(v.string(), v.minLength(1), v.maxLength(100)), 'By default, its type.'),
  ...gridEntries,
});

export const supervisedTask = v.picklist(['classification', 'regression']);

export const learnerParameters = {
  task: s.withDescription(supervisedTask, 'The prediction task.'),
  y_true: s.defineOption(s.column, 'The labels or values to predict. By default, the column of this name.'),
  features: s.withDescription(s.columns, 'Column names, or one row of values per sample. Text is one-hot encoded.'),
  categorical: s.defineOption(
    v.array(v.union([v.string(), s.defineInteger(0)])),
    'Features, by name or index, whose numbers are codes of categories.',
  ),
  models: s.defineOption(
    v.pipe(v.array(v.union([model, learnerType])), v.minLength(1)),
    "Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task.",
  ),
  standardize: s.defineOption(
    v.boolean(),
    'Scale features to mean 0 and variance 1 on each training set. True by default.',
  ),
};

export const studyParameters = {
  ...learnerParameters,
  ...metricParameters,
  metrics: s.defineOption(
    metricParameters.metrics.wrapped,
    'The first one selects the best model. By default, a few standard metrics of the task.',
  ),
  stratify: s.defineOption(
    v.union([v.boolean(), s.columns]),
    'Columns to stratify by. By default, the classes of `y_true` where the split allows it; false turns that off.',
  ),
  ...splitParameters,
  train_scores: s.defineSetting(v.boolean(), true, 'False skips scoring the training sets, and so the diagnosis.'),
  confidence: s.confidence,
};

export const studyEcho = {
  task: supervisedTask,
  ...planEntries,
  classes: v.optional(v.array(resultLabel)),
  pos_label: v.optional(resultLabel),
  metrics: v.array(v.string()),
  ...optionsEcho,
  standardize: v.boolean(),
  train_scores: v.boolean(),
  confidence: s.verbatimNumber,
};

const optionalStatistic = v.optional(s.statistic);

export const hyperparameterEntries = Object.fromEntries(
  hyperparameters.map(({ name }) => [name, optionalStatistic]),
) as object;

export const foldEntries = {
  model: v.string(),
  split: s.verbatimNumber,
  metric: s.asideText,
  n_train: v.number(),
  n_test: v.number(),
  train: optionalStatistic,
  validation: optionalStatistic,
  test: s.statistic,
  reason: s.reason,
};

export const summaryEntries = {
  model: v.string(),
  type: s.withDisplay(learnerType, 'aside'),
  ...hyperparameterEntries,
  metric: s.asideText,
  mean: s.estimate,
  sd: s.statistic,
  lower: s.statistic,
  upper: s.statistic,
  train_mean: optionalStatistic,
  validation: optionalStatistic,
  pooled: s.statistic,
  n_folds: v.number(),
  reason: s.reason,
};

export const diagnosisEntries = {
  model: v.string(),
  fit: s.withDisplay(v.nullable(v.picklist(['underfit', 'ok', 'overfit'])), 'status'),
  beats_baseline: v.nullable(v.boolean()),
  loss: v.nullable(s.asideText),
  evidence: v.string(),
  train_loss: s.statistic,
  test_loss: s.statistic,
  baseline_loss: s.statistic,
  best_loss: s.statistic,
  reason: s.reason,
};
