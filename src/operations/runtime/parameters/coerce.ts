// Coerces input to the shape of its schema. A value that cannot be coerced is left for validation to reject.

import { findNearestName, truncateText } from '../../../core/messages.ts';
import { isRecord } from '../../../core/objects.ts';
import { createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { isNumeral, parseBoolean } from '../../../table/labels.ts';
import { type CoercionContext, parseField, TextField } from './fields.ts';
import {
  findBulkKind,
  flattenUnion,
  isList,
  isNullable,
  isObject,
  matchesShape,
  type SchemaShape,
  unwrapSchema,
} from './shape.ts';

export function coerceEntries(
  entries: Record<string, SchemaShape>,
  input: Record<string, unknown>,
  scope: CoercionContext,
  prefix = '',
): Record<string, unknown> {
  const output: Record<string, unknown> = {};
  for (const key of Object.keys(input)) {
    if (!Object.hasOwn(entries, key)) throw createUnknownParameterError(key, Object.keys(entries), prefix);
    const shape = entries[key];
    const raw = input[key];
    const value = raw instanceof TextField ? parseField(shape, raw, scope, prefix + key) : raw;
    // Python's None and R's NULL (which jsonlite writes as {}) mean "not given".
    const absent = value === null ? !isNullable(shape) : value === undefined || isEmptyInPlaceOfValue(shape, value);
    if (!absent) output[key] = coerceValue(shape, value, scope, prefix + key);
  }
  return output;
}

function isEmptyInPlaceOfValue(shape: SchemaShape, value: unknown): boolean {
  if (!isRecord(value) || flattenUnion(shape).some(isObject)) return false;
  for (const _ in value) return false;
  return true;
}

function createUnknownParameterError(key: string, known: string[], prefix: string) {
  const parameter = prefix + truncateText(key);
  const suggestion = findNearestName(key, known);
  const hint = suggestion ? `Did you mean \`${prefix}${suggestion}\`?` : `Use only these: ${known.join(', ')}.`;
  const detail = `There is no parameter \`${parameter}\`. ${hint}`;
  return createValidationError('unknown_parameter', detail, { parameter });
}

function coerceValue(shape: SchemaShape, value: unknown, scope: CoercionContext, path: string): unknown {
  const choices = flattenUnion(shape);
  const bulk = findBulkKind(choices);
  if (bulk) {
    const unboxed = Array.isArray(value) && value.length === 1 ? value[0] : value;
    return choices.some((choice) => choice.type !== 'custom' && matchesShape(choice, unboxed))
      ? unboxed
      : coerceBulk(bulk, value, scope);
  }
  if (ArrayBuffer.isView(value)) return coerceValue(shape, Array.from(value as Float64Array, Number), scope, path);
  const list = choices.find(isList);
  if (Array.isArray(value)) {
    if (!list)
      return value.length === 1 && !Array.isArray(value[0]) ? coerceValue(shape, value[0], scope, path) : value;
    return coerceItems(list, value, scope, path);
  }
  const object = isRecord(value) && choices.find(isObject);
  if (object) return coerceObject(object, value, scope, path);
  const single = choices.filter((choice) => !isList(choice) && !isObject(choice));
  if (list && (single.length === 0 || isRecord(value))) return coerceItems(list, [value], scope, path);
  const coerced = coerceScalar(single, value);
  return list && !single.some((choice) => matchesShape(choice, coerced))
    ? coerceItems(list, [value], scope, path)
    : coerced;
}

function coerceBulk(kind: string, value: unknown, scope: CoercionContext): unknown {
  if (kind === 'table') return value;
  // R boxes a column's name, and unboxes a column of one row.
  if (typeof value === 'number' || typeof value === 'boolean') return [value];
  const boxed = Array.isArray(value) && value.length === 1 && typeof value[0] === 'string';
  return boxed && scope.hasColumn(value[0]) ? value[0] : value;
}

function coerceItems(list: SchemaShape, items: unknown[], scope: CoercionContext, path: string): unknown[] {
  assertWithinLimit(scope.limits, 'listItems', items.length, path);
  return items.map((item, i) => {
    const shape = list.item ?? list.items?.[i];
    return shape ? coerceValue(shape, item, scope, `${path}[${i}]`) : item;
  });
}

function coerceObject(
  shape: SchemaShape,
  value: Record<string, unknown>,
  scope: CoercionContext,
  path: string,
): unknown {
  if (shape.type === 'variant') {
    const key = shape.key as string;
    const tag = [value[key]].flat()[0];
    const option = (shape.options as SchemaShape[]).find(
      ({ entries }) => entries && matchesShape(unwrapSchema(entries[key]), tag),
    );
    return option ? coerceObject(option, value, scope, path) : { ...value, [key]: tag };
  }
  if (shape.entries)
    return shape.type === 'loose_object' ? value : coerceEntries(shape.entries, value, scope, `${path}.`);
  const entries = Object.entries(value);
  assertWithinLimit(scope.limits, 'listItems', entries.length, path);
  const item = shape.value as SchemaShape;
  return Object.fromEntries(
    entries.map(([key, each]) => [key, coerceValue(item, each, scope, `${path}.${truncateText(key)}`)]),
  );
}

function coerceScalar(choices: SchemaShape[], value: unknown): unknown {
  const text = typeof value === 'string' ? value.trim() : '';
  const booleanValue = parseBoolean(text) ?? (text === '0' || text === '1' ? Number(text) : undefined);
  const candidates = [
    value,
    isNumeral(text) ? Number(text) : undefined,
    booleanValue === undefined ? undefined : booleanValue === 1,
    typeof value === 'number' ? String(value) : text || undefined,
  ];
  return candidates.find((each) => each !== undefined && choices.some((choice) => matchesShape(choice, each))) ?? value;
}
