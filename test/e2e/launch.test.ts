import { execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { isInstallCurrent } from '../../scripts/lib/installed.js';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { startCommand } from '../support/command.ts';

const directory = mkdtempSync(join(tmpdir(), 'holdout-launch-'));
afterAll(() => rmSync(directory, { recursive: true }));

const serve = [resolveFromRoot('scripts/launch.js'), 'serve'];
const env = { ...process.env, PORT: '0', DATA_DIR: join(directory, 'data'), API_KEYS: '' };

test('the server prints a working request, holds its port and DATA_DIR, and exits with npm', async () => {
  const { url, output, stop } = await startCommand('npm', ['start'], { env, cwd: resolveFromRoot() });
  onTestFinished(() => stop());
  const curlCommand = /curl .*/.exec(output)[0].replace('curl', "curl -s --noproxy '*'");
  expect(JSON.parse(execSync(curlCommand)).metrics.roc_auc.value).toBeCloseTo(5 / 6, 12);
  expect(existsSync(env.DATA_DIR)).toBe(true);

  for (const [port, DATA_DIR, message] of [
    [new URL(url).port, join(directory, 'other'), 'is in use'],
    ['0', env.DATA_DIR, 'its own DATA_DIR'],
  ]) {
    const options = { env: { ...env, DATA_DIR }, encoding: 'utf8' };
    const second = spawnSync(process.execPath, [...serve, '--port', port], options);
    expect([second.status, second.stderr]).toEqual([1, expect.stringContaining(message)]);
  }

  await stop({ group: false });
  await expect(fetch(`${url}/v1/health`)).rejects.toThrow();
});

test.for([
  ['npm', ['start']],
  [process.execPath, serve],
  [process.execPath, [resolveFromRoot('scripts/holdout.js'), 'serve']],
])('workerd releases its port after SIGKILL of %s %s', async ([command, args]) => {
  const { url, pid, stop } = await startCommand(command, args, { env, cwd: resolveFromRoot() });
  onTestFinished(() => stop());
  const isListening = () =>
    fetch(`${url}/v1/health`).then(
      () => true,
      () => false,
    );
  expect(await isListening()).toBe(true);
  process.kill(pid, 'SIGKILL');
  await expect.poll(isListening).toBe(false);
});

test('dependencies are installed again only when node_modules lacks what this machine needs', () => {
  const nativePackage = { version: '1', optional: true, os: [process.platform], cpu: [process.arch] };
  const lockedPackages = {
    '': {},
    a: { version: '1' },
    here: nativePackage,
    elsewhere: { ...nativePackage, os: ['aix'] },
  };
  const isUpToDateWith = (packages) => {
    writeFileSync(join(directory, 'node_modules/.package-lock.json'), JSON.stringify({ packages }));
    return isInstallCurrent(directory);
  };
  writeFileSync(join(directory, 'package-lock.json'), JSON.stringify({ packages: lockedPackages }));
  expect(isInstallCurrent(directory)).toBe(false);
  mkdirSync(join(directory, 'node_modules'));
  expect(isUpToDateWith({ a: { version: '1' }, here: nativePackage })).toBe(true);
  expect(isUpToDateWith({ a: { version: '2' }, here: nativePackage })).toBe(false);
  expect(isUpToDateWith({ a: { version: '1' } })).toBe(false);
});
