import { accepts } from 'hono/accepts';
import { type Endpoint, type RenderOptions, type ReportFormat, renderReportChunks } from '../../report/render.ts';
import { listTableNames } from '../../report/result-tables.ts';
import { createResponseBody } from '../admission/response-body.ts';
import type { HttpContext } from '../env.ts';
import { serializeJsonChunks } from './json-chunks.ts';

const FORMATS: Record<string, ReportFormat | 'json'> = {
  'application/json': 'json',
  'text/html': 'html',
  'text/csv': 'csv',
  'text/plain': 'text',
  'text/*': 'text',
  '*/*': 'json',
};
const HEADERS = { 'Cache-Control': 'no-store', Vary: 'Accept' };

export interface ReportInput extends RenderOptions {
  endpoint: Endpoint;
  result: object;
}

/** Among types of equal quality the first of `FORMATS` wins: some clients list text ahead of JSON by default. */
function selectMediaType(ranges: { type: string; q: number }[]): string {
  const getQuality = (mediaType: string) => ranges.find(({ type }) => type.toLowerCase() === mediaType)?.q ?? 0;
  return Object.keys(FORMATS).reduce((best, type) => (getQuality(type) > getQuality(best) ? type : best));
}

export const getResponseFormat = (c: HttpContext) =>
  FORMATS[accepts(c, { header: 'Accept', supports: [], default: 'application/json', match: selectMediaType })];

const formatHeaderList = (names: string[]) => names.map((name) => encodeURIComponent(name.toWellFormed())).join(', ');

interface DirectedResult {
  conclusion?: { better?: Record<string, string | null> };
  better?: string | null;
  comparisons?: { verdict?: string }[];
}

/** The metrics whose unknown direction withholds a verdict. A page that shows the report has no JSON to find them in. */
function listUndirectedMetrics({ conclusion, better, comparisons = [] }: DirectedResult): string[] {
  if (better === null && comparisons.some(({ verdict }) => verdict === 'different')) return ['score'];
  return Object.entries(conclusion?.better ?? {}).flatMap(([metric, direction]) => (direction === null ? metric : []));
}

/** Responds with `json`, or with a report in the format that `Accept` requests. */
export function sendResult(c: HttpContext, json: object, reportInput: ReportInput, status: 200 | 409 = 200): Response {
  const format = getResponseFormat(c);
  const { chunks, headers } =
    format === 'json'
      ? { chunks: serializeJsonChunks(json), headers: { 'Content-Type': 'application/json' } }
      : renderReportChunks(format, reportInput.endpoint, reportInput.result, reportInput);
  if (format === 'html') {
    c.header('Holdout-Tables', formatHeaderList(listTableNames(reportInput.endpoint, reportInput.result)));
    const undirectedMetrics = listUndirectedMetrics(reportInput.result);
    if (undirectedMetrics.length > 0) c.header('Holdout-Direction-Required', formatHeaderList(undirectedMetrics));
  }
  return c.newResponse(createResponseBody(c.get('team'), chunks), status, {
    ...HEADERS,
    ...headers,
  });
}
