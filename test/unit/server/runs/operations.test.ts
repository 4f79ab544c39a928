// Saving, caching and history work the same way for every operation.
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { operations } from '../../../../src/operations/index.ts';
import { createStorageClient } from './support.ts';

const ROWS_ONLY = ['/v1/splits', '/v1/ab/assign', '/v1/checks/perturb', '/v1/columns', '/v1/sql'];
const byPath = operations.map((operation) => [operation.path, operation]);

test.for(byPath)(
  '%s is saved, cached, rendered and tracked in history, unless it returns rows',
  async ([path, { example }]) => {
    const { post, get, kv } = createStorageClient();
    const { run, ...result } = (await post(path, { ...example, experiment: 'e' })).body;
    if (ROWS_ONLY.includes(path)) return expect([result.code, kv.writes]).toEqual(['not_storable', 0]);

    expect(result).toEqual((await post(path, example)).body);
    kv.expireCaches();
    const { omitted } = (await get(run.url)).body;
    const cached = omitted.length === 0 && !path.startsWith('/v1/checks/');
    expect((await post(path, { ...example, experiment: 'e' })).body).toEqual({ ...result, run: { ...run, cached } });
    for (const accept of ['text/csv', 'text/plain', 'text/html'])
      expect((await get(run.url, { accept })).status).toBe(200);

    const series = (await get('/v1/experiments/e?history=true')).body.history.map(({ metric }) => metric);
    expect(series.length).toBeGreaterThan(0);
    expect(series).toEqual([...new Set(series)]);
    expect(series.join()).not.toContain('undefined');
  },
);

const x = [1, 2, 3, 5, 8, 13];
const study = { task: 'regression', features: x, y_true: [2, 4, 7, 9, 17, 25], models: ['linear'], metrics: ['mae'] };

test('a series whose name has commas can be selected, and an unknown metric is rejected', async () => {
  const { post, get, kv } = createStorageClient();
  await post('/v1/cross-validate', {
    ...study,
    n_splits: 2,
    models: [{ type: 'linear', alpha: [0, 1], degree: [1, 2] }],
    experiment: 'e',
  });
  kv.expireCaches();
  const { history } = (await get('/v1/experiments/e?metric=mae')).body;
  const series = history.find(({ metric }) => metric.includes(','));
  expect((await get(`/v1/experiments/e?metric=${encodeURIComponent(series.metric)}`)).body.history).toEqual([series]);
  expect((await get('/v1/experiments/e?metric=mea')).body.code).toBe('unknown_metric');
});

test('history tracks the numeric fields of an endpoint that declares no series', async () => {
  const total = {
    path: '/v1/total',
    summary: '',
    description: '',
    parameters: {},
    result: { total: v.number() },
    example: {},
    run: () => ({ total: 6 }),
  };
  const { post, get, kv } = createStorageClient({ operations: [total] });
  await post('/v1/total', { experiment: 'e' });
  kv.expireCaches();
  expect((await get('/v1/experiments/e?history=true')).body.history).toMatchObject([{ metric: 'total', value: 6 }]);
});
