import { createUnreadableError, createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import {
  type ByteBlocks,
  type Chunk,
  type ColumnPredicate,
  estimateRowCount,
  SAMPLE_ROWS,
  type SourceOptions,
  type TableSource,
} from '../../source.ts';
import { TextWindow } from '../text-decoding.ts';
import { type CsvLayout, createHeaderRowError, detectCsvLayout, HEADER_ROW_HINT } from './layout.ts';
import { type CsvDialect, isNonBlank, type ParsedRows, parseCsvRows, splitUnquotedLines } from './parser.ts';
import { BLANK_PLACEHOLDER, MALFORMED_QUOTES_MESSAGE, RowExtractor } from './row-extractor.ts';
import { isWhitespaceDelimited, openWhitespaceDelimited } from './whitespace-delimited.ts';

/** The first chunk is long, because its values determine how `1,234` is parsed. */
const SAMPLE_LENGTH = 1 << 17;
/** The first chunk is extended until it has this many rows, to detect the layout. */
const LAYOUT_ROWS = 4;

/** Reads up to the header. The rows are parsed as they stream in. */
export async function openCsv(blocks: ByteBlocks, options: SourceOptions): Promise<TableSource> {
  const window = new TextWindow(blocks, options);
  await window.fill(SAMPLE_LENGTH);
  if (isWhitespaceDelimited(window.text, options)) return openWhitespaceDelimited(window, options);
  const layout = await readLayout(window, options);
  const { delimiter, headerRow } = layout;
  const sampleLength = window.text.length;
  const first = takeCompleteRows(window, layout);
  if (options.headerRow && !first.rows[headerRow]?.some(isNonBlank)) throw createHeaderRowError(options);
  if (first.rows.length <= headerRow || (first.badQuoteRow ?? headerRow + 1) <= headerRow) {
    throw createUnreadableError('invalid_csv', `The header ${MALFORMED_QUOTES_MESSAGE}`, {
      parameter: options.parameter,
    });
  }
  const header = first.rows[headerRow];
  const dataRows = first.rows.slice(headerRow + 1, headerRow + 1 + 3 * SAMPLE_ROWS);
  assertWithinLimit(options.limits, 'columns', header.length);
  if (delimiter === '\t' && hasRowNames(header, dataRows)) header.unshift('');
  const nonBlankRows = dataRows.filter((fields) => fields.some(isNonBlank));
  const extractor = new RowExtractor(header, nonBlankRows, delimiter, options);

  async function* chunks(columnIndices: number[], isNeeded?: ColumnPredicate): AsyncGenerator<Chunk> {
    yield extractor.extractChunk(first, headerRow + 1, columnIndices, isNeeded);
    while (!window.ended) {
      await window.fill();
      yield extractor.extractChunk(takeCompleteRows(window, layout, header.length), 0, columnIndices, isNeeded);
    }
  }
  return {
    columnNames: header.slice(0, extractor.namedColumnCount).map((name) => name.trim()),
    delimiter,
    hint: HEADER_ROW_HINT,
    expectedRows: estimateRowCount(first.rows.length, sampleLength, options.size),
    sample: (columnIndex) => extractor.sample.map((fields) => fields[columnIndex]),
    chunks,
    getLineNumber: (row) => extractor.lines.getLine(row),
  };
}

async function readLayout(window: TextWindow, options: SourceOptions): Promise<CsvLayout> {
  const countRows = () => splitUnquotedLines(window.text, options.quoting, LAYOUT_ROWS + 1).length - 1;
  const isFull = () => window.text.length > options.limits.rowLength.max;
  while (!window.ended && countRows() < (isFull() ? 2 : LAYOUT_ROWS)) await window.fill();
  assertMultilineText(window, options);
  return detectCsvLayout(window.text, window.ended, options);
}

/** A longer quoted field is probably unterminated. */
const MAX_PLAUSIBLE_FIELD_LENGTH = 1 << 16;

/**
 * Removes the complete rows from the window. If they only parse with Spark's `\"` escapes, `layout` switches to those.
 */
function takeCompleteRows(window: TextWindow, layout: CsvLayout, width?: number): ParsedRows {
  // In a single column pandas writes a missing value as "", which must not be skipped as an empty line.
  const text = layout.isSingleColumn ? window.text.replace(/^""(?=[\r\n])/gm, BLANK_PLACEHOLDER) : window.text;
  let parsed = parseCsvRows(text, layout, window.ended);
  if (layout.quoting === undefined && text.includes('\\"')) {
    const fieldCount = width ?? parsed.rows[layout.headerRow]?.length;
    const skipped = width ? 0 : layout.headerRow;
    const countValidRows = ({ rows, badQuoteRow }: ParsedRows) => {
      const firstInvalid = rows.findIndex(
        (row, i) => i === badQuoteRow || (i >= skipped && row.length !== fieldCount && row.some(isNonBlank)),
      );
      return firstInvalid < 0 ? rows.length : firstInvalid;
    };
    const backslashDialect: CsvDialect = { ...layout, quoting: 'backslash' };
    const isMalformed = countValidRows(parsed) < parsed.rows.length || parsed.rest.length > MAX_PLAUSIBLE_FIELD_LENGTH;
    const other = isMalformed ? parseCsvRows(text, backslashDialect, window.ended) : parsed;
    if (countValidRows(other) > countValidRows(parsed)) {
      layout.quoting = 'backslash';
      parsed = other;
    }
  }
  window.text = parsed.rest;
  return parsed;
}

/** R's `write.table` starts each row with its name, and omits that column from the header. */
function hasRowNames(header: string[], rows: string[][]): boolean {
  const longer = rows.filter((fields) => fields.length === header.length + 1);
  const allLonger = longer.length >= rows.length - 1 && longer.some((fields) => isNonBlank(fields[header.length]));
  return allLonger && longer.length > 1 && new Set(longer.map(([name]) => name)).size === longer.length;
}

function assertMultilineText({ text, ended }: TextWindow, { parameter }: SourceOptions): void {
  if (text.includes('\0')) {
    const detail =
      'The table is not text in UTF-8. For UTF-16 with no byte order mark, send "Content-Type: text/csv; charset=utf-16le".';
    throw createUnreadableError('invalid_encoding', detail);
  }
  if (!ended || /[\r\n]/.test(text)) return;
  const detail = `The table has ${text === '' ? 'no text' : 'one line, so no rows'}. Send files with curl --data-binary @file, because -d removes their line breaks.`;
  throw createValidationError('no_rows', detail, { parameter });
}
