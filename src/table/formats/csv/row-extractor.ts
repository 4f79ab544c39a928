import { formatInteger } from '../../../core/messages.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { type Chunk, type ColumnPredicate, SAMPLE_ROWS, type SourceOptions } from '../../source.ts';
import { LineIndex } from '../line-index.ts';
import { isNumericField } from './layout.ts';
import { countLineBreaks, isNonBlank, type ParsedRows } from './parser.ts';
import { RepeatedHeaders } from './repeated-headers.ts';

/** A figure space, which marks a blank (missing) field whose row must not be skipped. */
export const BLANK_PLACEHOLDER = '\u2007';

export const MALFORMED_QUOTES_MESSAGE =
  'has a quoted field that does not end at a delimiter. Close it and double any quote inside it (""), or add `quoting=none` if quotes are only text in this file.';

/** Extracts the requested columns from parsed rows. It skips empty rows and rejects rows with misaligned fields. */
export class RowExtractor {
  /** The header's width without empty names at its end. */
  readonly namedColumnCount: number;
  readonly lines: LineIndex;
  /** The first rows of data. */
  readonly sample: string[][];
  readonly #header: string[];
  readonly #repeatedHeaders: RepeatedHeaders;
  readonly #delimiter: string;
  readonly #options: SourceOptions;
  #firstRow?: string[];
  #rowCount = 0;
  #emptyRows = 0;
  #line = 1;

  constructor(header: string[], firstRows: string[][], delimiter: string, options: SourceOptions) {
    this.#header = header;
    this.#delimiter = delimiter;
    this.#options = options;
    this.namedColumnCount = header.findLastIndex(isNonBlank) + 1;
    this.lines = new LineIndex(options.parameter);
    this.#repeatedHeaders = new RepeatedHeaders(header, firstRows, this.lines, options);
    this.sample = this.#repeatedHeaders.filterSample(firstRows).slice(0, SAMPLE_ROWS);
  }

  extractChunk(
    { rows, badQuoteRow, spansLines }: ParsedRows,
    from: number,
    columnIndices: number[],
    isNeeded?: ColumnPredicate,
  ): Chunk {
    let n = 0;
    for (let i = 0; i < rows.length; i++) {
      const fields = rows[i];
      const line = this.#line;
      const lineBreakCount = spansLines ? countLineBreaks(fields.join()) : 0;
      this.#line += 1 + lineBreakCount;
      if (i < from) continue;
      if (i !== badQuoteRow && !(fields[0].length > 0 && fields[0].charCodeAt(0) > 0x20) && this.#isEmpty(fields))
        continue;
      const row = this.#rowCount + n;
      if (fields[0] === this.#header[0] && this.#repeatedHeaders.shouldSkip(fields, row, line)) continue;
      this.lines.record(row, line);
      if (i === badQuoteRow) throw this.lines.createError('unreadable', 'invalid_csv', row, MALFORMED_QUOTES_MESSAGE);
      this.#firstRow ??= fields;
      if (lineBreakCount > 0 && this.#options.quoting === undefined) this.#rejectMergedRows(fields, row);
      if (fields.length !== this.namedColumnCount) this.#assertFieldCount(fields, row);
      rows[n++] = fields;
    }
    this.#rowCount += n;
    this.#emptyRows += rows.length - from - n;
    assertWithinLimit(this.#options.limits, 'emptyRows', this.#emptyRows);
    const columns = columnIndices.map((columnIndex) => {
      if (isNeeded?.(columnIndex) === false) return [];
      const column = new Array<string>(n);
      for (let i = 0; i < n; i++) column[i] = rows[i][columnIndex];
      return column;
    });
    // Rows that outlived a collection would make the engine allocate all later ones in its old generation.
    rows.length = 0;
    return { n, columns };
  }

  #isEmpty(fields: string[]): boolean {
    return !fields.some(isNonBlank) && !(fields.length === 1 && fields[0] === BLANK_PLACEHOLDER);
  }

  /**
   * In a file without quoting, a field that begins with a quote extends to the next quote. This is detected when each
   * line of the row would be a complete row that resembles the others. Prose may have the right number of commas by
   * chance.
   */
  #rejectMergedRows(fields: string[], row: number): void {
    if (this.namedColumnCount < 2) return;
    const mergedLines = fields.join(this.#delimiter).split('\n').filter(isNonBlank);
    const rows = mergedLines.map((line) => line.split(this.#delimiter));
    if (rows.length < 2 || rows.some(({ length }) => length !== this.#header.length)) return;
    const matchesOtherRows = (j: number) =>
      !fields[j]?.includes('\n') &&
      rows.every(({ [j]: field }) =>
        isNumericField(field)
          ? isNumericField(fields[j] ?? '')
          : isNonBlank(field) && this.sample.some((other) => other[j] === field),
      );
    if (this.#delimiter === ',' && !this.#header.some((_, j) => matchesOtherRows(j))) return;
    const message = `has a quoted field that spans ${formatInteger(rows.length)} lines, each of which looks like a row. Add \`quoting=none\` if quotes are only text in this file, or \`quoting=double\` if it is one field.`;
    const problem = this.lines.createError('invalid', 'ambiguous_quotes', row, message);
    Object.assign(problem.errors[0], { parameter: 'quoting', choices: ['none', 'double'] });
    throw problem;
  }

  #assertFieldCount(fields: string[], row: number): void {
    if (fields.length === this.#header.length) return;
    // Some programs end every row with a delimiter, but not the header.
    if (
      fields.length === this.#firstRow?.length &&
      fields.length > this.namedColumnCount &&
      !fields.slice(this.namedColumnCount).some(isNonBlank)
    )
      return;
    const hint =
      fields.length < this.namedColumnCount
        ? 'Add an empty field for each missing value, and remove any footer. If it is the last row, the file may be truncated.'
        : 'Quote fields that contain the delimiter, such as "0,75", and give every column a name (in R, row.names = FALSE).';
    const quotingHint =
      countLineBreaks(fields.join()) > 0 ? ' If quotes are only text in this file, add `quoting=none`.' : '';
    const message = `has ${fields.length === 1 ? 'one field' : `${formatInteger(fields.length)} fields`}, but the header has ${formatInteger(this.namedColumnCount)}. ${hint}${quotingHint}`;
    throw this.lines.createError('unreadable', 'ragged_row', row, message);
  }
}
