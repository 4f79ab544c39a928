// Splits that hold out the latest rows: they need the rows in order of time, and never cut one time in two.

import type { Context } from '../../core/context.ts';
import { formatList, quoteValue } from '../../core/messages.ts';
import { createAmbiguityError, createConflictError } from '../../core/problem.ts';
import { createTrainingSet } from '../../learners/types.ts';
import { createRange, gatherRows } from '../../math/arrays.ts';
import type { EncodedColumn } from '../../math/codes.ts';
import { bucketRows, rankDistinct } from '../../math/sort.ts';
import { findTimeColumns } from '../../table/period-codes.ts';
import { createRole } from '../../table/roles.ts';
import type { ColumnSource, LabelColumn, NumberColumn, Table } from '../../table/types.ts';
import type { SplitPlan, Splitter } from './types.ts';

type TimeChoice = ColumnSource | false | undefined;

/** `time`, or else the table's dates, which show whether position can stand for time. */
export function createTimeRoles({ split, shuffle }: SplitPlan, time: TimeChoice, table: Table) {
  const holdsOutLatest = split === 'time_series' || (split === 'holdout' && !shuffle);
  if (!holdsOutLatest && time !== undefined) {
    throw createConflictError(
      'time',
      '`time` is for the `time_series` split, or `holdout` with `shuffle: false`. Choose one of those.',
    );
  }
  if (!holdsOutLatest || time === false) return [];
  return time === undefined
    ? findTimeColumns(table).map((name) => createRole('time', name, 'order', true))
    : [createRole('time', time, 'order')];
}

function isAscending({ values }: NumberColumn): boolean {
  let latest = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < latest) return false;
    if (value > latest) latest = value;
  }
  return true;
}

/** The rows from earliest to latest, with their times; nothing where rows are split as they come. */
export function resolveTimeOrder(time: TimeChoice, columns: NumberColumn[], table: Table, { assumed }: Context) {
  if (columns.length === 0) return undefined;
  if (time === undefined) {
    const dates = findTimeColumns(table);
    const inOrder = dates.find((_, i) => isAscending(columns[i]));
    if (inOrder === undefined) {
      const detail = `The rows are not in the order of ${formatList(dates)}, so a split by position would train on the future. Set \`time\` to ${quoteValue(dates[0])}, or to false if the rows' own order is the right one.`;
      throw createAmbiguityError('time_required', detail, { parameter: 'time' }, [...dates, false]);
    }
    assumed.add('time', false, `The rows are in the order of ${quoteValue(inOrder)}, so they are split by position.`);
    return undefined;
  }
  const { codes, levels } = rankDistinct(columns[0].values);
  const { rows } = bucketRows(codes, levels.length);
  return { rows, times: { codes: gatherRows(codes, rows), size: levels.length } };
}

export const reorderColumn = <Kind extends NumberColumn | LabelColumn>(column: Kind, rows: Int32Array): Kind =>
  column.kind === 'number'
    ? { ...column, values: gatherRows(column.values, rows) }
    : { ...column, codes: gatherRows(column.codes, rows) };

/** Converts a splitter over distinct times into a splitter over their rows. */
export function expandTimeSplitter(splitter: Splitter, { codes, size }: EncodedColumn): Splitter {
  const { starts } = bucketRows(codes, size);
  const listRows = (times: Int32Array) => createRange(starts[times[0]], starts[times[times.length - 1] + 1]);
  return {
    ...splitter,
    trainRows: (splitter.trainRows * codes.length) / size,
    testRows: (splitter.testRows * codes.length) / size,
    *splits() {
      for (const { train, test, validation, ...location } of splitter.splits()) {
        const subsets = {
          train: createTrainingSet(listRows(train.rows())),
          test: listRows(test),
          validation: validation && listRows(validation),
        };
        yield { ...location, ...subsets };
      }
    },
  };
}
