import { resizeArray } from '../../core/resources/arena.ts';
import type { VariableColumns } from '../../statistics/moments.ts';

/** Rows with any number of columns. A group of -1 excludes a row. */
export interface RowBlock {
  groups: Int32Array;
  counts?: Float64Array;
  columns: VariableColumns;
}

/**
 * Coalesces small batches. A wide table streams about a hundred rows at a time, and accumulating those into hundreds of
 * groups would cost one merge of moments per value.
 */
export class RowBuffer {
  readonly #consume: (block: RowBlock) => void;
  #groups = new Int32Array(0);
  /** The counts, then the columns. */
  #buffers: (Float64Array | undefined)[] = [];
  #size = 0;

  constructor(consume: (block: RowBlock) => void) {
    this.#consume = consume;
  }

  /** Buffers rows until there are at least `minRows`. */
  add(block: RowBlock, minRows: number): void {
    const { groups, counts, columns } = block;
    if (groups.length >= minRows) {
      this.#consume(block);
      return;
    }
    const [start, end] = [this.#size, this.#size + groups.length];
    const capacity = Math.max(end, Math.ceil(minRows) + groups.length);
    if (this.#groups.length < end) this.#groups = resizeArray(this.#groups, capacity);
    this.#groups.set(groups, start);
    this.#buffers = [counts, ...columns].map((column, i) => {
      if (!column) return undefined;
      const buffer = resizeArray(this.#buffers[i] ?? new Float64Array(0), this.#groups.length);
      buffer.set(column, start);
      return buffer;
    });
    this.#size = end;
    if (end >= minRows) this.flush();
  }

  flush(): void {
    const size = this.#size;
    if (size === 0) return;
    const [counts, ...columns] = this.#buffers.map((column) => column?.subarray(0, size));
    this.#size = 0;
    this.#consume({ groups: this.#groups.subarray(0, size), counts, columns });
  }
}
