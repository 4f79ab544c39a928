import { expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';

const postAgreement = (request) => postOk('/v1/metrics', { task: 'agreement', ...request });
const getErrorCode = async (request, path = '/v1/metrics') =>
  (await post(path, { task: 'agreement', ...request })).body.code;

const grades = { a: [0, 1, 2, 2, 0, 1], b: [0, 2, 2, 1, 0, null], c: [1, 1, 2, null, 0, null] };
const WORDS = ['low', 'medium', 'high'];
const words = Object.fromEntries(
  Object.entries(grades).map(([name, ratings]) => [name, ratings.map((grade) => WORDS[grade] ?? 'NA')]),
);
const raters = Object.keys(grades);

test('an item with one rating is dropped and counted', async () => {
  expect(await postAgreement({ data: grades, raters })).toMatchObject({ n: 5, n_dropped: 1 });
});

test('text ratings are ordered only by `classes`, and NA is missing', async () => {
  const metrics = ['krippendorff_ordinal', 'fleiss_kappa'];
  expect(await getErrorCode({ data: words, raters, metrics })).toBe('classes_required');
  expect((await postAgreement({ data: words, raters })).metrics).not.toHaveProperty('krippendorff_ordinal');
  const expected = await postAgreement({ data: grades, raters, metrics });
  expect((await postAgreement({ data: words, raters, metrics, classes: WORDS })).metrics).toEqual(expected.metrics);
  expect(await getErrorCode({ data: words, raters, metrics: 'krippendorff_interval' })).toBe('not_a_number');
});

test('with binary ratings the three alphas have equal values and intervals', async () => {
  const data = { a: [0, 0, 0, 1, 0, 1, 0], b: [0, 1, 0, 1, 0, 0, 0], c: [0, 0, null, 1, 0, null, 0] };
  const metrics = ['nominal', 'ordinal', 'interval'].map((level) => `krippendorff_${level}`);
  const [first, ...others] = Object.values((await postAgreement({ data, raters, metrics })).metrics);
  for (const other of others)
    for (const key of ['value', 'lower', 'upper']) expect(other[key]).toBeCloseTo(first[key], 10);
});

test('the alphas are invariant to shift and scale', async () => {
  const moved = Object.fromEntries(
    raters.map((name) => [name, grades[name].map((grade) => (grade === null ? null : 1e9 - 250 * grade))]),
  );
  const [a, b] = [await postAgreement({ data: grades, raters }), await postAgreement({ data: moved, raters })];
  for (const name of ['krippendorff_ordinal', 'krippendorff_interval']) {
    for (const key of ['value', 'lower', 'upper']) expect(b.metrics[name][key]).toBeCloseTo(a.metrics[name][key], 9);
  }
});

test('constant ratings leave chance-corrected agreement undefined', async () => {
  const { metrics } = await postAgreement({
    raters: [
      [3, 3],
      [3, 3],
    ],
    metrics: ['percent_agreement', 'fleiss_kappa', 'krippendorff_interval'],
  });
  expect(Object.values(metrics).map(({ value, reason }) => value ?? reason)).toEqual([1, 'one_class', 'one_class']);
});

test.each([[['a']], [['a', 'a']]])('%j are not two raters', async (names) => {
  expect(await getErrorCode({ data: grades, raters: names })).toBe('invalid_parameter');
});

test('the weighted kappas require `classes` for text labels, at every endpoint', async () => {
  const request = { task: 'classification', y_true: words.a, y_pred: words.a.toReversed(), metrics: 'kappa_quadratic' };
  expect(await getErrorCode(request)).toBe('classes_required');
  const numbered = await postOk('/v1/metrics', { ...request, y_true: grades.a, y_pred: grades.a.toReversed() });
  expect((await postOk('/v1/metrics', { ...request, classes: WORDS })).metrics).toEqual(numbered.metrics);
  const study = { ...request, y_pred: undefined, features: grades.a, n_splits: 2 };
  expect(await getErrorCode(study, '/v1/cross-validate')).toBe('classes_required');
});

test.each([
  [[1, 2, 3], 'None'],
  [[1, 2, 3], 'k.A.'],
  [['good', 'fair', 'bad'], '-'],
])(
  'among the ratings %j, %j is ambiguous, and the first choice treats it as missing',
  async ([x, y, z], missingMark) => {
    const data = { a: [x, y, z, missingMark], b: [x, missingMark, z, y], c: [x, y, missingMark, y] };
    const request = { task: 'agreement', data, raters: ['a', 'b', 'c'], metrics: 'percent_agreement' };
    const { body } = await post('/v1/metrics', request);
    expect(body.errors).toMatchObject([{ parameter: 'ignore_label', choices: [missingMark] }]);
    expect(
      (await postOk('/v1/metrics', { ...request, ignore_label: missingMark })).metrics.percent_agreement.value,
    ).toBe(1);
    // One item is unanimous, and in three of them one pair of three agrees.
    const asRating = await postOk('/v1/metrics', { ...request, classes: [x, y, z, missingMark] });
    expect(asRating.metrics.percent_agreement.value).toBeCloseTo(0.5);
  },
);
