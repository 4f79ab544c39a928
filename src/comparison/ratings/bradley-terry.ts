// Bradley and Terry (1952): model i beats model j with log odds strength[i] - strength[j].
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { bucketRows } from '../../math/sort.ts';
import { dot, findMaxAbsolute, sum } from '../../math/vectors.ts';
import { computeJackknifeFactors } from '../../statistics/resampling/jackknife.ts';
import { computeBinWeights } from '../../statistics/resampling/sampling-design.ts';
import type { Battles } from './read-battles.ts';

/** For each ordered pair, the first model's points against the second, and their ties. A tie scores 0.5 each. */
export interface WinMatrix {
  points: Float64Array[];
  ties: Float64Array[];
}

export function buildWinMatrix({ names, a, b, outcome, design: { count } }: Battles): WinMatrix {
  const [points, ties] = [0, 1].map(() => names.map(() => new Float64Array(names.length)));
  for (let row = 0; row < a.length; row++) {
    const [i, j, times] = [a[row], b[row], count ? count[row] : 1];
    if (i === j) continue;
    points[i][j] += times * outcome[row];
    points[j][i] += times * (1 - outcome[row]);
    if (outcome[row] !== 0.5) continue;
    ties[i][j] += times;
    ties[j][i] += times;
  }
  return { points, ties };
}

/** The largest strongly connected component of the win graph. Strengths are finite only within a component. */
export function findLargestComponent({ points }: WinMatrix): number[] {
  const unvisited = new Set(points.keys());
  const findReachable = (start: number, links: (from: number, to: number) => boolean) => {
    const found = new Set([start]);
    for (const from of found) for (const to of unvisited) if (links(from, to)) found.add(to);
    return found;
  };
  let best = { models: [0], battles: -1 };
  for (const start of unvisited) {
    const below = findReachable(start, (from, to) => points[from][to] > 0);
    const models = [...findReachable(start, (from, to) => points[to][from] > 0)].filter((model) => below.has(model));
    const battles = models.reduce((all, model) => all + sum(points[model]), 0);
    if ((models.length - best.models.length || battles - best.battles) > 0) best = { models, battles };
    for (const model of models) unvisited.delete(model);
  }
  return best.models.sort((i, j) => i - j);
}

export const computeWinProbability = (lead: number) => 1 / (1 + Math.exp(-lead));

/** The sum over pairs of `weight` times (e_i - e_j)(e_i - e_j)'. */
function buildLaplacian(size: number, weight: (i: number, j: number) => number): Matrix {
  const matrix = new Matrix(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const each = weight(i, j);
      matrix.set(i, j, -each).set(j, i, -each);
      matrix.set(i, i, matrix.get(i, i) + each).set(j, j, matrix.get(j, j) + each);
    }
  }
  return matrix;
}

/** The covariance of the likelihood's score, from each group's total: the sandwich, with the jackknife's leverages. */
function estimateClusteredScoreCovariance(
  { a, b, outcome, design }: Battles,
  models: readonly number[],
  strength: Float64Array,
) {
  const { group = { codes: new Int32Array(), size: 0 }, count } = design;
  const indexByModel = new Map(models.map((model, i) => [model, i]));
  const sizes = computeBinWeights(design, group);
  const total = sum(sizes);
  const { df, getInflation } = computeJackknifeFactors(dot(sizes, sizes) / total ** 2);
  const covariance = models.map(() => new Float64Array(models.length));
  const { rows, starts } = bucketRows(group.codes, group.size);
  const score = new Float64Array(models.length);
  for (let unit = 0; unit < group.size; unit++) {
    const participants = new Set<number>();
    for (const row of rows.subarray(starts[unit], starts[unit + 1])) {
      const [i, j] = [indexByModel.get(a[row]), indexByModel.get(b[row])];
      if (i === undefined || j === undefined) continue;
      const residual = (count ? count[row] : 1) * (outcome[row] - computeWinProbability(strength[i] - strength[j]));
      score[i] += residual;
      score[j] -= residual;
      participants.add(i).add(j);
    }
    const scale = getInflation(sizes[unit] / total) ** 2;
    for (const i of participants) for (const j of participants) covariance[i][j] += scale * score[i] * score[j];
    for (const i of participants) score[i] = 0;
  }
  return { covariance: new Matrix(covariance), df };
}

const MAX_ITERATIONS = 200;

/** Maximum likelihood strengths of connected `models`, centered at 0, and their covariance. */
export function fitStrengths(battles: Battles, { points, ties }: WinMatrix, models: readonly number[]) {
  const size = models.length;
  const strength = new Float64Array(size);
  const countBattles = (i: number, j: number) => points[models[i]][models[j]] + points[models[j]][models[i]];
  const probability = (i: number, j: number) => computeWinProbability(strength[i] - strength[j]);
  const information = (i: number, j: number) => countBattles(i, j) * probability(i, j) * probability(j, i);
  // Adding a constant to every entry makes the information matrix invertible and changes no contrast.
  const factorInformation = () => {
    const matrix = buildLaplacian(size, information);
    return new CholeskyDecomposition(matrix.add(matrix.trace() / size ** 2));
  };
  for (let iteration = 0, change = 1; iteration < MAX_ITERATIONS && change > 1e-10; iteration++) {
    const score = models.map((model, i) =>
      models.reduce(
        (all, other, j) => all + points[model][other] * probability(j, i) - points[other][model] * probability(i, j),
        0,
      ),
    );
    const step = factorInformation().solve(Matrix.columnVector(score)).getColumn(0);
    change = findMaxAbsolute(step);
    // Newton's method, damped so that it converges on unbalanced records.
    const damping = Math.log1p(change) / change || 0;
    for (let i = 0; i < size; i++) strength[i] += damping * step[i];
  }
  // A tie's squared residual is 1/4 less than that of a win or a loss.
  const independent = (i: number, j: number) => Math.max(0, information(i, j) - ties[models[i]][models[j]] / 4);
  const { covariance, df } = battles.design.group
    ? estimateClusteredScoreCovariance(battles, models, strength)
    : { covariance: buildLaplacian(size, independent), df: Infinity };
  const cholesky = factorInformation();
  return { strength, covariance: cholesky.solve(cholesky.solve(covariance).transpose()), df };
}
