// Formats text for reports.
import { formatInteger } from '../core/number-format.ts';

/**
 * Truncates `text`, and removes control and bidirectional characters, with which a label could alter a terminal or
 * nearby text.
 */
export function sanitizeText(text: string, maxLength = 120): string {
  const truncated = text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
  return truncated.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

/** Joins the first `maxItems` clauses, and counts the rest. */
export function joinTruncated(clauses: readonly string[], maxItems = 3, separator = '; '): string {
  const rest = clauses.length > maxItems ? [`and ${formatInteger(clauses.length - maxItems)} more`] : [];
  return [...clauses.slice(0, maxItems), ...rest].join(separator);
}
