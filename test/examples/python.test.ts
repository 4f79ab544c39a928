// The Python client: its linter, its types, its tests against the built Worker, its page, and its installation.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { useServer } from '../support/server.ts';

const KEY = 'a-long-enough-key-for-the-client';
const server = useServer({ apiKeys: `python:${KEY}` });
const temporaryDirectory = mkdtempSync(join(tmpdir(), 'holdout-python-'));
afterAll(() => rmSync(temporaryDirectory, { recursive: true }));

async function runPython(
  args,
  cwd = resolveFromRoot('clients/python'),
  PYTHONPATH = resolveFromRoot('clients/python/src'),
) {
  const env = { ...process.env, PYTHONPATH, HOLDOUT_URL: server.url, HOLDOUT_KEY: KEY, no_proxy: '127.0.0.1' };
  return promisify(execFile)(resolveInterpreter('python'), args, { cwd, env }).then(
    ({ stdout }) => stdout,
    ({ stdout, stderr }) => expect.fail(stdout + stderr),
  );
}

test('ruff and mypy pass', async () => {
  expect(await runPython(['-m', 'ruff', 'check'])).toContain('All checks passed');
  expect(await runPython(['-m', 'ruff', 'format', '--check'])).toContain('already formatted');
  expect(await runPython(['-m', 'mypy'])).toContain('Success');
});

test('its tests pass', async () => {
  expect(await runPython(['-m', 'pytest', '-q'])).toMatch(/\d+ passed/);
});

test('installed from a git URL, it runs the documented examples', async () => {
  const [repository, site] = [join(temporaryDirectory, 'repository'), join(temporaryDirectory, 'site')];
  cpSync(resolveFromRoot('clients/python'), join(repository, 'clients/python'), {
    recursive: true,
    filter: (path) => !/cache|egg-info/.test(path.slice(resolveFromRoot('').length)),
  });
  const runGit = (...args) =>
    promisify(execFile)('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], {
      cwd: repository,
    });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Client']]) await runGit(...args);
  const url = `holdout @ git+file://${repository}#subdirectory=clients/python`;
  await runPython(
    ['-m', 'pip', 'install', '--no-deps', '--no-build-isolation', '--no-index', '--target', site, url],
    temporaryDirectory,
    '',
  );
  const blocks = Array.from(
    readFileSync(resolveFromRoot('docs/reference/python.md'), 'utf8').matchAll(/^```python\n(.*?)^```$/gms),
    ([, code]) => code,
  );
  expect(await runPython(['-c', `${blocks.join('\n')}\nprint(holdout.__file__)`], resolveFromRoot(''), site)).toContain(
    site,
  );
});
