import Papa from 'papaparse';
import type { Quoting } from '../../source.ts';

export interface CsvDialect {
  delimiter: string;
  quoting?: Quoting;
}

export interface ParsedRows {
  rows: string[][];
  /** The text of an incomplete last row. */
  rest: string;
  /** The first row with unbalanced quotes. */
  badQuoteRow?: number;
  /** Whether any field may contain a line break. */
  spansLines: boolean;
}

/** Parses the complete rows of `text`, or all rows if `ended` is true. */
export function parseCsvRows(
  text: string,
  { delimiter, quoting }: CsvDialect,
  ended: boolean,
  maxRows = 0,
): ParsedRows {
  // A CR at the end may be half of a CRLF.
  const pendingCr = !ended && text.endsWith('\r') ? '\r' : '';
  let lines = text.includes('\r') ? text.slice(0, text.length - pendingCr.length).replace(/\r\n?/g, '\n') : text;
  // Concatenated files keep their byte order marks, each in front of a repeated header.
  if (lines.includes('\n\ufeff') || lines.startsWith('\ufeff')) lines = lines.replace(/^\ufeff/gm, '');
  // Papa Parse's `escapeChar` misreads a quote after an escaped backslash as an escaped quote.
  if (quoting === 'backslash') lines = lines.replace(/\\[\\"]/g, (pair) => (pair === '\\"' ? '""' : pair));
  const quoteChar = quoting === 'none' ? '\uffff' : '"';
  // Papa Parse's "fast mode" splits lines and then fields, which takes twice as long as its general loop.
  const parser = new Papa.Parser({ delimiter, quoteChar, newline: '\n', fastMode: false, preview: maxRows });
  const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(lines, 0, !ended);
  const quoteError = errors.find(({ row }) => row !== undefined && row < data.length);
  const rest = lines.slice(meta.cursor) + pendingCr;
  return {
    rows: data,
    rest,
    badQuoteRow: quoteError?.row,
    spansLines: lines.includes(quoteChar) && countLineBreaks(lines.slice(0, meta.cursor)) + +ended > data.length,
  };
}

export function countLineBreaks(text: string): number {
  let breaks = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) breaks++;
  return breaks;
}

export const isNonBlank = (field: string) => field.trim() !== '';

/** A doubled quote is treated as the end of one field and the start of the next. */
const QUOTED_FIELD = /(?<![^\r\n,;|\t"])"[^"]*"?/g;

/** The first lines with their quoted fields removed, for any delimiter. */
export const splitUnquotedLines = (text: string, quoting: Quoting | undefined, maxLines: number) =>
  (quoting === 'none' ? text : text.replace(QUOTED_FIELD, '"')).split(/[\r\n]+/, maxLines);
