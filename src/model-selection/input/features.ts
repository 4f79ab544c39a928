import type { Context } from '../../core/context.ts';
import { formatInteger, quoteValue } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import type { Warnings } from '../../core/warnings.ts';
import { allocateColumns } from '../../learners/kernels.ts';
import type { Dataset } from '../../learners/types.ts';
import type { LabelColumn, NumberColumn } from '../../table/types.ts';

/** Sums of squares of larger values could overflow. */
const MAX_ABSOLUTE_VALUE = 1e100;

export interface Feature {
  /** Its column name, or its position among the features. */
  name: string;
  column: NumberColumn | LabelColumn;
}

type SourceRow = (row: number) => number;

export function assertNoOverflow(values: Float64Array, parameter: string, sourceRow: SourceRow, column?: string): void {
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) <= MAX_ABSOLUTE_VALUE) continue;
    const detail = `Row ${sourceRow(row)} of \`${parameter}\` has ${values[row]}, which is too large to fit a model to. Rescale or correct it.`;
    throw createValidationError('overflow', detail, { parameter, column, row: sourceRow(row) });
  }
}

const getEncodedWidth = ({ column }: Feature) => (column.kind === 'label' ? column.levels.length : 1);

/** Dates, names and ids are read as categories, and a category absent from the training set carries no information. */
function warnIfHighCardinality(feature: Feature, n: number, warnings: Warnings): void {
  if (getEncodedWidth(feature) <= Math.max(10, n / 2)) return;
  warnings.add(
    'feature_like_ids',
    `Feature ${quoteValue(feature.name)} has ${formatInteger(getEncodedWidth(feature))} categories in ${formatInteger(n)} rows, so little can be learnt from it. Leave out ids, and send dates as numbers.`,
  );
}

function validateFeatureSize(features: Feature[], n: number, nClasses: number, limits: Limits): void {
  assertWithinLimit(limits, 'learnerRows', n);
  const width = features.reduce((sum, feature) => sum + getEncodedWidth(feature), 0);
  const widest = features
    .toSorted((a, b) => getEncodedWidth(b) - getEncodedWidth(a))
    .find((each) => getEncodedWidth(each) > 1);
  const hint =
    widest &&
    `The column ${quoteValue(widest.name)} has ${formatInteger(getEncodedWidth(widest))} categories; remove it from \`features\`, or use fewer features or rows.`;
  assertWithinLimit(limits, 'featureColumns', width, { parameter: 'features', hint });
  assertWithinLimit(limits, 'featureCells', n * (width + nClasses), { parameter: 'features', hint });
}

/**
 * One-hot encodes the features. Using the categories of all rows does not leak: a category absent from a training set
 * is an all-zero column there, which every learner ignores.
 */
export function encodeFeatures(
  features: Feature[],
  { n, nClasses }: Pick<Dataset, 'n' | 'nClasses'>,
  sourceRow: SourceRow,
  { warnings, limits }: Context,
): Pick<Dataset, 'columns' | 'isCategory'> {
  for (const { name, column } of features) {
    if (column.kind === 'number') assertNoOverflow(column.values, 'features', sourceRow, name);
  }
  validateFeatureSize(features, n, nClasses, limits);
  for (const feature of features) warnIfHighCardinality(feature, n, warnings);
  const columns = features.flatMap(({ column }) => {
    if (column.kind === 'number') return [column.values];
    const indicators = allocateColumns(column.levels.length, n);
    for (let row = 0; row < n; row++) indicators[column.codes[row]][row] = 1;
    return indicators;
  });
  const isCategory = features.flatMap((feature) =>
    new Array(getEncodedWidth(feature)).fill(feature.column.kind === 'label'),
  );
  return { columns, isCategory };
}
