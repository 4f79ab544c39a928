// Resolves the interim analyses (looks) of a sequential test.
import type { Context } from '../../core/context.ts';
import { formatInteger } from '../../core/messages.ts';
import { createConflictError, createInvalidParameterError, createMissingParameterError } from '../../core/problem.ts';
import type { StoppingPlan } from '../../statistics/sequential/decision-rule.ts';
import type { Spending } from '../../statistics/sequential/group-sequential.ts';

export const MAX_LOOKS = 100;

/** Looks whose sizes differ by less than this fraction are merged. */
const LOOK_TOLERANCE = 1e-4;
/** The cost of the boundaries at every level that a p-value may need. Close looks need a finer grid. */
const STEPS_PER_LOOK = 1_000_000;

export interface SequentialPlan {
  plannedN: number;
  /** Undefined for a confidence sequence. */
  spending?: Spending;
  /** The sizes at earlier looks. */
  looks: readonly number[];
}

export function resolveSequentialPlan(
  request: { sequential: boolean | Spending; planned_n?: number; looks?: readonly number[] },
  { assumed, budget }: Context,
): SequentialPlan | undefined {
  const { sequential, planned_n: plannedN, looks } = request;
  const spending = typeof sequential === 'string' ? sequential : undefined;
  if (looks && !spending) throw createUnusedLooksError();
  if (!sequential) {
    if (plannedN === undefined) return undefined;
    throw createConflictError(
      'planned_n',
      '`planned_n` applies only to a sequential test. Set `sequential`, or remove it.',
    );
  }
  if (plannedN === undefined) {
    const detail =
      '`sequential` needs `planned_n`: the units planned for all variants together, the same at every look.';
    throw createMissingParameterError('planned_n', detail);
  }
  if (spending && !looks)
    assumed.add('looks', [], 'This is assumed to be the first look. List the sizes at any earlier ones.');
  if (looks?.some((size) => size < 1) || (looks?.length ?? 0) >= MAX_LOOKS) {
    const detail = `\`looks\` holds the units of all variants at each earlier look, ${MAX_LOOKS - 1} at most. To look more often, set \`sequential\` to true.`;
    throw createInvalidParameterError('looks', detail);
  }
  const sizes = (looks ?? []).toSorted((a, b) => a - b);
  const gaps = sizes.map((size, i) => Math.max(LOOK_TOLERANCE, 1 - (sizes[i - 1] ?? 0) / size));
  budget.spend(
    gaps.reduce((steps, gap) => steps + STEPS_PER_LOOK / Math.sqrt(gap), 0),
    'Use fewer, more widely spaced `looks`.',
  );
  return { plannedN, spending, looks: sizes };
}

export const createUnusedLooksError = () =>
  createConflictError('looks', '`looks` requires `sequential` "obrien_fleming" or "pocock". Set that, or remove it.');

/** The stopping plan at `n` units. `looks` may include the current look. */
export function getStoppingPlan({ plannedN, spending, looks }: SequentialPlan, n: number): StoppingPlan {
  if (!spending) return n / plannedN;
  if (looks.some((size) => size > n)) {
    const detail = `\`looks\` has ${formatInteger(Math.max(...looks))}, but only ${formatInteger(n)} units are in the data. List the earlier looks only.`;
    throw createInvalidParameterError('looks', detail);
  }
  const sizes = [...looks, n].filter((size, i, all) => !(all[i + 1] < size * (1 + LOOK_TOLERANCE)));
  const last = sizes.find((size) => size >= plannedN && size < n);
  if (last !== undefined) {
    const detail = `The look at ${formatInteger(last)} units reached \`planned_n\` and spent all of alpha, so its verdict is final. Send the data of that look, or start a new test.`;
    throw createInvalidParameterError('looks', detail);
  }
  return { spending, fractions: sizes.map((size) => size / plannedN) };
}
