import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import type * as v from 'valibot';

/** `display` is for reports only, and is not published. */
type Metadata = { display?: string; bulk?: string; jsonSchema?: object };

/** Checks that JSON Schema cannot express are omitted; bulk parameters publish their `jsonSchema` metadata. */
export function convertToJsonSchema(schema: v.GenericSchema, typeMode: 'input' | 'output'): JsonSchema {
  const { $schema: _, ...converted } = toJsonSchema(schema, {
    target: 'draft-2020-12',
    typeMode,
    errorMode: 'ignore',
    overrideAction({ jsonSchema }) {
      const { display: _display, bulk, jsonSchema: published, ...rest } = jsonSchema as Metadata;
      return (bulk ? { ...rest, ...published, 'x-bulk': bulk } : rest) as JsonSchema;
    },
  });
  return converted;
}
