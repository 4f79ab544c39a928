// How often the diagnostics reject clean tables and defective tables. `--write` saves the rates in docs/results.
import { parseArgs } from 'node:util';
import { Problem } from '../../src/core/problem.ts';
import { Random } from '../../src/math/random.ts';
import { abAnalyze, metrics } from '../../src/operations/functions.ts';
import { formatMarkdownTable } from '../lib/docs/markdown.ts';
import { writeResults } from '../lib/docs/results.ts';

type Row = Record<string, string | number>;

interface Scenario {
  name: string;
  /** The error code that the table should produce, if any. */
  expectedCode?: string;
  run(random: Random): Promise<unknown>;
}

const createRows = (length: number, createRow: (index: number) => Row | Row[]) =>
  Array.from({ length }, (_, index) => createRow(index)).flat();

const analyzeAb = (data: Row[]) => abAnalyze({ data, metrics: ['revenue'] });
const scoreClasses = (data: Row[]) => metrics({ task: 'classification', data, metrics: ['accuracy'], ci: 'none' });
const scoreRegression = (data: Row[]) => metrics({ task: 'regression', data, metrics: ['mae'], ci: 'none' });

/** Categories and integers that are independent of everything else. */
const drawAttributes = (random: Random): Row =>
  Object.fromEntries([2, 5, 12, 40, 150, 1000, 20_000].map((size) => [`attribute_${size}`, random.below(size)]));

function drawCleanAbRow(random: Random): Row {
  const variant = random.below(2);
  return {
    variant: 'AB'[variant],
    revenue: random.normal(),
    page: ['old', 'new'][variant],
    discount: variant * (5 + random.below(20)),
    sessions: Math.floor(Math.exp(1 + 0.3 * variant + random.normal())),
    ...drawAttributes(random),
  };
}

function drawCleanPrediction(random: Random): Row {
  const points = Math.round(50 + 15 * random.normal());
  const truth = Number(points > 55);
  return { y_true: truth, y_pred: random.below(5) ? truth : 1 - truth, points, ...drawAttributes(random) };
}

/** A fraction `crossingFraction` of the units is reassigned in each row. */
const drawUnitRows = (random: Random, unitCount: number, getRowCount: () => number, crossingFraction = 0) =>
  createRows(unitCount, (unit) => {
    const isCrossing = random.below(1000) < 1000 * crossingFraction;
    return createRows(getRowCount(), () => ({
      variant: 'AB'[isCrossing ? random.below(2) : unit % 2],
      revenue: random.normal(),
      key: `k${unit}`,
    }));
  });

const drawItemRows = (random: Random, itemCount: number, getRowCount: () => number) =>
  createRows(itemCount, (item) =>
    createRows(getRowCount(), () => ({ y_true: item % 2, y_pred: random.below(2), key: `k${item}` })),
  );

/** Log-normal integers, where `sigma` sets the weight of the tail. */
const drawSales = (random: Random, rowCount: number, scale: number, sigma: number) =>
  createRows(rowCount, () => {
    const sales = scale * Math.exp(sigma * random.normal());
    return { y_true: Math.round(sales), y_pred: Math.round(sales * Math.exp(0.1 * random.normal())) };
  });

function appendTotal(rows: Row[]): Row[] {
  const sumColumn = (name: string) => rows.reduce((total, row) => total + Number(row[name]), 0);
  return [...rows, { y_true: sumColumn('y_true'), y_pred: sumColumn('y_pred') }];
}

export const scenarios: Scenario[] = [
  ...[20, 100, 1000].flatMap((rowCount): Scenario[] => [
    {
      name: `A/B, ${rowCount} independent rows`,
      run: (random) => analyzeAb(createRows(rowCount, () => drawCleanAbRow(random))),
    },
    {
      name: `${rowCount} independent predictions`,
      run: (random) => scoreClasses(createRows(rowCount, () => drawCleanPrediction(random))),
    },
  ]),
  ...[
    [4, 10, 0.5],
    [8, 1000, 1],
    [30, 1000, 3],
    [300, 1000, 3],
  ].map(
    ([rowCount, scale, sigma]): Scenario => ({
      name: `${rowCount} log-normal rows, median ${scale}, sigma ${sigma}`,
      run: (random) => scoreRegression(drawSales(random, rowCount, scale, sigma)),
    }),
  ),
  ...[
    [4, 100],
    [8, 3],
    [12, 2],
    [200, 2],
  ].map(
    ([unitCount, rowCount]): Scenario => ({
      name: `A/B, ${unitCount} units of ${rowCount} rows`,
      expectedCode: 'unit_required',
      run: (random) => analyzeAb(drawUnitRows(random, unitCount, () => rowCount)),
    }),
  ),
  {
    name: 'A/B, 1000 units, 3% with two rows',
    expectedCode: 'unit_required',
    run: (random) => analyzeAb(drawUnitRows(random, 1000, () => (random.below(100) < 3 ? 2 : 1))),
  },
  {
    name: 'A/B, 100 units of 1 to 5 rows, 20% in both variants',
    expectedCode: 'unit_required',
    run: (random) => analyzeAb(drawUnitRows(random, 100, () => 1 + random.below(5), 0.2)),
  },
  ...[20, 200].map(
    (itemCount): Scenario => ({
      name: `${itemCount} items of 1 to 4 rows`,
      expectedCode: 'group_required',
      run: (random) => scoreClasses(drawItemRows(random, itemCount, () => 1 + random.below(4))),
    }),
  ),
  ...[
    [4, 1000, 0.5],
    [10, 10, 1],
    [300, 1000, 2],
  ].map(
    ([rowCount, scale, sigma]): Scenario => ({
      name: `${rowCount} log-normal rows, median ${scale}, sigma ${sigma}, and their total`,
      expectedCode: 'total_row',
      run: (random) => scoreRegression(appendTotal(drawSales(random, rowCount, scale, sigma))),
    }),
  ),
];

/** The fraction of tables rejected with `expectedCode`, or with any code if none is expected. */
export async function measureRejectionRate({ run, expectedCode }: Scenario, drawCount: number): Promise<number> {
  const random = new Random(1);
  let rejectionCount = 0;
  for (let draw = 0; draw < drawCount; draw++) {
    await run(random).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      if (error.code === (expectedCode ?? error.code)) rejectionCount++;
    });
  }
  return rejectionCount / drawCount;
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const options = { draws: { type: 'string', default: '1000' }, write: { type: 'boolean' } } as const;
  const { values } = parseArgs({ args, options });
  const rows = [];
  for (const scenario of scenarios) {
    const rate = await measureRejectionRate(scenario, Number(values.draws));
    rows.push({ scenario: scenario.name, expected: scenario.expectedCode ?? 'none', refused: (100 * rate).toFixed(1) });
  }
  console.log(formatMarkdownTable(Object.keys(rows[0]), rows.map(Object.values)));
  if (values.write) writeResults('diagnostics', rows);
  return rows.every(({ expected, refused }) => (expected === 'none' ? Number(refused) <= 1 : Number(refused) >= 80));
}
