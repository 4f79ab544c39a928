// Finds the column of times from its values, where the request does not name it.
import type { Context } from '../../core/context.ts';
import { DAY } from '../../core/durations.ts';
import { formatList } from '../../core/messages.ts';
import { createAmbiguityError } from '../../core/problem.ts';
import { normalizeValue } from '../../diagnostics/profiling/id-column.ts';
import { parseNumericTime } from '../../table/columns/parsing/dates.ts';
import type { Table } from '../../table/types.ts';

const [EARLIEST_TIME, LATEST_TIME] = [Date.UTC(2005, 0, 1), Date.UTC(2100, 0, 1)];
/** Ten-digit ids also parse as epoch times, but span decades. */
const MAX_TIME_SPAN = 2 * 365 * DAY;
/** Smaller numbers, such as spreadsheet serial dates, are indistinguishable from quantities. */
const MIN_NUMERIC_TIME = 1e7;

/** Whether the values are epoch times, or dates written 20260403, within the span of a test. */
function isNumericTimeSample(values: readonly unknown[]): boolean {
  const numbers = values.flatMap((value) => normalizeValue(value) ?? []).map(Number);
  const times = numbers.map((value) => (value >= MIN_NUMERIC_TIME ? parseNumericTime(value) : NaN));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  return times.length > 0 && first >= EARLIEST_TIME && last < LATEST_TIME && last - first <= MAX_TIME_SPAN;
}

/** The columns among `names` whose first values are times: dates first, then numbers. */
export function listTimeColumns(
  table: Pick<Table, 'columnNames' | 'sample' | 'findDateColumns'>,
  names = table.columnNames,
): string[] {
  const dates = table.findDateColumns().filter((name) => names.includes(name));
  const isUnique = (name: string) => table.columnNames.indexOf(name) === table.columnNames.lastIndexOf(name);
  return [...dates, ...names.filter((name) => isUnique(name) && isNumericTimeSample(table.sample(name)))];
}

/** The column called `time`, or else the only one among `names` that holds times. */
export function resolveTimeColumn(
  table: Table,
  names: readonly string[],
  parameter: string,
  description: string,
  { assumed }: Context,
): string {
  if (table.has('time')) return 'time';
  const candidates = listTimeColumns(table, names);
  if (candidates.length === 1) {
    assumed.add(parameter, candidates[0], 'It is the one column that holds times.');
    return candidates[0];
  }
  const choices = candidates.length > 0 ? candidates : table.columnNames;
  const detail = `Set \`${parameter}\` to the column that holds ${description}: one of ${formatList(choices)}.`;
  throw createAmbiguityError('missing_parameter', detail, { parameter }, choices);
}
