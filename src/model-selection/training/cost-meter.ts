import type { CostBudget } from '../../core/resources/cost-budget.ts';
import type { CostMeter } from '../../learners/types.ts';

/**
 * Charges for a learner that exceeds its estimate. The cost of a candidate's fits so far is extrapolated to the rest,
 * so an over-budget request is rejected during the first fit.
 */
export class ProjectingCostMeter implements CostMeter {
  readonly #budget: CostBudget;
  readonly #hint: string;
  #charged: number;
  #spent = 0;
  /** The current candidate's recurring steps, and its training rows over all fits and over those begun. */
  #recurring = 0;
  #rows = 0;
  #rowsBegun = 0;

  /** The `estimate` has been paid already. */
  constructor(budget: CostBudget, estimate: number, hint: string) {
    this.#budget = budget;
    this.#charged = estimate;
    this.#hint = hint;
  }

  beginCandidate(rows: number): void {
    this.#rows = rows;
    this.#recurring = this.#rowsBegun = 0;
  }

  beginFit(rows: number): void {
    this.#rowsBegun += rows;
  }

  spend(steps: number): void {
    this.#recurring += steps;
    this.spendOnce(steps);
  }

  spendOnce(steps: number): void {
    this.#spent += steps;
    const projected = this.#rowsBegun > 0 ? this.#recurring * Math.max(0, this.#rows / this.#rowsBegun - 1) : 0;
    const excess = this.#spent + projected - this.#charged;
    if (excess <= 0) return;
    this.#charged += excess;
    this.#budget.spend(excess, this.#hint);
  }
}
