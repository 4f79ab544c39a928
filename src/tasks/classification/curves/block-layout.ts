// Sorts rows by descending score, and merges adjacent rows that a metric cannot distinguish.

import { allocateInt32, allocateUint8, runInArena } from '../../../core/resources/arena.ts';
import { trimArray } from '../../../math/arrays.ts';
import type { EncodedColumn } from '../../../math/codes.ts';
import { sortValues } from '../../../math/sort.ts';

/** Rows in ascending order of score, each with the bit flags below. */
export interface SortedScores {
  order: Int32Array;
  marks: Uint8Array;
}

const NEGATIVE = 1;
/** The first row with its score, in descending order. */
const STARTS_TIE = 2;
/** Its score has rows of both classes. */
const MIXED = 4;

export function orderByScore(score: Float64Array, truth: Int32Array, positive: number): SortedScores {
  const { order, ascending } = sortValues(score);
  const marks = allocateUint8(order.length);
  for (let i = 0; i < order.length; i++) marks[i] = +(truth[order[i]] !== positive);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    let differing = 0;
    for (; end < order.length && ascending[end] === ascending[start]; end++) differing |= marks[end] ^ marks[start];
    if (differing) for (let i = start; i < end; i++) marks[i] |= MIXED;
    marks[end - 1] |= STARTS_TIE;
  }
  return { order, marks };
}

export interface BlockLayout {
  bins: EncodedColumn;
  tied: Uint8Array;
}

export function buildBlockLayout({ order, marks }: SortedScores, mergePositives: boolean): BlockLayout {
  const codes = allocateInt32(order.length);
  const tied = allocateUint8(order.length);
  // A lookup by the flags of a row and its predecessor avoids an unpredictable branch.
  const startsBlock = mergePositives ? STARTS_MERGED_BLOCK : STARTS_BLOCK;
  let block = -1;
  for (let i = order.length - 1, above = MIXED; i >= 0; above = marks[i--]) {
    block += startsBlock[8 * above + marks[i]];
    tied[block] = marks[i] >> 2;
    codes[order[i]] = 2 * block + (marks[i] & 1);
  }
  return { bins: { codes, size: 2 * (block + 1) }, tied: trimArray(tied, block + 1) };
}

const [STARTS_BLOCK, STARTS_MERGED_BLOCK] = [false, true].map((mergePositives) =>
  Uint8Array.from({ length: 64 }, (_, both) => {
    const [above, current] = [both >> 3, both & 7];
    const joins = !((above | current) & MIXED) && (current & NEGATIVE || (mergePositives && !(above & NEGATIVE)));
    return current & STARTS_TIE && !joins ? 1 : 0;
  }),
);

/** For a score column whose sort order no other summarizer reuses. */
export const buildLayoutFromScores = (
  score: Float64Array,
  truth: Int32Array,
  positive: number,
  mergePositives: boolean,
) => runInArena(() => buildBlockLayout(orderByScore(score, truth, positive), mergePositives));
