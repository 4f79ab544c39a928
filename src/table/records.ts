import { quoteValue } from '../core/messages.ts';
import { findFirstDuplicate } from '../core/names/distinct-names.ts';
import { createValidationError } from '../core/problem.ts';
import { assertWithinLimit, type Limits } from '../core/resources/limits.ts';
import { ColumnLocation } from './columns/decoder.ts';
import { formatIsoTimestamp } from './columns/parsing/dates.ts';
import { POINT, parsePlainNumber } from './columns/parsing/plain-number.ts';
import { isNumericCode } from './labels.ts';
import type { TableSource, ValueFormat } from './source.ts';
import type { JsonScalar, RawTable } from './types.ts';

/** Reads every value of a table as a JSON scalar, for operations that return the table. */
export async function readRecords(source: TableSource, valueFormat: ValueFormat, limits: Limits): Promise<RawTable> {
  const names = [...source.columnNames];
  const duplicateIndex = findFirstDuplicate(names);
  if (duplicateIndex >= 0) {
    throw createValidationError(
      'ambiguous_column',
      `Several columns are named ${quoteValue(names[duplicateIndex])}. Rename all but one.`,
    );
  }
  const columns = names.map((): JsonScalar[] => []);
  let n = 0;
  let textBytes = 0;
  assertWithinLimit(limits, 'returnedCells', (source.rowCount ?? 0) * names.length);
  for await (const chunk of source.chunks([...names.keys()])) {
    for (const [j, rawValues] of chunk.columns.entries()) {
      const location = new ColumnLocation('data', names[j]);
      for (let i = 0; i < chunk.n; i++) {
        const value = toJsonScalar(rawValues[i], location, n + i);
        if (typeof value === 'string') textBytes += value.length;
        columns[j].push(value);
      }
      assertWithinLimit(limits, 'returnedCells', (n + chunk.n) * names.length);
      assertWithinLimit(limits, 'returnedBytes', textBytes);
    }
    n += chunk.n;
  }
  source.close?.();
  if (n === 0)
    throw createValidationError('no_rows', 'The table has no rows. Send at least one.', { parameter: 'data' });
  return {
    n,
    names,
    columns: valueFormat.delimiter
      ? columns.map((rawValues) => inferColumnType(rawValues as string[], valueFormat))
      : columns,
  };
}

function toJsonScalar(rawValue: unknown, location: ColumnLocation, row: number): JsonScalar {
  if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return null;
  if (typeof rawValue === 'string' || typeof rawValue === 'boolean') return rawValue;
  if (typeof rawValue === 'bigint') return Number.isSafeInteger(Number(rawValue)) ? Number(rawValue) : String(rawValue);
  if (typeof rawValue === 'number' && Number.isFinite(rawValue)) return rawValue;
  if (rawValue instanceof Date) return Number.isNaN(rawValue.getTime()) ? null : formatIsoTimestamp(rawValue);
  throw location.createError(
    'invalid_cell',
    row,
    `is ${quoteValue(rawValue)}. Each value must be one finite number, string or boolean.`,
  );
}

/** Converts a CSV column to numbers if every value is a plain number; otherwise keeps the text. */
function inferColumnType(texts: string[], { decimal, delimiter }: ValueFormat): JsonScalar[] {
  const usesDecimalComma = decimal ? decimal === ',' : delimiter === ';';
  const numbers = new Array<number | null>(texts.length);
  for (let row = 0; row < texts.length; row++) {
    const numeral = (usesDecimalComma ? texts[row].replace(',', '.') : texts[row]).trim();
    const value = numeral === '' ? null : parsePlainNumber(numeral, POINT);
    const hasThousandsSeparator = usesDecimalComma && /\.\d{3}$/.test(texts[row]);
    if (
      value !== null &&
      (Number.isNaN(value) || hasThousandsSeparator || numeral.endsWith('%') || isNumericCode(numeral, value))
    ) {
      return texts.map((text) => (text.trim() === '' ? null : text));
    }
    numbers[row] = value;
  }
  return numbers;
}
