import { readFileSync, writeFileSync } from 'node:fs';
import { resolveFromRoot } from '../paths.ts';

export const formatMarkdownTable = (header: string[], rows: string[][]) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/**
 * Replaces the text between `<!-- name -->` and `<!-- /name -->` in the file at `path`, for each name in `sections`.
 */
export function writeDocSections(path: string, sections: Record<string, string>): void {
  let text = readFileSync(resolveFromRoot(path), 'utf8');
  for (const [name, body] of Object.entries(sections)) {
    const pattern = new RegExp(`(<!-- ${name} -->\n).*?(<!-- /${name} -->)`, 's');
    if (!pattern.test(text)) throw new Error(`${path} has no <!-- ${name} --> marker.`);
    text = text.replace(pattern, (_, opening, closing) => `${opening}${body}\n${closing}`);
  }
  writeFileSync(resolveFromRoot(path), text);
}
