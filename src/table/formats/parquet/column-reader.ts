// Reads one leaf column of a Parquet file, page by page.
import type { Compressors, FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { getMemoryBudget, releaseBuffers } from '../../../core/resources/arena.ts';
import { createRange } from '../../../math/arrays.ts';
import type { RawValues } from '../../source.ts';
import {
  convertSafeBigInts,
  decodeBinaryValue,
  type Page,
  type PageReader,
  type ReserveBytes,
  STRING_OVERHEAD_BYTES,
} from '../columnar.ts';
import {
  convertDictionary,
  createParsers,
  decodePage,
  getDefinitionLevels,
  readPageHeader,
} from './hyparquet-adapter.ts';
import { createDictionaryPage, createStringPage, type StringPage } from './lazy-strings.ts';

export interface ParquetFile {
  bytes: Uint8Array<ArrayBuffer>;
  metadata: FileMetaData;
  compressors: Compressors;
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** A decoded value is a slot in an array, and for text also a string. */
const estimateDecodedBytes = (valueCount: number, type: string) =>
  valueCount * (type.endsWith('BYTE_ARRAY') ? STRING_OVERHEAD_BYTES : 12);

type DecodedPage = Omit<ReturnType<typeof decodePage>, 'texts'> & { texts?: Page };

const isNested = (schemaPath: SchemaTree[]) =>
  schemaPath.length > 2 || schemaPath[1].element.repetition_type === 'REPEATED';

function findColumnChunk({ columns }: RowGroup, path: string[]) {
  const isThisColumn = (other?: string[]) =>
    other?.length === path.length && path.every((name, i) => name === other[i]);
  return columns.find(({ meta_data }) => isThisColumn(meta_data?.path_in_schema))?.meta_data;
}

/** The first row group's minimum and maximum, for floats and timestamps. The bounds of a text may be truncated. */
export function getExtremes({ metadata }: ParquetFile, schemaPath: SchemaTree[]): RawValues {
  const { element, path } = schemaPath[schemaPath.length - 1];
  const [group] = metadata.row_groups;
  const { min_value, max_value } = (group && findColumnChunk(group, path)?.statistics) ?? {};
  const isFloat = element.type === 'DOUBLE' || element.type === 'FLOAT';
  return [min_value, max_value].filter((value) => isFloat || value instanceof Date);
}

function* decodePages(
  { bytes, metadata, compressors }: ParquetFile,
  schemaPath: SchemaTree[],
  reserve: ReserveBytes,
): Generator<DecodedPage> {
  const { element, path } = schemaPath[schemaPath.length - 1];
  const isText = element.converted_type !== undefined || element.logical_type !== undefined;
  const parsers = createParsers(isText ? (rawValue) => utf8.decode(rawValue) : decodeBinaryValue);
  const isString = !isText || element.converted_type === 'UTF8' || element.logical_type?.type === 'STRING';
  const isFlatText = element.type === 'BYTE_ARRAY' && isString && !isNested(schemaPath);
  // The library returns fixed-length binary values as arrays, which would be mistaken for lists.
  const isRawBinary = element.type === 'FIXED_LEN_BYTE_ARRAY' && !isText;
  const toRawValues = (data: DecodedPage['data']) =>
    isRawBinary
      ? Array.from(data as unknown[], (rawValue) =>
          rawValue instanceof Uint8Array ? decodeBinaryValue(rawValue, rawValue.length === 16) : rawValue,
        )
      : data;
  for (const group of metadata.row_groups) {
    const chunk = findColumnChunk(group, path);
    if (!chunk) throw new Error('a row group lacks a column');
    const { type, codec } = chunk;
    const decoder = { type, codec, element, pathInSchema: path, schemaPath, parsers, compressors };
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const view = new DataView(bytes.buffer, bytes.byteOffset + start, Number(chunk.total_compressed_size));
    const reader = { view, offset: 0 };
    let dictionary: ReturnType<typeof convertDictionary> | undefined;
    let texts: StringPage | undefined;
    let dictionarySize = 0;
    let dictionaryBuffers: Uint8Array[] = [];
    let remaining = Number(getDefinitionLevels(schemaPath).lists.length > 0 ? chunk.num_values : group.num_rows);
    while (remaining > 0) {
      const header = readPageHeader(reader);
      const page = header.dictionary_page_header ?? header.data_page_header ?? header.data_page_header_v2;
      if (!page || !(header.compressed_page_size >= 0 && page.num_values >= 0)) throw new Error('a page is corrupt');
      const isDictionary = header.type === 'DICTIONARY_PAGE';
      const isDictionaryEncoded = !isDictionary && page.encoding?.endsWith('_DICTIONARY');
      const pageSize =
        header.uncompressed_page_size + estimateDecodedBytes(page.num_values, isDictionaryEncoded ? 'INT32' : type);
      reserve(dictionarySize + pageSize, page.num_values);
      const createTexts = (bytes: DataView, offset: number) =>
        isFlatText && (isDictionary || page.encoding === 'PLAIN')
          ? createStringPage(bytes, offset, page.num_values, parsers.stringFromBytes)
          : undefined;
      const decoded: DecodedPage = decodePage(reader, header, decoder, dictionary, createTexts);
      // The library's arrays of levels and dictionary indices.
      getMemoryBudget()?.addGarbage(4 * page.num_values);
      if (isDictionaryEncoded && texts) decoded.texts = createDictionaryPage(decoded.data as number[], texts);
      if (isDictionary) {
        texts = decoded.texts as StringPage | undefined;
        dictionary = texts
          ? createRange(0, texts.length)
          : convertSafeBigInts(toRawValues(convertDictionary(decoded.data, decoder)));
        dictionaryBuffers = decoded.buffers;
        // Numbers are read in place.
        dictionarySize = ArrayBuffer.isView(dictionary) && !texts ? dictionary.byteLength : pageSize;
        continue;
      }
      remaining -= page.num_values;
      if (remaining === 0) {
        dictionary = texts = undefined;
        reserve(pageSize);
      }
      yield { ...decoded, data: toRawValues(decoded.data) };
      releaseBuffers(...decoded.buffers);
    }
    releaseBuffers(...dictionaryBuffers);
    if (remaining < 0) throw new Error('a column has more rows than its row group');
  }
}

const NESTED_VALUES_PER_PAGE = 1 << 14;

/**
 * Assembles nested values from repetition and definition levels (Melnik et al. 2010, "Dremel"). A row may span pages.
 */
function* assembleNestedPages(
  pages: Iterable<DecodedPage>,
  schemaPath: SchemaTree[],
  reserve: ReserveBytes,
): Generator<Page> {
  const { lists, defined } = getDefinitionLevels(schemaPath);
  /** The rows, and then the list that is open at each depth. */
  const openLists: unknown[][] = [[]];
  let valueCount = 0;
  for (const { data, definitionLevels, repetitionLevels } of pages) {
    const count = definitionLevels?.length || data.length;
    for (let i = 0, next = 0; i < count; i++) {
      let depth = repetitionLevels?.[i] ?? 0;
      const level = definitionLevels?.[i] ?? defined;
      if (depth === 0 && valueCount >= NESTED_VALUES_PER_PAGE) {
        yield openLists[0];
        [openLists[0], valueCount] = [[], 0];
      }
      if (++valueCount % NESTED_VALUES_PER_PAGE === 0) reserve(valueCount * STRING_OVERHEAD_BYTES);
      for (; depth < lists.length && level >= lists[depth]; depth++) {
        openLists[depth + 1] = [];
        openLists[depth].push(openLists[depth + 1]);
      }
      if (level === defined) openLists[depth].push(data[next++]);
      else openLists[depth].push(level === lists[depth] - 1 ? [] : null);
    }
  }
  yield openLists[0];
}

export const createLeafPageReader = (file: ParquetFile, schemaPath: SchemaTree[]): PageReader =>
  function* (reserve) {
    if (isNested(schemaPath)) {
      let pageBytes = 0;
      const pages = decodePages(file, schemaPath, (bytes) => {
        pageBytes = bytes;
        reserve(bytes);
      });
      yield* assembleNestedPages(pages, schemaPath, (bytes) => reserve(pageBytes + bytes));
      return;
    }
    for (const { data, texts } of decodePages(file, schemaPath, reserve)) {
      if (texts) yield texts;
      else
        yield ArrayBuffer.isView(data)
          ? { length: data.length, slice: (from, to): RawValues => data.subarray(from, to) }
          : data;
    }
  };
