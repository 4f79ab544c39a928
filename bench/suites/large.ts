// Files far above the request limits, timed as a whole command-line process. The peer's start-up is excluded.
import { existsSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { type Case, formatCount } from '../lib/case.ts';
import { buildCommand, getTempPath } from '../lib/command.ts';

const NORMAL = 'sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())';

/** Writes the rows of `query` to the file on first use. */
const prepareFileCommand =
  (name: string, query: string, args: string): Case['prepare'] =>
  async () => {
    buildCommand();
    if (!existsSync(getTempPath(name))) {
      const instance = await DuckDBInstance.create();
      await (await instance.connect()).run(
        `SET preserve_insertion_order = false; COPY (${query}) TO '${getTempPath(name)}'`,
      );
      instance.closeSync();
    }
    return { path: '', command: [...args.split(' '), getTempPath(name)] };
  };

const buildPredictionsQuery = (n: number) =>
  `SELECT y_true, 1 / (1 + exp(2 - 2.25 * y_true - 1.5 * ${NORMAL})) AS y_score FROM (SELECT (random() < 0.3)::INT AS y_true FROM range(${n}))`;

function createReportCase(n: number, format: 'parquet' | 'csv', hasPeer: boolean): Case {
  const name = `predictions-${n}.${format}`;
  const run = `d = pd.read_${format}('${getTempPath(name)}')
y, s, p = d.y_true.to_numpy(), d.y_score.to_numpy(), (d.y_score >= 0.5).to_numpy(int)
m.classification_report(y, p), m.average_precision_score(y, s), m.log_loss(y, s)
m.roc_auc_score(y, s)`;
  return {
    name: `classification report, ${formatCount(n)} rows of ${format}`,
    prepare: prepareFileCommand(name, buildPredictionsQuery(n), 'metrics --task classification'),
    peer: hasPeer
      ? {
          name: 'pandas, scikit-learn',
          setup: 'import pandas as pd\nfrom sklearn import metrics as m',
          run,
          once: true,
        }
      : undefined,
    agree: ({ metrics }: { metrics: { roc_auc: { value: number } } }, expected: number) => [
      [metrics.roc_auc.value, expected],
    ],
    tolerance: 1e-5,
    target: { ...(hasPeer && { ratio: 10 }), peakMb: 1000 },
  };
}

const USERS = `SELECT range AS user, CASE WHEN random() < 0.5 THEN 'control' ELSE 'new' END AS variant, converted, round(converted * exp(3 + ${NORMAL}), 2) AS revenue
FROM (SELECT range, (random() < 0.1)::INT AS converted FROM range(20000000))`;

const readout: Case = {
  name: 'A/B readout, 20,000,000 rows of csv',
  prepare: prepareFileCommand('users.csv', USERS, 'ab analyze --metrics revenue,converted'),
  peer: {
    name: 'pandas, SciPy',
    setup: 'import pandas as pd\nfrom scipy import stats',
    run: `d = pd.read_csv('${getTempPath('users.csv')}', usecols=['variant', 'converted', 'revenue'], dtype={'variant': 'category'})
s = d.groupby('variant').agg(['mean', 'std', 'count'])
[stats.ttest_ind_from_stats(*s[name].iloc[1], *s[name].iloc[0], equal_var=False).pvalue for name in ('revenue', 'converted')][0]`,
  },
  agree: ({ results }: { results: { p_value: number }[] }, expected: number) => [[results[0].p_value, expected]],
  tolerance: 1e-4,
  target: { ratio: 2, peakMb: 1000 },
};

const CLASSES = Array.from({ length: 1000 }, (_, code) => code);
const LOGITS = `SELECT y_true, ${CLASSES.map((code) => `(random() + 0.9 * (y_true = ${code})::INT)::FLOAT AS p_${code}`)} FROM (SELECT range % 1000 AS y_true FROM range(50000))`;

const imageNet: Case = {
  name: '50,000 rows of 1,000 class scores in parquet',
  prepare: prepareFileCommand(
    'logits.parquet',
    LOGITS,
    `metrics --task classification --k 5 --metrics accuracy,top_k_accuracy,f1_macro --y-score ${CLASSES.map((code) => `p_${code}`)}`,
  ),
  peer: {
    name: 'pandas, scikit-learn',
    setup: 'import pandas as pd\nfrom sklearn import metrics as m',
    run: `d = pd.read_parquet('${getTempPath('logits.parquet')}')
y, s = d.y_true.to_numpy(), d.iloc[:, 1:].to_numpy()
m.accuracy_score(y, s.argmax(1)), m.f1_score(y, s.argmax(1), average='macro')
m.top_k_accuracy_score(y, s, k=5)`,
  },
  agree: ({ metrics }: { metrics: { top_k_accuracy: { value: number } } }, expected: number) => [
    [metrics.top_k_accuracy.value, expected],
  ],
  target: { ratio: 2, peakMb: 1000 },
};

export default [
  createReportCase(2e7, 'parquet', true),
  createReportCase(2e7, 'csv', true),
  readout,
  imageNet,
  createReportCase(2e8, 'parquet', false),
];
