import * as v from 'valibot';
import { formatLimitName, limits } from '../../core/resources/limits.ts';
import { learnerCatalog } from '../../learners/registry.ts';
import type { AnyOperation } from '../../operations/runtime/operation.ts';
import { defineRows, withDescription } from '../../schema/primitives.ts';
import { metricCatalog, taskCatalog } from '../../tasks/registry.ts';
import { version } from '../version.ts';

export const catalogSchema = v.object({
  version: v.string(),
  operations: defineRows({ path: v.string(), summary: v.string() }),
  tasks: defineRows({
    name: v.string(),
    parameters: defineRows({ name: v.string(), description: v.string(), per_model: v.boolean() }),
    outputs: withDescription(v.array(v.string()), 'The parameters that hold predictions.'),
    by_name: withDescription(v.array(v.string()), 'Those that default to a column of their own name.'),
  }),
  metrics: v.array(v.looseObject({ name: v.string(), description: v.string() })),
  learners: v.array(v.looseObject({ type: v.string(), description: v.string() })),
  limits: defineRows({ name: v.string(), max: v.number(), description: v.string() }),
});

export const buildCatalog = (operations: readonly AnyOperation[]) => ({
  version,
  operations: operations.map(({ path, summary }) => ({ path, summary })),
  tasks: taskCatalog,
  metrics: metricCatalog,
  learners: learnerCatalog,
  limits: Object.entries(limits).map(([name, { max, description }]) => ({
    name: formatLimitName(name),
    max,
    description,
  })),
});

/** The catalog with each list truncated to its first item. */
export const buildCatalogExample = (operations: readonly AnyOperation[]) =>
  Object.fromEntries(
    Object.entries(buildCatalog(operations)).map(([key, value]) => [
      key,
      Array.isArray(value) ? value.slice(0, 1) : value,
    ]),
  );
