import type { Reason } from '../../core/reason.ts';
import { allocateFloat64, allocateInt32 } from '../../core/resources/arena.ts';
import { sumByCode } from '../../math/codes.ts';
import { dot, sum } from '../../math/vectors.ts';
import type { Summarizer } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import type { ClusteringSample } from './sample.ts';

export interface Centroids {
  features: Float64Array[];
  assignments: Int32Array;
  weights: Float64Array;
  sizes: Float64Array;
  /** The clusters that have weight. */
  present: number[];
  /** By feature, then by cluster. */
  centers: Float64Array[];
  /** Each row's squared distance to its cluster's centre. */
  squares: Float64Array;
}

export function createCentroidSummarizer({
  predicted: assignments,
  clusters,
  features: columns,
}: ClusteringSample): Summarizer<Centroids> {
  const features = assertDefined(columns);
  const n = assignments.length;
  return {
    bins: { size: n },
    cost: { summary: 1000 + 3 * n * (features.length + 2) + clusters ** 2 * (features.length + 12) },
    summarize(weights) {
      const sizes = sumByCode({ codes: assignments, size: clusters }, weights);
      const squares = allocateFloat64(n);
      const anchors = allocateInt32(clusters);
      for (let row = 0; row < n; row++) if (weights[row] > 0) anchors[assignments[row]] = row;
      const centers = features.map((column) => {
        // Offset by a member row, so that a cluster of identical rows has exactly zero variance.
        const origin = Float64Array.from(anchors, (row) => column[row]);
        const offsets = allocateFloat64(clusters);
        for (let row = 0; row < n; row++)
          offsets[assignments[row]] += weights[row] * (column[row] - origin[assignments[row]]);
        const center = origin.map((from, cluster) => from + offsets[cluster] / (sizes[cluster] || 1));
        for (let row = 0; row < n; row++) squares[row] += (column[row] - center[assignments[row]]) ** 2;
        return center;
      });
      const present = [...sizes.keys()].filter((cluster) => sizes[cluster] > 0);
      return { features, assignments, weights, sizes, present, centers, squares };
    },
  };
}

const computeGrandMeans = ({ centers, sizes }: Centroids) => centers.map((center) => dot(center, sizes) / sum(sizes));

/** Sums of squares within and between clusters. */
export function computeDispersions(summary: Centroids): [within: number, between: number] {
  const { centers, sizes, squares, weights } = summary;
  const between = computeGrandMeans(summary).map((mean, feature) =>
    sum(centers[feature].map((center, cluster) => sizes[cluster] * (center - mean) ** 2)),
  );
  return [dot(squares, weights), between.reduce((all, part) => all + part, 0)];
}

/** The influence of `scale` times between / within. */
export function computeDispersionRatioInfluence(summary: Centroids, scale: number): Float64Array {
  const [within, between] = computeDispersions(summary);
  const [byWithin, byTotal] = [(-scale * (within + between)) / within ** 2, scale / within];
  const influence = allocateFloat64(summary.squares.length);
  for (let row = 0; row < influence.length; row++) influence[row] = byWithin * summary.squares[row];
  computeGrandMeans(summary).forEach((mean, feature) => {
    const column = summary.features[feature];
    for (let row = 0; row < column.length; row++) influence[row] += byTotal * (column[row] - mean) ** 2;
  });
  return influence;
}

/**
 * For each cluster, the maximum Davies-Bouldin ratio: the sum of two mean radii divided by the distance between the
 * centers.
 */
export function findWorstOverlaps({ assignments, weights, sizes, present, centers, squares }: Centroids) {
  const radii = allocateFloat64(sizes.length);
  for (let row = 0; row < squares.length; row++) radii[assignments[row]] += weights[row] * Math.sqrt(squares[row]);
  for (const cluster of present) radii[cluster] /= sizes[cluster];
  const overlaps = present.map((cluster) => {
    let worst = { cluster, other: cluster, gap: 0, overlap: -1 };
    for (const other of present) {
      if (other === cluster) continue;
      let squared = 0;
      for (let feature = 0; feature < centers.length; feature++) {
        const difference = centers[feature][cluster] - centers[feature][other];
        squared += difference * difference;
      }
      const gap = Math.sqrt(squared);
      const overlap = gap > 0 ? (radii[cluster] + radii[other]) / gap : Number.POSITIVE_INFINITY;
      if (overlap > worst.overlap) worst = { cluster, other, gap, overlap };
    }
    return worst;
  });
  return { radii, overlaps };
}

/** The influence of the mean of the worst overlaps: a row moves its cluster's radius and its centre. */
export function computeOverlapInfluence(summary: Centroids): Float64Array {
  const { features, assignments, weights, sizes, present, centers, squares } = summary;
  const { radii, overlaps } = findWorstOverlaps(summary);
  const byRadius = allocateFloat64(sizes.length);
  for (const { cluster, other, gap } of overlaps) {
    byRadius[cluster] += 1 / gap;
    byRadius[other] += 1 / gap;
  }
  const influence = allocateFloat64(squares.length);
  const radiusGradients = allocateFloat64(squares.length);
  for (let row = 0; row < squares.length; row++) {
    const cluster = assignments[row];
    const distance = Math.sqrt(squares[row]);
    influence[row] = byRadius[cluster] * (distance - radii[cluster]);
    if (distance > 0 && weights[row] > 0)
      radiusGradients[row] = (weights[row] * byRadius[cluster]) / (distance * sizes[cluster]);
  }
  features.forEach((column, feature) => {
    const center = centers[feature];
    const byCenter = allocateFloat64(sizes.length);
    for (const { cluster, other, gap, overlap } of overlaps) {
      const gradient = (overlap * (center[cluster] - center[other])) / gap ** 2;
      byCenter[cluster] -= gradient;
      byCenter[other] += gradient;
    }
    for (let row = 0; row < column.length; row++) {
      byCenter[assignments[row]] -= radiusGradients[row] * (column[row] - center[assignments[row]]);
    }
    for (let row = 0; row < column.length; row++) {
      influence[row] += byCenter[assignments[row]] * (column[row] - center[assignments[row]]);
    }
  });
  for (let row = 0; row < influence.length; row++) influence[row] /= present.length * (sizes[assignments[row]] || 1);
  return influence;
}

/** Why clusters of these sizes cannot be scored from features, if so. */
export function diagnoseClusterSizes(sizes: Float64Array): Reason | undefined {
  const present = sizes.filter((size) => size > 0).length;
  if (present < 2) return 'one_cluster';
  return sum(sizes) <= present ? 'only_singletons' : undefined;
}
