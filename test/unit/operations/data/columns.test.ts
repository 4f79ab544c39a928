import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post } from '../../../support/api.ts';

async function fetchColumns(name, content, query = '', parameter = 'data') {
  const form = new FormData();
  form.append(parameter, new Blob([content]), name);
  const { body } = await post(`/v1/columns${query}`, form);
  return Object.fromEntries(body.columns.map((column) => [column.name, column]));
}
const formatLines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

test.for(['csv', 'csv.gz', 'jsonl', 'parquet', 'xlsx', 'zip'])('a .%s file shows its columns', async (extension) => {
  const { label, score, region } = await fetchColumns(
    `t.${extension}`,
    readFileSync(`test/fixtures/tables/pandas.${extension}`),
  );
  expect([label.kind, label.values, score.kind, region.kind]).toEqual(['integer', ['1', '0'], 'number', 'text']);
  expect(region.values).toContain('Köln; Süd');
});

test('nested values are listed by the paths that read them', async () => {
  const columns = await fetchColumns('log.json', readFileSync('examples/evals/inspect.json'), '?records=samples');
  expect(columns['scores.match.value'].values.toSorted()).toEqual(['C', 'I']);
});

test('a TREC file gets the column names of its parameter', async () => {
  const columns = await fetchColumns('qrels.txt', 'q1 0 d1 1\nq1 0 d2 0\n', '', 'qrels');
  expect(Object.keys(columns)).toEqual(['query', 'iteration', 'doc', 'relevance']);
});

test('a class at the end of a sorted file is listed, and keys are distinguished from measurements', async () => {
  const random = new Random(1);
  const csv = `serial,code,salary,y\n${formatLines(5000, (i) => `${3 * i},c${i},${20_000 + random.below(90_000)},${i < 4990 ? 'a' : 'b'}`)}`;
  const { serial, code, salary, y } = await fetchColumns('t.csv', csv);
  expect([serial.is_key, code.is_key, salary.is_key, y.is_key]).toEqual([true, true, false, false]);
  expect([y.values, y.has_more, code.values.length, code.has_more]).toEqual([['a', 'b'], false, 50, true]);
});

async function fetchPreview(csv, query = '') {
  return (await post(`/v1/columns${query}`, csv, { 'content-type': 'text/csv' })).body;
}

test('only a whole-name match suggests a column', async () => {
  const { suggestions } = await fetchPreview('True Label,Y-Pred,credit_score,Arm\n1,1,0.5,a\n0,1,0.2,b\n');
  expect(suggestions.columns).toEqual({ y_pred: 'Y-Pred', variant: 'Arm' });
});

test('the task and models are suggested from the values of `y_true`, under any names', async () => {
  const csv = `wahr,eins,zwei,alter\n${formatLines(40, (i) => `${i % 2},${i / 41},${0.9 - i / 50},${20.5 + i}`)}`;
  expect((await fetchPreview(csv, '?y_true=wahr')).suggestions).toMatchObject({
    task: 'classification',
    models: ['eins', 'zwei'],
    columns_are: 'y_score',
  });
  expect((await fetchPreview(csv, '?y_true=alter')).suggestions.task).toBe('regression');
});

test('the probabilities of two classes are not two models', async () => {
  const { suggestions } = await fetchPreview(
    `label,yes,no\n${formatLines(40, (i) => `${i % 2},${i / 41},${1 - i / 41}`)}`,
  );
  expect(suggestions.models).toEqual([]);
});

test('columns of class probabilities are grouped by model', async () => {
  const header = 'label,old_a,new_a,old_b,new_b,old_c,new_c';
  const { suggestions } = await fetchPreview(
    `${header}\n${formatLines(30, (i) => ['abc'[i % 3], ...Array(6).fill(i / 31)])}`,
  );
  expect(suggestions.multiclass_models).toEqual([
    { name: 'old', y_score: ['old_a', 'old_b', 'old_c'] },
    { name: 'new', y_score: ['new_a', 'new_b', 'new_c'] },
  ]);
});

test('a repeated unit is reported as a diagnostic, never as a suggestion', async () => {
  const csv = `variant,Kundennummer,converted\n${formatLines(600, (i) => `${'AB'[i % 2]},k${i % 200},${+(i % 7 === 0)}`)}`;
  const { suggestions, diagnostics } = await fetchPreview(csv);
  expect(diagnostics).toEqual([{ code: 'unit_required', parameter: 'unit', choices: ['Kundennummer'] }]);
  expect(Object.values(suggestions.columns)).not.toContain('Kundennummer');
});

test('a row for each variant suggests summaries', async () => {
  const { suggestions } = await fetchPreview('variant,visitors,orders\nA,1000,100\nB,1000,120\n');
  expect(suggestions).toMatchObject({ input: 'summaries', columns: { n: 'visitors', successes: 'orders' } });
});
