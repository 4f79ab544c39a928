// The predictions that the caller's own model made in several training rounds.

import type { Context } from '../../core/context.ts';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { splitColumns } from '../../table/lookup/split-columns.ts';
import { createRowLocator } from '../../table/roles.ts';
import { isArrayValue } from '../../table/source.ts';
import type { ColumnSource, LabelColumn, NumberColumn, Table } from '../../table/types.ts';
import { attachLocation, encodeClasses, resolveClasses } from '../../tasks/classification/input/classes.ts';
import { createTruthRole, rejectClassOptionsInRegression, type SetupOptions } from './read-setup.ts';

const parameter = 'predictions';

/** `truth` and `rounds` hold values, or class codes below `nClasses`. */
export async function readRounds(
  options: Pick<SetupOptions, 'task' | 'y_true' | 'classes' | 'missing'>,
  predictions: ColumnSource,
  table: Table,
  context: Context,
) {
  rejectClassOptionsInRegression(options);
  const listsRounds =
    typeof predictions !== 'string' && predictions.every((round): round is unknown[] => isArrayValue(round));
  const sources = listsRounds ? predictions : splitColumns(parameter, predictions, table);
  if (sources.length < 2) {
    const detail =
      '`predictions` needs two or more training rounds: a list of arrays of equal length, or of column names.';
    throw createValidationError('too_few_rounds', detail, { parameter });
  }
  assertWithinLimit(table.limits, 'columns', sources.length, { parameter, hint: 'Send fewer rounds.' });
  const role = createTruthRole(options);
  const roles = { truth: role, rounds: sources.map((source) => ({ ...role, parameter, source })) };
  const { n, nDropped, columns, sourceRow } = await table.read(roles, options);
  if (columns.truth.kind === 'number') {
    const rounds = (columns.rounds as NumberColumn[]).map(({ values }) => values);
    return { n, nDropped, truth: columns.truth.values, rounds, nClasses: 0 };
  }
  const locate = createRowLocator(sourceRow);

  const predicted = (columns.rounds as LabelColumn[]).map((round, i) => attachLocation(round, roles.rounds[i], locate));
  const classes = resolveClasses(options, attachLocation(columns.truth, role, locate), context, predicted);
  const rounds = predicted.map(({ column }) => encodeClasses(column, classes));
  return { n, nDropped, truth: encodeClasses(columns.truth, classes), rounds, nClasses: classes.labels.length };
}
