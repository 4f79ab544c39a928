import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';
import { operations } from '../../../src/operations/index.ts';
import { createLibraryFunction } from '../../../src/operations/runtime/call.ts';

test("each operation's example and its computed result fit the generated types", { timeout: 60_000 }, async () => {
  const lines = [`import type * as types from ${JSON.stringify(resolveFromRoot('schemas/library.ts'))};`];
  for (const operation of operations) {
    const name = operation.path.slice('/v1'.length).replace(/[/-](\w)/g, (_, letter) => letter.toUpperCase());
    const result = await createLibraryFunction(operation)(operation.example);
    lines.push(
      `declare const call${name}: types.${name}Function;`,
      `const result${name} = await call${name}(${JSON.stringify(operation.example)});`,
      `(${JSON.stringify(result)}) satisfies typeof result${name};`,
      `result${name} satisfies types.${name}Result;`,
    );
  }
  const directory = mkdtempSync(join(tmpdir(), 'holdout-types-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'program.mts'), lines.join('\n'));
  const options = ['--noEmit', '--strict', '--exactOptionalPropertyTypes', '--allowImportingTsExtensions'];
  const { stdout, status } = spawnSync(
    process.execPath,
    [resolveFromRoot('node_modules/typescript/bin/tsc'), 'program.mts', ...options],
    { cwd: directory, encoding: 'utf8' },
  );
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
