// Event counts by day: the part `days`, and the default `as_of`.

import { MIN_GAP_RATIO, RATE_DAY_COUNT } from '../../../ab/input/events/default-as-of.ts';
import { COLUMN, STATISTIC } from '../../../ab/input/pre-aggregated/columns.ts';
import { DAY } from '../../../core/durations.ts';
import { MAX_IGNORED_TRAILING_EVENTS } from '../../../diagnostics/profiling/ab-profile.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import { type QueryBuilder, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import { aggregateStatistics, selectValueIf, TIME } from '../grouping.ts';
import type { SourceReader } from './source-reader.ts';

export const AS_OF = 'holdout_as_of';
const { day: DAY_NUMBER, n: N } = COLUMN;

/** Events without a time, or after the specified `asOf`, are in one row whose day is null. */
export function countEventsByDay(builder: QueryBuilder, events: Step, source: SourceReader, asOf?: number): Step {
  const isLate = asOf === undefined ? '1 = 0' : `${TIME} > ${formatNumberLiteral(asOf)}`;
  const time = selectValueIf(`NOT (${isLate})`, TIME);
  const dated = builder.amend(events, {
    [DAY_NUMBER]: `FLOOR(${time} / ${DAY})`,
    [STATISTIC.lastTime]: time,
    [STATISTIC.afterAsOfCount]: toIndicator(isLate),
    [STATISTIC.hasTimeOfDay]: toIndicator(`${TIME} <> ${DAY} * FLOOR(${TIME} / ${DAY})`),
  });
  const { [STATISTIC.unreadable]: unreadable, ...statistics } = aggregateStatistics(dated);
  const selection = {
    ...selectColumns([DAY_NUMBER]),
    [N]: 'COUNT(*)',
    [COLUMN.unreadable]: source.describeUnreadable(unreadable),
  };
  return builder.add({ ...selection, ...statistics }, dated.name, { groupBy: [DAY_NUMBER] });
}

/** One row with `AS_OF`, by the rule of `findEventsEnd`. */
export function selectEventsEnd(builder: QueryBuilder, days: Step): Step {
  const order = `ORDER BY ${DAY_NUMBER}`;
  const recent = `OVER (${order} ROWS ${RATE_DAY_COUNT - 1} PRECEDING)`;
  const gaps = builder.add(
    {
      ...selectColumns([STATISTIC.lastTime]),
      holdout_total: `SUM(${N}) OVER ()`,
      holdout_later: `SUM(${N}) OVER () - SUM(${N}) OVER (${order} ROWS UNBOUNDED PRECEDING)`,
      holdout_empty_days: `LEAD(${DAY_NUMBER}) OVER (${order}) - ${DAY_NUMBER} - 1`,
      holdout_recent: `SUM(${N}) ${recent}`,
      holdout_recent_days: `${DAY_NUMBER} - MIN(${DAY_NUMBER}) ${recent} + 1`,
    },
    days.name,
    { where: `${DAY_NUMBER} IS NOT NULL` },
  );
  const areStrays = `100 * holdout_later <= holdout_total OR 20 * holdout_later <= holdout_total AND holdout_later <= ${MAX_IGNORED_TRAILING_EVENTS}`;
  const isGap = `holdout_empty_days * holdout_recent >= ${MIN_GAP_RATIO} * holdout_later * holdout_recent_days`;
  return builder.add({ [AS_OF]: `COALESCE(MIN(${STATISTIC.lastTime}), 0)` }, gaps.name, {
    where: `holdout_later = 0 OR (${areStrays}) AND ${isGap}`,
  });
}
