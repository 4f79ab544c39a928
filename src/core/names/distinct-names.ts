import { quoteValue } from '../messages.ts';
import { createValidationError } from '../problem.ts';

/** The index of the first item that equals an earlier one, or -1. */
export function findFirstDuplicate(items: readonly unknown[]): number {
  const seen = new Set();
  return items.findIndex((item, index) => seen.add(item).size === index);
}

/**
 * Throws `duplicate_names` if two items of the list `parameter` share a `name`. `getParameter` locates the duplicate.
 */
export function assertDistinctNames(
  names: readonly (string | number)[],
  parameter: string,
  getParameter = (index: number) => `${parameter}[${index}].name`,
): void {
  const duplicateIndex = findFirstDuplicate(names);
  if (duplicateIndex < 0) return;
  const detail = `Two ${parameter} are called ${quoteValue(names[duplicateIndex])}. List it once, or give each its own \`name\`.`;
  throw createValidationError('duplicate_names', detail, { parameter: getParameter(duplicateIndex) });
}
