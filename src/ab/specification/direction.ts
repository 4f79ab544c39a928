// The direction that a metric's name implies when the request has no `better` for it.
import { EVENT_TYPE_NAMES, HIGHER_IS_BETTER_NAMES, matchesName } from '../../core/names/known-names.ts';
import { createEventPredicate } from '../../table/event-indicator.ts';

type Value = string | number | boolean;

/** The options of an entry of `metrics` that affect its direction. */
export interface MetricDefinition {
  name?: string;
  column?: string;
  denominator?: string;
  where?: Record<string, Value | Value[]>;
  horizon?: number;
  event?: string;
  event_value?: Value;
}

const isListed = (name: Value) => matchesName(String(name), HIGHER_IS_BETTER_NAMES);

/** A filter changes what a column means: `revenue` where `event` is "refund" is not revenue. */
const isFilterOfListedEvents = (where: Record<string, Value | Value[]>) =>
  Object.entries(where).every(
    ([column, values]) => matchesName(column, EVENT_TYPE_NAMES) && [values].flat().every(isListed),
  );

function isHigherBetter(request: MetricDefinition, sourceName: string): boolean {
  const { name, column, denominator, where, horizon, event, event_value: eventValue } = request;
  if (name !== undefined) return isListed(name);
  // Retention is the proportion without the event, so a desirable event, such as `converted`, reverses it.
  if (horizon !== undefined) return event === undefined || !isListed(event) || !createEventPredicate({ eventValue })(1);
  // Listed names do not give the direction of their ratio: clicks over conversions is a cost.
  if (denominator !== undefined) return false;
  if (where === undefined || Object.keys(where).length === 0) return isListed(column ?? sourceName);
  return isFilterOfListedEvents(where) && (column === undefined || isListed(column));
}

/**
 * `entry` is the entry of `metrics` as sent, and `sourceName` names the values when the entry does not. Quantiles,
 * caps, aggregates and covariates preserve the direction.
 */
export const inferDirection = (entry: string | MetricDefinition, sourceName: string): 'higher' | undefined =>
  isHigherBetter(typeof entry === 'string' ? { column: entry } : entry, sourceName) ? 'higher' : undefined;
