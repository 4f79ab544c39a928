// The columns of a drift check, from the counts that the query of /v1/sql returns.

import { quoteValue } from '../../../core/messages.ts';
import { createValidationError } from '../../../core/problem.ts';
import { runDiagnostics } from '../../../diagnostics/registry.ts';
import { bucketRows } from '../../../math/sort.ts';
import { isNumericValue } from '../../../table/columns/mixed-decoder.ts';
import { toLabel } from '../../../table/labels.ts';
import { ColumnNameIndex } from '../../../table/lookup/column-names.ts';
import { createRole } from '../../../table/roles.ts';
import type { Label, Table } from '../../../table/types.ts';
import type { MissingRule } from '../../read-datasets.ts';
import { countLabelValues } from '../value-counts.ts';
import { type DriftColumn, dropMissingMarkers, toCategory } from './columns.ts';
import { isMissingLabel, type LabelCounts } from './mixed-columns.ts';

/** Prefixes each label, so that no client or decoder converts `NA` or `007` to another type. */
export const LABEL_PREFIX = ':';

/**
 * A merged bin with a larger fraction of the rows would distort a test. The query's cut points target a tenth of it.
 */
const MAX_MERGED_FRACTION = 0.005;
const MIN_MERGED_ROW_COUNT = 20;

interface DriftAggregateRow {
  /** An aggregate row has a mean, a label, or neither if it counts missing values. */
  mean: number;
  label?: Label;
  isMerged: boolean;
  rowCounts: [reference: number, current: number];
}

interface AggregateOptions {
  columns?: readonly string[];
  categorical?: readonly string[];
  missing: MissingRule;
}

const sumCounts = (counts: LabelCounts) => counts.reduce((total, [, rowCount]) => total + rowCount, 0);

function createNotReducibleError(column: string, cause: string, hint: string) {
  const detail = `The column ${quoteValue(column)} ${cause}. ${hint}, or send the rows themselves.`;
  return createValidationError('not_reducible', detail, { parameter: 'data', column });
}

function assertNoTotalRow(name: string, counts: LabelCounts): void {
  const profile = { name, sum: 0, sumOfSquares: 0, minimum: Infinity, maximum: -Infinity };
  for (const [label, rowCount] of counts) {
    const value = Number(label);
    profile.sum += rowCount * value;
    profile.sumOfSquares += rowCount * value ** 2;
    profile.minimum = Math.min(profile.minimum, value);
    profile.maximum = Math.max(profile.maximum, value);
  }
  const specification = { input: 'predictions', hasUnit: false, hasCount: false, independentRows: true } as const;
  runDiagnostics('table', specification, { numericColumns: [profile] });
}

function compareColumn(
  column: string,
  aggregateRows: DriftAggregateRow[],
  isCategorical: boolean,
  missing: MissingRule,
): DriftColumn {
  const countByDataset = (getValue: (aggregateRow: DriftAggregateRow) => Label | undefined): LabelCounts[] =>
    [0, 1].map((datasetIndex) =>
      aggregateRows.flatMap((aggregateRow) => {
        const value = getValue(aggregateRow);
        return value === undefined || aggregateRow.rowCounts[datasetIndex] === 0
          ? []
          : [[value, aggregateRow.rowCounts[datasetIndex]] as const];
      }),
    );
  const [referenceCount, currentCount] = countByDataset(() => 0).map(sumCounts);
  if (referenceCount === 0 || currentCount === 0)
    throw createValidationError('no_rows', 'One of the tables has no rows.');
  const numbers = countByDataset(({ mean }) => (Number.isNaN(mean) ? undefined : mean));
  const labels = dropMissingMarkers(countByDataset(({ label }) => label));
  const hasLabels = labels.some(({ length }) => length > 0);
  const isNumeral = ([label]: LabelCounts[number]) => !isMissingLabel(label) && isNumericValue(label);
  if (hasLabels && !isCategorical && (numbers.flat().length > 0 || labels.flat().some(isNumeral))) {
    const hint =
      'List it in `categorical` if it holds categories. Otherwise convert it in a query and give that as `table`';
    throw createNotReducibleError(
      column,
      'has both numbers and text, or numbers in a format that SQL does not read',
      hint,
    );
  }
  const maxRowCount = Math.max(MIN_MERGED_ROW_COUNT, MAX_MERGED_FRACTION * (referenceCount + currentCount));
  if (aggregateRows.some(({ isMerged, rowCounts }) => isMerged && rowCounts[0] + rowCounts[1] > maxRowCount))
    throw createNotReducibleError(column, 'has too many distinct values in one bin', 'Raise `resolution` tenfold');
  for (const counts of numbers) assertNoTotalRow(column, counts);
  const datasetCounts = hasLabels ? labels : numbers;
  if (missing === 'error' && sumCounts(datasetCounts.flat()) < referenceCount + currentCount) {
    const detail = `The column ${quoteValue(column)} has missing values. Set \`missing\` to "compare".`;
    throw createValidationError('missing_values', detail, { parameter: 'missing', column });
  }
  function countValues() {
    const counted = countLabelValues(
      datasetCounts.flatMap((counts, datasetIndex) =>
        counts.map(([value, rowCount]): [Label, number, number] => [
          hasLabels ? toCategory(value) : value,
          (1 - datasetIndex) * rowCount,
          datasetIndex * rowCount,
        ]),
      ),
    );
    return hasLabels ? counted : { ...counted, values: Float64Array.from(counted.values) };
  }
  return { column, rows: [referenceCount, currentCount], countValues };
}

export async function readDriftAggregates(table: Table, options: AggregateOptions): Promise<DriftColumn[]> {
  const { columns: order = [], categorical = [], missing } = options;
  const roles = {
    column: createRole('data', 'column', 'id'),
    mean: createRole('data', 'number', 'number', true),
    label: createRole('data', 'label', 'label', true),
    isMerged: createRole('data', 'is_merged', 'number'),
    reference: createRole('data', 'reference', 'number'),
    current: createRole('data', 'current', 'number'),
  };
  const { column, mean, label, isMerged, reference, current } = (await table.read(roles, { allowTotalRow: true }))
    .columns;
  const labels = label.levels.map((level) => toLabel(String(level).slice(LABEL_PREFIX.length)));
  const { rows, starts } = bucketRows(column.codes, column.size);
  const categoricalNames = new ColumnNameIndex(categorical);
  const compared = Array.from({ length: column.size }, (_, code) => {
    const aggregateRows = Array.from(rows.subarray(starts[code], starts[code + 1]), (row): DriftAggregateRow => {
      const text = labels[label.codes[row]];
      return {
        mean: mean.values[row],
        label: text === '' ? undefined : text,
        isMerged: isMerged.values[row] === 1,
        rowCounts: [reference.values[row], current.values[row]],
      };
    });
    return compareColumn(column.text(code), aggregateRows, categoricalNames.has(column.text(code)), missing);
  });
  return compared.sort((a, b) => order.indexOf(a.column) - order.indexOf(b.column));
}
