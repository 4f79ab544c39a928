import { describe, expect, test } from 'vitest';
import { Random } from '../../../../../src/math/random.ts';
import reference from '../../../../reference/calibration.json';
import { postOk } from '../../../../support/api.ts';
import { expectClose } from '../../../../support/expect-close.ts';

const postClassification = (request) => postOk('/v1/metrics', { task: 'classification', ...request });
const LINE_METRICS = ['calibration_slope', 'calibration_intercept'];
const fitCalibrationLine = async (y_true, y_score) =>
  (await postClassification({ y_true, y_score, metrics: LINE_METRICS })).metrics;

function drawRareEvents(n) {
  const random = new Random(1);
  const y_score = Array.from({ length: n }, () => 1 / (1 + Math.exp(5 - 1.3 * random.normal())));
  return { y_score, y_true: y_score.map((probability) => +(random.uniform() < probability)) };
}

test.each(reference)(
  'calibration lines, bins and thresholds match the reference libraries: case %#',
  async ({ request, metrics, curve }) => {
    const report = await postClassification({ ...request, ci: 'standard', curves: true });
    expectClose(report.metrics, metrics, 1e-6);
    expectClose(report.curves.calibration, curve);
  },
);

test("a rare event's curve has bins of equal weight, and `ece` keeps those of equal width", async () => {
  const request = { ...drawRareEvents(2000), curves: true, metrics: 'ece' };
  const [defaultResult, uniform] = [
    await postClassification(request),
    await postClassification({ ...request, binning: 'uniform' }),
  ];
  expect(defaultResult.curves.calibration.map(({ support }) => support)).toEqual(Array(10).fill(200));
  expect(uniform.curves.calibration[0].support).toBeGreaterThan(1900);
  expect(defaultResult.metrics.ece).toEqual(uniform.metrics.ece);
});

test('equal-weight bins respect counts, and are invariant to the scale of the weights', async () => {
  const { y_true, y_score } = drawRareEvents(300);
  const count = y_true.map((_, row) => 1 + (row % 3));
  const repeatByCount = (column) => column.flatMap((value, row) => Array(count[row]).fill(value));
  const getBinMeans = async (request) =>
    (await postClassification({ ...request, curves: true })).curves.calibration.map(({ mean_score }) => mean_score);
  const expected = await getBinMeans({ y_true: repeatByCount(y_true), y_score: repeatByCount(y_score) });
  expectClose(await getBinMeans({ y_true, y_score, count }), expected);
  expectClose(await getBinMeans({ y_true, y_score, sample_weight: count.map((times) => times / 7) }), expected);
});

test('`bins` for multiclass curves does not require `ece`', async () => {
  const y_score = [
    [0.7, 0.2, 0.1],
    [0.1, 0.8, 0.1],
    [0.2, 0.2, 0.6],
    [0.5, 0.3, 0.2],
  ];
  const { curves, warnings } = await postClassification({ y_true: [0, 1, 2, 1], y_score, curves: true, bins: 1 });
  expect(curves.calibration).toHaveLength(3);
  expect(warnings.map(({ code }) => code)).not.toContain('option_unused');
});

test('a chosen threshold gives the value that was reported', async () => {
  const data = drawRareEvents(3000);
  const { metrics } = await postClassification({ ...data, min_recall: 0.6, fpr: 0.1 });
  const getMetricsAt = async ({ threshold }) => (await postClassification({ ...data, threshold })).metrics;
  expect((await getMetricsAt(metrics.precision_at_recall)).precision.value).toBeCloseTo(
    metrics.precision_at_recall.value,
    12,
  );
  expect((await getMetricsAt(metrics.recall_at_fpr)).recall.value).toBeCloseTo(metrics.recall_at_fpr.value, 12);
});

describe('the calibration line', () => {
  const y_true = [0, 1, 0, 0, 1, 1, 0, 1];
  const y_score = [0.1, 0.3, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9];
  const transformLogOdds = (change) => y_score.map((p) => 1 / (1 + Math.exp(-change(Math.log(p / (1 - p))))));

  test.each([12, 0.01, -3])('divides its slope by %d when the log odds are multiplied by it', async (factor) => {
    const [before, after] = [
      await fitCalibrationLine(y_true, y_score),
      await fitCalibrationLine(
        y_true,
        transformLogOdds((x) => factor * x),
      ),
    ];
    expectClose(after.calibration_slope.value * factor, before.calibration_slope.value, 1e-5);
  });

  test('subtracts a shift of the log odds from its intercept', async () => {
    const [before, after] = [
      await fitCalibrationLine(y_true, y_score),
      await fitCalibrationLine(
        y_true,
        transformLogOdds((x) => x - 30),
      ),
    ];
    expectClose(after.calibration_intercept.value, before.calibration_intercept.value + 30, 1e-8);
    expectClose(after.calibration_slope.value, before.calibration_slope.value, 1e-6);
  });

  test('is unaffected by correct probabilities of 0 and 1', async () => {
    const [before, after] = [
      await fitCalibrationLine(y_true, y_score),
      await fitCalibrationLine([...y_true, 0, 1], [...y_score, 0, 1]),
    ];
    for (const name of LINE_METRICS) expectClose(after[name].value, before[name].value);
  });

  test.each([
    ['separated_classes', [0, 0, 1, 1], [0.1, 0.4, 0.4, 0.9]],
    ['constant_input', [0, 1, 1], [0.6, 0.6, 0.6]],
    ['one_class', [1, 1], [0.3, 0.6]],
    ['certain_and_wrong', [...y_true, 1], [...y_score, 0]],
  ])('has no slope for %s', async (reason, truth, scores) => {
    expect((await fitCalibrationLine(truth, scores)).calibration_slope).toMatchObject({ value: null, reason });
  });
});
