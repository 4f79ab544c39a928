// The scores task, and plans.

import { describe, expect, test } from 'vitest';
import reference from '../../reference/evals.json';
import { post, postOk } from '../../support/api.ts';
import { expectClose } from '../../support/expect-close.ts';
import { createArray } from '../../support/values.ts';
import { expectParameterError } from './support.ts';

const [METRICS, COMPARE, PLAN] = ['/v1/metrics', '/v1/compare', '/v1/compare/plan'];
const [repeated, judged] = reference.cases.map(({ request }) => request);

describe('one model', () => {
  test('repeated samples form one item, also with `count`', async () => {
    const result = await postOk(METRICS, { ...repeated, repeats: true, ci: 'standard' });
    const [lower, upper] = reference.repeated_t;
    const expected = { n: 40, n_samples: repeated.id.length, sampling_share: reference.sampling_share };
    expectClose(result, { ...expected, metrics: { mean: { lower, upper } } });
    const rowGroups = [
      ...Map.groupBy(repeated.id.keys(), (row) => `${repeated.id[row]} ${repeated.score[row]}`).values(),
    ];
    const data = rowGroups.map((rows) => ({
      id: repeated.id[rows[0]],
      score: repeated.score[rows[0]],
      times: rows.length,
    }));
    const metrics = ['mean', 'pass@3', 'pass^2'];
    expectClose(
      (await postOk(METRICS, { task: 'scores', data, count: 'times', metrics })).metrics,
      (await postOk(METRICS, { ...repeated, metrics })).metrics,
    );
  });

  test('pass@K is numerically accurate for many samples', async () => {
    const request = { task: 'scores', id: [1, 1, 2], score: [1, 0, 0], count: [1, 199, 200], metrics: ['pass@100'] };
    expectClose((await postOk(METRICS, request)).metrics['pass@100'].value, 0.25);
  });

  test('`group` gives the clustered interval and reports the design effect', async () => {
    const { score, group, bounds, design_effect } = reference.grouped;
    const expected = {
      design_effect,
      icc: (design_effect - 1) / 3,
      metrics: { mean: { lower: bounds[0], upper: bounds[1] } },
    };
    expectClose(await postOk(METRICS, { task: 'scores', score, group, ci: 'standard' }), expected);
  });

  test('binary scores in any encoding have the interval of accuracy', async () => {
    const hits = createArray(60, (i) => +(i % 20 > 0));
    const { accuracy } = (
      await postOk(METRICS, { task: 'classification', y_true: hits.map(() => 1), y_pred: hits, metrics: ['accuracy'] })
    ).metrics;
    for (const spellings of [
      [0, 1],
      [false, true],
      ['FAIL', 'pass'],
      ['I', 'C'],
    ]) {
      expectClose(
        (await postOk(METRICS, { task: 'scores', score: hits.map((hit) => spellings[hit]) })).metrics.mean,
        accuracy,
      );
    }
  });

  test('the corrected mean has the PPI++ standard error, for any scale of the judge', async () => {
    const { metrics, n_gold, effective_gold } = await postOk(METRICS, { ...judged, ci: 'standard' });
    expectClose((metrics.corrected_mean.upper - metrics.corrected_mean.value) / 1.96, reference.corrected_se, 0.01);
    expect([n_gold, effective_gold > 200 && effective_gold < 600]).toEqual([150, true]);
    const [defaultResult, rescaled] = [judged.score, judged.score.map((item) => 90 - 40 * item)].map((score) =>
      postOk(METRICS, { ...judged, score }),
    );
    expectClose((await rescaled).metrics.corrected_mean, (await defaultResult).metrics.corrected_mean);
  });

  test.each([
    [{ gold: [1, 1, 1, null] }, 'judge_correlation', 'constant_input'],
    [{ group: [1, 2, 3, 4] }, 'icc', 'only_singletons'],
    [{ group: [1, 1, 2, 2], score: [1, 1, 1, 1] }, 'design_effect', 'no_variation'],
    [{ id: [1, 1, 2, 2], repeats: true, score: [1, 1, 1, 1] }, 'sampling_share', 'no_variation'],
  ])('%j makes %s null, with a reason', async (request, figure, reason) => {
    const result = await postOk(METRICS, { task: 'scores', score: [0.1, 0.7, 0.4, 0.9], ...request });
    expect(result).toMatchObject({ [figure]: null, precision_reason: reason });
  });

  test('a slice without human scores has no corrected mean', async () => {
    const { slices } = await postOk(METRICS, {
      ...judged,
      by: createArray(600, (row) => +(row < 300)),
      metrics: ['corrected_mean'],
    });
    expect(slices.map(({ reason }) => reason)).toEqual(['no_gold_scores', null]);
  });

  test.each([
    [{ metrics: ['mean'] }, 'duplicate_ids', 'repeats'],
    [{ metrics: ['pass@5'] }, 'too_few_samples', 'metrics'],
    [{ metrics: ['pass@2'], id: undefined }, 'too_few_samples', 'metrics'],
    [{ metrics: ['pass@2'], score: repeated.score.with(0, 'P') }, 'not_binary', 'metrics'],
    [{ metrics: ['corrected_mean'], repeats: true }, 'missing_parameter', 'metrics'],
    [{ repeats: true, id: undefined }, 'missing_parameter', 'id'],
    [{ repeats: true, by: repeated.id.map((_, row) => row % 2) }, 'not_nested', 'by'],
  ])('%j is rejected', (request, code, parameter) =>
    expectParameterError(METRICS, { ...repeated, ...request }, code, parameter),
  );
});

describe('two models', () => {
  const flipped = repeated.score.map((item, row) => (row % 7 === 0 ? 1 : item));

  test('get the same result from both endpoints', async () => {
    const { id, score } = repeated;
    const group = id.map((item) => item >> 1);
    for (const design of [{ id, repeats: true }, { id, repeats: true, group }, {}]) {
      const byTask = await postOk(COMPARE, { task: 'scores', models: [{ score }, { score: flipped }], ...design });
      const byTest = await postOk('/v1/compare/scores', {
        test: 'paired_t',
        models: [{ scores: score }, { scores: flipped }],
        ...design,
      });
      const { metric, changed, ...expected } = byTask.comparisons[0];
      expect(byTest).toMatchObject({ summary: byTask.summary, comparisons: [expected] });
    }
  });

  test('are compared on the corrected mean when there are human scores', async () => {
    const { score, gold } = judged;
    const inflated = score.map((item, row) => (row % 3 === 0 ? 1 : item));
    const { primary, comparisons } = await postOk(COMPARE, {
      task: 'scores',
      models: [
        { score, gold },
        { score: inflated, gold },
      ],
    });
    expect([primary, ...comparisons.map(({ verdict }) => verdict)]).toEqual([
      'corrected_mean',
      'better',
      'inconclusive',
    ]);
  });

  test('whose judge matched only twenty human scores do not pass a gate on the corrected mean', async () => {
    const model = { score: createArray(600, (i) => i % 2), gold: createArray(600, (i) => (i < 20 ? i % 2 : null)) };
    const gates = [{ metric: 'corrected_mean', min: -0.1 }];
    expect((await postOk(COMPARE, { task: 'scores', models: [model, model], gates })).passed).toBe(false);
  });

  test('with identical grades on thirty items do not pass a tight gate', async () => {
    const score = createArray(30, (i) => 1 + (i % 5));
    const gates = [{ metric: 'mean', min: -0.1 }];
    expect((await postOk(COMPARE, { task: 'scores', models: [{ score }, { score }], gates })).passed).toBe(false);
  });

  test('`better` reverses verdicts, ranks and disagreements', async () => {
    const models = [0, 1, 2].map((name) => ({ name, score: createArray(20, (i) => 5 * name + Math.sin(i + name)) }));
    const result = await postOk(COMPARE, {
      task: 'scores',
      models,
      id: createArray(20, String),
      better: 'lower',
      max_rows: 1,
    });
    expect(result.models.map(({ rank_lower, rank_upper }) => [rank_lower, rank_upper])).toEqual([
      [1, 1],
      [2, 2],
      [3, 3],
    ]);
    expect(result.summary).toMatch(/^1 and 2 are worse than 0\./);
    expect(result.disagreements.map(({ change }) => change)).toEqual(['lost', 'lost']);
  });
});

describe('a plan', () => {
  test.each(reference.plans)('$request matches statsmodels', async ({ request, expected }) => {
    expectClose(await postOk(PLAN, request), expected, 1e-4);
  });

  test('from pilot data equals the plan from its standard deviation, and reports `n_exact`', async () => {
    const differences = createArray(100, (i) => (i < 12 ? 1 : i < 20 ? -1 : 0));
    const models = [-1, 1].map((side) => ({ score: differences.map((difference) => +(difference === side)) }));
    const pilot = await postOk(PLAN, { task: 'scores', models, mde: 0.05 });
    const sd_diff = Math.sqrt((20 - 0.16) / 99);
    expectClose(pilot, { sd_diff, n_pilot: 100, n: (await postOk(PLAN, { sd_diff, mde: 0.05 })).n });
    expectClose(pilot.n_exact - pilot.n, 2 / 0.05, 0.1);
    expect(
      (await postOk(PLAN, { task: 'scores', models, mde: 0.05, group: createArray(100, (i) => i >> 2) })).n,
    ).toBeGreaterThan(3 * pilot.n);
  });

  test.each([
    [{ sd_diff: 1 }, 'missing_parameter', 'mde'],
    [{ mde: 1 }, 'missing_parameter', 'sd_diff'],
    [{ sd_diff: 1, mde: 1, n: 9, power: 0.9 }, 'conflicting_parameters', 'power'],
    [{ sd_diff: 1, mde: 1e-9 }, 'invalid_parameter', 'mde'],
    [{ mde: 1, task: 'scores', models: [{ score: [1, 0] }, { score: [1, 0] }] }, 'too_few_rows', 'data'],
  ])('%j is rejected', (request, code, parameter) => expectParameterError(PLAN, request, code, parameter));
});

describe('gates', () => {
  const by = createArray(400, (row) => (row < 40 ? 'rare' : `common ${row % 3}`));
  const createModel = (isWrong) => ({ score: createArray(400, (row) => +!isWrong(row)) });
  const request = { task: 'scores', by, models: [createModel((row) => row >= 300), createModel((row) => row < 20)] };
  const gate = { metric: 'mean', min: -0.02 };

  test('fail on a significantly worse slice, unless slices are ignored', async () => {
    const { gates, passed, heterogeneity } = await postOk(COMPARE, { ...request, gates: [gate] });
    expect([passed, gates.map(({ slice, status }) => [slice, status])]).toEqual([
      false,
      [
        [undefined, 'pass'],
        ['rare', 'fail'],
      ],
    ]);
    expect(heterogeneity[0].p_value).toBeLessThan(1e-6);
    expect((await postOk(COMPARE, { ...request, gates: [{ ...gate, slices: 'ignore' }] })).passed).toBe(true);
    expect((await postOk(COMPARE, { ...request, gates: [{ ...gate, slices: 'all' }] })).gates).toHaveLength(5);
  });

  test('correct for the number of slices', async () => {
    const models = [createModel((row) => row >= 300), createModel((row) => row < 6)];
    const { slices, passed } = await postOk(COMPARE, { ...request, models, gates: [{ ...gate, min: 0 }] });
    expect([slices.find(({ slice }) => slice === 'rare').upper < 0, passed]).toEqual([true, true]);
  });

  test('on `overlap` fail only a loss that is significant', async () => {
    const getStatus = async (losses) => {
      const models = [createModel(() => false), createModel((row) => row < losses)];
      return (await post(COMPARE, { task: 'scores', models, gates: [{ ...gate, min: 0, on: 'overlap' }], fail: true }))
        .status;
    };
    expect([await getStatus(0), await getStatus(5), await getStatus(6)]).toEqual([200, 200, 409]);
  });

  test('in percentage points are rejected', () =>
    expectParameterError(COMPARE, { ...request, gates: [{ ...gate, min: -2 }] }, 'invalid_gate', 'gates[0]'));
});
