// Rejects a result in which SQL may have parsed a value differently from the row reader.

import { formatInteger, quoteValue } from '../../../core/messages.ts';
import { createValidationError } from '../../../core/problem.ts';
import type { Label } from '../../../table/types.ts';
import {
  COLUMN,
  getLevelColumn,
  getMatchColumn,
  getRankColumn,
  listKeyColumns,
  type ReducibleSpecification,
  STATISTIC,
} from './columns.ts';
import { listConditions, listFilterColumns, MAX_LEVEL_COUNT } from './conditions.ts';
import type { QueryResult } from './query-result.ts';

export const createIrreducibleError = (parameter: string, cause: string, hint: string) =>
  createValidationError('not_reducible', `${cause}. ${hint} in a query given as \`table\`, or send the rows.`, {
    parameter,
  });

const EXPECTED_VALUES: Record<string, [expected: string, hint: string]> = {
  number: ['a finite number in plain notation', 'Convert the column to numbers'],
  time: ['a timestamp, ISO 8601 text or an epoch time', 'Convert the column to timestamps'],
  id: ['an exact id, such as NA or 1.2E+17', 'Cast the column to text or integers, with NULL for a missing id,'],
};

function assertReadableValues(result: QueryResult): void {
  const [description] = result.getLabels(COLUMN.unreadable).levels;
  if (description === undefined) return;
  const [kind, ...name] = String(description).split(':');
  const [expected, hint] = EXPECTED_VALUES[kind] ?? EXPECTED_VALUES.number;
  throw createIrreducibleError(
    'data',
    `The column ${quoteValue(name.join(':'))} has a value that is not ${expected}`,
    hint,
  );
}

/** The engine groups by text, so distinct texts must parse to distinct labels. */
function assertDistinctLabels(result: QueryResult, parameter: string, column: string): void {
  const { codes, levels } = result.getLabels(column);
  const rankByCode = new Map<number, number>();
  for (const row of result.getPart('moments')) {
    const rank = result.getNumber(getRankColumn(column), row);
    if (Number.isNaN(rank)) continue;
    if (codes[row] < 0)
      throw createIrreducibleError(parameter, `\`${parameter}\` has a missing mark such as NA`, 'Replace it with NULL');
    if (rankByCode.getOrInsert(codes[row], rank) === rank) continue;
    const cause = `\`${parameter}\` has several spellings of ${quoteValue(levels[codes[row]])}`;
    throw createIrreducibleError(parameter, cause, 'Give it one spelling');
  }
}

/** Compares the outcome of each condition in SQL with the exact one. Returns the labels of each tested column. */
function verifyConditions(result: QueryResult, specification: ReducibleSpecification): Map<string, Label[]> {
  const conditions = listConditions(specification);
  const columns = listFilterColumns(conditions);
  for (const [index, { parameter, column, isSatisfiedBy }] of conditions.entries()) {
    const rows = result.selectRows(result.getPart('levels'), COLUMN.filter, columns.indexOf(column));
    if (result.computeMax(COLUMN.levelCount, rows) > MAX_LEVEL_COUNT) {
      const cause = `The column ${quoteValue(column)} has more than ${formatInteger(MAX_LEVEL_COUNT)} distinct values`;
      throw createIrreducibleError(parameter, cause, 'Compute the condition as a boolean column');
    }
    const { codes, levels } = result.getLabels(getLevelColumn(columns.indexOf(column)));
    for (const row of rows) {
      const label = levels[codes[row]];
      // A missing value fails an event filter, but excludes the row from a retention metric.
      const expected = label === undefined ? (specification.input === 'events' ? 0 : undefined) : +isSatisfiedBy(label);
      if (result.getNumber(getMatchColumn(index), row) === expected) continue;
      const cause = `SQL cannot compare the value ${quoteValue(label ?? 'NA')} of the column ${quoteValue(column)} as \`${parameter}\` does`;
      throw createIrreducibleError(parameter, cause, 'Compute the condition as a boolean column');
    }
  }
  return new Map(columns.map((column, index) => [column, result.getLabels(getLevelColumn(index)).levels]));
}

/** Returns the labels of each column that a condition tests. */
export function verifyQueryResult(result: QueryResult, specification: ReducibleSpecification): Map<string, Label[]> {
  assertReadableValues(result);
  const { by, strata } = listKeyColumns(specification);
  for (const [parameter, columns] of Object.entries({ variant: [COLUMN.variant], by, stratify: strata }))
    for (const column of columns) assertDistinctLabels(result, parameter, column);
  if (result.computeMax(STATISTIC.ambiguousEntry, result.selectIncluded(result.getPart('moments'))) > 0) {
    const cause = 'A unit has several first exposures with the same time and different segments, strata or covariates';
    throw createIrreducibleError('exposures', cause, 'Keep one exposure of each unit and variant');
  }
  return verifyConditions(result, specification);
}
