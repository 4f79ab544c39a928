import { expect, test } from 'vitest';
import { binomial } from '../../../../src/math/distributions.ts';
import { findFirstInteger } from '../../../../src/math/search.ts';
import reference from '../../../reference/metrics.json';
import { post, postOk } from '../../../support/api.ts';

const { x, y, results } = reference.bootstrap;
const postBootstrap = (request) => postOk('/v1/bootstrap', request);

test.each(results)(
  "$statistic with $ci agrees with SciPy's bootstrap",
  async ({ statistic, ci, value, bounds, se, bias }) => {
    const paired = ['ratio', 'pearson', 'spearman'].includes(statistic) && { y };
    const response = await postBootstrap({
      x,
      ...paired,
      statistic,
      ci,
      n_resamples: 20_000,
      ...(statistic === 'quantile' && { quantile: 0.3 }),
    });
    const [lower, upper] = bounds.map((bound) => (statistic === 'pearson' ? Math.min(bound, 1) : Math.max(bound, 0)));
    expect(response.value).toBeCloseTo(value, 11);
    // Replicates of a quantile take few values, so its bounds move in steps.
    const tolerance = (['median', 'quantile'].includes(statistic) ? 0.3 : 0.15) * se;
    expect(Math.abs(response.lower - lower)).toBeLessThan(tolerance);
    expect(Math.abs(response.upper - upper)).toBeLessThan(tolerance);
    expect(response.se / se).toBeCloseTo(1, 1);
    expect(Math.abs(response.bias - bias)).toBeLessThan(0.04 * se);
  },
);

test('the seed determines the draws', async () => {
  const [first, again, other] = await Promise.all([0, 0, 1].map((seed) => postBootstrap({ x, seed })));
  expect(again).toEqual(first);
  expect(other.lower).not.toBe(first.lower);
});

test('duplicating rows within their groups does not change the interval', async () => {
  const copied = await postBootstrap({
    x: x.flatMap((value) => [value, value, value]),
    group: x.flatMap((_, i) => [i, i, i]),
  });
  const plain = await postBootstrap({ x });
  expect(copied.se).toBeCloseTo(plain.se, 10);
  expect(copied.upper).toBeCloseTo(plain.upper, 10);
});

test.each(['bca', 'auto'])('stratification removes between-stratum variance from a %s interval', async (ci) => {
  const stratify = x.map((_, i) => i % 2);
  const shifted = await postBootstrap({ x: x.map((value, i) => value + 1000 * stratify[i]), stratify, ci });
  const plain = await postBootstrap({ x, stratify, ci });
  expect(shifted.upper - shifted.lower).toBeCloseTo(plain.upper - plain.lower, 6);
});

test('a constant column gives null bounds', async () => {
  expect(await postBootstrap({ x: Array(30).fill(0.1) })).toMatchObject({
    lower: null,
    upper: null,
    reason: 'degenerate_bootstrap',
  });
});

test.each([
  [{ x: [3] }, 'too_few_rows'],
  [{ x: [1, 2], y: [0.5, -0.5], statistic: 'ratio' }, 'zero_denominator'],
  [{ x: [1, 2, 3], y: [0.1, 0.1, 0.1], statistic: 'pearson' }, 'constant_input'],
  [{ x: [1, 2, 3], group: [1, 1, 1] }, 'too_few_groups'],
])('%j has no interval: %s', async (request, reason) => {
  expect(await postBootstrap(request)).toMatchObject({ lower: null, upper: null, reason });
});

test.each([
  [{ x, statistic: 'ratio' }, 'y'],
  [{ x, y }, 'y'],
  [{ x, statistic: 'quantile' }, 'quantile'],
  [{ x, statistic: 'quantile', quantile: 1 }, 'quantile'],
  [{ x: [1, 2, 3], group: [1, 1, 2], stratify: ['a', 'b', 'b'] }, 'stratify'],
])('request %# is rejected, naming its parameter', async (request, parameter) => {
  const { status, body } = await post('/v1/bootstrap', request);
  expect([status, body.errors[0].parameter]).toEqual([422, parameter]);
});

// A resample's r-th smallest is at most k when r or more of its n draws are (Efron 1979), and that count is binomial.
test.each([0.5, 0.99, 0.0004])(
  'the quantile %s of many rows matches its exact bootstrap distribution, within the cost limit',
  async (level) => {
    const n = 100_001;
    const ranks = Array.from({ length: n }, (_, i) => 1 + ((i * 7919) % n));
    const rank = 1 + Math.round(level * (n - 1));
    const computeExactQuantile = (probability) =>
      findFirstInteger(1, n, (k) => binomial.sf(rank - 1, n, k / n) >= probability);
    // Resampling every row this many times would exceed the cost limit.
    const request = { x: ranks, statistic: 'quantile', quantile: level, ci: 'percentile', n_resamples: 40_000 };
    const { lower, upper } = await postBootstrap(request);
    const tolerance = 1 + 0.05 * Math.sqrt(n * level * (1 - level));
    expect(Math.abs(lower - computeExactQuantile(0.025))).toBeLessThanOrEqual(tolerance);
    expect(Math.abs(upper - computeExactQuantile(0.975))).toBeLessThanOrEqual(tolerance);
  },
);
