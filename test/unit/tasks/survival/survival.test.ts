import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { computeConcordanceZScore } from '../../../../src/tasks/survival/concordance.ts';
import reference from '../../../reference/tasks.json';
import { post, postOk } from '../../../support/api.ts';

const PATH = '/v1/metrics';
const { request } = reference.cases.find((item) => item.request.task === 'survival');

test('an event is comparable with a row censored at the same time, but not with another event', async () => {
  const getCIndex = async (event) =>
    (await postOk(PATH, { task: 'survival', duration: [5, 5], event, y_score: [2, 1] })).metrics.c_index;
  expect((await getCIndex(['yes', 'no'])).value).toBe(1);
  expect(await getCIndex([1, 1])).toMatchObject({ value: null, reason: 'no_comparable_pairs' });
});

const reversed = { ...request, y_score: request.y_score.map((risk) => -risk) };

test('a predicted time requires `score_order`, and the first choice gives the C-index of the risk', async () => {
  const { body } = await post(PATH, reversed);
  expect(body).toMatchObject({ code: 'score_order_required', errors: [{ parameter: 'score_order' }] });
  const response = await postOk(PATH, { ...reversed, score_order: body.errors[0].choices[0] });
  expect(response.metrics).toEqual((await postOk(PATH, request)).metrics);
  expect(response.warnings).toEqual([]);
});

test('an explicit order that is worse than chance gives a warning in every format', async () => {
  const stated = { ...reversed, score_order: 'descending' };
  expect((await postOk(PATH, stated)).warnings).toMatchObject([{ code: 'worse_than_chance' }]);
  expect(await postOk(PATH, stated, { accept: 'text/plain' })).toContain('Worse than chance');
});

test('in a comparison, only the reversed model requires `score_order`', async () => {
  const { y_score, ...rows } = request;
  const createModels = (score_order?) => [{ y_score }, { y_score: reversed.y_score, score_order }];
  const { body } = await post('/v1/compare', { ...rows, models: createModels() });
  expect(body.errors).toMatchObject([{ parameter: 'models[1].score_order' }]);
  expect((await postOk('/v1/compare', { ...rows, models: createModels('ascending') })).comparisons[0].diff).toBe(0);
});

test('under random risks the concordance z-score is standard normal, also with tied times', () => {
  const random = new Random(1);
  const draw = (create) => Float64Array.from({ length: 60 }, create);
  const zScores = Array.from({ length: 2000 }, () =>
    computeConcordanceZScore({
      task: 'survival',
      duration: draw(() => random.below(12)),
      event: draw(() => random.below(2)),
      risk: draw(() => random.normal()),
    }),
  );
  expect(zScores.reduce((total, z) => total + z ** 2, 0) / 2000).toBeCloseTo(1, 1);
  expect(zScores.filter((z) => z < -2.326).length).toBeLessThan(35);
});

test('a risk beats noise on the same rows', async () => {
  const { y_score, ...rows } = request;
  const models = [
    { name: 'noise', y_score: reversed.y_score, score_order: 'descending' },
    { name: 'risk', y_score },
  ];
  expect((await postOk('/v1/compare', { ...rows, models })).comparisons[0]).toMatchObject({
    metric: 'c_index',
    verdict: 'better',
  });
});

test('a negative duration is rejected at its row', async () => {
  const { body } = await post(PATH, { task: 'survival', duration: [3, -1], event: [1, 0], y_score: [1, 0] });
  expect(body.errors).toMatchObject([{ parameter: 'duration', row: 1 }]);
});

const encodeEvent = (column, censoredValue, eventValue) => ({
  ...request,
  event: column,
  data: { [column]: request.event.map((flag) => (flag ? eventValue : censoredValue)) },
});

test.each([
  ['CNSR', 1, 0],
  ['status', 1, 2],
  ['state', 'Alive', 'Dead'],
  ['outcome', 'Lost', 'Died'],
  ['arrest', 0, 1],
])(
  '%s coded %j and %j requires `event_value`, and the first choice is correct',
  async (column, censoredValue, eventValue) => {
    const recoded = encodeEvent(column, censoredValue, eventValue);
    const { body } = await post(PATH, recoded);
    expect(body).toMatchObject({ code: 'event_value_required', errors: [{ choices: [eventValue, censoredValue] }] });
    const response = await postOk(PATH, { ...recoded, event_value: body.errors[0].choices[0] });
    expect(response.metrics).toEqual((await postOk(PATH, request)).metrics);
  },
);

test('a flag is the event only under a known name', async () => {
  expect((await post(PATH, encodeEvent('zensiert', 1, 0))).body.code).toBe('event_value_required');
  expect((await postOk(PATH, encodeEvent('Churn', 'No', 'Yes'))).metrics).toEqual(
    (await postOk(PATH, request)).metrics,
  );
});

test.each([
  [['Alive', 'Dead', 'Dead'], 'dead', 'unknown_label'],
  [['Alive', 'Dead', 'dead'], 'Dead', 'ambiguous_labels'],
  [['Alive', 'Dead', 'NA'], 'Dead', 'missing_values'],
])('the events %j with `event_value` %j are rejected', async (event, event_value, code) => {
  const rows = { task: 'survival', duration: [3, 2, 1], y_score: [1, 2, 3] };
  expect((await post(PATH, { ...rows, event, event_value })).body.code).toBe(code);
});
