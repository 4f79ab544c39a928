// Joins exposures and events into one row per unit and population, by the rules of `ab/input/events`.
import {
  COLUMN,
  getMetricColumn,
  getStatisticColumn,
  listKeyColumns,
  listWindowHalfMetrics,
  STATISTIC,
  VIEW,
} from '../../../ab/input/pre-aggregated/columns.ts';
import { listConditions } from '../../../ab/input/pre-aggregated/conditions.ts';
import type { EventMetric, Measure } from '../../../ab/specification/event-metrics.ts';
import { listCovariates } from '../../../ab/specification/metric-request.ts';
import type { EventsSpecification } from '../../../ab/specification/specification.ts';
import { DAY } from '../../../core/durations.ts';
import { MAX_ZONE_OFFSET } from '../../../diagnostics/profiling/ab-profile.ts';
import { toLabel } from '../../../table/labels.ts';
import { type Dialect, formatNumberLiteral } from '../../dialects.ts';
import { formatJoinCondition, type QueryBuilder, type Selection, selectColumns } from '../../query-builder.ts';
import type { Warehouse } from '../../reduction.ts';
import { aggregateValue, ENTRY, selectValueIf, TIME } from '../grouping.ts';
import { applyCaps } from '../statistics/winsorization.ts';
import { expandViews, PERIOD_END } from '../views.ts';
import { compileCondition, readConditions, selectLevels } from './conditions.ts';
import { AS_OF, countEventsByDay, selectEventsEnd } from './event-days.ts';
import { readTimeFormats, selectEntries } from './exposures.ts';
import { readNumericProfiles, SourceReader } from './source-reader.ts';

/** Milliseconds since the unit's first exposure; null for an event that the population does not include yet. */
const AGE = 'holdout_age';

/** The measures of metric `m`, by the name of their column. */
const listMeasures = ({ value, divisor, before }: EventMetric, m: number): [string, Measure][] => [
  [getMetricColumn(m, 'y'), value],
  ...(divisor ? [[getMetricColumn(m, 'd'), divisor] as [string, Measure]] : []),
  ...before.map((measure, k): [string, Measure] => [getMetricColumn(m, `x${k}`), measure]),
];

const isMissingRejected = ({ column, aggregate, missing = 'error' }: Measure) =>
  column !== undefined && missing === 'error' && aggregate !== 'count';

/**
 * An event's value for a measure, or null. If missing values are rejected, also 1 for a matching event without a value.
 */
function readMeasure(source: SourceReader, dialect: Dialect, name: string, measure: Measure): Selection {
  const { where = {}, column, aggregate, missing } = measure;
  const conditions = Object.entries(where).map(([filter, values]) =>
    compileCondition(source, dialect, filter, [values].flat().map(toLabel)),
  );
  const isMatch = conditions.join(' AND ') || '1 = 1';
  const value = column === undefined ? dialect.double('1') : source.readNumber(column);
  const filled = missing === 'zero' ? `COALESCE(${value}, 0)` : value;
  return {
    [name]: selectValueIf(isMatch, aggregate === 'count' ? `0 * ${filled} + 1` : filled),
    ...(isMissingRejected(measure) && {
      [`${name}_is_missing`]: selectValueIf(`${isMatch} AND ${value} IS NULL`, '1'),
    }),
  };
}

const isInWindow = ({ from, to }: Measure) =>
  `${AGE} >= ${formatNumberLiteral(from)}${to === Infinity ? '' : ` AND ${AGE} < ${formatNumberLiteral(to)}`}`;
const countIf = (condition: string, value = '1') => `COUNT(${selectValueIf(condition, value)})`;

/** The condition that a unit's window has closed by each of `ends`, of which all but `AS_OF` may be null. */
function isWindowClosed({ value: { to } }: EventMetric, ends: readonly string[]): string {
  if (to === Infinity) return '1 = 1';
  return ends
    .map((end) => `${ENTRY} + ${formatNumberLiteral(to)} <= ${end === AS_OF ? end : `COALESCE(${end}, ${AS_OF})`}`)
    .join(' AND ');
}

/** Aggregates of a unit's events. The variables are null while the window is open. */
function aggregateMetric(metric: EventMetric, m: number, isClosed: string): Selection {
  const measures = listMeasures(metric, m);
  const [y, { to }] = [getMetricColumn(m, 'y'), metric.value];
  const covariates = listCovariates(metric).map((_, k) => getMetricColumn(m, `x${metric.before.length + k}`));
  const missingCounts = measures
    .filter(([, measure]) => isMissingRejected(measure))
    .map(([name, measure]) => countIf(isInWindow(measure), `${name}_is_missing`));
  return {
    ...Object.fromEntries([
      ...measures.map(([name, measure]) => [
        name,
        selectValueIf(
          isClosed,
          `COALESCE(${aggregateValue(measure.aggregate, selectValueIf(isInWindow(measure), name))}, 0)`,
        ),
      ]),
      ...covariates.map((name) => [name, selectValueIf(isClosed, name)]),
    ]),
    [getStatisticColumn('sum', m, 'early')]: countIf(`${AGE} < 0`, y),
    ...(to < Infinity && {
      [getStatisticColumn('sum', m, 'late')]: countIf(`${AGE} >= ${formatNumberLiteral(to)}`, y),
    }),
    ...(missingCounts.length > 0 && {
      [getStatisticColumn('sum', m, 'missing')]:
        `COALESCE(${[...missingCounts.map((count) => `NULLIF(${count}, 0)`), '0'].join(', ')})`,
    }),
  };
}

/** The variables of `listWindowHalfMetrics`. Without a window, the halves are those of the time up to `as_of`. */
function aggregateWindowHalves(metrics: readonly EventMetric[]): Selection {
  const m = metrics.findIndex(({ primary }) => primary);
  const { value: measure } = metrics[m];
  const y = getMetricColumn(m, 'y');
  const amount = measure.aggregate === 'any' ? `ABS(SIGN(${y}))` : y;
  const isLate =
    measure.to === Infinity ? `2 * ${TIME} >= ${ENTRY} + ${AS_OF}` : `${AGE} >= ${formatNumberLiteral(measure.to / 2)}`;
  const [early, late] = [`NOT (${isLate})`, isLate].map((isInHalf) =>
    selectValueIf(
      `${COLUMN.view} = ${VIEW.overall} AND ${isWindowClosed(metrics[m], [AS_OF])}`,
      `COALESCE(SUM(${selectValueIf(`${isInWindow(measure)} AND ${isInHalf}`, amount)}), 0)`,
    ),
  );
  return {
    [getMetricColumn(metrics.length, 'y')]: early,
    [getMetricColumn(metrics.length + 1, 'y')]: late,
    [getMetricColumn(metrics.length + 2, 'y')]: late,
    [getMetricColumn(metrics.length + 2, 'd')]: early,
  };
}

export function compileEvents(builder: QueryBuilder, warehouse: Warehouse, specification: EventsSpecification) {
  const { dialect } = warehouse;
  const { metrics, timeline, eventTime, timeZone } = specification;
  const { unit } = listKeyColumns(specification);
  const conditions = listConditions(specification);
  const [source, eventSource] = [new SourceReader(warehouse, 'exposures'), new SourceReader(warehouse, 'events')];
  const values: Selection = Object.assign(
    {},
    ...metrics.flatMap(listMeasures).map(([name, measure]) => readMeasure(eventSource, dialect, name, measure)),
  );
  const events = eventSource.select(builder, {
    ...eventSource.readIds(unit, specification.unit),
    [TIME]: eventSource.readTime(eventTime, timeZone),
    ...values,
    ...readConditions(eventSource, dialect, conditions),
    ...readTimeFormats(eventSource, eventTime),
    ...readNumericProfiles(eventSource, specification),
  });
  const days = countEventsByDay(builder, events, eventSource, specification.asOf);
  const asOf =
    specification.asOf === undefined
      ? selectEventsEnd(builder, days)
      : builder.add(
          { [AS_OF]: dialect.double(formatNumberLiteral(specification.asOf)) },
          builder.addIntegers('holdout_one', [1]).name,
        );

  const primary = metrics.find((metric) => metric.primary);
  const entries = expandViews(builder, selectEntries(builder, source, specification, asOf), specification, {
    time: ENTRY,
    lastTime: AS_OF,
    hasPrimary: primary && isWindowClosed(primary, [AS_OF]),
  });
  const isVisible = `${TIME} <= ${AS_OF}${timeline ? ` AND (${PERIOD_END} IS NULL OR ${TIME} < ${PERIOD_END})` : ''}`;
  const joined = builder.amend(
    entries,
    { ...selectColumns([TIME, ...Object.keys(values)]), [AGE]: selectValueIf(isVisible, `${TIME} - ${ENTRY}`) },
    ` LEFT JOIN ${events.name} ON ${formatJoinCondition(entries, events, unit)}`,
  );
  const ends = timeline ? [AS_OF, PERIOD_END] : [AS_OF];
  const halfMetrics = listWindowHalfMetrics(specification);
  const countEarly = (comparison: string) => countIf(`${AGE} < 0 AND ${AGE} ${comparison}`);
  const selection = {
    ...selectColumns(entries.columns),
    [STATISTIC.matchedCount]: `COUNT(${AGE})`,
    [STATISTIC.earlyByDay]: countEarly(`> ${-DAY}`),
    [STATISTIC.earlyByOffset]: countEarly(`>= ${-MAX_ZONE_OFFSET}`),
    [STATISTIC.earlyByTwoOffsets]: countEarly(`>= ${-2 * MAX_ZONE_OFFSET}`),
    ...Object.assign({}, ...metrics.map((metric, m) => aggregateMetric(metric, m, isWindowClosed(metric, ends)))),
    ...(halfMetrics.length > 0 && aggregateWindowHalves(metrics)),
  };
  const aggregated = builder.add(selection, joined.name, { groupBy: entries.columns });
  const units = applyCaps(builder, aggregated, [...metrics, ...halfMetrics], () => true);
  const parts = { days, ...(conditions.length > 0 && { levels: selectLevels(builder, events, conditions) }) };
  return { source, rows: units, units, parts };
}
