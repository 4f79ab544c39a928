import { describe, expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';
import { listWarningCodes } from '../../../support/values.ts';

const postClassification = (request) => postOk('/v1/metrics', { task: 'classification', ...request });
const createCountedRows = (hits, n) => ({ y_true: [1, 1], y_pred: [1, 0], count: [hits, n - hits] });
const THREE_CLASS_SCORES = [
  [0.7, 0.2, 0.1],
  [0.1, 0.8, 0.1],
  [0.2, 0.2, 0.6],
];

describe('classes and scores', () => {
  test('a score at the threshold is positive, and defaults are echoed', async () => {
    expect(await postClassification({ y_true: [0, 1, 1], y_score: [0.2, 0.5, 0.4] })).toMatchObject({
      classes: [0, 1],
      pos_label: 1,
      threshold: 0.5,
      confidence: 0.95,
      confusion_matrix: [
        [1, 0],
        [1, 1],
      ],
    });
  });

  test('a score belongs to pos_label even when that class sorts first', async () => {
    const { metrics, confusion_matrix } = await postClassification({
      y_true: ['churn', 'stay', 'stay'],
      y_score: [0.9, 0.2, 0.6],
      pos_label: 'churn',
    });
    expect(confusion_matrix).toEqual([
      [1, 0],
      [1, 1],
    ]);
    expect([metrics.roc_auc.value, metrics.precision.value]).toEqual([1, 0.5]);
    expect(metrics.log_loss.value).toBeCloseTo(-Math.log(0.9 * 0.8 * 0.4) / 3, 12);
  });

  test('margins give only rank metrics until there is a threshold', async () => {
    const request = { y_true: [-1, 1, 1], y_score: [-2, 0.3, 4] };
    expect(Object.keys((await postClassification(request)).metrics)).toEqual(['roc_auc', 'average_precision']);
    expect((await postClassification({ ...request, threshold: 0 })).metrics.accuracy.value).toBe(1);
  });

  test('without a positive class the default metrics are those that need none', async () => {
    const response = await postClassification({
      y_true: ['a', 'b', 'b'],
      y_pred: ['a', 'b', 'a'],
      y_score: [0.1, 0.9, 0.4],
    });
    expect(Object.keys(response.metrics)).toContain('f1_macro');
    expect(Object.keys(response.metrics)).not.toContain('f1');
    expect(listWarningCodes(response)).toContain('scores_unused');
  });

  test.each([[['dog', 'cat', 'eel']], [['Dog', 'CAT', 'eel']], [['p_dog', 'p_cat', 'p_eel']]])(
    'score columns headed %j match their classes by name',
    async (names) => {
      const data = THREE_CLASS_SCORES.map((row, i) => ({
        y_true: ['dog', 'cat', 'eel'][i],
        ...Object.fromEntries(names.map((name, j) => [name, row[j]])),
      }));
      expect((await postClassification({ data, y_score: names })).metrics.accuracy.value).toBe(1);
    },
  );

  test('headers supply a class that the labels lack', async () => {
    const data = { y_true: ['a', 'b'], a: [0.7, 0.1], b: [0.2, 0.3], c: [0.1, 0.6] };
    expect(await postClassification({ data, y_score: ['c', 'b', 'a'] })).toMatchObject({
      classes: ['a', 'b', 'c'],
      metrics: { accuracy: { value: 0.5 } },
    });
  });

  test('two probability columns are equivalent to the positive one', async () => {
    const [y_true, scores] = [
      [0, 1, 1, 0],
      [0.25, 0.75, 0.375, 0.625],
    ];
    const both = await postClassification({ y_true, y_score: scores.map((p) => [1 - p, p]) });
    expect(both.metrics).toEqual((await postClassification({ y_true, y_score: scores })).metrics);
  });

  test('a class that is never predicted has null precision, with a warning', async () => {
    const response = await postClassification({ y_true: ['a', 'b', 'c'], y_pred: ['a', 'b', 'b'] });
    expect(response.per_class[2]).toEqual({
      class: 'c',
      support: 1,
      precision: null,
      recall: 0,
      f1: 0,
      reason: 'no_predicted_positives',
    });
    expect(response.metrics.precision_macro.value).toBeCloseTo(0.5);
    expect(listWarningCodes(response)).toContain('class_never_predicted');
  });

  test('an option adds its metric to the default report', async () => {
    const response = await postClassification({ y_true: [0, 1], y_pred: [1, 1], beta: 2 });
    expect([response.beta, response.metrics.fbeta.value]).toEqual([2, 5 / 6]);
  });

  test('agreement no better than chance is a kappa of exactly 0', async () => {
    const { metrics } = await postClassification({ y_true: [1, 1, 1], y_pred: [1, 0, 1], metrics: ['cohen_kappa'] });
    expect(metrics.cohen_kappa.value).toBe(0);
  });

  test('log_loss reports how many rows it clipped', async () => {
    const { warnings } = await postClassification({
      y_true: [1, 0, 0],
      y_score: [0, 1, 0],
      metrics: ['log_loss'],
      ci: 'none',
    });
    expect(warnings).toMatchObject([{ code: 'probabilities_clipped', message: expect.stringContaining('2 of 3') }]);
  });
});

test.each([
  ['roc_auc', 'one_class', { y_true: [0, 0], y_score: [0.1, 0.7] }],
  ['average_precision', 'no_positives', { y_true: [0, 0], y_score: [0.1, 0.7] }],
  ['f1', 'no_positives', { y_true: [0, 0], y_pred: [0, 0] }],
  ['mcc', 'one_predicted_class', { y_true: [0, 1], y_pred: [0, 0] }],
  ['cohen_kappa', 'one_class', { y_true: [1, 1], y_pred: [1, 1] }],
  ['r2', 'constant_target', { task: 'regression', y_true: [0.1, 0.1, 0.1], y_pred: [1, 2, 3] }],
  [
    'r2',
    'constant_target',
    { task: 'regression', y_true: [0.1, 0.1, 7], y_pred: [1, 2, 3], sample_weight: [0.3, 0.7, 0] },
  ],
  ['spearman', 'constant_input', { task: 'regression', y_true: [1, 2, 3], y_pred: [2, 2, 2] }],
  ['rmsle', 'value_at_most_minus_one', { task: 'regression', y_true: [1, 2], y_pred: [-1, 2] }],
  ['mse', 'overflow', { task: 'regression', y_true: [1e200, 0], y_pred: [0, 0] }],
  ['silhouette', 'one_cluster', { task: 'clustering', y_pred: [1, 1], features: [[0], [1]] }],
  ['adjusted_rand', 'trivial_partition', { task: 'clustering', y_true: [1, 1], y_pred: [2, 2] }],
  [
    'ndcg',
    'nothing_relevant',
    { task: 'ranking', y_true: [0, 0], y_score: [1, 2], query: [1, 1], no_relevant: 'skip' },
  ],
])('%s is null for %s', async (name, reason, request) => {
  const { metrics } = await postClassification({ ...request, metrics: [name] });
  expect(metrics[name]).toMatchObject({ value: null, lower: null, upper: null, reason });
});

describe('intervals', () => {
  const y_true = Array.from({ length: 60 }, (_, i) => i % 2);
  const y_score = y_true.map((y, i) => 0.3 * y + ((i * 37) % 60) / 100 + 0.05);

  test('a perfect classifier has intervals of nonzero width for every metric', async () => {
    const { metrics } = await postClassification({ y_true, y_score: y_true.map((y) => 0.01 + 0.98 * y) });
    for (const [name, { lower, upper }] of Object.entries(metrics)) expect(upper - lower, name).toBeGreaterThan(0.03);
  });

  test('duplicating rows within their groups does not narrow the intervals', async () => {
    const copy = (values) => values.flatMap((value) => Array(10).fill(value));
    const plain = (await postClassification({ y_true, y_score })).metrics;
    const copied = (
      await postClassification({ y_true: copy(y_true), y_score: copy(y_score), group: copy([...y_true.keys()]) })
    ).metrics;
    for (const [name, { lower, upper }] of Object.entries(plain)) {
      expect((copied[name].upper - copied[name].lower) / (upper - lower), name).toBeCloseTo(1, 1);
    }
  });

  test("a metric's bootstrap interval does not depend on the other requested metrics", async () => {
    const all = await postClassification({ y_true, y_score, ci: 'bca' });
    expect((await postClassification({ y_true, y_score, ci: 'bca', metrics: ['roc_auc'] })).metrics.roc_auc).toEqual(
      all.metrics.roc_auc,
    );
  });

  test('replicates that lack the rare class are excluded, with a warning', async () => {
    const response = await postClassification({
      y_true: y_true.map((_, i) => +(i < 2)),
      y_score,
      ci: 'percentile',
      metrics: ['roc_auc'],
    });
    expect(listWarningCodes(response)).toContain('undefined_replicates');
  });
});

describe('slices, folds and subsets', () => {
  const times = ['2027-01-03T23:30:00Z', '2027-01-04T00:10:00Z', '2027-01-04T01:40:00+01:00', '2027-02-01T09:00:00Z'];
  test.each([
    ['hour', ['2027-01-03T23:00Z', '2027-01-04T00:00Z', '2027-02-01T09:00Z'], [1, 2, 1]],
    ['day', ['2027-01-03', '2027-01-04', '2027-02-01'], [1, 2, 1]],
    ['week', ['2026-12-28', '2027-01-04', '2027-02-01'], [1, 2, 1]],
    ['month', ['2027-01', '2027-02'], [3, 1]],
  ])('times are sliced by %s in UTC', async (period, names, sizes) => {
    const { slices } = await postClassification({
      y_true: [1, 0, 1, 0],
      y_pred: [1, 0, 0, 0],
      by: times,
      period,
      metrics: ['accuracy'],
    });
    expect([slices.map(({ slice }) => slice), slices.map(({ n }) => n)]).toEqual([names, sizes]);
  });

  test('a fold summary covers the folds where the metric is defined', async () => {
    const request = {
      y_true: [1, 0, 1, 0, 1, 1],
      y_score: [0.9, 0.1, 0.2, 0.4, 0.5, 0.6],
      fold: [1, 1, 2, 2, 3, 3],
      metrics: ['roc_auc'],
    };
    const { folds, fold_summary } = await postClassification(request);
    expect(folds.map(({ value }) => value)).toEqual([1, 0, null]);
    expect(fold_summary).toMatchObject([{ mean: 0.5, sd: Math.SQRT1_2, n_folds: 2 }]);
  });

  test('a metric that is undefined in every fold has a null summary, with a reason', async () => {
    const { fold_summary } = await postClassification({
      y_true: [0, 0],
      y_score: [0.3, 0.1],
      fold: ['c', 'c'],
      metrics: ['roc_auc'],
    });
    expect(fold_summary).toMatchObject([{ mean: null, sd: null, n_folds: 0, reason: 'too_few_folds' }]);
  });

  test('training rows are excluded from the metrics, and are used to diagnose overfitting', async () => {
    const data = Array.from({ length: 400 }, (_, i) => {
      const side = i % 4 === 0 ? 'Test' : 'train';
      return { y_true: i % 20, y_pred: (i % 20) + (side === 'train' ? 0.1 : 2), side, fold: Math.floor(i / 80) };
    });
    const response = await postOk('/v1/metrics', {
      task: 'regression',
      data,
      side: 'side',
      fold: 'fold',
      metrics: ['mae'],
    });
    expect(response).toMatchObject({ n: 100, metrics: { mae: { value: 2 } }, diagnosis: [{ fit: 'overfit' }] });
    expect(response.folds[0]).toMatchObject({ n: 20, value: 2, train: expect.closeTo(0.1) });
    expect(response.sides.map(({ side, n }) => [side, n])).toEqual([
      ['train', 300],
      ['test', 100],
    ]);
  });
});

describe('gates', () => {
  test.each([
    [{ min: 0.7 }, 'pass'],
    [{ min: 0.75 }, 'inconclusive'],
    [{ min: 0.75, on: 'value' }, 'pass'],
    [{ min: 0.8, on: 'value' }, 'pass'],
    [{ min: 0.9 }, 'fail'],
    [{ max: 0.9 }, 'pass'],
    [{ max: 0.7 }, 'fail'],
    [{ min: 0.7, max: 0.85 }, 'inconclusive'],
  ])('80 correct of 100 against %j: %s', async (gate, status) => {
    const response = await postClassification({
      ...createCountedRows(80, 100),
      metrics: ['f1'],
      gates: [{ metric: 'accuracy', ...gate }],
    });
    expect([response.gates[0].status, response.passed]).toEqual([status, status === 'pass']);
  });

  test('a gate without an interval is inconclusive, and returns 409 with `fail`', async () => {
    const request = {
      task: 'regression',
      y_true: [1, 2],
      y_pred: [1, 3],
      gates: [{ metric: 'max_error', max: 5 }],
      fail: true,
    };
    const { status, body } = await post('/v1/metrics', request);
    expect([status, body.gates[0].status, body.passed]).toEqual([409, 'inconclusive', false]);
  });
});

const pair = { y_true: [0, 1], y_pred: [0, 1] };
const documents = { task: 'ranking', y_true: [1, 0], y_score: [2, 1], query: ['q', 'q'] };

test.each([
  ['pos_label_required', 'metrics', { y_true: ['a', 'b'], y_pred: ['a', 'b'], metrics: ['f1'] }],
  ['unknown_label', 'pos_label', { ...pair, pos_label: 'yes' }],
  ['unknown_label', 'y_pred', { y_true: [0, 1], y_pred: [0, 2], classes: [0, 1] }],
  ['continuous_labels', 'y_pred', { y_true: [0, 1], y_pred: [0.2, 0.9] }],
  ['label_mismatch', 'classes', { y_true: ['no', 'yes'], y_pred: [0, 1] }],
  ['binary_metric', 'metrics', { y_true: [0, 1, 2], y_score: THREE_CLASS_SCORES, metrics: ['roc_auc'] }],
  ['score_shape', 'y_score', { y_true: [0, 1, 2], y_score: [0.1, 0.5, 0.9] }],
  ['score_shape', 'y_score', { y_true: [1, 2, 2], y_score: THREE_CLASS_SCORES }],
  ['not_probabilities', 'metrics', { y_true: [0, 1], y_score: [-3, 2], metrics: ['log_loss'] }],
  ['threshold_required', 'metrics', { y_true: [0, 1], y_score: [-3, 2], metrics: ['f1'] }],
  ['missing_parameter', 'metrics', { ...pair, metrics: ['roc_auc'] }],
  ['missing_parameter', 'y_pred', { y_true: [0, 1] }],
  ['unknown_metric', 'metrics', { ...pair, metrics: ['rmse'] }],
  ['missing_parameter', 'cost_matrix', { ...pair, metrics: ['cost'] }],
  [
    'invalid_parameter',
    'cost_matrix',
    {
      ...pair,
      cost_matrix: [
        [0, 1, 2],
        [1, 0, 2],
      ],
    },
  ],
  ['unused_parameter', 'threshold', { ...pair, y_score: [0.1, 0.9], threshold: 0.3 }],
  ['unused_parameter', 'query', { ...pair, query: [1, 1] }],
  ['unused_parameter', 'curves', { ...pair, curves: true }],
  ['ambiguous_labels', 'by', { ...pair, by: ['small', 'SMALL'] }],
  ['ambiguous_labels', 'by', { ...pair, by: ['small', 'small.'] }],
  ['ambiguous_labels', 'fold', { ...pair, fold: ['fold1', 'Fold1'] }],
  ['gates_required', 'fail', { ...pair, fail: true }],
  ['invalid_gate', 'gates[0]', { ...pair, gates: [{ metric: 'f1' }] }],
  ['invalid_weight', 'sample_weight', { ...pair, sample_weight: [1, -1] }],
  ['invalid_weight', 'sample_weight', { ...pair, sample_weight: [0, 0] }],
  ['invalid_count', 'count', { ...pair, count: [1, 1.5] }],
  ['unknown_label', 'side', { ...pair, side: ['train', 'holdout'] }],
  ['negative_relevance', 'y_true', { ...documents, y_true: [1, -1] }],
  ['not_nested', 'sample_weight', { ...documents, sample_weight: [1, 2] }],
  ['not_nested', 'group', { ...documents, group: ['a', 'b'] }],
])('%s names %s (%#)', async (code, parameter, request) => {
  const { status, body } = await post('/v1/metrics', { task: 'classification', ...request });
  expect([status, body.code, body.errors[0].parameter]).toEqual([422, code, parameter]);
});

test('an error reports the row index before missing rows are dropped', async () => {
  const data = { y_true: [null, 0, 1], y_pred: [1, 0, 1], w: [1, 1, -2] };
  const { body } = await post('/v1/metrics', { task: 'classification', data, sample_weight: 'w', missing: 'drop' });
  expect(body.errors).toMatchObject([{ parameter: 'sample_weight', column: 'w', row: 2 }]);
});

const distinctScores = Array.from({ length: 20_000 }, (_, i) => i / 20_000);
const resampled = { ci: 'basic', n_resamples: 100_000 };

test.each([
  [
    'replicates of a threshold',
    { y_true: distinctScores.map((_, i) => i % 2), y_score: distinctScores, metrics: ['ks'], ...resampled },
  ],
  [
    'replicates of a corrected mean',
    { task: 'scores', score: distinctScores, gold: distinctScores, metrics: ['corrected_mean'], ...resampled },
  ],
  [
    'replicates',
    {
      y_true: Array(20_000).fill(1),
      y_score: Array(20_000).fill(0.6),
      metrics: ['brier'],
      ci: 'bca',
      n_resamples: 1e6,
    },
  ],
  [
    'pairs',
    { task: 'clustering', y_pred: Array(90_000).fill(0), features: Array(90_000).fill([1]), metrics: ['silhouette'] },
  ],
  ['repeated documents', { ...documents, count: [1e11, 1e11] }],
])('too many %s are rejected before computation starts', async (_, request) => {
  const { status, body } = await post('/v1/metrics', { task: 'classification', ...request });
  expect([status, body.code]).toEqual([413, 'too_much_work']);
});
