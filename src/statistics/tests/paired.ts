import { allocateFloat64, registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { computeMeanAndSd, dropMissing, findMaxAbsolute } from '../../math/vectors.ts';
import type { Estimate } from '../estimate.ts';
import { computeRoundingTolerance } from './difference.ts';

export type Scores = ArrayLike<number>;

/** Values, with the tolerance below which their differences are rounding error. */
export interface ValuesWithTolerance {
  values: Float64Array;
  rounding: number;
}

/** Model minus baseline. What is zero up to rounding becomes zero; NaN on either side stays NaN. */
export function computePairedDifferences(model: Scores, baseline: Scores): ValuesWithTolerance {
  const values = allocateFloat64(model.length);
  let rounding = 0;
  for (let i = 0; i < values.length; i++) {
    const pairTolerance = computeRoundingTolerance(Math.max(Math.abs(model[i]), Math.abs(baseline[i])));
    const difference = model[i] - baseline[i];
    if (Math.abs(difference) <= pairTolerance) continue;
    values[i] = difference;
    if (pairTolerance > rounding) rounding = pairTolerance;
  }
  return { values, rounding };
}

export const withRoundingTolerance = (scores: Scores): ValuesWithTolerance => ({
  values: scores instanceof Float64Array ? scores : Float64Array.from(scores),
  rounding: computeRoundingTolerance(findMaxAbsolute(scores)),
});

/**
 * The mean of the non-NaN values, with variance (1/n + `testTrainRatio`) s². The ratio n_test / n_train is the
 * correction of Nadeau and Bengio (2003) for overlapping training sets.
 */
export function estimateMean({ values, rounding }: ValuesWithTolerance, testTrainRatio = 0): Estimate {
  // Working in a power of two near the data is exact, and keeps squares from overflowing or vanishing.
  const unit = 2 ** Math.max(-1000, Math.floor(Math.log2(findMaxAbsolute(values) / 2 || 1)));
  const [n, mean, sd] = runInArena(() => {
    const scaled = registerBuffer(dropMissing(values).map((value) => value / unit));
    return [scaled.length, ...computeMeanAndSd(scaled).map((each) => each * unit)];
  });
  return { value: mean, se: sd <= rounding ? 0 : sd * Math.sqrt(1 / n + testTrainRatio), df: n - 1 };
}
