// Formats numbers for tables, charts, summaries and error messages.

export const MISSING_TEXT = '–';
const SIGNIFICANT_DIGITS = 4;
const MAX_DECIMALS = 12;

export const formatInteger = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Decimals for four significant digits. Values from 0.001 to 1 all get four decimals, so that they align. */
const getDefaultDecimals = (magnitude: number) =>
  magnitude === 0 || (magnitude >= 1e-3 && magnitude <= 1)
    ? SIGNIFICANT_DIGITS
    : Math.max(0, SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(magnitude)));

/** Never rounds a value to exactly 0 or 1. */
export function formatRounded(value: number, decimals = getDefaultDecimals(Math.abs(value))): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e15 || (magnitude !== 0 && magnitude < 1e-4 && decimals > 7)) return value.toExponential(2);
  const fixed = magnitude.toFixed(Math.min(decimals, MAX_DECIMALS));
  if (magnitude !== 0 && Number(fixed) === 0)
    return magnitude < 1e-4 ? value.toExponential(1) : formatRounded(value, decimals + 1);
  if (magnitude < 1 && Number(fixed) === 1 && decimals < MAX_DECIMALS) return formatRounded(value, decimals + 1);
  return (value < 0 ? '-' : '') + fixed.replace(/^\d+/, (integerPart) => formatInteger(Number(integerPart)));
}

export const formatAmount = (value: number | null | undefined) =>
  typeof value !== 'number' ? MISSING_TEXT : Number.isSafeInteger(value) ? formatInteger(value) : formatRounded(value);

export function formatPercentage(fraction: number): string {
  const magnitude = Math.abs(100 * fraction);
  return `${fraction < 0 ? '-' : ''}${formatRounded(magnitude, magnitude < 1000 ? 2 : 0)}%`;
}

export const formatSigned = (value: number, format: (value: number) => string) =>
  `${value > 0 ? '+' : ''}${format(value)}`;

export const formatSignedPercentage = (fraction: number) => formatSigned(fraction, formatPercentage);

/** Formats a level such as 0.95 or 0.999 as an unrounded percentage. */
export const formatLevel = (fraction: number) => `${Number((100 * fraction).toPrecision(10))}%`;

export const formatPValue = (p: Bound) => (typeof p !== 'number' ? MISSING_TEXT : p < 1e-4 ? '< 0.0001' : p.toFixed(4));

/** As in "p = 0.0123" or "p < 0.0001". */
export const formatPValueClause = (p: number, format = (value: number) => formatRounded(value, 4)) =>
  `p ${p < 1e-4 ? formatPValue(p) : `= ${format(p)}`}`;

export const formatProbability = (p: Bound) =>
  typeof p !== 'number' ? MISSING_TEXT : p > 0.999 ? '> 99.9%' : p < 0.001 ? '< 0.1%' : `${(100 * p).toFixed(1)}%`;

export const formatCountedNoun = (count: number, noun: string) =>
  `${formatAmount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The decimals for an estimate and its bounds: enough to distinguish the bounds. */
export function getIntervalDecimals(lower: unknown, upper: unknown): number | undefined {
  if (typeof lower !== 'number' || typeof upper !== 'number' || !(upper > lower)) return undefined;
  return Math.max(getDefaultDecimals(Math.max(-lower, upper)), 1 - Math.floor(Math.log10(upper - lower)));
}

export type Bound = number | null | undefined;

export function formatBounds(lower: Bound, upper: Bound, format?: (value: number) => string): string {
  if (typeof lower !== 'number' && typeof upper !== 'number') return MISSING_TEXT;
  const formatBound = (bound: Bound) =>
    typeof bound !== 'number'
      ? MISSING_TEXT
      : format
        ? format(bound)
        : formatRounded(bound, getIntervalDecimals(lower, upper));
  return `[${formatBound(lower)}, ${formatBound(upper)}]`;
}

export interface ValueWithBounds {
  value: Bound;
  lower?: Bound;
  upper?: Bound;
}

/** Formats an estimate (a dash if missing) and its interval (empty if missing). */
export function formatEstimateParts(
  { value, lower, upper }: ValueWithBounds,
  format?: (value: number) => string,
): string[] {
  const interval = formatBounds(lower, upper, format);
  const displayed =
    typeof value !== 'number'
      ? MISSING_TEXT
      : (format?.(value) ?? formatRounded(value, getIntervalDecimals(lower, upper)));
  return [displayed, interval === MISSING_TEXT ? '' : interval];
}

export const formatValueWithBounds = (bounded: ValueWithBounds, format?: (value: number) => string) =>
  formatEstimateParts(bounded, format).join(' ').trim();

/** For sentences: at most `digits` significant digits, without trailing zeros. */
export function formatSignificant(value: number, digits = 3): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

export const formatShortPercentage = (fraction: number, digits = 3) => `${formatSignificant(100 * fraction, digits)}%`;

/** As in "+0.035 (95% interval +0.012 to +0.06, p = 0.0017)". */
export function formatTestedChange(
  estimate: [value: number | null, lower: number | null, upper: number | null],
  { p_value, p_adjusted }: { p_value: number | null; p_adjusted: number | null },
  confidence: number,
  format: (value: number) => string = formatSignificant,
): string {
  const [value, lower, upper] = estimate.map((each) => (each === null ? null : formatSigned(each, format)));
  const range =
    lower && upper ? `${lower} to ${upper}` : lower ? `from ${lower}` : upper ? `up to ${upper}` : 'unbounded';
  const p = p_adjusted ?? 1;
  const pValue = `${p_adjusted === p_value ? '' : 'adjusted '}p ${p < 1e-300 ? '< 1e-300' : `= ${formatSignificant(p, 2)}`}`;
  return `${value} (${formatShortPercentage(confidence, 6)} interval ${range}, ${pValue})`;
}
