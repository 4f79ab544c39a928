import { Assumptions } from './assumptions.ts';
import { CostBudget } from './resources/cost-budget.ts';
import type { Limits } from './resources/limits.ts';
import { Warnings } from './warnings.ts';

/** What a computation shares with the rest of its request. */
export interface Context {
  assumed: Assumptions;
  warnings: Warnings;
  limits: Limits;
  budget: CostBudget;
}

export const createContext = (limits: Limits): Context => ({
  assumed: new Assumptions(),
  warnings: new Warnings(),
  limits,
  budget: new CostBudget(limits.steps.max),
});

/** The `assumed` and `warnings` fields of every result. */
export const collectNotes = ({ assumed, warnings }: Context) => ({
  assumed: assumed.list(),
  warnings: warnings.list(),
});
