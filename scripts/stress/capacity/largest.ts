// Runs each job at the largest accepted size, in a new workerd for every request.
import { measureUsage } from '../../../bench/lib/memory.ts';
import { operations } from '../../../src/operations/index.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { postRequest } from '../post-request.ts';
import { MAX_CPU_SECONDS, MAX_MEMORY_MB, type StressResult } from '../stress-result.ts';
import { describeJob, type Job } from './jobs.ts';
import { shrinkJob } from './shrink-job.ts';
import { encodeJob } from './tables.ts';

const MAX_REJECTIONS = 40;
/** Even on a busy machine, a request that exceeds this timeout has hung. */
const TIMEOUT_SECONDS = 8 * MAX_CPU_SECONDS;

export interface Run {
  job: Job;
  status: number;
  text: string;
  bodyMb: number;
  peakMb: number;
  cpuSeconds: number;
}

/** The largest accepted request of a job, with the rejections and failures that preceded it. */
export interface Boundary {
  last: Run;
  rejections: Run[];
  failures: string[];
}

export const getOperation = ({ path }: Job) => operations.find((item) => item.path === path) as AnyOperation;

async function runJob(directory: string, job: Job): Promise<Run> {
  const request = encodeJob(job, job.rows ?? 0);
  const { result, ...usage } = await measureUsage(directory, (url) => postRequest(url, request, TIMEOUT_SECONDS));
  const text = result.status === 200 ? '' : result.text;
  return { job, status: result.status, text, bodyMb: (request.body?.length ?? 0) / 1e6, ...usage };
}

function listFailures({ job, status, text, peakMb, cpuSeconds }: Run): string[] {
  return [
    status >= 500 && `status ${status} ${text.slice(0, 200)}`,
    peakMb >= MAX_MEMORY_MB && `${Math.round(peakMb)} MB for a ${status}`,
    cpuSeconds > MAX_CPU_SECONDS && `${cpuSeconds} s of CPU for a ${status}`,
  ].flatMap((failure) => (failure ? `${failure}: ${describeJob(job)}` : []));
}

/** Shrinks `start` by the hint of each 413 response until the status is different. */
export async function findBoundary(directory: string, start: Job): Promise<Boundary> {
  const runs = [await runJob(directory, start)];
  for (let last = runs[0]; last.status === 413 && runs.length <= MAX_REJECTIONS; runs.push(last)) {
    const next = shrinkJob(last.job, getOperation(start), JSON.parse(last.text), runs.length);
    if (!next) break;
    last = await runJob(directory, next);
  }
  const [last, failures] = [runs[runs.length - 1], runs.flatMap(listFailures)];
  if (last.status === 413)
    failures.push(`no applicable hint in "${JSON.parse(last.text).detail}": ${describeJob(last.job)}`);
  const { status, peakMb, cpuSeconds } = last;
  console.error(
    `${status} ${Math.round(peakMb)} MB ${cpuSeconds} s, after ${runs.length - 1}: ${describeJob(last.job)}`,
  );
  for (const failure of failures) console.error(`  FAILED ${failure}`);
  return { last, rejections: runs.slice(0, -1), failures };
}

export function summarizeBoundaries(boundaries: Boundary[]): StressResult {
  const accepted = boundaries.map(({ last }) => last).filter(({ status }) => status === 200);
  const rejections = boundaries.flatMap((boundary) => boundary.rejections);
  const getMaximum = (runs: Run[], key: 'peakMb' | 'cpuSeconds') => Math.max(0, ...runs.map((item) => item[key]));
  const formatWorstUsage = (runs: Run[]) =>
    `at most ${Math.round(getMaximum(runs, 'peakMb'))} MB and ${getMaximum(runs, 'cpuSeconds')} s of CPU`;
  return {
    summary: `${accepted.length} accepted requests took ${formatWorstUsage(accepted)}. The ${rejections.length} rejected requests took ${formatWorstUsage(rejections)}.`,
    failures: boundaries.flatMap(({ failures }) => failures),
    records: accepted.map(({ job, bodyMb, peakMb, cpuSeconds }) => ({
      request: describeJob(job),
      body_mb: bodyMb.toFixed(1),
      peak_mb: Math.round(peakMb),
      cpu_seconds: cpuSeconds,
    })),
  };
}

export async function runLargest(directory: string, jobs: Job[]): Promise<StressResult> {
  const boundaries: Boundary[] = [];
  for (const job of jobs) {
    const boundary = await findBoundary(directory, job);
    if (![200, 413].includes(boundary.last.status))
      boundary.failures.push(`${job.name} returned ${boundary.last.text}`);
    if (job.mustBeAccepted && boundary.rejections.length > 0)
      boundary.failures.push(`${job.name} was rejected: ${boundary.rejections[0].text}`);
    boundaries.push(boundary);
  }
  return summarizeBoundaries(boundaries);
}
