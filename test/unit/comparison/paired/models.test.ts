import { describe, expect, test } from 'vitest';
import { adjustPValues } from '../../../../src/statistics/multiplicity/corrections.ts';
import { runMcnemarTest } from '../../../../src/statistics/tests/mcnemar.ts';
import reference from '../../../reference/comparisons.json';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { expectConsistentInterval, expectParameterError } from '../support.ts';

const PATH = '/v1/compare';
const { y, scores, amount, guesses, group } = reference;
const createModels = (role, columns) => columns.map((values, i) => ({ name: 'abc'[i], [role]: values }));
const classifiers = { task: 'classification', y_true: y, models: createModels('y_score', scores) };
const regressors = { task: 'regression', y_true: amount, models: createModels('y_pred', guesses) };
const getComparison = async (request, metric) => (await postOk(PATH, { ...request, metrics: [metric] })).comparisons[0];

describe('against references', () => {
  test.each([
    ...Object.entries(reference.classification).map((item) => [...item, classifiers]),
    ...Object.entries(reference.regression).map((item) => [...item, regressors]),
  ])('%s', async (metric, expected, request) => {
    expectClose(await getComparison({ ...request, ci: 'standard' }, metric), expected);
    // With the default `ci`, only the bound farther from zero may differ, and it is wider.
    const { lower, upper, ...tested } = expected;
    const row = await getComparison(request, metric);
    expectClose(row, tested);
    if (lower === undefined) return;
    expectClose(row, row.diff > 0 ? { lower } : { upper });
    expect((row.upper - row.lower) / (upper - lower)).toSatisfy((ratio) => ratio > 0.999_999 && ratio < 1.3);
  });

  test('ranking pairs the queries that have something relevant', async () => {
    const untied = scores.map((own) => own.map((score, row) => score + row * 1e-6));
    expectClose(
      await getComparison(
        {
          task: 'ranking',
          y_true: y,
          query: group,
          models: createModels('y_score', untied),
          ci: 'standard',
          no_relevant: 'skip',
        },
        'ndcg',
      ),
      reference.ndcg,
    );
  });

  test("a small class uses DeLong's statistic with Student's t distribution", async () => {
    const takeFirstRows = (values) => values.slice(0, 40);
    const row = await getComparison(
      { ...classifiers, y_true: takeFirstRows(y), models: createModels('y_score', scores.map(takeFirstRows)) },
      'roc_auc',
    );
    expectClose(row, { test: 'delong_t', statistic: reference.small_delong.statistic });
    expect(row.p_value).toBeGreaterThan(reference.small_delong.p_value);
  });

  test.each(Object.entries(reference.omnibus))(
    'the omnibus test on %s, in any model order',
    async (metric, expected) => {
      for (const models of [classifiers.models, classifiers.models.toReversed()]) {
        expectClose((await postOk(PATH, { ...classifiers, models, metrics: [metric] })).omnibus[0], expected);
      }
    },
  );

  test('a duplicate model does not change the omnibus AUC test', async () => {
    const models = [...classifiers.models, { name: 'again', y_score: scores[1] }];
    expectClose((await postOk(PATH, { ...classifiers, models, metrics: ['roc_auc'] })).omnibus[0], {
      ...reference.omnibus.roc_auc,
      df: 2,
    });
  });

  test('groups of one size give the clustered t test', async () => {
    expectClose(await getComparison({ ...regressors, group, ci: 'standard' }, 'mae'), reference.grouped_mae);
  });

  const expectBounds = (row, { diff, lower, upper }, toleranceFraction) => {
    expectClose(row, { diff });
    expect(Math.max(Math.abs(row.lower - lower), Math.abs(row.upper - upper))).toBeLessThan(
      toleranceFraction * (upper - lower),
    );
    expectConsistentInterval(row);
  };

  test.each(Object.entries(reference.bootstrap))("%s is near scipy's paired bootstrap", async (metric, expected) => {
    const request = metric === 'r2' ? regressors : classifiers;
    expectBounds(await getComparison({ ...request, ci: 'percentile', n_resamples: 10_000 }, metric), expected, 0.025);
    expectBounds(await getComparison(request, metric), expected, 0.12);
  });

  test("BCa matches scipy's", async () => {
    expectBounds(await getComparison({ ...regressors, ci: 'bca', n_resamples: 10_000 }, 'r2'), reference.bca_r2, 0.025);
  });

  test('`between` gives the same result as an A/B test, for a proportion and a mean', async () => {
    const between = y.map((_, row) => (row < 30 ? 'control' : 'treated'));
    const hits = y.map((label, row) => +(label === +(scores[0][row] >= 0.5)));
    const errors = amount.map((item, row) => Math.abs(item - guesses[0][row]));
    for (const [request, metric, x] of [
      [{ task: 'classification', y_true: y, y_score: scores[0] }, 'accuracy', hits],
      [{ task: 'regression', y_true: amount, y_pred: guesses[0] }, 'mae', errors],
    ]) {
      const input = { data: { variant: between, x }, metrics: ['x'], expected_split: { control: 1, treated: 3 } };
      const [{ test, p_value, diff_lower: lower, diff_upper: upper }] = (await postOk('/v1/ab/analyze', input)).results;
      expectClose(await getComparison({ ...request, between }, metric), { test, p_value, lower, upper }, 1e-7);
    }
  });

  test('`between` has the p-value at which its interval reaches zero', async () => {
    const request = { task: 'classification', y_true: y, y_score: scores[0], between: y.map((_, row) => +(row < 50)) };
    const { p_value, test } = await getComparison(request, 'f1');
    const { lower, upper } = await getComparison({ ...request, confidence: 1 - p_value }, 'f1');
    expect([test, Math.min(Math.abs(lower), Math.abs(upper)) < 1e-6]).toEqual(['mover', true]);
  });

  test.each(reference.melded)("McNemar's interval for $wins and $losses of $n is Fay and Lumbard's", (item) => {
    const { lower, upper } = runMcnemarTest(item.wins, item.losses, item.n, 0.95);
    expect(Math.abs(lower - item.lower) + Math.abs(upper - item.upper)).toBeLessThan(0.005 * (upper - lower));
  });
});

describe('requests', () => {
  test('`baseline`, `pairs` and `correction` set the family of each metric', async () => {
    const { comparisons } = await postOk(PATH, {
      ...classifiers,
      metrics: ['roc_auc', 'brier'],
      baseline: 'b',
      pairs: 'all',
      correction: 'bh',
    });
    const family = comparisons.filter(({ metric }) => metric === 'brier');
    expect(family.map(({ model, baseline }) => model + baseline)).toEqual(['ab', 'cb', 'ca']);
    expect(family.map(({ p_adjusted }) => p_adjusted)).toEqual(
      adjustPValues(
        family.map(({ p_value }) => p_value),
        'bh',
      ),
    );
    expect(family[1]).toMatchObject({ diff: expect.toSatisfy((diff) => diff > 0), verdict: 'worse' });
  });

  test("each model's estimates equal those of /v1/metrics", async () => {
    const [{ models }, { metrics }] = await Promise.all([
      postOk(PATH, { ...classifiers, group }),
      postOk('/v1/metrics', { task: 'classification', y_true: y, y_score: scores[1], group }),
    ]);
    const own = models.filter(({ model }) => model === 'b');
    expect(
      Object.fromEntries(
        own.map(({ model, metric, n, rank, rank_lower, rank_upper, ...estimate }) => [metric, estimate]),
      ),
    ).toEqual(metrics);
  });

  test('thresholds on one score are models, and `changed` counts their labels', async () => {
    const models = [{ name: 'usual' }, { name: 'eager', threshold: 0.3 }];
    const result = await postOk(PATH, {
      task: 'classification',
      y_true: y,
      y_score: scores[0],
      models,
      metrics: ['recall', 'roc_auc'],
    });
    const changed = scores[0].filter((score) => score >= 0.3 && score < 0.5).length / y.length;
    expect(result.comparisons).toMatchObject([
      { changed, verdict: 'better' },
      { diff: 0, p_value: 1 },
    ]);
    expect(result.thresholds.map(({ threshold }) => threshold)).toEqual([0.5, 0.3]);
  });

  test('renamed clusters have not changed', async () => {
    const models = createModels('y_pred', [
      [0, 0, 1, 1, 2, 2],
      [5, 5, 3, 3, 4, 4],
      [0, 0, 1, 1, 1, 2],
    ]);
    const { comparisons } = await postOk(PATH, {
      task: 'clustering',
      y_true: [0, 0, 0, 1, 1, 1],
      models,
      metrics: ['nmi'],
    });
    expect(comparisons).toMatchObject([{ changed: 0, p_value: 1 }, { changed: 1 / 6 }]);
  });

  test('agreement on a few rows does not pass a tight gate', async () => {
    const [truth, gates] = [y.slice(0, 20), ['accuracy', 'f1', 'roc_auc'].map((metric) => ({ metric, min: -0.01 }))];
    const perfect = [0.1, 0.2].map((offset) => truth.map((label) => Math.abs(label - offset)));
    const result = await postOk(PATH, {
      task: 'classification',
      y_true: truth,
      models: createModels('y_score', perfect),
      gates,
    });
    expect(result.gates.map(({ status }) => status)).toEqual(Array(3).fill('inconclusive'));
    expect(
      (
        await postOk(PATH, {
          task: 'classification',
          y_true: truth,
          models: createModels('y_score', [perfect[0], perfect[0]]),
          gates,
        })
      ).passed,
    ).toBe(true);
  });

  test('an outlier makes the outer bound null, unless it cancels between the models', async () => {
    const request = { ...regressors, y_true: amount.with(0, 3000) };
    expect(await getComparison(request, 'mse')).toMatchObject({ reason: 'heavy_tail' });
    expect(await getComparison(request, 'mae')).toMatchObject({ lower: expect.any(Number), upper: expect.any(Number) });
  });

  test('recalibrated scores have exactly the same AUC', async () => {
    const models = createModels('y_score', [scores[0], scores[0].map(Math.sqrt)]);
    expect(await getComparison({ ...classifiers, models }, 'roc_auc')).toMatchObject({
      lower: 0,
      upper: 0,
      p_value: 1,
    });
  });

  test('gates bound each difference from the baseline, and return 409 with `fail`', async () => {
    const request = {
      ...classifiers,
      pairs: 'all',
      metrics: ['accuracy'],
      gates: [{ metric: 'roc_auc', min: -0.005 }],
      fail: true,
    };
    const { status, body } = await post(PATH, request);
    expect([status, body.gates.map(({ model, status }) => `${model} ${status}`)]).toEqual([
      409,
      ['b pass', 'c inconclusive'],
    ]);
    expect((await postOk(PATH, { ...request, gates: [{ ...request.gates[0], model: 'b' }] })).passed).toBe(true);
  });

  test('slices are the comparisons of their rows, adjusted together', async () => {
    const request = {
      ...regressors,
      models: regressors.models.slice(0, 2),
      metrics: ['mae'],
      correction: 'bonferroni',
    };
    const { slices } = await postOk(PATH, { ...request, by: amount.map((_, row) => row % 3) });
    const takeSecondSlice = (values) => values.filter((_, row) => row % 3 === 1);
    const { p_value, diff } = await getComparison(
      {
        ...request,
        y_true: takeSecondSlice(amount),
        models: createModels('y_pred', guesses.slice(0, 2).map(takeSecondSlice)),
      },
      'mae',
    );
    expectClose(slices[1], { slice: 1, n: 40, diff, p_value, p_adjusted: Math.min(1, 3 * p_value) });
  });

  test("folds get the corrected t test of the folds' scores", async () => {
    const result = await postOk(PATH, { ...regressors, metrics: ['rmse'], fold: amount.map((_, row) => row % 5) });
    const { comparisons } = await postOk('/v1/compare/scores', {
      test: 'corrected_t',
      n_splits: 5,
      better: 'lower',
      data: result.folds,
      model: 'model',
      id: 'fold',
      score: 'value',
    });
    expect(result.fold_comparisons).toEqual(comparisons.map((row) => ({ ...row, metric: 'rmse' })));
  });

  test('`between` accepts periods, and warns when its sets share groups', async () => {
    const between = amount.map((_, row) => `2026-0${1 + (row % 3)}-1${row % 7}`);
    const result = await postOk(PATH, {
      task: 'regression',
      y_true: amount,
      y_pred: guesses[0],
      between,
      period: 'month',
      group,
      metrics: ['mae'],
    });
    expect(result.models.map(({ model, n }) => `${model} ${n}`)).toEqual(['2026-01 40', '2026-02 40', '2026-03 40']);
    expect([result.omnibus[0].test, result.warnings[0].code]).toEqual(['bonferroni', 'sets_share_groups']);
  });

  test('a CSV can name its models by column', async () => {
    const csv = `y_true,a,b\n${y.map((label, row) => [label, scores[0][row], scores[1][row]]).join('\n')}`;
    const result = await postOk(`${PATH}?task=classification&models=a,b&columns_are=y_score&metrics=roc_auc`, csv, {
      'content-type': 'text/csv',
    });
    expectClose(result.comparisons[0], { model: 'b', p_value: reference.classification.roc_auc.p_value });
  });

  test('rows times models over the limit are rejected', async () => {
    const models = Array.from({ length: 100 }, (_, name) => ({ name, y_pred: 'x' }));
    const data = { y_true: Array(22_001).fill(1), x: Array(22_001).fill(2) };
    await expectParameterError(PATH, { task: 'regression', data, models }, 'too_many_rows', 'models', 413);
  });

  test('an untestable difference is null with a reason', async () => {
    expect(await getComparison(regressors, 'max_error')).toMatchObject({
      p_value: null,
      reason: 'extreme_value',
      verdict: 'inconclusive',
    });
    expect(await getComparison({ ...regressors, group: y.map(() => 'one') }, 'mae')).toMatchObject({
      p_value: null,
      reason: 'too_few_groups',
    });
    const shifted = createModels('y_pred', [guesses[0], guesses[0].map((guess) => guess + 0.1)]);
    expect(await getComparison({ ...regressors, models: shifted }, 'mean_error')).toMatchObject({
      p_value: null,
      reason: 'constant_difference',
    });
    const allNegative = createModels('y_pred', [y, y.map(() => 0)]);
    expect(await getComparison({ ...classifiers, models: allNegative }, 'precision')).toMatchObject({
      diff: null,
      reason: 'no_predicted_positives',
    });
  });

  test.each([
    ['no models', { models: undefined }, 'missing_parameter', 'models'],
    ['`between` with `models`', { between: y }, 'unused_parameter', 'models'],
    [
      'a resampled `between`',
      { models: undefined, y_score: scores[0], between: y, ci: 'bca' },
      'unused_parameter',
      'ci',
    ],
    ['a `y_score` that no model uses', { y_score: scores[0] }, 'unused_parameter', 'y_score'],
    [
      'models that have only names',
      { y_score: scores[0], models: [{ name: 'a' }, { name: 'b' }] },
      'missing_parameter',
      'models[1]',
    ],
    ['columns of no stated kind', { models: ['a', 'b'] }, 'missing_parameter', 'columns_are'],
    [
      'a duplicate name',
      { models: [classifiers.models[0], classifiers.models[0]] },
      'duplicate_names',
      'models[1].name',
    ],
    ['a gate on the baseline', { gates: [{ metric: 'f1', min: 0, model: 'a' }] }, 'invalid_gate', 'gates[0].model'],
    ['too few replicates for the level', { ci: 'percentile', n_resamples: 30 }, 'invalid_parameter', 'n_resamples'],
    ['a short column', { models: createModels('y_score', [scores[0], [0.5]]) }, 'length_mismatch', 'models[1].y_score'],
  ])('%s is rejected', (_, request, code, parameter) =>
    expectParameterError(PATH, { ...classifiers, ...request }, code, parameter),
  );
});
