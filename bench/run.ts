import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { bundleWorker } from '../scripts/lib/bundle.ts';
import { resolveFromRoot } from '../scripts/lib/paths.ts';
import { serveBundle } from '../scripts/lib/server.ts';
import { Random } from '../src/math/random.ts';
import type { Case } from './lib/case.ts';
import { encodeRequest } from './lib/client.ts';
import { measureCase } from './lib/measure.ts';
import { Peers } from './lib/peers.ts';
import { profileRequest } from './lib/profile.ts';
import { checkTargets, formatResultRow, formatResultTable, type Result, writeSuite } from './lib/results.ts';
import { serveSink } from './lib/sink.ts';

const allSuites = readdirSync(resolveFromRoot('bench/suites'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length));

const usage = `Usage: npm run bench -- [SUITE[,SUITE] [PATTERN]] [options]

  SUITE       all, ${allSuites.join(', ')}
  PATTERN     a regular expression for the names of cases
  --seed N    repeat an earlier run's data
  --memory    measure every case's memory
  --profile   print the Worker's CPU profile of each case, instead of timing it
  --write     rewrite each suite's file in docs/results; takes no PATTERN`;

const flag = { type: 'boolean', default: false } as const;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, memory: flag, profile: flag, write: flag, help: flag },
});
const [suiteNames = 'all', pattern = ''] = positionals;
const suites = suiteNames === 'all' ? allSuites : suiteNames.split(',');
if (options.help || suites.some((suite) => !allSuites.includes(suite)) || (options.write && positionals.length > 1)) {
  console.error(usage);
  process.exit(options.help ? 0 : 2);
}

const seed = Number(options.seed ?? randomInt(1_000_000));
const directory = await bundleWorker();
const server = await serveBundle(directory, { rateLimit: 1e9 });
const sink = await serveSink(directory);
const peers = new Peers();
const results: Result[] = [];
const failures: string[] = [];

async function runCase(suite: string, benchCase: Case): Promise<void> {
  const prepared = await benchCase.prepare({ random: new Random(seed), pythonFile: peers.pythonFile.bind(peers) });
  if (options.profile && prepared.parameters) throw new Error('runs in this process: profile it with node --cpu-prof');
  if (options.profile)
    return console.log(`${benchCase.name}\n${await profileRequest(directory, encodeRequest(prepared))}`);
  const measured = await measureCase(benchCase, prepared, {
    directory,
    url: server.url,
    sinkUrl: sink.url,
    peers,
    allMemory: options.memory,
  });
  const result = { suite, case: benchCase, ...measured };
  results.push(result);
  console.error(formatResultRow(result, results));
}

try {
  for (const suite of suites) {
    const cases: Case[] = (await import(`./suites/${suite}.ts`)).default;
    for (const benchCase of cases.filter(({ name }) => new RegExp(pattern, 'i').test(name))) {
      await runCase(suite, benchCase).catch((error) => failures.push(`${suite}: ${benchCase.name}: ${error.message}`));
    }
    const suiteResults = results.filter((result) => result.suite === suite);
    if (options.write && suiteResults.length === cases.length) writeSuite(suite, suiteResults, seed);
  }
} finally {
  peers.stop();
  await Promise.all([server.stop(), sink.stop()]);
}

const missed = results.filter((result) => checkTargets(result, results).some(({ met }) => !met));
if (results.length > 0)
  console.log(`\n${formatResultTable(results)}\n\nSeed ${seed}. ${missed.length} of ${results.length} missed.`);
for (const failure of failures) console.error(`FAILED ${failure}`);
process.exitCode = failures.length + missed.length > 0 ? 1 : 0;
