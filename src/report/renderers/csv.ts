import Papa from 'papaparse';
import { getOwnValue } from '../../core/objects.ts';
import type { ResultTable } from '../result-tables.ts';

/** Text that a spreadsheet would evaluate, also after whitespace or in full-width form. Signed numbers are exempt. */
const FORMULA = /^(?![-+][\d.,]+(e[-+]?\d+)?%?$)([\t\r\n]|\s*[-=+@\uff1d\uff0b\uff0d\uff20])/i;

const CELLS_PER_CHUNK = 4096;

const serializeCell = (cell: unknown) => (typeof cell === 'object' && cell !== null ? JSON.stringify(cell) : cell);

const options = {
  newline: '\n',
  escapeFormulae: FORMULA,
  // Some spreadsheets also split at these.
  quotes: (cell: unknown) => typeof cell === 'string' && /[;\t]/.test(cell),
};

/** Papa Parse concatenates cells into a rope, which takes many times the text's size until `join` flattens it. */
const formatLines = (rows: unknown[][]) => [Papa.unparse(rows, options), ''].join('\n');

/** Yields every row, unrounded, in chunks. A list is JSON text and null is an empty cell. */
export function* renderCsv({ columns, rows, getRowValues }: ResultTable): Generator<string> {
  yield formatLines([columns]);
  const rowsPerChunk = Math.ceil(CELLS_PER_CHUNK / columns.length);
  const getCells = (row: ResultTable['rows'][number], rowIndex: number) =>
    getRowValues?.(rowIndex) ?? columns.map((column) => serializeCell(getOwnValue(row, column)));
  for (let start = 0; start < rows.length; start += rowsPerChunk)
    yield formatLines(rows.slice(start, start + rowsPerChunk).map((row, i) => getCells(row, start + i)));
}

/** Yields several tables in sequence, each preceded by its name and separated by a blank line. */
export function* renderCsvTables(tables: ResultTable[]): Generator<string> {
  for (const [i, table] of tables.entries()) {
    yield (i > 0 ? '\n' : '') + formatLines([[table.key]]);
    yield* renderCsv(table);
  }
}
