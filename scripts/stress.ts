// Tests the built Worker at its limits, under concurrent load and with fuzzed requests. Everything runs on loopback.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { bundleWorker } from './lib/bundle.ts';
import { writeResults } from './lib/docs/results.ts';
import type { StressResult } from './stress/stress-result.ts';

const USAGE = `Usage: npm run stress -- [largest|search|crowd|neighbours|generated]... [options]

  --only TEXT     only the jobs that match this pattern: the largest by path and name, the search by path and parameters
  --path TEXT     only search the operations whose path matches this pattern
  --seconds N     the duration of "crowd", the load test (60), or of "search" (600)
  --requests N    how many requests are generated (100000)
  --seed N        seeds the search and the generated requests (0)
  --write         save the results of each suite in docs/results/stress-SUITE.csv`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    seconds: { type: 'string' },
    path: { type: 'string', default: '' },
    requests: { type: 'string', default: '100000' },
    seed: { type: 'string', default: '0' },
    write: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});

// The suites are imported after the build, which writes the operation index that they import.
const suites: Record<string, (directory: string) => Promise<StressResult>> = {
  async largest(directory) {
    const [{ runLargest }, { jobs }] = await Promise.all([
      import('./stress/capacity/largest.ts'),
      import('./stress/capacity/jobs.ts'),
    ]);
    return runLargest(
      directory,
      jobs.filter(({ path, name }) => new RegExp(options.only).test(`${path} ${name}`)),
    );
  },
  async search(directory) {
    const [{ runSearch }, { operations }] = await Promise.all([
      import('./stress/capacity/search.ts'),
      import('../src/operations/index.ts'),
    ]);
    return runSearch(directory, {
      operations: operations.filter(({ path }) => new RegExp(options.path).test(path)),
      only: new RegExp(options.only),
      seconds: Number(options.seconds ?? 600),
      seed: Number(options.seed),
    });
  },
  crowd: async (directory) =>
    (await import('./stress/load-test.ts')).runLoadTest(directory, Number(options.seconds ?? 60)),
  neighbours: async (directory) => (await import('./stress/slow-clients.ts')).runSlowClients(directory),
  generated: async (directory) =>
    (await import('./stress/fuzz/fuzz-worker.ts')).runWorkerFuzzing(
      directory,
      Number(options.requests),
      Number(options.seed),
    ),
};

if (
  options.help ||
  positionals.some((name) => !Object.hasOwn(suites, name)) ||
  (options.write && (options.only || options.path))
) {
  console.error(USAGE);
  process.exit(options.help ? 0 : 2);
}

console.log(`Running on ${cpus().length} cores of ${cpus()[0].model}.`);
const workerDirectory = await bundleWorker();
for (const name of positionals.length > 0 ? positionals : Object.keys(suites)) {
  const start = performance.now();
  const { summary, failures, records } = await suites[name](workerDirectory);
  console.log(`\n## ${name} (${Math.round((performance.now() - start) / 1000)} s)\n\n${summary}\n`);
  for (const record of records) console.log(JSON.stringify(record));
  for (const failure of failures) console.log(`FAILED ${failure}`);
  if (failures.length > 0) process.exitCode = 1;
  if (options.write) writeResults(`stress-${name}`, records);
}
