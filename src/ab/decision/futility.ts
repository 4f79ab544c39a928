// The futility analysis at an interim look.
import { computePredictivePower } from '../../statistics/sequential/group-sequential.ts';
import type { VariantComparer } from '../analysis/variant-comparer.ts';
import type { SequentialPlan } from '../specification/interim-analysis.ts';
import { type Decision, getGainSign } from './decisions.ts';

/** Stopping below this predictive power costs about one percentage point of power over five looks. */
const FUTILITY_THRESHOLD = 0.025;

/** The highest probability of a final significant gain, among the variants not yet rejected. */
function computeMaxPredictivePower(
  decisions: readonly Decision[],
  comparer: VariantComparer,
  sequential: SequentialPlan,
): number | undefined {
  const { n } = comparer;
  const final = comparer.getRule(sequential.plannedN, true, { ...sequential, looks: [...sequential.looks, n] });
  const probabilities = decisions.flatMap(({ primary, verdict }) => {
    if (!primary?.effect || verdict === 'do_not_ship') return [];
    const z = getGainSign(primary) * primary.effect.statistic;
    return computePredictivePower(z, n / sequential.plannedN, final.critical(Infinity));
  });
  return probabilities.length > 0 ? Math.max(...probabilities) : undefined;
}

/** The readout's fields for the current look. */
export function evaluateLook(best: Decision, decisions: readonly Decision[], comparer: VariantComparer) {
  const { n, settings } = comparer;
  const { sequential } = settings;
  if (!sequential) return {};
  const progress = n / sequential.plannedN;
  const look = { boundary: comparer.getRule(n, true).critical(Infinity), progress };
  if (!sequential.spending || best.verdict !== 'inconclusive' || progress >= 1) return look;
  const probability = computeMaxPredictivePower(decisions, comparer, sequential);
  if (probability === undefined) return look;
  if (!best.primary?.metric.better)
    return { ...look, predictive_power: null, futile: null, reason: 'unknown_direction' };
  return { ...look, predictive_power: probability, futile: probability < FUTILITY_THRESHOLD };
}
