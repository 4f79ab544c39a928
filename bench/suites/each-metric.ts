// Each metric with its default interval, against the fastest Python code for a value and an interval.
import type { Random } from '../../src/math/random.ts';
import { metricCatalog } from '../../src/tasks/registry.ts';
import { type Case, type Columns, formatCount, type Peer } from '../lib/case.ts';
import {
  DOCUMENTS_PER_QUERY,
  DUNN_IN_SCIPY,
  drawBinaryScores,
  drawClassScores,
  drawClusteredPoints,
  drawLabels,
  drawRankings,
  drawRegression,
} from '../lib/predictions.ts';

interface Family {
  draw(random: Random, n: number): Columns;
  parameters?: object;
  /** Python code that defines `y` and `p`. */
  setup?: string;
  largest?: number;
  /** Python code for the point estimate. An interval, if the metric has one, costs 2,000 such calls. */
  values?: Record<string, string>;
  /** Python code for the point estimate and a closed-form interval. */
  closedForms?: Record<string, string>;
}

const listColumnNames = (prefix: string, length: number) => Array.from({ length }, (_, i) => `${prefix}${i}`);
const buildScikitCalls = (functions: Record<string, string>) =>
  Object.fromEntries(Object.entries(functions).map(([name, call]) => [name, `m.${call}(y, p)`]));
const buildAveragedCalls = (average: string) =>
  Object.fromEntries(
    ['precision', 'recall', 'f1'].map((score) => [
      `${score}_${average}`,
      `m.${score}_score(y, p, average='${average}')`,
    ]),
  );
const SCORE_SETUP = 'y, p = y_true, y_score';
const RANKING_SETUP =
  'hits = np.take_along_axis(y, np.argsort(-p, axis=1), 1) > 0; top = hits[:, :5]; ranks = np.arange(1, 6)\n';

const families: Family[] = [
  {
    draw: (random, n) => drawLabels(random, n, 2),
    parameters: {
      beta: 2,
      cost_matrix: [
        [0, 1],
        [5, 0],
      ],
    },
    values: {
      ...buildScikitCalls({
        balanced_accuracy: 'balanced_accuracy_score',
        f1: 'f1_score',
        mcc: 'matthews_corrcoef',
        cohen_kappa: 'cohen_kappa_score',
      }),
      fbeta: 'm.fbeta_score(y, p, beta=2)',
      cost: 'np.array([[0, 1], [5, 0]])[y, p].mean()',
    },
    closedForms: {
      accuracy: 'wilson(m.accuracy_score(y, p), len(y))',
      error_rate: 'wilson(m.zero_one_loss(y, p), len(y))',
      precision: 'wilson(m.precision_score(y, p), p.sum())',
      recall: 'wilson(m.recall_score(y, p), y.sum())',
      specificity: 'wilson(m.recall_score(y, p, pos_label=0), len(y) - y.sum())',
      npv: 'wilson(m.precision_score(y, p, pos_label=0), len(y) - p.sum())',
      jaccard: 'wilson(m.jaccard_score(y, p), (y | p).sum())',
    },
  },
  {
    draw: (random, n) => drawLabels(random, n, 10),
    values: { ...buildAveragedCalls('macro'), ...buildAveragedCalls('weighted') },
    closedForms: Object.fromEntries(
      Object.entries(buildAveragedCalls('micro')).map(([name, call]) => [name, `wilson(${call}, len(y))`]),
    ),
  },
  {
    draw: (random, n) => drawBinaryScores(random, n, { digits: 8 }),
    setup: SCORE_SETUP,
    values: {
      ...buildScikitCalls({
        roc_auc: 'roc_auc_score',
        average_precision: 'average_precision_score',
        log_loss: 'log_loss',
        brier: 'brier_score_loss',
      }),
      ks: "stats.ks_2samp(p[y == 1], p[y == 0], method='asymp').statistic",
      recall_at_fpr: 'fpr, tpr, _ = m.roc_curve(y, p)\ntpr[fpr <= 0.05].max()',
      precision_at_recall: 'precision, recall, _ = m.precision_recall_curve(y, p)\nprecision[recall >= 0.8].max()',
      ece: 'np.abs(np.bincount(np.minimum((p * 10).astype(int), 9), y - p)).sum() / len(y)',
    },
  },
  {
    draw: (random, n) => drawClassScores(random, n, 4),
    parameters: { y_score: listColumnNames('p', 4) },
    setup: 'y, p = y_true, np.column_stack([p0, p1, p2, p3])',
    largest: 800_000,
    values: {
      roc_auc_ovr: "m.roc_auc_score(y, p, multi_class='ovr')",
      roc_auc_ovo: "m.roc_auc_score(y, p, multi_class='ovo')",
    },
    closedForms: { top_k_accuracy: 'wilson(m.top_k_accuracy_score(y, p), len(y))' },
  },
  {
    draw: drawRegression,
    values: {
      ...buildScikitCalls({
        rmse: 'root_mean_squared_error',
        mse: 'mean_squared_error',
        mae: 'mean_absolute_error',
        max_error: 'max_error',
        mape: 'mean_absolute_percentage_error',
        rmsle: 'root_mean_squared_log_error',
        r2: 'r2_score',
        explained_variance: 'explained_variance_score',
        pinball: 'mean_pinball_loss',
      }),
      smape: '(2 * abs(p - y) / (abs(p) + abs(y))).mean()',
      spearman: 'stats.spearmanr(y, p).statistic',
    },
    closedForms: {
      median_ae: 'errors = abs(p - y)\nstats.quantile_test(errors).confidence_interval()\nnp.median(errors)',
      mean_error: 'errors = p - y\nstats.ttest_1samp(errors, 0).confidence_interval()\nerrors.mean()',
      pearson: 'found = stats.pearsonr(y, p)\nfound.confidence_interval()\nfound.statistic',
    },
  },
  {
    draw: (random, n) => drawLabels(random, n, 10),
    values: {
      ...buildScikitCalls({
        rand: 'rand_score',
        adjusted_rand: 'adjusted_rand_score',
        fowlkes_mallows: 'fowlkes_mallows_score',
        mutual_info: 'mutual_info_score',
        nmi: 'normalized_mutual_info_score',
        ami: 'adjusted_mutual_info_score',
        homogeneity: 'homogeneity_score',
        completeness: 'completeness_score',
        v_measure: 'v_measure_score',
      }),
      pair_jaccard: 'pairs = m.pair_confusion_matrix(y, p)\npairs[1, 1] / (pairs.sum() - pairs[0, 0])',
    },
  },
  ...[
    {
      largest: 300_000,
      values: buildScikitCalls({
        davies_bouldin: 'davies_bouldin_score',
        calinski_harabasz: 'calinski_harabasz_score',
      }),
    },
    {
      largest: 25_000,
      values: {
        silhouette: 'm.silhouette_score(y, p)',
        dunn: DUNN_IN_SCIPY,
      },
    },
  ].map((family) => ({
    draw: (random: Random, n: number) => drawClusteredPoints(random, n, 8, 10),
    parameters: { features: listColumnNames('x', 10) },
    setup: `y, p = np.column_stack([${listColumnNames('x', 10)}]), y_pred`,
    ...family,
  })),
  {
    draw: drawRankings,
    parameters: { query: 'query', k: 5 },
    setup: `y, p = y_true.reshape(-1, ${DOCUMENTS_PER_QUERY}), y_score.reshape(-1, ${DOCUMENTS_PER_QUERY})`,

    values: {
      ndcg: 'm.ndcg_score(y, p, k=5, ignore_ties=True)',
      map: `${RANKING_SETUP}((top * top.cumsum(1) / ranks).sum(1) / np.minimum(5, hits.sum(1))).mean()`,
      mrr: `${RANKING_SETUP}(top / ranks).max(1).mean()`,
      precision_at_k: `${RANKING_SETUP}top.mean()`,
      recall_at_k: `${RANKING_SETUP}(top.sum(1) / hits.sum(1)).mean()`,
      gauc: `${RANKING_SETUP}((hits.cumsum(1) * ~hits).sum(1) / hits.sum(1) / (~hits).sum(1)).mean()`,
    },
    closedForms: { hit_rate: `${RANKING_SETUP}wilson(top.any(1).mean(), len(y))` },
  },
];

const SETUP = `
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn import metrics as m
from statsmodels.stats.proportion import proportion_confint
def wilson(share, n):
    proportion_confint(round(share * n), n, method='wilson')
    return share
`;

function createPeer(
  { setup = 'y, p = y_true, y_pred', values = {}, closedForms = {} }: Family,
  name: string,
  interval: string,
): Peer {
  const run = closedForms[name] ?? values[name];
  const library = /\bm\./.test(run) ? 'scikit-learn' : /stats\.|cdist/.test(run) ? 'SciPy' : 'NumPy';
  if (name in closedForms) return { name: `${library}, closed form`, setup: SETUP + setup, run };
  if (interval === 'none') return { name: library, setup: SETUP + setup, run };
  return { name: `${library}, 2,000 calls`, setup: SETUP + setup, run, scale: 2000 };
}

/** Consecutive cases share their data, which takes longer to generate than to score. */
let cachedSample: { family: Family; n: number; columns: Columns } | undefined;

function createCase(family: Family, name: string, n: number): Case {
  // The forecast task repeats the regression metrics, but requires times.
  const metric = metricCatalog.find((item) => item.name === name && item.task !== 'forecast');
  const parameters = { task: metric?.task, metrics: [name], ...family.parameters };
  const peer = createPeer(family, name, metric?.interval ?? '');
  return {
    name: `${name}, ${formatCount(n)} rows`,
    prepare({ random }) {
      if (cachedSample?.family !== family || cachedSample.n !== n)
        cachedSample = { family, n, columns: family.draw(random, n) };
      const { columns } = cachedSample;
      return { path: '/v1/metrics', parameters: { ...parameters, data: columns }, columns };
    },
    peer,
    agree: ({ metrics }: { metrics: Record<string, { value: number }> }, expected: number) => [
      [metrics[name].value, expected],
    ],
    // The NumPy code breaks the rare ties of rounded scores arbitrarily, while Holdout averages over them.
    tolerance: 1e-4,
    target: { ratio: peer.scale ? 50 : 2 },
  };
}

const listMetricNames = ({ values, closedForms }: Family) => Object.keys({ ...values, ...closedForms });

export default families.flatMap((family) =>
  [10_000, family.largest ?? 200_000].flatMap((n) =>
    listMetricNames(family).map((name) => createCase(family, name, n)),
  ),
) satisfies Case[];
