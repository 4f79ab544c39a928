// Diagnostics of what a row represents: a repeat of a unit or item, a group of rows, a total, or another experiment.

import { quoteValue } from '../../core/messages.ts';
import { EXPERIMENT_NAMES, matchesName, UNIT_NAMES } from '../../core/names/known-names.ts';
import { createAmbiguityError } from '../../core/problem.ts';
import { createTotalRowError, findTotalColumns } from '../../table/decoding/total-row.ts';
import type { Diagnostic, Specification } from '../diagnostic.ts';
import { measureNesting, type Nesting } from '../profiling/nesting.ts';
import type { TableProfile, UnreadColumnProfile } from '../profiling/table-profile.ts';

export interface TableSpecification extends Specification {
  /** `unit` or `group` was given. */
  hasUnit: boolean;
  /** `count` or `sample_weight` was given. */
  hasCount: boolean;
  /** `independent_rows` is true. */
  independentRows: boolean;
  /** The rows that each item has by design, such as one for each model of a long table. By default 1. */
  rowsPerItem?: number;
  /** The column of `between`, to which `rowsPerItem` does not apply. */
  setColumn?: string;
  /** The key is a quantity, not a class. */
  hasNumericTruth?: boolean;
}

/** Rarer repeats inflate a variance by less than 1%. */
const MIN_MEAN_REPEAT_COUNT = 0.01;
/** Below 1, because some units are exposed to both variants. */
const MIN_UNIT_EXCESS_FRACTION = 0.5;
/** Copies of an item have one truth, except for a few corrected labels. */
const MIN_ITEM_EXCESS_FRACTION = 0.9;
const MIN_ITEM_COUNT = 10;
const MIN_COPIED_ROW_FRACTION = 0.5;
/** Bounds the copies of an item whose numeric truth no other item has. More rows than this share a rating or a grade. */
const MAX_COPY_COUNT = 20;

/** Whether some variant has fewer than two values of its own, as when the column describes the treatment. */
const isTreatmentAttribute = ({ keys }: UnreadColumnProfile) => keys.some(({ nestedCount }) => nestedCount < 2);

/** Whether the values correspond one to one to the keys, as the names of classes do to their numbers. */
function isKeyAlias({ keys }: UnreadColumnProfile): boolean {
  const counts = keys.map(({ nestedCount }) => nestedCount).filter((count) => count > 0);
  return counts.reduce((total, count) => total + count, 0) < 1.5 * counts.length;
}

function isRepeatedUnit(column: UnreadColumnProfile, nesting: Nesting): boolean {
  if (!(nesting.meanRepeatCount >= MIN_MEAN_REPEAT_COUNT)) return false;
  if (matchesName(column.name, UNIT_NAMES) && nesting.distinctCount > column.keys.length) return true;
  const isNested = nesting.isSignificant && nesting.excessFraction >= MIN_UNIT_EXCESS_FRACTION;
  return isNested && !isTreatmentAttribute(column) && !column.isShiftedQuantity;
}

function isRepeatedItem(column: UnreadColumnProfile, nesting: Nesting, specification: TableSpecification): boolean {
  const { repeatedCount, nestedRowCount, rowCount, isSignificant, excessFraction } = nesting;
  if (repeatedCount < MIN_ITEM_COUNT || !isSignificant) return false;
  // Unlike the values of a quantity, items that were sampled several times nearly all repeat equally often.
  const isRegular = column.frequencies.some((each) => each.rowCount > 1 && each.valueCount >= 0.9 * repeatedCount);
  // Scores have no truth, and samples of one question only tend to agree.
  if (isRegular && specification.input === 'scores') return repeatedCount >= nesting.distinctCount / 2;
  const mayHaveUniqueTruth = specification.hasNumericTruth && nesting.meanRepeatCount < MAX_COPY_COUNT;
  return (
    nestedRowCount >= MIN_COPIED_ROW_FRACTION * rowCount &&
    excessFraction >= MIN_ITEM_EXCESS_FRACTION &&
    (isRegular || !(column.isKeyThreshold || column.isShiftedQuantity)) &&
    (mayHaveUniqueTruth || !isKeyAlias(column))
  );
}

/** The columns that pass `isRepeated`: the most completely nested first, and among those the coarsest. */
function findRepeatedColumns(
  specification: TableSpecification,
  { unreadColumns = [] }: TableProfile,
  isRepeated: typeof isRepeatedItem,
): string[] {
  const { hasUnit, independentRows, rowsPerItem = 1, setColumn } = specification;
  if (hasUnit || independentRows) return [];
  // A user who reached both variants must not rank the user's id below that of their sessions.
  const getRank = ({ name, excessFraction }: Nesting) =>
    matchesName(name, UNIT_NAMES) && excessFraction >= MIN_UNIT_EXCESS_FRACTION ? 1 : excessFraction;
  return unreadColumns
    .filter((column) => !column.isMeasurement)
    .map((column) =>
      column.name === setColumn
        ? column
        : {
            ...column,
            frequencies: column.frequencies.map((each) => ({
              ...each,
              rowCount: Math.ceil(each.rowCount / rowsPerItem),
            })),
          },
    )
    .flatMap((column) => {
      const nesting = measureNesting(column);
      return isRepeated(column, nesting, specification) ? [nesting] : [];
    })
    .sort((a, b) => getRank(b) - getRank(a) || b.meanRepeatCount - a.meanRepeatCount)
    .map(({ name }) => name);
}

export const TABLE_DIAGNOSTICS: Diagnostic<TableSpecification, TableProfile>[] = [
  {
    code: 'total_row',
    appliesTo: ['ab_rows', 'predictions', 'scores'],
    description:
      'One row is the sum of the others in the numeric columns, or the first or last row of a short table is their mean. Remove it.',
    check(_, { numericColumns = [] }) {
      const [column] = findTotalColumns(numericColumns);
      return column && createTotalRowError('sum', { column: column.name });
    },
  },
  {
    code: 'several_experiments',
    appliesTo: ['ab_rows'],
    description:
      'An unread column such as `experiment_id` has several values. Send one experiment, or set `by` or `stratify` to the column.',
    check(_, { unreadColumns = [] }) {
      const column = unreadColumns.find((each) => {
        if (!matchesName(each.name, EXPERIMENT_NAMES)) return false;
        const { distinctCount, nestedCount, repeatedCount } = measureNesting(each);
        return distinctCount > 1 && nestedCount < repeatedCount;
      })?.name;
      if (column === undefined) return undefined;
      const detail = `The column ${quoteValue(column)} has several values, so the table may hold several experiments. Send the rows of one experiment, or set \`by\` to that column for a result for each. If they are parts of one experiment, set \`stratify\` to it.`;
      return createAmbiguityError('several_experiments', detail, { parameter: 'by', column }, [column]);
    },
  },
  {
    code: 'count_required',
    appliesTo: ['ab_rows'],
    description:
      'Each variant has one row, or one for each day or segment, beside an unread column of integers. Send the table as `summaries`, or set `independent_rows`.',
    check({ hasUnit, hasCount, independentRows }, { sampleSizeColumns = [] }) {
      const [column] = sampleSizeColumns;
      if (hasUnit || hasCount || independentRows || column === undefined) return undefined;
      const detail = `The rows look like totals by variant, with sample sizes in ${quoteValue(column)}, but each would count as one unit. Set \`input\` to "summaries" and \`n\` to that column. If each row was randomised on its own, set \`independent_rows\` to true.`;
      return createAmbiguityError('count_required', detail, { parameter: 'n', column }, sampleSizeColumns);
    },
  },
  {
    code: 'count_required',
    appliesTo: ['ab_rows', 'predictions', 'scores'],
    description:
      'Every row is a different combination of a few values, beside an unread column of integers, as in the output of a GROUP BY. Set `count`, or `independent_rows`.',
    check({ hasUnit, hasCount, independentRows }, { groupSizeColumns = [] }) {
      const [column] = groupSizeColumns;
      if (hasUnit || hasCount || independentRows || column === undefined) return undefined;
      const detail = `Every row is a different combination of values, as in the output of a GROUP BY, and ${quoteValue(column)} may hold the group sizes. Set \`count\` to that column. If each row is one observation, set \`independent_rows\` to true.`;
      return createAmbiguityError('count_required', detail, { parameter: 'count', column }, groupSizeColumns);
    },
  },
  {
    code: 'unit_required',
    appliesTo: ['ab_rows'],
    description: 'The repeated values of an unread column stay within one variant. Set `unit`, or `independent_rows`.',
    check(specification, profile) {
      const choices = findRepeatedColumns(specification, profile, isRepeatedUnit);
      const [column] = choices;
      if (column === undefined) return undefined;
      const detail = `The column ${quoteValue(column)} repeats like the id of a randomised unit, so the rows are not independent and p-values would be too small. Set \`unit\` to it, with \`per\` as "unit" or "row". If each row was randomised on its own, set \`independent_rows\` to true.`;
      return createAmbiguityError('unit_required', detail, { parameter: 'unit', column }, choices);
    },
  },
  {
    code: 'group_required',
    appliesTo: ['predictions', 'scores'],
    description:
      'The repeated values of an unread column each have one truth, or repeat equally often with similar scores. Set `group`, or `independent_rows`.',
    check(specification, profile) {
      const choices = findRepeatedColumns(specification, profile, isRepeatedItem);
      const [column] = choices;
      if (column === undefined) return undefined;
      const detail = `Rows that share a value of ${quoteValue(column)} have the same truth or similar scores, like copies of one item, so they are not independent and intervals would be too narrow. Set \`group\` to that column. If each row is a separate item, set \`independent_rows\` to true.`;
      return createAmbiguityError('group_required', detail, { parameter: 'group', column }, choices);
    },
  },
];
