// Reports progress on the standard error, from a worker thread, since computation blocks the main thread.
import { Worker } from 'node:worker_threads';

/** Dispose of it before anything else is written. */
export interface Progress extends AsyncDisposable {
  /** Adds a file that is to be read, of unknown size for a pipe. */
  expect(bytes: number | undefined): void;
  read(bytes: number): void;
}

interface WorkerState {
  /** Bytes read, bytes expected, and whether a line is on the screen. */
  counts: Float64Array;
  isTerminal: boolean;
}

/** The worker evaluates this function's source, so it must not reference outer variables. */
function reportProgress(): void {
  const { writeSync } = process.getBuiltinModule('node:fs');
  const { counts, isTerminal }: WorkerState = process.getBuiltinModule('node:worker_threads').workerData;
  const start = Date.now();
  setInterval(
    () => {
      const [read, expected] = counts;
      const amount = expected < Infinity ? `${Math.floor((100 * read) / expected)}%` : `${Math.round(read / 1e6)} MB`;
      const line = `${read < expected ? `Read ${amount}` : 'Computing'}, ${Math.round((Date.now() - start) / 1000)} s`;
      counts[2] = 1;
      writeSync(2, isTerminal ? `\r\x1b[K${line}` : `${line}\n`);
    },
    isTerminal ? 1000 : 10_000,
  );
}

export function startProgress(isShown: boolean): Progress {
  const counts = new Float64Array(new SharedArrayBuffer(24));
  const workerData: WorkerState = { counts, isTerminal: process.stderr.isTTY };
  const thread = isShown ? new Worker(`(${reportProgress})()`, { eval: true, workerData, execArgv: [] }) : undefined;
  return {
    expect(bytes = Infinity) {
      counts[1] += bytes;
    },
    read(bytes) {
      counts[0] += bytes;
    },
    async [Symbol.asyncDispose]() {
      await thread?.terminate();
      if (counts[2] && workerData.isTerminal) process.stderr.write('\r\x1b[K');
    },
  };
}
