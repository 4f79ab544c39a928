import { allocateInt32, runInArena } from '../../../core/resources/arena.ts';
import type { IdColumn } from '../../types.ts';
import { rankIds } from './id-ranks.ts';
import type { StringDictionary } from './string-dictionary.ts';

/** The code of an id that is absent from the reference column (`Role.within`). */
export const UNMATCHED_ID = -2;

/** A dictionary-encoded id column. The dictionary may have more entries, such as the ids of dropped rows. */
export class EncodedIds implements IdColumn {
  readonly kind = 'id';
  readonly codes: Int32Array;
  readonly size: number;
  readonly #dictionary: StringDictionary;
  readonly #getEntry: (code: number) => number;

  constructor(codes: Int32Array, size: number, strings: StringDictionary, getEntry: (code: number) => number) {
    this.codes = codes;
    this.size = size;
    this.#dictionary = strings;
    this.#getEntry = getEntry;
  }

  readonly text = (code: number) => this.#dictionary.text(this.#getEntry(code));

  ranks(): Int32Array {
    return runInArena(() => rankIds(this.#dictionary, this.#listEntries()));
  }

  codesIn(others: EncodedIds): Int32Array {
    return runInArena(() => {
      const otherEntries = others.#dictionary.lookupEntries(this.#dictionary);
      const otherCodes = others.#buildCodeByEntry();
      const matches = this.#listEntries();
      for (let code = 0; code < matches.length; code++) matches[code] = otherCodes[otherEntries[matches[code]] + 1];
      return matches;
    });
  }

  /** Returns a function that writes the code of each string in a batch, or -1. */
  createLookup(): (strings: readonly string[], codes: Int32Array) => void {
    const codeByEntry = this.#buildCodeByEntry();
    this.#dictionary.rebuildIndex();
    return (strings, codes) => {
      this.#dictionary.encode(strings, codes, false);
      for (let i = 0; i < codes.length; i++) codes[i] = codeByEntry[codes[i] + 1];
    };
  }

  withCodes(codes: Int32Array): EncodedIds {
    return new EncodedIds(codes, this.size, this.#dictionary, this.#getEntry);
  }

  /** Indexed by entry + 1, so that the entry -1 maps to -1. */
  #buildCodeByEntry(): Int32Array {
    const codes = allocateInt32(this.#dictionary.size + 1).fill(-1);
    for (let code = 0; code < this.size; code++) codes[this.#getEntry(code) + 1] = code;
    return codes;
  }

  #listEntries(): Int32Array {
    const entries = allocateInt32(this.size);
    for (let code = 0; code < entries.length; code++) entries[code] = this.#getEntry(code);
    return entries;
  }
}
