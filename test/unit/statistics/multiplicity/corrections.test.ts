import { expect, test } from 'vitest';
import { adjustPValues } from '../../../../src/statistics/multiplicity/corrections.ts';
import reference from '../../../reference/distributions.json';

test.each(Object.entries(reference.adjusted))('%s matches statsmodels, and nulls do not count', (name, expected) => {
  const adjusted = adjustPValues([null, ...reference.pValues, null], name);
  expect(adjusted).toEqual([null, ...expected.map((p) => expect.closeTo(p, 14)), null]);
});

test('the correction "none" returns the p-values unchanged', () => {
  expect(adjustPValues([0.04, null, 0.01], 'none')).toEqual([0.04, null, 0.01]);
});
