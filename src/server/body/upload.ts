import { quoteValue } from '../../core/messages.ts';
import { createUnreadableError, Problem } from '../../core/problem.ts';
import { getMemoryBudget } from '../../core/resources/arena.ts';
import { assertWithinLimit, type LimitName, limits } from '../../core/resources/limits.ts';
import { gunzipStream, limitStream } from '../../table/formats/byte-streams.ts';
import {
  createReservation,
  growReservation,
  type Reservation,
  updateReservation,
} from '../admission/memory-reservations.ts';

/** Reading 128 KB at a time into one buffer is a third faster than the stream's own 4 KB chunks, and leaves no garbage. */
const BLOCK_BYTES = 1 << 17;
/** The worst case: a digit and its comma expand this much once they are sorted and resampled. */
const MEMORY_PER_INPUT_BYTE = 16;
/** The approximate maximum that readers retain outside typed arrays, as undecoded text. */
const MAX_UNDECODED_TEXT_BYTES = 1_000_000;

/** A streamed request body: decompressed, limited in size and time, and read only as memory is available. */
export class Upload {
  /** The decoded size, where the headers give it. */
  readonly size?: number;
  readonly #request: Request;
  readonly #contentLength?: number;
  readonly #isGzip: boolean;
  #reader?: BlockReader;
  readonly #reservation: Reservation;
  /** The bytes decoded so far, including the decompressed size of its files. */
  #decodedBytes = 0;
  #stage: 'arriving' | 'complete' | 'closed' = 'arriving';

  constructor(request: Request, team: string) {
    const encoding = request.headers.get('content-encoding')?.trim().toLowerCase() || 'identity';
    if (!['identity', 'gzip', 'x-gzip'].includes(encoding)) {
      const detail = `Content-Encoding ${quoteValue(encoding)} is not supported. Send gzip, or no encoding.`;
      throw new Problem('unsupported', 'unsupported_encoding', detail);
    }
    this.#request = request;
    this.#reservation = createReservation(team);
    this.#isGzip = encoding !== 'identity';
    this.#contentLength = Number(request.headers.get('content-length')) || undefined;
    this.size = this.#isGzip ? undefined : this.#contentLength;
  }

  async *blocks(limitName: LimitName): AsyncGenerator<Uint8Array> {
    assertWithinLimit(limits, limitName, this.#contentLength ?? 0);
    const received = this.#receive(limitName);
    for await (const block of limitStream(this.#isGzip ? gunzipStream(received) : received, limits, limitName)) {
      await this.reserve(block.length);
      yield block;
    }
    if (this.#stage === 'arriving') this.#stage = 'complete';
    await this.reserve(0);
  }

  /**
   * Waits for memory for `bytes` more bytes of data. During the upload it reserves twice the arrays allocated so far,
   * since each may double. Afterwards it reserves the computation's worst case.
   */
  readonly reserve = async (bytes: number): Promise<void> => {
    if (this.#stage === 'closed') return;
    this.#decodedBytes += bytes;
    const requiredBytes = MEMORY_PER_INPUT_BYTE * this.#decodedBytes;
    if (this.#stage === 'complete') return growReservation(this.#reservation, requiredBytes, requiredBytes);
    // A body of unknown size is treated as small until it reaches two blocks.
    const size = this.size ?? (this.#decodedBytes < 2 * BLOCK_BYTES ? 0 : Infinity);
    const reservedBytes =
      2 * (getMemoryBudget()?.countBufferBytes() ?? 0) + Math.min(this.#decodedBytes, MAX_UNDECODED_TEXT_BYTES);
    return growReservation(this.#reservation, reservedBytes, Math.max(MEMORY_PER_INPUT_BYTE * size, requiredBytes));
  };

  /** Releases the reservation and the stream lock, so that the rest of a rejected upload can be drained. */
  close(): void {
    this.#stage = 'closed';
    updateReservation(this.#reservation, 0);
    const reader = this.#reader;
    this.#reader = undefined;
    try {
      reader?.release();
    } catch {
      // A read is pending, and ends with the request.
    }
  }

  async *#receive(limitName: LimitName): AsyncGenerator<Uint8Array> {
    const { body } = this.#request;
    if (!body) return;
    const reader = createBlockReader(body, Math.min((this.#contentLength ?? BLOCK_BYTES) + 1, BLOCK_BYTES));
    this.#reader = reader;
    const deadline = Date.now() + limits.uploadSeconds.max * 1000;
    for (let total = 0; this.#reader;) {
      const block = await withUploadTimeout(reader.read(), deadline);
      if (!block) return;
      total += block.length;
      assertWithinLimit(limits, limitName, total);
      yield block;
    }
  }
}

interface BlockReader {
  read(): Promise<Uint8Array | undefined>;
  release(): void;
}

function createBlockReader(body: ReadableStream, blockBytes: number): BlockReader {
  // `readAtLeast` exists only in workerd. Under Node the default reader is used.
  if (!('readAtLeast' in ReadableStreamBYOBReader.prototype)) {
    const reader = body.getReader();
    return { read: async () => (await reader.read()).value, release: () => reader.releaseLock() };
  }
  const reader = body.getReader({ mode: 'byob' });
  let buffer = new ArrayBuffer(blockBytes);
  let ended = false;
  async function read() {
    if (ended) return undefined;
    const { value } = await reader.readAtLeast(blockBytes, new Uint8Array(buffer));
    if (!value?.length) return undefined;
    ended = value.length < blockBytes;
    buffer = value.buffer;
    return value;
  }
  return { read, release: () => reader.releaseLock() };
}

/**
 * Timers also advance while other requests block the thread. So a stall is counted in ticks, and a late tick counts
 * once.
 */
function withUploadTimeout<Value>(pendingRead: Promise<Value>, deadline: number): Promise<Value> {
  const { stallSeconds, uploadSeconds } = limits;
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout>;
    function tick(remainingTicks: number) {
      if (remainingTicks > 0 && Date.now() < deadline) {
        timer = setTimeout(tick, 1000, remainingTicks - 1);
        return;
      }
      const detail = `The upload stalled for ${stallSeconds.max} seconds, or took over ${uploadSeconds.max} in all. Send it again, with gzip if the connection is slow.`;
      reject(new Problem('stalled', 'upload_stalled', detail));
    }
    tick(stallSeconds.max);
    pendingRead
      .then(resolve, () =>
        reject(createUnreadableError('upload_aborted', 'The upload was interrupted. Send it again.')),
      )
      .finally(() => clearTimeout(timer));
  });
}
