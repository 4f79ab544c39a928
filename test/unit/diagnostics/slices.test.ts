// `by` adds slices and never changes the overall result.
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { operations } from '../../../src/operations/index.ts';
import { postOk } from '../../support/api.ts';
import { createRows } from './support.ts';

/** Rows of one `item` share their slice columns, each of which is missing in about a third of the items. */
function drawRows(seed) {
  const random = new Random(seed);
  const drawOrMissing = (value) => (random.below(3) ? value : null);
  return createRows(120, (item) => {
    const sliceColumns = {
      region: drawOrMissing('NSEW'[random.below(4)]),
      plan: drawOrMissing(random.below(2)),
      date: drawOrMissing(`2026-03-${10 + random.below(18)}`),
    };
    return createRows(2, () => ({
      ...sliceColumns,
      item,
      variant: 'AB'[item % 2],
      label: random.below(2),
      quantity: random.normal(),
      a: random.below(30) ? random.below(1000) / 1000 : null,
      b: random.below(1000) / 1000,
    }));
  });
}

const requests = [
  [
    '/v1/metrics',
    ['n', 'n_dropped', 'metrics'],
    { task: 'classification', y_true: 'label', y_score: 'a', group: 'item' },
  ],
  [
    '/v1/metrics',
    ['n', 'n_dropped', 'metrics'],
    { task: 'regression', y_true: 'quantity', y_pred: 'a', ci: 'percentile', n_resamples: 100 },
  ],
  ['/v1/metrics', ['n', 'metrics'], { task: 'scores', score: 'a', id: 'item', repeats: true, better: 'higher' }],
  [
    '/v1/metrics',
    ['n', 'metrics'],
    { task: 'ranking', query: 'item', y_true: 'label', y_score: 'b', score_order: 'descending' },
  ],
  ['/v1/compare', ['n', 'models', 'comparisons'], { task: 'regression', y_true: 'quantity', models: ['a', 'b'] }],
  ['/v1/ab/analyze', ['verdict', 'results'], { metrics: ['a'], better: 'higher', independent_rows: true }],
  ['/v1/ab/analyze', ['verdict', 'results'], { metrics: ['a'], better: 'higher', unit: 'item', per: 'row' }],
];

test('the requests cover every operation that takes `by`', () => {
  const paths = operations.filter(({ parameters }) => 'by' in parameters).map(({ path }) => path);
  expect(new Set(requests.map(([path]) => path))).toEqual(new Set(paths));
});

describe.each([1, 2, 3])('seed %i', (seed) => {
  test.each(requests)('`by` leaves the overall result of %s unchanged (%#)', async (path, keys, parameters) => {
    const request = { ...parameters, data: drawRows(seed), missing: 'drop' };
    const expected = await postOk(path, request);
    const slicings = [{ by: 'region' }, { by: ['region', 'plan'] }];
    if (path !== '/v1/ab/analyze') slicings.push({ by: 'date', period: 'week' });
    for (const slicing of slicings) {
      const result = await postOk(path, { ...request, ...slicing });
      for (const key of keys) expect(result[key], key).toEqual(expected[key]);
      expect((result.slices ?? result.segments).map((row) => row.slice ?? row.segment)).toContain('(missing)');
    }
  });
});

test('rows without a value form a slice, or a set of `between`, without `missing`', async () => {
  const data = drawRows(4);
  const missingCount = data.filter(({ region }) => region === null).length;
  const request = { task: 'regression', y_true: 'quantity', y_pred: 'b', metrics: ['mae'], data };
  expect((await postOk('/v1/metrics', { ...request, by: 'region' })).slices.at(-1)).toMatchObject({
    slice: '(missing)',
    n: missingCount,
  });
  const { models } = await postOk('/v1/compare', { ...request, between: 'region' });
  expect(models).toContainEqual(expect.objectContaining({ model: '(missing)', n: missingCount }));
});

test('a slice whose metric is undefined makes a disparity gate inconclusive', async () => {
  const defined = createRows(400, (index) => ({ y_true: 1, y_pred: 1, region: index % 2 }));
  const gates = [{ metric: 'recall', max_disparity: 0.1 }];
  const request = { task: 'classification', classes: [0, 1], by: 'region', gates };
  expect(await postOk('/v1/metrics', { ...request, data: defined })).toMatchObject({ passed: true });
  const data = [...defined, { y_true: 0, y_pred: 0, region: 2 }];
  expect(await postOk('/v1/metrics', { ...request, data })).toMatchObject({
    passed: false,
    gates: [{ status: 'inconclusive', reason: 'no_positives' }],
  });
});
