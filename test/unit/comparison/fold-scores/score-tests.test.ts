import { describe, expect, test } from 'vitest';
import { createWalshSelector } from '../../../../src/comparison/fold-scores/walsh-averages.ts';
import { Random } from '../../../../src/math/random.ts';
import reference from '../../../reference/scores.json';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { expectConsistentInterval, expectMirrored, expectParameterError } from '../support.ts';

const PATH = '/v1/compare/scores';
const createModels = (...lists) => lists.map((scores, i) => ({ name: 'abcdefgh'[i], scores }));
const compareScores = async (parameters, a, b) =>
  (await postOk(PATH, { ...parameters, models: createModels(a, b) })).comparisons[0];
const PAIR_TESTS = [
  { test: 'paired_t' },
  { test: 'corrected_t', n_splits: 5 },
  { test: 'wilcoxon' },
  { test: '5x2cv_t' },
  { test: '5x2cv_f' },
];
const TEN_SCORES = [0.7, 0.8, 0.6, 0.75, 0.9, 0.65, 0.85, 0.7, 0.3, 0.1];

describe('two models', () => {
  test.each(reference.pairs)('$name matches its reference', async ({ parameters, a, b, expected }) => {
    expectClose(await compareScores(parameters, a, b), expected);
  });

  test.each(PAIR_TESTS)(
    '$test: the interval agrees with p, and swapping the models mirrors both',
    async (parameters) => {
      const random = new Random(1);
      const verdicts = new Set();
      for (let round = 0; round < 60; round++) {
        const n = parameters.test.startsWith('5x2') ? 10 : 5 * (1 + random.below(14));
        const precision = [1e9, 10, 1][round % 3];
        const draw = (mean) =>
          Array.from({ length: n }, () => Math.round(precision * (mean + random.normal())) / precision);
        const [a, b, confidence] = [draw(0), draw(3 * random.uniform() ** 2), [0.8, 0.95][round % 2]];
        const forward = await compareScores({ ...parameters, confidence }, a, b);
        expectConsistentInterval(forward, confidence);
        expectMirrored(forward, await compareScores({ ...parameters, confidence }, b, a));
        verdicts.add(forward.verdict);
      }
      expect([...verdicts]).toEqual(expect.arrayContaining(['better', 'inconclusive']));
    },
  );

  test.each(PAIR_TESTS)('$test: models equal up to rounding give p = 1', async (parameters) => {
    const roundTripped = TEN_SCORES.map((score) => score + 0.1 - 0.1);
    expect(roundTripped).not.toEqual(TEN_SCORES);
    expect(await compareScores(parameters, TEN_SCORES, roundTripped)).toMatchObject({
      diff: 0,
      p_value: 1,
      significant: false,
    });
  });

  test.each(PAIR_TESTS.filter(({ test }) => test !== 'wilcoxon'))(
    '$test: a constant difference has no p',
    async (parameters) => {
      const row = await compareScores(
        parameters,
        TEN_SCORES,
        TEN_SCORES.map((score) => score + 0.1),
      );
      expect(row).toMatchObject({ p_value: null, lower: null, significant: false, reason: 'constant_difference' });
    },
  );

  test.each(PAIR_TESTS)('$test: the scale of the scores does not matter', async (parameters) => {
    const other = TEN_SCORES.map((score, i) => score + 0.01 * ((i * 7) % 10) - 0.02);
    const { p_value } = await compareScores(parameters, TEN_SCORES, other);
    for (const scale of [1e-250, 1e250]) {
      const scaled = (scores) => scores.map((score) => score * scale);
      expectClose(await compareScores(parameters, scaled(TEN_SCORES), scaled(other)), { p_value });
    }
    const extreme = await compareScores(
      parameters,
      TEN_SCORES.map((score) => score * -1.7e308),
      other.map((score) => score * 1.7e308),
    );
    expect(extreme.reason).toBe('overflow');
  });

  test('the exact Wilcoxon test of 0/1 scores is the sign test', async () => {
    const [a, b] = [[...Array(30).fill(1), ...Array(4).fill(0)], Array(34).fill(1)];
    expect(await compareScores({ test: 'wilcoxon' }, a, b)).toMatchObject({
      p_value: 2 / 2 ** 4,
      reason: 'tied_differences',
    });
  });

  test('Walsh averages are selected by rank, with ties and extreme exponents', () => {
    const random = new Random(2);
    for (const draw of [
      () => random.normal(),
      () => random.below(4) - 1,
      () => random.normal() * 10 ** (random.below(600) - 300),
    ]) {
      const values = Float64Array.from({ length: 25 }, draw).sort();
      const all = [...values]
        .flatMap((x, i) => [...values.subarray(i)].map((y) => x / 2 + y / 2))
        .sort((x, y) => x - y);
      expect(all.map((_, i) => createWalshSelector(values)(i + 1))).toEqual(all);
    }
  });

  test('`better` reverses the verdict, and gates bound the difference', async () => {
    const models = createModels([1, 2, 3, 4, 5], [2.1, 2.9, 4.2, 5, 5.9]);
    const request = { test: 'paired_t', models, better: 'lower', gates: [{ max: 0.5 }], fail: true };
    const { status, body } = await post(PATH, request);
    expect([status, body.comparisons[0].verdict, body.gates[0].status]).toEqual([409, 'worse', 'fail']);
    expect((await postOk(PATH, { ...request, gates: [{ min: 0.5 }] })).passed).toBe(true);
  });
});

describe('Friedman', () => {
  test.each(reference.friedman)('matches scipy', async ({ scores, expected, ranks, critical_difference, nemenyi }) => {
    const result = await postOk(PATH, { test: 'friedman', models: createModels(...scores) });
    expectClose(result, { ...expected, critical_difference });
    expectClose(
      result.ranks.map(({ mean_rank }) => mean_rank),
      ranks,
    );
    expectClose(
      result.comparisons.map(({ p_adjusted }) => p_adjusted),
      nemenyi,
      1e-6,
    );

    for (const row of result.comparisons) expectConsistentInterval(row);
  });

  test('unanimous ranks have the exact p and no F', async () => {
    const result = await postOk(PATH, {
      test: 'friedman',
      models: createModels([1, 1, 1, 1], [2, 2, 2, 2], [3, 3, 3, 3]),
    });
    expectClose(result, { f: null, p_value: 6 / 6 ** 4, reason: 'unanimous_ranks' });
    expect(result.comparisons[1]).toMatchObject({ model: 'c', baseline: 'a', diff: -2, verdict: 'better' });
  });

  test('where the F approximation is liberal, `significant` follows the permutation test', async () => {
    const result = await postOk(PATH, {
      test: 'friedman',
      models: createModels([1, 1, 1, 1], [2, 2, 3, 3], [3, 3, 2, 2]),
    });
    expectClose(result, { p_value: 1 / 64, p_permutation: 90 / 6 ** 4, significant: false });
    expect(result.warnings[0].code).toBe('approximation_disagrees');
  });

  test('random permutations are used when there are too many to enumerate', async () => {
    // On two data sets the test equals Spearman's, which counts the permutations at least as close to the first
    // ranking.
    const listPermutations = (rest) =>
      rest.length === 0 ? [[]] : rest.flatMap((x, i) => listPermutations(rest.toSpliced(i, 1)).map((o) => [x, ...o]));
    const sumSquaredRankDifferences = (order) => order.reduce((all, rank, i) => all + (rank - i) ** 2, 0);
    const second = [1, 0, 3, 2, 6, 5, 4];
    const exact =
      listPermutations(second).filter((order) => sumSquaredRankDifferences(order) <= sumSquaredRankDifferences(second))
        .length / 5040;
    const models = createModels(...second.map((rank, i) => [i, rank]));
    expectClose(await postOk(PATH, { test: 'friedman', models, n_resamples: 100_000 }), { p_permutation: exact }, 0.08);
  });

  test('two models get the sign test', async () => {
    const models = createModels([0, 0, 0, 0, 0, 0, 1, 5], [1, 1, 1, 1, 1, 1, 0, 5]);
    expectClose(await postOk(PATH, { test: 'friedman', models }), { p_permutation: 16 / 2 ** 7 });
  });
});

describe('long form', () => {
  const rows = [
    ['new', 'q1', 1],
    ['old', 'q2', 0],
    ['new', 'q1', 0],
    ['old', 'q1', 0],
    ['new', 'q3', 1],
    ['new', 'q2', 1],
    ['old', 'q3', 1],
    ['old', 'q4', 1],
  ];
  const csv = `llm,question,correct\n${rows.join('\n')}`;

  test('averages per id, pairs by id and reports what is unmatched', async () => {
    const result = await postOk(
      `${PATH}?test=paired_t&model=llm&id=question&score=correct&baseline=old&repeats=true&missing=drop`,
      csv,
      {
        'content-type': 'text/csv',
      },
    );
    expectClose(result.comparisons[0], { model: 'new', diff: 0.5, statistic: Math.sqrt(3) });
    expect(result).toMatchObject({ n: 3, n_unmatched: 1, unmatched: [{ id: 'q4', model: 'new' }] });
    expect(result.models.map(({ method }) => method)).toEqual(['transformed_t', 'modified_wilson']);
  });

  test('gives the clustered result of the wide form', async () => {
    const { parameters, a, b, expected } = reference.pairs.find(({ parameters }) => parameters.group);
    const appendReversed = (values) => [...values, ...values.toReversed()];
    const model = [...a.map(() => 'a'), ...b.map(() => 'b')];
    const request = {
      test: 'paired_t',
      model,
      id: appendReversed([...a.keys()]),
      score: [...a, ...b.toReversed()],
      group: appendReversed(parameters.group),
    };
    expectClose((await postOk(PATH, request)).comparisons[0], expected);
  });

  test('puts the folds of a 5x2 test in order of their ids', async () => {
    const { a, b, expected } = reference.pairs.find(({ name }) => name === '5x2cv_t');
    const id = a.map((_, i) => `fold${i + 1}`).toReversed();
    expectClose(await compareScores({ test: '5x2cv_t', id }, a.toReversed(), b.toReversed()), expected);
  });

  test('a CSV can name its models by column', async () => {
    const result = await postOk(`${PATH}?test=paired_t&models=x,y`, 'x,y\n1,2\n2,4\n3,6\n', {
      'content-type': 'text/csv',
    });
    expect(result.comparisons[0]).toMatchObject({ model: 'y', baseline: 'x', diff: 2 });
  });
});

test.each([
  [{ test: 'corrected_t' }, 'missing_parameter', 'n_splits'],
  [{ test: 'corrected_t', n_train: 80 }, 'missing_parameter', 'n_test'],
  [{ test: 'corrected_t', n_splits: 3 }, 'wrong_number_of_scores', 'n_splits'],
  [{ test: 'corrected_t', n_splits: 5, n_test: 20 }, 'unused_parameter', 'n_test'],
  [{ test: 'paired_t', n_splits: 5 }, 'unused_parameter', 'n_splits'],
  [{ test: 'wilcoxon', group: TEN_SCORES }, 'unused_parameter', 'group'],
  [{ test: '5x2cv_t', gates: [{ min: 0 }] }, 'unused_parameter', 'gates'],
  [{ test: 'wilcoxon', gates: [{ min: 0 }] }, 'unused_parameter', 'gates'],
  [{ test: 'friedman', correction: 'holm' }, 'unused_parameter', 'correction'],
  [{ test: '5x2cv_f', models: createModels([1, 2], [2, 4]) }, 'wrong_number_of_scores', 'test'],
  [{ test: 'paired_t', models: createModels(TEN_SCORES) }, 'too_few_models', 'models'],
  [{ test: 'paired_t', models: createModels(TEN_SCORES, [1, 2]) }, 'length_mismatch', 'models[1].scores'],
  [{ test: 'paired_t', baseline: 'z' }, 'unknown_model', 'baseline'],
  [{ test: 'paired_t', id: Array(10).fill('x'), group: TEN_SCORES, repeats: true }, 'not_nested', 'group'],
  [{ test: 'paired_t', models: undefined, model: ['a', 'b'], id: [1, 2], score: [1, 1] }, 'no_matched_ids', 'id'],
])('%j is rejected', (request, code, parameter) =>
  expectParameterError(PATH, { models: createModels(TEN_SCORES, TEN_SCORES), ...request }, code, parameter),
);
