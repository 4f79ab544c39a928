import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';

const directory = mkdtempSync(join(tmpdir(), 'holdout-signals-'));
afterAll(() => rmSync(directory, { recursive: true }));

test.each(['SIGINT', 'SIGTERM'] as const)("%s removes DuckDB's temporary directory", async (signal) => {
  const [path, TMPDIR] = [join(directory, 'rows.csv'), join(directory, signal)];
  writeFileSync(path, `y_true,y_pred\n${'1.5,2\n3,2.5\n'.repeat(2_000_000)}`);
  mkdirSync(TMPDIR);
  const args = [resolveFromRoot('scripts/holdout.js'), 'metrics', path, '--task', 'regression', '--reduce'];
  const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR }, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const listDirectories = () => readdirSync(TMPDIR).filter((name) => name.startsWith('holdout-'));
  await expect.poll(listDirectories, { interval: 10 }).toHaveLength(1);
  child.kill(signal);
  expect(await exited).toEqual([null, signal]);
  expect(listDirectories()).toEqual([]);
});
