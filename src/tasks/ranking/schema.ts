import * as v from 'valibot';
import * as s from '../../schema/primitives.ts';
import { defineScoreOrder } from '../score-order.ts';
import type { ModelOf, ValuesOf } from '../task.ts';
import type { Judging } from './sample.ts';

const zeroOrSkip = v.picklist(['zero', 'skip']);

export const parameters = {
  y_true: s.defineOption(s.column, 'The relevance of each document.'),
  query: s.defineOption(s.key, 'The query that each row answers.'),
  doc: s.defineOption(s.key, 'The document of each row. A duplicate within a query is rejected.'),
  qrels: s.defineOption(
    s.table,
    'Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}.',
  ),
  relevant: s.defineOption(
    s.columns,
    "In place of `y_true`, with a row for each query: a list of its relevant documents' ids.",
  ),
  k: s.defineOption(s.defineInteger(1), 'The cut-off of metrics that have none in their name. By default none.'),
  min_relevance: s.defineOption(
    s.positive,
    'The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0.',
  ),
  no_relevant: s.defineOption(zeroOrSkip, 'A query with no relevant document scores 0 (the default), or is excluded.'),
  unjudged: s.defineOption(
    zeroOrSkip,
    'An unjudged document is not relevant (the default), or is removed from the ranking.',
  ),
};

export const modelParameters = {
  y_score: s.defineOption(s.column, "A document's score. It is missing if the document was not retrieved."),
  score_order: defineScoreOrder(
    '`descending` (the default) if higher scores come first, or `ascending` for distances and ranks.',
  ),
  run: s.defineOption(s.table, 'Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}.'),
  retrieved: s.defineOption(s.columns, 'With `relevant`: a list of the ids that were retrieved, best first.'),
};

export type Request = ValuesOf<typeof parameters>;
export type Model = ModelOf<typeof modelParameters>;

export const getJudgingOptions = ({ min_relevance, no_relevant }: Request): Judging => ({
  minRelevance: min_relevance,
  skipsEmpty: no_relevant === 'skip',
});
