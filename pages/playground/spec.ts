// The server's OpenAPI schemas, and its catalog of tasks, metrics and learners.
import { getJson } from './api.ts';

export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  $ref?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  'x-bulk'?: 'table' | 'side' | 'column' | 'columns';
}

export interface TaskRecord {
  name: string;
  parameters: { name: string; description: string; per_model: boolean }[];
  outputs: string[];
  by_name: string[];
}

export interface Catalog {
  tasks: TaskRecord[];
  metrics: { name: string; task: string }[];
  learners: { type: string; tasks: string[]; parameters: { name: string; description: string }[] }[];
}

export interface Spec {
  catalog: Catalog;
  getRequestSchema(endpoint: string): Schema;
}

interface OpenApi {
  paths: Record<string, { post: { requestBody: { content: Record<string, { schema: { $ref: string } }> } } }>;
  components: { schemas: Record<string, Schema> };
}

export async function loadSpec(): Promise<Spec> {
  const [catalog, api] = await Promise.all([getJson<Catalog>('v1/catalog'), getJson<OpenApi>('openapi.json')]);
  const resolveReference = (schema: Schema) => api.components.schemas[schema.$ref?.replace(/.*\//, '') ?? ''];
  // A form can switch between tasks or inputs, so it reads the parameters of every branch.
  const getRequestSchema = (endpoint: string) => {
    const request = resolveReference(api.paths[`/${endpoint}`].post.requestBody.content['application/json'].schema);
    const branches = request.oneOf?.map(resolveReference);
    if (!branches) return request;
    const common = branches[0].allOf?.map(resolveReference) ?? [];
    return { anyOf: [...branches, ...common].map(({ properties }) => ({ properties })) };
  };
  return { catalog, getRequestSchema };
}

/** The non-union alternatives of `schema`. */
export const flattenUnions = (schema: Schema = {}): Schema[] =>
  schema['x-bulk'] ? [schema] : ((schema.anyOf ?? schema.oneOf)?.flatMap(flattenUnions) ?? [schema]);

/** A path in a request, such as `['metrics', 0, 'covariate']`. */
export type Path = (string | number)[];

/** Accepts what any of `schemas` accepts. Of column parameters, one that takes several columns is the widest. */
function mergeSchemas(schemas: Schema[]): Schema | undefined {
  const [first] = schemas;
  if (schemas.length < 2 || first['x-bulk']) return schemas.find((schema) => schema['x-bulk'] === 'columns') ?? first;
  return { description: first.description, default: first.default, anyOf: schemas };
}

export const getSchemaAt = (root: Schema | undefined, path: Path): Schema | undefined =>
  path.reduce<Schema | undefined>(
    (schema, step) =>
      mergeSchemas(
        flattenUnions(schema).flatMap(
          ({ items, properties }) => (typeof step === 'number' ? items : properties?.[step]) ?? [],
        ),
      ),
    root,
  );

export const listPropertyNames = (root: Schema, path: Path) => [
  ...new Set(flattenUnions(getSchemaAt(root, path)).flatMap(({ properties = {} }) => Object.keys(properties))),
];

/** The notation of error responses, such as `metrics[0].covariate`. */
export const formatPath = (path: Path) =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : i > 0 ? `.${step}` : step)).join('');
