// The endpoints for saved runs. As with operations, each definition yields a route and its OpenAPI entry.

import { Buffer } from 'node:buffer';
import * as v from 'valibot';
import { createValidationError, Problem } from '../../core/problem.ts';
import { limits } from '../../core/resources/limits.ts';
import type { Output } from '../../operations/runtime/operation.ts';
import { buildHistory, limitRunsByBytes, summarizeRun } from './history/history.ts';
import {
  deletionResult,
  experimentNameSchema,
  experimentsResult,
  pageParameters,
  runResult,
  runsParameters,
  runsResult,
} from './schema.ts';
import { compareNewestFirst, isRunId } from './storage/run.ts';
import type { RunStore } from './storage/run-store.ts';

interface ResourceContext {
  store: RunStore;
  /** The path's `{name}` and `{id}`. */
  path: Record<string, string>;
  /** Whether the response is rendered as text, CSV or HTML. */
  rendered: boolean;
}

export interface Resource<
  Query extends v.ObjectEntries = v.ObjectEntries,
  Result extends v.ObjectEntries = v.ObjectEntries,
> {
  method: 'get' | 'delete';
  path: string;
  name: string;
  summary: string;
  query: Query;
  result: Result;
  example: Output<Result>;
  mainTable?: readonly string[];
  run(query: Output<Query>, context: ResourceContext): Promise<Output<Result>>;
}

const defineResource = <Query extends v.ObjectEntries, Result extends v.ObjectEntries>(
  resource: Resource<Query, Result>,
) => resource as Resource;

const getPageSize = (limit: number | undefined, rendered: boolean) => limit ?? (rendered ? limits.pageSize.max : 100);

const encodeCursor = (position: object | undefined) =>
  position === undefined ? null : Buffer.from(JSON.stringify(position)).toString('base64url');

function decodeCursor<Entries extends v.ObjectEntries>(entries: Entries, cursor: string | undefined) {
  if (cursor === undefined) return undefined;
  const text = Buffer.from(cursor, 'base64url').toString();
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), v.strictObject(entries)), text);
  if (success) return output;
  const detail =
    '`cursor` was not returned by this listing. Pass it unchanged, or omit it to start from the first page.';
  throw createValidationError('invalid_cursor', detail, { parameter: 'cursor' });
}

const createNotFoundError = (resourceType: string, hint: string) =>
  new Problem(
    'absent',
    'not_found',
    `There is no such ${resourceType}. ${hint} A new run can take a minute to appear.`,
  );
const createExperimentNotFoundError = () =>
  createNotFoundError('experiment', '/v1/experiments lists yours; in a path, write "/" in a name as %2F.');
const createRunNotFoundError = () =>
  createNotFoundError('run', "It may have expired; its experiment's page lists the others.");
const createUnknownMetricError = () =>
  createValidationError(
    'unknown_metric',
    'No run of this experiment has that metric. `history=true` instead of `metric` lists the available metrics.',
    { parameter: 'metric' },
  );
const createUnknownSliceError = () =>
  createValidationError(
    'unknown_slice',
    'No run has such a slice. Save runs with `by`; `slice=*` alone then shows their slices and metrics.',
    { parameter: 'slice' },
  );

function parseExperimentName(path: ResourceContext['path']): string {
  const { success, output } = v.safeParse(experimentNameSchema, path.name);
  if (!success) throw createExperimentNotFoundError();
  return output;
}

function parseRunId(path: ResourceContext['path']): string {
  if (!isRunId(path.id)) throw createRunNotFoundError();
  return path.id;
}

/** A value for each parameter of the paths, and the run that the examples show. */
export const pathExamples: ResourceContext['path'] = { name: 'churn-model', id: '5f514e72b5369078c8d7f21fa5fe7bf1' };
const exampleRun = {
  id: pathExamples.id,
  operation: 'metrics',
  label: 'monday',
  created_at: '2027-01-04T09:00:00.000Z',
  expires_at: null,
  at: '2027-01-03T00:00:00.000Z',
};

export const RUN_PATH = '/v1/experiments/{name}/runs/{id}';

export const resources: Resource[] = [
  defineResource({
    method: 'get',
    path: '/v1/experiments',
    name: 'ListExperiments',
    summary: "Your team's experiments",
    query: pageParameters,
    result: experimentsResult,
    example: { experiments: [{ name: pathExamples.name }], cursor: null },
    mainTable: ['experiments'],
    async run({ limit, cursor }, { store, rendered }) {
      const from = decodeCursor({ page: v.optional(v.string()), after: v.optional(v.string()) }, cursor);
      const { names, next } = await store.listExperiments(getPageSize(limit, rendered), from);
      return { experiments: names.map((name) => ({ name })), cursor: encodeCursor(next) };
    },
  }),
  defineResource({
    method: 'get',
    path: '/v1/experiments/{name}',
    name: 'ListRuns',
    summary: "An experiment's runs and history",
    query: runsParameters,
    result: runsResult,
    example: { name: pathExamples.name, runs: [{ ...exampleRun, replaced: false }], cursor: null },
    mainTable: ['history'],
    async run({ limit, cursor, history, reference, ...filter }, { store, path, rendered }) {
      const name = parseExperimentName(path);
      const after = decodeCursor({ at: v.optional(v.string()), created_at: v.string(), id: v.string() }, cursor);
      const allRuns = await store.listRuns(name);
      const remainingRuns = allRuns.filter((run) => !after || compareNewestFirst(after, run) < 0);
      if (remainingRuns.length === 0 && !after) throw createExperimentNotFoundError();
      const isFiltered = filter.metric !== undefined || filter.slice !== undefined;
      const withHistory = history || rendered || isFiltered || reference !== undefined;
      const pageRuns = remainingRuns.slice(0, getPageSize(limit, rendered));
      const runs = withHistory ? limitRunsByBytes(pageRuns) : pageRuns;
      const last = runs.length < remainingRuns.length ? runs.at(-1) : undefined;
      const rows = withHistory ? await buildHistory(store, name, allRuns, runs, { ...filter, reference }) : undefined;
      if (isFiltered && rows?.length === 0 && !after && !last)
        throw filter.slice ? createUnknownSliceError() : createUnknownMetricError();
      const rowsByRun = rows && Map.groupBy(rows, ({ run }) => run);
      return {
        name,
        runs: runs.map(({ id, operation, label, created_at, expires_at, at = null, replaced = false }) => {
          const summary = rowsByRun && summarizeRun(rowsByRun.get(id));
          return { id, operation, label, created_at, expires_at, at, replaced, ...summary };
        }),
        history: rows,
        cursor: encodeCursor(last && { at: last.at, created_at: last.created_at, id: last.id }),
      };
    },
  }),
  defineResource({
    method: 'delete',
    path: '/v1/experiments/{name}',
    name: 'DeleteExperiment',
    summary: "Delete an experiment's runs",
    query: { cursor: pageParameters.cursor },
    result: deletionResult,
    example: { deleted: 12, complete: true },
    async run({ cursor }, { store, path }) {
      const { last, ...outcome } = await store.deleteExperiment(
        parseExperimentName(path),
        decodeCursor({ last: v.string() }, cursor)?.last,
      );
      return { ...outcome, cursor: last && (encodeCursor({ last }) as string) };
    },
  }),
  defineResource({
    method: 'get',
    path: RUN_PATH,
    name: 'GetRun',
    summary: 'A saved run',
    query: {},
    result: runResult,
    example: {
      ...exampleRun,
      experiment: pathExamples.name,
      version: '0.1.0',
      omitted: [],
      result: { metrics: { accuracy: { value: 0.75 } } },
    },
    async run(_, { store, path }) {
      const experiment = parseExperimentName(path);
      const run = await store.get(experiment, parseRunId(path));
      if (!run) throw createRunNotFoundError();
      const { format: _format, profile_hash: _profileHash, ...publicFields } = run;
      return { experiment, at: null, ...publicFields };
    },
  }),
  defineResource({
    method: 'delete',
    path: RUN_PATH,
    name: 'DeleteRun',
    summary: 'Delete a run',
    query: {},
    result: deletionResult,
    example: { deleted: 1, complete: true },
    async run(_, { store, path }) {
      return { deleted: Number(await store.deleteRun(parseExperimentName(path), parseRunId(path))), complete: true };
    },
  }),
];
