// Cost estimates for learners, in cost-budget steps. Most need only `estimateDefaultCost`.
import { MAX_SHARED_FACTOR_COLUMNS } from './linear/qr-cache.ts';
import type { Hyperparameters, TrainingJob, Workload } from './types.ts';

function sumOverFits(
  { grid, loads }: TrainingJob,
  steps: (load: Workload, settings: Hyperparameters) => number,
): number {
  let total = 0;
  for (const load of loads) for (const settings of grid) total += load.fits * steps(load, settings);
  return total;
}

/** A pass over the training rows, and one over the predicted rows for each class. */
export function estimateDefaultCost(job: TrainingJob): number {
  const [width, outputs] = [job.data.columns.length, Math.max(1, job.data.nClasses)];
  return sumOverFits(
    job,
    ({ trainRows, predictedRows }) =>
      trainRows * (10 + 2 * width) + outputs * (100 * width + predictedRows * (20 + 2 * width)),
  );
}

/** The number of monomials of degree 1 to `degree`. */
export function countTerms(features: number, degree: number): number {
  let count = 1;
  for (let power = 1; power <= degree; power++) count = (count * (features + power)) / power;
  return Math.round(count) - 1;
}

function estimateLeastSquaresCost(load: Workload, features: number, degree: number): number {
  const size = countTerms(features, degree) + 2;
  const shared = load.parts > 0 && degree === 1 && size <= MAX_SHARED_FACTOR_COLUMNS;
  const absorbed = shared ? (load.trainRows / (load.parts - 1)) * Math.log2(load.parts) : load.trainRows;
  return 2000 + 0.7 * size * (size + 8) * absorbed + 0.6 * size ** 3 + 2 * size * load.predictedRowsGivenMoments;
}

export const estimateLinearCost = (job: TrainingJob) =>
  sumOverFits(job, (load, { degree }) => estimateLeastSquaresCost(load, job.data.columns.length, degree as number));

export const estimateBaselineCost = (job: TrainingJob) =>
  sumOverFits(job, (load) => estimateLeastSquaresCost(load, 0, 1) + job.data.nClasses * load.predictedRowsGivenMoments);

/** One gradient of the logistic loss, one Hessian with its factor, and one trial step. */
export function estimateLogisticLossCost(n: number, width: number, blocks: number) {
  const size = width * blocks;
  return { gradient: 2 * n * size + 60 * size, hessian: (n * size * size) / 2 + size ** 3 / 4, trial: 30 * n * blocks };
}

export function estimateLogisticCost(job: TrainingJob, width: number, blocks: number): number {
  const iterations = Math.min(blocks > 1 ? 150 : 60, 9 + (width * blocks) / 6);
  return sumOverFits(job, ({ trainRows, predictedRows }) => {
    const { gradient, trial } = estimateLogisticLossCost(trainRows, width, blocks);
    return iterations * (gradient + trial + 5000) + predictedRows * blocks * (30 + 2 * width);
  });
}

/** The cost of finding the best split of a node with `rows` rows. */
export const estimateNodeCost = (rows: number, width: number, classes = 0) => (9 * rows + 2 * classes) * width;

export function estimateTreeCost(job: TrainingJob): number {
  const { n, columns, isCategory } = job.data;
  // A one-hot split separates only one category, so trees with categories are deeper.
  const categoryDepth = isCategory.filter(Boolean).length / 4;
  const fits = sumOverFits(job, ({ trainRows, predictedRows }, { min_samples_leaf, max_depth }) => {
    const leaves = 1 + trainRows / (min_samples_leaf as number);
    const depth = Math.min(
      max_depth ?? Infinity,
      Math.max(1.3 * Math.log2(leaves), Math.min(categoryDepth, leaves / 4)),
    );
    return 4 * n * columns.length + (estimateNodeCost(trainRows, columns.length) + 8 * predictedRows) * depth;
  });
  return 50 * n * columns.length + fits;
}

export const estimateAllPairsCost = (n: number, width: number, length: number) =>
  ((n * n) / 2) * (2 + 0.4 * width) + n * length * (60 + 2 * length);

/** One search for neighbours, for features spread evenly in every direction; most real data is easier. */
export function estimateSearchCost(n: number, width: number, k: number): number {
  const visited = Math.min(n, (20 + 2 * k) * 1.5 ** width);
  return 300 + visited * (4 + width) + k * (40 + k);
}

/** `length` is that of each row's shortlist. */
export function estimateKnnCost(job: TrainingJob, length: number): number {
  const [n, width] = [job.data.n, job.data.columns.length];
  const fits = sumOverFits(job, ({ predictedRows }, { n_neighbors }) => {
    const k = Math.min(n, n_neighbors as number);
    // With more features than rows all distances are nearly equal, so no shortlist determines a fold's neighbours.
    const search = estimateSearchCost(n, width, k) * (width > n ? 1.5 : +(length === 0));
    return n * (10 + 2 * width) + predictedRows * (search + (length && (1.5 * k + 2) * (20 + 1.5 * width)));
  });
  const listing =
    length > 0 ? Math.min(n * estimateSearchCost(n, width, length), estimateAllPairsCost(n, width, length)) : 0;
  return fits + listing + 3 * n * width * Math.log2(n);
}
