// A ranking that comes as judgments and each model's results: `qrels` and `run`, or lists of ids.
import type { Context } from '../../../core/context.ts';
import { formatInteger, quoteValue } from '../../../core/messages.ts';
import { createMissingParameterError, createValidationError } from '../../../core/problem.ts';
import { registerBuffer, runInArena, runInArenaAsync } from '../../../core/resources/arena.ts';
import { rejectUnusedParameters } from '../../../core/unused-parameters.ts';
import type { ScoreOrderProfile } from '../../../diagnostics/checks/task.ts';
import { runDiagnostics } from '../../../diagnostics/registry.ts';
import { createRange, gatherRows } from '../../../math/arrays.ts';
import { findFirstInteger } from '../../../math/search.ts';
import { bucketRows } from '../../../math/sort.ts';
import {
  type SampleReader,
  type SampleRows,
  subsetRows,
  takeFirstRowPerUnit,
} from '../../../metric-engine/input/sample-reader.ts';
import { createKeyRole, createRowLocator, type RowLocator } from '../../../table/roles.ts';
import type { HashedIdColumn, IdColumn, ListColumn, NumberColumn, Role, Table } from '../../../table/types.ts';
import { orientScores } from '../../score-order.ts';
import type { RankedLists } from '../lists.ts';
import type { QuerySample } from '../sample.ts';
import { getJudgingOptions, type Model, type Request } from '../schema.ts';
import { assertDistinctDocuments, type Documents } from './documents.ts';
import { joinLists } from './join.ts';
import { computeOrderZScore, findRankLikeColumn } from './order-z-score.ts';
import { createColumnFinder, createJudgmentRoles, createResultRoles, TREC_COLUMNS } from './trec-tables.ts';

type Triples = { query: IdColumn; doc: HashedIdColumn; value?: NumberColumn };

function groupByQuery({ query, doc, value }: Triples, role: Role, locate: RowLocator): Documents {
  const documents = { ...bucketRows(query.codes, query.size), keys: doc.values, name: doc.text, values: value?.values };
  return assertDistinctDocuments(documents, query.text, (row) => locate(role, row));
}

const createQuerySample = (request: Request, lists: RankedLists, list: Int32Array): QuerySample => ({
  task: 'ranking',
  ...getJudgingOptions(request),
  lists,
  list,
});

/** A row for each judged query. With `data`, a table of queries, its rows are the ones that count. */
async function readJudgments(request: Request, qrels: Table, source: SampleReader, context: Context) {
  const roles = createJudgmentRoles(qrels, request, context);
  if (source.table.columnNames.length === 0) {
    const all = await source.read(roles, [], qrels);
    const { query } = all.columns;
    const rows: SampleRows = takeFirstRowPerUnit({ ...all, columns: {} }, query, 'query');
    return { query, judged: groupByQuery(all.columns, roles.doc, all.locate), rows, list: createRange(0, query.size) };
  }
  const { columns, sourceRow } = await qrels.read(roles, {});
  const topics = await source.read(
    { query: createKeyRole('query', createColumnFinder(source.table, 'data', context)('query', request.query), 'id') },
    [],
  );
  const each = takeFirstRowPerUnit(topics, topics.columns.query, 'query');
  const indices = topics.columns.query.codesIn(columns.query);
  const kept = createRange(0, indices.length).filter((topic) => indices[topic] >= 0);
  if (kept.length === 0) throw createNoSharedQueryError('data', topics.columns.query, columns.query);
  const rows: SampleRows = {
    ...subsetRows(each, kept),
    nDropped: topics.nDropped + indices.length + columns.query.size - 2 * kept.length,
  };
  return {
    query: columns.query,
    judged: groupByQuery(columns, roles.doc, createRowLocator(sourceRow)),
    rows,
    list: gatherRows(indices, kept),
  };
}

function createNoSharedQueryError(parameter: string, queries: IdColumn, judged: IdColumn) {
  const detail = `\`${parameter}\` has queries such as ${quoteValue(queries.text(0))}, and \`qrels\` such as ${quoteValue(judged.text(0))}. They share none. Spell the ids alike.`;
  return createValidationError('unmatched_ids', detail, { parameter });
}

function assertSharedDocument(judged: Documents, results: Documents, parameter: string, { unjudged }: Request): void {
  const [judgedCount, retrievedCount] = [judged.keys.length, results.keys.length];
  if (judgedCount === 0 || retrievedCount === 0) return;
  const judgedKeys = registerBuffer(judged.keys.toSorted());
  const isJudged = (key: number) =>
    judgedKeys[findFirstInteger(0, judgedCount - 1, (i) => judgedKeys[i] >= key)] === key;
  if (results.keys.some(isJudged)) return;
  const examples: [string, string] = [judged.name(0), results.name(0)];
  const disjointDocuments = { parameter, isStated: unjudged !== undefined, judgedCount, retrievedCount, examples };
  runDiagnostics('task', { input: 'predictions' }, { disjointDocuments });
}

export async function readRuns(
  request: Request,
  models: readonly Model[],
  qrels: Table,
  source: SampleReader,
  context: Context,
) {
  rejectUnusedParameters(request, ['relevant'], 'beside `qrels`');
  const { query, judged, rows, list } = await readJudgments(request, qrels, source, context);
  async function readRun(model: Model) {
    const { prefix, retrieved } = model;
    const parameter = `${prefix}run`;
    rejectUnusedParameters({ retrieved }, ['retrieved'], 'beside `qrels`');
    const table = await source.tables(parameter, TREC_COLUMNS.run);
    if (table.columnNames.length === 0) {
      const detail = `\`qrels\` needs \`${parameter}\`: a TREC file, a table, or {query: {doc: score}}.`;
      throw createMissingParameterError(parameter, detail);
    }
    const { roles, order } = createResultRoles(table, parameter, request, model, context);
    const { columns, sourceRow } = await table.read(roles, {});
    const results = groupByQuery(columns, roles.doc, createRowLocator(sourceRow));
    results.values = orientScores(columns.value.values, order);
    const indices = query.codesIn(columns.query);
    const absent = list.filter((judgedQuery) => indices[judgedQuery] < 0);
    if (absent.length === list.length) throw createNoSharedQueryError(parameter, columns.query, query);
    if (absent.length > 0) {
      const message = `\`${parameter}\` lacks ${formatInteger(absent.length)} of the ${formatInteger(list.length)} judged queries, such as ${quoteValue(query.text(absent[0]))}. They score 0. To score only some queries, list them in \`data\`.`;
      context.warnings.add('queries_not_in_run', message);
    }
    assertSharedDocument(judged, results, parameter, request);
    const lists = joinLists(judged, results, (judgedQuery) => indices[judgedQuery], request.unjudged === 'skip');
    const rankLikeColumn = findRankLikeColumn(roles.value.source, columns.value.values);
    return { lists, prefix, isStated: order !== undefined, rankLikeColumn };
  }
  const samples: QuerySample[] = [];
  const scoreOrders: ScoreOrderProfile[] = [];
  // One run at a time, so that its rows are freed before the next is read.
  for (const model of models) {
    const { lists, ...profile } = await runInArenaAsync(() => readRun(model));
    const sample = createQuerySample(request, lists, list);
    samples.push(sample);
    scoreOrders.push({ ...profile, zScore: computeOrderZScore(sample) });
  }
  runDiagnostics('task', { input: 'predictions' }, { scoreOrders });
  return { rows, samples };
}

/** A row for each query, with the ids of its relevant documents and those that each model retrieved, best first. */
export async function readIdLists(request: Request, models: readonly Model[], source: SampleReader) {
  const beside = 'beside `relevant` and `retrieved`, where a row is a query';
  rejectUnusedParameters(request, ['query', 'doc', 'min_relevance'], beside);
  if (request.unjudged === 'skip') rejectUnusedParameters(request, ['unjudged'], beside);
  for (const model of models) rejectUnusedParameters(model, ['score_order'], beside);
  const relevant = source.role('relevant', request.relevant, 'idList');
  // A compared model that is just a column's name arrives as `y_score`.
  const roles = models.map(({ prefix, retrieved, y_score }) => ({
    retrieved: source.role(`${prefix}retrieved`, retrieved ?? y_score, 'idList'),
  }));
  const rows = await source.read({ relevant }, roles);
  function toDocuments({ starts, items }: ListColumn<IdColumn>, role: Role): Documents {
    const documents = {
      starts,
      rows: createRange(0, items.codes.length),
      keys: items.codes,
      name: (item: number) => items.text(items.codes[item]),
    };
    const locateQuery = (query: number) => rows.locate(role, query);
    return assertDistinctDocuments(
      documents,
      (query) => locateQuery(query).row ?? query,
      (_, query) => locateQuery(query),
    );
  }
  const judged = toDocuments(rows.columns.relevant, relevant);
  const samples = rows.models.map(({ retrieved }, i) => {
    const lists = runInArena(() => {
      const results = toDocuments(retrieved, roles[i].retrieved);
      const keys = gatherRows(retrieved.items.codesIn(rows.columns.relevant.items), retrieved.items.codes);
      assertSharedDocument(judged, { ...results, keys }, roles[i].retrieved.parameter, request);
      return joinLists(judged, { ...results, keys }, (query) => query, false);
    });
    return createQuerySample(request, lists, createRange(0, rows.design.rows));
  });
  return { rows, samples };
}
