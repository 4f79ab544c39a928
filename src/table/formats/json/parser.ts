import { Buffer, isUtf8 } from 'node:buffer';
import { truncateText } from '../../../core/messages.ts';
import { createUnreadableError } from '../../../core/problem.ts';
import { getMemoryBudget, releaseBuffers } from '../../../core/resources/arena.ts';
import { assertWithinLimit, createLimitError, type Limits } from '../../../core/resources/limits.ts';
import { decodeText, hasSignature } from '../text-decoding.ts';
import { countContainers, estimateJsonWeight } from './memory-estimate.ts';
import { indexOrders, isKeyedByIndex } from './value-source.ts';

/** The index after the string that opens at `start`. A regular expression would overflow its stack on a long string. */
export function findStringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end + 1;
  }
  return text.length;
}

/** Parses JSON, including the NaN and Infinity that Python writes. Throws a SyntaxError. */
export function parseJson(text: string): unknown {
  if (!text.includes('NaN') && !text.includes('Infinity')) return JSON.parse(text);
  let quote = text.indexOf('"');
  let stringEnd = 0;
  const replaceToken = (token: string, at: number) => {
    for (; quote >= 0 && quote < at; quote = text.indexOf('"', stringEnd)) stringEnd = findStringEnd(text, quote);
    return at < stringEnd ? token : token === 'NaN' ? 'null' : '1e999';
  };
  return JSON.parse(text.replace(/\b(?:NaN|Infinity)\b/g, replaceToken));
}

export function isDeeperThan(value: unknown, maxDepth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (maxDepth === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(item, maxDepth - 1));
  for (const key in value) if (isDeeperThan((value as Record<string, unknown>)[key], maxDepth - 1)) return true;
  return false;
}

/** The size of a parsed number in an array. */
const VALUE_BYTES = 8;

/** Parses JSON within its limits. `bytes` are those of `text`, and are freed before the parse. */
export function parseBoundedJson(
  text: string,
  limits: Limits,
  bytes: Uint8Array = new TextEncoder().encode(text),
): unknown {
  const maxWeight = limits.jsonValues.max;
  const containers = countContainers(text, maxWeight / 3);
  const weight = estimateJsonWeight(text, bytes, containers, maxWeight);
  releaseBuffers(bytes);
  // Counting stops at `maxWeight`, so reaching it is already an excess.
  assertWithinLimit(limits, 'jsonValues', Math.floor(weight) + 1);
  if (weight > 0) getMemoryBudget()?.addValues(text.length + VALUE_BYTES * weight);
  const value = parseJson(text);
  if (containers <= limits.nesting.max || !isDeeperThan(value, limits.nesting.max)) return value;
  throw createLimitError('nesting', limits.nesting.max + 1, limits.nesting.max);
}

/** `Buffer` decodes UTF-8 without an intermediate copy. */
export function decodeJsonText(bytes: Uint8Array, charset = 'UTF-8'): string {
  if (!/^utf-?8$/i.test(charset) || !isUtf8(bytes)) return decodeText(bytes, charset);
  const start = hasSignature(bytes, '\xef\xbb\xbf') ? 3 : 0;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('utf8', start);
}

export const CONTENT_TYPE_HINT =
  'A table needs its Content-Type: text/csv, text/tab-separated-values, application/x-ndjson, application/vnd.apache.parquet or application/vnd.apache.arrow.stream; send it with curl --data-binary.';

/** Parses a JSON body or file, converting syntax errors to `invalid_json`. */
export function parseJsonInput(text: string, limits: Limits, bytes?: Uint8Array): unknown {
  try {
    return parseBoundedJson(text, limits, bytes);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const cause = text.trim() === '' ? 'it is empty' : truncateText(error.message);
    throw createUnreadableError(
      'invalid_json',
      `The ${bytes ? 'body' : 'file'} is not valid JSON (${cause}). ${CONTENT_TYPE_HINT}`,
    );
  }
}

/** Records the row order of a table in pandas' `dict` form, located at `path` in `text`. */
export function recordKeyOrder(data: unknown, text: string, path: string[]): void {
  if (isKeyedByIndex(data)) indexOrders.set(data, scanKeysInOrder(text, path));
}

/** The keys of the first object inside the object at `path`, in the order written, which `JSON.parse` does not keep. */
function scanKeysInOrder(text: string, path: string[]): string[] {
  const keys: string[] = [];
  const stack: string[] = [];
  const tokens = /["[\]{}:]/g;
  let lastString = '';
  let key = '';
  const isInTarget = () => stack.length === path.length + 2 && path.every((name, i) => stack[i + 1] === name);
  while (tokens.test(text)) {
    const at = tokens.lastIndex - 1;
    if (text[at] === '"') {
      tokens.lastIndex = findStringEnd(text, at);
      lastString = text.slice(at + 1, tokens.lastIndex - 1);
    } else if (text[at] === ':') {
      key = lastString.includes('\\') ? JSON.parse(`"${lastString}"`) : lastString;
      if (isInTarget()) keys.push(key);
    } else if (text[at] === '{' || text[at] === '[') stack.push(key);
    else if (isInTarget()) break;
    else stack.pop();
  }
  return keys;
}
