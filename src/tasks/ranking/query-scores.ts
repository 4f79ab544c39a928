// What one query scores. Tied documents count as the mean over all their orders.
import { sortRange } from '../../math/sort.ts';
import type { Gain, TieIterator } from './lists.ts';

/** `ties` is open at the query's first document, and `relevant` counts those not retrieved too. `k` may be infinite. */
export type QueryScore = (ties: TieIterator, relevant: number, k: number) => number;

const computeDiscount = (rank: number) => 1 / Math.log2(rank + 1);
const FIRST_DISCOUNTS = Float64Array.from({ length: 128 }, (_, rank) => computeDiscount(rank));

function sumDiscounts(above: number, positionCount: number): number {
  let total = 0;
  for (let rank = above + 1; rank <= above + positionCount; rank++) {
    total += rank < FIRST_DISCOUNTS.length ? FIRST_DISCOUNTS[rank] : computeDiscount(rank);
  }
  return total;
}

const allocateScratch = (size: number) => ({ levels: new Float64Array(size), entries: new Int32Array(size) });
/** A reusable buffer for sorting grades. Longer queries allocate their own. */
const scratch = allocateScratch(1024);

function computeIdealDcg({ lists: { starts, grades, copies }, query }: TieIterator, gain: Gain, k: number): number {
  const entryCount = starts[query + 1] - starts[query];
  const { levels, entries } = entryCount > scratch.levels.length ? allocateScratch(entryCount) : scratch;
  let size = 0;
  for (let i = starts[query]; i < starts[query + 1]; i++) {
    levels[size] = grades[i];
    entries[size] = i;
    size += +(grades[i] > 0);
  }
  sortRange(levels, entries, 0, size);
  let ideal = 0;
  for (let i = size - 1, above = 0; i >= 0 && above < k; i--) {
    const count = copies ? copies[entries[i]] : 1;
    ideal += gain(levels[i]) * sumDiscounts(above, Math.min(count, k - above));
    above += count;
  }
  return ideal;
}

export const createNdcgScore =
  (gain: Gain): QueryScore =>
  (ties, _, k) => {
    let gained = 0;
    while (ties.next()) gained += ties.meanGain(gain) * sumDiscounts(ties.above, ties.shown);
    if (gained === 0) return 0;
    const ideal = computeIdealDcg(ties, gain, k);
    return Number.isFinite(ideal) ? gained / ideal : Number.POSITIVE_INFINITY;
  };

export function sumPrecisions(ties: TieIterator): number {
  let total = 0;
  while (ties.next()) {
    const { size, relevant, above, relevantAbove, shown } = ties;
    const othersRelevant = size > 1 ? (relevant - 1) / (size - 1) : 0;
    for (let position = 1; position <= shown; position++) {
      total += ((relevant / size) * (relevantAbove + 1 + (position - 1) * othersRelevant)) / (above + position);
    }
  }
  return total;
}

/** The expected `valueAtRank` of the first relevant document, or 0 beyond the cut-off. */
export const createFirstRelevantScore =
  (valueAtRank: (rank: number) => number): QueryScore =>
  (ties) => {
    while (ties.next() && ties.relevant === 0);
    const { size, relevant, above, shown } = ties;
    let noneYet = +(relevant > 0);
    let total = 0;
    for (let position = 1; position <= shown && noneYet > 0; position++) {
      const here = relevant / (size - position + 1);
      total += noneYet * here * valueAtRank(above + position);
      noneYet *= 1 - here;
    }
    return total;
  };

/** The relevant documents within the cut-off. Without one, `ties.above` then counts all that were retrieved. */
export function countRelevantRetrieved(ties: TieIterator): number {
  let total = 0;
  while (ties.next()) total += (ties.relevant * ties.shown) / ties.size;
  return total;
}

/** As trec_eval defines it. */
export const computeBpref: QueryScore = (ties, relevant) => {
  const maxCounted = Math.min(relevant, ties.countFrom(0) - relevant);
  let total = 0;
  while (ties.next()) {
    // The number of tied irrelevant documents ranked first is uniform, and capped at `maxCounted`.
    const orders = ties.irrelevant + 1;
    const under = Math.max(0, Math.min(orders, maxCounted - ties.irrelevantAbove));
    const ahead = under * (ties.irrelevantAbove + (under - 1) / 2) + (orders - under) * maxCounted;
    total += ties.relevant * (1 - (ahead && ahead / orders / maxCounted));
  }
  return total / relevant;
};

/** A relevant document that was not retrieved loses to all that were. */
export const computeQueryAuc: QueryScore = (ties, relevant) => {
  let losses = 0;
  while (ties.next()) losses += ties.relevant * (ties.above - ties.relevantAbove + (ties.size - ties.relevant) / 2);
  return (ties.relevantAbove - losses / (ties.above - ties.relevantAbove)) / relevant;
};

/** A query's weight in the mean of AUCs: its documents, or 0 unless some are relevant and some not. */
export const computeAucWeight: QueryScore = (ties, relevant) => {
  while (ties.next());
  const others = ties.above - ties.relevantAbove;
  return relevant > 0 && others > 0 ? relevant + others : 0;
};
