import { expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { argsort, rankDistinct } from '../../../src/math/sort.ts';

const shapes = {
  'both signs': (random) => random.normal() * 10 ** random.below(20),
  'heavy ties and both zeros': (random) => [-0, 0, 1, -1, 5e-324, -5e-324][random.below(6)],
  'neighbours far from zero': (random) => 1e9 + random.uniform(),
  'negative neighbours': (random) => -1 - random.below(1000) * Number.EPSILON,
  'every exponent': (random) => random.normal() * 2 ** (random.below(2090) - 1070),
  'clumps of near neighbours, and infinities': (random) =>
    [-Infinity, -3, -1e-300, 0.1, 2, Infinity][random.below(6)] *
    (1 + random.below(500) * 2 ** -(20 + random.below(33))),
};

test.each(Object.keys(shapes).flatMap((shape) => [0, 1, 95, 96, 3000].map((n) => [shape, n])))(
  'argsort is a stable sort of %s, %i values',
  (shape, n) => {
    const random = new Random(n);
    const values = Float64Array.from({ length: n }, () => shapes[shape](random));
    expect([...argsort(values)]).toEqual([...values.keys()].sort((a, b) => Math.sign(values[a] - values[b]) || a - b));
  },
);

test.each(Object.keys(shapes).flatMap((shape) => [50, 4000, 4200].map((distinct) => [shape, distinct])))(
  'many rows of %s, drawn from %i values, get their ranks',
  (shape, distinct) => {
    const random = new Random(distinct);
    const pool = Array.from({ length: distinct }, () => shapes[shape](random));
    const values = Float64Array.from({ length: 40_001 }, () => pool[random.below(distinct)]).subarray(1);
    const { codes, levels } = rankDistinct(values);
    expect([...levels].map((level) => level + 0)).toEqual([...new Set(values)].sort((a, b) => a - b));
    expect(values.findIndex((value, row) => levels[codes[row]] !== value)).toBe(-1);
  },
);
