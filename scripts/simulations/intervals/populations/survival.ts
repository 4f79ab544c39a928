import { normal } from '../../../../src/math/distributions.ts';
import { createPopulation, type Population, type Sampling } from '../population.ts';

/** Proportional hazards, with censoring uniform up to `maxFollowUp`. Times are rounded up to a multiple of `step`. */
const createSurvivalPopulation = (name: string, sampling: Sampling, strength: number, maxFollowUp: number, step = 0) =>
  createPopulation(name, sampling, (noise, random) => {
    const risk = noise();
    const roundTime = (time: number) => (step ? step * Math.ceil(time / step) : time);
    const times = noise().map((z, row) => roundTime(-Math.log(normal.cdf(z)) * Math.exp(-strength * risk[row])));
    const duration = times.map((time) => Math.min(time, roundTime(maxFollowUp * random.uniform())));
    return {
      task: 'survival',
      duration,
      event: duration.map((time, row) => +(time === times[row])),
      risk,
      horizon: 0.7 * maxFollowUp,
    };
  });

export default [
  createSurvivalPopulation('typical', 'plain', 0.8, 4),
  createSurvivalPopulation('mostly censored', 'plain', 0.8, 0.7),
  createSurvivalPopulation('strong', 'plain', 3, 4),
  createSurvivalPopulation('no signal', 'plain', 0, 4),
  createSurvivalPopulation('tied times', 'plain', 0.8, 4, 0.25),
  createSurvivalPopulation('grouped', 'grouped', 0.8, 4),
  createSurvivalPopulation('weighted', 'weighted', 0.8, 4),
] satisfies Population[];
