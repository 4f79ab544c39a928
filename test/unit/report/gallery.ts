// One request for every kind of report, with the titles that its page must show.

import { readFileSync } from 'node:fs';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';
import { Random } from '../../../src/math/random.ts';
import { createArray } from '../../support/values.ts';

function readExampleTable(name) {
  const [header, ...lines] = readFileSync(resolveFromRoot(`examples/${name}.csv`), 'utf8')
    .trim()
    .split('\n');
  const rows = lines.map((line) => line.split(','));
  return Object.fromEntries(header.split(',').map((column, j) => [column, rows.map((row) => row[j])]));
}

const random = new Random(1);
const [cancer, wine, checkout] = ['breast-cancer', 'wine', 'checkout'].map(readExampleTable);
const classify = { task: 'classification', data: cancer };
const wines = {
  task: 'classification',
  data: wine,
  y_true: 'cultivar',
  features: ['alcohol', 'malic_acid', 'ash', 'hue'],
};
const proline = { task: 'regression', data: wine, y_true: 'proline', features: ['alcohol'] };

const prices = createArray(900, () => 250_000 * Math.exp(0.4 * random.normal()));
const animals = ['cat', 'dog', 'golden hamster', '兔子'];
const trueClasses = createArray(400, (i) => i % 4);
const classProbabilities = trueClasses.map((truth) => {
  const odds = animals.map((_, k) => Math.exp(random.normal() + 1.6 * Number(k === truth)));
  return odds.map((item) => item / odds.reduce((a, b) => a + b));
});

/**
 * Names that need escaping: markup, a formula, a terminal escape sequence, an Object.prototype key, right-to-left or
 * very long text.
 */
export const UNSAFE_NAMES = [
  '<img src=x onerror=alert(1)>',
  '</svg><script>alert(1)</script>',
  '" onmouseover="alert(1)',
  "=cmd|'/c calc'!A1",
  '\u001b[2Jwiped',
  '__proto__',
  'constructor',
  '\u202eשלום $x$ &amp;',
  'long'.repeat(24),
];
const unsafeLabels = createArray(90, (i) => UNSAFE_NAMES[i % UNSAFE_NAMES.length]);

export const gallery = {
  binary: [
    '/v1/metrics',
    {
      ...classify,
      curves: true,
      by: 'size',
      fold: 'fold',
      gates: [
        { metric: 'roc_auc', min: 0.95 },
        { metric: 'recall', min: 0.9 },
      ],
    },
    ['Confusion matrix', 'ROC', 'Precision and recall', 'Calibration', 'Gains', 'Slices', 'Folds'],
  ],
  multiclass: [
    '/v1/metrics',
    {
      task: 'classification',
      classes: animals,
      y_true: trueClasses.map((k) => animals[k]),
      y_score: classProbabilities,
      curves: true,
    },
    ['Confusion matrix', 'ROC'],
  ],
  regression: [
    '/v1/metrics',
    {
      task: 'regression',
      y_true: prices,
      y_pred: prices.map((price, i) => price * (1 + (0.05 + i / 5000) * random.normal())),
      by: prices.map((_, i) => new Date(Date.UTC(2026, 0, 5) + i * 0.14 * 86_400_000).toISOString()),
      period: 'week',
      metrics: ['rmse', 'mae', 'r2', 'max_error'],
      curves: true,
    },
    ['Residuals', 'Over time'],
  ],
  bootstrap: ['/v1/bootstrap', { data: wine, x: 'proline', statistic: 'median' }, ['Estimate']],
  splits: ['/v1/splits', { n: 100 }, ['Splits']],
  'cross-validate': [
    '/v1/cross-validate',
    {
      ...wines,
      metrics: ['accuracy'],
      models: [
        { type: 'tree', max_depth: [1, 2, 4, null] },
        { type: 'logistic', C: [0.001, 0.01, 0.1, 10] },
      ],
    },
    ['Held-out scores', 'Capacity curves', 'Differences'],
  ],
  'learning-curve': [
    '/v1/learning-curve',
    { ...wines, metrics: ['accuracy'], models: ['logistic', 'tree'] },
    ['Learning curves'],
  ],
  'bias-variance': [
    '/v1/bias-variance',
    { ...proline, models: [{ type: 'tree', max_depth: [1, 3, 9] }] },
    ['Expected loss'],
  ],
  compare: [
    '/v1/compare',
    {
      ...classify,
      models: ['y_score_bayes', 'y_score'],
      columns_are: 'y_score',
      metrics: ['roc_auc', 'accuracy', 'log_loss'],
      by: 'size',
    },
    ['Differences', 'Each model', 'Slices'],
  ],
  friedman: [
    '/v1/compare/scores',
    {
      test: 'friedman',
      models: ['boosting', 'random forest', 'svm', 'knn', 'naive bayes'].map((name, k) => ({
        name,
        scores: createArray(18, () => 0.9 - 0.012 * k + 0.015 * random.normal()),
      })),
    },
    ['Critical difference'],
  ],
  battles: [
    '/v1/compare/battles',
    {
      a: ['small', 'small', 'medium', 'medium', 'small', 'small', 'tuned', 'tuned', 'newcomer'],
      b: ['medium', 'medium', 'large', 'large', 'large', 'large', 'medium', 'medium', 'small'],
      winner: [...'ababababa'],
      count: [30, 58, 41, 59, 22, 78, 12, 9, 7],
    },
    ['Leaderboard'],
  ],
  binomial: ['/v1/compare/binomial', { successes: 21, n: 100, p: 0.3, alternative: 'less' }, ['Rate']],
  consistency: [
    '/v1/checks/consistency',
    { reference: prices.slice(0, 50), current: prices.slice(0, 50).map((price, i) => price + Number(i % 20 === 3)) },
    ['Failed', 'Worst'],
  ],
  drift: [
    '/v1/checks/drift',
    {
      reference: { age: createArray(500, () => random.normal()), price: prices.slice(0, 500) },
      current: { age: createArray(500, () => 0.6 + random.normal()), price: prices.slice(400) },
    },
    ['Population stability index'],
  ],
  perturb: ['/v1/checks/perturb', { data: wine, perturbations: [{ type: 'noise', columns: ['ash'] }] }, ['Rows']],
  'ab readout': [
    '/v1/ab/analyze',
    { data: checkout, metrics: ['converted', { column: 'revenue', better: 'higher', guardrail: 0.05 }], by: 'device' },
    ['Lift', 'Segments'],
  ],
  'ab timeline': [
    '/v1/ab/analyze',
    {
      cumulative: true,
      summaries: [1, 2, 3, 4].flatMap((day) =>
        ['A', 'B', 'C'].map((variant, k) => ({
          variant,
          time: `2026-03-0${day}`,
          n: 2000 * day,
          successes: 200 * day + 40 * k,
        })),
      ),
    },
    ['Lift over A', 'Lift over time'],
  ],
  'ab plan': [
    '/v1/ab/plan',
    { type: 'proportion', baseline: 0.042, relative_mde: 0.1, daily_units: 6000 },
    ['Power curve'],
  ],
  'hostile variants': [
    '/v1/ab/analyze',
    {
      control: UNSAFE_NAMES[0],
      summaries: UNSAFE_NAMES.map((variant, k) => ({ variant, metric: '__proto__', n: 5000, successes: 500 + 20 * k })),
    },
    ['Lift'],
  ],
  'hostile labels': [
    '/v1/metrics',
    {
      task: 'classification',
      y_true: unsafeLabels,
      y_pred: unsafeLabels.toSorted(),
      by: unsafeLabels,
      metrics: ['accuracy'],
    },
    ['Confusion matrix', 'Slices'],
  ],
  'hostile models': [
    '/v1/compare/scores',
    {
      test: 'friedman',
      models: UNSAFE_NAMES.map((name, k) => ({ name, scores: createArray(12, () => k / 3 + random.normal()) })),
    },
    ['Critical difference'],
  ],
};
