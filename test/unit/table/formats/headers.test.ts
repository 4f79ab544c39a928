import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';
import { readViaEcho } from '../echo.ts';

const CSV = { 'content-type': 'text/csv' };
const WORKBOOK = 'application/zip';
const readFixture = (name) => readFileSync(new URL(`../../../fixtures/${name}`, import.meta.url));
const formatFirstChoice = ({ errors: [{ parameter, choices }] }) => `&${parameter}=${choices[0]}`;

describe('the header row', () => {
  test('does not depend on the names in the request', async () => {
    const text = 'name,winner\nleft,right\nup,down\nup,down\n';
    expect(await readViaEcho('labels=name', text)).toEqual({ name: ['left', 'up', 'up'] });
    expect((await readViaEcho('labels=left,right', text)).code).toBe('unknown_column');
  });

  test.each([
    ['a full-width title above two numeric columns', 'Scores,March\nx,y\n1,2\n3,4\n', { x: [1, 3], y: [2, 4] }],
    ['a padded title above text', 'Scores,March,\nx,y,z\na,b,c\na,b,d\n', { x: ['a', 'a'], y: ['b', 'b'] }],
    [
      'a word in the first row of a numeric column',
      'x,y\na,absent\nb,3\nc,4\n',
      { x: ['a', 'b', 'c'], y: ['absent', 3, 4] },
    ],
    ['words in a later row', 'x,y\n1,2\na,b\n3,4\n', { x: [1, 'a', 3], y: [2, 'b', 4] }],
    ['a note in an unnamed last column', 'x,y,\na,b,check\nc,d,\nc,d,\n', { x: ['a', 'c', 'c'], y: ['b', 'd', 'd'] }],
  ])('is found with %s', async (_, text, expected) => expect(await readViaEcho('labels=x,y', text)).toEqual(expected));

  test.each([
    ['Scores,March\nx,y\n0.5,a\n2,b\n', 2],
    ['Model,v3\nEpochs,10\nx,y\n0.5,a\n2,b\n', 3],
    ['\nScores;March\nx;y\n0,5;a\n2;b\n', 3],
  ])('is set by `header_row` where the values do not show it: %j', async (text, row) => {
    expect((await readViaEcho('numbers=x&labels=y', text)).detail).toContain('`header_row`');
    expect(await readViaEcho(`numbers=x&labels=y&header_row=${row}`, text)).toEqual({ x: [0.5, 2], y: ['a', 'b'] });
  });

  test('is suggested when a title hides the default column names', async () => {
    const path = '/v1/metrics?task=classification&pos_label=b';
    const labels = 'Report,March\ny_true,y_pred\na,b\nb,b\n';
    expect((await post(path, labels, CSV)).body.detail).toContain('`header_row`');
    expect((await postOk(`${path}&header_row=2`, labels, CSV)).n).toBe(2);
  });

  test('`header_row` applies to one column and to a workbook, and must name a row with values', async () => {
    expect(await readViaEcho('labels=x&header_row=2', 'Title\nx\na\nb\n')).toEqual({ x: ['a', 'b'] });
    const workbook = readFixture('concatenated.xlsx');
    expect((await readViaEcho('labels=y_pred&header_row=5', workbook, WORKBOOK)).y_pred).toEqual(['cat', 'cat', 'owl']);
    for (const [content, type] of [['x,y\n1,2\n'], [workbook, WORKBOOK]]) {
      expect((await readViaEcho('labels=x&header_row=50', content, type)).errors[0].parameter).toBe('header_row');
    }
  });
});

describe('a row that equals the header', () => {
  test.each([
    ['y_true,y_pred', ''],
    ['y_true,y_pred', '\ufeff'],
    ['"y_true","y_pred"', '\ufeff'],
  ])('is skipped in concatenated files of labels: %j %j', async (header, byteOrderMark) => {
    const random = new Random(7);
    const drawLabel = () => (random.uniform() < 0.5 ? 'cat' : 'dog');
    const files = [3, 5000, 40].map((length) => Array.from({ length }, () => [drawLabel(), drawLabel()]));
    const text = files.map((rows) => `${byteOrderMark}${header}\r\n${rows.join('\r\n')}\r\n`).join('');
    const rows = files.flat();
    const result = await postOk('/v1/metrics?task=classification&metrics=accuracy&pos_label=cat', text, CSV);
    expect(result).toMatchObject({ n: rows.length, classes: ['cat', 'dog'] });
    expect(result.metrics.accuracy.value).toBeCloseTo(rows.filter(([a, b]) => a === b).length / rows.length, 12);
    expect(result.assumed).toContainEqual(expect.objectContaining({ parameter: 'repeated_headers', value: 'skip' }));
  });

  test('is skipped in a workbook', async () => {
    const columns = await readViaEcho('labels=y_true', readFixture('concatenated.xlsx'), WORKBOOK);
    expect(columns).toEqual({ y_true: ['cat', 'cat', 'dog', 'cat', 'cat', 'dog'] });
  });

  test.each([
    ['the first row has a missing number', 'x,y\nNA,a\nx,y\n2,b\n', 'y', ['a', 'b']],
    ['a name is a value of another column', 'a,b,winner\nm,n,a\na,b,winner\nn,m,b\n', 'a', ['m', 'n']],
  ])('is skipped when %s', async (_, text, name, expected) => {
    expect(await readViaEcho(`labels=${name}`, text)).toEqual({ [name]: expected });
  });

  test('is data when every name is a value', async () => {
    expect(await readViaEcho('labels=A,B', 'A,B\nB,A\nA,B\n')).toEqual({ A: ['B', 'A'], B: ['A', 'B'] });
  });

  const manyLabels = Array(20).fill('cat');
  test.each([
    ['A,B\nB,B\nA,B\n', 'A', ['B', 'A']],
    ['spam\nham\nspam\nspam\n', 'spam', ['ham', 'spam', 'spam']],
    [`label\n${manyLabels.join('\n')}\nlabel\ndog\n`, 'label', [...manyLabels, 'dog']],
  ])('is rejected when ambiguous, and the first choice reads it correctly: %j', async (text, name, expected) => {
    const problem = await readViaEcho(`labels=${name}`, text);
    expect(problem.code).toBe('ambiguous_header');
    expect(await readViaEcho(`labels=${name}${formatFirstChoice(problem)}`, text)).toEqual({ [name]: expected });
  });
});
