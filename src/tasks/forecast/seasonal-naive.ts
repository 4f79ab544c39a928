// The scale of MASE and RMSSE: the in-sample error of the seasonal naive forecast for each series.
import { DAY } from '../../core/durations.ts';
import { createValidationError } from '../../core/problem.ts';
import { runInArena, runOutsideArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import type { EncodedColumn } from '../../math/codes.ts';
import { argsort, bucketRows } from '../../math/sort.ts';
import { createPeriodDecoder } from '../../table/period-codes.ts';

export interface History {
  values: Float64Array;
  times: Float64Array;
  /** The last code is for series that were not forecast. */
  series: EncodedColumn;
  sourceRow(row: number): number;
}

/** 1970 began on a Thursday. */
const countDaysSinceMonday = (time: number) => Math.floor(time / DAY) + 3;

function findMinGap(times: Float64Array): number {
  let minimum = Number.POSITIVE_INFINITY;
  for (let i = 1; i < times.length; i++) minimum = Math.min(minimum, times[i] - times[i - 1]);
  return minimum;
}

/** Maps ascending times to period indices, skipping missing periods. Irregular times are indexed by position. */
function toPeriodIndices(times: Float64Array): Float64Array {
  let clock = times;
  const gap = findMinGap(times);
  if (gap >= 28 * DAY && times.some((time) => (time - times[0]) % (7 * DAY) !== 0)) {
    clock = times.map((time) => 12 * new Date(time).getUTCFullYear() + new Date(time).getUTCMonth());
  } else if (gap === DAY && times.length > 5 && times.every((time) => (countDaysSinceMonday(time) + 7e6) % 7 < 5)) {
    clock = times.map((time) => countDaysSinceMonday(time) - 2 * Math.floor(countDaysSinceMonday(time) / 7));
  }
  const step = findMinGap(clock);
  const periods = clock.map((time) => (time - clock[0]) / step);
  const isEven = periods.every((period) => Math.abs(period - Math.round(period)) < 1e-6);
  return periods.map(isEven ? Math.round : (_, position) => position);
}

/** NaN for a series with no two values a season apart. Only times before a series' `firstForecast` count. */
export function computeNaiveErrors(
  { values, times, series, sourceRow }: History,
  firstForecast: Float64Array,
  season: number,
) {
  const { rows, starts } = bucketRows(series.codes, series.size);
  const [absolute, squared] = [new Float64Array(firstForecast.length), new Float64Array(firstForecast.length)];

  const decodePeriod = createPeriodDecoder(times);

  function matchesTimes(seriesRows: Int32Array, expected: Float64Array): boolean {
    for (let i = 0; i < seriesRows.length; i++) if (times[seriesRows[i]] !== expected[i]) return false;
    return seriesRows.length === expected.length;
  }

  function buildCalendar(seriesRows: Int32Array) {
    const seriesTimes = gatherRows(times, seriesRows);
    const repeat = seriesTimes.findIndex((time, i) => time === seriesTimes[i - 1]);
    if (repeat >= 0) {
      const detail = `Rows ${sourceRow(seriesRows[repeat - 1])} and ${sourceRow(seriesRows[repeat])} of \`history\` have the same time and series. Name the column that distinguishes them as \`series\`, or remove one.`;
      throw createValidationError('duplicate_ids', detail, { parameter: 'series', row: sourceRow(seriesRows[repeat]) });
    }
    return { times: seriesTimes, periods: toPeriodIndices(decodePeriod ? seriesTimes.map(decodePeriod) : seriesTimes) };
  }

  /** Sorts a series' rows by time. Most files are already sorted. */
  function sortByTime(seriesRows: Int32Array): Int32Array {
    for (let i = 1; i < seriesRows.length; i++) {
      if (times[seriesRows[i]] >= times[seriesRows[i - 1]]) continue;
      runInArena(() => seriesRows.set(gatherRows(seriesRows, argsort(gatherRows(times, seriesRows)))));
      break;
    }
    return seriesRows;
  }

  let calendar: { times: Float64Array; periods: Float64Array } | undefined;
  firstForecast.forEach((first, code) => {
    const all = sortByTime(rows.subarray(starts[code], starts[code + 1]));
    let end = all.length;
    while (end > 0 && times[all[end - 1]] >= first) end--;
    const seriesRows = all.subarray(0, end);
    // Series mostly share their times.
    if (!calendar || !matchesTimes(seriesRows, calendar.times))
      calendar = runOutsideArena(() => buildCalendar(seriesRows));
    const { periods } = calendar;
    let pairs = 0;
    for (let now = 0, then = 0; now < seriesRows.length; now++) {
      while (periods[then] < periods[now] - season) then++;
      const error = values[seriesRows[now]] - values[seriesRows[then]];
      if (periods[then] !== periods[now] - season || Number.isNaN(error)) continue;
      absolute[code] += Math.abs(error);
      squared[code] += error * error;
      pairs++;
    }
    absolute[code] /= pairs;
    squared[code] /= pairs;
  });
  return { absolute, squared };
}
