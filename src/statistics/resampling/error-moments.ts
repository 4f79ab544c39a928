// The standard error and shape of a sum, from the errors of its independent units.
export interface ErrorMoments {
  se: number;
  /** The sum of the units' squared variance shares. Small when many units contribute. */
  concentration: number;
  skewness: number;
}

/**
 * The moments of `a` minus `b`, or of `a`. Errors are rescaled so that fourth powers neither overflow nor underflow.
 */
export function computeErrorMoments(a: Float64Array, b: Float64Array | undefined, copies?: Float64Array): ErrorMoments {
  let largest = 0;
  for (let unit = 0; unit < a.length; unit++) {
    const size = Math.abs(b === undefined ? a[unit] : a[unit] - b[unit]);
    if (size > largest && (copies === undefined || copies[unit] > 0)) largest = size;
  }
  if (largest === 0) return { se: 0, concentration: 0, skewness: 0 };
  const scale = 1 / largest;
  let squares = 0;
  let cubes = 0;
  let fourths = 0;
  for (let unit = 0; unit < a.length; unit++) {
    const count = copies === undefined ? 1 : copies[unit];
    if (count === 0) continue;
    const error = (b === undefined ? a[unit] : a[unit] - b[unit]) * scale;
    const square = error * error * count;
    squares += square;
    cubes += square * error;
    fourths += square * error * error;
  }
  return { se: largest * Math.sqrt(squares), concentration: fourths / squares ** 2, skewness: cubes / squares ** 1.5 };
}

/** Satterthwaite's degrees of freedom for the variance of so many units. Infinite where they all hold an equal share. */
export const computeSatterthwaiteDf = (concentration: number, units: number) =>
  2 / Math.max(0, concentration - 1 / units);
