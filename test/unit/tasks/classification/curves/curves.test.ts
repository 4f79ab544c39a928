import { expect, test } from 'vitest';
import { Random } from '../../../../../src/math/random.ts';
import reference from '../../../../reference/metrics.json';
import { postOk } from '../../../../support/api.ts';

const { request, roc, precision_recall, thresholds, calibration } = reference.curves;
const fetchCurves = (parameters) => postOk('/v1/metrics', { task: 'classification', curves: true, ...parameters });
const toCloseMatchers = (numbers) => numbers.map((number) => expect.closeTo(number, 10));

test("curve points are scikit-learn's, and their area is the ROC AUC", async () => {
  const { curves, metrics } = await fetchCurves(request);
  expect(curves.roc[0]).toMatchObject({ fpr: 0, tpr: 0 });
  for (const { threshold, fpr, tpr } of curves.roc.slice(1))
    expect(roc).toContainEqual(toCloseMatchers([threshold, fpr, tpr]));
  for (const { threshold, recall, precision } of curves.precision_recall) {
    expect(precision_recall).toContainEqual(toCloseMatchers([threshold, recall, precision]));
  }
  const area = curves.roc
    .slice(1)
    .reduce((sum, { fpr, tpr }, i) => sum + ((fpr - curves.roc[i].fpr) * (tpr + curves.roc[i].tpr)) / 2, 0);
  expect(area).toBeCloseTo(metrics.roc_auc.value, 12);
  expect(curves.gains.at(-1)).toMatchObject({
    flagged: expect.closeTo(1),
    recall: expect.closeTo(1),
    lift: expect.closeTo(1),
  });
});

test.each([200, 2])('the best thresholds are those of a full search, with max_points %i', async (max_points) => {
  const { curves } = await fetchCurves({ ...request, max_points });
  expect(curves.thresholds).toHaveLength(3);
  for (const { criterion, threshold, value, in_sample } of curves.thresholds) {
    expect([threshold, value, in_sample]).toEqual([...toCloseMatchers(thresholds[criterion]), true]);
  }
});

test("calibration is scikit-learn's", async () => {
  const { curves } = await fetchCurves({ y_true: request.y_true, y_score: calibration.y_score, binning: 'uniform' });
  expect(curves.calibration.map((bin) => bin.observed_rate)).toEqual(toCloseMatchers(calibration.observed_rate));
  expect(curves.calibration.map((bin) => bin.mean_score)).toEqual(toCloseMatchers(calibration.mean_score));
});

test.each([2, 3, 50])('curves are downsampled to %i points and keep their endpoints', async (max_points) => {
  const random = new Random(1);
  const y_true = Array.from({ length: 2000 }, () => random.below(2));
  const { curves } = await fetchCurves({ y_true, y_score: y_true.map((y) => y + random.normal()), max_points });
  for (const name of ['roc', 'precision_recall', 'gains']) expect(curves[name].length).toBeLessThanOrEqual(max_points);
  expect(curves.roc).toHaveLength(max_points);
  expect([curves.roc[0], curves.roc.at(-1)]).toMatchObject([
    { fpr: 0, tpr: 0 },
    { fpr: 1, tpr: 1 },
  ]);
});

test('several classes get a curve each', async () => {
  const y_score = [
    [0.6, 0.3, 0.1],
    [0.2, 0.5, 0.3],
    [0.1, 0.2, 0.7],
  ];
  const { curves } = await fetchCurves({ y_true: ['a', 'b', 'c'], y_score });
  expect(curves.thresholds.filter(({ criterion }) => criterion === 'f1')).toMatchObject([
    { class: 'a', threshold: 0.6 },
    { class: 'b', threshold: 0.5 },
    { class: 'c', threshold: 0.7 },
  ]);
});

test('a regression gets residuals binned by prediction', async () => {
  const y_pred = [...Array(10).keys()];
  const { curves } = await fetchCurves({ task: 'regression', y_pred, y_true: y_pred.map((p) => (p < 5 ? p : p - 2)) });
  expect(curves.residuals).toEqual([
    { support: 5, mean_prediction: 2, mean_truth: 2, mean_error: 0, sd_error: 0 },
    { support: 5, mean_prediction: 7, mean_truth: 5, mean_error: 2, sd_error: 0 },
  ]);
});
