// A subset of `npm run simulate intervals`, with the same acceptance criteria.
import { expect, test } from 'vitest';
import { listPopulationMetrics, measureCoverage } from '../../scripts/simulations/intervals/coverage.ts';
import { LARGE_SAMPLE_SIZE, listViolations } from '../../scripts/simulations/intervals/criteria.ts';
import { populationsByTask } from '../../scripts/simulations/intervals/populations.ts';
import { tasks } from '../../src/tasks/registry.ts';

const byTask = Object.entries(populationsByTask).map(([task, populations]) => ({ task, populations }));
const all = byTask.flatMap(({ task, populations }) =>
  populations.map((population) => ({ task, name: population.name, each: population })),
);

test.each(tasks)('every metric of $name has a population', ({ name, metrics }) => {
  const reached = populationsByTask[name].flatMap((population) =>
    listPopulationMetrics(population).metrics.map((metric) => metric.name),
  );
  expect(reached).toEqual(expect.arrayContaining(metrics.map((metric) => metric.name)));
});

test.each(all)('intervals have nominal coverage in small samples: $task, $name', ({ each: population }) => {
  const results = measureCoverage(population, {
    sizes: [population.sizes?.[0] ?? 25],
    draws: 200,
    populationSize: 30_000,
  });
  expect(results.length).toBeGreaterThan(0);
  expect(results.flatMap(listViolations)).toEqual([]);
});

test.each(byTask)(
  'intervals are not too wide in large samples: $task',
  ({ populations: [first] }) => {
    const plan = { sizes: [LARGE_SAMPLE_SIZE], draws: 150, only: /^(?!silhouette)/, populationSize: 100_000 };
    expect(measureCoverage(first, plan).flatMap(listViolations)).toEqual([]);
  },
  60_000,
);

test.each([
  ['the whole range', () => [0, 1], /times the ideal width/],
  ['too narrow', ({ value }) => [value - 0.01, value + 0.01], /covers/],
  ['missing', () => 'no_variation', /lacks a bound/],
])('the criteria detect an interval that is %s', (_, bounds, expectedViolation) => {
  const [balanced] = populationsByTask.classification;
  const f1 = listPopulationMetrics(balanced).metrics.find(({ name }) => name === 'f1');
  const population = { ...balanced, metrics: [{ ...f1, name: 'faulty', interval: { name: 'faulty', bounds } }] };
  const results = measureCoverage(population, {
    sizes: [LARGE_SAMPLE_SIZE],
    draws: 100,
    only: /faulty/,
    populationSize: 50_000,
  });
  expect(results.flatMap(listViolations).join()).toMatch(expectedViolation);
});
