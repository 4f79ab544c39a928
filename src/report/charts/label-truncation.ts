// Truncates long labels to fit a chart.

import { html } from '../renderers/markup.ts';
import { sanitizeText } from '../text-formatting.ts';

const MAX_KEY_NAME_LENGTH = 300;

/** The length of the words that all names begin with. */
function measureCommonPrefix(names: readonly string[]): number {
  const [first] = names;
  let length = 0;
  while (length < first.length && names.every((name) => name[length] === first[length])) length++;
  return /^.*[\s\p{P}]/su.exec(first.slice(0, length))?.[0].length ?? 0;
}

/** Strips the common prefix of long names, then truncates them. Numbers them all if duplicates remain. */
export function truncateLabels(names: readonly string[], maxLength: number): string[] {
  const long = names.filter((name) => name.length > maxLength);
  const prefixLength = long.length > 1 ? measureCommonPrefix(long) : 0;
  const stripped = names.map((name) =>
    prefixLength > 0 && name.length > maxLength ? `…${name.slice(prefixLength)}` : name,
  );
  const short = stripped.map((name) => sanitizeText(name, maxLength));
  if (new Set(short).size === new Set(names).size) return short;
  return stripped.map((name, index) => sanitizeText(`${index + 1}. ${name}`, maxLength));
}

/** Lists the full name of each truncated label. */
export function renderLabelKey(names: readonly string[], short: readonly string[]) {
  const truncated = names.flatMap((name, index) =>
    short[index] === sanitizeText(name, MAX_KEY_NAME_LENGTH)
      ? []
      : html`<div><dt>${short[index]}</dt><dd>${sanitizeText(name, MAX_KEY_NAME_LENGTH)}</dd></div>`,
  );
  return truncated.length > 0 && html`<dl class="ho-glossary">${truncated}</dl>`;
}
