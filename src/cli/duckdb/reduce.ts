// Pre-aggregates large files in DuckDB with the query of /v1/sql. This is only an optimisation: it falls back to the
// row reader wherever the results might differ.

import { resolveJoinColumns } from '../../ab/input/events/join-columns.ts';
import { createRampProbes } from '../../ab/input/rows/ramp-probe.ts';
import { resolveTimeColumn } from '../../ab/input/time-column.ts';
import type { DesignRequest } from '../../ab/specification/specification.ts';
import { Problem } from '../../core/problem.ts';
import { unlimited } from '../../core/resources/limits.ts';
import { reductions } from '../../operations/data/sql.ts';
import { callOperation } from '../../operations/runtime/call.ts';
import type { RequestContext } from '../../operations/runtime/operation.ts';
import { getParameterEntries, openRequest } from '../../operations/runtime/request.ts';
import { dialects } from '../../sql/dialects.ts';
import type { Reduction, Warehouse } from '../../sql/reduction.ts';
import { createJsonSource } from '../../table/formats/json/value-source.ts';
import { openFile, type TableFile } from '../../table/formats/open-file.ts';
import { ColumnNameIndex } from '../../table/lookup/column-names.ts';
import { splitKey } from '../../table/lookup/split-columns.ts';
import { SEGMENT_PARAMETERS } from '../../table/roles.ts';
import type { SourceOptions, TableSource } from '../../table/source.ts';
import type { ColumnSource } from '../../table/types.ts';
import type { Command } from '../command.ts';
import { openPath } from '../files.ts';
import { type DuckDb, type ResultColumns, RowReaderRequired } from './connection.ts';
import { ScanProfiler } from './profile.ts';
import { type CsvFile, isParquetPath, type Scan, scanCsv, scanParquet, selectNamedColumns } from './scans.ts';

type Parameters = Record<string, unknown>;

export interface LargeFiles {
  /** The files of each table. */
  paths: Map<string, string[]>;
  /** Whether the rows fit in memory. They are then preferred to a pre-aggregation that loses part of the result. */
  fitsInMemory: boolean;
}

async function scanFiles(
  duckDb: DuckDb,
  paths: string[],
  options: SourceOptions,
  needsSamples: boolean,
): Promise<Scan> {
  if (paths.every(isParquetPath)) return scanParquet(duckDb, paths, needsSamples);
  const files: CsvFile[] = [];
  for (const path of paths) {
    if (isParquetPath(path)) throw new RowReaderRequired('The files have different formats.');
    using file = openPath(path);
    files.push({ path, byteCount: file.size ?? 0, source: await openFile(file, options) });
  }
  return scanCsv(duckDb, files);
}

/** Validates the request against the files' headers, as the row route does. */
async function openScans(
  { operation, fields }: Command,
  input: Parameters,
  paths: LargeFiles['paths'],
  duckDb: DuckDb,
) {
  const isAbTest = operation.path === '/v1/ab/analyze';
  const scans = new Map<string, Scan>();
  const createHeaderFile = (name: string, tablePaths: string[]): TableFile => ({
    async content(options) {
      const scan = await scanFiles(duckDb, tablePaths, options, isAbTest);
      scans.set(name, scan);
      return { columnNames: scan.columnNames, sample: (index) => scan.samples[index], chunks: () => [] };
    },
  });
  const files = new Map(Array.from(paths, ([name, tablePaths]) => [name, [createHeaderFile(name, tablePaths)]]));
  const { parameters, context } = await openRequest(
    getParameterEntries(operation),
    { input, fields, files },
    unlimited,
  );
  for (const name of paths.keys()) await context.table(name);
  const resolved = isAbTest ? await resolveAbColumns(parameters, context) : {};
  const header = await context.table();
  return { scans, header, parameters: { ...parameters, ...resolved }, resolved, assumed: context.assumed.list() };
}

/** `readIndices` collects the columns of `data` that the query reads. */
function createWarehouse(
  { scans, header }: Awaited<ReturnType<typeof openScans>>,
  readIndices: Set<number>,
  screen?: ScanProfiler['screen'],
): Warehouse {
  const names = new ColumnNameIndex(header.columnNames);
  const extraColumns = Object.entries(screen?.columns ?? {}).map(([name, value]) => `${value} AS ${name}`);
  return {
    dialect: {
      ...dialects.duckdb,
      identifier(name) {
        for (const index of names.findMatches(name)) readIndices.add(index);
        return dialects.duckdb.identifier(name);
      },
    },
    from(parameter) {
      const scan = scans.get(parameter);
      if (!scan) throw new RowReaderRequired(`\`${parameter}\` is not a file.`);
      return `${selectNamedColumns(scan, extraColumns)} AS holdout_source`;
    },
    has: (parameter) => scans.has(parameter),
    header,
    limits: unlimited,
    resolution: 1,
    isProfiled: true,
    isVerbatim: scans.values().some(({ delimiter }) => !delimiter) || undefined,
    piggyback: screen && { columns: Object.keys(screen.columns), aggregates: screen.aggregates },
  };
}

function findSegmentPositions({ header, parameters }: Awaited<ReturnType<typeof openScans>>): Set<number> {
  const names = new ColumnNameIndex(header.columnNames);
  const sources = Object.entries(parameters).flatMap(([parameter, source]) =>
    SEGMENT_PARAMETERS.includes(parameter) && source !== undefined
      ? splitKey(parameter, source as ColumnSource, header)
      : [],
  );
  return new Set(sources.flatMap((source) => (typeof source === 'string' ? names.findMatches(source) : [])));
}

/** Runs the queries. Returns undefined if the request is not reducible, or throws if --reduce was specified. */
async function queryAggregateRows(
  command: Command,
  input: Parameters,
  { paths, fitsInMemory }: LargeFiles,
  duckDb: DuckDb,
) {
  const reduce = reductions.find(({ operation }) => operation.path === command.operation.path)?.reduce;
  if (!reduce) return undefined;
  // The row reader reports the same error, unless it finds an earlier one in the data.
  const request = await openScans(command, input, paths, duckDb).catch((error) =>
    Promise.reject(error instanceof Problem ? new RowReaderRequired(error.message) : error),
  );
  const readIndices = new Set<number>();
  const compile = (screen?: ScanProfiler['screen']) =>
    reduce(request.parameters as never, createWarehouse(request, readIndices, screen));
  let reduction: Reduction;
  try {
    reduction = await compile();
  } catch (error) {
    if (error instanceof Problem && !(command.reduce && error.code === 'not_reducible')) return undefined;
    throw error;
  }
  if (reduction.isPartial && fitsInMemory && !command.reduce) return undefined;

  const { diagnostics } = reduction;
  const scan = request.scans.get('data');
  const profiler =
    scan &&
    diagnostics &&
    (await ScanProfiler.create(duckDb, scan, diagnostics, readIndices, findSegmentPositions(request)));
  const screen = profiler?.screen;
  const result = await duckDb.runQuery((screen ? await compile(screen) : reduction).sql);
  const profile = await profiler?.createProfile(duckDb, result);
  const aggregateRows = Object.fromEntries(Object.entries(result).filter(([name]) => !screen?.aggregates[name]));
  const isCsv = request.scans.values().every(({ delimiter }) => delimiter);
  const parameters = { ...request.resolved, ...reduction.parameters };
  return {
    parameters,
    diagnostics,
    assumed: request.assumed,
    aggregateRows,
    profile,
    delimiter: isCsv ? scan?.delimiter : undefined,
  };
}

/** Text from CSV keeps its delimiter, so that the decoders apply the rules of CSV to it. */
const createAggregateFile = (aggregateRows: ResultColumns, delimiter?: string): TableFile => ({
  content: async (options): Promise<TableSource> => ({ ...createJsonSource(aggregateRows, options), delimiter }),
});

function runOnAggregateRows(
  { operation, fields }: Command,
  input: Parameters,
  parameters: Parameters,
  file: TableFile,
) {
  const entries = Object.entries({ ...input, ...parameters }).filter(([, value]) => value !== undefined);
  return callOperation(operation, {
    input: Object.fromEntries(entries),
    fields: fields.filter(([name]) => !Object.hasOwn(parameters, name)),
    files: new Map([['data', [file]]]),
  });
}

/**
 * Returns undefined if the row reader must be used. Disposes of `duckDb` before the statistics, which block signal
 * handlers.
 */
export async function runWithDuckDb(command: Command, input: Parameters, files: LargeFiles, duckDb: DuckDb) {
  const queried = await queryAggregateRows(command, input, files, duckDb)
    .catch((error) => (error instanceof RowReaderRequired ? undefined : Promise.reject(error)))
    .finally(() => duckDb[Symbol.dispose]());
  if (!queried) return undefined;
  const { parameters, diagnostics, assumed, aggregateRows, profile, delimiter } = queried;
  try {
    // The row reader's error names the invalid row, and it may succeed where pre-aggregated rows fail.
    const result = await runOnAggregateRows(
      command,
      input,
      parameters,
      createAggregateFile(aggregateRows, delimiter),
    ).catch((error) => (error instanceof Problem && files.fitsInMemory ? undefined : Promise.reject(error)));
    if (result && profile) diagnostics?.run(profile);
    return result && { ...result, assumed: [...assumed, ...result.assumed] };
  } catch (error) {
    if (error instanceof Problem && error.code === 'not_reducible') return undefined;
    throw error;
  }
}

/** The parameters to add to `request`, which the SQL compiler would otherwise default or ask for. */
async function resolveAbColumns(request: DesignRequest, context: RequestContext): Promise<object> {
  const tables = { exposures: await context.table('exposures'), events: await context.table('events') };
  if (tables.events.columnNames.length > 0) {
    const { unit, time, eventTime } = resolveJoinColumns(tables, request, context);
    return { unit, time, event_time: eventTime };
  }
  const data = await context.table();
  const { timeline, time, stratify, expected_split, merge } = request;
  if (timeline && !time)
    return { time: resolveTimeColumn(data, data.columnNames, 'time', 'the time of a row', context) };
  // Only a column of periods could show that the split changed.
  const isSplitUnchecked = expected_split !== undefined && !(time || stratify || merge);
  return isSplitUnchecked && createRampProbes(data, data.columnNames).length === 0 ? { merge: true } : {};
}
