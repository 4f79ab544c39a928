import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolveFromRoot } from '../../../../scripts/lib/paths.ts';
import { limits } from '../../../../src/core/resources/limits.ts';
import { RUN_FORMAT } from '../../../../src/server/runs/storage/run.ts';
import { createStorageClient, createSumClient, fetchAllPages, getExperimentPath, insertRuns } from './support.ts';

test.for([1, 7, 1000])('every experiment is listed once, with %i keys to a page of KV', async (pageSize) => {
  const { get, kv } = createSumClient();
  kv.pageSize = pageSize;
  const names = ['a', 'a-b', 'a0', 'ｚ', '😀', ...Array.from({ length: 40 }, (_, i) => `n${i}`)];
  for (const [i, name] of names.entries()) insertRuns(kv, name, i === 0 ? 300 : 1 + (i % 9));
  for (const limit of [1, 4, 100]) {
    const listed = await fetchAllPages(get, `/v1/experiments?limit=${limit}`, 'experiments');
    expect(listed.map(({ name }) => name).sort()).toEqual(names.toSorted());
  }
});

test('runs come newest first across pages', async () => {
  const { get, kv } = createSumClient();
  insertRuns(kv, 'e', 2500);
  const runs = await fetchAllPages(get, `${getExperimentPath('e')}?limit=500`, 'runs');
  expect(runs.map(({ label }) => Number(label))).toEqual(Array.from({ length: 2500 }, (_, i) => 2499 - i));
});

test('an experiment over the run limit is rejected rather than partially listed', async () => {
  const { get, kv } = createSumClient();
  kv.pageSize = 10_000;
  insertRuns(kv, 'e', limits.listedRuns.max);
  expect((await get(getExperimentPath('e'))).body.runs[0].label).toBe(`${limits.listedRuns.max - 1}`);
  insertRuns(kv, 'e', limits.listedRuns.max + 1);
  expect((await get(getExperimentPath('e'))).body.code).toBe('too_many_runs');
});

test('history lists a metric across runs, oldest first', async () => {
  const { save, get, kv } = createSumClient();
  for (const x of [3, 1, 2]) await save('e', { x: [x], label: `v${x}` });
  kv.expireCaches();
  expect((await get(getExperimentPath('e'))).body).not.toHaveProperty('history');
  const { history } = (await get(`${getExperimentPath('e')}?history=true`)).body;
  expect(history.map(({ label, value }) => `${label}=${value}`)).toEqual(['v3=3', 'v1=1', 'v2=2']);
  expect((await get(getExperimentPath('e'), { accept: 'text/csv' })).body.trim().split('\n')).toHaveLength(4);
  expect((await get(getExperimentPath('e'), { accept: 'text/html' })).body).toContain('<svg');
  expect((await get(`${getExperimentPath('e')}?metric=other`)).body.code).toBe('unknown_metric');
});

test('a history page ends early when its runs are large, and the next page continues it', async () => {
  const { save, get, kv } = createSumClient();
  for (let x = 0; x < 5; x++) await save('e', { x: [x] });
  for (const [, { metadata }] of kv.listLiveEntries()) metadata.bytes = 15_000_000;
  kv.expireCaches();
  const path = `${getExperimentPath('e')}?history=true`;
  expect((await get(path)).body.runs).toHaveLength(2);
  expect((await fetchAllPages(get, path, 'history')).map(({ value }) => value).sort()).toEqual([0, 1, 2, 3, 4]);
});

test('a page of CSV links to the next', async () => {
  const { save, get, kv } = createSumClient();
  for (const label of ['old', 'new']) await save('e', { label });
  kv.expireCaches();
  const first = await get(`${getExperimentPath('e')}?limit=1`, { accept: 'text/csv' });
  const second = await get(/^<(.*)>; rel="next"$/.exec(first.headers.get('link'))[1], { accept: 'text/csv' });
  expect([first.body, second.body]).toEqual([expect.stringContaining(',new,'), expect.stringContaining(',old,')]);
  expect(second.headers.has('link')).toBe(false);
});

test('deleting removes only the specified run or experiment', async () => {
  const { save, get, remove, kv } = createSumClient();
  const { url } = (await save('e')).run;
  await Promise.all([save('e', { x: [5] }), save('e', { x: [6] }), save('e/2')]);
  kv.expireCaches();
  expect((await remove(url)).body).toEqual({ deleted: 1, complete: true });
  kv.expireCaches();
  expect((await get(url)).status).toBe(404);
  expect((await remove(getExperimentPath('e'))).body).toEqual({ deleted: 2, complete: true });
  expect((await get(getExperimentPath('e'))).status).toBe(404);
  expect((await get('/v1/experiments')).body).toEqual({ experiments: [{ name: 'e/2' }], cursor: null });
});

test.for([
  ['/v1/experiments?cursor=nonsense', 422],
  ['/v1/experiments?limit=0', 422],
  ['/v1/experiments?limt=1', 422],
  ['/v1/experiments?__proto__=1', 422],
  ['/v1/experiments/e?cursor=e30', 422],
  ['/v1/experiments/%E0%A4%A', 404],
  [`/v1/experiments/${'x'.repeat(600)}`, 404],
  ['/v1/experiments/e/runs/not-an-id', 404],
])('invalid request %# is rejected', async ([path, status]) => {
  expect((await createSumClient().get(path)).status).toBe(status);
});

const fixtures = readdirSync(resolveFromRoot('test/fixtures/runs'));

test('the current format has a fixture', () => {
  expect(fixtures).toContain(`format-${RUN_FORMAT}.json`);
});

test.for(fixtures)('the stored run %s still opens, lists and charts', async (file) => {
  const { key, metadata, value } = JSON.parse(readFileSync(resolveFromRoot(`test/fixtures/runs/${file}`), 'utf8'));
  const { get, kv } = createStorageClient();
  kv.entries.set(key, { metadata, value });
  const { runs, history } = (await get(`${getExperimentPath('churn')}?metric=accuracy`)).body;
  expect(runs).toMatchObject([{ operation: 'metrics', label: 'v1' }]);
  expect(history).toMatchObject([{ metric: 'accuracy', value: 0.75 }]);
  expect((await get(`${getExperimentPath('churn')}/runs/${runs[0].id}`)).body.result.metrics.accuracy.value).toBe(0.75);
  for (const accept of ['text/plain', 'text/csv', 'text/html']) {
    expect((await get(`${getExperimentPath('churn')}/runs/${runs[0].id}`, { accept })).body).toContain('0.75');
  }
});

/** A client over the KV entries that a release wrote. */
function loadReleasedRuns(file) {
  const client = createStorageClient();
  const entries = JSON.parse(readFileSync(resolveFromRoot(`test/fixtures/${file}`), 'utf8'));
  for (const { key, ...entry } of entries) client.kv.entries.set(key, entry);
  return { ...client, entries };
}

test('a decline saved by 0.2.0 is flagged in every affected run', async () => {
  const { history } = (await loadReleasedRuns('runs-0.2.0.json').get(`${getExperimentPath('weekly')}?metric=accuracy`))
    .body;
  expect(history.map(({ worse }) => worse)).toEqual([null, false, false, true, true, true]);
});

test.for([
  ['0.1.0', 'released-runs.json'],
  ['0.2.0', 'runs-0.2.0.json'],
])('runs that %s saved at every endpoint load completely, render and chart', async ([, file]) => {
  const { get, entries } = loadReleasedRuns(file);
  const stored = entries.filter(({ key }) => key.includes('/old/'));
  const { history } = (await get(`${getExperimentPath('old')}?history=true`)).body;
  expect(new Set(history.map(({ run }) => run)).size).toBe(stored.length);
  const urls = [getExperimentPath('old'), `${getExperimentPath('old')}?slice=*`];
  for (const { id, result } of stored.map(({ value }) => JSON.parse(value))) {
    urls.push(`${getExperimentPath('old')}/runs/${id}`);
    expect((await get(urls.at(-1))).body.result).toEqual(result);
  }
  for (const url of urls) {
    for (const accept of ['text/plain', 'text/csv', 'text/html']) {
      expect(await get(url, { accept })).toMatchObject({
        status: 200,
        body: expect.not.stringMatching(/\b(undefined|NaN)\b/),
      });
    }
  }
});

test('a run in a newer format is rejected', async () => {
  const { get, kv } = createSumClient();
  const id = '0'.repeat(32);
  kv.entries.set(`run//e/${id}`, { value: JSON.stringify({ format: RUN_FORMAT + 1, version: '9.0.0' }) });
  expect((await get(`${getExperimentPath('e')}/runs/${id}`)).body.code).toBe('newer_run_format');
});
