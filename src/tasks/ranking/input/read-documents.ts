// A ranking that comes as one table, with a row for each document of each query.
import type { Context } from '../../../core/context.ts';
import { createValidationError } from '../../../core/problem.ts';
import { registerBuffer } from '../../../core/resources/arena.ts';
import { runDiagnostics } from '../../../diagnostics/registry.ts';
import { bucketRows } from '../../../math/sort.ts';
import { assertAllValues } from '../../../metric-engine/input/read-design.ts';
import { assertUnitsIntact, type SampleReader } from '../../../metric-engine/input/sample-reader.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import { orientScores } from '../../score-order.ts';
import { NOT_RETRIEVED, UNJUDGED } from '../lists.ts';
import type { DocumentSample } from '../sample.ts';
import { getJudgingOptions, type Model, type Request } from '../schema.ts';
import { assertDistinctDocuments } from './documents.ts';
import { computeOrderZScore, findRankLikeColumn } from './order-z-score.ts';

function fillMissing(values: Float64Array, value: number): Float64Array {
  let row = 0;
  while (row < values.length && !Number.isNaN(values[row])) row++;
  return row === values.length ? values : registerBuffer(values.map((each) => (Number.isNaN(each) ? value : each)));
}

function createScoreRole({ prefix, y_score }: Model, source: SampleReader) {
  const parameter = `${prefix}y_score`;
  const [score, ...others] = source.roles(parameter, source.required(parameter, y_score), 'number');
  if (others.length === 0) return { score: { ...score, keepMissing: true } };
  const detail = `For ranking, \`${parameter}\` is one column, with a row for each document of each query.`;
  throw createValidationError('score_shape', detail, { parameter });
}

/**
 * An outer join of judgments and results has missing values in both columns. Dropping those rows would inflate the
 * metrics.
 */
export async function readDocuments(
  request: Request,
  models: readonly Model[],
  source: SampleReader,
  { assumed }: Context,
) {
  const roles = {
    query: createKeyRole('query', source.required('query', request.query, 'qrels'), 'id'),
    truth: createRole('y_true', source.required('y_true', request.y_true), 'number', true),
    doc: createKeyRole('doc', request.doc, 'id'),
  };
  const rows = await source.read(
    roles,
    models.map((model) => createScoreRole(model, source)),
  );
  const { truth, query, doc } = rows.columns;
  const locateRow = (row: number) => rows.locate(roles.truth, row);
  assertAllValues(truth.values, (value) => !(value < 0), 'negative_relevance', 'a relevance of 0 or more', locateRow);
  assertUnitsIntact(rows, query, 'query');
  if (doc) {
    const documents = {
      ...bucketRows(query.codes, query.size),
      keys: doc.codes,
      name: (row: number) => doc.text(doc.codes[row]),
    };
    assertDistinctDocuments(documents, query.text, (row) => rows.locate(roles.doc, row));
  }
  const relevance = fillMissing(truth.values, UNJUDGED);
  if (relevance !== truth.values && request.unjudged === undefined) {
    assumed.add('unjudged', 'zero', 'A document without a relevance is not relevant.');
  }
  const judgedOnly = (values: Float64Array) =>
    registerBuffer(values.map((value, row) => (relevance[row] < 0 ? NOT_RETRIEVED : value)));
  const samples = rows.models.map((columns, i): DocumentSample => {
    const values = orientScores(columns.score.values, models[i].score_order);
    const score = fillMissing(request.unjudged === 'skip' ? judgedOnly(values) : values, NOT_RETRIEVED);
    return { task: 'ranking', ...getJudgingOptions(request), unit: query.codes, units: query.size, relevance, score };
  });
  const scoreOrders = models.map(({ prefix, y_score, score_order }, i) => ({
    prefix,
    isStated: score_order !== undefined,
    zScore: computeOrderZScore(samples[i], rows.design.count),
    rankLikeColumn: findRankLikeColumn(y_score, rows.models[i].score.values),
  }));
  runDiagnostics('task', { input: 'predictions' }, { scoreOrders });
  return { rows, samples };
}
