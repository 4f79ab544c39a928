import type { JsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { reasons } from '../../core/reason.ts';
import { warningCodes } from '../../core/warnings.ts';
import type { AnyOperation } from '../../operations/runtime/operation.ts';
import { problemSchema } from '../responses/problem-details.ts';
import { pathExamples, type Resource, resources } from '../runs/resources.ts';
import { version } from '../version.ts';
import { buildCatalogExample, catalogSchema } from './catalog.ts';
import { getQueryEntries, getResponseEntries } from './envelope.ts';
import { convertToJsonSchema } from './json-schema.ts';
import { buildRequestComponents, buildRequestSchema, createSchemaRef, toTypeName } from './request-schemas.ts';

type Property = JsonSchema & { 'x-bulk'?: string };

const TEXT_TABLE_TYPES = ['text/csv', 'text/tab-separated-values', 'application/x-ndjson'];
const BINARY_TABLE_TYPES = [
  'application/vnd.apache.parquet',
  'application/vnd.apache.arrow.stream',
  'application/vnd.apache.arrow.file',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  'application/zip',
];
const REPORT_TYPES = ['text/csv', 'text/plain', 'text/html'];
const TEXT_SCHEMA = { type: 'string' };
const FILE_SCHEMA = { type: 'string', format: 'binary' };
const createContentMap = (types: string[], schema: object) =>
  Object.fromEntries(types.map((type) => [type, { schema }]));

const containsObjects = (schema: JsonSchema | boolean | undefined): boolean =>
  typeof schema === 'object' &&
  (schema.type === 'object' ||
    [schema.items ?? [], schema.anyOf ?? [], schema.oneOf ?? []].flat().some(containsObjects));

/** How a parameter is encoded in a query string or a form: a column as its name, and objects as JSON text. */
function getFieldEncoding(property: Property): { schema: object; json: boolean } {
  if (property['x-bulk'] === 'columns') return { schema: { type: 'array', items: TEXT_SCHEMA }, json: false };
  if (property['x-bulk']) return { schema: TEXT_SCHEMA, json: false };
  const { description: _, ...schema } = property;
  return { schema, json: containsObjects(property) };
}

function describeQueryParameter([name, property]: [string, Property]) {
  const { schema, json } = getFieldEncoding(property);
  const value = json ? { content: createContentMap(['application/json'], schema) } : { schema };
  return { name, in: 'query', description: property.description, ...value };
}

function describeTableInputs(request: JsonSchema) {
  const properties = Object.entries(request.properties ?? {}) as [string, Property][];
  const isTable = (property: Property) => property['x-bulk'] === 'table';
  const mayBeFile = (property: Property) => isTable(property) || property['x-bulk'] === 'side';
  const query = properties.filter(([, property]) => !isTable(property)).map(describeQueryParameter);
  const fields = properties.map(([name, property]) => [
    name,
    { ...(mayBeFile(property) ? FILE_SCHEMA : getFieldEncoding(property).schema), description: property.description },
  ]);
  const form = { type: 'object', properties: Object.fromEntries(fields), required: request.required };
  const takesData = properties.some(([name]) => name === 'data');
  const bodies = {
    ...(takesData && {
      ...createContentMap(TEXT_TABLE_TYPES, TEXT_SCHEMA),
      ...createContentMap(BINARY_TABLE_TYPES, FILE_SCHEMA),
    }),
    ...(properties.some(([, property]) => mayBeFile(property)) && createContentMap(['multipart/form-data'], form)),
  };
  return { query: takesData ? query : [], bodies };
}

const toOperationId = (name: string) => name[0].toLowerCase() + name.slice(1);
const PROBLEM_RESPONSE = { $ref: '#/components/responses/Problem' };

const describeResponse = (description: string, schemaName: string, rendered: boolean, example?: object) => ({
  description,
  content: {
    'application/json': { schema: createSchemaRef(schemaName), example },
    ...(rendered && createContentMap(REPORT_TYPES, TEXT_SCHEMA)),
  },
});

function describeOperation(operation: AnyOperation, name: string) {
  const { query, bodies } = describeTableInputs(buildRequestSchema(operation));
  const json = { schema: createSchemaRef(`${name}Request`), example: operation.example };
  const failed = describeResponse('The same result, when `fail` is true and `passed` is false.', `${name}Result`, true);
  return {
    operationId: toOperationId(name),
    tags: [operation.path.split('/')[2]],
    summary: operation.summary,
    description: operation.description,
    parameters: query,
    requestBody: { required: true, content: { 'application/json': json, ...bodies } },
    responses: {
      200: describeResponse('The result, in the format that `Accept` asks for.', `${name}Result`, true),
      ...('fail' in operation.parameters && { 409: failed }),
      default: PROBLEM_RESPONSE,
    },
  };
}

function describeResource(resource: Resource) {
  const { name, path, summary, example } = resource;
  const inPath = Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: TEXT_SCHEMA,
    example: pathExamples[name],
  }));
  const properties = Object.entries(
    convertToJsonSchema(v.object(getQueryEntries(resource)), 'input').properties ?? {},
  ) as [string, Property][];
  return {
    operationId: toOperationId(name),
    tags: ['experiments'],
    summary,
    parameters: [...inPath, ...properties.map(describeQueryParameter)],
    responses: { 200: describeResponse('The result.', `${name}Result`, true, example), default: PROBLEM_RESPONSE },
  };
}

const describePublicEndpoint = (name: string, summary: string, example: object) => ({
  get: {
    operationId: toOperationId(name),
    tags: ['server'],
    summary,
    security: [],
    responses: { 200: describeResponse('The result.', name, false, example), default: PROBLEM_RESPONSE },
  },
});

/** Publishes the long lists of codes once, and replaces each occurrence with a reference. */
function extractCodeLists(schemas: Record<string, JsonSchema>): Record<string, JsonSchema> {
  const lists = Object.entries({ Reason: reasons, WarningCode: warningCodes });
  const text = JSON.stringify(schemas, (_, schema?: JsonSchema) => {
    const list = schema?.enum && lists.find(([, codes]) => String(codes) === String(schema.enum));
    return list ? { ...createSchemaRef(list[0]), description: schema.description } : schema;
  });
  const components = lists.map(([name, codes]) => [name, { type: 'string', enum: codes }]);
  return { ...JSON.parse(text), ...Object.fromEntries(components) };
}

export function buildOpenApiDocument(operations: readonly AnyOperation[]) {
  const schemas: Record<string, JsonSchema> = {
    Problem: convertToJsonSchema(problemSchema, 'output'),
    Health: convertToJsonSchema(v.object({ status: v.literal('ok'), version: v.string() }), 'output'),
    Catalog: convertToJsonSchema(catalogSchema, 'output'),
  };
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    const name = toTypeName(operation.path);
    Object.assign(schemas, buildRequestComponents(operation));
    schemas[`${name}Result`] = convertToJsonSchema(v.object(getResponseEntries(operation)), 'output');
    paths[operation.path] = { post: describeOperation(operation, name) };
  }
  for (const resource of resources) {
    schemas[`${resource.name}Result`] = convertToJsonSchema(v.object(resource.result), 'output');
    paths[resource.path] = { ...paths[resource.path], [resource.method]: describeResource(resource) };
  }
  paths['/v1/health'] = describePublicEndpoint('Health', 'Check that the server is up', { status: 'ok', version });
  paths['/v1/catalog'] = describePublicEndpoint(
    'Catalog',
    'List the tasks, metrics, learners and limits',
    buildCatalogExample(operations),
  );

  const Problem = {
    description: 'An RFC 9457 problem, whose `detail` says what to change.',
    content: createContentMap(['application/problem+json'], createSchemaRef('Problem')),
  };
  const apiKey = { type: 'http', scheme: 'bearer', description: 'A local server without `API_KEYS` needs none.' };
  return {
    openapi: '3.1.0',
    info: { title: 'Holdout', version, description: 'Is this model, or this change, really better?' },
    // Relative to this document, so that it is also correct under a path prefix.
    servers: [{ url: '.' }],
    security: [{ apiKey: [] }, {}],
    paths,
    components: { schemas: extractCodeLists(schemas), responses: { Problem }, securitySchemes: { apiKey } },
  };
}
