// The A/B jobs: readouts from rows, from exposures and events, or from summaries, and sample size planning.
import { listMetricNames } from '../../../src/ab/specification/event-metric-names.ts';
import type { FieldOptions, FormBuilder, Job } from '../form/form-builder.ts';
import { listPropertyNames } from '../spec.ts';
import { addColumnField, addRemainingFields } from './shared.ts';

const ENDPOINT = 'v1/ab/analyze';
const MAX_VARIANTS = 12;
const EVENT_PARAMETERS = ['where', 'window_days', 'covariate_days', 'event_time', 'as_of'];
const SUMMARY_PARAMETERS = ['merge', 'cumulative'];
const UNIT_PARAMETERS = ['unit', 'per', 'aggregate', 'independent_rows', 'count', 'missing', 'by', 'stratify'];
/** Set per metric, so they have no top-level field that could override them. */
const PER_METRIC_PARAMETERS = ['better', 'metrics'];

const listSummaryColumns = (form: FormBuilder) =>
  listPropertyNames(form.spec.getRequestSchema(ENDPOINT), ['summaries', 0]).filter(
    (name) => name !== 'variant' && name !== 'time',
  );

const addRemainingAbFields = (form: FormBuilder, excluded: string[]) =>
  addRemainingFields(form, (name) => ![...excluded, ...PER_METRIC_PARAMETERS, 'summaries', 'input'].includes(name));

function addSplitFields(form: FormBuilder, variants: string[]): void {
  if (variants.length < 2 || variants.length > MAX_VARIANTS) return;
  const getKey = (variant: string) => `expected_split:${variant}`;
  const required = variants.some((variant) => form.getStoredValue(getKey(variant)));
  for (const variant of variants) {
    const group = 'Planned split, such as 90 and 10';
    form.addParameter(['expected_split', variant], {
      key: getKey(variant),
      label: variant,
      group,
      required,
      blank: 'equal',
      schema: { type: 'number' },
    });
  }
}

const listVariants = (form: FormBuilder) => form.getColumn(form.getField('variant')?.value)?.values ?? [];

function addVariantFields(form: FormBuilder): void {
  addColumnField(form, 'variant', { required: true, hint: undefined });
  form.addParameter('control', { options: listVariants(form) });
}

/** Values are keyed by `name`, not `index`, so they stay with their metric when an earlier one is selected. */
function createMetricBuilder(form: FormBuilder, index: number, name: string, group = name) {
  const getFieldOptions = (option: string): FieldOptions => ({ key: `${option}:${name}`, group });
  return {
    addOption: (option: string, fieldOptions?: FieldOptions) =>
      form.addParameter(['metrics', index, option], { ...getFieldOptions(option), ...fieldOptions }),
    addRemaining: (excluded: string[]) =>
      form.addRemaining((option) => !excluded.includes(option), ['metrics', index], getFieldOptions),
  };
}

function addGoalFields({ addOption }: ReturnType<typeof createMetricBuilder>): void {
  addOption('better', { blank: 'not set', hint: undefined });
  addOption('guardrail', { hint: 'The relative harm that is tolerated, such as 0.02 for 2%.' });
}

function addPrimaryField(form: FormBuilder, names: string[]): void {
  if (names.length > 1)
    form.addParameter('primary', {
      kind: 'one',
      options: names,
      blank: 'the first non-guardrail metric',
      hint: undefined,
    });
}

function addRowFields(form: FormBuilder): void {
  const options = form.names.filter((name) => name !== form.getField('variant')?.value);
  const columns =
    form.addChoice<string[]>('measured', 'Metrics', options, { kind: 'many', selectsColumns: true, required: true }) ??
    [];
  for (const [index, column] of columns.entries()) {
    form.fixed.push([['metrics', index, 'column'], column]);
    const metric = createMetricBuilder(form, index, column);
    addGoalFields(metric);
    metric.addOption('missing', { blank: String(form.getStoredValue('missing') ?? 'error'), hint: undefined });
    metric.addOption('covariate', {
      label: 'Covariates',
      kind: 'many',
      options: options.filter((name) => !columns.includes(name) && form.getColumn(name)?.kind !== 'text'),
      hint: 'Only columns from before the test. They narrow the interval.',
    });
    metric.addRemaining([...EVENT_PARAMETERS, 'name']);
  }
  addPrimaryField(form, columns);
  addSplitFields(form, listVariants(form));
  form.addParameter('unit');
  form.addParameter('by', { label: 'Segment by' });
  addRemainingAbFields(form, [...EVENT_PARAMETERS, ...SUMMARY_PARAMETERS, ...listSummaryColumns(form), 'primary']);
}

function addSummaryFields(form: FormBuilder): void {
  const asColumn = {
    kind: 'one',
    options: form.names,
    selectsColumns: true,
    hint: undefined,
    blank: 'none',
  } as const;
  for (const name of ['n', 'successes', 'mean', 'sd']) addColumnField(form, name, asColumn);
  const names = form.getColumn(addColumnField(form, 'metric', asColumn))?.values ?? [];
  for (const [index, name] of names.entries()) {
    form.fixed.push([['metrics', index, 'column'], name]);
    addGoalFields(createMetricBuilder(form, index, name));
  }
  if (names.length === 0) form.addParameter('better');
  addPrimaryField(form, names);
  addSplitFields(form, listVariants(form));
  const isIncluded = (name: string) => listSummaryColumns(form).includes(name);
  form.addRemaining(isIncluded, [], () => asColumn);
  addRemainingAbFields(form, [...EVENT_PARAMETERS, ...UNIT_PARAMETERS, 'primary']);
}

export const abTest: Job = {
  purpose: "An experiment's rows or totals: lifts with intervals, and whether to ship.",
  buildForm(form) {
    form.endpoint = ENDPOINT;
    form.addFile('data');
    addVariantFields(form);
    const suggestion = form.suggestions?.input;
    const hint = 'Rows of single units, or summaries: the totals of a variant in each row.';
    const input = form.addParameter('input', {
      label: 'The file holds',
      options: ['rows', 'summaries'],
      required: true,
      hint,
      suggestion,
    });
    (input === 'rows' ? addRowFields : addSummaryFields)(form);
  },
};

export const abEvents: Job = {
  purpose: 'Who saw which variant and when, and what they did afterwards.',
  buildForm(form) {
    form.endpoint = ENDPOINT;
    const uploads = [form.addFile('exposures'), form.addFile('events')];
    const [exposures, events] = uploads.map(({ columns }) => columns.map(({ name }) => name));
    form.addParameter('unit', {
      options: exposures.filter((name) => events.includes(name)),
      blank: 'detected from the values',
      hint: 'The randomisation unit. Both files must have this column.',
    });
    addVariantFields(form);
    form.addParameter('time', { options: exposures, blank: 'the column of dates', hint: undefined });
    const metrics: Parameters<typeof listMetricNames>[0][number][] = [];
    const groups: string[] = [];
    form.addList('metric', 1, (index, group) => {
      const metric = createMetricBuilder(form, index, group);
      const column = form.addChoice(`where:${group}`, 'Only events whose', events, {
        group,
        suggestion: uploads[1].suggestions?.columns.where,
        selectsColumns: true,
        blank: 'all events',
      });
      const options = form.getColumn(column)?.values ?? [];
      const value =
        column &&
        form.addParameter(['metrics', index, 'where', column], {
          key: `is:${group}`,
          label: 'Is',
          group,
          options,
          required: true,
        });
      const amount = metric.addOption('column', {
        label: 'Amount',
        options: events,
        hint: 'With none, the events are counted.',
      });
      const aggregate = metric.addOption('aggregate');
      metric.addOption('window_days');
      addGoalFields(metric);
      // No default name, since a name can imply a direction: `revenue` of refunds is not revenue.
      const name = metric.addOption('name', { hint: undefined });
      metrics.push({ name, column: amount, where: value ? { [column]: value } : {}, aggregate });
      groups.push(group);
      metric.addRemaining(['where']);
    });
    const names = listMetricNames(metrics);
    for (const [index, group] of groups.entries())
      Object.assign(form.getField(`name:${group}`) ?? {}, { blank: names[index] });
    addPrimaryField(form, names);
    addSplitFields(form, listVariants(form));
    form.addParameter('by', { label: 'Segment by', options: exposures });
    addRemainingAbFields(form, [...SUMMARY_PARAMETERS, ...listSummaryColumns(form), 'primary']);
  },
};

export const abTotals: Job = {
  purpose: "Type each variant's totals. No file is needed.",
  buildForm(form) {
    form.endpoint = ENDPOINT;
    const isRate =
      form.addChoice('totals', 'The metric is', ['a rate', 'a mean'], { required: true, suggestion: 'a rate' }) ===
      'a rate';
    const variants: string[] = [];
    form.addList('variant', 2, (index, group) => {
      const addOption = (name: string, fieldOptions?: FieldOptions) =>
        form.addParameter(['summaries', index, name], { group, required: true, hint: undefined, ...fieldOptions });
      const suggestion = index === 0 ? 'control' : String.fromCharCode('A'.charCodeAt(0) + index);
      variants.push(addOption('variant', { label: 'Name', suggestion }) ?? '');
      for (const name of isRate ? ['n', 'successes'] : ['n', 'mean', 'sd']) addOption(name);
    });
    form.addParameter('better', { blank: 'higher', hint: undefined });
    form.addParameter('control', { options: variants });
    addSplitFields(form, [...new Set(variants)]);
    addRemainingAbFields(form, [
      ...EVENT_PARAMETERS,
      ...SUMMARY_PARAMETERS,
      ...UNIT_PARAMETERS,
      ...listSummaryColumns(form),
      'variant',
      'primary',
      'time',
      'timeline',
    ]);
  },
};

export const abPlan: Job = {
  purpose: 'How many units a test needs for an effect, or what effect its units can find.',
  buildForm(form) {
    form.endpoint = 'v1/ab/plan';
    form.addParameter('baseline', {
      label: "The control's rate or mean",
      required: true,
      hint: 'Such as 0.1 for a rate of 10%.',
    });
    form.addParameter('sd', { hint: 'Only for a mean: the standard deviation per unit.' });
    form.addParameter('relative_mde', {
      hint: 'Such as 5%. Give an effect to get a size, a size to get an effect, or both to get the power.',
    });
    for (const name of ['mde', 'n_per_variant']) form.addParameter(name, { hint: undefined });
    for (const name of ['power', 'n_variants', 'daily_units']) form.addParameter(name);
    addRemainingFields(form, (name) => ![...UNIT_PARAMETERS, 'metrics', 'primary'].includes(name));
  },
};
