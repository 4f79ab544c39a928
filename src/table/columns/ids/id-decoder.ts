import { hash } from 'node:crypto';
import { allocateInt32 } from '../../../core/resources/arena.ts';
import { trimArray } from '../../../math/arrays.ts';
import { isMissingMarker, isNumeral } from '../../labels.ts';
import type { RawValues } from '../../source.ts';
import type { IdColumn } from '../../types.ts';
import { CodesDecoder } from '../codes-decoder.ts';
import type { Decoder } from '../decoder.ts';
import { EncodedIds, UNMATCHED_ID } from './encoded-ids.ts';
import { LOOKUP_BATCH_SIZE, StringDictionary } from './string-dictionary.ts';

/** A long id that a spreadsheet or a float column has rounded. */
const ROUNDED_ID = /^\d(?:\.\d+)?E\+(?:1[1-9]|2\d)$|^\d\.\d+e\+(?:1[6-9]|2\d)$/;

/** An integer as pandas writes it in a column with missing values (7.0), or as R writes a round one (1.2e+07). */
const INTEGER_AS_FLOAT = /^-?(?:(?:0|[1-9]\d*)[.,]0|[1-9](?:[.,]\d+)?e\+(?:0[5-9]|1[0-5]))$/;

const MAX_UNHASHED_LENGTH = 256;

/** An id may be a whole prompt. A prefix keeps it readable, and 132 bits of its hash keep it unique. */
const shortenId = (text: string) =>
  `${text.slice(0, 60).toWellFormed()}... #${hash('sha256', text, 'base64url').slice(0, 22)}`;

const isVisibleAscii = (unit: number) => unit > 0x20 && unit < 0x7f;

/** The current batch: the start and the code of each run of equal values. */
const runs = { starts: new Int32Array(LOOKUP_BATCH_SIZE + 1), codes: new Int32Array(LOOKUP_BATCH_SIZE) };

export class IdDecoder extends CodesDecoder implements Decoder {
  readonly #dictionary = new StringDictionary();
  readonly #lookupInReference = (this.role.within as EncodedIds | undefined)?.createLookup();
  readonly #fromCsv = this.context.valueFormat.delimiter !== undefined;
  #hasWords = false;
  #hasNumbers = false;
  /** Codes of missing-value markers such as `NA`, which count as ids unless the column is numeric. */
  readonly #markers: number[] = [];
  #firstMarkerRow = 0;
  #markersAreMissing?: boolean;

  /** The rows of one id are often consecutive, so only the first of each run is looked up. */
  append(rawValues: RawValues, n: number, firstRow: number): void {
    const out = this.reserveRows(n);
    const texts = new Array<string>(Math.min(n, LOOKUP_BATCH_SIZE));
    for (let at = 0; at < n;) {
      let size = 0;
      for (; size < LOOKUP_BATCH_SIZE && at < n; size++) {
        const rawValue = rawValues[at];
        runs.starts[size] = at;
        texts[size] = this.normalizeId(rawValue, firstRow + at);
        do at++;
        while (at < n && rawValues[at] === rawValue);
      }
      runs.starts[size] = at;
      this.#encode(texts, runs.codes.subarray(0, size), firstRow);
      for (let run = 0; run < size; run++) {
        for (let i = runs.starts[run]; i < runs.starts[run + 1]; i++) out[i] = runs.codes[run];
        if (runs.codes[run] === -1 && !this.#lookupInReference)
          this.missingCount += runs.starts[run + 1] - runs.starts[run];
      }
    }
  }

  #encode(texts: string[], codes: Int32Array, firstRow: number): void {
    if (this.#lookupInReference) {
      this.#lookupInReference(texts, codes);
      for (let i = 0; i < codes.length; i++)
        if (codes[i] < 0) codes[i] = this.#encodeUnmatched(texts[i], firstRow + runs.starts[i]);
      return;
    }
    const { size, byteCount } = this.#dictionary;
    this.#dictionary.encode(texts, codes);
    this.context.chargeDistinct(
      'ids',
      this.#dictionary.size - size,
      this.#dictionary.byteCount - byteCount,
      this.location,
    );
    for (let i = 0, next = size; i < codes.length; i++) {
      if (codes[i] === next) this.#registerEntry(next++, texts[i], firstRow + runs.starts[i]);
    }
  }

  normalizeId(rawValue: unknown, row: number): string {
    const rawText = this.toText(rawValue, row);
    const text = this.#fromCsv ? this.#normalizeCsvId(rawText, row) : rawText;
    if (text.length <= MAX_UNHASHED_LENGTH) return text;
    return this.role.verbatim ? this.assertTextLength(text, row) : shortenId(text);
  }

  /**
   * CSV is untyped, so numbers are recognised by syntax. The id must equal the one read from the equivalent Parquet
   * file.
   */
  #normalizeCsvId(rawText: string, row: number): string {
    const isTrimmed =
      rawText !== '' && isVisibleAscii(rawText.charCodeAt(0)) && isVisibleAscii(rawText.charCodeAt(rawText.length - 1));
    const text = isTrimmed ? rawText : rawText.trim();
    const last = text.length - 1;
    if (last < 2 || !((text.charCodeAt(last - 1) < 0x30 && text[last] === '0') || text[last - 2] === '+')) return text;
    if (!INTEGER_AS_FLOAT.test(text) || (text.includes(',') && !this.context.usesDecimalComma())) return text;
    const value = Number(text.replace(',', '.'));
    return Number.isInteger(value) ? this.toText(value, row) : text;
  }

  assertNotRounded(text: string, row: number): void {
    if (text.length > 3 && text[text.length - 3] === '+' && ROUNDED_ID.test(text))
      throw this.createPrecisionLossError(text, row);
  }

  #encodeUnmatched(text: string, row: number): number {
    this.assertNotRounded(text, row);
    return text === '' || (text.length <= 4 && isMissingMarker(text)) ? -1 : UNMATCHED_ID;
  }

  #registerEntry(code: number, text: string, row: number): void {
    this.assertNotRounded(text, row);
    if (text.length <= 4 && isMissingMarker(text)) {
      if (this.#markers.push(code) === 1) this.#firstMarkerRow = row;
    } else if (!this.#hasWords) {
      if (isNumeral(text)) this.#hasNumbers = true;
      else this.#hasWords = true;
    }
  }

  resolveValues(): Int32Array {
    const codes = this.values.subarray(0, this.length);
    const markers = this.#markers;
    if (markers.length === 0) return codes;
    const missing = this.#hasNumbers && !this.#hasWords;
    this.#markersAreMissing ??= missing;
    if (this.#markersAreMissing !== missing)
      throw this.createAmbiguousMissingError(this.#dictionary.text(markers[0]), this.#firstMarkerRow);
    if (!missing) return codes;
    for (let i = 0; i < codes.length; i++) {
      const code = codes[i];
      if (markers.includes(code)) {
        codes[i] = -1;
        this.missingCount++;
      } else for (const marker of markers) if (marker < code) codes[i]--;
    }
    return codes;
  }

  /** Maps an id's code to its dictionary entry, skipping the removed markers. */
  #getEntry = (code: number) =>
    this.#markersAreMissing
      ? this.#markers.reduce((entry, marker) => (marker <= entry ? entry + 1 : entry), code)
      : code;

  takeBatch(): IdColumn {
    const codes = this.resolveValues();
    this.length = 0;
    if (this.role.within) return this.role.within.withCodes(codes);
    return new EncodedIds(codes, this.#countIds(), this.#dictionary, this.#getEntry);
  }

  #countIds = () => this.#dictionary.size - (this.#markersAreMissing ? this.#markers.length : 0);

  finish(keep?: Int32Array): IdColumn {
    this.#dictionary.releaseIndex();
    const codes = trimArray(this.values, this.length, keep);
    if (!keep) return new EncodedIds(codes, this.#countIds(), this.#dictionary, this.#getEntry);
    const renumbered = allocateInt32(this.#dictionary.size).fill(-1);
    const entries = allocateInt32(this.#dictionary.size);
    let size = 0;
    for (let i = 0; i < codes.length; i++) {
      const code = codes[i];
      if (code < 0) continue;
      if (renumbered[code] < 0) {
        entries[size] = this.#getEntry(code);
        renumbered[code] = size++;
      }
      codes[i] = renumbered[code];
    }
    return new EncodedIds(codes, size, this.#dictionary, (code) => entries[code]);
  }
}
