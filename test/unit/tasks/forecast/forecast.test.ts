import { expect, test } from 'vitest';
import { drawAutoregression } from '../../../../scripts/simulations/intervals/populations/forecast.ts';
import { compare } from '../../../../src/index.ts';
import { Random } from '../../../../src/math/random.ts';
import reference from '../../../reference/tasks.json';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';

const PATH = '/v1/metrics';
const formatDay = (i) => new Date(Date.UTC(2026, 0, 1 + i)).toISOString().slice(0, 10);
const createComparison = (errors, time = errors[0].map((_, t) => t)) => ({
  task: 'forecast',
  time,
  y_true: errors[0].map(() => 0),
  models: errors.map((y_pred, i) => ({ name: `m${i}`, y_pred })),
  metrics: ['mae'],
});

test('two forecasts get the Diebold-Mariano test, in any row order', async () => {
  const { errors, expected, newey_west } = reference.diebold_mariano;
  const [row] = (await postOk('/v1/compare', createComparison(errors))).comparisons;
  expectClose(row, { test: 'diebold_mariano', ...expected });
  expect(row.statistic / newey_west).toBeCloseTo(1, 0);
  const order = [...errors[0].keys()];
  new Random(1).shuffle(order);
  const shuffled = createComparison(
    errors.map((item) => order.map((t) => item[t])),
    order.map(formatDay),
  );
  expectClose((await postOk('/v1/compare', shuffled)).comparisons[0], expected);
});

test('with autocorrelated errors, the forecast task controls false positives and the regression task does not', async () => {
  const random = new Random(2);
  const rejections = { forecast: 0, regression: 0 };
  for (let run = 0; run < 400; run++) {
    const { time, ...request } = createComparison([0, 1].map(() => [...drawAutoregression(random, 365, 0.8)]));
    rejections.forecast += (await compare({ ...request, time })).comparisons[0].significant;
    rejections.regression += (await compare({ ...request, task: 'regression' })).comparisons[0].significant;
  }
  expect(rejections.forecast / 400).toBeLessThan(0.07);
  expect(rejections.regression / 400).toBeGreaterThan(0.2);
});

const future = { date: [formatDay(20), formatDay(21)], y_true: [10, 10], y_pred: [12, 12] };
const computeMase = async (history, rest) =>
  (await postOk(PATH, { task: 'forecast', data: future, history, ...rest })).metrics.mase.value;

test('a gap in the history does not shift the seasons', async () => {
  // The only pairs two days apart are days 0 and 2, and days 2 and 4.
  const days = [0, 1, 2, 4];
  expect(await computeMase({ date: days.map(formatDay), y_true: [1, 50, 2, 5] }, { season: 2 })).toBeCloseTo(1, 12);
  expect(
    await computeMase({ date: [0, 1, 2, 3, 4].map(formatDay), y_true: [1, 50, 2, null, 5] }, { season: 2 }),
  ).toBeCloseTo(1, 12);
});

test('history at or after the first forecast time is ignored', async () => {
  expect(await computeMase({ date: [18, 19, 20, 21].map(formatDay), y_true: [1, 5, 100, 1000] })).toBeCloseTo(0.5, 12);
});

test('a series without a scale is excluded, and with few times the series are the sampling units', async () => {
  const ids = Array.from({ length: 12 }, (_, i) => `s${i}`);
  const data = ids.map((series, i) => ({ series, time: 3, y_true: 0, y_pred: i }));
  const history = ids.flatMap((series, i) => [1, 2].map((time) => ({ series, time, y_true: i === 11 ? 7 : time })));
  const result = await postOk(PATH, { task: 'forecast', data, history });
  expect(result).toMatchObject({ n_series: 12, metrics: { mase: { value: expect.closeTo(5, 12) } } });
  expect(result.metrics.mase.lower).toBeLessThan(4);
  expect(result.warnings.map(({ code }) => code)).toContain('series_unscaled');
  expect(result.assumed).toContainEqual(expect.objectContaining({ parameter: 'group', value: 'series' }));
});

test.each([
  [{ metrics: ['mase'] }, 'missing_parameter'],
  [{ history: { date: [formatDay(1), formatDay(1)], y_true: [1, 2] } }, 'duplicate_ids'],
  [{ history: { date: [formatDay(1), formatDay(2)], y_true: [1, 2] }, season: 7 }, 'too_few_rows'],
  [{ y_lower: [5, 9], y_upper: [6, 8] }, 'invalid_cell'],
  [{ y_lower: [5, 9] }, 'missing_parameter'],
  [{ y_lower: [5, 5], y_upper: [6, 8], metrics: ['winkler'] }, 'missing_parameter'],
  [{ ci: 'bca' }, 'conflicting_parameters'],
])('%j is rejected', async (rest, code) => {
  expect((await post(PATH, { task: 'forecast', data: future, ...rest })).body.code).toBe(code);
});

test('a slice of shuffled rows has the same interval as a separate request on its sorted rows', async () => {
  const [errors] = reference.diebold_mariano.errors;
  const rows = errors.map((y_pred, time) => ({ time, y_true: 0, y_pred, part: time % 5 === 0 ? 'few' : 'most' }));
  const request = { task: 'forecast', metrics: ['mae'] };
  const sliceOnly = await postOk(PATH, { ...request, data: rows.filter(({ part }) => part === 'most') });
  const order = [...rows.keys()];
  new Random(2).shuffle(order);
  const { slices } = await postOk(PATH, { ...request, by: 'part', data: order.map((row) => rows[row]) });
  const { value, lower, upper } = sliceOnly.metrics.mae;
  expectClose(
    slices.find(({ slice }) => slice === 'most'),
    { value, lower, upper },
  );
});

test.each([
  ['months', [202411, 202412, 202501, 202502, 202503, 202504]],
  ['quarters', [20243, 20244, 20251, 20252, 20253, 20254]],
  ['weeks', [202451, 202452, 202501, 202502, 202503, 202504]],
  ['weeks of a long year', [202052, 202053, 202101, 202102, 202103, 202104]],
  ['days', [20250130, 20250131, 20250201, 20250202, 20250203, 20250204]],
])('%s written as integers are consecutive across a boundary', async (_, times) => {
  const { metrics } = await postOk('/v1/metrics', {
    task: 'forecast',
    time: 't',
    data: { t: times.slice(4), y_true: [35, 36], y_pred: [33, 34] },
    history: { t: times.slice(0, 4), y_true: [10, 11, 31, 32] },
    metrics: 'mase',
  });
  expect(metrics.mase.value).toBeCloseTo(2 / ((1 + 20 + 1) / 3), 12);
});

test('a split by position is rejected when months written as 202501 are out of order', async () => {
  const request = { split: 'time_series', n_splits: 2, data: { month: [202502, 202412, 202503, 202501] } };
  expect((await post('/v1/splits', request)).body.errors).toMatchObject([{ choices: ['month', false] }]);
  expect((await postOk('/v1/splits', { ...request, time: 'month' })).splits.at(-1).test).toEqual([2]);
});
