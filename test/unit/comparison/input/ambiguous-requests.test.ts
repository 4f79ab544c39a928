// Regression tests for ambiguous requests that produced a wrong result without a warning.

import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { createArray, getAssumedValues } from '../../../support/values.ts';
import { expectParameterError } from '../support.ts';

const [COMPARE, SCORES] = ['/v1/compare', '/v1/compare/scores'];

/** Models whose scores separate the classes by `separations` standard deviations. */
function createClassifierRequest(separations, n, random) {
  const y_true = createArray(n, () => random.below(2));
  const shared = y_true.map(() => random.normal());
  const models = separations.map((separation, i) => ({
    name: ['old', 'new', 'third', 'fourth'][i],
    y_score: y_true.map((y, row) => 1 / (1 + Math.exp(separation * (0.5 - y) + 0.7 * (shared[row] + random.normal())))),
  }));
  return { task: 'classification', y_true, models };
}

describe('the summary', () => {
  test.each([2, 4])('calls %i equal models better or worse at most 6% of the time', { timeout: 120_000 }, async (k) => {
    const [random, draws] = [new Random(k), 400];
    let [verdicts, anyMetric] = [0, 0];
    for (let draw = 0; draw < draws; draw++) {
      const { summary, comparisons } = await postOk(COMPARE, {
        ...createClassifierRequest(Array(k).fill(1), 120, random),
        ci: 'none',
      });
      verdicts += +/better|worse/.test(summary);
      anyMetric += +comparisons.some(({ significant }) => significant);
    }
    expect(verdicts / draws).toBeLessThanOrEqual(0.06);
    expect(anyMetric / draws).toBeGreaterThan(0.08);
  });

  const request = createClassifierRequest([0.5, 2], 300, new Random(1));

  test("is based on the task's default metric, the first of `metrics`, or `primary`", async () => {
    const defaultResult = await postOk(COMPARE, request);
    expect(defaultResult.summary).toMatch(
      /^new is better than old on roc_auc\. new − old is \+0\.\d+ \(95% interval .*gains on/,
    );
    expect(getAssumedValues(defaultResult)).toMatchObject({ baseline: 'old', primary: 'roc_auc' });
    expect((await postOk(COMPARE, { ...request, metrics: ['brier', 'f1'] })).primary).toBe('brier');
    const explicitResult = await postOk(COMPARE, { ...request, metrics: ['f1'], primary: 'mcc', baseline: 'new' });
    expect(explicitResult.summary).toMatch(/^old is worse than new on mcc/);
    expect(Object.keys(getAssumedValues(explicitResult))).not.toEqual(expect.arrayContaining(['primary']));
  });

  test('of thresholds uses a label metric, and reports the metrics that get worse', async () => {
    const thresholds = {
      ...request,
      y_score: request.models[1].y_score,
      models: [{ name: 'a' }, { name: 'b', threshold: 0.2 }],
    };
    expect((await postOk(COMPARE, thresholds)).primary).toBe('accuracy');
    const { summary } = await postOk(COMPARE, { ...thresholds, metrics: ['recall', 'precision'] });
    expect(summary).toMatch(/^b is better than a on recall.* b loses on precision/);
  });

  test('counts the slices that got worse, without naming them', async () => {
    const by = createArray(300, (row) => (row < 40 ? 'secret' : 'rest'));
    const y_pred = (isWrong) => request.y_true.map((y, row) => (isWrong(row) ? 1 - y : y));
    const models = [{ y_pred: y_pred((row) => row > 200) }, { y_pred: y_pred((row) => row < 20) }];
    const { summary } = await postOk(COMPARE, { ...request, models, by, metrics: ['accuracy'] });
    expect(summary).toMatch(/is better than.* in 1 of 2 slices/);
    expect(summary).not.toContain('secret');
  });

  test('of out-of-fold predictions is based on the fold comparison', async () => {
    const { summary, fold_comparisons } = await postOk(COMPARE, {
      ...request,
      metrics: ['brier'],
      fold: createArray(300, (row) => row % 5),
    });
    expect(summary).toContain('on brier over the folds');
    expect(summary).toContain(`p = ${Number(fold_comparisons[0].p_value.toPrecision(2))}`);
  });

  test('includes the relevant cautions', async () => {
    expect((await postOk(COMPARE, { ...request, group: createArray(300, (row) => row % 4) })).summary).toContain(
      'too few',
    );
    const data = { cv_fold: [1, 2, 3], a: [0.7, 0.8, 0.75], b: [0.8, 0.85, 0.9] };
    expect((await postOk(SCORES, { test: 'paired_t', data, models: ['a', 'b'], id: 'cv_fold' })).summary).toContain(
      'corrected_t',
    );
  });
});

test('a gate requires `baseline` rather than defaulting to the first model', async () => {
  const { models, ...rest } = createClassifierRequest([2, 0.5], 100, new Random(1));
  const request = { ...rest, models: models.toReversed(), gates: [{ metric: 'roc_auc', min: 0 }] };
  await expectParameterError(COMPARE, request, 'baseline_required', 'baseline');
  expect((await postOk(COMPARE, { ...request, baseline: 'old' })).passed).toBe(false);
});

describe('scores', () => {
  const [old, gained] = [createArray(100, (i) => +(i < 70)), createArray(100, (i) => +(i < 74))];
  const createWideRequest = (...lists) => ({ test: 'paired_t', models: lists.map((scores) => ({ scores })) });

  test('of 0 and 1 give the same comparison as accuracy', async () => {
    const { comparisons, models } = await postOk(SCORES, createWideRequest(old, gained));
    const labels = await postOk(COMPARE, {
      task: 'classification',
      y_true: createArray(100, () => 1),
      models: [{ y_pred: old }, { y_pred: gained }],
      metrics: ['accuracy'],
    });
    const { metric, changed, ...expected } = labels.comparisons[0];
    expectClose(comparisons[0], { ...expected, p_value: 0.125 });
    expect(models).toHaveLength(2);
  });

  test('that agree on thirty questions do not pass a tight gate', async () => {
    const same = old.slice(50, 80);
    expect((await postOk(SCORES, { ...createWideRequest(same, same), gates: [{ min: -0.01 }] })).passed).toBe(false);
  });

  const createLongRequest = (rows) => ({ test: 'paired_t', data: rows, model: 'llm', id: 'q', score: 'right' });
  const rows = ['a', 'b'].flatMap((llm) =>
    createArray(8, (i) => ({ llm, topic: i < 4 ? 'law' : 'art', q: i % 4, right: +(llm === 'b' || i > 1), run: 'r1' })),
  );

  test('with ids that restart in each topic require `repeats` or a composite id', async () => {
    const { body } = await post(SCORES, createLongRequest(rows));
    expect(body).toMatchObject({ code: 'duplicate_ids', detail: expect.stringContaining('"topic"') });
    expect((await postOk(SCORES, { ...createLongRequest(rows), id: ['topic', 'q'] })).n).toBe(8);
    expect((await postOk(SCORES, { ...createLongRequest(rows), repeats: true })).n).toBe(4);
  });

  test.each([
    ['rows', rows.slice(0, -3), 'unmatched_ids'],
    ['cells', rows.map((row, i) => (i < 13 ? row : { ...row, right: null })), 'missing_values'],
  ])('of a run that lacks %s need `missing`', async (_, incompleteRows, code) => {
    const request = { ...createLongRequest(incompleteRows), id: 'topic,q' };
    expect((await post(SCORES, request)).body).toMatchObject({ code, detail: expect.stringContaining('missing') });
    const [dropped, zeroed] = [
      await postOk(SCORES, { ...request, missing: 'drop' }),
      await postOk(SCORES, { ...request, missing: 'zero' }),
    ];
    expectClose(
      [dropped, zeroed],
      [
        { n: 5, comparisons: [{ diff: 2 / 5 }] },
        { n: 8, comparisons: [{ diff: -1 / 8 }] },
      ],
    );
    expect(dropped.summary).toContain('3 of 8 ids');
    await expectParameterError(
      SCORES,
      { ...request, missing: 'zero', better: 'lower' },
      'conflicting_parameters',
      'missing',
    );
  });

  test('of 5x2 folds are paired by round when ids name the fold first', async () => {
    const random = new Random(3);
    const request = {
      ...createWideRequest(...createArray(2, () => createArray(10, () => random.normal()))),
      test: '5x2cv_f',
    };
    const id = createArray(10, (i) => `Fold${1 + (i % 2)}.Rep${1 + (i >> 1)}`);
    expect((await postOk(SCORES, { ...request, id })).comparisons).toEqual((await postOk(SCORES, request)).comparisons);
  });
});
