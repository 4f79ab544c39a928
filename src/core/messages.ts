// Helpers for error messages. User input is truncated, because it may be megabytes long.
import { distance } from 'fastest-levenshtein';
import { formatInteger } from './number-format.ts';

export { formatInteger };

export const truncateText = (text: string) => (text.length > 80 ? `${text.slice(0, 77).toWellFormed()}...` : text);

export const formatLabel = (label: unknown) => truncateText(String(label));

export function quoteValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(truncateText(value));
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return 'a date';
  return Array.isArray(value) || ArrayBuffer.isView(value) ? 'a list' : 'an object';
}

export function formatList(names: readonly unknown[], maxItems = 30): string {
  const shown = names.slice(0, maxItems).map(quoteValue).join(', ');
  return names.length > maxItems ? `${shown} and ${formatInteger(names.length - maxItems)} more` : shown;
}

const stripSeparators = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');
const sortCharacters = (name: string) => [...name].sort().join('');

/** Allows one edit for every four characters, at most two. A transposition counts as one edit. */
function isLikelyTypo(typed: string, name: string): boolean {
  const editCount = distance(typed, name);
  const swapped = editCount === 2 && sortCharacters(typed) === sortCharacters(name);
  return (swapped ? 1 : editCount) <= Math.min(2, Math.floor(Math.max(typed.length, name.length) / 4));
}

/** The name written out, as `minimum` for `min`, or at least half of it from either end, as `weight` for `sample_weight`. */
function isPartialMatch(typed: string, name: string): boolean {
  if (Math.min(typed.length, name.length) < 3) return false;
  return (
    typed.startsWith(name) || (2 * typed.length >= name.length && (name.startsWith(typed) || name.endsWith(typed)))
  );
}

/** The candidate that a name most likely meant, if any is close. Case and the marks between words do not count. */
export function findNearestName(name: string, candidates: readonly string[]): string | undefined {
  const typed = stripSeparators(truncateText(name));
  const close = candidates.filter(
    (each) => isLikelyTypo(typed, stripSeparators(each)) || isPartialMatch(typed, stripSeparators(each)),
  );
  return close.sort((a, b) => distance(typed, stripSeparators(a)) - distance(typed, stripSeparators(b)))[0];
}
