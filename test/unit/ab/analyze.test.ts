import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { postOk } from '../../support/api.ts';
import { expectClose } from '../../support/expect-close.ts';
import { listWarningCodes } from '../../support/values.ts';
import {
  ANALYZE,
  CSV_CONTENT_TYPE,
  createCountSummaries,
  formatRecordsAsCsv,
  getFirstResult,
  pageViews,
  postAnalyze,
  toRecords,
  users,
} from './support.ts';

const rows = toRecords(users);
const METRICS = [
  'bought',
  { column: 'revenue', covariate: 'patchy' },
  {
    column: 'clicks',
    denominator: 'views',
    covariate: 'old_clicks',
    covariate_denominator: 'old_views',
    better: 'higher',
  },
];
const QUANTILE_METRICS = [
  { column: 'revenue', quantile: 0.6 },
  { column: 'revenue', winsorize: 0.9, name: 'capped', better: 'higher' },
];
const createTwoArmData = (control, variant) => ({
  variant: [...control.map(() => 'A'), ...variant.map(() => 'B')],
  y: [...control, ...variant],
});

describe('equivalent inputs give the same result', () => {
  test.each([[METRICS], [QUANTILE_METRICS]])('in any order of rows', async (metrics) => {
    const shuffled = [...rows];
    new Random(1).shuffle(shuffled);
    const [a, b] = await Promise.all([rows, shuffled].map((data) => postAnalyze({ data, metrics, by: 'region' })));
    expectClose(b, a);
  });

  test.each([[METRICS], [QUANTILE_METRICS]])('as counts or as repeated rows', async (metrics) => {
    const countedRows = rows.map((row, id) => ({ ...row, id, times: id % 4 }));
    const repeated = countedRows.flatMap((row) => Array(row.times).fill(row));
    for (const request of [
      { metrics, independent_rows: true },
      { metrics, unit: 'id', per: 'row' },
    ]) {
      expectClose(
        await postAnalyze({ ...request, data: countedRows, count: 'times' }),
        await postAnalyze({ ...request, data: repeated }),
      );
    }
  });

  test('as JSON or as a CSV of many chunks', async () => {
    const manyRows = Array.from({ length: 8 }, (_, copy) =>
      pageViews.map((row) => ({ ...row, id: `${copy % 5}-${row.id}` })),
    ).flat();
    manyRows.push({ ...manyRows[0], variant: 'late' }, { ...manyRows[1], id: 'new', variant: 'late', region: 'south' });
    for (const design of [
      { control: 'A', independent_rows: true },
      { control: 'A', unit: 'id', per: 'row' },
    ]) {
      const query = new URLSearchParams({ metrics: JSON.stringify(METRICS), by: 'region', ...design });
      const streamed = await postOk(`${ANALYZE}?${query}`, formatRecordsAsCsv(manyRows), CSV_CONTENT_TYPE);
      expectClose(streamed, await postAnalyze({ data: manyRows, metrics: METRICS, by: 'region', ...design }));
    }
  });

  test('as sums per unit or as one row per unit', async () => {
    for (const options of [{}, { quantile: 0.7 }, { winsorize: 0.9 }, { covariate: 'patchy' }]) {
      const summed = await getFirstResult({
        data: pageViews,
        unit: 'id',
        metrics: [{ column: 'clicked', name: 'clicks', per: 'unit', ...options }],
      });
      expectClose(summed, {
        ...(await getFirstResult({ data: users, metrics: [{ column: 'clicks', ...options }] })),
        per: 'unit',
      });
    }
  });

  test('as 70,000 units of one row, or without `unit`', async () => {
    const id = Array.from({ length: 70_000 }, (_, i) => i);
    const request = { data: { id, variant: id.map((i) => i % 2), y: id.map(Math.sqrt) }, metrics: 'y' };
    expectClose(await getFirstResult({ ...request, unit: 'id', per: 'row' }), await getFirstResult(request));
  });

  test('as a segment or as a separate request', async () => {
    const data = pageViews.map((row, i) => ({ ...row, device: i % 3 === 0 ? 'phone' : 'laptop' }));
    const request = {
      unit: 'id',
      per: 'row',
      metrics: ['clicked', METRICS[1], QUANTILE_METRICS[0]],
      correction: 'none',
    };
    const { segments, results, heterogeneity } = await postAnalyze({ ...request, data, by: 'device' });
    const segmentOnly = await postAnalyze({ ...request, data: data.filter(({ device }) => device === 'phone') });
    expectClose(
      segments.filter(({ segment }) => segment === 'phone'),
      segmentOnly.results,
    );
    expectClose(results, (await postAnalyze({ ...request, data })).results);
    expect(heterogeneity[0]).toMatchObject({ p_value: null, reason: 'segments_overlap' });
  });

  test('after an offset of a billion', async () => {
    const shifted = rows.map((row) => ({ ...row, revenue: row.revenue + 1e9, before: row.before + 1e9 }));
    const metrics = [{ column: 'revenue', covariate: 'before' }];
    const { diff, diff_lower, p_value } = await getFirstResult({ data: rows, metrics });
    expectClose(await getFirstResult({ data: shifted, metrics }), { diff, diff_lower, p_value }, 1e-5);
  });
});

test('swapping the control negates the difference and preserves the p-value', async () => {
  const request = { data: rows.filter(({ variant }) => variant !== 'C'), metrics: [...METRICS, ...QUANTILE_METRICS] };
  const [forward, backward] = [await postAnalyze(request), await postAnalyze({ ...request, control: 'B' })];
  const flipped = forward.results.map((row) => ({
    diff: -row.diff,
    diff_lower: -row.diff_upper,
    p_value: row.p_value,
    prob_better: 1 - row.prob_better,
  }));
  expectClose(backward.results, flipped, 1e-7);
});

test('all pairs are compared and corrected together, and decisions stay against the control', async () => {
  const { results, decisions } = await postAnalyze({
    data: users,
    metrics: 'revenue',
    pairs: 'all',
    correction: 'bonferroni',
  });
  expect(results.map((row) => row.variant + row.control)).toEqual(['BA', 'CA', 'CB']);
  expectClose(
    results.map((row) => row.p_adjusted),
    results.map((row) => Math.min(1, 3 * row.p_value)),
  );
  expect(results.some((row) => row.p_adjusted < 1)).toBe(true);
  expect(decisions.map(({ variant }) => variant)).toEqual(['B', 'C']);
});

test('a unit in two variants is excluded, but counts toward both in the sample ratio test', async () => {
  const data = { id: [1, 2, 3, 4, 4, 5, 6, 7], ...createTwoArmData([1, 2, 3, 50], [60, 2, 3, 7]) };
  const response = await postAnalyze({
    data,
    unit: 'id',
    metrics: ['y', { column: 'y', winsorize: 0.9, name: 'capped' }],
  });
  expect(response.results[0]).toMatchObject({ n_control: 3, n_variant: 3, diff: 2 });
  expect(response.metrics.capped.cap).toBe(5);
  expect(response.srm.counts.map(({ n }) => n)).toEqual([4, 4]);
  expect(listWarningCodes(response)).toEqual(['crossover']);
});

test('dropping missing values affects only that metric', async () => {
  const data = { variant: [...users.variant, null], patchy: [...users.patchy, 1], revenue: [...users.revenue, 1] };
  const response = await postAnalyze({ data, metrics: ['patchy', 'revenue'], missing: 'drop' });
  const missingCount = users.patchy.filter((value) => value === null).length;
  expect(response).toMatchObject({
    n: 150,
    n_dropped: 1,
    metrics: { patchy: { n_dropped: missingCount }, revenue: { n_dropped: 0 } },
  });
});

test('defaults are echoed, and any string is a valid name', async () => {
  const data = JSON.parse('{"variant": ["Control", "Control", "__proto__", "__proto__"], "__proto__": [1, 2, 4, 6]}');
  const response = await postAnalyze({ data, metrics: '__proto__' });
  expect(response).toMatchObject({
    control: 'Control',
    primary: '__proto__',
    confidence: 0.95,
    correction: 'holm',
    input: 'rows',
  });
  expect(Object.keys(response.metrics)).toEqual(['__proto__']);
  expect(Object.entries(response.expected_split)).toEqual([
    ['Control', 0.5],
    ['__proto__', 0.5],
  ]);
  const split = JSON.parse('{"Control": 1, "__proto__": 3}');
  expect((await postAnalyze({ data, metrics: '__proto__', expected_split: split })).srm.counts[1].expected).toBe(3);
});

describe('an undefined statistic is null with a reason', () => {
  test.each([
    ['too_few_units', createTwoArmData([2], [3, 4]), {}, 'p_value'],
    ['zero_variance', createTwoArmData([2, 2, 2], [3, 3]), {}, 'p_value'],
    ['zero_variance', createTwoArmData([0.3, 0.1 + 0.2, 0.3], [0.3, 0.3]), {}, 'p_value'],
    [
      'zero_variance',
      { ...createTwoArmData([0.1, 0.7, 0.3], [0.9, 0.2]), d: [1, 7, 3, 9, 2] },
      { denominator: 'd' },
      'p_value',
    ],
    [
      'zero_denominator',
      { ...createTwoArmData([2, 3], [3, 4]), d: [0, 0, 1, 2] },
      { denominator: 'd' },
      'control_mean',
    ],
    ['zero_control_mean', createTwoArmData([0.1, 0.2, -0.3], [3, 4]), {}, 'lift'],
    ['unbounded_lift', createTwoArmData([-1, 2, 0.5], [3, 4]), {}, 'lift_upper'],
    ['no_data', createTwoArmData([2, 3], [null, null]), { missing: 'drop' }, 'variant_mean'],
    ['too_few_units', createTwoArmData([2, 3, 4], [3, 4, 5]), { quantile: 0.99 }, 'diff_upper'],
    ['overflow', createTwoArmData([1e300, -1e300], [3, 4]), {}, 'p_value'],
  ])('%s', async (reason, data, options, key) => {
    const row = await getFirstResult({ data, metrics: [{ column: 'y', ...options }] });
    expect(row).toMatchObject({ reason, [key]: null });
  });

  test('the unbounded side of a one-sided interval', async () => {
    const row = await getFirstResult({
      summaries: createCountSummaries([100, 1000, 130, 1000]),
      alternative: 'greater',
    });
    expect(row).toMatchObject({ diff_upper: null, lift_upper: null, reason: 'one_sided', significant: true });
  });
});

describe('warnings', () => {
  const createCovariateRequest = (create) => ({
    data: rows.map((row) => ({ ...row, x: create(row) })),
    metrics: [{ column: 'revenue', covariate: 'x' }],
  });
  const flat = Array.from({ length: 100 }, (_, i) => (i === 0 ? 9 : 5));
  const _rare = Array.from({ length: 1000 }, (_, i) => (i % 50 === 0 ? i : 0));

  test.each([
    ['covariate_unused', createCovariateRequest(() => 3)],
    ['covariate_unused', createCovariateRequest((row) => (row.variant === 'A' ? null : row.before))],
    ['covariate_imbalance', createCovariateRequest((row) => row.before + (row.variant === 'B' ? 30 : 0))],
    ['cap_too_low', { data: createTwoArmData(flat, flat), metrics: [{ column: 'y', winsorize: 0.95 }] }],
    ['tests_only_harm', { summaries: createCountSummaries([10, 100, 12, 100]), alternative: 'less' }],
    ['segment_mismatch', { data: users, metrics: 'revenue', by: 'variant' }],
  ])('%s', async (code, request) => {
    expect(listWarningCodes(await postAnalyze(request))).toEqual([code]);
  });

  test('a valid test has no warnings', async () => {
    expect(listWarningCodes(await postAnalyze({ data: users, metrics: METRICS, by: 'region' }))).toEqual([]);
  });
});
