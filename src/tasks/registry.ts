// Tasks and metrics by name.
import * as v from 'valibot';
import { toFiniteOrNull } from '../core/reason.ts';
import type { Metric } from '../metric-engine/metric.ts';
import { assertDefined } from '../metric-engine/sample.ts';
import { records } from './index.ts';
import type { Task } from './task.ts';

export type TaskName = (typeof records)[number]['name'];

export const tasks = records as readonly object[] as readonly Task<TaskName>[];
export const taskNames = tasks.map(({ name }) => name);
export const getTask = (name: string) => assertDefined(tasks.find((task) => task.name === name));

export const metricsByTask = Object.fromEntries(tasks.map(({ name, metrics }) => [name, metrics]));

/** What follows a family's prefix. */
export const CUT_OFF = '[1-9][0-9]{0,8}';

export function findMetric({ metrics, families = [] }: Task, name: string): Metric | undefined {
  const digits = new RegExp(`${CUT_OFF}$`).exec(name)?.[0];
  const family = digits && families.find(({ prefix }) => prefix + digits === name);
  return family ? { ...family.at(Number(digits)), name } : metrics.find((metric) => metric.name === name);
}

/** The metric of this name in whichever task has one. Tasks that share a name agree on its direction and range. */
export const findMetricInAnyTask = (name: string) => tasks.map((task) => findMetric(task, name)).find(Boolean);

export const listMetricOptions = (metrics: readonly Metric[]) => [
  ...new Set(metrics.flatMap(({ options = [] }) => options)),
];
export const OPTION_NAMES = listMetricOptions(tasks.flatMap(({ metrics }) => metrics));

const describeEntries = (entries: v.ObjectEntries, per_model: boolean) =>
  Object.entries(entries).map(([name, schema]) => ({
    name,
    description: v.getDescription('wrapped' in schema ? (schema.wrapped as v.GenericSchema) : schema) ?? '',
    per_model,
  }));

export const taskCatalog = tasks.map(({ name, parameters, modelParameters, outputs, byName }) => ({
  name,
  parameters: [...describeEntries(parameters, false), ...describeEntries(modelParameters, true)],
  outputs: [...outputs],
  by_name: [...byName({})],
}));

export const metricCatalog = tasks.flatMap(({ name: task, metrics }) =>
  metrics.map(({ name, description, better, range, needs = [], options = [], interval }) => ({
    name,
    task,
    description,
    better,
    min: toFiniteOrNull(range[0]),
    max: toFiniteOrNull(range[1]),
    needs: [...needs],
    parameters: [...options],
    interval: interval.name,
  })),
);
