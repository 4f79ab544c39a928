import type { computeRatings } from '../../comparison/ratings/leaderboard.ts';
import { formatInteger, formatLabel } from '../../core/messages.ts';
import type { Reason } from '../../core/reason.ts';
import { formatAbbreviatedList, type ReportVerdict } from './verdict.ts';

type Rating = Pick<ReturnType<typeof computeRatings>[number], 'model' | 'rating'> & {
  rank_lower?: number | null;
  rank_upper?: number | null;
  reason: Reason | null;
};

const UNRATED: Record<string, string> = {
  never_lost: 'never lost',
  never_won: 'never won',
  never_lost_to_rated: 'never lost to a rated model',
  never_beat_rated: 'never beat a rated model',
  not_connected: 'never met the rest',
  too_few_rows: 'had too few battles',
};

export function buildLeaderboardHeadline(ratings: readonly Rating[]): ReportVerdict {
  const formatNames = (rows: readonly Rating[]) => formatAbbreviatedList(rows.map(({ model }) => formatLabel(model)));
  const [leader] = ratings;
  const contenders = ratings.filter(({ rank_lower }) => (rank_lower ?? 1) === 1);
  const unrated = Array.from(
    Map.groupBy(
      ratings.filter(({ rating }) => rating === null),
      ({ reason }) => UNRATED[String(reason)],
    ),
    ([reasonText, rows]) => `${formatNames(rows)} ${reasonText}, and so ${rows.length > 1 ? 'have' : 'has'} no rating.`,
  );
  const lead =
    leader.rating === null ? [] : [`${formatNames([leader])} has the highest rating, ${Math.round(leader.rating)}.`];
  if (leader.rank_upper === 1) {
    const headline = `${formatNames([leader])} is the best of ${formatInteger(ratings.length)} models`;
    return { tone: 'good', headline, detail: [...lead, ...unrated].join(' ') };
  }
  const open = contenders.length > 1 ? [`The best could be any of ${formatNames(contenders)}.`] : [];
  return { tone: 'unsure', headline: 'No model is clearly the best', detail: [...lead, ...open, ...unrated].join(' ') };
}
