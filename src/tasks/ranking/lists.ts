// Each query's documents in descending order of score, and an iterator over them.
import { allocateFloat64, allocateInt32, allocateUint8 } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows, sortRange } from '../../math/sort.ts';

/** The grade of an unjudged document. It is not relevant, and `bpref` skips it. */
export const UNJUDGED = -1;
export const NOT_RETRIEVED = Number.NEGATIVE_INFINITY;
/** The default of `min_relevance`. */
export const ANY_RELEVANCE = Number.MIN_VALUE;

/** Query q's entries run from `starts[q]` to `starts[q + 1]`. From `missed[q]` on, they were not retrieved. */
export interface RankedLists {
  starts: Int32Array;
  missed: Int32Array;
  grades: Float64Array;
  /** The number of identical documents per entry. */
  copies?: Float64Array;
  /** 1 where an entry has the score of the next. */
  tied?: Uint8Array;
}

interface Documents {
  unit: Int32Array;
  units: number;
  relevance: Float64Array;
  score: Float64Array;
  copies?: Float64Array;
}

export function rankDocuments({ unit, units, relevance, score, copies }: Documents): RankedLists {
  const { rows, starts } = bucketRows(unit, units);
  const [levels, tied, missed] = [allocateFloat64(rows.length), allocateUint8(rows.length), allocateInt32(units)];
  for (let i = 0; i < rows.length; i++) levels[i] = -score[rows[i]];
  for (let query = 0; query < units; query++) {
    let end = starts[query + 1];
    sortRange(levels, rows, starts[query], end);
    while (end > starts[query] && levels[end - 1] === -NOT_RETRIEVED) end--;
    missed[query] = end;
    for (let i = starts[query] + 1; i < end; i++) tied[i - 1] = +(levels[i - 1] === levels[i]);
  }
  for (let i = 0; i < rows.length; i++) levels[i] = relevance[rows[i]];
  return { starts, missed, grades: levels, copies: copies && gatherRows(copies, rows), tied };
}

export type Gain = (grade: number) => number;

/** Iterates over one query's runs of tied scores, stopping at each that has a grade above 0. */
export class TieIterator {
  /** The current run's counts of all, relevant and judged irrelevant documents. */
  size = 0;
  relevant = 0;
  irrelevant = 0;
  /** The same, over all earlier runs. */
  above = 0;
  relevantAbove = 0;
  irrelevantAbove = 0;
  /** The number of the run's positions within the cut-off. */
  shown = 0;
  query = 0;
  readonly lists: RankedLists;
  readonly minRelevance: number;
  #first = 0;
  #at = 0;
  #cutOff = 0;

  constructor(lists: RankedLists, minRelevance = ANY_RELEVANCE) {
    this.lists = lists;
    this.minRelevance = minRelevance;
  }

  open(query: number, cutOff: number): this {
    this.query = query;
    this.#at = this.lists.starts[query];
    this.#cutOff = cutOff;
    this.size = this.relevant = this.irrelevant = this.above = this.relevantAbove = this.irrelevantAbove = 0;
    return this;
  }

  next(): boolean {
    const { grades, copies, tied, missed } = this.lists;
    const end = missed[this.query];
    let hasGrade = false;
    while (!hasGrade) {
      this.above += this.size;
      this.relevantAbove += this.relevant;
      this.irrelevantAbove += this.irrelevant;
      this.size = this.relevant = this.irrelevant = 0;
      if (this.#at >= end || this.above >= this.#cutOff) return false;
      this.#first = this.#at;
      do {
        const grade = grades[this.#at];
        const count = copies ? copies[this.#at] : 1;
        this.size += count;
        if (grade >= this.minRelevance) this.relevant += count;
        else if (grade >= 0) this.irrelevant += count;
        hasGrade ||= grade > 0 && count > 0;
        this.#at++;
      } while (tied?.[this.#at - 1]);
    }
    this.shown = Math.min(this.size, this.#cutOff - this.above);
    return true;
  }

  /** The mean gain of its documents. */
  meanGain(gain: Gain): number {
    const { grades, copies } = this.lists;
    let total = 0;
    for (let i = this.#first; i < this.#at; i++) if (grades[i] > 0) total += gain(grades[i]) * (copies ? copies[i] : 1);
    return total / this.size;
  }

  /** How many of the query's documents, retrieved or not, have at least this grade. */
  countFrom(minGrade: number): number {
    const { starts, grades, copies } = this.lists;
    let total = 0;
    for (let i = starts[this.query]; i < starts[this.query + 1]; i++) {
      total += +(grades[i] >= minGrade) * (copies ? copies[i] : 1);
    }
    return total;
  }
}
