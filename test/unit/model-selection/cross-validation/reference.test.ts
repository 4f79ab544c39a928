import { expect, test } from 'vitest';
import reference from '../../../reference/cross-validate.json' with { type: 'json' };
import { postOk } from '../../../support/api.ts';

const { data } = reference;
const matchCloseTo = (value) => expect.closeTo(value, 6 - Math.max(0, Math.log10(Math.abs(value))));
const toCloseMatchers = (row) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [key, matchCloseTo(value)]));

test.each(reference.studies)("$name gives scikit-learn's scores", async ({ request, folds, summary, p_value }) => {
  const response = await postOk('/v1/cross-validate', { data, ...request });
  expect(response.folds.map(({ test }) => test)).toEqual(folds.test.map(matchCloseTo));
  expect(response.folds.map(({ train }) => train)).toEqual(folds.train.map(matchCloseTo));
  expect(response.summary.filter(({ metric }) => metric === request.metrics[0])).toMatchObject(
    summary.map(toCloseMatchers),
  );
  expect(response.comparisons[0].p_value).toEqual(p_value === undefined ? null : matchCloseTo(p_value));
});

test.each(reference.nested)('$best is chosen, and corrected as a nested GridSearchCV would', async (expected) => {
  expect(await postOk('/v1/cross-validate', { data, ...expected.request })).toMatchObject({
    best: expected.best,
    best_corrected: matchCloseTo(expected.best_corrected),
    selection: { score: matchCloseTo(expected.score), method: 'nested' },
  });
});

test.each(reference.curves)("a $request.task learning curve is scikit-learn's", async (expected) => {
  const { train_sizes, folds } = await postOk('/v1/learning-curve', { data, ...expected.request });
  expect(train_sizes).toEqual(expected.train_sizes);
  expect(folds.map(({ test }) => test)).toEqual(expected.test.map(matchCloseTo));
  expect(folds.map(({ train }) => train)).toEqual(expected.train.map(matchCloseTo));
});

test.each(reference.decompositions)(
  'the $request.task bias-variance decomposition matches the reference',
  async ({ request, ...parts }) => {
    const { results } = await postOk('/v1/bias-variance', { data: request.features && data, ...request });
    expect(results).toMatchObject([toCloseMatchers(parts)]);
  },
);
