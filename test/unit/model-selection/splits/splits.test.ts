import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import cases from '../../../reference/splits.json' with { type: 'json' };
import { post, postOk } from '../../../support/api.ts';

const SPELLINGS = { numbers: (c) => (c * 7) % 37, text: (c) => `g${(c * 7) % 37}`, reals: (c) => (c * c) / 4 };
const decodeLabels = ({ codes, names }) => Array.from(codes, (code) => SPELLINGS[names](Number.parseInt(code, 36)));
const listSubsets = ({ train, validation, test }) => (validation ? [train, validation, test] : [train, test]);
const createRange = (n) => Array.from({ length: n }, (_, row) => row);
const fetchSplits = async (request) => (await postOk('/v1/splits', request)).splits;

test.each([...Map.groupBy(cases, ({ kind }) => kind)])("%s gives scikit-learn's rows", async (_kind, kindCases) => {
  for (const { request, stratify, group, crc32: expected } of kindCases) {
    const data = stratify && Object.fromEntries(stratify.map((column, j) => [`s${j}`, decodeLabels(column)]));
    const splits = await fetchSplits({
      ...request,
      data,
      stratify: data && Object.keys(data),
      group: group && decodeLabels(group),
    });
    expect(crc32(JSON.stringify(splits.map(listSubsets))), JSON.stringify(request)).toBe(expected);
  }
});

/** Groups of uneven size; with `pure`, each has one class. */
function drawPopulation(seed, pure = seed % 2 === 0) {
  const random = new Random(seed);
  const group = createRange(300 + random.below(200)).map(() => Math.floor(150 * random.uniform() ** 1.3));
  const getClass = (draw) => (draw < 0.2 ? 'rare' : draw < 0.5 ? 'some' : 'most');
  const drawByGroup = createRange(150).map(() => random.uniform());
  return { group, stratify: group.map((id) => getClass(pure ? drawByGroup[id] : random.uniform())) };
}

describe.each([
  { split: 'kfold', n_splits: 4, n_repeats: 2 },
  { split: 'holdout', test_size: 0.3 },
  { split: 'holdout', test_size: 0.2, validation_size: 0.2 },
  { split: 'subsampling', n_splits: 3 },
])('$split', (options) => {
  test.each([[[]], [['stratify']], [['group']], [['stratify', 'group']]])(
    'partitions the rows and respects %j',
    async (roles) => {
      for (let seed = 0; seed < 10; seed++) {
        const columns = drawPopulation(seed);
        const { group, stratify } = columns;
        const n = group.length;
        const splits = await fetchSplits({
          ...options,
          n,
          seed,
          ...Object.fromEntries(roles.map((role) => [role, columns[role]])),
        });
        expect(new Set(splits.map(({ test }) => test.join())).size).toBe(splits.length);
        for (const subsets of splits.map(listSubsets)) {
          expect(
            subsets
              .flat()
              .sort((a, b) => a - b)
              .join(),
          ).toBe(createRange(n).join());
          expect(subsets.every((subset) => subset.every((row, i) => i === 0 || row > subset[i - 1]))).toBe(true);
          const groupCount = subsets.reduce((sum, subset) => sum + new Set(subset.map((row) => group[row])).size, 0);
          if (roles.includes('group')) expect(groupCount).toBe(new Set(group).size);
          for (const label of roles.includes('stratify') ? ['rare', 'some', 'most'] : []) {
            const fraction = stratify.filter((item) => item === label).length / n;
            const deviations = subsets.map((subset) =>
              Math.abs(subset.filter((row) => stratify[row] === label).length - fraction * subset.length),
            );
            expect(Math.max(...deviations)).toBeLessThan(roles.includes('group') ? 4 : 1.5);
          }
        }
        if (options.split !== 'kfold') continue;
        for (const folds of Map.groupBy(splits, ({ repeat }) => repeat).values()) {
          expect(
            folds
              .flatMap(({ test }) => test)
              .sort((a, b) => a - b)
              .join(),
          ).toBe(createRange(n).join());
        }
      }
    },
  );
});

describe('the bootstrap', () => {
  test('tests on exactly the rows that were not drawn, of which there is always one', async () => {
    for (const n of [2, 3, 50]) {
      for (const { train, test } of await fetchSplits({ n, split: 'bootstrap', n_splits: 30 })) {
        expect([train.length, test.length > 0]).toEqual([n, true]);
        expect(test).toEqual(createRange(n).filter((row) => !train.includes(row)));
      }
    }
  });

  test('draws whole groups, or within each stratum', async () => {
    const { group, stratify } = drawPopulation(1);
    for (const { train, test } of await fetchSplits({ group, split: 'bootstrap', n_splits: 3 })) {
      const drawn = new Set(train.map((row) => group[row]));
      expect(test).toEqual(createRange(group.length).filter((row) => !drawn.has(group[row])));
    }
    for (const { train } of await fetchSplits({ stratify, split: 'bootstrap', n_splits: 3 })) {
      expect(train.map((row) => stratify[row]).sort()).toEqual(stratify.toSorted());
    }
  });
});

test('row indices refer to the original table when rows are dropped', async () => {
  const csv = 'id,y\na,1\nb,\nc,0\nd,1\ne,NA\nf,0\n';
  const { body } = await post('/v1/splits?stratify=y&n_splits=2&missing=drop&shuffle=false', csv, {
    'content-type': 'text/csv',
  });
  expect(body).toMatchObject({ n: 4, n_dropped: 2, splits: [{ test: [0, 2] }, { test: [3, 5] }] });
});

test('a table alone gives the row count, and defaults are echoed', async () => {
  const response = await postOk('/v1/splits', { data: { x: createRange(11) }, include_train: false });
  expect(response).toMatchObject({
    n: 11,
    split: 'kfold',
    n_splits: 5,
    n_repeats: 1,
    shuffle: true,
    seed: 0,
    warnings: [],
  });
  expect(Object.keys(response.splits[0])).toEqual(['split', 'repeat', 'fold', 'n_train', 'n_test', 'test']);
});

test.each([
  [{ n: 3, split: 'resubstitution' }, 'resubstitution'],
  [{ stratify: [1, 1, 0, 0, 0, 0, 0, 0], n_splits: 3 }, 'class_missing_from_split'],
])('%j warns %s', async (request, code) => {
  expect((await postOk('/v1/splits', request)).warnings).toMatchObject([{ code }]);
});

const pairs = [0, 0, 1, 1, 2, 2];
test.each([
  [{}, 422, '`n`'],
  [{ n: 1 }, 422, '2 rows'],
  [{ n: 4 }, 422, 'n_splits'],
  [{ n: 9, n_splits: 1 }, 422, 'holdout'],
  [{ group: pairs }, 422, '3 groups'],
  [{ group: [1, 1], split: 'leave_one_out' }, 422, 'one group'],
  [{ n: 9, stratify: pairs }, 422, '6 rows'],
  [{ n: 9, test_size: 0.2 }, 422, 'holdout'],
  [{ n: 9, split: 'holdout', n_splits: 3 }, 422, 'subsampling'],
  [{ n: 9, split: 'holdout', test_size: 2.5 }, 422, 'whole number'],
  [{ n: 9, split: 'holdout', test_size: 9 }, 422, 'test_size'],
  [{ n: 9, split: 'holdout', test_size: 0.5, validation_size: 0.4 }, 422, 'validation_size'],
  [{ n: 9, n_repeats: 2, shuffle: false }, 422, 'n_repeats'],
  [{ n: 9, split: 'time_series', shuffle: true }, 422, 'shuffle'],
  [{ n: 9, split: 'time_series', gap: 4 }, 422, 'gap'],
  [{ group: pairs, split: 'time_series' }, 422, 'group'],
  [{ stratify: pairs, split: 'leave_one_out' }, 422, 'stratify'],
  [{ stratify: pairs, split: 'holdout', shuffle: false }, 422, 'shuffle'],
  [{ stratify: pairs, split: 'holdout', test_size: 2 }, 422, '3 strata'],
  [{ stratify: pairs, group: pairs, split: 'bootstrap' }, 422, 'not both'],
  [{ stratify: [0.1, 0.2, 0.3, 0.4], n_splits: 2 }, 422, 'n_bins'],
  [{ stratify: [0.1, 0.2, 0.3, 0.4], split: 'bootstrap' }, 422, 'n_bins'],
  [{ n: 9, n_bins: 3 }, 422, 'n_bins'],
  [{ n: 1e12 }, 413, '`n`'],
  [{ n: 5000, split: 'leave_one_out' }, 413, 'include_train'],
  [{ n: 2, split: 'bootstrap', n_splits: 1e9 }, 413, 'n_splits'],
])('%j is rejected with %i, naming %s', async (request, status, expectedText) => {
  const response = await post('/v1/splits', request);
  expect([response.status, response.body.detail]).toEqual([status, expect.stringContaining(expectedText)]);
});
