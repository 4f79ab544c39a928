// The statistics of `/v1/bootstrap`, with `ci: "auto"`.
import { statistics } from '../../../../src/metric-engine/bootstrap/statistics.ts';
import { createPopulation, type Population, type Sampling } from '../population.ts';

/** `shape` transforms a normal into x. y is positive and correlated with x. */
const createValuePopulation = (name: string, sampling: Sampling, shape: (z: number) => number): Population => ({
  ...createPopulation(name, sampling, (noise) => {
    const common = noise();
    return { task: 'values', x: common.map(shape), y: noise().map((z, row) => 10 + z + common[row]) };
  }),
  metrics: statistics,
  // Nine groups are too few for any interval of a quartile.
  options: { quantile: sampling === 'grouped' ? 0.5 : 0.75 },
});

export default [
  createValuePopulation('normal', 'plain', (z) => z),
  createValuePopulation('skewed', 'plain', (z) => Math.exp(0.3 * z)),
  createValuePopulation('grouped', 'grouped', (z) => z),
];
