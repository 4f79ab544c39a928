import { normal } from '../../../../src/math/distributions.ts';
import { Random } from '../../../../src/math/random.ts';
import { findArgmaxClasses } from '../../../../src/tasks/classification/input/classifier-output.ts';
import type { ClassificationSample } from '../../../../src/tasks/classification/sample.ts';
import {
  createPopulation,
  EVEN_QUARTERS,
  EVEN_THIRDS,
  type Population,
  type Sampling,
  toClasses,
  UNEVEN_QUARTERS,
} from '../population.ts';

interface Scorer {
  /** The normal quantile above which a row is positive, and the log odds of that. */
  prevalence: [cut: number, logOdds: number];
  separation: number;
  spreadOfPositives?: number;
  overconfidence?: number;
}

const createBinaryPopulation = (name: string, sampling: Sampling, scorer: Scorer) =>
  createPopulation(name, sampling, (noise) => {
    const { prevalence, separation, spreadOfPositives = 1, overconfidence = 1 } = scorer;
    const truth = toClasses(noise(), [prevalence[0]]);
    const score = noise().map((z, row) => {
      const x = truth[row] ? separation + spreadOfPositives * z : z;
      return 1 / (1 + Math.exp(-overconfidence * (separation * (x - separation / 2) + prevalence[1])));
    });
    const predicted = Int32Array.from(score, (p) => +(p >= 0.5));
    return { task: 'classification', classes: 2, positive: 1, truth, predicted, score, probabilities: true };
  });

/** Negatives are downsampled to one in `negativeWeight`, and carry that weight. */
const createDownsampledPopulation = (name: string, negativeWeight: number, separation: number): Population => {
  const balanced = createBinaryPopulation(name, 'plain', { prevalence: HALF, separation });
  return {
    ...balanced,
    draw(random, n) {
      const { sample, design } = balanced.draw(random, n);
      const { truth } = sample as ClassificationSample;
      return {
        sample,
        design: { ...design, weight: new Float64Array(n).map((_, row) => (truth[row] ? 1 : negativeWeight)) },
      };
    },
  };
};

const HALF: Scorer['prevalence'] = [0, 0];
const THIRTY_PERCENT: Scorer['prevalence'] = [0.5244, -0.8473];
const FIFTEEN_PERCENT: Scorer['prevalence'] = [1.0364, -1.7346];
const FIVE_PERCENT: Scorer['prevalence'] = [1.6449, -2.9444];

const createMulticlassPopulation = (name: string, sampling: Sampling, cuts: number[], separation: number) =>
  createPopulation(name, sampling, (noise) => {
    const truth = toClasses(noise(), cuts);
    const odds = [...cuts, 0].map((_, code) =>
      noise().map((z, row) => Math.exp(separation * (z + (truth[row] === code ? separation : 0)))),
    );
    const totals = odds[0].map((_, row) => odds.reduce((total, column) => total + column[row], 0));
    const scores = odds.map((column) => column.map((value, row) => value / totals[row]));
    return {
      task: 'classification',
      classes: scores.length,
      truth,
      predicted: findArgmaxClasses(scores),
      scores,
      probabilities: true,
    };
  });

const twentieths = Array.from({ length: 19 }, (_, i) => normal.quantile((i + 1) / 20));

/** Predicting a lower class than the true one costs five times as much as a higher one. */
function withOptions(population: Population): Population {
  const { classes } = population.draw(new Random(0), 1).sample as ClassificationSample;
  const codes = [...Array(classes).keys()];
  const cost_matrix = codes.map((truth) => codes.map((predicted) => (predicted < truth ? 5 : +(predicted > truth))));
  return { ...population, options: { beta: 2, fpr: 0.1, k: 2, cost_matrix, ...population.options } };
}

export default [
  createBinaryPopulation('balanced', 'plain', { prevalence: HALF, separation: 1.2 }),
  createBinaryPopulation('15% positive', 'plain', { prevalence: FIFTEEN_PERCENT, separation: 1.8 }),
  {
    ...createBinaryPopulation('5% positive', 'plain', { prevalence: FIVE_PERCENT, separation: 2.2 }),
    options: { binning: 'quantile' as const },
  },
  createBinaryPopulation('near-perfect', 'plain', { prevalence: THIRTY_PERCENT, separation: 4 }),
  createBinaryPopulation('overconfident', 'plain', {
    prevalence: THIRTY_PERCENT,
    separation: 2.5,
    spreadOfPositives: 2,
    overconfidence: 1.5,
  }),
  createBinaryPopulation('grouped', 'grouped', { prevalence: THIRTY_PERCENT, separation: 1.8 }),
  createBinaryPopulation('grouped, near-perfect', 'grouped', { prevalence: THIRTY_PERCENT, separation: 4 }),
  createBinaryPopulation('weighted', 'weighted', { prevalence: THIRTY_PERCENT, separation: 1.8 }),
  createBinaryPopulation('weak', 'plain', { prevalence: HALF, separation: 0.2 }),
  createBinaryPopulation('about 1 error in 200', 'plain', { prevalence: HALF, separation: 5.15 }),
  createDownsampledPopulation('negatives weighted 10 times', 10, 2.5),
  createMulticlassPopulation('4 classes', 'plain', EVEN_QUARTERS, 1.5),
  createMulticlassPopulation('4 classes, one rare', 'plain', UNEVEN_QUARTERS, 2),
  createMulticlassPopulation('3 classes, near-perfect', 'plain', EVEN_THIRDS, 3.2),
  createMulticlassPopulation('3 classes, grouped', 'grouped', EVEN_THIRDS, 1.5),
  { ...createMulticlassPopulation('20 classes', 'plain', twentieths, 2.5), populationSize: 100_000 },
].map(withOptions);
