const WARM_UP = { ms: 150, runs: 200 };
const MEASURE = { ms: 350, runs: 200 };
/** Warm-up is negligible in a run above LONG_MS, and so is noise above VERY_LONG_MS. */
const LONG_MS = 300;
const VERY_LONG_MS = 1500;

export async function measureElapsedMs(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function repeatRuns(run: () => Promise<number>, times: number[], budget: typeof MEASURE, minRuns: number) {
  let totalMs = times.reduce((sum, time) => sum + time, 0);
  while (times.length < minRuns || (totalMs < budget.ms && times.length < budget.runs)) {
    times.push(await run());
    totalMs += times[times.length - 1];
  }
  return times;
}

const computeMedian = (times: number[]) => times.toSorted((a, b) => a - b)[(times.length - 1) >> 1];

/** The median of the durations that `run` returns, after a warm-up. Used for both Holdout and its peers. */
export async function measureMedianMs(run: () => Promise<number>): Promise<number> {
  const first = await run();
  if (first > LONG_MS) return computeMedian(await repeatRuns(run, [first], MEASURE, first > VERY_LONG_MS ? 2 : 3));
  await repeatRuns(run, [first], WARM_UP, 1);
  return computeMedian(await repeatRuns(run, [], MEASURE, 3));
}
