import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';

const steps = Array.from({ length: 30 }, (_, row) => row);
const line = { task: 'regression', features: steps, y_true: steps };

describe('a learning curve', () => {
  const PATH = '/v1/learning-curve';

  test('of a time series trains on the latest rows', async () => {
    const request = { ...line, models: 'baseline', metrics: 'mean_error', split: 'time_series', n_splits: 2 };
    const { summary } = await postOk(PATH, { ...request, train_sizes: [1, 4, 0.4] });
    // Ten test rows average 4.5 above their first; the last s rows average (s + 1) / 2 below it.
    expect(summary).toMatchObject([
      { train_size: 4, mean: expect.closeTo(-7, 10) },
      { train_size: 10, mean: expect.closeTo(-10, 10) },
    ]);
  });

  test("fits each size as a separate request would, although ridge reuses the previous size's factorization", async () => {
    const random = new Random(3);
    const features = Array.from({ length: 200 }, () => [random.normal(), random.normal()]);
    const y_true = features.map(([a, b]) => a - 2 * b + random.normal());
    const request = { task: 'regression', features, y_true, models: [{ type: 'linear', alpha: [0, 5] }] };
    const train_sizes = [10, 30, 100, 160];
    const { folds } = await postOk(PATH, { ...request, train_sizes });
    for (const size of train_sizes) {
      const alone = await postOk(PATH, { ...request, train_sizes: [size] });
      expect(folds.filter(({ train_size }) => train_size === size)).toMatchObject(
        alone.folds.map(({ train, test }) => ({ train: expect.closeTo(train, 10), test: expect.closeTo(test, 10) })),
      );
    }
  });

  test('ends at the cross-validation score, and gives a reason where a training subset is too small', async () => {
    const request = { ...line, models: ['knn', 'tree'], metrics: 'mae' };
    const { summary } = await postOk(PATH, { ...request, train_sizes: [3, 1] });
    expect(summary[0]).toMatchObject({ model: 'knn', train_size: 3, mean: null, reason: 'too_few_training_rows' });
    expect([summary[1], summary[3]]).toMatchObject((await postOk('/v1/cross-validate', request)).summary);
  });

  test.each([
    [{ train_sizes: [25] }, 'up to 24'],
    [{ train_sizes: [2.5] }, 'whole numbers'],
    [{ split: 'resubstitution' }, 'held-out'],
  ])('rejects %j', async (options, expectedText) => {
    const { status, body } = await post(PATH, { ...line, ...options });
    expect([status, body.detail]).toEqual([422, expect.stringContaining(expectedText)]);
  });
});

describe('bias and variance', () => {
  const PATH = '/v1/bias-variance';

  test('trade off as capacity grows', async () => {
    const random = new Random(1);
    const y_true = steps.map((x) => x + random.normal());
    const models = { type: 'knn', n_neighbors: [1, 25] };
    const [flexible, rigid] = (await postOk(PATH, { ...line, y_true, models, n_splits: 60 })).results;
    expect(rigid.bias).toBeGreaterThan(10 * flexible.bias);
    expect(flexible.variance / flexible.loss).toBeGreaterThan(2 * (rigid.variance / rigid.loss));
  });

  test('are computed from label columns, even if the rounds predict different classes', async () => {
    const data = { y_true: ['a', 'b'], first: ['a', 'c'], second: ['a', 'c'], third: ['b', 'b'] };
    const { results } = await postOk(PATH, {
      task: 'classification',
      data,
      predictions: ['first', 'second', 'third'],
      classes: ['a', 'b', 'c'],
    });
    expect(results).toMatchObject([{ loss: expect.closeTo(0.5), bias: 0.5, variance: expect.closeTo(1 / 3), n: 2 }]);
  });

  test('cover every row of a long table', async () => {
    const y_true = Array.from({ length: 2501 }, () => 0);
    const predictions = [y_true, y_true.map((_, row) => 2 * row)];
    const meanSquare = expect.closeTo((2500 * 5001) / 6, 6);
    const { results } = await postOk(PATH, { task: 'regression', y_true, predictions });
    expect(results).toMatchObject([{ bias: meanSquare, variance: meanSquare, n: 2501 }]);
  });

  const rounds = { task: 'regression', y_true: [1, 2] };
  test.each([
    [rounds, '`predictions`'],
    [{ ...rounds, predictions: [1, 2] }, 'two or more'],
    [{ ...rounds, predictions: [[1, 2], [1]] }, 'one for each row'],
    [{ ...rounds, predictions: [steps, steps], n_splits: 9 }, 'n_splits'],
  ])('reject an incomplete or conflicting request: %#', async (request, expectedText) => {
    const { status, body } = await post(PATH, request);
    expect([status, body.detail]).toEqual([422, expect.stringContaining(expectedText)]);
  });
});
