/** Linear interpolation at a zero-based fractional rank. */
export function interpolateAtRank(getValue: (rank: number) => number, rank: number): number {
  const lowerRank = Math.floor(rank);
  const value = getValue(lowerRank);
  if (rank === lowerRank) return value;
  // Halved, so that the gap between two huge values cannot overflow.
  const halfStep = (rank - lowerRank) * (getValue(lowerRank + 1) / 2 - value / 2);
  return Number.isFinite(2 * halfStep) ? value + 2 * halfStep : value + halfStep + halfStep;
}

/** NumPy's default quantile of `n` values, however they are stored. */
export const computeQuantile = (getValue: (rank: number) => number, n: number, level: number) =>
  interpolateAtRank(getValue, level * (n - 1));
