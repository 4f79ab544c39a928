// The tests of /v1/compare.
import { compareModels } from '../../../src/comparison/compare-models.ts';
import { createContext } from '../../../src/core/context.ts';
import { CostBudget } from '../../../src/core/resources/cost-budget.ts';
import { unlimited } from '../../../src/core/resources/limits.ts';
import { createRange } from '../../../src/math/arrays.ts';
import { Random } from '../../../src/math/random.ts';
import { computeMetricValues } from '../../../src/metric-engine/measure.ts';
import { defaultOptions, type Metric } from '../../../src/metric-engine/metric.ts';
import { subsetView, type View } from '../../../src/metric-engine/view.ts';
import { noInterval } from '../../../src/statistics/intervals/interval-method.ts';
import type { SamplingDesign } from '../../../src/statistics/resampling/sampling-design.ts';
import { isMetricApplicable } from '../../../src/tasks/metric-selection.ts';
import { metricsByTask } from '../../../src/tasks/registry.ts';
import {
  createBinaryPopulation,
  createGroupedLayout,
  createIidLayout,
  createRegressionPopulation,
  createWeightedLayout,
  drawClusterings,
  drawFourClasses,
  drawRankings,
  drawUnequalSpreads,
  drawViews,
  type Layout,
  type Population,
} from './populations.ts';
import { evaluateTest, type Scenario, type TestOutcome } from './scenario.ts';

interface ScenarioOptions {
  /** By default, every metric that the sample allows. */
  only?: RegExp;
  /** With three models, the omnibus test is checked too. */
  models?: number;
  /** Also checks the interval width against the estimate's true standard deviation. */
  isLarge?: boolean;
}

const COSTS = [
  [0, 1],
  [5, 0],
];

function selectMetrics({ sample }: View, only = /./) {
  const isTwoClass = 'classes' in sample && sample.task === 'classification' && sample.classes === 2;
  const isTested = (metric: Metric) =>
    metric.interval !== noInterval && isMetricApplicable(metric, [sample]) && (isTwoClass || metric.name !== 'cost');
  const metrics = metricsByTask[sample.task].filter((metric) => only.test(metric.name) && isTested(metric));
  return { metrics, options: { ...defaultOptions, k: 2, fpr: 0.1, cost_matrix: isTwoClass ? COSTS : undefined } };
}

/** `getPopulationViews` returns a large sample that gives the true differences, if the models differ. */
function createScenario(
  name: string,
  drawSampleViews: (random: Random) => View[],
  paired: boolean,
  scenarioOptions: ScenarioOptions,
  getPopulationViews?: () => View[],
): Scenario {
  let selection: ReturnType<typeof selectMetrics> | undefined;
  let truths: number[] | undefined;
  function draw(random: Random): TestOutcome[] {
    const views = drawSampleViews(random);
    selection ??= selectMetrics(views[0], scenarioOptions.only);
    const { metrics, options } = selection;
    truths ??= (getPopulationViews?.() ?? [])
      .map((view) => computeMetricValues(view, metrics, options, new CostBudget()).map(Number))
      .reduce(
        (before, after) => after.map((value, i) => value - before[i]),
        metrics.map(() => 0),
      );
    const comparison = {
      views,
      pairs: [{ model: 1, baseline: 0 }],
      changes: paired ? [{ isSameModel: false }] : undefined,
      metrics,
      options,
    };
    const [defaults, textbook] = (getPopulationViews ? (['auto', 'standard'] as const) : (['auto'] as const)).map(
      (ci) => {
        const settings = { ci, confidence: 0.95, seed: 0, n_resamples: 0 };
        return compareModels(
          { ...comparison, settings, omnibus: views.length > 2, isBare: true },
          createContext(unlimited),
        );
      },
    );
    return defaults.flatMap(({ differences: [difference], omnibus }, i) => {
      const [{ test, diff, lower, upper }, on, truth] = [difference, metrics[i].name, truths?.[i] ?? 0];
      const outcome: TestOutcome = {
        test,
        on,
        ...evaluateTest(truth, difference),
        textbook: textbook && evaluateTest(truth, textbook[i].differences[0]),
        isOpen: (lower === null) !== (upper === null),
        spread: scenarioOptions.isLarge ? [Number(diff), (Number(upper) - Number(lower)) / 2 / 1.96] : undefined,
      };
      return omnibus
        ? [outcome, { test: `${omnibus.test} (all)`, on, isError: (omnibus.p_value ?? 1) < 0.05 }]
        : outcome;
    });
  }
  return { name, law: getPopulationViews ? 'coverage' : 'level', draw };
}

const createNullScenario = (
  name: string,
  population: Population,
  layout: Layout,
  scenarioOptions: ScenarioOptions = {},
) =>
  createScenario(
    name,
    (random) => drawViews(population, layout, scenarioOptions.models ?? 2, random),
    true,
    scenarioOptions,
  );

/** The two populations are drawn from one seed, so that their models share their rows and part of their noise. */
function createEffectScenario(
  name: string,
  populations: Population[],
  layout: Layout,
  scenarioOptions: ScenarioOptions,
): Scenario {
  const createViews = (design: SamplingDesign, seed: number) =>
    populations.map((population, i) => ({ design, sample: population(design, 2, new Random(seed))[i] }));
  return createScenario(
    name,
    (random) => createViews(layout(random), random.below(2 ** 32)),
    true,
    scenarioOptions,
    () => createViews({ rows: 400_000 }, 1),
  );
}

const createIndependentScenario = (
  name: string,
  population: Population,
  layouts: Layout[],
  scenarioOptions: ScenarioOptions,
) =>
  createScenario(
    name,
    (random) => layouts.flatMap((layout) => drawViews(population, layout, 1, random)),
    false,
    scenarioOptions,
  );

const splitAlternateRows = ([view]: View[]) =>
  [0, 1].map((set) =>
    subsetView(
      view,
      createRange(0, view.design.rows).filter((row) => row % 2 === set),
    ),
  );

const defaultPopulation = createBinaryPopulation(0.4, 1.2, 0.5);
const createSeparatedPopulations = (positives: number, separations: number[], correlation: number) =>
  separations.map((separation) => createBinaryPopulation(positives, separation, correlation));
const toHeavyTailed = (z: number) => z * Math.exp(0.15 * z * z);
const createScaledPopulations = (factor: number, shape: (z: number) => number = Number) => [
  createRegressionPopulation(0.5, shape),
  createRegressionPopulation(0.5, (z) => factor * shape(z)),
];
/**
 * Lognormal errors with the mean absolute value of a standard normal, sqrt(2/pi): mostly small, occasionally very
 * large.
 */
const toLognormalError = (z: number) => Math.sqrt(2 / Math.PI) * Math.exp(z - 0.5);

const CORE_METRICS = /^(accuracy|f1|roc_auc|average_precision|log_loss)$/;
const IMBALANCE_METRICS = /^(f1|roc_auc|average_precision)$/;
const DISTINCT_METRICS =
  /^(accuracy|balanced_accuracy|precision|recall|f1|mcc|roc_auc|average_precision|ks|recall_at_fpr|precision_at_recall|log_loss|ece)$/;
const REGRESSION_METRICS = /^(mae|rmse|median_ae|r2)$/;

export const predictionScenarios: Scenario[] = [
  createNullScenario('two classes, 25 rows', defaultPopulation, createIidLayout(25)),
  createNullScenario('two classes, 150 rows, three models', defaultPopulation, createIidLayout(150), {
    models: 3,
    only: DISTINCT_METRICS,
  }),
  createNullScenario(
    '5% positives in 200 rows, weak unlike models',
    createBinaryPopulation(0.05, 0.6, 0),
    createIidLayout(200),
    { only: DISTINCT_METRICS },
  ),
  createNullScenario(
    'near-perfect, near-identical models, 150 rows',
    createBinaryPopulation(0.3, 3, 0.98),
    createIidLayout(150),
    { only: CORE_METRICS },
  ),
  createNullScenario('weak unlike models, 70 rows', createBinaryPopulation(0.5, 0.3, 0), createIidLayout(70), {
    only: /^roc_auc$/,
  }),
  createNullScenario(
    'weak unlike models, 10% positives in 550 rows',
    createBinaryPopulation(0.1, 0.3, 0),
    createIidLayout(550),
    { only: /^roc_auc$/ },
  ),
  createNullScenario('two classes, 10 uneven groups', defaultPopulation, createGroupedLayout(10, 4), {
    only: DISTINCT_METRICS,
  }),
  createNullScenario('two classes, 60 uneven groups, three models', defaultPopulation, createGroupedLayout(60, 1.5), {
    models: 3,
    only: CORE_METRICS,
  }),
  createNullScenario('two classes, 100 rows with lognormal weights', defaultPopulation, createWeightedLayout(100), {
    only: CORE_METRICS,
  }),
  createNullScenario(
    '2% positives, 150 uneven groups',
    createBinaryPopulation(0.02, 1.5, 0.5),
    createGroupedLayout(150, 3),
    {
      only: /^(roc_auc|average_precision)$/,
    },
  ),
  createNullScenario('two classes, 30 rows, three models', defaultPopulation, createIidLayout(30), {
    models: 3,
    only: CORE_METRICS,
  }),
  createNullScenario('equal but unlike models, 80 rows', drawUnequalSpreads, createIidLayout(80), {
    only: /^(accuracy|balanced_accuracy|mcc|roc_auc|brier)$/,
  }),
  createNullScenario('four classes, 60 rows', drawFourClasses, createIidLayout(60), {
    only: /macro|kappa|ov[ro]|top_k|log_loss/,
  }),
  createNullScenario('regression, 25 rows', createRegressionPopulation(0.5), createIidLayout(25)),
  createNullScenario(
    'regression, near-identical models, 300 rows',
    createRegressionPopulation(0.999),
    createIidLayout(300),
    { only: REGRESSION_METRICS },
  ),
  createNullScenario(
    'regression with heavy tails, 30 uneven groups',
    createRegressionPopulation(0.5, toHeavyTailed),
    createGroupedLayout(30, 2),
    { only: REGRESSION_METRICS },
  ),
  createNullScenario(
    'equal MAE, but one model has lognormal errors, 30 rows',
    createRegressionPopulation(0, Number, toLognormalError),
    createIidLayout(30),
    {
      only: /^mae$/,
    },
  ),
  createNullScenario('clustering, 50 rows', drawClusterings, createIidLayout(50)),
  createNullScenario('ranking, 30 queries', drawRankings, createIidLayout(180)),
  createIndependentScenario(
    '`between` 30 and 300 rows, accuracy 0.93',
    createBinaryPopulation(0.4, 3, 0),
    [createIidLayout(30), createIidLayout(300)],
    { only: CORE_METRICS },
  ),
  createIndependentScenario(
    '`between` 50 and 450 rows with heavy tails',
    createRegressionPopulation(0, toHeavyTailed),
    [createIidLayout(50), createIidLayout(450)],
    {
      only: REGRESSION_METRICS,
    },
  ),
  createIndependentScenario(
    '`between` two sets of 10 uneven groups',
    defaultPopulation,
    [createGroupedLayout(10, 4), createGroupedLayout(10, 4)],
    {
      only: /^(accuracy|roc_auc)$/,
    },
  ),
  createScenario(
    '`between` two sets that share 40 groups',
    (random) => splitAlternateRows(drawViews(defaultPopulation, createGroupedLayout(40, 3), 1, random)),
    false,
    { only: /^accuracy$/ },
  ),

  createEffectScenario(
    'AUC 0.76 and 0.92, 40 rows',
    createSeparatedPopulations(0.4, [1, 2], 0.5),
    createIidLayout(40),
    { only: CORE_METRICS },
  ),
  createEffectScenario(
    'AUC 0.78 and 0.87, 150 rows',
    createSeparatedPopulations(0.4, [1.1, 1.6], 0.5),
    createIidLayout(150),
    {
      only: /^(accuracy|balanced_accuracy|precision|f1|mcc|roc_auc|average_precision|log_loss)$/,
    },
  ),
  createEffectScenario(
    'AUC 0.76 and 0.92, 5% positives in 200 rows',
    createSeparatedPopulations(0.05, [1, 2], 0.5),
    createIidLayout(200),
    { only: IMBALANCE_METRICS },
  ),
  createEffectScenario(
    'AUC 0.998 and 0.983, 10% positives in 500 rows',
    createSeparatedPopulations(0.1, [4, 3], 0.6),
    createIidLayout(500),
    { only: CORE_METRICS },
  ),
  createEffectScenario(
    'AUC 0.993 and 0.983, 2.5% positives in 400 rows',
    createSeparatedPopulations(0.025, [3.5, 3], 0.9),
    createIidLayout(400),
    {
      only: IMBALANCE_METRICS,
    },
  ),
  createEffectScenario(
    'AUC 0.76 and 0.92, 15 uneven groups',
    createSeparatedPopulations(0.4, [1, 2], 0.5),
    createGroupedLayout(15, 3),
    { only: CORE_METRICS },
  ),
  createEffectScenario(
    'AUC 0.983 and 0.998, 40 uneven groups',
    createSeparatedPopulations(0.4, [3, 4], 0.9),
    createGroupedLayout(40, 2),
    { only: CORE_METRICS },
  ),
  createEffectScenario(
    'AUC 0.80 and 0.83, 1,000 rows',
    createSeparatedPopulations(0.4, [1.2, 1.35], 0.5),
    createIidLayout(1000),
    {
      only: /^(f1|mcc|roc_auc|average_precision|log_loss)$/,
      isLarge: true,
    },
  ),
  createEffectScenario('errors 40% larger, 30 rows', createScaledPopulations(1.4), createIidLayout(30), {
    only: /^(mae|mse|rmse|median_ae|r2)$/,
  }),
  createEffectScenario(
    'heavy-tailed errors 30% larger, 150 rows',
    createScaledPopulations(1.3, toHeavyTailed),
    createIidLayout(150),
    { only: REGRESSION_METRICS },
  ),
  createEffectScenario('errors 5% larger, 1,000 rows', createScaledPopulations(1.05), createIidLayout(1000), {
    only: /^(mae|rmse|r2)$/,
    isLarge: true,
  }),
];
