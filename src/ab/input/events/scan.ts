// One pass over the events, which joins each to its unit and adds it to the measures that read it.

import type { Context } from '../../../core/context.ts';
import { DAY } from '../../../core/durations.ts';
import { allocateFloat64, runInArena } from '../../../core/resources/arena.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import {
  MAX_IGNORED_TRAILING_EVENTS,
  MAX_ZONE_OFFSET,
  type RowOccurrences,
  recordOccurrence,
} from '../../../diagnostics/profiling/ab-profile.ts';
import { toLabel } from '../../../table/labels.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { Label, LabelColumn, NumberColumn, Role, Table } from '../../../table/types.ts';
import type { Measure } from '../../specification/event-metrics.ts';
import type { EventsSpecification } from '../../specification/specification.ts';
import { type EventDay, findEventsEnd } from './default-as-of.ts';
import type { Exposures } from './exposures.ts';
import { type EventBatch, type MeasureAccumulator, MISSING_VALUE } from './measure-accumulator.ts';
import type { ZoneConverter } from './time-zones.ts';
import { UnitCounter } from './unit-counter.ts';

/** The size of a deferred event excluding its values, in doubles. */
const DEFERRED_EVENT_SIZE = 16;

const findRole = (roles: readonly Role[], column: string) => roles.findIndex(({ source }) => source === column);

/** The columns that the measures read, each once. */
class EventColumns {
  readonly filters: Role<'label'>[] = [];
  readonly numbers: Role<'number'>[] = [];
  readonly filterLevels = new Map<string, Label[]>();

  constructor(measures: readonly Measure[]) {
    for (const { parameter, where = {}, column } of measures) {
      for (const name of Object.keys(where)) {
        if (findRole(this.filters, name) < 0) this.filters.push(createRole(`${parameter}.where`, name, 'label', true));
      }
      if (column !== undefined && findRole(this.numbers, column) < 0)
        this.numbers.push(createRole(parameter, column, 'number', true));
    }
  }

  /** Each event's value for a measure: NaN if the measure does not read it, or `MISSING_VALUE`. */
  computeValues(measure: Measure, eventCount: number, batch: { filters: LabelColumn[]; numbers: NumberColumn[] }) {
    const { where = {}, column, aggregate, missing = 'error' } = measure;
    const values = allocateFloat64(eventCount).fill(1);
    for (const [name, requested] of Object.entries(where)) {
      const { codes, levels } = batch.filters[findRole(this.filters, name)];
      this.filterLevels.set(name, levels);
      const factors = new Float64Array(levels.length + 1).fill(NaN);
      for (const label of [requested].flat().map(toLabel))
        if (levels.includes(label)) factors[levels.indexOf(label) + 1] = 1;
      for (let i = 0; i < eventCount; i++) values[i] *= factors[codes[i] + 1];
    }
    if (column === undefined) return values;
    const columnValues = batch.numbers[findRole(this.numbers, column)].values;
    const isCount = aggregate === 'count';
    const fillValue = { zero: +isCount, drop: NaN, error: isCount ? NaN : MISSING_VALUE }[missing];
    for (let i = 0; i < eventCount; i++) {
      if (Number.isNaN(values[i])) continue;
      values[i] = Number.isNaN(columnValues[i]) ? fillValue : isCount ? 1 : columnValues[i];
    }
    return values;
  }
}

/** Joins events that are known to precede `as_of` to their units. */
class EventJoiner {
  readonly eventCounts: UnitCounter;
  joinedCount = 0;
  latest = -Infinity;
  hasTimeOfDay = false;
  /** Events before their unit's exposure: by less than a day, than `MAX_ZONE_OFFSET`, and than twice that. */
  readonly earlyCounts = { day: 0, offset: 0, twoOffsets: 0 };
  readonly #entries: Float64Array;
  readonly #accumulators: readonly MeasureAccumulator[];

  constructor(entries: Float64Array, measureAccumulators: readonly MeasureAccumulator[]) {
    this.eventCounts = new UnitCounter(entries.length);
    this.#entries = entries;
    this.#accumulators = measureAccumulators;
  }

  /** Skips an event whose time is NaN. `values` are by measure. */
  add({ units, times, getRow }: Omit<EventBatch, 'ages'>, values: readonly Float64Array[]): void {
    const { earlyCounts, eventCounts } = this;
    const entries = this.#entries;
    const ages = allocateFloat64(units.length);
    for (let i = 0; i < units.length; i++) {
      if (Number.isNaN(times[i])) {
        units[i] = -1;
        continue;
      }
      this.joinedCount++;
      if (times[i] > this.latest) this.latest = times[i];
      this.hasTimeOfDay ||= times[i] % DAY !== 0;
      if (units[i] < 0) continue;
      eventCounts.increment(units[i]);
      const age = times[i] - entries[units[i]];
      ages[i] = age;
      if (age >= 0 || age < -2 * MAX_ZONE_OFFSET) continue;
      earlyCounts.twoOffsets++;
      if (age > -DAY) earlyCounts.day++;
      if (age >= -MAX_ZONE_OFFSET) earlyCounts.offset++;
    }
    for (const [index, each] of this.#accumulators.entries()) each.add({ units, times, ages, getRow }, values[index]);
  }
}

export async function scanEvents(
  table: Table,
  specification: EventsSpecification,
  convertZone: ZoneConverter | undefined,
  { entries, ids }: Exposures,
  measureAccumulators: readonly MeasureAccumulator[],
  { limits, budget }: Context,
) {
  const { asOf: specifiedAsOf } = specification;
  const columns = new EventColumns(measureAccumulators.map(({ measure }) => measure));
  const roles = {
    unit: { ...createKeyRole('unit', specification.unit, 'id', true), within: ids },
    time: createRole('time', specification.eventTime, 'time', true),
    filters: columns.filters,
    numbers: columns.numbers,
  };
  const joiner = new EventJoiner(entries, measureAccumulators);
  const missingTime: RowOccurrences = { count: 0 };
  const days = new Map<number, EventDay>();
  // The first events of each day may be strays, so they are deferred until `asOf` is known.
  const deferred: { unit: number; time: number; row: number; values: number[] }[] = [];
  let afterAsOfCount = 0;

  await table.scan(roles, ({ firstRow, n, columns: batch }) =>
    runInArena(() => {
      budget.spend(10 * n * measureAccumulators.length, 'Ask for fewer metrics.');
      const [units, times] = [batch.unit.codes, batch.time.values];
      convertZone?.(times);
      const values = measureAccumulators.map(({ measure }) => columns.computeValues(measure, n, batch));
      for (let i = 0; i < n; i++) {
        const time = times[i];
        if (Number.isNaN(time)) recordOccurrence(missingTime, roles.time, firstRow + i);
        else if (specifiedAsOf === undefined) {
          if (countEvent(days, time) > MAX_IGNORED_TRAILING_EVENTS) continue;
          deferred.push({ unit: units[i], time, row: firstRow + i, values: selectRow(values, i) });
          times[i] = NaN;
        } else if (time > specifiedAsOf) {
          afterAsOfCount++;
          times[i] = NaN;
        }
      }
      joiner.add({ units, times, getRow: (index) => firstRow + index }, values);
      const deferredSize = deferred.length * (DEFERRED_EVENT_SIZE + measureAccumulators.length);
      const size = measureAccumulators.reduce((total, { doubleCount }) => total + doubleCount, 0);
      assertWithinLimit(limits, 'unitSums', Math.max(size, deferredSize), 'metrics');
    }),
  );

  // Without any dated event nothing matches, and the diagnostics reject the request for any `asOf`.
  const { asOf, strays } = days.size > 0 ? findEventsEnd([...days.values()]) : { asOf: specifiedAsOf ?? 0 };
  const included = deferred.filter(({ time }) => time <= asOf);
  joiner.add(
    {
      units: Int32Array.from(included, ({ unit }) => unit),
      times: Float64Array.from(included, ({ time }) => time),
      getRow: (index) => included[index].row,
    },
    measureAccumulators.map((_, index) => Float64Array.from(included, ({ values }) => values[index])),
  );
  const { eventCounts, joinedCount, hasTimeOfDay, earlyCounts, latest } = joiner;
  const matchedCount = eventCounts.sumOver((unit) => entries[unit] <= asOf);
  return {
    latest,
    zoneCounts: { justBeforeCount: earlyCounts.offset, baselineCount: earlyCounts.twoOffsets - earlyCounts.offset },
    profile: {
      asOf,
      strays,
      matchedCount,
      unmatchedCount: joinedCount - matchedCount,
      afterAsOfCount: strays?.count ?? afterAsOfCount,
      missingTime,
      sampleId: ids.text(0),
      dateOnlyEarlyCount: hasTimeOfDay ? undefined : earlyCounts.day,
      filterLevels: columns.filterLevels,
    },
  };
}

const selectRow = (columns: readonly Float64Array[], row: number) => columns.map((column) => column[row]);

/** Counts an event at `time`, and returns the new count of its day. */
function countEvent(days: Map<number, EventDay>, time: number): number {
  const day = Math.floor(time / DAY);
  let eventDay = days.get(day);
  if (!eventDay) {
    eventDay = { day, count: 0, latest: time };
    days.set(day, eventDay);
  } else if (time > eventDay.latest) eventDay.latest = time;
  return ++eventDay.count;
}
