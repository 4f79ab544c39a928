import { rmSync } from 'node:fs';
import { generateIndexes, generateSchemaFiles, writeFiles } from './lib/codegen/generated-files.ts';
import { writeDocSections } from './lib/docs/markdown.ts';
import { resolveFromRoot } from './lib/paths.ts';

writeFiles(generateIndexes());
const schemas = await generateSchemaFiles();
rmSync(resolveFromRoot('schemas'), { recursive: true, force: true });
writeFiles(schemas);

const { formatMetricTables } = await import('./lib/docs/metric-tables.ts');
writeDocSections('docs/reference/metric-definitions.md', { metrics: formatMetricTables() });
const { formatErrorCodeTable } = await import('./lib/docs/error-code-table.ts');
writeDocSections('docs/reference/errors.md', { codes: formatErrorCodeTable() });
const { formatParameterTables } = await import('./lib/docs/parameter-tables.ts');
writeDocSections('docs/reference/parameters.md', { parameters: formatParameterTables() });
const { formatKnownNameTable } = await import('./lib/docs/known-name-table.ts');
writeDocSections('docs/reference/known-names.md', { names: formatKnownNameTable() });
const { formatDiagnosticTable } = await import('./lib/docs/diagnostic-table.ts');
writeDocSections('docs/reference/diagnostics.md', { diagnostics: formatDiagnosticTable() });
const { formatLimitTable } = await import('./lib/docs/limit-table.ts');
writeDocSections('docs/reference/limits.md', { limits: formatLimitTable() });
