import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { parsePlainNumber } from '../../../../src/table/columns/parsing/plain-number.ts';
import { assertConsistentSpelling, compareLabels, toLabel } from '../../../../src/table/labels.ts';
import { readViaEcho } from '../echo.ts';

/** Returns the column parsed from CSV, or the problem details. */
async function readCsvColumn(kind, values, { query = '', delimiter = ',' } = {}) {
  const response = await readViaEcho(
    `${kind}=x${query}`,
    `k${delimiter}x\n${values.map((value) => `k${delimiter}"${value}"\n`).join('')}`,
  );
  return response.x ?? response;
}
const readJsonColumn = async (kind, text) => {
  const response = await readViaEcho(`${kind}=x`, `{"data": {"x": ${text}}}`, 'application/json');
  return response.x ?? response;
};
const createRepeatedValues = (value) => Array(40_000).fill(value);

describe('numbers', () => {
  test('the fast path gives exactly what Number gives', () => {
    const random = new Random(5);
    const wrong = [];
    for (let i = 0; i < 30_000; i++) {
      const value = random.normal() * 10 ** (random.below(16) - 8);
      const text = [String(value), value.toFixed(random.below(9)), value.toExponential(random.below(18))][i % 3];
      const both = [parsePlainNumber(text, 0x2e), parsePlainNumber(text.replace('.', ','), 0x2c)];
      if (both.some((parsed) => parsed !== Number(text))) wrong.push(text);
    }
    expect(wrong).toEqual([]);
  });

  test.each([
    [
      ['1e-05', '+2', '.5', '5.', ' 7 ', 'TRUE', 'false'],
      [1e-5, 2, 0.5, 5, 7, 1, 0],
    ],
    [
      ['65.6%', '7 %', '0.07%', '100%'],
      [0.656, 0.07, 0.0007, 1],
    ],
    [
      ['$1,234.50', '-$3', '(12.5)', '4-', '−2', '１２', "1'000", '12,34,567'],
      [1234.5, -3, -12.5, -4, -2, 12, 1000, 1234567],
    ],
    [
      ['1,234', '0,75'],
      [1.234, 0.75],
    ],
    [
      ['1,234', '1,234,567'],
      [1234, 1234567],
    ],
    [
      ['1.234', '2,5'],
      [1234, 2.5],
    ],
    [
      ['1.234', '12.500'],
      [1.234, 12.5],
    ],
    [
      ['1', '', 'NA', 'NaN', '#N/A', 'null', '\\N'],
      [1, null, null, null, null, null, null],
    ],
  ])('%j', async (values, expected) => expect(await readCsvColumn('numbers', values)).toEqual(expected));

  test.each(['high', '0x1f', '0b1', '1_000', '1.2.3', '12abc', '-', '.', '%', '1,23,4', '--1', '1e', '#DIV/0!', '10²'])(
    '%s is not a number',
    async (value) => {
      const errors = [{ parameter: 'numbers', column: 'x', row: 1 }];
      expect(await readCsvColumn('numbers', ['0.5', value])).toMatchObject({
        status: 422,
        code: 'not_a_number',
        errors,
      });
    },
  );

  test('infinity is rejected in any spelling', async () => {
    for (const value of ['inf', '-Infinity', '1e999'])
      expect((await readCsvColumn('numbers', [value])).code).toBe('not_finite');
    for (const text of ['[1e999]', '[-Infinity]'])
      expect((await readJsonColumn('numbers', text)).code).toBe('not_finite');
  });

  test('1,234 is resolved by another column, the delimiter or `decimal`, and otherwise rejected', async () => {
    expect(await readViaEcho('numbers=x,p', 'x,p\n"1,234",0.5\n')).toEqual({ x: [1234], p: [0.5] });
    expect(await readViaEcho('numbers=x,p', 'x\tp\n1.234\t0,5\n')).toEqual({ x: [1234], p: [0.5] });
    expect(await readViaEcho('numbers=x,p', 'x;p\n1.234;0,5\n')).toEqual({ x: [1234], p: [0.5] });
    expect(await readCsvColumn('numbers', ['1,234'], { delimiter: ';' })).toEqual([1.234]);
    expect(await readCsvColumn('numbers', ['1,234'], { query: '&decimal=point' })).toEqual([1234]);
    expect(await readCsvColumn('numbers', ['1.234'], { query: '&decimal=comma' })).toEqual([1234]);
    expect((await readCsvColumn('numbers', ['1,234', '987'])).code).toBe('ambiguous_number');
    expect((await readCsvColumn('numbers', ['1.234'], { delimiter: ';' })).code).toBe('ambiguous_number');
  });

  test('a column that changes its decimal mark is rejected at any row', async () => {
    const response = await readCsvColumn('numbers', [...createRepeatedValues('1.234'), '2,5']);
    expect(response).toMatchObject({ code: 'ambiguous_number', errors: [{ row: 40_000 }] });
  });

  test("Python's bare NaN is missing, and NaN inside text is text", async () => {
    expect(await readJsonColumn('labels', String.raw`["a, NaN, \" NaN \\", NaN, "Infinity"]`)).toEqual([
      'a, NaN, " NaN \\',
      null,
      'Infinity',
    ]);
  });

  test('lists and objects are not numbers', async () => {
    for (const text of ['[[5, 6]]', '[{}]']) expect((await readJsonColumn('numbers', text)).code).toBe('not_a_number');
  });
});

describe('labels', () => {
  test('a timestamp is one label as pandas, pyarrow and JSON write it', async () => {
    const midnight = ['2026-03-01', '2026-03-01 00:00:00.000000', '2026-03-01T00:00:00.000'];
    expect(await readCsvColumn('labels', midnight)).toEqual(midnight.map(() => '2026-03-01'));
    expect(await readCsvColumn('labels', ['2026-03-01 09:30:00'])).toEqual(['2026-03-01T09:30:00.000Z']);
    const kept = ['2026-03-01T09:30:00.000001Z', '2026-02-30 09:30:00'];
    expect(await readCsvColumn('labels', ['2026-03-01 09:30:00.000001000'])).toEqual([kept[0]]);
    expect(await readCsvColumn('labels', kept)).toEqual(kept);
  });

  test('a decimal comma in a numeric column also applies to label columns', async () => {
    const tabbed = 'y\tscore\n1,0\t0,75\n0,0\t0,25\n';
    expect(await readViaEcho('labels=y&numbers=score', tabbed)).toEqual({ y: [1, 0], score: [0.75, 0.25] });
    expect((await readViaEcho('labels=y&numbers=score', 'y\tscore\n1,0\t0.75\n')).y).toEqual(['1,0']);
  });

  test('spellings of one label merge', async () => {
    expect(await readJsonColumn('labels', '[1, 1.0, "1", true, "TRUE", " 1.0 ", "1e0"]')).toEqual(Array(7).fill(1));
    expect(toLabel('New\u00a0York')).toBe('New York');
    expect(await readCsvColumn('labels', ['K\u00f6ln ', 'Ko\u0308ln'])).toEqual(['Köln', 'Köln']);
    expect(await readCsvColumn('labels', ['1,0', '0,0'], { delimiter: ';' })).toEqual([1, 0]);
    expect([true, ' False', '-0', '2.00'].map(toLabel)).toEqual([1, 0, 0, 2]);
  });

  test('distinct codes with the same numeric value stay distinct', async () => {
    const long = ['1234567890123456781', '1234567890123456782'];
    expect(await readCsvColumn('labels', ['007', '7', ...long])).toEqual(['007', 7, ...long]);
    expect(await readCsvColumn('labels', ['1.10', '1.1', '1.10'])).toEqual(['1.10', 1.1, '1.10']);
    expect(await readCsvColumn('labels', ['1.1', '1.10'])).toEqual([1.1, '1.10']);
    expect(await readCsvColumn('labels', ['1.10', '1.2', '2.0'])).toEqual(['1.10', 1.2, 2]);
    expect((await readJsonColumn('labels', `[${long}]`)).code).toBe('rounded_id');
  });

  test('NA is missing among numbers and a label among strings, even if the strings come last', async () => {
    expect(await readCsvColumn('labels', ['NA', 'TRUE', '0'])).toEqual([null, 1, 0]);
    expect(await readCsvColumn('labels', ['NA', 'EU', ''])).toEqual(['NA', 'EU', null]);
    expect((await readCsvColumn('labels', ['NA', ...createRepeatedValues('1'), 'EU']))[0]).toBe('NA');
    expect(
      (await readCsvColumn('labels', ['NA', ...createRepeatedValues('1'), 'EU'], { query: '&scan=true' })).code,
    ).toBe('ambiguous_missing');
  });

  test('names of Object.prototype are ordinary', async () => {
    expect(await readCsvColumn('labels', ['__proto__', 'constructor'])).toEqual(['__proto__', 'constructor']);
    const body = '{"data": [{"constructor": 1}, {}]}';
    expect(await readViaEcho('numbers=constructor', body, 'application/json')).toEqual({ constructor: [1, null] });
  });

  test('labels sort numbers first, then by code point', () => {
    const sorted = [-1, '01', 2, 10, 'B', 'a', '\uff21', '😀'];
    expect(sorted.toReversed().sort(compareLabels)).toEqual(sorted);
  });

  test('nearly identical labels can be rejected', () => {
    expect(() => assertConsistentSpelling([1, 'Yes', 'no', 'yes'], 'y_true')).toThrow(/"Yes" and "yes".* case/);
    expect(() => assertConsistentSpelling(['yes', 'yes.'], 'y_true')).toThrow(/full stop/);
    expect(() => assertConsistentSpelling(['ok', 'ｏｋ'], 'y_true')).toThrow(/characters/);
    expect(() => assertConsistentSpelling([1, 1.1, '1.10', 'yes', 'no', '.', '..', 'C', 'C+'], 'y_true')).not.toThrow();
  });
});

describe('ids', () => {
  test('an integer that pandas or R saved as a float is the same id', async () => {
    const saved = ['7.0', '-3.0', '0.0', '1e+05', '1.2e+07'];
    expect(await readCsvColumn('ids', saved)).toEqual(['7', '-3', '0', '100000', '12000000']);
    expect(await readViaEcho('ids=id', 'id;x\n7,0;1\n1,2e+07;2\n')).toEqual({ id: ['7', '12000000'] });
    expect((await readCsvColumn('ids', ['9007199254740994.0'])).code).toBe('rounded_id');
  });

  test('other ids that look like numbers stay as written', async () => {
    const written = ['007.0', '1.10', '7.00', '1e5', '12e+05', 'v1.0', '1.0.0'];
    expect(await readCsvColumn('ids', written)).toEqual(written);
    expect(await readViaEcho('ids=id', 'id,x\n"7,0",1\n')).toEqual({ id: ['7,0'] });
    expect(await readJsonColumn('ids', '["7.0", "7"]')).toEqual(['7.0', '7']);
  });

  test('are compared as text', async () => {
    expect(await readJsonColumn('ids', '[7, "7", "007", "é", null]')).toEqual(['7', '7', '007', 'é', null]);
    expect(await readCsvColumn('ids', ['NA', '5', 'NaN', '6', '5'])).toEqual([null, '5', null, '6', '5']);
    expect(await readCsvColumn('ids', ['NA', 'u5'])).toEqual(['NA', 'u5']);
  });

  test('are rejected if they have been rounded', async () => {
    expect((await readJsonColumn('ids', '[9007199254740993]')).code).toBe('rounded_id');
    for (const value of ['1.23457E+18', '1.2345678901234568e+18'])
      expect((await readCsvColumn('ids', [value])).code).toBe('rounded_id');
  });
});

describe('columns of inferred type', () => {
  test('are numeric only if every value is', async () => {
    expect(await readCsvColumn('autos', ['1', '2.5', 'NA'])).toEqual([1, 2.5, null]);
    expect(await readCsvColumn('autos', ['01234', '1234'])).toEqual(['01234', 1234]);
    const long = ['1234567890123456788', '1234567890123456789'];
    expect(await readCsvColumn('autos', long)).toEqual(long);
    const late = await readCsvColumn('mixeds', ['NA', '', ...createRepeatedValues('2.50'), 'high']);
    expect([...late.slice(0, 3), late.at(-1)]).toEqual(['NA', null, '2.50', 'high']);
  });

  test('reject a non-numeric value among numbers, at any row', async () => {
    const createExpectedError = (row) => ({
      code: 'not_a_number',
      errors: [{ row }],
      detail: expect.stringContaining('categorical'),
    });
    expect(await readCsvColumn('autos', ['?', '1.5', '$2', '7'])).toMatchObject(createExpectedError(0));
    expect(await readCsvColumn('autos', ['1', '2', 'unknown', '3.5', '-', '4'])).toMatchObject(createExpectedError(2));
    expect(await readCsvColumn('autos', ['1', ...createRepeatedValues('2.5'), 'high'])).toMatchObject(
      createExpectedError(createRepeatedValues('').length + 1),
    );
    expect(await readCsvColumn('autos', ['1', '2', '3+'])).toEqual([1, 2, '3+']);
  });

  test('report the non-numeric value when the numbers exceed the label limit', async () => {
    const values = Array.from({ length: 100_100 }, (_, i) => (i === 5 ? 'oops' : i));
    expect(await readCsvColumn('autos', values)).toMatchObject({ code: 'not_a_number', errors: [{ row: 5 }] });
  });

  test('keep zero-padded codes distinct, at any row', async () => {
    expect((await readCsvColumn('autos', [...createRepeatedValues('7'), '007'])).slice(-2)).toEqual([7, '007']);
  });
});

describe('times', () => {
  const day = Date.UTC(2026, 3, 23);
  const time = Date.UTC(2026, 3, 23, 14, 30);

  test.each([
    ...[
      '2026-04-23',
      '2026/4/23',
      '23.04.2026',
      '23/04/26',
      '4/23/2026',
      '23-Apr-26',
      '23 April 2026',
      'Thursday, April 23, 2026',
      '2026年4月23日',
      '20260423',
      '46135',
    ].map((text) => [text, day]),
    ...[
      '2026-04-23T14:30:00Z',
      '2026-04-23 14:30',
      '2026-04-23 16:30:00+02',
      '2026-04-23T09:00:00.000-05:30',
      '2026-04-23 14:30:00 UTC',
      '4/23/2026 2:30 PM',
      'Thu, 23 Apr 2026 14:30:00 GMT',
    ].map((text) => [text, time]),
    ...[1e-3, 1, 1e3, 1e6].map((scale) => [String(time * scale), time]),
  ])('%s', async (text, expected) => expect(await readCsvColumn('times', [text])).toEqual([expected]));

  test.each([
    '2026-04-31',
    '2026-02-29T00:00:00Z',
    '2026-13-01',
    '2026-04-23 25:00',
    '31/31/2026',
    'soon',
    '3',
    '23 Apx 2026',
  ])('%s is not a time', async (text) => {
    expect((await readCsvColumn('times', [text])).code).toBe('not_a_time');
  });

  test('ISO timestamps parse as they do with Date', async () => {
    const random = new Random(8);
    const times = Array.from({ length: 6_000 }, () => random.below(4e9) * 1000 + random.below(1000));
    expect(
      await readCsvColumn(
        'times',
        times.map((item) => new Date(item).toISOString()),
      ),
    ).toEqual(times);
  });

  test('03/04/2026 is resolved by another date or by `date_order`, and otherwise rejected', async () => {
    expect((await readCsvColumn('times', [...createRepeatedValues('03/04/2026'), '23/04/2026']))[0]).toBe(
      Date.UTC(2026, 3, 3),
    );
    expect((await readCsvColumn('times', ['03/04/2026', '04/23/2026']))[0]).toBe(Date.UTC(2026, 2, 4));
    expect(await readCsvColumn('times', ['03/04/2026'], { query: '&date_order=dmy' })).toEqual([Date.UTC(2026, 3, 3)]);
    expect((await readCsvColumn('times', ['03/04/2026'])).code).toBe('ambiguous_date');
    expect((await readCsvColumn('times', ['23/04/2026', '04/23/2026'])).code).toBe('not_a_time');
  });
});
