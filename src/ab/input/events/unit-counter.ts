import { trackUnmanagedBuffer } from '../../../core/resources/arena.ts';

/** Counts events by unit, in one byte for each. Which units are in the test is known only after the last event. */
export class UnitCounter {
  readonly #lowBytes: Uint8Array;
  readonly #carries = new Map<number, number>();

  constructor(unitCount: number) {
    this.#lowBytes = trackUnmanagedBuffer(new Uint8Array(unitCount));
  }

  increment(unit: number): void {
    if (++this.#lowBytes[unit] === 256) this.#carries.set(unit, (this.#carries.get(unit) ?? 0) + 256);
  }

  sumOver(isIncluded: (unit: number) => boolean): number {
    const lowBytes = this.#lowBytes;
    let total = 0;
    for (let unit = 0; unit < lowBytes.length; unit++)
      if (lowBytes[unit] > 0 && isIncluded(unit)) total += lowBytes[unit];
    for (const [unit, count] of this.#carries) if (isIncluded(unit)) total += count;
    return total;
  }
}
