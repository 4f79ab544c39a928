// Measures how slow and broken clients affect concurrent requests.
import { once } from 'node:events';
import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeRequest } from '../../bench/lib/client.ts';
import { measureLiveMb } from '../../bench/lib/memory.ts';
import { serveBundle } from '../lib/server.ts';
import { postRequest } from './post-request.ts';
import { MAX_MEMORY_MB, type StressResult } from './stress-result.ts';

const PATH = '/v1/metrics?task=regression&metrics=mae&ci=none';
const MB = 1_000_000;
/** 3 Mbit/s, at one chunk every 100 ms. */
const SLOW_CHUNK_BYTES = 37_500;
const ROW = `0.25,0.75,${'x'.repeat(29)}\n`;

const createCsv = (bytes: number) => Buffer.from(`y_true,y_pred,note\n${ROW.repeat(bytes / ROW.length)}`);
const getHeaders = (team: string) => ({ 'content-type': 'text/csv', authorization: `Bearer ${team}-key` });

/** Sends `initialBytes` immediately, then throttles until `finish` sends the rest. */
function startSlowUpload(url: string, team: string, bytes: number, initialBytes: number, type = 'text/csv') {
  const body = createCsv(bytes);
  const headers = { ...getHeaders(team), 'content-type': type, 'content-length': body.length };
  const request = httpRequest(url + PATH, { method: 'POST', headers });
  const status = once(request, 'response').then(
    ([response]) => response.resume().statusCode as number,
    () => 0,
  );
  let sent = initialBytes;
  const started = new Promise((resolve) => request.write(body.subarray(0, sent), resolve)).then(() => sleep(500));
  const timer = setInterval(() => {
    request.write(body.subarray(sent, sent + SLOW_CHUNK_BYTES));
    sent += SLOW_CHUNK_BYTES;
  }, 100);
  const stop = (endRequest: (request: ClientRequest) => void) => () => {
    clearInterval(timer);
    endRequest(request);
    return status;
  };
  return {
    started,
    finish: stop(() => request.end(body.subarray(sent))),
    reset: stop(() => request.socket?.resetAndDestroy()),
  };
}

/** Requests large responses and never reads them. */
async function startStalledReaders(url: string, count: number) {
  const sendRequest = async () => {
    const request = httpRequest(`${url}/v1/splits`, { method: 'POST', headers: { authorization: 'Bearer red-key' } });
    const [response] = await once(request.on('error', () => {}).end('{"n":190000,"n_splits":10}'), 'response');
    return response as IncomingMessage;
  };
  const responses = await Promise.all(Array.from({ length: count }, sendRequest));
  return () => responses.map((response) => response.destroy());
}

type Probe = (team: string, bytes: number) => Promise<void>;

/**
 * Each starts a misbehaving client and calls `probe` concurrently. It resolves with the statuses of uploads that must
 * succeed.
 */
const SCENARIOS: Record<string, (url: string, probe: Probe) => Promise<number[]>> = {
  async 'a slow upload of 10 MB'(url, probe) {
    const upload = startSlowUpload(url, 'red', 10 * MB, 7 * MB);
    await upload.started;
    for (const team of ['blue', 'red']) await probe(team, 300_000);
    await probe('blue', 10 * MB);
    return [await upload.finish()];
  },
  async 'twelve slow uploads of 40 MB'(url, probe) {
    const uploads = Array.from({ length: 12 }, () => startSlowUpload(url, 'red', 40 * MB, 300_000));
    await Promise.all(uploads.map(({ started }) => started));
    await probe('blue', 300_000);
    await probe('blue', 10 * MB);
    await Promise.all(uploads.map(({ reset }) => reset()));
    return [];
  },
  async 'a connection reset after 30 MB'(url, probe) {
    const upload = startSlowUpload(url, 'red', 39 * MB, 30 * MB, 'application/vnd.apache.parquet');
    await upload.started;
    await probe('blue', 300_000);
    await upload.reset();
    await probe('blue', 10 * MB);
    return [];
  },
  async 'a steady upload while others compute'(url) {
    const upload = startSlowUpload(url, 'blue', 30 * MB, 0);
    const x = Array.from({ length: 2000 }, (_, i) => Math.sin(i));
    const heavy = encodeRequest({
      path: '/v1/bootstrap',
      body: { x, n_resamples: 400_000 },
      headers: { authorization: 'Bearer red-key' },
    });
    for (const end = performance.now() + 12_000; performance.now() < end;)
      await Promise.all([1, 2, 3].map(() => postRequest(url, heavy, 120)));
    return [await upload.finish()];
  },
  async 'twelve unread large responses'(url, probe) {
    const disconnect = await startStalledReaders(url, 12);
    await probe('blue', 300_000);
    disconnect();
    await probe('blue', 10 * MB);
    return [];
  },
};

export async function runSlowClients(directory: string): Promise<StressResult> {
  const records: object[] = [];
  const failures: string[] = [];
  for (const [scenario, runScenario] of Object.entries(SCENARIOS)) {
    const server = await serveBundle(directory, { apiKeys: 'red:red-key,blue:blue-key' });
    const slowest = { small: 0, large: 0 };
    const probe: Probe = async (team, bytes) => {
      const { status, ms } = await postRequest(server.url, {
        path: PATH,
        headers: getHeaders(team),
        body: createCsv(bytes),
      });
      const size = bytes < MB ? 'small' : 'large';
      slowest[size] = Math.max(slowest[size], Math.round(ms));
      // A large request may take longer, but not long enough to have waited for an expiry or a timeout.
      if (status !== 200 || ms > (bytes < MB ? 1000 : 4000))
        failures.push(`during ${scenario}, a ${size} request got ${status} after ${Math.round(ms)} ms`);
    };
    const statuses = await runScenario(server.url, probe).finally(server.stop);
    for (const status of statuses) if (status !== 200) failures.push(`${scenario} got status ${status}`);
    if (slowest.small > 0) records.push({ scenario, request_300kb_ms: slowest.small, request_10mb_ms: slowest.large });
  }
  const live = await measureLiveMb(directory, (url) => startStalledReaders(url, 12).then((disconnect) => disconnect()));
  if (live >= MAX_MEMORY_MB) failures.push(`unread responses retained ${live.toFixed(0)} MB`);
  return { summary: `The unread responses retained ${live.toFixed(0)} MB.`, failures, records };
}
