import { describe, expect, test } from 'vitest';
import { isIdColumn, summarizeValues } from '../../../src/diagnostics/profiling/id-column.ts';
import { MAX_SAMPLED_VALUES, profileValueCounts } from '../../../src/diagnostics/profiling/value-sample.ts';
import { runDiagnostics } from '../../../src/diagnostics/registry.ts';
import { Random } from '../../../src/math/random.ts';
import { post, postOk } from '../../support/api.ts';
import { CSV_HEADERS, computeMean, createRows, formatCsv } from './support.ts';

const AB = '/v1/ab/analyze?metrics=revenue';
const CLASSES = '/v1/metrics?task=classification&metrics=accuracy';
const REGRESSION = '/v1/metrics?task=regression&metrics=mae';

const random = new Random(1);
const postRows = async (path, rows) => (await post(path, formatCsv(rows), CSV_HEADERS)).body;
const createAbRow = (arm, others) => ({ variant: 'AB'[arm], revenue: random.below(100), ...others });
const createPrediction = (y_true, others) => ({ y_true, y_pred: random.below(4) ? y_true : 0, ...others });
const createExpectedError = (code, column) => ({ code, errors: [{ column }] });

describe('repeated units', () => {
  const visits = createRows(300, (index) => createAbRow(index % 2, { id: index, 顧客: `c${index % 60}` }));

  test('are detected under any name, and `independent_rows` suppresses the error', async () => {
    expect(await postRows(AB, visits)).toMatchObject(createExpectedError('unit_required', '顧客'));
    expect((await postRows(`${AB}&independent_rows=true`, visits)).results[0].n_control).toBe(150);
  });

  test('are found in appended exports that are longer than the sample', async () => {
    const day = createRows(70_000, (user) => createAbRow(user % 2, { login: user }));
    expect(await postRows(AB, [...day, ...day.slice(-5000)])).toMatchObject(
      createExpectedError('unit_required', 'login'),
    );
  });

  test('are found after a long run of one placeholder', async () => {
    const guests = createRows(9000, (index) => createAbRow(index % 2, { id: -index, 顧客: 'guest' }));
    expect(await postRows(AB, [...guests, ...visits])).toMatchObject(createExpectedError('unit_required', '顧客'));
  });

  test('list the coarser unit first in `choices`', async () => {
    const rows = createRows(600, (index) => createAbRow(index % 2, { card: `c${index % 120}`, Filiale: index % 6 }));
    expect((await postRows(AB, rows)).errors[0].choices).toEqual(['Filiale', 'card']);
  });

  test.each([
    ['another name for the variant', (arm) => ['old page', 'new page'][arm]],
    ['a value that only the treatment has', (arm) => arm * (1 + random.below(30))],
    ['a price that differs by variant', (arm) => (10 + random.below(20) + (arm ? 0.49 : 0.99)).toFixed(2)],
    ['an outcome that the treatment shifts', (arm) => Math.round(200 + 90 * arm + 15 * random.normal())],
    ['a timestamp', (arm) => `2026-03-0${1 + arm} 10:${10 + random.below(40)}:00`],
    ['a product that both variants see', () => `p${random.below(500)}`],
  ])('are not detected in %s', async (_, getValue) => {
    const rows = createRows(3000, (index) => createAbRow(index % 2, { other: getValue(index % 2) }));
    expect((await postRows(AB, rows)).assumed).toContainEqual(
      expect.objectContaining({ parameter: 'independent_rows' }),
    );
  });

  test('get the same decision from a GROUP BY, with a bounded sample', () => {
    const counts = createRows(50_000, (user) => ({ value: user, key: user % 2, rowCount: 3 }));
    const profile = profileValueCounts('login', counts);
    expect(profile.frequencies[0].valueCount).toBeLessThanOrEqual(MAX_SAMPLED_VALUES);
    expect(profileValueCounts('login', counts.toReversed()).frequencies).toEqual(profile.frequencies);
    const specification = { input: 'ab_rows', hasUnit: false, hasCount: false, independentRows: false };
    expect(() => runDiagnostics('table', specification, { unreadColumns: [profile] })).toThrow(/"login".*`unit`/);
  });
});

describe('repeated items', () => {
  const items = createRows(100, (item) => createPrediction(item % 3, { Bild: `b${item}` }));
  const copies = [...items, ...items, ...items];

  test('do not narrow the interval once `group` is set as suggested', async () => {
    const refusal = await postRows(CLASSES, copies);
    expect(refusal).toMatchObject(createExpectedError('group_required', 'Bild'));
    const grouped = await postRows(`${CLASSES}&ci=standard&group=${refusal.errors[0].choices[0]}`, copies);
    const { value, lower, upper } = grouped.metrics.accuracy;
    const accuracy = computeMean(items.map((row) => +(row.y_true === row.y_pred)));
    expect(value).toBeCloseTo(accuracy, 12);
    expect((upper - lower) / 2).toBeCloseTo(1.96 * Math.sqrt((accuracy * (1 - accuracy)) / 100), 2);
  });

  test.each([
    ['numbered class by class', CLASSES, (item) => createRows(4, () => createPrediction(+(item < 50), { item }))],
    [
      'with a continuous truth',
      REGRESSION,
      (item) => createRows(1 + (item % 4), () => createPrediction(Math.sin(item), { item })),
    ],
    [
      'with sampled scores',
      '/v1/metrics?task=scores',
      (item) => createRows(4, () => ({ score: +(random.below(10) < item % 11), item })),
    ],
    [
      'in a bootstrap',
      '/v1/bootstrap?x=x&statistic=mean',
      (item) => createRows(3, () => ({ x: Math.sin(item), item })),
    ],
    [
      'in a comparison',
      '/v1/compare?task=classification&models=y_pred,b&columns_are=y_pred',
      (item) => createRows(3, () => createPrediction(item % 2, { b: random.below(2), item })),
    ],
  ])('are found %s', async (_, path, createItemRows) => {
    expect(await postRows(path, createRows(100, createItemRows))).toMatchObject(
      createExpectedError('group_required', 'item'),
    );
  });

  test.each([
    ['the names of many classes', (index) => createPrediction(index % 40, { other: `class ${index % 40}` })],
    [
      'a number that the truth is a threshold of',
      (_, points = Math.round(50 + 9 * random.normal())) => createPrediction(+(points > 52), { other: points }),
    ],
    [
      'an amount that is 0 for most rows',
      (index) => createPrediction(index % 2, { other: index % 9 ? 0 : 100 + (index % 50) }),
    ],
  ])('are not detected in %s', async (_, createRow) => {
    expect((await postRows(CLASSES, createRows(1000, createRow))).n).toBe(1000);
  });

  test('are not detected across models, sets or training subsets', async () => {
    const long = ['a', 'b'].flatMap((model) => items.map((row, id) => ({ ...row, model, id })));
    expect((await postRows('/v1/compare?task=classification&model=model&id=id', long)).n).toBe(100);
    expect((await postRows('/v1/compare?task=classification&between=model', long)).n).toBe(200);
    const sides = createRows(4, (fold) =>
      items.map((row, id) => ({ ...row, fold, side: id % 4 === fold ? 'test' : 'train' })),
    );
    expect((await postRows(`${CLASSES}&fold=fold&side=side`, sides)).n).toBe(100);
  });
});

describe('counts', () => {
  test('a quantity called cnt is not a count', async () => {
    const hours = createRows(96, (index) =>
      createPrediction(random.below(2), { day: Math.floor(index / 24), hr: index % 24, cnt: random.below(900) }),
    );
    expect((await postRows(CLASSES, hours)).n).toBe(96);
  });

  test('a GROUP BY with a segment and an index is rejected, and `count` or `independent_rows` resolves it', async () => {
    const groups = createRows(12, (index) => ({
      index,
      region: index >> 2,
      y_true: index % 2,
      y_pred: (index >> 1) % 2,
      件数: 10 + index * index,
    }));
    expect(await postRows(CLASSES, groups)).toMatchObject(createExpectedError('count_required', '件数'));
    expect((await postRows(`${CLASSES}&count=件数`, groups)).n).toBe(626);
    expect((await postRows(`${CLASSES}&independent_rows=true`, groups)).n).toBe(12);
  });

  test('daily totals are not units', async () => {
    const days = createRows(28, (index) =>
      createAbRow(index % 2, { day: index >> 1, Besucher: 900 + random.below(200) }),
    );
    expect(await postRows(AB, days)).toMatchObject(createExpectedError('count_required', 'Besucher'));
  });
});

test('two experiments in one table are reported separately with `by`, or pooled with `stratify`', async () => {
  const rows = createRows(200, (index) => ({
    variant: 'AB'[index % 2],
    revenue: (index % 4) + (index < 100 ? 0 : 10),
    experiment_id: index < 100 ? 'a' : 'b',
  }));
  expect(await postRows(AB, rows)).toMatchObject(createExpectedError('several_experiments', 'experiment_id'));
  expect((await postRows(`${AB}&by=experiment_id`, rows)).segments).toMatchObject([
    { control_mean: 1 },
    { control_mean: 11 },
  ]);
  expect((await postRows(`${AB}&stratify=experiment_id`, rows)).results[0].diff).toBeCloseTo(1, 9);
});

describe('a row of totals', () => {
  const shops = createRows(12, (index) => ({
    shop: `s${index}`,
    y_true: 100 + random.below(900),
    y_pred: 100 + random.below(900),
  }));
  const summarize = (shop, scale) => ({
    shop,
    y_true: Number((scale * computeMean(shops.map((row) => row.y_true))).toFixed(2)),
    y_pred: Number((scale * computeMean(shops.map((row) => row.y_pred))).toFixed(2)),
  });

  test.each([0, 5, 12])('is found at row %i, under any label and in JSON', async (row) => {
    const data = shops.toSpliced(row, 0, summarize('Yhteensä', 12));
    expect((await post('/v1/metrics', { task: 'regression', data })).body).toMatchObject({
      code: 'total_row',
      errors: [{ row }],
    });
  });

  test('may hold means', async () => {
    expect(await postRows(REGRESSION, [...shops, summarize('Keskiarvo', 1)])).toMatchObject({
      code: 'total_row',
      errors: [{ row: 12 }],
    });
  });

  test('is found among the rows of an A/B test', async () => {
    const rows = createRows(400, (index) => ({ variant: 'AB'[index % 2], revenue: +(index < 37) }));
    expect((await postRows(AB, [...rows, { variant: 'Razem', revenue: 37 }])).code).toBe('total_row');
  });

  test('is found in a profile from SQL', () => {
    const specification = { input: 'predictions', hasUnit: false, hasCount: false, independentRows: true };
    const flags = { name: 'x', sum: 74, sumOfSquares: 37 + 37 ** 2, minimum: 0, maximum: 37 };
    expect(() => runDiagnostics('table', specification, { numericColumns: [flags] })).toThrow(/Remove that row/);
  });

  test.each([[[1, 2, 3]], [[0, 1, 1, 0]], [[1000, 1500, 2500, 5000]], [[0.1, 0.15, 0.25, 0.5]]])(
    'is not detected in %j',
    async (values) => {
      const data = { y_true: values, y_pred: values.map((value) => value + 100) };
      expect((await postOk('/v1/metrics', { task: 'regression', data })).metrics.mae.value).toBeCloseTo(100, 9);
    },
  );
});

test.each([
  ['row numbers', (index) => index, true],
  ['codes', (index) => `u${index}`, true],
  ['long numbers', (index) => 4_000_000_000 + 7919 * index, true],
  ['distinct incomes', (index) => 20_000 + 9973 * index, false],
  ['fractions', (index) => index + 0.5, false],
  ['categories', (index) => `c${index % 30}`, false],
])('whether a column of %s is an id column', (_, getValue, expected) => {
  expect(isIdColumn(summarizeValues(createRows(200, getValue)))).toBe(expected);
});
