// Summarises each column from a table's first rows, so that a user can assign columns to parameters.

import { formatIsoTimestamp } from './columns/parsing/dates.ts';
import { isMissingMarker, isNumeral } from './labels.ts';
import { getAtPath, listLeafPaths, resolveDottedPath, splitDottedPath } from './lookup/dotted-paths.ts';
import { isArrayValue, type TableSource } from './source.ts';
import type { ColumnPreview, Table } from './types.ts';

const MAX_SCANNED_VALUES = 1_000_000;
const MAX_DISTINCT_VALUES = 50;
const MAX_VALUE_LENGTH = 200;
const PATH_SEARCH_ROWS = 20;
const SAMPLE_ROW_COUNT = 1000;

function formatPreviewValue(rawValue: unknown): string {
  if (rawValue instanceof Date) return Number.isNaN(rawValue.getTime()) ? '' : formatIsoTimestamp(rawValue);
  if (isArrayValue(rawValue))
    return `[${Array.from({ length: Math.min(rawValue.length, 20) }, (_, i) => formatPreviewValue(rawValue[i]))}]`;
  return typeof rawValue === 'object' && rawValue !== null ? '{…}' : String(rawValue ?? '').trim();
}

class PreviewAccumulator {
  readonly #values = new Set<string>();
  readonly #sample: string[] = [];

  add(rawValue: unknown): void {
    if (this.#values.size > MAX_DISTINCT_VALUES && this.#sample.length === SAMPLE_ROW_COUNT) return;
    const text = formatPreviewValue(rawValue).slice(0, MAX_VALUE_LENGTH);
    const isMissing = text === '' || isMissingMarker(text);
    if (!isMissing && this.#values.size <= MAX_DISTINCT_VALUES) this.#values.add(text);
    if (this.#sample.length < SAMPLE_ROW_COUNT) this.#sample.push(isMissing ? '' : text);
  }

  finish(name: string): ColumnPreview {
    const texts = [...this.#values, ...this.#sample.filter((text) => text !== '')];
    const numbers = texts.map((text) => text.replace(/^(-?\d+),(\d+)$/, '$1.$2'));
    const isNumeric = texts.length > 0 && numbers.every((text) => isNumeral(text));
    const kind = !isNumeric ? 'text' : numbers.every((text) => Number.isInteger(Number(text))) ? 'integer' : 'number';
    return {
      name,
      kind,
      values: [...this.#values].slice(0, MAX_DISTINCT_VALUES),
      has_more: this.#values.size > MAX_DISTINCT_VALUES,
      sample: this.#sample,
    };
  }
}

/** Expands a column of objects into the dotted paths of its leaves. */
function listLeafColumns(source: TableSource, column: string, columnIndex: number) {
  const sample = source.columnar ? [] : source.sample(columnIndex);
  const paths = new Map<string, string[]>();
  for (let row = 0; row < Math.min(sample.length, PATH_SEARCH_ROWS); row++) {
    for (const subpath of listLeafPaths('', sample[row], () => true)) {
      const path = subpath === '' ? undefined : resolveDottedPath(sample[row], splitDottedPath(subpath));
      if (path) paths.set(`${column}.${subpath}`, path);
    }
  }
  if (paths.size === 0) paths.set(column, []);
  return Array.from(paths, ([name, path]) => ({ name, columnIndex, path, accumulator: new PreviewAccumulator() }));
}

export async function readPreview(source: TableSource, maxColumns: number): ReturnType<Table['preview']> {
  const leaves = source.columnNames
    .flatMap((name, columnIndex) => listLeafColumns(source, name, columnIndex))
    .slice(0, maxColumns);
  let n = 0;
  for await (const chunk of leaves.length > 0 ? source.chunks([...source.columnNames.keys()]) : []) {
    const rows = Math.min(chunk.n, Math.ceil(MAX_SCANNED_VALUES / leaves.length) - n);
    for (const { columnIndex, path, accumulator } of leaves) {
      for (let row = 0; row < rows; row++) accumulator.add(getAtPath(chunk.columns[columnIndex][row], path));
    }
    n += rows;
    if (n * leaves.length >= MAX_SCANNED_VALUES) break;
  }
  source.close?.();
  return { n, columns: leaves.map(({ name, accumulator }) => accumulator.finish(name)) };
}
