// Limits, decompresses, peeks at and collects byte streams.
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { createUnreadableError, Problem } from '../../core/problem.ts';
import { assertWithinLimit, type LimitName, type Limits } from '../../core/resources/limits.ts';
import { ensureCapacity, trimArray } from '../../math/arrays.ts';
import type { ByteBlocks } from '../source.ts';

export async function* limitStream(blocks: ByteBlocks, limits: Limits, name: LimitName): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const block of blocks) {
    total += block.length;
    assertWithinLimit(limits, name, total);
    yield block;
  }
}

export async function collectBytes(blocks: ByteBlocks, expectedSize = 0): Promise<Uint8Array<ArrayBuffer>> {
  let bytes = new Uint8Array(0);
  let length = 0;
  for await (const block of blocks) {
    bytes = ensureCapacity(bytes, length + block.length, expectedSize);
    bytes.set(block, length);
    length += block.length;
  }
  return trimArray(bytes, length);
}

const HEAD_BYTES = 8;

/** Returns the first few bytes, and a stream that still includes them. */
export async function peekStream(blocks: ByteBlocks): Promise<{ head: Uint8Array; blocks: ByteBlocks }> {
  const rest = Symbol.asyncIterator in blocks ? blocks[Symbol.asyncIterator]() : blocks[Symbol.iterator]();
  let head: Uint8Array = new Uint8Array(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    head = head.length === 0 && value.length >= HEAD_BYTES ? value : Uint8Array.from([...head, ...value]);
  }
  async function* replay() {
    yield head;
    for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
  }
  return { head, blocks: replay() };
}

/** zlib inflates only as fast as it is read, so a decompression bomb stops at the size limit. */
export async function* inflateStream(
  blocks: ByteBlocks,
  create: typeof createGunzip,
  createError: () => Problem,
): AsyncGenerator<Uint8Array> {
  const step = 1 << 17;
  async function* copyBlocks() {
    for await (const block of blocks) for (let at = 0; at < block.length; at += step) yield block.slice(at, at + step);
  }
  try {
    yield* pipeline(copyBlocks, create({ chunkSize: step }), () => {});
  } catch (error) {
    throw error instanceof Problem ? error : createError();
  }
}

export const gunzipStream = (blocks: ByteBlocks) =>
  inflateStream(blocks, createGunzip, () =>
    createUnreadableError(
      'invalid_gzip',
      'The gzip data is truncated or invalid. Compress it again, and send it with curl --data-binary.',
    ),
  );
