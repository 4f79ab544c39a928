import { runInArena } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { createClassCounter } from '../baseline.ts';
import { estimateLogisticCost } from '../cost.ts';
import { addCenteredProducts, allocateColumns } from '../kernels.ts';
import { fitStandardScale, gatherScaled } from '../scaling.ts';
import { softmax } from '../softmax.ts';
import type { CostMeter, Dataset, Learner, Trainer } from '../types.ts';
import { LogisticLoss } from './logistic-loss.ts';
import { minimizeLogisticLoss, type Solution } from './logistic-solver.ts';

/**
 * The minimum penalty for a warm start. With a weaker one the loss can be so flat that the previous fold's weights,
 * which were trained on this fold's test rows, would leak into the solution.
 */
const WARM_START_PENALTY = 0.01;

const countWeightBlocks = (classes: number) => (classes > 2 ? classes : 1);

function createLogisticTrainer(data: Dataset, meter: CostMeter): Trainer {
  const { n, columns, y, nClasses, standardize } = data;
  const count = createClassCounter(y, nClasses);
  const width = columns.length + 1;
  const allocateBuffer = (rows: number) => allocateColumns(width + 3 * countWeightBlocks(nClasses), rows);
  let buffer = allocateBuffer(n);
  const [centers, slopes] = allocateColumns(2, columns.length);
  let last: { classes: string; solution: Solution } | undefined;

  return (subset, { C }) => {
    const rows = subset.rows();
    const present = Array.from(count(subset), (size, k) => (size > 0 ? k : -1)).filter((k) => k >= 0);
    const blocks = countWeightBlocks(present.length);
    // A bootstrap of groups can draw more rows than there are.
    if (buffer[0].length < rows.length) buffer = allocateBuffer(rows.length);
    buffer[columns.length].fill(1);
    // The solver always works on standardised features. For raw ones the penalty is rescaled to match.
    const scales = columns.map((column) => fitStandardScale(column, rows));
    for (let j = 0; j < columns.length; j++) gatherScaled(columns[j], rows, scales[j], buffer[j]);
    const penalties = scales.map(({ factor }) => (standardize || factor === 0 ? 1 : factor ** 2) / (C as number));
    const classIndices = new Int32Array(nClasses);
    for (let index = 0; index < present.length; index++) classIndices[present[index]] = index;
    const classes = new Int32Array(rows.length);
    for (let i = 0; i < rows.length; i++) classes[i] = classIndices[y[rows[i]]];

    let weights: Float64Array = new Float64Array(width);
    if (present.length > 1) {
      const loss = new LogisticLoss(
        buffer.slice(0, width),
        [...penalties, 0],
        classes,
        buffer.slice(width, width + 3 * blocks),
      );
      const key = `${C} ${present}`;
      const warm = last?.classes === key && penalties.every((penalty) => penalty >= WARM_START_PENALTY);
      const solution = runInArena(() => minimizeLogisticLoss(loss, warm ? last?.solution : undefined, meter));
      if (!solution) return 'not_converged';
      last = { classes: key, solution };
      weights = solution.weights;
    }
    for (let j = 0; j < centers.length; j++) centers[j] = scales[j].center;
    return {
      predict(queries, out) {
        for (const logits of out) logits.fill(-Infinity, 0, queries.length);
        out[present[0]].fill(0, 0, queries.length);
        present.slice(-blocks).forEach((k, block) => {
          out[k].fill(weights[block * width + columns.length], 0, queries.length);
          for (let j = 0; j < slopes.length; j++) slopes[j] = scales[j].factor * weights[block * width + j];
          addCenteredProducts(columns, queries, centers, slopes, out[k]);
        });
        softmax(out, queries.length);
      },
    };
  };
}

export const logisticLearner: Learner = {
  description: 'Logistic regression with an L2 penalty and a free intercept; multinomial for more than two classes.',
  tasks: ['classification'],
  parameters: {
    C: {
      description: 'The inverse of the strength of the penalty.',
      default: 1,
      integer: false,
      min: 1e-12,
      max: 1e12,
    },
  },
  validateSize({ data }, limits) {
    const weights = (data.columns.length + 1) * countWeightBlocks(data.nClasses);
    assertWithinLimit(limits, 'logisticWeights', weights, 'models');
  },
  steps: (job) => estimateLogisticCost(job, job.data.columns.length + 1, countWeightBlocks(job.data.nClasses)),
  prepare: ({ data }, meter) => createLogisticTrainer(data, meter),
};
