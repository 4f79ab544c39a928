import { expect, test } from 'vitest';
import reference from '../../../reference/ab-decisions.json';
import { createCountSummaries, postAnalyze } from '../support.ts';

const createRateSummaries = (metric, ...successes) =>
  successes.map((item, i) => ({ variant: 'ABC'[i], metric, n: 10_000, successes: item }));

test.each(reference.best)("`prob_best` matches scipy's integral, case %#", async ({ request, chances }) => {
  const { arms } = await postAnalyze(request);
  expect(arms.map(({ prob_best }) => prob_best)).toEqual(chances.map((probability) => expect.closeTo(probability, 3)));
  expect(arms.map(({ weight }) => weight)).toEqual(arms.map(({ prob_best }) => prob_best));
});

test('`prob_best` equals `prob_better` for two variants', async () => {
  const { arms, results } = await postAnalyze({ summaries: createCountSummaries([10, 100, 14, 100]) });
  expect(arms[1].prob_best).toBe(results[0].prob_better);
});

test('a variant that breaches a guardrail gets no traffic', async () => {
  const summaries = [
    ...createRateSummaries('sales', 1000, 1020, 1300),
    ...createRateSummaries('errors', 500, 500, 900),
  ];
  const metrics = ['sales', { name: 'errors', better: 'lower', guardrail: 0.1 }];
  const { arms, results } = await postAnalyze({ summaries, metrics });
  expect(arms[2]).toMatchObject({ prob_best: expect.closeTo(1, 6), weight: 0 });
  expect(arms[1].weight).toBe(results[0].prob_better);
});

test('the summary calls a winner the best only if it is significantly better than the other variants', async () => {
  expect((await postAnalyze({ summaries: createRateSummaries('sales', 1000, 1200, 1210) })).summary).not.toContain(
    'best',
  );
  expect((await postAnalyze({ summaries: createRateSummaries('sales', 1000, 1200, 1400) })).summary).toContain(
    'the best',
  );
});

test.each(['higher', 'lower'])('a variant with zero variance can be best when %s is better', async (better) => {
  const sign = better === 'higher' ? 1 : -1;
  const summaries = [
    [3, 0],
    [1, 0],
    [2, 2],
  ].map(([mean, sd], variant) => ({ variant, n: 4, mean: sign * mean, sd }));
  const { arms } = await postAnalyze({ summaries, better });
  // The third mean is distributed as N(2, 1), so it is below 3 with probability 0.8413.
  expect(arms.map(({ prob_best }) => prob_best)).toEqual([0.8413, 0, 0.1587].map((item) => expect.closeTo(item, 3)));
});

test('`prob_best` is null when a variant has one unit', async () => {
  const { arms } = await postAnalyze({ data: { variant: ['A', 'A', 'B'], y: [1, 5, 3] }, metrics: 'y' });
  expect(arms[0]).toMatchObject({ prob_best: null, weight: null, reason: 'too_few_units' });
});
