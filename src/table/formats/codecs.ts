// Decompressors for Parquet and Arrow. Each takes the expected output size, and never exceeds it.
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from 'node:zlib';

export type Codec = (bytes: Uint8Array, size: number) => Uint8Array;

function assertOutputSize(size: number, bytes: Uint8Array): Uint8Array {
  if (bytes.length !== size) throw new Error('a compressed block has the wrong size');
  // A Buffer may share its memory, unaligned, with others.
  return bytes.byteOffset === 0 ? new Uint8Array(bytes.buffer, 0, size) : new Uint8Array(bytes);
}

const createZlibCodec =
  (inflate: (bytes: Uint8Array, options: { maxOutputLength: number; chunkSize: number }) => Uint8Array): Codec =>
  (bytes, size) =>
    assertOutputSize(size, inflate(bytes, { maxOutputLength: size + 1, chunkSize: Math.max(64, size + 1) }));

export const gzipCodec = createZlibCodec(gunzipSync);
export const zstdCodec = createZlibCodec(zstdDecompressSync);
export const brotliCodec = createZlibCodec(brotliDecompressSync);

export const toDataView = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Loaded lazily, because the library allocates 5 MB. Only its block decoder is used: its frame decoder reads block
 * checksums at the wrong offset, and it does not support Hadoop's framing.
 */
export async function loadLz4(): Promise<Record<'block' | 'frame' | 'hadoop', Codec>> {
  const { decompressBlock } = (await import('lz4js')).default;
  const createCodec =
    (listBlocks: (bytes: Uint8Array, size: number) => Block[]): Codec =>
    (bytes, size) => {
      const output = new Uint8Array(size);
      let outputLength = 0;
      for (const { start, length, isStored } of listBlocks(bytes, size)) {
        if (isStored) output.set(bytes.subarray(start, start + length), outputLength);
        outputLength = isStored ? outputLength + length : decompressBlock(bytes, output, start, length, outputLength);
      }
      if (outputLength !== size) throw new Error('a compressed block has the wrong size');
      return output;
    };
  return {
    block: createCodec(listSingleBlock),
    frame: createCodec(listFrameBlocks),
    hadoop: createCodec(listHadoopBlocks),
  };
}

interface Block {
  start: number;
  length: number;
  isStored?: boolean;
}

const listSingleBlock = ({ length }: Uint8Array): Block[] => [{ start: 0, length }];

/** Reading the length of the next block throws if this one ends outside the frame. */
function listFrameBlocks(frame: Uint8Array): Block[] {
  const view = toDataView(frame);
  const flags = view.getUint8(4);
  const blocks: Block[] = [];
  for (let at = flags & 0x08 ? 15 : 7; view.getUint32(at, true) !== 0;) {
    const length = view.getUint32(at, true) & 0x7fffffff;
    blocks.push({ start: at + 4, length, isStored: view.getInt32(at, true) < 0 });
    at += length + (flags & 0x10 ? 8 : 4);
  }
  return blocks;
}

/**
 * Parquet's legacy LZ4: each block follows its two sizes. If the sizes are inconsistent, the data is one unframed
 * block.
 */
function listHadoopBlocks(bytes: Uint8Array, size: number): Block[] {
  const view = toDataView(bytes);
  const blocks: Block[] = [];
  let [at, decompressedSize] = [0, 0];
  while (at + 8 <= bytes.length) {
    decompressedSize += view.getUint32(at);
    blocks.push({ start: at + 8, length: view.getUint32(at + 4) });
    at += 8 + view.getUint32(at + 4);
  }
  return at === bytes.length && decompressedSize === size ? blocks : listSingleBlock(bytes);
}
