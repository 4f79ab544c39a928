// The benchmark case type. Each file in bench/suites default-exports a list of cases.
import type { Random } from '../../src/math/random.ts';

export type Columns = Record<string, Float64Array | Int32Array | readonly number[] | readonly string[]>;

export interface Request {
  /** Includes the query string. */
  path: string;
  /** An object is sent as JSON, with typed arrays as lists. Text and bytes are sent unchanged. */
  body?: object | string | Uint8Array;
  /** The Content-Type; by default text/csv for text and application/json otherwise. */
  type?: string;
  headers?: Record<string, string>;
}

export interface PreparedRequest extends Request {
  /** Replaces `body`. Passed to the library if there is a peer, whose arrays are also in memory; else sent as JSON. */
  parameters?: Record<string, unknown>;
  /** Passes `parameters` to the library even without a peer. */
  inProcess?: boolean;
  /** Replaces `body` and `parameters`: command-line arguments. The whole process is timed. */
  command?: string[];
  /** Replaces `body` and `parameters`: Python code that calls `client`, with the peer's variables. */
  python?: Pick<Peer, 'setup' | 'run'>;
  /** Each is preloaded as a variable of the peer: a numpy array or an R vector. */
  columns?: Columns;
}

export interface Peer {
  /** The name in the results table. */
  name: string;
  language?: 'python' | 'r';
  /** Untimed. Python has `np`, `io` and the request's `body` as bytes; both languages have `body_path`. */
  setup?: string;
  /** Timed. The value of its last expression is passed to `agree`. */
  run: string;
  /** The extrapolation factor of the measured time: 20 if the peer draws 100 of 2,000 replicates. */
  scale?: number;
  /** Times a single run, for a peer that takes minutes. */
  once?: true;
}

export interface Target {
  /** The minimum speedup over the peer. */
  ratio?: number;
  ms?: number;
  msOverHealth?: number;
  /** At most `times` the time of an earlier case of the same suite. */
  relative?: { to: string; times: number };
  /** Growth of a fresh workerd's resident memory, garbage included. */
  peakMb?: number;
  /** The isolate's heap and buffers after collection, sampled whenever the request waits. */
  liveMb?: number;
}

export interface CaseContext {
  /** Has a new seed in every benchmark run. */
  random: Random;
  /** Runs Python that writes a file to `out_path`, such as Parquet, and returns its bytes. */
  pythonFile(code: string, columns: Columns): Promise<Uint8Array>;
}

export interface Case {
  name: string;
  prepare(tools: CaseContext): PreparedRequest | Promise<PreparedRequest>;
  peer?: Peer;
  /** Sends `parameters` over HTTP although the peer's arrays are in memory. */
  overHttp?: true;
  /** Pairs of Holdout's and the peer's values, which must match. Annotate the arguments with their types. */
  agree?(response: never, peerValue: never): [actual: number | null, expected: number][];
  /** The tolerance of `agree`: relative, or absolute below 1. The default is 1e-7. */
  tolerance?: number;
  target?: Target;
}

/** Values are not quoted, so they must not contain commas. */
export function formatCsv(columns: Columns): string {
  const values = Object.values(columns);
  const lines = [Object.keys(columns).join(',')];
  for (let row = 0; row < values[0].length; row++) {
    let line = `${values[0][row]}`;
    for (let column = 1; column < values.length; column++) line += `,${values[column][row]}`;
    lines.push(line);
  }
  return `${lines.join('\n')}\n`;
}

/** Appends `parameters` to `path` as a query string. Objects and lists of objects are encoded as JSON. */
export function withQuery(path: string, parameters: Record<string, unknown>): string {
  const formatValue = (value: unknown) => {
    if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join(',');
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  };
  const pairs = Object.entries(parameters).map(([name, value]): [string, string] => [name, formatValue(value)]);
  return `${path}?${new URLSearchParams(pairs)}`;
}

export const formatCount = (n: number) => n.toLocaleString('en-US');
