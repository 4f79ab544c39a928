import { allocateUint8 } from '../core/resources/arena.ts';
import { isZeroOrOne } from '../math/vectors.ts';
import type { SamplingDesign } from '../statistics/resampling/sampling-design.ts';

type Values = Int32Array | Float64Array;

/** How far two models' predictions differ, whatever the truth. */
export interface PredictionChange {
  /** The number of rows with a different label or, for models without labels, a different score or value. */
  rows: number;
  /** Identical labels can be a coincidence; identical scores, values or clusters indicate the same model. */
  isSameModel: boolean;
}

export function countDifferingRows(
  a: readonly Values[],
  b: readonly Values[],
  { rows, count }: SamplingDesign,
): number {
  const differs = allocateUint8(rows);
  a.forEach((values, column) => {
    const other = b[column];
    for (let row = 0; row < rows; row++) differs[row] |= +(values[row] !== other[row]);
  });
  let total = 0;
  for (let row = 0; row < rows; row++) total += count ? differs[row] * count[row] : differs[row];
  return total;
}

export function compareNumericPredictions(
  a: readonly Float64Array[],
  b: readonly Float64Array[],
  design: SamplingDesign,
): PredictionChange {
  const rows = countDifferingRows(a, b, design);
  // Binary scores are treated as labels.
  return { rows, isSameModel: rows === 0 && !a.every(isZeroOrOne) };
}
