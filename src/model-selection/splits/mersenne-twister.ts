import { allocateInt32, runInArena } from '../../core/resources/arena.ts';

const WORDS = 624;
const SHIFT = 397;

/**
 * MT19937 (Matsumoto and Nishimura, 1998), consumed word for word as numpy's `RandomState(seed)` consumes it.
 * That is what makes a split's rows equal scikit-learn's.
 */
export class MersenneTwister {
  readonly #state = new Int32Array(WORDS);
  readonly #words = new Int32Array(WORDS);
  #next = WORDS;

  constructor(seed: number) {
    const state = this.#state;
    state[0] = seed;
    for (let i = 1; i < WORDS; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  }

  #twist(): void {
    const state = this.#state;
    for (let i = 0; i < WORDS; i++) {
      const joined = (state[i] & 0x80000000) | (state[i + 1 < WORDS ? i + 1 : 0] & 0x7fffffff);
      const ahead = state[i + SHIFT < WORDS ? i + SHIFT : i + SHIFT - WORDS];
      state[i] = ahead ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908b0df);
    }
    for (let i = 0; i < WORDS; i++) {
      let word = state[i] ^ (state[i] >>> 11);
      word ^= (word << 7) & 0x9d2c5680;
      word ^= (word << 15) & 0xefc60000;
      this.#words[i] = word ^ (word >>> 18);
    }
    this.#next = 0;
  }

  /**
   * Fills `out` with integers up to `maximum`, which decreases by `decrement` (0 or 1) after each. Uses branchless
   * masked rejection sampling.
   */
  #draw(out: Int32Array, maximum: number, decrement: number): Int32Array {
    const words = this.#words;
    for (let offset = 0; offset < out.length && maximum > 0;) {
      if (this.#next === WORDS) this.#twist();
      let next = this.#next;
      while (next < WORDS && offset < out.length) {
        const word = words[next++] & (-1 >>> Math.clz32(maximum));
        const accepted = ~(maximum - word) >>> 31;
        out[offset] = word;
        offset += accepted;
        maximum -= accepted & decrement;
      }
      this.#next = next;
    }
    return out;
  }

  /** `count` whole numbers from 0 to `size` - 1. A size of 1 consumes nothing. */
  integers(size: number, count: number): Int32Array {
    return this.#draw(allocateInt32(count), size - 1, 0);
  }

  /** Shuffles in place, and returns its argument. */
  shuffle(values: Int32Array): Int32Array {
    runInArena(() => {
      const last = values.length - 1;
      const partners = this.#draw(allocateInt32(Math.max(0, last)), last, 1);
      for (let i = last; i > 0; i--) {
        const j = partners[last - i];
        const moved = values[i];
        values[i] = values[j];
        values[j] = moved;
      }
    });
    return values;
  }
}
