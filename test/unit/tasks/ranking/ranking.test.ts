import { expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';

const postRanking = (request) => postOk('/v1/metrics', { task: 'ranking', ...request });
const getProblem = async (request) => (await post('/v1/metrics', { task: 'ranking', ...request })).body;
const listMetricValues = ({ metrics }) => Object.values(metrics).map(({ value }) => value);

const oneMiss = { query: [...'aabb'], y_true: [1, 0, 0, 0], y_score: [2, 1, 2, 1] };

test('a query with no relevant document scores 0, as listed in `assumed`, unless it is skipped', async () => {
  const request = { ...oneMiss, metrics: ['hit_rate', 'ndcg'] };
  const counted = await postRanking(request);
  expect([listMetricValues(counted), counted.n_queries, counted.n_skipped]).toEqual([[0.5, 0.5], 2, 0]);
  expect(counted.assumed).toMatchObject([{ parameter: 'no_relevant', value: 'zero' }]);
  const skipped = await postRanking({ ...request, no_relevant: 'skip' });
  expect([listMetricValues(skipped), skipped.n_queries, skipped.n_skipped]).toEqual([[1, 1], 1, 1]);
});

test.each(['error', 'drop'])(
  'a document without a score is not retrieved at any cutoff (missing: %s)',
  async (missing) => {
    const request = { query: [...'aaa'], y_true: [1, 0, 1], y_score: [2, 1, null], missing };
    const response = await postRanking({
      ...request,
      metrics: ['recall@100', 'recall_at_k', 'precision_at_k', 'map', 'gauc'],
    });
    expect([listMetricValues(response), response.n_dropped]).toEqual([[0.5, 0.5, 0.5, 0.5, 0.5], 0]);
  },
);

test('an unjudged document keeps its rank, unless it is skipped', async () => {
  const request = {
    query: [...'aaa'],
    y_true: [null, 1, 0],
    y_score: [3, 2, 1],
    metrics: ['mrr', 'bpref'],
    missing: 'drop',
  };
  expect(listMetricValues(await postRanking(request))).toEqual([0.5, 1]);
  expect(listMetricValues(await postRanking({ ...request, unjudged: 'skip' }))).toEqual([1, 1]);
});

test('a document may be in two queries, but not twice in one', async () => {
  await postRanking({ ...oneMiss, doc: [...'xyxy'] });
  expect(await getProblem({ ...oneMiss, doc: [...'xyzz'] })).toMatchObject({
    code: 'duplicate_ids',
    errors: [{ row: 3 }],
  });
});

test('a query may be several columns', async () => {
  const data = { user: [1, 1, 1, 1], day: [1, 1, 2, 2], y_true: oneMiss.y_true, y_score: oneMiss.y_score };
  expect((await postRanking({ data, query: ['user', 'day'] })).metrics).toEqual((await postRanking(oneMiss)).metrics);
});

test.each(['precision_at_k', 'recall_at_k', 'hit_rate'])(
  '%s of whole lists is rejected without `k`',
  async (metrics) => {
    const { errors } = await getProblem({ ...oneMiss, y_true: [1, 0, 0, 1], metrics });
    expect(errors).toMatchObject([{ parameter: 'k' }]);
  },
);

test('a cutoff in a metric name is equivalent to `k`, in values, intervals and gates', async () => {
  const request = {
    query: [...'aaabbbccc'],
    y_true: [0, 2, 1, 1, 0, 0, 0, 0, 3],
    y_score: [9, 8, 7, 6, 5, 4, 3, 2, 1],
  };
  const named = await postRanking({
    ...request,
    metrics: ['ndcg@1', 'ndcg@2'],
    gates: [{ metric: 'recall@2', min: 0.1 }],
  });
  for (const [name, metrics, k] of [
    ['ndcg@1', 'ndcg', 1],
    ['ndcg@2', 'ndcg', 2],
    ['recall@2', 'recall_at_k', 2],
  ]) {
    expect(named.metrics[name]).toEqual((await postRanking({ ...request, metrics, k })).metrics[metrics]);
  }
  for (const metrics of ['ndcg@0', 'gauc@3', 'ndcg@'])
    expect((await getProblem({ ...request, metrics })).code).toBe('unknown_metric');
});
