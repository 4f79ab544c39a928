import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { limits } from '../../../../../src/core/resources/limits.ts';
import { post } from '../../../../support/api.ts';

const createNestedLists = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
const createNestedObjects = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const PATH = '/v1/metrics?task=scores&score=score';
const JSON_LINES = { 'content-type': 'application/x-ndjson' };
/** Enough records that a file is streamed. */
const RECORDS = Array(3000).fill(`{"score":1,"text":"${'x'.repeat(800)}"}`);

function createForm(name, content, fileName?) {
  const form = new FormData();
  if (fileName) form.append(name, new Blob([content]), fileName);
  else form.append(name, content);
  return form;
}

const senders = {
  'a JSON body': (value) => post(PATH, `{"data":{"score":[${value}]}}`),
  'JSON Lines': (value) => post(PATH, `{"score":${value}}\n`, JSON_LINES),
  'a late line of JSON Lines': (value) => post(PATH, `${RECORDS.join('\n')}\n{"score":${value}}\n`, JSON_LINES),
  'gzipped JSON Lines': (value) => post(PATH, createForm('data', gzipSync(`{"score":${value}}\n`), 'a.jsonl.gz')),
  'a file of columns': (value) => post(PATH, createForm('data', `{"score":[${value}]}`, 'a.json')),
  'a streamed list of records': (value) => post(PATH, createForm('data', `[${RECORDS},{"score":${value}}]`, 'a.json')),
  'a form field': (value) => post(PATH, createForm('data', `{"score":[${value}]}`)),
};

test.each(Object.entries(senders))('deep nesting in %s is 413', async (_, send) => {
  for (const value of [createNestedLists(20_000), createNestedObjects(20_000), createNestedLists(limits.nesting.max)]) {
    expect(await send(value)).toMatchObject({ status: 413, body: { code: 'too_deep' } });
  }
});

test('a record at the limit is read, and brackets in text do not count', async () => {
  const line = `{"score":${createNestedLists(limits.nesting.max - 1)},"text":"${createNestedLists(100)}"}\n`;
  expect((await post(PATH, line.repeat(3), JSON_LINES)).body.n).toBe(3);
});

test('deep brackets in a CSV value are not a number', async () => {
  const { body } = await post(PATH, `id,score\n1,${createNestedLists(20_000)}\n`, { 'content-type': 'text/csv' });
  expect(body.code).toBe('not_a_number');
});
