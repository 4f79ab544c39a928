// Builds a request from the form's fields.
import { RequestError } from '../api.ts';
import { type Request, setAtPath } from '../request.ts';
import { flattenUnions } from '../spec.ts';
import type { FieldError } from './field-errors.ts';
import type { Field, FormBuilder } from './form-builder.ts';
import type { Upload } from './uploads.ts';

const createFieldError = (key: string, detail: string) => new RequestError(detail, [{ key, detail } as FieldError]);

/** The server parses top-level text parameters, but values inside a list or object must already be typed. */
function parseFieldValue({ key, value, kind, path = [], schema }: Field): unknown {
  if (kind !== 'text' || typeof value !== 'string') return value;
  const types = flattenUnions(schema).map(({ type }) => type);
  if (types.includes('string') || !types.some((type) => type === 'number' || type === 'integer')) return value;
  if (types.includes('array') && value.includes(',')) return value.split(',').map(Number);
  const number = value.endsWith('%') ? Number(`${value.slice(0, -1).trim()}e-2`) : Number(value);
  if (Number.isFinite(number)) return number;
  if (path.length === 1 && types.length > 1) return value;
  throw createFieldError(
    key,
    'Write a number, with a point for decimals and nothing between thousands, such as 12000 or 0.05.',
  );
}

function formatRequiredMessage({ kind, selectsColumns: ofColumns }: Field): string {
  if (kind.startsWith('file')) return 'Choose a file or an example first.';
  if (kind === 'text') return 'Fill this in.';
  return kind === 'many' ? 'Choose at least one.' : `Choose ${ofColumns ? 'a column' : 'one'}.`;
}

/** Throws a `RequestError` if a field is missing or invalid. */
export function buildRequest({ fields, fixed, anyOf, endpoint }: FormBuilder, charset?: string): Request {
  const blank = fields.find(({ required, value }) => required && value === undefined);
  if (blank) throw createFieldError(blank.key, formatRequiredMessage(blank));
  const unmet = anyOf.find((list) => list.every(({ value }) => value === undefined));
  if (unmet)
    throw createFieldError(unmet[0].key, `Choose a column for ${unmet.map(({ label }) => label).join(' or ')}.`);
  const request: Request = { endpoint, parameters: {}, files: [], charset };
  for (const [path, value] of fixed) setAtPath(request.parameters, path, value);
  for (const field of fields) {
    if (!field.path || field.value === undefined) continue;
    if (!field.kind.startsWith('file')) setAtPath(request.parameters, field.path, parseFieldValue(field));
    else for (const file of (field.value as Upload).files) request.files.push([field.key, file]);
  }
  return request;
}
