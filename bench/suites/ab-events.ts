// An A/B readout from exposure and event files, against the same join and windows in pandas.
import type { Random } from '../../src/math/random.ts';
import { type Case, formatCount, formatCsv, type Target } from '../lib/case.ts';

const BOUNDARY = 'holdout-bench';
const [START, DAY] = [Date.UTC(2026, 2, 2), 86_400_000];
const WEEK = { where: { event: 'order' }, window_days: 7 };
const metrics = [
  { name: 'revenue', ...WEEK, column: 'amount', covariate_days: 7 },
  { name: 'bought', ...WEEK, aggregate: 'any' },
];

const formatTimestamp = (days: number) => new Date(START + days * DAY).toISOString().slice(0, 19).replace('T', ' ');
const formatUserId = (user: number) => `u${1_000_000 + user}`;

function buildMultipartBody(random: Random, users: number, events: number): string {
  const ids = Array.from({ length: users }, (_, user) => user);
  const kinds = Array.from({ length: events }, () => (random.uniform() < 0.2 ? 'order' : 'view'));
  const files = {
    exposures: formatCsv({
      user: ids.map(formatUserId),
      variant: ids.map((id) => 'AB'[id % 2]),
      time: ids.map(() => formatTimestamp(14 * random.uniform())),
    }),
    events: formatCsv({
      user: kinds.map(() => formatUserId(random.below(users))),
      time: kinds.map(() => formatTimestamp(26 * random.uniform() - 7)),
      event: kinds,
      amount: kinds.map((kind) => (kind === 'order' ? Math.exp(3.5 + random.normal()).toFixed(2) : '')),
    }),
  };
  const formatPart = (disposition: string, text: string) =>
    `--${BOUNDARY}\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${text}\r\n`;
  const parts = Object.entries(files).map(([name, text]) => formatPart(`name="${name}"; filename="${name}.csv"`, text));
  return `${formatPart('name="metrics"', JSON.stringify(metrics))}${parts.join('')}--${BOUNDARY}--\r\n`;
}

const peer = {
  name: 'pandas and scipy',
  setup: `import pandas as pd
from scipy import stats
files = [part.split(b"\\r\\n\\r\\n", 1)[1][:-2] for part in body.split(b"--${BOUNDARY}")[2:4]]
week = pd.to_timedelta(7, unit="D")`,
  run: `x, e = (pd.read_csv(io.BytesIO(file), parse_dates=["time"], dtype={"variant": "category", "event": "category"}) for file in files)
as_of = max(x.time.max(), e.time.max())
u = x.sort_values("time").drop_duplicates("user").set_index("user")
u = u[u.time + week <= as_of]
o = e[e.event == "order"].join(u.time.rename("entry"), on="user", how="inner")
age = o.time - o.entry
after = o[(age >= week * 0) & (age < week)].groupby("user").amount
u = u.assign(y=after.sum(), bought=after.size() > 0, x=o[(age >= -week) & (age < week * 0)].groupby("user").amount.sum())
u = u.fillna({"y": 0, "x": 0, "bought": False})
c = u.bought.astype(int).groupby(u.variant).agg(["sum", "count"])
stats.chi2_contingency([c["sum"], c["count"] - c["sum"]], correction=False)
g = (u.y - u.y.cov(u.x) / u.x.var() * u.x).groupby(u.variant).agg(["mean", "std", "count"])
stats.ttest_ind_from_stats(*g.loc["B"], *g.loc["A"], equal_var=False)
g["mean"].diff().iloc[1]`,
};

const sizes: [users: number, events: number, target: Target][] = [
  [3_000, 20_000, { ratio: 1 }],
  [300_000, 2_000_000, { ratio: 1, liveMb: 96 }],
];

export default sizes.map(
  ([users, events, target]): Case => ({
    name: `readout, ${formatCount(users)} users and ${formatCount(events)} events in two CSV files`,
    prepare: ({ random }) => ({
      path: '/v1/ab/analyze',
      body: buildMultipartBody(random, users, events),
      type: `multipart/form-data; boundary=${BOUNDARY}`,
    }),
    peer,
    agree: ({ results }: { results: { diff: number }[] }, expected: number) => [[results[0].diff, expected]],
    target,
  }),
);
