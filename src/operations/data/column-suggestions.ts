// Suggests parameters from a table's column names and first values. It never suggests a direction, control, unit or
// event value: the endpoint that computes the verdict asks for those.
import { matchesName, NON_FEATURE_NAMES, SUGGESTED_COLUMN_NAMES, UNIT_NAMES } from '../../core/names/known-names.ts';
import { Problem } from '../../core/problem.ts';
import { profileValueCounts } from '../../diagnostics/profiling/value-sample.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import { isGrade } from '../../table/columns/score-decoder.ts';
import { toLabel } from '../../table/labels.ts';
import type { ColumnPreview } from '../../table/types.ts';
import { matchColumnsByHeader } from '../../tasks/classification/input/headers.ts';
import { tasks } from '../../tasks/registry.ts';

export interface DescribedColumn extends ColumnPreview {
  is_key: boolean;
}

/** The columns that the caller has already chosen, on which other suggestions depend. */
export interface ChosenColumns {
  y_true?: string;
  variant?: string;
}

const MAX_CLASS_COUNT = 20;
/** More numeric columns than this, besides the truth, are more likely features than models. */
const MAX_REGRESSOR_COUNT = 5;
const SUMMARY_PARAMETERS = ['mean', 'sd', 'metric'];

const isQuantity = (column?: ColumnPreview) => column?.kind === 'number' && column.values.length > 2;
const isProbability = (column: ColumnPreview) =>
  isQuantity(column) && column.values.every((value) => !(Math.abs(Number(value) - 0.5) > 0.5));
/** The probabilities of two classes, which come from one model. */
const isComplementaryPair = (a: ColumnPreview, b: ColumnPreview) =>
  a !== b &&
  a.sample.every((value, row) => value === '' || Math.abs(Number(value) + Number(b.sample[row]) - 1) < 0.011);
const listNames = (columns: readonly ColumnPreview[]) => columns.map(({ name }) => name);

/** For each parameter, the column whose whole name is the parameter's own or a listed one. */
function matchColumnsByName(columns: readonly DescribedColumn[]): Map<string, DescribedColumn> {
  const listedNames: Record<string, string[] | undefined> = SUGGESTED_COLUMN_NAMES;
  const taskParameters = tasks.flatMap((task) => Object.keys({ ...task.parameters, ...task.modelParameters }));
  const matches = new Map<string, DescribedColumn>();
  for (const parameter of new Set([...Object.keys(listedNames), ...taskParameters, ...SUMMARY_PARAMETERS])) {
    const names = [parameter, ...(listedNames[parameter] ?? [])];
    const [column] = names.flatMap((name) => columns.filter((each) => matchesName(each.name, [name])));
    if (column) matches.set(parameter, column);
  }
  return matches;
}

/** Many distinct integers may be amounts or classes, so they suggest nothing unless the predictions are fractions. */
function suggestTask(truth?: ColumnPreview, prediction?: ColumnPreview) {
  const hasManyIntegers = truth?.kind === 'integer' && truth.has_more;
  if (isQuantity(truth) || (hasManyIntegers && isQuantity(prediction))) return 'regression' as const;
  return hasManyIntegers ? undefined : ('classification' as const);
}

/** For three classes or more: the columns of probabilities, in sets of one for each class. */
function groupClassColumns(columns: readonly ColumnPreview[], classes: readonly string[]): string[][] {
  const names = listNames(columns.filter(isProbability));
  if (classes.length < 3 || classes.length > MAX_CLASS_COUNT || names.length % classes.length > 0) return [];
  const groupBy = (getGroup: (index: number) => number) => [...Map.groupBy(names, (_, i) => getGroup(i)).values()];
  const consecutive = groupBy((index) => Math.floor(index / classes.length));
  const interleaved = groupBy((index) => index % consecutive.length);
  const hasEveryClass = (headers: string[]) => !matchColumnsByHeader(headers, classes.map(toLabel)).includes(-1);
  return !consecutive.every(hasEveryClass) && interleaved.every(hasEveryClass) ? interleaved : consecutive;
}

/** The words that all of a model's columns share, such as `forest` in `forest_cat` and `forest_dog`. */
function inferModelNames(groups: readonly string[][]) {
  const names = groups.map((headers) => {
    const [first, ...others] = headers.map((header) => header.split(/[\s_.-]+/));
    return first.filter((word) => others.every((words) => words.includes(word))).join('_');
  });
  const areDistinct = new Set(names).size === names.length && !names.includes('');
  return groups.map((y_score, index) => ({ name: areDistinct ? names[index] : `model_${index + 1}`, y_score }));
}

/** The columns whose values could each be one model's predictions of `truth`. */
function suggestModelColumns(columns: readonly ColumnPreview[], truth: ColumnPreview, task?: string) {
  if (task === 'regression') {
    const quantities = listNames(columns.filter(isQuantity));
    return { models: quantities.length <= MAX_REGRESSOR_COUNT ? quantities : [] };
  }
  const classes = new Set(truth.values.map(toLabel));
  const probabilities = columns.filter(isProbability);
  const scores = probabilities.filter((column) => !probabilities.some((other) => isComplementaryPair(column, other)));
  if (classes.size === 2 && scores.length > 1) return { models: listNames(scores), columns_are: 'y_score' as const };
  const labels = columns.filter(
    ({ values }) => values.length > 0 && values.every((value) => classes.has(toLabel(value))),
  );
  return labels.length > 1 ? { models: listNames(labels), columns_are: 'y_pred' as const } : { models: [] };
}

/** The error, if any, that the diagnostics find in the first rows, with `key` as the variant or the truth. */
function diagnoseSample(input: 'ab_rows' | 'predictions', key: ColumnPreview, others: readonly ColumnPreview[]) {
  const unreadColumns = others.map(({ name, sample }) =>
    profileValueCounts(
      name,
      sample.map((value, row) => ({ value, key: key.sample[row], rowCount: 1 })),
    ),
  );
  try {
    runDiagnostics('table', { input, hasUnit: false, hasCount: false, independentRows: false }, { unreadColumns });
    return [];
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const [{ parameter = '', choices = [] }] = error.errors;
    return [{ code: error.code, parameter, choices: choices.map(String) }];
  }
}

export function suggestParameters(columns: readonly DescribedColumn[], rowCount: number, chosen: ChosenColumns) {
  const matches = matchColumnsByName(columns);
  const gradeColumns = columns.filter(({ values }) => values.length > 0 && values.every(isGrade));
  if (!matches.has('score') && gradeColumns.length === 1) matches.set('score', gradeColumns[0]);
  if ((matches.get('model')?.values.length ?? 0) < 2) matches.delete('model');

  const findChosen = (parameter: keyof ChosenColumns) =>
    columns.find(({ name }) => name === chosen[parameter]) ?? matches.get(parameter);
  const [truth, variant] = [findChosen('y_true'), findChosen('variant')];
  const task = suggestTask(truth, matches.get('y_pred'));
  const others = columns.filter((column) => column !== truth);
  const candidates = others.filter(
    ({ name, is_key }) => !is_key && !matchesName(name, [...NON_FEATURE_NAMES, ...UNIT_NAMES]),
  );
  const summaryCount = (variant?.values.length ?? 0) * (matches.get('metric')?.values.length ?? 1);
  const unmatched = others.filter((column) => !matches.values().some((match) => match === column));
  return {
    suggestions: {
      columns: Object.fromEntries(Array.from(matches, ([parameter, { name }]) => [parameter, name])),
      task,
      input: rowCount <= summaryCount ? ('summaries' as const) : ('rows' as const),
      features: listNames(candidates),
      ...(truth ? suggestModelColumns(candidates, truth, task) : { models: [] }),
      multiclass_models: inferModelNames(groupClassColumns(others, truth?.values ?? [])),
    },
    diagnostics: [
      ...(variant
        ? diagnoseSample(
            'ab_rows',
            variant,
            columns.filter((column) => column !== variant),
          )
        : []),
      ...(truth ? diagnoseSample('predictions', truth, unmatched) : []),
    ],
  };
}
