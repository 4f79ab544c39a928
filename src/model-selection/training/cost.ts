// Cost estimates for splitting and scoring, in cost-budget steps.
import type { Metric } from '../../metric-engine/metric.ts';
import { countSwapAttempts } from '../splits/balance.ts';
import type { Population, SplitPlan, Splitter } from '../splits/types.ts';

/** The cost of one iteration over the splits, excluding the listing of training rows. */
export function estimateSplitCost(
  plan: SplitPlan,
  { n, strata, groups }: Population,
  { count, partitions }: Splitter,
): number {
  if (partitions) {
    const k = plan.n_splits ?? 1;
    const assignmentCost = groups ? 3 * k * (strata ? n : groups.size) : 20 * k * (strata?.size ?? 1);
    return 300 * count + (plan.n_repeats ?? 1) * (60 * n + assignmentCost);
  }
  const swaps =
    strata && groups
      ? 100 * n + countSwapAttempts(groups.size) * (200 + 10 * Math.min(strata.size, n / groups.size))
      : 0;
  return count * (5000 + 60 * n + 500 * (strata?.size ?? 0) + swaps);
}

export function estimateScoringCost(metrics: readonly Metric[], classes: number, rows: number): number {
  const summarizers = [...new Map(metrics.map((metric) => [metric.summary, metric])).values()];
  const perRow = summarizers.reduce((sum, { needs }) => sum + (needs?.includes('class_scores') ? 80 * classes : 30), 0);
  return summarizers.length * (3000 + 20 * Math.min(classes ** 2, 65_536)) + rows * (perRow + 3 * classes);
}
