// Finds the id columns of a drift check by their values. Ids differ between any two samples.
import { runInArena } from '../../../core/resources/arena.ts';
import { isIdColumn, summarizeValues, type ValueSummary } from '../../../diagnostics/profiling/id-column.ts';
import { sortNonMissing } from '../../../math/sort.ts';
import type { LabelColumn, NumberColumn } from '../../../table/types.ts';
import type { ValueColumn } from '../../read-datasets.ts';

/** Tables with fewer rows than this in total are also tested as one, since each alone may be too short to tell. */
const MAX_POOLED_ROWS = 100;

const MEASUREMENT: ValueSummary = { kind: 'measurement', valueCount: 0, distinctCount: 0 };

function summarizeNumbers({ values }: NumberColumn): ValueSummary {
  if (values.some((value) => Math.abs(value % 1) > 0)) return MEASUREMENT;
  return runInArena(() => {
    const sorted = sortNonMissing(values);
    const distinctCount = sorted.reduce((count, value, index) => count + Number(value !== sorted[index - 1]), 0);
    return { kind: 'integer', valueCount: sorted.length, distinctCount, minimum: sorted[0], maximum: sorted.at(-1) };
  });
}

const summarizeLabels = ({ codes, levels }: LabelColumn): ValueSummary => ({
  ...summarizeValues(levels),
  valueCount: codes.reduce((count, code) => count + Number(code >= 0), 0),
});

const summarizeColumn = (column: ValueColumn) =>
  column.kind === 'number' ? summarizeNumbers(column) : summarizeLabels(column);

const listValues = (column: ValueColumn) =>
  column.kind === 'number' ? [...column.values] : Array.from(column.codes, (code) => column.levels[code]);

/** `columns` are one column of each table, which have `rowCount` rows together. */
export function isIdInBothTables(columns: readonly ValueColumn[], rowCount: number): boolean {
  if (columns[0].isTime) return true;
  if (columns[0].kind !== columns[1].kind) return false;
  if (columns.every((column) => isIdColumn(summarizeColumn(column)))) return true;
  return rowCount < MAX_POOLED_ROWS && isIdColumn(summarizeValues(columns.flatMap(listValues)));
}
