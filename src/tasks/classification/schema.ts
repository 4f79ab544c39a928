// The request and response schemas of classification.

import * as v from 'valibot';
import { defaultOptions } from '../../metric-engine/metric.ts';
import * as s from '../../schema/primitives.ts';
import { binnings } from './calibration/bins.ts';

export const parameters = {
  y_true: s.defineOption(s.column, 'True labels.'),
  classes: s.defineOption(
    v.pipe(v.array(s.label), v.minLength(1)),
    'The classes, in order. By default, the labels sorted.',
  ),
  pos_label: s.defineOption(
    s.label,
    'The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.',
  ),
  score_label: s.defineOption(s.label, 'The class that a single score column refers to. By default `pos_label`.'),
  score_is_confidence: s.defineOption(
    v.boolean(),
    'True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree.',
  ),
  ignore_label: s.defineOption(s.label, 'Excludes the rows with this true label, and counts them in `n_dropped`.'),
  beta: s.defineOption(
    v.pipe(s.positive, v.maxValue(1e6)),
    `The beta of \`fbeta\`. By default ${defaultOptions.beta}.`,
  ),
  fpr: s.defineOption(s.proportion, `The bound of \`recall_at_fpr\`. By default ${defaultOptions.fpr}.`),
  min_recall: s.defineOption(
    v.pipe(s.proportion, v.gtValue(0)),
    `The bound of \`precision_at_recall\`. By default ${defaultOptions.min_recall}.`,
  ),
  bins: s.defineOption(
    v.pipe(s.defineInteger(1), v.maxValue(1000)),
    `The number of bins of \`ece\` and the calibration curve. By default ${defaultOptions.bins}.`,
  ),
  binning: s.defineOption(
    v.picklist(binnings),
    'Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).',
  ),
  k: s.defineOption(s.defineInteger(1), 'The k of `top_k_accuracy`. By default 2.'),
  cost_matrix: s.defineOption(
    v.array(v.array(v.pipe(s.number, v.minValue(-1e100), v.maxValue(1e100)))),
    'The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.',
  ),
};

export const modelParameters = {
  y_pred: s.defineOption(s.column, 'Predicted labels.'),
  y_score: s.defineOption(s.columns, 'The score of `score_label`, or a score for each class.'),
  threshold: s.defineOption(
    s.number,
    'Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities.',
  ),
};

const number = v.number();
const resultLabel = s.withDisplay(v.union([v.string(), number]), 'aside');
const defineOptionalRows = <Entries extends v.ObjectEntries>(entries: Entries) => v.optional(s.defineRows(entries));
/** Hundreds of points, which a report shows only as a chart. */
const defineChartRows = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.optional(s.withDisplay(s.defineRows(entries), 'chart'));
const point = { class: resultLabel, threshold: number };

export const echo = { classes: v.optional(v.array(resultLabel)), pos_label: v.optional(resultLabel) };

export const details = {
  confusion_matrix: v.optional(v.array(v.array(number))),
  per_class: defineOptionalRows({
    class: resultLabel,
    support: number,
    precision: s.statistic,
    recall: s.statistic,
    f1: s.statistic,
    reason: s.reason,
  }),
};

export const curves = {
  roc: defineChartRows({ ...point, fpr: number, tpr: number }),
  precision_recall: defineChartRows({ ...point, recall: number, precision: number }),
  calibration: defineOptionalRows({
    class: resultLabel,
    bin_lower: number,
    bin_upper: number,
    support: number,
    mean_score: number,
    observed_rate: number,
  }),
  gains: defineChartRows({ ...point, flagged: number, recall: number, lift: number }),
  thresholds: defineOptionalRows({
    ...point,
    criterion: v.string(),
    value: s.withDisplay(number, 'estimate'),
    recall: number,
    fpr: number,
    flagged: number,
    in_sample: s.withDisplay(v.boolean(), 'aside'),
  }),
};
