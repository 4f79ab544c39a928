// The result of the query of `/v1/sql`, with access by part, view and key.
import { createValidationError } from '../../../core/problem.ts';
import { compareLabels } from '../../../table/labels.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { Label, LabelColumn, Table } from '../../../table/types.ts';
import type { GroupingKeys } from '../../aggregation/population-aggregator.ts';
import { stratifyByEntry } from '../entry-times.ts';
import { fillMissingSegment } from '../missing-segment.ts';
import type { NumericColumns, RowsByVariant } from './arms.ts';
import {
  COLUMN,
  getLevelColumn,
  listKeyColumns,
  type ReducibleSpecification,
  type ResultPart,
  STATUS,
} from './columns.ts';
import { listConditions, listFilterColumns } from './conditions.ts';

export class QueryResult {
  readonly numbers: NumericColumns;
  readonly labels: ReadonlyMap<string, LabelColumn>;
  readonly variant: LabelColumn;
  readonly keys: GroupingKeys;
  readonly #rowsByPart: Map<Label, number[]>;

  static async read(table: Table, specification: ReducibleSpecification): Promise<QueryResult> {
    if (!table.has(COLUMN.part) || !table.has(COLUMN.status)) {
      const detail =
        '`cells` is for the result of a query from this version of `/v1/sql`, with its column names. Request the query again, or omit `cells` for other tables.';
      throw createValidationError('invalid_table', detail, { parameter: 'cells' });
    }
    const { by, strata } = listKeyColumns(specification);
    const levelNames = listFilterColumns(listConditions(specification)).map((_, index) => getLevelColumn(index));
    const labelNames = [COLUMN.part, COLUMN.unreadable, COLUMN.variant, ...by, ...strata, ...levelNames];
    const numberNames = table.columnNames
      .map((name) => name.toLowerCase())
      .filter((name) => !labelNames.includes(name));
    const roles = {
      by: createKeyRole('by', by.join() || undefined, 'label', true),
      stratify: createKeyRole('stratify', strata.join() || undefined, 'label', true),
      labels: labelNames.map((name) => createRole('data', name, 'label', true)),
      numbers: numberNames.map((name) => createRole('data', name, 'number', true)),
    };
    const { columns } = await table.read(roles, { allowTotalRow: true });
    const numbers = new Map(numberNames.map((name, i) => [name, columns.numbers[i].values]));
    const phases = numbers.get(COLUMN.phase);
    const hasPhase = phases && Int32Array.from(phases, (start) => -Number.isNaN(start));
    return new QueryResult(numbers, new Map(labelNames.map((name, i) => [name, columns.labels[i]])), {
      by: columns.by && fillMissingSegment(columns.by),
      stratify: hasPhase ? stratifyByEntry(phases, hasPhase, specification.expectedSplit) : columns.stratify,
    });
  }

  constructor(numbers: NumericColumns, labels: ReadonlyMap<string, LabelColumn>, keys: GroupingKeys) {
    this.numbers = numbers;
    this.labels = labels;
    this.variant = this.getLabels(COLUMN.variant);
    this.keys = keys;
    const { codes, levels } = this.getLabels(COLUMN.part);
    this.#rowsByPart = Map.groupBy(codes.keys(), (row) => levels[codes[row]]);
  }

  getLabels(column: string): LabelColumn {
    return this.labels.get(column) as LabelColumn;
  }

  /** NaN for a null, or a column that the table lacks. */
  getNumber(column: string, row: number): number {
    return this.numbers.get(column)?.[row] ?? Number.NaN;
  }

  #getValues(column: string, rows: readonly number[]): number[] {
    return rows.map((row) => this.getNumber(column, row)).filter((value) => !Number.isNaN(value));
  }

  computeSum(column: string, rows: readonly number[]): number {
    return this.#getValues(column, rows).reduce((sum, value) => sum + value, 0);
  }

  /** Infinity without a value. */
  computeMin(column: string, rows: readonly number[]): number {
    return this.#getValues(column, rows).reduce((min, value) => Math.min(min, value), Infinity);
  }

  /** -Infinity without a value. */
  computeMax(column: string, rows: readonly number[]): number {
    return this.#getValues(column, rows).reduce((max, value) => Math.max(max, value), -Infinity);
  }

  getPart(part: ResultPart): number[] {
    return this.#rowsByPart.get(part) ?? [];
  }

  selectRows(rows: readonly number[], column: string, ...values: number[]): number[] {
    return rows.filter((row) => values.includes(this.getNumber(column, row)));
  }

  selectIncluded(rows: readonly number[]): number[] {
    return this.selectRows(rows, COLUMN.status, STATUS.included);
  }

  groupByVariant(rows: readonly number[]): RowsByVariant {
    const groups = Map.groupBy(rows, (row) => this.variant.codes[row]);
    return this.variant.levels.map((_, code) => groups.get(code) ?? []);
  }

  /** The sum of `column` by variant. */
  countByVariant(rows: readonly number[], column: string = COLUMN.n): number[] {
    return this.groupByVariant(rows).map((members) => this.computeSum(column, members));
  }

  /** Groups sorted by label. Rows with a missing key are omitted. */
  groupByKey(rows: readonly number[], { codes, levels }: NonNullable<GroupingKeys['by']>): [Label, number[]][] {
    const groups = [...Map.groupBy(rows, (row) => codes[row])].filter(([code]) => code >= 0);
    return groups
      .map(([code, members]): [Label, number[]] => [levels[code], members])
      .sort(([a], [b]) => compareLabels(a, b));
  }
}
