import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { limits } from '../../../../src/core/resources/limits.ts';
import { openRequest } from '../../../../src/operations/runtime/request.ts';
import * as s from '../../../../src/schema/primitives.ts';
import { loadLz4 } from '../../../../src/table/formats/codecs.ts';
import { createRole } from '../../../../src/table/roles.ts';
import { post } from '../../../support/api.ts';
import { listColumnValues, readViaEcho } from '../echo.ts';

const readFixture = (name) => readFileSync(new URL(`../../../fixtures/tables/${name}`, import.meta.url));

function createForm(...parts) {
  const form = new FormData();
  for (const [name, content, file] of parts)
    file ? form.append(name, new Blob([content]), file) : form.append(name, content);
  return form;
}

const readFile = (query, content, name) => readViaEcho(query, createForm(['data', content, name]));

describe('a JSON document', () => {
  const sample = (i) => ({ id: i, input: `"]}\\ 好 ${'prompt '.repeat(i % 90)}`, scores: { 'a.b': { value: i % 3 } } });
  const createLog = (n) => ({
    eval: { samples: [{ id: -1 }] },
    run: { samples: Array.from({ length: n }, (_, i) => sample(i)) },
    end: [{}],
  });
  const query = 'numbers=id,scores.a.b.value&records=run.samples';

  test.each([3, 8_000])('of %i rows is read from a body, a file and the `data` parameter', async (n) => {
    const log = createLog(n);
    const id = log.run.samples.map((row) => row.id);
    const expected = { id, 'scores.a.b.value': id.map((i) => i % 3) };
    expect(await readViaEcho(query, JSON.stringify(log), 'application/json')).toEqual(expected);
    expect(await readFile(query, JSON.stringify(log, null, 2), 'log.json')).toEqual(expected);
    const inside = { data: log, records: 'run.samples', numbers: Object.keys(expected) };
    expect(await readViaEcho('', JSON.stringify(inside), 'application/json')).toEqual(expected);
    expect(await readFile('numbers=id', JSON.stringify(log.run.samples), 'rows.json')).toEqual({ id });
  });

  test.each([3, 8_000])('of %i rows lists its arrays when `records` is absent or wrong', async (n) => {
    for (const records of ['', '&records=rows']) {
      const { errors } = await readFile(`numbers=id${records}`, JSON.stringify(createLog(n)), 'log.json');
      expect(errors).toMatchObject([{ parameter: 'records', choices: ['eval.samples', 'run.samples', 'end'] }]);
    }
  });

  test('is rejected when a stream is truncated or contains a non-record', async () => {
    const text = JSON.stringify(createLog(8_000), null, 1);
    expect(await readFile(query, text.slice(0, -2_000), 'log.json')).toMatchObject({ code: 'invalid_json' });
    const corrupted = text.replace('{\n    "id": 7000,', '17, $&');
    const line = text.slice(0, text.indexOf('"id": 7000,')).split('\n').length - 1;
    expect(await readFile(query, corrupted, 'log.json')).toMatchObject({
      code: 'invalid_json',
      errors: [{ row: 7000, line }],
    });
  });

  test('may be JSON Lines', async () => {
    expect(await readFile('numbers=x', '{"x": 1}\n{"x": 2}\n', 'part-0.json')).toEqual({ x: [1, 2] });
  });
});

describe('a workbook', () => {
  const workbook = readFixture('openpyxl-titled.xlsx');

  test('reads the named sheet, and reports the row of an error', async () => {
    expect(await readFile('labels=x&sheet=notes', workbook, 'a.xlsx')).toEqual({ x: [1.5, 2.5, 'Total?'] });
    expect(await readFile('numbers=x&sheet=Notes', workbook, 'a.xlsx')).toMatchObject({
      errors: [{ row: 2, line: 4 }],
    });
    expect((await readFile('numbers=x', workbook, 'a.xlsx')).detail).toContain('"Notes"');
    const { errors } = await readFile('numbers=x&sheet=Q3', workbook, 'a.xlsx');
    expect(errors).toMatchObject([{ parameter: 'sheet', choices: ['Lookup', 'Q1 & Q2', 'Notes'] }]);
  });

  test('reports the default sheet in `assumed`', async () => {
    const { body } = await post(
      '/v1/metrics?task=classification&y_true=label&y_score=score',
      createForm(['data', workbook, 'a.xlsx']),
    );
    expect(body.assumed).toContainEqual(expect.objectContaining({ parameter: 'sheet', value: 'Q1 & Q2' }));
  });
});

test('a changed byte in a zip file fails its checksum', async () => {
  const bytes = Buffer.from(readFixture('pandas.zip'));
  bytes[bytes.indexOf('PK\x01\x02') + 16] ^= 1;
  expect(await readFile('numbers=score', bytes, 'a.zip')).toMatchObject({ status: 400, code: 'invalid_zip' });
});

test("Parquet's older LZ4 is read with Hadoop's sizes and without", async () => {
  const { hadoop } = await loadLz4();
  // The literals "ab", a match of six at distance two, and the literal "c".
  const block = [0x22, 0x61, 0x62, 2, 0, 0x10, 0x63];
  const framed = [0, 0, 0, 9, 0, 0, 0, block.length, ...block];
  const text = (bytes, size) => Buffer.from(hadoop(Uint8Array.from(bytes), size)).toString();
  expect([text(block, 9), text([...framed, ...framed], 18)]).toEqual(['ababababc', 'ababababcababababc']);
});

describe('the tables of a request', () => {
  const entries = { data: s.data, run: s.data };
  const file = (name, text) => ({ name, content: new TextEncoder().encode(text) });
  const createRequestContext = async (contents) => (await openRequest(entries, contents, limits)).context;
  const readNumbers = async (table, name) =>
    listColumnValues((await table.read({ x: createRole('x', name, 'number') }, {})).columns.x);
  const unnamed = { columns: ['query', 'q0', 'doc', 'score'], nested: ['query', 'doc', 'score'] };

  test('several files keep their names, and an error names its file', async () => {
    const files = [
      file('logs/gpt-4.1.csv', 'x\n1\n'),
      { name: 'b.jsonl.gz', content: gzipSync('{"x": 2}\n\n{"x": "?"}\n') },
    ];
    const context = await createRequestContext({ files: new Map([['data', files]]) });
    const [a, b] = await context.tables('data');
    expect([a.name, b.name, await readNumbers(a.table, 'x')]).toEqual(['gpt-4.1', 'b', [1]]);
    await expect(readNumbers(b.table, 'x')).rejects.toMatchObject({
      errors: [{ row: 1, line: 3, file: 'b.jsonl.gz' }],
    });
    await expect(readNumbers(await context.table(), 'x')).rejects.toThrow('several files');
  });

  test.each([
    [{ files: new Map([['run', [file('run.txt', '1 Q0  a\t0.5\r\n\n1 Q0 "b 2')]]]) }],
    [{ files: new Map([['run', [file('run.csv', 'query,q0,doc,score\n1,Q0,a,0.5\n1,Q0,b,2\n')]]]) }],
    [{ input: { run: { 1: { a: 0.5, b: 2 } } } }],
  ])('columns without names get the ones that the operation expects (%#)', async (contents) => {
    expect(await readNumbers(await (await createRequestContext(contents)).table('run', unnamed), 'score')).toEqual([
      0.5, 2,
    ]);
  });
});

describe('a form that is too large to buffer', () => {
  const rows = Math.ceil(limits.heldBytes.max / 1000) + 500;
  const file = ['data', `x,text\n${`1,${'a'.repeat(997)}\n`.repeat(rows)}`, 'a.csv'];

  test('streams its last file', async () => {
    expect((await readViaEcho('', createForm(['numbers', 'x'], file))).x).toHaveLength(rows);
  });

  test('is rejected if a field follows that file', async () => {
    const response = await readViaEcho('numbers=x', createForm(file, ['decimal', 'comma']));
    expect(response).toMatchObject({ status: 413, detail: expect.stringContaining('fields first') });
  });
});
