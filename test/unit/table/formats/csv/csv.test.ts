import { describe, expect, test } from 'vitest';
import { Random } from '../../../../../src/math/random.ts';
import { post } from '../../../../support/api.ts';
import { readViaEcho } from '../../echo.ts';

const XY_QUERY = 'numbers=x&labels=y';

describe('the layout of a CSV file', () => {
  test.each([
    ['plain', 'x,y\n0.5,a\n2,b\n'],
    ['no last line break', 'x,y\n0.5,a\n2,b'],
    ['a byte order mark and CRLF', '\ufeffx,y\r\n0.5,a\r\n2,b\r\n'],
    ['CR alone', 'x,y\r0.5,a\r2,b\r'],
    ['mixed line ends', 'x,y\r\n0.5,"a"\n2,b\r\n'],
    ['semicolons and decimal commas', 'x;y\n0,5;a\n2;b\n'],
    ['semicolons and decimal points', 'x;y\n0.5;a\n2;b\n'],
    ['pipes', 'x|y\n0.5|a\n2|b\n'],
    ['a sep= line', 'sep=;\nx;y\n0,5;a\n2;b\n'],
    ['a title', 'Scores\nx,y\n0.5,a\n2,b\n'],
    ['a padded title', 'Scores,\n,\nx,y\n0.5,a\n2,b\n'],
    ['notes as wide as the table', 'Model,v3\nSaved,today\n\nx,y\n0.5,a\n2,b\n'],
    ['a title of two cells', 'Scores;March;\nx;y;z\n0,5;a;1\n2;b;1\n'],
    ['comments', '# one, two\nx,y\n0.5,a\n2,b\n'],
    ['a repeated header', 'x,y\n0.5,a\nx,y\n2,b\n'],
    ['a name that starts like a comment', '# of clicks,x,y\n3,0.5,a\n4,2,b\n'],
    ['empty rows', '\nx,y\n\n0.5,a\n,\n \n2,b\n\n'],
    ['names in another case, and padding', ' X , Y\n 0.5 , a\n2, b \n'],
    ['a delimiter that ends each row', 'x,y\n0.5,a,\n2,b,\n'],
    ['a delimiter that ends the header', 'x,y,\n0.5,a\n2,b\n'],
    ['unread columns of invalid values', 'z,x,z,y\n1e999,0.5,"{""\n",a\n?,2,5" disk,b\n'],
  ])('%s', async (_, text) => expect(await readViaEcho(XY_QUERY, text)).toEqual({ x: [0.5, 2], y: ['a', 'b'] }));

  test.each([
    ['empty lines', 'x\n0.5\n\n  \n2\n', [0.5, 2]],
    ['decimal commas', 'x\n0,5\n2,25\n', [0.5, 2.25]],
    ['notes', 'Model,v3\n\nx\n0.5\n2\n', [0.5, 2]],
    ['a title', 'Scores for March\nx\n0.5\n2\n', [0.5, 2]],
    ['a delimiter that ends each row', 'x,\n0.5,\n2,\n', [0.5, 2]],
    ['a missing value from pandas', 'x\n0.5\n""\n2\n', [0.5, null, 2]],
  ])('one column with %s', async (_, text, x) => expect(await readViaEcho('numbers=x', text)).toEqual({ x }));

  test('a gap among rows of text does not start a new table', async () => {
    expect(await readViaEcho('labels=x,y', 'x,y\na,b\n\nc,d\ne,f\n')).toEqual({
      x: ['a', 'c', 'e'],
      y: ['b', 'd', 'f'],
    });
  });

  test.each([
    ['a short row', 'x,y\n1,a\n2\n3,c\n', 'ragged_row', 1],
    ['a truncated file', 'x,y,z\n1,a,0\n2,b', 'ragged_row', 1],
    ['unquoted decimal commas', 'y,x\na,0,75\nb,0,5\n', 'ragged_row', 0],
    ['a quote that never closes', 'x,y\n1,a\n2,"b\n3,c\n', 'invalid_csv', 1],
    ['a quote that spans rows', 'x,y\n1,"a\n2,"b"\n3,c\n', 'invalid_csv', 0],
  ])('rejects %s', async (_, text, code, row) => {
    expect(await readViaEcho(XY_QUERY, text)).toMatchObject({ status: 400, code, errors: [{ row }] });
  });

  test('the error for a file without line breaks suggests --data-binary, at any size', async () => {
    for (const rows of [3, 400_000])
      expect((await readViaEcho(XY_QUERY, `x,y${'1,a'.repeat(rows)}`)).detail).toContain('--data-binary');
  });
});

test('quoted line breaks and multi-byte characters are preserved across chunk boundaries', async () => {
  const random = new Random(3);
  const pieces = ['é', '好', '😀', '"', ',', '\n', ';', 'x'];
  const y = Array.from({ length: 30_000 }, () => `a${pieces[random.below(8)]}${pieces[random.below(8)]}z`);
  const x = y.map(() => random.normal());
  const lines = y.map((text, i) => `${x[i]},"${text.replaceAll('"', '""')}"\r\n`);
  const bytes = new TextEncoder().encode(`x,y\r\n${lines.join('')}`);
  let offset = 0;
  const stream = new ReadableStream({
    pull(controller) {
      const end = offset + 1 + random.below(9_000);
      if (offset >= bytes.length) controller.close();
      else controller.enqueue(bytes.slice(offset, end));
      offset = end;
    },
  });
  expect(JSON.stringify(await readViaEcho(XY_QUERY, stream))).toBe(JSON.stringify({ x, y }));
});

describe('encodings', () => {
  const latin = Buffer.from('x,y\n1,Köln\n', 'latin1');

  test('a declared charset is read', async () => {
    expect(await readViaEcho(XY_QUERY, latin, 'text/csv; charset="Windows-1252"')).toEqual({ x: [1], y: ['Köln'] });
    const wide = Buffer.from('\ufeffx\ty\n1\t好\n', 'utf16le');
    expect(await readViaEcho(XY_QUERY, wide, 'text/csv;charset=utf-16')).toEqual({ x: [1], y: ['好'] });
  });

  test('no charset is guessed', async () => {
    for (const bytes of [latin, Buffer.from('x,y\n1,a\n', 'utf16le')]) {
      expect(await readViaEcho(XY_QUERY, bytes)).toMatchObject({
        status: 400,
        detail: expect.stringContaining('charset='),
      });
    }
    expect(await readViaEcho(XY_QUERY, latin, 'text/csv; charset=runes')).toMatchObject({ status: 415 });
  });
});

describe('quotes', () => {
  test('a CRLF in a quoted value is one line break at any chunk boundary', async () => {
    const value = `"a${'\r\n'.repeat(9)}z"`;
    const { y } = await readViaEcho('labels=y', `x,y\r\n${`12,${value}\r\n`.repeat(30_000)}`);
    expect([y.length, ...new Set(y)]).toEqual([30_000, `a${'\n'.repeat(9)}z`]);
  });

  test.each(['\t', ','])(
    'unbalanced quotes that would merge rows are rejected, and `quoting` resolves them (%j)',
    async (delimiter) => {
      const text = 'y,x\n"It began,1\nplain,2\nand ended.",3\nlast,4\n'.replaceAll(',', delimiter);
      expect(await readViaEcho(XY_QUERY, text)).toMatchObject({
        code: 'ambiguous_quotes',
        errors: [{ choices: ['none', 'double'] }],
      });
      expect((await readViaEcho(`${XY_QUERY}&quoting=none`, text)).x).toEqual([1, 2, 3, 4]);
      expect((await readViaEcho(`${XY_QUERY}&quoting=double`, text)).x).toEqual([3, 4]);
    },
  );

  test('multi-line quoted text with commas is one value', async () => {
    expect((await readViaEcho(XY_QUERY, 'x,y\n1,"Dear all\nwell, yes"\n2,b\n')).x).toEqual([1, 2]);
  });

  test.each([0, 40_000])("Spark's backslashes are read, after %i plain rows", async (n) => {
    const { y } = await readViaEcho(XY_QUERY, `x,y\n${'1,plain\n'.repeat(n)}1,"say \\"hi\\", ok"\n2,"5\\""\n3,c\n`);
    expect(y.slice(n)).toEqual(['say "hi", ok', '5"', 'c']);
  });

  test('a backslash before a closing quote stays where quotes are doubled', async () => {
    expect((await readViaEcho(XY_QUERY, 'x,y\n1,"C:\\"\n2,"a \\""b\\"""\n')).y).toEqual(['C:\\', 'a \\"b\\"']);
  });
});

test.each([
  ['\t', 'word, '.repeat(40_000)],
  [',', `"${'line; one\n'.repeat(30_000)}"`],
])('a first row of 250 kB does not prevent layout detection (%j)', async (delimiter, value) => {
  const text = ['x', 'y', 'z\n1', 'a', `${value}\n2`, 'b', 'c\n'].join(delimiter);
  expect(await readViaEcho(XY_QUERY, text)).toEqual({ x: [1, 2], y: ['a', 'b'] });
});

describe('a row of totals', () => {
  test.each([
    ['id,x,y\np,1,a\nq,2,b\nTotal,3,\n', 2],
    ['id,x\np,1\nq,2\nr,4\nGrand Total,7\n', 3],
    ['id,x\nTotals,1200\np,1000\nq,200\n', 0],
    ['y,x\n1,5210.75\n0,6133.4\nSumme,11344.15\n\n', 2],
    ['dataset,x\np,0.81\nq,0.7\nr,0.92\nAverage,0.81\n', 3],
    [`id,x\n${'p,2\n'.repeat(60_000)}Total,120000\n`, 60_000],
  ])('is rejected (%#)', async (text, row) => {
    expect(await readViaEcho('numbers=x', text)).toMatchObject({ code: 'total_row', errors: [{ row, line: row + 2 }] });
  });

  test('is not detected from the word "total" alone', async () => {
    expect((await readViaEcho(XY_QUERY, 'y,x\nthe,9\nof,7\ntotal,2\n')).x).toEqual([9, 7, 2]);
  });
});

describe('an error reports its line', () => {
  const text = 'Title\n\nx,y\n1,"a\nb"\n\n-2,c\nbad,d\n';

  test('for an invalid value', async () => {
    const response = await readViaEcho(XY_QUERY, text);
    expect(response).toMatchObject({ detail: expect.stringContaining('line 8'), errors: [{ row: 2, line: 8 }] });
  });

  test('when an operation raises it', async () => {
    const path = '/v1/metrics?task=regression&y_true=x&y_pred=x&sample_weight=x';
    const { body } = await post(path, text.replace('bad', '3'), { 'content-type': 'text/csv' });
    expect(body.errors).toMatchObject([{ row: 1, line: 7 }]);
  });
});

test('a column in two currencies is rejected', async () => {
  expect(await readViaEcho('numbers=x', 'x\n$5\n6 USD\n€7\n')).toMatchObject({ status: 422, errors: [{ row: 2 }] });
});
