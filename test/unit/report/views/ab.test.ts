import { expect, test } from 'vitest';
import { post } from '../../../support/api.ts';
import { ANALYZE, createCountSummaries } from '../../ab/support.ts';

const fetchReport = async (request, accept) => (await post(ANALYZE, request, { accept })).body;
const createTaggedSummaries = (key, parts) =>
  Object.entries(parts).flatMap(([value, sizes]) =>
    createCountSummaries(sizes).map((item) => ({ ...item, [key]: value })),
  );

test.each(['text/plain', 'text/html'])('an A/B report in %s has a title and no raw field names', async (accept) => {
  const summaries = createTaggedSummaries('metric', {
    sales: [1000, 20_000, 1400, 20_000],
    errors: [4000, 20_000, 4000, 20_000],
  });
  const metrics = ['sales', { name: 'errors', better: 'lower', guardrail: 0.05 }];
  const report = await fetchReport({ summaries, metrics, name: 'Short form' }, accept);
  const visibleText = report.replace(/<style>.*<\/style>|<[a-z/!][^>]*>/gs, ' ');
  expect(visibleText).toMatch(/Short form: B against A on sales.*Ship B.*errors +B +5% +clear.*(>|&gt;) 99\.9%/s);
  expect(visibleText).not.toMatch(/[a-z]_[a-z]|[a-z]\.[a-z]|\d\.\d{7}/);
});

test('the report mentions heterogeneity only if the lift differs, since it plots lifts', async () => {
  const withHigh = (successes) => ({
    summaries: createTaggedSummaries('segment', { low: [2000, 1e5, 2200, 1e5], high: [20_000, 1e5, successes, 1e5] }),
  });
  expect(await fetchReport(withHigh(22_000), 'text/html')).toContain('no sign that the lift differs');
  expect(await fetchReport(withHigh(30_000), 'text/html')).toContain('The lift differs between segments for value: B');
});

test('a timeline states whether its bands are pointwise or simultaneous', async () => {
  const request = {
    summaries: createTaggedSummaries('time', { 1: [10, 100, 12, 100], 2: [20, 200, 25, 200] }),
    cumulative: true,
  };
  expect(await fetchReport(request, 'text/html')).toContain('pointwise');
  expect(await fetchReport({ ...request, sequential: true, planned_n: 1000 }, 'text/html')).toContain(
    'all dates at once',
  );
});
