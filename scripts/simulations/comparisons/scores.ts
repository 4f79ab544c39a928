// The tests of /v1/compare/scores and /v1/compare/binomial.
import type { Random } from '../../../src/math/random.ts';
import { compareBinomial, compareScores } from '../../../src/operations/functions.ts';
import { createGroupedLayout, createValues, drawNoise } from './populations.ts';
import type { Scenario } from './scenario.ts';

type TestOptions = Omit<Parameters<typeof compareScores>[0], 'models'>;

const runComparison = (options: TestOptions, scores: Float64Array[]) =>
  compareScores({ ...options, models: scores.map((values) => ({ scores: [...values] })) });

const runTests = (tests: TestOptions[], scores: Float64Array[]) =>
  Promise.all(
    tests.map(async (options) => {
      const [{ test, significant }] = (await runComparison(options, scores)).comparisons;
      return { test, isError: significant };
    }),
  );

/** Accuracy by fold of two nearest-mean classifiers on 100 rows, each using its own equally informative feature. */
function simulateFoldScores(rounds: number, folds: number, random: Random): Float64Array[] {
  const n = 100;
  const features = [0, 1].map(() => createValues(n, (row) => (row % 2) + random.normal()));
  const scores = features.map(() => new Float64Array(rounds * folds));
  const rowFolds = new Int32Array(n).map((_, row) => row % folds);
  for (let round = 0; round < rounds; round++) {
    random.shuffle(rowFolds);
    features.forEach((x, model) => {
      for (let fold = 0; fold < folds; fold++) {
        const [totals, sizes] = [
          [0, 0],
          [0, 0],
        ];
        for (let row = 0; row < n; row++) {
          if (rowFolds[row] === fold) continue;
          totals[row % 2] += x[row];
          sizes[row % 2]++;
        }
        const means = [totals[0] / sizes[0], totals[1] / sizes[1]];
        for (let row = 0; row < n; row++) {
          const isNearer = Math.abs(x[row] - means[row % 2]) < Math.abs(x[row] - means[1 - (row % 2)]);
          if (rowFolds[row] === fold && isNearer) scores[model][round * folds + fold] += folds / n;
        }
      }
    });
  }
  return scores;
}

const createFoldScenario = (rounds: number, folds: number, ...tests: TestOptions[]): Scenario => ({
  name: `${rounds} x ${folds}-fold cross-validation`,
  law: 'level',
  draw: (random) => runTests(tests, simulateFoldScores(rounds, folds, random)),
});

const createItemScenario = (name: string, n: number, score: (random: Random) => number): Scenario => ({
  name,
  law: 'level',
  draw: (random) =>
    runTests(
      [{ test: 'paired_t' }, { test: 'wilcoxon' }],
      [0, 1].map(() => createValues(n, () => score(random))),
    ),
});

const createFriedmanScenario = (models: number, sets: number): Scenario => ({
  name: `${models} models on ${sets} data sets`,
  law: 'level',
  async draw(random) {
    const scores = Array.from({ length: models }, () => createValues(sets, () => random.normal()));
    const options = { test: 'friedman', n_resamples: 499, seed: random.below(2 ** 32) } as const;
    const { significant = false, summary } = await runComparison(options, scores);
    return [
      { test: 'friedman', isError: significant },
      { test: 'summary', isError: /better|worse/.test(summary) },
    ];
  },
});

export const scoreScenarios: Scenario[] = [
  createFoldScenario(1, 10, { test: 'corrected_t', n_splits: 10 }),
  createFoldScenario(10, 5, { test: 'corrected_t', n_splits: 5 }),
  createFoldScenario(5, 2, { test: '5x2cv_t' }, { test: '5x2cv_f' }),
  createItemScenario('12 data sets', 12, (random) => random.normal()),
  createItemScenario('30 questions scored 0 or 1', 30, (random) => +(random.uniform() < 0.8)),
  createItemScenario('150 questions scored 1 to 5', 150, (random) => 1 + random.below(5)),
  {
    name: 'questions in 10 uneven groups',
    law: 'level',
    draw(random) {
      const design = createGroupedLayout(10, 5)(random);
      return runTests(
        [{ test: 'paired_t', group: [...(design.group?.codes ?? [])] }],
        [drawNoise(design, random), drawNoise(design, random)],
      );
    },
  },
  ...[
    [3, 4],
    [3, 11],
    [3, 20],
    [4, 8],
    [5, 4],
    [8, 3],
    [6, 20],
  ].map(([models, sets]) => createFriedmanScenario(models, sets)),
  {
    name: '100 trials with a chance of 0.1',
    law: 'level',
    draw(random) {
      const successes = createValues(100, () => random.uniform()).filter((item) => item < 0.1).length;
      return Promise.all(
        (['two-sided', 'greater', 'less'] as const).map(async (on) => {
          const { significant } = await compareBinomial({ successes, n: 100, p: 0.1, alternative: on });
          return { test: 'binomial', on, isError: significant };
        }),
      );
    },
  },
];
