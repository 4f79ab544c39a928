// Properties of values and intervals, for every metric of every task, on one small sample of each population.
import { describe, expect, test } from 'vitest';
import { listPopulationMetrics } from '../../../scripts/simulations/intervals/coverage.ts';
import { populationsByTask } from '../../../scripts/simulations/intervals/populations.ts';
import { createContext } from '../../../src/core/context.ts';
import { CostBudget } from '../../../src/core/resources/cost-budget.ts';
import { unlimited } from '../../../src/core/resources/limits.ts';
import { Random } from '../../../src/math/random.ts';
import { estimateMetrics } from '../../../src/metric-engine/estimate.ts';
import { measureMetrics } from '../../../src/metric-engine/measure.ts';
import { postOk } from '../../support/api.ts';

const CLOSED_FORMS = ['auto', 'standard'];

const samples = Object.entries(populationsByTask).flatMap(([task, populations]) =>
  populations.map((population) => {
    const draw = (seed) => population.draw(new Random(seed), population.sizes?.[0] ?? 48);
    return { task, name: population.name, draw, ...listPopulationMetrics(population) };
  }),
);

const computeEstimates = (view, { metrics, options }, ci) =>
  estimateMetrics(
    [{ view }],
    metrics,
    options,
    { ci, confidence: 0.95, n_resamples: 60, seed: 0 },
    createContext(unlimited),
  )[0];

const isNear = (a, b, tolerance) =>
  a === b || (a !== null && b !== null && Math.abs(a - b) <= tolerance * (1 + Math.abs(b)));

function expectBounds(actual, expected, transform, name) {
  for (const side of ['lower', 'upper']) {
    const bound = expected[side] === null ? null : transform(expected[side]);
    expect(isNear(actual[side], bound, 1e-6), `${name}.${side} is ${actual[side]}, not ${bound}`).toBe(true);
  }
}

/** Returns the view with `change` applied to every numeric column. */
function transformView({ sample, design }, change) {
  const item = (field) =>
    field instanceof Float64Array ? field.map(change) : Array.isArray(field) ? field.map(item) : field;
  return { design, sample: Object.fromEntries(Object.entries(sample).map(([key, field]) => [key, item(field)])) };
}

describe.each(samples)('$task, $name', (sample) => {
  const { metrics, options } = sample;
  const view = sample.draw(1);
  const forEachMeasurement = (measured, chosen, check) =>
    measureMetrics([measured], chosen, options, new CostBudget(), ([measurements]) => measurements.map(check));

  test('a value is within its range before clamping', () => {
    forEachMeasurement(view, metrics, ({ metric, view: summarized, range: [min, max] }) => {
      const value = metric.value(summarized.summary, options);
      if (typeof value === 'number') expect(value >= min - 1e-12 && value <= max + 1e-12, metric.name).toBe(true);
    });
  });

  test('a higher confidence gives a wider interval', () => {
    forEachMeasurement(view, metrics, (item) => {
      if (typeof item.value === 'string') return;
      const [inner, outer] = [item.bounds(0.2), item.bounds(0.01)];
      if (typeof inner === 'string' || typeof outer === 'string') return;
      expect(outer[0] <= inner[0] && inner[1] <= outer[1], item.metric.name).toBe(true);
    });
  });

  test.each(CLOSED_FORMS)('metrics with equal values have equal %s intervals', (ci) => {
    // With these options, some parameterized metrics equal other metrics.
    const equivalentOptions = { metrics, options: { ...options, beta: 1, k: 1 } };
    const draws = [1, 2, 3, 4, 5, 6].map((seed) => computeEstimates(sample.draw(seed), equivalentOptions, ci));
    const hasVariation = (i) => new Set(draws.map((draw) => draw[i].value?.toFixed(9))).size > 3;
    metrics.forEach(({ name }, i) => {
      const first = metrics.findIndex((_, j) => draws.every((draw) => isNear(draw[i].value, draw[j].value, 1e-12)));
      if (hasVariation(i)) expectBounds(draws[0][i], draws[0][first], Number, `${name} as ${metrics[first].name}`);
    });
  });

  test('the influence of a smooth metric is its derivative', () => {
    const random = new Random(1);
    // The influence of `ami` holds the expected mutual information constant, and the silhouette is not differentiable
    // at a weight of 1.
    const smooth = metrics.filter(
      ({ isNonSmooth: rough, interval, name }) => !rough && interval.name !== 'none' && name !== 'ami',
    );
    const design = { ...view.design, weight: new Float64Array(view.design.rows).fill(2) };
    forEachMeasurement({ ...view, design }, smooth, (measurement) => {
      if (typeof measurement.value === 'string') return;
      const { summarizer, weights } = measurement.view;
      const direction = weights.map((weight) => weight * random.normal());
      const excess = direction.reduce((a, b) => a + b) / weights.reduce((a, b) => a + b);
      const step = direction.map((item, bin) => item - excess * weights[bin]);
      const evaluateAt = (size) =>
        measurement.computeValue(summarizer.summarize(weights.map((weight, bin) => weight + size * step[bin])));
      const predicted = measurement.influence().reduce((total, slope, bin) => total + slope * step[bin], 0);
      expect(isNear((evaluateAt(1e-5) - evaluateAt(-1e-5)) / 2e-5, predicted, 1e-6), measurement.metric.name).toBe(
        true,
      );
    });
  });
});

test.each([
  ['rescaling', (x) => 1000 * x, [(x) => x, (x) => 1000 * x, (x) => 1e6 * x]],
  ['a shift', (x) => x + 100, [(x) => x, (x) => x + 100]],
])('%s transforms an interval as it transforms the value', (_, change, transforms) => {
  const checkedNames = new Set();
  // Probabilities have no unit.
  for (const sample of samples.filter(({ draw }) => !draw(1).sample.probabilities)) {
    const view = sample.draw(1);
    for (const ci of CLOSED_FORMS) {
      const [before, after] = [view, transformView(view, change)].map((item) => computeEstimates(item, sample, ci));
      sample.metrics.forEach(({ name }, i) => {
        const transform = transforms.find(
          (item) => before[i].value && isNear(after[i].value, item(before[i].value), 1e-9),
        );
        if (!transform || before[i].method !== after[i].method || before[i].value === 1) return;
        expectBounds(after[i], before[i], transform, `${name} in ${sample.name}`);
        checkedNames.add(name);
      });
    }
  }
  const expected = ['mae', 'rmse', 'r2', 'pearson', 'median_ae', 'silhouette', 'mean', 'quantile', 'sd', 'variance'];
  expect([...checkedNames]).toEqual(expect.arrayContaining(expected));
});

describe('equivalent requests give the same interval', () => {
  const random = new Random(1);
  const x = Array.from({ length: 40 }, () => Math.exp(random.normal()));
  const hits = x.map((value) => +(value < 5));
  const measured = async (name, request) => (await postOk('/v1/metrics', { ...request, metrics: name })).metrics[name];
  const errors = { task: 'regression', y_true: x.map(() => 0), y_pred: x };
  const labels = { task: 'classification', y_true: hits.map(() => 1), y_pred: hits, classes: [0, 1] };

  test.each(CLOSED_FORMS)('from /v1/metrics and /v1/bootstrap, with %s', async (ci) => {
    for (const [name, request, statistic] of [
      ['mean_error', errors, { x }],
      ['accuracy', labels, { x: hits }],
      ['pearson', { ...errors, y_true: hits }, { x, y: hits, statistic: 'pearson' }],
    ]) {
      expectBounds(
        await measured(name, { ...request, ci }),
        await postOk('/v1/bootstrap', { ...statistic, ci }),
        Number,
        name,
      );
    }
  });

  test('from the error rate, a cost of 0 or 1, and the Brier score of certain predictions', async () => {
    const rate = await measured('error_rate', labels);
    const cost_matrix = [
      [0, 1],
      [1, 0],
    ];
    expectBounds(await measured('cost', { ...labels, cost_matrix }), rate, Number, 'cost');
    expectBounds(await measured('brier', { ...labels, y_pred: undefined, y_score: hits }), rate, Number, 'brier');
  });
});
