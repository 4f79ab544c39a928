import { allocateInt32, releaseBuffers, resizeArray, trackUnmanagedBuffer } from '../../../core/resources/arena.ts';
import { ensureCapacity } from '../../../math/arrays.ts';

const encoder = new TextEncoder();
const utf8 = new TextDecoder('utf-8', { fatal: false, ignoreBOM: true });

/** Strings are stored in 1 MB pages. A single growing array would leave twice its size in freed copies. */
const PAGE_BITS = 20;
const PAGE_BYTES = 1 << PAGE_BITS;
/** Terminates each string. This byte never occurs in UTF-8. */
export const TERMINATOR = 0xff;

export const LOOKUP_BATCH_SIZE = 256;
/** Up to about this many entries, a dictionary fits in the CPU cache. */
const PREFETCH_THRESHOLD = 20_000;

/** The current batch: its terminated UTF-8 strings, with their offsets and hashes. */
const batch = {
  bytes: new Uint8Array(16 * LOOKUP_BATCH_SIZE),
  starts: new Int32Array(LOOKUP_BATCH_SIZE + 1),
  hashes: new Int32Array(LOOKUP_BATCH_SIZE),
  prefetched: new Int32Array(LOOKUP_BATCH_SIZE),
};

/** Copies a string. A CSV field is a slice that would otherwise retain its whole chunk. */
export const copyString = (text: string) => ` ${text}`.slice(1);

/** Encodes distinct strings in order of first appearance. The overhead is 16 bytes per entry; a Map's is about 100. */
export class StringDictionary {
  size = 0;
  /** The total UTF-8 length of the entries. */
  byteCount = 0;
  readonly #pages = [new Uint8Array(64)];
  #pageOffset = 0;
  /** Each entry's page in the high bits, and its offset in the low bits. */
  #addresses = new Int32Array(16);
  /** Open addressing. A slot holds code + 1 in its low bits and part of the hash above, which saves most comparisons. */
  #slots = new Int32Array(64);
  /** Random, so that no input always collides. Codes do not depend on it. */
  readonly #salt = (Math.random() * 2 ** 30) | 1;

  /**
   * Writes the codes of up to `LOOKUP_BATCH_SIZE` strings. A new string gets the next code if `add` is true, else -1.
   * The empty string is always -1.
   */
  encode(texts: readonly string[], codes: Int32Array, add = true): void {
    const { starts, hashes } = batch;
    let end = 0;
    for (let i = 0; i < codes.length; i++) {
      const text = texts[i];
      const bytes = ensureCapacity(batch.bytes, end + 3 * text.length + 1);
      batch.bytes = bytes;
      let hash = this.#salt;
      let bitwiseOr = 0;
      for (let at = 0; at < text.length; at++) {
        const unit = text.charCodeAt(at);
        bytes[end + at] = unit;
        hash = hashByte(hash, unit);
        bitwiseOr |= unit;
      }
      const isAscii = bitwiseOr < 128;
      end += isAscii ? text.length : encoder.encodeInto(text, bytes.subarray(end)).written;
      bytes[end++] = TERMINATOR;
      hashes[i] = isAscii ? finalizeHash(hash) : hashEntry(bytes, starts[i], this.#salt);
      starts[i + 1] = end;
    }
    this.#lookupBatch(codes, add);
  }

  /** For each entry of `other`, its code in this dictionary, or -1. */
  lookupEntries(other: StringDictionary): Int32Array {
    const { starts, hashes } = batch;
    const codes = allocateInt32(other.size);
    this.rebuildIndex();
    for (let first = 0; first < other.size; first += LOOKUP_BATCH_SIZE) {
      const batchCodes = codes.subarray(first, first + LOOKUP_BATCH_SIZE);
      for (let i = 0; i < batchCodes.length; i++) {
        const page = other.getPage(first + i);
        const start = other.getOffset(first + i);
        let length = 1;
        while (page[start + length - 1] !== TERMINATOR) length++;
        batch.bytes = ensureCapacity(batch.bytes, starts[i] + length);
        copyBytes(page, start, length, batch.bytes, starts[i]);
        hashes[i] = hashEntry(page, start, this.#salt);
        starts[i + 1] = starts[i] + length;
      }
      this.#lookupBatch(batchCodes, false);
    }
    this.releaseIndex();
    return codes;
  }

  /** An entry occupies its page from `getOffset(code)` up to `TERMINATOR`. */
  getPage(code: number): Uint8Array {
    return this.#pages[this.#addresses[code] >> PAGE_BITS];
  }

  getOffset(code: number): number {
    return this.#addresses[code] & (PAGE_BYTES - 1);
  }

  text(code: number): string {
    const page = this.getPage(code);
    const start = this.getOffset(code);
    return utf8.decode(page.subarray(start, page.indexOf(TERMINATOR, start)));
  }

  /** Frees the hash index. Entries can still be read, but not encoded. */
  releaseIndex(): void {
    releaseBuffers(this.#slots);
    this.#slots = new Int32Array(0);
  }

  rebuildIndex(): void {
    this.#buildIndex(2 ** (33 - Math.clz32(this.size)));
  }

  #lookupBatch(codes: Int32Array, add: boolean): void {
    const { bytes, starts, hashes } = batch;
    if (this.size > PREFETCH_THRESHOLD) this.#prefetch(codes.length);
    for (let i = 0; i < codes.length; i++) {
      const slots = this.#slots;
      const hash = hashes[i];
      const start = starts[i];
      const length = starts[i + 1] - start;
      const mask = slots.length - 1;
      let at = findCandidateSlot(slots, hash, hash);
      while (slots[at] !== 0 && !this.#entryEquals((slots[at] & mask) - 1, bytes, start, length)) {
        at = findCandidateSlot(slots, hash, at + 1);
      }
      codes[i] = (slots[at] & mask) - 1;
      if (codes[i] >= 0 || !add || length === 1) continue;
      codes[i] = this.#append(bytes, start, length);
      slots[at] = (hash & ~mask) | this.size;
      if (2 * this.size > slots.length) this.#buildIndex(slots.length * (this.size < 200_000 ? 4 : 2));
    }
  }

  /**
   * Prefetches the memory that the batch lookup reads. A lookup has three dependent cache misses; here each is a
   * separate loop of independent reads, which the CPU overlaps.
   */
  #prefetch(n: number): void {
    const { hashes, prefetched } = batch;
    const [slots, addresses, pages] = [this.#slots, this.#addresses, this.#pages];
    const mask = slots.length - 1;
    for (let i = 0; i < n; i++) prefetched[i] = slots[hashes[i] & mask];
    for (let i = 0; i < n; i++) prefetched[i] = slots[findCandidateSlot(slots, hashes[i], hashes[i])] & mask;
    for (let i = 0; i < n; i++) prefetched[i] = addresses[Math.max(0, prefetched[i] - 1)];
    for (let i = 0; i < n; i++) prefetched[i] = pages[prefetched[i] >> PAGE_BITS][prefetched[i] & (PAGE_BYTES - 1)];
  }

  #entryEquals(code: number, bytes: Uint8Array, start: number, length: number): boolean {
    const page = this.getPage(code);
    const entryStart = this.getOffset(code);
    for (let i = 0; i < length; i++) if (page[entryStart + i] !== bytes[start + i]) return false;
    return true;
  }

  #append(bytes: Uint8Array, start: number, length: number): number {
    const pages = this.#pages;
    let last = pages.length - 1;
    const needed = this.#pageOffset + length;
    if (needed <= PAGE_BYTES / 4) pages[last] = ensureCapacity(pages[last], needed);
    else if (needed > pages[last].length) {
      pages[++last] = trackUnmanagedBuffer(new Uint8Array(Math.max(PAGE_BYTES, length)));
      this.#pageOffset = 0;
    }
    copyBytes(bytes, start, length, pages[last], this.#pageOffset);
    if (this.size === this.#addresses.length) this.#addresses = resizeArray(this.#addresses, 2 * this.size);
    this.#addresses[this.size] = (last << PAGE_BITS) | this.#pageOffset;
    this.#pageOffset += length;
    this.byteCount += length - 1;
    return this.size++;
  }

  #buildIndex(length: number): void {
    this.releaseIndex();
    const slots = trackUnmanagedBuffer(new Int32Array(length));
    const mask = length - 1;
    // Hashing a batch first keeps the insertion loop short enough for the CPU to overlap its cache misses.
    const hashes = new Int32Array(LOOKUP_BATCH_SIZE);
    for (let first = 0; first < this.size; first += LOOKUP_BATCH_SIZE) {
      const n = Math.min(LOOKUP_BATCH_SIZE, this.size - first);
      for (let i = 0; i < n; i++) hashes[i] = hashEntry(this.getPage(first + i), this.getOffset(first + i), this.#salt);
      for (let i = 0; i < n; i++) {
        let at = hashes[i] & mask;
        while (slots[at] !== 0) at = (at + 1) & mask;
        slots[at] = (hashes[i] & ~mask) | (first + i + 1);
      }
    }
    this.#slots = slots;
  }
}

/** Linear probing: the first slot at or after `from` that is empty or may hold an entry with this hash. */
function findCandidateSlot(slots: Int32Array, hash: number, from: number): number {
  const mask = slots.length - 1;
  let at = from & mask;
  while (slots[at] !== 0 && ((slots[at] ^ hash) & ~mask) !== 0) at = (at + 1) & mask;
  return at;
}

/** For a few bytes, a loop is quicker than a view and `set`. */
function copyBytes(from: Uint8Array, start: number, length: number, to: Uint8Array, at: number): void {
  for (let i = 0; i < length; i++) to[at + i] = from[start + i];
}

// FNV-1a, with the high bits folded into the low ones that pick the slot.
const hashByte = (hash: number, byte: number) => Math.imul(hash ^ byte, 0x01000193);

function finalizeHash(hash: number): number {
  const product = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return product ^ (product >>> 16);
}

function hashEntry(page: Uint8Array, start: number, seed: number): number {
  let hash = seed;
  for (let at = start; page[at] !== TERMINATOR; at++) hash = hashByte(hash, page[at]);
  return finalizeHash(hash);
}
