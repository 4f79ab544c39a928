// The first step in building the package: the Worker, the command line and their notices. tsc then writes dist/lib.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleWorker, WORKER_BUILD } from './lib/bundle.ts';
import { writeFiles } from './lib/codegen/generated-files.ts';
import { formatNotices } from './lib/codegen/license-notices.ts';
import { PAGES_BUILD, STATIC_FILES } from './lib/codegen/page-files.ts';
import { resolveFromRoot } from './lib/paths.ts';

for (const directory of ['dist/lib', 'dist/cli']) rmSync(resolveFromRoot(directory), { recursive: true, force: true });
await bundleWorker();

// Bundled, because loading hundreds of modules would take longer than most commands.
const cli = await build({
  absWorkingDir: resolveFromRoot(),
  entryPoints: ['src/cli/main.ts'],
  outdir: 'dist/cli',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  mainFields: ['module', 'main'],
  external: ['@duckdb/*'],
  // For CommonJS packages that require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  metafile: true,
});

const otherBuilds = await Promise.all(
  [WORKER_BUILD, PAGES_BUILD].map((options) => build({ ...options, metafile: true })),
);
const inputs = [cli, ...otherBuilds].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFiles({ 'dist/THIRD-PARTY-NOTICES.txt': formatNotices([...inputs, ...STATIC_FILES]) });
