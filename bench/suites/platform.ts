import { type Case, type CaseContext, formatCount, formatCsv, withQuery } from '../lib/case.ts';

const CACHE_SPEED_UP = 10;

function drawPredictionsCsv({ random }: CaseContext, n: number): string {
  const y_true = Int32Array.from({ length: n }, () => Number(random.uniform() < 0.3));
  return formatCsv({
    y_true,
    y_score: Float64Array.from(y_true, (label) => 1 / (1 + Math.exp(-label - random.normal()))),
  });
}

/** The same request without and with `experiment`: after the warm-up, every run of the second is a cache hit. */
function createCacheCases(n: number, ci: string, isExpensive: boolean): Case[] {
  const name = `metrics, ${ci} intervals, ${formatCount(n)} rows`;
  const prepare = (extra: object) => (tools: CaseContext) => ({
    path: withQuery('/v1/metrics', { task: 'classification', ci, ...extra }),
    body: drawPredictionsCsv(tools, n),
  });
  return [
    { name, prepare: prepare({}) },
    {
      name: `${name}, cache hit`,
      prepare: prepare({ experiment: 'bench' }),
      target: isExpensive ? { relative: { to: name, times: 1 / CACHE_SPEED_UP } } : { peakMb: 128 },
    },
  ];
}

export default [
  { name: 'health', prepare: () => ({ path: '/v1/health' }) },
  ...createCacheCases(10_000, 'bca', true),
  ...createCacheCases(100_000, 'bca', true),
  ...createCacheCases(1_000_000, 'auto', false),
  { name: 'history of those runs', prepare: () => ({ path: '/v1/experiments/bench?history=true' }) },
] satisfies Case[];
