import { expect, test } from 'vitest';
import { expectClose } from '../../../support/expect-close.ts';
import { listWarningCodes } from '../../../support/values.ts';
import { createCountSummaries, getFirstResult, postAnalyze } from '../support.ts';

const createSummaryPair = (control, variant, shared = {}) => [
  { variant: 'A', ...shared, ...control },
  { variant: 'B', ...shared, ...variant },
];

test('a small variant with no large value of a skewed metric is not significantly worse', async () => {
  const data = Array.from({ length: 1000 }, (_, i) => ({ variant: i < 900 ? 'A' : 'B', y: i < 18 ? 50 : 0 }));
  const expected_split = { A: 9, B: 1 };
  const row = await getFirstResult({ data, metrics: [{ column: 'y', name: 'value' }], expected_split });
  expect(row).toMatchObject({ test: 'hall_t', significant: false });
  const summaries = (skewness?) =>
    createSummaryPair({ n: 900, mean: 1, variance: (49 * 900) / 899, skewness }, { n: 100, mean: 0, sd: 0 });
  expectClose(await getFirstResult({ summaries: summaries(48 / 7), expected_split }), row);
  const withoutSkewness = await postAnalyze({ summaries: summaries(), expected_split });
  expect(withoutSkewness.results[0]).toMatchObject({ test: 'student_t', significant: false });
  expect(withoutSkewness.assumed.map(({ parameter }) => parameter)).toContain('skewness');
});

const GAIN = createSummaryPair({ mean: 10 }, { mean: 11 }, { metric: 'sales', n: 1000, sd: 1 });

test('uneven unit loss adds a caution to the summary for a guardrail, but not for a secondary metric', async () => {
  const summaries = [...GAIN, ...createSummaryPair({ n: 990 }, { n: 800 }, { metric: 'ms', mean: 100, sd: 1 })];
  const guarded = await postAnalyze({ summaries, metrics: [{ name: 'ms', better: 'lower', guardrail: 0.1 }] });
  expect(guarded.summary).toContain('Every guardrail holds. Take care: "ms" excludes a larger proportion');
  const unguarded = await postAnalyze({ summaries, primary: 'sales', better: { ms: 'lower' } });
  expect(listWarningCodes(unguarded)).toEqual(['uneven_loss']);
  expect(unguarded.summary).not.toMatch(/take care/i);
});

test('a significant gain on few units ships without warnings', async () => {
  expect(await postAnalyze({ summaries: createCountSummaries([5, 25, 20, 25]) })).toMatchObject({
    verdict: 'ship',
    warnings: [],
  });
});

test('a one-sided test does not call a change in the other direction insignificant', async () => {
  expect((await postAnalyze({ summaries: GAIN, alternative: 'less' })).summary).toContain('looks only for a fall');
});
