// The registry of diagnostics, by area, and its runner. docs/reference/diagnostics.md is generated from it.
import type { Assumptions } from '../core/assumptions.ts';
import { quoteValue } from '../core/messages.ts';
import type { EventCoding } from '../table/event-indicator.ts';
import type { Label } from '../table/types.ts';
import { AB_DIAGNOSTICS } from './checks/ab.ts';
import { EVENT_DIAGNOSTICS } from './checks/event.ts';
import { TABLE_DIAGNOSTICS } from './checks/table.ts';
import { TASK_DIAGNOSTICS } from './checks/task.ts';
import type { Diagnostic, InputKind, Specification } from './diagnostic.ts';

/** One line for each area. Within an area, diagnostics run in order. */
export const DIAGNOSTICS = {
  table: TABLE_DIAGNOSTICS,
  ab: AB_DIAGNOSTICS,
  event: EVENT_DIAGNOSTICS,
  task: TASK_DIAGNOSTICS,
};

type Area = keyof typeof DIAGNOSTICS;
type CheckArguments<Name extends Area> = Parameters<(typeof DIAGNOSTICS)[Name][number]['check']>;

/** Throws the first error among the diagnostics of `area` that apply to `specification.input`. */
export function runDiagnostics<Name extends Area>(
  area: Name,
  specification: CheckArguments<Name>[0],
  profile: CheckArguments<Name>[1],
): void {
  const diagnostics: readonly Diagnostic<Specification, unknown>[] = DIAGNOSTICS[area];
  for (const diagnostic of diagnostics) {
    const problem = diagnostic.appliesTo.includes(specification.input) && diagnostic.check(specification, profile);
    if (problem) throw problem;
  }
}

/** Rejects a coding that does not identify the event among a column's `levels`, and records a default that does. */
export function assertEventCoding(
  input: InputKind,
  levels: readonly Label[],
  coding: EventCoding,
  assumed: Assumptions,
): void {
  runDiagnostics('event', { input, ...coding }, { levels });
  if (coding.eventValue !== undefined || coding.column === undefined) return;
  const reason = `The column ${quoteValue(coding.column)} is a flag with a known name, so 1, true or yes is the event.`;
  assumed.add(`${coding.prefix ?? ''}event_value`, 1, reason);
}
