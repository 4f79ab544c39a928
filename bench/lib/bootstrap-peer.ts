import type { Peer } from './case.ts';

const REPLICATES = 2000;

/**
 * A peer that runs `scipy.stats.bootstrap` on `statistic`, a Python function of `columns`. It is timed on `replicates`
 * replicates and extrapolated. Its value is the point estimate.
 */
export function createBootstrapPeer(
  name: string,
  statistic: string,
  columns: string[],
  replicates: number,
  setup = '',
): Peer {
  const data = `(${columns.join(', ')},)`;
  return {
    name: `scipy.stats.bootstrap, ${name}`,
    setup: `from scipy import stats\nfrom sklearn import metrics as m\n${setup}\nstatistic = ${statistic}\nvalue = float(statistic(*${data}))`,
    run: `stats.bootstrap(${data}, statistic, paired=True, vectorized=False, method='percentile', n_resamples=${replicates}, batch=1)\nvalue`,
    scale: REPLICATES / replicates,
  };
}
