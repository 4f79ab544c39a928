import { allocateColumns } from '../../../src/learners/kernels.ts';
import { learners } from '../../../src/learners/registry.ts';
import { makeSplitter, planSplits } from '../../../src/model-selection/splits/plan.ts';

/** A data set from plain columns; a column of text becomes one column per category. */
export function createDataset(task, features, y, standardize = true) {
  const encoded = features.flatMap((values) =>
    typeof values[0] === 'string'
      ? [...new Set(values)].map((level) => [Float64Array.from(values, (value) => Number(value === level)), true])
      : [[Float64Array.from(values), false]],
  );
  return {
    n: y.length,
    columns: encoded.map(([column]) => column),
    isCategory: encoded.map(([, isCategory]) => isCategory),
    y: Float64Array.from(y),
    nClasses: task === 'classification' ? Math.max(...y) + 1 : 0,
    standardize,
  };
}

export const createTestSplits = (n, options) =>
  Array.from(makeSplitter(planSplits({ seed: 1, ...options }), { n }).splits(), ({ train, test }) => {
    const rows = train.rows().slice();
    return { train: { ...train, rows: () => rows }, test: test.slice() };
  });

/** Returns the test predictions of each split, reusing one trainer as a request does. */
export function predictEach(data, { type, ...overrides }, splits) {
  const learner = learners[type];
  const defaults = Object.entries(learner.parameters).map(([name, parameter]) => [name, parameter.default]);
  const settings = { ...Object.fromEntries(defaults), ...overrides };
  const load = { fits: splits.length, trainRows: splits[0].train.size, predictedRows: data.n, parts: 0 };
  const train = learner.prepare({ data, grid: [settings], loads: [load] }, { spend() {}, spendOnce() {} });
  return splits.map(({ train: subset, test }) => {
    const out = allocateColumns(Math.max(1, data.nClasses), test.length);
    train(subset, settings).predict(test, out);
    return out;
  });
}
