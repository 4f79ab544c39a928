// A table with one summary in each row, as a warehouse or an analytics tool exports it.
import type { Code } from '../../../core/codes.ts';
import type { Context } from '../../../core/context.ts';
import { formatList } from '../../../core/messages.ts';
import { matchesName, PERIOD_NAMES } from '../../../core/names/known-names.ts';
import {
  createAmbiguityError,
  createConflictError,
  createMissingParameterError,
  createValidationError,
} from '../../../core/problem.ts';
import { gatherRows } from '../../../math/arrays.ts';
import { bucketRows } from '../../../math/sort.ts';
import { listUnreadColumns } from '../../../table/lookup/column-names.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { ColumnSource, LabelColumn, Table } from '../../../table/types.ts';
import { getColumnName } from '../../experiment.ts';
import { toVariants, type Variants } from '../../variants.ts';
import { fillMissingSegment } from '../missing-segment.ts';
import { type SummaryNumbers, summaryNumbers } from './moments.ts';

const NUMBERS = ['sum', 'sum_squares', ...summaryNumbers] as const;
export const summaryFields = ['metric', 'segment', 'n', ...NUMBERS] as const;
export type SummaryField = (typeof summaryFields)[number];

/** Each field is in the column of its own name, unless the parameter of that name says otherwise. */
export interface SummarySources extends Partial<Record<SummaryField, string>> {
  variant: ColumnSource;
  by?: ColumnSource;
  stratify?: ColumnSource;
  time?: string;
  timeline?: unknown;
  cumulative?: boolean;
  merge?: boolean;
  total_segment?: string | number | boolean;
  expected_split?: object;
  date_order?: 'dmy' | 'mdy';
}

export interface SummaryKey extends LabelColumn {
  name: string;
}

export interface SummaryTable {
  /** The parameter that holds them. */
  parameter: string;
  n: number;
  variants: Variants;
  variant: SummaryKey;
  metric?: SummaryKey;
  segment?: SummaryKey;
  stratum?: SummaryKey;
  time?: SummaryKey;
  /** `values` are hashes of the column's values. */
  unread: { name: string; values: Float64Array; isTime: boolean }[];
  /** Missing values are moments that do not apply. */
  getNumbers(row: number): SummaryNumbers;
}

/** Groups `rows` by their code, from 0 to `size` - 1, preserving their order. */
export function groupRowsByCode(rows: Int32Array, codes: Int32Array, sizeColumn: number): Int32Array[] {
  const { rows: order, starts } = bucketRows(codes, sizeColumn);
  const sorted = gatherRows(rows, order);
  return Array.from({ length: sizeColumn }, (_, code) => sorted.subarray(starts[code], starts[code + 1]));
}

export const groupRowsByLevel = (rows: Int32Array, { codes, levels }: SummaryKey) =>
  groupRowsByCode(rows, gatherRows(codes, rows), levels.length);

type Sums = SummaryNumbers & { sum?: number; sum_squares?: number };

/** Converts `sum` and `sum_squares` to a mean and a variance. */
function convertSumsToMoments(
  { sum, sum_squares: squares, ...numbers }: Sums,
  parameter: string,
  row: number,
): SummaryNumbers {
  const createError = (code: Code<'invalid'>, message: string) =>
    createValidationError(code, `Summary ${row} ${message}`, { parameter, row });
  const { n, mean, sd, variance, successes } = numbers;
  if (sum === undefined && squares === undefined) return numbers;
  if (
    (successes ?? (sum === undefined ? undefined : mean) ?? (squares === undefined ? undefined : (sd ?? variance))) !==
    undefined
  ) {
    throw createError('conflicting_parameters', 'has both sums and the equivalent moments. Send one or the other.');
  }
  if (n === 0) return numbers;
  const average = sum === undefined ? mean : sum / n;
  if (squares === undefined || average === undefined) return { ...numbers, mean: average };
  const centered = squares - n * average * average;
  // Doubles have 16 digits, and those left after cancellation must still give the variance to 0.1%.
  if (centered === 0 || (n === 1 && centered > -1e-9 * squares)) return { ...numbers, mean: average, variance: 0 };
  if (centered > 1e-12 * squares) return { ...numbers, mean: average, variance: centered / (n - 1) };
  const message = `has a \`sum_squares\` that ${centered < -1e-12 * squares ? 'is less than' : 'is within rounding error of'} \`sum\` squared over \`n\`. Square each unit's value before summing, or send \`mean\` and \`sd\`.`;
  throw createError('impossible_summary', message);
}

const MAX_UNREAD_COLUMNS = 20;

export async function readSummaryTable(
  table: Table,
  sources: SummarySources,
  parameter: string,
  { assumed }: Context,
): Promise<SummaryTable> {
  if (sources.by !== undefined && sources.segment !== undefined) {
    throw createConflictError('segment', '`by` and `segment` both name the column of segments. Give one.');
  }
  const usedColumns = [sources.variant, sources.by, sources.time, ...summaryFields.map((field) => sources[field])];
  const getSource = <Field extends SummaryField | 'time'>(field: Field) =>
    sources[field] ?? (table.has(field) && !usedColumns.includes(field) ? field : undefined);
  const getErrorParameter = (field: SummaryField) => (sources[field] === undefined ? parameter : field);
  const sizeColumn = getSource('n');
  if (sizeColumn === undefined) {
    const detail = `Set \`n\` to the column that counts each summary's units, and likewise \`successes\`, or \`mean\` and \`sd\`. The table has ${formatList(table.columnNames)}.`;
    throw createAmbiguityError('missing_parameter', detail, { parameter: 'n' }, table.columnNames);
  }
  const present = NUMBERS.filter((field) => getSource(field) !== undefined);
  const namedRoles = {
    variant: createRole('variant', sources.variant, 'label'),
    metric: createRole(getErrorParameter('metric'), getSource('metric'), 'label', true),
    segment: sources.by
      ? createKeyRole('by', sources.by, 'label', true)
      : createRole(getErrorParameter('segment'), getSource('segment'), 'label', true),
    stratum: createKeyRole('stratify', sources.stratify === 'segment' ? undefined : sources.stratify, 'label'),
    time: createRole('time', getSource('time'), 'label'),
    n: createRole(getErrorParameter('n'), sizeColumn, 'number'),
    numbers: present.map((field) => createRole(getErrorParameter(field), getSource(field) as string, 'number', true)),
  };
  let others = listUnreadColumns(table.columnNames, namedRoles);
  const dated = table.findDateColumns();
  const dates = others.filter((name) => dated.includes(name) || matchesName(name, PERIOD_NAMES));
  if (!namedRoles.time && (sources.cumulative ?? sources.timeline) !== undefined && dates.length === 1) {
    assumed.add('time', dates[0], 'It is the one column that looks like a date.');
    namedRoles.time = createRole('time', dates[0], 'label');
    others = others.filter((name) => name !== dates[0]);
  }
  const unread = others.slice(0, MAX_UNREAD_COLUMNS);
  const roles = { ...namedRoles, unread: unread.map((name) => createRole(parameter, name, 'hash', true)) };
  const { n, columns } = await table.read(roles, { allowTotalRow: true });

  const toKeyColumn = (field: 'variant' | 'metric' | 'segment' | 'stratum' | 'time'): SummaryKey | undefined => {
    const [column, source] = [columns[field], namedRoles[field]?.source];
    if (!column || (column.levels.length === 0 && !(field === 'segment' && sources.by))) return undefined;
    const row = column.codes.indexOf(-1);
    if (row < 0) return { ...column, name: getColumnName(source, field) };
    if (field === 'segment' && sources.stratify !== 'segment')
      return { ...column, ...fillMissingSegment(column), name: getColumnName(source, field) };
    const detail = `Summary ${row} lacks \`${field}\`, which others have. Give it for all or for none, and remove rows of totals.`;
    throw createValidationError('inconsistent_summaries', detail, { parameter, row });
  };
  const segment = toKeyColumn('segment');
  if (sources.total_segment !== undefined && !segment)
    throw createMissingParameterError(
      'by',
      '`total_segment` names a segment, but the summaries have none. Name their column in `by`.',
    );
  if (sources.stratify === 'segment' && !segment) {
    throw createMissingParameterError(
      'by',
      '`stratify` is "segment", but the summaries have none. Give each a `segment`, or name its column.',
    );
  }
  return {
    parameter,
    n,
    variants: toVariants(columns.variant, sources.variant),
    variant: toKeyColumn('variant') as SummaryKey,
    metric: toKeyColumn('metric'),
    segment,
    stratum: sources.stratify === 'segment' ? segment : toKeyColumn('stratum'),
    time: toKeyColumn('time'),
    unread: unread.map((name, i) => ({ name, values: columns.unread[i].values, isTime: dates.includes(name) })),
    getNumbers(row) {
      const numbers: Sums = { n: columns.n.values[row] };
      for (const [i, field] of present.entries()) {
        const value = columns.numbers[i].values[row];
        if (!Number.isNaN(value)) numbers[field] = value;
      }
      return convertSumsToMoments(numbers, parameter, row);
    },
  };
}
