// The fast path for parsing numbers. The result equals that of `Number`, except that "" and "0x1f" are NaN.

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));
/** Up to this length a loop over the digits is faster than calling `Number`. */
const MAX_FAST_PATH_LENGTH = 11;
const PERCENT = 0x25;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
export const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;

/** A number without thousands separators, or NaN. `mark` is the character code of the decimal mark; -1 allows none. */
export function parsePlainNumber(text: string, mark: number): number {
  const end = text.length;
  if (end === 0) return Number.NaN;
  if (end > MAX_FAST_PATH_LENGTH) return parseLongNumber(text, mark);
  const first = +(text.charCodeAt(0) === MINUS);
  let digits = 0;
  let markIndex = -1;
  let at = first;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) digits = digits * 10 + (code - ZERO);
    else if (code === mark && markIndex < 0) markIndex = at;
    else if (code === PERCENT && at === end - 1) break;
    else return parseLongNumber(text, mark);
  }
  if (at - first <= (markIndex < 0 ? 0 : 1) || markIndex === at - 1) return Number.NaN;
  // The quotient of two exact numbers is correctly rounded (Clinger 1990).
  const value = digits / POWERS_OF_TEN[(markIndex < 0 ? 0 : at - markIndex - 1) + (at < end ? 2 : 0)];
  // No branch, since signs are unpredictable.
  return value * (1 - 2 * first);
}

function parseLongNumber(text: string, mark: number): number {
  const first = text.charCodeAt(0);
  if (first < PLUS || first > NINE || (first === ZERO && text.length > 1 && text.charCodeAt(1) > NINE))
    return Number.NaN;
  if (mark !== POINT && text.includes('.')) return Number.NaN;
  const value = Number(mark === COMMA ? text.replace(',', '.') : text);
  return Number.isFinite(value) ? value : Number.NaN;
}
