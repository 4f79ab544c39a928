// Matches the headers of score columns to classes. Only an exact match assigns a class; a partial match causes an
// ambiguity error.
import { normalizeName } from '../../../core/names/known-names.ts';
import { toLabel } from '../../../table/labels.ts';
import type { Label } from '../../../table/types.ts';

const splitTokens = (name: string) => Array.from(name.trim().match(/\d+(?:\.\d+)?|\p{Lu}?\p{Ll}+|\p{L}+|./gu) ?? []);

/** Each name without the prefix and suffix that all share: `cat` of `p_cat` or `P(cat)`. */
export function stripSharedAffixes(names: readonly string[]): string[] {
  const tokens = names.map(splitTokens);
  const minLength = tokens.reduce((minimum, { length }) => Math.min(minimum, length), Number.POSITIVE_INFINITY);
  const isShared = (index: number) => tokens.every((each) => each.at(index) === tokens[0].at(index));
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength - 1 && isShared(prefixLength)) prefixLength++;
  while (prefixLength + suffixLength < minLength - 1 && isShared(-1 - suffixLength)) suffixLength++;
  return tokens.map((each) => each.slice(prefixLength, each.length - suffixLength).join(''));
}

const toLowerCaseKey = (name: string) => String(toLabel(name)).toLowerCase();

/** From strictest to loosest. Numbers keep their signs and points. */
const KEY_FUNCTIONS: ((name: string) => Label)[] = [
  toLabel,
  toLowerCaseKey,
  (name) => (/\p{L}/u.test(name) && typeof toLabel(name) === 'string' ? normalizeName(name) : toLabel(name)),
];

/** For each class, the one header that equals it except for case and separators, or -1. */
function matchNames(headers: readonly string[], classNames: readonly string[]): number[] {
  const columns = classNames.map(() => -1);
  for (const getKey of KEY_FUNCTIONS) {
    const matched = new Set(columns);
    const unmatched = headers.keys().filter((column) => !matched.has(column));
    const columnsByKey = Map.groupBy(unmatched, (column) => getKey(headers[column]));
    for (const [key, [code, ...others]] of Map.groupBy(classNames.keys(), (code) => getKey(classNames[code]))) {
      const candidates = columnsByKey.get(key);
      if (columns[code] < 0 && others.length === 0 && candidates?.length === 1) columns[code] = candidates[0];
    }
  }
  return columns;
}

/** For each class, the column whose whole header names it, or -1. */
export const matchWholeHeaders = (headers: readonly string[], labels: readonly Label[]) =>
  matchNames(headers, labels.map(String));

/** For each class, the column whose header names it, whole or without the affixes that all share; or -1. */
export function matchColumnsByHeader(headers: readonly string[], labels: readonly Label[]): number[] {
  const [strippedHeaders, classNames] = [stripSharedAffixes(headers), labels.map(String)];
  const matchings = [matchNames(headers, classNames), matchNames(strippedHeaders, classNames)];
  if (labels.length > 1 && classNames.every((name) => /\p{L}/u.test(name)))
    matchings.push(matchNames(strippedHeaders, stripSharedAffixes(classNames)));
  return matchings.find((columns) => !columns.includes(-1)) ?? matchings[0];
}

/** Where every known class has a column, the classes that the other columns are named for: those that no row has. */
export function findHeaderOnlyClasses(headers: readonly string[], labels: readonly Label[]): Label[] {
  if (headers.length <= labels.length) return [];
  const columns = matchColumnsByHeader(headers, labels);
  if (columns.includes(-1)) return [];
  const areWhole = !matchWholeHeaders(headers, labels).includes(-1);
  const names = areWhole ? headers : stripSharedAffixes(headers);
  return names.filter((_, column) => !columns.includes(column)).map(toLabel);
}

/**
 * For columns assumed to be in the order of `labels`: the first header that resembles another class's name and not its
 * own.
 */
export function findMisplacedHeader(headers: readonly string[], labels: readonly Label[]): string | undefined {
  const classNames = labels.map((label) => (typeof label === 'string' ? normalizeName(label) : ''));
  const names = stripSharedAffixes(headers).map(normalizeName);
  return headers.find((_, column) => {
    const resembles = (className: string) =>
      className !== '' &&
      /\p{L}/u.test(names[column]) &&
      (className.startsWith(names[column]) || (className.length > 1 && names[column].includes(className)));
    return !resembles(classNames[column]) && classNames.some(resembles);
  });
}

/** Words, and numbers with their signs, normalised as labels. */
const splitWords = (name: Label) =>
  Array.from(
    String(name).match(/(?<![\p{L}\d])-\d+(?:\.\d+)?|\d+(?:\.\d+)?|\p{Lu}?\p{Ll}+|\p{L}+/gu) ?? [],
    toLowerCaseKey,
  );

/**
 * For a single score column: whether its header has the negative class's words at one `end`, or has them or a negation
 * `inside`, where they may be part of a model name.
 */
export function findNegativeMention(header: string, negative: Label, positive: Label): 'end' | 'inside' | undefined {
  const words = ` ${splitWords(header).join(' ')} `;
  const [negativeWords, positiveWords] = [negative, positive].map((label) => ` ${splitWords(label).join(' ')} `);
  if (positiveWords.includes(negativeWords) && words.includes(positiveWords)) return undefined;
  if (words.startsWith(negativeWords) || words.endsWith(negativeWords)) return 'end';
  const isAbbreviation = (word: string) =>
    word.length >= 3 && negativeWords.startsWith(` ${word}`) && !positiveWords.includes(` ${word}`);
  if (splitWords(header).slice(1).some(isAbbreviation)) return 'inside';
  return words.includes(negativeWords) || / (?:not?|non|neg|negative) /.test(words) ? 'inside' : undefined;
}
