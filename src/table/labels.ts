import { quoteValue } from '../core/messages.ts';
import { createValidationError, type ErrorLocation } from '../core/problem.ts';
import { normalizeTimestampText } from './columns/parsing/dates.ts';
import type { Label } from './types.ts';

const NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const ZERO_PADDED = /^[+-]?0\d/;
/** Programs print a fraction without trailing zeros, so 1.10 is a version or a code, distinct from 1.1. */
const PADDED_FRACTION = /^\d+\.\d*[1-9]0+$/;
const MISSING_MARKER = /^(?:NA|#?N\/A|n\/a|NaN|nan|<NA>|NaT|NULL|null|\\N|#NV)$/;

export const isNumeral = (text: string) => NUMERAL.test(text);

/** Whether conversion to a number would lose leading zeros or trailing digits. */
export const isNumericCode = (numeral: string, value = Number(numeral)) =>
  ZERO_PADDED.test(numeral) || Math.abs(value) > Number.MAX_SAFE_INTEGER;

/**
 * Whether `text` is a missing-value marker of R, pandas, SQL or spreadsheets. In a text column, NA is a valid label.
 */
export const isMissingMarker = (text: string) => MISSING_MARKER.test(text);

export function parseBoolean(text: string): 0 | 1 | undefined {
  if (text === 'True' || text === 'TRUE') return 1;
  if (text === 'False' || text === 'FALSE') return 0;
  if (text.length !== 4 && text.length !== 5) return undefined;
  const word = text.toLowerCase();
  return word === 'true' ? 1 : word === 'false' ? 0 : undefined;
}

/**
 * Normalises a table value, or a parameter that refers to one. Codes such as `007`, `1.10` and 19-digit numbers remain
 * strings. The result depends only on the value, so a label is the same in every column, parameter and table of a
 * request.
 */
export function toLabel(value: string | number | boolean): Label {
  if (typeof value !== 'string') return Number(value) + 0;
  const text = value.trim().normalize('NFC').replaceAll('\u00a0', ' ');
  if (isNumeral(text)) return isNumericCode(text) || PADDED_FRACTION.test(text) ? text : Number(text) + 0;
  return parseBoolean(text) ?? normalizeTimestampText(text);
}

/** Compares by code point, as Python does. JavaScript's `<` compares UTF-16 units, which puts emoji before U+E000. */
function compareText(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

const toNumericValue = (label: Label) => (typeof label === 'number' || isNumeral(label) ? Number(label) : undefined);

/** Numbers and codes by value, then text by code point. */
export function compareLabels(a: Label, b: Label): number {
  const [x, y] = [toNumericValue(a), toNumericValue(b)];
  if (x === y) return compareText(String(a), String(b));
  return x === undefined ? 1 : y === undefined ? -1 : x - y;
}

/** Removes differences in case, character width and a trailing period. */
export const normalizeSpelling = (label: Label) =>
  String(label)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=[\p{L}\p{N}])[.。]$/u, '');

/**
 * Rejects labels with the same normalised spelling, which are usually one label typed two ways. `source` is their
 * parameter or, for labels from several columns, a function that locates a label.
 */
export function assertConsistentSpelling(
  levels: Iterable<Label>,
  source: string | ((label: Label) => ErrorLocation),
  hint = 'Use one spelling, or list both in `classes` if they are distinct.',
): void {
  const labelsBySpelling = new Map<string, Label>();
  for (const level of levels) {
    const normalized = normalizeSpelling(level);
    const other = labelsBySpelling.get(normalized) ?? level;
    if (other !== level) {
      const differsInCase = String(other).toLowerCase() === String(level).toLowerCase();
      const difference = differsInCase ? 'case' : 'a full stop or the form of their characters';
      const [first, second] = [other, level].map(
        (label): ErrorLocation => (typeof source === 'string' ? { parameter: source } : source(label)),
      );
      const firstSource = first.parameter === second.parameter ? '' : ` of \`${first.parameter}\``;
      const detail = `The labels ${quoteValue(other)}${firstSource} and ${quoteValue(level)} of \`${second.parameter}\` differ only in ${difference}. ${hint}`;
      throw createValidationError('ambiguous_labels', detail, second);
    }
    labelsBySpelling.set(normalized, level);
  }
}
