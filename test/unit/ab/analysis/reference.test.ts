import { describe, expect, test } from 'vitest';
import { normal } from '../../../../src/math/distributions.ts';
import reference from '../../../reference/ab.json';
import { expectClose } from '../../../support/expect-close.ts';
import { createCountSummaries, getFirstResult, pageViews, postAnalyze, toRecords, users } from '../support.ts';

const findExpected = (metric) =>
  reference.means.find((item) => JSON.stringify(item.metric) === JSON.stringify(metric)).expected;

describe('means', () => {
  test.each(reference.means)('$metric matches scipy', async ({ metric, expected }) => {
    expectClose(await getFirstResult({ data: users, metrics: [metric], ci: 'standard', better: 'higher' }), {
      ...expected,
      test: 'welch_t',
      reason: null,
    });
  });

  test("clustered rows are the ratio of their units' sums, with statsmodels' cluster-robust error", async () => {
    const row = await getFirstResult({ data: pageViews, unit: 'id', per: 'row', ci: 'standard', metrics: 'clicked' });
    expectClose(row, { ...findExpected({ column: 'clicks', denominator: 'views' }), per: 'row', test: 'welch_t' });
    expectClose(row.diff / normal.quantile(row.prob_better), reference.clusteredSe);
  });

  test("a covariate repeated on a unit's rows counts once", async () => {
    const metric = { column: 'clicked', covariate: 'old_clicks' };
    const expected = findExpected({ column: 'clicks', denominator: 'views', covariate: 'old_clicks' });
    expectClose(
      await getFirstResult({ data: pageViews, unit: 'id', per: 'row', ci: 'standard', metrics: [metric] }),
      expected,
    );
  });

  test.each(Object.entries(reference.sequential))(
    'the %s confidence sequence follows the paper',
    async (alternative, expected) => {
      expectClose(
        await getFirstResult({ data: users, metrics: 'revenue', sequential: true, planned_n: 400, alternative }),
        expected,
      );
    },
  );
});

describe.each(['score', 'fisher'])('proportions by the %s test', (kind) => {
  test.each(reference[kind])('$counts', async ({ counts: table, p, bounds, posterior }) => {
    const row = await getFirstResult({ summaries: createCountSummaries(table) });
    expect(row.test).toBe(kind === 'score' ? 'score' : 'fisher_exact');
    expectClose(row, bounds, 1e-8);
    expectClose(row, posterior, 1e-5);
    for (const [alternative, p_value] of Object.entries(p)) {
      expectClose(await getFirstResult({ summaries: createCountSummaries(table), alternative }), { p_value }, 1e-8);
    }
  });
});

test('the Beta posterior and its normal approximation agree at the cutoff', async () => {
  const analyzeSuccesses = (successes) =>
    getFirstResult({ summaries: createCountSummaries([successes, 1e8, 10 * successes + 5000, 1e9]) });
  const [exact, approximate] = [await analyzeSuccesses(999_999), await analyzeSuccesses(1_000_000)];
  expect(Math.abs(exact.prob_better - approximate.prob_better)).toBeLessThan(2e-4);
  expectClose(approximate.expected_loss, exact.expected_loss, 1e-3);
});

test.each(Object.entries(reference.quantiles))(
  "the %s quantile is numpy's",
  async (level, [control_mean, variant_mean]) => {
    const row = await getFirstResult({ data: users, metrics: [{ column: 'revenue', quantile: Number(level) }] });
    expectClose(row, { control_mean, variant_mean, test: 'order_statistics' });
  },
);

test('a lift bound that ties place at a ratio of integers is exact', async () => {
  const data = { variant: ['A', 'A', 'B'], y: [4, 5, 6], rows: [102, 98, 200] };
  expect((await getFirstResult({ data, count: 'rows', metrics: [{ column: 'y', quantile: 0.5 }] })).lift_lower).toBe(
    0.2,
  );
});

test('quantile bounds have the width that the known density gives', async () => {
  // Evenly spread values have density 1, so the error of a quantile is sqrt(q (1 - q) / n).
  const createUniformRows = (variant, n, shift) =>
    Array.from({ length: n }, (_, i) => ({ variant, y: shift + i / (n - 1) }));
  const data = [...createUniformRows('A', 3000, 1), ...createUniformRows('B', 2000, 1.02)];
  const row = await getFirstResult({ data, metrics: [{ column: 'y', quantile: 0.9 }] });
  const se = Math.sqrt(0.09 / 3000 + 0.09 / 2000);
  expectClose([row.diff - row.diff_lower, row.diff_upper - row.diff], [1.959964 * se, 1.959964 * se], 2e-3);
  expectClose(row.p_value, 0.02092, 2e-2);
  // Copying every row within its unit adds no information.
  const copied = data.flatMap((item, id) => [0, 1, 2].map(() => ({ ...item, id })));
  const clustered = await getFirstResult({ data: copied, unit: 'id', metrics: [{ column: 'y', quantile: 0.9 }] });
  expectClose(clustered, { n_control: 3000, diff_upper: row.diff_upper }, 2e-2);
});

test("Holm's correction has one family for the primary metric, one for secondary metrics, and excludes guardrails", async () => {
  const metrics = ['revenue', 'clicks', { column: 'views', better: 'higher', guardrail: 0.1 }, 'bought'];
  const { results } = await postAnalyze({ data: users, metrics, primary: 'bought' });
  expectClose(
    results.slice(0, 4).map((row) => row.p_adjusted),
    reference.holm,
  );
  for (const row of results.slice(4, 6)) expect(row.p_adjusted).toBe(row.p_value);
  const primaryOnly = await postAnalyze({ data: users, metrics: 'bought' });
  expect(results.slice(6)).toEqual(primaryOnly.results);
});

test("the sample ratio test matches scipy's chi-square, before any row is dropped", async () => {
  const request = { data: users, metrics: [{ column: 'patchy', missing: 'drop' }] };
  expectClose((await postAnalyze(request)).srm.p_value, reference.srm[0]);
  expectClose(
    (await postAnalyze({ ...request, expected_split: { C: 25, A: 50, B: 25 } })).srm.p_value,
    reference.srm[1],
  );
});

test("heterogeneity is statsmodels' Welch ANOVA", async () => {
  const data = toRecords(users)
    .filter(({ variant }) => variant !== 'C')
    .map((row) => (row.variant === 'A' ? { ...row, revenue: 1 } : row));
  const { heterogeneity } = await postAnalyze({ data, metrics: 'revenue', by: 'region' });
  expectClose(heterogeneity, [{ n_segments: 3, p_value: reference.heterogeneity }]);
});
