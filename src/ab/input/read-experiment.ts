// Detects the kind of input of a request, and rejects the parameters of the other kinds.
import type { Context } from '../../core/context.ts';
import { formatList } from '../../core/messages.ts';
import { createConflictError, createMissingParameterError, createValidationError } from '../../core/problem.ts';
import { createRole } from '../../table/roles.ts';
import type { Table } from '../../table/types.ts';
import type { Experiment } from '../experiment.ts';
import {
  type DesignRequest,
  resolveEventsSpecification,
  resolveRowsSpecification,
} from '../specification/specification.ts';
import { resolveJoinColumns } from './events/join-columns.ts';
import { readEvents } from './events/read-events.ts';
import { readPreAggregated } from './pre-aggregated/read-pre-aggregated.ts';
import { readRows } from './rows/read-rows.ts';
import { readSummaries } from './summaries/read-summaries.ts';
import { type SummarySources, summaryFields } from './summaries/table.ts';
import { resolveTimeColumn } from './time-column.ts';

type InputKind = 'rows' | 'summaries' | 'events';
type Request = DesignRequest &
  Omit<SummarySources, 'variant'> & {
    event_time?: string;
    time_zone?: string;
    input?: InputKind;
    summaries?: readonly { segment?: unknown }[];
    as_of?: string | number;
    cells?: boolean;
  };
type GetTable = (parameter?: string) => Promise<Table>;

export const INPUT_SPECIFIC_PARAMETERS: [names: readonly (keyof Request)[], inputs: InputKind[], hint: string][] = [
  [
    ['unit', 'missing', 'per', 'aggregate'],
    ['rows', 'events'],
    'Apply it in the query that makes them, so that `n` counts units.',
  ],
  [['count', 'independent_rows'], ['rows'], 'Omit it.'],
  [['merge'], ['rows', 'summaries'], 'Omit it.'],
  [['as_of', 'event_time', 'time_zone'], ['events'], 'Omit it, or send `exposures` and `events`.'],
  [
    [...summaryFields, 'cumulative', 'total_segment'],
    ['summaries'],
    'Name columns in `metrics` and `by`, or set `input` to "summaries".',
  ],
];

async function readSummaryInput(request: Request, table: GetTable, context: Context): Promise<Experiment> {
  const { summaries, variant = 'variant', by } = request;
  if (!summaries) return readSummaries(await table(), { ...request, variant }, 'data', context);
  if (summaries.length === 0)
    throw createValidationError('no_rows', 'The summaries hold no units.', { parameter: 'summaries' });
  const columnParameter = (['variant', ...summaryFields] as const).find((name) => request[name] !== undefined);
  if (columnParameter)
    throw createConflictError(
      columnParameter,
      `\`${columnParameter}\` names a column of a table, but the fields of \`summaries\` have fixed names. Omit it.`,
    );
  if (by !== undefined && (by !== 'segment' || summaries[0].segment === undefined)) {
    throw createConflictError('by', '`by` is not supported with `summaries`. Give each summary a `segment`.');
  }
  return readSummaries(await table('summaries'), { ...request, variant }, 'summaries', context);
}

async function readEventInput(request: Request, table: GetTable, context: Context): Promise<Experiment> {
  const { as_of } = request;
  const tables = { exposures: await table('exposures'), events: await table('events') };
  for (const [name, { columnNames }] of Object.entries(tables)) {
    if (columnNames.length === 0)
      throw createMissingParameterError(name, `Send both \`exposures\` and \`events\`; \`${name}\` has no rows.`);
  }
  if (!request.metrics?.length) {
    const detail = `Specify what to measure in \`metrics\`, as in {"where": {"event": "order"}, "aggregate": "any", "window_days": 7}. The events have ${formatList(tables.events.columnNames)}.`;
    throw createMissingParameterError('metrics', detail);
  }
  const specified =
    as_of === undefined ? undefined : await (await table()).read({ time: createRole('as_of', [as_of], 'time') }, {});
  const columns = { ...resolveJoinColumns(tables, request, context), asOf: specified?.columns.time.values[0] };
  return readEvents(tables, resolveEventsSpecification(request, columns, context), context);
}

async function readRowInput(request: Request, table: GetTable, context: Context): Promise<Experiment> {
  const { variant = 'variant', timeline } = request;
  const data = await table();
  if (data.columnNames.length === 0) {
    throw createMissingParameterError(
      'data',
      'Send rows as `data` with `metrics`, or `exposures` and `events`, or `summaries`.',
    );
  }
  if (!request.metrics?.length) {
    const detail = `Name the columns to compare in \`metrics\`; the table has ${formatList(data.columnNames)}. If each row is a summary, set \`input\` to "summaries".`;
    throw createMissingParameterError('metrics', detail);
  }
  const time =
    request.time ?? (timeline && resolveTimeColumn(data, data.columnNames, 'time', 'the time of a row', context));
  return readRows(data, resolveRowsSpecification({ ...request, variant, time }, context), context);
}

export async function readExperiment(request: Request, table: GetTable, context: Context) {
  if (request.cells) {
    return { input: request.input ?? 'rows', experiment: await readPreAggregated(await table(), request, context) };
  }
  const has = async (name: string) => (await table(name)).columnNames.length > 0;
  const inputByParameter = {
    data: (await has('data')) && (request.input === 'summaries' ? 'summaries' : 'rows'),
    summaries: request.summaries && 'summaries',
    events: ((await has('exposures')) || (await has('events'))) && 'events',
  } as const;
  const [first, second] = Object.entries(inputByParameter).flatMap(([name, input]) => (input ? { name, input } : []));
  if (second) throw createConflictError(second.name, `Send \`${first.name}\` or \`${second.name}\`, not both.`);
  const input: InputKind = first?.input ?? request.input ?? 'rows';
  if (request.input && request.input !== input)
    throw createConflictError('input', `The request contains ${input}, not ${request.input}. Omit \`input\`.`);
  for (const [names, inputs, hint] of INPUT_SPECIFIC_PARAMETERS) {
    const name = names.find((each) => request[each] !== undefined);
    if (name && !inputs.includes(input))
      throw createConflictError(name, `\`${name}\` is not supported with ${input}. ${hint}`);
  }
  const read = { rows: readRowInput, summaries: readSummaryInput, events: readEventInput }[input];
  return { input, experiment: await read(request, table, context) };
}
