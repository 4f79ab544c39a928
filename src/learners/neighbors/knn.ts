import { createRange } from '../../math/arrays.ts';
import { argsort } from '../../math/sort.ts';
import { clamp } from '../../math/vectors.ts';
import { estimateAllPairsCost, estimateKnnCost, estimateSearchCost } from '../cost.ts';
import { combineColumns } from '../kernels.ts';
import { computeColumnMoments } from '../scaling.ts';
import type { CostMeter, Learner, Trainer, TrainingJob } from '../types.ts';
import { KdTree, NearestNeighbors, PRUNING_TOLERANCE } from './kd-tree.ts';
import { buildNeighborLists, MAX_NEIGHBOR_LIST_ENTRIES, type NeighborLists } from './neighbor-lists.ts';

/** Heavy tails can change a fold's scaling without bound. Past this, longer lists cost more than they save. */
const MAX_DISTANCE_MARGIN = 1.25;

/** How many neighbours to list for each row so that nearly every fold finds its own among them; 0 if lists do not pay. */
function chooseNeighborListLength({ data, grid, loads }: TrainingJob): number {
  const k = Math.max(...grid.map(({ n_neighbors }) => n_neighbors as number));
  const trainFraction = Math.max(0.4, Math.min(...loads.map(({ trainRows }) => trainRows / data.n), 0.9));
  const length = Math.min(data.n, Math.ceil((1.15 * k + 2 * Math.sqrt(k * (1 - trainFraction)) + 3) / trainFraction));
  const queries = grid.length * loads.reduce((sum, load) => sum + load.fits * load.predictedRows, 0);
  const width = data.columns.length;
  const isWorthwhile =
    queries > 1.5 * data.n ||
    estimateAllPairsCost(data.n, width, length) < queries * estimateSearchCost(data.n, width, k);
  return isWorthwhile && length * data.n <= MAX_NEIGHBOR_LIST_ENTRIES ? length : 0;
}

/** For each row, the first row with identical features. Duplicates are adjacent when sorted by any projection. */
function findDuplicateRows(columns: Float64Array[], weights: Float64Array): Int32Array {
  const n = columns[0].length;
  const projection = new Float64Array(n);
  combineColumns(
    columns,
    weights.map((weight, j) => Math.sqrt(weight) * Math.sin((j + 1) ** 2)),
    0,
    projection,
    n,
  );
  const order = argsort(projection);
  const firstDuplicates = new Int32Array(n);
  for (let i = 0, first = order[0]; i < n; i++) {
    const row = order[i];
    if (projection[row] !== projection[first] || columns.some((column) => column[row] !== column[first])) first = row;
    firstDuplicates[row] = first;
  }
  return firstDuplicates;
}

/**
 * Each row's nearest neighbours are precomputed once, with the scaling of the whole table. A fold's own scaling shrinks
 * squared distances by at most a known ratio, so the scan of a list stops once the remaining entries are provably too
 * far; if the list ends first, the k-d tree is searched. Both paths return the fold's exact neighbours.
 */
function createKnnTrainer(job: TrainingJob, meter: CostMeter): Trainer {
  const { n, columns, y, nClasses, standardize } = job.data;
  const allRows = createRange(0, n);
  const computeFeatureWeights = (rows: Int32Array, ifConstant?: Float64Array) =>
    Float64Array.from(columns, (column, j) => {
      const variance = standardize ? computeColumnMoments(column, rows).variance : 1;
      // A feature that is constant on the training subset adds the same to every distance, so any weight will do.
      return variance > 0 ? 1 / variance : (ifConstant?.[j] ?? 0);
    });
  const overall = computeFeatureWeights(allRows);
  const tree = new KdTree(columns, overall, allRows.slice());

  const firstDuplicates = findDuplicateRows(columns, overall);
  /** Where in the current batch of predictions a row with these features was answered. */
  const answered = new Int32Array(n).fill(-1);
  let shortlists: NeighborLists | undefined;

  const searchNeighborList = (
    { length, rows, distances }: NeighborLists,
    row: number,
    shrink: number,
    nearest: NearestNeighbors,
  ) => {
    tree.beginQuery(row, nearest);
    for (let offset = row * length; offset < (row + 1) * length; offset++) {
      if (!nearest.canAccept(shrink * distances[offset], 0)) return true;
      tree.consider(rows[offset], nearest);
    }
    return length === n;
  };

  return (subset, { n_neighbors }) => {
    const k = n_neighbors as number;
    if (k > subset.size) return 'too_few_training_rows';
    const training = subset.rows();
    const weights = computeFeatureWeights(training, overall);
    const ratios = weights.map((weight, j) => weight / overall[j]).filter(Number.isFinite);
    const shrink = PRUNING_TOLERANCE * Math.min(2, ...ratios);
    const margin = clamp(Math.max(...ratios) / shrink, 1, MAX_DISTANCE_MARGIN);
    shortlists ??= buildNeighborLists(
      tree,
      columns,
      overall,
      { needed: chooseNeighborListLength(job), margin, firstDuplicates },
      meter,
    );
    const lists = shortlists;
    const nearest = new NearestNeighbors(k);
    tree.setTrainingSet(training, weights);
    return {
      predict(rows, out) {
        for (const scores of out) scores.fill(0, 0, rows.length);
        for (let i = 0; i < rows.length; i++) {
          const row = firstDuplicates[rows[i]];
          if (answered[row] >= 0) {
            for (const scores of out) scores[i] = scores[answered[row]];
            continue;
          }
          answered[row] = i;
          if (!searchNeighborList(lists, row, shrink, nearest)) meter.spend(tree.search(row, nearest));
          if (nearest.distances[k - 1] === Infinity) {
            out[0][i] = Number.NaN;
            continue;
          }
          for (let rank = 0; rank < k; rank++) {
            const value = y[nearest.rows[rank]];
            if (nClasses === 0) out[0][i] += value;
            else out[value][i]++;
          }
        }
        for (let i = 0; i < rows.length; i++) answered[firstDuplicates[rows[i]]] = -1;
        for (const scores of out) for (let i = 0; i < rows.length; i++) scores[i] /= k;
      },
    };
  };
}

export const knnLearner: Learner = {
  description: 'The vote or the mean of the nearest training rows, by Euclidean distance.',
  tasks: ['classification', 'regression'],
  parameters: {
    n_neighbors: { description: 'The number of neighbours.', default: 5, integer: true, min: 1, max: 1e6 },
  },
  steps: (job) => estimateKnnCost(job, chooseNeighborListLength(job)),
  prepare: createKnnTrainer,
};
