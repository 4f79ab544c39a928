import { allocateFloat64 } from '../../core/resources/arena.ts';
import { sum } from '../../math/vectors.ts';
import type { Summarizer } from '../metric.ts';
import { computeGradient } from './derivatives.ts';

const STATISTICS = [
  'meanX',
  'meanY',
  'varianceX',
  'varianceY',
  'covariance',
  'meanGap',
  'varianceGap',
  'meanAbsoluteGap',
] as const;

/**
 * Weighted moments of x, of y and of the gap y - x. Variances divide by the total weight. The general
 * `Moments` would do several times the work for each replicate.
 */
export type MomentsSummary = Record<(typeof STATISTICS)[number] | 'total', number>;

/** The variance from deviations about an approximate mean. A result that is only rounding error becomes zero. */
function computeStableVariance(meanSquare: number, meanDeviation: number): number {
  const variance = meanSquare - meanDeviation ** 2;
  return variance <= 1e-9 * meanSquare && Number.isFinite(meanSquare) ? 0 : variance;
}

/** Without `y`, only the moments of x mean anything. */
export function createPairMomentsSummarizer(
  x: Float64Array,
  y: Float64Array = new Float64Array(),
): Summarizer<MomentsSummary> {
  const n = x.length;
  const [meanX, meanY] = [sum(x) / n, sum(y) / n];
  const origin = { meanX, meanY, meanGap: meanY - meanX };
  return {
    bins: { size: n },
    cost: { summary: n + 2 * y.length },
    summarize: (weights) => computeWeightedMoments(x, y, weights, origin),
    differentiate(moments, value) {
      const gradient = computeGradient(moments, STATISTICS, value);
      const { total, meanX, meanY, meanGap } = moments;
      const influence = allocateFloat64(n);
      for (let row = 0; row < n; row++) {
        const dx = x[row] - meanX;
        const dy = row < y.length ? y[row] - meanY : 0;
        const gap = row < y.length ? y[row] - x[row] : 0;
        const dGap = gap - meanGap;
        influence[row] =
          (dx * (gradient.meanX + gradient.varianceX * dx + gradient.covariance * dy) +
            dy * (gradient.meanY + gradient.varianceY * dy) +
            dGap * (gradient.meanGap + gradient.varianceGap * dGap) +
            gradient.meanAbsoluteGap * Math.abs(gap)) /
          total;
      }
      return influence;
    },
  };
}

/** Points near the means, to measure from: raw sums of squares cancel for values far from zero. */
type Origin = Pick<MomentsSummary, 'meanX' | 'meanY' | 'meanGap'>;

const MAX_ATTEMPTS = 4;

/** One pass, unless the weights put the means so far from the origin that digits are lost. */
function computeWeightedMoments(
  x: Float64Array,
  y: Float64Array,
  weights: Float64Array,
  origin: Origin,
  attempt = 1,
): MomentsSummary {
  const { meanX: originX, meanY: originY, meanGap: originGap } = origin;
  let total = 0;
  let sumX = 0;
  let sumY = 0;
  let sumGap = 0;
  let squaresX = 0;
  let squaresY = 0;
  let squaresGap = 0;
  let products = 0;
  let absoluteGaps = 0;
  for (let row = 0; row < x.length; row++) {
    const dx = x[row] - originX;
    total += weights[row];
    sumX += weights[row] * dx;
    squaresX += weights[row] * dx * dx;
  }
  // A loop of its own, since one loop would run out of registers and a lone column can do without it.
  for (let row = 0; row < y.length; row++) {
    const weight = weights[row];
    const gap = y[row] - x[row];
    const weightedY = weight * (y[row] - originY);
    const weightedGap = weight * (gap - originGap);
    sumY += weightedY;
    sumGap += weightedGap;
    squaresY += weightedY * (y[row] - originY);
    squaresGap += weightedGap * (gap - originGap);
    products += weightedY * (x[row] - originX);
    absoluteGaps += weight * Math.abs(gap);
  }
  const moments = {
    total,
    meanX: originX + sumX / total,
    meanY: originY + sumY / total,
    meanGap: originGap + sumGap / total,
    meanAbsoluteGap: absoluteGaps / total,
    varianceX: computeStableVariance(squaresX / total, sumX / total),
    varianceY: computeStableVariance(squaresY / total, sumY / total),
    varianceGap: computeStableVariance(squaresGap / total, sumGap / total),
    covariance: products / total - (sumX / total) * (sumY / total),
  };
  const far = 100 * total;
  const lostPrecision =
    squaresX > far * moments.varianceX || squaresY > far * moments.varianceY || squaresGap > far * moments.varianceGap;
  return lostPrecision && attempt < MAX_ATTEMPTS
    ? computeWeightedMoments(x, y, weights, moments, attempt + 1)
    : moments;
}
