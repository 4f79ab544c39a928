import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import frozen from '../../../reference/drift.json';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { createArray } from '../../../support/values.ts';
import { expectParameterError } from '../../comparison/support.ts';

const PATH = '/v1/checks/drift';
const getFirstResult = async (reference, current, rest = {}) =>
  (await postOk(PATH, { reference, current, ...rest })).results[0];
const expandCategoryCounts = (counts) => counts.flatMap((count, i) => Array(count).fill(`c${i}`));

test.each(frozen.numbers)(
  'numeric columns match scipy, in either order (%#)',
  async ({ reference, current, expected }) => {
    expectClose(await getFirstResult(reference, current), expected);
    expectClose(await getFirstResult(current, reference), {
      p_value: expected.p_value,
      wasserstein: expected.wasserstein,
    });
  },
);

test.each(frozen.grids)(
  'the KS p-value of $n and $m values matches scipy',
  async ({ n, m, shift, statistic, p_value }) => {
    const row = await getFirstResult(
      createArray(n, (i) => (i + 0.5) / n),
      createArray(m, (i) => (i + 0.25) / m + shift),
    );
    expectClose(row, { statistic, p_value }, n * m > 1e8 ? 3e-3 : 1e-8);
  },
);

test.each(frozen.categories)(
  'categories $reference and $current match scipy',
  async ({ reference, current, test, expected }) => {
    expectClose(await getFirstResult(expandCategoryCounts(reference), expandCategoryCounts(current)), {
      test,
      wasserstein: null,
      ...expected,
    });
  },
);

test('drift must be both significant and large', async () => {
  const createUniformGrid = (n, shift) => createArray(n, (i) => i / n + shift);
  const { results } = await postOk(PATH, {
    reference: createUniformGrid(20_000, 0),
    current: createUniformGrid(20_000, 0.03),
  });
  expect(results[0]).toMatchObject({ drifted: false, p_adjusted: expect.closeTo(0, 6) });
  expect(
    (await getFirstResult(createUniformGrid(20_000, 0), createUniformGrid(20_000, 0.03), { min_psi: 0.01 })).drifted,
  ).toBe(true);
  expect(await getFirstResult(createUniformGrid(10, 0), createUniformGrid(10, 0.3))).toMatchObject({
    drifted: false,
    psi: expect.toSatisfy((psi) => psi > 0.1),
  });
});

test.each([
  [
    'a nearly constant column that falls',
    createArray(500, (i) => (i < 10 ? 2 : 5)),
    createArray(500, (i) => (i < 250 ? 2 : 5)),
  ],
  ['a constant that moves', createArray(50, () => 5), createArray(50, () => 4)],
  ['a flag that doubles', createArray(1000, (i) => i < 100), createArray(1000, (i) => i < 230)],
  ['a new category in a small sample', expandCategoryCounts([1000]), expandCategoryCounts([0, 8])],
  [
    'a new category among many',
    expandCategoryCounts(Array(10).fill(100)),
    expandCategoryCounts([...Array(10).fill(0), 20]),
  ],
])('%s has drifted', async (_, reference, current) => {
  expect((await getFirstResult(reference, current)).drifted).toBe(true);
});

const drawNormals = (n, seed, change = (value) => value) => {
  const random = new Random(seed);
  return createArray(n, (i) => change(random.normal(), i));
};
const replaceEveryNth = (step, value) => (original, i) => (i % step === 0 ? value : original);
const createSpendTransform = (unit) => (z, i) => (i % 20 === 0 ? unit * Math.exp(z) : 0);
const toDayCount = (z) => Math.floor(8 * Math.exp(z));

test.each([
  [
    'an extreme sentinel value',
    drawNormals(2000, 1),
    drawNormals(2000, 2, replaceEveryNth(12, 99_999)),
    { rows: 'equal_to', value: 99_999 },
  ],
  [
    'mean imputation',
    drawNormals(2000, 1),
    drawNormals(2000, 2, replaceEveryNth(25, 0)),
    { rows: 'equal_to', value: 0 },
  ],
  [
    '-1 among counts',
    drawNormals(2000, 1, toDayCount),
    drawNormals(2000, 2, (z, i) => replaceEveryNth(50, -1)(toDayCount(z), i)),
    { value: -1 },
  ],
  ['a longer tail', drawNormals(5000, 1), drawNormals(5000, 2, (z) => (z > 2 ? 3 * z : z)), { rows: 'above' }],
  ['a longer lower tail', drawNormals(5000, 1), drawNormals(5000, 2, (z) => (z < -2 ? 3 * z : z)), { rows: 'below' }],
  ['a clipped tail', drawNormals(5000, 1, Math.exp), drawNormals(5000, 2, (z) => Math.exp(Math.min(z, 2))), {}],
  [
    'cents among zeros',
    drawNormals(3000, 1, createSpendTransform(1)),
    drawNormals(3000, 2, createSpendTransform(100)),
    {},
  ],
  [
    'a discount among zeros',
    drawNormals(6000, 1, createSpendTransform(1)),
    drawNormals(6000, 2, createSpendTransform(0.5)),
    { rows: 'other_than', value: 0 },
  ],
  [
    'a rare flag',
    createArray(5000, (i) => i < 20),
    createArray(5000, (i) => i < 90),
    { value: 1, current_share: 0.018 },
  ],
  ['a rare code', createArray(5000, (i) => (i < 20 ? 2 : 1)), createArray(5000, (i) => (i < 90 ? 2 : 1)), {}],
  ['a rare category', expandCategoryCounts([2000, 2000, 10]), expandCategoryCounts([2000, 1950, 60]), { value: 'c2' }],
  [
    'a new category in a smaller sample',
    expandCategoryCounts([500, 500]),
    expandCategoryCounts([50, 40, 10]),
    { value: 'c2', reference_share: 0 },
  ],
])('%s is detected and reported in `local_changes`', async (_, reference, current, change) => {
  expect(await postOk(PATH, { reference, current })).toMatchObject({ passed: false, local_changes: [change] });
});

test('a local change has the p-value of the exact test of two proportions, and respects `min_ratio`', async () => {
  const request = { reference: createArray(5000, (i) => i < 20), current: createArray(5000, (i) => i < 90) };
  // Two values are tested, with a tenth of alpha.
  expect((await postOk(PATH, request)).local_changes[0].p_adjusted / frozen.rates).toBeCloseTo(20, 8);
  expect((await postOk(PATH, { ...request, min_ratio: 5 })).passed).toBe(true);
});

test.each([
  ['normal numbers', (z) => z],
  ['rounded numbers', (z) => Math.round(100 * z) / 100],
  ['skewed numbers', Math.exp],
  ['counts', toDayCount],
])('a trivial shift in a huge sample of %s passes', async (_, shape) => {
  const [reference, current] = [drawNormals(100_000, 3, shape), drawNormals(100_000, 4, (z) => shape(z + 0.05))];
  expect(await postOk(PATH, { reference, current })).toMatchObject({
    passed: true,
    results: [{ p_value: expect.closeTo(0) }],
  });
});

test('values that differ by float32 rounding are equal, and others are not', async () => {
  const doubles = createArray(600, (i) => [0.1, 1 / 3, 19.99][i % 3]);
  const printed = doubles.map((value) => Number(Math.fround(value).toPrecision(8)));
  for (const current of [doubles.map(Math.fround), printed]) {
    expect(await getFirstResult(doubles, current)).toMatchObject({ drifted: false, statistic: 0 });
    expect(await getFirstResult(doubles, current, { categorical: 'value' })).toMatchObject({ drifted: false, psi: 0 });
  }
  expect(
    (
      await getFirstResult(
        drawNormals(200, 1, (z) => 1e9 + z),
        drawNormals(200, 2, (z) => 1e9 + 3 + z),
      )
    ).drifted,
  ).toBe(true);
});

test('ids and dates are skipped unless listed in `columns`, and constant or identical columns have not drifted', async () => {
  const copy = drawNormals(200, 1);
  const table = (from, day) => ({
    Bestellnummer: createArray(200, (i) => from + i),
    placed: createArray(200, () => day),
    token: createArray(200, (i) => `u${from + i}`),
    store_id: createArray(200, () => 7),
    copy,
  });
  const request = { reference: table(0, '2026-05-01'), current: table(200, '2026-05-08') };
  expect(await postOk(PATH, request)).toMatchObject({
    passed: true,
    results: [
      { p_value: 1, psi: 0 },
      { p_value: 1, psi: 0 },
    ],
    assumed: [{ parameter: 'columns', value: ['store_id', 'copy'] }],
  });
  expect((await postOk(PATH, { ...request, columns: ['Bestellnummer', 'placed'] })).n_drifted).toBe(2);
});

test('an id column that gains missing values has drifted, as have shifted amounts in a column named like an id', async () => {
  const createTable = (start, scale, missingCount) => ({
    email: createArray(100, (i) => (i < missingCount ? null : `u${start + i}@example.com`)),
    income_id: drawNormals(100, 1 + start, (z) => Math.round(scale * Math.exp(z))),
  });
  const { results } = await postOk(PATH, { reference: createTable(0, 5e4, 0), current: createTable(100, 2e5, 30) });
  expect(results).toMatchObject([
    { column: 'email', aspect: 'missing', drifted: true },
    { column: 'income_id', drifted: true },
  ]);
});

test.each([
  ['2026-05-01', '2026-06-01'],
  [202605, 202606],
])('the dates %s and %s are not drift, but newly missing dates are', async (before, after) => {
  const createTable = (date, missingCount) => ({
    x: createArray(100, (i) => i % 7),
    date: createArray(100, (i) => (i < missingCount ? null : date)),
  });
  const reference = createTable(before, 0);
  expect((await postOk(PATH, { reference, current: createTable(after, 0) })).passed).toBe(true);
  expect((await postOk(PATH, { reference, current: createTable(after, 30) })).results).toMatchObject([
    { column: 'x', drifted: false },
    { column: 'date', aspect: 'missing', drifted: true },
  ]);
});

test('numbers can be categorical, a non-numeric value is rejected, and a type change is drift', async () => {
  const reference = { zip: createArray(40, (i) => 1000 + i) };
  const current = { zip: reference.zip.with(7, 'unknown') };
  await expectParameterError(PATH, { reference, current }, 'not_a_number', 'current');
  expect(await getFirstResult(reference, current, { categorical: 'zip' })).toMatchObject({
    test: 'chi_square',
    drifted: false,
  });
  await expectParameterError(PATH, { reference, current, categorical: 'city' }, 'unknown_column', 'categorical');
  expect(await getFirstResult([1, 2, 3], ['one', 'two', 'three'])).toMatchObject({
    drifted: true,
    reason: 'type_changed',
  });
});

test('a million distinct numbers that became text have changed type, and are still counted', async () => {
  const row = await getFirstResult(
    createArray(1e6, (i) => i + 0.5),
    ['low', 'high', null],
    { missing: 'drop' },
  );
  expect(row).toMatchObject({ drifted: true, reason: 'type_changed', n_reference: 1e6, n_current: 2 });
});

test.each([undefined, 'compare', 'drop'])(
  'a column that becomes 30%% missing has drifted, with missing=%s',
  async (missing) => {
    const reference = { a: createArray(100, (i) => i % 10), b: createArray(100, (i) => i % 7) };
    const current = { ...reference, a: createArray(100, (i) => (i < 30 ? null : i % 10)) };
    const { status, body } = await post(PATH, { reference, current, missing, fail: true });
    expect([status, body.results.filter(({ drifted }) => drifted)]).toMatchObject([
      409,
      [{ column: 'a', aspect: 'missing' }],
    ]);
    expect(body).toMatchObject({ n_dropped: missing === 'drop' ? 30 : 0 });
    await expectParameterError(PATH, { reference, current, missing: 'error' }, 'missing_values', 'current');
  },
);

test('a complete column that becomes empty has drifted, and a sparse one that is empty by chance has not', async () => {
  expect(await getFirstResult([1, 2], [null, null])).toMatchObject({
    drifted: true,
    p_value: null,
    reason: 'no_values',
  });
  const createTable = (rareValues) => ({
    x: createArray(200, (i) => i % 9),
    pool: createArray(200, (i) => rareValues[i] ?? 'NA'),
  });
  for (const rareValues of [
    [1.5, 2.5],
    ['good', 'fair'],
  ]) {
    expect((await postOk(PATH, { reference: createTable(rareValues), current: createTable([]) })).passed).toBe(true);
  }
});

test('a column that is largely text in both tables is categorical', async () => {
  const tickets = createArray(200, (i) => (i % 4 ? 1000 + (i % 150) : `PC ${i}`));
  expect((await postOk(PATH, { reference: tickets, current: tickets.toReversed() })).results).toMatchObject([
    { test: 'chi_square', drifted: false },
  ]);
  await expectParameterError(
    PATH,
    { reference: createArray(200, (i) => i), current: tickets },
    'not_a_number',
    'current',
  );
});

test('numbers in a column that is mostly one string are still compared with the KS test', async () => {
  const createAmounts = (seed, scale) => drawNormals(900, seed, (z, i) => (i % 3 ? 'none' : scale * Math.exp(z)));
  const { results } = await postOk(PATH, { reference: createAmounts(1, 1), current: createAmounts(2, 3) });
  expect(results).toMatchObject([{ test: 'chi_square' }, { aspect: 'numbers', test: 'ks', drifted: true }]);
});

test('values at the ends of the range give no NaN', async () => {
  expect(await getFirstResult([-1.7e308, 1.7e308], [1.7e308, -1.7e308])).toMatchObject({ wasserstein: 0, psi: 0 });
  expect(await getFirstResult([-1.7e308], [1.7e308])).toMatchObject({ wasserstein: null, reason: 'overflow' });
});
