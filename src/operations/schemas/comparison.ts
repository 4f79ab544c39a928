// Parameters and result rows that the comparisons of models have in common.
import * as v from 'valibot';
import { missingRules } from '../../comparison/input/join.ts';
import * as s from '../../schema/primitives.ts';
import { corrections } from '../../statistics/multiplicity/corrections.ts';
import { verdicts } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { metricName, modelParameters } from '../../tasks/schema.ts';
import { evaluationParameters, gateBounds, gateEntries, resultLabel } from './metrics.ts';

export const pairChoices = v.picklist(['baseline', 'all']);
export const correctionChoices = v.picklist(corrections);

export const baseline = s.defineOption(s.label, 'The model that the others are compared with. By default, the first.');
export const modelName = s.defineOption(s.label, 'By default, the name of its column.');

export const missing = s.defineSetting(
  v.picklist(missingRules),
  'error',
  'Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.',
);

const { task, data, y_true, ci, n_resamples, seed, gates, fail, ...design } = evaluationParameters;

/** Several models' predictions, in any of their forms. */
export const comparedParameters = {
  data,
  y_true,
  models: s.defineOption(
    v.array(v.union([v.string(), v.strictObject({ name: modelName, data: s.data, ...modelParameters })])),
    "Each model's predictions for the same rows, the name of their column, or its own `data`.",
  ),
  columns_are: s.defineOption(
    v.picklist(['y_pred', 'y_score']),
    'Whether the columns that `models` names hold predicted labels or scores.',
  ),
  model: s.defineOption(s.key, 'In place of `models`: the model of each row of a long table.'),
  ...modelParameters,
  baseline,
  primary: s.defineOption(
    metricName,
    "The metric that `summary` is based on. By default the first of `metrics`, or the task's default.",
  ),
  ...design,
  id: s.defineOption(s.key, 'The item of each row. Models in separate tables, or in a long table, are joined on it.'),
  missing,
};

export const maxRows = s.defineSetting(
  v.pipe(s.defineInteger(0), v.maxValue(100)),
  20,
  'The maximum number of items lost, and gained, to list for each model.',
);

/** These identify individual items, so saved runs omit them. */
export const itemResults = {
  unmatched: v.optional(s.defineRows({ id: v.string(), model: resultLabel })),
  disagreements: v.optional(
    s.defineRows({
      id: v.string(),
      model: resultLabel,
      baseline: s.withDisplay(resultLabel, 'aside'),
      change: s.withDescription(v.nullable(v.picklist(['lost', 'gained'])), 'Null if the direction is unknown.'),
      model_value: v.number(),
      baseline_value: v.number(),
    }),
  ),
};

export const differenceGate = {
  model: s.defineOption(s.label, 'By default, every model but the baseline.'),
  ...gateBounds,
};
export const GATES_DESCRIPTION = 'Bounds on `diff`, model minus baseline, that must be satisfied for `passed`.';

/** A difference with its interval and test. */
export const differenceEntries = {
  diff: s.estimate,
  lower: s.statistic,
  upper: s.statistic,
  test: s.asideText,
  statistic: s.statistic,
  df: s.statistic,
  p_value: s.pValue,
  p_adjusted: s.pValue,
  significant: v.boolean(),
  reason: s.reason,
};

export const pairEntries = { model: resultLabel, baseline: s.withDisplay(resultLabel, 'aside'), metric: s.asideText };

export const comparisonEntries = {
  ...pairEntries,
  ...differenceEntries,
  verdict: s.withDisplay(v.picklist(verdicts), 'status'),
};

const { diff, lower, upper, reason } = differenceEntries;

const rank = v.optional(s.statistic);
export const rankEntries = { rank, rank_lower: rank, rank_upper: rank };

export const headlineEntries = { summary: s.summary, primary: v.string() };

export const gateResults = {
  gates: v.optional(s.defineRows({ ...pairEntries, ...gateEntries, diff, lower, upper, reason })),
  passed: v.optional(s.passed),
};
