import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { limits } from '../../../../src/core/resources/limits.ts';
import { readViaEcho } from '../../table/echo.ts';

const JSON_TYPE = 'application/json';
const gzip = { 'content-encoding': 'gzip' };
const formatCsvColumn = (n, line) => `x\n${Array.from({ length: n }, (_, i) => line(i)).join('\n')}`;

test.each(['a;b', 'a=b'])('the quoted boundary "%s" is parsed completely', async (boundary) => {
  const part = 'Content-Disposition: form-data; name="data"; filename="x.csv"\r\n\r\nx\n1\n2';
  const form = `--${boundary}\r\n${part}\r\n--${boundary}--\r\n`;
  expect(await readViaEcho('numbers=x', form, `Multipart/Form-Data; boundary="${boundary}"`)).toEqual({ x: [1, 2] });
});

describe('exceeding a limit returns 413', () => {
  test.each([
    ['too_deep', 'numbers=x', () => `{"data": ${'['.repeat(5000)}${']'.repeat(5000)}}`, JSON_TYPE],
    ['too_many_values', 'numbers=x', () => `{"data": [${'{},'.repeat(limits.jsonValues.max / 4)}{}]}`, JSON_TYPE],
    ['too_many_values', 'numbers=x', () => `{"data": {"x": [${'0,'.repeat(limits.jsonValues.max + 9)}0]}}`, JSON_TYPE],
    [
      'too_many_values',
      'numbers=x',
      () => `{"data": {"x": [${Array.from({ length: 700_000 }, (_, i) => `"u${i}"`)}]}}`,
      JSON_TYPE,
    ],
    ['too_many_values', 'numbers=x', () => `{${Array.from({ length: 400_000 }, (_, i) => `"k${i}":1`)}}`, JSON_TYPE],
    [
      'too_many_values',
      'numbers=x',
      () => `{"x": [${'{},'.repeat(limits.recordContainers.max)}{}]}`,
      'application/x-ndjson',
    ],
    ['too_many_rows', 'numbers=x', () => `x\n1${'\n'.repeat(limits.emptyRows.max + 9)}`],
    ['too_many_items', '', () => JSON.stringify({ numbers: Array(limits.listItems.max + 1).fill('x') }), JSON_TYPE],
    ['too_many_columns', 'numbers=x', () => `${'x,'.repeat(limits.columns.max)}x\n`],
    ['too_many_rows', `numbers=${'x,'.repeat(99)}x`, () => formatCsvColumn(limits.cells.max / 100 + 1, () => 1)],
    ['too_many_labels', 'labels=x', () => formatCsvColumn(limits.labels.max + 1, (i) => i)],
    ['cell_too_long', 'labels=x', () => formatCsvColumn(1, () => 'u'.repeat(limits.cellLength.max + 1))],
    ['row_too_long', 'ids=x', () => `x\n1\n"${'u'.repeat(3 * limits.rowLength.max)}`],
  ])('%s', async (code, query, body, type) =>
    expect(await readViaEcho(query, body(), type)).toMatchObject({ status: 413, code }),
  );

  test('by Content-Length, before anything is read', async () => {
    const headers = { 'content-length': String(limits.bodyBytes.max + 1) };
    expect((await readViaEcho('numbers=x', new ReadableStream(), 'text/csv', headers)).code).toBe('body_too_large');
  });

  test('without Content-Length, once the received or decompressed bytes exceed the limit', async () => {
    const megabyte = Buffer.alloc(1e6, ' ');
    for (const [block, headers] of [[megabyte], [gzipSync(megabyte), gzip]]) {
      const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(block)) });
      expect((await readViaEcho('', endless, JSON_TYPE, headers)).code).toBe('body_too_large');
    }
  });
});

test('a million text labels and scores fit in JSON', async () => {
  const column = (value) => `[${`${value}, `.repeat(999_999)}${value}]`;
  const body = `{"data": {"x": ${column('"spam"')}, "y": ${column('0.12345678901234')}}}`;
  expect(await readViaEcho('', body, JSON_TYPE)).toEqual({});
});

test('invalid gzip, forms and encodings are rejected with their cause', async () => {
  const truncated = gzipSync(formatCsvColumn(1000, (i) => i)).subarray(0, -20);
  expect((await readViaEcho('numbers=x', truncated, 'text/csv', gzip)).code).toBe('invalid_gzip');
  expect((await readViaEcho('numbers=x', 'x\n1', 'text/csv', { 'content-encoding': 'br' })).status).toBe(415);
  expect((await readViaEcho('', '--a\r\n', 'multipart/form-data; boundary=a')).code).toBe('invalid_form');
  expect((await readViaEcho('numbers=x', gzipSync('{}'), JSON_TYPE)).detail).toContain('Content-Encoding: gzip');
});
