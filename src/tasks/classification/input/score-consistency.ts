// Checks which class a single score column refers to, and whether scores and labels come from one model.

import { formatList, quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError, type Problem } from '../../../core/problem.ts';
import type { Label, Role } from '../../../table/types.ts';
import { findArgmaxClasses } from './classifier-output.ts';
import { findNegativeMention } from './headers.ts';

/** The subsample size of `estimateSubsampleAuc`. */
const MAX_ROWS_PER_CLASS = 400;

/** The AUC of `score` for class `code` on evenly spaced rows, with an upper bound on its standard error. */
function estimateSubsampleAuc(score: Float64Array, classes: Int32Array, code: number) {
  let inClass = 0;
  for (let row = 0; row < classes.length; row++) inClass += +(classes[row] === code);
  const strides = [classes.length - inClass, inClass].map((rows) => Math.ceil(rows / MAX_ROWS_PER_CLASS));
  const [kept, countdown]: [number[][], number[]] = [
    [[], []],
    [1, 1],
  ];
  for (let row = 0; row < classes.length; row++) {
    const membership = +(classes[row] === code);
    if (--countdown[membership] > 0) continue;
    countdown[membership] = strides[membership];
    kept[membership].push(score[row]);
  }
  let wins = 0;
  for (const positiveScore of kept[1])
    for (const negativeScore of kept[0])
      wins += positiveScore > negativeScore ? 1 : positiveScore === negativeScore ? 0.5 : 0;
  const auc = wins / (kept[0].length * kept[1].length);
  return { auc, error: Math.sqrt((auc * (1 - auc)) / Math.min(kept[0].length, kept[1].length)) };
}

function createScoreLabelError(cause: string, labels: readonly Label[], likely: number) {
  const choices = [labels[likely], labels[1 - likely]];
  const detail = `${cause} Set \`score_label\` to the class that it is the score of: one of ${formatList(choices)}.`;
  return createAmbiguityError('score_label_required', detail, { parameter: 'score_label' }, choices);
}

/**
 * Asks for `score_label` when the header mentions the negative class, unless the values show that the score is the
 * positive one's. Among compared models, `pred_0` may just be the first.
 */
export function assertPositiveHeader(
  { parameter, source }: Role,
  score: Float64Array,
  truth: Int32Array,
  { labels, positive }: { labels: readonly Label[]; positive: number },
  isOnlyModel: boolean,
): void {
  const negative = labels[1 - positive];
  const mention = typeof source === 'string' ? findNegativeMention(source, negative, labels[positive]) : undefined;
  if (!mention) return;
  const { auc, error } = estimateSubsampleAuc(score, truth, positive);
  const needsProof = mention === 'end' && (isOnlyModel || typeof negative === 'string');
  if (needsProof ? auc - 2 * error > 0.5 : !(auc < 0.5)) return;
  const cause = `The header of \`${parameter}\`, ${quoteValue(source)}, suggests the class ${quoteValue(negative)}, and the scores do not show that they are those of the positive class, ${quoteValue(labels[positive])}.`;
  throw createScoreLabelError(cause, labels, 1 - positive);
}

/** A model's score separates its own labels. Thresholds that vary by fold or site lower the AUC slightly below 1. */
const MIN_CONSISTENT_AUC = 0.95;

function createContradictionError(prefix: string, cause: string): Problem {
  const detail = `\`${prefix}y_pred\` does not follow from \`${prefix}y_score\`: ${cause}. If the score is that of the predicted label, set \`score_is_confidence\` to true. If they are two models', name only one. To take them as they are, set it to false.`;
  return createAmbiguityError('scores_contradict_labels', detail, { parameter: 'score_is_confidence' }, [true, false]);
}

/** An error if the labels clearly contradict the score of class `code`. */
export function findBinaryConflict(
  score: Float64Array,
  predicted: Int32Array,
  code: number,
  labels: readonly Label[],
  prefix: string,
): Problem | undefined {
  const [lowest, highest] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  for (let row = 0; row < score.length; row++) {
    const membership = +(predicted[row] === code);
    if (score[row] < lowest[membership]) lowest[membership] = score[row];
    if (score[row] > highest[membership]) highest[membership] = score[row];
  }
  const isSeparated = highest[0] <= lowest[1];
  const isConfident = Math.min(...lowest) >= 0.5 && Math.max(...highest) <= 1 && highest[0] > 0.5;
  if (isConfident && (!isSeparated || lowest[1] === Infinity)) {
    return createContradictionError(prefix, 'no score is under 0.5, whichever class is predicted');
  }
  if (isSeparated) return undefined;
  if (highest[1] <= lowest[0]) {
    const cause = `\`${prefix}y_score\` is low wherever \`${prefix}y_pred\` is ${quoteValue(labels[code])}.`;
    return createScoreLabelError(cause, labels, 1 - code);
  }
  const { auc, error } = estimateSubsampleAuc(score, predicted, code);
  return auc + 2 * error < MIN_CONSISTENT_AUC
    ? createContradictionError(prefix, 'no threshold comes near to giving these labels')
    : undefined;
}

/** Costs or priors can make some labels differ from the argmax, but not 25% of them. */
export function findMulticlassConflict(scores: readonly Float64Array[], predicted: Int32Array, prefix: string) {
  const best = findArgmaxClasses(scores);
  let others = 0;
  for (let row = 0; row < best.length; row++) others += +(scores[predicted[row]][row] < scores[best[row]][row]);
  if (others - 2 * Math.sqrt(others) <= best.length / 4) return undefined;
  return createContradictionError(prefix, `in ${others} of ${best.length} rows another class has a higher score`);
}
