import type { Random } from '../../src/math/random.ts';
import { createBootstrapPeer } from '../lib/bootstrap-peer.ts';
import { type Case, type Columns, formatCount, formatCsv, type Peer, type Target, withQuery } from '../lib/case.ts';
import { type BinaryShape, drawBinaryScores, drawRegression } from '../lib/predictions.ts';

type CompareResult = { comparisons: { p_value: number; diff: number; statistic: number }[] };
type Draw = (random: Random) => Columns;

const roundScore = (value: number) => Number(value.toFixed(6));

/** The second model is the first with noise on its log-odds. */
function drawClassifiers(random: Random, n: number, shape: BinaryShape = {}) {
  const { y_true, y_score: a } = drawBinaryScores(random, n, { digits: 6, ...shape });
  return {
    y_true,
    a,
    b: a.map((score) => roundScore(score / (score + (1 - score) * Math.exp(0.3 * random.normal())))),
  };
}

function drawRegressors(random: Random, n: number) {
  const { y_true, y_pred: a } = drawRegression(random, n);
  return { y_true, a, b: a.map((value) => roundScore(value + random.normal())) };
}

const prepareRequest =
  (path: string, format: 'arrays' | 'csv', draw: Draw, parameters: object): Case['prepare'] =>
  ({ random }) => {
    const columns = draw(random);
    if (format === 'arrays') return { path, parameters: { ...parameters, data: columns }, columns };
    return { path: withQuery(path, { ...parameters }), body: formatCsv(columns), columns };
  };

const TWO_SCORES = { task: 'classification', models: ['a', 'b'], columns_are: 'y_score' };
const prepareComparison = (format: 'arrays' | 'csv', n: number, parameters: object) =>
  prepareRequest('/v1/compare', format, (random) => drawClassifiers(random, n), { ...TWO_SCORES, ...parameters });
const pairPValues = ({ comparisons }: CompareResult, expected: number): [number, number][] => [
  [comparisons[0].p_value, expected],
];

const pRoc: Peer = {
  name: 'pROC roc.test',
  language: 'r',
  setup: 'suppressMessages(library(pROC))',
  run: "curve <- function(x) roc(y_true, x, levels = 0:1, direction = '<')\nroc.test(curve(b), curve(a), method = 'delong')$p.value",
};

const createDelongCase = (n: number): Case => ({
  name: `DeLong, ${formatCount(n)} rows`,
  prepare: prepareComparison('arrays', n, { metrics: ['roc_auc'] }),
  peer: pRoc,
  agree: pairPValues,
  target: { ratio: 2 },
});

function createBootstrapCases(metric: 'roc_auc' | 'average_precision' | 'f1', n: number, positives = 0.3): Case[] {
  const description = `${metric}, ${100 * positives}% positive, ${formatCount(n)} rows`;
  const parameters = { metrics: [metric], ci: 'percentile' };
  const single = `single bootstrap of ${description}`;
  const formatScoreCall = (column: string) => `m.${metric}_score(y, ${column}${metric === 'f1' ? ' >= 0.5' : ''})`;
  return [
    {
      name: single,
      prepare: prepareRequest(
        '/v1/metrics',
        'arrays',
        (random) => drawBinaryScores(random, n, { digits: 6, positives }),
        {
          task: 'classification',
          ...parameters,
        },
      ),
    },
    {
      name: `paired bootstrap of ${description}`,
      prepare: prepareRequest('/v1/compare', 'arrays', (random) => drawClassifiers(random, n, { positives }), {
        ...TWO_SCORES,
        ...parameters,
      }),
      peer: createBootstrapPeer(
        'scikit-learn',
        `lambda y, a, b: ${formatScoreCall('b')} - ${formatScoreCall('a')}`,
        ['y_true', 'a', 'b'],
        5e5 / n,
      ),
      agree: ({ comparisons }: CompareResult, expected: number) => [[comparisons[0].diff, expected]],
      target: { ratio: 50, relative: { to: single, times: 2.5 } },
    },
  ];
}

const createScoreSampler =
  (models: number, n: number): Draw =>
  (random) =>
    Object.fromEntries(
      [...'abcde'.slice(0, models)].map((name) => [
        name,
        Float64Array.from({ length: n }, () => roundScore(random.uniform())),
      ]),
    );

function createScoresCase(test: string, models: number, n: number, target: Target, call?: string): Case {
  const names = [...'abcde'.slice(0, models)];
  return {
    name: `${test}, ${models} models, ${formatCount(n)} scores`,
    prepare: prepareRequest('/v1/compare/scores', 'csv', createScoreSampler(models, n), { test, models: names }),
    peer: call
      ? {
          name: 'pandas.read_csv, scipy',
          setup: 'import pandas as pd\nfrom scipy import stats',
          run: `d = pd.read_csv(io.BytesIO(body))\n${call}`,
        }
      : undefined,
    agree: (response: CompareResult & { chi2_tie_corrected?: number }, expected: number) => [
      [response.chi2_tie_corrected ?? response.comparisons[0].p_value, expected],
    ],
    // scipy does not detect ties that differ by rounding error.
    tolerance: 1e-3,
    target,
  };
}

const createLongFormCase = (rows: number, target: Target): Case => ({
  name: `paired_t, long form, ${formatCount(rows)} rows`,
  prepare: prepareRequest(
    '/v1/compare/scores',
    'csv',
    (random) => ({
      llm: Array.from({ length: rows }, (_, row) => (row < rows / 2 ? 'old' : 'new')),
      question: Array.from({ length: rows }, (_, row) => `q${row % (rows / 10)}`),
      correct: Int32Array.from({ length: rows }, () => random.below(2)),
    }),
    { test: 'paired_t', model: 'llm', id: 'question', score: 'correct', repeats: true },
  ),
  peer: {
    name: 'pandas, scipy',
    setup: 'import pandas as pd\nfrom scipy import stats',
    run: "d = pd.read_csv(io.BytesIO(body)).groupby(['question', 'llm']).correct.mean().unstack()\nstats.ttest_rel(d.new, d.old).pvalue",
  },
  agree: pairPValues,
  target,
});

const RATED_MODEL_COUNT = 100;

function drawBattles(random: Random, n: number) {
  const a = Int32Array.from({ length: n }, () => random.below(RATED_MODEL_COUNT));
  const b = a.map((model) => (model + 1 + random.below(RATED_MODEL_COUNT - 1)) % RATED_MODEL_COUNT);
  const wins = (row: number) => random.uniform() * (1 + Math.exp((2 * (b[row] - a[row])) / RATED_MODEL_COUNT)) < 1;
  return { a, b, winner: Array.from(a, (_, row) => (wins(row) ? 'a' : 'b')) };
}

const createBattlesCase = (n: number, from: 'CSV' | 'arrays'): Case => ({
  name: `ratings of ${RATED_MODEL_COUNT} models, ${formatCount(n)} battles, ${from}`,
  prepare({ random }) {
    const [path, columns] = ['/v1/compare/battles', drawBattles(random, n)];
    return from === 'CSV' ? { path, body: formatCsv(columns) } : { path, parameters: columns, columns };
  },
  // The fastest form of this bootstrap: battles are counted once per pair, and each replicate resamples the counts.
  peer: {
    name: 'pandas, scikit-learn logistic fit, 100 bootstrap replicates',
    setup: 'import pandas as pd\nfrom scipy import sparse\nfrom sklearn.linear_model import LogisticRegression',
    run: `kinds = ${from === 'CSV' ? 'pd.read_csv(io.BytesIO(body))' : 'pd.DataFrame(dict(a=a, b=b, winner=winner)).astype(dict(a=int, b=int))'}.value_counts().reset_index()
rows = np.arange(len(kinds))
x = sparse.csr_matrix((np.repeat([1., -1.], len(kinds)), (np.tile(rows, 2), np.r_[kinds.a, kinds.b])))
fit = lambda w, tol=1e-4: LogisticRegression(C=1e12, fit_intercept=False, tol=tol).fit(x, kinds.winner == 'a', w).coef_[0]
rng = np.random.default_rng(0)
np.quantile([fit(rng.multinomial(${n}, kinds['count'] / ${n})) for _ in range(100)], [0.025, 0.975], axis=0)
strengths = fit(kinds['count'], 1e-9)
float(strengths.max() - strengths.mean())`,
  },
  agree: ({ ratings }: { ratings: { strength: number }[] }, expected: number) => [[ratings[0].strength, expected]],
  tolerance: 1e-4,
  target: { ratio: 10 },
});

const LARGE = { ms: 5000, peakMb: 128 };
const SMALL = { msOverHealth: 2 };

export default [
  { name: 'binary comparison, 100 rows', prepare: prepareComparison('arrays', 100, {}), target: SMALL },
  { name: 'binary comparison, 10,000 rows', prepare: prepareComparison('arrays', 1e4, {}) },
  { name: 'binary comparison, 1,000,000 rows of CSV', prepare: prepareComparison('csv', 1e6, {}), target: LARGE },
  createDelongCase(10_000),
  createDelongCase(100_000),
  {
    name: 'ROC AUC and average precision, 800,000 rows of CSV, 1% positive, 200,000 groups',
    prepare: prepareRequest(
      '/v1/compare',
      'csv',
      (random) => ({
        ...drawClassifiers(random, 8e5, { positives: 0.01, digits: undefined }),
        customer: Array.from({ length: 8e5 }, (_, row) => `customer-${row < 2e5 ? row : random.below(2e5)}`),
      }),
      { ...TWO_SCORES, group: 'customer', metrics: ['roc_auc', 'average_precision'] },
    ),
    target: LARGE,
  },
  ...createBootstrapCases('roc_auc', 10_000),
  ...createBootstrapCases('roc_auc', 100_000),
  ...createBootstrapCases('roc_auc', 100_000, 0.01),
  ...createBootstrapCases('average_precision', 10_000),
  ...createBootstrapCases('f1', 100_000),
  {
    name: 'regression comparison, 1,000,000 rows of CSV',
    prepare: prepareRequest('/v1/compare', 'csv', (random) => drawRegressors(random, 1e6), {
      task: 'regression',
      models: ['a', 'b'],
    }),
    target: LARGE,
  },
  ...[100, 1e6].map(
    (n): Case => ({
      name: `between two dates, ${formatCount(n)} rows of CSV`,
      prepare: prepareRequest(
        '/v1/compare',
        'csv',
        (random) => ({
          ...drawBinaryScores(random, n, { digits: 6 }),
          day: Int32Array.from({ length: n }, (_, row) => row % 2),
        }),
        { task: 'classification', between: 'day' },
      ),
      target: n === 100 ? SMALL : LARGE,
    }),
  ),
  createScoresCase('paired_t', 2, 100, SMALL),
  createScoresCase('wilcoxon', 2, 50, SMALL),
  createScoresCase('wilcoxon', 2, 10_000, { ratio: 2 }, 'stats.wilcoxon(d.b, d.a).pvalue'),
  createScoresCase('wilcoxon', 2, 1e6, { ratio: 2, ...LARGE }, 'stats.wilcoxon(d.b, d.a).pvalue'),
  createScoresCase('friedman', 5, 20, SMALL),
  createScoresCase('friedman', 5, 10_000, { ratio: 2 }, 'stats.friedmanchisquare(*d.values.T).statistic'),
  createBattlesCase(500_000, 'CSV'),
  createBattlesCase(500_000, 'arrays'),
  createLongFormCase(10_000, { ratio: 2 }),
  createLongFormCase(1e6, { ratio: 2, ...LARGE }),
  ...[100, 1e9].map(
    (n): Case => ({
      name: `binomial, ${formatCount(n)} trials`,
      prepare: () => ({
        path: '/v1/compare/binomial',
        body: { successes: Math.round(0.3 * n + Math.sqrt(n) / 2), n, p: 0.3 },
      }),
      peer: {
        name: 'scipy',
        setup: 'from scipy import stats',
        run: `r = stats.binomtest(${Math.round(0.3 * n + Math.sqrt(n) / 2)}, ${n}, 0.3)\nr.proportion_ci()\nr.pvalue`,
      },
      agree: ({ p_value }: { p_value: number }, expected: number) => [[p_value, expected]],
      target: SMALL,
    }),
  ),
] satisfies Case[];
