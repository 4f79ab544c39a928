import * as v from 'valibot';
import type { Context } from '../../core/context.ts';
import { createMissingParameterError } from '../../core/problem.ts';
import { runInArena } from '../../core/resources/arena.ts';
import type { SampleReader } from '../../metric-engine/input/sample-reader.ts';
import { compareNumericPredictions, type PredictionChange } from '../../metric-engine/prediction-changes.ts';
import type { View } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import type { SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import { defineTask, type MetricSelection } from '../task.ts';
import { readDocuments } from './input/read-documents.ts';
import { readIdLists, readRuns } from './input/read-runs.ts';
import { TREC_COLUMNS } from './input/trec-tables.ts';
import { NOT_RETRIEVED } from './lists.ts';
import { rankingFamilies, rankingMetrics } from './metrics.ts';
import { countQueries, createQueryScorer } from './queries.ts';
import { createNdcgScore } from './query-scores.ts';
import type { RankingSample } from './sample.ts';
import { type Model, modelParameters, parameters, type Request } from './schema.ts';

async function readRanking(request: Request, models: readonly Model[], source: SampleReader, context: Context) {
  const qrels = await source.tables('qrels', TREC_COLUMNS.qrels);
  if (qrels.columnNames.length > 0) return readRuns(request, models, qrels, source, context);
  if ((await source.tables(`${models[0].prefix}run`, TREC_COLUMNS.run)).columnNames.length > 0) {
    throw createMissingParameterError('qrels', 'A `run` needs `qrels`: the judgments to score it by.');
  }
  const areLists = request.relevant !== undefined || models.some(({ retrieved }) => retrieved !== undefined);
  return areLists ? readIdLists(request, models, source) : readDocuments(request, models, source, context);
}

function buildEcho(view: View<RankingSample>, { no_relevant }: Request, { assumed }: Context) {
  const { all, empty } = runInArena(() => countQueries(view));
  if (empty > 0 && no_relevant === undefined) {
    assumed.add(
      'no_relevant',
      'zero',
      `Nothing is relevant to ${empty} of the ${all} queries. They score 0, as in trec_eval.`,
    );
  }
  const n_skipped = no_relevant === 'skip' ? empty : 0;
  return { n_queries: all - n_skipped, n_skipped };
}

/** Rejects a metric that is constant without a cut-off, because every document was retrieved. */
function assertCutoffSpecified({ metrics, options }: MetricSelection, samples: readonly RankingSample[]): void {
  const uncut = ['precision_at_k', 'recall_at_k', 'hit_rate'].find((name) =>
    metrics.some((metric) => metric.name === name),
  );
  if (!uncut || options.k !== undefined) return;
  for (const sample of samples) {
    if ('lists' in sample || sample.score.includes(NOT_RETRIEVED)) return;
    // Lists in which nothing is relevant are a retriever's misses.
    if (uncut === 'hit_rate' && countQueries({ sample, design: { rows: sample.unit.length } }).empty > 0) return;
  }
  const detail = `Without a cut-off, \`${uncut}\` takes each whole list, so the scores do not affect it. Give \`k\`.`;
  throw createMissingParameterError('k', detail);
}

/** Ranked lists have no scores, so a query has changed if its NDCG has. Equal NDCG does not imply identical models. */
function measureChange(a: RankingSample, b: RankingSample, design: SamplingDesign): PredictionChange {
  const getValues = (sample: RankingSample) =>
    'lists' in sample ? createQueryScorer(sample)(createNdcgScore(Number)) : sample.score;
  const change = compareNumericPredictions([getValues(a)], [getValues(b)], design);
  return 'lists' in a ? { ...change, isSameModel: false } : change;
}

export default defineTask({
  name: 'ranking',
  parameters,
  modelParameters,
  outputs: ['y_score', 'retrieved', 'run'],
  headerlessColumns: TREC_COLUMNS,
  byName: ({ relevant, retrieved, query }) =>
    query === undefined || relevant !== undefined || retrieved !== undefined
      ? ['relevant', 'retrieved']
      : ['y_true', 'y_score'],
  async read(request, models, source, context) {
    const read = await readRanking(request, models, source, context);
    return { ...read, echo: (view: View<RankingSample>) => buildEcho(view, request, context) };
  },
  metrics: rankingMetrics,
  families: rankingFamilies,
  primary: ['ndcg'],
  resolveOptions: assertCutoffSpecified,
  echo: { n_queries: v.optional(v.number()), n_skipped: v.optional(s.excludedCount) },
  details: {},
  curves: {},
  changed: measureChange,
});
