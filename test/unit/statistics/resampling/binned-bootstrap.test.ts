import { expect, test } from 'vitest';
import { listPopulationMetrics } from '../../../../scripts/simulations/intervals/coverage.ts';
import { populationsByTask } from '../../../../scripts/simulations/intervals/populations.ts';
import { CostBudget } from '../../../../src/core/resources/cost-budget.ts';
import { Random } from '../../../../src/math/random.ts';
import { computeSortedQuantile } from '../../../../src/math/sort.ts';
import { createBootstrap } from '../../../../src/metric-engine/bootstrap/replicates.ts';
import { measureMetrics } from '../../../../src/metric-engine/measure.ts';
import { postOk } from '../../../support/api.ts';

const DRAWS = 6000;
const findPopulation = (task, name) => populationsByTask[task].find((item) => item.name === name);

/** Returns the 95% bounds of the metric on the first view (minus the second view, if any), and the cost in steps. */
function computeBootstrapBounds(views, metric, options) {
  let steps = 0;
  const budget = Object.assign(new CostBudget(), { spend: (spent) => (steps += spent) });
  const [bounds] = measureMetrics(views, [metric], options, budget, (byView) => {
    const measurements = byView.flat();
    steps = 0;
    const sorted = createBootstrap(measurements, { n_resamples: DRAWS, seed: 1 })(...measurements).toSorted();
    return [[0.025, 0.975].map((level) => computeSortedQuantile(sorted, level))];
  });
  return { bounds, steps };
}

/** Another model's scores for the same rows. */
function addScoreNoise({ sample, design }) {
  const random = new Random(2);
  return { design, sample: { ...sample, score: sample.score.map((score) => score + 0.1 * random.normal()) } };
}

test.each([
  ['classification', 'balanced', 'roc_auc'],
  ['classification', 'balanced', 'roc_auc', 'paired'],
  ['classification', 'balanced', 'average_precision'],
  ['classification', 'weighted', 'f1'],
  ['classification', 'grouped', 'mcc'],
  ['regression', 't(5) errors', 'rmse'],
  ['regression', 'weighted', 'r2'],
])('binned resampling matches exact resampling at a lower cost: %s, %s, %s %s', (task, name, metricName, paired) => {
  const population = findPopulation(task, name);
  const { metrics, options } = listPopulationMetrics(population);
  const metric = metrics.find((item) => item.name === metricName);
  const view = population.draw(new Random(1), name === 'grouped' ? 50_000 : 8000);
  const views = paired ? [view, addScoreNoise(view)] : [view];
  const [binned, exact] = [metric, { ...metric, isNonSmooth: true }].map((item) =>
    computeBootstrapBounds(views, item, options),
  );
  // Between two sets of 6,000 replicates, a bound differs with a standard deviation of 1.3% of the width.
  const tolerance = 0.05 * (exact.bounds[1] - exact.bounds[0]);
  for (const side of [0, 1]) expect(Math.abs(binned.bounds[side] - exact.bounds[side])).toBeLessThan(tolerance);
  expect(binned.steps).toBeLessThan(exact.steps / 2);
});

test.each([
  ['a small sample', 500, (truth) => truth],
  ['a large sample with three positives', 8000, (truth) => truth.map((_, row) => +(row < 3))],
])('%s uses exact resampling', (_, rows, relabel) => {
  const population = findPopulation('classification', 'weighted');
  const { metrics, options } = listPopulationMetrics(population);
  const metric = metrics.find(({ name }) => name === 'roc_auc');
  const { sample, design } = population.draw(new Random(1), rows);
  const views = [{ design, sample: { ...sample, truth: relabel(sample.truth) } }];
  const [defaultResult, exact] = [metric, { ...metric, isNonSmooth: true }].map((item) =>
    computeBootstrapBounds(views, item, options),
  );
  expect(defaultResult.bounds).toEqual(exact.bounds);
});

test('binned resampling preserves stratum sizes', async () => {
  const random = new Random(1);
  const stratify = Array.from({ length: 4000 }, (_, row) => row % 2);
  const x = stratify.map((stratum) => 1000 * stratum + random.normal());
  const { se } = await postOk('/v1/bootstrap', { x, stratify });
  expect(se * Math.sqrt(x.length)).toBeCloseTo(1, 1);
});
