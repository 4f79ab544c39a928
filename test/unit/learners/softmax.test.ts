import { expect, test } from 'vitest';
import { exp } from '../../../src/learners/softmax.ts';
import { Random } from '../../../src/math/random.ts';

test('exp is Math.exp to within three units in the last place', () => {
  const random = new Random(1);
  let maxError = 0;
  for (let i = 0; i < 100_000; i++) {
    const x = (2 * random.uniform() - 1) * [1e-9, 3, 707.9][i % 3];
    maxError = Math.max(maxError, Math.abs(exp(x) / Math.exp(x) - 1));
  }
  expect(maxError).toBeLessThanOrEqual(3 * Number.EPSILON);
  expect([0, -Infinity, Infinity, Number.NaN].map(exp)).toEqual([1, 0, Infinity, Number.NaN]);
});
