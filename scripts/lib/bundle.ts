// Builds the Worker's modules. A deployment uploads these same files.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { generateIndexes, listStalePaths, writeFiles } from './codegen/generated-files.ts';
import { generatePageFilesModule } from './codegen/page-files.ts';
import { resolveFromRoot } from './paths.ts';

const OUTPUT_DIRECTORY = 'dist/worker';
const SOURCE_DIRECTORIES = ['src', 'pages', 'examples', 'scripts/lib'];
const SOURCE_FILES = ['wrangler.toml', 'package.json', 'package-lock.json'];

function hashSources(): string {
  const sources = SOURCE_DIRECTORIES.flatMap((name) =>
    readdirSync(resolveFromRoot(name), { recursive: true, withFileTypes: true }),
  )
    .filter((entry) => entry.isFile() && !entry.parentPath.includes(join('typescript', 'node_modules')))
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const path of [...sources, ...SOURCE_FILES.map(resolveFromRoot)]) hash.update(path).update(readFileSync(path));
  return hash.digest('hex');
}

/**
 * Start-up time is mostly parsing, so dynamic imports stay separate modules and whitespace is minified. Wrangler's
 * bundler does neither without also minifying identifiers, which profiles and stack traces need.
 */
export const WORKER_BUILD = {
  absWorkingDir: resolveFromRoot(),
  entryPoints: { index: 'src/worker.ts' },
  outdir: OUTPUT_DIRECTORY,
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'esnext',
  conditions: ['workerd', 'worker'],
  external: ['node:*'],
  minifyWhitespace: true,
  sourcemap: 'external',
  sourcesContent: false,
  write: false,
} satisfies BuildOptions;

async function buildModules(): Promise<Record<string, string>> {
  const { outputFiles } = await build(WORKER_BUILD);
  return Object.fromEntries(outputFiles.map(({ path, text }) => [`${OUTPUT_DIRECTORY}/${basename(path)}`, text]));
}

/** Returns the directory that contains the modules and config.json. Skips the build if the sources are unchanged. */
export async function bundleWorker(): Promise<string> {
  writeFiles(generateIndexes());
  const stamp = { 'dist/worker.sha256': hashSources() };
  if (listStalePaths(stamp).length === 0) return resolveFromRoot(OUTPUT_DIRECTORY);

  writeFiles({ 'dist/page-files.js': await generatePageFilesModule() });
  const { experimental_readRawConfig } = await import('wrangler');
  const { rawConfig } = experimental_readRawConfig({ config: resolveFromRoot('wrangler.toml') });
  const files = { ...(await buildModules()), [`${OUTPUT_DIRECTORY}/config.json`]: JSON.stringify(rawConfig) };
  writeFiles(files);
  for (const path of readdirSync(resolveFromRoot(OUTPUT_DIRECTORY)).map((file) => `${OUTPUT_DIRECTORY}/${file}`)) {
    if (!(path in files) && !path.endsWith('.part')) rmSync(resolveFromRoot(path), { force: true });
  }
  writeFiles(stamp);
  return resolveFromRoot(OUTPUT_DIRECTORY);
}
