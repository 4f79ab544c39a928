// Default cost estimates, in cost-budget steps. A summarizer declares `cost` only where these are inaccurate.
import type { SamplingDesign } from '../statistics/resampling/sampling-design.ts';
import type { Metric, Summarizer } from './metric.ts';

export const EVALUATION_COST_HINT = 'Ask for fewer metrics, slices or folds, or send fewer rows.';
export const RESAMPLING_COST_HINT =
  'Use `ci: "auto"`, which does not resample, lower `n_resamples`, or ask for fewer metrics or slices.';

/** The cost of one summary and one metric value. */
export const estimateSummaryCost = ({ cost, bins }: Summarizer<unknown>) => cost?.summary ?? 200 + 2 * bins.size;

/** The cost of sorting or encoding `valueCount` values, creating the summarizer and computing one summary. */
export const estimateMeasurementCost = (summarizer: Summarizer<unknown>, valueCount: number) =>
  3000 + 30 * valueCount + (summarizer.cost?.setUp ?? 0) + estimateSummaryCost(summarizer);

/** The cost of one replicate. By default each metric iterates over all bins. */
export function estimateReplicateCost({ cost, bins }: Summarizer<unknown>, metrics: readonly Metric[]): number {
  const estimateMetricCost = ({ costPerBin = 2 }: Metric) => (cost?.summary ? 100 : 300 + costPerBin * bins.size);
  return metrics.reduce((all, metric) => all + estimateMetricCost(metric), cost?.summary ?? 0);
}

export const estimateInfluenceCost = (summarizer: Summarizer<unknown>) =>
  summarizer.cost?.influence ?? 2 * estimateSummaryCost(summarizer);

/** The cost of a closed-form interval, excluding the influence. */
export const estimateIntervalCost = ({ rows, group, weight }: SamplingDesign) =>
  20_000 + (group || weight ? 20 * rows : 0);
