// Properties of every two-sample test. Run the full simulations with `npm run simulate -- ab`.
import { describe, expect, test } from 'vitest';
import { measureErrorRates } from '../../../../scripts/simulations/ab/rates.ts';
import { scenarios } from '../../../../scripts/simulations/ab/scenarios.ts';
import { Random } from '../../../../src/math/random.ts';
import { abAnalyze, compare } from '../../../../src/operations/functions.ts';
import { expectClose } from '../../../support/expect-close.ts';

/** Rows of a skewed metric, in units of one to four rows. */
function drawSample(sizes: number[], drawRowCount = () => 1) {
  const random = new Random(sizes[0]);
  const rows = sizes.flatMap((n, arm) =>
    Array.from({ length: n }, (_, i) =>
      Array.from({ length: drawRowCount(random) }, () => {
        const x = random.normal();
        return { variant: 'AB'[arm], id: 2 * i + arm, x, y: Math.exp(x / 2 + random.normal() + arm / 4), zero: 0 };
      }),
    ).flat(),
  );
  return { data: rows, expected_split: { A: sizes[0], B: sizes[1] } };
}
const drawClusterSize = (random) => 1 + random.below(4);
const CLUSTERED = { unit: 'id', per: 'row' };

describe.each([
  ['welch_t', drawSample([60, 60]), {}, {}],
  ['hall_t', drawSample([450, 50]), {}, {}],
  ['hall_t', drawSample([450, 50]), { covariate: 'x' }, {}],
  ['jackknife_t', drawSample([10, 10], drawClusterSize), {}, CLUSTERED],
  ['order_statistics', drawSample([60, 60]), { quantile: 0.5 }, {}],
  ['order_statistics', drawSample([30, 30], drawClusterSize), { quantile: 0.5 }, CLUSTERED],
])('%s, case %#', (name, { data, expected_split }, metric, options) => {
  const analyzeTransformed = async (change: (y: number) => number, control = 'A') => {
    const rows = data.map((row) => ({ ...row, y: change(row.y) }));
    return (await abAnalyze({ data: rows, metrics: [{ column: 'y', ...metric }], expected_split, control, ...options }))
      .results[0];
  };

  test('the difference is shift-invariant, the lift is scale-invariant, and swapping the control negates the bounds', async () => {
    const { test, p_value, diff_lower, diff_upper, lift_lower, lift_upper } = await analyzeTransformed((y) => y);
    expect(test).toBe(name);
    expectClose(await analyzeTransformed((y) => y + 1000), { p_value, diff_lower, diff_upper }, 1e-7);
    const scaled = { p_value, diff_lower: 1e6 * diff_lower, diff_upper: 1e6 * diff_upper, lift_lower, lift_upper };
    expectClose(await analyzeTransformed((y) => 1e6 * y), scaled, 1e-7);
    const mirrored = { p_value, diff_lower: -diff_upper, diff_upper: -diff_lower };
    expectClose(
      [await analyzeTransformed((y) => -y), await analyzeTransformed((y) => y, 'B')],
      [mirrored, mirrored],
      1e-7,
    );
  });
});

describe('an A/B readout and a comparison with `between` give the same result', () => {
  async function expectSame(readout: object, comparison: object) {
    const [row] = (await abAnalyze(readout)).results;
    const [other] = (await compare({ between: 'variant', baseline: 'A', ...comparison })).comparisons;
    expectClose(other, { diff: row.diff, lower: row.diff_lower, upper: row.diff_upper, p_value: row.p_value }, 1e-6);
  }

  test.each([
    [0, 40, 5, 40],
    [9, 25, 16, 25],
    [200, 2000, 252, 2040],
  ])('%i of %i against %i of %i', (x0, n0, x1, n1) => {
    const data = {
      variant: ['A', 'A', 'B', 'B'],
      hit: [1, 0, 1, 0],
      one: [1, 1, 1, 1],
      rows: [x0, n0 - x0, x1, n1 - x1],
    };
    const hits = { task: 'classification', y_true: 'one', y_pred: 'hit', metrics: ['accuracy'] };
    return expectSame({ data, count: 'rows', metrics: ['hit'] }, { data, count: 'rows', ...hits });
  });

  const errors = { task: 'regression', y_true: 'zero', y_pred: 'y' };
  test.each([
    ['an even split', drawSample([60, 60]), {}, { metrics: ['mae'] }],
    ['an uneven split', drawSample([450, 50]), {}, { metrics: ['mae'] }],
    ['the textbook', drawSample([450, 50]), { ci: 'standard' }, { metrics: ['mae'], ci: 'standard' }],
    ['ten clusters', drawSample([10, 10], drawClusterSize), CLUSTERED, { metrics: ['mae'], group: 'id' }],
    ['medians', drawSample([61, 61]), { metrics: [{ column: 'y', quantile: 0.5 }] }, { metrics: ['median_ae'] }],
  ])('%s', (_, request, readout, comparison) =>
    expectSame({ ...request, metrics: ['y'], ...readout }, { data: request.data, ...errors, ...comparison }),
  );
});

describe('cases where the standard test is invalid, or a conservative test would lose power', () => {
  const simulateScenario = (name: string) =>
    measureErrorRates(
      scenarios.find((item) => item.name === name),
      new Random(1),
      800,
    );

  // The margins are two standard errors at this number of draws.
  test.each(['Revenue, 900 and 100', 'Clustered rows, 10'])('%s', { timeout: 60_000 }, async (name) => {
    const rates = await simulateScenario(name);
    expect(rates.false_positives).toBeLessThan(6.6);
    expect(rates.diff_covered).toBeGreaterThan(92);
  });

  test('a symmetric control with high variance loses no power', { timeout: 60_000 }, async () => {
    const rates = await simulateScenario('Normal mean, 900 with sd 30 and 100 with sd 10');
    expect(rates.power).toBeGreaterThan(Math.max(70, rates.textbook_power - 3));
  });
});
