// Defaults that the events reader infers from the values: `as_of`, the join key, the time column and the time zone.
import { TimeUnit, tableFromArrays, tableToIPC, timestamp } from '@uwdata/flechette';
import { describe, expect, test } from 'vitest';
import { findEventsEnd } from '../../../../../src/ab/input/events/default-as-of.ts';
import { post, send } from '../../../../support/api.ts';
import { expectClose } from '../../../../support/expect-close.ts';
import { ANALYZE, expectErrorDetail, postAnalyze } from '../../support.ts';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const START = Date.UTC(2026, 2, 1);
const formatTime = (time) => new Date(time).toISOString();
const getAssumed = ({ assumed }, name) => assumed.find(({ parameter }) => parameter === name)?.value;
const createRandom = (seed) => () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};

/** Users enter over 20 days. Buyers order within `maxDelay` of their exposure, and some order twice. */
function simulateOrders(seed, maxDelay = 5 * DAY) {
  const random = createRandom(seed * 7919);
  const users = Array.from({ length: 1200 }, (_, index) => ({
    user: 5000 + ((index * 7919) % 10_007),
    variant: random() < 0.5 ? 'A' : 'B',
    at: START + Math.floor((index + random()) * (DAY / 60)),
  }));
  const orders = users
    .flatMap(({ user, variant, at }) =>
      Array.from({ length: random() < (variant === 'A' ? 0.3 : 0.45) ? 1 + +(random() < 0.3) : 0 }, () => ({
        user,
        at: at + Math.floor(random() * maxDelay),
      })),
    )
    .sort((a, b) => a.at - b.at);
  return { users, orders };
}

/** The proportion of buyers in each variant, among the users whose window closed by `asOf`. */
function computeRates(users, orders, asOf, days = 7) {
  const [control_mean, variant_mean] = ['A', 'B'].map((name) => {
    const closed = users.filter(({ variant, at }) => variant === name && at + days * DAY <= asOf);
    const hasOrder = ({ user, at }) =>
      orders.some((order) => order.user === user && order.at >= at && order.at < at + days * DAY);
    return closed.filter(hasOrder).length / closed.length;
  });
  return { control_mean, variant_mean };
}

const CONVERTED = { name: 'converted', aggregate: 'any', window_days: 7 };
const formatRows = (rows) => rows.map((row) => ({ ...row, at: formatTime(row.at) }));
const createRequest = (users, orders, metrics = [CONVERTED]) => ({
  exposures: formatRows(users),
  events: formatRows(orders),
  metrics,
});

describe('the default `as_of`', () => {
  const { users, orders: allOrders } = simulateOrders(1);
  const orders = allOrders.filter(({ at }) => at < START + 13 * DAY);
  const end = orders.at(-1).at;

  test('closes windows where an export ends early', async () => {
    const response = await postAnalyze(createRequest(users, orders));
    expectClose(response.results[0], computeRates(users, orders, end));
    expect(response.as_of).toBe(formatTime(end));
  });

  test.each([[[15]], [[19]], [[400]], [[17, 17.5, 9000]]])('ignores outlying events on days %j', async (days) => {
    const metrics = [CONVERTED, { name: 'orders' }];
    const outliers = days.map((day) => ({ user: users[3].user, at: START + day * DAY }));
    const expected = await postAnalyze(createRequest(users, orders, metrics));
    const response = await postAnalyze(createRequest(users, [...outliers, ...orders], metrics));
    expect(response.as_of).toBe(expected.as_of);
    expectClose(response.results, expected.results);
    expect(response.left_out).toContainEqual({ of: 'events', reason: 'after_as_of', metric: null, n: days.length });
  });

  test('is required when many events follow a gap, and the first choice is the last event before the gap', async () => {
    const outliers = Array.from({ length: 12 }, () => ({ user: users[0].user, at: START + 90 * DAY }));
    const request = createRequest(users, [...Array(5).fill(orders).flat(), ...outliers]);
    const [{ parameter, choices }] = (await post(ANALYZE, request)).body.errors;
    expectClose(
      (await postAnalyze({ ...request, [parameter]: choices[0] })).results[0],
      computeRates(users, orders, end),
    );
  });

  test.each([2, 3, 4])(
    'gives the same result as an explicit value, with late crossovers and earlier events (seed %i)',
    async (seed) => {
      const { users, orders } = simulateOrders(seed);
      const random = createRandom(seed);
      const crossovers = users
        .filter(() => random() < 0.05)
        .map(({ user, variant, at }) => ({ user, variant: variant === 'A' ? 'B' : 'A', at: at + 4 * DAY }));
      const events = [...orders, ...orders.map(({ user, at }) => ({ user, at: at - 6 * DAY }))];
      const metrics = [{ ...CONVERTED, covariate_days: 7 }, { name: 'orders' }];
      const exported = events.filter(({ at }) => at < START + 14 * DAY);
      const request = {
        ...createRequest([...crossovers, ...users], exported, metrics),
        unit: 'user',
        timeline: 'week',
      };
      const { assumed, ...response } = await postAnalyze(request);
      expectClose(await postAnalyze({ ...request, as_of: getAssumed({ assumed }, 'as_of') }), response);
      const crossoverCount = crossovers.filter(({ at }) => at <= Date.parse(response.as_of)).length;
      expect(response.left_out[0]).toMatchObject({ reason: 'several_variants', n: crossoverCount });
    },
  );

  test.each([
    ['events that taper off', [90, 80, 40, 9, 3, 1, 0, 1]],
    ['a weekend without events', [50, 50, 50, 50, 50, 0, 0, 40]],
    ['rare events', [1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 0, 1]],
  ])('is the last event of %s', (_, counts) => {
    const days = counts.flatMap((count, day) => (count > 0 ? { day, count, latest: day * DAY } : []));
    expect(findEventsEnd(days)).toEqual({ asOf: (counts.length - 1) * DAY });
  });
});

describe('the join key', () => {
  const { users, orders } = simulateOrders(5);
  const expected = computeRates(users, orders, orders.at(-1).at);
  const addColumns = (getColumns) => {
    const { exposures, events, metrics } = createRequest(users, orders);
    const extend = (rows, table) => rows.map((row, index) => ({ ...getColumns(index, table), ...row }));
    return { exposures: extend(exposures, 0), events: extend(events, 1), metrics };
  };

  test.each([
    ['row numbers', (index) => ({ id: index + 1 })],
    ['a category', (index) => ({ user_id: ['ios', 'web', 'android'][index % 3] })],
    ['a constant', () => ({ customer_id: 'shop' })],
  ])('is inferred despite a column of %s', async (_, getColumns) => {
    const response = await postAnalyze(addColumns(getColumns));
    expect(getAssumed(response, 'unit')).toBe('user');
    expectClose(response.results[0], expected);
  });

  test.each([
    ['row numbers with gaps', (index) => ({ id: 3 * index + (index % 2) })],
    ['keys of the rows', (index, table) => ({ id: `${table}-${(index * 31) % 1201}` })],
  ])('is required when a column holds %s, and is the first choice', async (_, getColumns) => {
    const request = addColumns(getColumns);
    const [{ parameter, choices }] = (await post(ANALYZE, request)).body.errors;
    expect([parameter, choices[0]]).toEqual(['unit', 'user']);
  });

  test('is not the row number when the tables name the unit differently', async () => {
    const request = addColumns((index) => ({ id: index }));
    const events = request.events.map(({ user, ...row }) => ({ ...row, buyer: user }));
    const { body } = await post(ANALYZE, { ...request, events });
    expect(body).toMatchObject({ detail: expect.stringContaining('rename'), errors: [{ parameter: 'unit' }] });
    expect(body.errors[0].choices).not.toContain('id');
  });

  test('and the time column are inferred under any names, with epoch times', async () => {
    const rename = ({ user, at, ...row }) => ({ ...row, 顧客: user, Zeitpunkt: at, days_active: user % 9 });
    const response = await postAnalyze({
      exposures: users.map(rename),
      events: orders.map(rename),
      metrics: [CONVERTED],
    });
    expectClose(response.results[0], expected);
  });
});

describe('times with a zone in one table only', () => {
  const { users, orders } = simulateOrders(6, 9 * HOUR);
  // New York leaves standard time on 8 March 2026, at 07:00 UTC.
  const formatLocal = (time) => formatTime(time - (time < Date.UTC(2026, 2, 8, 7) ? 5 : 4) * HOUR).slice(0, -1);
  const expected = computeRates(users, orders, orders.at(-1).at);
  const inUtc = createRequest(users, orders);
  const request = { ...inUtc, events: orders.map((row) => ({ ...row, at: formatLocal(row.at) })) };

  test('are rejected when events cluster just before the exposure, and `time_zone` gives the correct rates', async () => {
    await expectErrorDetail(ANALYZE, request, 'ambiguous_date', '`time_zone`');
    expectClose((await postAnalyze({ ...request, time_zone: 'America/New_York' })).results[0], expected);
    expect((await postAnalyze({ ...request, time_zone: 'UTC' })).results[0].control_mean).toBeLessThan(0.2);
  });

  test('are detected in Arrow from the time zone of the column type', async () => {
    const encode = (rows, zone) => {
      const columns = Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]);
      const types = { at: timestamp(TimeUnit.MILLISECOND, zone) };
      return new Blob([tableToIPC(tableFromArrays(Object.fromEntries(columns), { types }), {})]);
    };
    const localOrders = orders.map((row) => ({ ...row, at: Date.parse(`${formatLocal(row.at)}Z`) }));
    const analyzeFiles = async (query) => {
      const body = new FormData();
      body.set('metrics', JSON.stringify(CONVERTED));
      body.set('exposures', encode(users, 'UTC'), 'exposures.arrow');
      body.set('events', encode(localOrders), 'events.arrow');
      return (await send(ANALYZE + query, { method: 'POST', body })).body;
    };
    expect((await analyzeFiles('')).errors[0].parameter).toBe('time_zone');
    expectClose((await analyzeFiles('?time_zone=America/New_York')).results[0], expected);
  });

  test('are read as UTC when earlier events are spread evenly', async () => {
    const earlier = users.map(({ user, at }, index) => ({ user, at: at - 1 - (index % 72) * HOUR }));
    const events = [...earlier, ...orders].map((row) => ({ ...row, at: formatTime(row.at).slice(0, -1) }));
    const response = await postAnalyze({ ...inUtc, events });
    expectClose(response.results[0], expected);
    expect(getAssumed(response, 'time_zone')).toBe('UTC');
  });

  test('an unknown or unused `time_zone` is rejected', async () => {
    await expectErrorDetail(ANALYZE, { ...request, time_zone: 'Mars' }, 'invalid_parameter', '"Mars"');
    await expectErrorDetail(ANALYZE, { ...inUtc, time_zone: '+09:00' }, 'conflicting_parameters', 'neither table');
  });
});

describe('`by`', () => {
  const { users: all, orders } = simulateOrders(7);
  // It depends on the variant, and most users lack it.
  const getPlan = ({ variant, user }) => (user % 4 > 0 ? null : variant === 'B' && user % 3 ? 'paid' : 'free');
  const users = all.map((row) => ({ ...row, plan: getPlan(row) }));
  const data = users.map(({ user, variant, plan }) => ({
    user,
    variant,
    plan,
    converted: +orders.some((order) => order.user === user),
  }));
  const missingCount = users.filter(({ variant, plan }) => variant === 'A' && plan === null).length;

  test.each([
    ['rows', { data, metrics: 'converted' }],
    ['rows with units', { data, metrics: 'converted', unit: 'user' }],
    ['rows under `missing`', { data, metrics: 'converted', missing: 'drop' }],
    ['events', createRequest(users, orders, [{ name: 'converted', aggregate: 'any' }])],
  ])('does not change the overall result of %s, and adds the segment (missing)', async (_, request) => {
    const { results, verdict, summary, n, srm } = await postAnalyze(request);
    const response = await postAnalyze({ ...request, by: 'plan' });
    expect(response).toMatchObject({ results, verdict, summary, n, srm, warnings: [{ code: 'segment_mismatch' }] });
    expect(response.segments.map(({ segment }) => segment)).toEqual(['free', 'paid', '(missing)']);
    expect(response.segments[2].n_control).toBe(missingCount);
  });
});
