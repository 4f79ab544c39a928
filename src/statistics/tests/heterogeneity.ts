import type { Reason } from '../../core/reason.ts';
import { chiSquare, fisherF } from '../../math/distributions.ts';
import type { Estimate } from '../estimate.ts';

/** Whether independent segments share one value: Welch's (1951) test, which is Cochran's Q in large samples. */
export function testHeterogeneity(segments: readonly Estimate[]): number | Reason {
  const k = segments.length;
  if (k < 2) return 'too_few_segments';
  const smallest = Math.min(...segments.map(({ se }) => se));
  const weights = segments.map(({ se }) => (smallest / se) ** 2);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = segments.reduce((sum, { value }, i) => sum + (weights[i] / total) * value, 0);
  const q = segments.reduce((sum, { value, se }) => sum + ((value - mean) / se) ** 2, 0);
  const dfCorrection = segments.reduce((sum, { df }, i) => sum + (1 - weights[i] / total) ** 2 / df, 0) / (k * k - 1);
  if (dfCorrection === 0) return chiSquare.sf(q, k - 1);
  return fisherF.sf(q / (k - 1) / (1 + 2 * (k - 2) * dfCorrection), k - 1, 1 / (3 * dfCorrection));
}
