// Turns what a classifier gave (labels, one score, or a score for each class) into a sample.

import { formatList } from '../../../core/messages.ts';
import { createAmbiguityError, createMissingParameterError, createValidationError } from '../../../core/problem.ts';
import { allocateFloat64, allocateInt32, registerBuffer, runInArena } from '../../../core/resources/arena.ts';
import type { ClassificationSample } from '../sample.ts';
import type { Classes } from './classes.ts';

const DEFAULT_THRESHOLD = 0.5;

function isWithinRange(values: Float64Array, low: number, high: number): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] < low || values[row] > high) return false;
  return true;
}

/** Allows for probabilities that were rounded to two decimals. */
function hasUnitRowSums(scores: readonly Float64Array[]): boolean {
  const totals = allocateFloat64(scores[0].length);
  for (const score of scores) for (let row = 0; row < totals.length; row++) totals[row] += score[row];
  const tolerance = Math.min(0.1, 0.0051 * scores.length);
  return isWithinRange(totals, 1 - tolerance, 1 + tolerance);
}

export const isProbabilityMatrix = (columns: readonly Float64Array[]) =>
  columns.length > 0 &&
  columns.every((column) => isWithinRange(column, 0, 1)) &&
  (columns.length === 1 || runInArena(() => hasUnitRowSums(columns)));

/** The first class with the highest score. */
export function findArgmaxClasses(scores: readonly Float64Array[]): Int32Array {
  const best = allocateInt32(scores[0].length);
  runInArena(() => {
    const highest = registerBuffer(scores[0].slice());
    for (let code = 1; code < scores.length; code++) {
      const score = scores[code];
      for (let row = 0; row < best.length; row++) {
        if (!(score[row] > highest[row])) continue;
        highest[row] = score[row];
        best[row] = code;
      }
    }
  });
  return best;
}

function applyThreshold(score: Float64Array, sent: number, positive: number): Int32Array {
  // A float32 0.7 is slightly below the float64 0.7, and numpy treats it as reaching the threshold.
  const threshold =
    Math.fround(sent) < sent && score.every((value) => value === Math.fround(value)) ? Math.fround(sent) : sent;
  const predicted = allocateInt32(score.length);
  for (let row = 0; row < score.length; row++) predicted[row] = +(score[row] < threshold) ^ positive;
  return predicted;
}

export interface ClassifierOutput {
  predicted?: Int32Array;
  /** None, one, or one for each class in order. */
  scores: Float64Array[];
  /** The class of a single score column, if known. */
  scored?: number;
  isConfidence?: boolean;
  threshold?: number;
  /** The prefix of this model's parameters in errors. */
  prefix: string;
}

/** The probability of class `code` of two, from that of the predicted class. */
const convertConfidence = (confidence: Float64Array, predicted: Int32Array, code: number) =>
  registerBuffer(confidence.map((value, row) => (predicted[row] === code ? value : 1 - value)));

/** Converts a confidence to class probabilities. With more than two classes they are undetermined, so it is dropped. */
function convertConfidenceOutput(output: ClassifierOutput, { labels, positive }: Classes): ClassifierOutput {
  const { predicted, scores, prefix } = output;
  const parameter = 'score_is_confidence';
  if (!predicted || scores.length !== 1) {
    const detail = `\`${parameter}\` needs \`${prefix}y_pred\` and one column of \`${prefix}y_score\`. Name both.`;
    throw createMissingParameterError(parameter, detail);
  }
  if (!isWithinRange(scores[0], 0, 1)) {
    throw createValidationError(
      'not_probabilities',
      `A confidence lies from 0 to 1, and \`${prefix}y_score\` does not.`,
      {
        parameter,
      },
    );
  }
  const codes = labels.length !== 2 ? [] : positive === undefined ? [0, 1] : [positive];
  return { ...output, scored: positive, scores: codes.map((code) => convertConfidence(scores[0], predicted, code)) };
}

function validateClassifierOutput(
  { predicted, scores: { length }, threshold, prefix }: ClassifierOutput,
  { labels, positive }: Classes,
) {
  if (length > 0 && length !== labels.length && (length > 1 || labels.length > 2)) {
    const confidence =
      length === 1 && predicted ? ' If it is the score of the predicted label, set `score_is_confidence`.' : '';
    const detail = `\`${prefix}y_score\` has ${length} ${length === 1 ? 'column' : 'columns'} for ${labels.length} classes. Send one for each class, and list \`classes\` if the labels lack some.${confidence}`;
    throw createValidationError('score_shape', detail, { parameter: `${prefix}y_score` });
  }
  const needsPositive = (length === 1 && !predicted) || (length > 0 && threshold !== undefined);
  if (labels.length <= 2 && positive === undefined && needsPositive) {
    const detail = `Say which class \`${prefix}y_score\` is the score of: set \`pos_label\` to one of ${formatList(labels)}.`;
    throw createAmbiguityError('pos_label_required', detail, { parameter: 'pos_label' }, labels);
  }
  if (threshold !== undefined && (predicted || length === 0 || positive === undefined)) {
    const detail = `\`${prefix}threshold\` turns the score of one of two classes into labels. Send it with \`y_score\` and without \`y_pred\`, or omit it.`;
    throw createValidationError('unused_parameter', detail, { parameter: `${prefix}threshold` });
  }
}

export function buildClassificationSample(
  truth: Int32Array,
  classes: Classes,
  sent: ClassifierOutput,
): { sample: ClassificationSample; threshold?: number } {
  const output = sent.isConfidence ? convertConfidenceOutput(sent, classes) : sent;
  validateClassifierOutput(output, classes);
  const { labels, positive, unordered } = classes;
  const columns = output.scores;
  const scores = columns.length > 1 ? columns : undefined;
  const probabilities = isProbabilityMatrix(columns);
  const scored = scores ? positive : output.scored;
  const classScore = scored === undefined ? undefined : columns[scores ? scored : 0];
  const threshold = output.threshold ?? (!output.predicted && !scores && probabilities ? DEFAULT_THRESHOLD : undefined);
  // The threshold is on the score as it was sent, so the labels do not depend on which class is positive.
  const predicted =
    classScore && threshold !== undefined
      ? applyThreshold(classScore, threshold, Number(scored))
      : (output.predicted ?? (scores && findArgmaxClasses(scores)));
  const score =
    classScore && scored !== positive ? registerBuffer(classScore.map((value) => +probabilities - value)) : classScore;
  return {
    sample: {
      task: 'classification',
      classes: labels.length,
      positive,
      unordered,
      truth,
      predicted,
      score,
      scores,
      probabilities,
    },
    threshold,
  };
}
