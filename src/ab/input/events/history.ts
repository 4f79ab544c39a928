// The units' values at each earlier date, and in each half of their windows.
import type { Context } from '../../../core/context.ts';
import { registerBuffer } from '../../../core/resources/arena.ts';
import { aggregateDataset, type InMemoryDataset } from '../../aggregation/population-aggregator.ts';
import { winsorizeVariables } from '../../aggregation/winsorization.ts';
import type { Halves, History } from '../../experiment.ts';
import { findTimeRange, listPeriods, type Period, splitByEntryTime } from '../entry-times.ts';
import type { EventAggregator } from './event-aggregator.ts';

/** The primary's sums in each half of the window, and the second over the first. */
function splitByTimeSinceExposure(
  dataset: InMemoryDataset,
  aggregator: EventAggregator,
  y: Float64Array,
  context: Context,
): Halves[] {
  const { halves } = aggregator.value;
  if (!halves) return [];
  const [first, second] = halves;
  const rows = {
    ...dataset.rows,
    groups: dataset.rows.groups.map((group, unit) => (Number.isNaN(y[unit]) ? -1 : group)),
  };
  if (aggregator.metric.winsorize)
    for (const half of halves) winsorizeVariables(rows, { y: half }, { ...aggregator.metric, ignore_zeros: true });
  const [early, late, ratio] = [{ y: first }, { y: second }, { y: second, d: first }].map((variables) => {
    const keys = { stratify: dataset.keys.stratify };
    return aggregateDataset({ metrics: [aggregator.metric], rows, variables: [variables], keys }, context.limits)
      .overall;
  });
  return [{ over: 'exposure', early, late, ratio }];
}

/** `latest` is the time of the last exposure or event that counts. */
export function buildEventHistory(
  dataset: InMemoryDataset,
  aggregators: readonly EventAggregator[],
  { entries, asOf, latest }: { entries: Float64Array; asOf: number; latest: number },
  period: Period,
  context: Context,
): History {
  const { limits, budget } = context;
  const { metrics, rows, variables, keys } = dataset;
  // A cut-off at midnight closes the day before it.
  const periods = listPeriods([findTimeRange(entries, rows.groups)[0], Math.max(asOf - 1, latest)], period, limits);
  const size = aggregators.flatMap(({ all }) => all).reduce((total, each) => total + each.doubleCount, 0);
  budget.spend(30 * periods.length * size, 'Set `timeline` to "week", or ask for fewer metrics.');
  const m = metrics.findIndex(({ primary }) => primary);
  aggregators[m]?.value.computeHalves(asOf, entries);
  const byExposure = m < 0 ? [] : splitByTimeSinceExposure(dataset, aggregators[m], variables[m].y, context);
  const aggregateUntil = (end: number) => {
    const enteredRows = {
      ...rows,
      groups: registerBuffer(rows.groups.map((group, unit) => (entries[unit] < end ? group : -1))),
    };
    const values = aggregators.map((each) => {
      const { metric } = each;
      const metricVariables = each.getVariables(entries, asOf, end);
      // A windowed value keeps its final cap; a recomputed value is winsorised again.
      if (metric.winsorize && metric.value.to === Infinity) winsorizeVariables(enteredRows, metricVariables, metric);
      return metricVariables;
    });
    return aggregateDataset(
      { metrics, rows: enteredRows, variables: values, keys: { stratify: keys.stratify } },
      limits,
    ).overall;
  };
  return {
    halves: [...byExposure, ...splitByEntryTime(dataset, entries, limits)],
    dates: periods.map(({ label, end }) => ({ label, population: () => aggregateUntil(end) })),
  };
}
