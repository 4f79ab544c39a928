// Resolves the labels of a multilabel request, and assigns columns to them.

import type { Context } from '../../core/context.ts';
import { formatList, quoteValue } from '../../core/messages.ts';
import { createAmbiguityError, createValidationError } from '../../core/problem.ts';
import { createLimitError } from '../../core/resources/limits.ts';
import { createRange } from '../../math/arrays.ts';
import { assertAllValues } from '../../metric-engine/input/read-design.ts';
import type { SampleReader } from '../../metric-engine/input/sample-reader.ts';
import { parseListValue } from '../../table/columns/list-decoder.ts';
import { assertConsistentSpelling, compareLabels, toLabel } from '../../table/labels.ts';
import { splitColumns } from '../../table/lookup/split-columns.ts';
import type { RowLocator } from '../../table/roles.ts';
import { isArrayValue, type RawValues } from '../../table/source.ts';
import type { Column, ColumnSource, Label, LabelColumn, ListColumn, NumberColumn, Role } from '../../table/types.ts';
import { findMisplacedHeader, matchColumnsByHeader, stripSharedAffixes } from '../classification/input/headers.ts';
import type { ModelOf, ValuesOf } from '../task.ts';
import { buildOutcomeSets, buildSetsFromColumns, buildSetsFromLists } from './label-sets.ts';
import type { MultilabelSample, Sets } from './sample.ts';
import type { modelParameters, parameters } from './schema.ts';

const SAMPLED_ROW_COUNT = 100;
const DEFAULT_THRESHOLD = 0.5;

/**
 * Rows of equal length that hold only 0 and 1 are a matrix, as in scikit-learn. So are such rows with a few other values
 * if a row repeats a value, which a list of labels does not; the other values are then refused where they stand.
 */
function isIndicator(values: readonly unknown[]): boolean {
  const lists = (values.map(parseListValue).filter(isArrayValue) as RawValues[]).map((list) =>
    Array.from(list, (value) => toLabel(String(value))),
  );
  if (!(lists[0]?.length > 1) || lists.some(({ length }) => length !== lists[0].length)) return false;
  const others = lists.flat().filter((label) => label !== 0 && label !== 1);
  const areOthersFew = 2 * others.length < lists.length * lists[0].length || new Set(others).size === 1;
  return others.length === 0 || (areOthersFew && lists.some((list) => new Set(list).size < list.length));
}

/** A column of numbers for each label, or one column of lists. */
function createSetRoles(parameter: string, sent: ColumnSource, source: SampleReader): Role<'number' | 'labelList'>[] {
  const isValues = typeof sent !== 'string' && (source.table.columnNames.length === 0 || typeof sent[0] !== 'string');
  const [first, ...others] = isValues ? [sent] : splitColumns(parameter, sent, source.table);
  const values =
    others.length > 0 ? [] : typeof first === 'string' ? source.table.sample(first) : first.slice(0, SAMPLED_ROW_COUNT);
  if (others.length > 0 || isIndicator(values)) return source.roles(parameter, sent, 'number');
  return [source.role(parameter, first, 'labelList')];
}

/** One parameter's roles, and their columns once read. */
interface ParameterColumns {
  roles: readonly Role[];
  columns: readonly Column[];
}

const getListColumn = ({ columns: [first] }: ParameterColumns) =>
  first?.kind === 'list' ? (first as ListColumn<LabelColumn>) : undefined;
const getHeaders = ({ roles }: ParameterColumns) =>
  roles.flatMap(({ source }) => (typeof source === 'string' ? source : []));

/** The first of `reads` that lists a label. */
const locateLabel = (reads: readonly ParameterColumns[], label: Label) => ({
  parameter: reads.find((read) => getListColumn(read)?.items.levels.includes(label))?.roles[0].parameter,
});

function assertSharedLabels(truth: ParameterColumns, prediction: ParameterColumns): void {
  const [known, predictedLabels] = [
    new Set(getListColumn(truth)?.items.levels),
    getListColumn(prediction)?.items.levels ?? [],
  ];
  const fraction = predictedLabels.find(
    (label) => typeof label === 'number' && !Number.isInteger(label) && !known.has(label),
  );
  const parameter = prediction.roles[0]?.parameter;
  if (fraction !== undefined) {
    throw createValidationError(
      'continuous_labels',
      `\`${parameter}\` lists ${fraction}, which is not a label. Send scores as \`y_score\`.`,
      { parameter },
    );
  }
  if (known.size < 2 || predictedLabels.length < 2 || predictedLabels.some((label) => known.has(label))) return;
  assertConsistentSpelling([...known, ...predictedLabels], (label) => locateLabel([truth, prediction], label));
  const detail = `\`y_true\` (${formatList([...known])}) and \`${parameter}\` (${formatList(predictedLabels)}) share no label. Spell them alike, or list all of them in \`classes\`.`;
  throw createValidationError('label_mismatch', detail, { parameter });
}

function inferLabels(
  truth: ParameterColumns,
  predictions: readonly ParameterColumns[],
  scores: readonly ParameterColumns[],
): Label[] {
  for (const prediction of predictions) assertSharedLabels(truth, prediction);
  if (!getListColumn(truth)) {
    const headers = getHeaders(truth);
    return headers.length > 0 ? stripSharedAffixes(headers).map(toLabel) : [...truth.columns.keys()];
  }
  const observed = [...new Set([truth, ...predictions].flatMap((each) => getListColumn(each)?.items.levels ?? []))];
  // Integer labels are column indices of a matrix, and some may occur in no row.
  const width = Math.max(...[...predictions, ...scores].map((each) => (getListColumn(each) ? 0 : each.columns.length)));
  const areIndices = observed.every((label) => Number.isInteger(label) && Number(label) >= 0 && Number(label) < width);
  assertConsistentSpelling(observed, (label) => locateLabel([truth, ...predictions], label));
  return areIndices && width > 1 ? [...createRange(0, width)] : observed.sort(compareLabels);
}

/** A matrix's columns in label order: by header if the headers name the labels, otherwise by position. */
function orderColumnsByLabel(read: ParameterColumns, labels: readonly Label[], isOrderKnown: boolean): Float64Array[] {
  const [{ parameter }, headers] = [read.roles[0], getHeaders(read)];
  const values = read.columns.map((column) => (column as NumberColumn).values);
  if (values.length !== labels.length) {
    const detail = `\`${parameter}\` has ${values.length} columns for ${labels.length} labels: ${formatList(labels)}. Send one for each, and list \`classes\` if the rows lack some.`;
    throw createValidationError('score_shape', detail, { parameter });
  }
  const order = headers.length > 0 ? matchColumnsByHeader(headers, labels) : [-1];
  if (!order.includes(-1)) return order.map((column) => values[column]);
  const misplaced = isOrderKnown && headers.length > 0 ? findMisplacedHeader(headers, labels) : undefined;
  if (misplaced !== undefined) {
    const detail = `The column ${quoteValue(misplaced)} of \`${parameter}\` seems to be at the position of another label. List the columns in the order ${formatList(labels)}, or name them after the labels.`;
    throw createValidationError('ambiguous_order', detail, { parameter, column: misplaced });
  }
  if (isOrderKnown || headers.length === 0) return values;
  const detail = `The headers of \`${parameter}\` do not say which label each column is for. List the labels in \`classes\`, in the order of the columns: ${formatList(labels)}.`;
  throw createAmbiguityError('classes_required', detail, { parameter: 'classes' }, [labels]);
}

function toLabelSets(
  read: ParameterColumns,
  labels: readonly Label[],
  isOrderKnown: boolean,
  locate: RowLocator,
): Sets {
  const list = getListColumn(read);
  if (!list) {
    read.columns.forEach((column, i) => {
      const isFlag = (value: number) => value === 0 || value === 1;
      const { values } = column as NumberColumn;
      const areIntegers = values.every(Number.isInteger);
      const rule = areIntegers
        ? '0 or 1 in a matrix of labels; recode it, or remove the row'
        : '0 or 1; send scores as `y_score`';
      assertAllValues(values, isFlag, areIntegers ? 'invalid_cell' : 'continuous_labels', rule, (row) =>
        locate(read.roles[i], row),
      );
    });
    return buildSetsFromColumns(orderColumnsByLabel(read, labels, isOrderKnown), 1);
  }
  const codeByLabel = new Map(labels.map((label, code) => [label, code]));
  const unknownLabel = list.items.levels.find((label) => !codeByLabel.has(label));
  if (unknownLabel === undefined)
    return buildSetsFromLists(
      list,
      list.items.levels.map((label) => codeByLabel.get(label) as number),
    );
  const detail = `\`${read.roles[0].parameter}\` lists ${quoteValue(unknownLabel)}, but the labels are ${formatList(labels)}. Correct it, or list all the labels in \`classes\`.`;
  throw createValidationError('unknown_label', detail, locate(read.roles[0]));
}

export async function readLabelSets(
  request: ValuesOf<typeof parameters>,
  models: readonly ModelOf<typeof modelParameters>[],
  source: SampleReader,
  { assumed, limits }: Context,
) {
  const truthRoles = createSetRoles('y_true', source.required('y_true', request.y_true), source);
  const roles = models.map(({ prefix, y_pred, y_score }) => {
    source.required(`${prefix}y_pred`, y_pred ?? y_score, `${prefix}y_score`);
    const predicted = y_pred === undefined ? [] : createSetRoles(`${prefix}y_pred`, y_pred, source);
    return { predicted, scores: source.roles(`${prefix}y_score`, y_score, 'number') };
  });
  const rows = await source.read({ truth: truthRoles }, roles);
  const truthRead = { roles: truthRoles, columns: rows.columns.truth };
  const [predictions, scores] = (['predicted', 'scores'] as const).map((key) =>
    roles.map((modelRoles, i) => ({ roles: modelRoles[key], columns: rows.models[i][key] })),
  );
  const labels = request.classes?.map((label) => toLabel(label)) ?? inferLabels(truthRead, predictions, scores);
  if (labels.length > limits.classes.max) {
    const { parameter = 'y_true' } = locateLabel([truthRead, ...predictions], labels[limits.classes.max]);
    throw createLimitError('classes', labels.length, limits.classes.max, { parameter });
  }
  if (new Set(labels).size < labels.length) {
    throw createValidationError('duplicate_names', 'Two labels have the same name. List each once in `classes`.', {
      parameter: 'classes',
    });
  }
  if (!request.classes)
    assumed.add('classes', labels, getListColumn(truthRead) ? 'The labels, sorted.' : 'The columns of `y_true`.');
  const isOrderKnown = request.classes !== undefined || !getListColumn(truthRead);
  const truth = toLabelSets(truthRead, labels, true, rows.locate);
  const shared = { task: 'multilabel', labels: labels.length, set: createRange(0, rows.design.rows), truth } as const;

  const read = models.map(({ prefix, y_pred, y_score, threshold: specifiedThreshold }, i) => {
    if (specifiedThreshold !== undefined && (y_pred !== undefined || y_score === undefined)) {
      const detail = `\`${prefix}threshold\` turns \`y_score\` into labels. Send it without \`y_pred\`, or omit it.`;
      throw createValidationError('unused_parameter', detail, { parameter: `${prefix}threshold` });
    }
    const columns = y_score === undefined ? undefined : orderColumnsByLabel(scores[i], labels, isOrderKnown);
    const areProbabilities = y_pred === undefined && columns?.every((column) => column.every((p) => p >= 0 && p <= 1));
    const threshold = specifiedThreshold ?? (areProbabilities ? DEFAULT_THRESHOLD : undefined);
    if (threshold !== specifiedThreshold)
      assumed.add('threshold', DEFAULT_THRESHOLD, 'The scores lie from 0 to 1, and no labels were given.');
    const flagged = columns && threshold !== undefined ? buildSetsFromColumns(columns, threshold) : undefined;
    const predicted = y_pred === undefined ? flagged : toLabelSets(predictions[i], labels, isOrderKnown, rows.locate);
    const outcomes = predicted && buildOutcomeSets(truth, predicted, labels.length);
    return { sample: { ...shared, outcomes, scores: columns } satisfies MultilabelSample, threshold };
  });
  const samples: MultilabelSample[] = read.map(({ sample }) => sample);
  return { rows, labels, samples, thresholds: read.map(({ threshold }) => threshold) };
}
