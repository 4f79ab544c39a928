// The parameters and result keys of all tasks together.
import * as v from 'valibot';
import * as s from '../schema/primitives.ts';
import type { records } from './index.ts';
import { CUT_OFF, OPTION_NAMES, tasks } from './registry.ts';
import type { Task } from './task.ts';

type Part = 'parameters' | 'modelParameters' | 'echo' | 'details' | 'curves';
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueAt<Union, Key extends PropertyKey> = Union extends Record<Key, infer Value> ? Value : never;
type Merged<Union> = { [Key in KeysOf<Union>]: ValueAt<Union, Key> };
type Optional = v.OptionalSchema<v.GenericSchema, undefined>;
type Declaration = { task: string; schema: v.GenericSchema };

function mergeTaskSchemas<Name extends Part>(part: Name, join: (declarations: Declaration[]) => v.GenericSchema) {
  const all = tasks.flatMap((task) =>
    Object.entries(task[part]).map(([key, schema]) => ({ key, task: task.name, schema: (schema as Optional).wrapped })),
  );
  const entries = [...Map.groupBy(all, ({ key }) => key)].map(([key, each]) => [key, v.optional(join(each))]);
  return Object.fromEntries(entries) as Merged<(typeof records)[number][Name]>;
}

/** Concatenates the tasks' descriptions. If any task accepts several columns, its wider schema is used. */
function mergeParameter(declarations: Declaration[]): v.GenericSchema {
  const descriptions = declarations.map(({ task, schema }) => `${task}: ${v.getDescription(schema)}`);
  const { schema } = declarations.find(({ schema }) => v.getMetadata(schema).bulk === 'columns') ?? declarations[0];
  return s.withDescription(schema, `For ${descriptions.join(' For ')}`);
}

function mergeResultKey(declarations: Declaration[]): v.GenericSchema {
  const schemas = [...new Set(declarations.map(({ schema }) => schema))];
  return schemas.length > 1 ? v.union(schemas) : schemas[0];
}

export const taskParameters = mergeTaskSchemas('parameters', mergeParameter);
export const modelParameters = mergeTaskSchemas('modelParameters', mergeParameter);
export const taskEcho = mergeTaskSchemas('echo', mergeResultKey);
export const taskDetails = mergeTaskSchemas('details', mergeResultKey);
export const taskCurves = mergeTaskSchemas('curves', mergeResultKey);

/** The parameters that metrics read. A result echoes those in use. */
export const optionParameters = v.pick(v.object(taskParameters), [OPTION_NAMES[0], ...OPTION_NAMES]).entries;

/** A metric name of `owners`. It is validated when metrics are chosen, which gives the better message. */
export function defineMetricName(owners: readonly Task[]) {
  const names = [...new Set(owners.flatMap(({ metrics }) => metrics.map(({ name }) => name)))];
  const prefixes = owners.flatMap(({ families = [] }) => families.map(({ prefix }) => prefix.replaceAll('^', '\\^')));
  const withCutOff = { pattern: `^(?:${prefixes.join('|')})${CUT_OFF}$` };
  return v.pipe(
    v.string(),
    v.metadata(prefixes.length > 0 ? { anyOf: [{ enum: names }, withCutOff] } : { enum: names }),
  );
}

export const metricName = defineMetricName(tasks);
