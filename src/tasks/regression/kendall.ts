// Kendall's tau-b in O(n log n): bins in order of x, with a Fenwick tree of weights by rank of y.
import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import { type EncodedPairs, encodePairs, sumByCode } from '../../math/codes.ts';
import { rankDistinct } from '../../math/sort.ts';
import { dot, sum } from '../../math/vectors.ts';
import { defineMetric, SIGNED_UNIT_RANGE, type Summarizer, type ValueOrReason } from '../../metric-engine/metric.ts';
import { momentTInterval } from '../../statistics/intervals/student.ts';
import type { RegressionSample } from './sample.ts';

interface Concordance {
  tau: ValueOrReason;
  influence(): Float64Array;
}

/** Adds each bin's concordant minus discordant weight, among the bins on one side of it in x. */
function accumulateConcordance(
  { first: x, second: y, size }: EncodedPairs,
  levels: number,
  weights: Float64Array,
  step: 1 | -1,
  balance: Float64Array,
) {
  const [tree, atLevel] = [allocateFloat64(levels + 1), allocateFloat64(levels)];
  let insertedWeight = 0;
  for (let bin = step > 0 ? 0 : size - 1, entered = bin; bin >= 0 && bin < size; bin += step) {
    for (; x[entered] !== x[bin]; entered += step) {
      const weight = weights[entered];
      insertedWeight += weight;
      atLevel[y[entered]] += weight;
      for (let node = y[entered] + 1; node <= levels; node += node & -node) tree[node] += weight;
    }
    let below = 0;
    for (let node = y[bin]; node > 0; node -= node & -node) below += tree[node];
    balance[bin] += step * (2 * below + atLevel[y[bin]] - insertedWeight);
  }
}

/** The weight that is not tied with each level, and that of all the pairs that are not tied. */
function countUntiedPairs(codes: Int32Array, size: number, weights: Float64Array) {
  const others = sumByCode({ codes, size }, weights);
  const total = sum(others);
  let pairs = 0;
  for (let level = 0; level < size; level++) {
    pairs += others[level] * (total - others[level]);
    others[level] = total - others[level];
  }
  return { others, pairs };
}

const encodeRanks = (values: Float64Array) => {
  const { codes, levels } = rankDistinct(values);
  return { codes, size: levels.length };
};

function createKendallSummarizer({ truth, predicted }: RegressionSample): Summarizer<Concordance> {
  const { bins, xLevels, yLevels } = runInArena(() => {
    const [x, y] = [encodeRanks(truth), encodeRanks(predicted)];
    return { bins: encodePairs(x, y), xLevels: x.size, yLevels: y.size };
  });
  return {
    bins,
    cost: { summary: 4 * bins.size * Math.log2(yLevels + 1) + 200 },
    summarize(weights) {
      const [ofX, ofY] = [
        countUntiedPairs(bins.first, xLevels, weights),
        countUntiedPairs(bins.second, yLevels, weights),
      ];
      const norm = Math.sqrt(ofX.pairs) * Math.sqrt(ofY.pairs);
      const earlier = allocateFloat64(bins.size);
      runInArena(() => accumulateConcordance(bins, yLevels, weights, 1, earlier));
      const tau = (2 * dot(earlier, weights)) / norm;
      function influence() {
        const slopes = allocateFloat64(bins.size);
        accumulateConcordance(bins, yLevels, weights, -1, slopes);
        for (let bin = 0; bin < slopes.length; bin++) {
          const ties = ofX.others[bins.first[bin]] / ofX.pairs + ofY.others[bins.second[bin]] / ofY.pairs;
          slopes[bin] = (2 * (earlier[bin] + slopes[bin])) / norm - tau * ties;
        }
        return slopes;
      }
      return { tau: norm > 0 ? tau : 'constant_input', influence };
    },
  };
}

export const kendall = defineMetric({
  name: 'kendall',
  description: "Kendall's tau-b: concordant minus discordant pairs, adjusted for ties.",
  better: 'higher',
  range: SIGNED_UNIT_RANGE,
  summary: createKendallSummarizer,
  value: ({ tau }) => tau,
  influence: ({ influence }) => influence(),
  interval: momentTInterval,
});
