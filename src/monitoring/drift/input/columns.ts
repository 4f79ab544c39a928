// Builds the columns of a drift check from the rows of two datasets.
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import type { Problem } from '../../../core/problem.ts';
import { runInArena } from '../../../core/resources/arena.ts';
import { sortNonMissing } from '../../../math/sort.ts';
import { ColumnLocation } from '../../../table/columns/decoder.ts';
import { isNumericWithText } from '../../../table/columns/mixed-decoder.ts';
import type { Label, LabelColumn } from '../../../table/types.ts';
import type { Dataset, ValueColumn } from '../../read-datasets.ts';
import { countLabelValues, countSortedValues, roundToFloat32, type ValueCounts } from '../value-counts.ts';
import { isIdInBothTables } from './id-columns.ts';
import { hasVariedText, isLargelyText, isMissingLabel, isText, type LabelCounts } from './mixed-columns.ts';

export interface DriftColumn {
  column: string;
  /** Row counts, including missing values. */
  rows: [reference: number, current: number];
  /** One dataset is numeric and the other has no numbers. */
  typeChanged?: boolean;
  /** Categorical because a few texts fill most rows. Its numbers are then also compared in order. */
  hasQuantities?: boolean;
  /** Only its missing rate is compared. */
  isId?: boolean;
  /** Computed lazily, so that only one column's counts are in memory at a time. */
  countValues(): ValueCounts | ValueCounts<Label[]>;
}

/** Rounds fractions to float32 precision. Integers are codes and are never rounded. */
export const toCategory = (label: Label) =>
  typeof label === 'number' && !Number.isInteger(label) ? Number(roundToFloat32(label).toPrecision(7)) : label;

function countLabels(column: ValueColumn): LabelCounts {
  if (column.kind === 'number') return [];
  const rowCounts = new Int32Array(column.levels.length);
  for (const code of column.codes) if (code >= 0) rowCounts[code]++;
  return column.levels.map((label, code) => [label, rowCounts[code]]);
}

function* iterateLabels(
  column: ValueColumn,
  counts: LabelCounts,
  datasetIndex: number,
): Generator<[Label, number, number]> {
  if (column.kind === 'number') {
    for (const value of column.values)
      if (!Number.isNaN(value)) yield [toCategory(value), 1 - datasetIndex, datasetIndex];
  }
  for (const [label, rowCount] of counts)
    yield [toCategory(label), (1 - datasetIndex) * rowCount, datasetIndex * rowCount];
}

const hasNumbers = (column: ValueColumn) =>
  column.kind === 'number' || column.levels.some((label) => typeof label === 'number');

const countPresent = (column: ValueColumn, counts: LabelCounts) =>
  column.kind === 'number'
    ? column.values.reduce((n, value) => n + +!Number.isNaN(value), 0)
    : counts.reduce((n, [, rowCount]) => n + rowCount, 0);

/** `NA` is read as a label only beside other text, so it is missing in both tables unless both have such text. */
export function dropMissingMarkers(counts: LabelCounts[]): LabelCounts[] {
  if (counts.every((datasetIndex) => datasetIndex.some(([label]) => isText(label)))) return counts;
  return counts.map((datasetIndex) => datasetIndex.filter(([label]) => !isMissingLabel(label)));
}

function createStrayTextError({ parameter, names, columns }: Dataset, index: number): Problem {
  const { codes, levels } = columns[index] as LabelColumn;
  const row = codes.findIndex((code) => code >= 0 && isText(levels[code]));
  const message = `is ${quoteValue(levels[codes[row]])}, among numbers. Correct the value, or leave it empty if the value is missing. If the column holds categories, list it in \`categorical\`.`;
  return new ColumnLocation(parameter, names?.[index]).createError('not_a_number', row, message);
}

const COST_PER_VALUE = 80;

export function buildDriftColumns(datasets: Dataset[], { budget }: Context): DriftColumn[] {
  const [a, b] = datasets;
  budget.spend(COST_PER_VALUE * (a.n + b.n) * a.columns.length, 'Send fewer rows or columns.');
  return a.columns.map((reference, i) => {
    const current = b.columns[i];
    const columns = [reference, current];
    const getCounts = () => dropMissingMarkers(columns.map(countLabels));
    const labelCounts = a.isCategorical?.[i] ? [] : getCounts();
    const strayIndex = labelCounts.findIndex((counts) =>
      isNumericWithText(counts.map(([label]) => label).filter((label) => !isMissingLabel(label))),
    );
    if (strayIndex >= 0 && !labelCounts.every(isLargelyText)) throw createStrayTextError(datasets[strayIndex], i);
    const hasQuantities = strayIndex >= 0 && !labelCounts.some(hasVariedText);
    const typeChanged = reference.kind !== current.kind && hasNumbers(reference) !== hasNumbers(current);
    function countValues() {
      if (reference.kind === 'number' && current.kind === 'number')
        return runInArena(() => countSortedValues(sortNonMissing(reference.values), sortNonMissing(current.values)));
      const counts = getCounts();
      // Its values are not compared, and may be a million distinct numbers.
      if (typeChanged)
        return countLabelValues([['present', countPresent(reference, counts[0]), countPresent(current, counts[1])]]);
      return countLabelValues(
        columns.values().flatMap((column, datasetIndex) => iterateLabels(column, counts[datasetIndex], datasetIndex)),
      );
    }
    return { column: a.names?.[i] ?? 'value', rows: [a.n, b.n], typeChanged, hasQuantities, countValues };
  });
}

/**
 * Marks the id columns, unless there is nothing else to compare. `dates` are the table's date columns, which were not
 * read.
 */
export function markIdColumns(
  compared: DriftColumn[],
  datasets: Dataset[],
  dates: readonly string[],
  { assumed }: Context,
): DriftColumn[] {
  const [reference, current] = datasets;
  const isId = compared.map(
    (_, i) =>
      !reference.isCategorical?.[i] &&
      isIdInBothTables([reference.columns[i], current.columns[i]], reference.n + current.n),
  );
  const marked = isId.every(Boolean) ? compared : compared.map((each, i) => ({ ...each, isId: isId[i] }));
  const listNames = (areIds: boolean) =>
    marked.filter(({ isId = false }) => isId === areIds).map(({ column }) => column);
  const skipped = [...listNames(true), ...dates.filter((name) => !reference.names?.includes(name))];
  if (skipped.length > 0) {
    const reason = `Ids and dates differ between any two samples, so the values of ${formatList(skipped)} were not compared.`;
    assumed.add('columns', listNames(false), reason);
  }
  return marked;
}
