import * as v from 'valibot';
import * as s from '../../schema/primitives.ts';
import { taskCurves, taskDetails } from '../../tasks/schema.ts';
import {
  estimateEntries,
  gateEntries,
  intervalEcho,
  optionsEcho,
  resultLabel,
  sampleEcho,
} from '../schemas/metrics.ts';
import { diagnosisEntries } from '../schemas/model-selection.ts';

const number = v.number();
const defineOptionalRows = <Entries extends v.ObjectEntries>(entries: Entries) => v.optional(s.defineRows(entries));

/** The result of `/v1/metrics`. */
export const metricsResult = {
  ...sampleEcho,
  threshold: v.optional(number),
  ...optionsEcho,
  ...intervalEcho,
  metrics: v.record(v.string(), v.object(estimateEntries)),
  ...taskDetails,
  slices: defineOptionalRows({ slice: resultLabel, metric: s.asideText, n: number, ...estimateEntries }),
  disparities: defineOptionalRows({
    metric: s.asideText,
    highest: v.nullable(resultLabel),
    lowest: v.nullable(resultLabel),
    difference: s.statistic,
    lower: s.statistic,
    upper: s.statistic,
    ratio: s.statistic,
    n_slices: number,
    reason: s.reason,
  }),
  sides: defineOptionalRows({ side: resultLabel, metric: s.asideText, n: number, ...estimateEntries }),
  folds: defineOptionalRows({
    fold: resultLabel,
    metric: s.asideText,
    n: number,
    value: s.estimate,
    train: v.optional(s.statistic),
    reason: s.reason,
  }),
  fold_summary: defineOptionalRows({
    metric: s.asideText,
    mean: s.estimate,
    sd: s.statistic,
    n_folds: number,
    train_mean: v.optional(s.statistic),
    reason: s.reason,
  }),
  diagnosis: defineOptionalRows(diagnosisEntries),
  gates: defineOptionalRows({
    ...gateEntries,
    max_disparity: v.optional(number),
    value: s.estimate,
    lower: s.statistic,
    upper: s.statistic,
    reason: s.reason,
  }),
  passed: v.optional(s.passed),
  curves: v.optional(v.object(taskCurves)),
};
