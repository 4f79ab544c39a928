// The overhead of each report format, from a small result to the largest.
import { type Case, type CaseContext, formatCsv, type Request, withQuery } from '../lib/case.ts';

const FORMATS = { JSON: 'application/json', text: 'text/plain', CSV: 'text/csv', HTML: 'text/html' };

function buildMetricsRequest({ random }: CaseContext, n: number, parameters: object): Request {
  const y_true = Int32Array.from({ length: n }, () => Number(random.uniform() < 0.3));
  const y_score = Float64Array.from(y_true, (label) => 1 / (1 + Math.exp(-label - random.normal())));
  const body = formatCsv({ y_true, y_score, store: y_true.map((_, row) => row % 1000) });
  return { path: withQuery('/v1/metrics', { task: 'classification', ...parameters }), body };
}

const requests: Record<string, (tools: CaseContext) => Request> = {
  'metrics, 100 rows': (tools) => buildMetricsRequest(tools, 100, {}),
  'curves, 10,000 rows': (tools) => buildMetricsRequest(tools, 10_000, { curves: true }),
  '1,000 slices': (tools) => buildMetricsRequest(tools, 50_000, { by: 'store' }),
  '200,000 assignments': () => ({
    path: withQuery('/v1/ab/assign', { salt: 'bench', units: 'user', variants: ['a', 'b'] }),
    body: formatCsv({ user: Array.from({ length: 200_000 }, (_, user) => `user-${user}`) }),
  }),
};

export default Object.entries(requests).flatMap(([name, buildRequest]) =>
  Object.entries(FORMATS).map(([format, accept]) => ({
    name: `${name}, as ${format}`,
    prepare: (tools: CaseContext) => ({ ...buildRequest(tools), headers: { accept } }),
  })),
) satisfies Case[];
