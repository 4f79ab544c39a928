import * as v from 'valibot';
import { planExperiment } from '../../ab/planning/plan.ts';
import { MAX_LOOKS } from '../../ab/specification/interim-analysis.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as ab from '../schemas/ab.ts';

const type = v.picklist(['proportion', 'mean']);
const size = { n_per_variant: v.number(), n_total: v.number(), power: v.number(), days: v.optional(v.number()) };
const scale = v.pipe(s.number, v.minValue(1e-100), v.maxValue(1e100));
const outcome = {
  type: s.defineOption(type, 'A 0/1 metric, or any other; by default a mean if there is an `sd`.'),
  baseline: s.defineOption(s.number, "The control's rate or mean."),
  sd: s.defineOption(scale, "For a mean: the standard deviation of one unit's value."),
};

export default defineOperation({
  path: '/v1/ab/plan',
  summary: 'Size an A/B test',
  description: 'Given two of effect, size and power, finds the third, for the test that `/v1/ab/analyze` will run.',
  parameters: {
    ...outcome,
    data: s.data,
    metrics: s.defineOption(
      v.array(v.union([v.string(), v.strictObject({ ...ab.metric.entries, ...outcome })])),
      'As in a readout, guardrails included: columns of past `data`, or each with its `baseline` and `sd`.',
    ),
    ...ab.rowOptions,
    mde: s.defineOption(s.number, "The smallest effect worth detecting, in the metric's own units."),
    relative_mde: s.defineOption(s.number, 'The smallest effect worth detecting, as a fraction of `baseline`.'),
    n_per_variant: s.defineOption(s.defineInteger(2), 'The units in the smallest variant that is not the control.'),
    n_total: s.defineOption(s.defineInteger(4), 'In place of `n_per_variant`: the units of all variants.'),
    days: s.defineOption(
      scale,
      'In place of `n_per_variant`: the number of days for which units enter at `daily_units`.',
    ),
    power: s.defineOption(
      s.probability,
      'The probability of detecting the effect, or with guardrails of shipping; 0.8 by default, unless it is solved for.',
    ),
    n_variants: s.defineOption(s.defineInteger(2), 'Variants, the control included; 2 by default.'),
    allocation: s.defineOption(
      v.union([v.array(ab.weight), ab.weights]),
      "The variants' weights, the control's first; or one fraction for the units outside the control.",
    ),
    n_metrics: s.defineOption(
      s.defineInteger(1),
      'The number of metrics that are not guardrails. Each adds a risk of a false positive, which lowers `prob_ship`.',
    ),
    covariate_correlation: s.defineSetting(
      v.pipe(s.number, v.gtValue(-1), v.ltValue(1)),
      0,
      "The metric's correlation with its CUPED covariate.",
    ),
    daily_units: s.defineOption(scale, 'New units a day over all variants, which gives `days`.'),
    alternative: ab.alternative,
    correction: ab.correction,
    confidence: s.defineOption(s.probability, 'The level of the test; 0.95 by default.'),
    alpha: s.defineOption(s.probability, 'In place of `confidence`: the false-positive rate.'),
    sequential: ab.sequential,
    looks: s.defineOption(
      v.pipe(s.defineInteger(1), v.maxValue(MAX_LOOKS)),
      'With a spending function: the evenly spaced looks, the last included; 5 by default.',
    ),
  },
  result: {
    ...size,
    n_control: v.number(),
    mde: v.number(),
    relative_mde: v.optional(v.number()),
    prob_ship: s.withDescription(
      s.statistic,
      'The probability of the verdict `ship`, if only the primary metric has an effect.',
    ),
    reason: s.defineOption(s.reason, 'Why `prob_ship` is null.'),
    metrics: v.optional(
      s.defineRows({
        metric: s.asideText,
        baseline: v.optional(s.verbatimNumber),
        sd: v.number(),
        guardrail: v.optional(v.number()),
        power: v.optional(v.number()),
      }),
    ),
    schedule: v.optional(
      s.defineRows({
        look: v.number(),
        n_total: v.number(),
        days: size.days,
        boundary: v.number(),
        prob_stop: v.number(),
      }),
    ),
    expected_n_total: v.optional(v.number()),
    curve: s.defineRows(size),
    type,
    baseline: v.optional(s.verbatimNumber),
    sd: v.optional(v.number()),
    n_past: v.optional(v.number()),
    n_variants: v.number(),
    allocation: v.array(v.number()),
    n_metrics: v.number(),
    covariate_correlation: v.number(),
    ...ab.testEcho,
    looks: v.optional(v.number()),
  },
  aggregates: ['reason', 'metrics', 'schedule', 'curve', 'allocation'],
  example: { type: 'proportion', baseline: 0.042, relative_mde: 0.1, daily_units: 6000 },
  mainTable: ['curve'],
  async run(request, context) {
    const { covariate_correlation, alternative, correction, sequential } = request;
    const planned = await planExperiment(await context.table(), request, context);
    return { ...planned, covariate_correlation, alternative, correction, sequential };
  },
});
