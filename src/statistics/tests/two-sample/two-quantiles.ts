// A quantile is bounded by order statistics (Woodruff 1952). No density is estimated, so tied values do no harm.

import type { Reason } from '../../../core/reason.ts';
import { allocateFloat64, runInArena } from '../../../core/resources/arena.ts';
import { OrderedSample } from '../../../math/ordered-sample.ts';
import { sum } from '../../../math/vectors.ts';
import { subtractEstimates } from '../../estimate.ts';
import { computeQuantileRanks } from '../../intervals/order-statistic.ts';
import { estimateUnitMean } from '../../mean.ts';
import type { DecisionRule } from '../../sequential/decision-rule.ts';
import type { Effect } from './effect.ts';
import { type BoundedEstimate, compareByIntervals } from './mover.ts';

/** A sample's quantile, from `n` independent units. */
export interface QuantileEstimate extends BoundedEstimate {
  n: number;
  /** The effective sample size; `df` is its degrees of freedom. */
  effectiveRows: number;
  df: number;
}

/** Per unit (or `counts` identical units): its rows, those below the quantile, and those at or below it. */
interface UnitRankCounts {
  rows: Float64Array;
  below: Float64Array;
  upTo: Float64Array;
  counts?: Float64Array;
}

export interface QuantileColumns {
  values: Float64Array;
  counts?: Float64Array;
  /** The unit of each row. `unitIndices` is a zero-filled scratch array, which is zeroed again after use. */
  units?: { codes: Int32Array; unitIndices: Int32Array };
  /** Precomputed counts, instead of `units`. */
  ranks?: UnitRankCounts;
}

function countRanksByUnit(
  rows: Int32Array,
  { values, counts }: QuantileColumns,
  units: Required<QuantileColumns>['units'],
  quantile: number,
): UnitRankCounts {
  const { codes, unitIndices } = units;
  let size = 0;
  for (let i = 0; i < rows.length; i++) unitIndices[codes[rows[i]]] ||= ++size;
  const ranks = { rows: allocateFloat64(size), below: allocateFloat64(size), upTo: allocateFloat64(size) };
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const unit = unitIndices[codes[row]] - 1;
    const count = counts ? counts[row] : 1;
    ranks.rows[unit] += count;
    if (values[row] < quantile) ranks.below[unit] += count;
    if (values[row] <= quantile) ranks.upTo[unit] += count;
  }
  for (let i = 0; i < rows.length; i++) unitIndices[codes[rows[i]]] = 0;
  return ranks;
}

/** The design effect is that of the fraction of rows below the quantile (Deng, Knoblich and Lu 2018). */
function estimateClusteredSize({ rows, below, upTo, counts }: UnitRankCounts, total: number, level: number) {
  const n = counts ? sum(counts) : rows.length;
  // With ties the two proportions differ. Use the one closer to `level`, provided it is strictly between 0 and 1.
  const [proportion] = [estimateUnitMean(below, rows, counts), estimateUnitMean(upTo, rows, counts)]
    .filter(({ value }) => value > 0 && value < 1)
    .sort((a, b) => Math.abs(a.value - level) - Math.abs(b.value - level));
  if (!proportion || n < 2)
    return {
      n,
      df: n - 1,
      effectiveRows: 1 / rows.reduce((sumOfSquares, m, i) => sumOfSquares + (counts?.[i] ?? 1) * (m / total) ** 2, 0),
    };
  return {
    n,
    df: proportion.df,
    effectiveRows: Math.min(total, (proportion.value * (1 - proportion.value)) / proportion.se ** 2),
  };
}

/** The quantile at `level` of the rows `members`. */
export function estimateQuantile(
  members: Int32Array,
  columns: QuantileColumns,
  level: number,
  sample = new OrderedSample(members, columns.values, columns.counts),
): QuantileEstimate {
  const [{ rows }, { units }, value] = [sample, columns, sample.quantile(level)];
  const size = runInArena(() => {
    const ranks = units ? countRanksByUnit(members, columns, units, value) : columns.ranks;
    return ranks ? estimateClusteredSize(ranks, rows, level) : { n: rows, df: Infinity, effectiveRows: rows };
  });
  const valueAt = (position: number) => sample.at(((position - 0.5) * rows) / size.effectiveRows - 0.5);
  return {
    ...size,
    value,
    boundsAt(critical) {
      const [low, high] = computeQuantileRanks(level, size.effectiveRows, critical);
      return [valueAt(low), valueAt(high)];
    },
  };
}

export const QUANTILE_TEST = 'order_statistics';

export function compareQuantiles(
  control: QuantileEstimate,
  variant: QuantileEstimate,
  rule: DecisionRule,
): Effect | Reason {
  if (control.n < 2 || variant.n < 2) return 'too_few_units';
  if (!Number.isFinite(variant.value - control.value)) return 'overflow';
  const rank = ({ effectiveRows, df }: QuantileEstimate) => ({ value: 0, se: 1 / Math.sqrt(effectiveRows), df });
  return compareByIntervals(QUANTILE_TEST, control, variant, rule, subtractEstimates(rank(variant), rank(control)).df);
}
