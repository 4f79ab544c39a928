import type { Random } from '../../src/math/random.ts';
import { type Case, type Columns, formatCount, formatCsv, type Target, withQuery } from '../lib/case.ts';

interface Shape {
  n: number;
  width: number;
  /** 0 for regression. */
  classes: number;
}

/** Features on different scales, and a noisy target that is mostly linear in them. */
function drawTable(random: Random, { n, width, classes }: Shape): Columns {
  const columns: Record<string, Float64Array> = {};
  const signal = Float64Array.from({ length: n }, () => random.normal());
  for (let j = 0; j < width; j++) {
    const weight = random.normal() / Math.sqrt(width / 3);
    columns[`x${j}`] = Float64Array.from({ length: n }, (_, row) => {
      const value = random.normal();
      signal[row] += weight * value + (j === 0 ? Math.abs(value) - 0.8 : 0);
      return Math.round((value * (1 + j) + j) * 1e5) / 1e5;
    });
  }
  const toClass = (value: number) => Math.floor(classes / (1 + Math.exp(-Math.min(value, 30))));
  return { ...columns, y: signal.map((value) => (classes > 0 ? toClass(value) : Math.round(value * 1e4) / 1e4)) };
}

const listFeatureNames = ({ width }: Shape) => Array.from({ length: width }, (_, j) => `x${j}`);

const buildSetupCode = (shape: Shape) => `
from sklearn.linear_model import *
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, RepeatedKFold, StratifiedKFold
from sklearn.model_selection import cross_validate, learning_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import *
import itertools
X = np.column_stack([${listFeatureNames(shape)}])
scaled = lambda model: make_pipeline(StandardScaler(), model)
def folds(k): return ${shape.classes ? 'StratifiedKFold' : 'KFold'}(k, shuffle=True, random_state=0)
scoring = '${shape.classes ? 'accuracy' : 'neg_mean_squared_error'}'`;

function prepareFit(path: string, shape: Shape, parameters: object): Case['prepare'] {
  const task = shape.classes ? 'classification' : 'regression';
  return ({ random }) => {
    const columns = drawTable(random, shape);
    const query = { task, y_true: 'y', features: listFeatureNames(shape), ...parameters };
    return { path, parameters: { ...query, data: columns }, columns };
  };
}

/** Holdout's default metrics, under scikit-learn's names. */
function listDefaultScorers({ classes }: Shape): string[] {
  if (classes === 0) return ['neg_mean_squared_error', 'neg_root_mean_squared_error', 'neg_mean_absolute_error', 'r2'];
  return ['accuracy', 'balanced_accuracy', ...(classes > 2 ? ['f1_macro'] : ['f1', 'roc_auc']), 'neg_log_loss'];
}

const selectSingleMetric = ({ classes }: Shape) => ({ metrics: classes ? 'accuracy' : 'mse' });

const formatShape = ({ n, width }: Shape) => `${formatCount(n)} x ${width}`;
const getDefaultTarget = ({ n }: { n: number }): Target => (n <= 100 ? { msOverHealth: 2 } : { ratio: 2 });
type Summary = { summary: { mean: number }[] };

/** The workload: Holdout's default (several metrics, train and test) or scikit-learn's (one metric, test only). */
type Scope = 'default metrics' | 'one test score';

function createCrossValidationCase(
  name: string,
  shape: Shape,
  parameters: object,
  peer: string,
  scope: Scope = 'default metrics',
  target = getDefaultTarget(shape),
): Case {
  const isFull = scope === 'default metrics';
  const scorers = listDefaultScorers(shape).slice(0, isFull ? undefined : 1);
  const overrides = isFull ? {} : { ...selectSingleMetric(shape), train_scores: false };
  return {
    name: `${name}, ${scope}, ${formatShape(shape)}`,
    prepare: prepareFit('/v1/cross-validate', shape, { ...parameters, ...overrides }),
    peer: {
      name: 'scikit-learn',
      setup: buildSetupCode(shape),
      run: `abs(cross_validate(X=X, y=y, scoring=${JSON.stringify(scorers)}, return_train_score=${isFull ? 'True' : 'False'}, estimator=${peer})['test_${scorers[0]}'].mean())`,
    },
    agree: ({ summary }: Summary, expected: number) => [[summary[0].mean, expected]],
    // scikit-learn's logistic fit stops before the optimum, and its trees break ties between splits at random.
    tolerance: /tree/.test(name) ? 0.1 : /logistic/.test(name) ? 0.011 : 1e-7,
    target,
  };
}

const ridge = { models: [{ type: 'linear', alpha: 1 }] };
const createRegressionShape = (n: number, width = 10) => ({ n, width, classes: 0 });
const createBinaryShape = (n: number, width = 10) => ({ n, width, classes: 2 });

const createLeaveOneOutCase = (name: string, metrics: object, scoring: string): Case => ({
  name: `leave-one-out linear, ${name}, 5,000 x 10`,
  prepare: prepareFit('/v1/cross-validate', createRegressionShape(5000), {
    models: 'linear',
    split: 'leave_one_out',
    ...metrics,
  }),
  peer: {
    name: 'scikit-learn, one test score',
    // With several threads, LAPACK can take twenty times as long on these small fits when the machine is busy.
    setup: `${buildSetupCode(createRegressionShape(5000))}\nfrom threadpoolctl import ThreadpoolController\nthreads = ThreadpoolController()`,
    run: `with threads.limit(limits=1): loss = -cross_validate(scaled(LinearRegression()), X, y, scoring='${scoring}', cv=itertools.islice(LeaveOneOut().split(X), 50))['test_score'][-1]\nloss`,
    scale: 100,
  },
  agree: ({ folds }: { folds: { split: number; test: number }[] }, expected: number) => [
    [folds.find(({ split }) => split === 49)?.test ?? null, expected],
  ],
  target: { ratio: 100 },
});

/** The training indices of a million rows exceed the response size limit. */
const shouldIncludeTrain = (n: number) => n <= 10_000;

const createSplitsCase = (n: number): Case => ({
  name: `stratified 5-fold splits, ${formatCount(n)} rows`,
  prepare({ random }) {
    const columns = { y: Int32Array.from({ length: n }, () => random.below(3)) };
    return {
      path: '/v1/splits',
      parameters: { stratify: columns.y, include_train: shouldIncludeTrain(n) },
      columns,
    };
  },
  peer: {
    name: 'scikit-learn',
    setup: 'from sklearn.model_selection import StratifiedKFold',
    run: 'list(StratifiedKFold(5, shuffle=True, random_state=0).split(y, y))[4][1][7]',
  },
  agree: (response: { splits: { test: number[] }[] }, expected: number) => [[response.splits[4].test[7], expected]],
  target: getDefaultTarget({ n }),
});

/** Parsing and serialization dominate a splits request, and the peer above does neither. */
const createCsvSplitsCase = (n: number): Case => ({
  ...createSplitsCase(n),
  name: `stratified 5-fold splits, CSV in and JSON out, ${formatCount(n)} rows`,
  prepare: ({ random }) => ({
    path: withQuery('/v1/splits', { stratify: 'y', include_train: shouldIncludeTrain(n) }),
    body: formatCsv({ y: Int32Array.from({ length: n }, () => random.below(3)) }),
  }),
  peer: {
    name: 'pandas, scikit-learn and json',
    setup: 'import json, pandas as pd\nfrom sklearn.model_selection import StratifiedKFold',
    run: `labels = pd.read_csv(io.BytesIO(body))['y'].to_numpy()
sides = [[side.tolist() for side in split[${shouldIncludeTrain(n) ? 0 : 1}:]] for split in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels)]
json.dumps(sides)
sides[4][-1][7]`,
  },
});

const createLearningCurveCase = (shape: Shape): Case => ({
  name: `learning curve, ridge, ${formatShape(shape)}`,
  prepare: prepareFit('/v1/learning-curve', shape, { ...ridge, ...selectSingleMetric(shape) }),
  peer: {
    name: 'scikit-learn',
    setup: buildSetupCode(shape),
    run: '-learning_curve(scaled(Ridge()), X, y, cv=folds(5), scoring=scoring, shuffle=True, random_state=0)[2][0].mean()',
  },
  agree: ({ summary }: Summary, expected: number) => [[summary[0].mean, expected]],
  target: getDefaultTarget(shape),
});

const createBiasVarianceCase = (shape: Shape, rounds: number): Case => ({
  name: `bias and variance, ridge, ${rounds} rounds, ${formatShape(shape)}`,
  prepare: prepareFit('/v1/bias-variance', shape, { ...ridge, n_splits: rounds }),
  peer: {
    name: 'mlxtend',
    setup: `${buildSetupCode(shape)}\nfrom mlxtend.evaluate import bias_variance_decomp\nheld = int(len(y) / np.e)`,
    run: "bias_variance_decomp(scaled(Ridge()), X, y, X[:held], y[:held], loss='mse', num_rounds=5)[0]",
    scale: rounds / 5,
  },
  target: { ratio: 2 },
});

const gridSearchCase: Case = {
  name: 'nested grid of 8 knn, 2,000 x 10',
  prepare: prepareFit('/v1/cross-validate', createBinaryShape(2000), {
    models: [{ type: 'knn', n_neighbors: [1, 3, 5, 7, 9, 15, 21, 31] }],
    metrics: 'accuracy',
  }),
  peer: {
    name: 'scikit-learn, not nested',
    setup: buildSetupCode(createBinaryShape(2000)),
    run: "GridSearchCV(scaled(KNeighborsClassifier()), {'kneighborsclassifier__n_neighbors': [1, 3, 5, 7, 9, 15, 21, 31]}, cv=folds(5), refit=False).fit(X, y).best_score_",
  },
  agree: ({ selection }: { selection: { score: number } }, expected: number) => [[selection.score, expected]],
  target: { ratio: 2 },
};

export default [
  ...[100, 10_000, 1_000_000].map(createSplitsCase),
  ...[10_000, 1_000_000].map(createCsvSplitsCase),
  ...(['default metrics', 'one test score'] as const).flatMap((scope) => [
    createCrossValidationCase(
      '10x10-fold ridge',
      createRegressionShape(5000),
      { ...ridge, n_splits: 10, n_repeats: 10 },
      'scaled(Ridge()), cv=RepeatedKFold(n_splits=10, n_repeats=10, random_state=0)',
      scope,
      { ratio: 5 },
    ),
    ...Object.entries({
      logistic: 'scaled(LogisticRegression())',
      tree: 'DecisionTreeClassifier()',
      knn: 'scaled(KNeighborsClassifier())',
      naive_bayes: 'scaled(GaussianNB())',
    }).map(([models, peer]) =>
      createCrossValidationCase(
        `10-fold ${models}`,
        createBinaryShape(5000),
        { models, n_splits: 10 },
        `${peer}, cv=folds(10)`,
        scope,
      ),
    ),
  ]),
  createLeaveOneOutCase('default metrics', {}, 'neg_mean_squared_error'),
  createLeaveOneOutCase('mae', { metrics: 'mae' }, 'neg_mean_absolute_error'),
  createCrossValidationCase(
    '5-fold regression tree',
    createRegressionShape(5000),
    { models: 'tree' },
    'DecisionTreeRegressor(), cv=folds(5)',
  ),
  createCrossValidationCase(
    '5-fold logistic, 5 classes',
    { n: 5000, width: 10, classes: 5 },
    { models: 'logistic' },
    'scaled(LogisticRegression()), cv=folds(5)',
  ),
  createCrossValidationCase(
    '5-fold knn',
    createRegressionShape(20_000, 3),
    { models: 'knn' },
    'scaled(KNeighborsRegressor()), cv=folds(5)',
  ),
  gridSearchCase,
  ...[100, 10_000, 100_000].flatMap((n) => [
    createCrossValidationCase('5-fold ridge', createRegressionShape(n), ridge, 'scaled(Ridge()), cv=folds(5)'),
    createCrossValidationCase(
      '5-fold logistic',
      createBinaryShape(n),
      { models: 'logistic' },
      'scaled(LogisticRegression()), cv=folds(5)',
    ),
    createLearningCurveCase(createRegressionShape(n)),
    createBiasVarianceCase(createRegressionShape(n), n > 10_000 ? 20 : 200),
  ]),
] satisfies Case[];
