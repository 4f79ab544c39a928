import type { RawValues } from '../../source.ts';
import type { HashedIdColumn } from '../../types.ts';
import type { Decoder } from '../decoder.ts';
import { hashText } from '../hash-decoder.ts';
import { Float64Decoder } from '../number-decoder.ts';
import { IdDecoder } from './id-decoder.ts';

const PAGE_ROWS = 256;

/** Hashes ids, normalised as by `IdDecoder`, without encoding them. Their text is stored in pages of JSON. */
export class HashedIdDecoder extends Float64Decoder implements Decoder {
  readonly #ids = new IdDecoder(this.location, this.context, 0, this.role);
  readonly #pages: string[] = [];
  readonly #page = new Array<string>(PAGE_ROWS).fill('');

  append(rawValues: RawValues, n: number, firstRow: number): void {
    const out = this.reserveRows(n);
    let length = 0;
    for (let i = 0, row = firstRow; i < n; i++, row++) {
      const text = this.#ids.normalizeId(rawValues[i], row);
      this.#ids.assertNotRounded(text, row);
      out[i] = text === '' ? this.recordMissing() : hashText(text);
      length += text.length;
      this.#page[row % PAGE_ROWS] = text;
      if (row % PAGE_ROWS === PAGE_ROWS - 1) this.#pages.push(JSON.stringify(this.#page));
    }
    this.context.chargeDistinct('ids', 0, length, this.location);
  }

  override finish(keep?: Int32Array): HashedIdColumn {
    const pages = [...this.#pages, JSON.stringify(this.#page)];
    let cachedPage = { page: -1, texts: [''] };
    function text(keptRow: number): string {
      const row = keep ? keep[keptRow] : keptRow;
      const page = Math.floor(row / PAGE_ROWS);
      if (page !== cachedPage.page) cachedPage = { page, texts: JSON.parse(pages[page]) };
      return cachedPage.texts[row % PAGE_ROWS];
    }
    return { ...super.finish(keep), text };
  }
}
