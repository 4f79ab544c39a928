import { normal } from '../../../../src/math/distributions.ts';
import { Random } from '../../../../src/math/random.ts';
import { chooseMetrics } from '../../../../src/tasks/metric-selection.ts';
import type { ScoresSample } from '../../../../src/tasks/scores/sample.ts';
import { createPopulation, type Population, type Sampling } from '../population.ts';

type Columns = Pick<ScoresSample, 'score' | 'samples' | 'gold'> & { isBinary?: boolean };

/** The metrics are resolved as in a request, since their range depends on the scores. */
function createScoresPopulation(
  name: string,
  sampling: Sampling,
  metrics: string[],
  drawColumns: (itemEffects: Float64Array, random: Random) => Columns,
  sizes?: number[],
): Population {
  const base = createPopulation(name, sampling, (noise, random) => ({
    task: 'scores',
    better: 'higher',
    isBinary: false,
    ...drawColumns(noise(), random),
  }));
  return {
    ...base,
    sizes,
    metrics: chooseMetrics({ task: 'scores', metrics }, [base.draw(new Random(0), 300).sample]).metrics,
  };
}

const createRepeatedPopulation = (name: string, sampling: Sampling, skill: number) =>
  createScoresPopulation(name, sampling, ['mean', 'pass@1', 'pass@3', 'pass^3'], (itemEffects, random) => {
    const drawSuccessCount = (z: number) =>
      [0, 1, 2, 3, 4].filter(() => random.uniform() < normal.cdf(skill + z)).length;
    return {
      score: itemEffects.map((z) => drawSuccessCount(z) / 5),
      samples: itemEffects.map(() => 5),
      isBinary: true,
    };
  });

/** 10% of the items have a `gold` score, so the smallest sample has about 30. */
const createJudgedPopulation = (
  name: string,
  sampling: Sampling,
  toGoldScore: (z: number) => number,
  noiseScale: number,
) =>
  createScoresPopulation(
    name,
    sampling,
    ['corrected_mean'],
    (itemEffects, random) => ({
      score: itemEffects.map((z) => toGoldScore(z + noiseScale * (0.5 + random.normal()))),
      gold: itemEffects.map((z) => (random.uniform() < 0.1 ? toGoldScore(z) : Number.NaN)),
    }),
    [300, 1000, 5000],
  );

const toFivePointScale = (z: number) => Math.max(1, Math.min(5, Math.round(3.5 + z)));

export default [
  createScoresPopulation('continuous', 'plain', ['mean'], (itemEffects) => ({
    score: itemEffects.map((z) => normal.cdf(0.5 + 0.7 * z)),
  })),
  createScoresPopulation('one to five', 'grouped', ['mean'], (itemEffects) => ({
    score: itemEffects.map(toFivePointScale),
  })),
  createScoresPopulation('nearly all right', 'plain', ['mean'], (itemEffects) => ({
    score: itemEffects.map((z) => +(z > -1.9)),
    isBinary: true,
  })),
  createRepeatedPopulation('five samples', 'plain', 0),
  createRepeatedPopulation('five samples, nearly all right', 'plain', 2.3),
  createRepeatedPopulation('five samples, grouped', 'grouped', 0.5),
  createJudgedPopulation('a lenient judge', 'plain', (z) => +(z > -0.3), 0.6),
  createJudgedPopulation('a near-perfect judge', 'plain', (z) => +(z > -0.8), 0.1),
  createJudgedPopulation('a judge of one to five', 'grouped', toFivePointScale, 0.6),
];
