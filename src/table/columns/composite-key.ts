import { ensureCapacity } from '../../math/arrays.ts';
import { PairEncoder } from '../../math/pair-encoder.ts';
import type { IdColumn, LabelColumn, Role } from '../types.ts';
import type { ColumnLocation, DecodingContext } from './decoder.ts';
import { EncodedIds, UNMATCHED_ID } from './ids/encoded-ids.ts';
import { LOOKUP_BATCH_SIZE, StringDictionary } from './ids/string-dictionary.ts';
import { reorderLevels } from './label-decoder.ts';

export type KeyColumn = LabelColumn | IdColumn;

const SEPARATOR = ' / ';

/** A part that contains the separator is quoted, so that distinct keys have distinct names. */
function formatKeyPart(column: KeyColumn, code: number): string {
  const text = column.kind === 'id' ? column.text(code) : String(column.levels[code]);
  return /^"|(?:^| )\/(?: |$)/.test(text) ? JSON.stringify(text) : text;
}

/** Combines several columns into one key, with names such as "EU / mobile". Codes are stable across batches. */
export class CompositeKeyEncoder {
  readonly #location: ColumnLocation;
  readonly #context: DecodingContext;
  /** Encoder j pairs the combined code of columns 0 to j with the code of column j + 1. */
  readonly #pairEncoders: PairEncoder[] = [];
  readonly #levels: string[] = [];
  readonly #dictionary = new StringDictionary();
  readonly #reference?: EncodedIds;
  readonly #lookupInReference?: ReturnType<EncodedIds['createLookup']>;
  #referenceCodes = new Int32Array(0);

  constructor(location: ColumnLocation, context: DecodingContext, { within }: Role) {
    this.#reference = within as EncodedIds | undefined;
    this.#lookupInReference = this.#reference?.createLookup();
    this.#location = location;
    this.#context = context;
  }

  /** Overwrites the first column's codes with the combined codes. A row with any missing part is missing. */
  join(parts: KeyColumn[]): KeyColumn {
    const [{ codes, kind }, ...others] = parts;
    const previousSize = this.#pairEncoders.at(-1)?.size ?? 0;
    for (const { codes: next } of others) for (let i = 0; i < codes.length; i++) if (next[i] < 0) codes[i] = -1;
    for (const [j, { codes: next }] of others.entries()) {
      this.#pairEncoders[j] ??= new PairEncoder();
      const pairEncoder = this.#pairEncoders[j];
      for (let i = 0; i < codes.length; i++) if (codes[i] >= 0) codes[i] = pairEncoder.encode(codes[i], next[i]);
    }
    const { size } = this.#pairEncoders[others.length - 1];
    for (let first = previousSize; first < size; first += LOOKUP_BATCH_SIZE) {
      const names = Array.from({ length: Math.min(LOOKUP_BATCH_SIZE, size - first) }, (_, i) =>
        this.#decodeParts(first + i)
          .map((code, j) => formatKeyPart(parts[j], code))
          .join(SEPARATOR),
      );
      if (this.#lookupInReference) {
        this.#referenceCodes = ensureCapacity(this.#referenceCodes, size);
        this.#lookupInReference(names, this.#referenceCodes.subarray(first, first + names.length));
      }
      this.#context.chargeDistinct(`${kind}s`, names.length, names.join('').length, this.#location);
      if (kind === 'label') this.#levels.push(...names);
      else if (!this.#reference) this.#dictionary.encode(names, new Int32Array(names.length));
    }
    if (this.#reference) {
      const referenceCodes = this.#referenceCodes;
      for (let i = 0; i < codes.length; i++)
        if (codes[i] >= 0) codes[i] = referenceCodes[codes[i]] < 0 ? UNMATCHED_ID : referenceCodes[codes[i]];
      return this.#reference.withCodes(codes);
    }
    return kind === 'id'
      ? new EncodedIds(codes, size, this.#dictionary, (code) => code)
      : { kind, codes, levels: this.#levels };
  }

  /** Joins whole columns. Labels sort by their first part, then by the next. */
  finish(parts: KeyColumn[]): KeyColumn {
    const column = this.join(parts);
    this.#dictionary.releaseIndex();
    if (column.kind === 'id') return column;
    const tuples = column.levels.map((_, code) => this.#decodeParts(code));
    const order = [...tuples.keys()].sort((a, b) =>
      tuples[a].reduce((sign, code, j) => sign || code - tuples[b][j], 0),
    );
    return reorderLevels(column, order);
  }

  #decodeParts(joined: number): number[] {
    const codes = [joined];
    for (const { first, second } of this.#pairEncoders.toReversed())
      codes.splice(0, 1, first[codes[0]], second[codes[0]]);
    return codes;
  }
}
