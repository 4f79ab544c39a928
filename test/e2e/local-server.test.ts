// Storage, keys and logs of the built Worker under `npm start`.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get as httpGet, request as httpRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { limits } from '../../src/core/resources/limits.ts';
import { createPostInit } from '../support/api.ts';
import { startCommand } from '../support/command.ts';
import { startServer, useServer } from '../support/server.ts';
import { fetchAllPages } from '../unit/server/runs/support.ts';

const request = { task: 'regression', y_true: [1, 2, 3], y_pred: [1, 2, 5], metrics: ['mae'], ci: 'none' };
const createAuthHeaders = (key) => ({ authorization: `Bearer ${key}` });

describe('the built Worker', () => {
  const server = useServer();

  test('is healthy and lists every limit', async () => {
    expect((await server.get('/v1/health')).body.status).toBe('ok');
    const catalog = (await server.get('/v1/catalog')).body;
    expect(catalog.limits).toMatchObject(Object.values(limits).map(({ max, description }) => ({ max, description })));
  });
});

test('a run survives a restart, and is then a cache hit', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'holdout-data-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const runs = [];
  for (const _ of ['first', 'second']) {
    const server = await startServer({ dataDir });
    runs.push(
      (await server.post('/v1/metrics', { ...request, experiment: '流失/a:b%' }).finally(server.stop)).body.run,
    );
  }
  expect(runs).toMatchObject([
    { saved: true, cached: false },
    { saved: true, cached: true, id: runs[0].id },
  ]);
});

test('a second server on one DATA_DIR refuses to start', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'holdout-data-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const first = await startServer({ dataDir });
  await expect(startServer({ dataDir }).finally(first.stop)).rejects.toThrow('Another Holdout server is using');
});

// A small private file system needs a mount namespace, which only Linux provides without privileges.
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', tmpdir()]).status === 0;

test.runIf(canMount)('runs can be deleted on a full disk, and then saved again', async () => {
  const disk = mkdtempSync(join(tmpdir(), 'holdout-disk-'));
  const script = 'mount -t tmpfs -o size=24m none "$DATA_DIR" && exec "$0" scripts/serve.ts --port 0';
  const options = { cwd: resolveFromRoot(), env: { ...process.env, DATA_DIR: disk } };
  const { url, pid, stop } = await startCommand('unshare', ['-rm', 'sh', '-c', script, process.execPath], options);
  onTestFinished(() => stop().then(() => rmSync(disk, { recursive: true })));
  const save = async (label) =>
    (await (await fetch(`${url}/v1/metrics`, createPostInit({ ...request, experiment: 'e', label }))).json()).run.saved;
  for (let i = 0; i < 20; i++) await save(`${i}`);
  expect(() => writeFileSync(`/proc/${pid}/root${disk}/filler`, Buffer.alloc(30e6))).toThrow('ENOSPC');
  expect(await save('full')).toBe(false);
  const deletion = await fetch(`${url}/v1/experiments/e`, { method: 'DELETE' });
  expect([await deletion.json(), await save('room')]).toEqual([{ deleted: 20, complete: true }, true]);
});

describe('without keys', () => {
  const server = useServer();

  test('200 concurrent saves are all listed, and all deleted', async () => {
    const save = (i) => server.post('/v1/metrics', { ...request, experiment: '流失/a%', label: `${i}` });
    await Promise.all(Array.from({ length: 200 }, (_, i) => save(i)));
    const path = `/v1/experiments/${encodeURIComponent('流失/a%')}`;
    expect(new Set((await fetchAllPages(server.get, `${path}?`, 'runs')).map(({ label }) => label)).size).toBe(200);
    expect((await server.send(path, { method: 'DELETE' })).body).toEqual({ deleted: 200, complete: true });
    expect((await server.get('/v1/experiments')).body.experiments).toEqual([]);
  });

  test('a non-local Host header is rejected', async () => {
    const { promise, resolve } = Promise.withResolvers();
    httpGet(`${server.url}/v1/experiments`, { headers: { host: 'site.example' } }, resolve);
    expect((await promise).resume().statusCode).toBe(403);
  });

  test('there is no storage explorer or inspector', async () => {
    for (const path of ['/cdn-cgi/local/explorer', '/cdn-cgi/local/platform-proxy', '/json']) {
      expect((await server.get(path)).body.code).toBe('not_found');
    }
    expect(server.inspectorUrl).toBeUndefined();
  });
});

describe('with keys', () => {
  const server = useServer({ apiKeys: 'red:r-key,blue:b-key', rateLimit: 3 });

  test('a request logs one line', async () => {
    const { status, headers } = await server.post('/v1/metrics', request);
    await vi.waitFor(() => expect(server.logs).toHaveLength(1), 30_000);
    expect(JSON.parse(server.logs[0])).toMatchObject({ request_id: headers.get('x-request-id'), status });
    expect(status).toBe(401);
  });

  test('the pages need no key', async () => {
    for (const path of ['/', '/docs']) expect((await server.get(path)).body).toContain('<html');
  });

  // The server times out a paused upload, which can happen when the machine is overloaded.
  test.for([
    [401, {}],
    [422, createAuthHeaders('b-key')],
  ])('a large upload that is rejected with %i can still be sent completely', { retry: 2 }, async ([status, key]) => {
    const options = { method: 'POST', headers: { ...key, 'content-type': 'text/csv' } };
    const upload = httpRequest(`${server.url}/v1/metrics?typo=1`, options).end(Buffer.alloc(12_000_000, '1,0\n'));
    const [[response]] = await Promise.all([once(upload, 'response'), once(upload, 'finish')]);
    expect(response.resume().statusCode).toBe(status);
  });

  test('a rejected upload gets a response even if its body never arrives', async () => {
    const upload = httpRequest(`${server.url}/v1/metrics`, { method: 'POST', headers: { 'content-length': 1e9 } });
    upload.on('error', () => {}).flushHeaders();
    expect((await once(upload, 'response'))[0].statusCode).toBe(401);
    upload.destroy();
  });

  test("Cloudflare's binding throttles one team and not the other", async () => {
    // More requests than two rate-limit windows allow, in case a window boundary passes during the test.
    const statuses = [];
    for (let i = 0; i < 7; i++)
      statuses.push((await server.post('/v1/metrics', request, createAuthHeaders('r-key'))).status);
    expect(statuses.slice(0, 3)).toEqual([200, 200, 200]);
    expect(statuses).toContain(429);
    expect((await server.post('/v1/metrics', request, createAuthHeaders('b-key'))).status).toBe(200);
  });
});
