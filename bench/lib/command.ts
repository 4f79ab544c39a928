// Runs the packaged command line.
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';

/** Linux starts a child's `maxRSS` at its parent's, so the peak is read from /proc. */
const SCRIPT = `
process.getBuiltinModule('node:module').enableCompileCache();
await (await import('${pathToFileURL(resolveFromRoot('dist/cli/main.js'))}')).main(process.argv.slice(1));
if (process.platform === 'linux')
  process.stderr.write(/VmHWM:\\s+(\\d+)/.exec(process.getBuiltinModule('node:fs').readFileSync('/proc/self/status', 'utf8'))[1]);`;

const tempDirectory = mkdtempSync(join(tmpdir(), 'holdout-files-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));

/** The path of a temporary file that is deleted when the benchmark exits. */
export const getTempPath = (name: string) => join(tempDirectory, name);

let isBuilt = false;

export function buildCommand(): void {
  if (!isBuilt) execFileSync(process.execPath, [resolveFromRoot('scripts/build.ts')]);
  isBuilt = true;
}

export async function runCommand(args: string[]) {
  const nodeArgs = ['--input-type=module', '--eval', SCRIPT, '--', ...args, '--format', 'json', '--quiet'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, nodeArgs, { maxBuffer: 1e9 });
  return { result: JSON.parse(stdout), peakMb: Number(stderr) / 1024 || undefined };
}
