import type { Random } from '../../src/math/random.ts';
import { type Case, type Columns, formatCount } from '../lib/case.ts';

const N = 1_000_000;

/** Each rater's continuous rating of the same items. */
function drawLatentRatings(random: Random, raters: number): Float64Array[] {
  const quality = new Float64Array(N).map(() => random.normal());
  return Array.from({ length: raters }, () => quality.map((z) => z + 0.6 * random.normal()));
}
const toFivePointScale = (values: Float64Array) =>
  Int32Array.from(values, (z) => Math.max(1, Math.min(5, Math.round(3 + z))));

const createCase = (name: string, draw: (random: Random) => Columns, parameters: object, peer: Case['peer']): Case => ({
  name: `${name} with its interval, ${formatCount(N)} rows`,
  prepare({ random }) {
    const columns = draw(random);
    return { path: '/v1/metrics', parameters: { ...parameters, data: columns, metrics: [name] }, columns };
  },
  peer,
  agree: ({ metrics }: { metrics: Record<string, { value: number }> }, expected: number) => [
    [metrics[name].value, expected],
  ],
  target: { ratio: peer?.scale ? 50 : 2 },
});

const toColumns = (names: string[], columns: (Float64Array | Int32Array)[]) =>
  Object.fromEntries(names.map((name, i) => [name, columns[i]]));

export default [
  createCase(
    'kendall',
    (random) => toColumns(['y_true', 'y_pred'], drawLatentRatings(random, 2)),
    { task: 'regression' },
    {
      name: 'SciPy, 2,000 calls',
      setup: 'from scipy.stats import kendalltau',
      run: 'kendalltau(y_true, y_pred).statistic',
      scale: 2000,
    },
  ),
  createCase(
    'kappa_quadratic',
    (random) => toColumns(['y_true', 'y_pred'], drawLatentRatings(random, 2).map(toFivePointScale)),
    { task: 'classification' },
    {
      name: 'scikit-learn, 2,000 calls',
      setup: 'from sklearn.metrics import cohen_kappa_score',
      run: "cohen_kappa_score(y_true, y_pred, weights='quadratic')",
      scale: 2000,
    },
  ),
  createCase(
    'fleiss_kappa',
    (random) => toColumns([...'abc'], drawLatentRatings(random, 3).map(toFivePointScale)),
    { task: 'agreement', raters: [...'abc'] },
    {
      name: 'statsmodels, 2,000 calls',
      setup: 'from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa',
      run: 'fleiss_kappa(aggregate_raters(np.column_stack([a, b, c]))[0])',
      scale: 2000,
    },
  ),
];
