// Checks that `best_corrected` is at chance level on noise, and the coverage of `summary` intervals. `--write` updates
// the docs.
import { parseArgs } from 'node:util';
import * as v from 'valibot';
import { createContext } from '../../src/core/context.ts';
import { unlimited } from '../../src/core/resources/limits.ts';
import { Random } from '../../src/math/random.ts';
import { computeMeanAndSd } from '../../src/math/vectors.ts';
import operation from '../../src/operations/model-selection/cross-validate.ts';
import { formatMarkdownTable, writeDocSections } from '../lib/docs/markdown.ts';
import { createTableFromJson } from '../lib/table.ts';

const ROWS = 100;

/** Five normal features. With `strength` 0 the target is pure noise, and the classes are equal in size. */
async function runCrossValidation(seed: number, task: string, strength: number, options: object) {
  const random = new Random(seed);
  const features = Array.from({ length: ROWS }, () => Array.from({ length: 5 }, () => random.normal()));
  const signal = features.map(([a, b]) => strength * (a - b / 2) + random.normal());
  const y_true = task === 'regression' ? signal : signal.map((value, row) => (strength ? Number(value > 0) : row % 2));
  const parameters = v.parse(v.object(operation.parameters), {
    task,
    features,
    y_true,
    seed,
    train_scores: false,
    ...options,
  });
  return operation.run(parameters, {
    ...createContext(unlimited),
    table: async () => createTableFromJson(),
    tables: async () => [],
  });
}

const oneToFifty = Array.from({ length: 50 }, (_, i) => i + 1);
const knnAndTreeGrids = [
  { type: 'knn', n_neighbors: oneToFifty.slice(0, 25) },
  { type: 'tree', max_depth: [1, 2, 3, 4, 5], min_samples_leaf: [1, 2, 4, 8, 16] },
];
const searches: Record<string, object> = {
  '50 knn, 5-fold, accuracy': { models: [{ type: 'knn', n_neighbors: oneToFifty }], metrics: ['accuracy'] },
  '25 knn and 25 trees, 5-fold, accuracy': { models: knnAndTreeGrids, metrics: ['accuracy'] },
  '25 knn and 25 trees, 5-fold, ROC AUC': { models: knnAndTreeGrids, metrics: ['roc_auc'] },
  '25 knn and 25 trees, hold-out, accuracy': {
    models: knnAndTreeGrids,
    metrics: ['accuracy'],
    split: 'holdout',
    test_size: 0.3,
  },
};

async function measureSelectionBias(draws: number) {
  const lines = [];
  let met = true;
  for (const [name, options] of Object.entries(searches)) {
    const [naive, corrected] = [new Float64Array(draws), new Float64Array(draws)];
    for (let seed = 0; seed < draws; seed++) {
      const { selection, best_corrected } = await runCrossValidation(seed, 'classification', 0, options);
      naive[seed] = selection.score ?? Number.NaN;
      corrected[seed] = best_corrected ?? Number.NaN;
    }
    const [mean, sd] = computeMeanAndSd(corrected);
    const se = sd / Math.sqrt(draws);
    met &&= Math.abs(mean - 0.5) < 3 * se;
    lines.push([name, ...[computeMeanAndSd(naive)[0], mean, se].map((value) => value.toFixed(3))]);
  }
  return { met, table: formatMarkdownTable(['candidates', 'best score', '`best_corrected`', 'standard error'], lines) };
}

const designs: Record<string, object> = {
  '5-fold': {},
  '10-fold': { n_splits: 10 },
  '5 times 10-fold': { n_splits: 10, n_repeats: 5 },
  subsampling: { split: 'subsampling' },
  'bootstrap, 50 rounds': { split: 'bootstrap', n_splits: 50 },
  'leave-one-out': { split: 'leave_one_out' },
  'time series': { split: 'time_series' },
};
const fits = [
  ['regression', 'linear', 'mse'],
  ['classification', 'logistic', 'accuracy'],
  ['classification', 'tree', 'accuracy'],
];

/** The target is the learner's expected score at that training size, which the mean over all draws estimates. */
async function measureCoverage(draws: number) {
  const lines = [];
  let met = true;
  for (const [name, options] of Object.entries(designs)) {
    const cells = [];
    for (const [task, model, metric] of fits) {
      const rows = [];
      for (let seed = 0; seed < draws; seed++) {
        rows.push(
          (await runCrossValidation(seed, task, 1, { models: [model], metrics: [metric], ...options })).summary[0],
        );
      }
      const [target] = computeMeanAndSd(Float64Array.from(rows, ({ mean }) => mean ?? Number.NaN));
      const bounded = rows.flatMap(({ lower, upper }) => (lower === null || upper === null ? [] : [[lower, upper]]));
      const coverage = bounded.filter(([lower, upper]) => lower <= target && target <= upper).length / bounded.length;
      met &&= coverage >= 0.92;
      cells.push((100 * coverage).toFixed(1));
    }
    lines.push([name, ...cells]);
  }
  return {
    met,
    table: formatMarkdownTable(['split', ...fits.map(([, model, metric]) => `${model}, ${metric}`)], lines),
  };
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: { draws: { type: 'string', default: '1000' }, write: { type: 'boolean' } },
  });
  const selection = await measureSelectionBias(Math.ceil(Number(values.draws) / 4));
  const coverage = await measureCoverage(Number(values.draws));
  console.log(`${selection.table}\n\n${coverage.table}`);
  if (values.write)
    writeDocSections('docs/reference/error-rates.md', { selection: selection.table, coverage: coverage.table });
  return selection.met && coverage.met;
}
