// Shared schemas of the A/B operations.

import * as v from 'valibot';
import { decisionReasons, guardrailStatuses, verdicts } from '../../ab/decision/decisions.ts';
import { exclusionReasons } from '../../ab/experiment.ts';
import { aggregates } from '../../ab/specification/aggregates.ts';
import * as s from '../../schema/primitives.ts';
import { corrections } from '../../statistics/multiplicity/corrections.ts';
import { spendings } from '../../statistics/sequential/group-sequential.ts';
import { alternatives } from '../../statistics/tests/alternative.ts';
import { defineLabelRecord } from './label-record.ts';

export const alternative = s.defineSetting(
  v.picklist(alternatives),
  'two-sided',
  'Test the primary for any difference, or only for a variant `greater` or `less` than the control.',
);
export const correction = s.defineSetting(
  v.picklist(corrections),
  'holm',
  'The correction: over variants for the primary, and over variants and metrics for the others that are not guardrails.',
);
const stopping = v.union([v.boolean(), v.picklist(spendings)]);
export const sequential = s.defineSetting(
  stopping,
  false,
  'Keep p-values and intervals valid at planned looks, by a spending function; or with true, under continuous monitoring.',
);
export const missing = v.picklist(['error', 'drop', 'zero']);
export const variantName = s.withDisplay(v.union([v.string(), v.number()]), 'verbatim');
export const better = s.withDisplay(v.picklist(['higher', 'lower']), 'aside');
export const per = s.withDisplay(v.picklist(['row', 'unit']), 'aside');
export const aggregate = v.picklist(aggregates);
export const weight = v.pipe(s.number, v.minValue(1e-9));
export const weights = defineLabelRecord(weight);

export const metric = v.strictObject({
  column: s.defineOption(v.string(), 'The column of values. With summaries, the `metric` that they carry.'),
  name: s.defineOption(v.string(), 'Its name in the results; by default that of the column.'),
  denominator: s.defineOption(
    v.string(),
    'Makes it the ratio of two sums, such as clicks over views. With events, also the name of another metric.',
  ),
  covariate: s.defineOption(
    v.union([v.string(), v.pipe(v.array(v.string()), v.minLength(1), v.maxLength(6))]),
    'One or more columns from before the test, which reduce the variance (CUPED).',
  ),
  covariate_denominator: s.defineOption(v.string(), 'Makes the covariate a ratio too.'),
  quantile: s.defineOption(s.probability, 'Compare this quantile instead of the mean.'),
  duration: s.defineOption(v.string(), 'For retention: how long each unit was observed.'),
  event: s.defineOption(v.string(), 'For retention: whether the duration ended in the event, such as churn.'),
  event_value: s.defineOption(
    s.label,
    'The value of `event` that marks the event; other values are censored. By default 1, if `event` has a known name.',
  ),
  censored: s.defineOption(
    v.string(),
    'In place of `event`: a column that is 1 if the event has not happened, and 0 if it has.',
  ),
  horizon: s.defineOption(
    v.pipe(s.number, v.gtValue(0)),
    'For retention: the duration at which to compare the proportions retained.',
  ),
  winsorize: s.defineOption(
    v.union([s.proportion, v.array(s.proportion)]),
    'Cap values at this quantile of all variants, such as 0.99, or at a pair of them.',
  ),
  ignore_zeros: s.defineOption(v.boolean(), 'Take the quantile of `winsorize` among the values that are not 0.'),
  per: s.defineOption(per, 'With `unit`: a mean per `row`, or per `unit` after aggregating its rows.'),
  aggregate: s.defineOption(aggregate, "How a unit's rows become one value; `sum` by default."),
  missing: s.defineOption(missing, 'Reject missing values, drop them from this metric, or treat them as zero.'),
  better: s.defineOption(better, 'The direction of improvement. A known name, such as `revenue`, implies `higher`.'),
  where: s.defineOption(
    defineLabelRecord(v.union([s.label, v.pipe(v.array(s.label), v.minLength(1))])),
    'With events: the value, or values, that a column must have.',
  ),
  window_days: s.defineOption(
    s.positive,
    "With events: the number of days after a unit's first exposure in which its events count.",
  ),
  covariate_days: s.defineOption(
    s.positive,
    'With events: adjust by the same metric over this many days before the exposure.',
  ),
  guardrail: s.defineOption(s.nonNegative, 'The tolerated relative degradation, such as 0.02. Needs a direction.'),
});

/** How rows become metrics, in a readout or from a plan's past data. */
export const rowOptions = {
  primary: s.defineOption(
    v.string(),
    'The metric that determines the verdict; by default the first of `metrics` that is not a guardrail.',
  ),
  better: s.defineOption(
    v.union([better, defineLabelRecord(better)]),
    "The primary metric's direction of improvement, or that of each metric by name.",
  ),
  unit: s.defineOption(s.key, 'The id of the randomised unit, when each has several rows.'),
  per: s.defineOption(per, 'With `unit`, for every metric: a mean per row or per unit.'),
  aggregate: s.defineOption(aggregate, "With `unit`, for every mean: how a unit's rows become one value."),
  independent_rows: s.defineOption(
    v.boolean(),
    'Each row was randomised on its own, although a column of ids repeats.',
  ),
  count: s.defineOption(s.column, 'The number of identical rows that each row represents.'),
  missing: s.defineOption(
    missing,
    'The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count.',
  ),
};

const defineMoment = (description: string) => s.defineOption(s.number, description);
const defineCovariance = (variables: string) => defineMoment(`The sample covariance of ${variables}.`);

export const summary = v.strictObject({
  variant: s.label,
  metric: s.defineOption(s.label, 'The name of the metric, if there are several.'),
  segment: s.defineOption(s.label, 'Adds results for each segment.'),
  time: s.defineOption(s.label, 'Its date.'),
  n: s.withDescription(s.number, 'The number of units.'),
  successes: defineMoment('For a 0/1 metric: the units with a 1.'),
  mean: defineMoment('The mean of the value, y.'),
  sd: defineMoment('Its sample standard deviation (n - 1).'),
  variance: defineMoment('Its sample variance, in place of `sd`.'),
  sum: defineMoment('The sum of the value over units, in place of `mean`.'),
  sum_squares: defineMoment("The sum of each unit's value squared, in place of `sd`."),
  skewness: defineMoment('For a mean: its third standardised moment, which an uneven split needs.'),
  denominator_mean: defineMoment("The mean of a ratio's denominator, d."),
  denominator_sd: defineMoment('Its sample standard deviation.'),
  covariate_mean: defineMoment('The mean of the covariate, x.'),
  covariate_sd: defineMoment('Its sample standard deviation.'),
  covariate_denominator_mean: defineMoment("The mean of the covariate's denominator, w."),
  covariate_denominator_sd: defineMoment('Its sample standard deviation.'),
  cov_yd: defineCovariance('value and denominator'),
  cov_yx: defineCovariance('value and covariate'),
  cov_dx: defineCovariance('denominator and covariate'),
  cov_yw: defineCovariance("value and the covariate's denominator"),
  cov_dw: defineCovariance('the two denominators'),
  cov_xw: defineCovariance('the covariate and its denominator'),
});

const pair = { metric: s.asideText, variant: variantName, control: s.withDisplay(variantName, 'aside') };

const effect = {
  n_control: v.number(),
  n_variant: v.number(),
  control_mean: s.statistic,
  variant_mean: s.statistic,
  diff: s.estimate,
  diff_lower: s.statistic,
  diff_upper: s.statistic,
  lift: s.withDisplay(s.statistic, 'percentage'),
  lift_lower: s.statistic,
  lift_upper: s.statistic,
};

const comparison = {
  ...pair,
  per,
  ...effect,
  test: s.asideText,
  p_value: s.pValue,
  p_adjusted: s.pValue,
  significant: v.boolean(),
  prob_better: s.statistic,
  expected_loss: s.statistic,
  reason: s.reason,
};

const optionalNumber = v.optional(v.number());

const conclusion = v.object({
  variant: s.withDescription(variantName, 'The variant whose decision is the overall verdict.'),
  reason: v.picklist(decisionReasons),
  metrics: s.withDescription(v.array(v.string()), 'The metrics that determined the verdict.'),
  tied_variants: s.withDescription(v.array(variantName), 'Variants that do not differ significantly from the winner.'),
  cautions: s.withDescription(v.array(v.string()), 'The findings of the warnings that affect the verdict.'),
  flaw: s.defineOption(
    v.object({
      column: v.optional(v.string()),
      variant: v.optional(variantName),
      stratum: v.optional(variantName),
      n: optionalNumber,
      expected: optionalNumber,
      needs_split_by_stratum: v.optional(v.boolean()),
    }),
    'For `invalid`: the column by which the split differs, or the variant furthest below its planned size.',
  ),
  better: s.defineOption(
    v.record(v.string(), v.nullable(better)),
    'For `direction_required`: the `better` to send, with null for each direction to add.',
  ),
});

export const readout = {
  verdict: s.withDisplay(v.picklist(verdicts), 'verdict'),
  winner: s.withDescription(v.nullable(variantName), 'The best variant to ship, or null when none should.'),
  summary: s.summary,
  passed: s.withDescription(s.passed, 'Whether the verdict is `ship`.'),
  conclusion: s.defineOption(conclusion, 'The verdict as data, from which `summary` is formatted.'),
  decisions: s.defineRows({
    variant: variantName,
    verdict: s.withDisplay(v.picklist(verdicts), 'status'),
    reason: v.picklist(decisionReasons),
  }),
  results: s.defineRows(comparison),
  guardrails: s.defineRows({
    metric: s.asideText,
    variant: variantName,
    margin: v.number(),
    status: s.withDisplay(v.picklist(guardrailStatuses), 'status'),
  }),
  arms: v.optional(
    s.defineRows({
      variant: variantName,
      n: v.number(),
      mean: s.estimate,
      prob_best: s.statistic,
      weight: s.statistic,
      reason: s.reason,
    }),
  ),
  boundary: s.defineOption(v.number(), "With `sequential`: this look's critical z for the primary."),
  progress: s.defineOption(v.number(), 'The current sample size as a fraction of `planned_n`.'),
  predictive_power: s.defineOption(
    s.statistic,
    'At an inconclusive early look: the probability of ending with a significant gain.',
  ),
  futile: s.defineOption(v.nullable(v.boolean()), 'Whether that probability is under 2.5%.'),
  reason: s.defineOption(s.reason, 'Why `predictive_power` and `futile` are null.'),
  srm: v.object({
    p_value: v.number(),
    mismatch: v.boolean(),
    counts: s.defineRows({ variant: variantName, n: v.number(), expected: v.number() }),
  }),
  segments: v.optional(s.defineRows({ segment: variantName, ...comparison })),
  heterogeneity: v.optional(
    s.defineRows({
      ...pair,
      n_segments: v.number(),
      p_value: s.pValue,
      lift_p_value: s.pValue,
      reason: s.reason,
    }),
  ),
  timeline: s.defineOption(
    s.defineRows({ time: variantName, ...pair, ...effect, p_value: s.pValue, reason: s.reason }),
    'The cumulative result at the end of each date.',
  ),
  timeline_intervals: s.defineOption(
    v.picklist(['pointwise', 'sequential']),
    'A `pointwise` interval is valid for a date fixed in advance, not for one selected from the results.',
  ),
  fading: s.defineOption(
    s.defineRows({
      ...pair,
      over: v.picklist(['exposure', 'entry']),
      lift_early: s.statistic,
      lift_late: s.statistic,
      p_value: s.pValue,
      fades: v.boolean(),
      reason: s.reason,
    }),
    "The primary's lift in two halves: of the time since exposure, and of the dates on which units entered.",
  ),
  metrics: v.record(
    v.string(),
    v.object({
      description: s.withDescription(v.string(), 'What was measured, in words.'),
      type: s.withDisplay(v.picklist(['proportion', 'mean', 'ratio', 'quantile', 'retention']), 'aside'),
      per,
      aggregate: v.optional(aggregate),
      window_days: optionalNumber,
      better: s.withDescription(v.nullable(better), 'Null if the direction is unknown.'),
      guardrail: optionalNumber,
      quantile: optionalNumber,
      horizon: optionalNumber,
      floor: optionalNumber,
      cap: optionalNumber,
      theta: v.optional(v.union([v.number(), v.array(v.number())])),
      variance_reduction: optionalNumber,
      n_dropped: s.excludedCount,
    }),
  ),
  n: v.number(),
  n_dropped: s.excludedCount,
  left_out: v.optional(
    s.defineRows({
      of: v.picklist(['units', 'exposures', 'events']),
      reason: v.picklist(exclusionReasons),
      metric: v.nullable(s.asideText),
      n: v.number(),
    }),
  ),
  control: variantName,
  primary: v.optional(v.string()),
  expected_split: v.record(v.string(), v.number()),
  stratify: v.optional(v.string()),
  as_of: v.optional(v.string()),
};

/** The settings that a readout and a plan both echo. */
export const testEcho = {
  confidence: s.verbatimNumber,
  alternative: v.picklist(alternatives),
  correction: v.picklist(corrections),
  sequential: stopping,
};
