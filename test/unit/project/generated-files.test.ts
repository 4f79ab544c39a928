import { readdirSync, readFileSync } from 'node:fs';
import { expect, inject, test } from 'vitest';
import { generateSchemaFiles, listStalePaths } from '../../../scripts/lib/codegen/generated-files.ts';
import { formatDiagnosticTable } from '../../../scripts/lib/docs/diagnostic-table.ts';
import { formatKnownNameTable } from '../../../scripts/lib/docs/known-name-table.ts';
import { formatMetricTables } from '../../../scripts/lib/docs/metric-tables.ts';
import { formatParameterTables } from '../../../scripts/lib/docs/parameter-tables.ts';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';

const HINT = 'run `npm run generate` and commit the result';

test('the list of operations names every operation file', () => {
  expect(inject('staleIndex'), HINT).toEqual([]);
});

test('schemas/ contains exactly the files generated from the valibot schemas', async () => {
  const files = await generateSchemaFiles();
  expect(listStalePaths(files), HINT).toEqual([]);
  const onDisk = readdirSync(resolveFromRoot('schemas')).map((file) => `schemas/${file}`);
  expect(onDisk.sort(), HINT).toEqual(
    Object.keys(files)
      .filter((path) => path.startsWith('schemas/'))
      .sort(),
  );
});

test.for([
  ['metric-definitions', formatMetricTables],
  ['parameters', formatParameterTables],
  ['diagnostics', formatDiagnosticTable],
  ['known-names', formatKnownNameTable],
])('the tables of docs/reference/%s.md match the source', ([page, tables]) => {
  expect(readFileSync(resolveFromRoot(`docs/reference/${page}.md`), 'utf8'), HINT).toContain(tables());
});
