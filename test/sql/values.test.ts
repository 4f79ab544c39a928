// Each engine parses a value as the row reader does, or marks it unreadable.
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { dialects, formatRelation } from '../../src/sql/dialects.ts';
import { filterFinite, isUnreadable, isUnreadableId, parseId, parseNumber, parseTime } from '../../src/sql/values.ts';
import { ENGINES, useEngine } from './warehouse.ts';

const UNREADABLE = 'unreadable';
const markAll = (texts, expected) => texts.map((text) => [text, expected]);
const MISSING = markAll([null, ' ', 'NA', ' N/A', 'nan', 'NaN', 'null', '\\N', '<NA>'], null);
const TIME = Date.UTC(2026, 2, 22, 9, 30);

const TEXT_CASES = {
  number: [
    ...[
      ['1', 1],
      ['-2.5', -2.5],
      [' 3 ', 3],
      ['4 ', 4],
      ['+.5', 0.5],
      ['1e3', 1000],
      ['007', 7],
      ['0.30000000000000004', 0.1 + 0.2],
    ],
    ...markAll(['True', 'TRUE', 'yes', 'Y', 't'], 1),
    ...markAll(['False', 'no', 'f'], 0),
    ...MISSING,
    ...markAll(
      ['1,5', '$5', '5%', '1_000', '0x1f', 'inf', '-Infinity', '-nan', 'NAN', '1e', '1e+', '1 2', '1d', 'abc', '-'],
      UNREADABLE,
    ),
  ],
  id: [
    ...markAll(['100000', ' 100000 ', '100000.0', '1e+05'], '100000'),
    ...['007', 'a b', 'ann@example.org', '1.10', '7.5', '1e5', 'é', '12345678901234567890'].map((text) => [text, text]),
    ...markAll([null, ' '], null),
    ...markAll(['NA', 'null', '1.23457E+17', '7,0', '7\ufeff'], UNREADABLE),
  ],
  time: [
    ...markAll(
      ['2026-03-22 09:30:00', '2026-03-22T09:30:00Z', '2026-03-22 09:30:00 UTC', ' 2026-03-22T09:30:00'],
      TIME,
    ),
    ...markAll(['2026-03-22T15:00:00+05:30', '2026-03-22T06:00:00-03:30', '2026-03-22 01:30:00-08'], TIME),
    ...markAll([`${TIME / 1000}`, `${TIME / 1000}.0`, `${TIME}`, `${TIME}000`, `${TIME}000000`], TIME),
    ...markAll(['2026-03-22', '20260322'], Date.UTC(2026, 2, 22)),
    ['2026-03-22 09:30:00.0005', TIME + 0.5],
    ['2024-02-29', Date.UTC(2024, 1, 29)],
    ...MISSING,
    ...markAll(
      ['22/03/26', '03/04/2026', '2026-02-29', '2026-04-31', '2026-03-22 24:00:00', '46103', 'today'],
      UNREADABLE,
    ),
  ],
};

const TYPED_CASES = [
  [
    'number',
    'number',
    [
      [0.1 + 0.2, 0.1 + 0.2],
      [1e-300, 1e-300],
      [null, null],
    ],
  ],
  [
    'number',
    'flag',
    [
      [true, 1],
      [false, 0],
    ],
  ],
  ['number', 'decimal', [[1.25, 1.25]]],
  [
    'id',
    'number',
    [
      [1, '1'],
      [12345678901234, '12345678901234'],
      [1e15, '1000000000000000'],
      [1e17, UNREADABLE],
    ],
  ],
  ['id', 'decimal', [[100, '100']]],
  [
    'id',
    'whole',
    [
      [-7, '-7'],
      [null, null],
    ],
  ],
  [
    'time',
    'time',
    [
      ['2026-03-22 09:30:00', TIME],
      ['2026-03-08 02:30:00', Date.UTC(2026, 2, 8, 2, 30)],
      [null, null],
    ],
  ],
  ['time', 'instant', [['2026-03-22 15:00:00+05:30', TIME]]],
  ['time', 'date', [['2026-03-22', Date.UTC(2026, 2, 22)]]],
  ['time', 'number', [[TIME / 1000, TIME]]],
  ['time', 'whole', [[TIME / 1000, TIME]]],
];

const CASES = [...Object.entries(TEXT_CASES).map(([kind, pairs]) => [kind, 'text', pairs]), ...TYPED_CASES];
const tables = Object.fromEntries(
  CASES.map(([kind, type, pairs]) => [
    `${kind}_from_${type}`,
    {
      types: { row_index: 'whole', raw: type },
      columns: { row_index: [...pairs.keys()], raw: pairs.map(([raw]) => raw) },
    },
  ]),
);

describe.each(ENGINES)('%s', (name) => {
  const dialect = dialects[name];
  const runQuery = useEngine(name, tables);

  test.each(CASES)('parses a %s from a column of type %s', async (kind, type, pairs) => {
    const parsed = { number: parseNumber, id: parseId, time: parseTime }[kind](dialect, 'raw');
    const [value, condition] =
      kind === 'id'
        ? ['parsed', isUnreadableId('parsed')]
        : [filterFinite(dialect, 'parsed'), isUnreadable(dialect, 'parsed')];
    const csv = await runQuery(
      `SELECT row_index, ${value} AS result, CASE WHEN ${condition} THEN 1 ELSE 0 END AS unreadable
       FROM (SELECT row_index, ${parsed} AS parsed FROM ${kind}_from_${type}) AS source ORDER BY row_index`,
    );
    const actual = Papa.parse(csv.trim(), { header: true }).data.map(({ result, unreadable }, index) => [
      pairs[index][0],
      unreadable === '1' ? UNREADABLE : result === '' ? null : kind === 'id' ? result : Number(result),
    ]);
    expect(actual).toEqual(pairs);
  });
});

test('Snowflake keeps the case of a quoted name, and folds an unquoted one', () => {
  const { snowflake } = dialects;
  expect(formatRelation('shop."orders"', snowflake)).toBe('"SHOP"."orders"');
  expect(['revenue', '"revenue"', 'Revenue'].map(snowflake.identifier)).toEqual([
    '"REVENUE"',
    '"revenue"',
    '"Revenue"',
  ]);
});
