import { expect, test } from 'vitest';
import { CostBudget } from '../../../src/core/resources/cost-budget.ts';
import { assertWithinLimit, createLimitError, limits, unlimited } from '../../../src/core/resources/limits.ts';
import { MemoryBudget } from '../../../src/core/resources/memory-budget.ts';

test('a value equal to the maximum is accepted, and any value if limits are disabled', () => {
  expect(() => assertWithinLimit(limits, 'variants', limits.variants.max)).not.toThrow();
  expect(() => assertWithinLimit(unlimited, 'variants', 1e9)).not.toThrow();
});

test('the error gives the parameter, the actual value, the limit, its maximum and the default hint', () => {
  const detail = 'The number of key columns in `group`, 11, exceeds the limit `key_columns` (10). Name fewer columns.';
  expect(() => assertWithinLimit(limits, 'keyColumns', 11, 'group')).toThrow(
    expect.objectContaining({ cause: 'too_large', code: 'too_many_columns', errors: [{ parameter: 'group', detail }] }),
  );
});

test('overrides replace the defaults and are not part of the location', () => {
  const location = { parameter: 'y_true', column: 'label', row: 3 };
  const detail =
    'The number of characters in row 3 of `y_true` (column "label"), 1,200, exceeds the limit `cell_length` (1,000). Shorten it.';
  const error = createLimitError('cellLength', 1200, 1000, { ...location, code: 'row_too_long', hint: 'Shorten it.' });
  expect([error.code, error.errors]).toEqual(['row_too_long', [{ ...location, detail }]]);
  expect(createLimitError('cellLength', 1200, 1000, { hint: 'Shorten it.' }).errors).toEqual([]);
});

test('the cost and memory budgets report their totals in the same form', () => {
  const budget = new CostBudget(1000);
  budget.spend(1000, 'Send fewer rows.');
  expect(() => budget.spend(1400, 'Lower `n_resamples`.')).toThrow(
    'The estimated cost, 2,400, exceeds the limit `steps` (1,000). Lower `n_resamples`.',
  );
  expect(() => new MemoryBudget(1000).add(new ArrayBuffer(2048))).toThrow(
    'The memory use in bytes, 2,048, exceeds the limit `memory_bytes` (1,000).',
  );
});
