import { describe, expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';
import { listWarningCodes } from '../../../support/values.ts';

const postClassification = (request) => postOk('/v1/metrics', { task: 'classification', ...request });

describe('score columns in another order than the classes', () => {
  test.each([
    [
      ['cat', 'dog'],
      ['dog_prob', 'cat_prob'],
    ],
    [
      ['cat', 'dog'],
      ['P(dog)', 'P(cat)'],
    ],
    [
      ['cat', 'dog'],
      ['probDog', 'probCat'],
    ],
    [
      ['cat', 'dog'],
      ['.pred_dog', '.pred_cat'],
    ],
    [
      ['cat', 'wild cat'],
      ['p_wild_cat', 'p_cat'],
    ],
    [
      [0, 1],
      ['p1', 'p0'],
    ],
    [
      [-1, 1],
      ['p_1', 'p_-1'],
    ],
    [
      ['cat', 'dog'],
      ['p_dog', 'p_cat'],
      ['cat', 'dog'],
    ],
  ])('%j are found in %j', async (y_true, y_score, classes = undefined) => {
    const data = { y_true, [y_score[0]]: [0.1, 0.8], [y_score[1]]: [0.9, 0.2] };
    expect((await postClassification({ data, y_score, classes })).metrics.accuracy.value).toBe(1);
  });
});

test.each([{ y_pred: [0, 1, 1] }, { y_score: [0, 1, 1] }])('scores in `y_true` are rejected with %j', async (rest) => {
  const { body } = await post('/v1/metrics', { task: 'classification', y_true: [0.13, 0.52, 0.77], ...rest });
  expect(body).toMatchObject({ code: 'continuous_labels', errors: [{ parameter: 'y_true', row: 0 }] });
});

test('fractional ratings are classes when `y_pred` has them too', async () => {
  expect((await postClassification({ y_true: [1, 1.5, 2], y_pred: [1, 1.5, 1] })).classes).toEqual([1, 1.5, 2]);
});

test('a single text class requires pos_label', async () => {
  const { body } = await post('/v1/metrics', { task: 'classification', y_true: ['a'], y_pred: ['a'], metrics: 'f1' });
  expect(body.code).toBe('pos_label_required');
});

const x = Array.from({ length: 30 }, (_, row) => Math.sin(row));
const labels = { task: 'classification', y_true: [0, 1, 1], y_pred: [0, 1, 0] };
const scores = {
  task: 'classification',
  y_true: [0, 1],
  y_score: [0.2, 0.7],
  metrics: 'f1',
  cost_matrix: [
    [0, 1],
    [5, 0],
  ],
};

test.each([
  ['option_unused', 'metrics', { ...labels, beta: 2 }, { metrics: 'f1' }],
  ['option_unused', 'metrics', { ...scores, curves: true }, { curves: false }],
  ['few_groups', 'bootstrap', { x }, { group: x.map((_, row) => row % 3) }],
  ['small_strata', 'bootstrap', { x, stratify: x.map(Math.sign) }, { stratify: x.map((_, row) => row >> 1) }],
  ['too_few_resamples', 'bootstrap', { x }, { confidence: 0.9999 }],
  ['quantile_beyond_sample', 'bootstrap', { x, statistic: 'quantile', quantile: 0.7 }, { quantile: 0.99 }],
  ['degenerate_bootstrap', 'bootstrap', { x, statistic: 'median' }, { x: x.map((value) => Math.round(value * 0.52)) }],
  ['degenerate_bootstrap', 'bootstrap', { x, ci: 'percentile' }, { x: new Array(900).fill(0.1) }],
])('%s from /v1/%s, case %#', async (code, path, validRequest, change) => {
  expect(listWarningCodes(await postOk(`/v1/${path}`, validRequest))).not.toContain(code);
  expect(listWarningCodes(await postOk(`/v1/${path}`, { ...validRequest, ...change }))).toContain(code);
});

test('the closed form for a mean of passes and failures is that of a proportion', async () => {
  const { lower, upper, method } = await postOk('/v1/bootstrap', { x: [1], count: [30], ci: 'standard' });
  expect([upper, method]).toEqual([1, 'wilson']);
  expect(lower).toBeCloseTo(30 / (30 + 1.959964 ** 2), 6);
});

test.each([
  [{ ...labels, count: [7, 0, 3] }, 'error_rate', 0.3],
  [{ ...labels, count: [999_999, 0, 1] }, 'error_rate', 1e-6],
  [{ task: 'regression', y_true: [0, 0], y_pred: [0.1, 0.2] }, 'mae', 0.15],
])('a value that equals its bound passes the gate, case %#', async (request, metric, bound) => {
  const passes = async (gate) =>
    (await postOk('/v1/metrics', { ...request, gates: { metric, on: 'value', ...gate } })).passed;
  expect(await passes({ min: bound, max: bound })).toBe(true);
  expect(await passes({ max: bound * (1 - 1e-9) })).toBe(false);
});

test('a verdict on a metric that rises with the number of clusters is flagged', async () => {
  const models = [
    [0, 0, 1, 1, 1, 0],
    [0, 1, 2, 3, 3, 4],
  ].map((y_pred) => ({ y_pred }));
  const fetchWarningCodes = async (metrics) =>
    listWarningCodes(await postOk('/v1/compare', { task: 'clustering', y_true: [0, 0, 0, 1, 1, 1], models, metrics }));
  expect(await fetchWarningCodes('nmi')).toContain('unequal_cluster_counts');
  expect(await fetchWarningCodes('ami')).not.toContain('unequal_cluster_counts');
});
