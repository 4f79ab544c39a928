const MAX_EXPONENT = 708;
const EXP_OF_INTEGERS = Float64Array.from({ length: 2 * MAX_EXPONENT + 1 }, (_, i) => Math.exp(i - MAX_EXPONENT));
const EXP_OF_FRACTIONS = Float64Array.from({ length: 64 }, (_, i) => Math.exp(i / 64));

/**
 * `Math.exp` to within three units in the last place, and 0 or Infinity past ±708. V8 calls out to C for its own,
 * which takes most of a logistic fit; two look-ups and a short series stay inline.
 */
export function exp(x: number): number {
  if (!(Math.abs(x) < MAX_EXPONENT)) return x < 0 ? 0 : x * Infinity;
  const step = ((x + MAX_EXPONENT) * 64) | 0;
  const r = x - (step / 64 - MAX_EXPONENT);
  const r2 = r * r;
  const series = r + r2 * (1 / 2 + r * (1 / 6) + r2 * (1 / 24 + r * (1 / 120) + r2 * (1 / 720)));
  const base = EXP_OF_INTEGERS[step >> 6] * EXP_OF_FRACTIONS[step & 63];
  return base + base * series;
}

/** Turns each row's scores, one per column, into probabilities in place. */
export function softmax(scores: Float64Array[], n: number): void {
  if (scores.length === 2) {
    const [first, second] = scores;
    for (let i = 0; i < n; i++) {
      const odds = exp(second[i] - first[i]);
      first[i] = 1 / (1 + odds);
      second[i] = 1 / (1 + 1 / odds);
    }
    return;
  }
  const maxima = scores[0].slice(0, n);
  for (const column of scores.slice(1)) updateMaxima(maxima, column);
  const totals = new Float64Array(n);
  for (const column of scores) applyShiftedExp(column, maxima, totals);
  for (let i = 0; i < n; i++) totals[i] = 1 / totals[i];
  for (const column of scores) multiplyInPlace(column, totals);
}

function updateMaxima(maxima: Float64Array, column: Float64Array): void {
  for (let i = 0; i < maxima.length; i++) maxima[i] = Math.max(maxima[i], column[i]);
}

function applyShiftedExp(column: Float64Array, maxima: Float64Array, totals: Float64Array): void {
  for (let i = 0; i < maxima.length; i++) {
    const odds = exp(column[i] - maxima[i]);
    column[i] = odds;
    totals[i] += odds;
  }
}

function multiplyInPlace(column: Float64Array, factors: Float64Array): void {
  for (let i = 0; i < factors.length; i++) column[i] *= factors[i];
}
