import { expect, test } from 'vitest';
import { CostBudget } from '../../../../src/core/resources/cost-budget.ts';
import { limits } from '../../../../src/core/resources/limits.ts';
import { Random } from '../../../../src/math/random.ts';
import { ProjectingCostMeter } from '../../../../src/model-selection/training/cost-meter.ts';
import crossValidate from '../../../../src/operations/model-selection/cross-validate.ts';
import { runOperation } from '../../../../src/operations/runtime/call.ts';
import { openRequest } from '../../../../src/operations/runtime/request.ts';
import { post } from '../../../support/api.ts';

const budget = limits.steps.max;

/** Returns how many of 100 equal-sized fits complete before the budget is exceeded. */
function countCompletedFits(charge) {
  const meter = new ProjectingCostMeter(new CostBudget(limits.steps.max), 0, 'Use fewer rows.');
  meter.beginCandidate(100 * 50);
  let fitCount = 0;
  try {
    for (; fitCount < 100; fitCount++) {
      meter.beginFit(50);
      charge(meter, fitCount);
    }
  } catch (error) {
    expect(error.code).toBe('too_much_work');
  }
  return fitCount;
}

test('fits whose projected cost exceeds the budget are rejected during the first', () => {
  expect(countCompletedFits((meter) => meter.spend(budget / 99))).toBe(0);
  expect(countCompletedFits((meter) => meter.spend(budget / 101))).toBe(100);
});

test('a one-time cost is charged but not projected', () => {
  expect(countCompletedFits((meter, fitCount) => meter.spendOnce(fitCount === 0 ? budget / 2 : budget / 1000))).toBe(
    100,
  );
  expect(countCompletedFits((meter) => meter.spendOnce(budget / 10.5))).toBe(10);
});

test('a tree that grows one level for each row is rejected', async () => {
  const features = Array.from({ length: 4000 }, (_, row) => row);
  const y_true = features.map((row) => row % 2);
  const request = { task: 'classification', features, y_true, models: 'tree', n_splits: 1000, metrics: 'accuracy' };
  const { status, body } = await post('/v1/cross-validate', request);
  expect([status, body.detail]).toEqual([413, expect.stringContaining('slower than usual')]);
});

test('a default learner over the cost budget is skipped, and a requested one is rejected', async () => {
  const random = new Random(1);
  const features = Array.from({ length: 400 }, () => Array.from({ length: 6 }, () => random.normal()));
  const request = { task: 'classification', features, y_true: features.map(([first]) => +(first > 0)) };
  async function run(models, max) {
    const contents = { input: { ...request, models } };
    const { parameters, context } = await openRequest(crossValidate.parameters, contents, {
      ...limits,
      steps: { max },
    });
    return runOperation(crossValidate, parameters, context);
  }
  const { assumed, summary } = await run(undefined, 8e6);
  const { value: models, why } = assumed.find(({ parameter }) => parameter === 'models');
  expect(why).toContain('`tree`');
  expect(models).toEqual([...new Set(summary.map(({ model }) => model))]);
  expect((await run(models, 8e6)).summary).toEqual(summary);
  await expect(run([...models, 'logistic', 'tree'], 8e6)).rejects.toMatchObject({ code: 'too_much_work' });
});
