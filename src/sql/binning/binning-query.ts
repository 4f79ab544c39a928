// A query that groups rows into bins with equal labels and nearly equal numbers. Each bin is returned as a count and a
// mean, so the ordinary metrics apply to it.

import { formatPartitionBy, QueryBuilder, type Selection, type Step, selectColumns } from '../query-builder.ts';
import type { Warehouse } from '../reduction.ts';
import { filterFinite, isUnreadable, isUnreadableId, parseId, parseNumber } from '../values.ts';
import {
  type CheckKind,
  encodeCheck,
  FAILED_CHECK_COLUMN,
  NUMERIC_PROFILE_COLUMN,
  PROFILE_SEPARATOR,
} from './bin-checks.ts';

/** Returns equal values exactly, since rounding in a mean could break their tie with another bin's value. */
export function computeBinMean(value: string, weight?: string): string {
  const mean = weight
    ? `COALESCE(SUM(${value} * ${weight}) / NULLIF(SUM(${weight}), 0), MIN(${value}))`
    : `AVG(${value})`;
  return `CASE WHEN MIN(${value}) = MAX(${value}) THEN MIN(${value}) ELSE ${mean} END`;
}

/** The number of rows in a bin. */
export const COUNT_COLUMN = 'holdout_rows_in_cell';
const ROW_COUNT = 'holdout_count';

interface BinColumn {
  alias: string;
  isKey?: true;
  isNumber?: true;
  /** A single-word value, such as a grade, is returned unchanged for the score decoder. */
  keepsWords?: true;
}

/**
 * Each method states the level at which its expressions are evaluated: all rows, one row, or one bin. A number's
 * expression is the row's value at the second level and the bin's mean at the third.
 */
export class BinningQuery {
  readonly warehouse: Warehouse;
  /** Keyed by column name. */
  readonly #columns = new Map<string, BinColumn>();
  readonly #idColumns: Selection = {};
  readonly #statistics: Selection = {};
  /** The statistics that remain available at the bin level. */
  readonly #constants: string[] = [];
  readonly #binKeys: string[] = [];
  readonly #aggregates: Selection = {};
  /** Each level may use the windows of the one before it. */
  readonly #windows: Selection[] = [];
  readonly #checks: string[] = [];
  #count?: string;
  #weight?: string;

  constructor(warehouse: Warehouse) {
    this.warehouse = warehouse;
  }

  #addColumn(name: string, usage: Omit<BinColumn, 'alias'>): string {
    const column = { alias: `holdout_${this.#columns.size}`, ...this.#columns.get(name), ...usage };
    this.#columns.set(name, column);
    return column.alias;
  }

  /** Groups by this column. Its values are returned unparsed, for the row reader's decoders. */
  addKey(name: string): string {
    return this.#addColumn(name, { isKey: true });
  }

  /** Averages this column within each bin, and returns its expression. */
  addNumber(name: string, keepsWords?: true): string {
    return `${this.#addColumn(name, { isNumber: true, keepsWords })}_number`;
  }

  /** An aggregate over all rows, which a first pass finds. Returns an expression for one row. */
  addStatistic(aggregate: string): string {
    const name = `holdout_overall_${Object.keys(this.#statistics).length}`;
    this.#statistics[name] = aggregate;
    return name;
  }

  /** The mean of `value` over all rows. Returns an expression for one row or one bin. */
  addOverallMean(value: string): string {
    const name = this.addStatistic(`AVG(${value})`);
    this.#constants.push(name);
    return name;
  }

  /** The aggregate that counts rows. */
  get rowCount(): string {
    return this.#count ? `SUM(${ROW_COUNT})` : 'COUNT(*)';
  }

  /** Groups by these expressions. */
  addBinKeys(...expressions: string[]): void {
    this.#binKeys.push(...expressions);
  }

  /** An aggregate over the rows of a bin. Returns an expression for one bin. */
  addAggregate(aggregate: string): string {
    const name = `holdout_aggregate_${Object.keys(this.#aggregates).length}`;
    this.#aggregates[name] = aggregate;
    return name;
  }

  /** The weighted mean of `value` over the rows of a bin. */
  addMean(value: string): string {
    const weight = this.#getRowWeight(value);
    return this.addAggregate(weight ? computeBinMean(value, weight) : `AVG(${value})`);
  }

  get binWeight(): string {
    return this.#weight ? `(${COUNT_COLUMN} * ${this.#weight})` : `(1e0 * ${COUNT_COLUMN})`;
  }

  /** A window over bins, which may use the windows of lower levels. Returns an expression for one bin. */
  addWindow(level: number, aggregate: string, partition: readonly string[] = [], order = ''): string {
    this.#windows[level] ??= {};
    const name = `holdout_window_${level}_${Object.keys(this.#windows[level]).length}`;
    this.#windows[level][name] = `${aggregate} OVER (${formatPartitionBy(partition)}${order && ` ORDER BY ${order}`})`;
    return name;
  }

  /** The result is rejected if `condition` holds for any bin. */
  addCheck(condition: string, kind: CheckKind, subject: string): void {
    this.#checks.push(`WHEN ${condition} THEN ${this.warehouse.dialect.string(encodeCheck(kind, subject))}`);
  }

  /** Checks that the columns, which are not returned, identify each row. */
  addUniqueIdCheck(names: readonly string[]): void {
    const { dialect, isVerbatim } = this.warehouse;
    for (const [index, name] of names.entries())
      this.#idColumns[`holdout_id_${index}`] = parseId(dialect, dialect.identifier(name), isVerbatim);
    const aliases = Object.keys(this.#idColumns);
    const isReadable = `NOT (${aliases.map(isUnreadableId).join(' OR ')})`;
    const id = aliases.join(` || ${dialect.string(PROFILE_SEPARATOR)} || `);
    const repeatCount = this.addStatistic(`COUNT(*) - COUNT(DISTINCT CASE WHEN ${isReadable} THEN ${id} END)`);
    this.addCheck(`${this.addAggregate(`MAX(${repeatCount})`)} > 0`, 'id', names.join());
  }

  /** Sets the column of frequency weights. */
  setCount(name: string): void {
    this.#count = name;
    // A negative count must reach the operation, which rejects it.
    this.addBinKeys(`SIGN(${ROW_COUNT})`);
    const isInvalid = `${ROW_COUNT} IS NULL OR ${ROW_COUNT} <> FLOOR(${ROW_COUNT})`;
    this.addCheck(`${this.addAggregate(`MAX(CASE WHEN ${isInvalid} THEN 1 END)`)} = 1`, 'count', name);
  }

  /** The total weight stays exact. The weights' variance affects only the intervals, so their bins are coarse. */
  setWeight(name: string): void {
    this.#weight = this.addNumber(name);
    this.addBinKeys(`SIGN(${this.#weight})`, `FLOOR(2 * LN(NULLIF(ABS(${this.#weight}), 0)))`);
  }

  #getRowWeight(value: string): string {
    return [this.#count && ROW_COUNT, value !== this.#weight && this.#weight].filter(Boolean).join(' * ');
  }

  #addRows(builder: QueryBuilder, from: string): Step {
    const { dialect, piggyback } = this.warehouse;
    const { identifier, label = String, matches, text } = dialect;
    const labels: Selection = { ...this.#idColumns, ...selectColumns(piggyback?.columns ?? []) };
    const numbers: Selection = this.#count ? { [ROW_COUNT]: identifier(this.#count) } : {};
    for (const [name, { alias, isKey, isNumber, keepsWords }] of this.#columns) {
      const column = identifier(name);
      if (isKey) labels[alias] = label(column);
      if (isNumber) numbers[`${alias}_number`] = column;
      if (!keepsWords) continue;
      const skipNumbers = dialect.nativeNumbers(column).map(([condition]) => `WHEN ${condition} THEN NULL `);
      const word = `TRIM(${text(column)})`;
      labels[`${alias}_word`] = `CASE ${skipNumbers.join('')}WHEN ${matches(word, '[A-Za-z]+')} THEN ${word} END`;
    }
    const names = Object.keys(numbers);
    const parsed = names.map((name) => [`${name}_parsed`, parseNumber(dialect, numbers[name])]);
    const step = builder.add({ ...labels, ...Object.fromEntries(parsed) }, from, { large: true });
    return builder.amend(
      step,
      Object.fromEntries(names.map((name) => [name, filterFinite(dialect, `${name}_parsed`)])),
    );
  }

  /** Checks each number, and returns the profile for the rule on totals, as text, if any column may have one. */
  #profileNumbers(): string {
    const { dialect } = this.warehouse;
    const columns = [...this.#columns].flatMap(([name, { alias, isNumber, keepsWords }]) => {
      if (!isNumber) return [];
      const value = `${alias}_number`;
      const isNotWord = keepsWords ? ` AND ${alias}_word IS NULL` : '';
      this.addCheck(`${alias}_gap = 2${isNotWord}`, 'number', name);
      const rowCount = this.addAggregate('COUNT(*)');
      const [sum, sumOfSquares, minimum, maximum] = [
        `SUM(${this.addAggregate(`AVG(${value})`)} * ${rowCount})`,
        `SUM(${value} * ${value} * ${rowCount})`,
        `MIN(${this.addAggregate(`MIN(${value})`)})`,
        `MAX(${this.addAggregate(`MAX(${value})`)})`,
      ].map((aggregate) => this.addWindow(0, aggregate));
      const fields = [...[sum, sumOfSquares, minimum, maximum].map(dialect.text), dialect.string(name)];
      const isNearHalf = (extreme: string) => `ABS(${sum} - 2 * ${extreme}) < 1e-2 * ABS(${sum})`;
      return {
        condition: `${isNearHalf(minimum)} OR ${isNearHalf(maximum)}`,
        line: `COALESCE(${fields.join(" || ';' || ")}, '')`,
      };
    });
    if (columns.length === 0) return dialect.text('NULL');
    const lines = columns.map(({ line }) => line).join(` || ${dialect.string(PROFILE_SEPARATOR)} || `);
    return `CASE WHEN ${columns.map(({ condition }) => condition).join(' OR ')} THEN ${lines} END`;
  }

  /** Call once, after every other method. */
  compileQuery(from: string): string {
    const { dialect, piggyback } = this.warehouse;
    const builder = new QueryBuilder(dialect);
    const numericProfile = this.#profileNumbers();
    const checks = this.#checks;
    const rows = this.#addRows(builder, from);
    const hasStatistics = Object.keys(this.#statistics).length > 0;
    const joins = hasStatistics ? ` CROSS JOIN ${builder.add(this.#statistics, rows.name).name}` : '';

    const keys: Selection = Object.fromEntries(this.#binKeys.map((split, index) => [`holdout_cell_${index}`, split]));
    const means: Selection = {};
    const results: Selection = {};
    for (const [name, { alias, isKey, isNumber, keepsWords }] of this.#columns) {
      const value = `${alias}_number`;
      if (isKey) keys[alias] = alias;
      if (keepsWords) keys[`${alias}_word`] = `${alias}_word`;
      if (isNumber) {
        keys[`${alias}_gap`] =
          `CASE WHEN ${value} IS NOT NULL THEN 0 WHEN ${isUnreadable(dialect, `${value}_parsed`)} THEN 2 ELSE 1 END`;
        means[`${alias}_mean`] = computeBinMean(value, this.#getRowWeight(value));
      }
      const number = keepsWords ? `COALESCE(${alias}_word, ${dialect.text(value)})` : value;
      results[dialect.identifier(name)] = isKey ? alias : number;
    }
    const binned = builder.amend(rows, { ...selectColumns(Object.keys(this.#statistics)), ...keys }, joins);
    const aggregates = { [COUNT_COLUMN]: this.rowCount, ...this.#aggregates, ...piggyback?.aggregates };
    const groupBy = [...Object.keys(keys), ...this.#constants];
    const grouped = builder.add({ ...selectColumns(groupBy), ...means, ...aggregates }, binned.name, { groupBy });
    // Renamed in a step of its own, because some engines would take the name inside an aggregate for this alias.
    const renamed = Object.keys(means).map((name) => [name.replace(/_mean$/, '_number'), name]);
    let bins = builder.add({ ...selectColumns(grouped.columns), ...Object.fromEntries(renamed) }, grouped.name);
    for (const windows of this.#windows.filter(Boolean))
      bins = builder.add({ ...selectColumns(bins.columns), ...windows }, bins.name);

    const failedCheck = checks.length > 0 ? `MAX(CASE ${checks.join(' ')} END) OVER ()` : dialect.text('NULL');
    const notes = { [FAILED_CHECK_COLUMN]: failedCheck, [NUMERIC_PROFILE_COLUMN]: numericProfile };
    const extras = selectColumns([COUNT_COLUMN, ...Object.keys(piggyback?.aggregates ?? {})]);
    return builder.stack([builder.add({ ...results, ...extras, ...notes }, bins.name)]);
  }
}
