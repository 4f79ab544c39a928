import { always } from '../../metric-engine/metric.ts';
import type { MetricFamily } from '../task.ts';
import { defineQueryMean, type QueryMetricDefinition } from './mean-metric.ts';
import {
  computeAucWeight,
  computeBpref,
  computeQueryAuc,
  countRelevantRetrieved,
  createFirstRelevantScore,
  createNdcgScore,
  sumPrecisions,
} from './query-scores.ts';

const definitions: QueryMetricDefinition[] = [
  {
    name: 'ndcg',
    stem: 'ndcg',
    description: 'Relevance discounted by log2 of the rank, divided by that of the ideal ranking.',
    score: createNdcgScore((grade) => grade),
    isDefault: always,
  },
  {
    name: 'map',
    stem: 'map',
    description: 'The summed precision at each relevant document, over min(k, relevant).',
    score: (ties, relevant, k) => sumPrecisions(ties) / Math.min(k, relevant),
    isDefault: always,
  },
  {
    name: 'mrr',
    stem: 'mrr',
    description: 'The reciprocal rank of the first relevant document.',
    score: createFirstRelevantScore((rank) => 1 / rank),
    isDefault: always,
  },
  {
    name: 'precision_at_k',
    stem: 'precision',
    description: 'Relevant documents among the first `k`, over `k`.',
    score: (ties, _, k) => countRelevantRetrieved(ties) / (Number.isFinite(k) ? k : ties.above),
  },
  {
    name: 'recall_at_k',
    stem: 'recall',
    description: 'The proportion of the relevant documents that are among the first `k`.',
    score: (ties, relevant) => countRelevantRetrieved(ties) / relevant,
  },
  {
    name: 'hit_rate',
    stem: 'hit_rate',
    description: 'Whether a relevant document is among the first `k`.',
    score: createFirstRelevantScore(() => 1),
  },
  {
    name: 'map_cut',
    stem: 'map_cut',
    description: "As `map`, but over all the relevant documents: trec_eval's.",
    score: (ties, relevant) => sumPrecisions(ties) / relevant,
  },
  {
    name: 'ndcg_exponential',
    stem: 'ndcg_exponential',
    description: 'As `ndcg`, with a gain of 2^relevance - 1.',
    score: createNdcgScore((grade) => 2 ** grade - 1),
  },
  {
    name: 'r_precision',
    description: 'The precision at a cut-off of as many documents as are relevant.',
    score: (ties, relevant) => countRelevantRetrieved(ties.open(ties.query, relevant)) / relevant,
  },
  {
    name: 'bpref',
    description:
      'Binary preference: penalizes documents judged irrelevant that rank above relevant ones. Unjudged documents are ignored.',
    score: computeBpref,
  },
  {
    name: 'gauc',
    description: 'The ROC AUC within each query that has both relevant and irrelevant documents, weighted by its rows.',
    score: computeQueryAuc,
    queryWeight: computeAucWeight,
    isDefault: (sample) => !('lists' in sample),
  },
];

export const rankingMetrics = definitions.map((definition) => defineQueryMean(definition));

export const rankingFamilies = definitions.flatMap((definition): MetricFamily[] =>
  definition.stem ? [{ prefix: `${definition.stem}@`, at: (k) => defineQueryMean(definition, k) }] : [],
);
