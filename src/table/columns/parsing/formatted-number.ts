// Parses formatted numbers: 12.5%, $1,234.50, 1.234,5, (12). Parsers such as @internationalized/number need the locale,
// which a file does not specify.
import type { DecimalMark, RawValues } from '../../source.ts';

/** The value of a string under each decimal mark; NaN where it is invalid. */
export type NumberCandidates = Record<DecimalMark, number>;

const CURRENCY = '(?:(?:US|R|A|C)?\\p{Sc}|EUR|USD|GBP|CHF|kr\\.?|zł)';
const FORMATTED_NUMBER = new RegExp(
  `^([+-]?) ?(?:${CURRENCY} ?)?([+-]?)([\\d.,](?:[\\d.,' ]*[\\d.,])?)(?:[eE]([+-]?\\d+))? ?(?:(%)|${CURRENCY})?$`,
  'u',
);
// Digits are grouped in threes; in India, in twos before the last three.
const DIGITS = {
  '.': /^(?:\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ',': /^(?:\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\1\d{3})*)(?:,\d+)?$/,
};
const MAX_TEXT_LENGTH = 400;
const MAX_INSPECTED_VALUES = 2_000;

const toAscii = (text: string) =>
  text
    .replace(/[\s\uff01-\uff5e]/g, (character) => character.normalize('NFKC'))
    .replace('−', '-')
    .replaceAll('’', "'");

export function parseFormattedNumber(text: string): NumberCandidates {
  // Accountants write a loss as (12) or 12-.
  const parts =
    text.length > MAX_TEXT_LENGTH
      ? null
      : FORMATTED_NUMBER.exec(toAscii(text).replace(/^\((.*)\)$|^(.*\d)-$/, '-$1$2'));
  if (!parts || (parts[1] && parts[2])) return { '.': Number.NaN, ',': Number.NaN };
  const [, sign, laterSign, digits, exponent = '0', percent] = parts;
  // Shifting the exponent parses 65.6% as exactly 0.656, which dividing by 100 does not.
  const power = BigInt(exponent) - (percent ? 2n : 0n);
  const parseWithMark = (mark: DecimalMark) => {
    if (!DIGITS[mark].test(digits)) return Number.NaN;
    const [integerPart, fraction = ''] = digits.split(mark);
    return Number(`${sign}${laterSign}${integerPart.replace(/\D/g, '')}.${fraction}e${power}`);
  };
  return { '.': parseWithMark('.'), ',': parseWithMark(',') };
}

const ANY_CURRENCY = new RegExp(CURRENCY, 'u');
const CURRENCY_SYMBOLS: Record<string, string> = { EUR: '€', USD: '$', US$: '$', GBP: '£', 'kr.': 'kr' };

export function findCurrency(text: string): string | undefined {
  const symbol = ANY_CURRENCY.exec(text)?.[0].normalize('NFKC');
  return symbol && (CURRENCY_SYMBOLS[symbol] ?? symbol);
}

/** The first value from `start` that is a number under only one decimal mark. */
export function findDecimalMarkEvidence(rawValues: RawValues, start: number, end: number) {
  for (let at = start; at < Math.min(end, start + MAX_INSPECTED_VALUES); at++) {
    const rawValue = rawValues[at];
    if (typeof rawValue !== 'string') continue;
    const candidates = parseFormattedNumber(rawValue.trim());
    if (Number.isNaN(candidates['.']) === Number.isNaN(candidates[','])) continue;
    const mark: DecimalMark = Number.isNaN(candidates[',']) ? '.' : ',';
    return { at, mark };
  }
  return undefined;
}
