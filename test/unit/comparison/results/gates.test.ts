import { expect, test } from 'vitest';
import { normal } from '../../../../src/math/distributions.ts';
import { Random } from '../../../../src/math/random.ts';
import { postOk } from '../../../support/api.ts';
import { expectConsistentInterval, expectMirrored } from '../support.ts';

const PATH = '/v1/compare';
const computeBinormalAuc = (separation) => normal.cdf(separation / Math.SQRT2);

/** Binormal scores, so the true AUCs are known. */
function createRequest(positives, separations, random) {
  const y_true = Array.from({ length: 200 }, (_, row) => +(row < positives));
  const shared = y_true.map(() => random.normal());
  const models = separations.map((separation, i) => ({
    name: 'ab'[i],
    y_score: y_true.map((y, row) => separation * y + 0.8 * shared[row] + 0.6 * random.normal()),
  }));
  return { task: 'classification', y_true, models, metrics: ['roc_auc'] };
}

test.each([10, 40])(
  'with %i positives, a near-perfect model rarely passes a gate at its true difference',
  async (positives) => {
    const random = new Random(positives);
    const gates = [{ metric: 'roc_auc', min: computeBinormalAuc(3) - computeBinormalAuc(4) }];
    let passes = 0;
    for (let draw = 0; draw < 200; draw++) {
      const { passed, comparisons } = await postOk(PATH, { ...createRequest(positives, [4, 3], random), gates });
      expectConsistentInterval(comparisons[0]);
      passes += +passed;
    }
    // An exact bound passes 5 on average; the unadjusted DeLong bound passes about 30.
    expect(passes).toBeLessThanOrEqual(10);
  },
);

test('the widened bounds mirror when the models are swapped', async () => {
  const input = { ...createRequest(10, [3.5, 2.5], new Random(1)), metrics: ['roc_auc', 'average_precision'] };
  const [forward, backward] = [await postOk(PATH, input), await postOk(PATH, { ...input, baseline: 'b' })];
  for (const [i, row] of forward.comparisons.entries()) expectMirrored(row, backward.comparisons[i]);
});

test.each([
  [19, 21, 'delong_t'],
  [31, 31, 'delong'],
  [30, 170, 'delong_t'],
  [45, 155, 'delong'],
])('classes of %i and %i rows use %s', async (positives, negatives, name) => {
  const { y_true, models, ...rest } = createRequest(positives, [1, 1], new Random(2));
  const takeFirstRows = (values) => values.slice(0, positives + negatives);
  const truncated = models.map(({ y_score }) => ({ y_score: takeFirstRows(y_score) }));
  expect((await postOk(PATH, { ...rest, y_true: takeFirstRows(y_true), models: truncated })).comparisons[0].test).toBe(
    name,
  );
});
