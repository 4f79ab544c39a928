// Each variant's probability of being best on the primary metric, and its Thompson sampling weight.
import { toFiniteOrNull } from '../../core/reason.ts';
import type { Decision } from '../decision/decisions.ts';
import type { Experiment } from '../experiment.ts';
import { type ArmPosterior, computeMaximumProbabilities } from './posterior.ts';
import type { VariantComparer } from './variant-comparer.ts';

const negatePosterior = ({ mean, sd, cdf }: ArmPosterior): ArmPosterior => ({
  mean: -mean,
  sd,
  cdf: (value) => 1 - cdf(-value),
});

/** `decisions` are those of the variants after the control. */
export function rankArms({ metrics, overall }: Experiment, decisions: readonly Decision[], comparer: VariantComparer) {
  const m = metrics.findIndex(({ primary }) => primary);
  if (m < 0) return undefined;
  const { labels } = comparer;
  const indices = [...labels.keys()];
  const pooled = comparer.getPooledEstimator(overall, m);
  const nonEmpty = indices.filter((index) => pooled.arms[index]?.n > 0);
  const estimator = overall.strata ? comparer.createStratified(overall, m, nonEmpty).estimator : pooled;
  const { better } = metrics[m];
  const isEstimable =
    nonEmpty.length > 1 &&
    nonEmpty.every((index) => Number.isFinite(estimator.arms[index].value + estimator.arms[index].se));

  const computeBestProbabilities = (subset: number[]): Map<number, number | null> => {
    if (!isEstimable || !better) return new Map();
    // Two variants use the posterior of their comparison, which accounts for skewness and small samples.
    const pair = subset.length === 2 && subset[0] === 0 ? decisions[subset[1] - 1].primary?.row.prob_better : undefined;
    const posteriors = subset.map((index) => estimator.getPosterior(index));
    const probabilities =
      typeof pair === 'number'
        ? [1 - pair, pair]
        : computeMaximumProbabilities(better === 'higher' ? posteriors : posteriors.map(negatePosterior));
    return new Map(
      indices.map((index) => [
        index,
        subset.includes(index) ? toFiniteOrNull(probabilities[subset.indexOf(index)]) : 0,
      ]),
    );
  };
  const withinGuardrails = nonEmpty.filter((index) => !decisions[index - 1]?.breaches);
  const best = computeBestProbabilities(nonEmpty);
  const weights = withinGuardrails.length < nonEmpty.length ? computeBestProbabilities(withinGuardrails) : best;
  return labels.map((variant, index) => ({
    variant,
    n: estimator.arms[index]?.n ?? 0,
    mean: toFiniteOrNull(estimator.arms[index]?.value),
    prob_best: best.get(index) ?? null,
    weight: weights.get(index) ?? null,
    reason: !isEstimable ? ('too_few_units' as const) : better ? null : ('unknown_direction' as const),
  }));
}
