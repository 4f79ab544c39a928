import { describe, expect, test } from 'vitest';
import {
  beta,
  binomial,
  chiSquare,
  fisherF,
  logGamma,
  normal,
  normalRange,
  studentT,
} from '../../../src/math/distributions.ts';
import { Random } from '../../../src/math/random.ts';
import reference from '../../reference/distributions.json';

const distributions = { beta, chiSquare, fisherF, normal, studentT };
const computeRelativeError = (actual, expected) => (actual === expected ? 0 : Math.abs(actual / expected - 1));

describe.each(Object.entries(reference.continuous))('%s', (name, grid) => {
  const { cdf, sf, quantile, upperQuantile } = distributions[name];

  test('tails match scipy and mpmath', () => {
    for (const [parameters, upper, x, tail] of grid) {
      const [near, far] = upper ? [sf, cdf] : [cdf, sf];
      expect(computeRelativeError(near(x, ...parameters), tail), `${parameters} at ${x}`).toBeLessThan(1e-9);
      expect(computeRelativeError(far(x, ...parameters), 1 - tail), `${parameters} at ${x}`).toBeLessThan(1e-9);
    }
  });

  test('quantiles match scipy and mpmath', () => {
    for (const [parameters, upper, x, tail] of grid) {
      const actual = (upper ? upperQuantile : quantile)(tail, ...parameters);
      expect(computeRelativeError(actual, x), `${parameters} at ${tail}`).toBeLessThan(1e-10);
    }
  });
});

test('the binomial matches scipy up to a billion trials', () => {
  for (const [k, n, p, ...expected] of reference.binomial) {
    [binomial.pmf, binomial.cdf, binomial.sf].forEach((distributionFunction, i) => {
      expect(computeRelativeError(distributionFunction(k, n, p), expected[i]), `${k} of ${n}`).toBeLessThan(1e-9);
    });
  }
});

test('the studentized range matches scipy, and mpmath in the far tail', () => {
  for (const [groups, q, tail] of reference.studentizedRange) {
    expect(computeRelativeError(normalRange.sf(q, groups), tail)).toBeLessThan(1e-9);
    expect(normalRange.cdf(q, groups)).toBeCloseTo(1 - tail, 9);
    if (tail < 0.99) expect(normalRange.upperQuantile(tail, groups)).toBeCloseTo(q, 8);
  }
});

test("t's quantile inverts its tail at any fractional degrees of freedom", () => {
  const random = new Random(1);
  for (let i = 0; i < 2000; i++) {
    const df = 10 ** (6 * random.uniform());
    const p = random.uniform() ** (1 + 20 * random.uniform());
    expect(computeRelativeError(studentT.sf(studentT.upperQuantile(p, df), df), p)).toBeLessThan(1e-9);
  }
});

test('tails are correct at round arguments, where a term of the continued fraction can vanish', () => {
  for (let df = 1; df <= 40; df++) {
    for (let x = 0.5; x <= 60; x += 0.5) {
      // Two more degrees of freedom add one term of the Poisson sum.
      const term = Math.exp((df / 2) * Math.log(x / 2) - x / 2 - logGamma(df / 2 + 1));
      expect(chiSquare.sf(x, df + 2) - chiSquare.sf(x, df)).toBeCloseTo(term, 12);
    }
  }
});

test('values at the endpoints of each domain are exact', () => {
  expect([0, 0.5, 1].map(normal.quantile)).toEqual([-Infinity, 0, Infinity]);
  expect([0, 0.5, 1].map((p) => studentT.quantile(p, 3))).toEqual([-Infinity, 0, Infinity]);
  expect([-Infinity, 0, Infinity].map((t) => studentT.cdf(t, 3))).toEqual([0, 0.5, 1]);
  expect([-1, 0, Infinity].map((x) => chiSquare.sf(x, 3))).toEqual([1, 1, 0]);
  expect([0, 1].flatMap((x) => [beta.cdf(x, 2, 3), beta.quantile(x, 2, 3)])).toEqual([0, 0, 1, 1]);
  expect([0, 1].flatMap((p) => [binomial.cdf(2, 5, p), binomial.pmf(5, 5, p)])).toEqual([1, 0, 0, 1]);
  expect(studentT.upperQuantile(0.025, Infinity)).toBe(normal.upperQuantile(0.025));
});
