export const corrections = ['holm', 'bonferroni', 'bh', 'none'] as const;
export type Correction = (typeof corrections)[number];

/**
 * Adjusts a family of p-values for multiple testing, as statsmodels' `multipletests` does. Holm and Bonferroni control
 * the family-wise error rate; Benjamini-Hochberg (`bh`) controls the false discovery rate. Null p-values stay null and
 * do not count towards the family size.
 */
export function adjustPValues(pValues: readonly number[], correction: Correction): number[];
export function adjustPValues(pValues: readonly (number | null)[], correction: Correction): (number | null)[];
export function adjustPValues(pValues: readonly (number | null)[], correction: Correction): (number | null)[] {
  const adjusted = [...pValues];
  if (correction === 'none') return adjusted;
  const ascending = pValues.flatMap((p, index) => (p === null ? [] : [{ p, index }])).sort((a, b) => a.p - b.p);
  const size = ascending.length;

  if (correction === 'bh') {
    let lowest = 1;
    for (let rank = size; rank >= 1; rank--) {
      const { p, index } = ascending[rank - 1];
      lowest = Math.min(lowest, p * (size / rank));
      adjusted[index] = lowest;
    }
    return adjusted;
  }
  let highest = 0;
  ascending.forEach(({ p, index }, smaller) => {
    highest = Math.max(highest, p * (correction === 'holm' ? size - smaller : size));
    adjusted[index] = Math.min(1, highest);
  });
  return adjusted;
}
