// Properties that hold for every metric of every task.
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { metricsByTask } from '../../../src/tasks/registry.ts';
import { postOk } from '../../support/api.ts';
import { expectConsistentInterval, expectMirrored } from './support.ts';

const listMetricNames = (task, keep = (_) => true) => metricsByTask[task].filter(keep).map(({ name }) => name);
const needsColumns = ({ needs }) => needs?.includes('class_scores') ?? false;

/** Each case generates a row's columns, with a prediction for model `a` and a better one for `b`. */
const taskCases = {
  'two classes': {
    request: {
      task: 'classification',
      metrics: listMetricNames('classification', (metric) => !needsColumns(metric)),
      cost_matrix: [
        [0, 1],
        [4, 0],
      ],
      classes: [0, 1],
    },
    role: 'y_score',
    row: (random, y_true = random.below(2)) => ({
      y_true,
      predict: (noise) => 1 / (1 + Math.exp(0.5 - y_true + noise)),
    }),
  },
  'three classes': {
    request: {
      task: 'classification',
      metrics: [...listMetricNames('classification', needsColumns), 'f1_macro'],
      classes: [0, 1, 2],
    },
    role: 'y_score',
    row: (random, y_true = random.below(3)) => ({
      y_true,
      predict: (noise) => [0, 1, 2].map((code) => +(code === y_true) + noise * random.normal()),
    }),
  },
  regression: {
    request: { task: 'regression', metrics: listMetricNames('regression') },
    role: 'y_pred',
    row: (random, y_true = 20 + 2 * random.normal()) => ({ y_true, predict: (noise) => y_true + noise }),
  },
  clustering: {
    request: { task: 'clustering', metrics: listMetricNames('clustering'), features: ['x'] },
    role: 'y_pred',
    row: (random, y_true = random.below(3)) => ({
      y_true,
      x: y_true + 0.3 * random.normal(),
      predict: (noise) => (y_true + +(noise > 0.7)) % 3,
    }),
  },
  ranking: {
    request: { task: 'ranking', metrics: listMetricNames('ranking'), query: 'query', k: 2 },
    role: 'y_score',
    row: (random, y_true = random.below(2)) => ({ y_true, predict: (noise) => y_true + noise }),
  },
};

describe.each(Object.entries(taskCases))('%s', (_, { request, role, row }) => {
  const random = new Random(3);
  const drawRows = (n) =>
    Array.from({ length: n }, (_, i) => {
      const { predict, ...columns } = row(random);
      const query = i >> 2;
      const design = {
        query,
        group: query >> 1,
        weight: 1 + (query % 3) / 2,
        count: 1 + random.below(3),
        half: query % 2,
      };
      return { ...columns, ...design, own: i, a: predict(1.3 * random.normal()), b: predict(0.5 * random.normal()) };
    });
  const omitPredictions = (rows) => rows.map(({ a, b, ...rest }) => rest);
  const compareModels = async (rows, extra = {}, order = ['a', 'b']) => {
    const models = order.map((column, i) => ({ name: i, [role]: rows.map((item) => item[column]) }));
    return (await postOk('/v1/compare', { ...request, data: omitPredictions(rows), models, ...extra })).comparisons;
  };
  const designs = [
    {},
    { group: 'group' },
    { sample_weight: 'weight', count: 'count' },
    { ci: 'bca', n_resamples: 100 },
    { ci: 'basic', n_resamples: 100, group: 'group' },
  ];

  test.each(designs)('with %j, intervals agree with p and swapping the models mirrors both', async (design) => {
    const verdicts = new Set();
    for (const [n, confidence] of [
      [3, 0.95],
      [12, 0.6],
      [50, 0.8],
      [120, 0.95],
    ]) {
      const rows = drawRows(n);
      const [forward, backward] = [
        await compareModels(rows, { ...design, confidence }),
        await compareModels(rows, { ...design, confidence }, ['b', 'a']),
      ];
      forward.forEach((item, i) => {
        expectConsistentInterval(item, confidence);
        // Resampled bins are ordered by the first model, so swapping the models changes the draws.
        if (!design.ci) expectMirrored(item, backward[i]);
        verdicts.add(item.verdict);
      });
    }
    expect([...verdicts]).toEqual(expect.arrayContaining(['better', 'inconclusive']));
  });

  test.each(designs)('with %j, a model does not differ from itself', async (design) => {
    for (const item of await compareModels(drawRows(60), design, ['a', 'a'])) {
      expect(item).toMatchObject({ diff: 0, p_value: 1, significant: false, changed: 0 });
    }
  });

  test('between two sets of rows, intervals agree with p and swapping the sets mirrors both', async () => {
    for (const [n, confidence] of [
      [10, 0.6],
      [160, 0.9],
    ]) {
      const rows = drawRows(n);
      const between = async (baseline) => {
        const predictions = rows.map(({ a, b, half }) => (half ? b : a));
        return (
          await postOk('/v1/compare', {
            ...request,
            data: omitPredictions(rows),
            [role]: predictions,
            between: 'half',
            baseline,
            confidence,
          })
        ).comparisons;
      };
      const [forward, backward] = [await between(0), await between(1)];
      forward.forEach((item, i) => {
        expectConsistentInterval(item, confidence);
        expectMirrored(item, backward[i]);
      });
    }
  });

  const expectCloseComparisons = (actual, expected) => {
    const matchCloseTo = (value) => (value === null ? null : expect.closeTo(value, 6));
    expect(actual).toMatchObject(
      expected.map(({ metric, diff, lower, p_value, changed }) => ({
        metric,
        diff: matchCloseTo(diff),
        lower: matchCloseTo(lower),
        p_value: matchCloseTo(p_value),
        changed: matchCloseTo(changed),
      })),
    );
  };

  test('`count` is equivalent to repeated rows, in any order', async () => {
    const rows = drawRows(60);
    const repeated = rows.flatMap((item) => Array(item.count).fill(item)).toReversed();
    expectCloseComparisons(
      await compareModels(rows, { count: 'count' }),
      await compareModels(repeated, { independent_rows: true }),
    );
  });

  // Duplicate rows change rankings and pair counts.
  if (request.task === 'ranking' || request.task === 'clustering') return;

  test('duplicating rows within their groups does not change the result', async () => {
    const rows = drawRows(60);
    const metrics = request.metrics.filter((name) => /^(roc_auc.*|log_loss|mae|r2)$/.test(name));
    const design = { group: 'own', metrics, cost_matrix: undefined };
    expectCloseComparisons(await compareModels([...rows, ...rows], design), await compareModels(rows, design));
  });
});
