import { expect, test } from 'vitest';
import { post } from '../../../support/api.ts';
import { ANALYZE, createCountSummaries, expectErrorDetail, users } from '../support.ts';

const summaries = createCountSummaries([10, 100, 12, 100]);
const createRowsRequest = (metric, rest = {}) => ({
  data: users,
  metrics: [{ column: 'revenue', ...metric }],
  ...rest,
});
const createSummaryPair = (first, second = first) => ({
  summaries: [
    { variant: 'A', n: 50, ...first },
    { variant: 'B', n: 50, ...second },
  ],
});
const RATIO = { mean: 1, sd: 1, denominator_mean: 2, denominator_sd: 2, cov_yd: 1.8 };

test.each([
  ['impossible_summary', 'successes', createSummaryPair({ successes: 51 })],
  ['impossible_summary', 'successes', createSummaryPair({ successes: 0.2 })],
  ['impossible_summary', '`n`', createSummaryPair({ successes: 0, n: -1 })],
  ['impossible_summary', 'negative `sd`', createSummaryPair({ mean: 1, sd: -1 })],
  ['impossible_summary', 'negative `variance`', createSummaryPair({ mean: 1, variance: -1 })],
  ['impossible_summary', 'cov_yd', createSummaryPair({ ...RATIO, cov_yd: 2.1 })],
  [
    'impossible_summary',
    'together',
    createSummaryPair({ ...RATIO, covariate_mean: 0, covariate_sd: 1, cov_yx: 0.9, cov_dx: -1.8 }),
  ],
  ['missing_parameter', 'cov_yd', createSummaryPair({ ...RATIO, cov_yd: undefined })],
  ['missing_parameter', '`sd`', createSummaryPair({ mean: 1 })],
  ['conflicting_parameters', 'both', createSummaryPair({ successes: 1, mean: 0.02 })],
  ['inconsistent_summaries', 'different moments', createSummaryPair(RATIO, { mean: 1, sd: 1 })],
  ['inconsistent_summaries', '`metric`', createSummaryPair({ successes: 1, metric: 'x' }, { successes: 1 })],
  ['no_rows', 'no units', { summaries: [] }],
  ['conflicting_parameters', '`unit`', { summaries, unit: 'id' }],
  ['conflicting_parameters', '`by`', { summaries, by: 'region' }],
  ['conflicting_parameters', '`data`', { summaries, data: users }],
  ['conflicting_parameters', 'applies to rows', { summaries, metrics: [{ column: 'x', winsorize: 0.99 }] }],
  ['unknown_metric', '"b"', { ...createSummaryPair({ successes: 1, metric: 'a' }), metrics: 'b' }],
  ['unknown_metric', '`primary`', { summaries, primary: 'sales' }],
  ['missing_parameter', 'planned_n', { summaries, sequential: true }],
  ['conflicting_parameters', 'sequential', { summaries, planned_n: 1000 }],
  ['invalid_parameter', '0.95', { summaries, confidence: 0.05 }],
  [
    'control_required',
    '"blue", "red"',
    createSummaryPair({ variant: 'red', successes: 1 }, { variant: 'blue', successes: 1 }),
  ],
  ['ambiguous_labels', 'case', createSummaryPair({ successes: 1 }, { variant: 'a', successes: 1 })],
  ['too_few_variants', 'only one', createSummaryPair({ successes: 1 }, { variant: 'A', successes: 1 })],
  ['unknown_variant', '"Z"', { summaries, control: 'Z' }],
  ['unknown_variant', 'lacks the variant "B"', { summaries, expected_split: { A: 1, C: 1 } }],
  ['invalid_parameter', 'expected_split', { summaries, expected_split: { A: 0, B: 0 } }],
  ['missing_parameter', '`summaries`', {}],
  ['missing_parameter', '"revenue"', { data: users }],
  ['missing_parameter', '`better`', createRowsRequest({ name: 'spend', guardrail: 0.01 })],
  ['missing_parameter', '`unit`', createRowsRequest({ per: 'unit' })],
  ['missing_parameter', '`covariate`', createRowsRequest({ covariate_denominator: 'views' })],
  [
    'conflicting_parameters',
    'guardrail',
    createRowsRequest({ guardrail: 0.01, better: 'higher' }, { primary: 'revenue' }),
  ],
  ['conflicting_parameters', '`quantile`', createRowsRequest({ quantile: 0.5, covariate: 'before' })],
  ['conflicting_parameters', 'own covariate', createRowsRequest({ covariate: 'revenue' })],
  ['invalid_parameter', '0.99', createRowsRequest({ winsorize: 0.01 })],
  ['duplicate_names', '"revenue"', { data: users, metrics: ['revenue', 'revenue'] }],
  ['missing_values', '"zero"', createRowsRequest({ denominator: 'patchy' })],
  ['missing_values', '`unit`', createRowsRequest({}, { unit: 'patchy' })],
  ['invalid_count', 'non-negative integer', createRowsRequest({}, { count: 'before' })],
])('%s: %s', (code, expectedText, request) => expectErrorDetail(ANALYZE, request, code, expectedText));

test('a missing value is reported with its parameter, column and row', async () => {
  const { body } = await post(ANALYZE, { data: users, metrics: ['revenue', 'patchy'] });
  expect(body.errors).toMatchObject([{ parameter: 'metrics[1]', column: 'patchy', row: users.patchy.indexOf(null) }]);
});

const createSequence = (n, value = (i) => i) => Array.from({ length: n }, (_, i) => value(i));
const createMetrics = (n) => createSequence(n, (i) => ({ column: 'y', name: `m${i}` }));

test.each([
  ['too_many_variants', 'names', { data: { variant: createSequence(101), y: createSequence(101) }, metrics: 'y' }],
  [
    'too_many_slices',
    '`by`',
    { data: { variant: createSequence(1001, (i) => i % 2), y: createSequence(1001) }, metrics: 'y', by: 'y' },
  ],
  ['too_many_metrics', 'fewer', { data: { variant: [0, 1], y: [1, 2] }, metrics: createMetrics(201) }],
  [
    'too_many_results',
    'pairs',
    { data: { variant: createSequence(100), y: createSequence(100) }, metrics: createMetrics(5), pairs: 'all' },
  ],
  [
    'too_many_units',
    '`summaries`',
    {
      data: { variant: createSequence(13_000, (i) => i % 2), y: createSequence(13_000) },
      metrics: createMetrics(200),
      unit: 'y',
    },
  ],
])('%s', (code, expectedText, request) => expectErrorDetail(ANALYZE, request, code, expectedText, 413));
