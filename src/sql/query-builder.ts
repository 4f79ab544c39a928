// Builds a query as a chain of common table expressions, the last of which are combined with UNION ALL.
import type { Dialect } from './dialects.ts';

/** Expressions by alias. The aliases are generated, so they need no quoting. */
export type Selection = Record<string, string>;

export interface Step {
  name: string;
  columns: string[];
}

export interface Clauses {
  where?: string;
  groupBy?: readonly string[];
  /** The step is as large as the table, so the engine should not materialise it. */
  large?: boolean;
}

export const selectColumns = (names: readonly string[], source?: Step): Selection =>
  Object.fromEntries(names.map((name) => [name, source ? `${source.name}.${name}` : name]));

export const toIndicator = (condition: string) => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
export const formatPartitionBy = (keys: readonly string[]) =>
  keys.length > 0 ? `PARTITION BY ${keys.join(', ')}` : '';
export const formatJoinCondition = (a: Step, b: Step, keys: readonly string[]) =>
  keys.map((key) => `${a.name}.${key} = ${b.name}.${key}`).join(' AND ');

const formatSelection = (selection: Selection) =>
  Object.entries(selection).map(([name, value]) => (name === value ? name : `${value} AS ${name}`));

export class QueryBuilder {
  readonly dialect: Dialect;
  readonly #steps: string[] = [];

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  add(selection: Selection, from: string, { where, groupBy = [], large }: Clauses = {}): Step {
    const name = `holdout_step_${this.#steps.length}`;
    const lines = [
      `SELECT ${formatSelection(selection).join(',\n    ')}`,
      `FROM ${from}`,
      ...(where ? [`WHERE ${where}`] : []),
      ...(groupBy.length > 0 ? [`GROUP BY ${groupBy.join(', ')}`] : []),
      ...(large && this.dialect.optimizationFence ? [this.dialect.optimizationFence] : []),
    ];
    this.#steps.push(
      `${name} AS ${large && this.dialect.supportsNotMaterialized ? 'NOT MATERIALIZED ' : ''}(\n  ${lines.join('\n  ')}\n)`,
    );
    return { name, columns: Object.keys(selection) };
  }

  /** The same rows with some columns changed or added. */
  amend(step: Step, changes: Selection, joins = ''): Step {
    return this.add({ ...selectColumns(step.columns, step), ...changes }, `${step.name}${joins}`, { large: true });
  }

  /** A table of one column. */
  addIntegers(column: string, values: readonly number[]): Step {
    const name = `holdout_step_${this.#steps.length}`;
    this.#steps.push(`${name} AS (${values.map((value) => `SELECT ${value} AS ${column}`).join(' UNION ALL ')})`);
    return { name, columns: [column] };
  }

  /** A column that a part lacks is null there. */
  stack(parts: readonly Step[], nonNumericColumns: readonly string[] = []): string {
    const columns = [...new Set(parts.flatMap((part) => part.columns))];
    // PostgreSQL types two consecutive bare nulls as text, so numeric nulls are explicitly typed.
    const formatNull = (column: string) => (nonNumericColumns.includes(column) ? 'NULL' : 'NULLIF(0, 0)');
    const selects = parts.map(({ name, columns: partColumns }) => {
      const selection = Object.fromEntries(
        columns.map((column) => [column, partColumns.includes(column) ? column : formatNull(column)]),
      );
      return `SELECT ${formatSelection(selection).join(', ')}\nFROM ${name}`;
    });
    return `WITH ${this.#steps.join(', ')}\n${selects.join('\nUNION ALL\n')}`;
  }
}
