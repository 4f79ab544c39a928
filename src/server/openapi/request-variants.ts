// Narrows an operation's parameters to one task or one A/B input, for the OpenAPI document and `--help`.
import * as v from 'valibot';
import { INPUT_SPECIFIC_PARAMETERS } from '../../ab/input/read-experiment.ts';
import { retentionOptions } from '../../ab/specification/retention.ts';
import { learners, learnerTypes } from '../../learners/registry.ts';
import { formatEntries } from '../../operations/runtime/parameters/format-options.ts';
import { type SchemaShape, unwrapSchema } from '../../operations/runtime/parameters/shape.ts';
import { metric as abMetric } from '../../operations/schemas/ab.ts';
import { comparedParameters } from '../../operations/schemas/comparison.ts';
import { gridEntries, learnerType } from '../../operations/schemas/model-selection.ts';
import { defineOption, table, withDescription } from '../../schema/primitives.ts';
import { getTask } from '../../tasks/registry.ts';
import { defineMetricName, metricName, modelParameters, taskParameters } from '../../tasks/schema.ts';

/** Maps a schema, by identity, to its replacement, or to undefined to omit it from the object that has it. */
type Replacements = Map<unknown, unknown>;

export interface RequestVariants {
  /** The parameter whose value selects the variant. */
  selector: 'task' | 'input';
  /** `value` is undefined for a request that omits an optional `task`. */
  variants: { value?: string; entries: v.ObjectEntries }[];
}

function replaceEntries(entries: object, replacements: Replacements): v.ObjectEntries {
  const replaced = Object.entries(entries).map(([name, schema]) => [name, replaceSchema(schema, replacements)]);
  return Object.fromEntries(replaced.filter(([, schema]) => schema));
}

/** The copy is for introspection only: it still validates as the original does. */
function replaceSchema(schema: SchemaShape, replacements: Replacements): unknown {
  if (replacements.has(schema)) return replacements.get(schema);
  const { wrapped, item, pipe, entries, options } = schema;
  const replace = (child: unknown) => replaceSchema(child as SchemaShape, replacements);
  return {
    ...schema,
    ...(wrapped && { wrapped: replace(wrapped) }),
    ...(item && { item: replace(item) }),
    ...(pipe && { pipe: pipe.map(replace) }),
    ...(entries && { entries: replaceEntries(entries, replacements) }),
    ...(schema.type === 'union' && { options: options?.map(replace) }),
  };
}

const omitEntries = (entries: v.ObjectEntries, names: readonly string[]) =>
  Object.fromEntries(Object.entries(entries).filter(([name]) => !names.includes(name)));

function narrowToTask(entries: v.ObjectEntries, name: string): v.ObjectEntries {
  const task = getTask(name);
  const declared = { ...task.parameters, ...task.modelParameters };
  const types = learnerTypes.filter((type) => learners[type].tasks.some((supported) => supported === name));
  const hyperparameters = types.flatMap((type) => Object.keys(learners[type].parameters));
  const replacements: Replacements = new Map<unknown, unknown>([
    ...[taskParameters, modelParameters]
      .flatMap(Object.entries)
      .map(([parameter, merged]) => [merged, declared[parameter]] as const),
    ...Object.values(omitEntries(gridEntries, hyperparameters)).map((schema) => [schema, undefined] as const),
    [metricName, defineMetricName([task])],
    [learnerType, v.picklist(types)],
  ]);
  const inapplicable = [
    'sd_diff',
    ...(Object.keys(task.curves).length > 0 ? [] : ['curves', 'max_points']),
    ...(task.outputs.includes('y_pred') && task.outputs.includes('y_score') ? [] : ['columns_are']),
    ...('classes' in declared ? [] : ['classes']),
  ];
  return {
    ...replaceEntries(omitEntries(entries, inapplicable), replacements),
    task: withDescription(v.picklist([name]), 'The prediction task.'),
  };
}

const SUMMARY_METRIC_OPTIONS = ['column', 'name', 'better', 'guardrail'];
/** For each input: the tables of the other inputs, and the options of `metrics` that it rejects. */
const INAPPLICABLE_BY_INPUT: Record<string, { tables: string[]; options: readonly string[] }> = {
  rows: { tables: ['summaries', 'exposures', 'events'], options: ['where', 'window_days', 'covariate_days'] },
  summaries: {
    tables: ['exposures', 'events'],
    options: Object.keys(omitEntries(abMetric.entries, SUMMARY_METRIC_OPTIONS)),
  },
  events: { tables: ['summaries'], options: ['covariate_denominator', ...retentionOptions] },
};

function narrowToInput(entries: v.ObjectEntries, input: string): v.ObjectEntries {
  const { tables, options } = INAPPLICABLE_BY_INPUT[input];
  const parameters = INPUT_SPECIFIC_PARAMETERS.flatMap(([names, inputs]) =>
    inputs.some((supported) => supported === input) ? [] : names,
  );
  const replacements = new Map([[abMetric, v.strictObject(omitEntries(abMetric.entries, options))]]);
  return {
    ...replaceEntries(omitEntries(entries, [...tables, ...parameters]), replacements),
    ...(input === 'events' && { data: defineOption(table, 'Only with `cells`: the result of the SQL query.') }),
    input: defineOption(v.picklist([input]), 'The kind of input. By default, it is inferred from the tables sent.'),
  };
}

/** The parameters of each task or A/B input, or undefined if the operation has neither. */
export function listRequestVariants(entries: v.ObjectEntries): RequestVariants | undefined {
  const selector = (['task', 'input'] as const).find((name) => name in entries);
  if (!selector) return undefined;
  const narrow = selector === 'task' ? narrowToTask : narrowToInput;
  const values = unwrapSchema(entries[selector]).options as string[];
  const variants = values.map((value) => ({ value, entries: narrow(entries, value) }));
  if (entries.task?.type !== 'optional') return { selector, variants };
  // `/v1/compare/plan` takes `sd_diff` instead of a pilot run.
  const { confidence: _, ...pilot } = { ...comparedParameters, ...formatEntries };
  return { selector, variants: [{ entries: omitEntries(entries, ['task', ...Object.keys(pilot)]) }, ...variants] };
}
