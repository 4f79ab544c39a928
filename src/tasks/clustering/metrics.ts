import { sum } from '../../math/vectors.ts';
import {
  AT_MOST_ONE_RANGE,
  always,
  defineMetric,
  divideOrReason,
  type Metric,
  NON_NEGATIVE_RANGE,
  SIGNED_UNIT_RANGE,
  UNIT_RANGE,
} from '../../metric-engine/metric.ts';
import {
  type IntervalContext,
  type IntervalMethod,
  noInterval,
  unionIntervals,
  withBiasAllowance,
} from '../../statistics/intervals/interval-method.ts';
import {
  boundTableByPseudoObservations,
  computeIndependentRowWeights,
  computeRowWeightsByClass,
} from '../../statistics/intervals/pseudo-observations.ts';
import { computeTransformedTInterval, skewedTInterval, withStandardError } from '../../statistics/intervals/student.ts';
import {
  type Centroids,
  computeDispersionRatioInfluence,
  computeDispersions,
  computeOverlapInfluence,
  createCentroidSummarizer,
  diagnoseClusterSizes,
  findWorstOverlaps,
} from './centroids.ts';
import { type Contingency, createContingencySummarizer } from './contingency.ts';
import { estimatePairwiseCost } from './distances.ts';
import { createDunnSummarizer } from './dunn.ts';
import { type ChanceContingency, createAmiSummarizer } from './expected-mutual-information.ts';
import type { ClusteringSample } from './sample.ts';
import { createSilhouetteSummarizer } from './silhouette.ts';

type AgreementMetric = Metric<ClusteringSample, Contingency>;

const contingencyInterval: IntervalMethod<Contingency> = {
  name: 'transformed_t',
  bounds(intervalContext) {
    const { table, classSizes, clusterSizes } = intervalContext.summary;
    const isPossible = (bin: number) => classSizes[table.first[bin]] > 0 && clusterSizes[table.second[bin]] > 0;
    const rowWeights = computeRowWeightsByClass(intervalContext, table.first, classSizes.length);
    const pseudoBounds = boundTableByPseudoObservations(
      intervalContext,
      computeIndependentRowWeights(intervalContext, rowWeights, isPossible),
    );
    return unionIntervals(computeTransformedTInterval(intervalContext), pseudoBounds('all'));
  },
};

const defineContingencyMetric = (
  metric: Pick<AgreementMetric, 'name' | 'description' | 'value'> & Partial<AgreementMetric>,
) =>
  defineMetric<ClusteringSample, Contingency>({
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['truth'],
    summary: createContingencySummarizer,
    interval: contingencyInterval,
    ...metric,
  });

/**
 * Sample mutual information is biased upward by about df / 2n (Miller 1955). That overestimates the bias of a large
 * sparse table, where the singleton bins estimate the unobserved mass (Good 1953).
 */
function estimateInformationBias({ summary, effectiveRows }: IntervalContext<Contingency>): number {
  const [classes, clusters] = [summary.classSizes, summary.clusterSizes].map((sizes) => sum(sizes.map(Math.sign)));
  const rows = effectiveRows();
  let [occupied, singletons] = [0, 0];
  for (const weight of summary.weights) {
    if (weight > 0) occupied++;
    if (weight > 0 && weight * rows < 1.5 * summary.total) singletons++;
  }
  const inSparseTable = occupied / 2 + singletons * Math.log(Math.max(classes, clusters));
  return Math.min(((classes - 1) * (clusters - 1)) / 2, inSparseTable) / rows;
}

/** Mutual information over a norm. */
function defineInformationMetric(
  name: string,
  description: string,
  getNorm: (summary: Contingency) => number,
  rest: Partial<AgreementMetric> = {},
) {
  const estimateBias = (intervalContext: IntervalContext<Contingency>) =>
    estimateInformationBias(intervalContext) / getNorm(intervalContext.summary);
  return defineContingencyMetric({
    name,
    description,
    value: (summary) => divideOrReason(summary.mutualInformation, getNorm(summary), 'one_cluster'),
    interval: withBiasAllowance(contingencyInterval, estimateBias),
    ...rest,
  });
}

const computeMeanEntropy = ({ classEntropy, clusterEntropy }: Contingency) => (classEntropy + clusterEntropy) / 2;

/** Near independence the derivative vanishes, and the estimate is a scaled chi-square whose mean is the bias. */
const amiInterval: IntervalMethod<Contingency> = {
  name: contingencyInterval.name,
  bounds(intervalContext) {
    const byChance =
      Math.sqrt(estimateInformationBias(intervalContext) / intervalContext.effectiveRows()) /
      computeMeanEntropy(intervalContext.summary);
    return contingencyInterval.bounds(
      withStandardError(intervalContext, Math.hypot(intervalContext.getSamplingError().se, byChance)),
      undefined,
    );
  },
};

/** (score - expected) / (best - expected). Undefined for trivial partitions, where the denominator is 0. */
const adjustForChance = (score: number, expected: number, best: number) =>
  best - expected > 1e-12 * best ? (score - expected) / (best - expected) : 'trivial_partition';

function computeCalinskiHarabasz(summary: Centroids) {
  const [within, between] = computeDispersions(summary);
  return (
    diagnoseClusterSizes(summary.sizes) ??
    divideOrReason(between * computeDfRatio(summary), within, 'no_spread_within_clusters')
  );
}

const computeDfRatio = ({ sizes, present }: Centroids) => (sum(sizes) - present.length) / (present.length - 1);

function computeDaviesBouldin(summary: Centroids) {
  const { overlaps } = findWorstOverlaps(summary);
  const mean = overlaps.reduce((all, { overlap }) => all + overlap, 0) / overlaps.length;
  return diagnoseClusterSizes(summary.sizes) ?? (Number.isFinite(mean) ? mean : 'coincident_centroids');
}

/**
 * The second-order bias: rows are closer to their cluster's estimated center than to the true one (a singleton
 * coincides with it), and noise in two centers inflates the distance between them.
 */
function estimateRadiusBias({ value, summary: { sizes, present }, effectiveRows }: IntervalContext<Centroids>): number {
  const rowsPerWeight = effectiveRows() / sum(sizes);
  const shortfall = present.reduce((all, cluster) => {
    const rows = Math.max(1, sizes[cluster] * rowsPerWeight);
    return all + 1 - Math.sqrt(1 - 1 / rows) + value ** 2 / (4 * rows);
  }, 0);
  return (-value * shortfall) / present.length;
}

/** Above this cost (about one second), `silhouette` is computed only on request. */
const MAX_DEFAULT_PAIRWISE_COST = 1e9;

export const clusteringMetrics = [
  defineContingencyMetric({
    name: 'rand',
    description:
      'The proportion of row pairs on which the classes and clusters agree (same group in both, or different in both).',
    value: ({ pairs, pairsInBoth, pairsInClass, pairsInCluster }) =>
      divideOrReason(pairs + 2 * pairsInBoth - pairsInClass - pairsInCluster, pairs, 'too_few_rows'),
  }),
  defineContingencyMetric({
    name: 'adjusted_rand',
    description: 'The Rand index, scaled so that chance is 0.',
    range: SIGNED_UNIT_RANGE,
    isDefault: always,
    value: ({ pairs, pairsInBoth, pairsInClass, pairsInCluster }) =>
      adjustForChance(pairsInBoth, (pairsInClass * pairsInCluster) / pairs, (pairsInClass + pairsInCluster) / 2),
  }),
  defineContingencyMetric({
    name: 'pair_jaccard',
    description: 'The row pairs grouped by both labelings, divided by those grouped by either.',
    value: ({ pairsInBoth, pairsInClass, pairsInCluster }) =>
      divideOrReason(pairsInBoth, pairsInClass + pairsInCluster - pairsInBoth, 'only_singletons'),
  }),
  defineContingencyMetric({
    name: 'fowlkes_mallows',
    description: 'The geometric mean of the precision and recall of pairs.',
    isDefault: always,
    value: ({ pairsInBoth, pairsInClass, pairsInCluster }) =>
      divideOrReason(pairsInBoth, Math.sqrt(pairsInClass * pairsInCluster), 'only_singletons'),
  }),
  defineInformationMetric('mutual_info', 'The mutual information of classes and clusters, in nats.', () => 1, {
    range: NON_NEGATIVE_RANGE,
  }),
  defineInformationMetric('nmi', 'Mutual information over the mean of the two entropies.', computeMeanEntropy, {
    isDefault: always,
  }),
  defineMetric<ClusteringSample, ChanceContingency>({
    name: 'ami',
    description: 'Normalised mutual information, scaled so that chance is 0.',
    better: 'higher',
    range: AT_MOST_ONE_RANGE,
    needs: ['truth'],
    isDefault: always,
    summary: createAmiSummarizer,
    value: (summary) =>
      adjustForChance(summary.mutualInformation, summary.expectedInformation, computeMeanEntropy(summary)),
    interval: amiInterval,
  }),
  defineInformationMetric(
    'homogeneity',
    'The degree to which each cluster contains a single class.',
    ({ classEntropy }) => classEntropy,
    {
      isDefault: always,
    },
  ),
  defineInformationMetric(
    'completeness',
    'The degree to which each class is assigned to a single cluster.',
    ({ clusterEntropy }) => clusterEntropy,
    {
      isDefault: always,
    },
  ),
  defineInformationMetric(
    'v_measure',
    'The harmonic mean of homogeneity and completeness; it equals `nmi`.',
    computeMeanEntropy,
    {
      isDefault: always,
    },
  ),
  defineMetric({
    name: 'silhouette',
    description:
      'The mean silhouette coefficient, which compares the Euclidean distances from a row to its own and the nearest other cluster.',
    better: 'higher',
    range: SIGNED_UNIT_RANGE,
    needs: ['features'],
    isDefault: (sample) => estimatePairwiseCost(sample) <= MAX_DEFAULT_PAIRWISE_COST,
    summary: createSilhouetteSummarizer,
    value: ({ mean }) => mean,
    influence: ({ influence }) => influence(),
    interval: skewedTInterval,
  }),
  defineMetric({
    name: 'davies_bouldin',
    description:
      'The mean over clusters of the maximum ratio of two summed radii to the distance between their centroids.',
    better: 'lower',
    range: NON_NEGATIVE_RANGE,
    needs: ['features'],
    isDefault: always,
    summary: createCentroidSummarizer,
    value: computeDaviesBouldin,
    influence: computeOverlapInfluence,
    interval: withBiasAllowance(skewedTInterval, estimateRadiusBias),
  }),
  defineMetric<ClusteringSample, Centroids>({
    name: 'calinski_harabasz',
    description: 'The variance between clusters over the variance within them. It grows with the number of rows.',
    better: 'higher',
    range: NON_NEGATIVE_RANGE,
    needs: ['features'],
    isDefault: always,
    summary: createCentroidSummarizer,
    value: computeCalinskiHarabasz,
    influence: (summary) => computeDispersionRatioInfluence(summary, computeDfRatio(summary)),
    interval: skewedTInterval,
  }),
  defineMetric({
    name: 'dunn',
    description: 'The minimum distance between clusters, divided by the maximum distance within one.',
    better: 'higher',
    range: NON_NEGATIVE_RANGE,
    needs: ['features'],
    summary: createDunnSummarizer,
    value: ({ separation, diameter }) =>
      Number.isFinite(separation) ? divideOrReason(separation, diameter, 'no_spread_within_clusters') : 'one_cluster',
    interval: noInterval,
  }),
];
