// The functions that aggregate a unit's rows or events into one value.

export const aggregates = ['sum', 'any', 'count', 'mean', 'max'] as const;
export type Aggregate = (typeof aggregates)[number];

/** Adds `count` rows of `value` to the aggregate of a unit's first `rowCount` rows. A mean accumulates as its sum. */
export function accumulateValue(
  aggregate: Aggregate,
  accumulated: number,
  rowCount: number,
  value: number,
  count: number,
): number {
  switch (aggregate) {
    case 'any':
      return value === 0 ? accumulated : 1;
    case 'max':
      return rowCount === 0 ? value : Math.max(accumulated, value);
    default:
      return accumulated + count * value;
  }
}
