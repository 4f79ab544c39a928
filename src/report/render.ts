import * as v from 'valibot';
import { createValidationError } from '../core/problem.ts';
import { defineOption } from '../schema/primitives.ts';
import { renderCsv, renderCsvTables } from './renderers/csv.ts';
import { renderHtml } from './renderers/html.ts';
import { getStyleCspSource } from './renderers/stylesheet.ts';
import { renderText } from './renderers/text.ts';
import { buildReport, type Provenance } from './report.ts';
import { type Endpoint, getMainTable, type Row, selectResultTables } from './result-tables.ts';

export type { Endpoint };
export type ReportFormat = 'text' | 'csv' | 'html';

const MEDIA_TYPES = { text: 'text/plain', csv: 'text/csv', html: 'text/html' };

export interface RenderOptions extends Provenance {
  csvTable?: string;
}

export const csvParameters = {
  csv_table: defineOption(
    v.string(),
    'For a CSV response: which table of the result, such as `metrics`, or `all` of them.',
  ),
};

/** Rejects `csv_table` unless the format is CSV. Call it before the computation. */
export function validateCsvTable(csvTable: unknown, format: string): void {
  if (csvTable === undefined || format === 'csv') return;
  const detail = '`csv_table` selects the table of a CSV response. Request CSV, or omit it.';
  throw createValidationError('unused_parameter', detail, { parameter: 'csv_table' });
}

function generateChunks(
  format: ReportFormat,
  endpoint: Endpoint,
  result: Row,
  { csvTable, ...provenance }: RenderOptions,
): Iterable<string> {
  if (format !== 'csv')
    return [(format === 'html' ? renderHtml : renderText)(buildReport(endpoint, result, provenance))];
  const tables =
    csvTable === undefined ? [getMainTable(endpoint, result)] : selectResultTables(endpoint, result, csvTable);
  return csvTable === 'all' ? renderCsvTables(tables) : renderCsv(tables[0]);
}

/** Renders a result in chunks, so that a long table is never a single string. */
export function renderReportChunks(
  format: ReportFormat,
  endpoint: Endpoint,
  result: object,
  options: RenderOptions = {},
) {
  const headers: Record<string, string> = {
    'Content-Type': `${MEDIA_TYPES[format]}; charset=utf-8`,
    'X-Content-Type-Options': 'nosniff',
    'Content-Security-Policy': `default-src 'none'; style-src ${getStyleCspSource()}; base-uri 'none'; form-action 'none'`,
  };
  return { chunks: generateChunks(format, endpoint, result as Row, options), headers };
}

export const renderReport = (...args: Parameters<typeof renderReportChunks>) =>
  [...renderReportChunks(...args).chunks].join('');
