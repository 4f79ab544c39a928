import type { Reason } from '../../core/reason.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';

import type { MetricOptions, Summarizer, ValueOrReason } from '../metric.ts';
import { computeGradient } from './derivatives.ts';

export interface MeanSummary {
  mean: number;
  total: number;
  /** Set when the mean is undefined. */
  reason?: Reason;
}

/** Unrolled by four, because a bootstrap calls it thousands of times. */
function computeWeightedSums(values: Float64Array, weights: Float64Array): [ofValues: number, ofWeights: number] {
  let sumA = 0;
  let sumB = 0;
  let total = 0;
  let row = 0;
  for (; row + 3 < values.length; row += 4) {
    const a = weights[row];
    const b = weights[row + 1];
    const c = weights[row + 2];
    const d = weights[row + 3];
    sumA += a * values[row] + b * values[row + 1];
    sumB += c * values[row + 2] + d * values[row + 3];
    total += a + b + (c + d);
  }
  for (; row < values.length; row++) {
    sumA += weights[row] * values[row];
    total += weights[row];
  }
  return [sumA + sumB, total];
}

/** The weighted mean of a value for each row. A row whose value is NaN makes it undefined, for `whenNaN`. */
export function createMeanSummarizer(values: Float64Array, whenNaN: Reason = 'overflow'): Summarizer<MeanSummary> {
  const undefinedRows: number[] = [];
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) {
      undefinedRows.push(row);
      values[row] = 0;
    }
  }
  return {
    bins: { size: values.length },
    summarize(weights) {
      const [summed, total] = computeWeightedSums(values, weights);
      const reason = undefinedRows.some((row) => weights[row] > 0) ? whenNaN : undefined;
      return { mean: summed / total, total, reason };
    },
    differentiate(summary, value) {
      const { mean, total } = summary;
      const slope = computeGradient(summary, ['mean'], value).mean / total;
      const influence = allocateFloat64(values.length);
      for (let row = 0; row < values.length; row++) influence[row] = slope * (values[row] - mean);
      return influence;
    },
  };
}

export const defineMeanSummary =
  <Kind>(getValues: (sample: Kind, options: MetricOptions) => Float64Array, whenNaN?: Reason) =>
  (sample: Kind, options: MetricOptions) =>
    createMeanSummarizer(getValues(sample, options), whenNaN);

export const getMeanValue = ({ mean, reason }: MeanSummary): ValueOrReason => reason ?? mean;
