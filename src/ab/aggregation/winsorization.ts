// Winsorising: values are floored and capped at quantiles of all variants together.
import { allocateInt32, runInArena } from '../../core/resources/arena.ts';
import type { WinsorizationSummary } from '../../diagnostics/profiling/ab-profile.ts';
import { OrderedSample } from '../../math/ordered-sample.ts';
import type { RowMetric } from '../specification/metric-request.ts';
import type { GroupedRows, MetricVariables } from './accumulators.ts';

export type { WinsorizationSummary };

type WinsorizeOptions = Pick<RowMetric, 'winsorize' | 'ignore_zeros'>;

function clipToQuantiles(
  { groups, counts }: GroupedRows,
  y: Float64Array,
  values: Float64Array,
  metric: WinsorizeOptions,
): WinsorizationSummary | undefined {
  const { winsorize: levels = [0, 1], ignore_zeros: skipsZeros } = metric;
  const included = allocateInt32(y.length);
  let size = 0;
  for (let i = 0; i < y.length; i++) {
    if (groups[i] >= 0 && !Number.isNaN(y[i]) && !(skipsZeros && values[i] === 0)) included[size++] = i;
  }
  if (size === 0) return undefined;
  const sample = new OrderedSample(included.subarray(0, size), values, counts);
  const [floor, cap] = levels.map((level) => sample.quantile(level));
  let [zeros, raised, lowered] = [0, 0, 0];
  for (let k = 0; k < size; k++) {
    const value = values[included[k]];
    const count = counts ? counts[included[k]] : 1;
    if (value === 0) zeros += count;
    else if (value > cap) lowered += count;
    else if (value < floor) raised += count;
    values[included[k]] = Math.min(cap, Math.max(floor, value));
  }
  const moved = Math.max(raised, lowered);
  return { floor: levels[0] > 0 ? floor : undefined, cap, nonZero: sample.rows - zeros, moved, zeros };
}

/** Winsorises y in place, and d at its own quantiles. Returns the caps of y. */
export function winsorizeVariables(
  rows: GroupedRows,
  { y, d }: MetricVariables,
  metric: WinsorizeOptions,
): WinsorizationSummary | undefined {
  if (d) runInArena(() => void clipToQuantiles(rows, y, d, metric));
  return runInArena(() => clipToQuantiles(rows, y, y, metric));
}
