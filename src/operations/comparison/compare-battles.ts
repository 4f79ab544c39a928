import * as v from 'valibot';
import { computeRatings } from '../../comparison/ratings/leaderboard.ts';
import { readBattles, winnerEncodings } from '../../comparison/ratings/read-battles.ts';
import { warnIfFewUnits } from '../../metric-engine/small-sample-warnings.ts';
import { buildLeaderboardHeadline } from '../../report/verdicts/leaderboard.ts';
import { joinWithWarnings } from '../../report/verdicts/verdict.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import { rankEntries } from '../schemas/comparison.ts';
import { resultLabel } from '../schemas/metrics.ts';

const number = v.number();

export default defineOperation({
  path: '/v1/compare/battles',
  summary: 'Rate models by their battles',
  description:
    'Fits Bradley-Terry ratings to pairwise preferences, such as those of an arena or a judge, with an interval for each rating and rank.',
  parameters: {
    data: s.data,
    a: s.defineOption(s.column, 'The first model of each battle. By default the column `a`, `model_a` or `left`.'),
    b: s.defineOption(s.column, 'The second model. By default the column `b`, `model_b` or `right`.'),
    winner: s.defineOption(s.column, "a or b, left or right, model_a or model_b, a model's name, or tie."),
    winner_is: s.defineOption(
      v.picklist(winnerEncodings),
      'What `winner` holds, if a model has the name of a position, such as `a` or `left`.',
    ),
    count: s.defineOption(s.column, 'The number of identical battles that each row represents.'),
    group: s.defineOption(s.key, 'Battles with the same group, such as a prompt or a voter, are not independent.'),
    missing: s.missing,
    confidence: s.confidence,
  },
  result: {
    summary: s.summary,
    n: number,
    n_groups: v.optional(number),
    n_dropped: s.excludedCount,
    confidence: s.verbatimNumber,
    ratings: s.defineRows({
      model: resultLabel,
      ...rankEntries,
      rating: s.statistic,
      lower: s.statistic,
      upper: s.statistic,
      strength: s.statistic,
      strength_lower: s.statistic,
      strength_upper: s.statistic,
      wins: number,
      ties: number,
      losses: number,
      reason: s.reason,
    }),
  },
  mainTable: ['ratings'],
  aggregates: ['summary', 'ratings'],
  example: {
    a: ['small', 'small', 'small', 'medium', 'medium', 'small', 'small'],
    b: ['medium', 'medium', 'medium', 'large', 'large', 'large', 'large'],
    winner: ['a', 'b', 'tie', 'a', 'b', 'a', 'b'],
    count: [30, 58, 12, 41, 59, 22, 78],
  },
  async run(parameters, context) {
    const { confidence } = parameters;
    const battles = await readBattles(parameters, await context.table(), context);
    const { names, design } = battles;
    const rowCost = design.rows * (design.group ? 100 + 4 * names.length : 10);
    context.budget.spend(20 * names.length ** 3 + rowCost, 'Omit the models with few battles.');
    warnIfFewUnits(design, context);
    const ratings = computeRatings(battles, confidence);
    const { headline, detail } = buildLeaderboardHeadline(ratings);
    return {
      summary: joinWithWarnings([`${headline}. ${detail}`], context.warnings.list()),
      n: ratings.reduce((total, { wins, ties }) => total + wins + ties / 2, 0),
      n_groups: design.group?.size,
      n_dropped: battles.nDropped,
      confidence,
      ratings,
    };
  },
});
