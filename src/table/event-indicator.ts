// Which value of an `event` column marks the event. Survival metrics and A/B retention share this rule.
import { parseYesOrNo } from './columns/number-decoder.ts';
import { toLabel } from './labels.ts';
import type { Label } from './types.ts';

export interface EventCoding {
  /** The request's `event_value`. */
  eventValue?: Label | boolean;
  /** The name of the column, or undefined for inline values. */
  column?: string;
  /** Precedes `event` and `event_value` in errors, as in `metrics[0].`. */
  prefix?: string;
}

/** 0 or 1 for those numbers and for yes and no; else undefined. */
export const parseFlag = (label: Label) =>
  typeof label === 'string' ? parseYesOrNo(label) : label === 0 || label === 1 ? label : undefined;

/** Tests one label. Without `eventValue` the event is 1, true or yes, which `assertEventCoding` must confirm. */
export function createEventPredicate({ eventValue = 1 }: EventCoding): (label: Label) => boolean {
  const eventLabel = toLabel(eventValue);
  return (label) => label === eventLabel || parseFlag(label) === eventLabel;
}
