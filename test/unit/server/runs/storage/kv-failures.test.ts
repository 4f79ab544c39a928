import { afterEach, describe, expect, test, vi } from 'vitest';
import { createClient } from '../../../../support/api.ts';
import { createSumClient, fetchAllPages, getExperimentPath, insertRuns } from '../support.ts';

/**
 * Fires timers of up to `maxDelayMs` immediately and advances the KV clock by their delay. Longer timers never fire.
 */
function stubTimers(kv, maxDelayMs) {
  const realSetTimeout = setTimeout;
  vi.stubGlobal('setTimeout', (action, ms) => {
    const fire = () => {
      kv.now += ms;
      action();
    };
    return ms <= maxDelayMs ? realSetTimeout(fire, 0) : undefined;
  });
}
afterEach(() => vi.unstubAllGlobals());

function expectUnsaved(response, cause) {
  expect(response).toMatchObject({ value: 3, run: { saved: false, cached: false } });
  expect(response.warnings).toEqual([{ code: 'not_saved', message: expect.stringContaining(cause) }]);
}

test('200 concurrent saves to one experiment lose none', async () => {
  const { save, get, kv } = createSumClient();
  const responses = await Promise.all(Array.from({ length: 200 }, (_, i) => save('e', { x: [i] })));
  expect(responses.every(({ run }) => run.saved)).toBe(true);
  kv.expireCaches();
  const listed = await fetchAllPages(get, `${getExperimentPath('e')}?limit=70`, 'runs');
  expect(listed.map(({ id }) => id).sort()).toEqual(responses.map(({ run }) => run.id).sort());
});

test('a repeat within one second, after a cached miss, is saved as a single run', async () => {
  const { save, kv } = createSumClient();
  stubTimers(kv, 2000);
  const [first, second] = [await save('e'), await save('e')];
  expect(second).toEqual(first);
  expect([second.run.saved, kv.listLiveEntries().length]).toEqual([true, 1]);
});

test('identical requests that race all get their result, and one run', async () => {
  const { save, kv } = createSumClient();
  const responses = await Promise.all(Array.from({ length: 5 }, () => save('e')));
  expect(kv.listLiveEntries()).toHaveLength(1);
  for (const response of responses) {
    if (response.run.saved) expect(response).toEqual(responses[0]);
    else expectUnsaved(response, 'KV did not respond');
  }
});

describe('the caller gets the result, marked as not saved,', () => {
  test('when the quota is exhausted', async () => {
    const { save, kv } = createSumClient();
    kv.writesLeft = 0;
    expectUnsaved(await save('e'), 'quota');
    expect(kv.listLiveEntries()).toEqual([]);
  });

  test.for(['error', 'hang'])('in an outage (%s)', async (outage) => {
    const { save, kv } = createSumClient();
    stubTimers(kv, Infinity);
    kv.outage = outage;
    expectUnsaved(await save('e'), 'KV did not respond');
  });

  test('when it is too large to store', async () => {
    expectUnsaved(
      await createSumClient().save('e', { padding: 5_000_000 }),
      'exceeds the limit `run_bytes` (5,000,000)',
    );
  });
});

test('a run is saved even when KV reads fail', async () => {
  const { save, kv } = createSumClient();
  Object.assign(kv, { outage: 'error', affected: ['get'] });
  expect((await save('e')).run.saved).toBe(true);
  expect(kv.listLiveEntries()).toHaveLength(1);
});

test('in an outage, reading and deleting are a 503 and never a 404', async () => {
  const { save, get, remove, kv } = createSumClient();
  const { url } = (await save('e')).run;
  kv.outage = 'error';
  for (const response of [
    get('/v1/experiments'),
    get(getExperimentPath('e')),
    get(url),
    remove(url),
    remove(getExperimentPath('e')),
  ]) {
    const { status, headers } = await response;
    expect([status, headers.has('retry-after')]).toEqual([503, true]);
  }
});

test('a run hidden by a cached miss is still deleted', async () => {
  const { save, remove, kv } = createSumClient();
  const { url } = (await save('e')).run;
  kv.now += 2000;
  expect((await remove(url)).status).toBe(200);
  expect(kv.listLiveEntries()).toEqual([]);
});

test('listings continue past empty pages', async () => {
  const { get, remove, kv } = createSumClient();
  kv.pageSize = 3;
  for (const name of ['a', 'b', 'c']) insertRuns(kv, name, name === 'b' ? 700 : 10);
  await remove(getExperimentPath('b'));
  await remove(getExperimentPath('a'));
  for (const [key, entry] of kv.listLiveEntries().slice(0, -1)) kv.entries.set(key, { ...entry, deleted: true });
  expect((await get(getExperimentPath('c'))).body.runs).toHaveLength(1);
  const names = await fetchAllPages(get, '/v1/experiments?', 'experiments');
  expect(names.at(-1)).toEqual({ name: 'c' });
});

test('a large experiment is deleted over several requests, each within the limit on operations', async () => {
  const { remove, kv } = createSumClient();
  insertRuns(kv, 'e', 1600);
  insertRuns(kv, 'e2', 1);
  const responses = [];
  do responses.push((await remove(getExperimentPath('e'))).body);
  while (!responses.at(-1).complete);
  expect(responses.map(({ deleted }) => deleted)).toEqual([750, 750, 100]);
  expect(kv.listLiveEntries()).toHaveLength(1);
});

test('a deletion resumes from its cursor in a new isolate', async () => {
  const { kv } = createSumClient();
  insertRuns(kv, 'e', 1600);
  const responses = [{}];
  while (!responses.at(-1).complete && responses.length < 9) {
    const { send } = createClient({ env: { OPEN_TO_LOCALHOST: 'true', EXPERIMENTS: kv.createBinding() } });
    responses.push(
      (await send(`${getExperimentPath('e')}?cursor=${responses.at(-1).cursor ?? ''}`, { method: 'DELETE' })).body,
    );
  }
  expect([responses.slice(1).map(({ deleted }) => deleted), kv.listLiveEntries()]).toEqual([[750, 750, 100], []]);
});

test('a run that is not listed yet is deleted with its experiment', async () => {
  const { save, remove, kv } = createSumClient();
  await save('e');
  kv.now += 2000;
  expect([(await remove(getExperimentPath('e'))).body, kv.listLiveEntries()]).toEqual([
    { deleted: 1, complete: true },
    [],
  ]);
});

test('a repeat of a just-deleted run is saved again', async () => {
  const { save, get, remove, kv } = createSumClient();
  const { url } = (await save('e')).run;
  kv.expireCaches();
  await remove(url);
  expect((await get(url)).status).toBe(404);
  kv.now += 2000;
  expect([(await save('e')).run.cached, kv.listLiveEntries().length]).toEqual([false, 1]);
});

test('a deletion that exhausts the quota reports its progress', async () => {
  const { remove, kv } = createSumClient();
  insertRuns(kv, 'e', 10);
  kv.writesLeft = 4;
  expect((await remove(getExperimentPath('e'))).body).toEqual({ deleted: 4, complete: false });
  expect((await remove(getExperimentPath('e'))).body.detail).toContain('quota');
});
