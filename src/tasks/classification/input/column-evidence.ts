// What the values of score columns show about which class each column belongs to.
import { allocateFloat64, runInArena } from '../../../core/resources/arena.ts';
import { countCodes } from '../../../math/codes.ts';

/** In standard errors. The false positive rate must be far below 0.001. */
export const MIN_Z_SCORE = 4;
const MIN_CLASS_ROW_COUNT = 3;

export interface ColumnEvidence {
  /** For each class, the column whose mean is highest in that class. */
  order: number[];
  /** Whether every two classes differ significantly in the difference of their columns (Welch). Reads every score. */
  isSignificant(): boolean;
}

/** Undefined unless each column peaks in a different class. */
export function measureColumnOrder(scores: readonly Float64Array[], truth: Int32Array): ColumnEvidence | undefined {
  const size = scores.length;
  const rowCounts = countCodes({ codes: truth, size });
  const order = Array<number>(size).fill(-1);
  for (const [column, score] of scores.entries()) {
    const means = new Float64Array(size);
    for (let row = 0; row < truth.length; row++) means[truth[row]] += score[row] / rowCounts[truth[row]];
    order[means.indexOf(Math.max(...means.filter((_, code) => rowCounts[code] > 0)))] = column;
  }
  if (order.includes(-1)) return undefined;
  const ordered = order.map((column) => scores[column]);
  const hasEnoughRows = rowCounts.every((rowCount) => rowCount >= MIN_CLASS_ROW_COUNT);
  return {
    order,
    isSignificant: () => hasEnoughRows && runInArena(() => isEveryPairSeparated(ordered, truth, rowCounts)),
  };
}

function isEveryPairSeparated(
  scores: readonly Float64Array[],
  truth: Int32Array,
  rowCounts: ArrayLike<number>,
): boolean {
  const size = scores.length;
  // At `size * other + code`: the margin of column `code` over column `other`, in the rows of class `code`.
  const [sums, squares] = [allocateFloat64(size * size), allocateFloat64(size * size)];
  for (let other = 0; other < size; other++) {
    for (let row = 0; row < truth.length; row++) {
      const margin = scores[truth[row]][row] - scores[other][row];
      sums[size * other + truth[row]] += margin;
      squares[size * other + truth[row]] += margin * margin;
    }
  }
  function estimateMargin(code: number, other: number) {
    const [index, rowCount] = [size * other + code, rowCounts[code]];
    const mean = sums[index] / rowCount;
    return { mean, variance: Math.max(0, squares[index] / rowCount - mean * mean) / (rowCount - 1) };
  }
  for (let code = 0; code < size; code++) {
    for (let other = 0; other < code; other++) {
      const [a, b] = [estimateMargin(code, other), estimateMargin(other, code)];
      if (!(a.mean + b.mean > MIN_Z_SCORE * Math.sqrt(a.variance + b.variance))) return false;
    }
  }
  return true;
}
