// Contract tests: the undocumented behaviour of hyparquet that the Parquet reader depends on.
import { parquetMetadata, parquetSchema } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import {
  convertDictionary,
  createParsers,
  decodePage,
  readPageHeader,
} from '../../../../../src/table/formats/parquet/hyparquet-adapter.ts';

const decodeUpperCase = (bytes) => new TextDecoder().decode(bytes).toUpperCase();

/** Writes one column, and returns a reader at its first page and its decoder. */
function openColumn(column, options = {}) {
  const buffer = parquetWriteBuffer({ columnData: [{ name: 'x', ...column }], ...options });
  const metadata = parquetMetadata(buffer);
  const schemaPath = [parquetSchema(metadata)];
  while (schemaPath.at(-1).children.length > 0) schemaPath.push(schemaPath.at(-1).children[0]);
  const { type, codec, ...chunk } = metadata.row_groups[0].columns[0].meta_data;
  const start = Number(chunk.dictionary_page_offset ?? chunk.data_page_offset);
  const { element, path } = schemaPath.at(-1);
  return {
    reader: { view: new DataView(buffer, start, Number(chunk.total_compressed_size)), offset: 0 },
    decoder: { type, codec, element, pathInSchema: path, schemaPath, parsers: createParsers(decodeUpperCase) },
  };
}

const readNextPage = ({ reader, decoder }, dictionary) =>
  decodePage(reader, readPageHeader(reader), decoder, dictionary);

test('readPageHeader returns the counts and sizes, and advances the reader to the page data', () => {
  const { reader } = openColumn({ data: [1.5, null, 2.5], type: 'DOUBLE' }, { codec: 'UNCOMPRESSED' });
  const header = readPageHeader(reader);
  expect(header).toMatchObject({
    type: 'DATA_PAGE_V2',
    compressed_page_size: reader.view.byteLength - reader.offset,
    data_page_header_v2: {
      num_values: 3,
      num_nulls: 1,
      encoding: 'PLAIN',
      repetition_levels_byte_length: 0,
      definition_levels_byte_length: header.uncompressed_page_size - 16,
    },
  });
});

test.each(['UNCOMPRESSED', 'SNAPPY'])('a flat %s page has one value per row, including nulls', (codec) => {
  const column = openColumn({ data: [1.5, null, 2.5], type: 'DOUBLE' }, { codec });
  expect([...readNextPage(column).data]).toEqual([1.5, null, 2.5]);
  expect(column.reader.offset).toBe(column.reader.view.byteLength);
});

test('a nested page has its non-null values and their levels, unassembled', () => {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'x', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', type: 'INT32' },
  ];
  const { data, definitionLevels, repetitionLevels } = readNextPage(
    openColumn({ data: [[1, 2], [], null, [3]] }, { schema }),
  );
  expect([...data]).toEqual([1, 2, 3]);
  expect([...definitionLevels]).toEqual([3, 3, 1, 0, 3]);
  expect([...repetitionLevels]).toEqual([0, 1, 0, 0, 0]);
});

test('a dictionary page is converted by stringFromBytes, and a data page indexes any dictionary unconverted', () => {
  const column = openColumn({ data: ['a', 'b', 'a'], type: 'STRING', encoding: 'RLE_DICTIONARY' });
  expect(convertDictionary(readNextPage(column).data, column.decoder)).toEqual(['A', 'B']);
  expect([...readNextPage(column, Int32Array.of(10, 11)).data]).toEqual([10, 11, 10]);
});

test.each([
  ['MICROS', 'timestampFromMicroseconds'],
  ['NANOS', 'timestampFromNanoseconds'],
])('a timestamp in %s is converted by %s', (unit, parserName) => {
  const parsers = createParsers(decodeUpperCase);
  expect(parsers).toHaveProperty(parserName);
  const element = { type: 'INT64', logical_type: { type: 'TIMESTAMP', unit } };
  expect(convertDictionary([7n], { element, parsers: { ...parsers, [parserName]: String } })).toEqual(['7']);
});
