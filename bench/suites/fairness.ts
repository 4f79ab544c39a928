// Calibration and group disparities through the library with intervals, against peers without intervals.
import { type Case, formatCount } from '../lib/case.ts';
import { drawBinaryScores, drawLabels } from '../lib/predictions.ts';

type Report = { metrics: Record<string, { value: number }>; disparities: { difference: number }[] };

const createCalibrationCase = (n: number): Case => ({
  name: `calibration slope and intercept, ${formatCount(n)} rows`,
  prepare({ random }) {
    const columns = drawBinaryScores(random, n);
    const metrics = ['calibration_slope', 'calibration_intercept'];
    return { path: '/v1/metrics', parameters: { task: 'classification', ...columns, metrics }, columns };
  },
  peer: {
    name: 'statsmodels',
    setup: 'import statsmodels.api as sm\nfrom scipy.special import logit',
    run: `x = logit(y_score)
[sm.Logit(y_true, sm.add_constant(x)).fit(disp=0).params[1], sm.Logit(y_true, np.ones(len(x)), offset=x).fit(disp=0).params[0]]`,
  },
  agree: ({ metrics }: Report, expected: number[]) =>
    Object.values(metrics).map(({ value }, i) => [value, expected[i]]),
  target: { ratio: 2 },
});

const createDisparityCase = (n: number): Case => ({
  name: `disparities of 3 rates over 6 groups, ${formatCount(n)} rows`,
  prepare({ random }) {
    const columns = { ...drawLabels(random, n, 2), by: drawLabels(random, n, 6).y_true };
    const metrics = ['selection_rate', 'false_positive_rate', 'recall'];
    return { path: '/v1/metrics', parameters: { task: 'classification', ...columns, metrics }, columns };
  },
  peer: {
    name: 'pandas and scikit-learn, no intervals',
    setup: `import pandas as pd
from sklearn.metrics import confusion_matrix
def rates(rows):
    (tn, fp), (fn, tp) = confusion_matrix(rows.y, rows.p)
    return (fp + tp) / len(rows), fp / (fp + tn), tp / (tp + fn)`,
    run: "np.ptp([rates(rows) for _, rows in pd.DataFrame({'y': y_true, 'p': y_pred}).groupby(by)], axis=0).tolist()",
  },
  agree: (report: Report, expected: number[]) =>
    report.disparities.map(({ difference }, i) => [difference, expected[i]]),
  target: { ratio: 2 },
});

export default [10_000, 1_000_000].flatMap((n) => [createCalibrationCase(n), createDisparityCase(n)]) satisfies Case[];
