import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import reference from '../../../../reference/ab-events.json';
import { send } from '../../../../support/api.ts';
import { expectClose } from '../../../../support/expect-close.ts';
import { listWarningCodes } from '../../../../support/values.ts';
import { ANALYZE, expectErrorDetail, getFirstResult, postAnalyze } from '../../support.ts';

const readCsvText = (name) => readFileSync(`docs/data/ab-${name}.csv`, 'utf8');
function readColumns(name) {
  const [header, ...rows] = readCsvText(name)
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return Object.fromEntries(header.map((column, j) => [column, rows.map((row) => row[j] || null)]));
}
const tables = { exposures: readColumns('exposures'), events: readColumns('events'), ci: 'standard' };
const ORDERS = { name: 'orders', where: { event: 'order' }, aggregate: 'count', window_days: 7 };
const REVENUE = { ...ORDERS, name: 'revenue', column: 'amount', aggregate: 'sum' };

describe('equal to pandas with scipy and statsmodels', () => {
  test.each(reference.metrics)('metric %#', async ({ metric, expected }) => {
    expectClose(await getFirstResult({ ...tables, metrics: [metric] }), expected, 1e-8);
  });

  test('at an earlier time, which ignores later exposures and events', async () => {
    const { as_of, expected } = reference.earlier;
    expectClose(await getFirstResult({ ...tables, metrics: [REVENUE], as_of }), expected);
  });

  test("over another metric's events", async () => {
    const metrics = [{ ...ORDERS, denominator: 'view' }, { where: { event: 'view' } }];
    expectClose(await getFirstResult({ ...tables, metrics }), reference.ordersPerView);
  });

  test('by strata', async () => {
    const { se, ...expected } = reference.stratified;
    const row = await getFirstResult({ ...tables, metrics: [REVENUE], stratify: 'platform' });
    expectClose(row, expected);
    expectClose((row.diff_upper - row.diff) / se, 1.965, 0.002);
  });

  test('in the halves of the window', async () => {
    const { fading, summary } = await postAnalyze({ ...tables, metrics: [ORDERS], timeline: 'week' });
    expectClose(fading, [
      { over: 'exposure', fades: true, ...reference.halves },
      { over: 'entry', fades: false },
    ]);
    expect(summary).toMatch(/orders per user over 7 days \(count\).* Take care: the lift fades/);
  });

  test('as multipart files, with the counts of excluded rows', async () => {
    const body = new FormData();
    body.set('metrics', JSON.stringify(REVENUE));
    for (const name of ['events', 'exposures']) body.set(name, new Blob([readCsvText(name)]), `${name}.csv`);
    const response = (await send(ANALYZE, { method: 'POST', body })).body;
    expect(Object.fromEntries(response.left_out.map(({ reason, n }) => [reason, n]))).toMatchObject(reference.leftOut);
    expect(response).toMatchObject({ input: 'events', n: 803, metrics: { revenue: { window_days: 7 } } });
    expect(response.assumed.map(({ parameter }) => parameter)).toEqual(expect.arrayContaining(['unit', 'as_of']));
  });
});

test('each date of a timeline equals the readout at its end, and the last equals the overall result', async () => {
  const unwindowed = { where: { event: 'order' }, column: 'amount' };
  const metrics = [
    { ...REVENUE, covariate_days: 7 },
    { ...ORDERS, quantile: 0.9 },
    ...['sum', 'mean', 'max', 'any'].map((aggregate) => ({ ...unwindowed, aggregate })),
    { ...unwindowed, name: 'basket', per: 'row' },
  ];
  // A unit that crosses over later is excluded from every date, so remove those units first.
  const { user, variant } = tables.exposures;
  const hasOneVariant = user.map((id, i) => user.every((other, j) => other !== id || variant[j] === variant[i]));
  const exposures = Object.fromEntries(
    Object.entries(tables.exposures).map(([name, values]) => [name, values.filter((_, i) => hasOneVariant[i])]),
  );
  const request = { ...tables, exposures, metrics: metrics.map((metric) => ({ ...metric, better: 'higher' })) };
  const { timeline, results, timeline_intervals } = await postAnalyze({ ...request, timeline: 'day' });
  const at = (date) => timeline.filter(({ time }) => time === date).map(({ time, ...row }) => row);
  expect([timeline[0].time, timeline.at(-1).time, timeline_intervals]).toEqual([
    '2026-03-02',
    '2026-03-20',
    'pointwise',
  ]);
  expectClose(results, at('2026-03-20'));
  expectClose((await postAnalyze({ ...request, as_of: '2026-03-12T23:59:59Z' })).results, at('2026-03-12'));
});

test('an interim analysis counts only the units whose window has closed', async () => {
  const request = { ...tables, metrics: [ORDERS], sequential: 'pocock', planned_n: 800 };
  const { progress, results } = await postAnalyze(request);
  expect(progress).toBe((results[0].n_control + results[0].n_variant) / 800);
  expect(progress).toBeLessThan(0.9);
});

const DAY = 86_400;
const toEpochSeconds = (days) => 1_772_409_600 + days * DAY;
const createSmallRequest = (events, rest = {}) => ({
  exposures: [1, 2, 3, 4].map((unit) => ({ unit, variant: unit % 2, time: toEpochSeconds(1.5) })),
  events: events.map(([unit, days, kind = 'order', value = 1]) => ({ unit, time: toEpochSeconds(days), kind, value })),
  metrics: [{ where: { kind: 'order' }, window_days: 1 }],
  ...rest,
});

test('a window includes its start, excludes its end, and is closed at its end', async () => {
  const response = await postAnalyze(
    createSmallRequest([
      [2, 1.4],
      [2, 1.5],
      [2, 2.4],
      [2, 2.5],
      [null, 2],
    ]),
  );
  expect(response.results[0]).toMatchObject({ n_control: 2, control_mean: 1, variant_mean: 0 });
  expect(response.left_out.map(({ reason, n }) => `${n} ${reason}`)).toEqual([
    '1 not_exposed',
    '1 before_exposure',
    '1 after_window',
  ]);
  expect(await getFirstResult(createSmallRequest([[2, 2.4]]))).toMatchObject({ n_control: 0, reason: 'no_data' });
});

test('a unit enters at its first exposure, with its segment of that time, in any order of rows', async () => {
  const request = createSmallRequest(
    [
      [2, 0.5],
      [1, 9],
    ],
    { by: 'plan' },
  );
  const exposures = [
    ...request.exposures.map((row) => ({ ...row, plan: 'paid' })),
    { unit: 2, variant: 0, time: toEpochSeconds(0), plan: 'free' },
  ];
  const { segments } = await postAnalyze({ ...request, exposures });
  expect(segments[0]).toMatchObject({ segment: 'free', n_control: 1, control_mean: 1 });
});

test('a filter that matches no event gives a warning', async () => {
  expect(listWarningCodes(await postAnalyze(createSmallRequest([[1, 3.1, 'view']])))).toEqual(['unknown_label']);
});

test('a filter is rejected unless it lists every spelling of its value', async () => {
  const request = createSmallRequest([
    [1, 2.2, 'order'],
    [3, 2.2, 'Order'],
  ]);
  await expectErrorDetail(ANALYZE, request, 'ambiguous_labels', '"Order"');
  const metrics = [{ where: { kind: ['order', 'Order'] }, window_days: 1 }];
  expect(await getFirstResult({ ...request, metrics, as_of: toEpochSeconds(3) })).toMatchObject({ variant_mean: 1 });
});

const regularEvents = Array.from({ length: 200 }, () => [1, 2.2]);

test.each([
  ['unknown_label', '"Order"', createSmallRequest([[1, 2.2, 'Order']])],
  ['unmatched_ids', 'in the same format', createSmallRequest([['u1', 2.2]])],
  [
    'ambiguous_date',
    'time of day',
    createSmallRequest([
      [1, 1],
      [2, 1],
      [2, 3],
    ]),
  ],
  [
    'missing_parameter',
    '`as_of`',
    createSmallRequest([...Array(6).fill(regularEvents).flat(), ...Array(11).fill([1, 900])]),
  ],
  ['missing_parameter', '`events`', createSmallRequest([])],
  ['missing_parameter', '`column`', createSmallRequest(regularEvents, { metrics: [{ aggregate: 'sum' }] })],
  ['missing_values', '`where`', createSmallRequest([[1, 2.2, 'view', null]], { metrics: 'value' })],
  ['conflicting_parameters', 'not both', createSmallRequest(regularEvents, { data: { y: [1] } })],
  [
    'conflicting_parameters',
    '`stratify`',
    createSmallRequest(regularEvents, { stratify: 'time', metrics: [{ quantile: 0.5 }] }),
  ],
  ['not_a_time', '`as_of`', createSmallRequest(regularEvents, { as_of: 'soon' })],
  [
    'unused_parameter',
    '`window_days`',
    { data: { variant: [0, 1], y: [1, 2] }, metrics: [{ column: 'y', window_days: 7 }] },
  ],
])('%s: %s', (code, expectedText, request) => expectErrorDetail(ANALYZE, request, code, expectedText));
