// The files that derive from the source: the lists of operations and tasks, the library's functions, and schemas/.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { resolveFromRoot } from '../paths.ts';
import { generatePythonMethods } from './python-methods.ts';

/** File contents by path from the project root. */
type Files = Record<string, string>;

const readIfExists = (path: string) =>
  existsSync(resolveFromRoot(path)) ? readFileSync(resolveFromRoot(path), 'utf8') : undefined;
const formatJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

function generateOperationIndex(): Files {
  const files = readdirSync(resolveFromRoot('src/operations'), { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && /^export default /m.test(readIfExists(`src/operations/${file}`) ?? ''))
    .sort((a, b) => (basename(a) < basename(b) ? -1 : 1));
  const toIdentifier = (file: string) => basename(file, '.ts').replace(/-(\w)/g, (_, c) => c.toUpperCase());
  const lines = [
    '// Written by `npm run generate`: every file under this directory that default-exports an operation.',
    ...files.map((file) => `import ${toIdentifier(file)} from './${file}';`),
    "import type { AnyOperation } from './runtime/operation.ts';",
    '',
    'export const operations: readonly AnyOperation[] = [',
    ...files.map((file) => `  ${toIdentifier(file)},`),
    '];',
  ];
  const functions = [
    "// Written by `npm run generate`: the library's function for each operation.",
    "import type * as types from '../../schemas/library.ts';",
    ...files.map((file) => `import ${toIdentifier(file)}Operation from './${file}';`),
    "import { createLibraryFunction } from './runtime/call.ts';",
    '',
    ...files.map(toIdentifier).map((name) => {
      const type = `types.${name[0].toUpperCase()}${name.slice(1)}Function`;
      return `export const ${name}: ${type} = createLibraryFunction(${name}Operation);`;
    }),
  ];
  return {
    'src/operations/index.ts': `${lines.join('\n')}\n`,
    'src/operations/functions.ts': `${functions.join('\n')}\n`,
  };
}

/** The index of task records, and a separate index of their reports, which belong to a higher layer. */
function generateTaskIndexes(): Files {
  const listTasksWith = (file: string) =>
    readdirSync(resolveFromRoot('src/tasks'), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && readIfExists(`src/tasks/${entry.name}/${file}`))
      .map(({ name }) => name)
      .sort();
  const [tasks, tasksWithReport] = [listTasksWith('task.ts'), listTasksWith('report.ts')];
  const formatModule = (lines: string[]) => `${['// Written by `npm run generate`.', ...lines].join('\n')}\n`;
  const formatDirective = '// biome-ignore format: one line for each, so that additions merge';
  return {
    'src/tasks/index.ts': formatModule([
      ...tasks.map((name) => `import ${name} from './${name}/task.ts';`),
      '',
      formatDirective,
      'export const records = [',
      ...tasks.map((name) => `  ${name},`),
      '] as const;',
    ]),
    'src/report/views/tasks.ts': formatModule([
      ...tasksWithReport.map((name) => `import ${name} from '../../tasks/${name}/report.ts';`),
      "import type { TaskView } from './view.ts';",
      '',
      'export const taskViews: Record<string, TaskView | undefined> = {',
      ...tasksWithReport.map((name) => `  ${name},`),
      '};',
    ]),
  };
}

export const generateIndexes = (): Files => ({ ...generateOperationIndex(), ...generateTaskIndexes() });

/** The component schemas that `title` refers to, directly or indirectly. */
function listReferences(schemas: Record<string, object>, title: string): string[] {
  const direct = JSON.stringify(schemas[title]).match(/(?<=#\/components\/schemas\/)\w+/g) ?? [];
  return [...new Set([...direct, ...direct.flatMap((name) => listReferences(schemas, name))])];
}

/** Imports the source dynamically, so that it sees a newly written operation index. */
export async function generateSchemaFiles(): Promise<Files> {
  const { operations } = await import('../../../src/operations/index.ts');
  const { buildOpenApiDocument } = await import('../../../src/server/openapi/document.ts');
  const { buildRequestSchema } = await import('../../../src/server/openapi/request-schemas.ts');
  const { generateLibraryTypes } = await import('./library-types.ts');
  const document = buildOpenApiDocument(operations);
  const files: Files = {
    'schemas/openapi.json': formatJson(document),
    'schemas/library.ts': generateLibraryTypes(operations),
  };
  const { schemas } = document.components;
  const referenced = new Set(Object.keys(schemas).flatMap((title) => listReferences(schemas, title)));
  for (const title of Object.keys(schemas).filter((title) => !referenced.has(title))) {
    const name = title.replace(/\B[A-Z]/g, '-$&').toLowerCase();
    // Each file is self-contained, and omits the keyword that only OpenAPI defines.
    const definitions = listReferences(schemas, title).map((reference) => [reference, schemas[reference]]);
    files[`schemas/${name}.json`] = formatJson({
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      title,
      ...schemas[title],
      discriminator: undefined,
      ...(definitions.length > 0 && { $defs: Object.fromEntries(definitions) }),
    }).replaceAll('#/components/schemas/', '#/$defs/');
  }
  const requests = operations.map((operation) => ({ ...operation, request: buildRequestSchema(operation) }));
  return { ...files, 'clients/python/src/holdout/operations.py': generatePythonMethods(requests) };
}

/** The paths whose contents on disk differ from `files`. */
export const listStalePaths = (files: Files) => Object.keys(files).filter((path) => readIfExists(path) !== files[path]);

/** Writes stale files atomically, since test files that run in parallel may each be building. */
export function writeFiles(files: Files): void {
  for (const path of listStalePaths(files)) {
    mkdirSync(dirname(resolveFromRoot(path)), { recursive: true });
    const tempPath = resolveFromRoot(`${path}.${process.pid}.part`);
    writeFileSync(tempPath, files[path]);
    renameSync(tempPath, resolveFromRoot(path));
  }
}
