// Splits a parameter that may refer to several columns.

import { quoteValue } from '../../core/messages.ts';
import { findFirstDuplicate } from '../../core/names/distinct-names.ts';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { parseListValue } from '../columns/list-decoder.ts';
import { isArrayValue, type RawValues } from '../source.ts';
import type { ColumnSource, RoleSource, Table } from '../types.ts';

/** One source for each column of a parameter that holds a name, names, values, or one row of values per sample. */
export function splitColumns(parameter: string, source: ColumnSource, table: Table): ColumnSource[] {
  if (typeof source === 'string') return table.has(source) || !source.includes(',') ? [source] : source.split(',');
  if (isArrayValue(source[0])) return transposeRows(parameter, source, table.limits);
  if (table.columnNames.length === 0 || source.length === 0) return [source];
  // One known name is sufficient, so that a misspelled name in the same list is reported as an unknown column.
  const areAllStrings = source.length <= table.limits.columns.max && source.every((item) => typeof item === 'string');
  return areAllStrings && source.some((name) => table.has(name)) ? [...source] : [source];
}

/** `splitColumns` for numbers, where a single column of lists is also a matrix. */
export function splitMatrix(parameter: string, source: ColumnSource, table: Table): RoleSource[] {
  const sources = splitColumns(parameter, source, table);
  const [column] = sources;
  if (sources.length > 1 || typeof column !== 'string') return sources;
  const { length } = table.sample(column).map(parseListValue).find(isArrayValue) ?? [];
  assertWithinLimit(table.limits, 'columns', length, { parameter, hint: 'Send one row per sample.' });
  return length > 1 ? Array.from({ length }, (_, index) => ({ column, index, length })) : sources;
}

/** The columns of a composite label or id. Inline values are also strings, and may coincide with column names. */
export function splitKey(parameter: string, source: RoleSource, table: Table, rowCount?: number): RoleSource[] {
  if (typeof source !== 'string' && 'index' in source) return [source];
  const parts = splitColumns(parameter, source, table);
  if (typeof source === 'string') return parts.length > 1 ? parts.map((name) => String(name).trim()) : parts;
  if (typeof parts[0] !== 'string') return parts;
  const mayBeValues = parts.length === rowCount && !parts.every((name) => table.has(name as string));
  return mayBeValues || findFirstDuplicate(parts) >= 0 ? [source] : parts;
}

/** Converts rows of equal length to columns. */
export function transposeRows(
  parameter: string,
  rows: readonly unknown[],
  limits: Limits,
  width = (rows[0] as RawValues).length,
) {
  assertWithinLimit(limits, 'columns', width, { parameter, hint: 'Send one row per sample.' });
  const row = rows.findIndex((rawValues) => !isArrayValue(rawValues) || rawValues.length !== width || width === 0);
  if (row >= 0) {
    const rawValues = rows[row];
    const description = isArrayValue(rawValues) ? `has ${rawValues.length} values` : `is ${quoteValue(rawValues)}`;
    const detail = `Row ${row} of \`${parameter}\` ${description}. Every row must be a list of ${width || 'one or more'}.`;
    throw createValidationError('length_mismatch', detail, { parameter, row });
  }
  return Array.from({ length: width }, (_, j) => rows.map((rawValues) => (rawValues as RawValues)[j]));
}
