import { expect, test } from 'vitest';
import { normal } from '../../../../src/math/distributions.ts';
import { createDecisionRule } from '../../../../src/statistics/sequential/decision-rule.ts';
import {
  computeBoundaries,
  computeCrossingProbabilities,
} from '../../../../src/statistics/sequential/group-sequential.ts';
import reference from '../../../reference/sequential.json';
import { expectClose } from '../../../support/expect-close.ts';

const sumProbabilities = (probabilities) => probabilities.reduce((a, b) => a + b);

test.each(reference.designs)("$spending at $fractions, $sides-sided $alpha, is rpact's", (design) => {
  const { alpha, sides, fractions, inflation } = design;
  const boundaries = computeBoundaries(design, alpha / sides, sides);
  expectClose(boundaries, design.boundaries, 4e-4);
  const drift = (normal.upperQuantile(alpha / sides) + normal.quantile(0.8)) * Math.sqrt(inflation);
  expectClose(sumProbabilities(computeCrossingProbabilities(fractions, boundaries, sides, drift)), 0.8, 3e-3);
});

test.each(reference.repeated)('the p-value of z = $z under $spending is the alpha whose boundary equals z', (item) => {
  const rule = createDecisionRule(0.05, 'two-sided', { spending: item.spending, fractions: [0.2, 0.4, 0.6] });
  expectClose(rule.pValue(-item.z, Infinity), item.p, 3e-3);
});

test.each([
  ['a hundred looks', Array.from({ length: 100 }, (_, i) => (i + 1) / 100)],
  ['a first look with almost no information', [1e-6, 0.5, 1]],
  ['looks close together', [0.5, 0.5001, 0.9999, 1]],
  ['a last look past the plan', [0.5, 1.4]],
])('the design spends exactly alpha: %s', (_, fractions) => {
  for (const spending of ['obrien_fleming', 'pocock']) {
    const boundaries = computeBoundaries({ spending, fractions }, 0.025, 2);
    expectClose(sumProbabilities(computeCrossingProbabilities(fractions, boundaries, 2, 0)), 0.025, 1e-4);
  }
});

test.each([1e-6, 0.002, 0.3, 1])(
  'at information fraction %s the p-value decreases in t and crosses alpha at the boundary',
  (t) => {
    for (const alternative of ['two-sided', 'greater']) {
      const rule = createDecisionRule(0.05, alternative, { spending: 'obrien_fleming', fractions: [t / 2, t] });
      const critical = rule.critical(500);
      const pValues = [0, 0.5, 0.999, 1.001, 3, 1e6].map((multiplier) => rule.pValue(multiplier * critical, 500));
      expect(pValues).toEqual(pValues.toSorted((a, b) => b - a));
      expect(pValues.map((p) => [p < 0.05, p >= 0 && p <= 1])).toEqual(pValues.map((_, i) => [i > 2, true]));
    }
  },
);
