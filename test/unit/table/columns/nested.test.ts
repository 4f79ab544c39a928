import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { splitMatrix } from '../../../../src/table/lookup/split-columns.ts';
import { createRole } from '../../../../src/table/roles.ts';
import truth from '../../../reference/more-tables.json' with { type: 'json' };
import { listColumnValues, openTestTable } from '../echo.ts';

const directory = new URL('../../../fixtures/nested/', import.meta.url);
const readFixture = (name) => new Uint8Array(readFileSync(new URL(name, directory)));

async function readColumn(table, source, kind, missing = undefined) {
  const role = createRole('x', source, kind, missing === undefined);
  return listColumnValues((await (await table).read({ role }, { missing })).columns.role);
}

const COLUMNS = [
  ['doc.subject', 'label', ['law', 'art', null]],
  ['doc.meta.level', 'number', [1, null, null]],
  ['acc', 'score', [1, 0, null]],
  ['p[1]', 'number', [0.75, 0.5, 0.125]],
  ['tags', 'labelList', [['a', 'b'], [], ['c', 'a', 'b']]],
  ['choices.0.text', 'id', ['x', null, 'z']],
  ['resps.1.0', 'label', [null, 'v', null]],
  ['scores.match', 'number', [1, 0, 0.5]],
  ['id', 'id', truth.id],
  ['at', 'label', ['2026-03-01T09:30:00.000Z', '2026-03-01T09:30:00.000001Z', '2026-03-01T09:30:00.999999Z']],
  ['at', 'time', [0, 0.001, 999.999].map((ms) => Date.UTC(2026, 2, 1, 9, 30) + ms)],
];

describe.each(readdirSync(directory))('%s', (name) => {
  test.each(COLUMNS)('%s as %s', async (source, kind, expected) => {
    expect(await readColumn(openTestTable(readFixture(name), name), source, kind)).toEqual(expected);
  });

  test('a column of lists is a matrix', async () => {
    const table = await openTestTable(readFixture(name), name);
    const p = splitMatrix('p', 'p', table).map((source) => ({ parameter: 'p', source, kind: 'number' }));
    expect((await table.read({ p }, {})).columns.p.map(listColumnValues)).toEqual([
      [0.25, 0.5, 0.875],
      [0.75, 0.5, 0.125],
    ]);
  });

  test('the error for an unknown path lists the known paths', async () => {
    await expect(readColumn(openTestTable(readFixture(name), name), 'doc.topic', 'label')).rejects.toThrow(
      '"doc.subject"',
    );
  });

  test('corrupted bytes give a Problem or values, never another exception', async () => {
    const random = new Random(2);
    const outcomes = new Set();
    for (let i = 0; i < 150; i++) {
      const bytes = readFixture(name);
      for (let flips = 0; flips < 4; flips++) bytes[random.below(bytes.length)] = random.below(256);
      const [source, kind] = COLUMNS[i % COLUMNS.length];
      outcomes.add(
        await readColumn(openTestTable(bytes, name), source, kind).then(
          () => 'values',
          (error) => error.constructor.name,
        ),
      );
    }
    expect(outcomes).toContain('Problem');
    expect(['values', 'Problem']).toEqual(expect.arrayContaining([...outcomes]));
  });
});

describe('lists in CSV', () => {
  const readLists = (values, kind = 'labelList') =>
    readColumn(
      openTestTable(`n,x\n${values.map((value) => `1,"${value.replaceAll('"', '""')}"\n`).join('')}`),
      'x',
      kind,
      'drop',
    );

  test.each([
    ["['a, b', \"it's\"]", ['a, b', "it's"]],
    ['["caf\\u00e9","b"]', ['café', 'b']],
    ["['a' 'b']", ['a', 'b']],
    ['[1 2  3]', [1, 2, 3]],
    ["[np.str_('a'), np.int64(2)]", ['a', 2]],
    ['c("a", "b")', ['a', 'b']],
    ['{a,b c}', ['a', 'b c']],
    ["('a',)", ['a']],
    ['a, b', ['a', 'b']],
    ['[]', []],
    ['set()', []],
    ['', []],
  ])('%s', async (value, items) => expect(await readLists([value])).toEqual([items]));

  test('the rarest separator splits the items', async () => {
    expect(await readLists(['food, drink', 'a|b'], 'idList')).toEqual([['food, drink'], ['a', 'b']]);
  });

  test('a missing list is dropped with its row, and a missing item is rejected at its row', async () => {
    expect(await readLists(['[a]', 'NULL', '[b, c]'])).toEqual([['a'], ['b', 'c']]);
    const table = openTestTable('{"x": ["a", "b"]}\n{"x": ["c", null]}\n', 'log.jsonl');
    await expect(readColumn(table, 'x', 'labelList')).rejects.toMatchObject({ errors: [{ row: 1, line: 2 }] });
  });

  test('lists of scores must have one length', async () => {
    const table = await openTestTable('y,p\na,"[0.2, 0.8]"\nb,[1.0]\n');
    const p = splitMatrix('p', 'p', table).map((source) => ({ parameter: 'p', source, kind: 'number' }));
    await expect(table.read({ p }, {})).rejects.toMatchObject({ code: 'length_mismatch', errors: [{ row: 1 }] });
  });
});

test('scores may be words, and numbers yes or no', async () => {
  expect(await readColumn(openTestTable('x\nC\nP\nI\nN\nPASS\nfail\ntrue\n0.25\n'), 'x', 'score')).toEqual([
    1, 0.5, 0, 0, 1, 0, 1, 0.25,
  ]);
  expect(await readColumn(openTestTable('x\nYes\nno\nt\n'), 'x', 'number')).toEqual([1, 0, 1]);
  expect(await readColumn(openTestTable('x\nyes\nno\n'), 'x', 'auto')).toEqual(['yes', 'no']);
});

test('long prompts as ids stay distinct, and match between tables', async () => {
  const prompts = ['a', 'b', 'a'].map((end) => `${'Answer the question. '.repeat(300)}${end}`);
  const readIds = async (table) => (await (await table).read({ id: createRole('id', 'x', 'id') }, {})).columns.id;
  const first = await readIds(openTestTable(prompts.map((x) => `${JSON.stringify({ x })}\n`).join(''), 'a.jsonl'));
  const second = await readIds(openTestTable(`x,y\n${prompts[1]},1\n`));
  expect([[...first.codes], [...second.codesIn(first)]]).toEqual([[0, 1, 0], [1]]);
});
