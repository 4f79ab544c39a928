// Times that are written without a zone, and the `time_zone` that converts them to UTC.
import { DAY } from '../../../core/durations.ts';
import { quoteValue } from '../../../core/messages.ts';
import { createConflictError, createInvalidParameterError } from '../../../core/problem.ts';
import type { Table } from '../../../table/types.ts';

const CLOCK = /\d:\d\d/;
const CLOCK_WITH_ZONE = /\d:\d\d.*(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)\s*$/i;
/** Zone offsets change only at multiples of this, in milliseconds. */
const QUARTER_HOUR = 900_000;
const MAX_CACHED_OFFSETS = 100_000;

/** `local` has a time of day and no zone, and `date` neither. `instant` has a zone, or is an epoch time. */
export function detectTimeFormat(table: Table, column: string): 'local' | 'date' | 'instant' {
  const values = table.sample(column);
  const dates = values.filter((value) => value instanceof Date);
  if (dates.length > 0) {
    if (dates.every((date) => date.getTime() % DAY === 0)) return 'date';
    return table.isLocalTime(column) ? 'local' : 'instant';
  }
  const texts = values.filter((value) => typeof value === 'string');
  if (texts.some((text) => CLOCK_WITH_ZONE.test(text))) return 'instant';
  if (texts.some((text) => CLOCK.test(text))) return 'local';
  return texts.length > 0 && table.findDateColumns().includes(column) ? 'date' : 'instant';
}

type TimeFormats = Record<'exposures' | 'events', ReturnType<typeof detectTimeFormat>>;

/** The table whose times have no zone, if those of the other table have one. */
export function findUnzonedTable(formats: TimeFormats) {
  if (!Object.values(formats).includes('instant')) return undefined;
  return (['exposures', 'events'] as const).find((name) => formats[name] === 'local');
}

/** Rejects a `time_zone` that applies to neither table. */
export function assertLocalTable(formats: TimeFormats): void {
  if (Object.values(formats).includes('local')) return;
  const detail = '`time_zone` applies to times of day without a zone, and neither table has such times. Omit it.';
  throw createConflictError('time_zone', detail);
}

/** Converts, in place, local times that were read as if they were UTC. */
export type ZoneConverter = (times: Float64Array) => void;

export function createZoneConverter(timeZone: string): ZoneConverter {
  const computeOffset = (localTime: number) =>
    Temporal.Instant.fromEpochMilliseconds(localTime)
      .toZonedDateTimeISO('UTC')
      .toPlainDateTime()
      .toZonedDateTime(timeZone).epochMilliseconds - localTime;
  try {
    computeOffset(0);
  } catch {
    const detail = `\`time_zone\` is ${quoteValue(timeZone)}, which is not a time zone. Give a name such as "America/New_York", an offset such as "+09:00", or "UTC".`;
    throw createInvalidParameterError('time_zone', detail);
  }
  const offsets = new Map<number, number>();
  return (times) => {
    if (offsets.size > MAX_CACHED_OFFSETS) offsets.clear();
    for (let i = 0; i < times.length; i++) {
      if (Number.isNaN(times[i])) continue;
      times[i] += offsets.getOrInsertComputed(Math.floor(times[i] / QUARTER_HOUR) * QUARTER_HOUR, computeOffset);
    }
  };
}
