// The parameter `score_order`, which ranking and survival share.
import * as v from 'valibot';
import { registerBuffer } from '../core/resources/arena.ts';
import * as s from '../schema/primitives.ts';

const scoreOrders = v.picklist(['descending', 'ascending']);
export type ScoreOrder = v.InferOutput<typeof scoreOrders>;

export const defineScoreOrder = (description: string) => s.defineOption(scoreOrders, description);

/** Scores of which higher comes first. The input may be shared with other models, so it is not modified. */
export const orientScores = (scores: Float64Array, order?: ScoreOrder): Float64Array =>
  order === 'ascending' ? registerBuffer(scores.map((score) => 0 - score)) : scores;
