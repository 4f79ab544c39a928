import { expect, test } from 'vitest';
import { computeHashBuckets } from '../../../../src/ab/assignment.ts';
import { chiSquare } from '../../../../src/math/distributions.ts';
import reference from '../../../reference/ab.json';
import { postOk } from '../../../support/api.ts';
import { listWarningCodes } from '../../../support/values.ts';
import { CSV_CONTENT_TYPE, expectErrorDetail } from '../support.ts';

const ASSIGN = '/v1/ab/assign';
const createIds = (n, prefix = 'user-') => Array.from({ length: n }, (_, i) => `${prefix}${i}`);
const base = { salt: 'checkout', units: createIds(2000), variants: ['A', 'B'] };
const assignVariants = async (request) =>
  (await postOk(ASSIGN, { ...base, ...request })).assignments.map(({ variant }) => variant);

function computeUniformityPValue(bins, size) {
  const counts = new Float64Array(size);
  for (const bin of bins) counts[bin]++;
  const expected = bins.length / size;
  return chiSquare.sf(
    counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0),
    size - 1,
  );
}

test.each(reference.buckets)('the bucket of %j and %j is %d', async (salt, unit, bucket) => {
  expect((await postOk(ASSIGN, { ...base, salt, units: [unit] })).assignments[0]).toMatchObject({ unit, bucket });
});

// From the test cases of GrowthBook's SDKs (MIT licence).
test.each([
  ['seed', 'b', 0.2696],
  ['foo', 'def', 0.2019],
  ['90850943850283058242805', '123', 0.7516],
])('GrowthBook hashes %s and %s to %d', (salt, unit, bucket) => {
  expect(computeHashBuckets(salt, [unit])[0]).toBe(bucket);
});

test.each(['', 'user-'])('buckets of ids like "%s7" are uniform, and independent between salts', (prefix) => {
  const units = createIds(40_000, prefix);
  const [first, ...others] = ['test-1', 'test-2', 'test-11', 'other'].map((salt) => computeHashBuckets(salt, units));
  expect(
    computeUniformityPValue(
      first.map((bucket) => Math.floor(bucket * 100)),
      100,
    ),
  ).toBeGreaterThan(0.001);
  for (const other of others) {
    const joint = first.map((bucket, i) => 10 * Math.floor(bucket * 10) + Math.floor(other[i] * 10));
    expect(computeUniformityPValue(joint, 100)).toBeGreaterThan(0.001);
  }
});

test('bucket ranges follow the weights, and raising `coverage` reassigns no unit', async () => {
  const variants = [
    { name: 'A', weight: 3 },
    { name: 'B', weight: 1 },
  ];
  const { assignments } = await postOk(ASSIGN, { ...base, variants, coverage: 0.5 });
  const expected = assignments.map(({ bucket }) =>
    bucket < 0.375 ? 'A' : bucket >= 0.75 && bucket < 0.875 ? 'B' : null,
  );
  expect(assignments.map(({ variant }) => variant)).toEqual(expected);
  const full = await assignVariants({ variants });
  expect(full.map((variant, i) => expected[i] && variant)).toEqual(expected);
  expect(full).not.toContain(null);
});

test('weights that sum to less than 1 are kept, with a warning', async () => {
  const variants = ['A', 'B', 'C'].map((name) => ({ name, weight: 0.33 }));
  const response = await postOk(ASSIGN, { ...base, variants });
  expect(listWarningCodes(response)).toEqual(['weights_leave_gap']);
  expect(response.n_unassigned).toBe(response.assignments.filter(({ bucket }) => bucket >= 0.99).length);
});

test('CSV and list input give the same result, and long ids stay distinct', async () => {
  const units = ['9007199254740993001', '9007199254740993002', '007', '7'];
  const fromCsv = await postOk(
    `${ASSIGN}?salt=checkout&units=id&variants=A,B`,
    `id\n${units.join('\n')}`,
    CSV_CONTENT_TYPE,
  );
  expect(fromCsv).toEqual(await postOk(ASSIGN, { ...base, units }));
  expect(new Set(fromCsv.assignments.map(({ bucket }) => bucket)).size).toBe(4);
});

test('strata are balanced to within one unit, in any order of the list', async () => {
  const stratify = base.units.map((_, i) => Math.floor(Math.sqrt(i)));
  const variants = [
    { name: 'A', weight: 2 },
    { name: 'B', weight: 1 },
  ];
  const assigned = await assignVariants({ stratify, variants });
  for (const members of Map.groupBy(assigned, (_, i) => stratify[i]).values()) {
    expect(Math.abs(members.filter((variant) => variant === 'B').length - members.length / 3)).toBeLessThan(1);
  }
  const reversed = await assignVariants({ units: base.units.toReversed(), stratify: stratify.toReversed(), variants });
  expect(reversed.toReversed()).toEqual(assigned);
});

test('the remainder unit of a stratum is equally likely to get either variant', async () => {
  for (const size of [1, 3]) {
    const assigned = await assignVariants({ stratify: base.units.map((_, i) => Math.floor(i / size)) });
    expect(
      computeUniformityPValue(
        assigned.map((variant) => Number(variant === 'B')),
        2,
      ),
    ).toBeGreaterThan(0.001);
  }
});

test.each([
  ['duplicate_names', 'twice', { variants: ['A', 'A'] }],
  ['invalid_parameter', 'every variant', { variants: [{ name: 'A', weight: 0.7 }, { name: 'B' }] }],
  ['inconsistent_stratum', 'Row 1', { units: ['u', 'u'], stratify: ['x', 'y'] }],
  ['missing_values', 'Row 1', { units: ['u', null] }],
])('%s', (code, expectedText, request) => expectErrorDetail(ASSIGN, { ...base, ...request }, code, expectedText));

test('too many units are rejected', () =>
  expectErrorDetail(ASSIGN, { ...base, units: Array(200_001).fill(1) }, 'too_many_units', 'in parts', 413));
