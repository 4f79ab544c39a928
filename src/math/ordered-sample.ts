import { gatherRows } from './arrays.ts';
import { computeQuantile, interpolateAtRank } from './quantile.ts';
import { sum } from './vectors.ts';

const MAX_DIRECT_SORT_LENGTH = 24;

/** A contiguous range of ranks. It is sorted or split into `children` on first access. */
interface Partition {
  start: number;
  end: number;
  rows: number;
  sorted: boolean;
  children?: [Partition, Partition];
}

/**
 * Order statistics of optionally counted values, by lazy quickselect: only the partitions that contain a requested rank
 * are refined, so a quantile and its interval take linear time.
 */
export class OrderedSample {
  readonly #values: Float64Array;
  readonly #counts?: Float64Array;
  readonly #root: Partition;
  readonly rows: number;

  /** Takes the given `rows` of the columns. */
  constructor(rows: Int32Array, values: Float64Array, counts?: Float64Array) {
    this.#values = gatherRows(values, rows);
    this.#counts = counts && gatherRows(counts, rows);
    this.#root = this.#createPartition(0, rows.length, false);
    this.rows = this.#root.rows;
  }

  #createPartition(start: number, end: number, sorted: boolean): Partition {
    const rows = this.#counts ? sum(this.#counts.subarray(start, end)) : end - start;
    return { start, end, rows, sorted, children: undefined };
  }

  /** Moves the values below `pivot`, and with `ties` those equal to it, to the front. Returns where they end. */
  #partition({ start, end }: Partition, pivot: number, ties: boolean): number {
    const [values, counts] = [this.#values, this.#counts];
    let front = start;
    // Lomuto's scheme, swapping every time: a branch on the comparison would be mispredicted half the time.
    for (let i = start; i < end; i++) {
      const value = values[i];
      values[i] = values[front];
      values[front] = value;
      if (counts) {
        const count = counts[i];
        counts[i] = counts[front];
        counts[front] = count;
      }
      front += ties ? +(value <= pivot) : +(value < pivot);
    }
    return front;
  }

  #split(part: Partition): void {
    const { start, end } = part;
    if (end - start <= MAX_DIRECT_SORT_LENGTH && !this.#counts) {
      this.#values.subarray(start, end).sort();
      part.sorted = true;
      return;
    }
    // The pivot changes the time taken, never the result; a random one is safe from any order of the rows.
    const pivot = this.#values[start + Math.floor(Math.random() * (end - start))];
    const below = this.#partition(part, pivot, false);
    const middle = below > start ? below : this.#partition(part, pivot, true);
    part.children = [this.#createPartition(start, middle, below === start), this.#createPartition(middle, end, false)];
  }

  #selectRank(rank: number): number {
    let part = this.#root;
    while (!part.sorted) {
      if (!part.children) this.#split(part);
      else if (rank < part.children[0].rows || part.children[1].rows === 0) part = part.children[0];
      else {
        rank -= part.children[0].rows;
        part = part.children[1];
      }
    }
    // With counts, a sorted part is a run of one value.
    return this.#values[this.#counts ? part.start : part.start + rank];
  }

  /** The value at a zero-based fractional rank. Ranks outside the sample give an infinite value. */
  at(rank: number): number {
    if (rank < 0 || rank > this.rows - 1) return rank < 0 ? -Infinity : Infinity;
    return interpolateAtRank((integerRank) => this.#selectRank(integerRank), rank);
  }

  quantile(level: number): number {
    return computeQuantile((integerRank) => this.#selectRank(integerRank), this.rows, level);
  }
}
