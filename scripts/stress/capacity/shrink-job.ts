// Follows the hint of a 413 response: reduces the rows if it mentions rows, else a parameter that it names.
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import type { Job } from './jobs.ts';
import { clearSlot, isSet, listJobSlots, type Rejection } from './mutate-job.ts';
import { COARSER_KINDS } from './tables.ts';

/** The largest size is found to within this factor. */
const SHRINK_FACTOR = 1.2;
/** After this many rejections the job is far too large, so each further step halves it. */
const MAX_FINE_STEPS = 6;
const MIN_ROWS = 50;
/** Captures the actual value, the limit's name and its maximum. */
const LIMIT_PATTERN = /, ([\d,.e+]+), exceeds the limit `(\w+)` \(([\d,]+)\)/;

const parseInteger = (text: string) => Number(text.replaceAll(',', ''));

/** Patterns for hints that refer to a parameter without its name. */
const HINT_PATTERNS: Record<string, RegExp> = {
  by: /slices|segments|coarser/,
  fold: /folds/,
  models: /models|candidates/,
  metrics: /metrics/,
  features: /features|columns/,
  columns: /columns/,
  y_true: /classes/,
  y_score: /columns|classes/,
  n_splits: /splits/,
  n_repeats: /splits/,
  pairs: /pairs/,
};

function reduceRows(job: Job, { detail }: Rejection, overshoot: number): Job | undefined {
  const { rows = 0 } = job;
  if (rows <= MIN_ROWS || !/rows|sample|summaries|in parts|at a time|units|bytes|MB|values|ids/i.test(detail))
    return undefined;
  const statedCounts = Array.from(detail.matchAll(/([\d,]+) rows/g), ([, count]) => parseInteger(count));
  const maximum = statedCounts.find((count) => count < rows) ?? rows / Math.max(SHRINK_FACTOR, Math.sqrt(overshoot));
  return { ...job, rows: Math.max(MIN_ROWS, Math.floor(maximum)) };
}

function reduceParameter(
  source: Job,
  operation: AnyOperation,
  rejection: Rejection,
  overshoot: number,
): Job | undefined {
  const { detail, parameter } = rejection;
  const job = { ...source, parameters: structuredClone(source.parameters) };
  const getSize = (value: unknown) =>
    Array.isArray(value) ? value.length : Number.isInteger(value) ? Number(value) : 0;
  const [slot] = listJobSlots(job, operation)
    .filter((item) => isSet(item) && !Array.isArray(item.parent))
    .filter(({ key }) => key === parameter || detail.includes(`\`${key}`) || HINT_PATTERNS[key]?.test(detail))
    .filter(({ parent, key, schema }) => getSize(parent[key]) > 2 || (schema.wrapped && !getSize(parent[key])))
    .sort((a, b) => getSize(b.parent[b.key]) - getSize(a.parent[a.key]));
  if (!slot) return undefined;
  const value = slot.parent[slot.key];
  const size = Math.max(2, Math.floor(getSize(value) / Math.max(1.4, Math.sqrt(overshoot))));
  if (Array.isArray(value)) value.length = size;
  else if (typeof value === 'number') slot.parent[slot.key] = size;
  else if (Object.hasOwn(COARSER_KINDS, String(value))) slot.parent[slot.key] = COARSER_KINDS[String(value)];
  else clearSlot(slot);
  return job;
}

/** The job after applying the hint once, or undefined if nothing that it names can be reduced. */
export function shrinkJob(
  job: Job,
  operation: AnyOperation,
  rejection: Rejection,
  rejectionCount: number,
): Job | undefined {
  const [, actual = '1', limitName = '', maximum = '1'] = LIMIT_PATTERN.exec(rejection.detail) ?? [];
  const overshoot = parseInteger(actual) / parseInteger(maximum);
  if (limitName === 'learner_rows') return { ...job, rows: parseInteger(maximum) };
  const excess = Math.max(overshoot, rejectionCount > MAX_FINE_STEPS ? 4 : 1);
  // The limit's name must not be mistaken for a parameter's.
  const hint = { ...rejection, detail: rejection.detail.replace(LIMIT_PATTERN, '') };
  return reduceRows(job, hint, excess) ?? reduceParameter(job, operation, hint, excess);
}
