import { createRange } from '../../../../src/math/arrays.ts';
import { buildOutcomeSets, buildSetsFromColumns } from '../../../../src/tasks/multilabel/label-sets.ts';
import { createPopulation, type Population, type Sampling } from '../population.ts';

/** A row has a label if its latent normal exceeds the label's cut. Labels and errors are correlated within a row. */
const createMultilabelPopulation = (name: string, sampling: Sampling, cuts: number[], noiseScale: number) =>
  createPopulation(name, sampling, (noise, _, n) => {
    const drawCorrelated = (shared: Float64Array) => noise().map((z, row) => 0.8 * z + 0.6 * shared[row]);
    const [topic, rowError] = [noise(), noise()];
    const latent = cuts.map((cut) => drawCorrelated(topic).map((z) => z - cut));
    const scores = latent.map((column) => drawCorrelated(rowError).map((z, row) => column[row] + noiseScale * z));
    const truth = buildSetsFromColumns(latent, 0);
    const outcomes = buildOutcomeSets(truth, buildSetsFromColumns(scores, 0), cuts.length);
    return { task: 'multilabel', labels: cuts.length, set: createRange(0, n), truth, outcomes, scores };
  });

const FOUR_LABEL_CUTS = [-0.2, 0.2, 0.5, 0.8];

export default [
  createMultilabelPopulation('4 labels', 'plain', FOUR_LABEL_CUTS, 0.7),
  createMultilabelPopulation('near-perfect', 'plain', FOUR_LABEL_CUTS, 0.1),
  createMultilabelPopulation('grouped', 'grouped', FOUR_LABEL_CUTS, 0.7),
  createMultilabelPopulation('weighted', 'weighted', FOUR_LABEL_CUTS, 0.7),
  {
    ...createMultilabelPopulation(
      '20 labels of 5 to 30%',
      'plain',
      Array.from({ length: 20 }, (_, i) => 0.52 + 0.06 * i),
      0.7,
    ),
    sizes: [100, 1000],
    populationSize: 100_000,
  },
] satisfies Population[];
