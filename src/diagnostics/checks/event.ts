// Diagnostics of an `event` column, for survival metrics and A/B retention.

import { formatList, quoteValue } from '../../core/messages.ts';
import { containsNamePart, EVENT_NAMES, matchesName } from '../../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../../core/problem.ts';
import { createEventPredicate, type EventCoding, parseFlag } from '../../table/event-indicator.ts';
import { compareLabels, isMissingMarker, normalizeSpelling, toLabel } from '../../table/labels.ts';
import type { Label } from '../../table/types.ts';
import type { Diagnostic, Specification } from '../diagnostic.ts';

export interface EventSpecification extends Specification, EventCoding {}

export interface EventProfile {
  /** The column's distinct labels, without missing values. */
  levels: readonly Label[];
}

const MAX_CHOICES = 20;

const describeColumn = ({ column, prefix = '' }: EventCoding) =>
  `\`${prefix}event\`${column === undefined ? '' : ` (column ${quoteValue(column)})`}`;

/** CDISC's CNSR is 0 for the event; R's 1/2 coding has the event last. */
function orderChoices(levels: readonly Label[], column = ''): Label[] {
  const sorted = levels.toSorted(compareLabels);
  const choices = containsNamePart(column, ['cnsr', 'censor']) ? sorted : sorted.reverse();
  choices.sort((a, b) => Number(matchesName(b, EVENT_NAMES)) - Number(matchesName(a, EVENT_NAMES)));
  return choices.slice(0, MAX_CHOICES);
}

/** A constant column may be censored throughout. */
const isCodingPlausible = (coding: EventCoding, levels: readonly Label[]) =>
  levels.length < 2 || levels.some(createEventPredicate(coding));

function checkMissingMarkers(coding: EventCoding, { levels }: EventProfile) {
  const marker = levels.find((level) => typeof level === 'string' && isMissingMarker(level));
  if (marker === undefined) return undefined;
  const detail = `${describeColumn(coding)} has the value ${quoteValue(marker)}, which is neither an event nor a censored row. Leave those values empty, and set \`missing\` to "drop".`;
  return createValidationError('missing_values', detail, {
    parameter: `${coding.prefix ?? ''}event`,
    column: coding.column,
  });
}

function checkStatedValue(coding: EventCoding, { levels }: EventProfile) {
  const { eventValue, column, prefix = '' } = coding;
  if (eventValue === undefined || isCodingPlausible(coding, levels)) return undefined;
  const [parameter, choices] = [`${prefix}event_value`, orderChoices(levels, column)];
  const detail = `\`${parameter}\` is ${quoteValue(eventValue)}, which ${describeColumn(coding)} does not have. Set it to one of ${formatList(choices)}.`;
  return createAmbiguityError('unknown_label', detail, { parameter, column }, choices);
}

function checkSpelling(coding: EventCoding, { levels }: EventProfile) {
  if (coding.eventValue === undefined) return undefined;
  const eventLabel = toLabel(coding.eventValue);
  const other = levels.find(
    (level) => level !== eventLabel && normalizeSpelling(level) === normalizeSpelling(eventLabel),
  );
  if (other === undefined) return undefined;
  const detail = `${describeColumn(coding)} has the value ${quoteValue(other)}, which would count as censored beside the event ${quoteValue(eventLabel)}. Use one spelling.`;
  return createValidationError('ambiguous_labels', detail, {
    parameter: `${coding.prefix ?? ''}event`,
    column: coding.column,
  });
}

/** The values cannot distinguish an event flag from a censoring flag, so 1 is the default only under a known name. */
function checkDefaultValue(coding: EventCoding, { levels }: EventProfile) {
  const { eventValue, column, prefix = '' } = coding;
  if (eventValue !== undefined) return undefined;
  const isFlag = isCodingPlausible(coding, levels) && levels.every((level) => parseFlag(level) !== undefined);
  if (isFlag && (column === undefined || matchesName(column, EVENT_NAMES))) return undefined;
  const [parameter, choices] = [`${prefix}event_value`, orderChoices(levels, column)];
  const detail = `${describeColumn(coding)} has the values ${formatList(choices)}, which do not show which one is the event${isFlag ? ': it may flag events or censored rows' : ''}. Set \`${parameter}\` to the value that marks the event. Rows with any other value are censored.`;
  return createAmbiguityError('event_value_required', detail, { parameter, column }, choices);
}

const appliesTo = ['predictions', 'ab_rows'] as const;

export const EVENT_DIAGNOSTICS: Diagnostic<EventSpecification, EventProfile>[] = [
  {
    code: 'missing_values',
    appliesTo,
    description: 'A text `event` column includes a missing-value marker such as `NA`. Leave those values empty.',
    check: checkMissingMarkers,
  },
  {
    code: 'unknown_label',
    appliesTo,
    description: 'An `event` column has several values, and `event_value` is none of them. Set it to one.',
    check: checkStatedValue,
  },
  {
    code: 'ambiguous_labels',
    appliesTo,
    description:
      'An `event` column has `event_value` in another spelling, such as "dead" for "Dead". Use one spelling.',
    check: checkSpelling,
  },
  {
    code: 'event_value_required',
    appliesTo,
    description:
      'An `event` column is not a flag (0 and 1, true and false, or yes and no), or its name is not a known one, so it may flag censoring. Set `event_value`.',
    check: checkDefaultValue,
  },
];
