import { expect, test } from 'vitest';
import { formatBounds, formatRounded } from '../../../../src/core/number-format.ts';
import { Random } from '../../../../src/math/random.ts';
import { createAxis } from '../../../../src/report/charts/axis.ts';
import { createConfusionChart } from '../../../../src/report/charts/confusion-matrix.ts';
import { findCliques } from '../../../../src/report/charts/critical-difference.ts';
import { createForestPlot } from '../../../../src/report/charts/forest-plot.ts';
import { createLinePlot } from '../../../../src/report/charts/line-plot.ts';
import { renderReport } from '../../../../src/report/render.ts';
import { post } from '../../../support/api.ts';

const UNIT_AXIS = { include: [0, 1] };

test('an interval is drawn at the positions of its value and bounds', () => {
  const { source } = createForestPlot([
    { ...UNIT_AXIS, marks: [{ name: 'a', value: 0.4, lower: 0.25, upper: 0.9 }] },
  ])();
  expect(source).toContain('x1="25%" x2="90%"');
  expect(source).toContain('cx="40%"');
});

test('a one-sided interval runs to the edge', () => {
  const { source } = createForestPlot([
    { ...UNIT_AXIS, marks: [{ name: 'a', value: 0.4, lower: 0.25, upper: null }] },
  ])();
  expect(source).toContain('ho-dashed" x1="25%" x2="100%"');
});

test('the y axis points up, and a line breaks at a null value', () => {
  const points = [0, 0.5, null, 0.75, 1].map((value, i) => ({ x: i / 4, value }));
  const { source } = createLinePlot({ title: 't', x: UNIT_AXIS, y: UNIT_AXIS, series: [{ points }] })();
  expect(source).toContain('d="M0,100L25,50M75,25L100,0"');
});

test('the bars of a critical-difference diagram are the longest runs within the difference', () => {
  expect(findCliques([1.929, 2, 2.893, 3.143], 1.12)).toEqual([
    [0, 2],
    [2, 3],
  ]);
  expect(findCliques([1, 2, 3], 0.5)).toEqual([]);
});

test('a large confusion matrix is truncated, with a note', () => {
  const classes = Array.from({ length: 300 }, (_, i) => i);
  const { source } = createConfusionChart(
    classes.map(() => classes),
    classes,
  )();
  expect(source.match(/<rect/g)).toHaveLength(40 * 40);
  expect(source).toContain('The first 40 of 300 classes');
});

test('an axis spans values of any magnitude and range, with distinct tick labels', () => {
  const random = new Random(0);
  for (let exponent = -320; exponent <= 308; exponent += 4) {
    for (const spread of [0, 1e-15, 1e-6, 1]) {
      const values = [1, 2, 3].map(() => Math.max(-1.7, Math.min(1.7, 1 + spread * random.normal())) * 10 ** exponent);
      const { toPercent: at, ticks } = createAxis(values);
      const label = JSON.stringify(values);
      expect(
        values.map(at).every((position) => position >= 0 && position <= 100),
        label,
      ).toBe(true);
      expect(new Set(ticks.map(({ text }) => text)).size, label).toBe(ticks.length);
    }
  }
});

test('rounding never displays a number as 0 or 1, or an interval as a point', () => {
  expect([0.999996, 0.00004, 1234567.8, -0.5, 2e-12].map((value) => formatRounded(value))).toEqual([
    '0.999996',
    '4.00e-5',
    '1,234,568',
    '-0.5000',
    '2.00e-12',
  ]);
  expect(formatBounds(1000.21, 1000.43)).toBe('[1,000.21, 1,000.43]');
  expect(formatBounds(-0.00002, 0.3)).toBe('[-2.0e-5, 0.3000]');
});

test("an experiment's page has a panel for each metric, with a dot for each run", () => {
  const history = ['a', 'b', 'c'].flatMap((run, day) =>
    ['mae', 'r2'].map((metric) => ({
      run,
      label: null,
      at: `2026-03-0${day + 1}T00:00:00Z`,
      slice: null,
      worse: null,
      metric,
      value: day,
    })),
  );
  const body = renderReport(
    'html',
    { path: '/v1/experiments/{name}', summary: 'Runs', result: {} },
    { history, runs: [{ at: null }] },
  );
  expect([body.match(/<figure/g).length, body.match(/<circle/g).length]).toEqual([2, 6]);
  expect(body).toContain('>2026-03-02<');
});

test.for([
  ['one row', { task: 'regression', y_true: [1], y_pred: [1], curves: true, by: ['2026-01-01'], period: 'day' }],
  ['one class', { task: 'classification', y_true: [1, 1], y_score: [0.2, 0.9], curves: true, fold: [0, 1] }],
  ['huge values', { task: 'regression', y_true: [1e150, -1e150, 3], y_pred: [-1e150, 1e149, 0], curves: true }],
  ['no intervals', { task: 'clustering', y_true: [0, 0, 1], y_pred: [0, 1, 1], ci: 'none' }],
])('the report renders with %s', async ([, request]) => {
  const { status, body } = await post('/v1/metrics', request, { accept: 'text/html' });
  expect(status).toBe(200);
  expect(body).not.toMatch(/NaN|Infinity|undefined/);
});
