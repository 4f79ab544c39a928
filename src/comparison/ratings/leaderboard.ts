// A leaderboard: finite strengths, one-sided bounds for infinite ones, and rank intervals.

import { studentT } from '../../math/distributions.ts';
import { bisect } from '../../math/search.ts';
import { sum } from '../../math/vectors.ts';
import { computeHalfWidth } from '../../statistics/estimate.ts';
import { computeRankIntervals } from '../../statistics/multiplicity/rank-intervals.ts';
import { buildWinMatrix, computeWinProbability, findLargestComponent, fitStrengths } from './bradley-terry.ts';
import type { Battles } from './read-battles.ts';

const toRating = (strength: number | null) => (strength === null ? null : 1000 + (400 * strength) / Math.LN10);

/** Exceeds any strength that can be estimated from a finite number of battles. */
const MAX_STRENGTH = 1e4;

export function computeRatings(battles: Battles, confidence: number) {
  const winMatrix = buildWinMatrix(battles);
  const { points, ties } = winMatrix;
  const rated = findLargestComponent(winMatrix);
  const fit = rated.length > 1 ? fitStrengths(battles, winMatrix, rated) : undefined;
  const indices = battles.names.map((_, model) => rated.indexOf(model));
  const strengthAt = (index: number) => fit?.strength[index] ?? 0;

  /** A model outside the rated ones won all its battles with them (1), lost all (-1), or had none (0). */
  const getDominanceSign = (model: number) =>
    Math.sign(rated.reduce((all, other) => all + points[model][other] - points[other][model], 0));
  const signs = indices.map((index, model) => (index < 0 ? getDominanceSign(model) : 0));
  /**
   * The probability of winning (or losing) every battle at `strength`. It assumes independence, so it is 1 with
   * `group`.
   */
  const computeSweepProbability = (model: number, strength: number) =>
    rated.reduce((all, other, index) => {
      const probability = computeWinProbability(signs[model] * (strength - strengthAt(index)));
      return battles.design.group ? all : all * probability ** (points[model][other] + points[other][model]);
    }, 1);

  function computePairPValue(a: number, b: number): number | null {
    const [i, j] = [indices[a], indices[b]];
    if (i < 0 || j < 0) {
      const [unratedModel, index] = i < 0 ? [a, j] : [b, i];
      return index < 0 || signs[unratedModel] === 0
        ? null
        : Math.min(1, 2 * computeSweepProbability(unratedModel, strengthAt(index)));
    }
    if (!fit?.df) return null;
    const se = Math.sqrt(fit.covariance.get(i, i) + fit.covariance.get(j, j) - 2 * fit.covariance.get(i, j));
    return se > 0 ? 2 * studentT.sf(Math.abs(strengthAt(i) - strengthAt(j)) / se, fit.df) : null;
  }

  function estimateStrength(model: number) {
    const [index, sign] = [indices[model], signs[model]];
    if (fit && index >= 0) {
      const [value, se] = [strengthAt(index), Math.sqrt(fit.covariance.get(index, index))];
      const reason = fit.df === 0 ? 'too_few_groups' : se > 1e-12 ? null : 'no_variation';
      const margin = reason ? null : computeHalfWidth({ value, se, df: fit.df }, confidence);
      return { strength: value, lower: margin && value - margin, upper: margin && value + margin, reason } as const;
    }
    const [won, lost] = [sum(points[model]) > 0, points.some((other) => other[model] > 0)];
    const sweep = won ? 'never_lost' : 'never_won';
    const isDisconnected = fit ? sign === 0 : !won && !lost;
    const mixed = !fit ? 'too_few_rows' : sign > 0 ? 'never_lost_to_rated' : 'never_beat_rated';
    const reason = isDisconnected ? 'not_connected' : won && lost ? mixed : sweep;
    const fits = (strength: number) => 2 * computeSweepProbability(model, strength) >= 1 - confidence;
    const hasBound = fit && sign !== 0 && !battles.design.group;
    const bound = hasBound ? bisect(fits, sign * MAX_STRENGTH, -sign * MAX_STRENGTH) : null;
    return { strength: null, lower: sign > 0 ? bound : null, upper: sign < 0 ? bound : null, reason } as const;
  }

  const merits = indices.map((index, model) => (index < 0 ? signs[model] * MAX_STRENGTH || null : strengthAt(index)));
  const ranks = computeRankIntervals(merits, computePairPValue, confidence);
  const rows = battles.names.map((name, model) => {
    const { strength, lower, upper, reason } = estimateStrength(model);
    const tied = sum(ties[model]);
    const [wins, losses] = [sum(points[model]), points.reduce((all, other) => all + other[model], 0)];
    return {
      model: name,
      ...ranks[model],
      rating: toRating(strength),
      lower: toRating(lower),
      upper: toRating(upper),
      strength,
      strength_lower: lower,
      strength_upper: upper,
      wins: wins - tied / 2,
      ties: tied,
      losses: losses - tied / 2,
      reason,
    };
  });
  return rows.sort((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1));
}
