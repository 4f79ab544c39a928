import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';

const formatDay = (i) => new Date(Date.UTC(2026, 2, 1 + i)).toISOString().slice(0, 10);
/** Two shops over eight days, sorted by shop. */
const panel = ['north', 'south'].flatMap((shop) => Array.from({ length: 8 }, (_, i) => ({ shop, sold: formatDay(i) })));

test.each([{ split: 'time_series' }, { split: 'holdout', shuffle: false }])(
  'a $split split by position is rejected when the dates are out of order',
  async (plan) => {
    const { status, body } = await post('/v1/splits', { data: panel, ...plan });
    expect([status, body]).toMatchObject([422, { code: 'time_required', errors: [{ choices: ['sold', false] }] }]);
    for (const time of body.errors[0].choices) await postOk('/v1/splits', { data: panel, ...plan, time });
  },
);

test('sizes count distinct times, and rows of one time stay together', async () => {
  const { splits } = await postOk('/v1/splits', {
    data: panel,
    split: 'time_series',
    time: 'sold',
    n_splits: 2,
    gap: 1,
  });
  expect(splits).toMatchObject([
    { train: [0, 1, 2, 8, 9, 10], test: [4, 5, 12, 13] },
    { train: [0, 1, 2, 3, 4, 8, 9, 10, 11, 12], test: [6, 7, 14, 15] },
  ]);
  const time = [2024, 2022, 2023, 2024, 2021];
  const holdout = await postOk('/v1/splits', {
    split: 'holdout',
    shuffle: false,
    time,
    test_size: 1,
    validation_size: 1,
  });
  expect(holdout.splits).toMatchObject([{ train: [1, 4], validation: [2], test: [0, 3] }]);
});

test('a table sorted by date is split by position, and a shuffled split rejects `time`', async () => {
  const data = panel.slice(0, 8).map((row, i) => ({ born: formatDay(-(i % 3)), ...row }));
  expect(await postOk('/v1/splits', { data, split: 'time_series', n_splits: 3 })).toMatchObject({
    splits: [{ test: [2, 3] }, { test: [4, 5] }, { test: [6, 7] }],
    assumed: [{ parameter: 'time', value: false }],
  });
  expect((await post('/v1/splits', { data, time: 'sold' })).body.code).toBe('conflicting_parameters');
});

test('cross-validation by time does not depend on the order of the rows', async () => {
  const random = new Random(5);
  const rows = Array.from({ length: 60 }, (_, i) => ({ when: formatDay(i), x: i, y: Math.sqrt(i) + random.normal() }));
  const request = { task: 'regression', features: 'x', y_true: 'y', models: ['linear', 'knn'], split: 'time_series' };
  const sorted = await postOk('/v1/cross-validate', { ...request, data: rows });
  const data = [...rows];
  random.shuffle(data);
  expect((await post('/v1/cross-validate', { ...request, data })).body.code).toBe('time_required');
  const { folds, best_corrected } = await postOk('/v1/cross-validate', { ...request, data, time: 'when' });
  expect({ folds, best_corrected }).toEqual({ folds: sorted.folds, best_corrected: sorted.best_corrected });
});
