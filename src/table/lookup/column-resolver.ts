import { formatList, quoteValue, truncateText } from '../../core/messages.ts';
import { isRecord } from '../../core/objects.ts';
import { createValidationError } from '../../core/problem.ts';
import { type RawValues, SAMPLE_ROWS, type TableSource } from '../source.ts';
import { ColumnNameIndex } from './column-names.ts';
import { getAtPath, isIndexKey, listLeafPaths, resolveDottedPath, splitDottedPath } from './dotted-paths.ts';

/** A column of a source, and the path to the requested value within each of its values. */
export interface ColumnAddress {
  name: string;
  columnIndex: number;
  path: string[];
  /** The indices of later columns with an identical name, as a join produces. Their values must be equal. */
  duplicates?: number[];
}

/** Longer strings are values of other parameters, and trying every split at a dot would be slow. */
const MAX_PATH_KEYS = 12;
/** For each column. Objects that are maps may have other keys in every row. */
const MAX_LEAF_COUNT = 50;

export function extractPathValues(rawValues: RawValues, { path }: ColumnAddress, n: number): RawValues {
  return path.length === 0 ? rawValues : Array.from({ length: n }, (_, i) => getAtPath(rawValues[i], path));
}

/** Finds the columns of a source by name or by dotted path. */
export class ColumnResolver {
  readonly source: TableSource;
  readonly #names: ColumnNameIndex;
  readonly #nested = new Map<string, ColumnAddress | undefined>();
  /** By column index. A source frees its bytes once it is read, but its first rows may be needed later. */
  readonly #samples = new Map<number, unknown[]>();

  constructor(source: TableSource) {
    this.source = source;
    this.#names = new ColumnNameIndex(source.columnNames);
  }

  has(name: string): boolean {
    return this.#names.has(name) || this.#findNested(name) !== undefined;
  }

  resolve(name: string, parameter: string): ColumnAddress {
    const { columnNames } = this.source;
    const nested = this.#names.has(name) ? undefined : this.#findNested(name);
    if (nested) return nested;
    if (!this.#names.has(name) && columnNames.length > 0) throw this.#createUnknownColumnError(name, parameter);
    const [first, ...duplicates] = this.#names.findMatches(name);
    if (
      duplicates.length > 0 &&
      !this.source.columnar &&
      duplicates.every((duplicate) => columnNames[duplicate] === columnNames[first])
    )
      return { name: columnNames[first], columnIndex: first, path: [], duplicates };
    const columnIndex = this.#names.getIndex(name, parameter);
    return { name: columnNames[columnIndex], columnIndex, path: [] };
  }

  sample(address: ColumnAddress): unknown[] {
    const rawValues = this.#samples.getOrInsertComputed(address.columnIndex, (columnIndex) => {
      const all = this.source.sample(columnIndex);
      return Array.from({ length: Math.min(all.length, SAMPLE_ROWS) }, (_, i) => all[i]);
    });
    return rawValues.map((rawValue) => getAtPath(rawValue, address.path));
  }

  /** The column itself, or the scalar fields of the objects in its first rows. */
  listLeaves(columnIndex: number): ColumnAddress[] {
    const column = { name: this.source.columnNames[columnIndex], columnIndex, path: [] };
    if (this.source.columnar || this.source.delimiter) return [column];
    const records = this.sample(column).filter((rawValue) => isRecord(rawValue) && !(rawValue instanceof Date));
    if (records.length === 0) return [column];
    const isScalar = (value: unknown) => typeof value !== 'object';
    const names = new Set(records.flatMap((record) => listLeafPaths(column.name, record, isScalar)));
    return [...names]
      .slice(0, MAX_LEAF_COUNT)
      .flatMap((name) => (this.#names.has(name) ? [] : (this.#findNested(name) ?? [])));
  }

  #findNested(name: string): ColumnAddress | undefined {
    if (name.length > 1000 || !/[.[]/.test(name)) return undefined;
    return this.#nested.getOrInsertComputed(name, () => this.#searchPaths(name));
  }

  #searchPaths(name: string): ColumnAddress | undefined {
    const keys = splitDottedPath(name.trim());
    if (keys.length > MAX_PATH_KEYS) return undefined;
    const splits = keys.map((_, i) => [keys.slice(0, keys.length - i), keys.slice(keys.length - i)]);
    // Parquet stores `choices.0.text` as the lists of a column `choices.text`.
    splits.push([keys.filter((key) => !isIndexKey(key)), keys.filter(isIndexKey)]);
    for (const [head, rest] of splits) {
      if (!this.#names.has(head.join('.'))) continue;
      const columnIndex = this.#names.getIndex(head.join('.'), 'data');
      const rawValues = this.source.sample(columnIndex);
      for (let i = 0; i < rawValues.length; i++) {
        const path = typeof rawValues[i] === 'object' ? resolveDottedPath(rawValues[i], rest) : undefined;
        if (path) return { name, columnIndex, path };
      }
    }
    return undefined;
  }

  #createUnknownColumnError(name: string, parameter: string) {
    const { source } = this;
    const paths = source.columnNames.flatMap((column, columnIndex) =>
      source.columnar || columnIndex > 100 ? column : listLeafPaths(column, source.sample(columnIndex)[0], () => true),
    );
    const [head] = splitDottedPath(name);
    const sortedPaths = paths.toSorted((a, b) => +b.startsWith(`${head}.`) - +a.startsWith(`${head}.`));
    const detail = `\`${parameter}\` names the column ${quoteValue(name)}, which the table lacks. Its columns are ${formatList(sortedPaths)}.${source.hint ? ` ${source.hint}` : ''}`;
    return createValidationError('unknown_column', detail, { parameter, column: truncateText(name) });
  }
}
