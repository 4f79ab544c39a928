import * as v from 'valibot';
import { analyzeExperiment } from '../../ab/analysis/analyze.ts';
import { toAlpha } from '../../ab/errors.ts';
import { readExperiment } from '../../ab/input/read-experiment.ts';
import { type SummaryField, summaryFields } from '../../ab/input/summaries/table.ts';
import { resolveSequentialPlan } from '../../ab/specification/interim-analysis.ts';
import { formatSummary } from '../../report/verdicts/ab.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as ab from '../schemas/ab.ts';
import { defineLabelRecord } from '../schemas/label-record.ts';
import { cellsParameter, recordPreAggregation } from '../schemas/pre-aggregated.ts';

const input = v.picklist(['rows', 'summaries', 'events']);
const ci = v.picklist(['auto', 'standard']);
const pairs = v.picklist(['control', 'all']);

const summaryColumns = Object.fromEntries(
  summaryFields.map((field) => [
    field,
    s.defineOption(v.string(), `In a table of summaries, the column that holds \`${field}\`.`),
  ]),
) as Record<SummaryField, ReturnType<typeof s.defineOption<v.StringSchema<undefined>>>>;

const parameters = {
  data: s.data,
  exposures: s.defineOption(s.table, "In place of `data`: each unit's variant and time of exposure."),
  events: s.defineOption(s.table, "With `exposures`: the units' events and their times."),
  summaries: s.defineOption(v.array(ab.summary), 'In place of rows: the size and moments of each variant and metric.'),
  input: s.defineOption(input, 'Whether `data` holds `rows` (the default) or one summary in each row.'),
  variant: s.defineOption(s.column, 'The variant of each row; by default the column "variant".'),
  control: s.defineOption(
    s.label,
    'The variant to compare with; by default the one with a known name, such as "control", "A" or 0.',
  ),
  metrics: s.defineOption(v.array(v.union([v.string(), ab.metric])), 'Column names, or objects with options.'),
  ...ab.rowOptions,
  by: s.defineOption(s.key, 'Adds results for each value of this column.'),
  merge: s.defineOption(
    v.boolean(),
    'Sum summaries that might count the same units, or pool rows whose split differs by date.',
  ),
  total_segment: s.defineOption(
    s.label,
    'The segment of the summaries that includes the others, and so is the overall result.',
  ),
  cumulative: s.defineOption(v.boolean(), 'Whether the summaries of each date include those before it.'),
  time: s.defineOption(v.string(), 'The time column of the exposures and events, rows or summaries.'),
  event_time: s.defineOption(v.string(), 'The time column of `events`, if its name differs from `time`.'),
  as_of: s.defineOption(
    v.union([v.string(), s.number]),
    'The time up to which the events are complete; by default the end of their table.',
  ),
  time_zone: s.defineOption(
    v.pipe(v.string(), v.maxLength(100)),
    'The zone of the exposures and events whose times have none, such as `America/New_York` or `+09:00`; by default UTC.',
  ),
  timeline: s.defineOption(
    v.picklist(['day', 'week']),
    'Adds the cumulative result at each date, and a test for a decaying (novelty) effect.',
  ),
  stratify: s.defineOption(
    s.key,
    'Estimate the effect within each value of this column, and weight it by its fraction of the units. The column of `time` stratifies by day of entry.',
  ),
  name: s.defineOption(v.pipe(v.string(), v.maxLength(200)), "The test's name, for the title of a report."),
  expected_split: s.defineOption(
    defineLabelRecord(v.union([s.nonNegative, defineLabelRecord(s.nonNegative)])),
    'The planned weight of each variant, or with `stratify` those of each stratum; equal by default.',
  ),
  pairs: s.defineSetting(pairs, 'control', 'Compare each variant with the control, or all pairs of variants.'),
  ci: s.defineSetting(
    ci,
    'auto',
    "`standard` uses only the conventional tests: Welch's test with the delta method, and the score test.",
  ),
  alternative: ab.alternative,
  correction: ab.correction,
  confidence: s.confidence,
  sequential: ab.sequential,
  planned_n: s.defineOption(s.defineInteger(4), 'For `sequential`: the units planned for all variants together.'),
  looks: s.defineOption(v.array(s.number), 'With a spending function: the units of all variants at each earlier look.'),
  cells: cellsParameter,
  fail: s.fail,
  ...summaryColumns,
};

export default defineOperation({
  path: '/v1/ab/analyze',
  summary: 'Analyze an A/B test',
  description:
    'From rows, from exposures and events, or from warehouse summaries: the effect on each metric with its intervals, a check of the split, guardrails, and a verdict for each variant.',
  parameters,
  result: {
    name: v.optional(v.string()),
    ...ab.readout,
    input,
    pairs,
    ci,
    ...ab.testEcho,
    planned_n: v.optional(v.number()),
    looks: v.optional(v.array(v.number())),
  },
  aggregates: [
    'winner',
    'summary',
    'conclusion',
    'reason',
    'decisions',
    'results',
    'guardrails',
    'arms',
    'looks',
    'srm',
    'segments',
    'heterogeneity',
    'timeline',
    'fading',
    'left_out',
    'stratify',
    'as_of',
    'name',
    'metrics',
    'control',
    'primary',
    'expected_split',
  ],
  example: {
    summaries: [
      { variant: 'control', metric: 'conversion', n: 24_100, successes: 1_012 },
      { variant: 'one_page', metric: 'conversion', n: 23_950, successes: 1_139 },
    ],
  },
  mainTable: ['segments', 'results'],
  async run(request, context) {
    const { ci, confidence, alternative, correction, pairs, sequential, planned_n, control } = request;
    const alpha = toAlpha(confidence);
    const settings = {
      alpha,
      alternative,
      correction,
      pairs,
      control,
      better: request.better,
      standard: ci === 'standard',
      sequential: resolveSequentialPlan(request, context),
      expectedSplit: request.expected_split,
    };
    recordPreAggregation(request, context);
    const { input, experiment } = await readExperiment(request, context.table, context);
    const readout = {
      ...analyzeExperiment(experiment, settings, context),
      input,
      pairs,
      ci,
      confidence,
      alternative,
      correction,
      sequential,
      planned_n,
      looks: request.looks,
    };
    const { verdict, winner, ...details } = readout;
    return { name: request.name, verdict, winner, summary: formatSummary(readout), ...details };
  },
});
