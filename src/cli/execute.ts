// Runs a command in this process, reading its files as they are needed.
import { readFileSync } from 'node:fs';
import { isRecord } from '../core/objects.ts';
import { createUnreadableError, createValidationError } from '../core/problem.ts';
import { callOperation } from '../operations/runtime/call.ts';
import { formatEntries } from '../operations/runtime/parameters/format-options.ts';
import type { TableFile } from '../table/formats/open-file.ts';
import { stackFiles } from '../table/formats/stack-files.ts';
import type { Command } from './command.ts';
import { openDuckDb } from './duckdb/connection.ts';
import { runWithDuckDb } from './duckdb/reduce.ts';
import { isScannablePath } from './duckdb/scans.ts';
import { createFileError, expandPattern, getFileSize, openPath } from './files.ts';
import type { Progress } from './progress.ts';

/** Above this size, DuckDB's speed outweighs its start-up time. */
const MIN_REDUCED_BYTES = 50_000_000;
const MAX_RETAINED_BYTES = 1_000_000_000;

type Paths = Command['paths'];

/** The parameters in `--request`, except those that flags or files override. */
function readRequestFile({ request, fields, paths }: Command): Record<string, unknown> {
  if (request === undefined) return {};
  let body: unknown;
  try {
    body = JSON.parse(readFileSync(request === '-' ? 0 : request, 'utf8'));
  } catch (error) {
    throw error instanceof SyntaxError
      ? createUnreadableError('invalid_json', `${request} is not JSON: ${error.message}.`)
      : createFileError(request, error);
  }
  if (!isRecord(body))
    throw createValidationError('invalid_parameter', `${request} must hold one JSON object of parameters.`);
  const overridden = new Set([...fields.map(([name]) => name), ...paths.keys()]);
  return Object.fromEntries(Object.entries(body).filter(([name]) => !overridden.has(name)));
}

/** Whether each parameter's files are one table of CSV or Parquet. Several files of a comparison are its models. */
function hasScannableTables({ operation, paths: unexpandedPaths }: Command, paths: Paths): boolean {
  const areModels =
    operation.path.startsWith('/v1/compare') && unexpandedPaths.values().some(({ length }) => length > 1);
  return paths.size > 0 && !areModels && paths.values().every((list) => list.every(isScannablePath));
}

/** Returns undefined if the row reader must be used. */
async function tryRunWithDuckDb(command: Command, input: Record<string, unknown>, paths: Paths) {
  // Only the row reader supports the file format options.
  const hasFormatOptions = [...command.fields, ...Object.entries(input)].some(([name]) =>
    Object.hasOwn(formatEntries, name),
  );
  const byteCount = [...paths.values()].flat().reduce((total, path) => total + (getFileSize(path) ?? 0), 0);
  if (hasFormatOptions || !(command.reduce ?? byteCount >= MIN_REDUCED_BYTES)) return undefined;
  const duckDb = await openDuckDb();
  if (duckDb) return runWithDuckDb(command, input, { paths, fitsInMemory: byteCount < MAX_RETAINED_BYTES }, duckDb);
  if (command.reduce)
    throw createValidationError('invalid_parameter', '--reduce needs DuckDB: run `npm install @duckdb/node-api`.');
  return undefined;
}

function runWithRowReader(command: Command, input: Record<string, unknown>, paths: Paths, progress: Progress) {
  const isStacked = hasScannableTables(command, paths);
  function openFiles(list: string[]): TableFile[] {
    const files = list.map((path) => openPath(path, progress));
    return isStacked && files.length > 1 ? [{ content: (options) => stackFiles(files, options) }] : files;
  }
  const files = new Map(Array.from(paths, ([name, list]) => [name, openFiles(list)]));
  return callOperation(command.operation, { input, fields: command.fields, files });
}

/** `failed` when `--fail` was given and the result has not passed. */
export async function executeCommand(command: Command, progress: Progress) {
  const input = readRequestFile(command);
  const paths = new Map(Array.from(command.paths, ([name, list]) => [name, list.flatMap(expandPattern)]));
  const reduced = hasScannableTables(command, paths) ? await tryRunWithDuckDb(command, input, paths) : undefined;
  const result = reduced ?? (await runWithRowReader(command, input, paths, progress));
  const fail = /^\s*(true|1)\s*$/i.test(String(Object.fromEntries(command.fields).fail ?? input.fail));
  return { result, failed: fail && 'passed' in result && result.passed === false };
}
