// Triggers every diagnostic, applies its first hint, and checks the result against a value known by arithmetic.
import { afterEach, expect, test, vi } from 'vitest';
import { DIAGNOSTICS } from '../../../src/diagnostics/registry.ts';
import { post, postOk } from '../../support/api.ts';
import { createRows } from './support.ts';

const AB = '/v1/ab/analyze';
const METRICS = '/v1/metrics';

const getVariant = (user) => (user % 2 ? 'new' : 'control');
/** 40 users. The control's revenue alternates between 1 and 3, and so has the mean 2. */
const users = createRows(40, (user) => ({ variant: getVariant(user), revenue: 1 + (user % 4) }));
const userRows = users.flatMap((row, user) => createRows(3, () => ({ ...row, login: `k${user}` })));
const rowsRequest = { data: users, metrics: ['revenue'] };
const expectControl = (n_control, control_mean) => ({
  results: [{ n_control, control_mean: expect.closeTo(control_mean, 9) }],
});
const expectMetric = (name, value) => ({ metrics: { [name]: { value: expect.closeTo(value, 9) } } });

const exposures = createRows(80, (user) => ({
  user: `u${user}`,
  variant: getVariant(user),
  time: '2026-03-01T12:00:00Z',
}));
const createOrders = (time, event = 'order') =>
  createRows(80, (user) => (user % 4 < 2 ? { user: `u${user}`, time, event } : []));
/** Half of the users order once. */
const eventsRequest = {
  exposures,
  events: createOrders('2026-03-01T15:00:00Z'),
  unit: 'user',
  metrics: [{ name: 'orders', aggregate: 'count', where: { event: 'order' } }],
};
const withFilter = (event) => ({ metrics: [{ name: 'orders', aggregate: 'count', where: { event } }] });

const sales = createRows(30, (index) => ({ y_true: 101 + 7 * index, y_pred: 103 + 7 * index }));
const durations = createRows(40, (user) => ({
  login: `k${user}`,
  variant: getVariant(user),
  days: user % 4 < 2 ? 5 : 40,
  left: +(user % 4 < 2),
}));

/** Half of the users leave within the horizon; `getState` gives the value of `event`. */
const createRetentionRequest = (getState, event_value) => ({
  data: durations.map(({ variant, days, left }, user) => ({ variant, days, state: getState(left, user) })),
  metrics: [{ duration: 'days', event: 'state', horizon: 30, event_value }],
});
const getStateName = (left) => (left ? 'Gone' : 'Active');

/** `advice` holds the changes that the error suggests first; as a function, it receives the error's first choice. */
const cases = [
  {
    code: 'total_row',
    path: METRICS,
    request: { task: 'regression', metrics: ['mae'], data: [...sales, { y_true: 6075, y_pred: 6135 }] },
    advice: { data: sales },
    expected: { n: 30, ...expectMetric('mae', 2) },
  },
  {
    code: 'several_experiments',
    request: {
      ...rowsRequest,
      data: ['a', 'b'].flatMap((id, shift) =>
        users.map((row) => ({ ...row, revenue: row.revenue + shift, experiment_id: id })),
      ),
    },
    advice: rowsRequest,
    expected: expectControl(20, 2),
  },
  {
    code: 'count_required',
    request: { data: { variant: ['control', 'new'], Besucher: [1000, 1100], orders: [100, 130] }, metrics: ['orders'] },
    advice: (n) => ({ input: 'summaries', n, successes: 'orders', metrics: undefined }),
    expected: expectControl(1000, 0.1),
  },
  {
    code: 'count_required',
    path: METRICS,
    request: {
      task: 'classification',
      metrics: ['accuracy'],
      data: { y_true: [0, 0, 1, 1], y_pred: [0, 1, 0, 1], Anzahl: [60, 5, 15, 120] },
    },
    advice: (count) => ({ count }),
    expected: { n: 200, ...expectMetric('accuracy', 0.9) },
  },
  {
    code: 'unit_required',
    request: { ...rowsRequest, data: userRows },
    advice: (unit) => ({ unit, per: 'row' }),
    expected: expectControl(20, 2),
  },
  {
    code: 'group_required',
    path: METRICS,
    request: {
      task: 'classification',
      metrics: ['accuracy'],
      data: createRows(120, (index) => ({ y_true: index % 2, y_pred: +(index % 4 > 0), Bild: `k${index % 40}` })),
    },
    advice: (group) => ({ group }),
    expected: expectMetric('accuracy', 0.75),
  },
  {
    code: 'missing_values',
    request: { ...rowsRequest, data: [{ ...users[0], variant: null }, ...users.slice(1)] },
    advice: rowsRequest,
    expected: expectControl(20, 2),
  },
  {
    code: 'invalid_count',
    request: { ...rowsRequest, data: users.map((row) => ({ ...row, k: 1.5 })), count: 'k' },
    advice: { data: users.map((row) => ({ ...row, k: 3 })) },
    expected: expectControl(60, 2),
  },
  {
    code: 'missing_values',
    request: {
      ...rowsRequest,
      data: users.map((row) => ({ ...row, revenue: row.revenue === 1 ? null : row.revenue })),
    },
    advice: { missing: 'zero' },
    expected: expectControl(20, 1.5),
  },
  {
    code: 'unmatched_ids',
    request: { ...eventsRequest, events: eventsRequest.events.map((row) => ({ ...row, user: `x${row.user}` })) },
    advice: eventsRequest,
    expected: expectControl(40, 0.5),
  },
  {
    code: 'no_rows',
    request: { ...rowsRequest, data: users.map((row) => ({ ...row, k: 0 })), count: 'k' },
    advice: { data: users.map((row) => ({ ...row, k: 1 })) },
    expected: expectControl(20, 2),
  },
  {
    code: 'inconsistent_stratum',
    request: {
      ...rowsRequest,
      data: userRows.map((row, index) => ({ ...row, plan: index % 3 })),
      unit: 'login',
      per: 'row',
      stratify: 'plan',
    },
    advice: { data: userRows.map((row, index) => ({ ...row, plan: +(index < 60) })) },
    expected: expectControl(20, 2),
  },
  {
    // The variant gets 10% of the first day and 50% of the second; it has no effect on either.
    code: 'stratify_required',
    request: {
      ...rowsRequest,
      expected_split: { control: 0.7, new: 0.3 },
      data: createRows(2000, (user) => ({
        day: user < 1000 ? '2026-03-01' : '2026-03-02',
        variant: user % 10 < (user < 1000 ? 1 : 5) ? 'new' : 'control',
        revenue: (user < 1000 ? 1 : 5) + (Math.floor(user / 10) % 2),
      })),
    },
    advice: (stratify) => ({ stratify }),
    expected: { results: [{ diff: expect.closeTo(0, 9) }] },
  },
  {
    code: 'conflicting_parameters',
    request: {
      data: [...durations, ...durations],
      unit: 'login',
      metrics: [{ duration: 'days', event: 'left', horizon: 30 }],
    },
    advice: { data: durations },
    expected: expectControl(20, 0.5),
  },
  {
    code: 'per_required',
    request: {
      ...rowsRequest,
      data: userRows.map((row, index) => ({ ...row, revenue: row.revenue + (index % 3) })),
      unit: 'login',
    },
    advice: (per) => ({ per }),
    expected: expectControl(20, 9),
  },
  {
    code: 'aggregate_required',
    request: { ...rowsRequest, data: userRows, unit: 'login', per: 'unit' },
    advice: (aggregate) => ({ aggregate }),
    expected: expectControl(20, 2),
  },
  {
    code: 'missing_parameter',
    request: {
      ...eventsRequest,
      events: [
        ...eventsRequest.events,
        ...createRows(40, () => createOrders('2026-03-01T15:00:00Z', 'view')),
        ...createOrders('2027-03-01T15:00:00Z').slice(0, 12),
      ],
    },
    advice: (as_of) => ({ as_of }),
    expected: expectControl(40, 0.5),
  },
  {
    code: 'ambiguous_date',
    request: { ...eventsRequest, events: [...createOrders('2026-03-01'), ...createOrders('2026-03-02', 'view')] },
    advice: eventsRequest,
    expected: expectControl(40, 0.5),
  },
  {
    code: 'ambiguous_date',
    request: {
      ...eventsRequest,
      events: [...createOrders('2026-03-01 08:00:00'), ...createOrders('2026-03-02 08:00:00', 'view')],
    },
    advice: { time_zone: 'America/New_York' },
    expected: expectControl(40, 0.5),
  },
  {
    code: 'unknown_label',
    request: { ...eventsRequest, ...withFilter('ordr') },
    advice: withFilter,
    expected: expectControl(40, 0.5),
  },
  {
    code: 'ambiguous_labels',
    request: { ...eventsRequest, events: [...eventsRequest.events, ...createOrders('2026-03-01T15:00:00Z', 'Order')] },
    advice: withFilter,
    expected: expectControl(40, 1),
  },
  {
    code: 'cap_too_low',
    request: {
      data: createRows(400, (user) => ({ variant: getVariant(user), revenue: user < 20 ? 10 : 0 })),
      metrics: [{ column: 'revenue', winsorize: 0.9 }],
    },
    advice: (ignore_zeros) => ({ metrics: [{ column: 'revenue', winsorize: 0.9, ignore_zeros }] }),
    expected: expectControl(200, 0.5),
  },
  {
    code: 'missing_values',
    request: createRetentionRequest((left, user) => (user < 4 ? 'NA' : getStateName(left)), 'Gone'),
    advice: {
      ...createRetentionRequest((left, user) => (user < 4 ? '' : getStateName(left)), 'Gone'),
      missing: 'drop',
    },
    expected: expectControl(18, 0.5),
  },
  {
    code: 'unknown_label',
    request: createRetentionRequest(getStateName, 'Left'),
    advice: (value) => createRetentionRequest(getStateName, value),
    expected: expectControl(20, 0.5),
  },
  {
    code: 'ambiguous_labels',
    request: createRetentionRequest((left, user) => (user === 0 ? 'gone' : getStateName(left)), 'Gone'),
    advice: createRetentionRequest(getStateName, 'Gone'),
    expected: expectControl(20, 0.5),
  },
  {
    code: 'event_value_required',
    request: createRetentionRequest((left) => 1 + left),
    advice: (value) => createRetentionRequest((left) => 1 + left, value),
    expected: expectControl(20, 0.5),
  },
  {
    code: 'score_order_required',
    path: METRICS,
    request: {
      task: 'ranking',
      query: 'query',
      metrics: ['mrr'],
      data: createRows(100, (index) => ({
        query: Math.floor(index / 5),
        y_true: +(index % 5 === 0),
        y_score: index % 5,
      })),
    },
    advice: (score_order) => ({ score_order }),
    expected: expectMetric('mrr', 1),
  },
  {
    code: 'unmatched_ids',
    path: METRICS,
    request: {
      task: 'ranking',
      metrics: ['mrr'],
      data: createRows(10, (query) => ({ relevant: [`d${query}`], retrieved: ['x#0', `d${query}#0`] })),
    },
    advice: { data: createRows(10, (query) => ({ relevant: [`d${query}`], retrieved: ['x', `d${query}`] })) },
    expected: expectMetric('mrr', 0.5),
  },
  {
    code: 'ambiguous_labels',
    path: METRICS,
    request: {
      task: 'agreement',
      metrics: ['percent_agreement'],
      raters: ['a', 'b', 'c'],
      data: { a: [1, 2, 3], b: [1, 2, 3], c: [1, 'skip', 3] },
    },
    advice: (ignore_label) => ({ ignore_label }),
    expected: expectMetric('percent_agreement', 1),
  },
];

const diagnostics = Object.values(DIAGNOSTICS).flat();

afterEach(() => vi.restoreAllMocks());

test.each(cases)(
  'the first hint of $code gives the correct result (%#)',
  async ({ code, path = AB, request, advice, expected }) => {
    const { body } = await post(path, request);
    expect(body.code, body.detail).toBe(code);
    const changes = typeof advice === 'function' ? advice(body.errors[0].choices[0]) : advice;
    expect(await postOk(path, { ...request, ...changes })).toMatchObject(expected);
  },
);

test('the cases trigger every diagnostic in the list', async () => {
  const spies = diagnostics.map((diagnostic) => vi.spyOn(diagnostic, 'check'));
  for (const { path = AB, request } of cases) await post(path, request);
  const untriggered = diagnostics.filter((_, index) => !spies[index].mock.results.some(({ value }) => value));
  // The row reader applies the rule for totals itself, so that it can name the row; that entry serves SQL profiles.
  expect(untriggered.map(({ code }) => code)).toEqual(['total_row']);
});
