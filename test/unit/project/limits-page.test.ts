import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatLimitTable } from '../../../scripts/lib/docs/limit-table.ts';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';

test('docs/reference/limits.md lists the current limits; `npm run generate` updates it', () => {
  const page = readFileSync(resolveFromRoot('docs/reference/limits.md'), 'utf8');
  expect(page).toContain(`<!-- limits -->\n${formatLimitTable()}\n<!-- /limits -->`);
});
