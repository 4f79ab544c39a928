import type { Reason } from '../../core/reason.ts';
import { allocateFloat64, registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { computeQuantile, interpolateAtRank } from '../../math/quantile.ts';
import { type DenseRanks, rankDistinct } from '../../math/sort.ts';
import { clamp, sum } from '../../math/vectors.ts';
import type { Bounds, IntervalContext, IntervalMethod } from '../../statistics/intervals/interval-method.ts';
import { computeQuantileRanks } from '../../statistics/intervals/order-statistic.ts';
import type { Bins } from '../../statistics/resampling/sampling-design.ts';
import type { MetricOptions, Summarizer } from '../metric.ts';

/** Distinct values in ascending order, with their weights. */
export interface OrderedSummary {
  levels: Float64Array;
  weights: Float64Array;
  total: number;
}

const createRankedSummarizer = ({ codes, levels }: DenseRanks): Summarizer<OrderedSummary> => ({
  bins: { codes, size: levels.length },
  summarize: (weights) => ({ levels, weights, total: sum(weights) }),
});

/** Takes a function, so that temporary values are freed as soon as they are ranked. */
export const createOrderedSummarizer = (values: () => Float64Array) =>
  createRankedSummarizer(runInArena(() => rankDistinct(values())));

/**
 * Merges the values that a resampled quantile cannot reach into one bin on each side, leaving about 8 √n bins. By
 * Bernstein's inequality the probability of reaching them is below 1e-13.
 */
export function coarsenAroundQuantile(
  ordered: OrderedSummary,
  { codes }: Bins,
  level: number,
): Summarizer<OrderedSummary> | undefined {
  const { levels, total } = ordered;
  const margin = 8 * Math.sqrt(total * level * (1 - level)) + 32;
  const [first, last] = [-margin, margin].map((away) =>
    levels.indexOf(findBracketingValues(ordered, clamp(level * total + away, 0, total))[0]),
  );
  if (!codes || 4 * (last - first) > levels.length) return undefined;
  return createRankedSummarizer({
    codes: registerBuffer(codes.map((code) => clamp(code, first, last) - first)),
    levels: levels.subarray(first, last + 1),
  });
}

/** The values on either side of the cumulative weight `weight`. */
function findBracketingValues({ levels, weights, total }: OrderedSummary, weight: number): Bounds {
  // Fractional weights must not miss an exact half by rounding.
  const tolerance = Math.min(1e-12 * total, 0.25);
  let cumulative = 0;
  let below: number | undefined;
  for (let bin = 0; bin < levels.length; bin++) {
    cumulative += weights[bin];
    if (cumulative < weight - tolerance || weights[bin] === 0) continue;
    below ??= levels[bin];
    if (cumulative > weight + tolerance) return [below, levels[bin]];
  }
  return [below ?? Number.NaN, below ?? Number.NaN];
}

export function computeMedian(ordered: OrderedSummary): number {
  const [below, above] = findBracketingValues(ordered, ordered.total / 2);
  return below / 2 + above / 2;
}

/** The value at each zero-based rank, treating the total weight as `n` equal rows. */
const createRankLookup = (ordered: OrderedSummary, n: number) => (rank: number) =>
  findBracketingValues(ordered, ((Math.min(rank, n - 1) + 0.5) / n) * ordered.total)[0];

/** NumPy's default quantile, for whole weights. */
export const computeLinearQuantile = (ordered: OrderedSummary, level: number) =>
  computeQuantile(createRankLookup(ordered, ordered.total), ordered.total, level);

/** The quantile's influence function, with the sparsity estimated by a difference quotient. */
export function computeQuantileInfluence(ordered: OrderedSummary, level: number): Float64Array {
  const { levels, total } = ordered;
  const window = Math.min(level, 1 - level) / 2;
  const [low, at, high] = [level - window, level, level + window].map(
    (fraction) => findBracketingValues(ordered, fraction * total)[0],
  );
  const sparsity = window > 0 ? (high - low) / (2 * window) : 0;
  const above = levels.indexOf(at) + 1;
  return allocateFloat64(levels.length)
    .fill((sparsity * (level - 1)) / total, 0, above)
    .fill((sparsity * level) / total, above);
}

/** Woodruff's (1952) interval: the order statistics that hold the quantile, whatever the distribution. */
function computeQuantileBounds(context: IntervalContext<OrderedSummary>, level: number): Bounds | Reason {
  const { summary, range, z } = context;
  const rows = context.effectiveRows();
  const [low, high] = computeQuantileRanks(level, rows, z);
  if (low > rows || high < 1) return 'too_few_rows';
  // Uncertainty about the autocorrelation can extend a bound to the sample's extreme, but never makes it infinite.
  const undiscountedRows = context.countUndiscountedRows?.() ?? rows;
  const [lowSeen, highSeen] = computeQuantileRanks(level, undiscountedRows, z);
  const ofRows = createRankLookup(summary, summary.total);
  const minimum = lowSeen < 1 ? range[0] : ofRows(0);
  const maximum = highSeen > undiscountedRows ? range[1] : ofRows(summary.total);
  return [
    low < 1 ? minimum : interpolateAtRank(createRankLookup(summary, rows), low - 1),
    high > rows ? maximum : interpolateAtRank(createRankLookup(summary, rows), high - 1),
  ];
}

export function createOrderStatisticInterval(
  getLevel: (options: MetricOptions) => number,
): IntervalMethod<OrderedSummary, MetricOptions> {
  const method: IntervalMethod<OrderedSummary, MetricOptions> = {
    name: 'order_statistics',
    bounds: (context, options) => computeQuantileBounds(context, getLevel(options)),
  };
  return { ...method, standard: method };
}
