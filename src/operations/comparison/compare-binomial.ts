import * as v from 'valibot';
import { createInvalidParameterError } from '../../core/problem.ts';
import * as s from '../../schema/primitives.ts';
import { alternatives } from '../../statistics/tests/alternative.ts';
import { runBinomialTest } from '../../statistics/tests/binomial.ts';
import { defineOperation } from '../runtime/operation.ts';

const alternative = v.picklist(alternatives);
const number = v.number();

export default defineOperation({
  path: '/v1/compare/binomial',
  summary: 'Exact test of a rate',
  description:
    "Tests an error rate, or any other proportion, against a specified value. Gives Clopper and Pearson's exact interval and the counts at which the test rejects.",
  parameters: {
    successes: s.withDescription(s.defineInteger(0), 'How many of the trials had the outcome, such as an error.'),
    n: s.withDescription(v.pipe(s.defineInteger(1), v.maxValue(1e12)), 'The number of independent trials.'),
    p: s.defineSetting(s.probability, 0.5, 'The rate to test against.'),
    alternative: s.defineSetting(
      alternative,
      'two-sided',
      'The alternative hypothesis for the true rate, relative to `p`.',
    ),
    confidence: s.confidence,
  },
  result: {
    successes: number,
    n: number,
    p: number,
    alternative,
    confidence: s.verbatimNumber,
    estimate: number,
    lower: number,
    upper: number,
    p_value: number,
    significant: v.boolean(),
    critical_region: s.defineRows({ from: number, to: number, probability: number }),
  },
  aggregates: ['critical_region'],
  example: { successes: 21, n: 100, p: 0.3, alternative: 'less' },
  run({ successes, n, p, alternative, confidence }, { warnings }) {
    if (successes > n) {
      const detail = `\`successes\` is ${successes}, more than the ${n} trials of \`n\`. Check that they are not swapped.`;
      throw createInvalidParameterError('successes', detail);
    }
    const { pValue, criticalRegion, ...tested } = runBinomialTest(successes, n, p, alternative, confidence);
    if (tested.significant === (tested.lower <= p && p <= tested.upper)) {
      const message =
        'The evidence is borderline: the interval splits alpha evenly between the tails and the test does not, so they disagree about `p`.';
      warnings.add('interval_disagrees', message);
    }
    const echo = { successes, n, p, alternative, confidence };
    return { ...echo, estimate: successes / n, p_value: pValue, ...tested, critical_region: criticalRegion };
  },
});
