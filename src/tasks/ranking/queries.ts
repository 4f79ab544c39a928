// Per-query scores. Each bin, and each row of the sampling design, is one query.
import { allocateFloat64, allocateUint8, captureArena, runInArena } from '../../core/resources/arena.ts';
import { sum } from '../../math/vectors.ts';
import type { Summarizer } from '../../metric-engine/metric.ts';
import type { View } from '../../metric-engine/view.ts';
import { ANY_RELEVANCE, rankDocuments, TieIterator } from './lists.ts';
import type { QueryScore } from './query-scores.ts';
import type { RankingSample } from './sample.ts';

type ByQuery = (score: QueryScore, k?: number) => Float64Array;

export interface Queries {
  weights: Float64Array;
  /** Computed once for each score and cut-off. */
  byQuery: ByQuery;
  /** 1 if the query is included in the mean, else 0. Independent of the design's weights. */
  counted: Uint8Array;
}

const getQueryCount = (sample: RankingSample) => ('lists' in sample ? sample.list.length : sample.units);

export function createQueryScorer(sample: RankingSample): ByQuery {
  const ties = new TieIterator(
    'lists' in sample ? sample.lists : runInArena(() => rankDocuments(sample)),
    sample.minRelevance,
  );
  const list = 'lists' in sample ? sample.list : undefined;
  const open = (query: number, k: number) => ties.open(list ? list[query] : query, k);
  const relevant = allocateFloat64(getQueryCount(sample));
  for (let query = 0; query < relevant.length; query++) relevant[query] = open(query, 0).countFrom(ties.minRelevance);
  return (score, k = Number.POSITIVE_INFINITY) => {
    const values = allocateFloat64(relevant.length);
    // A query with nothing relevant makes most scores 0 / 0.
    for (let query = 0; query < values.length; query++) values[query] = score(open(query, k), relevant[query], k) || 0;
    return values;
  };
}

const isAnswerable: QueryScore = (_, relevant) => +(relevant > 0);
/** A query whose rows all have a `count` of 0 is absent. */
const isPresent: QueryScore = (ties) => +(ties.countFrom(Number.NEGATIVE_INFINITY) > 0);

function prepareQueries(sample: RankingSample): Omit<Queries, 'weights'> {
  const [compute, cached] = [createQueryScorer(sample), captureArena()];
  const cache = new Map<QueryScore, Map<number | undefined, Float64Array>>();
  const byQuery: ByQuery = (score, k) => {
    const ofScore = cache.get(score) ?? new Map();
    if (!ofScore.has(k))
      ofScore.set(
        k,
        cached(() => compute(score, k)),
      );
    cache.set(score, ofScore);
    return ofScore.get(k);
  };
  const hasCopies = !('lists' in sample) && sample.copies;
  const counted = allocateUint8(getQueryCount(sample));
  runInArena(() => counted.set(compute(sample.skipsEmpty ? isAnswerable : hasCopies ? isPresent : () => 1)));
  return { byQuery, counted };
}

function countDocuments(sample: RankingSample): number {
  if ('lists' in sample) return (sample.lists.grades.length * sample.list.length) / sample.lists.missed.length;
  return sample.copies ? sum(sample.copies) : sample.unit.length;
}

export function createQuerySummarizer(sample: RankingSample): Summarizer<Queries> {
  let queries: ReturnType<typeof prepareQueries> | undefined;
  return {
    bins: { size: getQueryCount(sample) },
    cost: { setUp: 30 * countDocuments(sample) },
    summarize(weights) {
      queries ??= prepareQueries(sample);
      return { weights, ...queries };
    },
  };
}

/** How many queries there are, and how many of them have nothing relevant. */
export function countQueries({ sample, design: { count } }: View<RankingSample>) {
  const counts = { all: 0, empty: 0 };
  const add = (hasRelevant: boolean, times = 1) => {
    counts.all += times;
    if (!hasRelevant) counts.empty += times;
  };
  if ('lists' in sample) {
    for (const [row, answerable] of createQueryScorer(sample)(isAnswerable).entries())
      add(answerable > 0, count?.[row]);
    return counts;
  }
  const { unit, relevance, minRelevance = ANY_RELEVANCE } = sample;
  const [PRESENT, ANSWERABLE] = [1, 2];
  const states = allocateUint8(sample.units);
  for (let row = 0; row < unit.length; row++) {
    if (count?.[row] !== 0) states[unit[row]] |= relevance[row] >= minRelevance ? ANSWERABLE : PRESENT;
  }
  for (let query = 0; query < states.length; query++) if (states[query] > 0) add(states[query] >= ANSWERABLE);
  return counts;
}
