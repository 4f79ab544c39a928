// Dotted paths into values that are objects or lists.
import { getOwnValue, isRecord } from '../../core/objects.ts';
import { isArrayValue } from '../source.ts';

export const isIndexKey = (key: string) => /^\d+$/.test(key);

/** `a.b[0]` and `a.b.0` are equivalent. */
export const splitDottedPath = (path: string) => path.replace(/\[(\d+)\]/g, '.$1').split('.');

/** In a list, a non-numeric key is looked up in every item. */
function getChild(value: unknown, key: string): unknown {
  if (value instanceof Map) return value.get(key);
  if (!isArrayValue(value)) return isRecord(value) ? getOwnValue(value, key) : undefined;
  if (isIndexKey(key)) return value[Number(key)];
  const items = Array.from(value, (item) => getChild(item, key));
  return items.some((item) => item !== undefined) ? items : undefined;
}

export const getAtPath = (rawValue: unknown, path: readonly string[]) => path.reduce(getChild, rawValue);

/** Matches `keys` against `value`, whose property names may contain dots. */
export function resolveDottedPath(value: unknown, keys: readonly string[]): string[] | undefined {
  if (keys.length === 0) return [];
  for (let length = keys.length; length > 0; length--) {
    const key = keys.slice(0, length).join('.');
    const child = getChild(value, key);
    const rest = child === undefined ? undefined : resolveDottedPath(child, keys.slice(length));
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** The paths from `name` to the values that satisfy `isLeaf`, at most `maxDepth` objects deep. */
export function listLeafPaths(
  name: string,
  value: unknown,
  isLeaf: (value: unknown) => boolean,
  maxDepth = 3,
): string[] {
  if (value instanceof Map) return listLeafPaths(name, Object.fromEntries(value), isLeaf, maxDepth);
  if (maxDepth === 0 || !isRecord(value) || value instanceof Date) return isLeaf(value) ? [name] : [];
  return Object.keys(value)
    .slice(0, 30)
    .flatMap((key) => listLeafPaths(name ? `${name}.${key}` : key, value[key], isLeaf, maxDepth - 1));
}
