/** Hall's (1992) monotone transformation, which removes the skewness of a t statistic. */
export const applyHallTransform = (t: number, skewness: number) =>
  t + (skewness * t * t) / 3 + (skewness * skewness * t ** 3) / 27 + skewness / 6;

export function invertHallTransform(transformed: number, skewness: number): number {
  const root = Math.cbrt(1 + skewness * (transformed - skewness / 6));
  // Equals 3 (root - 1) / skewness, without cancellation as the skewness approaches 0.
  return (3 * (transformed - skewness / 6)) / (root * root + root + 1);
}
