import type { Assumptions } from '../core/assumptions.ts';
import type { Context } from '../core/context.ts';
import { formatList, quoteValue } from '../core/messages.ts';
import { findControl } from '../core/names/control-name.ts';
import { findFirstDuplicate } from '../core/names/distinct-names.ts';
import { CONTROL_FLAG_PARTS, containsNamePart } from '../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../core/problem.ts';
import { assertWithinLimit, type Limits } from '../core/resources/limits.ts';
import { assertConsistentSpelling, compareLabels, toLabel } from '../table/labels.ts';
import type { ColumnSource, Label, LabelColumn } from '../table/types.ts';

/** The variants that the data holds. */
export interface Variants {
  labels: Label[];
  /** The labels are the values of a boolean such as `is_control`, so 0 need not be the control. */
  isFlag: boolean;
  /** The column is named like a flag for the control. This only orders the choices. */
  marksControl?: boolean;
}

export function toVariants(
  { levels, boolean }: Pick<LabelColumn, 'levels' | 'boolean'>,
  source?: ColumnSource,
): Variants {
  const marksControl = typeof source === 'string' && containsNamePart(source, CONTROL_FLAG_PARTS);
  const isFlag = boolean || (marksControl && levels.every((level) => level === 0 || level === 1));
  return { labels: levels, isFlag, marksControl };
}

export function normalizeWeights(weights: readonly number[]): number[] {
  // Scaled first, so that huge weights cannot overflow their sum.
  const largest = Math.max(...weights);
  const total = weights.reduce((sum, weight) => sum + weight / largest, 0);
  return weights.map((weight) => weight / largest / total);
}

export function assertDistinctVariants(labels: readonly Label[], parameter: string, limits: Limits): void {
  assertWithinLimit(limits, 'variants', labels.length, parameter);
  const duplicateIndex = findFirstDuplicate(labels);
  if (duplicateIndex < 0) return;
  const detail = `\`${parameter}\` names ${quoteValue(labels[duplicateIndex])} twice. List each variant once.`;
  throw createValidationError('duplicate_names', detail, { parameter });
}

function resolveControl(
  { labels, isFlag, marksControl = false }: Variants,
  specified: Label | boolean | undefined,
  assumed: Assumptions,
): Label {
  const control = specified !== undefined ? toLabel(specified) : isFlag ? undefined : findControl(labels);
  if (control !== undefined && labels.includes(control)) {
    if (specified === undefined) assumed.add('control', control, 'It has a known name for a control.');
    return control;
  }
  const choices = isFlag ? [marksControl, !marksControl] : labels;
  const ambiguity = isFlag
    ? 'Either true or false may mark the control.'
    : 'The names do not say which is the control.';
  const message = control === undefined ? ambiguity : `There is no variant ${quoteValue(control)}.`;
  const detail = `${message} Set \`control\` to one of ${formatList(isFlag ? choices : labels.map(String))}.`;
  throw createAmbiguityError(
    control === undefined ? 'control_required' : 'unknown_variant',
    detail,
    { parameter: 'control' },
    choices,
  );
}

/** The sorted labels, with the control first. */
export function orderVariants(variants: Variants, control: Label | boolean | undefined, { assumed }: Context): Label[] {
  const labels = variants.labels.toSorted(compareLabels);
  assertConsistentSpelling(labels, 'variant', 'Use one spelling, in `expected_split` too.');
  if (labels.length < 2) {
    const detail = `There is only one variant, ${quoteValue(labels[0])}. Send the control and at least one other.`;
    throw createValidationError('too_few_variants', detail, { parameter: 'variant' });
  }
  const first = resolveControl({ ...variants, labels }, control, assumed);
  return [first, ...labels.filter((label) => label !== first)];
}
