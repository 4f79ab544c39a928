// Repeats each row once for each population that it belongs to, so that one chain of steps computes them all.

import { PERIODS } from '../../ab/input/entry-times.ts';
import {
  COLUMN,
  listKeyColumns,
  MAX_PERIOD_COUNT,
  type ReducibleSpecification,
  VIEW,
} from '../../ab/input/pre-aggregated/columns.ts';
import { DAY } from '../../core/durations.ts';
import { type QueryBuilder, type Step, selectColumns } from '../query-builder.ts';
import { ENTRY, IS_INCLUDED, selectValueIf } from './grouping.ts';

/** A period includes the times before this one. It is null in the other views. */
export const PERIOD_END = 'holdout_period_end';
const [INDEX, MIDPOINT] = ['holdout_index', 'holdout_midpoint'];

/** Expressions of the step's columns that a timeline needs. */
export interface TimelineColumns {
  /** The time from which a row is included. */
  time: string;
  /** The timeline ends at its maximum. */
  lastTime: string;
  /** The condition that a row has a value of the primary metric; undefined without a primary. */
  hasPrimary?: string;
}

/** One row for each view, with the end of its period and the midpoint of the entry times. */
function listTimelineViews(
  builder: QueryBuilder,
  step: Step,
  views: number[],
  periodLength: number,
  columns: TimelineColumns,
): Step {
  const { time, lastTime, hasPrimary = '1 = 0' } = columns;
  const [firstEntry, lastEntry] = ['MIN', 'MAX'].map((name) => `${name}(${selectValueIf(hasPrimary, ENTRY)})`);
  const bounds = builder.add(
    {
      holdout_start: `${DAY} * FLOOR(MIN(${time}) / ${DAY})`,
      holdout_last: `MAX(${lastTime})`,
      [MIDPOINT]: selectValueIf(`${firstEntry} < ${lastEntry}`, `(${firstEntry} + ${lastEntry}) / 2`),
    },
    step.name,
    { where: IS_INCLUDED },
  );
  const base = Math.ceil(Math.sqrt(VIEW.firstPeriod + MAX_PERIOD_COUNT));
  const digits = ['holdout_high', 'holdout_low'].map((name) => builder.addIntegers(name, [...Array(base).keys()]).name);
  const indices = builder.add({ [INDEX]: `${base} * holdout_high + holdout_low` }, digits.join(' CROSS JOIN '));
  const lastPeriod = `FLOOR((holdout_last - holdout_start) / ${periodLength})`;
  const isPeriod = `${INDEX} >= ${VIEW.firstPeriod}`;
  const periodCount = builder.dialect.double(`${INDEX} - ${VIEW.firstPeriod - 1}`);
  const conditions = [
    `${INDEX} IN (${views.join(', ')})`,
    `${INDEX} = ${VIEW.entryHalves} AND ${MIDPOINT} IS NOT NULL`,
    `${isPeriod} AND ${INDEX} - ${VIEW.firstPeriod} <= ${lastPeriod} AND ${lastPeriod} < ${MAX_PERIOD_COUNT}`,
  ];
  return builder.add(
    {
      [COLUMN.view]: INDEX,
      [PERIOD_END]: selectValueIf(isPeriod, `holdout_start + ${periodLength} * ${periodCount}`),
      ...selectColumns([MIDPOINT]),
    },
    `${indices.name} CROSS JOIN ${bounds.name}`,
    { where: conditions.join(' OR ') },
  );
}

/** Adds `COLUMN.view`, and for a timeline `PERIOD_END` and `COLUMN.half`. Segments are null outside their view. */
export function expandViews(
  builder: QueryBuilder,
  step: Step,
  specification: ReducibleSpecification,
  columns: TimelineColumns,
): Step {
  const { timeline } = specification;
  const { by } = listKeyColumns(specification);
  const { view } = COLUMN;
  const views = by.length > 0 ? [VIEW.overall, VIEW.segments] : [VIEW.overall];
  const segments = Object.fromEntries(by.map((name) => [name, selectValueIf(`${view} = ${VIEW.segments}`, name)]));
  const selection = { ...selectColumns([...step.columns, view]), ...segments };
  if (!timeline) {
    if (by.length === 0) return builder.amend(step, { [view]: `${VIEW.overall}` });
    return builder.add(selection, `${step.name} CROSS JOIN ${builder.addIntegers(view, views).name}`, { large: true });
  }
  const table = listTimelineViews(builder, step, views, PERIODS[timeline], columns);
  const isHalves = `${view} = ${VIEW.entryHalves}`;
  const isMember = `${isHalves} AND ${columns.hasPrimary ?? '1 = 0'} OR ${columns.time} < ${PERIOD_END}`;
  return builder.add(
    {
      ...selection,
      ...selectColumns([PERIOD_END]),
      [COLUMN.half]: `CASE WHEN ${isHalves} AND ${ENTRY} > ${MIDPOINT} THEN 1 ELSE 0 END`,
    },
    `${step.name} CROSS JOIN ${table.name}`,
    { where: `${view} <= ${VIEW.segments} OR ${IS_INCLUDED} AND (${isMember})`, large: true },
  );
}
