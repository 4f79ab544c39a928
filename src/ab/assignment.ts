import { argsort, bucketRows } from '../math/sort.ts';
import { normalizeWeights } from './variants.ts';

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const BUCKET_COUNT = 10_000;

/** 32-bit FNV-1a over UTF-16 code units, continuing from `state`. */
function hashFnv1a(text: string, state = FNV_OFFSET): number {
  let hash = state;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME);
  return hash >>> 0;
}

const digits = new Uint8Array(10);

/** FNV-1a over the decimal digits of a 32-bit number, without allocating a string. */
function hashDigits(number: number): number {
  let length = 0;
  for (let rest = number >>> 0; rest > 0 || length === 0; rest = (rest / 10) >>> 0)
    digits[length++] = 0x30 + (rest % 10);
  let hash = FNV_OFFSET;
  while (length > 0) hash = Math.imul(hash ^ digits[--length], FNV_PRIME);
  return hash >>> 0;
}

/** GrowthBook's version 2 hash of salt + text. The second round is what makes different salts independent. */
function createHasher(salt: string): (text: string) => number {
  const salted = hashFnv1a(salt);
  return (text) => hashDigits(hashFnv1a(text, salted));
}

/** Each unit's bucket in [0, 1), which depends only on the salt and its id. */
export function computeHashBuckets(salt: string, ids: readonly string[]): Float64Array {
  const hash = createHasher(salt);
  const buckets = new Float64Array(ids.length);
  for (let unit = 0; unit < ids.length; unit++) buckets[unit] = (hash(ids[unit]) % BUCKET_COUNT) / BUCKET_COUNT;
  return buckets;
}

/**
 * Spaces each stratum's units evenly over [0, 1) in hash order, so that every range receives its fraction of them to
 * within one unit. The offset is hashed, so no variant always receives the remainder.
 */
export function computeStratifiedBuckets(
  salt: string,
  ids: readonly string[],
  strata: Int32Array,
  strataCount: number,
): Float64Array {
  const hash = createHasher(salt);
  const hashes = new Float64Array(strata.length).map((_, unit) => hash(ids[unit]));
  const { rows, starts } = bucketRows(strata, strataCount, argsort(hashes));
  const buckets = new Float64Array(strata.length);
  for (let stratum = 0; stratum < strataCount; stratum++) {
    const units = rows.subarray(starts[stratum], starts[stratum + 1]);
    // Ties are broken by id, so the result is independent of input order.
    units.sort((a, b) => hashes[a] - hashes[b] || (ids[a] < ids[b] ? -1 : 1));
    const offset = ((hash(String(hashes[units[0]])) % BUCKET_COUNT) + 0.5) / BUCKET_COUNT;
    units.forEach((unit, rank) => {
      buckets[unit] = (rank + offset) / units.length;
    });
  }
  return buckets;
}

interface BucketRange {
  start: number;
  end: number;
}

export const findBucketRange = <Item extends BucketRange>(ranges: readonly Item[], bucket: number) =>
  ranges.find(({ start, end }) => bucket >= start && bucket < end);

/** Weights that sum to about 1 are used unchanged, as in GrowthBook's SDKs; others are normalised. */
export function computeBucketRanges(weights: readonly number[], coverage: number): BucketRange[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let next = 0;
  return (total >= 0.99 && total <= 1.01 ? weights : normalizeWeights(weights)).map((fraction) => {
    const start = next;
    next += fraction;
    return { start, end: start + coverage * fraction };
  });
}
