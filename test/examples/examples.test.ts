// Runs every program of examples/ against the built Worker, which has a key as a deployed one would.
import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { useServer } from '../support/server.ts';

const KEY = 'a-long-enough-key-for-the-examples';
const server = useServer({ apiKeys: `examples:${KEY}` });
const temporaryDirectory = mkdtempSync(join(tmpdir(), 'holdout-examples-'));
afterAll(() => rmSync(temporaryDirectory, { recursive: true }));

async function runProgram(program, args, cwd = resolveFromRoot('examples')) {
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  const PYTHONPATH = resolveFromRoot('clients/python/src');
  const env = { ...process.env, PATH, PYTHONPATH, HOLDOUT_URL: server.url, HOLDOUT_KEY: KEY, no_proxy: '127.0.0.1' };
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e7 })).stdout;
}

test('curl prints a report', async () => {
  expect(await runProgram('sh', ['evaluate.sh'])).toMatch(/roc_auc +0\.9846/);
});

test('the CI gate passes the better model and fails the worse one', async () => {
  expect(await runProgram('sh', ['gate.sh'])).toContain('Passed.');
  await expect(runProgram('sh', ['gate.sh', 'y_score', 'y_score_bayes'])).rejects.toMatchObject({
    code: 22,
    stdout: expect.stringContaining('Not passed'),
  });
});

test('the prompt gate passes a small, non-significant loss and fails a significant one', async () => {
  expect(await runProgram('sh', ['prompt-gate.sh'])).toContain('Passed.');
  await expect(runProgram('sh', ['prompt-gate.sh', 'terse'])).rejects.toMatchObject({
    code: 22,
    stdout: expect.stringContaining('Failed.'),
  });
});

test('JavaScript plans and reads out an A/B test', async () => {
  expect(await runProgram(process.execPath, ['ab-test.js'])).toMatch(/takes 13 days.*Ship one_page/s);
});

test('Python compares two models', async () => {
  expect(await runProgram(resolveInterpreter('python'), ['compare.py'])).toMatch(
    /roc_auc +0\.009791 .* delong .* better/,
  );
});

test('R cross-validates', async () => {
  expect(await runProgram(resolveInterpreter('r'), ['cross-validate.R'])).toMatch(
    /tree\(max_depth=1\) 0\.66.*Best: \w+/s,
  );
});

test('the notebook runs, and reaches the verdicts that its saved outputs show', async () => {
  const execute = ['-m', 'nbconvert', '--to', 'notebook', '--execute', '--stdout', 'project.ipynb'];
  const listVerdicts = (notebook) =>
    Array.from(notebook.matchAll(/<strong>(.*?)<\/strong>/g), ([, headline]) => headline);
  const verdicts = listVerdicts(await runProgram(resolveInterpreter('python'), execute));
  expect(verdicts).toEqual(listVerdicts(readFileSync(resolveFromRoot('examples/project.ipynb'), 'utf8')));
  expect(verdicts.at(-1)).toMatch(/^Ship /);
});

test('a generated client compiles and makes a call, and a wrong request does not compile', async () => {
  for (const file of ['package.json', 'client.ts'])
    cpSync(resolveFromRoot(`examples/typescript/${file}`), join(temporaryDirectory, file));
  const runNpm = (...args) => runProgram('npm', args, temporaryDirectory);
  await runNpm('install', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  await runNpm('run', 'generate', '--', `${server.url}/openapi.json`);
  expect(await runNpm('start')).toContain('MAE 0.300, from');

  appendFileSync(
    join(temporaryDirectory, 'client.ts'),
    "await holdout.POST('/v1/ab/plan', { body: { type: 'median' } });\n",
  );
  await expect(runNpm('start')).rejects.toMatchObject({ stdout: expect.stringContaining('"median"') });
});
