import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build } from 'esbuild';
import { resolveFromRoot } from '../paths.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.csv': 'text/csv',
  '.jsonl': 'application/x-ndjson',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
};

export const STATIC_FILES = [
  'pages/playground.html',
  'pages/reference.html',
  'pages/icon.svg',
  'examples/breast-cancer.csv',
  'examples/wine.csv',
  'examples/checkout.csv',
  'examples/evals/old.jsonl',
  'examples/evals/new.jsonl',
  'node_modules/swagger-ui-dist/swagger-ui.css',
  'node_modules/swagger-ui-dist/swagger-ui-bundle.js',
  'node_modules/swagger-ui-dist/swagger-ui-bundle.js.LICENSE.txt',
];

export const PAGES_BUILD = {
  absWorkingDir: resolveFromRoot(),
  entryPoints: ['pages/playground.ts', 'pages/playground.css', 'pages/reference.ts', 'pages/reference.css'],
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  minify: true,
  write: false,
} satisfies BuildOptions;

/** The playground and the reference as one module, which the Worker imports as #page-files. */
export async function generatePageFilesModule(): Promise<string> {
  const { outputFiles } = await build(PAGES_BUILD);

  const sources = [
    ...outputFiles,
    ...STATIC_FILES.map((path) => ({ path, contents: readFileSync(resolveFromRoot(path)) })),
  ];
  const files = sources.map(({ path, contents }) => [
    basename(path),
    {
      type: `${CONTENT_TYPES[extname(path)]}; charset=utf-8`,
      etag: createHash('sha256').update(contents).digest('hex').slice(0, 16),
      gzipBase64: gzipSync(contents).toString('base64'),
    },
  ]);

  return `export const files = ${JSON.stringify(Object.fromEntries(files))};\n`;
}
