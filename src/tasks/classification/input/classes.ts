// Resolves the classes, their order and the positive class.

import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { createValidationError } from '../../../core/problem.ts';
import { createLimitError } from '../../../core/resources/limits.ts';
import { gatherRows } from '../../../math/arrays.ts';
import { assertConsistentSpelling, compareLabels, toLabel } from '../../../table/labels.ts';
import type { RowLocator } from '../../../table/roles.ts';
import type { Label, LabelColumn, Role } from '../../../table/types.ts';
import { assertComparableLabels, type LocatedLabels, locateLabel } from './validate-labels.ts';

type RawLabel = string | number | boolean;

export interface ClassChoice {
  classes?: readonly RawLabel[];
  pos_label?: RawLabel;
}

export interface Classes {
  labels: Label[];
  /** The code of the positive class, where there are two and it is known. */
  positive?: number;
  /** Whether the order is only alphabetical. */
  unordered: boolean;
}

export const getPositiveLabel = (classes?: Classes) =>
  classes?.positive === undefined ? undefined : classes.labels[classes.positive];

export const attachLocation = (column: LabelColumn, role: Role | undefined, locate: RowLocator): LocatedLabels => ({
  column,
  locate: (row) => locate(role, row),
});

function validateListedClasses(classes: readonly RawLabel[], columns: readonly LocatedLabels[]): Label[] {
  const labels = classes.map(toLabel);
  const known = new Set(labels);
  if (known.size < labels.length) {
    throw createValidationError('invalid_parameter', '`classes` lists a class twice. List each once.', {
      parameter: 'classes',
    });
  }
  for (const { column, locate } of columns) {
    const code = column.levels.findIndex((label) => !known.has(label));
    if (code < 0) continue;
    const detail = `\`${locate().parameter}\` holds ${quoteValue(column.levels[code])}, which \`classes\` does not list. Add it, or correct the row.`;
    throw createValidationError('unknown_label', detail, locate(column.codes.indexOf(code)));
  }
  return labels;
}

/** Adds the implied second class to a single-class sample. */
function addComplementClass([only]: Label[], positive?: Label): Label[] {
  if (positive !== undefined && positive !== only) return [only, positive];
  if (only === 0 || only === -1) return [only, 1];
  if (only === 1) return [0, 1];
  return positive === undefined ? [only] : [only, `not ${only}`];
}

export function findClassCode(parameter: string, label: RawLabel, labels: readonly Label[]): number {
  const code = labels.indexOf(toLabel(label));
  if (code >= 0) return code;
  const detail = `\`${parameter}\` is ${quoteValue(toLabel(label))}, but the classes are ${formatList(labels)}. Name one of them.`;
  throw createValidationError('unknown_label', detail, { parameter });
}

/** `named` are further classes, known from the headers of score columns. */
export function resolveClasses(
  choice: ClassChoice,
  truth: LocatedLabels,
  { assumed, limits }: Context,
  predictions: readonly LocatedLabels[] = [],
  named: readonly Label[] = [],
): Classes {
  const columns = [truth, ...predictions];
  const requestedPositive = choice.pos_label === undefined ? undefined : toLabel(choice.pos_label);
  if (!choice.classes) for (const prediction of predictions) assertComparableLabels(truth, prediction);
  let labels = choice.classes
    ? validateListedClasses(choice.classes, columns)
    : [...new Set([...columns.flatMap(({ column }) => column.levels), ...named])];
  if (labels.length > limits.classes.max) {
    const { column, locate } = columns.reduce((a, b) => (b.column.levels.length > a.column.levels.length ? b : a));
    const hint = `That column has ${column.levels.length} distinct labels. For quantities use \`task: "regression"\`.`;
    throw createLimitError('classes', labels.length, limits.classes.max, { ...locate(), hint });
  }
  if (labels.length === 1) labels = addComplementClass(labels, requestedPositive);
  if (!choice.classes) {
    assertConsistentSpelling(labels, (label) => locateLabel(columns, label));
    labels.sort(compareLabels);
    assumed.add('classes', labels, 'The labels, sorted.');
  }
  const unordered = !choice.classes && labels.length > 2 && labels.some((label) => Number.isNaN(Number(label)));

  if (requestedPositive === undefined) {
    if (labels.length > 2 || !labels.includes(1) || !(labels.includes(0) || labels.includes(-1)))
      return { labels, unordered };
    assumed.add('pos_label', 1, `The classes are ${formatList(labels)}.`);
    return { labels, unordered, positive: labels.indexOf(1) };
  }
  const positive = findClassCode('pos_label', requestedPositive, labels);
  if (labels.length > 2) {
    const detail = `\`pos_label\` is for two classes, and there are ${labels.length}: ${formatList(labels)}. Omit it; \`per_class\` scores each against the rest.`;
    throw createValidationError('binary_metric', detail, { parameter: 'pos_label' });
  }
  return { labels, unordered, positive };
}

/** A column's codes in the order of the classes. They are the column's own array when the orders agree. */
export function encodeClasses({ codes, levels }: LabelColumn, { labels }: Classes): Int32Array {
  const codeByLabel = new Map(labels.map((label, code) => [label, code]));
  const recoded = Int32Array.from(levels, (label) => codeByLabel.get(label) ?? -1);
  return recoded.every((code, level) => code === level) ? codes : gatherRows(recoded, codes);
}
