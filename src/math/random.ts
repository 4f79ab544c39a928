/** A seeded stream of random numbers: Chris Doty-Humphrey's sfc32, which needs only 32-bit adds and shifts. */
export class Random {
  readonly #state = new Int32Array(4);

  constructor(seed: number) {
    this.#state.set([0x9e3779b9, seed, 0x243f6a88, 1]);
    // Discards the first outputs, which are correlated between adjacent seeds.
    this.fill(new Int32Array(16), 16);
  }

  /** Writes `count` random words. One call for many is several times as fast as a call for each. */
  fill(words: Int32Array, count: number): void {
    const state = this.#state;
    let a = state[0];
    let b = state[1];
    let c = state[2];
    let counter = state[3];
    for (let i = 0; i < count; i++) {
      const word = (((a + b) | 0) + counter) | 0;
      counter = (counter + 1) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + word) | 0;
      words[i] = word;
    }
    state[0] = a;
    state[1] = b;
    state[2] = c;
    state[3] = counter;
  }

  readonly #buffer = new Int32Array(256);
  #remaining = 0;

  /** Uniform strictly between 0 and 1, in steps of 2^-32. */
  uniform(): number {
    if (this.#remaining === 0) {
      this.#remaining = this.#buffer.length;
      this.fill(this.#buffer, this.#remaining);
    }
    return ((this.#buffer[--this.#remaining] >>> 0) + 0.5) / 2 ** 32;
  }

  /** A uniform integer in [0, size). */
  below(size: number): number {
    return Math.floor(this.uniform() * size);
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  shuffle(values: Int32Array | Float64Array | unknown[]): void {
    for (let i = values.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const moved = values[i];
      values[i] = values[j];
      values[j] = moved;
    }
  }
}
