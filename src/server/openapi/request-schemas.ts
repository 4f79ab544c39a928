// The JSON schemas of an operation's request body.
import type { JsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { AnyOperation } from '../../operations/runtime/operation.ts';
import { getPublishedEntries } from './envelope.ts';
import { convertToJsonSchema } from './json-schema.ts';
import { listRequestVariants } from './request-variants.ts';

export const createSchemaRef = (name: string) => ({ $ref: `#/components/schemas/${name}` });

/** `/v1/ab/analyze` is `AbAnalyze`. */
export const toTypeName = (path: string) =>
  path.replace(/^\/v1/, '').replace(/[/-](\w)/g, (_, letter: string) => letter.toUpperCase());

/** The parameters of all tasks or inputs in one object, as a query string or a form needs them. */
export const buildRequestSchema = (operation: AnyOperation) =>
  convertToJsonSchema(v.strictObject(getPublishedEntries(operation)), 'input');

/**
 * The component schemas of a JSON body, by name. With tasks or inputs, `MetricsRequest` is one of
 * `MetricsRequestForRanking` and so on, each of which extends `MetricsCommonParameters`.
 */
export function buildRequestComponents(operation: AnyOperation): Record<string, JsonSchema> {
  const prefix = toTypeName(operation.path);
  const { selector, variants } = listRequestVariants(getPublishedEntries(operation)) ?? {};
  if (!variants) return { [`${prefix}Request`]: buildRequestSchema(operation) };

  const branches = variants.map(({ value, entries }) => {
    const { properties = {}, required = [] } = convertToJsonSchema(v.object(entries), 'input');
    return { value, name: `${prefix}RequestFor${toTypeName(`/${value ?? 'sd-diff'}`)}`, properties, required };
  });
  const isCommon = (parameter: string) =>
    new Set(branches.map(({ properties }) => JSON.stringify(properties[parameter]))).size === 1;
  const pickParameters = ({ properties, required }: (typeof branches)[number], common: boolean) => ({
    type: 'object' as const,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => isCommon(name) === common)),
    required: required.filter((name) => isCommon(name) === common),
  });
  const schemas = branches.map((branch) => [
    branch.name,
    {
      ...pickParameters(branch, false),
      allOf: [createSchemaRef(`${prefix}CommonParameters`)],
      // `input` is optional, so the table named after it also selects the branch. Rows are the default.
      ...(selector === 'input' &&
        branch.value !== 'rows' && { anyOf: [{ required: ['input'] }, { required: [branch.value] }] }),
      unevaluatedProperties: false,
    },
  ]);
  const mapping = Object.fromEntries(branches.map(({ value, name }) => [value, createSchemaRef(name).$ref]));
  const hasDiscriminator = branches.every(({ required }) => required.includes('task'));
  return {
    [`${prefix}Request`]: {
      oneOf: branches.map(({ name }) => createSchemaRef(name)),
      ...(hasDiscriminator && { discriminator: { propertyName: 'task', mapping } }),
    },
    ...Object.fromEntries(schemas),
    [`${prefix}CommonParameters`]: pickParameters(branches[0], true),
  };
}
