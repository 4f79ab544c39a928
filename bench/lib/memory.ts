// Local workerd enforces no memory limit, so usage is measured: peak is an upper bound, and live a lower bound.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveBundle } from '../../scripts/lib/server.ts';
import { withInspector } from './inspector.ts';

type Load = (url: string) => Promise<unknown>;

const MB = 2 ** 20;
const SAMPLE_INTERVAL_MS = 5;
const LAST_SAMPLE_MS = 500;

const listChildPids = () => readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ');
const readResidentMb = (pid: string, field: string) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

/** User and system time of all threads, at 100 ticks per second. */
function readCpuTicks(pid: string): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return Number(fields[11]) + Number(fields[12]);
}

/** The growth of a new workerd's resident memory under `load`, including garbage, and its CPU time. */
export async function measureUsage<Result>(directory: string, load: (url: string) => Promise<Result>) {
  if (process.platform !== 'linux') throw new Error('Memory and CPU time are read from /proc, so this needs Linux.');
  const existingPids = listChildPids();
  const server = await serveBundle(directory);
  try {
    const pid = listChildPids().find((child) => !existingPids.includes(child)) as string;
    await (await fetch(`${server.url}/v1/health`)).arrayBuffer();
    // Writing 5 resets the peak resident size to the current size.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    const [idle, ticks] = [readResidentMb(pid, 'VmRSS'), readCpuTicks(pid)];
    const result = await load(server.url);
    return { result, peakMb: readResidentMb(pid, 'VmHWM') - idle, cpuSeconds: (readCpuTicks(pid) - ticks) / 100 };
  } finally {
    await server.stop();
  }
}

export const measurePeakMb = async (directory: string, load: Load): Promise<number | undefined> =>
  process.platform === 'linux' ? (await measureUsage(directory, load)).peakMb : undefined;

/** The isolate's maximum memory after garbage collection. Samples are possible only while `load` is waiting or done. */
export function measureLiveMb(directory: string, load: Load): Promise<number> {
  return withInspector(directory, async (url, call) => {
    let maxBytes = 0;
    let running = true;
    const sample = async () => {
      while (running) {
        await call('HeapProfiler.collectGarbage');
        const heap = await call<{ usedSize: number; backingStorageSize: number }>('Runtime.getHeapUsage');
        maxBytes = Math.max(maxBytes, heap.usedSize + heap.backingStorageSize);
        await sleep(SAMPLE_INTERVAL_MS);
      }
    };
    const sampling = sample();
    await load(url).finally(() => (running = false));
    // A collection requested as the load ends may get no reply until the next request, or ever.
    await Promise.race([sampling, fetch(`${url}/v1/health`).then(() => sleep(LAST_SAMPLE_MS))]);
    return maxBytes / MB;
  });
}
