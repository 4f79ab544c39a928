// The content that the text and HTML reports share.
import type { Assumption } from '../core/assumptions.ts';
import { findMetric, findMetricInAnyTask, getTask } from '../tasks/registry.ts';
import {
  type Endpoint,
  findDisplay,
  flattenResult,
  getMainTable,
  type ResultTable,
  type Row,
} from './result-tables.ts';
import { type DisplayTable, formatDisplayTable, formatFieldValue, formatTextTable } from './table-formatting.ts';
import { sanitizeText } from './text-formatting.ts';
import { viewsByPath } from './views/index.ts';
import type { FormattedResult, ReportVerdict, Section } from './views/view.ts';

type Pair = [name: string, shown: string];

/** Where a saved result came from. */
export interface Provenance {
  /** Shown below the title. */
  caption?: string;
  /** Its files and columns, by parameter. */
  sources?: Pair[];
}

export interface Report {
  title: string;
  caption?: string;
  sources: Pair[];
  /** The name and description of each metric in the report. */
  glossary: Pair[];
  verdict?: ReportVerdict;
  warnings: Pair[];
  /** One sentence for each assumption. */
  assumed: string[];
  /** The computed scalars. */
  findings: Pair[];
  /** Text that is meant to be copied, with its line breaks. */
  code: Pair[];
  tables: DisplayTable[];
  /** The scalars that echo the request. */
  settings: Pair[];
  /** The report is for readers other than the request's author, so assumptions come last. */
  isPreformatted: boolean;
  buildSections(): Section[];
}

/** The tables that decide a verdict come first. */
export const VERDICT_TABLES = ['gates', 'decisions', 'guardrails'];
const MAX_SENTENCE_LENGTH = 1000;
const MAX_TITLE_LENGTH = 200;
const MAX_SCALARS = 80;

const createDisplayLookup = (endpoint: Endpoint, tableKey: string) => (column: string) =>
  findDisplay(endpoint.result, [...tableKey.split('.'), column]);

function formatAssumption({ parameter, value, why }: Assumption): string {
  const setting = value === null ? parameter : `${parameter} = ${sanitizeText([value].flat().join(', '))}`;
  return sanitizeText(`${setting}. ${why}`, MAX_SENTENCE_LENGTH);
}

/** Of the raw result's `pairs`, only those that describe a saved run are kept. */
function buildFormattedParts(
  endpoint: Endpoint,
  { findings, tables, settings }: FormattedResult,
  pairs: Pair[],
): Pick<Report, 'findings' | 'tables' | 'settings'> {
  const toPairs = (fields: FormattedResult['findings']) =>
    flattenResult(fields).values.map(([key, value]): Pair => [key, sanitizeText(String(value))]);
  const run = pairs.flatMap(([key, displayed]): Pair[] =>
    key.startsWith('run.') ? [[key.replace(/[._]/g, ' '), displayed]] : [],
  );
  const resultTables = flattenResult(tables).tables.filter(({ rows }) => rows.length > 0);
  return {
    findings: toPairs(findings),
    tables: resultTables.map((table) => formatTextTable(table, createDisplayLookup(endpoint, table.key))),
    settings: [...toPairs(settings), ...run],
  };
}

/** A/B metrics are the caller's columns, so they have no glossary entry even if a name matches the catalog. */
function buildGlossary({ task }: Row, resultTables: ResultTable[]): Pair[] {
  const rows = resultTables.filter(({ columns }) => columns.includes('metric')).flatMap(({ rows }) => rows);
  const catalogRows = rows.filter(
    ({ operation }) => task !== undefined || /^(metrics|compare)$/.test(String(operation)),
  );
  return [...new Set(catalogRows.map(({ metric }) => String(metric)))].flatMap((name): Pair[] => {
    const metric = task === undefined ? findMetricInAnyTask(name) : findMetric(getTask(String(task)), name);
    return metric ? [[name, metric.description.replaceAll('`', '')]] : [];
  });
}

export function buildReport(endpoint: Endpoint, result: Row, { caption, sources = [] }: Provenance = {}): Report {
  const view = viewsByPath[endpoint.path];
  const verdict = view?.verdict?.(result as never);
  const { values, tables: resultTables } = flattenResult(result);
  if (endpoint.mainTable && 'buildRows' in endpoint.mainTable) resultTables.push(getMainTable(endpoint, result));
  const code = view?.code?.(result as never) ?? {};
  const isCode = (key: string) => Object.hasOwn(code, key.split('.')[0]);
  // A nested scalar, such as `selection.score`, has the display of its top-level field.
  const getDisplay = (key: string) => findDisplay(endpoint.result, key.split('.', 1));
  const pairs = values
    .filter(([key, value]) => value !== null && !isCode(key) && !(verdict && getDisplay(key) === 'verdict'))
    .slice(0, MAX_SCALARS)
    .map(([key, value]): Pair => [sanitizeText(key), formatFieldValue(value, getDisplay(key))]);
  const isSetting = ([key, displayed]: Pair) =>
    key.startsWith('run.') ||
    getDisplay(key) === 'setting' ||
    (getDisplay(key) === 'excluded_count' && displayed === '0') ||
    (key !== 'n' && Object.hasOwn(endpoint.parameters ?? {}, key.split('.')[0]));
  const warnings = (result.warnings ?? []) as { code: string; message: string }[];
  const assumed = (result.assumed ?? []) as Assumption[];
  const formatted = view?.formatFields?.(result as never);
  const { experiment } = (result.run ?? {}) as { experiment?: string };
  return {
    title: sanitizeText(view?.title?.(result as never, experiment) ?? endpoint.summary, MAX_TITLE_LENGTH),
    caption: caption && sanitizeText(caption, MAX_SENTENCE_LENGTH),
    sources: sources.map(([name, displayed]) => [name, sanitizeText(displayed, MAX_SENTENCE_LENGTH)]),
    glossary: buildGlossary(result, resultTables),
    verdict: verdict && {
      tone: verdict.tone,
      headline: sanitizeText(verdict.headline),
      detail: sanitizeText(verdict.detail, MAX_SENTENCE_LENGTH),
    },
    warnings: warnings.map(({ code, message }) => [
      formatted?.formatParameterName(code) ?? code,
      sanitizeText(message, MAX_SENTENCE_LENGTH),
    ]),
    assumed: assumed.map((each) =>
      formatAssumption({ ...each, parameter: formatted?.formatParameterName(each.parameter) ?? each.parameter }),
    ),
    findings: pairs.filter((pair) => !isSetting(pair)),
    code: Object.entries(code).map(([key, text]) => [
      key,
      text.replace(/[^\n\t]+/g, (run) => sanitizeText(run, Infinity)),
    ]),
    tables: resultTables
      .filter(
        ({ key, rows }) => rows.length > 0 && !isCode(key) && findDisplay(endpoint.result, key.split('.')) !== 'chart',
      )
      .sort((a, b) => Number(VERDICT_TABLES.includes(b.key)) - Number(VERDICT_TABLES.includes(a.key)))
      .map((table) => formatDisplayTable(table, createDisplayLookup(endpoint, table.key), result.confidence)),
    settings: pairs.filter(isSetting),
    ...(formatted && buildFormattedParts(endpoint, formatted, pairs)),
    isPreformatted: formatted !== undefined,
    buildSections: () => view?.buildSections?.(result as never) ?? [],
  };
}
