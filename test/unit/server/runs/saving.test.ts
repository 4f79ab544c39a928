import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSumClient, SUM } from './support.ts';

const CSV = { 'content-type': 'text/csv' };

test('nothing is stored without `experiment`', async () => {
  const { post, kv } = createSumClient();
  expect((await post(SUM, { x: [1] })).body).not.toHaveProperty('run');
  expect((await post(SUM, { x: [1], label: 'v1' })).body.code).toBe('experiment_required');
  expect((await post(SUM, { x: [1], expires_in_days: 1 })).body.code).toBe('experiment_required');
  expect(kv.writes).toBe(0);
});

test('a run is one key, and opens at its url', async () => {
  const { save, get, kv } = createSumClient();
  const { run, ...result } = await save('churn', { x: [-5], label: 'v1' });
  expect(run).toMatchObject({ experiment: 'churn', saved: true, cached: false });
  expect(kv.entries.size).toBe(1);
  kv.expireCaches();
  expect((await get(run.url)).body).toMatchObject({ id: run.id, operation: 'sum', label: 'v1', result });
});

describe('a repeat', () => {
  test.for([
    ['inline values', SUM, { x: [-1, -2], experiment: 'e' }],
    ['a table', `${SUM}?experiment=e`, 'x\n-1\n-2\n', CSV],
  ])('of %s is served from KV, with its warnings, without computing or writing', async ([, path, body, headers]) => {
    const { post, kv, counter } = createSumClient();
    const first = (await post(path, body, headers)).body;
    kv.expireCaches();
    expect((await post(path, body, headers)).body).toEqual({ ...first, run: { ...first.run, cached: true } });
    expect([counter.computed, kv.writes, first.warnings.length]).toEqual([1, 1, 1]);
  });

  test("is the same run regardless of the table's encoding and unread columns", async () => {
    const { post, save } = createSumClient();
    const form = new FormData();
    form.set('data', new File(['x,note\n1,c\n2,d\n'], 'data.csv'));
    form.set('experiment', 'e');
    const responses = [
      await save('e', { x: 'x', data: { x: [1, 2], note: ['e', 'f'] } }),
      (await post(`${SUM}?experiment=e`, 'x,note\r\n1.0,a\r\n2,b', CSV)).body,
      (await post(SUM, form)).body,
    ];
    expect(new Set(responses.map(({ run }) => run.id)).size).toBe(1);
  });

  test('of a streamed table is the same run regardless of chunk boundaries', async () => {
    const { post } = createSumClient();
    const bytes = Buffer.from(`x,id\n${Array.from({ length: 30_000 }, (_, i) => `${i},u${i % 999}\n`).join('')}`);
    const getRunId = async (size) => {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      return (await post(`${SUM}?experiment=e&scan=true&id=id`, ReadableStream.from(chunks), CSV)).body.run.id;
    };
    expect(await getRunId(10_000)).toBe(await getRunId(200_000));
  });

  test('still fails a gate', async () => {
    const { post, save, kv } = createSumClient();
    await save('e', { x: [-1] });
    kv.expireCaches();
    const { status, body } = await post(SUM, { x: [-1], experiment: 'e', fail: true });
    expect([status, body.run.cached]).toEqual([409, true]);
  });

  test('of a check is recomputed, and does not rewrite its run', async () => {
    const { post, kv, counter } = createSumClient();
    await post('/v1/checks/sum', { x: [1], experiment: 'e' });
    kv.expireCaches();
    const { run } = (await post('/v1/checks/sum', { x: [1], experiment: 'e' })).body;
    expect([run.saved, run.cached, counter.computed, kv.writes]).toEqual([true, false, 2, 1]);
  });
});

test('any change to the data, the parameters or the release makes another run', async () => {
  const { save, kv, bindings } = createSumClient();
  const changes = [
    {},
    { x: [2, 1] },
    { x: [12] },
    { x: [1, 2, 0] },
    { label: 'a' },
    { label: 'b' },
    { expires_in_days: 1 },
    { data: { weight: [1, 2] } },
    { data: { weight: [1, 3] } },
    { x: 'x', data: { x: [1, 2] } },
    { x: 'x', data: { x: [1, 3] } },
    { x: 'x', data: { x: [1, 2] }, scan: true },
    { x: 'x', data: { x: [1, 3] }, scan: true },
    { x: 'x', id: 'id', data: { x: [1, 2], id: ['a', 'bc'] } },
    { x: 'x', id: 'id', data: { x: [1, 2], id: ['ab', 'c'] } },
  ];
  const runs = [];
  for (const change of changes) {
    runs.push((await save('e', change)).run);
    kv.expireCaches();
  }
  bindings.RELEASE = { id: 'next' };
  runs.push((await save('e')).run);
  expect(runs.filter(({ cached }) => cached)).toEqual([]);
  expect(new Set(runs.map(({ id }) => id)).size).toBe(changes.length + 1);
});

test('rows and ids reach neither KV nor the log, and a repeat gets them again', async () => {
  const { post, kv, logs } = createSumClient();
  const send = () => post(`${SUM}?experiment=e&id=${encodeURIComponent('["patient-7"]')}`, 'x\n5\n', CSV);
  const { run } = (await send()).body;
  kv.expireCaches();
  expect((await send()).body).toMatchObject({ ids: ['patient-7'], run: { id: run.id, saved: true, cached: false } });
  expect(JSON.stringify([...kv.entries, logs])).not.toContain('patient-7');
});

test('an operation that returns rows cannot be saved', async () => {
  const { status, body } = await createSumClient().post('/v1/rows', { x: [1], experiment: 'e' });
  expect([status, body.code]).toEqual([422, 'not_storable']);
});

test.for(['', ' ', '.', '..', 'a\nb', '\ud800', 'x'.repeat(101)])('the name %j is rejected', async (experiment) => {
  const { status, body } = await createSumClient().post(SUM, { x: [1], experiment });
  expect([status, body.errors[0].parameter]).toEqual([422, 'experiment']);
});

test("a run expires after `expires_in_days`, with KV's minimum TTL as a floor", async () => {
  const { save, get, kv } = createSumClient();
  const day = (await save('e', { expires_in_days: 1 })).run;
  expect((await save('e', { expires_in_days: 1e-9 })).run.saved).toBe(true);
  kv.now += 86_000_000;
  expect((await get(day.url)).status).toBe(200);
  vi.setSystemTime(Date.now() + 86_500_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await get(day.url)).status, 'while KV still has it cached').toBe(404);
  vi.useRealTimers();
  kv.now += 500_000;
  expect((await get(day.url)).status).toBe(404);
});
