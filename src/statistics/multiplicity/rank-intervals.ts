import { adjustPValues } from './corrections.ts';

/**
 * Each model's rank, 1 for the highest value, and the ranks that it could truly have: it is behind every model that is
 * significantly higher and ahead of every one that is significantly lower, after Holm's correction over its own pairs.
 * These are the marginal confidence sets of Mogstad, Romano, Shaikh and Wilhelm (2023). A null value has no rank.
 */
export function computeRankIntervals(
  values: readonly (number | null)[],
  getPValue: (later: number, earlier: number) => number | null,
  confidence: number,
) {
  const pValues = values.map((_, a) => Array.from({ length: a }, (_, b) => getPValue(a, b)));
  return values.map((value, a) => {
    if (value === null) return { rank: null, rank_lower: null, rank_upper: null };
    const pairPValues = values.map((_, b) => (a === b ? null : pValues[Math.max(a, b)][Math.min(a, b)]));
    const adjusted = adjustPValues(pairPValues, 'holm');
    const signs = values.map((other) => Math.sign((other ?? value) - value));
    const countSignificant = (sign: number) =>
      signs.filter((each, b) => each === sign && (adjusted[b] ?? 1) < 1 - confidence).length;
    const rank = 1 + signs.filter((sign) => sign > 0).length;
    return { rank, rank_lower: 1 + countSignificant(1), rank_upper: values.length - countSignificant(-1) };
  });
}
