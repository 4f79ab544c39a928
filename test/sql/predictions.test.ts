// Compares results from SQL aggregates with results from raw rows, on real engines.
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { Random } from '../../src/math/random.ts';
import { post } from '../support/api.ts';
import { listErrorsOverBound } from './estimates.ts';
import { ENGINES, parseInAllDialects, useWarehouse } from './warehouse.ts';

const ROWS = Number(process.env.ROWS ?? 100_000);
const SPECIAL_NAME = 'it\'s "a" `name`\\; --';
const random = new Random(19);
const createColumn = (getValue) => Array.from({ length: ROWS }, (_, row) => getValue(row));
const toProbability = (z) => 1 / (1 + Math.exp(-z));
const signal = createColumn(() => 1.5 * random.normal() - 1.5);
const price = createColumn(() => Math.exp(4 + 0.7 * random.normal()));
const classes = createColumn(() => random.below(3));
const drawClassScores = (code) => createColumn((row) => Math.exp(random.normal() + 1.5 * (classes[row] === code)));

const table = {
  clicked: ['flag', createColumn((row) => random.uniform() < toProbability(signal[row]))],
  risk: ['number', createColumn((row) => toProbability(signal[row] + random.normal()))],
  margin: ['number', createColumn((row) => 1000 + 0.01 * (signal[row] + random.normal()))],
  coarse: ['number', createColumn((row) => Math.round(10 * toProbability(signal[row])) / 10)],
  gappy: ['number', createColumn((row) => (row % 50 === 0 ? null : toProbability(signal[row])))],
  price: ['number', price],
  guess: ['number', createColumn((row) => price[row] * Math.exp(0.3 * random.normal()))],
  centred: ['number', signal],
  fitted: ['number', createColumn((row) => 0.8 * signal[row] + random.normal())],
  weight: ['number', createColumn(() => Math.exp(0.5 * random.normal()))],
  times: ['whole', createColumn(() => random.below(4))],
  animal: ['text', classes.map((code) => ['cat', 'dog', 'eel'][code])],
  p_eel: ['number', drawClassScores(2)],
  p_cat: ['number', drawClassScores(0)],
  p_dog: ['number', drawClassScores(1)],
  [SPECIAL_NAME]: ['text', createColumn(() => ["o'clock", 'north, east', 'x'][random.below(3)])],
};
table.risk_new = ['number', createColumn((row) => toProbability(signal[row] + 0.98 * random.normal()))];
table.risk_tuned = [
  'number',
  table.risk[1].map((p, row) =>
    toProbability(Math.log(p / (1 - p)) * 0.99 + 0.01 * signal[row] + 0.02 * random.normal()),
  ),
];
table.guess_new = ['number', table.guess[1].map((guess, row) => 0.99 * guess + 0.01 * price[row] + random.normal())];
const pickTableField = (i) => Object.fromEntries(Object.entries(table).map(([name, both]) => [name, both[i]]));
const data = pickTableField(1);

const binary = { task: 'classification', y_true: 'clicked' };
const createComparison = (other) => ({
  ...binary,
  models: ['risk', other],
  columns_are: 'y_score',
  metrics: ['roc_auc', 'average_precision', 'log_loss', 'f1'],
});
const REQUESTS = {
  probabilities: ['metrics', { ...binary, y_score: 'risk' }],
  'scores far from 0, and a threshold': ['metrics', { ...binary, y_score: 'margin', threshold: 999.99 }],
  'tied scores': ['metrics', { ...binary, y_score: 'coarse' }],
  'weights and slices': ['metrics', { ...binary, y_score: 'risk', sample_weight: 'weight', by: SPECIAL_NAME }],
  'counts and missing scores': ['metrics', { ...binary, y_score: 'gappy', count: 'times', missing: 'drop' }],
  'three classes': ['metrics', { task: 'classification', y_true: 'animal', y_score: ['p_eel', 'p_cat', 'p_dog'] }],
  'skewed quantities': ['metrics', { task: 'regression', y_true: 'price', y_pred: 'guess' }],
  'quantities about 0': [
    'metrics',
    {
      task: 'regression',
      y_true: 'centred',
      y_pred: 'fitted',
      metrics: ['rmse', 'mae', 'median_ae', 'r2', 'pearson', 'pinball'],
    },
  ],
  scores: ['metrics', { task: 'scores', score: 'price', by: 'animal' }],
  'right or wrong': ['metrics', { task: 'scores', score: 'clicked' }],
  'two classifiers': ['compare', createComparison('risk_new')],
  'two nearly equal classifiers': ['compare', createComparison('risk_tuned')],
  'two regressions': [
    'compare',
    { task: 'regression', y_true: 'price', models: ['guess', 'guess_new'], metrics: ['rmse', 'mae'] },
  ],
  'two sets of scores': ['compare', { task: 'scores', models: ['risk', 'risk_tuned'] }],
};
const toSqlRequest = ([operation, parameters]) => ({
  path: `/v1/${operation}`,
  table: `"${SPECIAL_NAME.replaceAll('"', '""')}"`,
  parameters: { independent_rows: true, ...parameters },
});

const drifting = {
  columns: ['price', 'coarse', 'gappy', 'clicked', SPECIAL_NAME],
  categorical: [SPECIAL_NAME],
  missing: 'compare',
};
const later = {
  ...data,
  price: price.map((value, row) => (row % 100 === 0 ? 99_999 : 1.02 * value)),
  coarse: data.coarse.toReversed(),
};
const driftRequest = {
  path: '/v1/checks/drift',
  table: { reference: toSqlRequest([]).table, current: '(SELECT * FROM later)' },
  parameters: drifting,
};

describe.each(ENGINES)('on %s', (dialect) => {
  const postViaSql = useWarehouse(dialect, {
    [SPECIAL_NAME]: { types: pickTableField(0), columns: data },
    later: { types: pickTableField(0), columns: later },
  });

  test.each(Object.entries(REQUESTS))(
    "%s are within 5% of the interval's half-width",
    async (_, [operation, parameters]) => {
      const { body, cells } = await postViaSql(toSqlRequest([operation, parameters]));
      const exact = await library[operation]({ ...parameters, data, independent_rows: true });
      expect(body, body.detail).toMatchObject({ n: exact.n, n_dropped: exact.n_dropped });
      expect(body.assumed).toContainEqual(expect.objectContaining({ parameter: 'cells' }));
      expect(cells).toBeLessThan(ROWS);
      if (!Array.isArray(parameters.y_score) && !parameters.by)
        expect(Object.keys(body.metrics ?? {})).toEqual(Object.keys(exact.metrics ?? {}));
      expect(listErrorsOverBound(body, exact)).toEqual([]);
    },
  );

  test('a missing value is rejected unless `missing` allows it', async () => {
    expect((await postViaSql(toSqlRequest(['metrics', { ...binary, y_score: 'gappy' }]))).body.code).toBe(
      'missing_values',
    );
    const strict = { ...driftRequest, parameters: { columns: ['gappy'], missing: 'error' } };
    expect((await postViaSql(strict)).body.code).toBe('missing_values');
  });

  test('drift has the same verdicts and effect sizes as from raw rows', async () => {
    const [{ body }, exact] = [
      await postViaSql(driftRequest),
      await library.checksDrift({ ...drifting, reference: data, current: later }),
    ];
    // A twentieth of the KS test's critical distance.
    const tolerance = 0.05 * 1.36 * Math.sqrt(2 / ROWS);
    const matchCloseTo = (value) =>
      value === null ? null : expect.toSatisfy((actual) => Math.abs(actual - value) <= tolerance * Math.max(1, value));
    expect(body.results, body.detail).toMatchObject(
      exact.results.map(({ column, aspect, n_current, test, drifted, statistic, psi, wasserstein }) => ({
        ...{ column, aspect, n_current, test, drifted },
        ...{ statistic: matchCloseTo(statistic), psi: matchCloseTo(psi), wasserstein: matchCloseTo(wasserstein) },
      })),
    );
    expect(body.local_changes).toMatchObject([{ column: 'price', value: 99_999, current_share: 0.01 }]);
  });
});

test('every dialect parses as one statement of known functions, and special characters in a name are preserved', async () => {
  for (const { statements, unknown, names } of await parseInAllDialects([
    ...Object.values(REQUESTS).map(toSqlRequest),
    driftRequest,
  ])) {
    expect({ statements, unknown }).toEqual({ statements: 1, unknown: [] });
    expect(names).toContainEqual(expect.stringMatching(/^it's "a" .*name.*; --$/));
  }
});

test.each([
  [['metrics', { task: 'ranking' }], 'task'],
  [['metrics', binary], 'y_pred'],
  [['metrics', { ...binary, y_score: [0.2, 0.7] }], 'y_score'],
  [['metrics', { ...REQUESTS['three classes'][1], metrics: ['log_loss'] }], 'metrics'],
  [['compare', { ...createComparison('risk_new'), models: ['a', 'b', 'c'] }], 'models'],
  [['compare', { ...createComparison('risk_new'), metrics: ['ks'] }], 'metrics'],
  [['compare', { ...REQUESTS['two regressions'][1], metrics: ['r2'] }], 'metrics'],
])('%j is rejected as not_reducible', async (request, parameter) => {
  const { body } = await post('/v1/sql', { ...toSqlRequest(request), dialect: 'trino' });
  expect(body).toMatchObject({ code: 'not_reducible', errors: [{ parameter: `parameters.${parameter}` }] });
});

test('the request must declare whether rows are independent, since the query does not read the other columns', async () => {
  const compile = async (declaration) => {
    const parameters = { ...binary, y_score: 'risk', ...declaration };
    return (await post('/v1/sql', { path: '/v1/metrics', table: 'scored', dialect: 'trino', parameters })).body;
  };
  expect(await compile({})).toMatchObject({ code: 'group_required' });
  expect((await compile({ group: 'patient' })).sql).toContain('"patient"');
  expect((await compile({ independent_rows: true })).parameters).toMatchObject({ independent_rows: true });
});
