import * as v from 'valibot';
import { crossValidate, selectionMethods } from '../../model-selection/cross-validation/cross-validate.ts';
import { readStudy } from '../../model-selection/input/read-study.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import { correctionChoices, differenceEntries, pairChoices } from '../schemas/comparison.ts';
import {
  diagnosisEntries,
  foldEntries,
  studyEcho,
  studyParameters,
  summaryEntries,
} from '../schemas/model-selection.ts';

const polynomials = { type: 'linear' as const, degree: [1, 2, 8] };

export default defineOperation({
  path: '/v1/cross-validate',
  summary: 'Cross-validate built-in models on a table',
  description:
    'Fits each candidate on every split and scores the training and test sets. Returns fold results, means with corrected intervals, the best candidate with an estimate corrected for selection bias, tests between candidates, and whether each underfits or overfits.',
  parameters: {
    ...studyParameters,
    nested: s.defineSetting(v.boolean(), true, 'False skips the nested cross-validation behind `best_corrected`.'),
    baseline: s.defineOption(
      v.string(),
      'The candidate that `comparisons` tests the others against. By default, the first.',
    ),
    pairs: s.defineSetting(pairChoices, 'baseline', 'Test against the baseline, or every pair.'),
    correction: s.defineSetting(correctionChoices, 'holm', 'Adjusts the p-values of the comparisons on one metric.'),
  },
  result: {
    ...studyEcho,
    correction: correctionChoices,
    best: s.withDisplay(v.nullable(v.string()), 'verdict'),
    best_corrected: s.statistic,
    best_corrected_reason: s.reason,
    selection: s.withDisplay(
      v.object({
        metric: s.asideText,
        basis: v.picklist(['mean', 'pooled', 'validation']),
        score: s.statistic,
        method: v.picklist(selectionMethods),
        reason: s.reason,
      }),
      'setting',
    ),
    summary: s.defineRows({
      ...summaryEntries,
      resubstitution: v.optional(s.statistic),
      b632: v.optional(s.statistic),
    }),
    diagnosis: s.defineRows(diagnosisEntries),
    comparisons: s.defineRows({ model: v.string(), baseline: s.asideText, metric: s.asideText, ...differenceEntries }),
    folds: s.defineRows(foldEntries),
  },
  aggregates: [
    'classes',
    'pos_label',
    'metrics',
    'cost_matrix',
    'best',
    'best_corrected_reason',
    'selection',
    'summary',
    'diagnosis',
    'comparisons',
    'folds',
  ],
  example: {
    task: 'regression',
    data: {
      dose: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14],
      response: [1.2, 7.1, 13.4, 17.2, 20.3, 23.9, 24.6, 25.8, 24.7, 23.1, 21.4, 16.6, 13.2, 7.9, 0.5],
    },
    y_true: 'response',
    features: ['dose'],
    models: [polynomials],
    metrics: ['mse'],
  },
  mainTable: ['summary'],
  async run(parameters, context) {
    const { study, echo } = await readStudy(parameters, await context.table(), context);
    return { ...echo, correction: parameters.correction, ...crossValidate(study, parameters, context) };
  },
});
