// Counts the rows of every label that a request reads, and classifies the labels by the storage rule.
import { getRoleColumnName } from '../../../table/roles.ts';
import type { Column, Columns, IdColumn, LabelColumn, Role, Roles } from '../../../table/types.ts';
import { isSmallInteger, isStorableLabel, MIN_LABEL_ROWS } from './label-rule.ts';

/** The labels of a request, as text. */
export interface LabelClassification {
  storable: Set<string>;
  withheld: Set<string>;
  /** Withheld as slices only: the slice 1 may be one user although the class 1 has many rows. */
  withheldSlices: Set<string>;
  /** No id is storable. There may be a million, so they stay in their columns. */
  idColumns: IdColumn[];
}

/** Parameters that produce statistics per label, which must not describe a single id. */
const PARTITION_PARAMETERS = ['by', 'fold', 'between', 'variant'];
const MULTIPLE_IDS = -2;

interface RowCounter {
  rowCount: number;
  /** The last row counted, so that a label in two columns of one row counts once. */
  lastRow: number;
}

/** The state of one label column, indexed by level. */
interface ColumnCounts {
  labels: string[];
  /** Shared with the other columns of the table. */
  counters: RowCounter[];
  columnRowCounts: number[];
  /** For each id column: the only id among the level's rows, or `MULTIPLE_IDS`. */
  uniqueIds: number[][];
}

interface ReadColumn {
  key: string;
  role: Role;
  column: Column;
}

function listColumns(roles: Roles, columns: Columns<Roles>): ReadColumn[] {
  return Object.entries(roles).flatMap(([key, entry]) => {
    const roleColumns = [columns[key] ?? []].flat() as Column[];
    return [entry ?? []].flat().map((role, index) => ({ key, role, column: roleColumns[index] }));
  });
}

/** Returns the row count of a label after one more table row, which may stand for many rows. */
function createAccumulator(columns: ReadColumn[]): (rowCount: number, row: number) => number {
  const findValues = (matches: (column: ReadColumn) => boolean) => {
    const column = columns.find(matches)?.column;
    return column?.kind === 'number' ? column.values : undefined;
  };
  const counts = findValues(({ key, role }) => role.counts || key === 'count');
  if (counts) return (rowCount, row) => rowCount + (counts[row] || 0);
  // Summaries repeat the same units for each metric and date, so their sizes do not add up.
  const sizes = findValues(
    ({ key, role }) => key === 'n' || (role.parameter === 'data' && getRoleColumnName(role) === 'n'),
  );
  return sizes ? (rowCount, row) => Math.max(rowCount, sizes[row] || 0) : (rowCount) => rowCount + 1;
}

function recordUniqueIds(uniqueIds: number[], labels: LabelColumn, ids: IdColumn, rowCount: number): void {
  for (let row = 0; row < rowCount; row++) {
    const [level, id] = [labels.codes[row], ids.codes[row]];
    if (level >= 0 && id >= 0) uniqueIds[level] = (uniqueIds[level] ?? id) === id ? id : MULTIPLE_IDS;
  }
}

/** One read of one table, which may arrive in batches. */
class TableLabelCounter {
  readonly counters = new Map<string, RowCounter>();
  readonly columns = new Map<Role, ColumnCounts>();
  #firstRow = 0;

  add(columns: ReadColumn[], rowCount: number): void {
    const accumulate = createAccumulator(columns);
    const ids = columns.flatMap(({ column }) => (column.kind === 'id' ? [column] : []));
    const labelColumns = columns.flatMap(({ role, column }) => {
      const values = column.kind === 'list' ? column.items : column;
      if (values.kind !== 'label') return [];
      const counts = this.#addLevels(role, values);
      if (PARTITION_PARAMETERS.includes(role.parameter)) {
        for (const [index, id] of ids.entries()) {
          counts.uniqueIds[index] ??= [];
          recordUniqueIds(counts.uniqueIds[index], values, id, rowCount);
        }
      }
      return [{ counts, codes: values.codes, starts: column.kind === 'list' ? column.starts : undefined }];
    });
    for (let row = 0; row < rowCount; row++) {
      for (const { counts, codes, starts } of labelColumns) {
        for (let index = starts?.[row] ?? row; index < (starts?.[row + 1] ?? row + 1); index++) {
          const level = codes[index];
          if (level < 0) continue;
          counts.columnRowCounts[level] = accumulate(counts.columnRowCounts[level], row);
          const counter = counts.counters[level];
          if (counter.lastRow !== this.#firstRow + row) counter.rowCount = accumulate(counter.rowCount, row);
          counter.lastRow = this.#firstRow + row;
        }
      }
    }
    this.#firstRow += rowCount;
  }

  #addLevels(role: Role, { levels }: LabelColumn): ColumnCounts {
    const counts = this.columns.getOrInsert(role, { labels: [], counters: [], columnRowCounts: [], uniqueIds: [] });
    for (const label of levels.slice(counts.labels.length).map(String)) {
      counts.labels.push(label);
      counts.counters.push(this.counters.getOrInsert(label, { rowCount: 0, lastRow: -1 }));
      counts.columnRowCounts.push(0);
    }
    return counts;
  }
}

export class LabelCounter {
  /** The batches of a scan share one object of roles. */
  readonly #tables = new Map<Roles, TableLabelCounter>();
  readonly #idColumns = new Map<Role, IdColumn>();

  add(roles: Roles, columns: Columns<Roles>, rowCount: number): void {
    const readColumns = listColumns(roles, columns);
    this.#tables.getOrInsertComputed(roles, () => new TableLabelCounter()).add(readColumns, rowCount);
    for (const { role, column } of readColumns) {
      const values = column.kind === 'list' ? column.items : column;
      if (values.kind === 'id' && !role.within) this.#idColumns.set(role, values);
    }
  }

  /** Tables may hold the same rows, such as a file for each model, so their counts are not added. */
  classify(): LabelClassification {
    const [storable, withheld, withheldSlices] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const tables = [...this.#tables.values()];
    for (const [label, { rowCount }] of tables.values().flatMap(({ counters }) => counters))
      if (isStorableLabel(label, rowCount)) storable.add(label);
    for (const [role, { labels, columnRowCounts, uniqueIds }] of tables.values().flatMap(({ columns }) => columns)) {
      // An id that all rows share distinguishes no label.
      const varyingIds = uniqueIds.filter((ids) => new Set(ids).size > 1);
      for (const [level, label] of labels.entries()) {
        const hasOneId = varyingIds.some((ids) => ids[level] >= 0);
        if (role.parameter === 'by' && (hasOneId || columnRowCounts[level] < MIN_LABEL_ROWS)) withheldSlices.add(label);
        if (hasOneId && !isSmallInteger(label)) storable.delete(label);
        if (!storable.has(label)) withheld.add(label);
      }
    }
    return { storable, withheld, withheldSlices, idColumns: [...this.#idColumns.values()] };
  }
}
