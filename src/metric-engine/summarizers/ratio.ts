import type { Reason } from '../../core/reason.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { dot } from '../../math/vectors.ts';
import type { Summarizer, ValueOrReason } from '../metric.ts';

export interface RatioSummary {
  ratio: ValueOrReason;
  denominator: number;
}

/** One weighted total over another. */
export const createRatioSummarizer = (
  numerators: Float64Array,
  denominators: Float64Array,
  whenZero: Reason,
): Summarizer<RatioSummary> => ({
  bins: { size: numerators.length },
  summarize(weights) {
    const denominator = dot(denominators, weights);
    return { ratio: denominator > 0 ? dot(numerators, weights) / denominator : whenZero, denominator };
  },
  differentiate({ ratio, denominator }) {
    const [influence, value] = [allocateFloat64(numerators.length), Number(ratio)];
    for (let row = 0; row < numerators.length; row++)
      influence[row] = (numerators[row] - value * denominators[row]) / denominator;
    return influence;
  },
});

export const getRatioValue = ({ ratio }: RatioSummary) => ratio;
