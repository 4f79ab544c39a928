// The range (maximum minus minimum) of several independent estimates.
import { normal, normalRange } from '../../math/distributions.ts';
import type { Bounds } from '../intervals/interval-method.ts';

/** An estimate with its interval, and with that at `computeTukeyAlpha`. */
export interface SimultaneousEstimate {
  value: number;
  bounds: Bounds;
  simultaneous: Bounds;
}

/** The level for one difference at which those of all pairs hold together (Tukey and Kramer). */
export const computeTukeyAlpha = (alpha: number, estimates: number) =>
  estimates > 2 ? 2 * normal.sf(normalRange.upperQuantile(alpha, estimates) / Math.SQRT2) : alpha;

/** The greatest of all pairs' bounds on one side, each by MOVER (see `combineErrors`), or 0. */
function findMaxPairwiseBound(
  estimates: readonly SimultaneousEstimate[],
  sign: -1 | 1,
  getBounds: (each: SimultaneousEstimate) => Bounds,
): number {
  const squaredErrors = (end: number) => estimates.map((each) => (getBounds(each)[end] - each.value) ** 2);
  const [ofHigher, ofLower] = [squaredErrors(sign > 0 ? 1 : 0), squaredErrors(sign > 0 ? 0 : 1)];
  let greatest = 0;
  for (let i = 0; i < estimates.length; i++) {
    for (let j = 0; j < estimates.length; j++) {
      const bound = estimates[i].value - estimates[j].value + sign * Math.sqrt(ofHigher[i] + ofLower[j]);
      if (i !== j && bound > greatest) greatest = bound;
    }
  }
  return greatest;
}

/**
 * The true range is at least any pair's difference, so its lower bound must hold for all pairs at once. It equals one
 * pair's difference, so its upper bound needs no correction; but that pair may be any, such as two uncertain ones.
 */
export const computeRangeBounds = (estimates: readonly SimultaneousEstimate[]): Bounds => [
  findMaxPairwiseBound(estimates, -1, ({ simultaneous }) => simultaneous),
  findMaxPairwiseBound(estimates, 1, ({ bounds }) => bounds),
];
