// Estimates what JSON.parse will allocate before it runs: 16 MB of `{}` take 171 MB. The unit of weight is one number
// in an array. Each count is a native search or a sample, because a loop over the characters takes longer than the
// parse. Streaming parsers could count incrementally, but are written in JavaScript and several times slower still.

/** No record is this long, so keys this far from the next `{` belong to a hash table. */
const MAX_RECORD_LENGTH = 200_000;
const SAMPLED_STRINGS = 200;

/** The weight of each kind of token, in addition to 1 per comma. */
const EXTRA_WEIGHT = { container: 3, string: 1, distinctString: 3, hashedKey: 6, nonFinite: 4 };

function countOccurrences(text: string, substring: string, maxCount: number): number {
  let count = 0;
  for (let at = text.indexOf(substring); at >= 0 && count < maxCount; at = text.indexOf(substring, at + 1)) count++;
  return count;
}

export const countContainers = (text: string, maxCount: number) =>
  countOccurrences(text, '[', maxCount) + countOccurrences(text, '{', maxCount);

/** Counts one byte, four at a time. */
function countByte(bytes: Uint8Array, byte: number): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const pattern = byte * 0x01010101;
  let count = 0;
  for (let i = 0; i < words.length; i++) {
    const word = words[i] ^ pattern;
    const zeros = (~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101;
    count += Math.imul(zeros, 0x01010101) >>> 24;
  }
  return count;
}

function countHashedKeys(text: string, maxCount: number): number {
  let count = 0;
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('{', start) + 1 || text.length;
    if (end - start > MAX_RECORD_LENGTH) count += countOccurrences(text.slice(start, end), '":', maxCount);
    start = end;
  }
  return count;
}

/** Labels and record keys repeat, and the parser interns them; ids do not repeat. */
function estimateDistinctStringFraction(text: string): number {
  const sample: string[] = [];
  for (let i = 0; i < SAMPLED_STRINGS; i++) {
    const at = Math.floor((i * text.length) / SAMPLED_STRINGS);
    sample.push(...(text.slice(at, at + 200).match(/(?<=[[{,:] ?)"[^",]*"/g) ?? []));
  }
  return new Set(sample).size / Math.max(1, sample.length);
}

/** The weight of `text`, or 0 if it is far below `maxWeight`. `bytes` is its encoding, at the start of a buffer. */
export function estimateJsonWeight(text: string, bytes: Uint8Array, containers: number, maxWeight: number): number {
  if (3 * text.length < maxWeight) return 0;
  const quotes = countOccurrences(text, '"', 1000);
  const strings = (quotes < 1000 ? quotes : countByte(bytes, 0x22)) / 2;
  let weight = EXTRA_WEIGHT.container * containers + EXTRA_WEIGHT.string * strings;
  weight +=
    EXTRA_WEIGHT.nonFinite * (countOccurrences(text, 'NaN', maxWeight) + countOccurrences(text, 'Infinity', maxWeight));
  if (quotes === 1000) {
    const hashedKeys = countHashedKeys(text, maxWeight);
    weight += EXTRA_WEIGHT.hashedKey * hashedKeys;
    weight += EXTRA_WEIGHT.distinctString * estimateDistinctStringFraction(text) * Math.max(0, strings - hashedKeys);
  }
  return weight + countByte(bytes, 0x2c);
}
