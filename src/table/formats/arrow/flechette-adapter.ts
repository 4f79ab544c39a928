// The only file that imports flechette's internals. Its public reader decodes every column at once and trusts every
// count, so its two steps are exported separately: callers validate and project the messages in between.
import type { DataType } from '@uwdata/flechette';
import { setCompressionCodec } from '@uwdata/flechette/src/compression.js';
import { CompressionType, Type } from '@uwdata/flechette/src/constants.js';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { readInt32, readObject, readOffset } from '@uwdata/flechette/src/util/read.js';
import type { Codec } from '../codecs.ts';
import type { Page } from '../columnar.ts';

export { Type };

type Messages = ReturnType<typeof decodeIPC>;
export type RecordBatch = NonNullable<Messages['records']>[number];

export const isFileFormat = (bytes: Uint8Array) => bytes[0] === 0x41 && bytes[1] === 0x52;

/** Decodes the schema and the metadata of each batch, but no values. */
export function decodeMessages(bytes: Uint8Array) {
  const guarded = createBoundsCheckedView(bytes);
  const int128s = rewriteInt128Types(bytes, guarded);
  return { ...decodeIPC(guarded), int128s };
}

/**
 * polars writes 128-bit integers, which are not in the Arrow format and would make the library reject the file. Their
 * type is rewritten as 16-byte binary, which has the same buffers. Returns the paths of those fields.
 */
function rewriteInt128Types(bytes: Uint8Array, guarded: Uint8Array): Set<string> {
  const fieldPaths = new Set<string>();
  // The numbers are the slots of each field in Schema.fbs, Message.fbs and File.fbs.
  const getSlotOffset = (object: number, slot: number) => readObject(guarded, object)(slot, readOffset, 0);
  const visit = (fields: number, parentPath: number[]) => {
    const vector = fields && fields + readInt32(guarded, fields);
    for (let index = 0; vector > 0 && index < readInt32(guarded, vector); index++) {
      const field = vector + 4 + 4 * index;
      const width = bytes[getSlotOffset(field, 8)] === Type.Int ? getSlotOffset(getSlotOffset(field, 10), 4) : 0;
      if (width > 0 && bytes[width] === 128) {
        [bytes[getSlotOffset(field, 8)], bytes[width]] = [Type.FixedSizeBinary, 16];
        fieldPaths.add([...parentPath, index].join());
      }
      visit(getSlotOffset(field, 14), [...parentPath, index]);
    }
  };
  const end = bytes.length - 10;
  const schema = isFileFormat(bytes)
    ? getSlotOffset(end - readInt32(guarded, end), 6)
    : getSlotOffset(bytes[0] === 0xff ? 8 : 4, 8);
  visit(getSlotOffset(schema, 6), []);
  return fieldPaths;
}

const MAX_METADATA_READS = 5_000_000;

/**
 * The library reads zeros past the end of its input, so one corrupt length could make it build billions of fields. This
 * view throws on out-of-bounds metadata reads. Column buffers and names are sliced from it as plain arrays.
 */
function createBoundsCheckedView(bytes: Uint8Array): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const footerStart = isFileFormat(bytes) ? bytes.length - 10 - view.getInt32(bytes.length - 10, true) : bytes.length;
  let reads = 0;
  const guard = (array: Uint8Array, subarray: Uint8Array['subarray']) =>
    new Proxy(array, {
      get(target, key) {
        if (key === 'subarray') return subarray;
        const value = target[key as never];
        if (value === undefined || ++reads > MAX_METADATA_READS) throw new Error('its metadata is corrupt');
        return value;
      },
    });
  return guard(bytes, (start = 0, end) => {
    const part = bytes.subarray(start, end);
    return start < footerStart ? guard(part, part.subarray.bind(part)) : part;
  });
}

/** Sets the decompressors that `decodeBatches` calls. The registry is global, so set them before each call. */
export function setCodecs(lz4: Codec, zstd: Codec): void {
  const encode = (input: Uint8Array) => input;
  setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: lz4 });
  setCompressionCodec(CompressionType.ZSTD, { encode, decode: zstd });
}

/** Decodes the values of the first field. */
export function decodeBatches(data: Messages): readonly Batch[] {
  const table = createTable(data, { useBigInt: true, useBigIntTimestamp: true, useDate: true, useMap: true });
  const batches = table.children[0].data;
  for (const batch of batches) validateListOffsets(batch);
  return batches;
}

interface Batch extends Page {
  type: DataType;
  at(index: number): unknown;
  offsets?: ArrayLike<number | bigint>;
  children?: readonly Batch[];
}

/** One corrupt offset could produce a list of billions of items. */
function validateListOffsets({ type, length, offsets, children = [] }: Batch): void {
  const [items] = children;
  if (!items) return;
  let end = type.typeId === Type.FixedSizeList ? length * type.stride : 0;
  for (let i = 0; offsets && length > 0 && i <= length; i++) {
    if (!(offsets[i] >= end)) throw new Error('a list is corrupt');
    end = Number(offsets[i]);
  }
  if (end > items.length) throw new Error('a list is corrupt');
  for (const child of children) validateListOffsets(child);
}
