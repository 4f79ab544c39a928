// The samples of classifiers on the same rows, which must agree on their classes.
import type { Context } from '../../../core/context.ts';
import { quoteValue } from '../../../core/messages.ts';
import { createConflictError, createValidationError } from '../../../core/problem.ts';
import { rejectUnusedParameters } from '../../../core/unused-parameters.ts';
import { createRange } from '../../../math/arrays.ts';
import { type SampleReader, type SampleRows, subsetRows } from '../../../metric-engine/input/sample-reader.ts';
import { toLabel } from '../../../table/labels.ts';
import { createRole } from '../../../table/roles.ts';
import type { Role } from '../../../table/types.ts';
import type { ModelOf, ValuesOf } from '../../task.ts';
import type { modelParameters, parameters } from '../schema.ts';
import { attachLocation, type Classes, encodeClasses, findClassCode, resolveClasses } from './classes.ts';
import { buildClassificationSample, type ClassifierOutput } from './classifier-output.ts';
import { findHeaderOnlyClasses } from './headers.ts';
import { listHeaders, resolveColumnOrder } from './score-columns.ts';
import { assertPositiveHeader, findBinaryConflict, findMulticlassConflict } from './score-consistency.ts';
import { assertDiscreteTruth, rejectNonClassLabels } from './validate-labels.ts';

type Request = ValuesOf<typeof parameters>;
type Model = ModelOf<typeof modelParameters>;
type ModelRoles = { predicted: Role<'label'> | undefined; scores: Role<'number'>[] };
type ClassifierRows = SampleRows<{ truth: Role<'label'> }, ModelRoles>;

function dropIgnoredRows(rows: ClassifierRows, ignored: Request['ignore_label']): ClassifierRows {
  const { codes, levels } = rows.columns.truth;
  const code = ignored === undefined ? -1 : levels.indexOf(toLabel(ignored));
  if (code < 0) return rows;
  if (levels.length === 1) {
    const detail = `Every \`y_true\` is ${quoteValue(levels[0])}, which \`ignore_label\` excludes. Send rows with labels.`;
    throw createValidationError('no_rows', detail, { parameter: 'ignore_label' });
  }
  const kept = createRange(0, codes.length).filter((row) => codes[row] !== code);
  return { ...subsetRows(rows, kept), nDropped: rows.nDropped + codes.length - kept.length };
}

function inferClasses(
  request: Request,
  rows: ClassifierRows,
  truthRole: Role,
  roles: ModelRoles[],
  context: Context,
): Classes {
  const truth = attachLocation(rows.columns.truth, truthRole, rows.locate);
  const predictions = rows.models.flatMap(({ predicted }, i) =>
    predicted ? attachLocation(predicted, roles[i].predicted, rows.locate) : [],
  );
  if (!request.classes) {
    rejectNonClassLabels(truth);
    if (roles.every(({ scores }) => scores.length < 2)) assertDiscreteTruth(truth, predictions);
  }
  const observed = [...new Set([truth, ...predictions].flatMap(({ column }) => column.levels))];
  const named = roles.flatMap(({ scores }) => findHeaderOnlyClasses(listHeaders(scores), observed));
  const classes = resolveClasses(request, truth, context, predictions, named);
  const { labels, positive } = classes;
  if (positive === undefined && request.score_label !== undefined && labels.length === 2) {
    classes.positive = findClassCode('score_label', request.score_label, labels);
    context.assumed.add('pos_label', labels[classes.positive], 'It is the class of `score_label`.');
  }
  return classes;
}

function findLabelScoreConflict({ predicted, scores, scored, prefix }: ClassifierOutput, { labels }: Classes) {
  if (!predicted || scores.length === 0) return undefined;
  if (scores.length > 2) return findMulticlassConflict(scores, predicted, prefix);
  if (scores.length === 2)
    return (
      findMulticlassConflict(scores, predicted, prefix) && findBinaryConflict(scores[1], predicted, 1, labels, prefix)
    );
  return scored === undefined ? undefined : findBinaryConflict(scores[0], predicted, scored, labels, prefix);
}

export async function readClassifiers(
  request: Request,
  models: readonly Model[],
  source: SampleReader,
  context: Context,
) {
  const { score_label, score_is_confidence } = request;
  const truthRole = source.role('y_true', request.y_true, 'label');
  const roles = models.map(({ prefix, y_pred, y_score }) => {
    source.required(`${prefix}y_pred`, y_pred ?? y_score, `${prefix}y_score`);
    return {
      predicted: createRole(`${prefix}y_pred`, y_pred, 'label'),
      scores: source.roles(`${prefix}y_score`, y_score, 'number'),
    };
  });
  if (!roles.some(({ scores }) => scores.length === 1))
    rejectUnusedParameters(request, ['score_label'], 'without a lone column of scores');
  if (score_is_confidence && score_label !== undefined) {
    throw createConflictError(
      'score_label',
      'A confidence is the score of the predicted label, not of `score_label`. Omit one of them.',
    );
  }
  const rows = dropIgnoredRows(await source.read({ truth: truthRole }, roles), request.ignore_label);
  const classes = inferClasses(request, rows, truthRole, roles, context);
  const { labels, positive } = classes;
  const truth = encodeClasses(rows.columns.truth, classes);
  const scored = score_label === undefined ? positive : findClassCode('score_label', score_label, labels);
  const areText = Array.isArray(truthRole.source) && typeof truthRole.source[0] === 'string';

  const read = rows.models.map((columns, i) => {
    const { prefix, threshold } = models[i];
    const sent = columns.scores.map(({ values }) => values);
    const byClass = { roles: roles[i].scores, scores: sent, truth, labels, areListed: !!request.classes, areText };
    const isByClass = sent.length > 1 && sent.length === labels.length;
    const scores = isByClass ? resolveColumnOrder(byClass, context).map((column) => sent[column]) : sent;
    const isConfidence = score_is_confidence && (sent.length === 1 || models.length === 1);
    const predicted = columns.predicted && encodeClasses(columns.predicted, classes);
    const output = { predicted, scores, scored, isConfidence, threshold, prefix };
    const result = buildClassificationSample(truth, classes, output);
    if (sent.length === 1 && !isConfidence && score_label === undefined && positive !== undefined) {
      assertPositiveHeader(roles[i].scores[0], sent[0], truth, { labels, positive }, models.length === 1);
      context.assumed.add('score_label', labels[positive], 'A lone score is that of the positive class.');
    }
    if (sent.length === 1 && !result.sample.score && !result.sample.scores) {
      const cause = isConfidence
        ? 'a confidence says nothing of the other classes'
        : '`pos_label` does not say which class it is the score of';
      context.warnings.add('scores_unused', `\`y_score\` is not used, because ${cause}.`);
    }
    if (threshold === undefined && result.threshold !== undefined) {
      context.assumed.add('threshold', result.threshold, 'The scores lie from 0 to 1, and no labels were given.');
    }
    if (score_is_confidence === undefined) result.sample.conflictError = findLabelScoreConflict(output, classes);
    return result;
  });
  return {
    rows,
    classes,
    samples: read.map(({ sample }) => sample),
    thresholds: read.map(({ threshold }) => threshold),
  };
}
