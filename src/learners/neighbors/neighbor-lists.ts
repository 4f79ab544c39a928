import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import { clamp } from '../../math/vectors.ts';
import { estimateAllPairsCost } from '../cost.ts';
import { computeColumnMoments } from '../scaling.ts';
import type { CostMeter } from '../types.ts';
import { type KdTree, NearestNeighbors } from './kd-tree.ts';

/** Entries in all lists together, at 12 bytes each. */
export const MAX_NEIGHBOR_LIST_ENTRIES = 2_000_000;
const MAX_TIED_NEIGHBORS = 100;
const PROBE_COUNT = 24;
/** The fraction of a squared length that covers the rounding in |a|² + |b|² - 2a·b. */
const DISTANCE_TOLERANCE = 1e-11;
/** Columns of the distance matrix handled together, so that their points stay in the processor's cache. */
const TILE_SIZE = 256;

/**
 * For each row, its `length` nearest rows in ascending distance, starting at `row * length`. Each distance is a lower
 * bound for all later and unlisted rows.
 */
export interface NeighborLists {
  length: number;
  rows: Int32Array;
  distances: Float64Array;
}

/** Puts a row into the list at `start`, and returns the distance that the next must beat. */
function insertNeighbor(
  { length, rows, distances }: NeighborLists,
  start: number,
  distance: number,
  row: number,
): number {
  let offset = start + length - 1;
  for (; offset > start && distances[offset - 1] > distance; offset--) {
    distances[offset] = distances[offset - 1];
    rows[offset] = rows[offset - 1];
  }
  distances[offset] = distance;
  rows[offset] = row;
  return distances[start + length - 1];
}

/** The products of two points with each point from `first` up to `end`, which are a multiple of 4 apart. */
function multiplyPointPair(
  points: Float64Array,
  width: number,
  pair: number,
  first: number,
  end: number,
  out: Float64Array,
) {
  for (let other = first; other < end; other += 4) {
    let p0 = 0;
    let p1 = 0;
    let p2 = 0;
    let p3 = 0;
    let q0 = 0;
    let q1 = 0;
    let q2 = 0;
    let q3 = 0;
    // Points are stored in fours, feature by feature.
    let rowOffset = (pair & ~3) * width + (pair & 3);
    for (let offset = other * width, stop = offset + 4 * width; offset < stop; offset += 4, rowOffset += 4) {
      const p = points[rowOffset];
      const q = points[rowOffset + 1];
      const a = points[offset];
      const b = points[offset + 1];
      const c = points[offset + 2];
      const d = points[offset + 3];
      p0 += p * a;
      q0 += q * a;
      p1 += p * b;
      q1 += q * b;
      p2 += p * c;
      q2 += q * c;
      p3 += p * d;
      q3 += q * d;
    }
    const to = other - first;
    out[to] = p0;
    out[to + 1] = p1;
    out[to + 2] = p2;
    out[to + 3] = p3;
    out[TILE_SIZE + to] = q0;
    out[TILE_SIZE + to + 1] = q1;
    out[TILE_SIZE + to + 2] = q2;
    out[TILE_SIZE + to + 3] = q3;
  }
}

/** Skips the pairs that enter neither list, which is nearly all. A loop with no call or store in it runs far faster. */
function findNextCandidate(
  squares: Float64Array,
  worst: Float64Array,
  products: Float64Array,
  offset: number,
  rowOffset: number,
  threshold: number,
  first: number,
  end: number,
): number {
  for (let other = first; other < end; other++) {
    const distance = rowOffset + squares[other] - 2 * products[offset + other];
    if (distance < threshold || distance < worst[other]) return other;
  }
  return end;
}

/** Measures each pair once. `order` puts close rows together; starting with those makes later insertions rare. */
function compareAllPairs(
  lists: NeighborLists,
  columns: Float64Array[],
  weights: Float64Array,
  order: Int32Array,
): void {
  const n = order.length;
  const width = columns.length;
  const padded = (n + 3) & ~3;
  const points = allocateFloat64(padded * width);
  const squares = new Float64Array(n);
  columns.forEach((column, j) => {
    const [center, factor] = [computeColumnMoments(column, order).mean, Math.sqrt(weights[j])];
    for (let i = 0; i < n; i++) {
      const value = (column[order[i]] - center) * factor;
      points[(i & ~3) * width + 4 * j + (i & 3)] = value;
      squares[i] += (1 - DISTANCE_TOLERANCE) * value * value;
    }
  });
  const worst = new Float64Array(n).fill(Infinity);
  const products = new Float64Array(2 * TILE_SIZE);
  const offerAll = (i: number, first: number, end: number, offset: number) => {
    const rowOffset = squares[i];
    let threshold = worst[i];
    for (let other = Math.max(first, i); other < end; other++) {
      other = findNextCandidate(squares, worst, products, offset, rowOffset, threshold, other, end);
      if (other === end) break;
      const distance = rowOffset + squares[other] - 2 * products[offset + other];
      if (distance < threshold) threshold = insertNeighbor(lists, order[i] * lists.length, distance, order[other]);
      if (distance < worst[other] && other > i) {
        worst[other] = insertNeighbor(lists, order[other] * lists.length, distance, order[i]);
      }
    }
    worst[i] = threshold;
  };
  lists.distances.fill(Infinity);
  for (let tileOffset = 0; tileOffset < n; tileOffset += TILE_SIZE) {
    for (let first = tileOffset; first < n; first += TILE_SIZE) {
      const end = Math.min(n, first + TILE_SIZE);
      for (let i = first - tileOffset; i < Math.min(n, first - tileOffset + TILE_SIZE); i += 2) {
        const from = Math.max(first, i & ~3);
        multiplyPointPair(points, width, i, from, Math.min(padded, first + TILE_SIZE), products);
        offerAll(i, from, end, -from);
        if (i + 1 < n) offerAll(i + 1, from, end, TILE_SIZE - from);
      }
    }
  }
}

interface ListPlan {
  /** The rows of a list that a fold is expected to read if no distances are nearly tied. 0 for no lists. */
  needed: number;
  /** How far apart, as a ratio, two distances can be and still swap order in some fold. */
  margin: number;
  /** The first row with the same features as each; only those get a list. */
  firstDuplicates: Int32Array;
}

/**
 * A few probe searches determine the list length needed to cover near ties, and whether the k-d tree or an all-pairs
 * scan is cheaper. In high dimensions the tree visits nearly every row.
 */
export function buildNeighborLists(
  tree: KdTree,
  columns: Float64Array[],
  weights: Float64Array,
  { needed, margin, firstDuplicates }: ListPlan,
  meter: CostMeter,
): NeighborLists {
  const n = tree.rows.length;
  if (needed === 0) return { length: 0, rows: new Int32Array(0), distances: new Float64Array(0) };
  const distinct = tree.rows.filter((row) => firstDuplicates[row] === row);
  const probes = Array.from(
    { length: PROBE_COUNT },
    (_, probe) => distinct[Math.floor((probe * distinct.length) / PROBE_COUNT)],
  );
  tree.setTrainingSet(tree.rows, weights);
  const far = new NearestNeighbors(Math.min(n, needed + MAX_TIED_NEIGHBORS, Math.floor(MAX_NEIGHBOR_LIST_ENTRIES / n)));
  const requiredLengths = probes.map((row) => {
    meter.spendOnce(tree.search(row, far));
    const threshold = margin * far.distances[Math.ceil(0.7 * needed) - 1];
    return far.distances.filter((distance) => distance <= threshold).length + 1;
  });
  const length = clamp(requiredLengths.sort((a, b) => b - a)[1], needed, far.k);

  const lists = { length, rows: new Int32Array(n * length), distances: new Float64Array(n * length) };
  const nearest = new NearestNeighbors(length);
  const perSearch = probes.reduce((steps, row) => steps + tree.search(row, nearest), 0) / PROBE_COUNT;
  const allPairs = estimateAllPairsCost(n, columns.length, length);
  meter.spendOnce(Math.min(allPairs, perSearch * distinct.length));
  if (allPairs < perSearch * distinct.length) {
    runInArena(() => compareAllPairs(lists, columns, weights, tree.rows));
    return lists;
  }
  for (const row of distinct) {
    meter.spendOnce(Math.max(0, tree.search(row, nearest) - 2 * perSearch));
    for (let rank = 0; rank < length; rank++) {
      lists.rows[row * length + rank] = nearest.rows[rank];
      lists.distances[row * length + rank] = nearest.distances[rank];
    }
  }
  return lists;
}
