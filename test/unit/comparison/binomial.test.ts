import { expect, test } from 'vitest';
import { binomial } from '../../../src/math/distributions.ts';
import { runBinomialTest } from '../../../src/statistics/tests/binomial.ts';
import { runMcnemarTest } from '../../../src/statistics/tests/mcnemar.ts';
import reference from '../../reference/scores.json';
import { postOk } from '../../support/api.ts';
import { expectClose } from '../../support/expect-close.ts';
import { expectParameterError } from './support.ts';

const PATH = '/v1/compare/binomial';

test.each(reference.binomial)('$parameters matches scipy', async ({ parameters, expected }) => {
  expectClose(await postOk(PATH, parameters), expected, 1e-7);
});

test.each(['two-sided', 'greater', 'less'])(
  '%s: p and the critical region agree at every count, as does the interval of a symmetric or one-sided test',
  (alternative) => {
    for (const [n, p] of [
      [1, 0.5],
      [17, 0.3],
      [25, 0.5],
      [60, 0.05],
      [100, 0.85],
    ]) {
      for (let k = 0; k <= n; k++) {
        const { pValue, lower, upper, significant, criticalRegion } = runBinomialTest(k, n, p, alternative, 0.95);
        const inRegion = criticalRegion.some(({ from, to }) => k >= from && k <= to);
        expect([pValue < 0.05, inRegion]).toEqual([significant, significant]);
        if (alternative !== 'two-sided' || p === 0.5) expect(p < lower || p > upper).toBe(significant);
        expect(criticalRegion.reduce((all, { probability }) => all + probability, 0)).toBeLessThan(0.05);
      }
    }
  },
);

test("the two-sided p is scipy's at any confidence, with a warning where the interval disagrees", async () => {
  // No count below 2 is as improbable, so scipy's p-value is the upper tail only, 0.035.
  const result = await postOk(PATH, { successes: 2, n: 10, p: 0.03 });
  const tail = 1 - 0.97 ** 10 - 10 * 0.03 * 0.97 ** 9;
  expectClose(result, { p_value: tail, significant: true });
  expect(result.lower).toBeLessThan(0.03);
  expect(result.warnings).toMatchObject([{ code: 'interval_disagrees' }]);
  const strict = await postOk(PATH, { successes: 2, n: 10, p: 0.03, confidence: 0.99 });
  expect(strict).toMatchObject({ p_value: result.p_value, significant: false, warnings: [] });
});

test('more successes than trials are rejected', () =>
  expectParameterError(PATH, { successes: 5, n: 4 }, 'invalid_parameter', 'successes'));

test("McNemar's interval agrees with its test, and covers at least 95% by exact enumeration", () => {
  const n = 40;
  const results = Array.from({ length: n + 1 }, (_, m) =>
    Array.from({ length: m + 1 }, (_, wins) => runMcnemarTest(wins, m - wins, n, 0.95)),
  );
  for (const { lower, upper, pValue } of results.flat()) expect(lower > 0 || upper < 0).toBe(pValue < 0.05);
  for (const discordantFraction of [0.02, 0.1, 0.3, 0.6, 0.9, 1]) {
    for (const winProbability of [0.5, 0.6, 0.8, 0.95, 1]) {
      const truth = discordantFraction * (2 * winProbability - 1);
      const probabilities = results.flatMap((resultsByWins, m) =>
        resultsByWins.map(({ lower, upper }, wins) =>
          lower <= truth && truth <= upper
            ? binomial.pmf(m, n, discordantFraction) * binomial.pmf(wins, m, winProbability)
            : 0,
        ),
      );
      expect(probabilities.reduce((all, probability) => all + probability)).toBeGreaterThan(0.95);
    }
  }
});
