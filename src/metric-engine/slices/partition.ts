// Rows divided by a column: slices, periods, folds and subsets.

import { DAY, HOUR } from '../../core/durations.ts';
import { createValidationError } from '../../core/problem.ts';
import { registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows, rankDistinct } from '../../math/sort.ts';
import { assertConsistentSpelling } from '../../table/labels.ts';
import { createKeyRole, createRole } from '../../table/roles.ts';
import type { ColumnSource, Label, LabelColumn, NumberColumn } from '../../table/types.ts';
import type { View } from '../view.ts';

const MISSING_SLICE = '(missing)';

export interface RowPartition {
  name: Label;
  rows: Int32Array;
}

/** The non-empty partitions, in label order. With `subset`, only those rows are partitioned. */
export function partitionRows(
  { codes, levels }: LabelColumn,
  parameter: string,
  limits: Limits,
  subset?: Int32Array,
): RowPartition[] {
  const hint = parameter === 'by' ? 'Use a coarser column, or a longer `period` for times.' : 'Use a coarser column.';
  assertWithinLimit(limits, 'slices', levels.length, { parameter, hint });
  assertConsistentSpelling(levels, parameter, 'Spell them alike.');
  const { rows, starts } = bucketRows(subset ? gatherRows(codes, subset) : codes, levels.length);
  const sourceRows = subset ? gatherRows(subset, rows) : rows;
  return levels
    .map((name, code) => ({ name, rows: sourceRows.subarray(starts[code], starts[code + 1]) }))
    .filter((part) => part.rows.length > 0);
}

/** The number of rows that a partition represents, including `count`. */
export const countPartitionRows = ({ design: { count } }: View, { rows }: RowPartition) =>
  count ? rows.reduce((total, row) => total + count[row], 0) : rows.length;

export const periods = ['hour', 'day', 'week', 'month'] as const;
export type Period = (typeof periods)[number];

/** 1970 began on a Thursday. */
const FIRST_MONDAY = 4 * DAY;

const formatIsoTime = (time: number) => new Date(time).toISOString();
const formatIsoDate = (time: number) => formatIsoTime(time).split('T')[0];

const PERIODS: Record<Period, { length: number; origin: number; name(start: number): string }> = {
  hour: { length: HOUR, origin: 0, name: (start) => formatIsoTime(start).replace(':00.000Z', 'Z') },
  day: { length: DAY, origin: 0, name: formatIsoDate },
  week: { length: 7 * DAY, origin: FIRST_MONDAY, name: formatIsoDate },
  // Days of one month share their name, and merge by it.
  month: { length: DAY, origin: 0, name: (start) => formatIsoDate(start).slice(0, -3) },
};

/** Names each time by the start of its period in UTC. Weeks start on Monday, and a missing time has the code -1. */
function labelPeriods(times: Float64Array, period: Period): LabelColumn {
  const { length, origin, name } = PERIODS[period];
  // A missing time borrows a present one while the periods are ranked.
  const presentTime = times.find((time) => !Number.isNaN(time)) ?? 0;
  const getPeriodIndex = (time: number) => Math.floor(((Number.isNaN(time) ? presentTime : time) - origin) / length);
  const { codes, levels: periodIndices } = runInArena(() => rankDistinct(registerBuffer(times.map(getPeriodIndex))));
  const levels: string[] = [];
  const codeOfStep = Int32Array.from(periodIndices, (step) => {
    const label = name(origin + step * length);
    return label === levels.at(-1) ? levels.length - 1 : levels.push(label) - 1;
  });
  for (let row = 0; row < codes.length; row++) codes[row] = Number.isNaN(times[row]) ? -1 : codeOfStep[codes[row]];
  return { kind: 'label', codes, levels };
}

/** The role of a column that slices rows, as labels or by period. Its missing values neither refuse nor drop a row. */
export function createSliceRole(by: ColumnSource | undefined, period: Period | undefined) {
  if (by === undefined && period) {
    throw createValidationError('unused_parameter', '`period` divides the times in `by`. Name that column too.', {
      parameter: 'by',
    });
  }
  return period ? createRole('by', by, 'time', true) : createKeyRole('by', by, 'label', true);
}

/** Rows without a value form the last slice. */
export function toSliceLabels(column: LabelColumn | NumberColumn, period: Period | undefined): LabelColumn {
  const labels = column.kind === 'number' ? labelPeriods(column.values, period ?? 'day') : column;
  if (!labels.codes.includes(-1)) return labels;
  const levels = labels.levels.includes(MISSING_SLICE) ? labels.levels : [...labels.levels, MISSING_SLICE];
  const missingCode = levels.indexOf(MISSING_SLICE);
  return { ...labels, levels, codes: registerBuffer(labels.codes.map((code) => (code < 0 ? missingCode : code))) };
}
