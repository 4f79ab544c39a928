// The stored format of a run in KV: do not rename its fields. test/fixtures/runs has one run of each format, and every
// release must parse them all.
import { Problem } from '../../../core/problem.ts';
import type { SourceName } from '../redaction/source-names.ts';

export const RUN_FORMAT = 1;

/** Also the key's metadata, so that a listing reads no values. */
export interface RunHeader {
  /** The endpoint's path after `/v1/`. */
  operation: string;
  label: string | null;
  /** The time that the run is about. Runs saved without one lack the key. */
  at?: string;
  created_at: string;
  expires_at: string | null;
}

export interface Run extends RunHeader {
  format: number;
  id: string;
  /** The version of Holdout that computed it. */
  version: string;
  /** A hash of the profile of the unread columns. Runs saved by 0.2.0 and earlier lack it. */
  profile_hash?: string;
  /** The input files and columns. Runs saved by 0.1.0 lack both. */
  files?: SourceName[];
  columns?: SourceName[];
  /** The keys that `result` lacks, whole or in part, because they showed single rows, ids or withheld labels. */
  omitted: string[];
  result: Record<string, unknown>;
}

export interface ListedRun extends RunHeader {
  id: string;
  bytes: number;
  /** A later run of the same endpoint has its `at` and `label`. */
  replaced?: boolean;
}

export type RunSortKey = Pick<ListedRun, 'at' | 'created_at' | 'id'>;

export const getRunDate = ({ at, created_at }: RunSortKey) => at ?? created_at;

const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);

export const compareNewestFirst = (a: RunSortKey, b: RunSortKey) =>
  compareText(getRunDate(b), getRunDate(a)) || compareText(b.created_at, a.created_at) || compareText(a.id, b.id);

/** Sorts an experiment's runs, newest first, and marks those that a later run replaces. */
export function sortAndMarkReplaced(runs: ListedRun[]): ListedRun[] {
  const slotKeys = new Set<string>();
  for (const run of runs.sort(compareNewestFirst)) {
    if (run.at === undefined) continue;
    const slotKey = JSON.stringify([run.operation, run.at, run.label]);
    run.replaced = slotKeys.has(slotKey);
    slotKeys.add(slotKey);
  }
  return runs;
}

export const isRunId = (text: string) => /^[0-9a-f]{32}$/.test(text);

/** Slashes separate key segments, so they are escaped: no team or experiment name can produce another's prefix. */
const escapeKeySegment = (name: string) => name.replaceAll('%', '%25').replaceAll('/', '%2F');

export const getTeamPrefix = (team: string) => `run/${escapeKeySegment(team)}/`;
export const getExperimentPrefix = (team: string, experiment: string) =>
  `${getTeamPrefix(team)}${escapeKeySegment(experiment)}/`;

export function parseRunKey(key: string): { experiment: string; id: string } {
  const [, , experiment, id] = key.split('/');
  return { experiment: decodeURIComponent(experiment), id };
}

export function parseStoredRun(stored: string): Run {
  const run: Run = JSON.parse(stored);
  if (run.format === RUN_FORMAT) return run;
  throw new Problem('invalid', 'newer_run_format', `This run was saved by Holdout ${run.version}. Upgrade to open it.`);
}
