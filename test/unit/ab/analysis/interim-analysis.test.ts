import { expect, test } from 'vitest';
import reference from '../../../reference/sequential.json';
import { postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import {
  ANALYZE,
  CSV_CONTENT_TYPE,
  createCountSummaries,
  expectErrorDetail,
  formatRecordsAsCsv,
  postAnalyze,
  users,
} from '../support.ts';

const findReferenceDesign = (spending) =>
  reference.designs.find((item) => item.spending === spending && item.sides === 2 && item.alpha === 0.05);
const THIRD_LOOK = { sequential: 'obrien_fleming', planned_n: 100_000, looks: [20_000, 40_000] };
const analyzeThirdLook = (successes, request = {}) =>
  postAnalyze({ summaries: createCountSummaries([3000, 30_000, successes, 30_000]), ...THIRD_LOOK, ...request });

test.each(['obrien_fleming', 'pocock'])('the %s boundary matches rpact', async (sequential) => {
  const boundary = findReferenceDesign(sequential).boundaries[2];
  expectClose(await analyzeThirdLook(3000, { sequential }), { boundary, progress: 0.6 }, 1e-4);
  // The result depends neither on the order of `looks` nor on whether it includes the current look.
  expectClose(await analyzeThirdLook(3000, { sequential, looks: [60_000, 40_000, 20_000] }), { boundary }, 1e-4);
});

test('z = 2.4 ships with a single look, but is inconclusive at the third of five', async () => {
  expect((await postAnalyze({ summaries: createCountSummaries([3000, 30_000, 3180, 30_000]) })).verdict).toBe('ship');
  const early = await analyzeThirdLook(3180);
  expect(early).toMatchObject({ verdict: 'inconclusive', futile: false, summary: expect.stringContaining('Go on') });
  expect(early.results[0].lift_lower).toBeLessThan(0);
  const crossed = await analyzeThirdLook(3210);
  expect([crossed.verdict, crossed.results[0].lift_lower > 0, crossed.futile]).toEqual(['ship', true, undefined]);
});

test('`futile` is true when an improvement in the `better` direction is unlikely', async () => {
  const noEffect = await analyzeThirdLook(3000);
  // scipy: norm.cdf(-2.031 * sqrt(0.6 / 0.4)), reduced slightly by the pending fourth look.
  expect(noEffect.predictive_power).toBeCloseTo(0.007, 2);
  expect(noEffect).toMatchObject({ futile: true, summary: expect.stringContaining('Going on is futile') });
  expect((await analyzeThirdLook(2850)).futile).toBe(true);
  expect((await analyzeThirdLook(2850, { better: 'lower' })).futile).toBe(false);
  expect((await analyzeThirdLook(3000, { planned_n: 59_000 })).summary).toContain('the last look');
});

test.each([
  { column: 'revenue', covariate: 'before' },
  { column: 'bought' },
  { column: 'revenue', quantile: 0.5 },
  { column: 'clicks', denominator: 'views' },
  { duration: 'revenue', censored: 'bought', horizon: 25 },
])('%j has a lower bound of 0 at confidence 1 - p', async (metric) => {
  const request = { data: users, metrics: [metric], sequential: 'pocock', planned_n: 200, looks: [90] };
  const [{ p_value, diff }] = (await postAnalyze({ ...request, alternative: 'greater' })).results;
  expect(p_value).toBeLessThan(0.49);
  const [row] = (await postAnalyze({ ...request, alternative: 'greater', confidence: 1 - p_value })).results;
  expect(Math.abs(row.diff_lower / diff)).toBeLessThan(5e-3);
});

test('`looks` is accepted in the query string, and is listed in `assumed` when omitted', async () => {
  const table = formatRecordsAsCsv(createCountSummaries([3000, 30_000, 3000, 30_000]));
  const path = `${ANALYZE}?input=summaries&sequential=obrien_fleming&planned_n=100000`;
  expect((await postOk(`${path}&looks=20000,40000`, table, CSV_CONTENT_TYPE)).boundary).toBe(
    (await analyzeThirdLook(3000)).boundary,
  );
  expect((await postOk(path, table, CSV_CONTENT_TYPE)).assumed.map(({ parameter }) => parameter)).toContain('looks');
});

test.each([
  ['conflicting_parameters', 'pocock', { sequential: true }],
  ['invalid_parameter', 'earlier looks only', { looks: [70_000] }],
  ['invalid_parameter', 'units of all variants', { looks: [0.2, 0.4] }],
  ['invalid_parameter', 'spent all of alpha', { planned_n: 40_000 }],
])('%s: %s', (code, expectedText, request) =>
  expectErrorDetail(
    ANALYZE,
    { summaries: createCountSummaries([3000, 30_000, 3000, 30_000]), ...THIRD_LOOK, ...request },
    code,
    expectedText,
  ),
);

test.each(['obrien_fleming', 'pocock'])(
  "a plan with five looks under %s matches rpact's sample sizes and boundaries",
  async (sequential) => {
    const { inflation, expected, boundaries } = findReferenceDesign(sequential);
    const request = { sd: 1, mde: 0.02 };
    const [fixed, sequentialPlan] = [
      await postOk('/v1/ab/plan', request),
      await postOk('/v1/ab/plan', { ...request, sequential, looks: 5 }),
    ];
    expectClose(
      [sequentialPlan.n_total, sequentialPlan.expected_n_total],
      [inflation * fixed.n_total, expected * fixed.n_total],
      2e-4,
    );
    expectClose(
      sequentialPlan.schedule.map(({ boundary }) => boundary),
      boundaries,
      1e-4,
    );
  },
);
