import { expect, test } from 'vitest';
import { createStorageClient } from '../support.ts';

async function saveRun(name, csv, query) {
  const { post, get, kv } = createStorageClient();
  const form = new FormData();
  form.append('data', new Blob([csv]), name);
  const { body, headers } = await post(`/v1/metrics?experiment=e&${query}`, form);
  kv.expireCaches();
  expect(headers.get('holdout-run')).toBe(body.run.url);
  const fetchAs = async (accept, query = '') => (await get(body.run.url + query, { accept })).body;
  return { run: await fetchAs('application/json'), fetchAs };
}

test('a saved report names its file and columns, and defines its metrics', async () => {
  const csv = 'sold,forecast,unread\n1,2,a\n3,3,b\n5,7,c\n';
  const { run, fetchAs } = await saveRun('march.csv', csv, 'task=regression&y_true=sold&y_pred=forecast&metrics=mae');
  expect(await fetchAs('text/plain')).toMatch(/File: march\.csv\nTruth: sold\nPrediction: forecast\n/);
  expect(await fetchAs('text/html')).toMatch(/march\.csv.*sold.*What the metrics are.*mae.*absolute/is);
  expect(JSON.stringify(run)).not.toContain('unread');
  expect(await fetchAs('text/csv', '?csv_table=values')).toMatch(/^task,n,.*\nregression,3,/);
});

test('a file or column name that looks like a value or an id is not saved', async () => {
  const csv = '4217,4300.5,ann@example.com\n1,2,x\n3,3,y\n5,7,z\n';
  const { run } = await saveRun(
    'ann@example.com.csv',
    csv,
    'task=regression&y_true=4217&y_pred=4300.5&group=ann@example.com',
  );
  expect([run.files, run.columns]).toEqual([[], []]);
});

test('a first row of labels is not saved as a header, but score columns named after their classes are', async () => {
  const rows = 'cat,dog,Bo Li\ndog,dog,Cy Ng\ncat,cat,Di Wu\ndog,cat,Ed Oh\n';
  const headerless = await saveRun(
    'pets.csv',
    `cat,dog,Ann Lee\n${rows}`,
    'task=classification&y_true=cat&y_pred=dog&group=Ann Lee',
  );
  expect(JSON.stringify(headerless.run)).not.toContain('Ann Lee');
  const scores = `pet,cat,dog\n${'cat,0.8,0.2\ndog,0.3,0.7\n'.repeat(5)}`;
  const { run } = await saveRun('pets.csv', scores, 'task=classification&y_true=pet&y_score=cat,dog');
  expect(run.columns.map(({ name }) => name)).toEqual(['pet', 'cat', 'dog']);
});
