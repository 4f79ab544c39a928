// How well scores agree with relevance within queries, in standard errors above chance.
import type { RankingSample } from '../sample.ts';

/** More queries would only increase power, at a cost in memory. */
const MAX_QUERY_COUNT = 5000;

/** Weighted co-moments of grade and score, by Welford's updates. */
class CoMoments {
  count = 0;
  #gradeMean = 0;
  #scoreMean = 0;
  #gradeSquares = 0;
  #scoreSquares = 0;
  #products = 0;

  /** `scoreVariance` is that among the `count` documents, which have one grade. */
  add(grade: number, score: number, count: number, scoreVariance = 0): void {
    if (count === 0) return;
    const [gradeDelta, scoreDelta] = [Math.max(0, grade) - this.#gradeMean, score - this.#scoreMean];
    const weight = (this.count * count) / (this.count + count);
    this.count += count;
    this.#gradeMean += (gradeDelta * count) / this.count;
    this.#scoreMean += (scoreDelta * count) / this.count;
    this.#gradeSquares += weight * gradeDelta ** 2;
    this.#scoreSquares += weight * scoreDelta ** 2 + count * scoreVariance;
    this.#products += weight * gradeDelta * scoreDelta;
  }

  /** NaN if grades or scores are constant. */
  getCorrelation(): number {
    return this.#products / Math.sqrt(this.#gradeSquares * this.#scoreSquares);
  }
}

function accumulateQueries(sample: RankingSample, counts?: Float64Array): CoMoments[] {
  const queryCount = Math.min(MAX_QUERY_COUNT, 'lists' in sample ? sample.list.length : sample.units);
  const queries = Array.from({ length: queryCount }, () => new CoMoments());
  if ('lists' in sample) {
    const { starts, missed, grades, copies } = sample.lists;
    for (const [row, moments] of queries.entries()) {
      for (let entry = starts[sample.list[row]]; entry < missed[sample.list[row]]; entry++) {
        // The score is the position, negated. An entry stands for `count` consecutive positions.
        const count = copies?.[entry] ?? 1;
        moments.add(grades[entry], -moments.count - (count - 1) / 2, count, (count ** 2 - 1) / 12);
      }
    }
    return queries;
  }
  const { unit, relevance, score } = sample;
  for (let row = 0; row < unit.length; row++) {
    if (unit[row] < queryCount && Number.isFinite(score[row]))
      queries[unit[row]].add(relevance[row], score[row], counts?.[row] ?? 1);
  }
  return queries;
}

/** Under random orders of a query's n retrieved documents, the correlation has mean 0 and variance 1 / (n - 1). */
export function computeOrderZScore(sample: RankingSample, counts?: Float64Array): number {
  const zScores = accumulateQueries(sample, counts)
    .map((moments) => moments.getCorrelation() * Math.sqrt(moments.count - 1))
    .filter(Number.isFinite);
  return zScores.reduce((total, zScore) => total + zScore, 0) / Math.sqrt(zScores.length) || 0;
}

/** Detects a probable rank column: its name ends in "rank", and its values are integers. */
export const findRankLikeColumn = (source: unknown, scores: Float64Array): string | undefined =>
  typeof source === 'string' && /rank$/i.test(source) && !scores.some((score) => Math.abs(score % 1) > 0)
    ? source
    : undefined;
