// Euclidean distances between all pairs of rows, one row against one cluster at a time, in linear memory.

import { gatherRows } from '../../math/arrays.ts';
import { bucketRows } from '../../math/sort.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import type { ClusteringSample } from './sample.ts';

export const estimatePairwiseCost = ({ predicted, features }: ClusteringSample) =>
  (predicted.length ** 2 / 2) * (3 + assertDefined(features).length / 2);

/**
 * The rows by cluster, and within each in `order` if one is given. A point is a position among them. `landmarks`, by
 * feature, are further points, from `firstLandmark` on.
 */
export function packPoints(
  { predicted, clusters, features }: ClusteringSample,
  order?: Int32Array,
  landmarks: Float64Array[] = [],
) {
  const columns = assertDefined(features);
  const width = columns.length;
  const { rows, starts } = bucketRows(predicted, clusters, order);
  // Three padding points let the kernel always process four at once.
  const firstLandmark = rows.length + 3;
  const distances = new Float64Array(firstLandmark + (landmarks[0]?.length ?? 0) + 3);
  const packed = new Float64Array(distances.length * width);
  columns.forEach((column, feature) => {
    for (let point = 0; point < rows.length; point++) packed[point * width + feature] = column[rows[point]];
    landmarks[feature]?.forEach((value, landmark) => {
      packed[(firstLandmark + landmark) * width + feature] = value;
    });
  });

  /** Fills and returns `distances` from `point` to the points `from` up to `to`. One beyond `limit` may be infinite. */
  function measure(point: number, from: number, to: number, limit = Number.POSITIVE_INFINITY): Float64Array {
    const squaredLimit = limit * limit;
    // Four features are enough to prune most pairs.
    const checkpoint = Number.isFinite(limit) ? 3 : -1;
    points: for (let other = from; other < to; other += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let feature = 0, at = other * width; feature < width; feature++, at++) {
        const coordinate = packed[point * width + feature];
        const da = packed[at] - coordinate;
        const db = packed[at + width] - coordinate;
        const dc = packed[at + 2 * width] - coordinate;
        const dd = packed[at + 3 * width] - coordinate;
        a += da * da;
        b += db * db;
        c += dc * dc;
        d += dd * dd;
        if (feature === checkpoint && a > squaredLimit && b > squaredLimit && c > squaredLimit && d > squaredLimit) {
          distances[other] = Number.POSITIVE_INFINITY;
          distances[other + 1] = Number.POSITIVE_INFINITY;
          distances[other + 2] = Number.POSITIVE_INFINITY;
          distances[other + 3] = Number.POSITIVE_INFINITY;
          continue points;
        }
      }
      distances[other] = Math.sqrt(a);
      distances[other + 1] = Math.sqrt(b);
      distances[other + 2] = Math.sqrt(c);
      distances[other + 3] = Math.sqrt(d);
    }
    return distances;
  }

  return { rows, starts, assignments: gatherRows(predicted, rows), clusters, firstLandmark, measure };
}

export type Points = ReturnType<typeof packPoints>;
