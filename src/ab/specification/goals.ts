// Each metric's role in the decision (primary, guardrail, direction), for any kind of input.
import type { Assumptions } from '../../core/assumptions.ts';
import { formatList, quoteValue } from '../../core/messages.ts';
import { assertDistinctNames } from '../../core/names/distinct-names.ts';
import { getOwnValue } from '../../core/objects.ts';
import {
  createAmbiguityError,
  createConflictError,
  createInvalidParameterError,
  createMissingParameterError,
  createValidationError,
} from '../../core/problem.ts';
import { inferDirection, type MetricDefinition } from './direction.ts';

export type Better = 'higher' | 'lower';

export interface Goal {
  name: string;
  /** Undefined if neither the request nor a known name gives it. A guardrail always has one. */
  better?: Better;
  guardrail?: number;
  primary: boolean;
}

/** A goal as specified in the request. One that `metrics` does not list has no `parameter`. */
export interface SpecifiedGoal {
  name: string;
  column?: string;
  better?: Better;
  guardrail?: number;
  parameter?: string;
}

export interface GoalRequest {
  primary?: string;
  /** The primary's direction, or directions by name. */
  better?: Better | Record<string, Better>;
  /** As sent. Entry `i` is the request for the `i`th specified goal. */
  metrics?: readonly (string | MetricDefinition)[];
}

function findGoal(specified: readonly SpecifiedGoal[], name: string, parameter: string): SpecifiedGoal {
  const metric = specified.find((each) => each.name === name);
  if (metric) return metric;
  const detail = `\`${parameter}\` names ${quoteValue(name)}, but the metrics are ${formatList(specified.map((each) => each.name))}.`;
  throw createValidationError('unknown_metric', detail, { parameter });
}

function resolvePrimary(specified: readonly SpecifiedGoal[], name: string | undefined, assumed: Assumptions) {
  if (name !== undefined) {
    const metric = findGoal(specified, name, 'primary');
    if (metric.guardrail === undefined) return metric;
    const detail = `${quoteValue(name)} is a guardrail, so it cannot be \`primary\`. Choose a metric that should improve.`;
    throw createConflictError('primary', detail);
  }
  const candidates = specified.filter(({ guardrail }) => guardrail === undefined);
  const [first] = candidates;
  if (candidates.length > 1 && first.parameter === undefined) {
    const names = candidates.map((each) => each.name);
    const detail = `The summaries hold several metrics, and their order does not identify the primary. Set \`primary\` to one of ${formatList(names)}.`;
    throw createAmbiguityError('primary_required', detail, { parameter: 'primary' }, names);
  }
  const rationale = `It is the ${candidates.length > 1 ? 'first metric' : 'only metric'} that is not a guardrail.`;
  if (specified.length > 1 && first) assumed.add('primary', first.name, rationale);
  return first as SpecifiedGoal | undefined;
}

function checkGuardrail({ name, guardrail, parameter }: SpecifiedGoal, better?: Better): void {
  if (guardrail === undefined) return;
  if (guardrail >= 1) {
    const detail = `The \`guardrail\` of ${quoteValue(name)} is ${guardrail}, which would tolerate a harm of ${100 * guardrail}%. It is a fraction: for ${guardrail}%, send ${guardrail / 100}.`;
    throw createInvalidParameterError(`${parameter}.guardrail`, detail);
  }
  if (better) return;
  const detail = `The guardrail ${quoteValue(name)} needs \`better\`: "higher" or "lower", so that harm has a direction.`;
  throw createMissingParameterError(`${parameter}.better`, detail);
}

/** Resolves the primary metric and each metric's direction. */
export function resolveGoals(specified: readonly SpecifiedGoal[], request: GoalRequest, assumed: Assumptions): Goal[] {
  const names = specified.map(({ name }) => name);
  assertDistinctNames(names, 'metrics', (index) => `metrics[${index}]`);
  const primary = resolvePrimary(specified, request.primary, assumed);
  const { better = {} } = request;
  const byName = typeof better === 'object' ? better : { [(primary ?? specified[0]).name]: better };
  for (const name of Object.keys(byName)) findGoal(specified, name, 'better');
  const directions = specified.map(({ name, better: metricDirection }) => {
    const requestDirection = getOwnValue(byName, name) as Better | undefined;
    if (!metricDirection || !requestDirection || metricDirection === requestDirection)
      return metricDirection ?? requestDirection;
    throw createConflictError(
      'better',
      `\`better\` is "${requestDirection}" for ${quoteValue(name)}, but that metric specifies "${metricDirection}". Set it once.`,
    );
  });
  const goals = specified.map((metric, m): Goal => {
    const { name, column = name, guardrail } = metric;
    const better = directions[m] ?? inferDirection(request.metrics?.[m] ?? {}, column);
    checkGuardrail(metric, better);
    return { name, better, guardrail, primary: metric === primary };
  });
  const inferred = goals.filter(({ better }, m) => better && !directions[m]);
  if (request.better === undefined && inferred.some(({ primary }) => primary)) {
    const names = formatList(inferred.map(({ name }) => name));
    const rationale = `Higher values of ${names} are better, as for known names, unnamed successes and the proportion without an event.`;
    assumed.add('better', 'higher', rationale);
  }
  return goals;
}
