// Hashes a computation's input: its parameters and decoded columns, independently of the file format.
import { createHash, type Hash } from 'node:crypto';
import type { Column, Columns, Roles } from '../../table/types.ts';

const ITEMS_PER_CHUNK = 8192;
const ID_LENGTH = 32;

/** Updates `hash` with an injective encoding of plain data. */
function addValue(hash: Hash, value: unknown): void {
  if (Array.isArray(value)) {
    hash.update(`[${value.length}:`);
    for (let start = 0; start < value.length; start += ITEMS_PER_CHUNK)
      addItems(hash, value.slice(start, start + ITEMS_PER_CHUNK));
  } else if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    hash.update(`{${entries.length}:`);
    for (const [key, item] of entries) addValue(hash.update(JSON.stringify(key)), item);
  } else {
    hash.update(`${typeof value === 'string' ? JSON.stringify(value) : String(value)},`);
  }
}

/** A column of a million values is hashed as binary or as JSON text, never value by value. */
function addItems(hash: Hash, items: unknown[]): void {
  const isNumber = (item: unknown) => typeof item === 'number';
  if (items.every(isNumber)) hash.update('#').update(new Float64Array(items));
  else if (items.every((item) => item === null || typeof item !== 'object' || Array.isArray(item))) {
    hash.update(JSON.stringify(items));
  } else for (const item of items) addValue(hash, item);
}

/** Hashes one column incrementally. The result does not depend on batch boundaries. */
class ColumnHash {
  readonly values = createHash('sha256');
  readonly names = createHash('sha256');
  #hashedNameCount = 0;

  add(column: Column, n: number): void {
    if (column.kind === 'list') {
      this.values.update(column.starts);
      this.add(column.items, column.items.codes.length);
      return;
    }
    this.values.update((column.kind === 'number' ? column.values : column.codes).subarray(0, n));
    if (column.kind === 'number') return;
    const size = column.kind === 'id' ? column.size : column.levels.length;
    while (this.#hashedNameCount < size) {
      let text = '';
      for (
        const end = Math.min(size, this.#hashedNameCount + ITEMS_PER_CHUNK);
        this.#hashedNameCount < end;
        this.#hashedNameCount++
      ) {
        text += `${JSON.stringify(column.kind === 'id' ? column.text(this.#hashedNameCount) : column.levels[this.#hashedNameCount])},`;
      }
      this.names.update(text);
    }
  }
}

export class ColumnsHash {
  readonly #hashes: ColumnHash[] = [];

  add(columns: Columns<Roles>, n: number): this {
    const list = Object.values(columns).flatMap((column) => column ?? []) as Column[];
    for (const [index, column] of list.entries()) {
      this.#hashes[index] ??= new ColumnHash();
      this.#hashes[index].add(column, n);
    }
    return this;
  }

  finish(): string[] {
    return this.#hashes.flatMap(({ values, names }) => [values.digest('hex'), names.digest('hex')]);
  }
}

export class Fingerprint {
  readonly #hash = createHash('sha256');

  add(value: unknown): this {
    addValue(this.#hash, value);
    return this;
  }

  /** The run id for the input added so far. */
  id(): string {
    return this.#hash.copy().digest('hex').slice(0, ID_LENGTH);
  }
}
