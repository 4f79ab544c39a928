import { describe, expect, test } from 'vitest';
import { learners } from '../../../src/learners/registry.ts';
import { createTrainingSet } from '../../../src/learners/types.ts';
import { createRange } from '../../../src/math/arrays.ts';
import { Random } from '../../../src/math/random.ts';
import { createDataset, createTestSplits, predictEach } from './support.ts';

const models = [
  { type: 'baseline' },
  { type: 'linear' },
  { type: 'linear', alpha: 3 },
  { type: 'linear', alpha: 1, degree: 2 },
  { type: 'logistic' },
  { type: 'logistic', C: 300 },
  { type: 'naive_bayes' },
  { type: 'knn', n_neighbors: 1 },
  { type: 'knn', n_neighbors: 6 },
  { type: 'tree' },
  { type: 'tree', max_depth: 3, min_samples_leaf: 2 },
];
const pairs = models.flatMap((model) => learners[model.type].tasks.map((task) => ({ task, model })));

/** Heavy tails, ties, a rare category, and a column that is constant but for one row. */
function drawTable(task, n, seed) {
  const random = new Random(seed);
  const draw = (value) => Array.from({ length: n }, (_, row) => value(row));
  const features = [
    draw(() => random.normal()),
    draw(() => Math.exp(2 * random.normal())),
    draw(() => random.below(3)),
    draw((row) => (row === 4 ? 'rare' : 'ab'[random.below(2)])),
    draw((row) => (row === 9 ? 1e6 : 0.1)),
  ];
  const y = draw((row) => features[0][row] + features[2][row] + random.normal());
  return { features, y: task === 'regression' ? y : y.map((value) => Number(value > 0) + Number(value > 2)) };
}

function computeMaxDifference(actual, expected) {
  const differences = actual.flatMap((column, k) =>
    Array.from(column, (value, i) => Math.abs(value - expected[k][i]) / Math.max(1, Math.abs(expected[k][i]))),
  );
  return Math.max(...differences);
}

describe.each(pairs)('$model for $task', ({ task, model }) => {
  // This property makes shared factorizations, sort orders, neighbor lists and warm starts safe.
  test.each([
    { split: 'kfold', n_splits: 4, n_repeats: 2 },
    { split: 'leave_one_out' },
    { split: 'bootstrap', n_splits: 4 },
    { split: 'time_series', n_splits: 3 },
  ])('under $split, predictions depend only on the training subset', (options) => {
    const n = options.split === 'leave_one_out' ? 40 : 160;
    const { features, y } = drawTable(task, n, 3);
    const data = createDataset(task, features, y);
    const splits = createTestSplits(n, options);
    const shared = predictEach(data, model, splits);
    splits.forEach(({ train, test: testRows }, index) => {
      // The same fit, on a table of the training rows and a few test rows whose labels are erased.
      const testSample = testRows.subarray(0, 8);
      const rows = [...train.rows(), ...testSample];
      const isolatedData = {
        ...data,
        n: rows.length,
        columns: data.columns.map((column) => Float64Array.from(rows, (row) => column[row])),
        y: Float64Array.from(rows, (row, i) => (i < train.size ? y[row] : 0)),
      };
      const split = {
        train: createTrainingSet(createRange(0, train.size)),
        test: createRange(train.size, rows.length),
      };
      expect(computeMaxDifference(predictEach(isolatedData, model, [split])[0], shared[index])).toBeLessThan(1e-6);
    });
  });

  test('is invariant to the scale and offset of a feature', () => {
    const { features, y } = drawTable(task, 80, 5);
    const splits = createTestSplits(80, { split: 'kfold', n_splits: 2 });
    const moved = [features[0].map((x) => x * 2 ** -70), features[1], features[2].map((x) => x + 1.7e9)];
    const before = predictEach(createDataset(task, features.slice(0, 3), y), model, splits);
    const after = predictEach(createDataset(task, moved, y), model, splits);
    expect(computeMaxDifference(after.flat(), before.flat())).toBeLessThan(1e-5);
  });

  test('falls back on the baseline when every feature is constant', () => {
    const { y } = drawTable(task, 30, 7);
    const data = createDataset(task, [y.map(() => 0.1), y.map(() => 'same')], y);
    const splits = createTestSplits(30, { split: 'kfold', n_splits: 2 });
    const everyRowVotes = model.type === 'knn' ? { type: 'knn', n_neighbors: 15 } : model;
    const expected = predictEach(data, { type: 'baseline' }, splits);
    expect(computeMaxDifference(predictEach(data, everyRowVotes, splits).flat(), expected.flat())).toBeLessThan(1e-7);
  });
});

test('knn matches a brute-force search, with ties broken by row index', () => {
  for (let seed = 0; seed < 12; seed++) {
    const random = new Random(seed);
    const [n, width, k] = [301, seed < 8 ? 1 + random.below(4) : 14, 1 + random.below(9)];
    const standardize = seed % 2 === 0;
    const value = standardize ? () => random.normal() ** 3 : () => random.below(4);
    const features = Array.from({ length: width }, () => Array.from({ length: n }, value));
    const y = Array.from({ length: n }, () => random.normal());
    const splits = createTestSplits(
      n,
      seed % 3 ? { split: 'kfold', n_splits: 3 } : { split: 'bootstrap', n_splits: 3 },
    );
    const predictions = predictEach(
      createDataset('regression', features, y, standardize),
      { type: 'knn', n_neighbors: k },
      splits,
    );
    splits.forEach(({ train, test: testRows }, index) => {
      const rows = [...train.rows()];
      const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;
      const variances = features.map((x) =>
        standardize ? mean(rows.map((row) => x[row] ** 2)) - mean(rows.map((row) => x[row])) ** 2 : 1,
      );
      const expected = Array.from(testRows.subarray(0, 40), (query) => {
        const distance = (row) => features.reduce((sum, x, j) => sum + (x[row] - x[query]) ** 2 / variances[j], 0);
        const nearest = rows.map((row) => [distance(row), y[row]]).sort((a, b) => a[0] - b[0]);
        return mean(nearest.slice(0, k).map(([, target]) => target));
      });
      expect(computeMaxDifference([expected], predictions[index])).toBeLessThan(1e-12);
    });
  }
});

test.each([2, 4])(
  'logistic converges on %i separable classes with collinear features and almost no penalty',
  (classes) => {
    const random = new Random(classes);
    const y = Array.from({ length: 120 }, (_, row) => row % classes);
    const x = y.map((k) => k + 0.5 * random.uniform());
    const data = createDataset(
      'classification',
      [x, x.map((value) => 3 * value), y.map(() => 'ab'[random.below(2)])],
      y,
    );
    const splits = createTestSplits(120, { split: 'kfold', n_splits: 3 });
    for (const C of [1e4, 1e8, 1e12]) {
      predictEach(data, { type: 'logistic', C }, splits).forEach((scores, index) => {
        const trueClassScores = Array.from(splits[index].test, (row, i) => scores[y[row]][i]);
        expect(Math.min(...trueClassScores)).toBeGreaterThan(0.9);
      });
    }
  },
);
