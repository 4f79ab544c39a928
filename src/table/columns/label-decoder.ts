import { quoteValue } from '../../core/messages.ts';
import { trimArray } from '../../math/arrays.ts';
import { compareLabels, isMissingMarker, isNumeral, parseBoolean, toLabel } from '../labels.ts';
import { isArrayValue, type RawValues, unwrapSingleton } from '../source.ts';
import type { Label, LabelColumn } from '../types.ts';
import { CodesDecoder } from './codes-decoder.ts';
import type { Decoder } from './decoder.ts';
import { copyString } from './ids/string-dictionary.ts';
import { parseUnambiguousList } from './parsing/lists.ts';

const DECIMAL_COMMA = /^-?\d+,\d+(?:e[+-]\d+)?$/;
const CACHE_SIZE = 512;

const isBooleanOrMissing = (text: string) => text === '' || isMissingMarker(text) || parseBoolean(text) !== undefined;
const coerceBoolean = (rawValue: unknown) => (typeof rawValue === 'boolean' ? +rawValue : rawValue);
const isSmallInteger = (rawValue: unknown): rawValue is number =>
  typeof rawValue === 'number' && (rawValue & (CACHE_SIZE - 1)) === rawValue;

/** A cheap hash: the labels of one column mostly differ in their length or their first and last characters. */
function computeCacheSlot(text: string): number {
  const { length } = text;
  if (length < 2) return length === 0 ? 0 : text.charCodeAt(0) & (CACHE_SIZE - 1);
  const ends = 131 * text.charCodeAt(0) + 10 * text.charCodeAt(length - 2) + text.charCodeAt(length - 1);
  return (ends + 59 * length) & (CACHE_SIZE - 1);
}

/**
 * Encodes each row by its exact spelling, then maps the few spellings to labels, so no row is normalised individually.
 */
export class LabelDecoder extends CodesDecoder implements Decoder {
  /** The trimmed text of each spelling. */
  readonly #spellings: string[] = [];
  readonly #byValue = new Map<unknown, number>();
  /** The original text of each spelling. */
  readonly #rawSpellings: string[] = [];
  /**
   * A direct-mapped cache of spelling codes. A Map would hash every value, which costs more than the rest of decoding.
   */
  readonly #textCache = new Int32Array(CACHE_SIZE);
  /** The spelling code + 1 of each small integer. */
  readonly #integerCache = new Int32Array(CACHE_SIZE);
  /** A slice may be named "['a', 'b']". As a class, it would count a partly correct prediction as wrong. */
  readonly #isClassColumn = /y_(?:true|pred)$/.test(this.location.parameter) && this.role.kind === 'label';
  #hasWords = false;
  #hasNumbers = false;
  #allBoolean = true;
  #firstMarker?: { text: string; row: number };
  #markersAreMissing?: boolean;

  readonly #levels: Label[] = [];
  readonly #levelByLabel = new Map<Label, number>();
  readonly #levelBySpelling: number[] = [];

  append(rawValues: RawValues, n: number, firstRow: number): void {
    const out = this.reserveRows(n);
    for (let i = 0; i < n; i++) {
      i =
        typeof rawValues[i] === 'string'
          ? this.#encodeCachedTexts(rawValues, i, out)
          : this.#encodeCachedIntegers(rawValues, i, out);
      if (i === n) return;
      const rawValue = coerceBoolean(unwrapSingleton(rawValues[i]));
      out[i] = this.#encodeSpelling(rawValue, firstRow + i);
      if (this.#allBoolean && typeof rawValues[i] !== 'boolean')
        this.#allBoolean = isBooleanOrMissing(this.#spellings[out[i]]);
      if (typeof rawValue === 'string') this.#textCache[computeCacheSlot(rawValue)] = out[i];
      else if (isSmallInteger(rawValue)) this.#integerCache[rawValue] = out[i] + 1;
    }
  }

  /** Encodes strings from `start` using the cache, and returns the index of the first cache miss. */
  #encodeCachedTexts(rawValues: RawValues, start: number, out: Int32Array): number {
    const textCache = this.#textCache;
    const rawSpellings = this.#rawSpellings;
    let i = start;
    for (; i < out.length && rawSpellings.length > 0; i++) {
      const rawValue = rawValues[i];
      if (typeof rawValue !== 'string') break;
      const spellingCode = textCache[computeCacheSlot(rawValue)];
      if (rawSpellings[spellingCode] !== rawValue) break;
      out[i] = spellingCode;
    }
    return i;
  }

  #encodeCachedIntegers(rawValues: RawValues, start: number, out: Int32Array): number {
    const integerCache = this.#integerCache;
    let i = start;
    for (; i < out.length; i++) {
      const rawValue = coerceBoolean(rawValues[i]);
      if (!isSmallInteger(rawValue) || integerCache[rawValue] === 0) break;
      out[i] = integerCache[rawValue] - 1;
    }
    return i;
  }

  #encodeSpelling(rawValue: unknown, row: number): number {
    const cached = this.#byValue.get(rawValue);
    if (cached !== undefined) return cached;
    if (isArrayValue(rawValue)) throw this.#createListError(rawValue, row);
    const text = this.assertTextLength(this.toText(rawValue, row), row);
    let code = this.#byValue.get(text);
    if (code === undefined) {
      code = this.#spellings.length;
      const copy = this.context.valueFormat.delimiter ? copyString(text) : text;
      this.#byValue.set(copy, code);
      this.#rawSpellings.push(copy);
      const items = this.#isClassColumn ? parseUnambiguousList(copy.trim()) : undefined;
      if (items && items.length !== 1) throw this.#createListError(copy, row);
      this.#addSpelling(items?.[0] ?? copy);
      if (isMissingMarker(copy.trim())) this.#firstMarker ??= { text: copy.trim(), row };
    }
    if (typeof rawValue !== 'string' && !(rawValue instanceof Date)) this.#byValue.set(rawValue, code);
    return code;
  }

  #createListError(rawValue: unknown, row: number) {
    const hint = this.#isClassColumn
      ? 'For several labels per row, set `task` to "multilabel".'
      : 'Send one label per row; only the task "multilabel" accepts several.';
    return this.location.createError(
      'invalid_cell',
      row,
      `is ${quoteValue(rawValue)}${isArrayValue(rawValue) ? '' : ', a list'}. ${hint}`,
    );
  }

  #addSpelling(rawText: string): void {
    this.context.chargeLabel(rawText, this.location);
    let text = rawText.trim();
    if (DECIMAL_COMMA.test(text) && this.context.usesDecimalComma()) text = text.replace(',', '.');
    this.#spellings.push(text);
    if (isNumeral(text) || typeof toLabel(text) === 'number') this.#hasNumbers = true;
    else if (text !== '' && !isMissingMarker(text)) this.#hasWords = true;
  }

  #getLevel(text: string): number {
    if (text === '' || (this.#markersAreMissing && isMissingMarker(text))) return -1;
    const label = toLabel(text);
    return this.#levelByLabel.getOrInsertComputed(label, () => this.#levels.push(label) - 1);
  }

  /** Converts the buffered rows from spelling codes to levels, in order of first appearance. */
  resolveValues(): Int32Array {
    if (this.#firstMarker) {
      const missing = this.#hasNumbers && !this.#hasWords;
      this.#markersAreMissing ??= missing;
      if (this.#markersAreMissing !== missing)
        throw this.createAmbiguousMissingError(this.#firstMarker.text, this.#firstMarker.row);
    }
    const map = this.#levelBySpelling;
    while (map.length < this.#spellings.length) map.push(this.#getLevel(this.#spellings[map.length]));
    const codes = this.values.subarray(0, this.length);
    if (this.#levels.length === map.length) return codes;
    let missing = 0;
    for (let i = 0; i < codes.length; i++) {
      codes[i] = map[codes[i]];
      missing += codes[i] >>> 31;
    }
    this.missingCount += missing;
    return codes;
  }

  takeBatch(): LabelColumn {
    const codes = this.resolveValues();
    this.length = 0;
    return this.#toColumn(codes);
  }

  finish(keep?: Int32Array): LabelColumn {
    const codes = trimArray(this.values, this.length, keep);
    const levels = this.#levels;
    const used = new Uint8Array(levels.length + 1).fill(keep ? 0 : 1);
    if (keep) for (let i = 0; i < codes.length; i++) used[codes[i] + 1] = 1;
    const order = [...levels.keys()].filter((level) => used[level + 1]);
    order.sort((a, b) => compareLabels(levels[a], levels[b]));
    return reorderLevels(this.#toColumn(codes), order);
  }

  #toColumn(codes: Int32Array): LabelColumn {
    return { kind: 'label', codes, levels: this.#levels, boolean: this.#allBoolean };
  }
}

/** The same column with only the levels in `order`, in that order. Its codes are renumbered in place. */
export function reorderLevels(column: LabelColumn, order: number[]): LabelColumn {
  const { codes, levels } = column;
  if (order.some((level, index) => level !== index)) {
    const newCodes = new Int32Array(levels.length + 1).fill(-1);
    for (const [index, level] of order.entries()) newCodes[level + 1] = index;
    for (let i = 0; i < codes.length; i++) codes[i] = newCodes[codes[i] + 1];
  }
  return { ...column, levels: order.map((level) => levels[level]) };
}
