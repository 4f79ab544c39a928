import { normal, studentT } from '../../math/distributions.ts';
import type { Alternative } from '../tests/alternative.ts';
import { computeBoundaries, type InterimLooks } from './group-sequential.ts';

/** Turns a t or z statistic into a p-value, and gives the critical value at which that p-value is alpha. */
export interface DecisionRule {
  alpha: number;
  alternative: Alternative;
  sequential: boolean;
  critical(df: number): number;
  pValue(statistic: number, df: number): number;
}

export const countTails = (alternative: Alternative) => (alternative === 'two-sided' ? 2 : 1);

/** How far a statistic lies in the direction that is being tested. */
export const orientStatistic = (alternative: Alternative, statistic: number) =>
  alternative === 'two-sided' ? Math.abs(statistic) : alternative === 'greater' ? statistic : -statistic;

function createFixedHorizonRule(alpha: number, alternative: Alternative): DecisionRule {
  const tailCount = countTails(alternative);
  const z = normal.upperQuantile(alpha / tailCount);
  return {
    alpha,
    alternative,
    sequential: false,
    critical: (df) => (df === Infinity ? z : studentT.upperQuantile(alpha / tailCount, df)),
    pValue: (statistic, df) => tailCount * studentT.sf(orientStatistic(alternative, statistic), df),
  };
}

/**
 * The asymptotic confidence sequence of Waudby-Smith et al., two-sided or one-sided, tuned to be narrowest
 * where `progress`, the fraction of the planned units that are in, is 1.
 */
function createConfidenceSequenceRule(
  alpha: number,
  alternative: Alternative,
  progress: number,
  tests: number,
): DecisionRule {
  const twoSided = alternative === 'two-sided';
  const logLevel = -2 * Math.log(twoSided ? alpha : 2 * alpha);
  const information = progress * (logLevel + Math.log1p(logLevel));
  const shrink = information / (2 * (1 + information));
  const mixture = Math.sqrt(1 + information);
  const level = alpha / tests;
  const boundary = Math.sqrt((twoSided ? Math.log(mixture / level) : Math.log1p(mixture / (2 * level))) / shrink);
  // The paper takes the variance as known. Widening by t over z covers the first looks, and vanishes with size.
  const fixed = createFixedHorizonRule(alpha, alternative);
  const widening = (df: number) => fixed.critical(df) / fixed.critical(Infinity);
  return {
    alpha: level,
    alternative,
    sequential: true,
    critical: (df) => boundary * widening(df),
    pValue(statistic, df) {
      const context = shrink * (Math.max(0, orientStatistic(alternative, statistic)) / widening(df)) ** 2;
      return Math.min(1, twoSided ? mixture * Math.exp(-context) : mixture / (2 * Math.expm1(context)));
    },
  };
}

/** The grid spacing, in fixed-sample critical z, of the significance levels at which boundaries are computed. */
const LEVEL_STEP = 0.25;
const MAX_LEVEL = 8;

/**
 * The rule for the latest planned look. Its repeated p-value is the alpha whose boundary the statistic reaches,
 * interpolated on a grid that includes `alpha`. A t statistic uses the boundary's nominal level (Jennison and Turnbull
 * 2000).
 */
function createGroupSequentialRule(alpha: number, alternative: Alternative, looks: InterimLooks): DecisionRule {
  const tailCount = countTails(alternative);
  const levelAt = (step: number) => normal.upperQuantile(alpha / tailCount) + step * LEVEL_STEP;
  const boundaryCache = new Map<number, number>();
  const boundaryAt = (step: number) => {
    const boundary =
      boundaryCache.get(step) ??
      computeBoundaries(looks, normal.sf(levelAt(step)), tailCount)[looks.fractions.length - 1];
    boundaryCache.set(step, boundary);
    return boundary;
  };
  return {
    alpha,
    alternative,
    sequential: true,
    critical: (df) => studentT.upperQuantile(normal.sf(boundaryAt(0)), df),
    pValue(statistic, df) {
      const z = normal.upperQuantile(studentT.sf(orientStatistic(alternative, statistic), df));
      let step = 0;
      while (z < boundaryAt(step) && levelAt(step - 1) > 0) step--;
      while (z > boundaryAt(step + 1) && levelAt(step) < MAX_LEVEL) step++;
      const fraction = (z - boundaryAt(step)) / (boundaryAt(step + 1) - boundaryAt(step));
      return Math.min(1, tailCount * normal.sf(levelAt(step + fraction)));
    },
  };
}

/** A fraction of the planned sample size for an anytime-valid test, or planned interim looks. */
export type StoppingPlan = number | InterimLooks;

/** A fixed-horizon rule unless `stopping` is given. `tests` applies a Bonferroni correction. */
export function createDecisionRule(
  alpha: number,
  alternative: Alternative,
  stopping?: StoppingPlan,
  tests = 1,
): DecisionRule {
  if (stopping === undefined) return createFixedHorizonRule(alpha / tests, alternative);
  if (typeof stopping === 'object') return createGroupSequentialRule(alpha / tests, alternative, stopping);
  return createConfidenceSequenceRule(alpha, alternative, stopping, tests);
}
