// Draws from a small discrete distribution by one look-up: random bits pick a slot of its inverse. A slot that spans
// two outcomes is undecided and takes more bits, so nothing is rounded.
import type { Random } from '../../math/random.ts';

export const SLOT_BITS = 12;
export const SLOTS = 1 << SLOT_BITS;
export const UNDECIDED = 255;

/** The Poisson probabilities, truncated where they become negligible. */
export function computePoissonMasses(mean: number): number[] {
  const masses = [Math.exp(-mean)];
  for (let k = 1; k < mean || masses[k - 1] > 1e-15; k++) masses.push((masses[k - 1] * mean) / k);
  return masses;
}

export function accumulateMasses(masses: number[]): number[] {
  let cumulative = 0;
  return masses.map((mass, outcome) => {
    cumulative += mass;
    return outcome === masses.length - 1 ? 1 : cumulative;
  });
}

/** Writes each outcome into the slots that are wholly its own, and leaves the others as they are. */
export function fillSlots(slots: Uint8Array, cumulative: number[]): void {
  for (let outcome = 0; outcome < cumulative.length; outcome++) {
    const from = outcome === 0 ? 0 : Math.ceil(cumulative[outcome - 1] * SLOTS);
    const to = Math.floor(cumulative[outcome] * SLOTS);
    if (from < to) slots.fill(outcome, from, to);
  }
}

/** Draws the outcome within a slot. */
export function drawWithinSlot(cumulative: number[], slot: number, random: Random): number {
  const u = (slot + random.uniform()) / SLOTS;
  let [low, high] = [0, cumulative.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cumulative[middle] < u) low = middle + 1;
    else high = middle;
  }
  return low;
}
