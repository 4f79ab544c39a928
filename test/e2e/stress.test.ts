// A subset of the generated requests of `npm run stress`, run in process so that a NaN is detected before JSON turns it
// into null.
import { expect, test } from 'vitest';
import { jobs } from '../../scripts/stress/capacity/jobs.ts';
import { encodeJob } from '../../scripts/stress/capacity/tables.ts';
import { runFuzzer } from '../../scripts/stress/fuzz/fuzzer.ts';
import { operations } from '../../src/operations/index.ts';
import { post } from '../support/api.ts';

const count = Number(process.env.STRESS_REQUESTS ?? 150);
const seed = Number(process.env.STRESS_SEED ?? 0);

test.for(operations.map((operation) => [operation.path, operation]))(
  'generated requests to %s get valid responses',
  { timeout: 200 * count },
  async ([, operation]) => {
    const tally = { statuses: {}, failures: new Map() };
    await runFuzzer(operation, count, seed, ({ path, body, headers }) => post(path, body, headers), tally);
    expect([...tally.failures].map(([kind, request]) => `${kind}\n${request}`).join('\n\n')).toBe('');
    expect(Object.keys(tally.statuses)).toEqual(expect.arrayContaining(['200', '422']));
  },
);

test('options that together exceed the memory limit are rejected, and succeed with fewer rows', async () => {
  const job = jobs.find(({ name }) => name === 'survival');
  const postJob = async (rows) => {
    const { path, body, headers } = encodeJob(job, rows);
    return (await post(path, body, headers)).body;
  };
  expect(await postJob(1e6)).toMatchObject({
    status: 413,
    code: 'too_much_memory',
    detail: expect.stringMatching(/fewer rows/),
  });
  expect((await postJob(1e5)).n).toBe(1e5);
}, 60_000);

test('two regressors are compared on a million rows', async () => {
  const job = jobs.find(({ name }) => name === 'two regressors');
  const { path, body, headers } = encodeJob(job, job.rows);
  expect((await post(path, body, headers)).body).toMatchObject({ n: 1e6 });
}, 60_000);
