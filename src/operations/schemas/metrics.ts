// Parameters and result rows that the endpoints which score predictions have in common.
import * as v from 'valibot';
import { intervalChoices, intervalMethods } from '../../metric-engine/estimate.ts';
import * as s from '../../schema/primitives.ts';
import { gateStatuses, gateSubjects, sliceRules } from '../../statistics/gates.ts';
import { taskNames } from '../../tasks/registry.ts';
import { metricName, optionParameters, taskEcho, taskParameters } from '../../tasks/schema.ts';

const metrics = s.defineOption(
  v.pipe(v.array(metricName), v.minLength(1)),
  "By default, the task's default metrics that the columns allow.",
);

/** Which metrics, and their options. */
export const metricParameters = {
  metrics,
  classes: taskParameters.classes,
  pos_label: taskParameters.pos_label,
  ...optionParameters,
};

export const groupParameter = s.defineOption(
  s.key,
  'Rows with the same id are not independent, so intervals count them as one unit.',
);

export const defineCiParameter = (defaultValue: (typeof intervalChoices)[number]) =>
  s.defineSetting(
    v.picklist(intervalChoices),
    defaultValue,
    '`auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.',
  );

export const gateBounds = {
  min: v.optional(s.number),
  max: v.optional(s.number),
  on: s.defineSetting(
    v.picklist(gateSubjects),
    'interval',
    'What must be within the bounds: the whole interval, the estimate, or (`overlap`) any part of the interval.',
  ),
};

export const gateSlices = s.defineOption(
  v.picklist(sliceRules),
  'With `by`: `none_fails` (the default) fails the gate if a slice is significantly outside its bounds, and `all` needs each to pass.',
);

/** All parameters of an evaluation except its models. */
export const evaluationParameters = {
  task: s.withDescription(v.picklist(taskNames), 'The prediction task.'),
  data: s.data,
  ...taskParameters,
  metrics,
  sample_weight: s.defineOption(s.column, 'The weight of each row. It does not increase the sample size.'),
  count: s.defineOption(s.column, 'The number of identical rows that each row represents.'),
  group: groupParameter,
  independent_rows: s.defineOption(
    v.boolean(),
    'Each row is one independent item, although an unread column suggests otherwise.',
  ),
  missing: s.missing,
  ci: defineCiParameter('auto'),
  confidence: s.confidence,
  n_resamples: s.nResamples,
  seed: s.seed,
  gates: s.defineOption(
    v.array(
      v.strictObject({
        metric: metricName,
        ...gateBounds,
        slices: gateSlices,
        max_disparity: s.defineOption(
          v.pipe(s.number, v.minValue(0)),
          'With `by`: the maximum by which the highest slice may exceed the lowest.',
        ),
      }),
    ),
    'Bounds that metrics must satisfy for `passed`.',
  ),
  fail: s.fail,
};

export const resultLabel = s.withDisplay(v.union([v.string(), v.number()]), 'verbatim');

/** The result fields that describe the sample. */
export const sampleEcho = {
  task: v.picklist(taskNames),
  n: v.number(),
  n_dropped: s.excludedCount,
  ...taskEcho,
};

export const estimateEntries = {
  value: s.estimate,
  lower: s.statistic,
  upper: s.statistic,
  method: s.withDisplay(v.picklist(intervalMethods), 'aside'),
  reason: s.reason,
  threshold: v.optional(v.number()),
};

export const gateEntries = {
  slice: v.optional(resultLabel),
  metric: s.asideText,
  min: v.nullable(s.verbatimNumber),
  max: v.nullable(s.verbatimNumber),
  on: s.withDisplay(v.picklist(gateSubjects), 'aside'),
  status: s.withDisplay(v.picklist(gateStatuses), 'status'),
};

export const intervalEcho = {
  ci: v.picklist(intervalChoices),
  confidence: s.verbatimNumber,
  n_resamples: v.number(),
  seed: s.verbatimNumber,
};

/** The options that the metrics read. */
export const optionsEcho = optionParameters;
