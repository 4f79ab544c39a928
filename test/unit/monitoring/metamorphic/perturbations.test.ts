import { expect, test } from 'vitest';
import { computeMeanAndSd } from '../../../../src/math/vectors.ts';
import { postOk } from '../../../support/api.ts';
import { expectParameterError } from '../../comparison/support.ts';

const PATH = '/v1/checks/perturb';
const data = Array.from({ length: 1000 }, (_, i) => ({
  id: `0${i}`,
  x: i,
  twice: 2 * i,
  colour: ['red', 'green', 'blue'][i % 3],
  flag: i % 2 === 0,
}));
const applyPerturbation = async (perturbation, rest = {}) =>
  (await postOk(PATH, { data, perturbations: [perturbation], ...rest })).tables[0];
const getColumn = (rows, name) => rows.map((row) => row[name]);

test.each([
  [{ type: 'scale', factor: 1.5 }, (x) => 1.5 * x],
  [{ type: 'shift', amount: -2 }, (x) => x - 2],
  [{ type: 'rename_labels', mapping: { '3.0': 'three' } }, (x) => (x === 3 ? 'three' : x)],
])('%j changes its column and nothing else', async (change, expected) => {
  expect((await applyPerturbation({ ...change, columns: 'x' })).data).toEqual(
    data.map((row) => ({ ...row, x: expected(row.x) })),
  );
});

test('noise has the requested standard deviation and is determined by the seed', async () => {
  const getNoise = async (change, seed) =>
    Float64Array.from(
      getColumn((await applyPerturbation({ type: 'noise', columns: 'x', ...change }, { seed })).data, 'x'),
      (x, i) => x - i,
    );
  const sdOfX = Math.sqrt((1000 * 1001) / 12);
  expect(computeMeanAndSd(await getNoise({}, 0))[1] / sdOfX).toBeCloseTo(0.1, 1.8);
  expect(computeMeanAndSd(await getNoise({ sd: 1 }, 0))[1]).toBeCloseTo(1, 0.8);
  expect(await getNoise({}, 1)).toEqual(await getNoise({}, 1));
  expect(await getNoise({}, 1)).not.toEqual(await getNoise({}, 2));
});

test('`missing` and `flip_labels` change exactly `rate` of the rows', async () => {
  const blanked = await applyPerturbation({ type: 'missing', columns: 'colour', rate: 0.25 });
  expect(getColumn(blanked.data, 'colour').filter((value) => value === null)).toHaveLength(250);
  for (const name of ['colour', 'flag']) {
    const flipped = await applyPerturbation({ type: 'flip_labels', columns: name });
    expect(flipped).toMatchObject({ n_changed: 100, settings: { rate: 0.1 } });
    expect(new Set(getColumn(flipped.data, name))).toEqual(new Set(getColumn(data, name)));
  }
});

test('columns are shuffled together', async () => {
  const table = await applyPerturbation({ type: 'shuffle', columns: ['x', 'twice'] });
  expect(getColumn(table.data, 'x').toSorted((a, b) => a - b)).toEqual(getColumn(data, 'x'));
  expect(table.data.every(({ id, x, twice }, i) => twice === 2 * x && id === data[i].id)).toBe(true);
  expect(table.n_changed).toBeGreaterThan(990);
});

test('reordering never returns the original order, and reports `source_rows`', async () => {
  const rows = await applyPerturbation({ type: 'reorder_rows' });
  expect(rows.data).toEqual(rows.source_rows.map((from) => data[from]));
  for (let seed = 0; seed < 8; seed++) {
    expect((await applyPerturbation({ type: 'reorder_columns' }, { data: { a: [1], b: [2] }, seed })).columns).toEqual([
      'b',
      'a',
    ]);
  }
});

test('a CSV round-trips unchanged except for the perturbation', async () => {
  const csv = 'zip,__proto__,income\n01234,1234567890123456789,100\n99999,7,NA\n';
  const query = encodeURIComponent(JSON.stringify([{ type: 'scale', columns: 'income', factor: 2 }]));
  const text = await postOk(`${PATH}?perturbations=${query}`, csv, { 'content-type': 'text/csv', accept: 'text/csv' });
  expect(text.replaceAll('\r', '')).toBe(csv.replace('100', '200'));
});

test('a perturbation and a metamorphic check detect a model that depends on row order', async () => {
  const { data: rows } = await applyPerturbation({ type: 'reorder_rows' });
  const check = (model) =>
    postOk('/v1/checks/metamorphic', {
      relation: 'equal',
      source: data.map(model),
      source_id: getColumn(data, 'id'),
      follow_up: rows.map(model),
      follow_up_id: getColumn(rows, 'id'),
    });
  expect([(await check(({ x }) => x)).passed, (await check(({ x }, i) => x + i)).passed]).toEqual([true, false]);
});

test('a perturbation with no effect gives a warning', async () => {
  const { warnings } = await postOk(PATH, {
    data,
    perturbations: [{ type: 'rename_labels', columns: 'colour', mapping: { Red: 'r' } }],
  });
  expect(warnings[0].code).toBe('nothing_changed');
});

test.each([
  [[{ type: 'noise', columns: 'size' }], 'unknown_column', 'perturbations[0].columns'],
  [[{ type: 'noise', columns: 'colour' }], 'not_a_number', 'colour'],
  [[{ type: 'noise', columns: 'x', sd: 1, relative_sd: 1 }], 'unused_parameter', 'relative_sd'],
  [[{ type: 'scale', columns: 'x', factor: 1e308 }], 'overflow', 'perturbations[0]'],
  [[{ type: 'shift', columns: 'x', amount: 1, rate: 0.5 }], 'unknown_parameter', 'perturbations[0].rate'],
  [
    [
      { type: 'reorder_rows', name: 'a' },
      { type: 'reorder_columns', name: 'a' },
    ],
    'duplicate_names',
    'perturbations[1].name',
  ],
])('%j is rejected', (perturbations, code, parameter) =>
  expectParameterError(PATH, { data, perturbations }, code, parameter),
);

test('oversized output is rejected before it is generated', () =>
  expectParameterError(
    PATH,
    { data: [...data, ...data], perturbations: Array(60).fill({ type: 'reorder_rows' }) },
    'output_too_large',
    'perturbations',
    413,
  ));
