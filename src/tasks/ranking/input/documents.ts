// The documents of each query, identified by integer keys.

import { quoteValue } from '../../../core/messages.ts';
import { createValidationError, type ErrorLocation } from '../../../core/problem.ts';
import type { Buckets } from '../../../math/sort.ts';

export interface Documents extends Buckets {
  /** For each row, a whole number that is the same for the same document. */
  keys: Int32Array | Float64Array;
  name(row: number): string;
  /** Each row's relevance or score. Without them, judged documents are all relevant, and results are in order. */
  values?: Float64Array;
}

/** One query's rows by their keys. Most documents occur in one query only, so an index of all would be large and slow. */
export class RowsByKey {
  readonly #documents: Documents;
  #slots = new Int32Array(0);
  #shift = 0;

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  /** Replaces the index with this query's rows. Returns the first row with a duplicate document, or -1. */
  fill(query: number): number {
    const { rows, starts, keys } = this.#documents;
    this.#shift = Math.clz32(starts[query + 1] - starts[query]) - 2;
    const size = 1 << (32 - this.#shift);
    if (size > this.#slots.length) this.#slots = new Int32Array(size);
    this.#slots.fill(-1, 0, size);
    for (let i = starts[query]; i < starts[query + 1]; i++) {
      const slot = this.#findSlot(keys[rows[i]]);
      if (this.#slots[slot] >= 0) return rows[i];
      this.#slots[slot] = rows[i];
    }
    return -1;
  }

  /** The row with this key, or -1. */
  findRow(key: number): number {
    return this.#slots[this.#findSlot(key)];
  }

  #findSlot(key: number): number {
    const [slots, { keys }] = [this.#slots, this.#documents];
    let slot = Math.imul(key, 0x9e3779b1) >>> this.#shift;
    while (slots[slot] >= 0 && keys[slots[slot]] !== key) slot = (slot + 1) & (-1 >>> this.#shift);
    return slot;
  }
}

/** A duplicate document in a query would be counted twice. */
export function assertDistinctDocuments(
  documents: Documents,
  queryName: (query: number) => string | number,
  locateRow: (row: number, query: number) => ErrorLocation,
): Documents {
  const index = new RowsByKey(documents);
  for (let query = 0; query < documents.starts.length - 1; query++) {
    const row = index.fill(query);
    if (row < 0) continue;
    const location = locateRow(row, query);
    const detail = `\`${location.parameter}\` has the document ${quoteValue(documents.name(row))} twice in query ${quoteValue(queryName(query))}. Keep one: of a document's chunks, the best ranked.`;
    throw createValidationError('duplicate_ids', detail, location);
  }
  return documents;
}
