import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { computeOrderZScore } from '../../../../src/tasks/ranking/input/order-z-score.ts';
import { post, postOk } from '../../../support/api.ts';

const PATH = '/v1/metrics';
const ranking = { task: 'ranking', metrics: 'mrr' };

/** Five documents for each query, of which the one with the lowest `column` is relevant. */
const createRows = (column: string, queryCount = 20) =>
  Array.from({ length: 5 * queryCount }, (_, row) => ({
    query: Math.floor(row / 5),
    doc: `d${row}`,
    y_true: Number(row % 5 === 0),
    [column]: 1 + (row % 5),
  }));

const createRequests = (column: string, queryCount?: number) => {
  const rows = createRows(column, queryCount);
  return [
    { ...ranking, y_score: column, query: 'query', data: rows },
    { ...ranking, y_score: column, qrels: rows.filter(({ y_true }) => y_true), run: rows },
  ];
};

test.each([...createRequests('distance'), ...createRequests('Abstand'), ...createRequests('bm25_rank', 1)])(
  'ascending scores in $y_score require `score_order`, and both values are honored (%#)',
  async (request) => {
    const { body } = await post(PATH, request);
    expect(body).toMatchObject({ code: 'score_order_required', errors: [{ choices: ['ascending', 'descending'] }] });
    expect((await postOk(PATH, { ...request, score_order: 'ascending' })).metrics.mrr.value).toBe(1);
    expect((await postOk(PATH, { ...request, score_order: 'descending' })).metrics.mrr.value).toBeCloseTo(1 / 5);
  },
);

test('a shared `score_order` applies to every compared model', async () => {
  const data = createRows('a').map((row) => ({ ...row, b: row.a }));
  const request = { ...ranking, query: 'query', data, models: ['a', 'b'] };
  expect((await post('/v1/compare', request)).body.errors).toMatchObject([{ parameter: 'score_order' }]);
  const { models } = await postOk('/v1/compare', { ...request, score_order: 'ascending' });
  expect(models.map(({ value }) => value)).toEqual([1, 1]);
});

test('random scores are rejected about 1% of the time', () => {
  const random = new Random(1);
  const unit = Int32Array.from({ length: 200 }, (_, row) => row % 20);
  const zScores = Array.from({ length: 2000 }, () => {
    const relevance = Float64Array.from(unit, () => Number(random.uniform() < 0.2));
    const score = Float64Array.from(unit, () => Math.exp(random.normal()));
    return computeOrderZScore({ task: 'ranking', unit, units: 20, relevance, score });
  });
  expect(zScores.reduce((total, z) => total + z ** 2, 0) / 2000).toBeCloseTo(1, 1);
  expect(zScores.filter((z) => z < -2.326).length).toBeLessThan(35);
});

test('results that share no document id with the judgments are rejected unless `unjudged` is set', async () => {
  const qrels = createRows('score').filter(({ y_true }) => y_true);
  const run = qrels.map(({ query, doc }) => ({ query, doc: `${doc}#0`, score: 1 }));
  const data = qrels.map(({ doc }) => ({ relevant: [doc], retrieved: [`${doc}#0`] }));
  for (const request of [
    { ...ranking, qrels, run },
    { ...ranking, data },
  ]) {
    expect((await post(PATH, request)).body).toMatchObject({
      code: 'unmatched_ids',
      detail: expect.stringContaining('"d0#0"'),
    });
    expect((await postOk(PATH, { ...request, unjudged: 'zero' })).metrics.mrr.value).toBe(0);
  }
});

test('an AUC under chance is a warning in the result of both endpoints', async () => {
  const y_true = Array.from({ length: 60 }, (_, row) => row % 2);
  const [good, inverted] = [0, 1].map((flip) => y_true.map((label, row) => 0.5 * (label ^ flip) + row / 100));
  const request = { task: 'classification', y_true, metrics: 'roc_auc' };
  const warning = expect.objectContaining({ code: 'worse_than_chance' });
  expect((await postOk(PATH, { ...request, y_score: inverted })).warnings).toContainEqual(warning);
  expect((await postOk(PATH, { ...request, y_score: good })).warnings).not.toContainEqual(warning);
  const models = [{ y_score: good }, { y_score: inverted }];
  expect((await postOk('/v1/compare', { ...request, models })).warnings).toContainEqual(warning);
});
