import { allocateFloat64 } from '../../core/resources/arena.ts';
import { trimArray } from '../../math/arrays.ts';
import { rankDistinct } from '../../math/sort.ts';
import type { Summarizer, ValueOrReason } from '../metric.ts';

export interface RankCorrelation {
  correlation: ValueOrReason;
  influence(): Float64Array;
}

/** A column encoded by its distinct values. Each summary overwrites `ranks`, so the influence must rank it again. */
interface RankedColumn {
  codes: Int32Array;
  ranks: Float64Array;
  /** The weighted sum of the squared ranks. */
  squares: number;
}

function rankColumn(values: Float64Array): RankedColumn {
  const { codes, levels } = rankDistinct(values);
  return { codes, ranks: trimArray(new Float64Array(levels.buffer), levels.length), squares: 0 };
}

/** Turns the weight of each distinct value into its midrank as a fraction of the `total`, less a half. */
function computeCenteredRanks(column: RankedColumn, total: number): void {
  const { ranks } = column;
  const scale = 1 / total;
  let squares = 0;
  for (let code = 0, cumulative = 0; code < ranks.length; code++) {
    const weight = ranks[code];
    const rank = (cumulative + 0.5 * (weight - total)) * scale;
    ranks[code] = rank;
    squares += weight * rank * rank;
    cumulative += weight;
  }
  column.squares = squares;
}

/** Returns the total weight. It is added up in the order that a constant column's is, whose rank is so exactly 0. */
function rankColumns(a: RankedColumn, b: RankedColumn, weights: Float64Array): number {
  const { codes: codesA, ranks: ranksA } = a;
  const { codes: codesB, ranks: ranksB } = b;
  ranksA.fill(0);
  ranksB.fill(0);
  let total = 0;
  for (let row = 0; row < weights.length; row++) {
    const weight = weights[row];
    ranksA[codesA[row]] += weight;
    ranksB[codesB[row]] += weight;
    total += weight;
  }
  computeCenteredRanks(a, total);
  computeCenteredRanks(b, total);
  return total;
}

function sumRankProducts(a: RankedColumn, b: RankedColumn, weights: Float64Array): number {
  const { codes: codesA, ranks: ranksA } = a;
  const { codes: codesB, ranks: ranksB } = b;
  let products = 0;
  for (let row = 0; row < weights.length; row++) products += weights[row] * ranksA[codesA[row]] * ranksB[codesB[row]];
  return products;
}

/** A row has a direct effect, and an indirect one through the ranks of the rows below it. */
function computeRankInfluence(a: RankedColumn, b: RankedColumn, weights: Float64Array): Float64Array {
  const total = rankColumns(a, b, weights);
  const products = sumRankProducts(a, b, weights);
  const norm = Math.sqrt(a.squares * b.squares);
  const influence = allocateFloat64(weights.length);
  const gradientByRank = allocateFloat64(Math.max(a.ranks.length, b.ranks.length));
  const addColumnTerm = (
    { codes, ranks, squares }: RankedColumn,
    { codes: otherCodes, ranks: otherRanks }: RankedColumn,
  ) => {
    gradientByRank.fill(0);
    const [otherScale, selfScale] = [1 / norm, products / squares / norm];
    for (let row = 0; row < influence.length; row++) {
      const rank = ranks[codes[row]];
      const gradient = otherScale * otherRanks[otherCodes[row]] - selfScale * rank;
      influence[row] += 0.5 * rank * gradient;
      gradientByRank[codes[row]] += weights[row] * gradient;
    }
    for (let code = 0, cumulative = 0; code < gradientByRank.length; code++) {
      const weight = gradientByRank[code];
      gradientByRank[code] = (cumulative + 0.5 * weight) / total;
      cumulative += weight;
    }
    for (let row = 0; row < influence.length; row++) influence[row] -= gradientByRank[codes[row]];
  };
  addColumnTerm(a, b);
  addColumnTerm(b, a);
  return influence;
}

export function createRankCorrelationSummarizer(x: Float64Array, y: Float64Array): Summarizer<RankCorrelation> {
  const [a, b] = [rankColumn(x), rankColumn(y)];
  return {
    bins: { size: x.length },
    // Each row is two scattered writes and two such reads, which miss the cache once there are many.
    cost: { summary: (x.length > 100_000 ? 28 : 8) * x.length },
    summarize(weights) {
      rankColumns(a, b, weights);
      const norm = Math.sqrt(a.squares * b.squares);
      const correlation = norm > 0 ? sumRankProducts(a, b, weights) / norm : 'constant_input';
      return { correlation, influence: () => computeRankInfluence(a, b, weights) };
    },
  };
}
