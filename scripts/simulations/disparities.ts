// Coverage of the disparity intervals. `--write` saves the results in docs/results.

import { parseArgs } from 'node:util';
import type { MetricName } from '../../schemas/library.ts';
import { normal } from '../../src/math/distributions.ts';
import { Random } from '../../src/math/random.ts';
import { metrics } from '../../src/operations/functions.ts';
import { formatMarkdownTable } from '../lib/docs/markdown.ts';
import { writeResults } from '../lib/docs/results.ts';

/** Half of each slice is positive. Scores are normal, higher by `separation` for positives, and thresholded at 0. */
interface Slice {
  rows: number;
  shift: number;
  separation: number;
}

const createSlice = (rows: number, shift = -1, separation = 1.5): Slice => ({ rows, shift, separation });
const createCopies = (count: number, item: Slice) => Array<Slice>(count).fill(item);

export const scenarios = [
  { name: '2 equal slices', slices: createCopies(2, createSlice(100)) },
  { name: '5 equal slices', slices: createCopies(5, createSlice(100)) },
  { name: '20 equal slices of 25', slices: createCopies(20, createSlice(25)) },
  { name: 'equal, from 10 to 1,000 rows', slices: [10, 30, 100, 300, 1000].map((rows) => createSlice(rows)) },
  { name: 'equal, seldom selected', slices: createCopies(6, createSlice(200, -3)) },
  { name: '2 slices apart', slices: [createSlice(200), createSlice(200, -0.5, 1)] },
  { name: 'one of 6 apart', slices: [...createCopies(5, createSlice(200)), createSlice(60, -0.5, 0.6)] },
  {
    name: 'two halves apart',
    slices: [...createCopies(4, createSlice(200)), ...createCopies(4, createSlice(200, -0.5, 1))],
  },
];

const truths: Record<string, (slice: Slice) => number> = {
  selection_rate: ({ shift, separation }) => (normal.cdf(shift) + normal.cdf(shift + separation)) / 2,
  false_positive_rate: ({ shift }) => normal.cdf(shift),
  roc_auc: ({ separation }) => normal.cdf(separation / Math.SQRT2),
};

export async function measureDisparityCoverage({ name, slices }: (typeof scenarios)[number], draws: number) {
  const [random, names] = [new Random(1), Object.keys(truths) as MetricName<'classification'>[]];
  const by = slices.flatMap(({ rows }, code) => Array<number>(rows).fill(code));
  const estimates = [];
  for (let draw = 0; draw < draws; draw++) {
    const y_true = by.map(() => random.below(2));
    const y_score = Array.from(
      by,
      (code, row) => random.normal() + slices[code].shift + slices[code].separation * y_true[row],
    );
    const { disparities = [] } = await metrics({
      task: 'classification',
      y_true,
      y_score,
      threshold: 0,
      by,
      metrics: names,
    });
    estimates.push(...disparities);
  }
  const byMetric = Map.groupBy(estimates, ({ metric }) => metric);
  return Array.from(byMetric, ([metric, rows]) => {
    const values = slices.map(truths[metric]);
    const gap = Math.max(...values) - Math.min(...values);
    const computeRate = (predicate: (row: (typeof rows)[number]) => boolean) => rows.filter(predicate).length / draws;
    const coverage = computeRate(({ lower, upper }) => (lower ?? 0) <= gap && gap <= (upper ?? Infinity));
    return { scenario: name, metric, gap, coverage, above_zero: computeRate(({ lower }) => Number(lower) > 0) };
  });
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const options = { draws: { type: 'string', default: '2000' }, write: { type: 'boolean' } } as const;
  const { values } = parseArgs({ args, options });
  const results = [];
  for (const scenario of scenarios) results.push(...(await measureDisparityCoverage(scenario, Number(values.draws))));
  const rows = results.map(({ gap, coverage, above_zero, ...names }) => ({
    ...names,
    gap: gap.toFixed(3),
    coverage: (100 * coverage).toFixed(1),
    above_zero: (100 * above_zero).toFixed(1),
  }));
  console.log(formatMarkdownTable(Object.keys(rows[0]), rows.map(Object.values)));
  if (values.write) writeResults('disparities', rows);
  return results.every(({ coverage }) => coverage >= 0.93);
}
