import * as v from 'valibot';
import { readStudy } from '../../model-selection/input/read-study.ts';
import { computeLearningCurve } from '../../model-selection/learning-curve.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import {
  diagnosisEntries,
  foldEntries,
  studyEcho,
  studyParameters,
  summaryEntries,
} from '../schemas/model-selection.ts';

const train_size = v.number();

export default defineOperation({
  path: '/v1/learning-curve',
  summary: 'Compute a learning curve',
  description:
    'Cross-validates built-in models on growing subsets of each training set, and scores the training and test sets at each size.',
  parameters: {
    ...studyParameters,
    train_sizes: s.defineSetting(
      v.pipe(v.array(s.positive), v.minLength(1), v.maxLength(100)),
      [0.1, 0.325, 0.55, 0.775, 1],
      'Fractions of the smallest training set (up to 1), or numbers of rows.',
    ),
  },
  result: {
    ...studyEcho,
    train_sizes: v.array(train_size),
    summary: s.defineRows({ ...summaryEntries, train_size }),
    diagnosis: s.defineRows({ ...diagnosisEntries, train_size }),
    folds: s.defineRows({ ...foldEntries, train_size }),
  },
  aggregates: ['classes', 'pos_label', 'metrics', 'cost_matrix', 'train_sizes', 'summary', 'diagnosis', 'folds'],
  example: {
    task: 'regression',
    features: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    y_true: [2.9, 3.6, 6.8, 7.4, 10.9, 11.2, 14.6, 15.1, 18.8, 19.3, 22.7, 23.4, 26.9, 27.2, 30.6],
    models: [{ type: 'linear' }],
    metrics: ['mse'],
    train_sizes: [3, 6, 12],
  },
  mainTable: ['summary'],
  async run(parameters, context) {
    const { study, echo } = await readStudy(parameters, await context.table(), context);
    return { ...echo, ...computeLearningCurve(study, parameters.train_sizes, context) };
  },
});
