// False alarm rate and power of the drift check. `--write` updates docs/results.
import { parseArgs } from 'node:util';
import { createContext } from '../../src/core/context.ts';
import { unlimited } from '../../src/core/resources/limits.ts';
import { Random } from '../../src/math/random.ts';
import { buildDriftColumns } from '../../src/monitoring/drift/input/columns.ts';
import { buildDriftReport } from '../../src/monitoring/drift/report.ts';
import type { Dataset } from '../../src/monitoring/read-datasets.ts';
import { writeResults } from '../lib/docs/results.ts';

type Draw = (random: Random) => number;

const drawNormal: Draw = (random) => random.normal();
const createBernoulli =
  (fraction: number): Draw =>
  (random) =>
    +(random.uniform() < fraction);
const createMixture =
  (fraction: number, rare: Draw, common: Draw): Draw =>
  (random) =>
    (random.uniform() < fraction ? rare : common)(random);
const createZeroInflated = (unit: number) =>
  createMixture(
    0.05,
    (random) => unit * Math.exp(random.normal()),
    () => 0,
  );

const withMissing = (fraction: number, draw: Draw) => createMixture(fraction, () => Number.NaN, draw);

const UNCHANGED: Record<string, Draw> = {
  normal: drawNormal,
  lognormal: (random) => Math.exp(random.normal()),
  counts: (random) => Math.floor(3 * Math.exp(random.normal())),
  'mostly zero': createZeroInflated(1),
  '2% flag': createBernoulli(0.02),
  '5 categories': (random) => random.below(5),
  '40 mostly rare categories': (random) => Math.min(39, Math.floor(random.uniform() ** -2) - 1),
  'normal, 2% missing': withMissing(0.02, drawNormal),
  'normal, 30% missing': withMissing(0.3, drawNormal),
  '5 categories, 30% missing': withMissing(0.3, (random) => random.below(5)),
  'normal, 97% missing': withMissing(0.97, drawNormal),
};
const SIZES = [
  [30, 30],
  [120, 47],
  [200, 200],
  [1000, 30],
  [2000, 2000],
];

const CHANGED: Record<string, [Draw, Draw]> = {
  '2% become 99999': [drawNormal, createMixture(0.02, () => 99_999, drawNormal)],
  '2% are five times as far out': [drawNormal, createMixture(0.02, (random) => 5 * random.normal(), drawNormal)],
  'a flag goes from 1% to 4%': [createBernoulli(0.01), createBernoulli(0.04)],
  'the 5% that are not zero triple': [createZeroInflated(1), createZeroInflated(3)],
  '30% go missing': [drawNormal, withMissing(0.3, drawNormal)],
  'the mean moves by 0.4 sd': [drawNormal, (random) => 0.4 + random.normal()],
};

function drawDataset(draw: Draw, n: number, isCategory: boolean, random: Random): Dataset {
  const values = Float64Array.from({ length: n }, () => draw(random));
  const levels = Array.from({ length: 40 }, (_, level) => level);
  const column = isCategory
    ? { kind: 'label' as const, codes: Int32Array.from(values, (value) => (Number.isNaN(value) ? -1 : value)), levels }
    : { kind: 'number' as const, values };
  return { parameter: 'side', n, columns: [column] };
}

function measureDriftRate(name: string, [before, after]: Draw[], [n, m]: number[], runs: number) {
  const random = new Random(1);
  const options = { missing: 'compare', min_psi: 0.1, min_ratio: 2, correction: 'holm', confidence: 0.95 } as const;
  const isCategory = name.includes('categories');
  let driftCount = 0;
  for (let run = 0; run < runs; run++) {
    const datasets = [drawDataset(before, n, isCategory, random), drawDataset(after, m, isCategory, random)];
    const context = createContext(unlimited);
    driftCount += +(buildDriftReport(buildDriftColumns(datasets, context), options, context).n_drifted > 0);
  }
  return {
    column: name,
    changed: before !== after,
    n_reference: n,
    n_current: m,
    runs,
    drifted_percent: (100 * driftCount) / runs,
  };
}

export default function runSimulation(args: string[]): boolean {
  const { values } = parseArgs({
    args,
    options: { runs: { type: 'string', default: '10000' }, write: { type: 'boolean' } },
  });
  const getRunCount = (n: number) => Number(values.runs) / (n < 2000 ? 1 : 10);
  const rows = [
    ...Object.entries(UNCHANGED).flatMap(([name, draw]) =>
      SIZES.map((sizes) => measureDriftRate(name, [draw, draw], sizes, getRunCount(sizes[0]))),
    ),
    ...Object.entries(CHANGED).map(([name, draws]) => measureDriftRate(name, draws, [2000, 2000], getRunCount(2000))),
  ];
  console.table(rows);
  if (values.write) writeResults('drift', rows);
  return rows.every(({ changed, drifted_percent }) => changed || drifted_percent <= 5.5);
}
