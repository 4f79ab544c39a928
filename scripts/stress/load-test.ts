// Concurrent clients with large and small bodies. Every response must equal that of an idle server.
import { setTimeout as sleep } from 'node:timers/promises';
import { type EncodedRequest, encodeRequest } from '../../bench/lib/client.ts';
import { measureLiveMb, measurePeakMb } from '../../bench/lib/memory.ts';
import { operations } from '../../src/operations/index.ts';
import { serveBundle } from '../lib/server.ts';
import { jobs } from './capacity/jobs.ts';
import { encodeJob } from './capacity/tables.ts';
import { postRequest } from './post-request.ts';
import { MAX_MEMORY_MB, type StressResult } from './stress-result.ts';

const LARGE_CLIENTS = 8;
const SMALL_CLIENTS = 64;
const LARGE_ROWS = 1_000_000;
const LARGE_JOBS = ['binary, curves', 'JSON columns', 'form', 'gzip', 'Arrow', 'rows'];

interface ClientGroup {
  name: string;
  clients: number;
  requests: EncodedRequest[];
  expected: string[];
  times: number[];
  busyCount: number;
  failures: string[];
}

async function runClient(url: string, group: ClientGroup, first: number, end: number): Promise<void> {
  for (let iteration = first; performance.now() < end; iteration++) {
    const i = iteration % group.requests.length;
    const recordFailure = (message: string) =>
      group.failures.push(`${group.requests[i].path.split('?')[0]} under load: ${message}`);
    try {
      const { status, text, retryAfter, ms } = await postRequest(url, group.requests[i]);
      if (status === 503 && retryAfter && group.name === 'large') {
        group.busyCount++;
        await sleep(Number(retryAfter) * 1000);
      } else if (status !== 200) recordFailure(`status ${status}`);
      else if (text !== group.expected[i]) recordFailure('the response differs from that of an idle server');
      else group.times.push(ms);
    } catch (error) {
      recordFailure((error as Error).message);
    }
  }
}

export async function runLoadTest(directory: string, seconds: number): Promise<StressResult> {
  const createGroup = (name: string, clients: number, requests: EncodedRequest[]): ClientGroup => ({
    name,
    clients,
    requests,
    expected: [],
    times: [],
    busyCount: 0,
    failures: [],
  });
  const groups = [
    createGroup(
      'large',
      LARGE_CLIENTS,
      jobs.filter(({ name }) => LARGE_JOBS.includes(name)).map((job) => encodeJob(job, LARGE_ROWS)),
    ),
    createGroup(
      'small',
      SMALL_CLIENTS,
      operations.map(({ path, example }) => encodeRequest({ path, body: example })),
    ),
  ];
  const idleServer = await serveBundle(directory);
  try {
    for (const { requests, expected } of groups) {
      for (const request of requests) expected.push((await postRequest(idleServer.url, request)).text);
    }
  } finally {
    await idleServer.stop();
  }
  const createLoad = (members: ClientGroup[], durationSeconds: number) => (url: string) => {
    const end = performance.now() + durationSeconds * 1000;
    const startClients = (group: ClientGroup) =>
      Array.from({ length: group.clients }, (_, i) => runClient(url, group, i, end));
    return Promise.all(members.flatMap(startClients));
  };
  const resident = await measurePeakMb(directory, createLoad(groups, seconds));
  // Constant garbage collection slows responses, so this second, shorter run records failures but not latencies.
  const live = await measureLiveMb(
    directory,
    createLoad(
      groups.map((group) => ({ ...group, times: [] })),
      seconds / 6,
    ),
  );

  const records = groups.map(({ name, clients, times, busyCount, failures }) => {
    const getQuantile = (level: number) =>
      Math.round(times.toSorted((a, b) => a - b)[Math.floor(level * times.length)]);
    return {
      bodies: name,
      clients,
      correct: times.length,
      status_503: busyCount,
      failures: failures.length,
      median_ms: getQuantile(0.5),
      p99_ms: getQuantile(0.99),
    };
  });
  const failures = [
    ...new Set(
      groups.flatMap(({ name, times, failures }) =>
        times.length > 0 ? failures : [...failures, `no ${name} request succeeded`],
      ),
    ),
  ];
  if (live >= MAX_MEMORY_MB) failures.push(`the isolate retained ${live.toFixed(0)} MB under load`);
  const summary = `The load test ran for ${seconds} s. Maximum live memory: ${live.toFixed(0)} MB. Growth of resident memory: ${resident?.toFixed(0)} MB.`;
  return { summary, failures, records };
}
