import type { Random } from '../../src/math/random.ts';
import { type Case, type Columns, formatCount, formatCsv, type Peer, type Target, withQuery } from '../lib/case.ts';

const drawNormals = (random: Random, n: number) =>
  Float64Array.from({ length: n }, () => Number(random.normal().toFixed(6)));

const createPandasPeer = (name: string, run: string): Peer => ({
  name,
  setup: 'import pandas as pd\nfrom scipy import stats',
  run: `d = pd.read_csv(io.BytesIO(body))\n${run}`,
});

const getTarget = (n: number): Target =>
  n === 100 ? { msOverHealth: 2 } : { ratio: 2, ...(n > 1e4 && { peakMb: 128 }) };

const prepareCheck =
  (check: string, draw: (random: Random) => Columns, parameters: Record<string, unknown>): Case['prepare'] =>
  ({ random }) => ({ path: withQuery(`/v1/checks/${check}`, parameters), body: formatCsv(draw(random)) });

const createConsistencyCase = (n: number): Case => ({
  name: `consistency, joined on ids, ${formatCount(n)} rows`,
  prepare: prepareCheck(
    'consistency',
    (random) => {
      const offline = drawNormals(random, n);
      const order = [...offline.keys()];
      random.shuffle(order);
      const online = order.map((row) => offline[row] + (random.uniform() < 0.01 ? 1 : 0));
      return { sent_for: order.map((_, row) => `u${row}`), offline, served_for: order.map((row) => `u${row}`), online };
    },
    { reference: 'offline', reference_id: 'sent_for', current: 'online', current_id: 'served_for' },
  ),
  peer: createPandasPeer(
    'pandas.read_csv, merge',
    "j = d[['sent_for', 'offline']].merge(d[['served_for', 'online']], left_on='sent_for', right_on='served_for', validate='1:1')\nint((~np.isclose(j.online, j.offline, 1e-6, 1e-9)).sum())",
  ),
  agree: ({ n_mismatched }: { n_mismatched: number }, expected: number) => [[n_mismatched, expected]],
  target: getTarget(n),
});

const createTwoColumnSampler = (n: number) => (random: Random) => ({
  a: drawNormals(random, n),
  b: drawNormals(random, n),
});

const createMetamorphicCase = (n: number): Case => ({
  name: `metamorphic, ${formatCount(n)} rows`,
  prepare: prepareCheck('metamorphic', createTwoColumnSampler(n), {
    relation: 'non_decreasing',
    source: 'a',
    follow_up: 'b',
  }),
  peer: createPandasPeer(
    'pandas.read_csv, nlargest',
    'fall = d.a - d.b\nfall.nlargest(20)\nint((fall > 1e-9 + 1e-6 * d.a.abs()).sum())',
  ),
  agree: ({ n_violations }: { n_violations: number }, expected: number) => [[n_violations, expected]],
  target: getTarget(n),
});

type DriftResult = { results: { p_value: number }[] };
const pairPValues = ({ results }: DriftResult, expected: number): [number, number][] => [
  [results[0].p_value, expected],
];

const createDriftCase = (n: number): Case => ({
  name: `drift, ${formatCount(n)} rows a side`,
  prepare: prepareCheck('drift', createTwoColumnSampler(n), { reference: 'a', current: 'b' }),
  peer: createPandasPeer(
    'pandas.read_csv, scipy',
    'stats.wasserstein_distance(d.a, d.b)\nstats.ks_2samp(d.a, d.b).pvalue',
  ),
  agree: pairPValues,
  tolerance: 1e-3,
  target: getTarget(n),
});

const unequalDrift: Case = {
  name: 'drift, 10,000 and 7,001 rows',
  prepare({ random }) {
    const columns = {
      reference: drawNormals(random, 1e4),
      current: drawNormals(random, 7001).map((value) => value + 0.125),
    };
    return { path: '/v1/checks/drift', parameters: columns, columns };
  },
  peer: {
    name: 'scipy',
    setup: 'from scipy import stats',
    run: 'stats.wasserstein_distance(reference, current)\nstats.ks_2samp(reference, current).pvalue',
  },
  agree: pairPValues,
  target: { ratio: 2 },
};

const createPerturbCase = (n: number): Case => ({
  name: `perturb, ${formatCount(n)} rows of 4 columns`,
  prepare: prepareCheck(
    'perturb',
    (random) => ({
      ...createTwoColumnSampler(n)(random),
      c: drawNormals(random, n),
      id: Array.from({ length: n }, (_, row) => `u${row}`),
    }),
    { perturbations: [{ type: 'noise', columns: ['a'] }] },
  ),
  peer: createPandasPeer(
    'pandas.read_csv, to_json',
    "d['a'] += np.random.normal(0, 0.1 * d.a.std(), len(d))\nlen(d.to_json(orient='records', double_precision=15))",
  ),
  target: getTarget(n),
});

export default [
  ...[100, 10_000, 500_000].map(createConsistencyCase),
  ...[100, 10_000, 1_000_000].map(createMetamorphicCase),
  ...[100, 10_000, 1_000_000].map(createDriftCase),
  unequalDrift,
  ...[100, 10_000, 75_000].map(createPerturbCase),
] satisfies Case[];
