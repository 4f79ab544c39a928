import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { metricsByTask } from '../../../../src/tasks/registry.ts';
import reference from '../../../reference/cross-validate.json' with { type: 'json' };
import { post, postOk } from '../../../support/api.ts';
import { listWarningCodes } from '../../../support/values.ts';

const PATH = '/v1/cross-validate';
const { data } = reference;
const regression = { task: 'regression', data, y_true: 'amount', features: ['a', 'b', 'kind'] };
const classification = { ...regression, task: 'classification', y_true: 'flag' };
const createRange = (n) => Array.from({ length: n }, (_, i) => i);
const getColumn = (rows, key) => rows.map((row) => row[key]);
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('a tree is evaluated by leave-one-out on a CSV of non-Latin categories', async () => {
  const rows = createRange(17).map((i) => [
    ['青绿', '乌黑', '浅白'][i % 3],
    ['清晰', '模糊'][i % 2],
    ['是', '否'][i % 2],
  ]);
  const csv = [['色泽', '纹理', '好瓜'], ...rows].join('\n');
  const query = new URLSearchParams({
    task: 'classification',
    y_true: '好瓜',
    features: '色泽,纹理',
    models: 'tree',
    split: 'leave_one_out',
  });
  const { body } = await post(`${PATH}?${query}`, csv, { 'content-type': 'text/csv' });
  expect(body).toMatchObject({ classes: ['否', '是'], best: 'tree', best_corrected: 1, diagnosis: [{ fit: 'ok' }] });
  expect(body.summary[0]).toMatchObject({
    metric: 'accuracy',
    mean: 1,
    pooled: 1,
    n_folds: 17,
    reason: 'constant_scores',
  });
});

test('by default every suitable learner is tried, and the defaults are echoed', async () => {
  const response = await postOk(PATH, classification);
  expect(getColumn(response.diagnosis, 'model')).toEqual(['baseline', 'logistic', 'naive_bayes', 'knn', 'tree']);
  expect(response).toMatchObject({
    n_splits: 5,
    stratified: true,
    standardize: true,
    pos_label: 1,
    correction: 'holm',
  });
  expect(response.metrics).toEqual(['accuracy', 'balanced_accuracy', 'f1', 'roc_auc', 'log_loss']);
  expect(listWarningCodes(response)).toEqual(['probabilities_clipped', 'pooled_rank_metric']);
  expect((await postOk(PATH, { ...classification, models: 'baseline', beta: 2 })).metrics).toContain('fbeta');
});

test('a grid becomes named candidates, with its values as columns of the summary', async () => {
  const models = [
    { type: 'linear', alpha: [0, 1], degree: [2] },
    { type: 'tree', max_depth: [1, null], name: 't' },
    'knn',
    { type: 'knn', n_neighbors: 2 },
  ];
  const { summary } = await postOk(PATH, { ...regression, models, metrics: 'mae' });
  expect(summary.map(({ model, alpha, degree, max_depth }) => [model, alpha, degree, max_depth])).toEqual([
    ['linear(alpha=0)', 0, 2, null],
    ['linear(alpha=1)', 1, 2, null],
    ['t(max_depth=1)', null, null, 1],
    ['t(max_depth=null)', null, null, null],
    ['knn', null, null, null],
    ['knn(n_neighbors=2)', null, null, null],
  ]);
});

test('the splits match /v1/splits, so that external models can be compared fold by fold', async () => {
  const options = { data, group: 'site', stratify: 'flag', n_splits: 3, seed: 5 };
  const { splits } = await postOk('/v1/splits', options);
  const { folds } = await postOk(PATH, { ...regression, ...options, models: 'baseline', metrics: 'mean_error' });
  const meanOn = (rows) => computeMean(rows.map((row) => data.amount[row]));
  expect(getColumn(folds, 'test')).toEqual(
    splits.map(({ train, test }) => expect.closeTo(meanOn(train) - meanOn(test), 10)),
  );
});

describe('training scores from moments equal those from rows', () => {
  const metrics = ['mse', 'rmse', 'mae', 'r2', 'explained_variance', 'mean_error', 'pearson'];
  const random = new Random(4);
  const x = createRange(150).map(() => random.normal());
  const noisy = x.map((value) => 2 * value + random.normal());
  const features = x.map((value, row) => [value, value + random.normal() / 100, 3 * value, 7, Number(row === 5)]);
  const leaveOneOut = { task: 'regression', features, y_true: noisy, split: 'leave_one_out' };

  test.each([
    ['k-fold', regression, [1, 2]],
    ['the bootstrap', { ...regression, split: 'bootstrap', n_splits: 3 }, [1, 2]],
    ['leave-one-out on collinear features', leaveOneOut, 1],
    ['leave-one-out with an outlier', { ...leaveOneOut, y_true: noisy.with(0, 1e13) }, 1],
    ['leave-one-out with tied targets', { ...leaveOneOut, y_true: noisy.map(Math.round), standardize: false }, 1],
    ['repeated k-fold', { ...leaveOneOut, split: 'kfold', n_splits: 8, n_repeats: 5 }, 1],
  ])('under %s', async (_name, options, degree) => {
    const request = { ...options, models: ['baseline', { type: 'linear', alpha: [0, 30], degree }], nested: false };
    const fromMoments = await postOk(PATH, { ...request, metrics });
    // `max_error` needs the rows themselves.
    const { folds } = await postOk(PATH, { ...request, metrics: [...metrics, 'max_error'] });
    const fromRows = folds.filter(({ metric }) => metric !== 'max_error');
    const differences = fromRows.map(({ train }, i) => {
      const scale = Math.max(1, fromRows[i - (i % metrics.length) + 1].train, Math.abs(train));
      const own = fromMoments.folds[i].train;
      return train === null || own === null ? Number(train !== own) : Math.abs(own - train) / scale;
    });
    expect(Math.max(...differences)).toBeLessThan(1e-10);
  });
});

test('leave-one-out gives no bounds or test for a metric that is not a mean over rows', async () => {
  const request = { ...regression, split: 'leave_one_out', models: ['baseline', 'linear'], metrics: ['mae', 'rmse'] };
  const { summary, comparisons } = await postOk(PATH, request);
  const unfounded = { metric: 'rmse', lower: null, upper: null, reason: 'single_row_tests' };
  expect(summary.slice(2)).toMatchObject([{ lower: expect.any(Number) }, { ...unfounded, pooled: expect.any(Number) }]);
  expect(comparisons).toMatchObject([{ significant: true }, { ...unfounded, diff: null, significant: false }]);
});

describe('selection', () => {
  test('on pure noise the best of 50 looks better than chance, and `best_corrected` does not', async () => {
    const responses = [];
    for (let seed = 0; seed < 25; seed++) {
      const random = new Random(seed);
      const features = createRange(48).map(() => [random.normal(), random.normal(), random.normal()]);
      const models = [
        { type: 'knn', n_neighbors: createRange(20).map((k) => k + 1) },
        { type: 'tree', max_depth: [1, 2, 3, 4, 5], min_samples_leaf: [1, 2, 3, 4, 6, 8] },
      ];
      const y_true = createRange(48).map((row) => row % 2);
      responses.push(
        await postOk(PATH, {
          task: 'classification',
          features,
          y_true,
          models,
          metrics: 'accuracy',
          n_splits: 3,
          train_scores: false,
        }),
      );
    }
    // The standard error of each mean is about 0.016.
    expect(computeMean(responses.map(({ selection }) => selection.score))).toBeGreaterThan(0.57);
    expect(Math.abs(computeMean(getColumn(responses, 'best_corrected')) - 0.5)).toBeLessThan(0.035);
  });

  const selectionRequest = { ...regression, models: ['baseline', 'linear'], metrics: 'r2' };
  test.each([
    [{ n_repeats: 3 }, 'mean'],
    [{ n_splits: 15 }, 'mean'],
    [{ split: 'bootstrap', n_splits: 25, y_true: data.a.map((a, row) => 5 * a + data.c[row]) }, 'mean'],
    [{ split: 'holdout' }, 'mean'],
    [{ split: 'leave_one_out', group: 'site', metrics: 'mse' }, 'mean'],
    [{ split: 'leave_one_out' }, 'pooled'],
  ])('with %j, a model selected by every inner search keeps its score', async (options, basis) => {
    const { best, best_corrected, selection, summary } = await postOk(PATH, { ...selectionRequest, ...options });
    expect([best, selection.basis, selection.method]).toEqual(['linear', basis, 'nested']);
    expect(best_corrected).toBeCloseTo(summary[1][basis], 12);
  });

  test('a model cannot win on the few splits where its score is defined', async () => {
    const random = new Random(40);
    const x = createRange(150).map(() => [random.normal(), random.normal()]);
    const y_true = x.map(([value]) => value + random.normal() > 1.5);
    const models = { type: 'knn', n_neighbors: [3, 25] };
    const response = await postOk(PATH, { task: 'classification', features: x, y_true, models, metrics: 'mcc' });
    const [flexible, conservative] = response.summary;
    expect([conservative.n_folds < flexible.n_folds, conservative.mean > flexible.mean]).toEqual([true, true]);
    expect(response).toMatchObject({ best: flexible.model, selection: { basis: 'pooled', score: flexible.pooled } });
  });

  test('the validation subset selects the model, and the test subset scores it', async () => {
    const models = [{ type: 'knn', n_neighbors: [1, 2, 3, 4, 6, 8, 12] }];
    const { best, best_corrected, summary } = await postOk(PATH, {
      ...selectionRequest,
      models,
      split: 'holdout',
      validation_size: 0.25,
    });
    const winner = summary.reduce((a, b) => (b.validation > a.validation ? b : a));
    expect([best, best_corrected]).toEqual([winner.model, winner.mean]);
  });

  test.each([
    [{ nested: false }, 'not_requested'],
    [{ split: 'resubstitution' }, 'no_held_out_rows'],
    [{ split: 'holdout', test_size: 59, metrics: 'mse' }, 'too_few_rows'],
  ])('with %j there is no corrected score', async (options, reason) => {
    expect(await postOk(PATH, { ...selectionRequest, ...options })).toMatchObject({
      best_corrected: null,
      best_corrected_reason: reason,
    });
  });
});

describe('diagnosis', () => {
  const random = new Random(2);
  const x = createRange(100).map(() => 6 * random.uniform() - 3);
  const diagnoseFits = async (y_true, models, task = 'regression') =>
    getColumn((await postOk(PATH, { task, features: x, y_true, models })).diagnosis, 'fit');

  test('distinguishes underfitting, a good fit and overfitting', async () => {
    const wave = x.map((value) => 2 * value + 2 * Math.sin(2 * value) + random.normal() / 2);
    const models = ['baseline', { type: 'linear', degree: [1, 7] }, 'tree'];
    expect(await diagnoseFits(wave, models)).toEqual(['underfit', 'underfit', 'ok', 'overfit']);
  });

  test('detects that a single model is no better than the baseline', async () => {
    expect(
      await diagnoseFits(
        x.map((value) => value ** 2),
        'linear',
      ),
    ).toEqual(['underfit']);
    const features = x.map((value) => [value, random.normal()]);
    const xor = { task: 'classification', features, y_true: features.map(([a, b]) => a * b > 0), models: 'logistic' };
    expect((await postOk(PATH, { ...xor, metrics: 'log_loss' })).diagnosis[0].fit).toBe('underfit');
  });

  test('reports that no model beats the baseline on noise, including one that memorizes it', async () => {
    const request = {
      task: 'classification',
      features: x,
      y_true: x.map(() => random.uniform() < 0.5),
      models: ['tree', 'logistic'],
    };
    expect((await postOk(PATH, request)).diagnosis).toMatchObject([
      { fit: 'overfit', beats_baseline: false },
      { beats_baseline: false },
    ]);
    expect(await postOk(PATH, request, { accept: 'text/plain' })).toContain('No model beats the baseline');
  });

  test('does not report a gap of one percentage point as overfitting', async () => {
    const y_true = createRange(400).map((row) => row % 2);
    const side = createRange(400).map((row) => (row < 200 ? 'train' : 'test'));
    const fitWith = async (errors) => {
      const y_pred = y_true.map((label, row) => (row === 0 || row >= 400 - errors ? 1 - label : label));
      return (await postOk('/v1/metrics', { task: 'classification', y_true, y_pred, side })).diagnosis[0].fit;
    };
    expect([await fitWith(4), await fitWith(30)]).toEqual(['ok', 'overfit']);
  });

  test('does not mistake rounding for overfitting', async () => {
    expect(
      await diagnoseFits(
        x.map((value) => 3 * value + 0.1),
        [{ type: 'linear', degree: [1, 2, 6] }],
      ),
    ).toEqual(['ok', 'ok', 'ok']);
  });

  test.each(['accuracy', 'log_loss', 'roc_auc'])('is the same from /v1/metrics with `side`, by %s', async (metrics) => {
    // 1-nearest-neighbor predictions, computed directly.
    const y = x.map((value) => Number(value + random.normal() > 0));
    const { splits } = await postOk('/v1/splits', { stratify: y });
    const rows = splits.flatMap((split) =>
      ['train', 'test'].flatMap((side) =>
        split[side].map((row) => {
          const nearest = split.train.reduce((a, b) => (Math.abs(x[b] - x[row]) < Math.abs(x[a] - x[row]) ? b : a));
          return { fold: split.fold, side, y_true: y[row], y_score: y[nearest] };
        }),
      ),
    );
    const task = 'classification';
    const outside = await postOk('/v1/metrics', { task, data: rows, fold: 'fold', side: 'side', metrics });
    const inside = await postOk(PATH, {
      task,
      features: x,
      y_true: y,
      metrics,
      models: { type: 'knn', n_neighbors: 1, name: 'model' },
    });
    expect(outside.diagnosis).toEqual(inside.diagnosis);
    expect(inside.diagnosis[0].fit).toBe('overfit');
  });
});

describe('degenerate data', () => {
  test('a class of one row gives warnings about stratification and training', async () => {
    const request = { task: 'classification', features: createRange(12), y_true: [...'aaaaaabbbbbc'] };
    expect(listWarningCodes(await postOk(PATH, { ...request, split: 'holdout' }))).toContain('not_stratified');
    const response = await postOk(PATH, { ...request, n_splits: 3 });
    expect(listWarningCodes(response)).toEqual(
      expect.arrayContaining(['class_missing_from_split', 'class_missing_from_training']),
    );
    expect(getColumn(response.summary, 'mean')).not.toContain(null);
  });

  test('a warning names the stratum missing from a subset, the id-like feature, and the model with clipped scores', async () => {
    const ids = { ...data, id: data.a.map((_, row) => `u${row}`), rare: data.a.map((_, row) => (row < 2 ? 'r' : 's')) };
    const request = {
      ...classification,
      data: ids,
      features: ['a', 'id'],
      stratify: 'rare',
      models: ['baseline', 'tree'],
    };
    expect((await postOk(PATH, { ...request, metrics: 'log_loss' })).warnings).toEqual([
      { code: 'feature_like_ids', message: expect.stringContaining('"id"') },
      { code: 'class_missing_from_split', message: expect.stringContaining('"r"') },
      { code: 'probabilities_clipped', message: expect.stringContaining('"tree"') },
    ]);
  });

  test('a model that cannot be fitted has a reason and cannot win', async () => {
    const response = await postOk(PATH, {
      ...regression,
      models: [{ type: 'knn', n_neighbors: [500, 3] }],
      metrics: 'mse',
    });
    expect(response.summary[0]).toMatchObject({ mean: null, pooled: null, reason: 'too_few_training_rows' });
    expect([response.best, ...listWarningCodes(response)]).toEqual(['knn(n_neighbors=3)', 'fit_failed']);
  });

  test('`categorical` treats numbers like the equivalent text labels', async () => {
    const request = { ...regression, features: ['a', 'site'], models: 'linear' };
    const text = await postOk(PATH, { ...request, data: { ...data, site: data.site.map((id) => `s${10 + id}`) } });
    for (const categorical of ['site', 1])
      expect((await postOk(PATH, { ...request, categorical })).folds).toEqual(text.folds);
  });

  test('tiny, constant and extreme tables give numbers or reasons on every endpoint', async () => {
    const random = new Random(9);
    const pickRandom = (...options) => options[random.below(options.length)];
    let successCount = 0;
    for (let round = 0; round < 200; round++) {
      const n = pickRandom(2, 3, 5, 12);
      const values = () =>
        createRange(n).map(
          pickRandom(
            () => 0.1,
            () => random.normal(),
            () => pickRandom(0, 1e99, -1e-170, 1e-160),
            () => random.below(2),
          ),
        );
      const task = pickRandom('classification', 'regression');
      const path = pickRandom(PATH, PATH, '/v1/learning-curve', '/v1/bias-variance');
      const splits = ['holdout', 'leave_one_out', 'resubstitution'].map((split) => ({ split }));
      const rounds = ['kfold', 'bootstrap', 'subsampling', 'time_series'].map((split) => ({ split, n_splits: 2 }));
      const { status, body } = await post(path, {
        task,
        data: { a: values(), b: values(), c: createRange(n).map(() => pickRandom('x', '__proto__')) },
        y_true: task === 'regression' ? values() : createRange(n).map(() => random.below(3)),
        features: ['a', 'b', 'c'],
        models: pickRandom(
          undefined,
          task === 'regression' ? { type: 'linear', degree: [2, 4] } : { type: 'logistic', C: [1e-12, 1e12] },
        ),
        standardize: pickRandom(true, false),
        ...(path === '/v1/bias-variance' ? { n_splits: 5 } : pickRandom(...splits, ...rounds)),
      });
      expect([200, 422]).toContain(status);
      if (status === 200) successCount++;
      const rows = ['summary', 'folds', 'results', 'diagnosis'].flatMap((table) => body[table] ?? []);
      const statistics = ['mean', 'sd', 'lower', 'pooled', 'train_mean', 'b632', 'train', 'test', 'bias', 'fit'];
      expect(rows.filter((row) => !row.reason && statistics.some((key) => row[key] === null))).toEqual([]);
    }
    expect(successCount).toBeGreaterThan(130);
  });
});

const long = { task: 'regression', features: createRange(20_000), y_true: createRange(20_000) };
test.each([
  ['a model for the other task', { ...regression, models: 'logistic' }, 422, 'linear, knn'],
  ["another learner's parameter", { ...regression, models: { type: 'knn', alpha: 1 } }, 422, 'n_neighbors'],
  ['a parameter out of range', { ...regression, models: { type: 'knn', n_neighbors: [3, 0] } }, 422, 'n_neighbors'],
  ['an unknown learner', { ...regression, models: { type: 'svm' } }, 422, 'naive_bayes'],
  ['two models with one name', { ...regression, models: ['knn', 'knn'] }, 422, '`name`'],
  ['an unknown baseline', { ...regression, baseline: 'svm' }, 422, '"linear"'],
  ['the target among the features', { ...regression, features: ['a', 'Amount'] }, 422, 'Remove it'],
  ['a non-numeric value among numbers', { ...regression, data: { ...data, a: data.a.with(7, '?') } }, 422, 'Row 7'],
  ['a value that would overflow', { ...regression, data: { ...data, a: data.a.with(3, 1e200) } }, 422, 'Row 3'],
  ['an unknown categorical', { ...regression, categorical: 'site' }, 422, 'categorical'],
  ['quantities as classes', { ...regression, task: 'classification' }, 422, 'regression'],
  ['one class', { ...classification, y_true: data.flag.map(() => 1) }, 422, 'two classes'],
  ['a positive class in regression', { ...regression, pos_label: 1 }, 422, 'pos_label'],
  [
    'f1 with no positive class',
    { ...classification, y_true: data.flag.map((y) => 'ny'[y]), metrics: 'f1' },
    422,
    'pos_label',
  ],
  ['strata in a time series', { ...classification, split: 'time_series', stratify: true }, 422, 'stratify'],
  ['too many terms', { ...regression, models: { type: 'linear', degree: 12 } }, 413, '`degree`'],
  ['too large a grid', { ...regression, models: { type: 'linear', alpha: createRange(300) } }, 413, 'grid'],
  ['ids as a feature', { ...long, features: long.features.map((id) => `u${id}`) }, 413, '20,000 categories'],
  ['too high a cost', { ...long, models: 'tree', split: 'leave_one_out' }, 413, 'fewer rows'],
  ['too many fold rows', { ...long, split: 'leave_one_out' }, 413, '`folds`'],
])('%s is rejected', async (_name, request, status, expectedText) => {
  const response = await post(PATH, request);
  expect([response.status, response.body.detail]).toEqual([status, expect.stringContaining(expectedText)]);
});

test.each([
  ['classification', classification, ['naive_bayes', 'knn']],
  ['regression', regression, ['linear', 'knn']],
])(
  "in %s, a model's score does not depend on the other requested metrics and models",
  async (task, request, [first, second]) => {
    const metrics = metricsByTask[task].map(({ name }) => name).filter((name) => name !== 'cost');
    const together = await postOk(PATH, { ...request, models: [second], metrics });
    for (const metric of metrics) {
      // With equal fold sizes and a second model, the prediction buffers are reused.
      const alone = await postOk(PATH, { ...request, models: [first, second], metrics: [metric], train_scores: false });
      const own = (rows) => rows.filter((row) => row.model === second && row.metric === metric);
      const scores = ({ folds, summary }) => [...getColumn(own(folds), 'test'), ...getColumn(own(summary), 'pooled')];
      expect(scores(alone), metric).toEqual(scores(together));
    }
  },
);

describe('one error in each of five folds of 35 or 36 rows', () => {
  // As if one fold had a second error: the sd of 0, 0, 0, 0 and 1/36, with the correction for five folds.
  const se = (Math.sqrt(0.2) / 36) * Math.sqrt(1 / 5 + 1 / 4);
  const margin = 2.7764451052 * se;
  const y_true = createRange(178).map((row) => row % 2);
  const flawed = y_true.map((y, row) => (row % 36 === 10 ? 1 - y : y));

  test('does not give a near-zero standard error for a mean', async () => {
    const request = { task: 'classification', y_true, features: flawed.map((y) => [y]), models: 'tree' };
    const { summary } = await postOk(PATH, {
      ...request,
      metrics: ['accuracy', 'f1'],
      shuffle: false,
      stratify: false,
    });
    expect(summary[0].sd).toBeLessThan(0.001);
    for (const { mean, lower } of summary) expect(mean - lower).toBeCloseTo(margin, 9);
  });

  test('does not give a near-zero standard error for a difference', async () => {
    const models = [y_true, flawed].map((y_pred, i) => ({ name: `m${i}`, y_pred }));
    const fold = createRange(178).map((row) => Math.floor(row / 35.6));
    const request = { task: 'classification', y_true, models, fold, metrics: ['accuracy'] };
    const [{ diff, lower }] = (await postOk('/v1/compare', request)).fold_comparisons;
    expect(diff - lower).toBeCloseTo(margin, 9);
  });
});
