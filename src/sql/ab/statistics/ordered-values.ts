// The distinct values of several variables in order, from one scan. Caps and quantiles are computed from them.
import { COLUMN } from '../../../ab/input/pre-aggregated/columns.ts';
import { formatPartitionBy, type QueryBuilder, type Step, selectColumns } from '../../query-builder.ts';
import { countRows, filterColumns, IS_INCLUDED, repeatRows, SLOT, selectByKey, WEIGHT } from '../grouping.ts';

const { value: VALUE, n: N } = COLUMN;
export const [RUNNING_COUNT, TOTAL_COUNT] = ['holdout_running', 'holdout_total'];

/** One row for each included row and each of `values`, by slot, that is not null there. */
export function unpivotValues(
  builder: QueryBuilder,
  step: Step,
  values: ReadonlyMap<number, string>,
  keys: readonly string[],
): Step {
  const value = selectByKey(SLOT, values);
  return builder.add(
    { ...selectColumns([...keys, SLOT, ...filterColumns(step, [WEIGHT])]), [VALUE]: value },
    repeatRows(builder, step, SLOT, [...values.keys()]),
    { where: `${IS_INCLUDED} AND ${value} IS NOT NULL`, large: true },
  );
}

/** Each distinct value of a group of `keys`, with its count and the count up to it. */
export function rankValues(builder: QueryBuilder, values: Step, keys: readonly string[]): Step {
  const sumCounts = (order: string) => `SUM(${countRows(values)}) OVER (${formatPartitionBy(keys)}${order})`;
  const selection = {
    ...selectColumns([...keys, VALUE]),
    [N]: countRows(values),
    [RUNNING_COUNT]: sumCounts(` ORDER BY ${VALUE} ROWS UNBOUNDED PRECEDING`),
    [TOTAL_COUNT]: sumCounts(''),
  };
  return builder.add(selection, values.name, { groupBy: [...keys, VALUE] });
}

/** An aggregate of the rows of `rankValues`, or with `window` a window function. It interpolates as NumPy does. */
export function interpolateQuantile(level: string, window = ''): string {
  const rank = `${level} * (${TOTAL_COUNT} - 1)`;
  const [low, high] = ['FLOOR', 'CEIL'].map(
    (round) => `MIN(CASE WHEN ${RUNNING_COUNT} > ${round}(${rank}) THEN ${VALUE} END)${window}`,
  );
  return `${low} + (${high} - ${low}) * MIN(${rank} - FLOOR(${rank}))${window}`;
}
