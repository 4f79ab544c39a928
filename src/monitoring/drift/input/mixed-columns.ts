// Decides whether a column with both numbers and text is categorical, from the value counts of the two tables.
import { isNumericValue } from '../../../table/columns/mixed-decoder.ts';
import { isMissingMarker } from '../../../table/labels.ts';
import type { Label } from '../../../table/types.ts';

/** One table's distinct labels, each with its row count. */
export type LabelCounts = readonly (readonly [label: Label, rowCount: number])[];

/** Fewer distinct texts than this are sentinels, such as "?" and "unknown". */
const MIN_TEXT_LEVELS = 3;
const MIN_TEXT_LEVEL_FRACTION = 0.1;

export const isMissingLabel = (label: Label) => typeof label === 'string' && isMissingMarker(label);
export const isText = (label: Label) => !isNumericValue(label) && !isMissingLabel(label);

/** Whether a substantial fraction of the levels are text, as with the ticket codes "PC 17599" and "113803". */
export function hasVariedText(counts: LabelCounts): boolean {
  const textLevelCount = counts.filter(([label]) => isText(label)).length;
  return textLevelCount >= Math.max(MIN_TEXT_LEVELS, MIN_TEXT_LEVEL_FRACTION * counts.length);
}

export function isLargelyText(counts: LabelCounts): boolean {
  const textMajority = counts.reduce((total, [label, rowCount]) => total + (isText(label) ? rowCount : -rowCount), 0);
  return (counts.length > 0 && textMajority >= 0) || hasVariedText(counts);
}
