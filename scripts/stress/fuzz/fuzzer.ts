// A seeded fuzzer that sends valid and invalid requests to every operation. Successful drafts are kept and mutated
// further, so it reaches option combinations that no test lists.
import type { EncodedRequest } from '../../../bench/lib/client.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { type Job, jobs } from '../capacity/jobs.ts';
import { listJobColumns } from '../capacity/tables.ts';
import { createDraft, getParameterSchema, mutateDraft } from './drafts.ts';
import { encodeDraft, toJsonBody } from './encodings.ts';
import { FuzzRandom } from './fuzz-random.ts';
import { findUnexplainedNull } from './unexplained-nulls.ts';
import { COLUMN_KINDS } from './values.ts';

export interface FuzzResponse {
  status: number;
  /** Parsed if it is JSON. */
  body: unknown;
}

/** Throws on a timeout, or if the response does not match its schema. */
export type Transport = (request: EncodedRequest, operation: AnyOperation) => Promise<FuzzResponse>;

export interface FuzzStats {
  statuses: Record<number, number>;
  /** The shortest request that reproduces each kind of failure. */
  failures: Map<string, string>;
}

const POOL_SIZE = 300;

const canUseSmallTable = (job: Job) =>
  !job.format && listJobColumns(job).every((name) => Object.hasOwn(COLUMN_KINDS, name));

/** Generated SQL contains the literals 'NaN' and 'Infinity' to filter those values. */
export const stripSqlNaN = (path: string, report: string) =>
  path === '/v1/sql' ? report.replace(/('|&#39;)(?:NaN|Infinity)\1/g, '') : report;

function detectFailure({ status, body }: FuzzResponse, operation: AnyOperation): string | undefined {
  if (status >= 500) return `status ${status}`;
  if (status >= 400 && status !== 409) {
    const { detail, code } = body as { detail: string; code: string };
    return detail.length > 4_000 || /\bundefined\b[.,]/.test(detail) ? `${code} has a malformed detail` : undefined;
  }
  if (typeof body === 'string')
    return /\bNaN\b|\bInfinity\b/.test(stripSqlNaN(operation.path, body)) ? 'a report shows NaN' : undefined;
  const path = findUnexplainedNull(body, operation);
  return path && `${path} is null without a reason`;
}

export async function runFuzzer(
  operation: AnyOperation,
  count: number,
  seed: number,
  transport: Transport,
  stats: FuzzStats,
) {
  const random = new FuzzRandom(seed);
  const schema = getParameterSchema(operation);
  const initialExamples = [
    operation.example,
    ...jobs.filter((job) => job.path === operation.path && canUseSmallTable(job)).map(({ parameters }) => parameters),
  ];
  const pool = await Promise.all(initialExamples.map((example) => createDraft(operation, example, random)));
  for (let i = 0; i < count; i++) {
    const draft = mutateDraft(
      pool[random.below(random.chance(0.15) ? initialExamples.length : pool.length)],
      schema,
      random,
    );
    const request = encodeDraft(operation, draft, random);
    let failure: string | undefined;
    try {
      const response = await transport(request, operation);
      stats.statuses[response.status] = (stats.statuses[response.status] ?? 0) + 1;
      failure = detectFailure(response, operation);
      if (response.status === 200 && request.intact && !failure)
        pool[
          pool.length < POOL_SIZE
            ? pool.length
            : initialExamples.length + random.below(POOL_SIZE - initialExamples.length)
        ] = draft;
    } catch (error) {
      failure = (error as Error).message;
    }
    if (!failure) continue;
    const kind = `${operation.path}: ${failure.replace(/\.\d+/g, '')}`;
    const reproduction = request.intact
      ? `${request.headers.accept ?? ''} ${JSON.stringify(toJsonBody(operation, draft))}`.trim()
      : `${request.path} ${JSON.stringify(request.headers)} ${JSON.stringify(Buffer.from(request.body ?? []).toString('latin1'))}`;
    if (reproduction.length < (stats.failures.get(kind)?.length ?? Number.POSITIVE_INFINITY))
      stats.failures.set(kind, reproduction);
  }
}
