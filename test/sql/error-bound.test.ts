// Pre-aggregation keeps every value and bound within 5% of the interval's half-width, or is rejected. ROWS and SEED
// vary the tables.
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { Random } from '../../src/math/random.ts';
import { listErrorsOverBound } from './estimates.ts';
import { useWarehouse } from './warehouse.ts';

const ROW_COUNT = Number(process.env.ROWS ?? 100_000);
const random = new Random(Number(process.env.SEED ?? 1));
const drawNormal = () => random.normal();
const toProbability = (logit) => 1 / (1 + Math.exp(-logit));
const drawPareto = (index) => (1 - random.uniform()) ** (-1 / index);

/** Each draws a truth and a prediction. */
const QUANTITIES = {
  'log-normal sales': (truth = Math.exp(3 + 2 * drawNormal())) => [truth, truth * Math.exp(0.4 * drawNormal())],
  'Pareto sales without a mean': (truth = 10 * drawPareto(0.83)) => [truth, truth * Math.exp(0.5 * drawNormal())],
  'sales that are mostly zero': (rate = Math.exp(drawNormal())) => [
    random.uniform() < 0.6 ? 0 : Math.round(10 * rate * Math.exp(0.5 * drawNormal())),
    4 * rate,
  ],
  'predictions that are far too low': (truth = 1e3 * drawPareto(1.5)) => [truth, Math.exp(2 * drawNormal())],
  'heavy-tailed errors about zero': (truth = drawNormal()) => [truth, truth + drawNormal() * drawPareto(1.5)],
  'values far from zero': (truth = 1e6 + drawNormal()) => [truth, truth + 0.3 * drawNormal()],
  'a nearly constant error': (truth = 50 + 10 * drawNormal()) => [truth, truth + 5 + 0.01 * drawNormal()],
};

/** Each draws a logit and the probability of the positive class. */
const CLASSIFIERS = {
  balanced: (signal = 1.5 * drawNormal()) => [signal + drawNormal(), toProbability(signal)],
  'rare positives': (signal = 1.5 * drawNormal() - 5) => [signal + drawNormal(), toProbability(signal)],
  overconfident: (signal = 3 * drawNormal()) => [4 * (signal + drawNormal()), toProbability(signal)],
};

const cases = [];
/** Their bins are too coarse for the query's checks, though another seed may pass. */
const BORDERLINE_CASES = ['a nearly constant error, two models 0.1 apart', 'overconfident, two models 0.01 apart'];

function addCase(
  name,
  operation,
  parameters,
  drawRow,
  outcome = BORDERLINE_CASES.includes(name) ? 'either' : 'reduced',
) {
  const rows = Array.from({ length: ROW_COUNT }, drawRow);
  const columns = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, rows.map((row) => row[key])]));
  cases.push({ name, operation, parameters: { ...parameters, independent_rows: true }, columns, outcome });
}

for (const [name, draw] of Object.entries(QUANTITIES)) {
  const metrics = 'rmse mae median_ae max_error mean_error mape smape rmsle r2 explained_variance pinball pearson';
  // rmsle is undefined at -1 and below.
  const definedMetrics = metrics.split(' ').filter((metric) => metric !== 'rmsle' || !name.includes('about zero'));
  addCase(name, 'metrics', { task: 'regression', metrics: definedMetrics }, () => {
    const [y_true, y_pred] = draw();
    return { y_true, y_pred };
  });
  for (const gap of [0.1, 0.001]) {
    const parameters = {
      task: 'regression',
      models: ['old', 'new'],
      metrics: ['rmse', 'mae', 'mean_error', 'pinball'],
    };
    addCase(`${name}, two models ${gap} apart`, 'compare', parameters, () => {
      const [y_true, old] = draw();
      return { y_true, old, new: old + gap * (y_true - old) * (0.02 + drawNormal()) };
    });
  }
}
addCase(
  'slices on different scales',
  'metrics',
  { task: 'regression', by: 'shop', metrics: ['rmse', 'rmsle', 'mape', 'r2'] },
  (_, row) => {
    const y_true = Math.exp((row % 4) * 3 + drawNormal());
    return { shop: row % 4, y_true, y_pred: y_true * Math.exp(0.3 * drawNormal()) };
  },
);
addCase(
  'latencies of two close systems',
  'compare',
  { task: 'scores', models: ['old', 'new'], better: 'lower' },
  () => {
    const old = drawPareto(1.5);
    return { old, new: old * (1 + 0.001 * drawNormal()) };
  },
);

const binary = { task: 'classification', y_true: 'y_true' };
const pair = {
  ...binary,
  models: ['old', 'new'],
  columns_are: 'y_score',
  metrics: ['roc_auc', 'average_precision', 'log_loss', 'brier', 'f1'],
};
function addClassifierCase(name, operation, parameters, draw, toScores, outcome) {
  const drawRow = () => {
    const [logit, probability] = draw();
    return { y_true: Number(random.uniform() < probability), ...toScores(logit) };
  };
  addCase(name, operation, parameters, drawRow, outcome);
}
for (const [name, draw] of Object.entries(CLASSIFIERS)) {
  const metrics = 'roc_auc average_precision log_loss brier ks recall_at_fpr precision_at_recall ece calibration_slope';
  const parameters = { ...binary, y_score: 'y_score', metrics: metrics.split(' ') };
  addClassifierCase(name, 'metrics', parameters, draw, (logit) => ({ y_score: toProbability(logit) }));
  for (const gap of [1, 0.1, 0.01]) {
    const toScores = (logit) => ({ old: toProbability(logit), new: toProbability(logit + gap * drawNormal()) });
    addClassifierCase(`${name}, two models ${gap} apart`, 'compare', pair, draw, toScores);
  }
}
const { balanced } = CLASSIFIERS;
addClassifierCase(
  'a model and its recalibration',
  'compare',
  pair,
  balanced,
  (logit) => ({ old: toProbability(logit), new: toProbability(logit) ** 3 }),
  'refused',
);
addClassifierCase(
  'a default score among continuous ones',
  'metrics',
  { ...binary, y_score: 'y_score' },
  balanced,
  (logit) => ({ y_score: random.uniform() < 0.3 ? 0.3 : toProbability(logit) }),
  'refused',
);
addCase(
  'values far from zero, and a few sentinels',
  'metrics',
  { task: 'scores', by: 'site' },
  (_, row) => ({ site: Math.min(row % 100, 1), score: row % 100 ? 1e6 + drawNormal() : 2 }),
  'refused',
);

describe('on duckdb', () => {
  const tables = cases.map(({ columns }, index) => [
    `table_${index}`,
    { columns, types: Object.fromEntries(Object.keys(columns).map((name) => [name, 'number'])) },
  ]);
  const postViaSql = useWarehouse('duckdb', Object.fromEntries(tables));
  const createRequest = (index) => ({
    path: `/v1/${cases[index].operation}`,
    table: `table_${index}`,
    parameters: cases[index].parameters,
  });

  test.each(cases.map((testCase, index) => ({ ...testCase, index })))('$name: $outcome', async (testCase) => {
    const { body, cells } = await postViaSql(createRequest(testCase.index));

    const codes = { reduced: [undefined], refused: ['not_reducible'], either: [undefined, 'not_reducible'] };
    expect(codes[testCase.outcome], body.detail).toContain(body.code);
    if (body.code) return;
    const expected = await library[testCase.operation]({ ...testCase.parameters, data: testCase.columns });
    expect(listErrorsOverBound(body, expected)).toEqual([]);
    expect(cells).toBeLessThan(ROW_COUNT);
  });

  test('bins that are too coarse are rejected, and the suggested `resolution` meets the error bound', async () => {
    const [{ parameters, columns }] = cases;
    const { body } = await postViaSql({ ...createRequest(0), resolution: 0.1 });
    expect(body).toMatchObject({
      code: 'not_reducible',
      detail: expect.stringContaining('Raise `resolution` tenfold'),
    });
    const finer = await postViaSql({ ...createRequest(0), resolution: 1 });
    expect(listErrorsOverBound(finer.body, await library.metrics({ ...parameters, data: columns }))).toEqual([]);
  });
});
