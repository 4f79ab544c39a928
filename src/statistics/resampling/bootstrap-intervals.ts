// The percentile, basic and BCa intervals of bootstrap replicates, as SciPy defines them.
import type { Reason } from '../../core/reason.ts';
import { normal } from '../../math/distributions.ts';
import { computeSortedQuantile } from '../../math/sort.ts';
import type { Bounds } from '../intervals/interval-method.ts';

export type BootstrapMethod = 'percentile' | 'basic' | 'bca';

/** `sorted` holds the replicates in ascending order. Only BCa asks for the `skewness` of the estimate's influence. */
export function computeBootstrapInterval(
  method: BootstrapMethod,
  sorted: Float64Array,
  value: number,
  alpha: number,
  skewness: () => number,
): Bounds | Reason {
  const levels = method === 'bca' ? computeBcaLevels(sorted, value, alpha, skewness() / 6) : [alpha / 2, 1 - alpha / 2];
  if (!levels) return 'degenerate_bootstrap';
  const [low, high] = levels.map((level) => computeSortedQuantile(sorted, level));
  return method === 'basic' ? [2 * value - high, 2 * value - low] : [low, high];
}

function computeBcaLevels(
  sorted: Float64Array,
  value: number,
  alpha: number,
  acceleration: number,
): number[] | undefined {
  // A replicate that ties with the estimate counts half, also when it was summed in another order.
  const range = sorted[sorted.length - 1] - sorted[0];
  const tolerance = 1e-11 * range;
  let below = 0;
  for (let i = 0; i < sorted.length && sorted[i] <= value + tolerance; i++) {
    below += sorted[i] < value - tolerance ? 1 : 0.5;
  }
  if (isDegenerate(sorted) || below === 0 || below === sorted.length) return undefined;
  const bias = normal.quantile(below / sorted.length);
  const z = normal.upperQuantile(alpha / 2);
  return [bias - z, bias + z].map((shifted) => {
    const denominator = 1 - acceleration * shifted;
    return denominator > 0 ? normal.cdf(bias + shifted / denominator) : Number(shifted > 0);
  });
}

/** Whether the replicates differ by no more than the rounding of a long sum. */
export const isDegenerate = (sorted: Float64Array) =>
  sorted[sorted.length - 1] - sorted[0] <= 1e-13 * Math.abs(sorted[0]);
