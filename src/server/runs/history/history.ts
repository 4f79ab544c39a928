// Builds the history of an experiment's main metrics across runs.
import type * as v from 'valibot';
import { DAY } from '../../../core/durations.ts';
import { createInvalidParameterError } from '../../../core/problem.ts';
import { isReason } from '../../../core/reason.ts';
import { parseTimestamp } from '../save-options.ts';
import type { historyRowSchema } from '../schema.ts';
import { compareNewestFirst, getRunDate, type ListedRun } from '../storage/run.ts';
import { type RunStore, runConcurrently } from '../storage/run-store.ts';
import { type DeclineResult, Norm } from './decline-detection.ts';
import { extractHistoryPoints, type HistoryPoint, type SeriesFilter } from './series.ts';

/** These bound the time of one page and its calls to KV. The byte limit applies to the page and to the norm. */
const MAX_READ_BYTES = 40_000_000;
export const MAX_NORM_CANDIDATES = 300;

type HistoryRow = v.InferOutput<typeof historyRowSchema>;

export interface HistoryQuery extends SeriesFilter {
  reference?: string[];
}

/** The longest prefix of `runs` that is within `MAX_READ_BYTES`. */
export function limitRunsByBytes(runs: ListedRun[]): ListedRun[] {
  let bytes = 0;
  return runs.filter((run) => {
    bytes += run.bytes;
    return bytes <= MAX_READ_BYTES;
  });
}

/**
 * The runs that may enter a norm: all of `runs`, or every 2nd, 4th or 8th of each endpoint if one request cannot read
 * them all. A flag depends on every earlier flag, so the selection must not depend on the page.
 */
function selectNormCandidates(runs: ListedRun[]): ListedRun[] {
  const byOperation = [...Map.groupBy(runs.toReversed(), ({ operation }) => operation).values()];
  for (let stride = 1; ; stride *= 2) {
    const selected = byOperation.flatMap((operationRuns) => operationRuns.filter((_, index) => index % stride === 0));
    const byteCount = selected.reduce((total, { bytes }) => total + bytes, 0);
    const fits = selected.length <= MAX_NORM_CANDIDATES && byteCount <= MAX_READ_BYTES;
    if (fits || stride >= runs.length) return selected;
  }
}

function toHistoryRow(run: ListedRun, { point, worse, pAdjusted, outcome }: DeclineResult): HistoryRow {
  const { id, created_at, label, operation } = run;
  const { metric, value, lower, upper, slice, verdict = null } = point;
  const reason = isReason(outcome) ? outcome : null;
  const estimate = { metric, value, lower, upper, worse, p_adjusted: pAdjusted };
  return { created_at, run: id, label, operation, ...estimate, at: getRunDate(run), slice, reason, verdict };
}

/**
 * Takes all the runs of an experiment and one page of them, newest first, and returns the page's rows oldest first. A
 * run that has been replaced, or has just been deleted, has none.
 */
export async function buildHistory(
  store: RunStore,
  experiment: string,
  allRuns: ListedRun[],
  page: ListedRun[],
  { reference, ...filter }: HistoryQuery,
): Promise<HistoryRow[]> {
  const shownRuns = new Set(page.filter(({ replaced }) => !replaced));
  if (shownRuns.size === 0) return [];
  const currentRuns = allRuns.filter(({ replaced }) => !replaced);
  const referenceRuns = reference && new Set(selectReferenceRuns(currentRuns, reference));
  const operations = new Set(page.map(({ operation }) => operation));
  const candidates = new Set(
    selectNormCandidates(referenceRuns ? [...referenceRuns] : currentRuns).filter(
      (run) => operations.has(run.operation) && (referenceRuns || compareNewestFirst(page[0], run) <= 0),
    ),
  );
  const runs = [...shownRuns.union(candidates)].sort(compareNewestFirst).reverse();

  const pointsByRun = new Map<ListedRun, HistoryPoint[]>();
  await runConcurrently(runs, async (run) => {
    const { result = {} } = (await store.get(experiment, run.id)) ?? {};
    pointsByRun.set(run, extractHistoryPoints(result, filter));
  });

  const norms = new Map<string, Norm>();
  const getNorm = ({ operation }: ListedRun) =>
    norms.getOrInsertComputed(operation, () => new Norm(referenceRuns && MAX_NORM_CANDIDATES));
  if (referenceRuns) for (const run of candidates) getNorm(run).addReference(pointsByRun.get(run) ?? []);

  return runs.flatMap((run) => {
    const points = pointsByRun.get(run) ?? [];
    const declines: DeclineResult[] = referenceRuns?.has(run)
      ? points.map((point) => ({ point, worse: null, pAdjusted: null, outcome: 'in_reference' }))
      : getNorm(run).test(points);
    if (!referenceRuns && candidates.has(run)) getNorm(run).addTested(declines);
    return shownRuns.has(run) ? declines.map((decline) => toHistoryRow(run, decline)) : [];
  });
}

/** `worse` and `verdict` of a run, from its rows of history. */
export function summarizeRun(rows: readonly HistoryRow[] = []) {
  const hasNoDirection = ({ reason }: HistoryRow) => reason === 'shared_units' || reason === 'unknown_direction';
  const worse = rows.length > 0 && rows.every(hasNoDirection) ? null : rows.some((row) => row.worse);
  return { worse, verdict: rows[0]?.verdict ?? undefined };
}

/** An end without a time of day includes the whole of that day. */
function selectReferenceRuns(runs: readonly ListedRun[], reference: readonly string[]): ListedRun[] {
  const [start, end] = reference.map((date) => Date.parse(parseTimestamp(date, 'reference')));
  const createError = (detail: string) => createInvalidParameterError('reference', detail);
  if (reference.length !== 2 || start > end)
    throw createError('`reference` must be two dates, the earlier first, as in 2027-01-04,2027-02-01.');
  const lastTime = end % DAY === 0 && !reference[1].includes(':') ? end + DAY - 1 : end;
  const selected = runs.filter(
    (run) => Date.parse(getRunDate(run)) >= start && Date.parse(getRunDate(run)) <= lastTime,
  );
  if (selected.length > 0) return selected;
  const [first, last] = [runs[runs.length - 1], runs[0]].map((run) => getRunDate(run).slice(0, 10));
  throw createError(`No run lies in the period of \`reference\`. The runs are dated from ${first} to ${last}.`);
}
