import { expect, test } from 'vitest';
import { MAX_NORM_CANDIDATES } from '../../../../../src/server/runs/history/history.ts';
import {
  compareWithEarlierRuns,
  estimateBetweenVariance,
} from '../../../../../src/statistics/tests/prediction-limit.ts';
import reference from '../../../../reference/next-run.json' with { type: 'json' };
import { createStorageClient, fetchAllPages } from '../support.ts';

/** `hits` is the number of correct rows, out of 1,000, in each slice. */
const createDayRequest = (...hits) => ({
  task: 'classification',
  metrics: ['accuracy', 'error_rate'],
  y_true: hits.flatMap(() => [0, 1, 1]),
  y_pred: hits.flatMap(() => [0, 1, 0]),
  count: hits.flatMap((right) => [100, right - 100, 1000 - right]),
  by: hits.flatMap((_, i) => Array(3).fill(['EU', 'US, west'][i])),
});

function createMonitoringClient() {
  const { post, get, kv } = createStorageClient();
  const save = async (at, request, extra = {}) => {
    const { body } = await post('/v1/metrics', { ...request, experiment: 'e', at, ...extra });
    kv.expireCaches();
    return body;
  };
  const show = async (query, headers) => (await get(`/v1/experiments/e?${query}`, headers)).body;
  return { save, show, post, get, kv };
}
const getColumn = (rows, key) => rows.map((row) => row[key]);

test('history is ordered by `at`, in any format and across pages', async () => {
  const { save, get } = createMonitoringClient();
  for (const [at, hits] of [
    ['2026-03-04', 904],
    ['2 March 2026', 902],
    [1772668800, 905],
    ['2026-03-03T01:00+02:00', 903],
  ])
    await save(at, createDayRequest(hits));
  await save(undefined, createDayRequest(906));
  const history = await fetchAllPages(get, '/v1/experiments/e?metric=accuracy', 'history');
  expect(getColumn(history, 'value')).toEqual([0.902, 0.903, 0.904, 0.905, 0.906]);
  expect([history[1].at, history[4].at]).toEqual(['2026-03-02T23:00:00.000Z', history[4].created_at]);
  const runs = await fetchAllPages(get, '/v1/experiments/e?limit=2', 'runs');
  expect(getColumn(runs, 'id')).toEqual(getColumn(history, 'run').toReversed());
});

test.for(['soon', '03/04/2026', '2026-02-30', 5, 1e30])('%j is rejected as `at`', async (at) => {
  expect(await createMonitoringClient().save(at, createDayRequest(900))).toMatchObject({
    status: 422,
    errors: [{ parameter: 'at' }],
  });
});

test('a run replaces one with the same endpoint, `at` and `label`, and saving the earlier run again restores it', async () => {
  const { save, show, post, kv } = createMonitoringClient();
  const values = async () => getColumn((await show('metric=accuracy,mean')).history, 'value');
  await save('2026-03-01', createDayRequest(900));
  await save('2026-03-01T00:00Z', createDayRequest(910));
  expect([await values(), getColumn((await show('')).runs, 'replaced')]).toEqual([[0.91], [false, true]]);
  expect((await save('2026/03/01', createDayRequest(900))).run.cached).toBe(true);
  expect(await values()).toEqual([0.9]);
  await save('2026-03-01', createDayRequest(920), { label: 'other' });
  await post('/v1/bootstrap', { x: [1, 2, 3], experiment: 'e', at: '2026-03-01' });
  kv.expireCaches();
  expect(await values()).toEqual([0.9, 0.92, 2]);
});

test('a degradation is flagged in its slice for either metric direction; an improvement is not', async () => {
  const { save, show } = createMonitoringClient();
  const days = [
    [900, 905],
    [895, 900],
    [905, 898],
    [902, 903],
    [898, 780],
    [990, 990],
  ];
  for (const [i, hits] of days.entries()) await save(`2026-03-0${i + 1}`, createDayRequest(...hits));
  const flags = [null, false, false, false, true, false];
  for (const query of ['metric=accuracy', 'metric=error_rate', 'metric=accuracy&slice=US,+west'])
    expect(getColumn((await show(query)).history, 'worse')).toEqual(flags);
  expect(getColumn((await show('history=true')).runs, 'worse')).toEqual(flags.map(Boolean).toReversed());
  const slices = (await show('slice=*')).history;
  expect([
    slices.length,
    ...new Set(
      getColumn(
        slices.filter(({ worse }) => worse),
        'slice',
      ),
    ),
  ]).toEqual([24, 'US, west']);
  expect((await show('slice=Mars')).code).toBe('unknown_slice');
  expect(await show('slice=*', { accept: 'text/html' })).toContain('worse than the norm');
});

test('a flag does not depend on where a page ends', async () => {
  const { save, get } = createMonitoringClient();
  for (let i = 1; i < 29; i++) await save(20260200 + i, createDayRequest(i === 25 ? 800 : 880 + ((i * 17) % 40)));
  const getRowsByTime = async (limit) =>
    Object.groupBy(
      await fetchAllPages(get, `/v1/experiments/e?history=true&limit=${limit}`, 'history'),
      ({ at }) => at,
    );
  expect(await getRowsByTime(3)).toEqual(await getRowsByTime(100));
});

test('the report starts with the last run', async () => {
  const { save, show } = createMonitoringClient();
  for (const [i, hits] of [900, 905, 700].entries()) await save(`2026-03-0${i + 1}`, createDayRequest(hits));
  expect(await show('', { accept: 'text/plain' })).toMatch(/last run is worse.*2026-03-03, accuracy is 0\.7/is);
});

test.for(reference)(
  'the test agrees with statsmodels and SciPy, case %#',
  ({ values, variances, weights, ...expected }) => {
    const between = estimateBetweenVariance(
      values.map((value, i) => ({ value, variance: variances[i], weight: weights[i] })),
    );
    expect(between).toBeCloseTo(expected.between, 10);
    const toObservation = (value) => ({ value, lower: null, upper: null, confidence: 0.95, weight: 1 });
    expect(
      compareWithEarlierRuns(toObservation(4), values.map(toObservation)).pValue / expected.p_value_of_4,
    ).toBeCloseTo(1, 8);
  },
);

const WEEK = 7 * 86_400_000;
const formatWeek = (week) => new Date(Date.UTC(2026, 0, 5) + week * WEEK).toISOString().slice(0, 10);

async function saveWeeklyRuns(weeklyHits) {
  const client = createMonitoringClient();
  for (const [week, hits] of weeklyHits.entries()) await client.save(formatWeek(week), createDayRequest(hits));
  const getFlags = async (query = '') => getColumn((await client.show(`metric=accuracy&${query}`)).history, 'worse');
  return { ...client, getFlags };
}

test.for([1, 2, 4, 25])('a decline after %i weeks stays flagged for its whole duration', async (weekCount) => {
  const normal = Array.from({ length: weekCount }, (_, week) => 895 + ((week * 7) % 11));
  const declined = Array.from({ length: 30 }, (_, week) => 740 + ((week * 13) % 21));
  const { getFlags, show } = await saveWeeklyRuns([...normal, ...declined]);
  expect(await getFlags()).toEqual([null, ...Array(weekCount - 1).fill(false), ...Array(30).fill(true)]);
  expect(await getFlags('limit=1')).toEqual([true]);
  expect(await show('', { accept: 'text/plain' })).toMatch(/last run is worse/i);
});

test('a decline ends with a recovery, and does not hide the next one', async () => {
  const { getFlags } = await saveWeeklyRuns([900, 905, 895, 500, 500, 902, 898, 800, 700, 600, 800]);
  expect(await getFlags()).toEqual([null, false, false, true, true, false, false, true, true, true, true]);
});

test('a run of a decline that is not significant alone stays flagged', async () => {
  const normal = Array(5).fill(900);
  expect((await (await saveWeeklyRuns([...normal, 882])).getFlags()).at(-1)).toBe(false);
  expect((await (await saveWeeklyRuns([...normal, 870, 882, 895])).getFlags()).slice(5)).toEqual([true, true, false]);
});

test('`reference` fixes the baseline runs, which exposes a slow decline and accepts a new level', async () => {
  const slow = await saveWeeklyRuns(Array.from({ length: 60 }, (_, week) => 900 - week));
  expect(await slow.getFlags()).not.toContain(true);
  const reference = `reference=${formatWeek(0)},${formatWeek(3)}`;
  const { history } = await slow.show(`metric=accuracy&${reference}`);
  expect(getColumn(history, 'reason').slice(0, 5)).toEqual([...Array(4).fill('in_reference'), null]);
  expect(getColumn(history, 'worse').slice(-20)).toEqual(Array(20).fill(true));
  expect(await slow.getFlags(`limit=1&${reference}`)).toEqual([true]);

  const step = await saveWeeklyRuns([900, 900, 750, 755, 748, 752]);
  const flags = await step.getFlags(`reference=${formatWeek(2)},${formatWeek(3)}`);
  expect(flags).toEqual([false, false, null, null, false, false]);
});

test('the last date of `reference` includes its whole day', async () => {
  const { save, show } = createMonitoringClient();
  await save('2026-03-01T18:00Z', createDayRequest(900));
  await save('2026-03-02T00:00Z', createDayRequest(800));
  expect(getColumn((await show('reference=2026-03-01,2026-03-01')).runs, 'worse')).toEqual([true, false]);
});

test.for(['2026-01-05', '2026-02-01,2026-01-05', 'soon,later', '2020-01-01,2020-02-01'])(
  '`reference=%s` is rejected',
  async (reference) => {
    const { show } = await saveWeeklyRuns([900, 900]);
    expect(await show(`reference=${reference}`)).toMatchObject({ status: 422, errors: [{ parameter: 'reference' }] });
  },
);

test('paging changes no flag in an experiment with more runs than one request reads', async () => {
  const { kv, get, getFlags } = await saveWeeklyRuns([900]);
  const [[key, { value, metadata }]] = kv.entries;
  const run = JSON.parse(value);
  const runCount = 3 * MAX_NORM_CANDIDATES;
  for (let week = 1; week < runCount; week++) {
    const accuracy = (week < 100 ? 0.9 : 0.75) + 0.025 * Math.sin(week);
    const metrics = { accuracy: { value: accuracy, lower: accuracy - 0.02, upper: accuracy + 0.02 } };
    const [id, at] = [String(week).padStart(32, '0'), `${formatWeek(week)}T00:00:00.000Z`];
    const stored = JSON.stringify({ ...run, id, at, result: { ...run.result, metrics } });
    kv.entries.set(key.replace(run.id, id), { value: stored, metadata: { ...metadata, at } });
  }
  const listRows = async (limit) =>
    (await fetchAllPages(get, `/v1/experiments/e?metric=accuracy&limit=${limit}`, 'history')).sort((a, b) =>
      a.at.localeCompare(b.at),
    );
  const rows = await listRows(500);
  expect(await listRows(230)).toEqual(rows);
  expect(getColumn(rows.slice(100), 'worse')).toEqual(Array(runCount - 100).fill(true));
  expect(await getFlags('limit=1')).toEqual([true]);
});

test('an A/B run shows its verdict, and is never worse', async () => {
  const { post, show, kv } = createMonitoringClient();
  for (const [week, successes] of [1300, 700].entries()) {
    const summaries = [
      { variant: 'A', n: 10_000, successes: 1000 },
      { variant: 'B', n: 10_000, successes },
    ];
    await post('/v1/ab/analyze', { summaries, experiment: 'e', at: formatWeek(week) });
  }
  kv.expireCaches();
  const { runs, history } = await show('history=true');
  const expected = ['ship', 'do_not_ship'].map((verdict) => ({ verdict, worse: null }));
  expect(history).toMatchObject(expected);
  expect(runs.toReversed()).toMatchObject(expected);
  expect(await show('', { accept: 'text/plain' })).toMatch(/last run: do not ship/i);
});

test('the `better` of the tested run also applies to its baseline runs', async () => {
  const { save, show } = createMonitoringClient();
  const createRequest = (offset, better) => ({
    task: 'scores',
    data: { latency: Array.from({ length: 200 }, (_, row) => offset + (row % 10)) },
    score: 'latency',
    better,
  });
  await save(formatWeek(0), createRequest(100, 'higher'));
  await save(formatWeek(1), createRequest(90, 'lower'));
  expect(getColumn((await show('metric=mean')).history, 'worse')).toEqual([null, false]);
});

test('scores of unknown direction are never flagged, and give a reason', async () => {
  const { save, show } = createMonitoringClient();
  for (const [week, offset] of [100, 10].entries()) {
    const data = { latency: Array.from({ length: 200 }, (_, row) => offset + (row % 10)) };
    await save(formatWeek(week), { task: 'scores', data, score: 'latency' });
  }
  const { runs, history } = await show('metric=mean');
  expect(history.at(-1)).toMatchObject({ worse: null, reason: 'unknown_direction' });
  expect(getColumn(runs, 'worse')).toEqual([null, null]);
});
