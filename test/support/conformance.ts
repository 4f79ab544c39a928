import * as v from 'valibot';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Returns the first path in `value` that `parsed` lacks: valibot drops the keys that a schema does not declare. */
function findUndeclaredKey(value: unknown, parsed: unknown, path: string): string | undefined {
  if (!isObject(value) || !isObject(parsed) || value === parsed) return undefined;
  for (const key of Object.keys(value)) {
    if (value[key] === undefined || ['__proto__', 'constructor', 'prototype'].includes(key)) continue;
    if (!Object.hasOwn(parsed, key)) return `${path}.${key}`;
    const found = findUndeclaredKey(value[key], parsed[key], `${path}.${key}`);
    if (found) return found;
  }
}

/** Throws unless `body` matches `entries` and has no undeclared key at any depth. */
export function assertMatchesSchema(entries: v.ObjectEntries, body: unknown, name = 'result'): void {
  const { success, output, issues } = v.safeParse(v.object(entries), body, { abortEarly: true });
  if (!success) throw new Error(`${name} does not fit its schema at ${v.getDotPath(issues[0])}: ${issues[0].message}`);
  const extra = findUndeclaredKey(body, output, name);
  if (extra) throw new Error(`${extra} is not in the schema`);
}

/** JSON turns NaN and Infinity into null, so call this before the result is serialized. */
export function assertFinite(value: unknown, path = 'result'): void {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${path} is ${value}`);
  if (!isObject(value)) return;
  for (const [key, item] of Object.entries(value)) {
    if (isObject(item) || (typeof item === 'number' && !Number.isFinite(item))) assertFinite(item, `${path}.${key}`);
  }
}
