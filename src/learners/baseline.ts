import { estimateBaselineCost } from './cost.ts';
import { createLinearFit } from './linear/linear.ts';
import type { Learner, TrainingSet } from './types.ts';

/** Counts the classes of a training set. For a k-fold split the time is proportional to the held-out fold. */
export function createClassCounter(y: ArrayLike<number>, nClasses: number): (subset: TrainingSet) => Int32Array {
  const totals = new Int32Array(nClasses);
  for (let row = 0; row < y.length; row++) totals[y[row]]++;
  return (subset) => {
    if (subset.heldOutPart) {
      const { parts, part } = subset.heldOutPart;
      const counts = totals.slice();
      for (let i = parts.starts[part]; i < parts.starts[part + 1]; i++) counts[y[parts.rows[i]]]--;
      return counts;
    }
    const counts = new Int32Array(nClasses);
    const rows = subset.rows();
    for (let i = 0; i < rows.length; i++) counts[y[rows[i]]]++;
    return counts;
  };
}

export const baselineLearner: Learner = {
  description:
    'Ignores the features: predicts the mean, or the most frequent class with the class proportions as scores.',
  tasks: ['classification', 'regression'],
  parameters: {},
  steps: estimateBaselineCost,
  prepare({ data, loads }, meter) {
    if (data.nClasses === 0) {
      const fit = createLinearFit({ ...data, columns: [] }, loads, meter);
      return (subset) => fit(subset, 0);
    }
    const count = createClassCounter(data.y, data.nClasses);
    return (subset) => {
      const counts = count(subset);
      return {
        predict(rows, out) {
          for (let k = 0; k < out.length; k++) out[k].fill(counts[k] / subset.size, 0, rows.length);
        },
      };
    };
  },
};
