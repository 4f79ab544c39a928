// Swagger UI over the server's own OpenAPI document.
import { API_KEY_STORAGE_KEY, resolveApiUrl } from './root.ts';

declare function SwaggerUIBundle(options: object): { preauthorizeApiKey(scheme: string, key: string): void };

interface Operation {
  description?: string;
  parameters?: { name: string; example?: string }[];
  requestBody?: { content: Record<string, { example?: object }> };
}

/**
 * The query parameters duplicate the JSON body's, for requests whose body is a table. Swagger UI would send the
 * defaults of both, which the server rejects as duplicates. So only the JSON form is shown, and the description lists
 * the others.
 */
function removeNonJsonInputs(operation: Operation): void {
  if (!operation.requestBody) return;
  const { 'application/json': json, 'multipart/form-data': form, ...tables } = operation.requestBody.content;
  const types = Object.keys(tables).map((type) => `\`${type}\``);
  operation.description = [
    operation.description,
    types.length > 0 &&
      `The body may instead be the table, with the other parameters in the query string: ${types.join(', ')}.`,
    form && 'As `multipart/form-data`, tables are files and the other parameters are fields.',
    'The Schema tab describes every parameter.',
  ]
    .filter(Boolean)
    .join('\n\n');
  operation.parameters = [];
  operation.requestBody.content = { 'application/json': json };
}

interface Component {
  $ref?: string;
  allOf?: Component[];
  properties?: object;
  required?: string[];
}

/**
 * Swagger UI takes seconds to resolve an operation's references, and shows the branches of a `oneOf` without names. So
 * each reference is replaced with its titled component, merged with the common parameters that it extends.
 */
function inlineReferences<Value>(value: Value, components: Record<string, Record<string, Component>>): Value {
  return JSON.parse(JSON.stringify(value), (_, node?: Component) => {
    if (!node?.$ref) return node;
    const { $ref, ...siblings } = node;
    const [section, title] = $ref.split('/').slice(-2);
    const { allOf: [common] = [], ...component } = inlineReferences(components[section][title], components);
    const merged = common && {
      properties: { ...component.properties, ...common.properties },
      required: [component, common].flatMap(({ required = [] }) => required),
    };
    return { title, ...component, ...merged, ...siblings, discriminator: undefined };
  });
}

/** The examples refer to a run that does not exist, so executing one first saves that run for a day. */
const EXAMPLE = { name: 'docs-example', id: 'its-example-run' };

function setExampleParameters(operation: Operation): void {
  const pathParameters = (operation.parameters ?? []).filter(({ name }) => name in EXAMPLE);
  for (const parameter of pathParameters) parameter.example = EXAMPLE[parameter.name as keyof typeof EXAMPLE];
  if (pathParameters.length > 0)
    operation.description = `To try this on \`${EXAMPLE.name}\`, the page first saves a run there, which lasts a day.`;
}

async function saveExampleRun(request: { url: string; headers: Record<string, string> }) {
  if (!new RegExp(`/experiments/${EXAMPLE.name}([/?]|$)`).test(request.url)) return request;
  const { example } = spec.paths['/v1/metrics'].post.requestBody?.content['application/json'] ?? {};
  const response = await fetch(resolveApiUrl('v1/metrics'), {
    method: 'POST',
    headers: { ...request.headers, accept: 'application/json', 'content-type': 'application/json' },
    body: JSON.stringify({ ...example, experiment: EXAMPLE.name, expires_in_days: 1 }),
  });
  // An error, such as a missing key, is reported by the original request.
  if (response.ok) request.url = request.url.replace(EXAMPLE.id, (await response.json()).run.id);
  return request;
}

const darkModeQuery = matchMedia('(prefers-color-scheme: dark)');
const applyColorScheme = () => document.documentElement.classList.toggle('dark-mode', darkModeQuery.matches);
darkModeQuery.addEventListener('change', applyColorScheme);
applyColorScheme();

const { components, ...source } = await (await fetch(resolveApiUrl('openapi.json'))).json();
const spec: { paths: Record<string, Record<string, Operation>> } = inlineReferences(source, components);
for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
  removeNonJsonInputs(operation);
  setExampleParameters(operation);
}

const ui = SwaggerUIBundle({
  dom_id: '#reference',
  spec: {
    ...spec,
    components: { securitySchemes: components.securitySchemes },
    tags: [{ name: 'metrics' }, { name: 'compare' }],
    servers: [{ url: resolveApiUrl('.').replace(/\/$/, '') }],
  },
  tryItOutEnabled: true,
  deepLinking: true,
  displayRequestDuration: true,
  defaultModelExpandDepth: 2,
  validatorUrl: null,
  // The highlighting colors have too little contrast.
  syntaxHighlight: false,
  requestInterceptor: saveExampleRun,
  onComplete() {
    const key = sessionStorage.getItem(API_KEY_STORAGE_KEY)?.trim();
    if (key) ui.preauthorizeApiKey('apiKey', key);
  },
});
