// The parts of a workbook (ECMA-376) that a sheet's cells refer to. Workbook libraries load a whole sheet as a dense
// array, which does not fit in 128 MB, so the XML is parsed as it is decompressed.
import { Parser } from 'saxen';
import { truncateText } from '../../../core/messages.ts';
import { createUnreadableError, Problem } from '../../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../../core/resources/limits.ts';
import { StringDictionary } from '../../columns/ids/string-dictionary.ts';
import type { ByteBlocks } from '../../source.ts';
import { decodeSegments } from '../text-decoding.ts';

export interface Archive {
  has(name: string): boolean;
  open(name: string): ByteBlocks;
}

interface XmlHandlers {
  open?(name: string, attributes: () => Record<string, string>, decode: (text: string) => string): void;
  /** `text` is the content of the `v` and `t` elements since the last `c` or `si` opened. */
  close?(name: string, text: string): void;
}

const stripNamespace = (name: string) => name.slice(name.indexOf(':') + 1);

/** Parses a part, yielding after each segment of its text. */
export async function* streamXmlPart(archive: Archive, part: string, limits: Limits, { open, close }: XmlHandlers) {
  const parser = new Parser();
  let [text, isValue, isPhonetic, pending] = ['', false, false, 0];
  parser.on('openTag', (tag, attributes, decode) => {
    const name = stripNamespace(tag);
    if (name === 'c' || name === 'si') text = '';
    isPhonetic ||= name === 'rPh';
    isValue = (name === 'v' || name === 't') && !isPhonetic;
    open?.(name, attributes, decode);
  });
  parser.on('text', (rawText, decode) => {
    if (isValue) text += decode(rawText);
  });
  parser.on('closeTag', (tag) => {
    const name = stripNamespace(tag);
    isValue = false;
    pending = 0;
    if (name === 'rPh') isPhonetic = false;
    close?.(name, text);
  });
  try {
    for await (const segment of decodeSegments(archive.open(part))) {
      pending += segment.length;
      if (pending + text.length > limits.rowLength.max / 4) throw new Error('a cell is too long');
      parser.write(segment);
      yield;
    }
    parser.end();
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw createUnreadableError(
      'invalid_zip',
      `The workbook is corrupt (${truncateText((error as Error).message)}). Save it again.`,
    );
  }
}

async function parseXmlPart(archive: Archive, part: string, limits: Limits, handlers: XmlHandlers): Promise<void> {
  if (archive.has(part)) for await (const _ of streamXmlPart(archive, part, limits, handlers));
}

/** Each sheet with its part, and the day from which dates count, in days before 1970. */
export async function readSheets(archive: Archive, limits: Limits) {
  const parts = new Map<string, string>();
  await parseXmlPart(archive, 'xl/_rels/workbook.xml.rels', limits, {
    open(name, attributes) {
      const { Id, Target, Type } = attributes();
      const isSheet = name === 'Relationship' && Type?.endsWith('/worksheet') && parts.size < limits.columns.max;
      if (isSheet) parts.set(Id, Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`);
    },
  });
  const sheets: { name: string; part: string; hidden: boolean }[] = [];
  let epoch = 25_569;
  await parseXmlPart(archive, 'xl/workbook.xml', limits, {
    open(tag, attributes, decode) {
      const { name, state = 'visible', date1904, ...others } = attributes();
      if (tag === 'workbookPr' && (date1904 === '1' || date1904 === 'true')) epoch = 24_107;
      const id = Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
      const part = tag === 'sheet' ? parts.get(id) : undefined;
      if (part && parts.delete(id)) sheets.push({ name: decode(name), part, hidden: state !== 'visible' });
    },
  });
  return { sheets, epoch };
}

/** The built-in formats that show a day, those of East Asia included. */
const isDateFormat = (id: number) =>
  [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36].includes(id) || (id >= 50 && id <= 58);
const MAX_STYLES = 65_536;

/** For each style, whether it shows a number as a date. */
export async function readDateStyles(archive: Archive, limits: Limits): Promise<boolean[]> {
  const custom = new Map<string, boolean>();
  const styles: boolean[] = [];
  let isInCellStyles = false;
  await parseXmlPart(archive, 'xl/styles.xml', limits, {
    open(name, attributes, decode) {
      isInCellStyles ||= name === 'cellXfs';
      if (custom.size + styles.length > MAX_STYLES) return;
      const { numFmtId, formatCode = '' } = attributes();
      if (name === 'numFmt' && !custom.has(numFmtId))
        custom.set(numFmtId, /[dy]/i.test(decode(formatCode).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '')));
      if (name === 'xf' && isInCellStyles) styles.push(custom.get(numFmtId) ?? isDateFormat(Number(numFmtId)));
    },
    close(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return styles;
}

/** XML cannot hold some control characters, so a workbook spells them `_x000D_`. */
export const unescapeCellText = (text: string) =>
  text.includes('_x')
    ? text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/**
 * Reads the shared strings, which cells refer to by index. They are stored as bytes, since an id column has one per
 * row.
 */
export async function readSharedStrings(archive: Archive, limits: Limits): Promise<(index: number) => string> {
  const texts = new StringDictionary();
  const codes: number[] = [];
  const code = new Int32Array(1);
  await parseXmlPart(archive, 'xl/sharedStrings.xml', limits, {
    close(name, text) {
      if (name !== 'si') return;
      texts.encode([unescapeCellText(text)], code);
      assertWithinLimit(limits, 'textBytes', texts.byteCount + 24 * codes.push(code[0]));
    },
  });
  texts.releaseIndex();
  return (index) => (codes[index] >= 0 ? texts.text(codes[index]) : '');
}
