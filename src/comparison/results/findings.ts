// The data that a comparison's verdict is based on.
import type { Reason } from '../../core/reason.ts';
import { adjustPValues } from '../../statistics/multiplicity/corrections.ts';
import type { Label } from '../../table/types.ts';

export interface ComparisonRow {
  model: Label;
  baseline: Label;
  metric: string;
  diff: number | null;
  lower: number | null;
  upper: number | null;
  p_value: number | null;
  p_adjusted: number | null;
  significant: boolean;
  verdict: string;
  reason: Reason | null;
  pseudomedian?: number | null;
}

/** The fields of a result that determine its headline. */
export interface Findings {
  /** Runs saved in format 1 lack it. */
  primary?: string;
  confidence: number;
  comparisons: readonly ComparisonRow[];
  fold_comparisons?: readonly ComparisonRow[];
  slices?: readonly ComparisonRow[];
  /** The result of Friedman's test. If false, no pair is reported as different. */
  significant?: boolean;
  /** Null for scores of unknown direction. */
  better?: string | null;
}

/** The other metrics that still differ after Holm's correction over every comparison of every metric. */
export function findSecondaryDifferences(
  rows: readonly ComparisonRow[],
  primary: string,
  confidence: number,
): ComparisonRow[] {
  const adjusted = adjustPValues(
    rows.map(({ p_value }) => p_value),
    'holm',
  );
  return rows.filter((row, i) => row.metric !== primary && row.significant && (adjusted[i] ?? 1) < 1 - confidence);
}
