import { describe, expect, test } from 'vitest';
import { post } from '../../support/api.ts';
import { CSV_HEADERS, formatCsv } from './support.ts';

describe('a short table', () => {
  const createTable = (rows) =>
    rows.map(([shop, y_true, y_pred, ...others]) => ({
      shop,
      y_true,
      y_pred,
      ...(others.length ? { visits: others[0], cost: others[1] } : {}),
    }));
  const postTable = async (rows) =>
    (await post('/v1/metrics?task=regression&metrics=mae', formatCsv(createTable(rows)), CSV_HEADERS)).body;
  const sales = [
    ['a', 412, 398],
    ['b', 977, 1020],
    ['c', 153, 181],
    ['d', 640, 602],
    ['e', 731, 755],
  ];
  const returns = [
    ['a', 1, 0, 412, 31.5],
    ['b', 2, 2, 977, 12.25],
    ['c', 0, 1, 153, 48.1],
    ['d', 1, 1, 640, 20.4],
    ['e', 3, 2, 731, 9.99],
  ];
  const profits = [
    ['a', 412.5, 398.1],
    ['b', -977.2, -920.3],
    ['c', 153.9, 181.7],
    ['d', 640.4, 602.2],
    ['e', -31.3, -55.6],
  ];

  test.each([
    ['means in the first row', sales, [['平均', 582.6, 591.2], ...sales], 0],
    ['sums and then means', sales, [...sales, ['Итого', 2913, 2956], ['Среднее', 582.6, 591.2]], 5],
    ['means and then sums', sales, [...sales, ['Mittel', 582.6, 591.2], ['', 2913, 2956]], 5],
    ['small sums that unread columns confirm', returns, [...returns, ['合計', 7, 6, 2913, 122.24]], 5],
    ['means beside unread sums', returns, [...returns, ['', 1.4, 1.2, 2913, 122.24]], 5],
    ['sums of both signs', profits, [...profits, ['Razem', 198.3, 206.1]], 5],
  ])('is refused for %s, and answered without them', async (_, cleanRows, rows, row) => {
    expect(await postTable(rows)).toMatchObject({ code: 'total_row', errors: [{ row }] });
    expect((await postTable(cleanRows)).n).toBe(5);
  });
});

describe('a total segment under an unlisted name', () => {
  const devices = [
    ['A', 'pc', 1013, 101],
    ['A', 'mobile', 2104, 152],
    ['B', 'pc', 1027, 123],
    ['B', 'mobile', 2081, 174],
  ];
  const tenures = [
    ['A', 'new', 1500, 130],
    ['A', 'old', 1617, 123],
    ['B', 'new', 1490, 140],
    ['B', 'old', 1618, 157],
  ];
  const totals = [
    ['A', '合計', 3117, 253],
    ['B', '合計', 3108, 297],
  ];
  const analyzeSummaries = async (rows, parameters = {}) => {
    const summaries = rows.map(([variant, segment, n, successes]) => ({
      variant,
      segment,
      metric: 'conversion',
      n,
      successes,
    }));
    return (await post('/v1/ab/analyze', { summaries, control: 'A', ...parameters })).body;
  };

  test.each([
    ['`stratify`', devices, { stratify: 'segment' }],
    ['`cumulative: false`', devices, { cumulative: false }],
    ['two breakdowns', [...devices, ...tenures], {}],
    ['a single part', totals.map((row) => row.with(1, 'pc')), {}],
  ])('is not added to its parts with %s', async (_, parts, parameters) => {
    const rows = [...parts, ...totals];
    expect(await analyzeSummaries(rows, parameters)).toMatchObject({
      code: 'merge_required',
      errors: [{ parameter: 'merge' }],
    });
    expect((await analyzeSummaries(rows, { ...parameters, merge: false })).results[0].n_control).toBe(3117);
  });

  test('does not hide a grand total', async () => {
    const response = await analyzeSummaries([...devices, ...totals, ['総計', '合計', 6225, 550]]);
    expect(response.code).toBe('inconsistent_summaries');
  });

  test('is not seen in two large segments of nearly equal size', async () => {
    const rows = [
      ['A', 'x', 1_000_213, 50_011],
      ['A', 'y', 1_000_007, 50_032],
      ['B', 'x', 999_871, 51_003],
      ['B', 'y', 1_000_119, 51_021],
    ];
    expect((await analyzeSummaries(rows)).results[0].n_control).toBe(2_000_220);
  });
});

test('a multiple of a repeated price is not a total', async () => {
  const data = { y_true: [1, 2, 4, 8], y_pred: [2, 4, 5, 6], price: [129.99, 129.99, 259.98, 259.98] };
  const { body } = await post('/v1/metrics', { task: 'regression', metrics: ['mae'], data });
  expect(body.metrics.mae.value).toBe(1.5);
});
