// The rule that decides, from its value and its row count alone, whether a label may be stored.

export const MIN_LABEL_ROWS = 5;
const MAX_LABEL_LENGTH = 64;
const LONG_NUMBER_DIGITS = 7;

const compilePattern = (source: string, flags = '') => new RegExp(source, `iu${flags}`);
const PUNCTUATION = String.raw`[^\p{L}\p{N}]`;

const EMAIL = compilePattern(String.raw`[^\s@](?: ?(?:@|%40|[[(]at[\])]) ?)[\p{L}\p{N}_-]+(?:\.[\p{N}_-]+)*\.\p{L}`);
const UUID = compilePattern(`[0-9a-f]{8}(?:${PUNCTUATION}?[0-9a-f]{4}){3}${PUNCTUATION}?[0-9a-f]{12}`);
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const IPV4 = compilePattern(String.raw`(?<!\d)${OCTET}([._-]|\[\.\])${OCTET}\1${OCTET}\1${OCTET}(?!\d)`);
const HEX_GROUP = '[0-9a-f]{1,4}';
const IPV6 = compilePattern(
  String.raw`(?<![\p{L}\p{N}])(?:(?:${HEX_GROUP}[:-]){7}${HEX_GROUP}|(?:${HEX_GROUP}:){1,7}(?::${HEX_GROUP}){1,7}|(?:${HEX_GROUP}:){2,7}:|::${HEX_GROUP})(?![\p{L}\p{N}])`,
);

const [YEAR, MONTH, DAY] = [String.raw`(?:19|20)\d\d`, '(?:0[1-9]|1[0-2])', String.raw`(?:0[1-9]|[12]\d|3[01])`];
const TIME = String.raw`[T _](?:[01]\d|2[0-3]):?[0-5]\d(?::?[0-5]\d(?:\.\d{1,9})?)(?:Z|[+-]\d\d:?\d\d)?|[T ]\d\d:\d\d(?:Z|[+-]\d\d:?\d\d)?`;
const DATE = String.raw`(?:${YEAR}[-/.]${MONTH}[-/.]${DAY}|${YEAR}${MONTH}${DAY}|[0-3]?\d[-/.][0-3]?\d[-/.]${YEAR})(?:${TIME})?`;
/** A date, a time or a range of them. A date that runs on into other digits, as in a national id, is not matched. */
const DATES = compilePattern(String.raw`(?<!\d)${DATE}(?:${PUNCTUATION}{1,3}${DATE})?(?!${PUNCTUATION}?\d)`, 'g');
/** A bin as pandas and R print it, such as `(25000, 50000]`. Its bounds are separate numbers. */
const BIN = /([[(]-?[\d.]+), ?(-?[\d.]+[\])])/g;
const LONG_NUMBER = compilePattern(String.raw`\p{Nd}(?:${PUNCTUATION}{0,3}\p{Nd}){${LONG_NUMBER_DIGITS - 1}}`);

/** Whether `text` contains an e-mail address, a UUID or an IP address. */
export function containsAddress(text: string): boolean {
  const normalized = text.normalize('NFKC');
  return [EMAIL, UUID, IPV4, IPV6].some((address) => address.test(normalized));
}

/** Whether `text` contains an address, or a long number that is not a date. */
export const containsIdentifier = (text: string): boolean =>
  containsAddress(text) || LONG_NUMBER.test(text.normalize('NFKC').replace(DATES, 'date').replace(BIN, '$1 to $2'));

/** An integer of one or two digits, such as the class 1 or the fold 3, is a code and needs no minimum of rows. */
export const isSmallInteger = (label: string): boolean => /^-?\d{1,2}$/.test(label);

export const isStorableLabel = (label: string, rowCount: number): boolean =>
  isSmallInteger(label) ||
  (rowCount >= MIN_LABEL_ROWS &&
    label.length <= 2 * MAX_LABEL_LENGTH &&
    [...label].length <= MAX_LABEL_LENGTH &&
    !containsIdentifier(label));
