import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatErrorCodeTable } from '../../../scripts/lib/docs/error-code-table.ts';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';
import { CODES } from '../../../src/core/codes.ts';

test('docs/reference/errors.md lists every error code', () => {
  expect(readFileSync(resolveFromRoot('docs/reference/errors.md'), 'utf8'), 'run `npm run generate`').toContain(
    formatErrorCodeTable(),
  );
});

test('each code has one cause and is in use', () => {
  const codes = Object.values(CODES).flat();
  expect(codes).toEqual([...new Set(codes)]);
  const source = readdirSync(resolveFromRoot('src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !/core.codes\.ts$/.test(file))
    .map((file) => readFileSync(resolveFromRoot(`src/${file}`), 'utf8'))
    .join();
  // These two codes are built from the column kind.
  expect(codes.filter((code) => !source.includes(`'${code}'`) && !/^too_many_(ids|labels)$/.test(code))).toEqual([]);
});
