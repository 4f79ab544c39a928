import { type EncodedPairs, sumByCode } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';
import type { Summarizer } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { computeGradient } from '../../metric-engine/summarizers/derivatives.ts';
import { buildLabelTable } from '../../metric-engine/summarizers/label-table.ts';
import type { ClusteringSample } from './sample.ts';

const STATISTICS = [
  'pairsInBoth',
  'pairsInClass',
  'pairsInCluster',
  'classEntropy',
  'clusterEntropy',
  'mutualInformation',
] as const;

/** Pairs of rows that share a class, a cluster or both, and entropies in nats. */
export interface Contingency extends Record<(typeof STATISTICS)[number], number> {
  total: number;
  pairs: number;
  weights: Float64Array;
  classSizes: Float64Array;
  clusterSizes: Float64Array;
  /** Each bin's class (`first`) and cluster (`second`). */
  table: EncodedPairs;
}

const countPairs = (size: number) => Math.max(0, (size * (size - 1)) / 2);

function computePairsAndEntropy(sizes: Float64Array): [pairs: number, entropy: number] {
  const total = sum(sizes);
  let pairs = 0;
  let entropy = 0;
  for (let i = 0; i < sizes.length; i++) {
    if (sizes[i] === 0) continue;
    pairs += countPairs(sizes[i]);
    entropy -= (sizes[i] / total) * Math.log(sizes[i] / total);
  }
  return [pairs, entropy];
}

export function createContingencySummarizer({
  truth,
  predicted,
  classes,
  clusters,
}: ClusteringSample): Summarizer<Contingency> {
  const table = buildLabelTable({ codes: assertDefined(truth), size: classes }, { codes: predicted, size: clusters });
  return {
    bins: table,
    cost: { summary: 200 + 15 * (table.size + classes + clusters) },
    summarize(weights) {
      const classSizes = sumByCode({ codes: table.first, size: classes }, weights);
      const clusterSizes = sumByCode({ codes: table.second, size: clusters }, weights);
      const [pairsInBoth, jointEntropy] = computePairsAndEntropy(weights);
      const [pairsInClass, classEntropy] = computePairsAndEntropy(classSizes);
      const [pairsInCluster, clusterEntropy] = computePairsAndEntropy(clusterSizes);
      const shared = Math.min(classEntropy + clusterEntropy - jointEntropy, classEntropy, clusterEntropy);
      const total = sum(weights);
      return {
        total,
        pairs: countPairs(total),
        pairsInBoth,
        pairsInClass,
        pairsInCluster,
        classEntropy,
        clusterEntropy,
        mutualInformation: shared < 1e-15 ? 0 : shared,
        weights,
        classSizes,
        clusterSizes,
        table,
      };
    },
    differentiate(summary, value) {
      const by = computeGradient(summary, STATISTICS, value);
      const { total, classSizes, clusterSizes } = summary;
      const applyChainRule = (size: number, byPairs: number, byEntropy: number) =>
        byPairs * size - (byEntropy * Math.log(size / total)) / total;
      return summary.weights.map((weight, bin) =>
        weight === 0
          ? 0
          : applyChainRule(weight, by.pairsInBoth, -by.mutualInformation) +
            applyChainRule(classSizes[table.first[bin]], by.pairsInClass, by.classEntropy + by.mutualInformation) +
            applyChainRule(
              clusterSizes[table.second[bin]],
              by.pairsInCluster,
              by.clusterEntropy + by.mutualInformation,
            ),
      );
    },
  };
}
