import { allocateFloat64, allocateInt32 } from '../../core/resources/arena.ts';
import { computeColumnMoments } from '../scaling.ts';

const LEAF_ROWS = 24;
const NO_ROW = 2 ** 31 - 1;
/** Bounds are shrunk by this much, so that rounding never prunes a neighbour. */
export const PRUNING_TOLERANCE = 1 - 1e-12;

/** The k nearest rows found so far, nearest first. Of two at the same distance the earlier row is the nearer. */
export class NearestNeighbors {
  readonly k: number;
  readonly rows: Int32Array;
  readonly distances: Float64Array;
  #found = 0;

  constructor(k: number) {
    this.k = k;
    this.rows = new Int32Array(k);
    this.distances = new Float64Array(k);
  }

  clear(): void {
    this.#found = 0;
    this.rows[this.k - 1] = NO_ROW;
    this.distances[this.k - 1] = Infinity;
  }

  /** Whether a row at this distance would be among the k. */
  canAccept(distance: number, row: number): boolean {
    const worst = this.distances[this.k - 1];
    return distance < worst || (distance === worst && row < this.rows[this.k - 1]);
  }

  /** Offers a row that occurs `times` times, and returns the number of entries moved. */
  offer(distance: number, row: number, counts: number): number {
    const { rows, distances } = this;
    let moved = 0;
    for (; counts > 0 && this.canAccept(distance, row); counts--) {
      let offset = this.#found < this.k ? this.#found++ : this.k - 1;
      for (
        ;
        offset > 0 &&
        (distances[offset - 1] > distance || (distances[offset - 1] === distance && rows[offset - 1] > row));
        offset--
      ) {
        distances[offset] = distances[offset - 1];
        rows[offset] = rows[offset - 1];
        moved++;
      }
      distances[offset] = distance;
      rows[offset] = row;
    }
    return moved;
  }
}

/** Rearranges `rows` so that none before `middle` has a larger value than any from it on (Hoare's selection). */
function partitionAtMedian(rows: Int32Array, middle: number, values: Float64Array): void {
  for (let low = 0, high = rows.length - 1, round = 1; low < high; round++) {
    // The golden ratio scatters the pivots, which no ordinary order of rows defeats.
    const pivot = values[rows[low + Math.floor(((round * 0.618034) % 1) * (high - low))]];
    let i = low;
    let j = high;
    while (i <= j) {
      while (values[rows[i]] < pivot) i++;
      while (values[rows[j]] > pivot) j--;
      if (i > j) break;
      const moved = rows[i];
      rows[i++] = rows[j];
      rows[j--] = moved;
    }
    if (middle <= j) high = j;
    else if (middle >= i) low = i;
    else return;
  }
}

/**
 * A k-d tree over all rows, built once. Each fold sets the eligible rows and the feature weights of the squared
 * distance, and gets exactly the neighbours that a tree built on its training set would return.
 */
export class KdTree {
  /** Rows in tree order. Node i has children 2i and 2i + 1, which each hold half of its rows. */
  readonly rows: Int32Array;
  readonly #indexByRow: Int32Array;
  readonly #width: number;
  readonly #points: Float64Array;
  readonly #firstLeaf: number;
  readonly #axis: Int32Array;
  readonly #lowerEnd: Float64Array;
  readonly #upperStart: Float64Array;
  /** The earliest eligible row under each node. */
  readonly #minRow: Int32Array;
  /** The multiplicity of each row in the training set, in tree order. */
  readonly #trainingCounts: Int32Array;
  readonly #weights: Float64Array;
  readonly #query: Float64Array;
  /** Each feature's contribution to the distance from the query to the current node's bounding box. */
  readonly #axisDistances: Float64Array;
  #steps = 0;

  constructor(columns: Float64Array[], weights: Float64Array, rows: Int32Array) {
    const n = rows.length;
    const width = columns.length;
    this.rows = rows;
    this.#width = width;
    this.#firstLeaf = 2 ** Math.max(0, Math.ceil(Math.log2(n / LEAF_ROWS)));
    this.#axis = allocateInt32(this.#firstLeaf);
    this.#lowerEnd = allocateFloat64(this.#firstLeaf);
    this.#upperStart = allocateFloat64(this.#firstLeaf);
    this.#minRow = allocateInt32(2 * this.#firstLeaf);
    this.#trainingCounts = allocateInt32(n);
    this.#weights = new Float64Array(width);
    this.#query = new Float64Array(width);
    this.#axisDistances = new Float64Array(width);
    this.#build(1, rows, columns, weights);
    this.#indexByRow = allocateInt32(n);
    this.#points = allocateFloat64(n * width);
    for (let index = 0; index < n; index++) {
      this.#indexByRow[rows[index]] = index;
      for (let j = 0; j < width; j++) this.#points[index * width + j] = columns[j][rows[index]];
    }
  }

  #build(node: number, rows: Int32Array, columns: Float64Array[], weights: Float64Array): void {
    if (node >= this.#firstLeaf) return;
    let widest = 0;
    columns.forEach((column, j) => {
      const weightedVariance = weights[j] * computeColumnMoments(column, rows).variance;
      if (weightedVariance > widest) [widest, this.#axis[node]] = [weightedVariance, j];
    });
    const values = columns[this.#axis[node]];
    const middle = rows.length >> 1;
    partitionAtMedian(rows, middle, values);
    let lowerEnd = -Infinity;
    for (let i = 0; i < middle; i++) lowerEnd = Math.max(lowerEnd, values[rows[i]]);
    this.#lowerEnd[node] = lowerEnd;
    this.#upperStart[node] = values[rows[middle]];
    this.#build(2 * node, rows.subarray(0, middle), columns, weights);
    this.#build(2 * node + 1, rows.subarray(middle), columns, weights);
  }

  /** Sets the rows that searches may return, and the weight of each feature. */
  setTrainingSet(training: Int32Array, weights: Float64Array): void {
    this.#weights.set(weights);
    this.#trainingCounts.fill(0);
    for (let i = 0; i < training.length; i++) this.#trainingCounts[this.#indexByRow[training[i]]]++;
    this.#updateMinRows(1, 0, this.rows.length);
  }

  #updateMinRows(node: number, start: number, end: number): number {
    let earliest = NO_ROW;
    if (node < this.#firstLeaf) {
      const middle = (start + end) >> 1;
      earliest = Math.min(this.#updateMinRows(2 * node, start, middle), this.#updateMinRows(2 * node + 1, middle, end));
    } else {
      for (let offset = start; offset < end; offset++)
        if (this.#trainingCounts[offset] > 0) earliest = Math.min(earliest, this.rows[offset]);
    }
    this.#minRow[node] = earliest;
    return earliest;
  }

  /** Starts a query for the neighbours of a row. */
  beginQuery(row: number, neighbors: NearestNeighbors): void {
    const offset = this.#indexByRow[row] * this.#width;
    for (let j = 0; j < this.#width; j++) this.#query[j] = this.#points[offset + j];
    neighbors.clear();
  }

  /** Offers one row, if it is eligible. */
  consider(row: number, neighbors: NearestNeighbors): void {
    const index = this.#indexByRow[row];
    this.#scan(index, index + 1, neighbors);
  }

  /** Finds the neighbours of a row, and returns the work it took. */
  search(row: number, neighbors: NearestNeighbors): number {
    this.beginQuery(row, neighbors);
    this.#steps = 0;
    this.#visit(1, 0, this.rows.length, 0, neighbors);
    return this.#steps;
  }

  #visit(node: number, start: number, end: number, bound: number, neighbors: NearestNeighbors): void {
    const earliest = this.#minRow[node];
    if (earliest === NO_ROW || !neighbors.canAccept(bound * PRUNING_TOLERANCE, earliest)) return;
    if (node >= this.#firstLeaf) {
      this.#scan(start, end, neighbors);
      return;
    }
    const axis = this.#axis[node];
    const middle = (start + end) >> 1;
    const aboveLower = this.#query[axis] - this.#lowerEnd[node];
    const belowUpper = this.#upperStart[node] - this.#query[axis];
    const lowerFirst = aboveLower <= belowUpper;
    if (lowerFirst) this.#visit(2 * node, start, middle, bound, neighbors);
    else this.#visit(2 * node + 1, middle, end, bound, neighbors);
    const before = this.#axisDistances[axis];
    const gap = lowerFirst ? belowUpper : aboveLower;
    this.#axisDistances[axis] = this.#weights[axis] * gap * gap;
    const further = bound + (this.#axisDistances[axis] - before);
    if (lowerFirst) this.#visit(2 * node + 1, middle, end, further, neighbors);
    else this.#visit(2 * node, start, middle, further, neighbors);
    this.#axisDistances[axis] = before;
  }

  #scan(start: number, end: number, neighbors: NearestNeighbors): void {
    const width = this.#width;
    const points = this.#points;
    const query = this.#query;
    const weights = this.#weights;
    const counts = this.#trainingCounts;
    let worst = neighbors.distances[neighbors.k - 1];
    this.#steps += 40 + (end - start) * (3 + width);
    for (let index = start; index < end; index++) {
      if (counts[index] === 0) continue;
      let distance = 0;
      for (let j = 0, offset = index * width; j < width; j++, offset++) {
        const difference = points[offset] - query[j];
        distance += weights[j] * difference * difference;
      }
      if (distance > worst) continue;
      this.#steps += 10 + 2 * neighbors.offer(distance, this.rows[index], counts[index]);
      worst = neighbors.distances[neighbors.k - 1];
    }
  }
}
