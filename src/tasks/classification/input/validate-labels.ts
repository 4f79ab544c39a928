// Rejects labels that are probably not classes. Listing `classes` disables these checks.

import { formatList, quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError, createValidationError, type ErrorLocation } from '../../../core/problem.ts';
import { buildContingencyTable, countCodes } from '../../../math/codes.ts';
import { compareLabels, isMissingMarker, normalizeSpelling } from '../../../table/labels.ts';
import type { Label, LabelColumn } from '../../../table/types.ts';

/** A label column with its error location. */
export interface LocatedLabels {
  column: LabelColumn;
  locate(row?: number): ErrorLocation;
}

/** The label that PyTorch and Hugging Face use for rows that are not scored. */
const IGNORE_INDEX = -100;
const MIN_RENAMED_ROWS = 10;

const isFraction = (label: Label) => typeof label === 'number' && !Number.isInteger(label);
const isNumeric = (labels: readonly Label[]) => labels.every((label) => typeof label === 'number');
const locateInColumn = ({ column, locate }: LocatedLabels, label: Label) =>
  column.levels.includes(label) ? locate(column.codes.indexOf(column.levels.indexOf(label))) : locate();

function createContinuousLabelsError(source: LocatedLabels, fraction: Label) {
  const { parameter } = source.locate();
  const hint =
    parameter === 'y_true'
      ? 'Use `task: "regression"` for quantities; scores belong in `y_score`'
      : 'Send scores as `y_score`, or use `task: "regression"` for quantities';
  const detail = `\`${parameter}\` holds ${fraction}, which is not a class. ${hint}. If it is a class, list \`classes\`.`;
  return createValidationError('continuous_labels', detail, locateInColumn(source, fraction));
}

const MAX_FRACTIONAL_CLASSES = 20;

/**
 * Refuses fractions in the truth, unless `predictions` have fractions too. For a model that is yet to be trained,
 * `predictions` is undefined, and fractions are classes if they are few and repeat.
 */
export function assertDiscreteTruth(truth: LocatedLabels, predictions?: readonly LocatedLabels[]): void {
  const { levels, codes } = truth.column;
  const fraction = levels.find(isFraction);
  if (fraction === undefined || levels.length <= 2) return;
  const areClasses = predictions
    ? predictions.some(({ column }) => column.levels.some(isFraction))
    : levels.length <= Math.min(MAX_FRACTIONAL_CLASSES, codes.length / 2);
  if (!areClasses) throw createContinuousLabelsError(truth, fraction);
}

/** The location of a label in the first of `columns` that holds it. */
export const locateLabel = (columns: readonly LocatedLabels[], label: Label) =>
  locateInColumn(columns.find(({ column }) => column.levels.includes(label)) ?? columns[0], label);

/** Rejects padding, missing-value markers, and several labels in one value. */
export function rejectNonClassLabels(truth: LocatedLabels): void {
  const { levels } = truth.column;
  const marker = levels.find((label) => label === IGNORE_INDEX || isMissingMarker(String(label)));
  if (marker !== undefined) {
    const detail = `\`y_true\` holds ${quoteValue(marker)}, which usually marks a row without a label. Set \`ignore_label\` to ${quoteValue(marker)} to leave those rows out, or list \`classes\` if it is one.`;
    throw createAmbiguityError(
      'ambiguous_labels',
      detail,
      { ...locateInColumn(truth, marker), parameter: 'ignore_label' },
      [marker],
    );
  }
  const known = new Set(levels.map(String));
  const joined = levels.find((label) => {
    const parts = String(label).split(/\s*[,;|]\s*/);
    return parts.length > 1 && parts.every((part) => known.has(part));
  });
  if (joined === undefined) return;
  const detail = `\`y_true\` holds ${quoteValue(joined)}, which is several labels. Use \`task: "multilabel"\`, or list \`classes\` if it is one class.`;
  throw createValidationError('ambiguous_labels', detail, locateInColumn(truth, joined));
}

/** Whether most rows of some class that is never predicted get one label that is never true. */
function isRenamed(
  { column: truth }: LocatedLabels,
  { column }: LocatedLabels,
  unknownLabels: ReadonlySet<Label>,
): boolean {
  const [actual, predicted] = [truth, column].map(({ codes, levels }) => ({ codes, size: levels.length }));
  const [sizes, table, predictedLabels] = [
    countCodes(actual),
    buildContingencyTable(actual, predicted),
    new Set(column.levels),
  ];
  return countCodes(table).some(
    (rows, bin) =>
      rows >= MIN_RENAMED_ROWS &&
      2 * rows > sizes[table.first[bin]] &&
      unknownLabels.has(column.levels[table.second[bin]]) &&
      !predictedLabels.has(truth.levels[table.first[bin]]),
  );
}

/**
 * Whether the predicted levels equal the true levels plus a constant, and removing it matches significantly more rows.
 */
function isShifted({ column: truth }: LocatedLabels, { column: { levels, codes } }: LocatedLabels): boolean {
  const shifts = levels.map((label, code) => Number(label) - Number(truth.levels[code]));
  if (levels.length < 2 || !shifts.every((shift) => shift === shifts[0])) return false;
  let [shiftedMatches, directMatches] = [0, 0];
  for (let row = 0; row < codes.length; row++) {
    shiftedMatches += +(codes[row] === truth.codes[row]);
    directMatches += +(levels[codes[row]] === truth.levels[truth.codes[row]]);
  }
  return shiftedMatches - directMatches > 4 * Math.sqrt(directMatches);
}

/** Rejects predictions with another class encoding: 0/1 for -1/1, zero-based for one-based, "pos" for "positive". */
export function assertComparableLabels(truth: LocatedLabels, prediction: LocatedLabels): void {
  const [truths, { levels }] = [truth.column.levels, prediction.column];
  const known = new Set(truths);
  const unknownLabels = levels.filter((label) => !known.has(label));
  if (unknownLabels.length === 0) return;
  const fraction = unknownLabels.find(isFraction);
  if (fraction !== undefined) throw createContinuousLabelsError(prediction, fraction);
  const sharesNone =
    unknownLabels.length === levels.length &&
    (truths.length + levels.length > 2 || isNumeric(truths) !== isNumeric(levels));
  const isRecoded = truths.length === levels.length && (levels.length === 2 || isShifted(truth, prediction));
  const hasSpellingVariants =
    new Set([...truths, ...unknownLabels].map(normalizeSpelling)).size < truths.length + unknownLabels.length;
  if (hasSpellingVariants || !(sharesNone || isRecoded || isRenamed(truth, prediction, new Set(unknownLabels)))) return;
  const all = [...truths, ...unknownLabels].sort(compareLabels);
  const detail = `\`${prediction.locate().parameter}\` holds ${formatList(unknownLabels)}, and \`y_true\` only ${formatList(truths)}. Spell the classes the same way in both, or list all of them in \`classes\` if they really differ.`;
  throw createAmbiguityError(
    'label_mismatch',
    detail,
    { ...locateInColumn(prediction, unknownLabels[0]), parameter: 'classes' },
    [all],
  );
}
