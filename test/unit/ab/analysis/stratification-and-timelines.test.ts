// Ramps, strata and timelines give the same result from summaries, rows and events.

import { describe, expect, test } from 'vitest';
import { post } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { listWarningCodes } from '../../../support/values.ts';
import {
  ANALYZE,
  createCountSummaries,
  expectErrorDetail,
  getFirstResult,
  postAnalyze,
  toRecords,
  users,
} from '../support.ts';

const PHASES = { '2026-03-02': [18, 900, 3, 100], '2026-03-09': [100, 500, 100, 500] };
const SPLIT = { '2026-03-02': { A: 9, B: 1 }, '2026-03-09': { A: 1, B: 1 } };
const summaries = Object.entries(PHASES).flatMap(([segment, sizes]) =>
  createCountSummaries(sizes).map((item) => ({ ...item, segment })),
);
const data = summaries
  .flatMap(({ variant, segment, n, successes }) =>
    Array.from({ length: n }, (_, i) => ({
      variant,
      week: segment,
      seen: Date.parse(segment) + (i % 5) * 86_400_000,
      y: Number(i < successes),
    })),
  )
  .map((row, unit) => ({ ...row, unit }));
const events = data.flatMap(({ unit, seen, y }) => (y ? { unit, at: seen + 1000 } : []));
const inputs = {
  summaries: [{ summaries }, 'segment'],
  'rows by a column': [{ data, metrics: 'y', by: 'week' }, 'week'],
  'rows with a column that was not named': [{ data, metrics: 'y' }, 'week'],
  'rows by their time': [{ data, metrics: 'y', unit: 'unit', time: 'seen' }, 'seen'],
  events: [{ exposures: data, events, time: 'seen', metrics: [{ aggregate: 'any' }] }, 'seen'],
};

describe.each(Object.keys(inputs))('a ramp as %s', (input) => {
  const [request, stratify] = inputs[input];

  test('gives no verdict when pooled, even with the right overall split', async () => {
    const { body } = await post(ANALYZE, { ...request, expected_split: { A: 7, B: 3 } });
    const hint = expect.stringContaining(`\`stratify\` to "${stratify}"`);
    // A column that is not declared as `time` may be an outcome, so the response is an error that requires `stratify`.
    expect(body).toMatchObject(
      stratify === 'week' ? { code: 'stratify_required', detail: hint } : { verdict: 'invalid', summary: hint },
    );
  });

  test('weights each phase by its fraction of the units', async () => {
    const response = await postAnalyze({ ...request, stratify, expected_split: SPLIT });
    expectClose(response.results[0], { control_mean: 0.11, diff: 0.005, n_variant: 600 });
    expect(response).toMatchObject({
      verdict: 'inconclusive',
      srm: { p_value: 1 },
      warnings: [],
      expected_split: { B: 0.3 },
    });
    expect(response.summary).toContain(`stratified by ${stratify}`);
  });

  test('has its sample ratio tested in each phase', async () => {
    const swapped = { '2026-03-02': SPLIT['2026-03-09'], '2026-03-09': SPLIT['2026-03-02'] };
    expect((await postAnalyze({ ...request, stratify, expected_split: swapped })).summary).toContain(
      'in the stratum "2026-03-0',
    );
    expect(listWarningCodes(await postAnalyze({ ...request, stratify, expected_split: { A: 7, B: 3 } }))).toEqual([
      'segment_mismatch',
    ]);
  });
});

test('dates of entry are found under any name, also with units, and `merge` pools the rows anyway', async () => {
  const rows = data.map(({ variant, week, y, unit }) => ({ variant, Eintritt: week, y, unit }));
  const request = { data: rows, metrics: 'y', unit: 'unit', expected_split: { A: 7, B: 3 } };
  await expectErrorDetail(ANALYZE, request, 'stratify_required', '"Eintritt"');
  expectClose(await getFirstResult({ ...request, stratify: 'Eintritt' }), { diff: 0.005 });
  expectClose(await getFirstResult({ ...request, merge: true }), { diff: 103 / 600 - 118 / 1400 });
});

test('a segment is stratified as it would be in a separate request', async () => {
  const rows = toRecords(users).map((row, i) => ({ ...row, half: i % 2 }));
  const request = { metrics: [{ column: 'revenue', covariate: 'before' }], stratify: 'half', correction: 'none' };
  const { segments } = await postAnalyze({ ...request, data: rows, by: 'region' });
  const { results } = await postAnalyze({
    ...request,
    data: rows.filter(({ region }) => region === segments[0].segment),
  });
  expectClose(segments.slice(0, 2), results);
});

test('a stratum contributes only to the variants that it contains', async () => {
  const late = [...summaries, { variant: 'C', segment: '2026-03-09', n: 500, successes: 110 }];
  const expected_split = { ...SPLIT, '2026-03-09': { A: 1, B: 1, C: 1 } };
  const response = await postAnalyze({ summaries: late, stratify: 'segment', expected_split });
  expectClose(response.results, [{ diff: 0.004 }, { diff: 0.02, n_control: 500 }]);
  expect(listWarningCodes(response)).toEqual(['thin_strata']);
});

test.each([
  ['missing_parameter', '`stratify`', { summaries, expected_split: SPLIT }],
  ['invalid_parameter', 'lacks the stratum', { summaries, stratify: 'segment', expected_split: { x: { A: 1, B: 1 } } }],
  ['missing_parameter', '`time`', { summaries, timeline: 'day' }],
  ['inconsistent_stratum', 'two strata', { data, unit: 'variant', per: 'row', stratify: 'week', metrics: 'y' }],
])('%s: %s', (code, expectedText, request) => expectErrorDetail(ANALYZE, request, code, expectedText));

describe('a timeline', () => {
  const days = [150, 150, 100, 100].map((successes, day) => ({
    time: `2026-03-0${day + 1}`,
    sizes: [1000, 10_000, 10 * successes, 10_000],
  }));
  const createDatedSummaries = (list) =>
    list.flatMap(({ time, sizes }) => createCountSummaries(sizes).map((item) => ({ ...item, time })));
  const cumulativeDays = days.map(({ time, sizes }, day) => ({
    time,
    sizes: sizes.map((_, i) => days.slice(0, day + 1).reduce((total, item) => total + item.sizes[i], 0)),
  }));

  test('is the same from running totals, daily summaries and rows, and shows a fading lift', async () => {
    const rows = createDatedSummaries(days).flatMap(({ n, successes, ...row }) => [
      { ...row, value: 1, units: successes },
      { ...row, value: 0, units: n - successes },
    ]);
    const totals = await postAnalyze({ summaries: createDatedSummaries(cumulativeDays), cumulative: true });
    const daily = await postAnalyze({ summaries: createDatedSummaries(days), timeline: 'day' });
    const fromRows = await postAnalyze({ data: rows, metrics: 'value', count: 'units', timeline: 'day' });
    for (const { timeline, fading, summary } of [totals, daily, fromRows]) {
      expectClose(timeline, totals.timeline);
      expect(fading).toMatchObject([
        { over: 'entry', lift_early: expect.closeTo(0.5), lift_late: expect.closeTo(0), fades: true },
      ]);
      expect(summary).toContain('the lift fades');
    }
    expectClose(Math.log(totals.fading[0].p_value), Math.log(daily.fading[0].p_value), 0.15);
  });

  test('of a sequential test has the interval of each look', async () => {
    const sequential = { sequential: true, planned_n: 80_000 };
    const { timeline, timeline_intervals } = await postAnalyze({
      summaries: createDatedSummaries(cumulativeDays),
      cumulative: true,
      ...sequential,
    });
    const { diff_lower, p_value } = await getFirstResult({
      summaries: createCountSummaries(cumulativeDays[0].sizes),
      ...sequential,
    });
    expectClose([timeline_intervals, timeline[0]], ['sequential', { diff_lower, p_value }]);
  });
});

test('several covariates count once for a unit with many rows', async () => {
  const metrics = [{ column: 'revenue', covariate: ['before', 'patchy'] }];
  const once = toRecords(users).map((row, id) => ({ ...row, id }));
  const twice = await postAnalyze({ data: [...once, ...once], unit: 'id', aggregate: 'mean', metrics });
  const { diff, p_value } = await getFirstResult({ data: users, metrics });
  expectClose(twice.results[0], { diff, p_value });
  expect(twice.metrics.revenue.theta).toHaveLength(2);
});
