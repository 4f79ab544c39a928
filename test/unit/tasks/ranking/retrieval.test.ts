import { describe, expect, test } from 'vitest';
import reference from '../../../reference/retrieval.json';
import { post, postOk } from '../../../support/api.ts';

const postRanking = (request) => postOk('/v1/metrics', { task: 'ranking', ...request });
const getProblem = async (request) => (await post('/v1/metrics', { task: 'ranking', ...request })).body;
const getMetricValues = ({ metrics }) =>
  Object.fromEntries(Object.entries(metrics).map(([name, { value }]) => [name, value]));

function createForm(fields, files) {
  const form = new FormData();
  for (const [name, value] of Object.entries({ task: 'ranking', ...fields })) form.append(name, String(value));
  for (const [name, text, file = `${name}.txt`] of files) form.append(name, new Blob([text]), file);
  return form;
}

const splitFields = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(/\s+/));
const judgments = splitFields(reference.qrels).map(([query, , doc, grade]) => [query, doc, Number(grade)]);
const results = splitFields(reference.run).map(([query, , doc, , score]) => [query, doc, Number(score)]);
const toNestedObject = (triples) =>
  Object.fromEntries(
    [...Map.groupBy(triples, ([query]) => query)].map(([query, entries]) => [
      query,
      Object.fromEntries(entries.map(([, ...pair]) => pair)),
    ]),
  );
const toRecords = (triples, names) =>
  triples.map((fields) => Object.fromEntries(names.map((name, i) => [name, fields[i]])));
const [qrels, run] = [toNestedObject(judgments), toNestedObject(results)];

describe.each(reference.cases)("trec_eval's values with $parameters", ({ parameters, values }) => {
  const request = { ...parameters, metrics: Object.keys(values) };
  // trec_eval prints four decimals.
  const expected = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, 3.99)]),
  );
  const beir = ['query-id\tcorpus-id\tscore', ...judgments.map((fields) => fields.join('\t'))].join('\n');

  test.each([
    [
      'TREC files',
      createForm(request, [
        ['qrels', reference.qrels],
        ['run', reference.run],
      ]),
    ],
    [
      "BEIR's and ranx's files",
      createForm(request, [
        ['qrels', beir, 'test.tsv'],
        ['run', JSON.stringify(run), 'run.json'],
      ]),
    ],
    ['nested objects', { task: 'ranking', ...request, qrels, run }],
    [
      'tables',
      {
        task: 'ranking',
        ...request,
        qrels: toRecords(judgments, ['qid', 'docno', 'label']),
        run: toRecords(results, ['q_id', 'doc_id', 'score']),
      },
    ],
    [
      'named columns',
      {
        task: 'ranking',
        ...request,
        query: 'a',
        doc: 'b',
        y_true: 'c',
        y_score: 'd',
        qrels: toRecords(judgments, [...'abc']),
        run: toRecords(results, [...'abd']),
      },
    ],
  ])('come from %s', async (_, body) => {
    const response = await postOk('/v1/metrics', body);
    expect(getMetricValues(response)).toEqual(expected);
    expect([response.n, response.n_queries]).toEqual([13, 13]);
    expect(response.warnings).toMatchObject([{ code: 'queries_not_in_run' }]);
  });
});

test('lists of ids, a run and one table agree, intervals too', async () => {
  const retrieved = [['x', 'a', 'y', 'b'], ['y'], [], ['c']];
  const relevant = [['a', 'b', 'c'], ['d'], ['e'], []];
  const metrics = ['ndcg@3', 'map', 'mrr', 'recall@2', 'precision_at_k', 'r_precision', 'bpref', 'gauc'];
  const table = retrieved.flatMap((found, query) =>
    [...new Set([...found, ...relevant[query]])].map((doc) => ({
      query,
      y_true: relevant[query].includes(doc) ? 1 : null,
      y_score: found.includes(doc) ? -found.indexOf(doc) : null,
    })),
  );
  const expected = (await postRanking({ data: table, query: 'query', metrics })).metrics;
  expect((await postRanking({ retrieved, relevant, metrics })).metrics).toEqual(expected);
  expect((await postRanking({ data: { retrieved, relevant }, metrics })).metrics).toEqual(expected);
  const ranks = retrieved.flatMap((found, query) => found.map((doc, rank) => ({ query, doc, rank })));
  const pairs = relevant.flatMap((entries, query) =>
    (entries.length > 0 ? entries : ['z']).map((doc) => ({ query, doc, rel: +(doc !== 'z') })),
  );
  expect((await postRanking({ qrels: pairs, run: ranks, metrics })).metrics).toEqual(expected);
});

test('slices come from a column of the judgments, or from a table of queries', async () => {
  const metrics = 'ndcg@5';
  const odd = await postRanking({ qrels: toNestedObject(judgments.filter(([query]) => query % 2)), run, metrics });
  const withKind = toRecords(
    judgments.map((fields) => [...fields, fields[0] % 2]),
    ['query', 'doc', 'relevance', 'kind'],
  );
  const data = Array.from({ length: 14 }, (_, query) => ({ query: 13 - query, kind: (13 - query) % 2 }));
  for (const request of [{ qrels: withKind }, { qrels, data }]) {
    const { slices } = await postRanking({ ...request, run, metrics, by: 'kind' });
    expect(slices[1]).toMatchObject({ slice: 1, n: 6, value: expect.closeTo(odd.metrics[metrics].value, 12) });
  }
  expect((await getProblem({ qrels: withKind, run, by: 'relevance' })).code).toBe('not_nested');
});

test('scores that increase with rank are rejected unless `score_order` or `y_score` is set', async () => {
  const request = {
    qrels: { q: { a: 1 } },
    run: toRecords(
      [
        ['q', 'a', 1, 0.1],
        ['q', 'b', 2, 0.4],
      ],
      ['query', 'doc', 'rank', 'score'],
    ),
    metrics: 'mrr',
  };
  expect((await getProblem(request)).errors).toMatchObject([
    { parameter: 'score_order', choices: ['ascending', 'descending'] },
  ]);
  expect(await postRanking({ ...request, score_order: 'ascending' })).toMatchObject({
    metrics: (await postRanking({ ...request, y_score: 'rank' })).metrics,
  });
  expect(getMetricValues(await postRanking({ ...request, y_score: 'rank' }))).toEqual({ mrr: 1 });
  expect(getMetricValues(await postRanking({ ...request, y_score: 'score' }))).toEqual({ mrr: 0.5 });
});

test.each([
  ['duplicate_ids', 'run', { qrels, run: toRecords([...results, results[0]], ['query', 'doc', 'score']) }],
  ['duplicate_ids', 'qrels', { run, qrels: toRecords([...judgments, judgments[0]], ['query', 'doc', 'score']) }],
  ['duplicate_ids', 'retrieved', { relevant: [['a'], ['b']], retrieved: [['a'], ['b', 'c', 'b']] }],
  ['missing_values', 'run', { qrels, run: { 0: { a: null, b: 1 } } }],
  ['unmatched_ids', 'run', { qrels, run: { other: { a: 1 } } }],
  ['missing_parameter', 'run', { qrels }],
  ['missing_parameter', 'qrels', { run }],
  ['missing_parameter', 'doc', { qrels, run: toRecords(results, ['query', 'page', 'score']) }],
  ['missing_parameter', 'relevant', { retrieved: [['a'], ['b']] }],
])('%s names %s', async (code, parameter, request) => {
  expect(await getProblem(request)).toMatchObject({ code, errors: [{ parameter }] });
});

test('each compared model has its own run, in JSON or as a file that names it', async () => {
  const negated = results.map(([query, doc, score]) => [query, doc, -score]).slice(20);
  const metrics = ['ndcg@5', 'map'];
  const [a, b] = [
    getMetricValues(await postRanking({ qrels, run, metrics })),
    getMetricValues(await postRanking({ qrels, run: toNestedObject(negated), metrics, score_order: 'descending' })),
  ];
  const models = [
    { name: 'dense', run },
    { name: 'bm25', run: toNestedObject(negated), score_order: 'descending' },
  ];
  const { comparisons } = await postOk('/v1/compare', { task: 'ranking', qrels, models, metrics });
  expect(comparisons).toMatchObject(
    metrics.map((metric) => ({ model: 'bm25', metric, diff: expect.closeTo(b[metric] - a[metric], 12) })),
  );
  const text = negated.map(([query, doc, score]) => `${query} Q0 ${doc} 0 ${score} x`).join('\n');
  const files = [
    ['qrels', reference.qrels],
    ['run', reference.run, 'dense.trec'],
    ['run', text, 'bm25.txt'],
  ];
  expect((await postOk('/v1/compare', createForm({ score_order: 'descending', metrics }, files))).comparisons).toEqual(
    comparisons,
  );
});

test('compared lists of ids may be columns of one table, or tables joined by id', async () => {
  const data = {
    id: [1, 2, 3],
    relevant: [['a'], ['b'], ['c']],
    old: [['x', 'a'], ['y'], ['c']],
    new: [['a'], ['b'], ['c']],
  };
  const request = { task: 'ranking', metrics: 'mrr' };
  const wideResult = await postOk('/v1/compare', {
    ...request,
    data,
    models: ['old', 'new'].map((name) => ({ retrieved: name })),
  });
  expect(wideResult.comparisons).toMatchObject([{ model: 'new', diff: 0.5 }]);
  const models = ['old', 'new'].map((name) => ({
    name,
    data: { id: data.id, relevant: data.relevant, retrieved: data[name] },
  }));
  expect((await postOk('/v1/compare', { ...request, models })).comparisons).toEqual(wideResult.comparisons);
  expect((await postOk('/v1/compare', { ...request, data, models: ['old', 'new'] })).comparisons).toEqual(
    wideResult.comparisons,
  );
});

test('TREC files may have any script, comments, blank lines and CRLF, across many chunks', async () => {
  const queries = Array.from({ length: 900 }, (_, i) => `${['問', '答', 'q'][i % 3]}${Math.floor(i / 3)}`);
  const judged = queries.map((query) => `${query} 0 é猫 1`);
  const ranked = queries.flatMap((query) => [`${query} Q0 é犬 1 2 x`, ` ${query}\tQ0  é猫 2 1 x `, '', '# a comment']);
  const response = await postOk(
    '/v1/metrics',
    createForm({ metrics: 'mrr' }, [
      ['qrels', judged.join('\n')],
      ['run', ranked.join('\r\n')],
    ]),
  );
  expect([response.n_queries, getMetricValues(response)]).toEqual([900, { mrr: 0.5 }]);
});

test('swapped files are rejected with the expected layout', async () => {
  const { body } = await post(
    '/v1/metrics',
    createForm({}, [
      ['qrels', reference.run],
      ['run', reference.qrels],
    ]),
  );
  expect(body).toMatchObject({
    code: 'invalid_table',
    detail: expect.stringContaining('query, iteration, doc, relevance'),
  });
});

test('with `qrels`, a long table of models is rejected with a hint to use `run`', async () => {
  const data = { query: ['q', 'q'], doc: ['a', 'a'], score: [1, 2], model: ['x', 'y'] };
  const { body } = await post('/v1/compare', { task: 'ranking', qrels, data, model: 'model', id: 'doc' });
  expect(body).toMatchObject({ code: 'conflicting_parameters', detail: expect.stringContaining('`run`') });
});
