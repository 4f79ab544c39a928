// End-to-end scenarios: summaries, item scores, ranks, battles and plans.
import type { MetricName } from '../../../schemas/library.ts';
import { computeWinProbability } from '../../../src/comparison/ratings/bradley-terry.ts';
import type { Random } from '../../../src/math/random.ts';
import { compare, compareBattles, comparePlan } from '../../../src/operations/functions.ts';
import {
  createBinaryPopulation,
  createGroupedLayout,
  createIidLayout,
  createValues,
  drawNoise,
} from './populations.ts';
import { evaluateTest, type Scenario } from './scenario.ts';

const createArray = <Item>(n: number, createItem: (i: number) => Item) =>
  Array.from({ length: n }, (_, i) => createItem(i));

const createHeadlineScenario = (models: number, rows: number, pairs: 'baseline' | 'all'): Scenario => ({
  name: `${models} equal classifiers, ${rows} rows, usual metrics, pairs ${pairs}`,
  law: 'headline',
  async draw(random) {
    const samples = createBinaryPopulation(0.4, 1.2, 0.5)({ rows }, models, random) as {
      truth?: Int32Array;
      score?: Float64Array;
    }[];
    const request = {
      y_true: [...(samples[0].truth ?? [])],
      models: samples.map(({ score = [] }) => ({ y_score: [...score] })),
    };
    const { summary } = await compare({ task: 'classification', ...request, pairs, ci: 'none' });
    return [{ test: 'summary', isError: /better|worse/.test(summary) }];
  },
});

/** Each model is scored `samples` times per item, with a success probability set by its skill and the item's effect. */
function drawItemScores(
  skills: number[],
  design: ReturnType<ReturnType<typeof createIidLayout>>,
  samples: number,
  random: Random,
) {
  const itemEffects = drawNoise(design, random);
  const getItem = (row: number) => Math.floor(row / samples);
  const models = skills.map((skill) => {
    const probabilities = drawNoise(design, random).map((error, item) =>
      computeWinProbability(skill + 1.5 * itemEffects[item] + error),
    );
    return { score: createArray(design.rows * samples, (row) => +(random.uniform() < probabilities[getItem(row)])) };
  });
  const { group } = design;
  const id = createArray(design.rows * samples, getItem);
  return {
    task: 'scores' as const,
    models,
    id,
    repeats: true,
    group: group && id.map((item) => group.codes[item]),
    max_rows: 0,
  };
}

/** The population value of one model's metric, by the trapezoid rule. */
function integrateOverItems(skill: number, metricAt: (probability: number) => number): number {
  const points = createArray(241, (i) => (i - 120) / 20);
  const weights = points.map((z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / 20);
  return points.reduce(
    (total, z, i) => total + weights[i] * metricAt(computeWinProbability(skill + Math.hypot(1.5, 1) * z)),
    0,
  );
}

const METRICS_BY_PROBABILITY: Record<string, (probability: number) => number> = {
  mean: Number,
  'pass@3': (probability) => 1 - (1 - probability) ** 3,
  'pass^3': (probability) => probability ** 3,
};

function createItemScenario(
  name: string,
  layout: ReturnType<typeof createIidLayout>,
  samples: number,
  skills: number[],
): Scenario {
  const metrics = (samples < 3 ? ['mean'] : Object.keys(METRICS_BY_PROBABILITY)) as MetricName<'scores'>[];
  const truths = metrics.map(
    (metric) =>
      integrateOverItems(skills[1], METRICS_BY_PROBABILITY[metric]) -
      integrateOverItems(skills[0], METRICS_BY_PROBABILITY[metric]),
  );
  return {
    name: `${name}, ${samples} samples each, skills ${skills.join(' and ')}`,
    law: skills[0] === skills[1] ? 'level' : 'coverage',
    async draw(random) {
      const { comparisons } = await compare({
        ...drawItemScores(skills, layout(random), samples, random),
        metrics,
        ci: 'none',
      });
      return comparisons.map((row, i) => ({
        test: row.test,
        on: row.metric,
        ...evaluateTest(truths[i], { ...row, pValue: row.p_value }),
      }));
    },
  };
}

const createJudgeScenario = (items: number, goldCount: number, gain: number, leniency = 0.1): Scenario => ({
  name: `${items} judged items, ${goldCount} with a human score, gain ${gain}, leniency ${leniency}`,
  law: gain === 0 ? 'level' : 'coverage',
  async draw(random) {
    const itemEffects = createValues(items, () => random.uniform());
    const models = [0.6, 0.6 + gain].map((rate, model) => {
      const truth = createArray(
        items,
        (item) => +((random.uniform() < 0.7 ? itemEffects[item] : random.uniform()) < rate),
      );
      // The judge favours the second model.
      const score = truth.map((label) =>
        random.uniform() < leniency * (label ? 0.3 : 1 + 2 * model) ? 1 - label : label,
      );
      return { score, gold: truth.map((label, item) => (item < goldCount ? label : null)) };
    });
    const [row] = (await compare({ task: 'scores', models, metrics: ['corrected_mean'], ci: 'none' })).comparisons;
    return [{ test: row.test, on: row.metric, ...evaluateTest(gain, { ...row, pValue: row.p_value }) }];
  },
});

type Ranked = { rank_lower?: number | null; rank_upper?: number | null };
const isRankMissed = ({ rank_lower, rank_upper }: Ranked, rank: number) =>
  rank < (rank_lower ?? 1) || rank > (rank_upper ?? Infinity);

const createRankScenario = (items: number): Scenario => ({
  name: `6 nearly equal models, ${items} items`,
  law: 'coverage',
  async draw(random) {
    const { models } = await compare({
      ...drawItemScores(
        createArray(6, (i) => -0.01 * i),
        { rows: items },
        1,
        random,
      ),
      ci: 'none',
    });
    return [0, 2].map((index) => ({
      test: 'rank interval',
      on: `rank ${index + 1}`,
      isError: isRankMissed(models[index], index + 1),
    }));
  },
});

/** `spread` is the range of the strengths. With `voters`, outcomes are correlated within groups of uneven size. */
const createBattleScenario = (models: number, n: number, spread: number, ties: number, voters?: number): Scenario => ({
  name: `${models} models, ${voters ? `${voters} uneven groups of` : n} battles, spread ${spread}, ${100 * ties}% ties`,
  law: 'coverage',
  async draw(random) {
    const strengths = createArray(models, (i) => spread * (0.5 - i / (models - 1)));
    const { rows, group } = voters ? createGroupedLayout(voters, n / voters)(random) : { rows: n, group: undefined };
    const groupDraws = createArray(group?.size ?? 0, () => createArray(models * models, () => random.uniform()));
    const data = createArray(rows, (row) => {
      const first = random.below(models);
      const [a, b] = [first, (first + 1 + random.below(models - 1)) % models].sort((x, y) => x - y);
      const draw = group && random.uniform() < 0.7 ? groupDraws[group.codes[row]][a * models + b] : random.uniform();
      const lead = computeWinProbability(strengths[a] - strengths[b]) - draw;
      return {
        a,
        b,
        winner: Math.abs(lead) < ties / 2 ? 'tie' : lead > 0 ? 'left' : 'right',
        voter: group?.codes[row] ?? 0,
      };
    });
    const { ratings, summary } = await compareBattles({ data, group: group && 'voter' });
    const tracked = [0, models >> 1].map((model) => ({ model, row: ratings.find((item) => item.model === model) }));
    // Unrated models are excluded from the centering.
    const rated = ratings.filter(({ strength }) => strength !== null);
    const center = rated.reduce((total, { model }) => total + strengths[Number(model)], 0) / rated.length;
    return [
      ...tracked.flatMap(({ model, row }) => [
        {
          test: 'strength',
          on: `rank ${model + 1}`,
          isError:
            (row?.strength_lower ?? -Infinity) > strengths[model] - center ||
            (row?.strength_upper ?? Infinity) < strengths[model] - center,
          isOpen: row?.strength === null,
        },
        { test: 'rank interval', on: `rank ${model + 1}`, isError: isRankMissed(row ?? {}, model + 1) },
      ]),
      { test: 'summary', isError: /is the best/.test(summary) && !summary.startsWith('0 ') },
    ];
  },
});

/** For a plan with 95% power, an error is a comparison that is not significant. */
function createPlanScenario(isBinary: boolean): Scenario {
  const toDifference = (draw: number) => (draw < 0.2 ? 1 : draw < 0.28 ? -1 : 0);
  const toModels = (differences: number[]) => [
    { score: differences.map((difference) => +(difference < 0)) },
    { score: differences.map((difference) => +(difference > 0)) },
  ];
  const planPromise = isBinary
    ? comparePlan({
        task: 'scores',
        models: toModels(createArray(1000, (i) => toDifference((i + 0.5) / 1000))),
        mde: 0.12,
        power: 0.95,
      })
    : comparePlan({ sd_diff: 1, mde: 0.6, power: 0.95 });
  return {
    name: `a plan for 95% power, ${isBinary ? 'from a right-or-wrong pilot' : 'from sd_diff'}`,
    law: 'coverage',
    async draw(random) {
      const { n, n_exact = n } = await planPromise;
      const models = isBinary
        ? toModels(createArray(n_exact, () => toDifference(random.uniform())))
        : [{ score: createArray(n, () => 0) }, { score: createArray(n, () => 0.6 + random.normal()) }];
      const [{ test, significant }] = (await compare({ task: 'scores', models, ci: 'none' })).comparisons;
      return [{ test, isError: !significant }];
    },
  };
}

export const evalScenarios: Scenario[] = [
  createHeadlineScenario(2, 200, 'baseline'),
  createHeadlineScenario(3, 100, 'baseline'),
  createHeadlineScenario(5, 100, 'all'),
  ...[
    [0, 0],
    [0, 1],
    [3, 4],
  ].flatMap((skills) => [
    createItemScenario('30 items', createIidLayout(30), 1, skills),
    createItemScenario('30 items', createIidLayout(30), 5, skills),
    createItemScenario('200 items', createIidLayout(200), 5, skills),
    createItemScenario('10 uneven groups', createGroupedLayout(10, 4), 1, skills),
    createItemScenario('30 uneven groups', createGroupedLayout(30, 2), 4, skills),
  ]),
  createJudgeScenario(300, 30, 0),
  createJudgeScenario(300, 30, 0.2),
  createJudgeScenario(1000, 30, 0, 0.03),
  createJudgeScenario(600, 150, 0),
  createRankScenario(30),
  createRankScenario(200),
  createBattleScenario(3, 30, 1, 0),
  createBattleScenario(3, 30, 0.01, 0.3),
  createBattleScenario(8, 100, 2, 0.1),
  createBattleScenario(8, 500, 0.01, 0.3),
  createBattleScenario(4, 60, 1, 0.1, 10),
  createBattleScenario(8, 300, 1, 0.1, 40),
  createPlanScenario(false),
  createPlanScenario(true),
];
