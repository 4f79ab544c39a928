// A DuckDB connection with a temporary directory of its own. It is an optional dependency, so it is loaded on first use.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createValidationError } from '../../core/problem.ts';

/** DuckDB spills to disk past this, which keeps the whole process under a gigabyte. */
const MEMORY_LIMIT = '600MB';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** DuckDB failed, or may have read the files differently from the row reader, which is then used instead. */
export class RowReaderRequired extends Error {}

export type ResultColumns = Record<string, unknown[]>;

export interface DuckDb extends Disposable {
  /** Throws RowReaderRequired if the query fails. */
  runQuery(sql: string): Promise<ResultColumns>;
}

/** Removed on disposal, and before a signal ends the process. */
function createTemporaryDirectory(resources: DisposableStack): string {
  let path: string | undefined;
  function removeDirectory(): void {
    for (const signal of SIGNALS) process.off(signal, exitOnSignal);
    // DuckDB's threads may still be adding files.
    if (path) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
  function exitOnSignal(signal: NodeJS.Signals): void {
    removeDirectory();
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, exitOnSignal);
  resources.defer(removeDirectory);
  try {
    path = mkdtempSync(join(tmpdir(), 'holdout-'));
    return path;
  } catch (error) {
    const detail = `The temporary directory ${tmpdir()} is not usable (${(error as NodeJS.ErrnoException).code}). Set TMPDIR to a writable directory, or add --no-reduce.`;
    throw createValidationError('invalid_parameter', detail);
  }
}

/** Undefined where it is not installed. */
export async function openDuckDb(): Promise<DuckDb | undefined> {
  const library = await import('@duckdb/node-api').catch(() => undefined);
  if (!library) return undefined;
  using resources = new DisposableStack();
  const instance = await library.DuckDBInstance.create(':memory:', {
    memory_limit: MEMORY_LIMIT,
    temp_directory: createTemporaryDirectory(resources),
    autoinstall_known_extensions: 'false',
  });
  resources.defer(() => instance.closeSync());
  const connection = await instance.connect();
  resources.defer(() => connection.closeSync());
  await connection.run("SET TimeZone = 'UTC'");
  const ownedResources = resources.move();
  return {
    async runQuery(sql) {
      try {
        return (await connection.runAndReadAll(sql)).getColumnsObjectJS();
      } catch (error) {
        throw new RowReaderRequired((error as Error).message);
      }
    },
    [Symbol.dispose]: () => ownedResources.dispose(),
  };
}
