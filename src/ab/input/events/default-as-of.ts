// The default `as_of`: where the table of events ends. It needs only a count and a maximum by day, which SQL has too.
import { MAX_IGNORED_TRAILING_EVENTS } from '../../../diagnostics/profiling/ab-profile.ts';

/** A day in UTC, counted from 1970, that has events. */
export interface EventDay {
  day: number;
  count: number;
  /** The time of its last event. */
  latest: number;
}

/** The event rate before a gap is that of this many days with events. */
export const RATE_DAY_COUNT = 3;
/** At that rate, the expected event count of the gap must be this multiple of the count after it. */
export const MIN_GAP_RATIO = 10;

/**
 * The maximum number of trailing outlier events (strays): 1% of all, or in a small table 5% up to `MAX_IGNORED_TRAILING_EVENTS`.
 */
const getMaxStrayCount = (total: number) => Math.max(total / 100, Math.min(total / 20, MAX_IGNORED_TRAILING_EVENTS));

/**
 * The last event before the first gap of whole days after which only strays follow, or else the last event.
 * `eventDays` must not be empty.
 */
export function findEventsEnd(eventDays: readonly EventDay[]) {
  const days = eventDays.toSorted((a, b) => a.day - b.day);
  const countEvents = (subset: readonly EventDay[]) => subset.reduce((total, { count }) => total + count, 0);
  const total = countEvents(days);
  const { latest } = days[days.length - 1];
  let laterCount = total;
  for (const [index, { day, count, latest: asOf }] of days.slice(0, -1).entries()) {
    laterCount -= count;
    if (laterCount > getMaxStrayCount(total)) continue;
    const recent = days.slice(Math.max(0, index + 1 - RATE_DAY_COUNT), index + 1);
    const emptyDayCount = days[index + 1].day - day - 1;
    if (emptyDayCount * countEvents(recent) >= MIN_GAP_RATIO * laterCount * (day - recent[0].day + 1))
      return { asOf, strays: { count: laterCount, latest } };
  }
  return { asOf: latest, strays: undefined };
}
