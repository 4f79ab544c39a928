// Validates the options and scores of the test that a request selects.

import { containsNamePart } from '../../core/names/known-names.ts';
import { createMissingParameterError, createValidationError } from '../../core/problem.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import type { Warnings } from '../../core/warnings.ts';

export const scoreTests = ['corrected_t', 'paired_t', 'wilcoxon', '5x2cv_t', '5x2cv_f', 'friedman'] as const;
export type ScoreTest = (typeof scoreTests)[number];

export interface TestChoice {
  test: ScoreTest;
  confidence: number;
  n_splits?: number;
  n_train?: number;
  n_test?: number;
  group?: unknown;
  correction?: unknown;
  gates?: unknown;
}

const isFiveByTwo = (test: ScoreTest) => test === '5x2cv_t' || test === '5x2cv_f';

/** n_test / n_train for scores of splits that share training rows, and 0 for independent scores. Checks the options. */
export function resolveTestTrainRatio(choice: TestChoice): number {
  const { test, n_splits, n_train, n_test } = choice;
  if (test !== 'paired_t')
    rejectUnusedParameters(choice, ['group'], `for \`${test}\`; only \`paired_t\` allows for groups`);
  if (test === 'friedman' && choice.correction !== 'none')
    rejectUnusedParameters(choice, ['correction'], "for `friedman`: Nemenyi's test allows for every pair");
  if (test === 'friedman' || test === 'wilcoxon' || test === '5x2cv_t') {
    rejectUnusedParameters(choice, ['gates'], `for \`${test}\`, which does not bound the difference of mean scores`);
  }
  if (test !== 'corrected_t') {
    rejectUnusedParameters(choice, ['n_splits', 'n_train', 'n_test'], `for \`${test}\`; it belongs to \`corrected_t\``);
    return isFiveByTwo(test) ? 1 : 0;
  }
  if (n_splits !== undefined) {
    rejectUnusedParameters(choice, ['n_train', 'n_test'], 'beside `n_splits`, which already sets the sizes');
    return 1 / (n_splits - 1);
  }
  if (n_train !== undefined && n_test !== undefined) return n_test / n_train;
  const detail =
    '`corrected_t` needs `n_splits`, the folds in one round of cross-validation, or both `n_train` and `n_test`.';
  const parameter = n_train !== undefined ? 'n_test' : n_test !== undefined ? 'n_train' : 'n_splits';
  throw createMissingParameterError(parameter, detail);
}

/**
 * The natural order of ten ids, with both folds of a round together. The round is the field of the ids that takes five
 * values twice each, wherever it stands: the 3 of "Fold1.Rep3".
 */
function orderByRound(ids: string[]): number[] {
  const order = [...ids.keys()].sort((a, b) => ids[a].localeCompare(ids[b], 'en', { numeric: true }));
  const fields = ids.map((id) => id.match(/\d+|\p{L}+/gu) ?? []);
  const rounds = fields[0]
    .map((_, field) => [...Map.groupBy(order, (item) => fields[item][field]).values()])
    .find((groups) => groups.every(({ length }) => length === 2));
  return rounds?.flat() ?? order;
}

export function warnIfDependentFolds({ test, id }: TestChoice & { id?: unknown }, warnings: Warnings): void {
  const isFold = (name: unknown) => typeof name === 'string' && containsNamePart(name, ['fold']);
  if (test === 'corrected_t' || isFiveByTwo(test) || ![id].flat().some(isFold)) return;
  const message = `If these are folds of cross-validation they share training rows, and \`${test}\` has an inflated false positive rate: use \`corrected_t\`.`;
  warnings.add('dependent_folds', message);
}

/** Rejects a score count that is invalid for the test, and orders the scores of a 5x2 test by id. */
export function prepareScores(
  { test, n_splits }: TestChoice,
  scores: Float64Array[],
  { getId, nDropped, nUnmatched }: { getId?(item: number): string; nDropped: number; nUnmatched: number },
): Float64Array[] {
  const n = scores[0].length;
  const createCountError = (need: string, parameter = 'test') =>
    createValidationError('wrong_number_of_scores', `${need}, and each model has ${n}.`, { parameter });
  if (test === 'friedman' && n < 2) throw createCountError('`friedman` needs scores on at least two data sets');
  if (n_splits !== undefined && n % n_splits !== 0 && nDropped + nUnmatched === 0) {
    throw createCountError(
      `Give \`n_train\` and \`n_test\` instead: rounds of ${n_splits} folds make a multiple of ${n_splits} scores`,
      'n_splits',
    );
  }
  if (!isFiveByTwo(test)) return scores;
  if (n !== 10) throw createCountError(`\`${test}\` needs 10 scores, from five rounds of two folds`);
  if (!getId) return scores;
  const order = orderByRound(Array.from(scores[0], (_, item) => getId(item)));
  return scores.map((modelScores) => Float64Array.from(order, (item) => modelScores[item]));
}
