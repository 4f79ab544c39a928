#!/usr/bin/env node
// The package's command. It runs an operation, or else serves the Worker that `prepare` built.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { fileURLToPath } from 'node:url';
import { exitWithNpm } from './lib/npm-parent.js';

const [first = 'serve'] = process.argv.slice(2);
/** A git clone runs from source, so it never uses a stale build. */
const isClone = existsSync(new URL('../src/cli', import.meta.url));

// npm only warns about `engines`, and an older Node would fail later with an unrelated error.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Holdout requires Node 26 or later, but this is Node ${process.versions.node}.`);
  process.exit(2);
}

exitWithNpm();
if (first === 'serve' || first.startsWith('--port')) {
  if (first === 'serve') process.argv.splice(2, 1);
  const { serveCommand } = await import(
    isClone ? './lib/serve-command.ts' : '../dist/lib/scripts/lib/serve-command.js'
  );
  const getPrebuiltDirectory = async () => fileURLToPath(new URL('../dist/worker', import.meta.url));
  const bundle = isClone ? (await import('./lib/bundle.ts')).bundleWorker : getPrebuiltDirectory;
  await serveCommand({ name: 'holdout', dataDir: '.holdout', bundle });
} else {
  module.enableCompileCache();
  const { main } = await import(isClone ? '../src/cli/main.ts' : '../dist/cli/main.js');
  await main(process.argv.slice(2));
}
