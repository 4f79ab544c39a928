import type { Assumptions } from '../../core/assumptions.ts';
import { HIGHER_IS_BETTER_NAMES, matchesName } from '../../core/names/known-names.ts';
import type { ScoreColumn } from '../../table/columns/score-decoder.ts';

export const directions = ['higher', 'lower'] as const;
export type Direction = (typeof directions)[number];

/**
 * The direction of scores when the request has no `better`, or undefined if it is unknown. `names` are those of the
 * score columns; inline values have none, and are the API's own `scores`.
 */
export function inferScoreDirection(
  names: readonly string[],
  columns: readonly ScoreColumn[],
  assumed: Assumptions,
): Direction | undefined {
  // The models share one scale, so one model's grades give the direction of all.
  const isGraded = columns.some((column) => column.isGraded);
  if (!isGraded && !names.every((name) => matchesName(name, HIGHER_IS_BETTER_NAMES))) return undefined;
  const why = isGraded
    ? 'The scores are grades, such as pass and fail.'
    : names.length > 0
      ? 'The column of scores has a known name.'
      : 'Unnamed scores are better when higher.';
  assumed.add('better', 'higher', why);
  return 'higher';
}
