// Properties of requests for prediction metrics. Interval properties for every task are in test/unit/metric-engine/interval-properties.test.ts.
import { describe, expect, test } from 'vitest';
import { populationsByTask } from '../../../scripts/simulations/intervals/populations.ts';
import { Random } from '../../../src/math/random.ts';
import { isMetricApplicable } from '../../../src/tasks/metric-selection.ts';
import { metricCatalog, metricsByTask } from '../../../src/tasks/registry.ts';
import { postOk } from '../../support/api.ts';

const ROWS = 48;
const kinds = ['binary', 'multiclass', 'regression', 'clustering', 'ranking', 'agreement'];
const populationByKind = {
  binary: 'classification balanced',
  multiclass: 'classification 4 classes',
  regression: 'regression t(5) errors',
  clustering: 'clustering 3 clusters',
  ranking: 'ranking typical',
  agreement: 'agreement 5 grades, 4 raters with gaps',
};

function drawSample(kind, seed) {
  const population = Object.entries(populationsByTask)
    .flatMap(([task, list]) => list.map((item) => ({ ...item, task })))
    .find(({ task, name }) => `${task} ${name}` === populationByKind[kind]);
  const view = population.draw(new Random(seed), kind === 'ranking' ? 8 : ROWS);
  const metrics = metricsByTask[population.task].filter((metric) => isMetricApplicable(metric, [view.sample]));
  const classes = [...Array(view.sample.task === 'classification' ? view.sample.classes : 0).keys()];
  const options = {
    ...(classes.length > 0 && { cost_matrix: classes.map((a) => classes.map((b) => (a > b ? 4 : b - a))) }),
    ...(kind === 'ranking' && { k: 3 }),
  };
  return { view, metrics, options };
}

/** A request with a list of records, in which scores are rounded so that some tie. */
function createRequest(kind, seed) {
  const { view, metrics, options } = drawSample(kind, seed);
  if (kind === 'agreement') {
    const raters = view.sample.ratings.map((_, i) => `r${i}`);
    const getRatings = (row) => view.sample.ratings.map((codes, i) => [raters[i], codes[row] < 0 ? null : codes[row]]);
    const data = Array.from({ length: view.design.rows }, (_, row) => Object.fromEntries(getRatings(row)));
    return { task: kind, data, raters, metrics: metrics.map(({ name }) => name) };
  }
  const { task, truth, relevance, predicted, score, scores = [], features = [], unit: query } = view.sample;
  const data = Array.from({ length: view.design.rows }, (_, row) => ({
    y_true: (truth ?? relevance)[row],
    ...(score ? { y_score: Math.round(score[row] * 20) / 20 } : { y_pred: predicted[row] }),
    ...Object.fromEntries([...scores, ...features].map((column, i) => [`c${i}`, column[row]])),
    ...(query && { query: query[row] }),
  }));
  const names = [...scores, ...features].map((_, i) => `c${i}`);
  return {
    task,
    data,
    metrics: metrics.map(({ name }) => name),
    ...options,
    ...(scores.length > 0 && { y_score: names }),
    ...(features.length > 0 && { features: names }),
    ...(query && { query: 'query' }),
  };
}

const fetchMetrics = async (request) => (await postOk('/v1/metrics', request)).metrics;

function expectSame(actual, expected, keys = ['value', 'lower', 'upper']) {
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const name of Object.keys(expected)) {
    for (const key of keys) {
      const [a, b] = [actual[name][key], expected[name][key]];
      if (b === null) expect(a, `${name}.${key}`).toBeNull();
      else
        expect(Math.abs(a - b), `${name}.${key}`).toBeLessThanOrEqual(
          (key === 'value' ? 1e-10 : 1e-6) * (1 + Math.abs(b)),
        );
    }
  }
}

test('the properties cover every metric', () => {
  const reached = new Set(kinds.flatMap((kind) => createRequest(kind, 1).metrics));
  const tasks = kinds.map((kind) => createRequest(kind, 1).task);
  expect(reached.size).toBe(metricCatalog.filter(({ task }) => tasks.includes(task)).length);
});

describe.each(kinds.flatMap((kind) => [1, 2, 3].map((seed) => ({ kind, seed }))))(
  '$kind, seed $seed',
  ({ kind, seed }) => {
    const request = createRequest(kind, seed);
    const random = new Random(seed);
    const counted = request.data.map((row) => ({ ...row, times: random.below(4) }));
    const repeated = counted.flatMap((row) => Array(row.times).fill(row));

    test('results are invariant to row order', async () => {
      const data = [...request.data];
      random.shuffle(data);
      expectSame(await fetchMetrics({ ...request, data }), await fetchMetrics(request));
    });

    test.runIf(request.task === 'classification' || kind === 'clustering')(
      'results are invariant to label names',
      async () => {
        const names = ['猫', 'zebra', '__proto__', 'Ant'];
        const data = request.data.map((row) => ({
          ...row,
          y_true: names[row.y_true],
          ...('y_pred' in row && { y_pred: names[kind === 'clustering' ? (row.y_pred + 1) % 3 : row.y_pred] }),
        }));
        const labelOptions = {
          binary: { classes: names.slice(0, 2), pos_label: names[1] },
          multiclass: { classes: names },
        }[kind];
        expectSame(await fetchMetrics({ ...request, data, ...labelOptions }), await fetchMetrics(request));
      },
    );

    test('`count` is equivalent to repeated rows, in values and intervals', async () => {
      expectSame(
        await fetchMetrics({ ...request, data: counted, count: 'times' }),
        await fetchMetrics({ ...request, data: repeated }),
      );
    });

    test('an integer weight is equivalent to repeated rows (or queries), in values', async () => {
      const getWeight = (row) => (kind === 'ranking' ? 1 + (row.query % 3) : row.times);
      const data = counted.map((row) => ({ ...row, times: getWeight(row) }));
      const copies = data.flatMap((row) =>
        Array.from({ length: row.times }, (_, copy) => ({ ...row, query: `${row.query}.${copy}` })),
      );
      expectSame(
        await fetchMetrics({ ...request, data, sample_weight: 'times' }),
        await fetchMetrics({ ...request, data: copies }),
        ['value'],
      );
    });

    test('equal weights are equivalent to no weights', async () => {
      const data = request.data.map((row) => ({ ...row, weight: 0.001 }));
      expectSame(await fetchMetrics({ ...request, data, sample_weight: 'weight' }), await fetchMetrics(request));
    });

    test('a slice or a fold equals a separate request on its rows', async () => {
      const data = request.data.map((row, i) => ({ ...row, half: (row.query ?? i) % 2 }));
      const { slices, folds } = await postOk('/v1/metrics', { ...request, data, by: 'half', fold: 'half' });
      const sliceOnly = await fetchMetrics({ ...request, data: data.filter(({ half }) => half === 1) });
      const byMetric = (rows) => Object.fromEntries(rows.map((row) => [row.metric, row]));
      expectSame(byMetric(slices.filter(({ slice }) => slice === 1)), sliceOnly);
      expectSame(byMetric(folds.filter(({ fold }) => fold === 1)), sliceOnly, ['value']);
    });

    test.each(['auto', 'percentile', 'basic', 'bca'])('every value has its %s interval', async (ci) => {
      const data = counted.map((row, i) => ({ ...row, id: (row.query ?? i) >> 1 }));
      const metrics = await fetchMetrics({
        ...request,
        data,
        ci,
        n_resamples: 60,
        ...(seed === 3 && { group: 'id', count: 'times' }),
      });
      for (const [name, { value, lower, upper, reason }] of Object.entries(metrics)) {
        const { interval } = metricCatalog.find((metric) => metric.name === name);
        if (interval === 'none') expect([lower, upper, reason]).toEqual([null, null, 'extreme_value']);
        else if (ci === 'auto') expect(lower < upper && lower <= value && value <= upper, name).toBe(true);
        else expect(lower <= upper && (lower !== null || reason !== null), name).toBe(true);
      }
    });
  },
);
