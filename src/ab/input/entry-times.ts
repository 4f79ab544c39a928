// Groupings by entry time: dates, cohorts, ramp phases, and early and late entrants.
import { DAY } from '../../core/durations.ts';
import { isRecord } from '../../core/objects.ts';
import { allocateInt32 } from '../../core/resources/arena.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { PairEncoder } from '../../math/pair-encoder.ts';
import { formatTimeLabel, parseDateText } from '../../table/columns/parsing/dates.ts';
import { toLabel } from '../../table/labels.ts';
import type { Label } from '../../table/types.ts';
import type { GroupedRows } from '../aggregation/accumulators.ts';
import { aggregateDataset, type GroupingKeys, type InMemoryDataset } from '../aggregation/population-aggregator.ts';
import type { Halves, VariantCounts } from '../experiment.ts';

export const PERIODS = { day: DAY, week: 7 * DAY };
export type Period = keyof typeof PERIODS;

const truncateToDay = (time: number) => Math.floor(time / DAY) * DAY;
export const formatDate = (time: number) => formatTimeLabel(new Date(truncateToDay(time)));

/** The minimum and maximum time over the rows whose group is not negative. */
export function findTimeRange(times: Float64Array, groups: Int32Array): [first: number, last: number] {
  let [first, last] = [Infinity, -Infinity];
  for (let i = 0; i < times.length; i++) {
    if (groups[i] < 0) continue;
    if (times[i] < first) first = times[i];
    if (times[i] > last) last = times[i];
  }
  return [first, last];
}

/**
 * Days, or weeks from the first day, latest first. Each is labelled with its last day and ends at the next midnight.
 */
export function listPeriods([first, last]: readonly number[], period: Period, limits: Limits) {
  const [start, length] = [truncateToDay(first), PERIODS[period]];
  const count = Math.floor((last - start) / length) + 1;
  assertWithinLimit(limits, 'slices', count, 'timeline');
  const ends = Array.from({ length: count }, (_, i) => start + (count - i) * length);
  return ends.map((end) => ({ label: formatDate(Math.min(end - DAY, last)), end }));
}

/** The phases that begin on the dates of `expected_split`, the latest first. */
export const listPhases = (split: object = {}) =>
  Object.entries(split)
    .flatMap(([key, weights]) => (isRecord(weights) ? { label: toLabel(key), start: Number(parseDateText(key)) } : []))
    .filter(({ start }) => Number.isFinite(start))
    .sort((a, b) => b.start - a.start);

/** Strata by time of entry: the phases that begin on the dates of `expected_split`, or else each day. */
export function stratifyByEntry(
  entries: Float64Array,
  groups: Int32Array,
  split: object = {},
): GroupingKeys['stratify'] {
  const phases = listPhases(split);
  const levels: Label[] = [];
  const codeByStart = new Map<number, number>();
  const codes = allocateInt32(entries.length).fill(-1);
  for (let i = 0; i < codes.length; i++) {
    if (groups[i] < 0) continue;
    const phase = phases.find(({ start }) => start <= entries[i]);
    const start = phase?.start ?? truncateToDay(entries[i]);
    if (!codeByStart.has(start)) codeByStart.set(start, levels.push(phase?.label ?? formatDate(start)) - 1);
    codes[i] = codeByStart.get(start) as number;
  }
  return { codes, levels };
}

/** By stratum, the variants' sizes on each day of entry, in order. */
export function countEntryCohorts(
  { groups, counts, units }: GroupedRows,
  entries: Float64Array,
  strata?: Int32Array,
): VariantCounts[][] {
  const cohorts = new PairEncoder();
  const sizes: VariantCounts[] = [];
  const rowCountByUnit = allocateInt32(units?.size ?? 0);
  for (let i = 0; i < groups.length; i++) {
    if (groups[i] < 0 || (units && rowCountByUnit[units.codes[i]]++ > 0)) continue;
    const cohort = cohorts.encode(strata ? strata[i] : 0, Math.floor(entries[i] / DAY));
    sizes[cohort] ??= [];
    sizes[cohort][groups[i]] = (sizes[cohort][groups[i]] ?? 0) + (counts && !units ? counts[i] : 1);
  }
  const byDay = [...sizes.keys()].sort((a, b) => cohorts.second[a] - cohorts.second[b]);
  const byStratum = Map.groupBy(byDay, (cohort) => cohorts.first[cohort]);
  return Array.from(byStratum.values(), (subset) => subset.map((cohort) => sizes[cohort]));
}

/** The primary metric for the units that entered in the first and in the second half of the entry period. */
export function splitByEntryTime(
  { metrics, rows, variables, keys }: InMemoryDataset,
  entries: Float64Array,
  limits: Limits,
): Halves[] {
  const m = metrics.findIndex(({ primary }) => primary);
  if (m < 0) return [];
  const groups = rows.groups.map((group, i) => (Number.isNaN(variables[m].y[i]) ? -1 : group));
  const [first, last] = findTimeRange(entries, groups);
  if (!(first < last)) return [];
  const by = { levels: [0, 1], codes: groups.map((_, i) => +(entries[i] > (first + last) / 2)) };
  const dataset = {
    metrics: [metrics[m]],
    rows: { ...rows, groups },
    variables: [variables[m]],
    keys: { ...keys, by },
  };
  const [early, late] = (aggregateDataset(dataset, limits).segments?.parts ?? []).map(({ population }) => population);
  return [{ over: 'entry', early, late }];
}
