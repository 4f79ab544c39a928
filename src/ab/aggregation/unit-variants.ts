import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { ensureCapacity } from '../../math/arrays.ts';
import { PairEncoder } from '../../math/pair-encoder.ts';

const CROSSOVER = -1;

/** Which variant each unit is in, and which units are in several. */
export class UnitVariants {
  /** Variant + 1, or 0 before the unit's first row. */
  #states = new Int32Array(0);
  #size = 0;
  readonly #crossoverPairs = new PairEncoder();
  readonly #limits: Limits;
  crossovers = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Records a batch, then sets `variants` to -1 for the rows of every known crossover unit. */
  addBatch(units: Int32Array, size: number, variants: Int32Array): void {
    this.#states = ensureCapacity(this.#states, size);
    this.#size = size;
    const states = this.#states;
    for (let i = 0; i < units.length; i++) {
      const unit = units[i];
      const variant = variants[i];
      if (variant < 0 || states[unit] === variant + 1) continue;
      if (states[unit] === 0) states[unit] = variant + 1;
      else this.#recordCrossover(unit, variant);
    }
    if (this.crossovers === 0) return;
    for (let i = 0; i < units.length; i++) if (variants[i] >= 0 && states[units[i]] === CROSSOVER) variants[i] = -1;
  }

  #recordCrossover(unit: number, variant: number): void {
    if (this.#states[unit] !== CROSSOVER) {
      this.#crossoverPairs.encode(unit, this.#states[unit] - 1);
      this.#states[unit] = CROSSOVER;
      this.crossovers++;
    }
    this.#crossoverPairs.encode(unit, variant);
    assertWithinLimit(this.#limits, 'unitPairs', this.#crossoverPairs.size, 'unit');
  }

  /** Each unit's variant, negative for an excluded unit. */
  getVariants(): Int32Array {
    return this.#states.subarray(0, this.#size).map((state) => state - 1);
  }

  /** Adds each crossover unit to the count of every variant that it was seen in. */
  countCrossovers(counts: (number | undefined)[]): void {
    for (const variant of this.#crossoverPairs.second.subarray(0, this.#crossoverPairs.size)) {
      counts[variant] = (counts[variant] ?? 0) + 1;
    }
  }
}
