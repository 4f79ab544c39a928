// Contract tests: the undocumented behaviour of flechette that the Arrow reader depends on.
import {
  CompressionType,
  dictionary,
  int32,
  list,
  setCompressionCodec,
  tableFromArrays,
  tableToIPC,
  utf8,
} from '@uwdata/flechette';
import { describe, expect, test, vi } from 'vitest';
import {
  decodeBatches,
  decodeMessages,
  setCodecs,
  Type,
} from '../../../../../src/table/formats/arrow/flechette-adapter.ts';

const encodeColumn = (values, type, options = {}) =>
  tableToIPC(tableFromArrays({ x: values }, { types: { x: type } }), options);

describe.each(['stream', 'file'])('the %s format', (format) => {
  test('a record batch lists its nodes and buffer regions in depth-first order', () => {
    const { records } = decodeMessages(encodeColumn([[1, 2], null, [3]], list(int32()), { format }));
    expect(records).toMatchObject([
      {
        length: 3,
        nodes: [
          { length: 3, nullCount: 1 },
          { length: 3, nullCount: 0 },
        ],
        regions: [{ offset: 0 }, { offset: 8 }, { length: 0 }, { offset: 24 }],
        variadic: [],
      },
    ]);
  });

  test('a 128-bit integer type is rewritten as 16-byte binary', () => {
    const bytes = encodeColumn([], { ...int32(), bitWidth: 128 }, { format });
    const { schema, int128s } = decodeMessages(bytes);
    expect(schema.fields[0].type).toMatchObject({ typeId: Type.FixedSizeBinary, stride: 16 });
    expect(int128s).toEqual(new Set(['0']));
  });
});

test('a dictionary message has an id, nodes and a body, and precedes its record batch', () => {
  const messages = decodeMessages(encodeColumn(['a', 'b', 'a'], dictionary(utf8())));
  expect(messages.dictionaries).toMatchObject([
    { id: messages.schema.fields[0].type.id, data: { nodes: [{ length: 2 }] }, body: expect.any(Uint8Array) },
  ]);
  expect(messages.dictsBeforeRecord).toEqual([1]);
  expect([...decodeBatches(messages)[0].slice(1, 3)]).toEqual(['b', 'a']);
});

test('metadata is read by index, so the bounds check rejects a truncated message', () => {
  const bytes = encodeColumn([1], int32());
  const schemaEnd = 8 + new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
  // Truncates the declared length of the record batch's metadata.
  new DataView(bytes.buffer, bytes.byteOffset).setInt32(schemaEnd + 4, 8, true);
  expect(() => decodeMessages(bytes)).toThrow('its metadata is corrupt');
});

test('a list batch exposes its offsets and children, so corrupt offsets are rejected', () => {
  const messages = decodeMessages(encodeColumn([[1, 2], [3]], list(int32())));
  const [batch] = decodeBatches(messages);
  expect([...batch.offsets].slice(0, 3)).toEqual([0, 2, 3]);
  const [{ body, regions }] = messages.records;
  body[regions[1].offset + 8] = 100;
  expect(() => decodeBatches(messages)).toThrow('a list is corrupt');
});

test.each([
  ['LZ4_FRAME', 0],
  ['ZSTD', 1],
])('%s buffers are decompressed only by decodeBatches, which passes the decompressed size', (name, index) => {
  // A mock codec for buffers of one repeated byte.
  setCompressionCodec(CompressionType[name], { encode: (bytes) => bytes.slice(0, 1) });
  const bytes = encodeColumn(new Int32Array(100).fill(0x01010101), int32(), { codec: CompressionType[name] });
  const codecs = [0, 1].map(() => vi.fn((input, size) => new Uint8Array(size).fill(input[0])));
  setCodecs(...codecs);
  const messages = decodeMessages(bytes);
  expect(codecs[index]).not.toHaveBeenCalled();
  expect([...decodeBatches(messages)[0].slice(99, 100)]).toEqual([0x01010101]);
  expect(codecs[index].mock.calls).toEqual([[Uint8Array.of(1), 400]]);
});
