import { type Case, formatCount } from '../lib/case.ts';
import { drawRegression } from '../lib/predictions.ts';

const REPLICATES = 2000;

/** Vectorized, which is SciPy's fastest mode. */
const statistics = {
  mean: '(x,), np.mean',
  median: '(x,), np.median',
  sd: '(x,), lambda x, axis: x.std(axis, ddof=1)',
  ratio: '(x, y), lambda x, y, axis: x.sum(axis) / y.sum(axis)',
  pearson: '(x, y), lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic',
  spearman:
    '(x, y), lambda x, y, axis: stats.pearsonr(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis=axis).statistic',
};

export default Object.entries(statistics).flatMap(([statistic, call]) =>
  [100, 10_000, 300_000].map((n): Case => {
    // Both default to BCa. SciPy's needs one pass per row, so it uses the cheaper percentile method on large samples.
    const [method, replicates] = n > 100 ? ['percentile', n > 10_000 ? 10 : 100] : ['bca', REPLICATES];
    return {
      name: `${statistic}, bca, ${formatCount(n)} rows`,
      prepare({ random }) {
        const { y_true: x, y_pred: y } = drawRegression(random, n);
        return {
          path: '/v1/bootstrap',
          parameters: { statistic, x, ...(call.startsWith('(x, y)') && { y }) },
          columns: { x, y },
        };
      },
      peer: {
        name: `scipy.stats.bootstrap, ${method}`,
        setup: `from scipy import stats\ndata, statistic = ${call}\nvalue = statistic(*data, axis=-1)`,
        run: `stats.bootstrap(data, statistic, paired=len(data) > 1, method='${method}', n_resamples=${replicates})\nvalue`,
        scale: replicates < REPLICATES ? REPLICATES / replicates : undefined,
      },
      agree: ({ value }: { value: number }, expected: number) => [[value, expected]],
      target: n > 100 ? { ratio: 5 } : { msOverHealth: 2 },
    };
  }),
) satisfies Case[];
