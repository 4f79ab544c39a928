// Detects the delimiter of a CSV file, and the header of a CSV file or sheet, which may follow title lines.
import { createInvalidParameterError } from '../../../core/problem.ts';
import { isMissingMarker } from '../../labels.ts';
import { SAMPLE_ROWS, type SourceOptions } from '../../source.ts';
import { type CsvDialect, isNonBlank, parseCsvRows, splitUnquotedLines } from './parser.ts';

/** Ties go to the first: a file with semicolons has decimal commas more often than the reverse. */
const DELIMITERS = ['\t', ';', '|', ','];
const MAX_TITLE_ROWS = 30;

export interface CsvLayout extends CsvDialect {
  /** The header's index among all rows, including empty ones. */
  headerRow: number;
  isSingleColumn?: boolean;
}

export const isNumericField = (field: string) =>
  /^[\s$€£(+-]*[\d.,]*\d[\d.,]*(?:e[+-]?\d+)?[\s%)]*$/i.test(field.slice(0, 40));
const isBlankRow = (fields: string[]) => !fields.some(isNonBlank);
const isName = (field: string) => isNonBlank(field) && !isNumericField(field) && !isMissingMarker(field);

function computeMode(values: number[]): number {
  const groups = [...Map.groupBy(values, (value) => value)];
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || b - a)[0]?.[0] ?? 0;
}

/** The first row that spans the table. A title has one field, or a few that a spreadsheet padded with empty ones. */
function findFirstSpanningRow(rows: string[][]): number {
  const filledCounts = rows.map((fields) => fields.filter(isNonBlank).length);
  const modalCount = computeMode(filledCounts.filter((count) => count > 0));
  // pandas leaves the name of its index empty.
  const spans = (fields: string[], i: number) =>
    filledCounts[i] + (isNonBlank(fields[0]) || isBlankRow(fields) ? 0 : 1) >=
    Math.max(2, Math.floor(modalCount / 2) + 1);
  // "# of clicks" is a name, not a comment, when numbers follow it.
  const isComment = (i: number) => rows[i][0].startsWith('# ') && !rows[i + 1]?.some(isNumericField);
  const first = rows.findIndex((fields, i) => spans(fields, i) && !isComment(i));
  if (first < 0) return first;
  // Notes such as "Model:,v3" also span a narrow table. The header then follows a blank row, and precedes numeric rows.
  const blankRow = rows.findIndex((fields, i) => i > first && isBlankRow(fields));
  const next = rows.findIndex((fields, i) => i > blankRow && !isBlankRow(fields));
  if (blankRow < 0 || blankRow > first + 20 || next < 0 || !spans(rows[next], next)) return first;
  const names = rows[next].slice(1).filter(isNonBlank);
  const isAboveNumbers = rows[next].some((name, j) => isName(name) && isNumericField(rows[next + 1]?.[j] ?? ''));
  const below = new Set(rows.slice(next + 1).flat());
  return isAboveNumbers && names.every((name) => isName(name) && !below.has(name)) ? next : first;
}

/** Whether no field of the row is a number, a missing marker, a duplicate, or a value that recurs below it. */
function isRowOfNames(fields: string[], rowsBelow: string[][]): boolean {
  const filled = fields.filter(isNonBlank);
  const recurs = (name: string, j: number) => isNonBlank(name) && rowsBelow.some((below) => below[j] === name);
  return filled.length > 0 && filled.every(isName) && new Set(filled).size === filled.length && !fields.some(recurs);
}

/** pandas leaves the name of its index empty. */
const countFields = (fields: string[]) => fields.filter(isNonBlank).length + (isNonBlank(fields[0]) ? 0 : 1);

/**
 * The index of the header, or -1. A title may also span the table, so a later row of names is preferred if it is wider
 * or precedes several numeric columns. One word above numbers may be an invalid value in a data row.
 */
export function findHeaderRow(rows: string[][]): number {
  const first = findFirstSpanningRow(rows);
  if (first < 0) return first;
  let header = first;
  for (let i = first + 1; i < Math.min(rows.length - 1, first + MAX_TITLE_ROWS); i++) {
    if (rows[i].every((name, j) => name === rows[header][j])) break;
    const extraFields = countFields(rows[i]) - countFields(rows[header]);
    const below = rows
      .slice(i + 1)
      .filter((fields) => !isBlankRow(fields) && fields.some((field, j) => field !== rows[i][j]));
    if (extraFields >= 0 && isRowOfNames(rows[i], below)) {
      const numericCount = rows[i].filter((name, j) => /\p{L}/u.test(name) && isNumericColumn(below, j)).length;
      const spansRowsBelow = computeMode(below.map(countFields)) === countFields(rows[i]);
      if (extraFields > 0 ? numericCount > 0 || spansRowsBelow : numericCount > 1) header = i;
    }
    // The data has begun.
    if (rows[i].some(isNumericField) && countFields(rows[i]) >= computeMode(below.map(countFields))) break;
  }
  return header;
}

function isNumericColumn(rows: string[][], columnIndex: number): boolean {
  const values = rows
    .map((fields) => fields[columnIndex] ?? '')
    .filter((field) => isNonBlank(field) && !isMissingMarker(field));
  return values.length > 0 && values.every(isNumericField);
}

/** Appended to the error for an unknown column. */
export const HEADER_ROW_HINT = 'If another row holds the names, set `header_row` to its number, counting from 1.';

export function createHeaderRowError({ headerRow, parameter }: SourceOptions) {
  const detail = `\`header_row\` is ${headerRow}, but that row of \`${parameter}\` is empty or absent. Count rows from 1, including empty rows.`;
  return createInvalidParameterError('header_row', detail);
}

const isSingleField = (fields: string[]) => fields.length === 1 && isNonBlank(fields[0]);

/** Counts the rows as wide as the header under this dialect; 0 if it does not yield several columns. */
function scoreDialect(rows: string[][], options: SourceOptions): { headerRow: number; matchingRowCount: number } {
  const headerRow = options.headerRow ? options.headerRow - 1 : findHeaderRow(rows);
  if (!(rows[headerRow]?.length > 1)) return { headerRow, matchingRowCount: 0 };
  const [header, ...below] = rows.slice(headerRow);
  const matchingRowCount = 1 + below.filter((fields) => fields.length === header.length).length;
  const hasTextAbove = !rows.slice(0, headerRow).every(isBlankRow);
  // A single column may also contain the delimiter: as a decimal comma, in some values, or in notes above a blank row.
  const mostlySingle =
    below.filter(isSingleField).length >= matchingRowCount && (hasTextAbove || below.slice(0, 20).some(isBlankRow));
  return {
    headerRow,
    matchingRowCount: mostlySingle || (hasTextAbove && header.every(isNumericField)) ? 0 : matchingRowCount,
  };
}

/**
 * A single column's name is its first line, or the last line before its numbers if notes or a blank row precede that.
 */
function detectSingleColumnLayout(text: string, ended: boolean, { quoting, headerRow }: SourceOptions): CsvLayout {
  const firstLine = text.trimStart().split(/[\r\n]/, 1)[0];
  const delimiter = DELIMITERS.find((each) => firstLine.endsWith(each)) ?? '\t';
  if (headerRow) return { delimiter, quoting, isSingleColumn: true, headerRow: headerRow - 1 };
  const lines = parseCsvRows(text, { delimiter, quoting }, ended, SAMPLE_ROWS).rows.map(([field]) => field);
  const firstNumber = lines.findIndex(isNumericField);
  const nameRow = lines.findLastIndex((line, i) => i < firstNumber && isName(line));
  const followsNotes = nameRow > 0 && /^$|[ :=]/.test(lines[nameRow - 1].trim());
  return {
    delimiter,
    quoting,
    isSingleColumn: true,
    headerRow: followsNotes ? nameRow : Math.max(0, lines.findIndex(isNonBlank)),
  };
}

export function detectCsvLayout(text: string, ended: boolean, options: SourceOptions): CsvLayout {
  const quotings =
    options.quoting === undefined && text.includes('\\"') ? [undefined, 'backslash' as const] : [options.quoting];
  const lines = splitUnquotedLines(text, options.quoting, SAMPLE_ROWS);
  const candidates = DELIMITERS.filter((delimiter) => lines.some((line) => line.includes(delimiter))).flatMap(
    (delimiter) =>
      quotings.map((quoting) => ({
        delimiter,
        quoting: options.quoting,
        ...scoreDialect(parseCsvRows(text, { delimiter, quoting }, ended, SAMPLE_ROWS).rows, options),
      })),
  );
  const [best] = candidates.sort((a, b) => b.matchingRowCount - a.matchingRowCount);
  return best?.matchingRowCount > 0 ? best : detectSingleColumnLayout(text, ended, options);
}
