// Totals and periods among summaries are found by their values, under any label.
import { expect, test } from 'vitest';
import { post } from '../../../../support/api.ts';
import { ANALYZE, createCountSummaries, expectErrorDetail, postAnalyze } from '../../support.ts';

const createRequest = (column, parts) => ({
  input: 'summaries',
  data: parts.flatMap(([value, sizes]) => createCountSummaries(sizes).map((item) => ({ ...item, [column]: value }))),
});
const [IOS, WEB, BOTH] = [
  [200, 4000, 230, 4000],
  [300, 6000, 320, 6000],
  [500, 10_000, 550, 10_000],
];
const createSegments = (...last) => createRequest('segment', [['ios', IOS], ['web', WEB], ...last]);

/** Applies the first choice of each error until the request succeeds. */
async function retryWithFirstChoices(request) {
  const { status, body } = await post(ANALYZE, request);
  if (status === 200) return body;
  const [{ parameter, choices }] = body.errors;
  expect(request).not.toHaveProperty(parameter);
  return retryWithFirstChoices({ ...request, [parameter]: choices[0] });
}

test.each(['all', 'Gesamt', '合計', null])('the total %j is not added to its parts', async (label) => {
  expect((await retryWithFirstChoices(createSegments([label, BOTH]))).n).toBe(20_000);
});

test('summaries without a segment form the segment (missing)', async () => {
  const { n, segments } = await postAnalyze({ ...createSegments([null, [700, 15_000, 800, 15_000]]), by: 'segment' });
  expect([n, ...segments.map(({ segment }) => segment)]).toEqual([50_000, 'ios', 'web', '(missing)']);
});

test('a ROLLUP total is rejected when other rows also have a null segment', () =>
  expectErrorDetail(
    ANALYZE,
    createSegments([null, [10, 100, 12, 100]], [null, [510, 10_100, 562, 10_100]]),
    'inconsistent_summaries',
    'total',
  ));

test('a total of overlapping segments requires `total_segment`, which accepts any label', async () => {
  const overall = [450, 9000, 500, 9000];
  await expectErrorDetail(ANALYZE, createSegments(['Total', overall]), 'merge_required', '`total_segment`');
  expect((await retryWithFirstChoices(createSegments(['Total', overall]))).n).toBe(18_000);
  expect((await postAnalyze({ ...createSegments(['Alle', overall]), total_segment: 'Alle' })).n).toBe(18_000);
  expect((await postAnalyze({ ...createSegments(['Total', overall]), merge: true })).n).toBe(38_000);
});

test('a variant that is the sum of the others is rejected unless `expected_split` includes it', async () => {
  const summaries = [...createCountSummaries([100, 1000, 130, 1000]), { variant: 'Summe', successes: 230, n: 2000 }];
  await expectErrorDetail(ANALYZE, { summaries }, 'inconsistent_summaries', '"Summe"');
  expect((await postAnalyze({ summaries, control: 'A', expected_split: { A: 1, B: 1, Summe: 2 } })).n).toBe(4000);
});

const createRunningTotals = (column, labels) =>
  createRequest(
    column,
    labels.map((label, index) => [label, [100, 1000, 112, 1000].map((count) => count * (index + 1))]),
  );

test.each([
  ['segment', ['Woche 9', 'Woche 10']],
  ['segment', ['第1週', '第2週']],
  ['Tag', [1, 2, 3]],
  ['day', [1, 2, 3]],
])('running totals by %s %j give the last period', async (column, labels) => {
  expect((await retryWithFirstChoices(createRunningTotals(column, labels))).n).toBe(2000 * labels.length);
});

test('`date_order` is required when it affects the order of the dates', async () => {
  const request = { ...createRunningTotals('date', ['02/03/2026', '01/04/2026']), cumulative: true };
  await expectErrorDetail(ANALYZE, request, 'ambiguous_date', 'date_order');
  expect((await postAnalyze({ ...request, date_order: 'dmy' })).n).toBe(4000);
  expect(
    (await postAnalyze({ ...createRunningTotals('date', ['01/03/2026', '02/03/2026']), cumulative: true })).n,
  ).toBe(4000);
});
