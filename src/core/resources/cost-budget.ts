import { createLimitError } from './limits.ts';

/** A request's budget of computation. Steps are counted, not timed: a Worker's clock stands still while it computes. */
export class CostBudget {
  readonly #maxSteps: number;
  #steps = 0;

  constructor(maxSteps = Number.POSITIVE_INFINITY) {
    this.#maxSteps = maxSteps;
  }

  canAfford(steps: number): boolean {
    return this.#steps + steps <= this.#maxSteps;
  }

  /** Call before the work starts. A step is about a nanosecond; `hint` says what to reduce. */
  spend(steps: number, hint: string): void {
    this.#steps += steps;
    if (!this.canAfford(0)) throw createLimitError('steps', this.#steps, this.#maxSteps, { hint });
  }
}
