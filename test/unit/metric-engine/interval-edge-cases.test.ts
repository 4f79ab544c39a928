import { describe, expect, test } from 'vitest';
import { measureCoverage } from '../../../scripts/simulations/intervals/coverage.ts';
import { binomial } from '../../../src/math/distributions.ts';
import { postOk } from '../../support/api.ts';
import { createArray } from '../../support/values.ts';

const Z_SQUARED = 3.841458820694124;
const fetchMetrics = async (task, request) => (await postOk('/v1/metrics', { task, ...request })).metrics;
const getWidth = ({ lower, upper }) => upper - lower;

describe('class-dependent weights', () => {
  const confusionRows = { y_true: [0, 0, 1, 1], y_pred: [0, 1, 0, 1] };
  const sample_weight = [50, 50, 1, 1];

  test('a false-positive pseudo-observation has the weight of a negative', async () => {
    const { precision, f1 } = await fetchMetrics('classification', {
      ...confusionRows,
      sample_weight,
      count: [50, 0, 25, 25],
    });
    expect(precision.lower).toBeCloseTo(25 / (25 + 50 * Z_SQUARED), 9);
    expect(f1.lower).toBeCloseTo(50 / (75 + 50 * Z_SQUARED), 9);
  });

  test('they cancel in balanced accuracy, and in its interval', async () => {
    const request = { ...confusionRows, count: [450, 50, 100, 400], metrics: 'balanced_accuracy' };
    const plain = await fetchMetrics('classification', request);
    const weighted = await fetchMetrics('classification', { ...request, sample_weight });
    expect(getWidth(weighted.balanced_accuracy) / getWidth(plain.balanced_accuracy)).toBeCloseTo(1, 1);
  });

  test('intervals keep their coverage when negatives are downsampled 1 in 50', () => {
    function draw(random, rows) {
      const truth = new Int32Array(rows).map(() => random.below(2));
      const score = Float64Array.from(truth, (label) => random.normal() + 2 * label - 2);
      const predicted = Int32Array.from(score, (margin) => +(margin >= 0));
      return {
        sample: { task: 'classification', classes: 2, positive: 1, truth, predicted, score },
        design: { rows, weight: Float64Array.from(truth, (label) => (label ? 1 : 50)) },
      };
    }
    const plan = { sizes: [100], draws: 200, only: /^(precision|f1|average_precision)$/, populationSize: 100_000 };
    const results = measureCoverage({ name: 'thinned', draw }, plan);
    expect(results.map(({ coverage }) => coverage >= 0.93)).toEqual([true, true, true]);
  });
});

describe('hundreds of classes', () => {
  const createPerfectPredictions = (classes) => {
    const labels = createArray(10 * classes, (row) => row % classes);
    return { y_true: labels, y_pred: labels };
  };

  test.each([
    ['classification', 250, 0.997],
    ['classification', 300, 0.997],
    ['clustering', 250, 0.95],
    ['clustering', 300, 0.95],
  ])('a perfect %s of %i classes has narrow intervals of nonzero width', async (task, classes, minLowerBound) => {
    for (const { lower } of Object.values(await fetchMetrics(task, createPerfectPredictions(classes)))) {
      expect(lower).toBeGreaterThan(minLowerBound);
      expect(lower).toBeLessThan(0.9995);
    }
  });

  test('the interval of macro F1 accounts for its bias', () => {
    const classes = 300;
    function draw(random, rows) {
      const truth = new Int32Array(rows).map(() => random.below(classes));
      const predicted = truth.map((code) => (random.uniform() < 0.2 ? random.below(classes) : code));
      return { sample: { task: 'classification', classes, truth, predicted }, design: { rows } };
    }
    const plan = { sizes: [3000], draws: 60, only: /f1_macro/, populationSize: 300_000 };
    expect(measureCoverage({ name: 'many', draw }, plan)[0].coverage).toBeGreaterThan(0.88);
  });
});

describe('rounding error is not treated as variation', () => {
  const y_true = createArray(30, Math.sin);
  const mean = y_true.reduce((all, value) => all + value) / 30;

  test.each([
    ['regression', 'pearson', { y_true, y_pred: y_true.map((value) => value + 0.1) }],
    ['regression', 'explained_variance', { y_true, y_pred: y_true.map(() => mean) }],
    ['regression', 'r2', { y_true: [4, 5], y_pred: [5, 6] }],
    ['regression', 'smape', { y_true: [1, 2, 3], y_pred: [3, 6, 9] }],
    ['classification', 'log_loss', { y_true: [1, 1, 0], y_score: [0, 0, 1] }],
    ['clustering', 'nmi', { y_true: [0, 0, 1, 1], y_pred: [0, 0, 0, 0] }],
  ])('%s: %s without variation has no interval', async (task, metric, request) => {
    const metrics = await fetchMetrics(task, { ...request, metrics: metric });
    expect(metrics[metric]).toMatchObject({ lower: null, upper: null, reason: 'no_variation' });
  });

  test('the interval of a perfect ranking is invariant to the scale of the weights', async () => {
    const request = {
      y_true: createArray(20, (row) => +(row > 11)),
      y_score: createArray(20, Number),
      metrics: 'roc_auc',
    };
    const lowers = [];
    for (let scale = 1; scale < 20; scale += 1.7) {
      const sample_weight = createArray(20, (row) => scale * (2 + Math.sin(row)));
      lowers.push((await fetchMetrics('classification', { ...request, sample_weight })).roc_auc.lower);
    }
    expect(Math.max(...lowers) - Math.min(...lowers)).toBeLessThan(1e-6);
  });
});

test('a calibration bin with a gap of exactly 0 still has sampling error', async () => {
  const request = { y_true: [0, 1], y_score: [0.5, 0.5], count: [500, 500], metrics: 'ece' };
  expect((await fetchMetrics('classification', request)).ece.upper).toBeGreaterThan(1.64 * Math.sqrt(0.25 / 1000));
});

test('a row of weight 0 does not affect clustering metrics', async () => {
  const rows = { y_true: [0, 0, 1, 1, 1], y_pred: [0, 1, 1, 1, 0], sample_weight: [0.5, 1.5, 2, 0.7, 1] };
  const padded = Object.fromEntries(Object.entries(rows).map(([name, column]) => [name, [...column, 0, 0]]));
  const [unpadded, withPadding] = [await fetchMetrics('clustering', rows), await fetchMetrics('clustering', padded)];
  expect(withPadding.adjusted_rand.value).toBeCloseTo(unpadded.adjusted_rand.value, 12);
});

describe('a few rows that dominate the error', () => {
  const y_true = createArray(200, (row) => row);
  const y_pred = y_true.map((value, row) => value + (row % 100 === 7 ? 60 : Math.sin(row)));

  test('make the unfavorable bound null, and do not affect robust metrics', async () => {
    const { rmse, r2, median_ae } = await fetchMetrics('regression', { y_true, y_pred });
    expect(rmse).toMatchObject({ lower: expect.any(Number), upper: null, reason: 'heavy_tail' });
    expect(r2).toMatchObject({ lower: null, upper: expect.any(Number), reason: 'heavy_tail' });
    expect(median_ae.reason).toBeNull();
  });

  test('make a gate on that bound inconclusive', async () => {
    const { gates } = await postOk('/v1/metrics', {
      task: 'regression',
      y_true,
      y_pred,
      gates: [{ metric: 'rmse', max: 50 }],
    });
    expect(gates[0]).toMatchObject({ status: 'inconclusive', reason: 'heavy_tail' });
  });
});

test.each([30, 100, 1000])('accuracy with under one expected error in %i rows is covered', async (n) => {
  const intervals = [];
  for (const errors of [0, 1, 2, 3, 4, 5, 6]) {
    const request = { y_true: [1, 1], y_pred: [1, 0], count: [n - errors, errors], metrics: 'error_rate' };
    intervals.push((await fetchMetrics('classification', request)).error_rate);
  }
  for (let expected = 0.01; expected < 1; expected += 0.01) {
    const rate = expected / n;
    const probability = (errors) => binomial.pmf(errors, n, rate);
    const coverageTerms = intervals.map(({ lower, upper }, errors) =>
      lower <= rate && rate <= upper ? probability(errors) : 0,
    );
    expect(coverageTerms.reduce((a, b) => a + b)).toBeGreaterThan(0.945);
  }
});
