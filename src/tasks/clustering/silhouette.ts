import { gatherRows } from '../../math/arrays.ts';
import { sumByCode } from '../../math/codes.ts';
import { dot, sum } from '../../math/vectors.ts';
import type { Summarizer, ValueOrReason } from '../../metric-engine/metric.ts';
import { diagnoseClusterSizes } from './centroids.ts';
import { estimatePairwiseCost, type Points, packPoints } from './distances.ts';
import type { ClusteringSample } from './sample.ts';

export interface Silhouette {
  mean: ValueOrReason;
  influence(): Float64Array;
}

/** For each point, the summed distance to its own cluster, and the mean distance to the nearest other. */
function computeClusterDistances({ starts, clusters, measure }: Points, weights: Float64Array, sizes: Float64Array) {
  const n = weights.length;
  const within = new Float64Array(n);
  const between = new Float64Array(n).fill(Number.POSITIVE_INFINITY);
  const nearest = new Int32Array(n);
  const toCurrent = new Float64Array(n);
  const updateNearest = (point: number, cluster: number, summed: number) => {
    if (!(summed / sizes[cluster] < between[point])) return;
    between[point] = summed / sizes[cluster];
    nearest[point] = cluster;
  };
  for (let cluster = 0; cluster < clusters; cluster++) {
    const end = starts[cluster + 1];
    toCurrent.fill(0, starts[cluster]);
    for (let point = starts[cluster]; point < end; point++) {
      const weight = weights[point];
      if (weight === 0) continue;
      const distances = measure(point, point + 1, n);
      for (let other = cluster, next = point + 1; other < clusters; other++) {
        let summed = 0;
        for (const last = starts[other + 1]; next < last; next++) {
          summed += weights[next] * distances[next];
          toCurrent[next] += weight * distances[next];
        }
        if (other === cluster) within[point] = summed + toCurrent[point];
        else updateNearest(point, other, summed);
      }
    }
    for (let point = end; point < n; point++) updateNearest(point, cluster, toCurrent[point]);
  }
  return { within, between, nearest };
}

function computeSilhouette(points: Points, rowWeights: Float64Array): Silhouette {
  const { rows, starts, assignments, clusters, measure } = points;
  const weights = gatherRows(rowWeights, rows);
  const sizes = sumByCode({ codes: assignments, size: clusters }, weights);
  const { within, between, nearest } = computeClusterDistances(points, weights, sizes);
  const total = sum(weights);
  const peerWeights = weights.map((weight, point) => sizes[assignments[point]] - Math.min(weight, 1));
  const near = within.map((summed, point) => summed / peerWeights[point]);
  // A row alone in its cluster scores 0, by Rousseeuw's (1987) convention.
  const isScored = (point: number) => weights[point] > 0 && peerWeights[point] > 0 && near[point] + between[point] > 0;
  const widths = near.map((a, point) => (isScored(point) ? (between[point] - a) / Math.max(a, between[point]) : 0));

  // A row contributes its own width, and changes the mean distances of the rows that are compared with its cluster.
  function influence(): Float64Array {
    const slopes = widths.slice();
    const addGradient = (point: number, cluster: number, mean: number, slope: number) => {
      const distances = measure(point, starts[cluster], starts[cluster + 1]);
      for (let other = starts[cluster]; other < starts[cluster + 1]; other++) {
        slopes[other] += slope * (distances[other] - mean);
      }
    };
    for (let point = 0; point < slopes.length; point++) {
      if (!isScored(point)) continue;
      const [a, b] = [near[point], between[point]];
      const scale = weights[point] / Math.max(a, b) ** 2;
      addGradient(point, assignments[point], a, (-scale * b) / peerWeights[point]);
      addGradient(point, nearest[point], b, (scale * a) / sizes[nearest[point]]);
    }
    const byRow = new Float64Array(rows.length);
    for (let point = 0; point < rows.length; point++) byRow[rows[point]] = slopes[point] / total;
    return byRow;
  }

  return { mean: diagnoseClusterSizes(sizes) ?? dot(widths, weights) / total, influence };
}

export function createSilhouetteSummarizer(sample: ClusteringSample): Summarizer<Silhouette> {
  const points = packPoints(sample);
  return {
    bins: { size: points.rows.length },
    cost: {
      // The per-row, per-cluster term dominates if clusters are very small.
      summary: 1000 + estimatePairwiseCost(sample) + 5 * sample.predicted.length * sample.clusters,
      influence: (4 * estimatePairwiseCost(sample)) / sample.clusters,
    },
    summarize: (weights) => computeSilhouette(points, weights),
  };
}
