import { ensureCapacity } from '../../math/arrays.ts';
import { hashRawValue } from '../columns/hash-decoder.ts';
import type { RawValues, TableSource } from '../source.ts';

const MAX_COLUMNS = 12;
const MAX_ROWS = 200_000;

/** Whether a value is short and discrete, like a subject or an epoch. Scores and model outputs differ in every row. */
function canBeKey(rawValue: unknown): boolean {
  if (typeof rawValue === 'string') return rawValue.length <= 100 && !/^-?\d*[.,]\d*[1-9]/.test(rawValue);
  if (typeof rawValue === 'number') return Number.isInteger(rawValue);
  return typeof rawValue !== 'object' || rawValue === null || rawValue instanceof Date;
}

/** A one-byte hash of each value of the unread columns, used to suggest which columns distinguish two rows. */
export class UnreadColumns {
  readonly columnIndices: number[] = [];
  readonly #names: readonly string[];
  readonly #hashes: Uint8Array[];

  constructor(source: TableSource, readIndices: Set<number>) {
    this.#names = source.columnNames;
    for (const [columnIndex, name] of this.#names.slice(0, 4 * MAX_COLUMNS).entries()) {
      if (readIndices.has(columnIndex) || name === '' || this.columnIndices.length === MAX_COLUMNS) continue;
      const rawValues = source.sample(columnIndex);
      const firstValues = Array.from({ length: Math.min(20, rawValues.length) }, (_, i) => rawValues[i]);
      if (firstValues.length > 0 && firstValues.every(canBeKey)) this.columnIndices.push(columnIndex);
    }
    this.#hashes = this.columnIndices.map(() => new Uint8Array(0));
  }

  append(columnIndex: number, rawValues: RawValues, n: number, firstRow: number): void {
    const j = this.columnIndices.indexOf(columnIndex);
    if (j < 0) return;
    const end = Math.min(firstRow + n, MAX_ROWS);
    this.#hashes[j] = ensureCapacity(this.#hashes[j], end);
    for (let row = firstRow; row < end; row++) this.#hashes[j][row] = hashRawValue(rawValues[row - firstRow]) % 251;
  }

  findDifferingColumns(a: number, b: number): string[] {
    if (Math.max(a, b) >= MAX_ROWS) return [];
    return this.columnIndices.filter((_, j) => this.#hashes[j][a] !== this.#hashes[j][b]).map((at) => this.#names[at]);
  }
}
