// Tests of a label column: an event filter, or the event of a retention metric. SQL approximates them, and returns
// each distinct value with its outcome, which the reader compares with the exact test.
import { createEventPredicate } from '../../../table/event-indicator.ts';
import { toLabel } from '../../../table/labels.ts';
import type { Label } from '../../../table/types.ts';
import { getEventCoding } from '../../specification/retention.ts';
import type { ReducibleSpecification } from './columns.ts';

/** Up to this many distinct values of a column are returned. */
export const MAX_LEVEL_COUNT = 10_000;

export interface Condition {
  parameter: string;
  column: string;
  labels: Label[];
  isSatisfiedBy(label: Label): boolean;
}

export function listConditions({ metrics }: ReducibleSpecification): Condition[] {
  return metrics.flatMap((metric): Condition[] => {
    const { parameter, where = {}, event, event_value: eventValue = 1 } = metric;
    if (event !== undefined) {
      const isSatisfiedBy = createEventPredicate(getEventCoding(metric));
      return [{ parameter: `${parameter}.event`, column: event, labels: [toLabel(eventValue)], isSatisfiedBy }];
    }
    return Object.entries(where).map(([column, values]) => {
      const labels = [values].flat().map(toLabel);
      return { parameter: `${parameter}.where`, column, labels, isSatisfiedBy: (label) => labels.includes(label) };
    });
  });
}

export const listFilterColumns = (conditions: readonly Condition[]) => [
  ...new Set(conditions.map(({ column }) => column)),
];
