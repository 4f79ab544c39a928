// Compares A/B readouts from SQL aggregates with readouts from raw rows, on real engines.

import { describe, expect, test } from 'vitest';
import { Random } from '../../src/math/random.ts';
import { post } from '../support/api.ts';
import { expectClose } from '../support/expect-close.ts';
import { createArray } from '../support/values.ts';
import { ENGINES, parseInAllDialects, useWarehouse } from './warehouse.ts';

const [USERS, ROWS, DAY] = [6_000, 30_000, 86_400_000];
const SPECIAL_NAME = 'it\'s "a" `name`\\; --';
const random = new Random(23);
const formatTimestamp = (days) =>
  new Date(Date.UTC(2026, 2, 2) + days * DAY).toISOString().slice(0, 19).replace('T', ' ');
const drawAmount = (scale = 1) => scale * Math.exp(3 + random.normal());
const drawNullable = (value) => (random.uniform() < 0.1 ? null : value);
const createTable = (n, columns) => ({
  types: Object.fromEntries(Object.entries(columns).map(([name, [type]]) => [name, type])),
  columns: Object.fromEntries(Object.entries(columns).map(([name, [, getValue]]) => [name, createArray(n, getValue)])),
});

const activity = createArray(USERS, () => Math.exp(0.5 * random.normal()));
const entry = createArray(USERS, () => 14 * random.uniform());
const drawVariant = () => (random.uniform() < 0.25 ? 'new' : 'control');
const arm = createArray(USERS, drawVariant);
/** Every user has a row, and a few have rows in both variants. */
const userByRow = createArray(ROWS, (row) => (row < USERS ? row : random.below(USERS)));
const exposureColumns = {
  user: ['whole', (row) => userByRow[row]],
  variant: ['text', (row) => (row > USERS && row % 400 === 0 ? 'new' : arm[userByRow[row]])],
  country: ['text', (row) => ['de', 'fr', "o'clock"][userByRow[row] % 3]],
  time: ['time', (row) => formatTimestamp(entry[userByRow[row]] + (row < USERS ? 0 : 1 + random.uniform()))],
  age: ['number', (row) => (userByRow[row] % 9 === 0 ? null : 30 * activity[userByRow[row]])],
};
const tables = {
  visits: createTable(ROWS, {
    ...exposureColumns,
    [SPECIAL_NAME]: ['text', () => ['app', 'web'][random.below(2)]],
    clicked: ['flag', (row) => random.uniform() < 0.2 * activity[userByRow[row]]],
    views: ['whole', () => 1 + random.below(5)],
    seconds: ['number', (row) => drawAmount(activity[userByRow[row]])],
    spent: ['number', (row) => (random.uniform() < 0.7 ? null : Math.round(drawAmount(activity[userByRow[row]])))],
    before: ['number', (row) => drawNullable(drawAmount(activity[userByRow[row]]))],
    bucket: ['whole', (row) => userByRow[row] % 20],
    copies: ['whole', () => random.below(3)],
    coin: ['text', drawVariant],
    patchy: ['text', () => drawNullable(drawVariant())],
    tenure: ['number', (row) => (row % 3 ? 40 * random.uniform() : random.below(40))],
    state: ['text', () => drawNullable(random.uniform() < 0.4 ? 'churned' : 'active')],
    visit: ['whole', (row) => row],
    huge: ['number', () => 1e9 + random.uniform()],
  }),
  exposures: createTable(USERS + 2_000, exposureColumns),
  events: createTable(ROWS, {
    user: ['text', (row) => String(row % 50 === 0 ? USERS + row : userByRow[row])],
    at: ['time', () => formatTimestamp(26 * random.uniform() - 7)],
    [SPECIAL_NAME]: ['text', () => ["o'clock", "o'clock", 'view'][random.below(3)]],
    paid: ['flag', () => random.uniform() < 0.8],
    amount: ['number', (row) => drawNullable(drawAmount(activity[userByRow[row]]))],
  }),
};

const SPENT = { column: 'spent', missing: 'zero' };
const P90 = { column: 'seconds', quantile: 0.9, name: 'p90' };
const ORDERS = { where: { [SPECIAL_NAME]: "o'clock", paid: true }, window_days: 7 };
const createRowsRequest = (parameters) => ({
  table: 'visits',
  parameters: { variant: 'coin', independent_rows: true, ...parameters },
});
const createUnitsRequest = (parameters) => ({ table: 'visits', parameters: { unit: 'user', ...parameters } });
const createEventsRequest = (parameters) => ({
  table: { exposures: 'exposures', events: 'events' },
  parameters: { unit: 'user', event_time: 'at', missing: 'drop', ...parameters },
});
const RETENTION = { duration: 'tenure', event: 'state', event_value: 'churned', missing: 'drop' };
const REVENUE = { ...ORDERS, column: 'amount', winsorize: 0.99, ignore_zeros: true };
const EXACT = {
  'missing segments': createUnitsRequest({ per: 'row', metrics: ['clicked'], by: ['patchy', 'country'] }),
  'retention by segment and stratum': createRowsRequest({
    by: SPECIAL_NAME,
    stratify: 'country',
    count: 'copies',
    metrics: [
      { ...RETENTION, horizon: 30 },
      { duration: 'tenure', event: 'clicked', event_value: true, horizon: 7 },
      { duration: 'views', censored: 'clicked', horizon: 9 },
    ],
  }),
  'retention of units': createUnitsRequest({
    unit: 'visit',
    variant: 'coin',
    metrics: [{ ...RETENTION, horizon: 14 }],
  }),
  'a timeline of rows': createRowsRequest({
    timeline: 'week',
    time: 'time',
    stratify: 'country',
    metrics: ['clicked', { ...SPENT, winsorize: 0.999 }],
  }),
  'a timeline of units': createUnitsRequest({
    timeline: 'day',
    time: 'time',
    by: 'country',
    metrics: [
      { column: 'spent', missing: 'drop', aggregate: 'sum', winsorize: 0.99 },
      { column: 'seconds', per: 'row', winsorize: 0.99 },
    ],
  }),
  'a timeline of events': createEventsRequest({
    timeline: 'day',
    metrics: [
      { name: 'revenue', ...REVENUE, covariate_days: 7 },
      { name: 'total', column: 'amount', winsorize: 0.99 },
    ],
  }),
  'a timeline of a ramp, without a window': createEventsRequest({
    timeline: 'week',
    stratify: 'time',
    time: 'time',
    as_of: '2026-03-16',
    expected_split: { '2026-03-02': { control: 3, new: 1 }, '2026-03-08 12:00': { control: 3, new: 1 } },
    metrics: [{ name: 'converted', where: { paid: 1 }, aggregate: 'any' }],
  }),
  'events in a time zone': createEventsRequest({ time_zone: 'America/New_York', metrics: [ORDERS] }),
  rows: createRowsRequest({
    metrics: ['seconds', 'clicked', SPENT, { column: 'before', missing: 'drop' }],
    by: [SPECIAL_NAME, 'country'],
  }),
  'ratios and covariates': createRowsRequest({
    metrics: [
      { column: 'seconds', covariate: ['before', 'age'] },
      { column: 'spent', denominator: 'views', missing: 'drop', covariate: 'before', covariate_denominator: 'age' },
    ],
  }),
  'counts, caps and strata': createRowsRequest({
    count: 'copies',
    stratify: 'country',
    metrics: [
      { ...SPENT, winsorize: [0.01, 0.99], ignore_zeros: true },
      { column: 'seconds', denominator: 'views', winsorize: 0.99 },
    ],
  }),
  'rows with no variant': createRowsRequest({ variant: 'patchy', missing: 'drop', metrics: ['clicked'] }),
  'clustered rows': createUnitsRequest({
    per: 'row',
    metrics: ['clicked', { column: 'seconds', winsorize: 0.99, covariate: 'age' }],
    by: SPECIAL_NAME,
  }),
  units: createUnitsRequest({
    by: 'country',
    stratify: 'time',
    time: 'time',
    metrics: [
      ...['sum', 'any', 'count', 'mean', 'max'].map((aggregate) => ({ ...SPENT, aggregate })),
      { column: 'seconds', per: 'unit', winsorize: 0.95 },
    ],
  }),
  events: createEventsRequest({
    by: 'country',
    metrics: [
      { name: 'revenue', ...ORDERS, column: 'amount', covariate_days: 7, covariate: 'age', winsorize: 0.99 },
      { name: 'bought', ...ORDERS, aggregate: 'any' },
      { name: 'basket', ...ORDERS, column: 'amount', per: 'row', covariate_days: 3 },
      { name: 'all', aggregate: 'count' },
      { name: 'rate', ...ORDERS, denominator: 'all' },
      { name: 'mean', ...ORDERS, column: 'amount', aggregate: 'mean', missing: 'zero' },
    ],
  }),
  'events up to a time, by strata': createEventsRequest({
    as_of: '2026-03-12 06:00',
    stratify: 'country',
    metrics: [ORDERS],
  }),
};
const APPROXIMATE = {
  'few effective units': createUnitsRequest({
    per: 'row',
    metrics: [{ column: 'spent', missing: 'drop' }],
    by: 'bucket',
  }),
  'quantiles of rows': createRowsRequest({
    metrics: [P90, { ...SPENT, quantile: 0.5 }, { column: 'views', quantile: 0.3 }],
    by: SPECIAL_NAME,
    count: 'copies',
  }),
  'quantiles of clustered rows and units': createUnitsRequest({
    metrics: [P90, { column: 'seconds', quantile: 0.5, per: 'unit' }],
    by: SPECIAL_NAME,
  }),
  'a timeline of a quantile': createUnitsRequest({ timeline: 'week', time: 'time', metrics: [P90] }),
  'quantiles of events': createEventsRequest({ metrics: [{ column: 'amount', quantile: 0.75, window_days: 7 }] }),
};

const PATH = '/v1/ab/analyze';
const toSqlRequest = ({ table, parameters }) => ({
  path: PATH,
  table,
  parameters: {
    expected_split: { control: 3, new: 1 },
    ...(typeof table === 'string' && { merge: true }),
    ...parameters,
  },
});
function postRows(request) {
  const { table, parameters } = toSqlRequest(request);
  const input = typeof table === 'string' ? { data: table } : table;
  return post(PATH, {
    ...parameters,
    ...Object.fromEntries(Object.entries(input).map(([key, name]) => [key, tables[name].columns])),
  });
}
const listResultRows = ({ results, segments = [], timeline = [] }) => [...results, ...segments, ...timeline];

describe.each(ENGINES)('on %s', (dialect) => {
  const postViaSql = useWarehouse(dialect, tables);

  test.each(Object.entries(EXACT))('%s give the same readout', async (_, request) => {
    const [{ body, cells }, { body: exact }] = [await postViaSql(toSqlRequest(request)), await postRows(request)];
    const { assumed, ...rest } = exact;
    expect([body.detail, exact.detail]).toEqual([undefined, undefined]);
    expectClose(body, rest, 1e-6);
    expect(body.left_out).toEqual(exact.left_out);
    expect(body.assumed).toContainEqual(expect.objectContaining({ parameter: 'cells' }));
    expect(cells).toBeLessThan(1000);
  });

  test.each(Object.entries(APPROXIMATE))("%s are within 5% of the interval's half-width", async (_, request) => {
    const [{ body }, { body: exact }] = [await postViaSql(toSqlRequest(request)), await postRows(request)];
    expect([body.detail, exact.detail]).toEqual([undefined, undefined]);
    for (const [i, row] of listResultRows(exact).entries()) {
      const actual = listResultRows(body)[i];
      expect(actual).toMatchObject({ metric: row.metric, n_control: row.n_control, n_variant: row.n_variant });
      for (const key of ['control_mean', 'diff', 'diff_lower', 'diff_upper']) {
        expect(Math.abs(actual[key] - row[key]), `${key} of ${row.metric}`).toBeLessThanOrEqual(
          0.025 * (row.diff_upper - row.diff_lower),
        );
      }
    }
  });

  test.each([
    ['missing_values', createRowsRequest({ metrics: ['spent'] })],
    ['missing_values', createRowsRequest({ metrics: ['clicked'], variant: 'patchy' })],
    ['aggregate_required', createUnitsRequest({ metrics: ['bucket'], per: 'unit' })],
    ['conflicting_parameters', createUnitsRequest({ metrics: [{ ...RETENTION, horizon: 7 }] })],
    ['event_value_required', createRowsRequest({ metrics: [{ ...RETENTION, event_value: undefined, horizon: 7 }] })],
    ['out_of_range', createRowsRequest({ metrics: [{ duration: 'tenure', censored: 'views', horizon: 7 }] })],
    ['unknown_label', createEventsRequest({ metrics: [{ where: { [SPECIAL_NAME]: 'veiw' } }] })],
    ['missing_values', createEventsRequest({ metrics: [{ column: 'amount', missing: 'error' }] })],
    ['invalid_count', createRowsRequest({ metrics: ['clicked'], count: 'seconds' })],
    ['per_required', createUnitsRequest({ metrics: ['clicked'] })],
    ['inconsistent_stratum', createUnitsRequest({ metrics: ['clicked'], per: 'row', stratify: SPECIAL_NAME })],
    ['cap_too_low', createRowsRequest({ metrics: [{ ...SPENT, winsorize: 0.8 }] })],
  ])('%s is returned by both SQL and the row reader: %#', async (code, request) => {
    expect([(await postViaSql(toSqlRequest(request))).body.code, (await postRows(request)).body.code]).toEqual([
      code,
      code,
    ]);
  });

  test('a variance that would be lost to cancellation in the sums is rejected', async () => {
    expect((await postViaSql(toSqlRequest(createRowsRequest({ metrics: ['huge'] })))).body.code).toBe('not_reducible');
  });
});

test('every dialect parses as one statement of known functions, and special characters in a name are preserved', async () => {
  const requests = [
    EXACT.rows,
    EXACT['clustered rows'],
    EXACT.events,
    EXACT['a timeline of events'],
    EXACT['retention by segment and stratum'],
    APPROXIMATE['quantiles of clustered rows and units'],
  ];
  for (const { statements, unknown, names } of await parseInAllDialects(requests.map(toSqlRequest))) {
    expect({ statements, unknown }).toEqual({ statements: 1, unknown: [] });
    expect(names).toContainEqual(expect.stringMatching(/^it's "a" .*name.*; --$/));
  }
});

test.each([
  [{ metrics: ['clicked'], decimal: 'comma' }, 'decimal'],
  [{ input: 'summaries' }, 'input'],
  [{ metrics: ['clicked'], unit: [1, 2] }, 'unit'],
])('%j is rejected as not_reducible', async (parameters, parameter) => {
  const { body } = await post('/v1/sql', { ...toSqlRequest(createRowsRequest(parameters)), dialect: 'trino' });
  expect(body).toMatchObject({ code: 'not_reducible', errors: [{ parameter: `parameters.${parameter}` }] });
});
