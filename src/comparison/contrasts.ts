// Resolves the baseline and the pairs of models to compare.

import type { Context } from '../core/context.ts';
import { formatList, quoteValue } from '../core/messages.ts';
import { findControl } from '../core/names/control-name.ts';
import { assertDistinctNames } from '../core/names/distinct-names.ts';
import {
  BASELINE_NAME_PARTS,
  CONTROL_NAMES,
  containsNamePart,
  containsNameWord,
  matchesName,
} from '../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../core/problem.ts';
import { assertWithinLimit, type LimitName, type Limits } from '../core/resources/limits.ts';
import { listModelPairs, type Pair } from '../statistics/multiplicity/multiple-comparisons.ts';
import { assertConsistentSpelling, toLabel } from '../table/labels.ts';
import type { Label } from '../table/types.ts';

export type Name = string | number | boolean;

/** An unnamed model takes the name of its column, or else `model_<index>`. */
export const resolveModelName = (name: Name | undefined, column: unknown, index: number): Label =>
  toLabel(name ?? (typeof column === 'string' ? column : `model_${index}`));

export function assertModelCount(
  count: number,
  parameter: string,
  limits: Limits,
  limitName: LimitName = 'comparedModels',
): void {
  if (count < 2) {
    throw createValidationError('too_few_models', `\`${parameter}\` gives ${count} to compare. Send at least two.`, {
      parameter,
    });
  }
  assertWithinLimit(limits, limitName, count, parameter);
}

/** Validates the levels of a column that identifies models. */
export function validateModelLevels(levels: Label[], parameter: string, limits: Limits, limitName?: LimitName): void {
  assertModelCount(levels.length, parameter, limits, limitName);
  assertConsistentSpelling(levels, parameter, 'Spell them alike, or rename one if they are really different.');
}

export function findModelIndex(name: Name, names: readonly Label[], parameter: string): number {
  const index = names.indexOf(toLabel(name));
  if (index >= 0) return index;
  const detail = `\`${parameter}\` is ${quoteValue(name)}, which is not among ${formatList(names.map(String))}.`;
  throw createValidationError('unknown_model', detail, { parameter });
}

export interface Contrasts {
  names: readonly Label[];
  baseline: number;
  pairs: Pair[];
}

interface BaselineChoice {
  baseline?: Name;
  gates?: readonly unknown[];
  between?: unknown;
  period?: unknown;
}

function createBaselineError(cause: string, choices: readonly Label[]) {
  const detail = `Gates bound a difference from the baseline. ${cause} Set \`baseline\` to one of ${formatList(choices)}.`;
  return createAmbiguityError('baseline_required', detail, { parameter: 'baseline' }, choices);
}

/** A gate is one-sided, so against the wrong baseline it would pass the worse model. */
function assertFirstIsLikelyBaseline([first, ...others]: readonly Label[]): void {
  if (matchesName(first, CONTROL_NAMES)) return;
  const isLikely = (name: Label) =>
    matchesName(name, CONTROL_NAMES) ||
    (containsNameWord(name, CONTROL_NAMES) && !containsNameWord(first, CONTROL_NAMES)) ||
    BASELINE_NAME_PARTS.some((part) => containsNamePart(name, [part]) && !containsNamePart(first, [part]));
  const likely = others.filter(isLikely);
  if (likely.length === 0) return;
  const cause = `${quoteValue(first)} comes first, but ${quoteValue(likely[0])} is named like the baseline.`;
  throw createBaselineError(cause, [...likely, first]);
}

/** Models are in the order sent. The sets of `between` are sorted, which is meaningful only for numbers and dates. */
function selectDefaultBaseline(names: readonly Label[], choice: BaselineChoice, { assumed }: Context): Label {
  const isAlphabetical =
    choice.between !== undefined &&
    choice.period === undefined &&
    names.some((name) => typeof name === 'string' && !/^\d{4}-\d\d/.test(name));
  const control = isAlphabetical ? findControl(names) : undefined;
  if (control === undefined && choice.gates?.length) {
    if (isAlphabetical) throw createBaselineError('The values of `between` do not say which it is.', names);
    assertFirstIsLikelyBaseline(names);
  }
  const baseline = control ?? names[0];
  assumed.add('baseline', baseline, control === undefined ? 'It comes first.' : 'It has a known name for a control.');
  return baseline;
}

export function resolveContrasts(
  names: readonly Label[],
  choice: BaselineChoice & { pairs: 'baseline' | 'all' },
  context: Context,
): Contrasts {
  assertDistinctNames(names, 'models');
  const baseline =
    choice.baseline === undefined
      ? names.indexOf(selectDefaultBaseline(names, choice, context))
      : findModelIndex(choice.baseline, names, 'baseline');
  return { names, baseline, pairs: listModelPairs(names.length, baseline, choice.pairs) };
}

export const getPairNames = ({ names }: Contrasts, { model, baseline }: Pair) => ({
  model: names[model],
  baseline: names[baseline],
});
