import { describe, expect, test } from 'vitest';
import { createApp } from '../../../../src/server/app.ts';
import { createSumClient, getExperimentPath, SUM } from '../runs/support.ts';

const createAuthHeaders = (key) => ({ authorization: `Bearer ${key}` });
const body = { x: [1, 2] };
const OPEN_PATHS = ['/v1/health', '/v1/catalog', '/openapi.json'];

describe('with keys', () => {
  const API_KEYS = 'red:r-one, red:r:two ,blue:b-one\n';

  test.for([undefined, 'Bearer', 'Bearer r-on', 'Bearer r-one1', 'Basic r-one', 'r-one', 'Bearer red:r-one'])(
    'Authorization: %s is a 401',
    async (authorization) => {
      const { post, get } = createSumClient({ API_KEYS, OPEN_TO_LOCALHOST: 'true' });
      const headers = authorization ? { authorization } : {};
      for (const response of [await post(SUM, body, headers), await get('/v1/experiments', headers)]) {
        expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
      }
    },
  );

  test('a key in the URL is not accepted', async () => {
    expect((await createSumClient({ API_KEYS }).post(`${SUM}?access_token=r-one`, body)).status).toBe(401);
  });

  test("a team's keys share its experiments", async () => {
    const { save, get, kv } = createSumClient({ API_KEYS });
    await save('e', {}, createAuthHeaders('r-one'));
    kv.expireCaches();
    expect((await get(getExperimentPath('e'), { authorization: 'bearer r:two' })).body.runs).toHaveLength(1);
  });

  test('CORS allows any origin, also for error responses', async () => {
    const { send, post } = createSumClient({ API_KEYS });
    const origin = { origin: 'https://notebook.example' };
    const preflightHeaders = { ...origin, 'access-control-request-headers': 'authorization,content-encoding' };
    const { status, headers } = await send(SUM, { method: 'OPTIONS', headers: preflightHeaders });
    expect([status, headers.get('access-control-allow-headers')]).toEqual([204, 'authorization,content-encoding']);
    for (const response of [
      await post(SUM, body, { ...origin, ...createAuthHeaders('b-one') }),
      await post(SUM, body, origin),
    ]) {
      expect(response.headers.get('access-control-allow-origin')).toBe('*');
      expect(response.headers.get('access-control-expose-headers')).toContain('X-Request-Id');
    }
  });

  test('no key appears in KV, the log or a response', async () => {
    const { save, post, kv, logs } = createSumClient({ API_KEYS });
    const responses = [
      await save('e', {}, createAuthHeaders('r-one')),
      await post(`${SUM}?key=b-one`, body, createAuthHeaders('r-onex')),
    ];
    expect(JSON.stringify([responses, ...kv.entries, logs])).not.toMatch(/r-one|b-one/);
  });
});

test("a team cannot read, list, delete or get a cache hit on another's runs, whatever the names", async () => {
  const teams = ['a', 'a/b', 'a%2Fb', 'a/', '%', '团队', '/'.repeat(40)];
  const names = [
    'b',
    'b/c',
    'c',
    '/b',
    'b%2Fc',
    '%',
    'a:b',
    '../a/b',
    '实验 🧪',
    '__proto__',
    'x?y#z',
    '$&{id}',
    '队'.repeat(100),
  ];
  const { save, get, remove, kv } = createSumClient({ API_KEYS: teams.map((team, i) => `${team}:key${i}`).join(',') });
  const urls = teams.map(() => []);
  for (const i of teams.keys()) {
    expect((await get('/v1/experiments', createAuthHeaders(`key${i}`))).body.experiments).toEqual([]);
    for (const name of names) {
      const shared = await save(name, {}, createAuthHeaders(`key${i}`));
      expect(shared.run).toMatchObject({ saved: true, cached: false });
      urls[i].push((await save(name, { x: [i], label: '"'.repeat(100) }, createAuthHeaders(`key${i}`))).run.url);
    }
    kv.expireCaches();
  }
  for (const i of teams.keys()) {
    const teamHeaders = createAuthHeaders(`key${i}`);
    const { experiments } = (await get('/v1/experiments', teamHeaders)).body;
    expect(experiments.map(({ name }) => name).sort()).toEqual(names.toSorted());
    for (const url of urls[i]) expect((await get(url, teamHeaders)).body.result.value).toBe(i);
    for (const url of urls[(i + 1) % teams.length]) {
      expect((await get(url, teamHeaders)).status).toBe(404);
      expect((await remove(url, teamHeaders)).body.deleted).toBe(0);
    }
    for (const name of names) expect((await remove(getExperimentPath(name), teamHeaders)).body.deleted).toBe(2);
  }
});

test.for([
  ['s3cret', 'entry 1 has no colon'],
  ['a:s3cret,b:', 'entry 2 has no key'],
  ['a:s3cret,:other', 'entry 2 has no team'],
  ['a:s3cret,,b:other', 'entry 2 is empty'],
  ['a:s3cret b:other', 'entry 1 has a key with a space'],
  ['a:s3cret,b:s3cret', "entry 2 repeats another team's key"],
  [' ', 'entry 1 is empty'],
])('API_KEYS=%j rejects every request and gives the reason', async ([API_KEYS, expectedText]) => {
  const { post } = createSumClient({ API_KEYS, OPEN_TO_LOCALHOST: 'true' });
  for (const headers of [{}, createAuthHeaders('s3cret')]) {
    const response = await post(SUM, body, headers);
    expect(response.status).toBe(503);
    expect(response.body.detail).toContain(expectedText);
    expect(response.body.detail).not.toContain('s3cret');
  }
});

test('a deployment without keys rejects requests, explains how to set keys, and still serves its public paths', async () => {
  const { post, get } = createSumClient({});
  const response = await post(SUM, body, { host: 'localhost' });
  expect([response.status, response.body.code]).toEqual([503, 'no_api_keys']);
  expect(response.body.detail).toContain('secret put API_KEYS');
  for (const path of OPEN_PATHS) expect((await get(path)).status).toBe(200);
});

test.for([
  [{ host: '127.0.0.1:8787' }, 200],
  [{ host: '[::1]:8787' }, 200],
  [{ host: 'localhost:8787', origin: 'http://localhost:8787' }, 200],
  [{ host: 'localhost:8787', origin: 'http://localhost:8888' }, 403],
  [{ host: 'localhost:8787', origin: 'https://site.example' }, 403],
  [{ host: 'localhost:8787', origin: 'null' }, 403],
  [{ host: 'site.example:8787', origin: 'http://site.example:8787' }, 403],
  [{ host: 'localhost.site.example' }, 403],
])('a keyless local server responds to %j with %i', async ([headers, status]) => {
  const response = await createSumClient().post(SUM, body, headers);
  expect([response.status, response.headers.has('access-control-allow-origin')]).toEqual([status, false]);
});

describe('the rate limit', () => {
  test('counts by team, and returns 429 with Retry-After', async () => {
    const usedKeys = new Set();
    const limit = async ({ key }) => ({ success: !usedKeys.has(key) && Boolean(usedKeys.add(key)) });
    const { post } = createSumClient({ API_KEYS: 'red:r1,red:r2,blue:b', RATE_LIMITER: { limit } });
    const responses = [];
    for (const key of ['wrong', 'r1', 'r2', 'b']) responses.push(await post(SUM, body, createAuthHeaders(key)));
    expect(responses.map(({ status }) => status)).toEqual([401, 200, 429, 200]);
    expect(responses[2].headers.get('retry-after')).toBe('60');
  });

  test('does not apply to a keyless local server, and fails open when the limiter is unavailable', async () => {
    const exhausted = createSumClient({
      OPEN_TO_LOCALHOST: 'true',
      RATE_LIMITER: { limit: async () => ({ success: false }) },
    });
    expect((await exhausted.post(SUM, body)).status).toBe(200);
    const unavailable = createSumClient({
      API_KEYS: 'red:r',
      RATE_LIMITER: { limit: () => Promise.reject(new Error('down')) },
    });
    expect((await unavailable.post(SUM, body, createAuthHeaders('r'))).status).toBe(200);
  });
});

describe('the log', () => {
  test('has one line for each request, under the id that the caller gets', async () => {
    const { post, get, logs } = createSumClient({ API_KEYS: 'red:r' });
    const responses = [
      await post(SUM, body, createAuthHeaders('r')),
      await get(getExperimentPath('private'), createAuthHeaders('r')),
      await get('/private'),
    ];
    const ids = responses.map(({ headers }) => headers.get('x-request-id'));
    expect(logs.map((line) => JSON.parse(line))).toMatchObject([
      { request_id: ids[0], method: 'POST', route: SUM, status: 200, team: 'red' },
      { request_id: ids[1], route: '/v1/experiments/:name', status: 404, code: 'not_found' },
      { request_id: ids[2], route: null, status: 404 },
    ]);
    expect([new Set(ids).size, responses[1].body.request_id]).toEqual([3, ids[1]]);
    expect(logs.join()).not.toContain('private');
  });

  test('records the stack trace of an exception without the data in its message', async () => {
    const logs = [];
    const broken = { path: '/v1/broken', parameters: {}, result: {}, run: () => BigInt('patient-7') };
    const app = createApp([broken], (line) => logs.push(line));
    const response = await app.request(broken.path, { method: 'POST', body: '{}' }, { OPEN_TO_LOCALHOST: 'true' });
    expect([response.status, logs.length]).toEqual([500, 1]);
    expect(logs[0]).toContain('access.test.ts');
    expect(logs[0] + (await response.text())).not.toContain('patient-7');
  });
});
