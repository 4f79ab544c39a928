import { allocateUint8 } from '../../core/resources/arena.ts';
import { drawLargePoisson } from '../../math/discrete-draws.ts';
import type { Random } from '../../math/random.ts';
import {
  accumulateMasses,
  computePoissonMasses,
  drawWithinSlot,
  fillSlots,
  SLOT_BITS,
  SLOTS,
  UNDECIDED,
} from './slot-table.ts';

export const MAX_TABULATED_SIZE = 128;
const PAIRS_PER_BATCH = 2048;

/** Draws a Poisson count for each bin, with mean `rate` times its size, from one lookup table per size. */
export class PoissonCounts {
  readonly #sizes: Float64Array;
  readonly #rate: number;
  readonly #random: Random;
  /** Table 0 is entirely `UNDECIDED`, for bins too large to tabulate. */
  readonly #cumulatives: number[][] = [[]];
  readonly #tableIndices: Uint8Array;
  readonly #slots: Uint8Array;
  /** One random word serves two bins, with its low and high bits. */
  readonly #words: Int32Array;
  readonly #pending: Int32Array;

  constructor(sizes: Float64Array, rate: number, random: Random) {
    this.#sizes = sizes;
    this.#rate = rate;
    this.#random = random;
    this.#tableIndices = allocateUint8(sizes.length);
    const tableIndexBySize = new Int32Array(MAX_TABULATED_SIZE + 1);
    for (let bin = 0; bin < sizes.length; bin++) {
      const size = sizes[bin];
      if (size > MAX_TABULATED_SIZE) continue;
      tableIndexBySize[size] ||= this.#cumulatives.push(accumulateMasses(computePoissonMasses(rate * size))) - 1;
      this.#tableIndices[bin] = tableIndexBySize[size];
    }
    this.#slots = new Uint8Array(this.#cumulatives.length * SLOTS).fill(UNDECIDED);
    for (const [table, cumulative] of this.#cumulatives.entries())
      fillSlots(this.#slots.subarray(table * SLOTS), cumulative);
    this.#words = new Int32Array(Math.min(PAIRS_PER_BATCH, sizes.length >> 1));
    this.#pending = new Int32Array(this.#words.length);
  }

  /** Fills `counts` and returns their sum. */
  draw(counts: Float64Array): number {
    const [words, pending] = [this.#words, this.#pending];
    const paired = counts.length & ~1;
    let drawn = 0;
    for (let start = 0; start < paired; start += 2 * PAIRS_PER_BATCH) {
      const pairs = Math.min(PAIRS_PER_BATCH, (paired - start) >> 1);
      this.#random.fill(words, pairs);
      const [sum, undecided] = lookupCounts(counts, start, pairs, this.#tableIndices, this.#slots, words, pending);
      drawn += sum;
      for (let next = 0; next < undecided; next++) {
        const [bin, word] = [start + 2 * pending[next], words[pending[next]]];
        if (counts[bin] === UNDECIDED) drawn += this.#resolveSlot(counts, bin, word & (SLOTS - 1)) - UNDECIDED;
        if (counts[bin + 1] === UNDECIDED)
          drawn += this.#resolveSlot(counts, bin + 1, word >>> (32 - SLOT_BITS)) - UNDECIDED;
      }
    }
    return paired < counts.length ? drawn + this.#resolveSlot(counts, paired, this.#random.below(SLOTS)) : drawn;
  }

  #resolveSlot(counts: Float64Array, bin: number, slot: number): number {
    const table = this.#tableIndices[bin];
    counts[bin] =
      table === 0
        ? drawLargePoisson(this.#random, this.#rate * this.#sizes[bin])
        : drawWithinSlot(this.#cumulatives[table], slot, this.#random);
    return counts[bin];
  }
}

/** The hot loop makes no call, so the engine checks each array once. */
function lookupCounts(
  counts: Float64Array,
  start: number,
  pairs: number,
  tableIndices: Uint8Array,
  slots: Uint8Array,
  words: Int32Array,
  pending: Int32Array,
): [sum: number, undecided: number] {
  // Literals, because a bundler turns the module's constants into variables.
  const bits: typeof SLOT_BITS = 12;
  const marker: typeof UNDECIDED = 255;
  let sum = 0;
  let undecided = 0;
  for (let pair = 0, bin = start; pair < pairs; pair++, bin += 2) {
    const word = words[pair];
    const first = slots[(tableIndices[bin] << bits) | (word & ((1 << bits) - 1))];
    const second = slots[(tableIndices[bin + 1] << bits) | (word >>> (32 - bits))];
    counts[bin] = first;
    counts[bin + 1] = second;
    sum = (sum + first + second) | 0;
    if ((first | second) === marker) pending[undecided++] = pair;
  }
  return [sum, undecided];
}
