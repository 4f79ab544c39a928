import { expect, test } from 'vitest';
import { renumberCodes } from '../../../src/math/codes.ts';
import { Random } from '../../../src/math/random.ts';

test.each([1, 2, 3, 64, 1000, 2 ** 30])('codes below %i are renumbered in order of first appearance', (size) => {
  const random = new Random(size);
  for (const rows of [0, 1, 2, 63, 64, 500]) {
    const codes = Array.from({ length: rows }, () => random.below(size));
    const distinct = [...new Set(codes)];
    const compact = renumberCodes(Int32Array.from(codes));
    expect([compact.size, [...compact.codes]]).toEqual([distinct.length, codes.map((code) => distinct.indexOf(code))]);
  }
});
