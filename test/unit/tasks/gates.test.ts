import { expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { metrics } from '../../../src/operations/functions.ts';
import { post, postOk } from '../../support/api.ts';

/** Each of `slices` is `[correctCount, incorrectCount]`. */
const createRequest = (slices, gate, rest = {}) => ({
  task: 'classification',
  y_true: slices.flatMap(() => [1, 1]),
  y_pred: slices.flatMap(() => [1, 0]),
  count: slices.flat(),
  by: slices.flatMap((_, i) => [`s${i}`, `s${i}`]),
  metrics: ['accuracy'],
  gates: [{ metric: 'accuracy', min: 0.8, ...gate }],
  ...rest,
});
const [GOOD, BAD, SMALL] = [
  [9500, 500],
  [275, 225],
  [2, 1],
];

test.each([
  [[GOOD, BAD], {}, {}, ['pass', 's1 fail']],
  [[GOOD, BAD], { on: 'value' }, { ci: 'none' }, ['pass', 's1 fail']],
  [[GOOD, BAD], {}, { ci: 'percentile' }, ['pass', 's1 fail']],
  [[GOOD, BAD], { slices: 'ignore' }, {}, ['pass']],
  [[GOOD, SMALL], {}, {}, ['pass']],
  [[GOOD, SMALL], { on: 'value' }, {}, ['pass']],
  [[GOOD, SMALL], { slices: 'all' }, {}, ['pass', 's0 pass', 's1 inconclusive']],
  [[GOOD, SMALL], { slices: 'all', on: 'value' }, {}, ['pass', 's0 pass', 's1 fail']],
])('%j under %j and %j', async (slices, gate, rest, expected) => {
  const { gates, passed } = await postOk('/v1/metrics', createRequest(slices, gate, rest));
  expect(gates.map(({ slice = '', status }) => `${slice} ${status}`.trim())).toEqual(expected);
  expect(passed).toBe(expected.every((row) => row.endsWith('pass')));
});

test('twenty slices exactly at the bound rarely fail it', async () => {
  const random = new Random(3);
  let failed = 0;
  for (let run = 0; run < 200; run++) {
    const slices = Array.from({ length: 20 }, () => {
      const right = Array.from({ length: 100 }).filter(() => random.uniform() < 0.8).length;
      return [right, 100 - right];
    });
    failed += +(await metrics(createRequest(slices, {}))).gates.some(({ slice }) => slice !== undefined);
  }
  expect(failed).toBeLessThanOrEqual(12);
});

test('the report names the slice that failed', async () => {
  const { body } = await post('/v1/metrics', createRequest([GOOD, BAD], {}), { accept: 'text/plain' });
  expect(body).toMatch(/Failed\..*accuracy in s1 is 0\.55/);
});

test.each([
  [{ metric: 'error_rate', min: undefined, max: 5 }, {}, 'write 0.05'],
  [{ slices: 'all' }, { by: undefined }, '`by`'],
])('a vacuous gate is rejected: %j', async (gate, rest, hint) => {
  const { body } = await post('/v1/metrics', createRequest([GOOD], gate, rest));
  expect(body).toMatchObject({ code: 'invalid_gate', detail: expect.stringContaining(hint) });
});
