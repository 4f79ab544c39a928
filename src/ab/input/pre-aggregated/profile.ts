// The data-quality counts of a query's result, in the form that every A/B reader returns.
import { DAY } from '../../../core/durations.ts';
import {
  type AbProfile,
  DESIGN_PARAMETERS,
  type EventsProfile,
  type MetricProfile,
  type WinsorizationSummary,
} from '../../../diagnostics/profiling/ab-profile.ts';
import type { NumericProfile } from '../../../table/decoding/total-row.ts';
import type { Label } from '../../../table/types.ts';
import type { RowMetric } from '../../specification/metric-request.ts';
import type { EventsSpecification } from '../../specification/specification.ts';
import { findEventsEnd } from '../events/default-as-of.ts';
import { assertLocalTable, findUnzonedTable } from '../events/time-zones.ts';
import {
  CAP_FIELDS,
  COLUMN,
  getCapColumn,
  getStatisticColumn,
  listProfileColumns,
  type ReducibleSpecification,
  STATISTIC,
  STATUS,
  TIME_FORMATS,
} from './columns.ts';
import type { QueryResult } from './query-result.ts';
import { createIrreducibleError } from './verify.ts';

/** In this file `moments` are the rows of that part in the overall view, of every status. */
type RowIndices = readonly number[];

function readCaps(
  result: QueryResult,
  moments: RowIndices,
  { winsorize }: RowMetric,
  m: number,
): WinsorizationSummary | undefined {
  const [floor, cap, moved, zeros, nonZero] = CAP_FIELDS.map((field) =>
    result.computeMax(getCapColumn(m, field), moments),
  );
  if (!winsorize || !Number.isFinite(cap)) return undefined;
  return { floor: winsorize[0] > 0 ? floor : undefined, cap, moved, zeros, nonZero };
}

function readMetricProfile(
  result: QueryResult,
  moments: RowIndices,
  specification: ReducibleSpecification,
  m: number,
): MetricProfile {
  const included = result.selectIncluded(moments);
  const computeSum = (name: string, rows = included) => result.computeSum(getStatisticColumn('sum', m, name), rows);
  const computeMax = (name: string) => result.computeMax(getStatisticColumn('max', m, name), included);
  const caps = readCaps(result, included, specification.metrics[m], m);
  if (specification.input === 'events') {
    const missing = { count: computeSum('missing') };
    return { caps, missing, earlyEventCount: computeSum('early'), lateEventCount: computeSum('late') };
  }
  const assigned = result.selectRows(moments, COLUMN.status, STATUS.included, STATUS.crossover, STATUS.duplicate);
  const lowestMean = result.computeMin(getStatisticColumn('min', m, 'mean'), included);
  const withinUnit = {
    hasSeveralRows: computeMax('several') > 0,
    variesWithinUnits: computeMax('varies') > 0,
    variesBetweenUnits: computeMax('mean') - lowestMean > 1e-9 * Math.abs(lowestMean),
    repeatedRowCount: computeSum('repeats'),
  };
  return {
    caps,
    missing: { count: computeSum('missing', assigned) },
    withinUnit: specification.unit === undefined ? undefined : withinUnit,
  };
}

function readTimeFormat(result: QueryResult, rows: RowIndices, { timeZone }: EventsSpecification) {
  const format = result.computeMax(STATISTIC.maxTimeFormat, rows);
  if (timeZone !== undefined && result.computeMin(STATISTIC.minTimeFormat, rows) < format) {
    const cause = '`time_zone` is set, and one column mixes dates, local times and times with a zone';
    throw createIrreducibleError('time_zone', cause, 'Convert the times to UTC');
  }
  return TIME_FORMATS[format] ?? 'instant';
}

/** `as_of`, and the rows of `days` that have events up to it. */
export function readEventDays(result: QueryResult, specification: EventsSpecification) {
  const dated = result.getPart('days').filter((row) => !Number.isNaN(result.getNumber(STATISTIC.lastTime, row)));
  const days = dated.map((row) => {
    const latest = result.getNumber(STATISTIC.lastTime, row);
    return { day: Math.floor(latest / DAY), count: result.getNumber(COLUMN.n, row), latest };
  });
  const { asOf, strays } =
    specification.asOf === undefined && days.length > 0 ? findEventsEnd(days) : { asOf: specification.asOf ?? 0 };
  return { asOf, strays, rows: dated.filter((_, index) => days[index].latest <= asOf) };
}

function readEventsProfile(
  result: QueryResult,
  moments: RowIndices,
  specification: EventsSpecification,
): EventsProfile {
  const allDays = result.getPart('days');
  const { asOf, strays, rows: days } = readEventDays(result, specification);
  const exposed = result.selectRows(moments, COLUMN.status, STATUS.included, STATUS.crossover);
  const matchedCount = result.computeSum(STATISTIC.matchedCount, exposed);
  const eventCount = result.computeSum(COLUMN.n, days);
  const afterAsOfCount = strays?.count ?? result.computeSum(STATISTIC.afterAsOfCount, allDays);
  const units = result.selectRows(moments, COLUMN.status, STATUS.included, STATUS.crossover, STATUS.lateUnit);
  const justBeforeCount = result.computeSum(STATISTIC.earlyByOffset, units);
  const baselineCount = result.computeSum(STATISTIC.earlyByTwoOffsets, units) - justBeforeCount;
  const formats = {
    exposures: readTimeFormat(result, moments, specification),
    events: readTimeFormat(result, allDays, specification),
  };
  if (specification.timeZone !== undefined) assertLocalTable(formats);
  const table = specification.timeZone === undefined ? findUnzonedTable(formats) : undefined;
  const hasTimeOfDay = result.computeMax(STATISTIC.hasTimeOfDay, days) > 0;
  return {
    asOf,
    strays,
    matchedCount,
    unmatchedCount: eventCount - matchedCount,
    afterAsOfCount,
    missingTime: { count: result.computeSum(COLUMN.n, allDays) - eventCount - afterAsOfCount },
    lateUnitCount: result.computeSum(COLUMN.n, result.selectRows(moments, COLUMN.status, STATUS.lateUnit)),
    dateOnlyEarlyCount: hasTimeOfDay ? undefined : result.computeSum(STATISTIC.earlyByDay, units),
    zoneMismatch: table && { table, justBeforeCount, baselineCount },
  };
}

export function readProfile(
  result: QueryResult,
  moments: RowIndices,
  specification: ReducibleSpecification,
  filterLevels: ReadonlyMap<string, Label[]>,
): AbProfile {
  const countStatus = (status: number, column: string) =>
    result.computeSum(column, result.selectRows(moments, COLUMN.status, status));
  const countRows = (status: number) => ({ count: countStatus(status, STATISTIC.rowCount) });
  return {
    unitCount: countStatus(STATUS.included, COLUMN.n),
    missing: Object.fromEntries(DESIGN_PARAMETERS.map((name) => [name, countRows(STATUS[name])])),
    invalidCounts: countRows(STATUS.invalidCount),
    crossoverCount: specification.unit === undefined ? undefined : countStatus(STATUS.crossover, COLUMN.n),
    hasUnitsInSeveralStrata: result.computeMax(STATISTIC.severalStrata, result.selectIncluded(moments)) > 0,
    metrics: specification.metrics.map((_, m) => readMetricProfile(result, moments, specification, m)),
    events:
      specification.input === 'events'
        ? { ...readEventsProfile(result, moments, specification), filterLevels }
        : undefined,
  };
}

/** Profiles of the untransformed numeric columns, from the `moments` part for rows or the `days` part for events. */
export const readNumericProfiles = (
  result: QueryResult,
  rows: RowIndices,
  specification: ReducibleSpecification,
): NumericProfile[] =>
  listProfileColumns(specification).map(({ name, sum, sumOfSquares, minimum, maximum }) => ({
    name,
    sum: result.computeSum(sum, rows),
    sumOfSquares: result.computeSum(sumOfSquares, rows),
    minimum: result.computeMin(minimum, rows),
    maximum: result.computeMax(maximum, rows),
  }));
