import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';

const PATH = '/v1/metrics';
const NAMES = ['action', 'comedy', 'drama'];
const random = new Random(3);
const truth = Array.from({ length: 40 }, () => NAMES.map(() => +(random.uniform() < 0.4)));
const scores = truth.map((row) => row.map((flag) => 0.3 * flag + 0.7 * random.uniform()));
const predicted = scores.map((row) => row.map((score) => +(score >= 0.5)));
const toLabelLists = (matrix, names = NAMES) => matrix.map((row) => names.filter((_, label) => row[label]));
const toColumns = (matrix, prefix) =>
  Object.fromEntries(NAMES.map((name, i) => [prefix + name, matrix.map((row) => row[i])]));
const fetchMetrics = async (request) => (await postOk(PATH, { task: 'multilabel', ...request })).metrics;
const matrices = { y_true: truth, y_pred: predicted, y_score: scores };

test.each([
  ['lists of names', { y_true: toLabelLists(truth), y_pred: toLabelLists(predicted), y_score: scores }],
  [
    'lists of indices',
    { y_true: toLabelLists(truth, [0, 1, 2]), y_pred: toLabelLists(predicted, [0, 1, 2]), y_score: scores },
  ],
  ['a label listed twice', { ...matrices, y_true: toLabelLists(truth).map((row) => [...row, ...row]) }],
  ['booleans', { ...matrices, y_true: truth.map((row) => row.map(Boolean)) }],
  ['scores alone', { y_true: truth, y_score: scores }],
  [
    'records of vectors',
    { data: truth.map((y_true, row) => ({ y_true, y_pred: predicted[row], y_score: scores[row] })) },
  ],
  [
    'columns, in another order for the scores',
    {
      data: { ...toColumns(truth, 'is_'), ...toColumns(scores, 'p_') },
      y_true: NAMES.map((name) => `is_${name}`),
      y_score: NAMES.toReversed().map((name) => `p_${name}`),
    },
  ],
])('%s give the result of the matrices', async (_, request) => {
  const [actual, expected] = [await fetchMetrics(request), await fetchMetrics(matrices)];
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const name in expected)
    expect([actual[name].value, actual[name].lower]).toEqual([
      expect.closeTo(expected[name].value, 12),
      expect.closeTo(expected[name].lower, 9),
    ]);
});

test.each([
  (row) => `"[${row.map((name) => `'${name}'`).join(', ')}]"`,
  (row) => row.join('|'),
  (row) => `"${row.join(', ')}"`,
])('lists in a CSV file are read however they are written (%#)', async (formatLabels) => {
  const lines = toLabelLists(truth).map(
    (row, i) => `${i},${formatLabels(row)},${formatLabels(toLabelLists(predicted)[i])}`,
  );
  const result = await postOk(`${PATH}?task=multilabel`, `id,y_true,y_pred\n${lines.join('\n')}`, {
    'content-type': 'text/csv',
  });
  expect(result.metrics.f1_macro).toEqual((await fetchMetrics(matrices)).f1_macro);
  expect(result.per_class.map((row) => row.class)).toEqual(NAMES);
});

test('a slice equals a separate request on its rows, and `count` equals repeated rows', async () => {
  const part = Object.fromEntries(Object.entries(matrices).map(([key, rows]) => [key, rows.slice(15)]));
  const { slices } = await postOk(PATH, { task: 'multilabel', ...matrices, by: truth.map((_, row) => row >= 15) });
  const sliceOnly = await fetchMetrics(part);
  for (const { metric, value } of slices.filter(({ slice }) => slice === 1))
    expect(value).toBeCloseTo(sliceOnly[metric].value, 12);
  const twice = await fetchMetrics(
    Object.fromEntries(Object.entries(part).map(([key, rows]) => [key, [...rows, ...rows]])),
  );
  const counted = await fetchMetrics({ ...part, count: part.y_true.map(() => 2) });
  for (const name in twice) expect(counted[name].lower, name).toBeCloseTo(twice[name].lower, 9);
});

test('a thousand labels are scored', async () => {
  const y_true = Array.from({ length: 2000 }, (_, row) => [`t${row % 1000}`, `t${(row + 1) % 1000}`]);
  const { metrics, per_class } = await postOk(PATH, {
    task: 'multilabel',
    y_true,
    y_pred: y_true.map(([first]) => [first]),
  });
  expect([per_class.length, metrics.f1_macro.value, metrics.hamming_loss.value]).toEqual([
    1000,
    expect.closeTo(2 / 3, 12),
    expect.closeTo(0.001, 12),
  ]);
});

test('two models are compared on the rows where their sets differ', async () => {
  const models = [
    { name: 'old', y_pred: predicted },
    { name: 'new', y_pred: truth },
  ];
  const { comparisons } = await postOk('/v1/compare', {
    task: 'multilabel',
    y_true: truth,
    models,
    metrics: ['f1_micro'],
  });
  const changed = truth.filter((row, i) => String(row) !== String(predicted[i])).length / truth.length;
  expect(comparisons).toMatchObject([{ verdict: 'better', changed }]);
});

test.each([
  [{ y_true: truth, y_score: scores.map((row) => row.slice(1)) }, 'score_shape'],
  [{ y_true: toLabelLists(truth), y_pred: toLabelLists(predicted), classes: ['action', 'comedy'] }, 'unknown_label'],
  [{ y_true: truth, y_pred: scores }, 'continuous_labels'],
  [{ y_true: toLabelLists(truth), y_pred: scores }, 'continuous_labels'],
  [
    {
      data: {
        y_true: toLabelLists(truth),
        x: scores.map((r) => r[0]),
        y: scores.map((r) => r[1]),
        z: scores.map((r) => r[2]),
      },
      y_score: ['x', 'y', 'z'],
    },
    'classes_required',
  ],
  [{ y_true: toLabelLists(truth), y_pred: toLabelLists(predicted, ['Action', 'Comedy', 'Drama']) }, 'ambiguous_labels'],
  [{ y_true: toLabelLists(truth), y_pred: toLabelLists(predicted, [0, 1, 2]) }, 'label_mismatch'],
])('an ambiguous request is rejected (%#)', async (request, code) => {
  expect((await post(PATH, { task: 'multilabel', ...request })).body.code).toBe(code);
});

test.each([-1, 2, '?', null])('a 0/1 matrix with one %j is rejected at that row', async (value) => {
  const createMatrix = (last) => [
    [0, 1, 0],
    [1, 0, last],
    [1, 1, 0],
  ];
  const { body } = await post('/v1/metrics', {
    task: 'multilabel',
    y_true: createMatrix(value),
    y_pred: createMatrix(1),
  });
  expect(body.errors).toMatchObject([{ parameter: 'y_true', row: 1 }]);
});

test('columns whose headers suggest another order are not matched by position', async () => {
  const data = { toxic: [1, 0], obscene: [0, 1], p_obs: [0, 1], p_tox: [1, 0] };
  const request = { task: 'multilabel', data, y_true: ['toxic', 'obscene'] };
  expect((await post('/v1/metrics', { ...request, y_pred: ['p_obs', 'p_tox'] })).body.code).toBe('ambiguous_order');
  expect((await postOk('/v1/metrics', { ...request, y_pred: ['p_tox', 'p_obs'] })).metrics.f1_micro.value).toBe(1);
});
