// The tables of docs/reference/parameters.md. Each parameter is described once, under the first endpoint that takes it.
import { operations } from '../../../src/operations/index.ts';
import { buildRequestSchema } from '../../../src/server/openapi/request-schemas.ts';
import { tasks } from '../../../src/tasks/registry.ts';
import { formatMarkdownTable } from './markdown.ts';

interface Schema {
  description?: string;
  default?: unknown;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

type Row = [name: string, meaning: string];

/** Endpoints whose parameters are reused by others come first. */
const LEADING_PATHS = [
  '/v1/metrics',
  '/v1/bootstrap',
  '/v1/compare',
  '/v1/splits',
  '/v1/cross-validate',
  '/v1/ab/analyze',
];
const MAX_LISTED_NAMES = 20;
const TASK_PREFIX = new RegExp(`(?:^| )For (${tasks.map(({ name }) => name).join('|')}): `);

const formatCode = (text: string) => `\`${text}\``;

function describeParameter({ description = '', default: fallback, enum: values }: Schema, required: boolean): string {
  const hasUnlistedValue = values?.some((value) => !description.includes(value));
  const defaultText = typeof fallback === 'object' ? JSON.stringify(fallback) : String(fallback);
  return [
    description,
    hasUnlistedValue && `One of ${values?.map(formatCode).join(', ')}.`,
    fallback !== undefined && fallback !== false && `By default ${formatCode(defaultText)}.`,
    required && 'Required.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Rows for the documented fields of a list's items, such as a metric's options. `summaries` has its own page. */
function listItemRows(list: string, { items }: Schema): Row[] {
  const forms = items && list !== 'summaries' ? (items.anyOf ?? items.oneOf ?? [items]) : [];
  return forms
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .filter(([, field]) => field.description && !TASK_PREFIX.test(field.description))
    .map(([name, field]) => [`${list}[].${name}`, describeParameter(field, false)]);
}

const listRows = ({ properties = {}, required = [] }: Schema): Row[] =>
  Object.entries(properties).flatMap(([name, schema]): Row[] => [
    [name, describeParameter(schema, required.includes(name))],
    ...listItemRows(name, schema),
  ]);

/** Parameters whose descriptions differ only in the parameter's name share a row. */
function formatTable(rows: Row[]): string {
  const byDescription = Map.groupBy(rows, ([name, text]) => text.replace(formatCode(name), 'that field'));
  const merged = Array.from(byDescription, ([common, group]) => {
    const names = new Set(group.map(([name]) => formatCode(name)));
    return [[...names].join(', '), (names.size > 1 ? common : group[0][1]).replaceAll('|', '\\|')];
  });
  return formatMarkdownTable(['parameter', 'meaning'], merged);
}

/** A parameter that several tasks take has a sentence for each, after "For regression:" and the like. */
function formatTaskSections(rows: Row[]): string[] {
  return tasks.map(({ name: task }) => {
    const taskRows = rows.flatMap(([name, text]): Row[] => {
      const parts = text.split(TASK_PREFIX);
      return parts.includes(task) ? [[name, parts[parts.indexOf(task) + 1]]] : [];
    });
    return `### ${task}\n\n${formatTable(taskRows)}`;
  });
}

/** Abbreviates a list's fields to the list's name, and the many task parameters to one phrase. */
function formatNames(rows: Row[]): string {
  if (rows.length > MAX_LISTED_NAMES && TASK_PREFIX.test(rows[0][1])) return 'all their parameters';
  const names = new Set(rows.map(([name]) => name));
  const labels = Array.from(names, (name) => {
    const [list, field] = name.split('[].');
    return field === undefined || names.has(list) ? formatCode(list) : `other fields of ${formatCode(list)}`;
  });
  return [...new Set(labels)].join(', ');
}

export function formatParameterTables(): string {
  const schemas = new Map(operations.map((operation) => [operation.path as string, buildRequestSchema(operation)]));
  const paths = [...schemas.keys()].sort();
  const ordered = new Set(LEADING_PATHS.flatMap((first) => [first, ...paths.filter((path) => path.startsWith(first))]));
  const endpoints = [...ordered.union(new Set(paths))].map((path) => ({
    path,
    rows: listRows(schemas.get(path) as Schema),
  }));

  const usesByRow = Map.groupBy(
    endpoints.flatMap(({ path, rows }) => rows.map((row) => ({ path, row }))),
    ({ row }) => row.join(),
  );
  const isShared = (row: Row) => new Set(usesByRow.get(row.join())?.map(({ path }) => path)).size > paths.length / 2;
  const shared = [...usesByRow.values()].map(([{ row }]) => row).filter(isShared);

  const taskParameterRows = endpoints[0].rows.filter(([, text]) => TASK_PREFIX.test(text));
  const isTaskParameter = ([name, text]: Row) =>
    TASK_PREFIX.test(text) && taskParameterRows.some(([taskParameter]) => taskParameter === name);

  const sections = endpoints.map(({ path, rows }) => {
    const getSection = (row: Row) =>
      isTaskParameter(row) ? 'the tasks' : formatCode(usesByRow.get(row.join())?.[0].path ?? path);
    const bySection = Map.groupBy(
      rows.filter((row) => !isShared(row)),
      getSection,
    );
    const endpointTable = formatTable(bySection.get(formatCode(path)) ?? []);
    bySection.delete(formatCode(path));
    if (path === LEADING_PATHS[0])
      return [`## ${path}`, endpointTable, ...formatTaskSections(taskParameterRows)].join('\n\n');
    const references = Array.from(
      bySection,
      ([section, sectionRows]) => `As in ${section}: ${formatNames(sectionRows)}.`,
    );
    return [`## ${path}`, endpointTable, references.join(' ')].join('\n\n').trimEnd();
  });
  return [`## Most endpoints\n\n${formatTable(shared)}`, ...sections].join('\n\n');
}
