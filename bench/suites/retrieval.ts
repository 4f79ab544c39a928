// Against trec_eval, which has to be built (github.com/usnistgov/trec_eval). TREC_EVAL is its path, if not on the PATH.
import { spawnSync } from 'node:child_process';
import type { Random } from '../../src/math/random.ts';
import { type Case, formatCount, withQuery } from '../lib/case.ts';

const PROGRAM = process.env.TREC_EVAL ?? 'trec_eval';
const isInstalled = !spawnSync(PROGRAM, ['--version']).error;
const BOUNDARY = 'holdout-bench';
const MEASURES = {
  map: 'map',
  mrr: 'recip_rank',
  'ndcg@10': 'ndcg_cut.10',
  'precision@10': 'P.10',
  'recall@100': 'recall.100',
};

/** Modeled on MS MARCO passages: millions of documents, and runs sorted by rank. */
function buildMultipartBody(random: Random, queries: number, depth: number, judgmentCount: number): string {
  const [qrels, run]: string[][] = [[], []];
  for (let query = 0; query < queries; query++) {
    const docs = new Set<number>();
    while (docs.size < depth + judgmentCount) docs.add(random.below(8_800_000));
    let [score, rank] = [30, 0];
    for (const doc of docs) {
      score -= 0.001 + 0.2 * random.uniform();
      if (++rank <= depth) run.push(`${1_000_000 + query} Q0 ${doc} ${rank} ${score.toFixed(4)} bench`);
      if (rank === depth + 1 || random.uniform() < judgmentCount / (depth + judgmentCount))
        qrels.push(`${1_000_000 + query} 0 ${doc} ${random.below(4)}`);
    }
  }
  const parts = Object.entries({ qrels, run }).map(
    ([name, lines]) =>
      `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"; filename="${name}.txt"\r\n\r\n${lines.join('\n')}\n\r\n`,
  );
  return `${parts.join('')}--${BOUNDARY}--\r\n`;
}

const createCase = (queries: number, depth: number, judgmentCount: number): Case => ({
  name: `5 metrics from TREC files, ${formatCount(queries)} queries of ${formatCount(depth)} documents`,
  prepare: ({ random }) => ({
    path: withQuery('/v1/metrics', { task: 'ranking', metrics: Object.keys(MEASURES) }),
    body: buildMultipartBody(random, queries, depth, judgmentCount),
    type: `multipart/form-data; boundary=${BOUNDARY}`,
  }),
  ...(isInstalled && {
    peer: {
      name: 'trec_eval',
      setup: `
        import subprocess
        paths = [body_path + name for name in ('.qrels', '.run')]
        for path, part in zip(paths, body.split(b'--${BOUNDARY}')[1:]):
            open(path, 'wb').write(part.split(b'\\r\\n\\r\\n')[1].removesuffix(b'\\r\\n'))
        command = [${JSON.stringify(PROGRAM)}, '-c', *('-m' + name for name in ${JSON.stringify(Object.values(MEASURES))}), *paths]`,
      run: '{name: float(value) for name, _, value in map(str.split, subprocess.check_output(command, text=True).splitlines())}',
    },
    target: { ratio: 2 },
  }),
  agree: ({ metrics }: { metrics: Record<string, { value: number }> }, expected: Record<string, number>) =>
    Object.entries(MEASURES).map(([name, measure]) => [metrics[name].value, expected[measure.replace('.', '_')]]),
  // trec_eval prints four decimals.
  tolerance: 6e-5,
});

export default [createCase(7000, 100, 10), createCase(250, 1000, 1000)];
