// Applies the rule for a row of totals to the numeric columns of a read or a scan.
import { matchesName, TOTAL_LABELS } from '../../core/names/known-names.ts';
import { getRoleColumnName } from '../roles.ts';
import type { TableSource } from '../source.ts';
import { findSummaryRow, type ShortColumn } from '../summary-row.ts';
import type { Column, ColumnKind, Role } from '../types.ts';
import {
  createTotalRowError,
  estimateTotalCoincidence,
  findTotalColumns,
  getTotalCandidate,
  type NumericProfile,
} from './total-row.ts';

const QUANTITY_KINDS: ColumnKind[] = ['number', 'score', 'mixed', 'auto'];
/** In a longer table a row of means has a negligible effect, and lies beyond the source's sample. */
const MAX_SHORT_TABLE_ROWS = 100;
const MAX_SAMPLED_COLUMNS = 100;

function parseSampleValue(value: unknown): number {
  if (typeof value === 'string') return value.trim() === '' ? Number.NaN : Number(value.replace(',', '.'));
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : Number.NaN;
}

/** A `NumericProfile` that also records the rows of its extremes. */
class NumericAccumulator implements NumericProfile {
  readonly name: string;
  readonly role: Role;
  sum = 0;
  sumOfSquares = 0;
  minimum = Infinity;
  maximum = -Infinity;
  minimumRow = -1;
  maximumRow = -1;
  /** The values of the first rows, by row. */
  readonly firstValues = new Array<number>(MAX_SHORT_TABLE_ROWS).fill(Number.NaN);

  constructor(name: string, role: Role) {
    this.name = name;
    this.role = role;
  }

  addValues(values: Float64Array, getRow: (index: number) => number): void {
    let { sum, sumOfSquares, minimum, maximum } = this;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (Number.isNaN(value)) continue;
      sum += value;
      sumOfSquares += value * value;
      if (value < minimum) [minimum, this.minimumRow] = [value, getRow(index)];
      if (value > maximum) [maximum, this.maximumRow] = [value, getRow(index)];
    }
    Object.assign(this, { sum, sumOfSquares, minimum, maximum });
    for (let index = 0; index < values.length && getRow(index) < MAX_SHORT_TABLE_ROWS; index++)
      this.firstValues[getRow(index)] = values[index];
  }

  getCandidateRow(): number {
    return getTotalCandidate(this) === this.maximum ? this.maximumRow : this.minimumRow;
  }
}

export class TotalRowDetector {
  readonly #accumulators = new Map<string, NumericAccumulator>();
  /** Sampled rows with a label such as "Total". They only decide in a table too short to exclude a coincidence. */
  readonly #labeledRows = new Set<number>();
  readonly #sampledColumns: ShortColumn[] = [];
  /** The first rows that were not dropped. */
  readonly #firstRows = new Set<number>();
  #lastRow = -1;

  /** Call before the rows are read, while the source still has its sample. */
  constructor(source: TableSource, roles: readonly Role[]) {
    // Inline values are no part of the table, which may have been read already.
    if (roles.every((role) => getRoleColumnName(role) === undefined)) return;
    if (Math.max(source.rowCount ?? 0, source.expectedRows ?? 0) > 2 * MAX_SHORT_TABLE_ROWS) return;
    for (const [columnIndex, name] of source.columnNames.slice(0, MAX_SAMPLED_COLUMNS).entries()) {
      const values = source.sample(columnIndex);
      if (values.length < MAX_SHORT_TABLE_ROWS)
        this.#sampledColumns.push({ name, values: Array.from(values, parseSampleValue) });
      for (let row = 0; row < Math.min(values.length, MAX_SHORT_TABLE_ROWS); row++) {
        const value = values[row];
        if (typeof value === 'string' && value.length < 16 && matchesName(value, TOTAL_LABELS)) {
          this.#labeledRows.add(row);
        }
      }
    }
  }

  /** `columns[i]` holds the next rows of `roles[i]`, and `getRow` gives their indexes in the table. */
  addColumns(
    roles: readonly Role[],
    columns: readonly Column[],
    rowCount: number,
    getRow: (index: number) => number,
  ): void {
    if (rowCount > 0) this.#lastRow = getRow(rowCount - 1);
    for (let index = 0; index < rowCount && getRow(index) < MAX_SHORT_TABLE_ROWS; index++)
      this.#firstRows.add(getRow(index));
    for (const [index, role] of roles.entries()) {
      const [name, column] = [getRoleColumnName(role), columns[index]];
      if (name === undefined || column.kind !== 'number' || !QUANTITY_KINDS.includes(role.kind)) continue;
      const accumulator = this.#accumulators.getOrInsertComputed(name, () => new NumericAccumulator(name, role));
      if (accumulator.role !== role) continue;
      accumulator.addValues(column.values, getRow);
    }
  }

  assertNoTotalRow(): void {
    const columns = [...this.#accumulators.values()];
    const locate = ({ role, name }: NumericAccumulator, row: number) => ({
      parameter: role.parameter,
      column: name,
      row,
    });
    const totals = columns.filter((column) => estimateTotalCoincidence(column) < 1);
    for (const [row, sameRow] of Map.groupBy(totals, (column) => column.getCandidateRow())) {
      if (this.#isLabeled(row) || findTotalColumns(sameRow).length > 0) {
        throw createTotalRowError('sum', locate(sameRow[0], row));
      }
    }
    if (this.#lastRow >= MAX_SHORT_TABLE_ROWS) return;
    const shortColumns = [
      ...columns.map(({ name, role, firstValues }) => ({ name, values: firstValues, parameter: role.parameter })),
      ...this.#sampledColumns.filter(
        ({ name, values }) => !this.#accumulators.has(name) && values.length > this.#lastRow,
      ),
    ];
    const rows = [...this.#firstRows];
    const summary = findSummaryRow(
      shortColumns,
      rows,
      rows.find((row) => this.#isLabeled(row)),
    );
    if (!summary) return;
    const { statistic, row, column } = summary;
    throw createTotalRowError(statistic, { parameter: column.parameter, column: column.name, row });
  }

  /** A label that several rows have is a category. */
  #isLabeled(row: number): boolean {
    return this.#labeledRows.size === 1 && this.#labeledRows.has(row);
  }
}
