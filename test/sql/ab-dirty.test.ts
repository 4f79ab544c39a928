// Text columns with common irregularities: SQL gives the row reader's result or error, or fails with not_reducible.
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/math/random.ts';
import { post } from '../support/api.ts';
import { expectClose } from '../support/expect-close.ts';
import { ENGINES, useWarehouse } from './warehouse.ts';

const [USER_COUNT, HOUR] = [400, 3_600_000];
const random = new Random(5);
const formatIso = (time) => new Date(time).toISOString();
const formatLocal = (time, offsetHours) =>
  formatIso(time + offsetHours * HOUR)
    .slice(0, 19)
    .replace('T', ' ');
function createTable(rowCount, createRow) {
  const rows = Array.from({ length: rowCount }, (_, index) => createRow(index));
  const names = Object.keys(rows[0]);
  return {
    types: Object.fromEntries(names.map((name) => [name, 'text'])),
    columns: Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])])),
  };
}

// Clocks in New York go forward on 8 March 2026.
const entries = Array.from({ length: USER_COUNT }, () => Date.UTC(2026, 2, 5) + random.below(120) * HOUR);
const getVariant = (user) => (user % 2 ? 'new' : 'control');
const tables = {
  exposures: createTable(USER_COUNT + 20, (index) => {
    const user = index % USER_COUNT;
    return {
      user,
      variant: getVariant(user),
      time: formatIso(entries[user]),
      device: index < USER_COUNT ? 'app' : 'web',
    };
  }),
  events: createTable(2000, (index) => {
    const user = random.below(USER_COUNT);
    const time = entries[user] + (index % 3 ? random.below(4) : random.below(200)) * HOUR;
    const isRefunded = random.uniform() < 0.3;
    return {
      user: [user, `${user}.0`, ` ${user}`][index % 3],
      time: formatIso(time),
      epoch: time / 1000,
      local: formatLocal(time, time < Date.UTC(2026, 2, 8, 7) ? -5 : -4),
      stray: formatIso(index === 7 ? Date.UTC(2031, 0, 1) : time),
      strays: formatIso(index < 15 ? Date.UTC(2031, 0, 1) : time),
      date: formatIso(time).slice(0, 10),
      day_first: formatIso(time).slice(0, 10).split('-').reverse().join('/'),
      refunded: isRefunded ? 'True' : 'False',
      answer: isRefunded ? 'yes' : 'no',
      code: isRefunded ? '1.0' : '2',
      padded_code: isRefunded ? '007' : '7',
      kind: ['order', 'order ', 'view'][random.below(3)],
      cased: ['order', 'Order'][index % 2],
    };
  }),
  users: createTable(USER_COUNT + 1, (user) => ({
    user: user === 9 ? 'NA' : user,
    variant: `${getVariant(user)}${user % 5 ? '' : ' '}`,
    arm: [0, 1, '0.0', 1][user % 4],
    tier: user % 50 ? user % 3 : 'NA',
    revenue: user > 390 ? 'NA' : random.below(1000) / 10,
    price: user === 399 ? '$5' : 4 + (user % 3),
    converted: random.uniform() < 0.3 ? 'yes' : 'no',
    orders: user < USER_COUNT ? 1 + (user % 4) : 2.5 * USER_COUNT,
  })),
};

const createEventsRequest = (where, parameters) => ({
  table: { exposures: 'exposures', events: 'events' },
  parameters: { unit: 'user', better: 'higher', metrics: [{ name: 'count', where, window_days: 2 }], ...parameters },
});
const createRowsRequest = (parameters) => ({
  table: 'users',
  parameters: { independent_rows: true, metrics: ['converted'], ...parameters },
});

function postRows({ table, parameters }) {
  const form = new FormData();
  for (const [name, value] of Object.entries(parameters))
    form.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  for (const [parameter, name] of Object.entries(typeof table === 'string' ? { data: table } : table)) {
    const { columns } = tables[name];
    const fields = Object.keys(columns);
    const data = columns.user.map((_, row) => fields.map((field) => columns[field][row]));
    form.set(parameter, new Blob([Papa.unparse({ fields, data })]), `${name}.csv`);
  }
  return post('/v1/ab/analyze', form);
}

describe.each(ENGINES)('on %s', (dialect) => {
  const runInWarehouse = useWarehouse(dialect, tables);
  const postViaSql = (request) => runInWarehouse({ path: '/v1/ab/analyze', ...request });

  test.each(
    Object.entries({
      'True and False, yes and no, and numbers in filters': createEventsRequest({
        refunded: true,
        answer: 'yes',
        code: 1,
      }),
      'a trailing space, and epoch seconds': createEventsRequest({ kind: 'order' }, { event_time: 'epoch' }),
      'an outlying event time': createEventsRequest({}, { event_time: 'stray' }),
      'local times across a change of offset': createEventsRequest(
        {},
        { event_time: 'local', time_zone: 'America/New_York' },
      ),
      'padded variants, words and missing marks': createRowsRequest({
        metrics: ['converted', 'revenue'],
        missing: 'drop',
      }),
    }),
  )('%s give the same result as the row reader', async (_, request) => {
    const [{ body: actual }, { body: expected }] = [await postViaSql(request), await postRows(request)];
    expect([actual.detail, expected.detail]).toEqual([undefined, undefined]);
    expectClose(actual, { ...expected, assumed: actual.assumed }, 1e-9);
    expect(actual.left_out).toEqual(expected.left_out);
  });

  test.each([
    ['ambiguous_labels', createEventsRequest({ cased: 'order' })],
    ['ambiguous_date', createEventsRequest({}, { event_time: 'local' })],
    ['ambiguous_date', createEventsRequest({}, { event_time: 'date' })],
    ['missing_parameter', createEventsRequest({}, { event_time: 'strays' })],
    ['conflicting_parameters', createEventsRequest({}, { time_zone: 'UTC' })],
    ['total_row', createRowsRequest({ metrics: ['orders'] })],
  ])('%s is returned by both SQL and the row reader: %#', async (code, request) => {
    const [{ body: actual }, { body: expected }] = [await postViaSql(request), await postRows(request)];
    expect([actual.code, expected.code]).toEqual([code, code]);
    if (code !== 'total_row') expect(actual.detail).toBe(expected.detail);
  });

  test.each([
    ['"day_first" has a value', createEventsRequest({}, { event_time: 'day_first' })],
    ['the value "007"', createEventsRequest({ padded_code: 7 })],
    ['several first exposures', createEventsRequest({}, { by: 'device' })],
    ['"price" has a value', createRowsRequest({ metrics: ['price'] })],
    ['"user" has a value', createRowsRequest({ unit: 'user', independent_rows: undefined })],
    ['several spellings of 0', createRowsRequest({ variant: 'arm' })],
    ['a missing mark', createRowsRequest({ by: 'tier' })],
  ])('values that SQL cannot parse are rejected: %s', async (cause, request) => {
    const { body } = await postViaSql(request);
    expect(body).toMatchObject({ code: 'not_reducible', detail: expect.stringContaining(cause) });
  });
});

test.each([
  ['unit_required', { independent_rows: undefined }],
  ['stratify_required', { expected_split: { control: 1, new: 1 } }],
])('a request for SQL must state what the query cannot check: %s', async (code, parameters) => {
  const { body } = await post('/v1/sql', {
    path: '/v1/ab/analyze',
    dialect: 'trino',
    ...createRowsRequest(parameters),
  });
  expect(body.code).toBe(code);
});
