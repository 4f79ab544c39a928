// Table selection for CSV, and charts with many slices or long names.
import { expect, test } from 'vitest';
import { executeCli } from '../../../src/cli/main.ts';
import { truncateLabels } from '../../../src/report/charts/label-truncation.ts';
import { post } from '../../support/api.ts';

const sliced = { task: 'regression', y_true: [1, 2, 3, 4], y_pred: [2, 2, 3, 7], by: [...'aabb'], metrics: ['mae'] };
const postAccepting = (accept, request) => post('/v1/metrics', request, { accept });

test('`csv_table` chooses one table, or all', async () => {
  expect((await postAccepting('text/csv', { ...sliced, csv_table: 'metrics' })).body).toMatch(
    /^metric,value,.*\nmae,1,[^\n]*\n$/,
  );
  const blocks = (await postAccepting('text/csv', { ...sliced, csv_table: 'all' })).body.split('\n\n');
  const names = (await postAccepting('text/html', sliced)).headers.get('holdout-tables').split(', ');
  expect(blocks.map((block) => block.split('\n')[0])).toEqual(names);
  expect(names).toEqual(expect.arrayContaining(['values', 'metrics', 'slices', 'disparities']));
});

test('a wide matrix is not truncated in CSV', async () => {
  const labels = Array.from({ length: 120 }, (_, i) => `class ${i % 60}`);
  const request = { task: 'classification', y_true: labels, y_pred: labels, csv_table: 'confusion_matrix' };
  expect((await postAccepting('text/csv', request)).body.trim().split('\n').at(-1)).toMatch(/^class \d+(,0){59},2$/);
});

test('an unknown `csv_table` is rejected with the available tables, as is `csv_table` with another format', async () => {
  const { body } = await postAccepting('text/csv', { ...sliced, csv_table: 'folds' });
  expect(body.errors[0]).toMatchObject({ parameter: 'csv_table', choices: expect.arrayContaining(['all', 'slices']) });
  expect((await postAccepting('application/json', { ...sliced, csv_table: 'metrics' })).body.code).toBe(
    'unused_parameter',
  );
});

test('the command line accepts --csv-table', async () => {
  const line = 'metrics examples/breast-cancer.csv --task classification --by size --csv-table metrics --quiet';
  expect((await executeCli(line.split(' '))).stdout).toMatch(/^metric,value,/);
});

test('a chart of many slices shows the largest', async () => {
  const by = Array.from({ length: 210 }, (_, i) => (i < 200 ? `s${i >> 1}` : 'zone'));
  const { body } = await postAccepting('text/html', {
    ...sliced,
    y_true: by.map((_, i) => i),
    y_pred: by.map(() => 0),
    by,
  });
  expect(body).toMatch(/in the 15 largest of 101 slices.*class="ho-name">zone</s);
  const ids = await postAccepting('text/html', {
    ...sliced,
    y_true: by.map((_, i) => i),
    y_pred: by.map(() => 0),
    by: by.map((_, i) => `u${i}`),
  });
  expect([ids.body.includes('largest of'), ids.body.includes('<td>u17</td>')]).toEqual([false, true]);
});

test('shortened names stay distinct', async () => {
  const classes = ['billing', 'refunds', 'login'].map((topic) => `Customer support: ${topic}`);
  expect(truncateLabels(classes, 14)).toEqual(['…billing', '…refunds', '…login']);
  expect(new Set(truncateLabels([...classes, 'Sales enquiries from abroad'], 14)).size).toBe(4);
  const { body } = await postAccepting('text/html', { task: 'classification', y_true: classes, y_pred: classes });
  expect(body).toContain('<dt>…login</dt><dd>Customer support: login</dd>');
});

test('a report says why scores outside 0 to 1 give no confusion matrix', async () => {
  const request = { task: 'classification', y_true: [0, 1, 0, 1], y_score: [-2, 3, 1, 0.5] };
  expect((await postAccepting('text/html', request)).body).toContain('There is no confusion matrix');
  expect((await postAccepting('text/html', { ...request, threshold: 0 })).body).not.toContain(
    'There is no confusion matrix',
  );
});
