import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { selectUnionOption } from './drafts.ts';
import type { Schema } from './values.ts';

/**
 * Fields that are null when they do not apply: a gate's open bound, degrees of freedom, another learner's
 * hyperparameter.
 */
const NOT_STATISTICS = new Set('min max df df2 alpha degree C n_neighbors max_depth min_samples_leaf'.split(' '));

/**
 * The path of the first null statistic with no `reason` in its object or an ancestor. NaN is serialized as such a null.
 */
export function findUnexplainedNull(result: unknown, operation: AnyOperation): string | undefined {
  function search(value: unknown, provided: Schema, path: string): string | undefined {
    const schema = selectUnionOption(provided, value);
    if (value === null) return schema.type === 'number' ? path : undefined;
    if (typeof value !== 'object') return undefined;
    const entries = Object.entries(value);
    if (entries.some(([key, item]) => key.endsWith('reason') && item)) return undefined;
    for (const [key, item] of entries) {
      const inner = schema.entries?.[key] ?? schema.item ?? schema.value;
      const found = inner && !NOT_STATISTICS.has(key) && search(item, inner, `${path}.${schema.value ? '*' : key}`);
      if (found) return found;
    }
    return undefined;
  }
  return search(result, { type: 'object', entries: operation.result as Record<string, Schema> }, 'result');
}
