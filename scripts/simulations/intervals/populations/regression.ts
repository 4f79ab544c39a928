import type { Random } from '../../../../src/math/random.ts';
import { createPopulation, type Population, type Sampling, toStudentT } from '../population.ts';

const createRegressionPopulation = (
  name: string,
  sampling: Sampling,
  error: (z: number, random: Random, x: number) => number,
) =>
  createPopulation(name, sampling, (noise, random) => {
    const signal = noise();
    const truth = noise().map((z, row) => 100 + 5 * (signal[row] + error(z, random, signal[row])));
    return { task: 'regression', truth, predicted: signal.map((x) => 100.2 + 5 * x) };
  });

export default [
  createRegressionPopulation('normal errors', 'plain', (z) => 0.6 * z),
  createRegressionPopulation('near-perfect', 'plain', (z) => 0.05 * z),
  createRegressionPopulation('t(5) errors', 'plain', (z, random) => 0.4 * toStudentT(z, random, 5)),
  createRegressionPopulation('uneven errors', 'plain', (z, _, x) => 0.5 * z * Math.exp(0.3 * x)),
  createRegressionPopulation('grouped', 'grouped', (z) => 0.6 * z),
  createRegressionPopulation('weighted', 'weighted', (z) => 0.6 * z),
  {
    ...createRegressionPopulation('t(3) errors', 'plain', (z, random) => Math.max(-15, 0.3 * toStudentT(z, random, 3))),
    infiniteVariance: ['mse', 'rmse', 'rmsle', 'r2', 'explained_variance', 'pearson'],
  },
].map((item): Population => ({ ...item, options: { quantile: 0.8 } }));
