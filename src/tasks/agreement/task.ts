import * as v from 'valibot';
import type { Context } from '../../core/context.ts';
import { formatList, quoteValue } from '../../core/messages.ts';
import { createInvalidParameterError, createValidationError } from '../../core/problem.ts';
import { allocateInt32, registerBuffer } from '../../core/resources/arena.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import { trimArray } from '../../math/arrays.ts';
import { type SampleReader, subsetRows } from '../../metric-engine/input/sample-reader.ts';
import { countDifferingRows } from '../../metric-engine/prediction-changes.ts';
import { countRows } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { assertConsistentSpelling, compareLabels, isMissingMarker, toLabel } from '../../table/labels.ts';
import type { ColumnSource, Label, LabelColumn } from '../../table/types.ts';
import { defineTask } from '../task.ts';
import { agreementMetrics } from './metrics.ts';
import type { AgreementSample } from './sample.ts';

function createRaterRoles(parameter: string, raters: ColumnSource | undefined, source: SampleReader) {
  const roles = source.roles(parameter, source.required(parameter, raters), 'label');
  if (new Set(roles.map((role) => role.source)).size === roles.length && roles.length > 1) {
    return roles.map((role) => ({ ...role, keepMissing: true }));
  }
  throw createInvalidParameterError(
    parameter,
    `\`${parameter}\` needs two or more columns, each named once: one for each rater.`,
  );
}

/** The observed ratings, in order. R and SQL missing-value markers are missing unless `classes` lists them. */
function resolveRatingLabels(
  columns: LabelColumn[],
  classes: Label[] | undefined,
  ignored: Label | undefined,
  { assumed }: Context,
): Label[] {
  const observed = [...new Set(columns.flatMap(({ levels }) => levels))].filter((label) => label !== ignored);
  const labels = observed.filter((label) => !isMissingMarker(String(label))).sort(compareLabels);
  if (classes) {
    const unknownLabel = labels.find((label) => !classes.includes(label));
    if (unknownLabel === undefined) return [...new Set(classes)].filter((label) => label !== ignored);
    const detail = `A rating is ${quoteValue(unknownLabel)}, which \`classes\` does not list. If that means "not rated", set \`ignore_label\` to it. Otherwise add it to \`classes\`.`;
    throw createValidationError('unknown_label', detail, { parameter: 'classes' });
  }
  assertConsistentSpelling(labels, 'raters');
  runDiagnostics('task', { input: 'predictions' }, { ratings: labels });
  const missingMarkers = observed.filter((label) => isMissingMarker(String(label)));
  if (missingMarkers.length > 0)
    assumed.add('classes', labels, `${formatList(missingMarkers)} marks a missing rating.`);
  return labels;
}

/** Codes such as `2.50` are text among labels, and numbers here. */
function parseNumericRatings(labels: readonly Label[]): Float64Array | undefined {
  const values = Float64Array.from(labels, Number);
  return values.every(Number.isFinite) ? values : undefined;
}

/** The items that every panel rated at least twice. */
function findItemsRatedTwice(panels: Int32Array[][], rows: number): Int32Array {
  const kept = allocateInt32(rows);
  let size = 0;
  for (let row = 0; row < rows; row++) {
    const hasTwo = (ratings: Int32Array[]) => ratings.reduce((rated, codes) => rated + +(codes[row] >= 0), 0) > 1;
    if (panels.every(hasTwo)) kept[size++] = row;
  }
  return trimArray(kept, size);
}

export default defineTask({
  name: 'agreement',
  parameters: {
    classes: s.defineOption(v.pipe(v.array(s.label), v.minLength(1)), 'The ratings in order, for ordinal text labels.'),
    ignore_label: s.defineOption(s.label, 'A value that means "not rated", such as "None" or -1.'),
  },
  modelParameters: {
    raters: s.defineOption(s.columns, 'A column for each rater, with missing values where an item was not rated.'),
  },
  outputs: ['raters'],
  byName: () => [],
  async read({ classes, ignore_label }, models, source, context) {
    const roles = models.map(({ prefix, raters }) => ({ raters: createRaterRoles(`${prefix}raters`, raters, source) }));
    const all = await source.read({}, roles);
    const labels = resolveRatingLabels(
      all.models.flatMap(({ raters }) => raters),
      classes?.map(toLabel),
      ignore_label === undefined ? undefined : toLabel(ignore_label),
      context,
    );
    const codeByLabel = new Map(labels.map((label, code) => [label, code]));
    const panels = all.models.map(({ raters }) =>
      raters.map(({ codes, levels }) => {
        const recoded = levels.map((label) => codeByLabel.get(label) ?? -1);
        return registerBuffer(codes.map((code) => (code < 0 ? -1 : recoded[code])));
      }),
    );
    const kept = findItemsRatedTwice(panels, all.design.rows);
    if (kept.length === 0) {
      throw createValidationError(
        'no_rows',
        'No item has two ratings. Send a row for each item and a column for each rater.',
        {
          parameter: 'raters',
        },
      );
    }
    const values = parseNumericRatings(labels);
    const scale = { size: labels.length, values, isOrdered: !!(values || classes) || labels.length <= 2 };
    return {
      rows: { ...subsetRows({ ...all, models: [] }, kept), nDropped: all.nDropped + all.design.rows - kept.length },
      samples: panels.map((ratings): AgreementSample => {
        return {
          task: 'agreement',
          countsPairs: true,
          ratings: ratings.map((codes) => trimArray(codes, codes.length, kept)),
          scale,
        };
      }),
    };
  },
  metrics: agreementMetrics,
  primary: ['krippendorff_ordinal', 'krippendorff_nominal'],
  needs: {
    order: {
      wording: 'ordered ratings',
      unmet: ({ scale }: AgreementSample) =>
        scale.isOrdered ? undefined : ['classes_required', 'needs the order of the ratings. List them in `classes`.'],
    },
    numbers: {
      wording: 'numbers',
      unmet: ({ scale }) => (scale.values ? undefined : ['not_a_number', 'needs ratings that are all numbers.']),
    },
  },
  echo: {},
  details: {},
  curves: {},
  changed(a, b, design) {
    const rows =
      a.ratings.length === b.ratings.length
        ? countDifferingRows(a.ratings, b.ratings, design)
        : countRows({ sample: a, design });
    return { rows, isSameModel: false };
  },
});
