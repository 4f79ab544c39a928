// The intermediate columns of an A/B query, and helpers for the steps that group by them.

import { COLUMN, STATUS } from '../../ab/input/pre-aggregated/columns.ts';
import type { Aggregate } from '../../ab/specification/aggregates.ts';
import type { QueryBuilder, Selection, Step } from '../query-builder.ts';

/** How many identical rows a row stands for. */
export const WEIGHT = 'holdout_weight';
export const TIME = 'holdout_time';
/** The time of the unit's first row or exposure. */
export const ENTRY = 'holdout_entry';
/** The index of one of several variables that share a step. */
export const SLOT = 'holdout_slot';

export const IS_INCLUDED = `${COLUMN.status} = ${STATUS.included}`;

export const applyWeight = (value: string, step: Step) =>
  step.columns.includes(WEIGHT) ? `${WEIGHT} * ${value}` : value;
export const countRows = (step: Step) => (step.columns.includes(WEIGHT) ? `SUM(${WEIGHT})` : 'COUNT(*)');
export const selectValueIf = (condition: string, value: string) => `CASE WHEN ${condition} THEN ${value} END`;
export const filterColumns = (step: Step, names: readonly string[]) =>
  names.filter((name) => step.columns.includes(name));

/** Aggregates each column of `step` that `getStatisticColumn` named. */
export function aggregateStatistics(step: Step): Selection {
  return Object.fromEntries(
    step.columns.flatMap((name) => {
      const aggregate = /^holdout_(sum|min|max)_/.exec(name)?.[1];
      return aggregate ? [[name, `${aggregate.toUpperCase()}(${name})`]] : [];
    }),
  );
}

/** `value` is null for a row that does not count. `computeSum` adds a term over the rows, with their weights. */
export function aggregateValue(
  aggregate: Aggregate,
  value: string,
  computeSum = (term: string) => `SUM(${term})`,
): string {
  if (aggregate === 'max') return `MAX(${value})`;
  if (aggregate === 'any') return `MAX(ABS(SIGN(${value})))`;
  return aggregate === 'mean' ? `${computeSum(value)} / ${computeSum(`(0 * ${value} + 1)`)}` : computeSum(value);
}

/** One of `values` by the key in `column`. */
export function selectByKey(column: string, values: Iterable<readonly [key: number, value: string]>): string {
  return `CASE ${column} ${Array.from(values, ([key, value]) => `WHEN ${key} THEN ${value}`).join(' ')} END`;
}

/**
 * A FROM clause that repeats each row of `step` once for each of `keys`, which the new `column` holds. Several
 * computations then share one scan, where Trino would scan the table again for each reference to `step`.
 */
export const repeatRows = (builder: QueryBuilder, step: Step, column: string, keys: readonly number[]) =>
  `${step.name} CROSS JOIN ${builder.addIntegers(column, keys).name}`;
