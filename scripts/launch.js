// The entry point of every npm script: installs the dependencies if they are missing, then runs the command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInstallCurrent } from './lib/installed.js';
import { exitWithNpm } from './lib/npm-parent.js';
import offline from './lib/offline.js';

const biome = 'node_modules/@biomejs/biome/bin/biome';
const tsc = 'node_modules/typescript/bin/tsc';
const vitest = 'node_modules/vitest/vitest.mjs';
const wrangler = 'node_modules/wrangler/bin/wrangler.js';

/** Each command's steps. Extra arguments are passed to the last step. */
const commands = {
  serve: [['scripts/serve.ts']],
  test: [[vitest, 'run', '--project', 'unit']],
  'test:statistical': [[vitest, 'run', '--project', 'statistical']],
  'test:e2e': [[vitest, 'run', '--project', 'e2e']],
  'test:package': [[vitest, 'run', '--project', 'package']],
  'test:browser': [[vitest, 'run', '--project', 'browser']],
  'test:sql': [[vitest, 'run', '--project', 'sql']],
  examples: [[vitest, 'run', '--project', 'examples']],
  check: [
    [tsc],
    [tsc, '--project', 'scripts'],
    [tsc, '--project', 'pages'],
    [tsc, '--project', 'test/types'],
    [biome, 'check', '--error-on-warnings'],
  ],
  generate: [['scripts/generate.ts']],
  bench: [['bench/run.ts']],
  simulate: [['scripts/simulate.ts']],
  deploy: [[wrangler, 'deploy']],
  wrangler: [[wrangler]],
  build: [['scripts/build.ts'], [tsc, '--project', 'scripts/tsconfig.package.json']],
};

const [name, ...rest] = process.argv.slice(2);
// Any other script of the project can be named by its path.
const steps = name?.endsWith('.ts') ? [[name]] : Object.hasOwn(commands, name) && commands[name];
if (!steps) {
  console.error(`Usage: node scripts/launch.js ${Object.keys(commands).join('|')}|SCRIPT.ts [arguments]`);
  process.exit(2);
}

const root = fileURLToPath(new URL('..', import.meta.url));
const env = { ...offline, ...process.env };

/** Runs Node with `args`, forwarding signals. If it fails, this process exits with the same status. */
async function runNode(args, stdio = 'inherit') {
  const child = spawn(process.execPath, args, { cwd: root, env, stdio });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forwardSignal = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forwardSignal);
  const [code, exitSignal] = await once(child, 'exit');
  for (const signal of signals) process.off(signal, forwardSignal);
  if (code !== 0) process.exit(code ?? 128 + constants.signals[exitSignal]);
}

exitWithNpm();

// A symlinked node_modules belongs to another checkout, and `prepare` runs during an unfinished install.
const isLinked = lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink();
const isInstalling = ['install', 'ci'].includes(process.env.npm_command);
if (!isLinked && !isInstalling && !isInstallCurrent(root)) {
  const npm = process.env.npm_execpath;
  if (!npm?.includes('npm-cli')) {
    console.error('The dependencies are not installed. Start this through npm, as in `npm start`, or run `npm ci`.');
    process.exit(1);
  }
  console.error('Installing the dependencies');
  const install = [npm, 'ci', '--include=dev', '--ignore-scripts', '--no-dry-run', '--no-audit', '--no-fund'];
  await runNode(install, ['ignore', process.stderr, 'inherit']);
}

if (name === 'serve') {
  // In this process, because SIGKILL cannot be forwarded to a child.
  process.chdir(root);
  Object.assign(process.env, env);
  process.argv.splice(2, 1);
  await import('./serve.ts');
} else {
  for (const step of steps) await runNode(step === steps.at(-1) ? [...step, ...rest] : step);
}
