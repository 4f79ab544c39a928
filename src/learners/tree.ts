import { allocateFloat64, allocateInt32 } from '../core/resources/arena.ts';
import { argsort } from '../math/sort.ts';
import { estimateNodeCost, estimateTreeCost } from './cost.ts';
import type { CostMeter, Dataset, Learner, Model } from './types.ts';

const LEAF = -1;
/** Gains closer than this are a tie, which the first feature and the lowest threshold win whatever the rounding. */
const TIE_TOLERANCE = 1 + 1e-12;

/** CART (Breiman et al., 1984). Each feature is sorted once for all folds; a split then keeps both halves in order. */
class Tree implements Model {
  readonly #data: Dataset;
  readonly #sorted: Int32Array[];
  /** For each feature, the training rows sorted by it. A node owns the same index range in all of them. */
  #orders: Int32Array[] = [];
  #scratch = new Int32Array(0);
  readonly #marks: Int32Array;
  readonly #totals: Int32Array;
  readonly #left: Int32Array;

  readonly #feature: Int32Array;
  /** A threshold; in a leaf, the mean or the only class. */
  readonly #value: Float64Array;
  /** The left child, with the right one after it; in a leaf of mixed classes, where its proportions start, else -1. */
  readonly #link: Int32Array;
  #leafProbabilities: number[] = [];

  /** The best split of the node at hand: the rows before `at` in the order of `feature` go left. */
  readonly #best = { gain: -0.5, feature: LEAF, at: 0 };

  constructor(data: Dataset) {
    this.#data = data;
    this.#sorted = data.columns.map(argsort);
    this.#allocateOrders(data.n);
    this.#marks = allocateInt32(data.n);
    this.#totals = new Int32Array(data.nClasses);
    this.#left = new Int32Array(data.nClasses);
    this.#feature = allocateInt32(2 * data.n);
    this.#value = allocateFloat64(2 * data.n);
    this.#link = allocateInt32(2 * data.n);
  }

  fit(rows: Int32Array, maxDepth: number, minLeaf: number, meter: CostMeter): this {
    const { columns, y, nClasses } = this.#data;
    const best = this.#best;
    this.#loadTrainingRows(rows);
    this.#leafProbabilities = [];
    const pending = [0, 0, rows.length, 0];
    for (let nodes = 1; pending.length > 0;) {
      const depth = pending.pop() as number;
      const end = pending.pop() as number;
      const start = pending.pop() as number;
      const node = pending.pop() as number;
      const order = this.#orders[0];
      const first = y[order[start]];
      let sum = 0;
      let pure = true;
      if (nClasses > 0) this.#totals.fill(0);
      for (let i = start; i < end; i++) {
        const value = y[order[i]];
        if (nClasses > 0) this.#totals[value]++;
        sum += value - first;
        if (value !== first) pure = false;
      }
      const mean = first + sum / (end - start);

      best.gain = -0.5;
      best.feature = LEAF;
      if (!pure && depth < maxDepth && end - start >= 2 * minLeaf) {
        meter.spend(estimateNodeCost(end - start, columns.length, nClasses));
        for (let j = 0; j < columns.length; j++) {
          if (columns[j][this.#orders[j][start]] === columns[j][this.#orders[j][end - 1]]) continue;
          if (nClasses > 0) this.#scanGini(j, start, end, minLeaf);
          else this.#scanSquares(j, start, end, minLeaf, mean);
        }
      }
      this.#feature[node] = best.feature;
      if (best.feature === LEAF) {
        const mixed = nClasses > 0 && !pure;
        this.#value[node] = mean;
        this.#link[node] = mixed ? this.#leafProbabilities.length : -1;
        if (mixed) for (const count of this.#totals) this.#leafProbabilities.push(count / (end - start));
        continue;
      }
      const below = columns[best.feature][this.#orders[best.feature][best.at - 1]];
      const above = columns[best.feature][this.#orders[best.feature][best.at]];
      const middle = (below + above) / 2;
      this.#value[node] = middle < above ? middle : below;
      this.#link[node] = nodes;
      this.#partitionRows(start, end, depth + 1 < maxDepth ? columns.length : 1);
      pending.push(nodes++, start, best.at, depth + 1, nodes++, best.at, end, depth + 1);
    }
    return this;
  }

  #allocateOrders(rows: number): void {
    this.#scratch = allocateInt32(rows);
    this.#orders = this.#sorted.map(() => allocateInt32(rows));
  }

  #loadTrainingRows(rows: Int32Array): void {
    // A bootstrap of groups can draw more rows than there are.
    if (this.#scratch.length < rows.length) this.#allocateOrders(rows.length);
    const counts = this.#marks.fill(0);
    for (let i = 0; i < rows.length; i++) counts[rows[i]]++;
    this.#sorted.forEach((sorted, j) => {
      const order = this.#orders[j];
      for (let i = 0, offset = 0; i < sorted.length; i++) {
        for (let left = counts[sorted[i]]; left > 0; left--) order[offset++] = sorted[i];
      }
    });
  }

  /** The lowest Gini impurity is the highest Σ count² / size, summed over both sides. */
  #scanGini(feature: number, start: number, end: number, minLeaf: number): void {
    const { y } = this.#data;
    const column = this.#data.columns[feature];
    const order = this.#orders[feature];
    const totals = this.#totals;
    const left = this.#left;
    let gainToBeat = this.#best.gain * TIE_TOLERANCE;
    let leftSquares = 0;
    let rightSquares = 0;
    for (let k = 0; k < totals.length; k++) {
      left[k] = 0;
      rightSquares += totals[k] * totals[k];
    }
    for (let offset = start + 1; offset <= end - minLeaf; offset++) {
      const k = y[order[offset - 1]] | 0;
      const moved = left[k]++;
      leftSquares += 2 * moved + 1;
      rightSquares -= 2 * (totals[k] - moved) - 1;
      const nLeft = offset - start;
      const nRight = end - offset;
      const scaled = leftSquares * nRight + rightSquares * nLeft;
      if (
        scaled > gainToBeat * nLeft * nRight &&
        nLeft >= minLeaf &&
        column[order[offset - 1]] < column[order[offset]]
      ) {
        gainToBeat = this.#recordBestSplit(scaled / nLeft / nRight, feature, offset);
      }
    }
  }

  /** The squared error falls in proportion to (Σ left deviations)² / (left size × right size). */
  #scanSquares(feature: number, start: number, end: number, minLeaf: number, mean: number): void {
    const { y } = this.#data;
    const column = this.#data.columns[feature];
    const order = this.#orders[feature];
    let gainToBeat = this.#best.gain * TIE_TOLERANCE;
    let sum = 0;
    for (let offset = start + 1; offset <= end - minLeaf; offset++) {
      sum += y[order[offset - 1]] - mean;
      const nLeft = offset - start;
      const nRight = end - offset;
      if (
        sum * sum > gainToBeat * nLeft * nRight &&
        nLeft >= minLeaf &&
        column[order[offset - 1]] < column[order[offset]]
      ) {
        gainToBeat = this.#recordBestSplit((sum * sum) / nLeft / nRight, feature, offset);
      }
    }
  }

  /** Records a new best split, and returns the gain that the next must exceed. */
  #recordBestSplit(gain: number, feature: number, offset: number): number {
    this.#best.gain = gain;
    this.#best.feature = feature;
    this.#best.at = offset;
    return gain * TIE_TOLERANCE;
  }

  /** Moves the left child's rows to the front in the first `count` orders. Leaves need only one. */
  #partitionRows(start: number, end: number, count: number): void {
    const { feature, at: offset } = this.#best;
    const goesLeft = this.#marks;
    const scratch = this.#scratch;
    const chosen = this.#orders[feature];
    for (let i = start; i < end; i++) goesLeft[chosen[i]] = i < offset ? 1 : 0;
    for (let j = 0; j < count; j++) {
      if (j === feature) continue;
      const order = this.#orders[j];
      let right = 0;
      // Each row is written to both sides and one cursor moves on: a branch here would be mispredicted half the time.
      for (let i = start; i < end; i++) {
        const row = order[i];
        order[i - right] = row;
        scratch[right] = row;
        right += 1 - goesLeft[row];
      }
      for (let i = 0; i < right; i++) order[offset + i] = scratch[i];
    }
  }

  predict(rows: Int32Array, out: Float64Array[]): void {
    const { columns, nClasses } = this.#data;
    const feature = this.#feature;
    const value = this.#value;
    const link = this.#link;
    for (const scores of out) scores.fill(0, 0, rows.length);
    for (let i = 0; i < rows.length; i++) {
      let node = 0;
      while (feature[node] !== LEAF) node = link[node] + Number(columns[feature[node]][rows[i]] > value[node]);
      if (nClasses === 0) out[0][i] = value[node];
      else if (link[node] < 0) out[value[node]][i] = 1;
      else for (let k = 0; k < nClasses; k++) out[k][i] = this.#leafProbabilities[link[node] + k];
    }
  }
}

export const treeLearner: Learner = {
  description: 'A CART decision tree, split by Gini impurity or squared error.',
  tasks: ['classification', 'regression'],
  parameters: {
    max_depth: { description: 'The maximum depth of the tree.', default: null, integer: true, min: 1, max: 1e9 },
    min_samples_leaf: {
      description: 'The minimum number of rows in a leaf.',
      default: 1,
      integer: true,
      min: 1,
      max: 1e9,
    },
  },
  steps: estimateTreeCost,
  prepare({ data }, meter) {
    const model = new Tree(data);
    return (subset, { max_depth, min_samples_leaf }) =>
      model.fit(subset.rows(), max_depth ?? Infinity, min_samples_leaf as number, meter);
  },
};
