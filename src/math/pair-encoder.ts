import { releaseBuffers, resizeArray } from '../core/resources/arena.ts';

/**
 * Encodes integer pairs in order of first appearance, in an open-addressing hash table. Unlike `encodePairs` it is
 * incremental, so codes are stable across the batches of a stream.
 */
export class PairEncoder {
  size = 0;
  first = new Int32Array(32);
  second = new Int32Array(32);
  /** Code + 1, or 0 for an empty slot. At most half are taken. */
  #slots = new Int32Array(64);

  #findSlot(a: number, b: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = Math.imul(Math.imul(b, 0x85ebca6b) + a, 0x9e3779b1) >>> Math.clz32(mask);
    while (slots[slot] > 0 && (this.first[slots[slot] - 1] !== a || this.second[slots[slot] - 1] !== b)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  /** -1 for a pair that has not appeared. */
  find(a: number, b: number): number {
    return this.#slots[this.#findSlot(a, b)] - 1;
  }

  encode(a: number, b: number): number {
    const known = this.find(a, b);
    if (known >= 0) return known;
    if (this.size === this.first.length) this.#grow();
    this.first[this.size] = a;
    this.second[this.size] = b;
    this.#slots[this.#findSlot(a, b)] = ++this.size;
    return this.size - 1;
  }

  release(): void {
    releaseBuffers(this.first, this.second, this.#slots);
  }

  #grow(): void {
    this.first = resizeArray(this.first, 2 * this.size);
    this.second = resizeArray(this.second, 2 * this.size);
    this.#slots = resizeArray(this.#slots, 4 * this.size).fill(0);
    for (let code = 0; code < this.size; code++)
      this.#slots[this.#findSlot(this.first[code], this.second[code])] = code + 1;
  }
}
