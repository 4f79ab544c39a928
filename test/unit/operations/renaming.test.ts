// Renaming columns, metrics, variants and models may make a parameter required, but never changes a result.
import { expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { post, postOk } from '../../support/api.ts';
import { createRenaming, flattenResult } from '../../support/renaming.ts';
import { type Scenario, scenarios } from '../../support/renaming-scenarios.ts';

const TRIAL_COUNT = Number(process.env.RENAMING_TRIALS ?? 15);

/** The fields that are null or differ when the direction is unknown. */
const DIRECTIONAL_PATH =
  /^\.(conclusion|disagreements)|\.(reason|winner|better|prob_better|expected_loss|prob_best|weight|passed)$/;

function setParameter(request: Scenario['request'], parameter: string, value: unknown) {
  const [, index, option] = /^metrics\[(\d+)\]\.(\w+)$/.exec(parameter) ?? [];
  if (!option) return { ...request, [parameter]: value };
  const metrics = request.metrics as object[];
  return { ...request, metrics: metrics.with(Number(index), { ...metrics[Number(index)], [option]: value }) };
}

function expectSameLeaves(actual: object, expected: object, label: string, isExempt = (_path: string) => false) {
  const paths = [...new Set([...Object.keys(actual), ...Object.keys(expected)])];
  const isClose = (a, b) =>
    a === b || (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= 1e-9 * Math.abs(b));
  const differences = paths.filter((path) => !isExempt(path) && !isClose(actual[path], expected[path]));
  expect(
    differences.map((path) => `${path}: ${actual[path]}, not ${expected[path]}`),
    label,
  ).toEqual([]);
}

/** Resolves each error with the true value of a parameter that it names, and returns the first successful result. */
async function resolveErrors(scenario: Scenario, label: string) {
  const { path, request, answers, category } = scenario;
  const { status, body } = await post(path, request);
  if (status === 200) return { request, result: body };
  const candidates = Object.entries({ independent_rows: true, by: category, ...answers }).filter(
    ([, value]) => value !== undefined,
  );
  const answer = candidates.find(([parameter]) => !(parameter in request) && body.detail.includes(`\`${parameter}\``));
  if (!answer) throw new Error(`${label}: no parameter answers ${body.code}: ${body.detail}`);
  const remaining = { ...answers, [answer[0]]: undefined };
  return resolveErrors({ ...scenario, request: setParameter(request, ...answer), answers: remaining }, label);
}

test.each(Object.entries(scenarios))('renaming never changes the result: %s', async (_, createScenario) => {
  const original = createScenario((key) => key);
  const stated = Object.entries(original.answers).reduce(
    (all, answer) => setParameter(all, ...answer),
    original.request,
  );
  const expected = flattenResult(await postOk(original.path, stated));
  const random = new Random(1);
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    const { getName, names } = createRenaming(random);
    const scenario = createScenario(getName);
    const label = JSON.stringify(Object.fromEntries(names));
    const { request, result } = await resolveErrors(scenario, label);
    const addsSegments = request.by !== scenario.request.by;
    const flatten = (answer: object) =>
      flattenResult(addsSegments ? { ...answer, segments: undefined, heterogeneity: undefined } : answer, names);
    let leaves = flatten(result);
    if (Object.entries(leaves).some(([path, value]) => path.endsWith('.better') && value === null)) {
      const isQuestion = (path: string) => ['direction_required', 'different'].includes(leaves[path] as string);
      expectSameLeaves(leaves, expected, label, (path) => DIRECTIONAL_PATH.test(path) || isQuestion(path));
      if (result.verdict) expect(result.passed, label).toBe(result.verdict === 'ship');
      leaves = flatten(await postOk(scenario.path, { ...request, better: scenario.answers.better }));
    }
    expectSameLeaves(leaves, expected, label);
  }
});
