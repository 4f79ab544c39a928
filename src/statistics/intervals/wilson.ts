import { chiSquare, normal } from '../../math/distributions.ts';
import type { Bounds } from './interval-method.ts';

/** Wilson's (1927) score interval for a proportion `p` of `n` trials, at the normal critical value `z`. */
export function computeWilsonInterval(p: number, n: number, z: number): Bounds {
  if (p > 0.5) {
    const [lower, upper] = computeWilsonInterval(1 - p, n, z);
    return [1 - upper, 1 - lower];
  }
  const shrinkage = (z * z) / (2 * n);
  const margin = z * Math.sqrt((p * (1 - p) + shrinkage / 2) / n);
  // The product of the roots gives the near bound without cancellation.
  return [(p * p) / (p + shrinkage + margin), (p + shrinkage + margin) / (1 + 2 * shrinkage)];
}

const MAX_POISSON_EVENTS = 3;

/**
 * Wilson's interval misses a very small rate too often after one to three events, so there the near bound is the exact
 * Poisson one (Brown, Cai and DasGupta 2001).
 */
export function computeModifiedWilsonInterval(p: number, n: number, z: number): Bounds {
  const nearBound = (proportion: number, wilsonBound: number) => {
    const events = proportion * n;
    if (events <= 0 || events > MAX_POISSON_EVENTS + 1e-9) return wilsonBound;
    return Math.min(wilsonBound, chiSquare.quantile(2 * normal.sf(z), 2 * events) / (2 * n));
  };
  const [lower, upper] = computeWilsonInterval(p, n, z);
  return [nearBound(p, lower), 1 - nearBound(1 - p, 1 - upper)];
}
