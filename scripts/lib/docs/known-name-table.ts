import { readFileSync } from 'node:fs';
import * as knownNames from '../../../src/core/names/known-names.ts';
import { resolveFromRoot } from '../paths.ts';
import { formatMarkdownTable } from './markdown.ts';

const DOCUMENTED_EXPORT = /\/\*\*((?:(?!\*\/).)*)\*\/\n(?:\/\/[^\n]*\n)?export const (\w+)/gs;

/** For docs/reference/known-names.md: each exported list, with its doc comment as the description. */
export function formatKnownNameTable(): string {
  const source = readFileSync(resolveFromRoot('src/core/names/known-names.ts'), 'utf8');
  const comments = new Map(Array.from(source.matchAll(DOCUMENTED_EXPORT), ([, comment, name]) => [name, comment]));
  const lists = Object.entries(knownNames)
    .filter(([, value]) => typeof value !== 'function')
    .sort(([a], [b]) => source.indexOf(`const ${a}`) - source.indexOf(`const ${b}`));
  const rows = lists.map(([name, list]) => {
    const description = comments.get(name)?.replace(/\s*\n\s*\*?\s*/g, ' ');
    if (!description) throw new Error(`${name} in src/core/names/known-names.ts needs a doc comment.`);
    const names = Object.values(list).flat();
    return [description.trim(), names.map((entry) => `\`${entry}\``).join(', ')];
  });
  return formatMarkdownTable(['effect', 'names'], rows);
}
