// Conditions on label columns, and the part `levels`, from which the reader verifies them.
import { COLUMN, getLevelColumn, getMatchColumn } from '../../../ab/input/pre-aggregated/columns.ts';
import { type Condition, listFilterColumns, MAX_LEVEL_COUNT } from '../../../ab/input/pre-aggregated/conditions.ts';
import type { Label } from '../../../table/types.ts';
import { type Dialect, formatNumberLiteral } from '../../dialects.ts';
import { type QueryBuilder, type Selection, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import { parseNumber } from '../../values.ts';
import { repeatRows, selectByKey, selectValueIf } from '../grouping.ts';
import type { SourceReader } from './source-reader.ts';

/** A number is compared as a number, because engines write 1 as `1`, `1.00`, `1.0E0` or `true`. */
export function compileCondition(
  source: SourceReader,
  dialect: Dialect,
  column: string,
  labels: readonly Label[],
): string {
  const texts = labels.filter((label) => typeof label === 'string').map(dialect.string);
  const numbers = labels.filter((label) => typeof label === 'number').map(formatNumberLiteral);
  const tests = [];
  if (texts.length > 0) tests.push(`${source.readLabel(column)} IN (${texts.join(', ')})`);
  if (numbers.length > 0)
    tests.push(`${source.readExpression(parseNumber(dialect, dialect.identifier(column)))} IN (${numbers.join(', ')})`);
  return `(${tests.join(' OR ') || '1 = 0'})`;
}

/** The columns that `selectLevels` needs. */
export function readConditions(source: SourceReader, dialect: Dialect, conditions: readonly Condition[]): Selection {
  return Object.fromEntries([
    ...listFilterColumns(conditions).map((column, index) => [getLevelColumn(index), source.readLabel(column)]),
    ...conditions.map(({ column, labels }, index) => [
      getMatchColumn(index),
      toIndicator(compileCondition(source, dialect, column, labels)),
    ]),
  ]);
}

/** The distinct values of each tested column, each with the outcome of the conditions on that column. */
export function selectLevels(builder: QueryBuilder, rows: Step, conditions: readonly Condition[]): Step {
  const { filter, levelCount } = COLUMN;
  const columns = listFilterColumns(conditions);
  const level = selectByKey(
    filter,
    columns.map((_, index) => [index, getLevelColumn(index)] as const),
  );
  const outcomes = Object.fromEntries(
    conditions.map(({ column }, index) => [
      getMatchColumn(index),
      selectValueIf(`${filter} = ${columns.indexOf(column)}`, getMatchColumn(index)),
    ]),
  );
  const values = builder.add(
    { ...selectColumns([filter]), holdout_text: level, ...outcomes },
    repeatRows(builder, rows, filter, [...columns.keys()]),
    { large: true },
  );
  const distinct = builder.add(
    {
      ...selectColumns(values.columns),
      [levelCount]: `COUNT(*) OVER (PARTITION BY ${filter})`,
      holdout_position: `ROW_NUMBER() OVER (PARTITION BY ${filter} ORDER BY holdout_text)`,
    },
    values.name,
    { where: 'holdout_text IS NOT NULL', groupBy: values.columns },
  );
  const levels = columns.map((_, index) => [
    getLevelColumn(index),
    selectValueIf(`${filter} = ${index}`, 'holdout_text'),
  ]);
  return builder.add(
    { ...selectColumns([filter, levelCount, ...Object.keys(outcomes)]), ...Object.fromEntries(levels) },
    distinct.name,
    {
      where: `holdout_position <= ${MAX_LEVEL_COUNT}`,
    },
  );
}
