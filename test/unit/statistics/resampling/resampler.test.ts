import { describe, expect, test } from 'vitest';
import { binomial, chiSquare } from '../../../../src/math/distributions.ts';
import { Random } from '../../../../src/math/random.ts';
import { computeMeanAndSd, sum } from '../../../../src/math/vectors.ts';
import { createMultinomialSampler } from '../../../../src/statistics/resampling/multinomial.ts';
import { createResampler } from '../../../../src/statistics/resampling/resampler.ts';

const DRAWS = 20_000;

/** Returns the chi-square p-value of `draws` against Binomial(n, p), in about 20 bins. */
function testBinomialFit(draws, n, p) {
  const sd = Math.sqrt(n * p * (1 - p));
  const edges = [...new Set(Array.from({ length: 21 }, (_, i) => Math.floor(n * p + (sd * (i - 10)) / 4)))].filter(
    (k) => k >= 0 && k < n,
  );
  let statistic = 0;
  [...edges, n].forEach((edge, i) => {
    const from = edges[i - 1] ?? -1;
    const expected = draws.length * (binomial.cdf(edge, n, p) - binomial.cdf(from, n, p));
    statistic += (draws.filter((k) => k > from && k <= edge).length - expected) ** 2 / expected;
  });
  return chiSquare.sf(statistic, edges.length);
}

describe.each([
  ['five rows', [1, 1, 1, 1, 1]],
  ['single rows', Array(42).fill(1)],
  ['mixed sizes, some beyond the tables', [0, 1, 2, 7, 30, 128, 129, 500, ...Array(30).fill(3)]],
  ['few bins', [3, 40, 0, 900]],
  ['billions of rows', [2e9, 7e8, 12, 3e8, 5]],
  ['many large bins', Array.from({ length: 120 }, (_, i) => 1000 + 10 * i)],
  ['single rows in one of many strata', Array(7).fill(1), 1000],
  ['mixed sizes in one of many strata', [1, 0, 2, 9, 1, 1], 1000],
])('a multinomial draw of %s', (_, list, strata = 1) => {
  const sizes = Float64Array.from(list);
  const source = createMultinomialSampler(sizes, new Random(5), strata);
  const draws = Array.from({ length: DRAWS }, () => {
    const counts = new Float64Array(sizes.length);
    source(counts);
    return counts;
  });

  test('keeps the total', () => expect(draws.every((counts) => sum(counts) === sum(sizes))).toBe(true));

  test('gives each bin its binomial distribution', () => {
    for (const bin of [...sizes.keys()].filter((bin) => bin < 8 || bin === sizes.length - 1)) {
      const counts = Float64Array.from(draws, (item) => item[bin]);
      if (sizes[bin] === 0) expect(sum(counts)).toBe(0);
      else expect(testBinomialFit(counts, sum(sizes), sizes[bin] / sum(sizes)), `cell ${bin}`).toBeGreaterThan(1e-4);
    }
  });
});

const toCodedColumn = (codes) => ({ codes: Int32Array.from(codes), size: Math.max(...codes) + 1 });
const drawMany = (design, binSets, count = 2000) => {
  const source = createResampler(design, binSets, new Random(1));
  return Array.from({ length: count }, () => source.draw().map((weights) => weights.slice()));
};

test('the rows of a group are drawn together, and groups are equally likely regardless of size', () => {
  const draws = drawMany({ rows: 6, group: toCodedColumn([0, 0, 0, 0, 1, 2]) }, [{ size: 6 }]).map(
    ([weights]) => weights,
  );
  expect(draws.every((w) => w[0] === w[1] && w[1] === w[3] && w[0] + w[4] + w[5] === 3)).toBe(true);
  expect(computeMeanAndSd(Float64Array.from(draws, (w) => w[4]))[0]).toBeCloseTo(1, 1);
});

test('strata keep their sizes', () => {
  const draws = drawMany({ rows: 7, stratum: toCodedColumn([1, 0, 1, 0, 1, 1, 0]) }, [{ size: 7 }]).map(
    ([weights]) => weights,
  );
  expect(draws.every((w) => w[1] + w[3] + w[6] === 3 && sum(w) === 7)).toBe(true);
  expect(new Set(draws.map((w) => w[1])).size).toBe(4);
});

test('a weight scales its row and does not affect the sampling probability', () => {
  const design = { rows: 4, weight: Float64Array.of(10, 10, 0.5, 0.5), count: Float64Array.of(30, 20, 25, 25) };
  const draws = drawMany(design, [toCodedColumn([0, 0, 1, 1])]).map(([weights]) => weights);
  expect(draws.every((w) => Math.abs(w[0] / 10 + w[1] / 0.5 - 100) < 1e-9)).toBe(true);
  expect(computeMeanAndSd(Float64Array.from(draws, (w) => w[0] / 10))[1]).toBeCloseTo(5, 0);
});

test('two sets of bins get the same resampled rows', () => {
  const draws = drawMany(
    { rows: 6 },
    [toCodedColumn([0, 0, 1, 1, 2, 2]), toCodedColumn([0, 0, 0, 0, 1, 1]), { size: 6 }],
    200,
  );
  expect(draws.every(([a, b, rows]) => a[0] + a[1] === b[0] && a[2] === b[1] && rows[4] + rows[5] === a[2])).toBe(true);
});

test('each of many small strata keeps its size, and its rows count toward the cost', () => {
  const design = { rows: 500, stratum: toCodedColumn(Array.from({ length: 500 }, (_, row) => row % 100)) };
  for (const [weights] of drawMany(design, [{ size: 500 }], 20)) {
    expect(sum(weights.filter((_, row) => row % 100 === 7))).toBe(5);
  }
  expect(createResampler(design, [{ size: 500 }], new Random(1)).steps).toBeGreaterThan(10 * design.rows);
});
