import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { afterAll, expect, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { FORMATS } from '../../src/cli/command.ts';
import { executeCli } from '../../src/cli/main.ts';

const directory = mkdtempSync(join(tmpdir(), 'holdout-cli-errors-'));
afterAll(() => rmSync(directory, { recursive: true }));

function runOnFile(name, content, args) {
  writeFileSync(join(directory, name), content);
  return executeCli(['metrics', join(directory, name), '--quiet', ...args]);
}

test.each([
  ['a JSON of columns', '{"y_true": [', '0.1234567,', 600, 'body_too_large'],
  ['a CSV line', 'y_true,y_pred\n1,2\n3,', 'xxxxxxxxxx', 700, 'row_too_long'],
  ['a JSON record', '{"y_true": 1}\n{"y_true": "', 'xxxxxxxxxx', 700, 'row_too_long'],
])('%s beyond the engine limits is bad input', async (_, start, item, megabytes, code) => {
  const child = spawn(process.execPath, [
    resolveFromRoot('scripts/holdout.js'),
    'metrics',
    '-',
    '--task=scores',
    '--score=y_true',
    '--quiet',
  ]);
  const block = Buffer.from(item.repeat(1e6 / item.length));
  // The command closes stdin when it rejects the input.
  pipeline([start, ...Array(megabytes).fill(block)], child.stdin).catch(() => {});
  const [stderr, [status]] = await Promise.all([readText(child.stderr), once(child, 'exit')]);
  expect([status, stderr.split(':')[0]]).toEqual([2, code]);
});

test('deeply nested JSON Lines are bad input', async () => {
  const line = `{"score":${'['.repeat(50_000)}${']'.repeat(50_000)}}\n`;
  const outcome = await runOnFile('deep.jsonl', line, ['--task=scores', '--score=score']);
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringMatching(/^too_deep/) });
});

const LABEL = 'a\x1b[2J\x07\x9b\x7f\rb';
const CONTROL_CHARACTER = /[^\P{Cc}\n]/u;
const columns = JSON.stringify({ y_true: [LABEL, 'c', 'd'], y_pred: [LABEL, 'c', 'c'], [LABEL]: [LABEL, 1, 1] });

test.each(FORMATS)('a result in %s has no control characters', async (format) => {
  const args = ['--task=classification', `--by=${LABEL}`, `--format=${format}`];
  const { status, stdout, stderr } = await runOnFile('labels.json', columns, args);
  expect(status).toBe(0);
  expect(stdout).toContain('[2J');
  expect(stdout + stderr).not.toMatch(CONTROL_CHARACTER);
  if (format === 'json') expect(JSON.parse(stdout).classes).toContain(LABEL);
});

test('an error has no control characters', async () => {
  const { status, stderr } = await runOnFile('labels.json', columns, ['--task=regression', `--y-true=${LABEL}`]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('\\u009b')]);
  expect(stderr).not.toMatch(CONTROL_CHARACTER);
});
