// The only file that imports hyparquet's internals. Its public readers decode a whole column chunk and trust every
// count and run length, so one corrupt byte could allocate gigabytes. Here each page is decompressed and its runs are
// validated before the library decodes it.
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { releaseBuffers, trackUnmanagedBuffer } from '../../../core/resources/arena.ts';
import { createDateFromUnits } from '../../columns/parsing/dates.ts';
import { toDataView } from '../codecs.ts';
import type { StringPage } from './lazy-strings.ts';

export { convert as convertDictionary, parquetHeader as readPageHeader };

type Header = ReturnType<typeof parquetHeader>;
type ColumnDecoder = Parameters<typeof readPage>[2];
type Dictionary = Parameters<typeof readPage>[3];

/** The library's converters for logical types, with this project's strings and timestamps. */
export const createParsers = (stringFromBytes: (bytes: Uint8Array) => string) => ({
  ...DEFAULT_PARSERS,
  stringFromBytes,
  timestampFromMicroseconds: (units: bigint) => createDateFromUnits(units, 1_000n),
  timestampFromNanoseconds: (units: bigint) => createDateFromUnits(units, 1_000_000n),
});

/** Writers pad their last run to a whole block. */
const MAX_RUN_PADDING = 1024;

/** The definition level of a value that is present, and of an item of each list around it. */
export function getDefinitionLevels(schemaPath: ColumnDecoder['schemaPath']) {
  const kinds = schemaPath
    .slice(1)
    .map(({ element }) => element.repetition_type)
    .filter((kind) => kind !== 'REQUIRED');
  return { defined: kinds.length, lists: kinds.flatMap((kind, i) => (kind === 'REPEATED' ? i + 1 : [])) };
}

function decompressPageData(compressed: Uint8Array, header: Header, { codec, compressors }: ColumnDecoder): Uint8Array {
  const v2Header = header.data_page_header_v2;
  // In a V2 data page, the levels are never compressed.
  const levels = v2Header ? v2Header.repetition_levels_byte_length + v2Header.definition_levels_byte_length : 0;
  const size = header.uncompressed_page_size - levels;
  if (size === 0) return compressed.subarray(0, levels);
  if (v2Header?.is_compressed === false) return compressed;
  const values = decompressPage(compressed.subarray(levels), size, codec, compressors);
  if (levels === 0) return values;
  const page = new Uint8Array(levels + size);
  page.set(compressed.subarray(0, levels));
  page.set(values, levels);
  if (values.buffer !== compressed.buffer) releaseBuffers(values);
  return page;
}

/** Steps through the run-length and bit-packed runs that hold `total` values of `width` bits. */
function validateRunLengths(view: DataView, offset: number, width: number, total: number): void {
  const reader = { view, offset };
  for (let valueCount = 0; valueCount < total && reader.offset < view.byteLength;) {
    const runHeader = readVarInt(reader) >>> 0;
    const packed = runHeader % 2 === 1;
    const count = (runHeader >>> 1) * (packed ? 8 : 1);
    if (count > total + MAX_RUN_PADDING || width > 32 || (packed && count === 0)) throw new Error('a page is corrupt');
    reader.offset += packed ? (count * width) / 8 : Math.ceil(width / 8);
    valueCount += count;
  }
}

/** Returns the offset of the values. */
function validatePage(view: DataView, header: Header, { schemaPath, type }: ColumnDecoder): number {
  const v2Header = header.data_page_header_v2;
  const page = header.type === 'DATA_PAGE' ? header.data_page_header : v2Header;
  if (!page) return 0;
  const nulls = v2Header?.num_nulls ?? 0;
  if (!(nulls >= 0 && nulls <= page.num_values)) throw new Error('a page is corrupt');
  const { lists, defined } = getDefinitionLevels(schemaPath);
  let at = 0;
  for (const [maxLevel, length] of [
    [lists.length, v2Header?.repetition_levels_byte_length],
    [defined, v2Header?.definition_levels_byte_length],
  ] as const) {
    if (maxLevel > 0) validateRunLengths(view, v2Header ? at : at + 4, 32 - Math.clz32(maxLevel), page.num_values);
    at += length ?? (maxLevel > 0 ? 4 + view.getUint32(at, true) : 0);
  }
  if (at >= view.byteLength || !(page.encoding === 'RLE' || page.encoding.endsWith('_DICTIONARY'))) return at;
  if (type === 'BOOLEAN') validateRunLengths(view, at + 4, 1, page.num_values - nulls);
  else if (view.getUint8(at) > 0 || v2Header)
    validateRunLengths(view, at + 1, view.getUint8(at), page.num_values - nulls);
  return at;
}

/** Decodes the page whose header was just read. Returns its values, their levels if nested, and the buffers to free. */
export function decodePage(
  reader: { view: DataView; offset: number },
  header: Header,
  decoder: ColumnDecoder,
  dictionary: Dictionary,
  createTexts?: (view: DataView, offset: number) => StringPage | undefined,
): Omit<ReturnType<typeof readPage>, 'skipped'> & {
  data: NonNullable<Dictionary>;
  texts?: StringPage;
  buffers: Uint8Array[];
} {
  const compressed = new Uint8Array(
    reader.view.buffer,
    reader.view.byteOffset + reader.offset,
    header.compressed_page_size,
  );
  reader.offset += compressed.length;
  const bytes = decompressPageData(compressed, header, decoder);
  const [view, buffers] = [toDataView(bytes), bytes.buffer === compressed.buffer ? [] : [trackUnmanagedBuffer(bytes)]];
  const start = validatePage(view, header, decoder);
  const texts = createTexts?.(view, start);
  if (texts) return { data: [], texts, buffers };
  const uncompressedHeader = { ...header, compressed_page_size: view.byteLength };
  const page = readPage({ view, offset: 0 }, uncompressedHeader, { ...decoder, codec: 'UNCOMPRESSED' }, dictionary, 0);
  return { ...page, data: page.data ?? [], buffers };
}
