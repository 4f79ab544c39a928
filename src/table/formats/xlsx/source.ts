import { DAY } from '../../../core/durations.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError, createUnreadableError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { formatTimeLabel } from '../../columns/parsing/dates.ts';
import { normalizeColumnName } from '../../lookup/column-names.ts';
import { type Chunk, SAMPLE_ROWS, type SourceOptions, type TableSource } from '../../source.ts';
import { createHeaderRowError, findHeaderRow, HEADER_ROW_HINT } from '../csv/layout.ts';
import { RepeatedHeaders } from '../csv/repeated-headers.ts';
import { LineIndex } from '../line-index.ts';
import {
  type Archive,
  readDateStyles,
  readSharedStrings,
  readSheets,
  streamXmlPart,
  unescapeCellText,
} from './parts.ts';

interface SheetRow {
  line: number;
  /** Sparse. */
  cells: unknown[];
}

const MAX_SAMPLE_ROWS = 2_000;
const MAX_SAMPLE_CELLS = 50_000;

/** The zero-based column of a cell address such as AB12. */
function parseColumnIndex(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 0x41; at++) column = 26 * column + address.charCodeAt(at) - 0x40;
  return column - 1;
}

async function selectSheet(archive: Archive, { sheet, limits, assumed }: SourceOptions) {
  const { sheets, epoch } = await readSheets(archive, limits);
  const names = sheets.map(({ name }) => name);
  if (sheets.length === 0)
    throw createUnreadableError('invalid_zip', 'The workbook has no sheet of cells. Save it again.');
  const first = sheets.find(({ hidden }) => !hidden) ?? sheets[0];
  if (sheet === undefined && sheets.length > 1)
    assumed.add('sheet', first.name, `It is the first of ${formatList(names)}.`);
  const selected =
    sheet === undefined ? first : sheets.find(({ name }) => normalizeColumnName(name) === normalizeColumnName(sheet));
  if (selected) return { part: selected.part, epoch, others: names.filter((name) => name !== selected.name) };
  const detail = `The workbook has no sheet ${quoteValue(sheet)}. Set \`sheet\` to one of ${formatList(names)}.`;
  throw createAmbiguityError('invalid_parameter', detail, { parameter: 'sheet' }, names);
}

/** Yields the non-empty rows in batches. */
async function* streamRows(
  archive: Archive,
  part: string,
  epoch: number,
  { limits }: SourceOptions,
): AsyncGenerator<SheetRow[]> {
  const isDate = await readDateStyles(archive, limits);
  const sharedString = await readSharedStrings(archive, limits);
  const rows: SheetRow[] = [];
  let row: SheetRow = { line: 0, cells: [] };
  let cell: Record<string, string> = {};
  let column = -1;
  const parseCell = (text: string) => {
    if (cell.t === 's') return sharedString(Number(text));
    if (cell.t === 'b') return text === '1';
    if (cell.t !== undefined && cell.t !== 'n') return unescapeCellText(text);
    return isDate[Number(cell.s)] ? new Date(Math.round((Number(text) - epoch) * DAY)) : Number(text);
  };
  const open = (name: string, attributes: () => Record<string, string>) => {
    if (name === 'c') {
      cell = attributes();
      column = cell.r ? parseColumnIndex(cell.r) : column + 1;
    } else if (name === 'row') {
      row = { line: Number(attributes().r ?? row.line + 1), cells: [] };
      column = -1;
    }
  };
  const close = (name: string, text: string) => {
    if (name === 'row' && row.cells.length > 0) rows.push(row);
    const value = name === 'c' && text !== '' ? parseCell(text) : '';
    if (typeof value === 'string' && value.trim() === '') return;
    assertWithinLimit(limits, 'columns', column + 1);
    row.cells[column] = value;
  };
  for await (const _ of streamXmlPart(archive, part, limits, { open, close })) yield rows.splice(0);
}

const toTextRow = ({ cells }: SheetRow) =>
  Array.from(cells, (cell) =>
    cell instanceof Date && !Number.isNaN(+cell) ? formatTimeLabel(cell) : String(cell ?? ''),
  );

/** Detects the header from the first rows as text, with blank rows restored as in a CSV file. */
function findHeaderIndex(rows: SheetRow[], options: SourceOptions): number {
  if (options.headerRow) {
    const index = rows.findIndex(({ line }) => line === options.headerRow);
    if (index < 0) throw createHeaderRowError(options);
    return index;
  }
  const withBlankRows = rows
    .slice(0, SAMPLE_ROWS)
    .flatMap((row, i) => (row.line > rows[i - 1]?.line + 1 ? [undefined, row] : row));
  const header = withBlankRows[findHeaderRow(withBlankRows.map((row) => (row ? toTextRow(row) : [''])))];
  // A single column's name is the last text above its first number.
  const firstNumber = rows.findIndex(({ cells }) => cells.some((cell) => typeof cell !== 'string'));
  return header ? rows.indexOf(header) : firstNumber > 0 && firstNumber < 5 ? firstNumber - 1 : 0;
}

/** One sheet of an Excel workbook, whose cells keep their types. A formula has the value that was last saved. */
export async function openWorkbook(archive: Archive, options: SourceOptions): Promise<TableSource> {
  const { part, epoch, others } = await selectSheet(archive, options);
  const stream = streamRows(archive, part, epoch, options);
  const initialRows: SheetRow[] = [];
  for (let cells = 0; initialRows.length < MAX_SAMPLE_ROWS && (cells < MAX_SAMPLE_CELLS || initialRows.length < 10);) {
    const { done, value } = await stream.next();
    if (done) break;
    for (const row of value) cells += row.cells.length;
    initialRows.push(...value);
  }
  const header = initialRows.splice(0, findHeaderIndex(initialRows, options) + 1).at(-1);
  const names = header ? toTextRow(header) : [];
  const lines = new LineIndex(options.parameter);
  const firstRows = initialRows.slice(0, SAMPLE_ROWS).map(toTextRow);
  const repeatedHeaders = new RepeatedHeaders(names, firstRows, lines, options);
  const sampleRows = initialRows.filter(({ cells }) => !repeatedHeaders.equalsHeader(cells));
  let rowCount = 0;
  const extractChunk = (allRows: SheetRow[], columnIndices: number[]): Chunk => {
    const rows: SheetRow[] = [];
    for (const row of allRows) {
      if (repeatedHeaders.shouldSkip(row.cells, rowCount, row.line)) continue;
      lines.record(rowCount++, row.line);
      rows.push(row);
    }
    return { n: rows.length, columns: columnIndices.map((columnIndex) => rows.map(({ cells }) => cells[columnIndex])) };
  };
  return {
    columnNames: names.map((name) => name.trim()),
    isLocalTime: () => true,
    hint: others.length > 0 ? `\`sheet\` may name another sheet: ${formatList(others)}.` : HEADER_ROW_HINT,
    sample: (columnIndex) => sampleRows.map(({ cells }) => cells[columnIndex]),
    getLineNumber: (row) => lines.getLine(row),
    async *chunks(columnIndices) {
      yield extractChunk(initialRows, columnIndices);
      for await (const rows of stream) yield extractChunk(rows, columnIndices);
    },
  };
}
