import { createPopulation, type Population, type Sampling } from '../population.ts';

const DOCUMENTS = 10;

const createRankingPopulation = (name: string, sampling: Sampling, relevantFraction: number, skill: number) =>
  createPopulation(name, sampling, (noise, random, queries) => {
    const queryEffects = noise();
    const query = new Int32Array(queries * DOCUMENTS).map((_, row) => row / DOCUMENTS);
    const relevance = Float64Array.from(query, () => (random.uniform() < relevantFraction ? 1 + random.below(3) : 0));
    const score = relevance.map(
      (grade, row) => random.normal() + Math.sqrt(grade) * (skill + 0.5 * queryEffects[query[row]]),
    );
    return { task: 'ranking', units: queries, unit: query, relevance, score };
  });

export default [
  createRankingPopulation('typical', 'plain', 0.3, 0.7),
  createRankingPopulation('few relevant', 'plain', 0.1, 0.5),
  createRankingPopulation('near-perfect', 'plain', 0.2, 3),
  createRankingPopulation('grouped', 'grouped', 0.3, 0.7),
].map((item): Population => ({ ...item, options: { k: 3 }, populationSize: 100_000 }));
