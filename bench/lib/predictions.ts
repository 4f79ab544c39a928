// Random predictions for each task, shared by the suites.

import { gatherRows } from '../../src/math/arrays.ts';
import type { Random } from '../../src/math/random.ts';
import { argsort } from '../../src/math/sort.ts';

const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
const roundTo = (value: number, digits: number) => Number(value.toFixed(digits));

export interface BinaryShape {
  positives?: number;
  /** The decimal places of the scores; few produce many ties. The default is full precision. */
  digits?: number;
  sorted?: boolean;
}

/** A classifier with a ROC AUC of about 0.86. */
export function drawBinaryScores(random: Random, n: number, { positives = 0.3, digits, sorted }: BinaryShape = {}) {
  const y_true = Int32Array.from({ length: n }, (_, row) => (row < 2 ? row : +(random.uniform() < positives)));
  const exact = Float64Array.from(y_true, (y) =>
    sigmoid(1.5 * (random.normal() + 1.5 * y - 0.75) + Math.log(positives / (1 - positives))),
  );
  const y_score = digits === undefined ? exact : exact.map((score) => roundTo(score, digits));
  const order = sorted ? argsort(y_score) : undefined;
  return order ? { y_true: gatherRows(y_true, order), y_score: gatherRows(y_score, order) } : { y_true, y_score };
}

/** Predicted labels or clusters with an accuracy of about 70%. Every class occurs. */
export function drawLabels(random: Random, n: number, classes: number) {
  const y_true = Int32Array.from({ length: n }, (_, row) => (row < classes ? row : random.below(classes)));
  return { y_true, y_pred: y_true.map((y) => (random.uniform() < 0.7 ? y : random.below(classes))) };
}

/** Columns p0, p1, ... of probabilities. */
export function drawClassScores(random: Random, n: number, classes: number) {
  const { y_true } = drawLabels(random, n, classes);
  const odds = Array.from({ length: classes }, (_, code) =>
    Float64Array.from(y_true, (y) => Math.exp(random.normal() + (y === code ? 1.5 : 0))),
  );
  const totals = odds[0].map((_, row) => odds.reduce((total, column) => total + column[row], 0));
  const columns = odds.map(
    (column, code) => [`p${code}`, column.map((value, row) => roundTo(value / totals[row], 8))] as const,
  );
  return { y_true, ...Object.fromEntries(columns) };
}

export function drawRegression(random: Random, n: number) {
  const y_true = Float64Array.from({ length: n }, () => roundTo(Math.exp(4 + 0.4 * random.normal()), 2));
  return { y_true, y_pred: y_true.map((y) => roundTo(y * Math.exp(0.2 * random.normal()), 4)) };
}

/** Columns x0, x1, ... around one centre for each cluster. */
export function drawClusteredPoints(random: Random, n: number, clusters: number, featureCount: number) {
  const { y_true: y_pred } = drawLabels(random, n, clusters);
  const columns = Array.from({ length: featureCount }, (_, feature) => {
    const centers = Float64Array.from({ length: clusters }, () => 2 * random.normal());
    return [
      `x${feature}`,
      Float64Array.from(y_pred, (cluster) => roundTo(centers[cluster] + random.normal(), 4)),
    ] as const;
  });
  return { y_pred, ...Object.fromEntries(columns) };
}

/** For points `y` in eight clusters `p`. */
export const DUNN_IN_SCIPY =
  'parts = [y[p == c] for c in range(8)]\nmin(cdist(a, b).min() for i, a in enumerate(parts) for b in parts[:i]) / max(pdist(a).max() for a in parts)';

export const DOCUMENTS_PER_QUERY = 10;

/** Every query has a relevant document and an irrelevant one. */
export function drawRankings(random: Random, n: number) {
  const query = Int32Array.from({ length: n }, (_, row) => row / DOCUMENTS_PER_QUERY);
  const y_true = query.map((_, row) => [1, 0][row % DOCUMENTS_PER_QUERY] ?? Math.max(0, random.below(8) - 4));
  return { query, y_true, y_score: Float64Array.from(y_true, (grade) => roundTo(random.normal() + grade / 2, 6)) };
}
