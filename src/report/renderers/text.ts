import { eastAsianWidth } from 'get-east-asian-width';
import type { Report } from '../report.ts';
import { type DisplayColumn, type DisplayTable, splitWideTable } from '../table-formatting.ts';

const LINE_WIDTH = 120;
const COLUMN_GAP = '  ';

/** The width in terminal columns: 2 for CJK characters and emoji, 0 for combining marks. */
function measureDisplayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, ''))
    width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

/** Wraps items into lines without splitting an item. */
function wrapItems(items: string[], separator: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}${separator}${item}`;
    if (lines.length > 0 && measureDisplayWidth(joined) <= LINE_WIDTH) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  return lines;
}

const wrapParagraph = (text: string) => wrapItems(text.split(' '), ' ');
const wrapPairs = (pairs: string[][]) =>
  wrapItems(
    pairs.map((pair) => pair.join(': ')),
    '   ',
  );

const measureColumn = ({ name, cells }: DisplayColumn) => Math.max(...[name, ...cells].map(measureDisplayWidth));

function padColumn(column: DisplayColumn): string[] {
  const { name, isNumeric, cells } = column;
  const width = measureColumn(column);
  const pad = (text: string) => {
    const padding = ' '.repeat(width - measureDisplayWidth(text));
    return isNumeric ? padding + text : text + padding;
  };
  return [pad(name), '-'.repeat(width), ...cells.map(pad)];
}

function renderTableLines({ key, columns, notes }: DisplayTable): string[] {
  if (columns.length === 0) return [];
  const blocks = splitWideTable(
    columns,
    (column) => measureColumn(column) + COLUMN_GAP.length,
    LINE_WIDTH + COLUMN_GAP.length,
  );
  const lines = blocks
    .map((block) => block.map(padColumn))
    .flatMap((block) => [
      '',
      ...block[0].map((_, line) =>
        block
          .map((column) => column[line])
          .join(COLUMN_GAP)
          .trimEnd(),
      ),
    ]);
  return [notes.length > 0 ? `${key} (${notes.join(', ')})` : key, ...lines.slice(1)];
}

export function renderText({
  title,
  caption,
  sources,
  verdict,
  warnings,
  assumed,
  findings,
  code,
  tables,
  settings,
}: Report): string {
  const parts = [
    [title, ...(caption ? [caption] : []), ...sources.map((pair) => pair.join(': '))],
    verdict ? wrapParagraph(`${verdict.headline}. ${verdict.detail}`.trim()) : [],
    wrapPairs(findings),
    ...code,
    ...tables.map(renderTableLines),
    warnings.flatMap(([code, message]) => wrapParagraph(`Warning (${code}): ${message}`)),
    assumed.flatMap((sentence) => wrapParagraph(`Assumed: ${sentence}`)),
    wrapPairs(settings),
  ];
  const paragraphs = parts.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${paragraphs.join('\n\n')}\n`;
}
