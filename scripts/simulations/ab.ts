// False positive rate, coverage and power of A/B readouts, through the public operations. Options: --draws N, --only
// REGEX, --write (updates those rows of docs/results/ab.csv and ab-plans.csv).
import { existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import Papa from 'papaparse';
import { Random } from '../../src/math/random.ts';
import { writeResults } from '../lib/docs/results.ts';
import { resolveFromRoot } from '../lib/paths.ts';
import { eventCases, measureEventRate } from './ab/event-checks.ts';
import { planCases } from './ab/plans.ts';
import { measureErrorRates, measurePlannedPower } from './ab/rates.ts';
import { scenarios } from './ab/scenarios.ts';

/** In percent. */
const [MAX_FALSE_POSITIVES, MIN_COVERAGE, MAX_POWER_LOSS, POWER_TOLERANCE] = [5.5, 93, 3, 2];

/** A true rate of 5% exceeds 5.5% in 1 run of 14, so a failing case is rerun with this many times the draws. */
const RERUN_FACTOR = 5;

type Row = { name: string; met: boolean };

/** Rows of cases that did not run are preserved. */
function updateResults(file: string, names: readonly { name: string }[], rows: readonly Row[]): void {
  const path = resolveFromRoot(`docs/results/${file}.csv`);
  const existingRows = existsSync(path) ? Papa.parse<Row>(readFileSync(path, 'utf8'), { header: true }).data : [];
  writeResults(
    file,
    names.flatMap(({ name }) => [...rows, ...existingRows].find((row) => row.name === name) ?? []),
  );
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const options = {
    draws: { type: 'string', default: '4000' },
    only: { type: 'string', default: '' },
    write: { type: 'boolean' },
  } as const;
  const { values } = parseArgs({ args, options });
  const [draws, only] = [Number(values.draws), new RegExp(values.only, 'i')];
  let passed = true;
  const runAll = async <Case extends { name: string; cost?: number }>(
    file: string,
    cases: readonly Case[],
    run: (item: Case, random: Random, draws: number) => Promise<Omit<Row, 'name'>>,
  ) => {
    for (const [seed, item] of cases.entries()) {
      if (!only.test(item.name)) continue;
      const simulateRow = async (draws: number) => ({
        name: item.name,
        draws,
        ...(await run(item, new Random(seed), draws)),
      });
      const first = await simulateRow(Math.ceil(draws / (item.cost ?? 1)));
      const row = first.met ? first : await simulateRow(RERUN_FACTOR * first.draws);
      passed &&= row.met;
      console.log(JSON.stringify(row));
      if (values.write) updateResults(file, cases, [row]);
    }
  };

  await runAll('ab', scenarios, async (scenario, random, draws) => {
    const rates = await measureErrorRates(scenario, random, draws);
    const losesPower =
      rates.textbook_false_positives <= MAX_FALSE_POSITIVES && rates.textbook_power - rates.power > MAX_POWER_LOSS;
    const covers = Math.min(rates.diff_covered, rates.lift_covered) >= MIN_COVERAGE;
    return { ...rates, met: rates.false_positives <= MAX_FALSE_POSITIVES && covers && !losesPower };
  });
  await runAll('ab-plans', planCases, async (planCase, random, draws) => {
    const power = await measurePlannedPower(planCase, random, draws);
    return { ...power, met: Math.abs(power.reached - power.promised) <= POWER_TOLERANCE };
  });
  await runAll('ab-events', eventCases, (item, random) => measureEventRate(item, random, draws));
  return passed;
}
