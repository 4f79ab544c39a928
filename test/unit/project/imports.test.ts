import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';

/** A directory may import only from itself and the directories listed after it. */
const LAYERS = [
  'index.ts',
  'cli',
  'worker.ts',
  'server',
  'report',
  'operations',
  'report/verdicts',
  'sql',
  'model-selection',
  'learners',
  'comparison',
  'monitoring',
  'ab',
  'tasks',
  'metric-engine',
  'diagnostics',
  'statistics',
  'schema',
  'table',
  'math',
  'core',
];

const files = readdirSync(resolveFromRoot('src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));
const imports = files.flatMap((file) =>
  Array.from(
    readFileSync(resolveFromRoot(`src/${file}`), 'utf8').matchAll(/(?:from|import) ?\(?'([^'\s]+)'/g),
    ([, name]) => ({
      file,
      target: name.startsWith('.') ? join(dirname(file), name) : name,
      local: name.startsWith('.') && name.endsWith('.ts') && !name.endsWith('/schemas/library.ts'),
    }),
  ),
);
/** A task's `report.ts` is in the task's directory, but belongs to the report layer, whose charts it uses. */
const isTaskReport = (file) => /^tasks\/\w+\/report\.ts$/.test(file);
const getLayerIndex = (file) =>
  isTaskReport(file) ? LAYERS.indexOf('report') : LAYERS.findLastIndex((layer) => `${file}/`.startsWith(`${layer}/`));

test('every file is in a layer', () => {
  expect(files.filter((file) => getLayerIndex(file) < 0)).toEqual([]);
});

test('no file imports from a higher layer', () => {
  expect(imports.filter(({ file, target, local }) => local && getLayerIndex(target) < getLayerIndex(file))).toEqual([]);
});

test('only the server imports Hono', () => {
  const users = imports.filter(({ target }) => /^hono(\/|$)/.test(target)).map(({ file }) => file.split('/')[0]);
  expect(new Set(users)).toEqual(new Set(['server']));
});

test.each([
  ['@uwdata/flechette', 'table/formats/arrow/flechette-adapter.ts'],
  ['hyparquet', 'table/formats/parquet/hyparquet-adapter.ts'],
])('the internals of %s are imported only by %s', (library, adapter) => {
  const importers = imports.filter(({ target }) => target.startsWith(`${library}/`)).map(({ file }) => file);
  expect(new Set(importers)).toEqual(new Set([adapter]));
});

test('every file is reachable from an entry point', () => {
  const reached = new Set(['index.ts', 'cli/main.ts']);
  for (const file of reached) {
    for (const entry of imports) if (entry.file === file && entry.local) reached.add(entry.target);
  }
  expect(files.filter((file) => !reached.has(file))).toEqual([]);
});

test('there are no import cycles, including type imports', () => {
  const importsByFile = Map.groupBy(imports, ({ file }) => file);
  const finished = new Set();
  const cycles = [];
  function visitImports(path) {
    const file = path.at(-1);
    if (path.indexOf(file) < path.length - 1) cycles.push(path.slice(path.indexOf(file)).join(' > '));
    else if (!finished.has(file)) {
      for (const { target } of importsByFile.get(file) ?? []) visitImports([...path, target]);
      finished.add(file);
    }
  }
  for (const file of files) visitImports([file]);
  expect(cycles).toEqual([]);
});
