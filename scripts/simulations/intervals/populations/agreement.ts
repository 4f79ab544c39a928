import { createPopulation, type Population, type Sampling, toClasses } from '../population.ts';

interface Panel {
  raters: number;
  /** The thresholds that discretize a standard normal into ratings. */
  cuts: number[];
  /** The correlation between two raters' latent ratings. */
  reliability: number;
  /** The probability that a rater other than the first two skips an item. */
  missingRate?: number;
}

const createRaterPopulation = (
  name: string,
  sampling: Sampling,
  { raters, cuts, reliability, missingRate = 0 }: Panel,
) =>
  createPopulation(name, sampling, (noise, random) => {
    const quality = noise();
    const ratings = Array.from({ length: raters }, (_, rater) => {
      const latentRatings = quality.map(
        (z) => Math.sqrt(reliability) * z + Math.sqrt(1 - reliability) * random.normal(),
      );
      return toClasses(latentRatings, cuts).map((code) => (rater > 1 && random.uniform() < missingRate ? -1 : code));
    });
    const values = Float64Array.from({ length: cuts.length + 1 }, (_, code) => code);
    return { task: 'agreement', countsPairs: true, ratings, scale: { size: values.length, isOrdered: true, values } };
  });

const FIVE_POINT_CUTS = [-1.2, -0.5, 0.2, 1];
const PERCENT_CUTS = Array.from({ length: 100 }, (_, step) => (step - 49.5) / 15);

export default [
  createRaterPopulation('5 grades, 4 raters with gaps', 'plain', {
    raters: 4,
    cuts: FIVE_POINT_CUTS,
    reliability: 0.7,
    missingRate: 0.4,
  }),
  createRaterPopulation('yes or no, 2 raters', 'plain', { raters: 2, cuts: [0], reliability: 0.7 }),
  createRaterPopulation('a rare flag, 3 raters', 'plain', { raters: 3, cuts: [1.2816], reliability: 0.7 }),
  createRaterPopulation('rare high grades', 'plain', { raters: 2, cuts: [1, 1.5, 2], reliability: 0.8 }),
  createRaterPopulation('0 to 100', 'plain', { raters: 3, cuts: PERCENT_CUTS, reliability: 0.7 }),
  createRaterPopulation('near-perfect', 'plain', { raters: 2, cuts: FIVE_POINT_CUTS, reliability: 0.995 }),
  createRaterPopulation('near chance', 'plain', { raters: 3, cuts: FIVE_POINT_CUTS, reliability: 0.05 }),
  createRaterPopulation('grouped', 'grouped', { raters: 3, cuts: FIVE_POINT_CUTS, reliability: 0.7 }),
  createRaterPopulation('weighted', 'weighted', { raters: 3, cuts: FIVE_POINT_CUTS, reliability: 0.7 }),
].map((item): Population => ({ ...item, sizes: [30, 100, 1000] }));
