// Ambiguous requests: each is resolved from the data, or rejected with a choice that resolves it.

import { describe, expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { createArray, getAssumedValues, listWarningCodes } from '../../../support/values.ts';
import {
  ANALYZE,
  CSV_CONTENT_TYPE,
  createCountSummaries,
  expectErrorDetail,
  formatRecordsAsCsv,
  getFirstResult,
  postAnalyze,
} from '../support.ts';

/** Expects a 422 with `code`, then repeats the request with the error's first choice. */
async function retryWithFirstChoice(request, code) {
  const { body } = await post(ANALYZE, request);
  expect(body).toMatchObject({ status: 422, code });
  const [{ parameter, choices }] = body.errors;
  expect(body.detail).toContain(`\`${parameter}\``);
  return postAnalyze({ ...request, [parameter]: choices[0] });
}

describe('several rows per unit', () => {
  // Every customer has a large order, and those in A also a small one, so B is higher per order and lower per customer.
  const createOrders = (column = 'customerId') =>
    createArray(200, (id) =>
      (id % 2 ? [50 + (id % 7)] : [50 + (id % 7), 10]).map((revenue) => ({
        [column]: id,
        variant: 'AB'[id % 2],
        revenue,
      })),
    ).flat();
  const request = { data: createOrders(), unit: 'customerId', metrics: 'revenue' };

  test('require `per`, and the summary states it', async () => {
    const perUnit = await retryWithFirstChoice(request, 'per_required');
    expect(perUnit).toMatchObject({
      verdict: 'do_not_ship',
      summary: expect.stringContaining('revenue per customerId'),
    });
    expect(getAssumedValues(perUnit).aggregate).toBe('sum');
    const perRow = await postAnalyze({ ...request, per: 'row' });
    expect(perRow).toMatchObject({ verdict: 'ship', summary: expect.stringContaining('revenue per row') });
  });

  test.each([
    ['sum', [7, 0, -3], [4, 1]],
    ['any', [1, 0, 1], [1, 1]],
    ['count', [2, 0, 2], [2, 1]],
    ['mean', [3.5, 0, -1.5], [2, 1]],
    ['max', [5, 0, -1], [4, 1]],
  ])('are aggregated by %s', async (aggregate, a, b) => {
    const data = { id: [1, 1, 2, 3, 3, 4, 4, 5], variant: [...'AAAAABBB'], y: [2, 5, null, -2, -1, 0, 4, 1] };
    const mean = (values) => values.reduce((x, y) => x + y) / values.length;
    const row = await getFirstResult({ data, unit: 'id', aggregate, metrics: 'y', missing: 'zero' });
    expectClose(row, { per: 'unit', n_control: 3, control_mean: mean(a), variant_mean: mean(b) });
  });

  test('a unit-level value that is repeated on its rows is not summed', async () => {
    const data = createOrders().map((row) => ({ ...row, subscribed: Number(row.customerId % 4 < 2) }));
    const repeated = { ...request, data, per: 'unit', metrics: 'subscribed' };
    await expectErrorDetail(ANALYZE, repeated, 'aggregate_required', '"max"');
    expect(await getFirstResult({ ...repeated, aggregate: 'max' })).toMatchObject({ control_mean: 0.5, diff: 0 });
  });

  test.each([
    'user_id',
    'UserID',
    'Visitor Id',
    'user_pseudo_id',
    'uid',
    'user',
    'account_key',
    'store',
    'session_id',
    'id',
  ])('a repeating %s needs `unit`', async (column) => {
    const rows = { data: createOrders(column), metrics: 'revenue' };
    expect((await retryWithFirstChoice({ ...rows, per: 'row' }, 'unit_required')).n).toBe(200);
    expect((await postAnalyze({ ...rows, independent_rows: true })).n).toBe(300);
  });

  test('ids that repeat only after the id sample is full also require `unit`', async () => {
    const user_id = createArray(80_000, (row) => row % 75_000);
    const data = { user_id, variant: user_id.map((id) => 'AB'[id % 2]), revenue: user_id.map((id) => id % 7) };
    expect((await retryWithFirstChoice({ data, metrics: 'revenue', per: 'row' }, 'unit_required')).n).toBe(75_000);
  });

  test('category and product columns are not treated as units', async () => {
    const data = createArray(400, (i) => ({
      user_id: i,
      variant: 'AB'[i % 2],
      variant_id: i % 2,
      device: i % 3,
      product_id: i % 51,
      y: i % 5,
    }));
    expect((await postAnalyze({ data, metrics: 'y' })).n).toBe(400);
  });

  test('a repeated id is detected at the end of a stream', async () => {
    const rows = createArray(90_000, (i) => ({ user_id: `u${i % 80_000}`, variant: i % 2, y: i % 3 }));
    expect((await post(`${ANALYZE}?metrics=y`, formatRecordsAsCsv(rows), CSV_CONTENT_TYPE)).body.code).toBe(
      'unit_required',
    );
    expect((await postOk(`${ANALYZE}?metrics=y`, formatRecordsAsCsv(rows.slice(0, 80_000)), CSV_CONTENT_TYPE)).n).toBe(
      80_000,
    );
  });

  test('pre-aggregated rows require `count`', async () => {
    const data = { variant: [...'AABB'], bought: [1, 0, 1, 0], Users: [100, 900, 160, 840] };
    expect((await retryWithFirstChoice({ data, metrics: 'bought' }, 'count_required')).verdict).toBe('ship');
  });

  test('`unit` and `by` may name several columns', async () => {
    const data = createOrders().map((row) => ({
      ...row,
      shop: row.customerId % 4,
      seat: row.customerId >> 2,
      os: 'web',
      app: 1,
    }));
    const response = await postAnalyze({ ...request, data, per: 'unit', unit: 'shop,seat', by: ['os', 'app'] });
    expectClose(response.results, (await postAnalyze({ ...request, per: 'unit' })).results);
    expect(response.segments[0].segment).toBe('web / 1');
  });
});

describe('several metrics', () => {
  const metric = (name, a, b) =>
    createCountSummaries([a, 50_000, b, 50_000]).map((item) => ({ ...item, metric: name }));
  const summaries = [...metric('clicked', 5000, 5500), ...metric('bought', 2000, 1500)];

  test('require `primary`, and a gain with a loss on another metric is a trade-off', async () => {
    await expectErrorDetail(ANALYZE, { summaries }, 'primary_required', '"clicked", "bought"');
    for (const alternative of ['two-sided', 'greater']) {
      const response = await postAnalyze({ summaries, primary: 'clicked', alternative });
      expect(response).toMatchObject({ verdict: 'trade_off', passed: false, winner: null });
      expect(response.summary).toMatch(/clicked by \+10%.*but bought by -25%/);
    }
    const metrics = [{ name: 'bought', better: 'higher', guardrail: 0.4 }];
    expect((await postAnalyze({ summaries, metrics })).verdict).toBe('ship');
  });

  test('a guardrail margin must be a fraction', () =>
    expectErrorDetail(
      ANALYZE,
      { summaries, metrics: [{ name: 'bought', better: 'higher', guardrail: 2 }] },
      'invalid_parameter',
      '0.02',
    ));

  test('a metric with uneven unit loss cannot ship, and a negative verdict has the same caution', async () => {
    const createUnevenLossRequest = (mean) => ({
      summaries: [
        ...metric('clicked', 5000, 5000),
        { variant: 'A', metric: 'basket', n: 2000, mean: 50, sd: 9 },
        { variant: 'B', metric: 'basket', n: 1500, mean, sd: 9 },
      ],
      primary: 'basket',
      better: 'higher',
    });
    const caution = expect.stringContaining('Take care: "basket" excludes');
    expect(await postAnalyze(createUnevenLossRequest(60))).toMatchObject({
      decisions: [{ reason: 'primary_in_doubt' }],
      summary: caution,
    });
    expect(await postAnalyze(createUnevenLossRequest(40))).toMatchObject({ verdict: 'do_not_ship', summary: caution });
  });

  test('a winner is called the best only if it is significantly better than the other variants', async () => {
    const createThreeArmRequest = (third) => ({
      summaries: [...createCountSummaries([1000, 10_000, 1200, 10_000]), { variant: 'C', n: 10_000, successes: third }],
    });
    expect((await postAnalyze(createThreeArmRequest(1210))).summary).toMatch(
      /^Ship C: .* does not differ significantly from "B"/,
    );
    expect((await postAnalyze(createThreeArmRequest(1500))).summary).toMatch(/^Ship C, the best/);
  });
});

describe('summaries that may count the same units', () => {
  const createSummaryRequest = (column, parts) => ({
    input: 'summaries',
    data: Object.entries(parts).flatMap(([value, sizes]) =>
      createCountSummaries(sizes).map((item) => ({ ...item, [column]: value })),
    ),
  });
  const createCumulativeCounts = (names) =>
    Object.fromEntries(names.map((name, i) => [name, [100, 1000, 112, 1000].map((item) => item * (i + 1))]));

  test('are not merged when an unread column distinguishes them', async () => {
    const request = createSummaryRequest('kpi', { buy: [500, 9000, 420, 9000], click: [2000, 9000, 2400, 9000] });
    expect((await retryWithFirstChoice(request, 'merge_required')).n).toBe(36_000);
    expect((await postAnalyze({ ...request, metric: 'kpi', primary: 'buy' })).n).toBe(18_000);
  });

  test.each([
    ['date', ['2026-03-30', '2026-03-31', '2026-04-01']],
    ['segment', ['30/03/2026', '31/03/2026', '01/04/2026']],
    ['segment', ['day 9', 'day 10', 'day 11']],
  ])('are not merged when they are cumulative over %s: %j', async (column, names) => {
    const request = createSummaryRequest(column, createCumulativeCounts(names));
    const last = await getFirstResult({ summaries: createCountSummaries([300, 3000, 336, 3000]) });
    for (const options of [{ by: column }, { time: column }]) {
      expect((await retryWithFirstChoice({ ...request, ...options }, 'cumulative_required')).results).toEqual([last]);
      expect((await postAnalyze({ ...request, ...options, cumulative: false })).n).toBe(12_000);
    }
    expect((await postAnalyze({ ...request, cumulative: true })).results).toEqual([last]);
  });

  test('are not merged when cumulative over an undeclared date column, or when stratified by another column', async () => {
    const request = createSummaryRequest('Stichtag', createCumulativeCounts(['2026-03-01', '2026-03-02']));
    expect((await retryWithFirstChoice(request, 'cumulative_required')).n).toBe(4000);
    const data = request.data.map((row) => ({ ...row, os: 'web' }));
    await expectErrorDetail(
      ANALYZE,
      { ...request, data, time: 'Stichtag', stratify: 'os' },
      'cumulative_required',
      'grow',
    );
  });

  test('are not merged when each is duplicated', () => {
    const once = createCountSummaries([100, 1000, 130, 1000]);
    return expectErrorDetail(ANALYZE, { summaries: [...once, ...once] }, 'merge_required', 'more than once');
  });

  test('are not merged when cumulative from row to row', async () => {
    const summaries = Object.values(createCumulativeCounts(['a', 'b', 'c'])).flatMap(createCountSummaries);
    expect((await retryWithFirstChoice({ summaries: summaries.toReversed() }, 'cumulative_required')).n).toBe(6000);
  });

  test('segments of increasing size are merged, as are days of non-monotonic size', async () => {
    expect((await postAnalyze(createSummaryRequest('segment', createCumulativeCounts(['android', 'ios'])))).n).toBe(
      6000,
    );
    const days = await postAnalyze({
      ...createSummaryRequest('day', createCumulativeCounts(['day 2', 'day 1', 'day 3'])),
      time: 'day',
    });
    expect([days.n, getAssumedValues(days).cumulative]).toEqual([12_000, false]);
  });

  test('a total is not added to its parts', async () => {
    const parts = (total) =>
      createSummaryRequest('segment', {
        ios: [200, 4000, 230, 4000],
        [total]: [500, 10_000, 550, 10_000],
        web: [300, 6000, 320, 6000],
      });
    for (const response of [
      await postAnalyze(parts('All Users')),
      await retryWithFirstChoice(parts('Alle'), 'merge_required'),
    ]) {
      expect([response.n, ...response.segments.map(({ segment }) => segment)]).toEqual([20_000, 'ios', 'web']);
    }
    expect((await postAnalyze({ ...parts('Alle'), merge: true })).n).toBe(40_000);
  });

  test('a ramp gives no verdict when it is pooled', async () => {
    const weeks = { first: [1800, 90_000, 200, 10_000], second: [2000, 50_000, 2000, 50_000] };
    for (const options of [{ by: 'week' }, { merge: true }, { time: 'week' }]) {
      const response = await postAnalyze({
        ...createSummaryRequest('week', weeks),
        ...options,
        expected_split: { A: 7, B: 3 },
      });
      expect(response).toMatchObject({ verdict: 'invalid', summary: expect.stringContaining('`stratify` to "week"') });
    }
  });

  test('an equal lift in segments with different base rates is not heterogeneous', async () => {
    const { heterogeneity } = await postAnalyze(
      createSummaryRequest('segment', { low: [2000, 1e5, 2200, 1e5], high: [20_000, 1e5, 22_000, 1e5] }),
    );
    expect(heterogeneity[0].p_value).toBeLessThan(1e-9);
    expect(heterogeneity[0].lift_p_value).toBeCloseTo(1, 6);
  });
});

test('exported totals are read from custom columns, and sums are converted to moments', async () => {
  const data = [
    { Arm: 'control', 'Total users': 4, Sales: 10, Squares: 30 },
    { Arm: 'new', 'Total users': 3, Sales: 18, Squares: 116 },
  ];
  const named = { input: 'summaries', data, variant: 'Arm', n: 'Total users', sum: 'Sales', sum_squares: 'Squares' };
  const rows = { data: { variant: [0, 0, 0, 0, 1, 1, 1], Sales: [1, 2, 3, 4, 4, 6, 8] }, metrics: 'Sales' };
  const { metric, diff, diff_lower, p_value } = await getFirstResult(rows);
  expectClose(await getFirstResult(named), { metric, diff, diff_lower, p_value });
  await expectErrorDetail(ANALYZE, { ...named, sum_squares: 'Sales' }, 'impossible_summary', 'Square each');
  await expectErrorDetail(ANALYZE, { ...named, n: undefined }, 'missing_parameter', '"Total users"');
});

test('a cap that would make all nonzero values equal is rejected, and `ignore_zeros` computes it from nonzero values', async () => {
  const spent = createArray(100, (i) => 10 + i);
  const data = {
    variant: [...spent.map(() => 'A'), ...spent.map(() => 'B'), 'A', 'B'],
    y: [...spent, ...spent.map((y) => 2 * y), 0, 0],
  };
  const request = (options) => ({
    data: { ...data, n: data.y.map((y) => (y ? 1 : 7900)) },
    count: 'n',
    metrics: [{ column: 'y', winsorize: 0.99, ...options }],
  });
  await expectErrorDetail(ANALYZE, request(), 'cap_too_low', '`ignore_zeros`');
  const response = await postAnalyze(request({ ignore_zeros: true }));
  expectClose(response.metrics.y.cap, 214.02);
  expect(response.summary).toContain('capped at 214');
});

test('a variant of weight 0 is excluded unless it has units', async () => {
  const summaries = createCountSummaries([300, 3000, 420, 3000]);
  const empty = [...summaries, { variant: 'C', n: 0, successes: 0 }];
  expect((await postAnalyze({ summaries: empty, expected_split: { A: 1, B: 1, C: 0 } })).decisions).toHaveLength(1);
  expect((await postAnalyze({ summaries, expected_split: { A: 1, B: 1, C: 0 } })).decisions).toMatchObject([
    { verdict: 'ship' },
  ]);
  expect(listWarningCodes(await postAnalyze({ summaries, expected_split: { A: 1, B: 0 } }))).toEqual([
    'sample_ratio_mismatch',
  ]);
});

test('sending the assumed values explicitly gives the same result', async () => {
  const request = {
    data: { id: [1, 1, 2, 3, 4, 4], variant: [...'AAABBB'], y: [1, 2, 4, 4, 5, 9], z: [1, 0, 0, 1, 0, 1] },
  };
  const explicitRequest = { ...request, unit: 'id', per: 'unit', metrics: ['y', 'z'] };
  const response = await postAnalyze(explicitRequest);
  const assumed = getAssumedValues(response);
  expect(assumed).toEqual({ primary: 'y', aggregate: 'sum', control: 'A', expected_split: null });
  expect((await postAnalyze({ ...explicitRequest, ...assumed })).results).toEqual(response.results);
});
