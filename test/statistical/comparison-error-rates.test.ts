// A subset of `npm run simulate -- comparisons`, with the same acceptance criteria.
import { expect, test } from 'vitest';
import { evalScenarios } from '../../scripts/simulations/comparisons/evals.ts';
import { predictionScenarios } from '../../scripts/simulations/comparisons/predictions.ts';
import { measureScenario } from '../../scripts/simulations/comparisons/scenario.ts';
import { scoreScenarios } from '../../scripts/simulations/comparisons/scores.ts';

const QUICK =
  /25 rows|10 uneven|`between`|40 rows|errors 5%|30 items|30 battles|30 with|plan|12 data|5 x 2|3 models on 11/;
const scenarios = [...predictionScenarios, ...scoreScenarios, ...evalScenarios].filter(({ name }) => QUICK.test(name));

test.each(scenarios)('$name', { timeout: 60_000 }, async (scenario) => {
  // Among a hundred rates, one fails by chance, so a failure is rechecked with five times as many draws.
  const quick = await measureScenario(scenario, 200);
  const rates = quick.some(({ broken }) => broken) ? await measureScenario(scenario, 1000) : quick;
  expect(rates.length).toBeGreaterThan(0);
  expect(rates.filter(({ broken }) => broken)).toEqual([]);
});

test.each([
  ['level', (random) => ({ isError: random.uniform() < 0.12 }), 'level'],
  [
    'coverage',
    (random) => ({ isError: false, rejects: false, textbook: { isError: false, rejects: random.uniform() < 0.1 } }),
    'power',
  ],
  ['coverage', (random) => ({ isError: false, spread: [random.normal(), 1.3] }), 'width'],
])('the criteria detect a faulty test: %s, %o, %s', async (law, drawn, broken) => {
  expect(await measureScenario({ name: 'faulty', law, draw: (random) => [drawn(random)] }, 400)).toMatchObject([
    { broken },
  ]);
});
