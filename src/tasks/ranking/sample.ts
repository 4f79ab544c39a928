import type { RankedLists } from './lists.ts';

/** How judgments are read. */
export interface Judging {
  /** The least relevance that counts as relevant. By default, anything above 0. */
  minRelevance?: number;
  /** Excludes queries without relevant documents from the means, instead of scoring them 0. */
  skipsEmpty?: boolean;
}

/** A row for each document, so that a slice ranks its own documents anew. */
export interface DocumentSample extends Judging {
  task: 'ranking';
  /** Each row's query, and how many there are. */
  unit: Int32Array;
  units: number;
  /** Negative for an unjudged document. */
  relevance: Float64Array;
  /** -Infinity for a document that was not retrieved. */
  score: Float64Array;
  copies?: Float64Array;
}

/** A row for each query, whose documents are already in order. Each model may have retrieved others. */
export interface QuerySample extends Judging {
  task: 'ranking';
  lists: RankedLists;
  /** Each row's index into `lists`. */
  list: Int32Array;
}

export type RankingSample = DocumentSample | QuerySample;
