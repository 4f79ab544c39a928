// What the verdict sentences share. Operations import this directory for a result's `summary`.
import type { Warning } from '../../core/warnings.ts';

export interface ReportVerdict {
  tone: 'good' | 'bad' | 'unsure' | 'plain';
  headline: string;
  detail: string;
}

export const MAX_LISTED_NAMES = 3;

export function formatAbbreviatedList(items: readonly string[]): string {
  const shown =
    items.length > MAX_LISTED_NAMES + 1
      ? [...items.slice(0, MAX_LISTED_NAMES), `${items.length - MAX_LISTED_NAMES} more`]
      : items;
  return shown.length < 2 ? shown[0] : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** The warnings that qualify any verdict. */
const VERDICT_WARNING_CODES = [
  'few_groups',
  'sets_share_groups',
  'unmatched_ids',
  'dependent_folds',
  'unequal_cluster_counts',
];

export const joinWithWarnings = (sentences: readonly (string | false)[], warnings: readonly Warning[]) =>
  [...sentences, ...warnings.filter(({ code }) => VERDICT_WARNING_CODES.includes(code)).map(({ message }) => message)]
    .filter(Boolean)
    .join(' ');
