import { describe, expect, test } from 'vitest';
import cases from '../../reference/learners.json' with { type: 'json' };
import { createDataset, createTestSplits, predictEach } from './support.ts';

describe.each(cases)('$task on $name', ({ task, features, y, fits }) => {
  const splits = createTestSplits(y.length, { split: 'kfold', n_splits: 3 });

  for (const { model, standardize, last_column } of fits) {
    test(`${JSON.stringify(model)}${standardize ? '' : ' on raw features'} predicts as scikit-learn does`, () => {
      const predictions = predictEach(createDataset(task, features, y, standardize), model, splits);
      const errors = splits.flatMap(({ test: rows }, split) =>
        Array.from(rows, (row, i) => {
          const expected = last_column[row];
          return Math.abs(predictions[split].at(-1)[i] - expected) / Math.max(1, Math.abs(expected));
        }),
      );
      // scikit-learn's naive Bayes loses digits to a feature that is constant in training but not in testing.
      expect(Math.max(...errors)).toBeLessThan(model.type === 'naive_bayes' ? 1e-5 : 1e-6);
    });
  }
});
