import type { Bounds } from './interval-method.ts';

/**
 * The one-based ranks, among `n` sorted values, that bound the population quantile at `level`. They may lie outside [1,
 * n]. These are binomial quantiles, by the Cornish-Fisher expansion.
 */
export function computeQuantileRanks(level: number, n: number, z: number): Bounds {
  const centre = n * level + 0.5 + ((z * z - 1) * (1 - 2 * level)) / 6;
  const margin = z * Math.sqrt(n * level * (1 - level));
  return [centre - margin, centre + margin];
}
