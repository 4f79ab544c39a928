// The minimum inter-cluster and maximum intra-cluster distances. The triangle inequality on distances to the centers
// prunes the pairs that cannot be extreme.

import { gatherRows } from '../../math/arrays.ts';
import { findFirstInteger } from '../../math/search.ts';
import { argsort } from '../../math/sort.ts';
import type { Summarizer } from '../../metric-engine/metric.ts';
import { createCentroidSummarizer } from './centroids.ts';
import { estimatePairwiseCost, packPoints } from './distances.ts';
import type { ClusteringSample } from './sample.ts';

export interface Extremes {
  separation: number;
  diameter: number;
}

/** The relative slack in the bounds, so that rounding never prunes a valid pair. */
const ROUNDING_TOLERANCE = 1e-12;

export function createDunnSummarizer(sample: ClusteringSample): Summarizer<Extremes> {
  const { centers, squares } = createCentroidSummarizer(sample).summarize(
    new Float64Array(sample.predicted.length).fill(1),
  );
  const { rows, starts, assignments, clusters, firstLandmark, measure } = packPoints(sample, argsort(squares), centers);
  const radii = gatherRows(squares, rows).map(Math.sqrt);

  /** The first point of a cluster that is not nearer to its centre than `radius`. */
  const firstFrom = (cluster: number, radius: number) =>
    findFirstInteger(starts[cluster], starts[cluster + 1] - 1, (point) => !(radii[point] < radius));

  function summarize(rowWeights: Float64Array): Extremes {
    const weights = gatherRows(rowWeights, rows);
    /**
     * The most extreme distance in `direction` from `point` to a point with nonzero weight, or `extreme` if none
     * exceeds it.
     */
    const findExtremeDistance = (point: number, from: number, to: number, extreme: number, direction: 1 | -1) => {
      const distances = measure(point, from, to, direction < 0 ? extreme : Number.POSITIVE_INFINITY);
      let best = direction * extreme;
      for (let other = from; other < to; other++) {
        if (direction * distances[other] > best && weights[other] > 0) best = direction * distances[other];
      }
      return direction * best;
    };
    let separation = Number.POSITIVE_INFINITY;
    let diameter = 0;
    // Outer points come first, because they tighten the pruning bounds most.
    for (let point = rows.length - 1; point >= 0; point--) {
      if (weights[point] === 0) continue;
      const cluster = assignments[point];
      const firstCandidate = firstFrom(cluster, diameter * (1 - ROUNDING_TOLERANCE) - radii[point]);
      diameter = findExtremeDistance(point, Math.max(point + 1, firstCandidate), starts[cluster + 1], diameter, 1);
      const toCenters = measure(point, firstLandmark + cluster + 1, firstLandmark + clusters);
      for (let other = cluster + 1; other < clusters; other++) {
        const toCenter = toCenters[firstLandmark + other];
        const margin = separation + ROUNDING_TOLERANCE * (separation + toCenter);
        const end = starts[other + 1];
        if (end === starts[other] || radii[end - 1] < toCenter - margin) continue;
        const to = radii[end - 1] > toCenter + margin ? firstFrom(other, toCenter + margin) : end;
        separation = findExtremeDistance(point, firstFrom(other, toCenter - margin), to, separation, -1);
      }
    }
    return { separation, diameter };
  }

  return { bins: { size: rows.length }, cost: { summary: estimatePairwiseCost(sample) }, summarize };
}
