import { expect, test } from 'vitest';
import { post } from '../../../support/api.ts';
import { ANALYZE, createCountSummaries, postAnalyze } from '../support.ts';

const createMeanSummaries = (metric, values, sd = 10) =>
  values.map((mean, i) => ({ variant: 'ABC'[i], metric, n: 10_000, mean, sd }));
const GUARDRAIL = { column: 'ms', better: 'lower', guardrail: 0.01 };

test.each([
  [
    [10, 11],
    [100, 100],
    'ship',
    'primary_better',
    'Ship B: against A, it changes sales by +10% (95% interval +7.13% to +13%',
  ],
  [[10, 11], [100, 100.5], 'ship', 'primary_better', 'Every guardrail holds.'],
  [[10, 11], [100, 101], 'inconclusive', 'guardrail_not_cleared', 'may exceed the margin of 1%'],
  [[10, 11], [100, 102], 'do_not_ship', 'guardrail_breached', "beyond that guardrail's margin of 1%"],
  [[10, 10], [100, 102], 'do_not_ship', 'guardrail_breached', 'changes ms by +2%'],
  [[10, 9], [100, 90], 'do_not_ship', 'primary_worse', 'which is worse'],
  [[10, 10.1], [100, 90], 'inconclusive', 'primary_not_significant', 'not significant'],
  [[-10, -9], [-100, -100], 'ship', 'primary_better', 'by +10%'],
  [[10, 11], [0, 5], 'do_not_ship', 'guardrail_breached', 'changes ms by +5 '],
  [[10, 11], [0, -5], 'ship', 'primary_better', 'Ship B'],
])('sales %j and latency %j: %s', async (sales, ms, verdict, reason, expectedText) => {
  const response = await postAnalyze({
    summaries: [...createMeanSummaries('ms', ms), ...createMeanSummaries('sales', sales)],
    metrics: [GUARDRAIL],
  });
  expect(response).toMatchObject({
    verdict,
    decisions: [{ verdict, reason }],
    winner: verdict === 'ship' ? 'B' : null,
    primary: 'sales',
  });
  expect(response.summary).toContain(expectedText);
});

test('the winner is the best variant that can ship', async () => {
  const sales = createMeanSummaries('sales', [10, 11, 12]);
  expect((await postAnalyze({ summaries: sales })).winner).toBe('C');
  expect(
    (await postAnalyze({ summaries: [...sales, ...createMeanSummaries('ms', [100, 100, 105])], metrics: [GUARDRAIL] }))
      .winner,
  ).toBe('B');
  const lower = await postAnalyze({
    summaries: createMeanSummaries('churn', [10, 8, 9]),
    metrics: [{ column: 'churn', better: 'lower' }],
  });
  expect(lower.winner).toBe('B');
  expect(lower.results[0]).toMatchObject({ prob_better: 1, expected_loss: expect.closeTo(0, 9) });
});

test('a gain that is not significant after correction does not ship', async () => {
  const summaries = createMeanSummaries('sales', [10, 10.3, 10]);
  expect((await postAnalyze({ summaries })).verdict).toBe('inconclusive');
  expect((await postAnalyze({ summaries, correction: 'none' })).verdict).toBe('ship');
});

test('errors where the control has none breach a guardrail, also in a one-sided test', async () => {
  const errors = createCountSummaries([0, 10_000, 30, 10_000]).map((item) => ({ ...item, metric: 'errors' }));
  const metrics = [{ column: 'errors', better: 'lower', guardrail: 0.5 }];
  const response = await postAnalyze({
    summaries: [...createMeanSummaries('sales', [10, 11]), ...errors],
    metrics,
    alternative: 'greater',
  });
  expect(response.guardrails).toEqual([{ metric: 'errors', variant: 'B', margin: 0.5, status: 'breached' }]);
});

test('a planned variant with no units makes the test invalid', async () => {
  const response = await postAnalyze({
    summaries: createCountSummaries([100, 1000, 200, 1000]),
    expected_split: { A: 1, B: 1, C: 1 },
  });
  expect(response).toMatchObject({ verdict: 'invalid', winner: null, srm: { mismatch: true } });
  expect(response.results[1]).toMatchObject({ variant: 'C', n_variant: 0, reason: 'no_data' });
  expect(response.summary).toContain('"C" has 0 of the units where the planned split gives about 667');
});

test('with `fail`, every verdict except `ship` returns 409', async () => {
  const getStatus = async (successes) =>
    (await post(ANALYZE, { summaries: createCountSummaries([100, 1000, successes, 1000]), fail: true })).status;
  expect([await getStatus(200), await getStatus(100)]).toEqual([200, 409]);
});
