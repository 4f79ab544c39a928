/** Binary search: the first integer in [from, to] that satisfies the monotone `predicate`, or `to` + 1. */
export function findFirstInteger(from: number, to: number, predicate: (k: number) => boolean): number {
  let [lastFalse, firstTrue] = [from - 1, to + 1];
  while (firstTrue - lastFalse > 1) {
    const middle = lastFalse + Math.floor((firstTrue - lastFalse) / 2);
    if (predicate(middle)) firstTrue = middle;
    else lastFalse = middle;
  }
  return firstTrue;
}

/**
 * Bisection: the boundary between `inside`, where `predicate` is true, and `outside`. Returns a point on the true side.
 */
export function bisect(predicate: (x: number) => boolean, inside: number, outside: number, steps = 64): number {
  for (let i = 0; i < steps; i++) {
    const middle = (inside + outside) / 2;
    if (predicate(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}
