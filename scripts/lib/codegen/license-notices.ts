// License notices for the third-party packages that Holdout bundles.
import { readdirSync, readFileSync } from 'node:fs';
import { resolveFromRoot } from '../paths.ts';

function readNotice(directory: string) {
  const { name, version, license, author } = JSON.parse(
    readFileSync(resolveFromRoot(`${directory}/package.json`), 'utf8'),
  );
  const texts = readdirSync(resolveFromRoot(directory))
    .filter((file) => /^(licen[cs]e|copying|notice)|\.LICENSE\.txt$/i.test(file))
    .map((file) => readFileSync(resolveFromRoot(`${directory}/${file}`), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  const statement = `Licence: ${license}. Author: ${author?.name ?? author ?? 'not stated'}. The package has no licence file.`;
  return { title: `${name} ${version}`, text: texts.join('\n\n') || statement };
}

/** `paths` are the bundled files, relative to the project root. */
export function formatNotices(paths: string[]): string {
  const directories = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const heading = "Holdout's Worker, pages and command line contain code from these packages.";
  const byText = Map.groupBy([...directories].sort().map(readNotice), ({ text }) => text);
  const sections = Array.from(
    byText,
    ([text, packages]) => `${packages.map(({ title }) => title).join('\n')}\n\n${text}`,
  );
  return `${[heading, ...sections].join(`\n\n${'-'.repeat(80)}\n`)}\n`;
}
