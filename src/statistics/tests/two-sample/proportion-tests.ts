import { binomial, normal } from '../../../math/distributions.ts';
import { countTails, type DecisionRule, orientStatistic } from '../../sequential/decision-rule.ts';
import type { Alternative } from '../alternative.ts';

export interface BinomialCounts {
  successes: number;
  n: number;
}

export const computeRate = ({ successes, n }: BinomialCounts) => successes / n;

/** The smallest count that the two-by-two table would have if the rates were equal. */
export function computeMinExpectedCount(a: BinomialCounts, b: BinomialCounts): number {
  const [successes, n] = [a.successes + b.successes, a.n + b.n];
  return (Math.min(successes, n - successes) * Math.min(a.n, b.n)) / n;
}

/**
 * With fewer units in total, the score test's type I error fluctuates up to 6.5%. From this size it is at most 5.6%.
 */
const MIN_UNITS_FOR_SCORE_TEST = 400;

/** Selects Fisher's test if an expected count is under 5 (Cochran's rule). `standard` disables the Storer-Kim test. */
export function selectProportionTest(a: BinomialCounts, b: BinomialCounts, standard = false) {
  if (computeMinExpectedCount(a, b) < 5) return 'fisher_exact';
  return a.n + b.n < MIN_UNITS_FOR_SCORE_TEST && !standard ? 'storer_kim' : 'score';
}

/** The pooled score statistic: the signed root of Pearson's chi-square. */
export function computeScoreStatistic(control: BinomialCounts, variant: BinomialCounts): number {
  const diff = computeRate(variant) - computeRate(control);
  const pooled = (control.successes + variant.successes) / (control.n + variant.n);
  return diff === 0 ? 0 : diff / Math.sqrt(pooled * (1 - pooled) * (1 / control.n + 1 / variant.n));
}

/**
 * Fisher's exact test; two-sided, it sums the tables that are no likelier than this one, as scipy does. It walks the
 * cell that is small, so it takes a few dozen steps however large the samples are.
 */
export function runFisherExactTest(control: BinomialCounts, variant: BinomialCounts, alternative: Alternative): number {
  const [successes, n] = [control.successes + variant.successes, control.n + variant.n];
  const small = variant.n <= control.n ? variant : control;
  const successIsRare = successes <= n - successes;
  const rare = successIsRare ? successes : n - successes;
  const observed = successIsRare ? small.successes : small.n - small.successes;
  const weights = [1];
  for (let k = 0; weights[k] > (k > observed ? 1e-17 * weights[observed] : 0); k++) {
    weights.push((weights[k] * (rare - k) * (small.n - k)) / ((k + 1) * (n - rare - small.n + k + 1)));
  }
  const upward = (alternative === 'greater') === ((small === variant) === successIsRare);
  const asLikely = (weights[observed] ?? 0) * (1 + 1e-9);
  let [extreme, total] = [0, 0];
  weights.forEach((weight, k) => {
    total += weight;
    if (alternative === 'two-sided' ? weight <= asLikely : upward ? k >= observed : k <= observed) extreme += weight;
  });
  return extreme / total;
}

/** Storer and Kim (1990): the probability of a score statistic at least this extreme under the pooled rate. */
function runStorerKimTest(control: BinomialCounts, variant: BinomialCounts, alternative: Alternative): number {
  const rate = (control.successes + variant.successes) / (control.n + variant.n);
  const [ofControl, ofVariant] = [control, variant].map(({ n }) =>
    Array.from({ length: n + 1 }, (_, successes) => binomial.pmf(successes, n, rate)),
  );
  const observed = orientStatistic(alternative, computeScoreStatistic(control, variant)) - 1e-9;
  // The statistic rises with the variant's successes, so the extreme tables lie in two tails. Each is summed from its end.
  const tail = (sign: 1 | -1) => {
    const inward = (probabilities: number[]) => (sign > 0 ? probabilities.toReversed() : probabilities);
    const at = ({ n }: BinomialCounts, step: number) => ({ n, successes: sign > 0 ? n - step : step });
    const probabilities = inward(ofVariant);
    let [taken, probability, total] = [0, 0, 0];
    inward(ofControl).forEach((weight, step) => {
      while (taken <= variant.n && sign * computeScoreStatistic(at(control, step), at(variant, taken)) >= observed)
        probability += probabilities[taken++];
      total += weight * probability;
    });
    return total;
  };
  const extreme = (alternative === 'less' ? 0 : tail(1)) + (alternative === 'greater' ? 0 : tail(-1));
  return Math.min(1, extreme);
}

/** The p-value and its equivalent z statistic. */
export function testProportions(
  control: BinomialCounts,
  variant: BinomialCounts,
  rule: DecisionRule,
  standard = false,
) {
  const [test, score] = [selectProportionTest(control, variant, standard), computeScoreStatistic(control, variant)];
  if (test === 'score') return { test, pValue: rule.pValue(score, Infinity), statistic: score };
  const { alternative } = rule;
  const exact = (test === 'fisher_exact' ? runFisherExactTest : runStorerKimTest)(control, variant, alternative);
  const size = normal.upperQuantile(Math.min(0.5, Math.max(1e-300, exact / countTails(alternative))));
  const statistic = alternative === 'less' || (alternative === 'two-sided' && score < 0) ? -size : size;
  return { test, pValue: rule.sequential ? rule.pValue(statistic, Infinity) : exact, statistic };
}
