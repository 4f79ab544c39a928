// Models in rank order, with their confidence intervals and rank intervals.

import { formatLevel, formatRounded, type ValueWithBounds } from '../../../core/number-format.ts';
import type battles from '../../../operations/comparison/compare-battles.ts';
import { createForestPlot, type Mark } from '../../charts/forest-plot.ts';
import { buildLeaderboardHeadline } from '../../verdicts/leaderboard.ts';
import type { ReportView, ResultOf } from '../view.ts';

interface RankedModel extends ValueWithBounds {
  model: string | number;
  rank?: number | null;
  rank_lower?: number | null;
  rank_upper?: number | null;
  reason: string | null;
}

export const RANK_NOTE =
  'Beside each name are the ranks that it could have. Models whose ranks overlap may be tied, and grey ones cannot be first.';

export function buildLeaderboardMarks(rows: readonly RankedModel[]): Mark[] {
  return rows
    .toSorted((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1))
    .map(({ model, value, lower, upper, rank_lower: best, rank_upper: worst, reason }) => ({
      name: best ? `${model} (#${best}${worst === best ? '' : `–${worst}`})` : String(model),
      value,
      lower,
      upper,
      remark: reason,
      tone: worst === 1 ? 'good' : best && best > 1 ? 'muted' : undefined,
    }));
}

export const battlesView: ReportView<ResultOf<typeof battles>> = {
  verdict: ({ ratings }) => buildLeaderboardHeadline(ratings),
  buildSections({ ratings, confidence }) {
    const marks = buildLeaderboardMarks(ratings.map((row) => ({ ...row, value: row.rating })));
    const charts = [createForestPlot([{ marks, format: (rating) => formatRounded(rating, 0) }])];
    return [
      { title: `Leaderboard, with ${formatLevel(confidence)} intervals`, note: RANK_NOTE, tables: ['ratings'], charts },
    ];
  },
};
