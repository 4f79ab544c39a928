import type { Buckets } from '../../math/sort.ts';
import { allocateColumns } from '../kernels.ts';
import type { TrainingSet, TrainingSetGrowth } from '../types.ts';
import { updateQrWithBlock, updateQrWithRow } from './qr.ts';

/** Rows handled at a time: few enough to stay in the processor's cache. */
export const BLOCK_ROWS = 256;
/** Past this many columns, a stack of factors would take too much memory. */
export const MAX_SHARED_FACTOR_COLUMNS = 300;

interface Level {
  /** The factor holds every part outside `first` up to `end`. */
  first: number;
  end: number;
  factor: Float64Array;
}

/**
 * The triangular factor of [1, columns - origins] on any training subset.
 *
 * The k subsets of a partition are built by halving: all parts outside a range, then outside each half of it, and so
 * on, which takes n log k row updates in place of n k. Nothing is ever subtracted, so an outlier in the held-out part
 * leaves no trace in the factor, not even of rounding.
 */
export class QrFactorCache {
  readonly size: number;
  readonly #columns: Float64Array[];
  readonly #origins: number[];
  readonly #block: Float64Array[];
  readonly #row: Float64Array;
  readonly #distinct = new Int32Array(BLOCK_ROWS);
  readonly #levels: Level[] = [];
  #parts?: Buckets;
  /** The factors of parts that have far more rows than columns, each absorbed in place of its rows. */
  #partFactors: Float64Array[] = [];
  /** The latest factor of each growing series, where it is no larger than its rows. */
  readonly #bySeries = new WeakMap<object, { rows: number; factor: Float64Array }>();

  constructor(columns: Float64Array[], origins: number[]) {
    this.size = columns.length + 1;
    this.#columns = columns;
    this.#origins = origins;
    this.#block = allocateColumns(this.size, BLOCK_ROWS);
    this.#row = new Float64Array(this.size);
  }

  /** The factor of a training set. It is valid until the next call and must not be modified. */
  getFactor(subset: TrainingSet): Float64Array {
    if (subset.heldOutPart && this.size <= MAX_SHARED_FACTOR_COLUMNS)
      return this.#factorComplement(subset.heldOutPart.parts, subset.heldOutPart.part);
    if (subset.growth && this.size ** 2 <= subset.size) return this.#extendFactor(subset, subset.growth);
    this.#parts = undefined;
    const { factor } = this.#getLevel(0);
    this.#absorbRows(factor.fill(0), subset.rows(), 0, subset.size);
    return factor;
  }

  #extendFactor(subset: TrainingSet, { series, before, added }: TrainingSetGrowth): Float64Array {
    const kept = this.#bySeries.get(series) ?? { rows: 0, factor: new Float64Array(this.size ** 2) };
    if (kept.rows === before) this.#absorbRows(kept.factor, added(), 0, subset.size - before);
    else this.#absorbRows(kept.factor.fill(0), subset.rows(), 0, subset.size);
    kept.rows = subset.size;
    this.#bySeries.set(series, kept);
    return kept.factor;
  }

  #getLevel(depth: number): Level {
    this.#levels[depth] ??= { first: 0, end: 0, factor: new Float64Array(this.size ** 2) };
    return this.#levels[depth];
  }

  #factorComplement(parts: Buckets, part: number): Float64Array {
    let level = this.#getLevel(0);
    let stale = parts !== this.#parts;
    if (stale) {
      this.#parts = parts;
      this.#partFactors = [];
      level.end = parts.starts.length - 1;
      level.factor.fill(0);
    }
    for (let depth = 1; level.end - level.first > 1; depth++) {
      const middle = (level.first + level.end) >> 1;
      const inLower = part < middle;
      const child = this.#getLevel(depth);
      stale ||= part < child.first || part >= child.end;
      if (stale) {
        child.first = inLower ? level.first : middle;
        child.end = inLower ? middle : level.end;
        child.factor.set(level.factor);
        this.#absorbParts(child.factor, parts, inLower ? middle : level.first, inLower ? level.end : middle);
      }
      level = child;
    }
    return level.factor;
  }

  #absorbParts(factor: Float64Array, { rows, starts }: Buckets, first: number, end: number): void {
    const size = this.size;
    if (rows.length < 4 * size * starts.length) {
      this.#absorbRows(factor, rows, starts[first], starts[end]);
      return;
    }
    for (let part = first; part < end; part++) {
      if (!this.#partFactors[part]) {
        this.#partFactors[part] = new Float64Array(size * size);
        this.#absorbRows(this.#partFactors[part], rows, starts[part], starts[part + 1]);
      }
      for (let j = 0; j < size; j++) {
        for (let k = j; k < size; k++) this.#row[k] = this.#partFactors[part][j * size + k];
        updateQrWithRow(factor, size, this.#row);
      }
    }
  }

  #absorbRows(factor: Float64Array, rows: Int32Array, start: number, end: number): void {
    const columns = this.#columns;
    // Reflections pay off only on more than a few rows.
    while (end - start > 4) {
      // A row that the bootstrap drew t times counts as one row multiplied by √t.
      const roots = this.#block[0].fill(0);
      const distinct = this.#distinct;
      let last = -1;
      for (let previous = -1; start < end && last < BLOCK_ROWS - 1; previous = rows[start++]) {
        last += Number(rows[start] !== previous);
        distinct[last] = rows[start];
        roots[last]++;
      }
      for (let i = 0; i <= last; i++) roots[i] = Math.sqrt(roots[i]);
      for (let j = 0; j < columns.length; j++) {
        const column = columns[j];
        const origin = this.#origins[j];
        const target = this.#block[j + 1];
        for (let i = 0; i <= last; i++) target[i] = roots[i] * (column[distinct[i]] - origin);
      }
      updateQrWithBlock(factor, this.size, this.#block, last + 1);
    }
    for (; start < end; start++) {
      this.#row[0] = 1;
      for (let j = 0; j < columns.length; j++) this.#row[j + 1] = columns[j][rows[start]] - this.#origins[j];
      updateQrWithRow(factor, this.size, this.#row);
    }
  }
}
