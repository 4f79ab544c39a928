// Populations in which all models perform equally.

import type { Random } from '../../../src/math/random.ts';
import type { Sample } from '../../../src/metric-engine/sample.ts';
import type { View } from '../../../src/metric-engine/view.ts';
import type { SamplingDesign } from '../../../src/statistics/resampling/sampling-design.ts';
import { findArgmaxClasses } from '../../../src/tasks/classification/input/classifier-output.ts';

export const createValues = (n: number, valueAt: (i: number) => number) =>
  new Float64Array(n).map((_, i) => valueAt(i));
const createCodes = (n: number, codeAt: (i: number) => number) => new Int32Array(n).map((_, i) => codeAt(i));
const logistic = (x: number) => 1 / (1 + Math.exp(-x));

export type Layout = (random: Random) => SamplingDesign;

export const createIidLayout =
  (rows: number): Layout =>
  () => ({ rows });

export const createWeightedLayout =
  (rows: number): Layout =>
  (random) => ({ rows, weight: createValues(rows, () => Math.exp(random.normal())) });

/** Sizes are lognormal, so the largest of 30 groups is typically eight times the median. */
export const createGroupedLayout =
  (size: number, median: number): Layout =>
  (random) => {
    const groups = Array.from({ length: size }, (_, group) =>
      Array(Math.ceil(median * Math.exp(random.normal()))).fill(group),
    );
    const group = { codes: Int32Array.from(groups.flat()), size };
    return { rows: group.codes.length, group };
  };

/** Standard normal noise per row. In a grouped design, half the variance is a group effect. */
export function drawNoise({ rows, group }: SamplingDesign, random: Random): Float64Array {
  if (!group) return createValues(rows, () => random.normal());
  const effects = createValues(group.size, () => random.normal());
  return createValues(rows, (row) => (effects[group.codes[row]] + random.normal()) / Math.SQRT2);
}

/** Noise for each model, with the given pairwise `correlation` and model-specific group effects. */
function drawModelNoise(design: SamplingDesign, models: number, correlation: number, random: Random): Float64Array[] {
  const shared = drawNoise(design, random);
  return Array.from({ length: models }, () =>
    drawNoise(design, random).map(
      (error, row) => Math.sqrt(correlation) * shared[row] + Math.sqrt(1 - correlation) * error,
    ),
  );
}

export type Population = (design: SamplingDesign, models: number, random: Random) => Sample[];

/** `separation` is the distance between the classes' mean scores, in standard deviations. */
export const createBinaryPopulation =
  (positives: number, separation: number, correlation: number): Population =>
  (design, models, random) => {
    const truth = createCodes(design.rows, () => +(random.uniform() < positives));
    return drawModelNoise(design, models, correlation, random).map((values) => {
      const score = values.map((value, row) => logistic(separation * (value + separation * (truth[row] - 0.5))));
      const predicted = createCodes(design.rows, (row) => +(score[row] >= 0.5));
      return { task: 'classification', classes: 2, positive: 1, truth, predicted, score, probabilities: true };
    });
  };

/** Two models with equal AUC and accuracy: one has the larger score variance on positives, the other on negatives. */
export const drawUnequalSpreads: Population = (design, _, random) => {
  const truth = createCodes(design.rows, () => random.below(2));
  return drawModelNoise(design, 2, 0.5, random).map((values, model) => {
    const score = values.map((value, row) =>
      logistic(value * (truth[row] === model ? 1.3 : 0.55) + 1.2 * (truth[row] - 0.5)),
    );
    const predicted = createCodes(design.rows, (row) => +(score[row] >= 0.5));
    return { task: 'classification', classes: 2, positive: 1, truth, predicted, score, probabilities: true };
  });
};

export const drawFourClasses: Population = (design, models, random) => {
  const truth = createCodes(design.rows, () => Math.floor(4 * random.uniform() ** 1.5));
  const byClass = [0, 1, 2, 3].map(() => drawModelNoise(design, models, 0.5, random));
  return Array.from({ length: models }, (_, model) => {
    const odds = byClass.map((values, code) =>
      values[model].map((value, row) => Math.exp(value + 1.5 * +(truth[row] === code))),
    );
    const totals = createValues(design.rows, (row) => odds.reduce((total, values) => total + values[row], 0));
    const scores = odds.map((values) => values.map((value, row) => value / totals[row]));
    return {
      task: 'classification',
      classes: 4,
      truth,
      predicted: findArgmaxClasses(scores),
      scores,
      probabilities: true,
    };
  });
};

/** `shapes` transform each model's normal noise into its errors. */
export const createRegressionPopulation =
  (correlation: number, ...shapes: ((z: number) => number)[]): Population =>
  (design, models, random) => {
    const truth = drawNoise(design, random).map((value) => 50 + 3 * value);
    return drawModelNoise(design, models, correlation, random).map((values, model) => {
      const shape = shapes[model] ?? shapes[0] ?? Number;
      return { task: 'regression', truth, predicted: values.map((z, row) => truth[row] + shape(z)) };
    });
  };

export const drawClusterings: Population = (design, models, random) => {
  const truth = createCodes(design.rows, () => random.below(3));
  const position = createValues(design.rows, (row) => 3 * truth[row] + 0.7 * random.normal());
  const features = [position, drawNoise(design, random)];
  return drawModelNoise(design, models, 0.5, random).map((values) => {
    const predicted = createCodes(
      design.rows,
      (row) => +(position[row] + values[row] > 1.5) + +(position[row] + values[row] > 4.5),
    );
    return { task: 'clustering', countsPairs: true, classes: 3, clusters: 3, truth, predicted, features };
  });
};

/** Six rows per query. */
export const drawRankings: Population = (design, models, random) => {
  const query = createCodes(design.rows, (row) => Math.floor(row / 6));
  const relevance = createValues(design.rows, () => Math.max(0, random.below(6) - 3));
  return drawModelNoise(design, models, 0.5, random).map((values) => {
    const score = values.map((value, row) => value + 0.7 * relevance[row]);
    return { task: 'ranking', units: design.rows / 6, unit: query, relevance, score };
  });
};

export function drawViews(population: Population, layout: Layout, models: number, random: Random): View[] {
  const design = layout(random);
  return population(design, models, random).map((sample) => ({ sample, design }));
}
