// The columns that say how rows were sampled, and the checks on them.

import type { Code } from '../../core/codes.ts';
import { createTooLargeError, createValidationError, type ErrorLocation } from '../../core/problem.ts';
import { type EncodedColumn, getConstantByCode } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';
import { type SamplingDesign, sumWeights } from '../../statistics/resampling/sampling-design.ts';
import { createKeyRole, createRole, type RowLocator } from '../../table/roles.ts';
import type { ColumnSource, Columns } from '../../table/types.ts';

/** Beyond this the draws of a bootstrap lose their exactness. */
const MAX_TOTAL_COUNT = 1e12;

export interface DesignRequest {
  sample_weight?: ColumnSource;
  count?: ColumnSource;
  group?: ColumnSource;
  independent_rows?: boolean;
  /** The rows are bins that an engine merged, and it has profiled the original rows. */
  cells?: boolean;
}

export const createDesignRoles = ({ sample_weight, count, group }: DesignRequest) => ({
  weight: createRole('sample_weight', sample_weight, 'number'),
  count: count === undefined ? undefined : { ...createRole('count', count, 'number'), counts: true },
  group: createKeyRole('group', group, 'id'),
});

type DesignRoles = ReturnType<typeof createDesignRoles>;

export function assertAllValues(
  values: Float64Array | undefined,
  isValid: (value: number) => boolean,
  code: Code<'invalid'>,
  rule: string,
  locateRow: (row: number) => ErrorLocation,
): void {
  if (!values) return;
  let row = 0;
  while (row < values.length && isValid(values[row])) row++;
  if (row === values.length) return;
  const location = locateRow(row);
  throw createValidationError(
    code,
    `\`${location.parameter}\` is ${values[row]} in row ${location.row}. It must be ${rule}.`,
    location,
  );
}

/** Refuses a column that changes within a query or a group. */
export function assertConstantWithin(
  unit: EncodedColumn,
  values: Int32Array | Float64Array | undefined,
  rule: string,
  locateRow: (row: number) => ErrorLocation,
): void {
  const row = values && getConstantByCode(unit, values);
  if (typeof row !== 'number') return;
  const location = locateRow(row);
  throw createValidationError(
    'not_nested',
    `\`${location.parameter}\` changes in row ${location.row}. ${rule}`,
    location,
  );
}

export function buildDesign(
  rows: number,
  roles: DesignRoles,
  columns: Columns<DesignRoles>,
  locate: RowLocator,
): SamplingDesign {
  const design = { rows, weight: columns.weight?.values, count: columns.count?.values, group: columns.group };
  const isCount = (value: number) => value >= 0 && Number.isInteger(value);
  assertAllValues(
    design.weight,
    (value) => value >= 0,
    'invalid_weight',
    '0 or more',
    (row) => locate(roles.weight, row),
  );
  const rule = 'a whole number, 0 or more; fractions belong in `sample_weight`';
  assertAllValues(design.count, isCount, 'invalid_count', rule, (row) => locate(roles.count, row));
  if (design.count && sum(design.count) > MAX_TOTAL_COUNT) {
    const detail = '`count` adds up to more than 10^12 rows. If it holds amounts, send it as `sample_weight`.';
    throw createTooLargeError('too_many_rows', detail, locate(roles.count));
  }
  const total = sumWeights(design);
  if (!(total > 1e-100 && total < 1e100)) {
    const detail =
      total === 0
        ? 'Every row has a weight or count of 0. Give some row more.'
        : 'The weights are too extreme to add up. Scale them to lie near 1.';
    throw createValidationError('invalid_weight', detail, locate(roles.weight ?? roles.count));
  }
  return design;
}
