import { describe, expect, test } from 'vitest';
import { measureDisparityCoverage, scenarios } from '../../../scripts/simulations/disparities.ts';
import reference from '../../reference/fairness.json';
import { post, postOk } from '../../support/api.ts';
import { expectClose } from '../../support/expect-close.ts';

const base = { task: 'classification', data: reference.data, metrics: 'selection_rate' };
const postMetrics = (request) => postOk('/v1/metrics', { ...base, ...request });

/** Slices of `[rows, selected]`, all of them negatives. */
const createSlices = (...sizes) => ({
  data: sizes.flatMap(([rows, selected], group) => [
    { group, y_true: 0, y_pred: 1, times: selected },
    { group, y_true: 0, y_pred: 0, times: rows - selected },
  ]),
  by: 'group',
  count: 'times',
});

test.each(reference.cases)('disparities match pandas and scikit-learn: case %#', async ({ request, ...expected }) => {
  expectClose(await postMetrics(request), expected);
});

test("two slices get Newcombe's interval", async () => {
  const [{ lower, upper }] = (await postMetrics({ by: 'sex' })).disparities;
  expectClose([lower, upper], reference.newcombe);
});

test('additional slices decrease only the lower bound', async () => {
  const pair = [
    [500, 200],
    [500, 100],
  ];
  const [two] = (await postMetrics(createSlices(...pair))).disparities;
  const [ten] = (await postMetrics(createSlices(...pair, ...Array(8).fill([500, 150])))).disparities;
  expect(ten).toMatchObject({ difference: two.difference, upper: two.upper, n_slices: 10 });
  expect(ten.lower).toBeLessThan(two.lower - 0.02);
});

test.each(scenarios)('the interval covers the true disparity: $name', async (scenario) => {
  for (const { coverage } of await measureDisparityCoverage(scenario, 60)) expect(coverage).toBeGreaterThan(0.85);
});

test.each([
  ['too_few_slices', { metrics: 'recall', ...createSlices([20, 5], [20, 9]) }, { difference: null, n_slices: 0 }],
  ['interval_not_requested', { by: 'sex', ci: 'none' }, { highest: 'm', lower: null, upper: null }],
  ['not_positive', createSlices([20, 0], [30, 0]), { difference: 0, ratio: null, lower: 0 }],
])('gives the reason for a null value: %s', async (reason, request, expected) => {
  expect((await postMetrics(request)).disparities[0]).toMatchObject({ reason, ...expected });
});

describe('max_disparity', () => {
  const gates = [{ metric: 'selection_rate', max_disparity: 0.1 }];

  test.each([
    ['pass', createSlices([5000, 1500], [5000, 1600], [5000, 1550])],
    ['fail', createSlices([500, 100], [500, 250])],
    ['inconclusive', createSlices([40, 10], [40, 11])],
    // The highest and lowest slices are close, but the small slice between them has a wide interval.
    ['inconclusive', createSlices([5000, 1500], [5000, 1700], [3, 1])],
  ])('gives %s', async (status, request) => {
    const report = await postMetrics({ ...request, gates });
    expect(report).toMatchObject({ gates: [{ status, max: null, max_disparity: 0.1 }], passed: status === 'pass' });
  });

  test('is evaluated in addition to `min`', async () => {
    const report = await postMetrics({ ...createSlices([500, 100], [500, 250]), gates: [{ ...gates[0], min: 0.1 }] });
    expect(report.gates.map(({ status }) => status)).toEqual(['pass', 'fail']);
  });

  test.each([
    [{ gates }, /`by`/],
    [{ by: 'sex', gates: [{ ...gates[0], max_disparity: 10 }] }, /write 0.1/],
  ])('is rejected without slices, and as a percentage', async (request, hint) => {
    const { code, detail } = (await post('/v1/metrics', { ...base, ...request })).body;
    expect([code, detail]).toEqual(['invalid_gate', expect.stringMatching(hint)]);
  });
});
