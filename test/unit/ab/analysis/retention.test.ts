import { expect, test } from 'vitest';
import reference from '../../../reference/ab-decisions.json';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import {
  ANALYZE,
  CSV_CONTENT_TYPE,
  expectErrorDetail,
  formatRecordsAsCsv,
  getFirstResult,
  postAnalyze,
  toRecords,
} from '../support.ts';

const { users, horizon, retention } = reference;
const metric = { duration: 'days', event: 'left', horizon };
const rows = toRecords(users).map((row, id) => ({ ...row, id, still_active: !row.left, half: id % 4 < 2 }));
const request = { data: rows, metrics: [metric] };

test('retention matches lifelines, with tied and censored durations', async () => {
  const response = await postAnalyze({ data: users, metrics: [metric] });
  expectClose(response.results[0], { ...retention, metric: 'retained_20', test: 'kaplan_meier' });
  expect(response.summary).toContain('share retained at 20');
});

test('`unit`, `count` and `censored` give the same result', async () => {
  expectClose(await getFirstResult({ ...request, unit: 'id' }), retention);
  expectClose(
    await getFirstResult({ data: rows, metrics: [{ duration: 'days', censored: 'still_active', horizon }] }),
    retention,
  );
  const rowsByValue = Map.groupBy(toRecords(users), (row) => JSON.stringify(row));
  const data = Array.from(rowsByValue.values(), (duplicates) => ({ ...duplicates[0], copies: duplicates.length }));
  expectClose(await getFirstResult({ data, count: 'copies', metrics: [metric] }), retention);
});

test.each([
  ['CNSR', 0, 1],
  ['status', 2, 1],
  ['Zustand', 'Dead', 'Alive'],
])(
  '%s needs `event_value`, and the first choice, %s, gives the reference',
  async (event, eventValue, censoredValue) => {
    const data = toRecords(users).map(({ left, ...row }) => ({ ...row, [event]: left ? eventValue : censoredValue }));
    const { body } = await post(ANALYZE, { data, metrics: [{ ...metric, event }] });
    expect(body).toMatchObject({ code: 'event_value_required', errors: [{ parameter: 'metrics[0].event_value' }] });
    const metrics = [{ ...metric, event, event_value: body.errors[0].choices[0] }];
    expectClose(await getFirstResult({ data, metrics }), retention);
    const query = new URLSearchParams({ metrics: JSON.stringify(metrics) });
    expectClose(
      (await postOk(`${ANALYZE}?${query}`, formatRecordsAsCsv(data), CSV_CONTENT_TYPE)).results[0],
      retention,
    );
  },
);

test('without censoring, retention equals a proportion', async () => {
  const data = rows.map((row) => ({ ...row, left: 1, kept: Number(row.days > horizon) }));
  const [censored, plain] = (await postAnalyze({ data, metrics: [metric, { column: 'kept', better: 'higher' }] }))
    .results;
  expectClose(censored, { ...plain, metric: 'retained_20' });
});

test('stratified retention is the weighted mean over strata', async () => {
  const { segments } = await postAnalyze({ ...request, by: 'half' });
  expectClose((await getFirstResult({ ...request, stratify: 'half' })).diff, (segments[0].diff + segments[1].diff) / 2);
});

test('a horizon that no unit reached gives null', async () => {
  const data = rows.map((row) => ({ ...row, days: Math.min(row.days, 10), left: row.days < 10 ? row.left : 0 }));
  expect(await getFirstResult({ data, metrics: [metric] })).toMatchObject({
    diff: null,
    reason: 'horizon_not_reached',
  });
});

test.each([
  ['missing_parameter', '`horizon`', { metrics: [{ duration: 'days', event: 'left' }] }],
  ['conflicting_parameters', '`covariate`', { metrics: [{ ...metric, covariate: 'id' }] }],
  ['event_value_required', '`metrics[0].event_value`', { metrics: [{ ...metric, event: 'still_active' }] }],
  ['unknown_label', 'does not have', { metrics: [{ ...metric, event_value: 'Dead' }] }],
  [
    'conflicting_parameters',
    '`censored`',
    { metrics: [{ duration: 'days', censored: 'left', event_value: 0, horizon }] },
  ],
  ['conflicting_parameters', 'one row per unit', { data: [...rows, rows[0]], unit: 'id' }],
  ['conflicting_parameters', '"higher"', { metrics: [{ ...metric, name: 'churn', better: 'lower' }] }],
  ['out_of_range', '0 or 1', { metrics: [{ duration: 'days', censored: 'id', horizon }] }],
  ['out_of_range', '0 or more', { data: rows.with(3, { ...rows[3], days: -1 }) }],
  ['missing_values', 'Fill it in', { data: rows.with(3, { ...rows[3], days: null }), missing: 'zero' }],
])('%s: %s', (code, expectedText, change) => expectErrorDetail(ANALYZE, { ...request, ...change }, code, expectedText));
