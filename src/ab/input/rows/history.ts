// The history of rows with a `time`, which are all kept in memory. A unit enters at its first row.
import type { Context } from '../../../core/context.ts';
import { allocateFloat64, registerBuffer } from '../../../core/resources/arena.ts';
import { gatherRows } from '../../../math/arrays.ts';
import type { GroupedRows } from '../../aggregation/accumulators.ts';
import { aggregateDataset, type InMemoryDataset } from '../../aggregation/population-aggregator.ts';
import type { History } from '../../experiment.ts';
import { findTimeRange, listPeriods, type Period, splitByEntryTime } from '../entry-times.ts';

/** The entry time of each row's unit. */
export function computeEntryTimes({ groups, units }: GroupedRows, times: Float64Array): Float64Array {
  if (!units) return times;
  const first = allocateFloat64(units.size).fill(Infinity);
  for (let i = 0; i < groups.length; i++)
    if (groups[i] >= 0) first[units.codes[i]] = Math.min(first[units.codes[i]], times[i]);
  return gatherRows(first, units.codes);
}

export function buildRowHistory(
  dataset: InMemoryDataset,
  times: Float64Array,
  entries: Float64Array,
  period: Period,
  { limits, budget }: Context,
): History {
  const { rows, metrics, keys } = dataset;
  const periods = listPeriods(findTimeRange(times, rows.groups), period, limits);
  budget.spend(
    40 * periods.length * times.length * metrics.length,
    'Set `timeline` to "week", or ask for fewer metrics.',
  );
  const aggregateUntil = (end: number) => {
    const groups = registerBuffer(rows.groups.map((group, i) => (times[i] < end ? group : -1)));
    return aggregateDataset({ ...dataset, rows: { ...rows, groups }, keys: { stratify: keys.stratify } }, limits)
      .overall;
  };
  const dates = periods.map(({ label, end }) => ({ label, population: () => aggregateUntil(end) }));
  return { dates, halves: splitByEntryTime(dataset, entries, limits) };
}
