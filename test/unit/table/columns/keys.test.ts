import { describe, expect, test } from 'vitest';
import { createTableFromJson } from '../../../../scripts/lib/table.ts';
import { createKeyRole, createRole } from '../../../../src/table/roles.ts';
import { post } from '../../../support/api.ts';
import { listColumnValues } from '../echo.ts';

const data = { a: ['x', 'x', 'w', 'x', null], b: [10, 2, 2, 10, 2], c: ['p', 'p', 'p', 'q', 'p'] };
const readKeyColumn = async (source, kind, table = data, missing = 'drop') =>
  (await createTableFromJson(table).read({ key: createKeyRole('by', source, kind) }, { missing })).columns.key;

describe('composite keys', () => {
  test('labels sort by each part in turn', async () => {
    const column = await readKeyColumn('a, b', 'label');
    expect(column.levels).toEqual(['w / 2', 'x / 2', 'x / 10']);
    expect([...column.codes]).toEqual([2, 1, 0, 2]);
  });

  test('a key of more columns than the limit is rejected', async () => {
    const wide = Object.fromEntries([...'abcdefghijk'].map((name) => [name, [1, 2]]));
    const request = { task: 'regression', y_true: 'b', y_pred: 'b', by: Object.keys(wide), data: wide };
    expect((await post('/v1/metrics', request)).body).toMatchObject({ status: 413, code: 'too_many_columns' });
  });

  test('ids match those of another table', async () => {
    const first = await readKeyColumn(['a', 'b', 'c'], 'id');
    const second = await readKeyColumn('a,b,c', 'id', { a: ['x', 'z'], b: ['10', '2'], c: ['q', 'p'] });
    expect([...second.codesIn(first)]).toEqual([3, -1]);
  });

  test('keys whose parts contain the separator stay distinct', async () => {
    const table = { a: ['x / y', 'x', 'x /', 'x'], b: ['z', 'y / z', 'y', '/ y'] };
    expect((await readKeyColumn('a,b', 'id', table)).size).toBe(4);
  });

  test('the error for a missing part names its column', async () => {
    await expect(readKeyColumn('b,a', 'id', data, 'error')).rejects.toMatchObject({
      errors: [{ column: 'a', row: 4 }],
    });
  });

  test('values that are also names of columns stay values', async () => {
    expect((await readKeyColumn(['a', 'b', 'a', 'b', 'a'], 'label')).levels).toEqual(['a', 'b']);
  });

  test('a scan keeps the rows that lack a part', async () => {
    const values = [];
    await createTableFromJson(data).scan({ key: createKeyRole('by', 'c,a', 'label', true) }, ({ columns }) =>
      values.push(...listColumnValues(columns.key)),
    );
    expect(values).toEqual(['p / x', 'p / x', 'p / w', 'q / x', null]);
  });
});

describe('labels', () => {
  const classify = async (y_true, y_pred = y_true) =>
    (await post('/v1/metrics', { task: 'classification', metrics: ['accuracy'], y_true, y_pred })).body;

  test('are normalized identically in every column', async () => {
    const { metrics } = await classify(['2.1', '2.10', '2.3', '2.3'], ['2.10', '2.10', '2.3', '2.3']);
    expect(metrics.accuracy.value).toBe(0.75);
  });

  test.each([[['a', 'b']], ["['a', 'b']"], ['["a","b"]'], ['[1, 2]'], ['[0 1 0]'], ["('a', 'b')"], ['c("a", "b")']])(
    'that are lists are rejected: %j',
    async (value) => expect((await classify(['a', value])).detail).toContain('multilabel'),
  );

  test('may be bins or tokens', async () => {
    expect((await classify(['[0,10]', '(10,20]', '[20, 30)', '[CLS]'])).n).toBe(4);
  });

  test.each([
    [[true, false, null], true],
    [['TRUE', 'false', 'NA'], true],
    [[1, 0], false],
  ])('%j are booleans: %s', async (values, boolean) => {
    const { columns } = await createTableFromJson().read({ x: createRole('x', values, 'label', true) }, {});
    expect(columns.x.boolean).toBe(boolean);
  });
});

test.each(['a', 'a,b'])('ids of %s are looked up within those of another table', async (source) => {
  const within = await readKeyColumn(source, 'id', { a: ['x', 'y'], b: [1, 2] });
  const codes = [];
  const events = createTableFromJson({ a: ['y', 'z', null, 'x'], b: [2, 1, 1, 1] });
  await events.scan({ unit: { ...createKeyRole('unit', source, 'id', true), within } }, ({ columns }) =>
    codes.push(...columns.unit.codes),
  );
  expect(codes).toEqual([1, -2, -1, 0]);
});

test('the unread columns that distinguish two rows are listed', async () => {
  const table = createTableFromJson({
    i: [0, 0],
    subject: ['law', 'art'],
    split: ['test', 'test'],
    seconds: [0.5, 0.7],
  });
  const frame = await table.read({ id: createRole('id', 'i', 'id') }, { trackUnread: true });
  expect(frame.findDifferingColumns(0, 1)).toEqual(['subject']);
});

test('date columns are detected before reading', () => {
  const table = createTableFromJson({
    a: ['2026-01-02', null],
    b: [20260102, 1],
    c: ['1.2.10', '1.2.11'],
    d: ['3 May 2026', 'NA'],
  });
  expect(table.findDateColumns()).toEqual(['a', 'd']);
});

test('typed arrays are read and not mutated', async () => {
  const columns = { a: Float64Array.of(1, Number.NaN, 3), b: BigInt64Array.of(7n, 8n, 9n), c: Uint8Array.of(1, 0, 1) };
  const copies = structuredClone(columns);
  const roles = {
    a: createRole('a', 'a', 'number'),
    b: createRole('b', columns.b, 'id'),
    c: createRole('c', 'c', 'label'),
  };
  const frame = await createTableFromJson(columns).read(roles, { missing: 'drop' });
  expect(Object.values(frame.columns).map(listColumnValues)).toEqual([
    [1, 3],
    ['7', '9'],
    [1, 1],
  ]);
  expect(columns).toEqual(copies);
});

test('models that share a thousand classes count them once', async () => {
  const classes = Array.from({ length: 1000 }, (_, i) => `class ${i}`);
  const models = Array.from({ length: 101 }, () => createRole('y_pred', classes, 'label'));
  expect((await createTableFromJson().read({ models }, {})).columns.models[100].levels).toHaveLength(1000);
});
