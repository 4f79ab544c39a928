// Tests whether the repeated values of a column stay within one key more often than chance allows.
import type { UnreadColumnProfile } from './table-profile.ts';

/**
 * The level for each column. It is strict because a table has many unread columns, and valid data must not be rejected.
 */
const SIGNIFICANCE_LEVEL = 1e-3;

export interface Nesting {
  name: string;
  rowCount: number;
  distinctCount: number;
  /** Values that occur in more than one row. */
  repeatedCount: number;
  /** Repeated values that have the same key in all their rows, and those rows. */
  nestedCount: number;
  nestedRowCount: number;
  /** The mean number of other rows with a row's value. It bounds the variance inflation (Kish 1965), less 1. */
  meanRepeatCount: number;
  /** The fraction of repeated values that are nested, corrected for chance as in Cohen's kappa. */
  excessFraction: number;
  /** Whether `nestedCount` is too high for keys that are independent of the values. */
  isSignificant: boolean;
}

/**
 * Under independence a value with n rows is nested with probability sum(p_k^n), over key proportions p_k. The tail
 * of the nested count is bounded by Chernoff's method, min over t of E[exp(t X)] / exp(t x), which holds at any size.
 */
export function measureNesting({ name, frequencies, keys }: UnreadColumnProfile): Nesting {
  const sumOver = (items: typeof frequencies, getTerm: (item: (typeof frequencies)[number]) => number) =>
    items.reduce((total, item) => total + getTerm(item), 0);
  const keyRowCount = keys.reduce((total, { rowCount }) => total + rowCount, 0);
  const repeated = frequencies.filter(({ rowCount }) => rowCount > 1);
  const probabilities = new Map(
    repeated.map(({ rowCount }) => [
      rowCount,
      keys.reduce((total, key) => total + (key.rowCount / keyRowCount) ** rowCount, 0),
    ]),
  );
  const getProbability = (rowCount: number) => probabilities.get(rowCount) ?? 1;
  const repeatedCount = sumOver(repeated, ({ valueCount }) => valueCount);
  const nestedCount = sumOver(repeated, (frequency) => frequency.nestedCount);
  const expectedCount = sumOver(repeated, ({ rowCount, valueCount }) => valueCount * getProbability(rowCount));
  const computeLogTailBound = (t: number) =>
    sumOver(repeated, ({ rowCount, valueCount }) => valueCount * Math.log1p(getProbability(rowCount) * Math.expm1(t))) -
    t * nestedCount;
  const rowCount = sumOver(frequencies, (frequency) => frequency.rowCount * frequency.valueCount);
  return {
    name,
    rowCount,
    distinctCount: sumOver(frequencies, ({ valueCount }) => valueCount),
    repeatedCount,
    nestedRowCount: sumOver(repeated, (frequency) => frequency.rowCount * frequency.nestedCount),
    nestedCount,
    meanRepeatCount: sumOver(repeated, (each) => each.valueCount * each.rowCount * (each.rowCount - 1)) / rowCount,
    excessFraction: (nestedCount - expectedCount) / (repeatedCount - expectedCount),
    isSignificant: [0.25, 0.5, 1, 2, 4, 8, 16].some((t) => computeLogTailBound(t) < Math.log(SIGNIFICANCE_LEVEL)),
  };
}
