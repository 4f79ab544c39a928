import { describe, expect, test } from 'vitest';
import { createTableFromJson } from '../../../scripts/lib/table.ts';
import { Random } from '../../../src/math/random.ts';
import { splitColumns } from '../../../src/table/lookup/split-columns.ts';
import { listColumnValues, openTestTable, readViaEcho } from './echo.ts';

const createRole = (kind, source, parameter = 'p') => ({ parameter, source, kind });
const strict = { missing: 'error' };
const readIds = async (values) =>
  (await createTableFromJson().read({ id: createRole('id', values) }, strict)).columns.id;

describe('missing values', () => {
  const data = { x: [1, null, 3, 4], y: ['b', 'gone', 'a', ''], u: ['p', 'q', 'r', 'p'] };
  const roles = {
    x: createRole('number', 'x'),
    y: createRole('label', 'y'),
    u: createRole('id', 'u'),
    none: undefined,
  };

  test('are rejected with their location', async () => {
    const errors = [{ parameter: 'p', column: 'x', row: 1 }];
    await expect(createTableFromJson(data).read(roles, strict)).rejects.toMatchObject({
      code: 'missing_values',
      errors,
    });
  });

  test('are dropped on request, with the labels and ids that only those rows had', async () => {
    const { n, nDropped, columns, sourceRow } = await createTableFromJson(data).read(roles, { missing: 'drop' });
    expect([n, nDropped, sourceRow(1)]).toEqual([2, 2, 2]);
    expect([columns.x, columns.y, columns.u].map(listColumnValues)).toEqual([
      [1, 3],
      ['b', 'a'],
      ['p', 'r'],
    ]);
    expect([columns.y.levels, columns.u.size, columns.none]).toEqual([['a', 'b'], 2, undefined]);
  });
});

describe('columns', () => {
  test('an exact name takes precedence, and an ambiguous or unknown name is rejected', async () => {
    const table = createTableFromJson({ Score: [1], score: [2] });
    const readFirstValue = async (name) =>
      (await table.read({ x: createRole('number', name) }, strict)).columns.x.values[0];
    expect(await readFirstValue('score')).toBe(2);
    await expect(readFirstValue('SCORE')).rejects.toMatchObject({ code: 'ambiguous_column' });
    await expect(readFirstValue('p')).rejects.toThrow('"Score", "score"');
  });

  test('columns with a duplicate name are read if they agree on every row', async () => {
    const read = async (last) =>
      (await openTestTable(`x,y,x\n${'1,0,1\n'.repeat(40_000)}${last}`)).read({ x: createRole('number', 'X') }, strict);
    expect((await read('2,0,2')).columns.x.values.at(-1)).toBe(2);
    await expect(read('2,0,3')).rejects.toMatchObject({ code: 'ambiguous_column', errors: [{ line: 40_002 }] });
  });

  test('inline arrays align with a streamed table, or are rejected', async () => {
    const values = Array.from({ length: 40_000 }, (_, i) => i);
    const readWith = async (inline) =>
      (await openTestTable(`x\n${values.join('\n')}`)).read(
        { x: createRole('number', 'x'), y: createRole('number', inline) },
        strict,
      );
    const { columns } = await readWith(values);
    expect(columns.y.values.join()).toBe(columns.x.values.join());
    for (const inline of [[1], [...values, 1]]) await expect(readWith(inline)).rejects.toThrow('has 40,000');
  });

  test('a parameter splits into one source for each column', () => {
    const table = createTableFromJson({ a: [1], b: [2] });
    const split = (source) => splitColumns('features', source, table);
    expect(split('a')).toEqual(['a']);
    expect(split(['a', 'typo'])).toEqual(['a', 'typo']);
    expect(split([0.1, 0.2])).toEqual([[0.1, 0.2]]);
    expect(
      split([
        [1, 2],
        [3, 4],
      ]),
    ).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(() => split([[1, 2], [3]])).toThrow('Row 1');
  });

  test('a whole table is returned with its original values', async () => {
    const table = await openTestTable('zip,x,id,note\n01234,1.5,1234567890123456781, a\n99999,,2,NA\n');
    expect((await table.readAll()).columns).toEqual([
      ['01234', '99999'],
      [1.5, null],
      ['1234567890123456781', '2'],
      [' a', 'NA'],
    ]);
  });
});

describe('the dict form of pandas', () => {
  const readJson = (data) => readViaEcho('numbers=a,b', `{"scan": false, "data": ${data}}`, 'application/json');

  test('preserves key order, and aligns columns by key', async () => {
    expect(await readJson('{"a": {"9": 1, "2": 2, "x\\"{": 3}, "b": {"2": 20, "x\\"{": 30, "9": 10}}')).toEqual({
      a: [1, 2, 3],
      b: [10, 20, 30],
    });
  });

  test('is rejected when keys differ or repeat', async () => {
    expect((await readJson('{"a": {"1": 1}, "b": {"2": 2}}')).code).toBe('invalid_table');
    expect((await readJson('{"a": {"1": 1, "1": 2}, "b": {"1": 2, "1": 3}}')).code).toBe('invalid_table');
  });
});

describe('ids', () => {
  const sortIds = (id) => {
    const ranks = id.ranks();
    return [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]).map(id.text);
  };

  test('sort as numbers when all are, else by code point', async () => {
    const numbers = ['-3', '2.5', '9', '10', '1234567890123456781', '1234567890123456782'];
    expect(sortIds(await readIds(numbers.toReversed()))).toEqual(numbers);
    const texts = ['10', '9', 'customer', 'customer-10', 'customer-9', 'é', '\uff21', '😀'];
    expect(sortIds(await readIds(texts.toReversed()))).toEqual(texts);
  });

  test('are encoded in order of first appearance, and match between columns', async () => {
    const random = new Random(2);
    const values = Array.from({ length: 50_000 }, () => `u${random.below(30_000)}`);
    const codes = new Map([...new Set(values)].map((value, code) => [value, code]));
    const id = await readIds(values);
    expect(id.codes.join()).toBe(values.map((value) => codes.get(value)).join());
    expect([...(await readIds([values[900], 'absent'])).codesIn(id)]).toEqual([codes.get(values[900]), -1]);
  });
});
