// Full reports and bootstrap intervals. `each-metric` times individual metrics.
import type { Random } from '../../src/math/random.ts';
import { createBootstrapPeer } from '../lib/bootstrap-peer.ts';
import { type Case, type Columns, formatCount, formatCsv, type Peer, type Target, withQuery } from '../lib/case.ts';
import {
  type BinaryShape,
  DUNN_IN_SCIPY,
  drawBinaryScores,
  drawClusteredPoints,
  drawLabels,
  drawRegression,
} from '../lib/predictions.ts';

type Report = { metrics: Record<string, { value: number }> };
type Draw = (random: Random) => Columns;

const prepareArrays =
  (draw: Draw, parameters: object): Case['prepare'] =>
  ({ random }) => {
    const columns = draw(random);
    return { path: '/v1/metrics', parameters: { task: 'classification', ...parameters, data: columns }, columns };
  };

const prepareCsv =
  (draw: Draw, parameters: object): Case['prepare'] =>
  ({ random }) => {
    const columns = draw(random);
    return { path: withQuery('/v1/metrics', { task: 'classification', ...parameters }), body: formatCsv(columns) };
  };

const pairMetricValues = ({ metrics }: Report, expected: Record<string, number>) =>
  Object.keys(metrics).map((name): [number, number] => [metrics[name].value, expected[name]]);

const createScikitPeer = (functions: Record<string, string>, preamble = ''): Peer => ({
  name: 'scikit-learn, no intervals',
  setup: `from sklearn import metrics as m\nimport pandas as pd\ndef report(y, s, w=None):\n  ${preamble || 'p = s'}\n  return {${Object.entries(
    functions,
  )
    .map(([name, call]) => `'${name}': m.${call}`)
    .join(', ')}}`,
  run: "report(y_true, globals().get('y_score', globals().get('y_pred')), globals().get('weight'))",
});

const withCsvInput = (peer: Peer): Peer => ({
  ...peer,
  name: `pandas, ${peer.name}`,
  run: 'd = pd.read_csv(io.BytesIO(body))\nreport(*(d[name].to_numpy() for name in d))',
});

const formatLabelCall = (name: string, extraArguments = '') => `${name}(y, p, sample_weight=w${extraArguments})`;
const formatScoreCall = (name: string) => `${name}(y, s, sample_weight=w)`;
const commonCalls = {
  accuracy: formatLabelCall('accuracy_score'),
  balanced_accuracy: formatLabelCall('balanced_accuracy_score'),
  mcc: formatLabelCall('matthews_corrcoef'),
};

const binaryReport = createScikitPeer(
  {
    ...commonCalls,
    precision: formatLabelCall('precision_score'),
    recall: formatLabelCall('recall_score'),
    specificity: formatLabelCall('recall_score', ', pos_label=0'),
    f1: formatLabelCall('f1_score'),
    roc_auc: formatScoreCall('roc_auc_score'),
    average_precision: formatScoreCall('average_precision_score'),
    log_loss: formatScoreCall('log_loss'),
    brier: formatScoreCall('brier_score_loss'),
  },
  'p = (s >= 0.5).astype(int)',
);

const multiclassReport = createScikitPeer({
  ...commonCalls,
  precision_macro: formatLabelCall('precision_score', ", average='macro'"),
  recall_macro: formatLabelCall('recall_score', ", average='macro'"),
  f1_macro: formatLabelCall('f1_score', ", average='macro'"),
  f1_weighted: formatLabelCall('f1_score', ", average='weighted'"),
});

function createBootstrapCase(metric: 'roc_auc' | 'f1', n: number, ci: string, target: Target): Case {
  const isAuc = metric === 'roc_auc';
  return {
    name: `${metric}, ${ci}, ${formatCount(n)} rows`,
    prepare: prepareArrays((random) => (isAuc ? drawBinaryScores(random, n) : drawLabels(random, n, 2)), {
      metrics: [metric],
      ci,
    }),
    overHttp: true,
    peer:
      ci === 'percentile'
        ? createBootstrapPeer('scikit-learn', `m.${metric}_score`, ['y_true', isAuc ? 'y_score' : 'y_pred'], 2e6 / n)
        : undefined,
    agree: ({ metrics }: Report, expected: number) => [[metrics[metric].value, expected]],
    target,
  };
}

const createPercentileAndBcaCases = (metric: 'roc_auc' | 'f1', n: number, ratio: number) => [
  createBootstrapCase(metric, n, 'percentile', { ratio }),
  createBootstrapCase(metric, n, 'bca', {
    relative: { to: `${metric}, percentile, ${formatCount(n)} rows`, times: 1.5 },
  }),
];

const createReportCase = (name: string, prepare: Case['prepare'], target: Target, peer = binaryReport): Case => ({
  name,
  prepare,
  peer,
  agree: pairMetricValues,
  target,
});
const createShapeCase = (name: string, shape: BinaryShape) =>
  createReportCase(
    `binary report, ${name}, 100,000 rows`,
    prepareArrays((random) => drawBinaryScores(random, 1e5, shape), {}),
    { ratio: 2 },
  );
const withColumn =
  (n: number, name: string, drawValue: (random: Random) => number): Draw =>
  (random) => ({
    ...drawBinaryScores(random, n, { digits: 6 }),
    [name]: Float64Array.from({ length: n }, () => drawValue(random)),
  });

const FEATURES = Array.from({ length: 10 }, (_, feature) => `x${feature}`);

export default [
  ...createPercentileAndBcaCases('roc_auc', 10_000, 500),
  ...createPercentileAndBcaCases('roc_auc', 100_000, 1500),
  ...createPercentileAndBcaCases('f1', 100_000, 1000),
  createReportCase(
    'binary report, 100 rows',
    prepareArrays((random) => drawBinaryScores(random, 100), {}),
    { msOverHealth: 2 },
  ),
  createReportCase(
    'binary report, 10,000 rows',
    prepareArrays((random) => drawBinaryScores(random, 1e4), {}),
    { ratio: 2 },
  ),
  createReportCase(
    'binary report, no intervals, 100,000 rows',
    prepareArrays((random) => drawBinaryScores(random, 1e5), { ci: 'none' }),
    { ratio: 3 },
  ),
  createReportCase(
    'binary report, 100,000 rows',
    prepareArrays((random) => drawBinaryScores(random, 1e5), {}),
    { ratio: 2 },
  ),
  createShapeCase('1% positive', { positives: 0.01 }),
  createShapeCase('heavy ties', { digits: 2 }),
  createShapeCase('sorted', { sorted: true }),
  createReportCase(
    'binary report, weighted, 100,000 rows',
    prepareArrays(
      withColumn(1e5, 'weight', (random) => (1 + random.below(300)) / 100),
      { sample_weight: 'weight' },
    ),
    { ratio: 2 },
  ),
  createReportCase(
    'binary report, 25,000 groups, 100,000 rows',
    prepareArrays(
      withColumn(1e5, 'user', (random) => random.below(25_000)),
      { group: 'user' },
    ),
    { ratio: 2 },
  ),
  createReportCase(
    'binary report, 200 slices, 100,000 rows',
    prepareArrays(
      withColumn(1e5, 'region', (random) => random.below(200)),
      { by: 'region' },
    ),
    { ratio: 2 },
    {
      ...binaryReport,
      run: '[report(y_true[region == r], y_score[region == r]) for r in range(200)]\nreport(y_true, y_score)',
    },
  ),
  createReportCase(
    'binary report with curves, 100,000 rows',
    prepareArrays((random) => drawBinaryScores(random, 1e5), { curves: true }),
    { ratio: 2 },
  ),
  createReportCase(
    'binary report, 1,000,000 rows of CSV',
    prepareCsv((random) => drawBinaryScores(random, 1e6), {}),
    { ratio: 2, ms: 3000, peakMb: 96 },
    withCsvInput(binaryReport),
  ),
  createReportCase(
    '100 classes, 10,000 rows',
    prepareArrays((random) => drawLabels(random, 1e4, 100), {}),
    { ratio: 2 },
    multiclassReport,
  ),
  createReportCase(
    '100 classes, 1,000,000 rows of CSV',
    prepareCsv((random) => drawLabels(random, 1e6, 100), {}),
    { ratio: 2, peakMb: 96 },
    withCsvInput(multiclassReport),
  ),
  {
    // The worst case for Dunn's index: overlapping clusters let it prune the fewest pairs.
    name: 'dunn, overlapping clusters, 10,000 rows',
    prepare: prepareArrays(
      (random) => ({ ...drawClusteredPoints(random, 1e4, 1, 10), y_pred: drawLabels(random, 1e4, 8).y_true }),
      {
        task: 'clustering',
        metrics: ['dunn'],
        features: FEATURES,
      },
    ),
    peer: {
      name: 'SciPy',
      setup: `from scipy.spatial.distance import cdist, pdist\ny, p = np.column_stack([${FEATURES}]), y_pred`,
      run: DUNN_IN_SCIPY,
    },
    agree: ({ metrics }: Report, expected: number) => [[metrics.dunn.value, expected]],
    target: { ratio: 2 },
  },
  {
    name: 'regression report, 100 rows',
    prepare: prepareArrays((random) => drawRegression(random, 100), { task: 'regression' }),
    target: { msOverHealth: 2 },
  },
  {
    name: 'regression report, 1,000,000 rows of CSV',
    prepare: prepareCsv((random) => drawRegression(random, 1e6), { task: 'regression' }),
    target: { ms: 3000, peakMb: 96 },
  },
] satisfies Case[];
