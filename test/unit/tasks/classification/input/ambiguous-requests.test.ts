import { describe, expect, test } from 'vitest';
import { Random } from '../../../../../src/math/random.ts';
import { post, postOk } from '../../../../support/api.ts';
import { getAssumedValues } from '../../../../support/values.ts';

const postClassification = (request) => postOk('/v1/metrics', { task: 'classification', ...request });
const getFirstError = async (request, path = '/v1/metrics') => {
  const { body } = await post(path, { task: 'classification', ...request });
  return { code: body.code, ...body.errors?.[0] };
};
const getMetricValues = ({ metrics }) =>
  Object.fromEntries(Object.entries(metrics).map(([name, { value }]) => [name, value]));

const random = new Random(7);
const truth = Array.from({ length: 200 }, (_, row) => row % 2);
const drawScores = () => truth.map((label) => 1 / (1 + Math.exp(1.5 - 3 * label + 1.2 * random.normal())));
const [p, otherScores] = [drawScores(), drawScores()];
const q = p.map((value) => 1 - value);
const predicted = p.map((value) => +(value >= 0.5));
const plain = getMetricValues(await postClassification({ y_true: truth, y_score: p }));
const toCloseMatchers = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, 12)]));

/** A perfect model's columns, in the order of `order`. */
function createPerfectRequest(order, rows = 120) {
  const y_true = Array.from({ length: rows }, (_, row) => order[row % order.length]);
  return { y_true, y_score: y_true.map((label) => order.map((item) => +(item === label))), metrics: 'accuracy' };
}

describe('a score for each class', () => {
  const createNamedColumns = (order, headers, rowCount?) => {
    const { y_true, y_score } = createPerfectRequest(order, rowCount);
    const columns = headers.map((header, column) => [header, y_score.map((row) => row[column])]);
    return { data: { y_true, ...Object.fromEntries(columns) }, y_score: headers, metrics: 'accuracy' };
  };

  test.each([
    ['abbreviations on too few rows', createNamedColumns(['walk', 'run', 'cycle'], ['p_w', 'p_r', 'p_c'], 3)],
    ['headers that the values contradict', createNamedColumns(['dog', 'cat'], ['not_cat', 'not_dog'])],
    ['a matrix in unsorted class order', createPerfectRequest(['low', 'medium', 'high'])],
    ['numerals that were sorted as text', createPerfectRequest(['1', '10', '2'], 6)],
    ['numbers that were sorted as text', createPerfectRequest([1, 10, 2])],
  ])('%s requires `classes`, and the first choice is correct', async (_, request) => {
    const { code, choices } = await getFirstError(request);
    expect(code).toBe('classes_required');
    expect(getMetricValues(await postClassification({ ...request, classes: choices[0] }))).toEqual({ accuracy: 1 });
  });

  test.each([
    ['sorted numbers', createPerfectRequest([1, 2, 10])],
    ['probabilities that determine their order', createNamedColumns(['walk', 'run', 'cycle'], ['s0', 's1', 's2'])],
    [
      'probabilities that determine their order, with `classes`',
      { ...createNamedColumns(['walk', 'run', 'cycle'], ['p_w', 'p_r', 'p_c']), classes: ['cycle', 'run', 'walk'] },
    ],
    ['headers with `classes`', { ...createNamedColumns([0, 1, 2], ['p0', 'p1', 'p2']), classes: [2, 1, 0] }],
    ['positions with `classes`', { ...createNamedColumns([2, 1, 0], ['p0', 'p1', 'p2']), classes: [2, 1, 0] }],
  ])('%s need no other parameter', async (_, request) => {
    expect(getMetricValues(await postClassification(request))).toEqual({ accuracy: 1 });
  });

  test('a header that contradicts `classes` is rejected', async () => {
    const request = { ...createNamedColumns(['spam', 'ham'], ['spam', 'other'], 2), classes: ['ham', 'spam'] };
    expect(await getFirstError(request)).toMatchObject({ code: 'classes_required', choices: [['spam', 'ham']] });
  });

  test('labels that contradict the scores are rejected', async () => {
    const request = createPerfectRequest(['a', 'b', 'c']);
    const y_pred = request.y_true.toReversed();
    expect((await getFirstError({ ...request, y_pred, metrics: 'log_loss' })).code).toBe('scores_contradict_labels');
  });
});

describe('a single score column', () => {
  test('whose header names the other class needs `score_label`, at every endpoint', async () => {
    const data = { y_true: truth, prob_0: q, second: otherScores };
    expect(await getFirstError({ data, y_score: 'prob_0' })).toMatchObject({
      parameter: 'score_label',
      choices: [0, 1],
    });
    const compared = { data, models: ['prob_0', 'second'], columns_are: 'y_score' };
    expect((await getFirstError(compared, '/v1/compare')).code).toBe('score_label_required');
    expect(getMetricValues(await postClassification({ data, y_score: 'prob_0', score_label: 0 }))).toEqual(
      toCloseMatchers(plain),
    );
  });

  test('with a class inside the name of its model gives the same numbers as under any other name', async () => {
    const data = { y_true: truth.map((label) => (label ? 'Yes' : 'No')), gbm_no_tenure: p };
    expect(getMetricValues(await postClassification({ data, y_score: 'gbm_no_tenure', pos_label: 'Yes' }))).toEqual(
      toCloseMatchers(plain),
    );
  });

  test('of a model that is numbered 0 does not require `score_label`', async () => {
    const data = { y_true: truth, pred_0: p, pred_1: otherScores };
    await postOk('/v1/compare', { task: 'classification', data, models: ['pred_0', 'pred_1'], columns_are: 'y_score' });
  });

  test('gives the same labels whichever class is positive', async () => {
    const request = { y_true: [0, 1, 1], y_score: [-2, 0, 3], score_label: 1, threshold: 0 };
    const { confusion_matrix, metrics } = await postClassification({ ...request, pos_label: 0 });
    expect([confusion_matrix.flat(), metrics.roc_auc.value]).toEqual([[1, 0, 0, 2], 1]);
  });

  test('in float32 meets the threshold that it was rounded from', async () => {
    const request = { y_true: [1, 0], y_score: [0.7, 0.1].map(Math.fround), threshold: 0.7 };
    expect((await postClassification(request)).metrics.accuracy.value).toBe(1);
  });

  test('that is a confidence is rejected without `score_is_confidence`', async () => {
    const request = { y_true: truth, y_pred: predicted, y_score: p.map((value) => Math.max(value, 1 - value)) };
    expect((await getFirstError(request)).parameter).toBe('score_is_confidence');
    expect(getMetricValues(await postClassification({ ...request, score_is_confidence: true }))).toEqual(
      toCloseMatchers(plain),
    );
    expect((await postClassification({ ...request, metrics: 'f1' })).metrics.f1.value).toBe(plain.f1);
  });

  test('a confidence with two text classes gives the metrics that need no positive class', async () => {
    const toWords = (labels) => labels.map((label) => ['NEGATIVE', 'POSITIVE'][label]);
    const y_score = p.map((value) => Math.max(value, 1 - value));
    const response = await postClassification({
      y_true: toWords(truth),
      y_pred: toWords(predicted),
      y_score,
      score_is_confidence: true,
    });
    expect(response.metrics.log_loss.value).toBeCloseTo(plain.log_loss, 12);
  });

  test.each([
    ["another model's", otherScores, 'scores_contradict_labels'],
    ['inverted', q, 'score_label_required'],
  ])('that is %s is rejected with `y_pred`, unless `score_is_confidence` is false', async (_, y_score, code) => {
    const request = { y_true: truth, y_pred: predicted, y_score };
    expect((await getFirstError(request)).code).toBe(code);
    await postClassification({ ...request, score_is_confidence: false });
  });

  test('may have a threshold for each fold', async () => {
    await postClassification({
      y_true: truth,
      y_score: p,
      y_pred: p.map((value, row) => +(value >= 0.4 + 0.05 * (row % 5))),
    });
  });

  test('that is worse than chance is in the headline of a comparison', async () => {
    const models = [
      { name: 'old', y_score: q },
      { name: 'new', y_score: p },
    ];
    const { body } = await post(
      '/v1/compare',
      { task: 'classification', y_true: truth, models },
      { accept: 'text/plain' },
    );
    expect(body).toMatch(/Worse than chance.*the model "old"/s);
  });

  test('that is worse than chance is the headline, even with a passing gate', async () => {
    const request = { task: 'classification', y_true: truth, y_score: q };
    for (const gates of [undefined, [{ metric: 'brier', max: 0.9 }]]) {
      const { body } = await post('/v1/metrics', { ...request, gates }, { accept: 'text/plain' });
      expect(body.split('\n')[2]).toContain('Worse than chance');
    }
    expect((await post('/v1/metrics', { ...request, y_score: p }, { accept: 'text/plain' })).body).not.toContain(
      'Worse than chance',
    );
  });
});

test('naming `y_score` or `y_pred` disables the default for the other', async () => {
  const data = { y_true: truth, y_pred: truth, y_score: otherScores, mine: p, labels: predicted };
  expect(getMetricValues(await postClassification({ data, y_score: 'mine' }))).toEqual(plain);
  expect(getMetricValues(await postClassification({ data, y_pred: 'labels' }))).not.toHaveProperty('roc_auc');
});

test('sending the assumed values explicitly gives the same result', async () => {
  const data = { y_true: truth, y_score: p };
  const response = await postClassification({ data });
  const expectedAssumed = {
    independent_rows: true,
    y_true: 'y_true',
    y_score: 'y_score',
    classes: [0, 1],
    pos_label: 1,
    score_label: 1,
    threshold: 0.5,
  };
  expect(getAssumedValues(response)).toEqual(expectedAssumed);
  expect(await postClassification({ data, ...expectedAssumed })).toMatchObject({
    metrics: response.metrics,
    assumed: [],
  });
});

describe('labels that are probably not classes', () => {
  const repeatLabels = (labels) => Array.from({ length: 60 }, (_, row) => labels[row % labels.length]);

  test.each([
    ['ambiguous_labels', [0, 1, -100], [0, 1, 0]],
    ['ambiguous_labels', ['cat', 'dog', 'NA'], ['cat', 'dog', 'dog']],
    ['ambiguous_labels', ['yes', 'no'], ['Yes.', 'No.']],
    ['ambiguous_labels', [1, 0, 1], ['１', 0, 1]],
    ['ambiguous_labels', ['a', 'b', 'a|b'], ['a', 'b', 'a']],
    ['label_mismatch', [0, 1], [-1, 1]],
    ['label_mismatch', ['no', 'yes'], ['N', 'Y']],
    ['label_mismatch', [1, 2, 3], [0, 1, 2]],
    ['label_mismatch', ['neg', 'neutral', 'pos'], ['negative', 'neutral', 'positive']],
  ])('%s: %j against %j, until `classes` lists them', async (code, actual, predictedLabels) => {
    const request = { y_true: repeatLabels(actual), y_pred: repeatLabels(predictedLabels) };
    expect((await getFirstError(request)).code).toBe(code);
    await postClassification({ ...request, classes: [...new Set([...actual, ...predictedLabels])] });
  });

  test('a few predictions outside the classes count as errors', async () => {
    const y_pred = repeatLabels(['a', 'b']).with(0, 'I cannot say');
    expect((await postClassification({ y_true: repeatLabels(['a', 'b']), y_pred })).metrics.accuracy.value).toBe(
      59 / 60,
    );
  });

  test('`ignore_label` is equivalent to removing its rows', async () => {
    const columns = {
      y_true: [0, -100, 1, 1, -100],
      y_pred: [0, 7, 1, 0, 1],
      by: [...'axabb'],
      count: [2, 9, 3, 4, 9],
    };
    const kept = Object.entries(columns).map(([name, values]) => [
      name,
      values.filter((_, row) => columns.y_true[row] >= 0),
    ]);
    const expected = await postClassification(Object.fromEntries(kept));
    expect(await postClassification({ ...columns, ignore_label: -100 })).toEqual({ ...expected, n_dropped: 2 });
  });
});

describe('an unread column', () => {
  test('of counts requires `count`, but a feature with such a name does not', async () => {
    const data = { y_true: [0, 0, 1, 1], y_pred: [0, 1, 0, 1], Freq: [90, 2, 1, 7] };
    expect(await getFirstError({ data })).toMatchObject({ code: 'count_required', choices: ['Freq'] });
    expect((await postClassification({ data, count: 'Freq' })).n).toBe(100);
    await postClassification({ data: { y_true: truth, y_pred: predicted, count: truth.map((_, row) => row % 7) } });
    await postClassification({ data: { y_true: truth, y_score: p, n: truth.map((_, row) => row % 7) } });
  });

  test('of ids requires `group` only in repeated cross-validation', async () => {
    const once = truth.map((y_true, row) => ({ y_true, y_pred: predicted[row], row_id: row, fold: row % 5 }));
    const data = [...once, ...once.map((row) => ({ ...row, fold: 5 + (row.row_id % 3) }))];
    expect(await getFirstError({ data, fold: 'fold' })).toMatchObject({ code: 'group_required', choices: ['row_id'] });
    await postClassification({ data, fold: 'fold', group: 'row_id' });
    await postClassification({ data: once, fold: 'fold' });
    await postClassification({ data: once.map((row, i) => ({ ...row, row_id: Math.floor(i / 5) })), fold: 'fold' });
    const trained = once.map((row) => ({ ...row, fold: (row.fold + 1) % 5, side: 'train' }));
    await postClassification({
      data: [...once.map((row) => ({ ...row, side: 'test' })), ...trained],
      fold: 'fold',
      side: 'side',
    });
  });
});

test.each([
  ['classification', ['cat', 'dog', 'cat'], ['cat', 'dog', 'Cat']],
  ['multilabel', [['cat'], ['dog'], ['cat']], [['cat'], ['dog'], ['Cat']]],
])('in %s, the error for a second spelling in `y_pred` names `y_pred`', async (task, y_true, y_pred) => {
  const { body } = await post('/v1/metrics', { task, y_true, y_pred });
  expect(body).toMatchObject({ code: 'ambiguous_labels', errors: [{ parameter: 'y_pred' }] });
  expect(body.detail).toContain('"cat" of `y_true` and "Cat" of `y_pred`');
});
