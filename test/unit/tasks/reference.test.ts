import { describe, expect, test } from 'vitest';
import { metricCatalog } from '../../../src/tasks/registry.ts';
import calibration from '../../reference/calibration.json';
import fairness from '../../reference/fairness.json';
import reference from '../../reference/metrics.json';
import { postOk } from '../../support/api.ts';

const files = import.meta.glob('../../reference/{metrics,evals,agreement,tasks}.json', { eager: true });
const cases = Object.values(files).flatMap((file) => file.cases);

test('every metric has a reference value', () => {
  const withIntervals = [...calibration, ...fairness.cases].map(({ metrics }) => ({ values: metrics }));
  const covered = new Set([...cases, ...withIntervals].flatMap(({ values }) => Object.keys(values)));
  expect(metricCatalog.map(({ name }) => name).filter((name) => !covered.has(name))).toEqual([]);
});

describe.each(cases.map((item, i) => ({ ...item, title: `${item.request.task} ${i}` })))(
  '$title',
  ({ request, values }) => {
    test('the values match the reference', async () => {
      const { metrics } = await postOk('/v1/metrics', { ...request, metrics: Object.keys(values) });
      for (const [name, expected] of Object.entries(values)) {
        expect(Math.abs(metrics[name].value - expected), name).toBeLessThanOrEqual(2e-8 * Math.abs(expected) + 1e-15);
      }
    });
  },
);

test.each(reference.wilson)(
  "accuracy of %i in %i has Wilson's interval at %f",
  async (hits, n, confidence, lower, upper) => {
    const request = { task: 'classification', y_true: [1, 1], y_pred: [1, 0], count: [hits, n - hits], confidence };
    const { accuracy } = (await postOk('/v1/metrics', { ...request, ci: 'standard' })).metrics;
    expect(accuracy.method).toBe('wilson');
    expect(Math.abs(accuracy.lower - lower)).toBeLessThanOrEqual(1e-9 * lower + 1e-16);
    expect(Math.abs(accuracy.upper - upper)).toBeLessThanOrEqual(1e-9 * upper);
  },
);
