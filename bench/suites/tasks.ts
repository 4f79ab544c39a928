// Multilabel, forecasts and survival through the library, with intervals, against peers without them.
import type { Random } from '../../src/math/random.ts';
import { type Case, formatCount } from '../lib/case.ts';

type Values = { metrics: Record<string, { value: number }> };

const pairMetricValues = ({ metrics }: Values, expected: Record<string, number>) =>
  Object.entries(expected).map(([name, value]): [number, number] => [metrics[name].value, value]);
const createColumn = (n: number, valueAt: (row: number) => number) =>
  Float64Array.from({ length: n }, (_, row) => valueAt(row));
const LABELS = [...'abcde'];

function drawLabelColumns(random: Random, n: number) {
  const truth = LABELS.map((_, label) => createColumn(n, () => +(random.uniform() < 0.1 + 0.08 * label)));
  const scores = truth.map((flags) => flags.map((flag) => 0.3 * flag + 0.7 * random.uniform()));
  return Object.fromEntries(
    LABELS.flatMap((name, i) => [
      [`is_${name}`, truth[i]],
      [`p_${name}`, scores[i]],
    ]),
  );
}

const createMultilabelCase = (n: number): Case => ({
  name: `multilabel, 5 labels, ${formatCount(n)} rows`,
  prepare({ random }) {
    const columns = drawLabelColumns(random, n);
    const [y_true, y_score] = ['is', 'p'].map((prefix) => LABELS.map((name) => `${prefix}_${name}`));
    return { path: '/v1/metrics', parameters: { task: 'multilabel', data: columns, y_true, y_score }, columns };
  },
  peer: {
    name: 'scikit-learn',
    setup: `from sklearn import metrics as m\ny = np.column_stack([${LABELS.map((name) => `is_${name}`)}]).astype(int)\ns = np.column_stack([${LABELS.map((name) => `p_${name}`)}])`,
    run: `p = (s >= 0.5).astype(int)
dict(**{f'f1_{a}': m.f1_score(y, p, average=a, zero_division=0) for a in ('micro', 'macro', 'samples')}, hamming_loss=m.hamming_loss(y, p), subset_accuracy=m.accuracy_score(y, p), roc_auc_macro=m.roc_auc_score(y, s), average_precision_macro=m.average_precision_score(y, s))`,
  },
  agree: pairMetricValues,
  target: { ratio: 2 },
});

const DAYS = 100;

const createForecastCase = (n: number): Case => ({
  name: `forecast, series of ${DAYS} days with as much history, ${formatCount(n)} rows`,
  prepare({ random }) {
    const [series, past] = [createColumn(n, (row) => Math.floor(row / DAYS)), createColumn(n, (row) => row % DAYS)];
    const [y_true, before] = [0, 1].map(() => createColumn(n, () => 50 + 5 * random.normal()));
    const data = {
      series,
      time: past.map((day) => day + DAYS),
      y_true,
      y_pred: y_true.map((y) => y + 3 * random.normal()),
    };
    const history = { series, time: past, y_true: before };
    const parameters = {
      task: 'forecast',
      data,
      history,
      season: 7,
      metrics: ['mase', 'rmsse', 'mae', 'rmse', 'wape'],
    };
    return { path: '/v1/metrics', parameters, columns: { ...data, past, before } };
  },
  peer: {
    name: 'utilsforecast',
    setup: `import pandas as pd\nfrom utilsforecast import losses as l
test = pd.DataFrame(dict(unique_id=series.astype(int), ds=time.astype(int), y=y_true, m=y_pred))
train = pd.DataFrame(dict(unique_id=series.astype(int), ds=past.astype(int), y=before))`,
    run: `l.rmse(test, ['m']), l.nd(test, ['m'])
dict(mase=l.mase(test, ['m'], 7, train).m.mean(), rmsse=l.rmsse(test, ['m'], 7, train).m.mean(), mae=l.mae(test, ['m']).m.mean())`,
  },
  agree: pairMetricValues,
  target: { ratio: 2 },
});

const createSurvivalCase = (n: number): Case => ({
  name: `survival, Harrell's C, ${formatCount(n)} rows`,
  prepare({ random }) {
    const y_score = createColumn(n, () => random.normal());
    const times = y_score.map((risk) => -Math.log(1 - random.uniform()) * Math.exp(-risk));
    const duration = times.map((time) => Math.min(time, 3 * random.uniform()));
    const columns = { duration, event: duration.map((time, row) => +(time === times[row])), y_score };
    return { path: '/v1/metrics', parameters: { task: 'survival', ...columns, metrics: ['c_index'] }, columns };
  },
  // scikit-survival is O(n²), so lifelines is the faster peer.
  peer: {
    name: 'lifelines',
    setup: 'from lifelines.utils import concordance_index',
    run: 'dict(c_index=concordance_index(duration, -y_score, event))',
  },
  agree: pairMetricValues,
  target: { ratio: 2 },
});

export default [createMultilabelCase, createForecastCase, createSurvivalCase].flatMap((createCase) =>
  [10_000, 1_000_000].map(createCase),
);
