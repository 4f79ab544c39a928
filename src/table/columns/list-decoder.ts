import { quoteValue } from '../../core/messages.ts';
import { allocateInt32 } from '../../core/resources/arena.ts';
import { createLimitError } from '../../core/resources/limits.ts';
import { isMissingMarker } from '../labels.ts';
import { isArrayValue, type RawValues } from '../source.ts';
import type { IdColumn, LabelColumn, ListColumn } from '../types.ts';
import { BufferedDecoder } from './buffered-decoder.ts';
import { ColumnLocation, type Decoder } from './decoder.ts';
import { IdDecoder } from './ids/id-decoder.ts';
import { LabelDecoder } from './label-decoder.ts';
import { parseBracketedList } from './parsing/lists.ts';

/** Reports an error in a list item at the row that contains it. */
class ItemLocation extends ColumnLocation {
  getRow = (item: number) => item;

  override locate(item?: number) {
    return super.locate(item === undefined ? item : this.getRow(item));
  }
}

/** Stores the length of each row's list, or -1 if it is missing, and delegates the items to another decoder. */
export class ListDecoder extends BufferedDecoder<Int32Array> implements Decoder {
  readonly #itemLocation = new ItemLocation(this.location.parameter, this.location.column);
  readonly #items = new (this.role.kind === 'idList' ? IdDecoder : LabelDecoder)(
    this.#itemLocation,
    this.context,
    0,
    this.role,
  );
  #itemCount = 0;
  #firstRow = 0;

  protected allocate(length: number): Int32Array {
    return allocateInt32(length);
  }

  append(rawValues: RawValues, n: number, firstRow: number): void {
    this.#firstRow = firstRow - this.length;
    this.#itemLocation.getRow = (item) => this.#findRow(item);
    const lengths = this.reserveRows(n);
    const items: unknown[] = [];
    for (let i = 0; i < n; i++) {
      const list = this.#toList(rawValues[i]);
      lengths[i] = list?.length ?? -1;
      if (!list) this.missingCount++;
      else for (let j = 0; j < list.length; j++) items.push(list[j]);
      this.#validateItemCount(this.#itemCount + items.length);
    }
    this.#items.append(items, items.length, this.#itemCount);
    this.#itemCount += items.length;
  }

  /** An empty CSV field is an empty list; null is missing. */
  #toList(rawValue: unknown): RawValues | undefined {
    if (isArrayValue(rawValue)) return rawValue;
    if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return undefined;
    if (typeof rawValue !== 'string') return [rawValue];
    if (isMissingMarker(rawValue) && rawValue !== 'NA') return undefined;
    return parseBracketedList(rawValue) ?? this.#split(rawValue);
  }

  #split(text: string): string[] {
    const separator = /[|;,]/.test(text) ? this.context.inferListSeparator() : undefined;
    return (separator ? text.split(separator) : [text]).map((item) => item.trim()).filter((item) => item !== '');
  }

  #validateItemCount(items: number): void {
    const { max } = this.context.limits.cells;
    if (items <= max) return;
    const hint = 'Send shorter lists, or fewer rows.';
    throw createLimitError('cells', items, max, { ...this.location.locate(), code: 'too_many_values', hint });
  }

  #findRow(item: number): number {
    let row = 0;
    for (let itemCount = 0; row < this.length; row++) {
      itemCount += Math.max(0, this.values[row]);
      if (itemCount > item) break;
    }
    return this.#firstRow + row;
  }

  resolveValues(): Int32Array {
    const missingItem = this.#items.resolveValues().indexOf(-1);
    if (missingItem < 0) return this.values.subarray(0, this.length);
    throw this.#itemLocation.createError(
      'missing_values',
      missingItem,
      `lists ${quoteValue(null)} or an empty item. Remove it from the list.`,
    );
  }

  takeBatch(): never {
    throw new Error('List columns do not support `scan`; use `read`.');
  }

  finish(keep?: Int32Array): ListColumn<LabelColumn | IdColumn> {
    const allStarts = allocateInt32(this.length + 1);
    for (let row = 0; row < this.length; row++) allStarts[row + 1] = allStarts[row] + Math.max(0, this.values[row]);
    if (!keep) return { kind: 'list', starts: allStarts, items: this.#items.finish() };
    const { starts, items } = gatherLists(allStarts, keep);
    return { kind: 'list', starts, items: this.#items.finish(items) };
  }
}

/** The list offsets of `rows`, and the original indices of their items. */
export function gatherLists(allStarts: Int32Array, rows: Int32Array) {
  const starts = allocateInt32(rows.length + 1);
  for (const [i, row] of rows.entries()) starts[i + 1] = starts[i] + allStarts[row + 1] - allStarts[row];
  const items = allocateInt32(starts[rows.length]);
  for (const [i, row] of rows.entries()) {
    for (let at = starts[i]; at < starts[i + 1]; at++) items[at] = allStarts[row] + at - starts[i];
  }
  return { starts, items };
}

/** The item at `index` of each list, such as a model's score for one class. Every list must have `length` items. */
export function extractListItems(
  lists: RawValues,
  n: number,
  index: number,
  length: number,
  location: ColumnLocation,
  firstRow: number,
): RawValues {
  return Array.from({ length: n }, (_, i) => {
    const list = lists[i];
    if (isArrayValue(list) && list.length === length) return list[index];
    if (list === null || list === undefined || (typeof list === 'string' && (!list || isMissingMarker(list))))
      return null;
    const description = isArrayValue(list) ? `has ${list.length} values` : `is ${quoteValue(list)}`;
    throw location.createError(
      'length_mismatch',
      firstRow + i,
      `${description}. Every row must be a list of ${length}.`,
    );
  });
}

export const parseListValue = (rawValue: unknown) =>
  typeof rawValue === 'string' ? (parseBracketedList(rawValue) ?? rawValue) : rawValue;
