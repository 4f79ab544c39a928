// A/B readouts against pandas and scipy, plans against statsmodels, and assignment against the same hash in Python.
import type { Random } from '../../src/math/random.ts';
import { type Case, formatCount, formatCsv, type Target, withQuery } from '../lib/case.ts';

const ANALYZE = '/v1/ab/analyze';
type Readout = { results: { p_value: number; diff: number }[] };
const setup = 'import pandas as pd\nfrom scipy import stats';

/** About 24 bytes a row. */
function drawUserRows(random: Random, rows: number, units = rows) {
  const user = Int32Array.from({ length: rows }, (_, row) => 1_000_000 + (row < units ? row : random.below(units)));
  const drawAmount = () => Math.round(100 * Math.exp(3.5 + random.normal())) / 100;
  return {
    user,
    variant: Array.from(user, (id) => (id % 2 === 0 ? 'A' : 'B')),
    converted: user.map(() => Number(random.uniform() < 0.1)),
    revenue: Float64Array.from(user, drawAmount),
    before: Float64Array.from(user, () => Math.round(10 * drawAmount()) / 10),
  };
}

const buildWelchCode = (frame: string, column: string) => `
g = ${frame}.groupby("variant")["${column}"].agg(["mean", "std", "count"])
stats.ttest_ind_from_stats(*g.loc["B"], *g.loc["A"], equal_var=False).pvalue`;

interface Job {
  name: string;
  parameters: Record<string, unknown>;
  columns: string[];
  python: string;
  /** The field of the first result that is compared with the peer's value. */
  key?: 'p_value' | 'diff';
  rowsPerUnit?: number;
  sizes: [rows: number, target?: Target][];
}

const jobs: Job[] = [
  {
    name: 'a mean and a proportion',
    parameters: { metrics: ['revenue', 'converted'] },
    columns: ['variant', 'converted', 'revenue'],
    python: `c = d.groupby("variant").converted.agg(["sum", "count"])
stats.chi2_contingency([c["sum"], c["count"] - c["sum"]], correction=False)${buildWelchCode('d', 'revenue')}`,
    sizes: [
      [100, { msOverHealth: 2 }],
      [10_000, { ratio: 2 }],
      [4_000_000, { ratio: 1, peakMb: 48 }],
    ],
  },
  {
    name: 'CUPED',
    parameters: { metrics: [{ column: 'revenue', covariate: 'before' }] },
    columns: ['variant', 'revenue', 'before'],
    python: `d["y"] = d.revenue - d.revenue.cov(d.before) / d.before.var() * (d.before - d.before.mean())${buildWelchCode('d', 'y')}`,
    sizes: [
      [10_000, { ratio: 2 }],
      [1_000_000, { ratio: 1 }],
    ],
  },
  {
    name: 'per unit',
    parameters: { unit: 'user', metrics: [{ column: 'revenue', per: 'unit' }] },
    columns: ['user', 'variant', 'revenue'],
    python: `u = d.groupby(["variant", "user"], observed=True).revenue.sum().reset_index()${buildWelchCode('u', 'revenue')}`,
    rowsPerUnit: 3,
    sizes: [
      [10_000, { ratio: 2 }],
      [1_500_000, { ratio: 1, peakMb: 96 }],
    ],
  },
  {
    name: 'winsorised',
    parameters: { metrics: [{ column: 'revenue', winsorize: 0.99 }] },
    columns: ['variant', 'revenue'],
    python: `d["y"] = d.revenue.clip(upper=d.revenue.quantile(0.99))${buildWelchCode('d', 'y')}`,
    sizes: [
      [10_000, { ratio: 2 }],
      [1_000_000, { ratio: 1, peakMb: 96 }],
    ],
  },
  {
    name: '95th percentile',
    parameters: { metrics: [{ column: 'revenue', quantile: 0.95 }] },
    columns: ['variant', 'revenue'],
    python: 'd.groupby("variant").revenue.quantile(0.95).diff().iloc[1]',
    key: 'diff',
    sizes: [
      [10_000, { ratio: 2 }],
      [1_000_000, { ratio: 1, peakMb: 96 }],
    ],
  },
];

const readouts = jobs.flatMap(({ name, parameters, columns, python, key = 'p_value', rowsPerUnit = 1, sizes }) =>
  sizes.map(
    ([rows, target]): Case => ({
      name: `readout, ${name}, ${formatCount(rows)} rows of CSV`,
      prepare: ({ random }) => ({
        path: withQuery(ANALYZE, parameters),
        body: formatCsv(drawUserRows(random, rows, Math.ceil(rows / rowsPerUnit))),
      }),
      peer: {
        name: 'pandas and scipy',
        setup,
        run: `d = pd.read_csv(io.BytesIO(body), usecols=${JSON.stringify(columns)}, dtype={"variant": "category"})\n${python}`,
      },
      agree: ({ results }: Readout, expected: number) => [[results[0][key], expected]],
      target,
    }),
  ),
);

// Below 400 units the default is an exact test, unlike the peer's.
const summaries = [250, 1e4, 9e6, 1e9].map((n): Case => {
  const successes = [Math.round(0.1 * n), Math.round(0.1 * n + 0.5 * Math.sqrt(n))];
  return {
    name: `readout, summaries of ${formatCount(2 * n)} units`,
    prepare: () => ({
      path: ANALYZE,
      body: { summaries: successes.map((item, variant) => ({ variant, n, successes: item })) },
    }),
    // At n = 1e9 statsmodels' score intervals do not converge, so its default method is timed.
    peer: {
      name: 'statsmodels',
      setup: 'from statsmodels.stats import proportion as p',
      run: `table = (${successes[1]}, ${n}, ${successes[0]}, ${n})
for compare in ("diff", "ratio"): p.confint_proportions_2indep(*table, method="${n < 1e9 ? 'score' : ''}" or None, compare=compare, correction=False)
p.proportions_ztest(table[::2], table[1::2])[1]`,
    },
    agree: ({ results }: Readout, expected: number) => [[results[0].p_value, expected]],
    target: { msOverHealth: 2 },
  };
});

const plan: Case = {
  name: 'plan, the size for a mean, with its curve',
  prepare: () => ({ path: '/v1/ab/plan', body: { type: 'mean', sd: 1, mde: 0.05 } }),
  peer: {
    name: 'statsmodels',
    setup: 'from statsmodels.stats.power import TTestIndPower',
    run: 'n = np.ceil(TTestIndPower().solve_power(0.05, alpha=0.05, power=0.8))\nTTestIndPower().power(0.05, n * np.arange(1, 21) / 10, 0.05)\nn',
  },
  agree: (response: { n_per_variant: number }, expected: number) => [[response.n_per_variant, expected]],
  target: { msOverHealth: 2 },
};

const assignments = [100, 10_000, 200_000].map(
  (n): Case => ({
    name: `assign, ${formatCount(n)} units`,
    prepare({ random }) {
      const units = Array.from({ length: n }, () => `user-${random.below(1e9)}`);
      return {
        path: '/v1/ab/assign',
        parameters: { salt: 'checkout', units, variants: ['A', 'B'] },
        columns: { units },
      };
    },
    peer: {
      name: 'the same hash in Python',
      setup: `def fnv(text):
    state = 0x811C9DC5
    for character in text: state = (state ^ ord(character)) * 0x01000193 & 0xFFFFFFFF
    return state
ids = [str(unit) for unit in units[:10000]]`,
      run: '[fnv(str(fnv("checkout" + unit))) % 10000 / 10000 for unit in ids][0]',
      scale: Math.max(1, n / 10_000),
    },
    agree: (response: { assignments: { bucket: number }[] }, expected: number) => [
      [response.assignments[0].bucket, expected],
    ],
    target: n === 100 ? { msOverHealth: 2 } : { ratio: 2, peakMb: 96 },
  }),
);

export default [...readouts, ...summaries, plan, ...assignments] satisfies Case[];
