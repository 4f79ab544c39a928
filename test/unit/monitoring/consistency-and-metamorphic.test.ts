import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { post, postOk } from '../../support/api.ts';
import { expectParameterError } from '../comparison/support.ts';

function createForm(files, fields) {
  const form = new FormData();
  for (const [name, text] of Object.entries(files))
    form.set(name, new File([text], `${name}.csv`, { type: 'text/csv' }));
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

describe('consistency', () => {
  const PATH = '/v1/checks/consistency';

  test('a float32 round trip passes, and a slightly larger difference fails', async () => {
    const random = new Random(1);
    const reference = Array.from({ length: 200 }, () => random.normal() * 10 ** (random.below(12) - 3));
    expect((await postOk(PATH, { reference, current: reference.map(Math.fround) })).passed).toBe(true);
    expect((await postOk(PATH, { reference: [1000, 0], current: [1000.002, 2e-9] })).n_mismatched).toBe(2);
  });

  test('joins on ids as text, and lists unmatched ids', async () => {
    const request = {
      reference: [1, 2, 3],
      reference_id: ['1234567890123456789', '1234567890123456788', 'gone'],
      current: [2.5, 7, 1],
      current_id: ['1234567890123456788', 'new', '1234567890123456789'],
    };
    expect(await postOk(PATH, request)).toMatchObject({
      n_matched: 2,
      mismatch_rate: 0.5,
      unmatched_rate: 0.5,
      only_reference: ['gone'],
      only_current: ['new'],
      worst: [{ row: 1, current_row: 0, id: '1234567890123456788', reference: 2, current: 2.5, abs_diff: 0.5 }],
    });
    const passes = async (rates) => (await postOk(PATH, { ...request, ...rates })).passed;
    expect(await passes({ max_mismatch_rate: 0.5 })).toBe(false);
    expect(await passes({ max_mismatch_rate: 0.5, max_unmatched_rate: 0.5 })).toBe(true);
  });

  test('fails when no rows match, regardless of the limits', async () => {
    const request = {
      reference: [1],
      reference_id: ['a'],
      current: [1],
      current_id: ['b'],
      max_unmatched_rate: 1,
      max_mismatch_rate: 1,
    };
    expect(await postOk(PATH, request)).toMatchObject({
      passed: false,
      mismatch_rate: null,
      reason: 'no_matched_rows',
    });
  });

  test('lists the worst rows, breaks ties by row index, and returns 409 with `fail`', async () => {
    const random = new Random(2);
    const current = Array.from({ length: 500 }, () => random.below(60));
    const { status, body } = await post(PATH, { reference: current.map(() => 0), current, max_rows: 15, fail: true });
    const expected = [...current.keys()].sort((a, b) => current[b] - current[a]).slice(0, 15);
    expect([status, body.worst.map(({ row }) => row)]).toEqual([409, expected]);
  });

  test('two files are joined, and every column that they share is checked', async () => {
    const files = {
      reference: 'user,score,band,note\n1,0.5,low,x\n2,0.9,high,y\n',
      current: 'Band;Score;User\nHigh;0,9;2\nlow;0,5;1\n',
    };
    const result = await postOk(PATH, createForm(files, { id: 'user' }));
    expect(result).toMatchObject({
      columns: ['score', 'band'],
      max_abs_diff: 0,
      worst: [{ id: '2', column: 'band', current: 'High', abs_diff: null }],
    });
    expect(result.warnings[0].code).toBe('columns_only_in_reference');
    expect((await postOk(PATH, createForm(files, { id: 'user', columns: 'score' }))).passed).toBe(true);
  });

  test('the pandas index column is not compared', async () => {
    const files = { reference: ',user,score\n0,a,1\n1,b,2\n', current: ',user,score\n0,b,2\n1,a,1\n' };
    expect(await postOk(PATH, createForm(files, { id: 'user' }))).toMatchObject({ columns: ['score'], passed: true });
  });

  test('single value columns are paired regardless of their names', async () => {
    const request = {
      reference: [{ key: 'a', offline: 1 }],
      current: [{ id: 'a', online: 2 }],
      reference_id: 'key',
      current_id: 'id',
    };
    expect((await postOk(PATH, request)).max_abs_diff).toBe(1);
  });

  test('rows of probabilities, and two columns of one CSV', async () => {
    const { worst } = await postOk(PATH, {
      reference: [
        [0.5, 0.5],
        [0.25, 0.75],
      ],
      current: [
        [0.5, 0.5],
        [0.375, 0.5],
      ],
    });
    expect(worst).toMatchObject([{ row: 1, column: '1', abs_diff: 0.25 }]);
    const result = await postOk(`${PATH}?reference=a&current=b`, 'a,b\nTRUE,1\ncat,cat\n2.0,2\n', {
      'content-type': 'text/csv',
    });
    expect(result).toMatchObject({ n_matched: 3, passed: true });
  });

  test('missing values are rejected, dropped or compared', async () => {
    const request = { reference: [null, 1, 2, 3], current: [null, null, 2, 4] };
    await expectParameterError(PATH, request, 'missing_values', 'reference');
    expect(await postOk(PATH, { ...request, missing: 'drop' })).toMatchObject({
      n_matched: 2,
      n_dropped: 2,
      worst: [{ row: 3 }],
    });
    expect(await postOk(PATH, { ...request, missing: 'compare' })).toMatchObject({
      n_matched: 4,
      worst: [{ row: 1 }, { row: 3 }],
    });
  });

  test('predicted ids of 19 digits are not rounded into agreement', async () => {
    const result = await postOk(PATH, { reference: ['1234567890123456789'], current: ['1234567890123456788'] });
    expect(result.passed).toBe(false);
  });

  test('whole numbers must be equal, unless float32 has rounded them or a tolerance is given', async () => {
    const ids = { reference: [4_000_001, 20_000_001], current: [4_000_002, 20_000_003] };
    expect(await postOk(PATH, ids)).toMatchObject({ n_mismatched: 2, assumed: [{ parameter: 'relative_tolerance' }] });
    expect((await postOk(PATH, { ...ids, relative_tolerance: 1e-6 })).passed).toBe(true);
    expect((await postOk(PATH, { ...ids, current: ids.reference.map(Math.fround) })).passed).toBe(true);
  });

  test.each([
    [{ reference_id: ['a', 'a'], current_id: ['a', 'b'] }, 'duplicate_ids', 'reference_id'],
    [{ reference_id: ['a', 'b'] }, 'missing_parameter', 'current_id'],
    [{ current: [1, 2, 3] }, 'length_mismatch', 'current'],
    [
      {
        current: [
          [1, 2],
          [3, 4],
        ],
      },
      'length_mismatch',
      'current',
    ],
    [{ current: undefined }, 'missing_parameter', 'current'],
    [{ columns: ['x'] }, 'unused_parameter', 'columns'],
    [{ reference: { a: [1], b: [1] }, current: { c: [1], d: [1] } }, 'no_shared_columns', 'reference'],
  ])('%j is rejected', (request, code, parameter) =>
    expectParameterError(PATH, { reference: [1, 2], current: [1, 2], ...request }, code, parameter),
  );
});

describe('metamorphic', () => {
  const PATH = '/v1/checks/metamorphic';
  const source = [1, 2, 3, 4];

  test.each([
    [{ relation: 'equal', follow_up: [1, 2.5, 2, 4] }, [2, 1]],
    [{ relation: 'non_decreasing', follow_up: [1 - 1e-7, 2.5, 2, 4] }, [2]],
    [{ relation: 'non_increasing', follow_up: [1, 2.5, 2, 4] }, [1]],
    [{ relation: 'affine', scale: -2, shift: 1, follow_up: [-1, -3, -5, 7] }, [3]],
    [{ relation: 'affine', scale: 1e308, follow_up: [1e308, 1, 1, 1] }, [1, 2, 3]],
    [{ relation: 'label_map', mapping: { true: 'yes', '2.0': 1 }, follow_up: ['yes', 1, 3, 'no'] }, [3]],
  ])('%j is violated by the rows %j', async (request, rows) => {
    const result = await postOk(PATH, { source, ...request });
    expect(result.violations.map(({ row }) => row)).toEqual(rows);
    expect(result).toMatchObject({ violation_rate: rows.length / 4, passed: false });
  });

  test("zero violations in 100 rows give Wilson's upper bound", async () => {
    const values = [...Array(100).keys()];
    const z2 = 1.959963984540054 ** 2;
    expect(await postOk(PATH, { relation: 'equal', source: values, follow_up: values })).toMatchObject({
      lower: 0,
      upper: expect.closeTo(z2 / (100 + z2), 12),
      passed: true,
    });
  });

  test('any string is a valid key in `mapping`', async () => {
    const body =
      '{"relation":"label_map","mapping":{"__proto__":"a","constructor":"b"},"source":["__proto__","constructor","toString"],"follow_up":["a","b","toString"]}';
    expect(await postOk(PATH, body, { 'content-type': 'application/json' })).toMatchObject({
      passed: true,
      warnings: [],
    });
  });

  test.each([
    [{ relation: 'equal', scale: 2 }, 'unused_parameter', 'scale'],
    [{ relation: 'affine', mapping: { 1: 2 } }, 'unused_parameter', 'mapping'],
    [{ relation: 'label_map', mapping: { Cat: 'dog' } }, 'unknown_label', 'mapping'],
    [{ relation: 'label_map' }, 'missing_parameter', 'mapping'],
    [{ relation: 'label_map', mapping: { 1: 2, true: 3 } }, 'invalid_parameter', 'mapping'],
    [{ relation: 'non_decreasing', follow_up: ['a', 'b', 'c', 'd'] }, 'not_a_number', 'follow_up'],
  ])('%j is rejected', (request, code, parameter) =>
    expectParameterError(PATH, { source, follow_up: source, ...request }, code, parameter),
  );
});
