// Searches for the options that use the most memory or CPU. It alternates between the valid job with the most uncovered
// option pairs and a mutation of the most expensive job so far.
import { limits } from '../../../src/core/resources/limits.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { FuzzRandom } from '../fuzz/fuzz-random.ts';
import { type Schema, unwrapSchema } from '../fuzz/values.ts';
import { MAX_CPU_SECONDS, MAX_MEMORY_MB, type StressResult } from '../stress-result.ts';
import { type Job, jobs } from './jobs.ts';
import { type Boundary, findBoundary, getOperation, summarizeBoundaries } from './largest.ts';
import { createExampleJob, listTraits, mutateJob } from './mutate-job.ts';
import { listJobColumns } from './tables.ts';

const CHANGES_PER_PARAMETER = 8;
const TRIES_PER_CHOICE = 20;
/** A text table with more values is slow to generate and exceeds the body size limit. */
const MAX_VALUE_COUNT = 6_000_000;

const computeUtilization = ({ last }: Boundary) =>
  Math.max(last.peakMb / MAX_MEMORY_MB, last.cpuSeconds / MAX_CPU_SECONDS);

const scaleToFullSize = (job: Job): Job => ({
  ...job,
  rows: job.rows && Math.floor(Math.min(limits.rows.max, MAX_VALUE_COUNT / listJobColumns(job).length)),
});

const getSubject = ({ path, parameters }: Job) => `${path} ${parameters.task ?? ''}`;

function listTraitPairs(job: Job): string[] {
  const traits = listTraits(job, getOperation(job)).sort();
  return traits.flatMap((first, i) => traits.slice(i).map((second) => `${job.path} ${first} ${second}`));
}

/** One valid job for each choice of each parameter, such as `task`, followed by mutations of those. */
async function generateValidJobs(operation: AnyOperation, random: FuzzRandom, failures: Set<string>): Promise<Job[]> {
  const found = [await createExampleJob(operation, random), ...jobs.filter(({ path }) => path === operation.path)];
  async function add(source: Job, provided?: [string, unknown]): Promise<boolean> {
    const job = await mutateJob(source, operation, random, provided).catch(({ message }) => void failures.add(message));
    if (job) found.push(job);
    return job !== undefined;
  }
  const narrow = found.filter((job) => listJobColumns(job).length < 20);
  for (const [key, provided] of Object.entries(operation.parameters)) {
    const { type, options = [] } = unwrapSchema(provided as Schema);
    for (const choice of type === 'picklist' ? options : []) {
      let tries = 0;
      while (tries < TRIES_PER_CHOICE && !(await add(random.pick(narrow), [key, choice]))) tries++;
      if (tries === TRIES_PER_CHOICE)
        console.error(`No valid request found for ${operation.path} with ${key}=${choice}`);
    }
  }
  for (let remaining = CHANGES_PER_PARAMETER * Object.keys(operation.parameters).length; remaining > 0; remaining--) {
    const source = random.pick(random.chance(0.4) ? found : found.slice(-3));
    if (listJobColumns(source).length <= 300) await add(source);
  }
  return found;
}

interface SearchOptions {
  operations: readonly AnyOperation[];
  /** Only jobs whose path and parameters match are run at full size. */
  only: RegExp;
  seconds: number;
  seed: number;
}

export async function runSearch(
  directory: string,
  { operations, only, seconds, seed }: SearchOptions,
): Promise<StressResult> {
  const random = new FuzzRandom(seed);
  const failures = new Set<string>();
  const candidates = new Map<Job, string[]>();
  for (const operation of operations) {
    for (const job of await generateValidJobs(operation, random, failures)) {
      if (only.test(`${job.path} ${JSON.stringify(job.parameters)}`)) candidates.set(job, listTraitPairs(job));
    }
  }
  const [boundaries, covered, runCounts] = [[] as Boundary[], new Set<string>(), new Map<string, number>()];
  // Penalizes repeats, so that an operation or task with many option pairs does not dominate.
  const scoreNovelty = ([job, pairs]: [Job, string[]]) =>
    Math.sqrt(pairs.filter((pair) => !covered.has(pair)).length) / (1 + (runCounts.get(getSubject(job)) ?? 0)) ** 2;
  const end = performance.now() + 1000 * seconds;
  while (performance.now() < end && candidates.size > 0) {
    const passed = boundaries.filter(({ last, failures }) => last.status === 200 && failures.length === 0);
    const costliest = passed.sort((a, b) => computeUtilization(b) - computeUtilization(a))[0]?.last.job;
    const mutant =
      costliest &&
      random.chance(0.2) &&
      (await mutateJob(costliest, getOperation(costliest), random).catch(() => undefined));
    const job = mutant || [...candidates].reduce((a, b) => (scoreNovelty(b) > scoreNovelty(a) ? b : a))[0];
    candidates.delete(job);
    runCounts.set(getSubject(job), 1 + (runCounts.get(getSubject(job)) ?? 0));
    for (const pair of listTraitPairs(job)) covered.add(pair);
    boundaries.push(await findBoundary(directory, scaleToFullSize(job)));
  }
  const result = summarizeBoundaries(boundaries);
  return { ...result, failures: [...failures, ...result.failures] };
}
