// Summaries are dated by labels, which may be dates, numbers, or one text with a number in it such as "week 2".

import { quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError } from '../../../core/problem.ts';
import { parseDateText } from '../../../table/columns/parsing/dates.ts';
import type { Label } from '../../../table/types.ts';
import type { SummaryKey, SummarySources } from './table.ts';

type DateOrder = NonNullable<SummarySources['date_order']>;

/** The labels' times under each date order in which all of them are dates. */
function parseDates(labels: readonly Label[], orders: readonly DateOrder[] = ['dmy', 'mdy']): number[][] {
  const dates = labels.map((label) => parseDateText(String(label)));
  return orders
    .map((order) => dates.map((date) => (typeof date === 'number' ? date : date[order])))
    .filter((times) => times.every(Number.isFinite));
}

/** Whether the labels are dates, or differ only in their digits. */
export const isSequence = ({ levels }: SummaryKey) =>
  new Set(levels.map((label) => String(label).replace(/\d+/g, '0'))).size === 1 || parseDates(levels).length > 0;

/** The same column with its levels in order of time, so that "day 2" comes before "day 10". */
export function sortLevelsByTime(key: SummaryKey, dateOrder?: DateOrder): SummaryKey {
  const { name, levels, codes } = key;
  const indices = [...levels.keys()];
  const texts = levels.map((label) => String(label).replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  const [order = indices.toSorted((a, b) => (texts[a] < texts[b] ? -1 : 1)), otherOrder = order] = parseDates(
    levels,
    dateOrder && [dateOrder],
  ).map((times) => indices.toSorted((a, b) => times[a] - times[b]));
  const ambiguous = order.find((level, rank) => level !== otherOrder[rank]);
  if (ambiguous !== undefined) {
    const detail = `The dates of ${quoteValue(name)}, such as ${quoteValue(levels[ambiguous])}, could be day first or month first, and their order depends on it. Add \`date_order=dmy\` or \`date_order=mdy\`, or write dates as 2026-04-03.`;
    throw createAmbiguityError('ambiguous_date', detail, { parameter: 'date_order', column: name }, ['dmy', 'mdy']);
  }
  const ranks = new Int32Array(order.length);
  for (const [rank, level] of order.entries()) ranks[level] = rank;
  return { ...key, levels: order.map((level) => levels[level]), codes: codes.map((code) => ranks[code]) };
}
