// Accounts for a request's memory as it is allocated, because input limits cannot cover every combination of options.

import { createLimitError } from './limits.ts';

/** Unreleased garbage is charged up to this amount. Beyond it the collector keeps pace with allocation. */
const MAX_GARBAGE_BYTES = 32_000_000;

export class MemoryBudget {
  readonly #maxBytes: number;
  /** A freed buffer has zero length and is removed at the next recount. */
  readonly #buffers = new Set<ArrayBufferLike>();
  /** An upper bound on the bytes in `#buffers`. */
  #bytes = 0;
  /** The number of live buffers at the last recount. */
  #lastBufferCount = 0;
  #valueBytes = 0;
  #garbageBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Counts a buffer until it is freed or abandoned. */
  add(buffer: ArrayBufferLike): void {
    this.#buffers.add(buffer);
    this.#bytes += buffer.byteLength;
    if (this.#buffers.size > 2 * this.#lastBufferCount + 64) this.countBufferBytes();
    this.#enforceLimit();
  }

  /** Counts strings, lists and objects that last as long as the request. */
  addValues(bytes: number): void {
    this.#valueBytes += bytes;
    this.#enforceLimit();
  }

  addGarbage(bytes: number): void {
    this.#garbageBytes = Math.min(MAX_GARBAGE_BYTES, this.#garbageBytes + bytes);
  }

  /** Leaves a buffer to the collector. */
  abandon(buffer: ArrayBufferLike): void {
    if (this.#buffers.delete(buffer)) this.addGarbage(buffer.byteLength);
  }

  countBufferBytes(): number {
    this.#bytes = 0;
    for (const buffer of this.#buffers) {
      if (buffer.byteLength === 0) this.#buffers.delete(buffer);
      this.#bytes += buffer.byteLength;
    }
    this.#lastBufferCount = this.#buffers.size;
    return this.#bytes;
  }

  #enforceLimit(): void {
    const remainingBytes = this.#maxBytes - this.#valueBytes - this.#garbageBytes;
    if (this.#bytes <= remainingBytes || this.countBufferBytes() <= remainingBytes) return;
    throw createLimitError('memoryBytes', this.#bytes + this.#valueBytes + this.#garbageBytes, this.#maxBytes);
  }
}
