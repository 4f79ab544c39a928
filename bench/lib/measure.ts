import { operations } from '../../src/operations/index.ts';
import { createLibraryFunction } from '../../src/operations/runtime/call.ts';
import type { Case, PreparedRequest } from './case.ts';
import { type EncodedRequest, encodeRequest, sendRequest } from './client.ts';
import { runCommand } from './command.ts';
import { measureLiveMb, measurePeakMb } from './memory.ts';
import type { Peers } from './peers.ts';
import { measureElapsedMs, measureMedianMs } from './timing.ts';

export interface BenchMeasurement {
  via: 'HTTP' | 'library' | 'command line' | 'Python';
  ms: number;
  /** The same request to a Worker that only reads the body. */
  uploadMs?: number;
  peerMs?: number;
  healthMs?: number;
  peakMb?: number;
  liveMb?: number;
}

export interface BenchEnvironment {
  /** Contains the built Worker. */
  directory: string;
  url: string;
  sinkUrl: string;
  peers: Peers;
  /** Measures memory even for cases that have no target for it. */
  allMemory: boolean;
}

const healthRequest = encodeRequest({ path: '/v1/health' });

function createLibraryCall(path: string, parameters: Record<string, unknown>) {
  const operation = operations.find((candidate) => candidate.path === path);
  if (!operation) throw new Error(`there is no operation at ${path}`);
  const run = createLibraryFunction(operation);
  return () => run(parameters as never);
}

function checkAgreement({ agree, tolerance = 1e-7 }: Case, result: unknown, peerValue: unknown): void {
  for (const [actual, expected] of agree?.(result as never, peerValue as never) ?? []) {
    const isClose =
      typeof actual === 'number' && Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
    if (!isClose) throw new Error(`Holdout returned ${actual}, but the peer returned ${expected}`);
  }
}

type Timing = Pick<BenchMeasurement, 'via' | 'ms' | 'peakMb'> & { result: unknown };

async function timeCall(via: BenchMeasurement['via'], call: () => Promise<unknown>): Promise<Timing> {
  let result: unknown;
  const ms = await measureMedianMs(() => measureElapsedMs(async () => (result = await call())));
  return { via, ms, result };
}

const isSentAsJson = ({ peer, overHttp, target }: Case, { inProcess }: PreparedRequest) =>
  !inProcess && (!peer || overHttp || target?.msOverHealth);

async function timeHoldout(
  benchCase: Case,
  prepared: PreparedRequest,
  request: EncodedRequest,
  bench: BenchEnvironment,
): Promise<Timing> {
  const { path, parameters, command, python, columns = {} } = prepared;
  if (command) {
    const { result, ...rest } = await timeCall('command line', () => runCommand(command));
    return { ...rest, ...(result as Awaited<ReturnType<typeof runCommand>>) };
  }
  if (python) {
    const setup = `import holdout\nclient = holdout.Client('${bench.url}')\n${python.setup ?? ''}`;
    const { ms, value } = await bench.peers.time({ name: 'Holdout', ...python, setup }, columns, request.body);
    return { via: 'Python', ms, result: await value() };
  }
  if (parameters && !isSentAsJson(benchCase, prepared)) return timeCall('library', createLibraryCall(path, parameters));
  const { result, ...rest } = await timeCall('HTTP', () => sendRequest(bench.url, request));
  return { ...rest, result: benchCase.peer && JSON.parse(String(result)) };
}

export async function measureCase(
  benchCase: Case,
  prepared: PreparedRequest,
  bench: BenchEnvironment,
): Promise<BenchMeasurement> {
  const { peer, agree, target = {} } = benchCase;
  const request = encodeRequest({
    body: isSentAsJson(benchCase, prepared) ? prepared.parameters : undefined,
    ...prepared,
  });
  const { result, ...timing } = await timeHoldout(benchCase, prepared, request, bench);
  const measured: BenchMeasurement = timing;
  if (peer) {
    const peerTiming = await bench.peers.time(peer, prepared.columns ?? {}, request.body);
    measured.peerMs = peerTiming.ms;
    if (agree) checkAgreement(benchCase, result, await peerTiming.value());
  }
  if (timing.via !== 'HTTP') return measured;
  if (target.msOverHealth)
    measured.healthMs = await measureMedianMs(() => measureElapsedMs(() => sendRequest(bench.url, healthRequest)));
  else if (request.body)
    measured.uploadMs = await measureMedianMs(() => measureElapsedMs(() => sendRequest(bench.sinkUrl, request)));
  const load = (url: string) => sendRequest(url, request);
  if (target.peakMb || bench.allMemory) measured.peakMb = await measurePeakMb(bench.directory, load);
  if (target.liveMb || bench.allMemory) measured.liveMb = await measureLiveMb(bench.directory, load);
  return measured;
}
