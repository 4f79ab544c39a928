// Diagnostics of what the columns of one task mean: the order of a score, document ids and ratings.

import { formatList, quoteValue } from '../../core/messages.ts';
import { matchesName, UNRATED_NAMES } from '../../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../../core/problem.ts';
import type { Label } from '../../table/types.ts';
import type { Diagnostic, Specification } from '../diagnostic.ts';

export interface ScoreOrderProfile {
  /** Precedes the model's parameters in errors, as in `models[1].`. */
  prefix: string;
  /** The model's `score_order` was given. */
  isStated: boolean;
  /** Agreement of the scores with the truth, in standard errors above chance. */
  zScore: number;
  /** A column of integers whose name ends in "rank". */
  rankLikeColumn?: string;
}

export interface DocumentOverlapProfile {
  /** The parameter that holds the results. */
  parameter: string;
  /** `unjudged` was given. */
  isStated: boolean;
  judgedCount: number;
  retrievedCount: number;
  /** Ids from both tables, which have no id in common. */
  examples: [judged: string, retrieved: string];
}

/** A task sets the parts that it has. */
export interface TaskProfile {
  scoreOrders?: ScoreOrderProfile[];
  disjointDocuments?: DocumentOverlapProfile;
  /** The distinct ratings, where `classes` does not list them. */
  ratings?: Label[];
}

/** A score that is unrelated to the truth falls below this once in a hundred times. */
const MIN_Z_SCORE = -2.326;
/** With fewer documents, a retriever may well miss them all. */
const MIN_JUDGED_COUNT = 5;
const MIN_RETRIEVED_COUNT = 10;

function checkScoreOrder(_: Specification, { scoreOrders = [] }: TaskProfile) {
  const isReversed = ({ isStated, zScore, rankLikeColumn }: ScoreOrderProfile) =>
    !isStated && (zScore < MIN_Z_SCORE || (rankLikeColumn !== undefined && !(zScore > -MIN_Z_SCORE)));
  const model = scoreOrders.find(isReversed);
  if (!model) return undefined;
  // One shared parameter would reverse the other models too.
  const isShared = scoreOrders.every(isReversed);
  const parameter = isShared ? 'score_order' : `${model.prefix || `models[${scoreOrders.indexOf(model)}].`}score_order`;
  const cause =
    model.zScore < MIN_Z_SCORE
      ? `With higher scores first, \`${model.prefix}y_score\` does clearly worse than chance.`
      : `\`${model.prefix}y_score\` (column ${quoteValue(model.rankLikeColumn)}) may hold ranks.`;
  const detail = `${cause} Set \`${parameter}\` to "ascending" if lower scores come first, as with distances, ranks and predicted times, or to "descending" if higher scores do.${isShared ? '' : ' To give a model its own order, list `models` as objects.'}`;
  return createAmbiguityError('score_order_required', detail, { parameter }, ['ascending', 'descending']);
}

function checkDocumentOverlap(_: Specification, { disjointDocuments }: TaskProfile) {
  if (!disjointDocuments) return undefined;
  const { parameter, isStated, judgedCount, retrievedCount, examples } = disjointDocuments;
  if (isStated || judgedCount < MIN_JUDGED_COUNT || retrievedCount < MIN_RETRIEVED_COUNT) return undefined;
  const detail = `\`${parameter}\` has documents such as ${quoteValue(examples[1])}, and the judgments have documents such as ${quoteValue(examples[0])}. They have no id in common, so every metric would be 0. Use the same ids in both: for chunks, the id of the document at its best rank. If every result is a miss, set \`unjudged\` to "zero".`;
  return createValidationError('unmatched_ids', detail, { parameter });
}

/** Text among numbers; or, among words, punctuation alone or Python's None, which may also be a rating. */
function findPossibleMissingMarkers(ratings: readonly Label[]): Label[] {
  const texts = ratings.filter((rating) => !Number.isFinite(Number(rating)));
  if (texts.length < ratings.length && ratings.length > 2) return texts;
  const markers = texts.filter((text) => matchesName(text, UNRATED_NAMES) || !/[\p{L}\p{N}\p{So}]/u.test(String(text)));
  return ratings.length - markers.length >= 2 ? markers : [];
}

function checkRatings(_: Specification, { ratings = [] }: TaskProfile) {
  const candidates = findPossibleMissingMarkers(ratings);
  if (candidates.length === 0) return undefined;
  const hint =
    candidates.length === 1 ? `set \`ignore_label\` to ${quoteValue(candidates[0])}` : 'leave those values empty';
  const detail = `\`raters\` has ${formatList(candidates)} among the ratings ${formatList(ratings.filter((rating) => !candidates.includes(rating)))}. If that means "not rated", ${hint}. If it is a rating, list all the ratings in \`classes\`.`;
  return createAmbiguityError('ambiguous_labels', detail, { parameter: 'ignore_label' }, candidates);
}

export const TASK_DIAGNOSTICS: Diagnostic<Specification, TaskProfile>[] = [
  {
    code: 'score_order_required',
    appliesTo: ['predictions'],
    description:
      'In ranking or survival, the scores do worse than chance with higher ones first (p < 0.01), or they are integers in a column whose name ends in "rank" and do no better than chance. Set `score_order`.',
    check: checkScoreOrder,
  },
  {
    code: 'unmatched_ids',
    appliesTo: ['predictions'],
    description:
      'In ranking, 10 or more results and 5 or more judgments have no document id in common. Use the same ids, or set `unjudged`.',
    check: checkDocumentOverlap,
  },
  {
    code: 'ambiguous_labels',
    appliesTo: ['predictions'],
    description:
      'In agreement, numeric ratings include text, or words include punctuation alone or a known word such as "None". Set `ignore_label`, or list `classes`.',
    check: checkRatings,
  },
];
