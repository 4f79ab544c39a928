/** Halved first, so that the sum cannot overflow. */
const computeMidpoint = (a: number, b: number) => a * 0.5 + b * 0.5;

/** The Walsh averages of ascending values are those of x[i] and x[j] for i <= j. This splits them at `pivot`, in one pass. */
function partitionAverages(values: Float64Array, pivot: number) {
  let atOrBelow = 0;
  let before = -Infinity;
  let after = Infinity;
  // A branchless two-pointer scan along the partition boundary, whose direction is unpredictable.
  for (let i = 0, j = values.length - 1; i <= j;) {
    const average = computeMidpoint(values[i], values[j]);
    const isAbove = +(average > pivot);
    if (+(average > before) > isAbove) before = average;
    if (+(average < after) & isAbove) after = average;
    atOrBelow += (j - i + 1) & (isAbove - 1);
    i += 1 - isAbove;
    j -= isAbove;
  }
  return { pivot, atOrBelow, before, after };
}

/** Halfway through the floating-point numbers from `low` to `high`, so that 64 halvings always suffice. */
function bisectFloatRange(low: number, high: number): number {
  if (low < 0 && high > 0) return 0;
  const bits = new BigInt64Array(Float64Array.of(Math.abs(low), Math.abs(high)).buffer);
  bits[0] = (bits[0] + bits[1]) / 2n;
  return new Float64Array(bits.buffer)[0] * (low < 0 ? -1 : 1);
}

/** Finds Walsh averages of ascending `values` by rank (from 1), up to `rounding`, without listing them all. */
export function createWalshSelector(values: Float64Array, rounding = 0): (rank: number) => number {
  const n = values.length;
  // Requested ranks are close together, so each search reuses the earlier partitions.
  const splits = [0.45, 0.55].map((level) => partitionAverages(values, values[Math.floor(level * n)]));
  return (rank) => {
    let [low, below] = [computeMidpoint(values[0], values[0]), 0];
    let [high, through] = [computeMidpoint(values[n - 1], values[n - 1]), (n * (n + 1)) / 2];
    const narrow = ({ atOrBelow, before, after }: (typeof splits)[number]) => {
      if (atOrBelow < rank && atOrBelow > below) [low, below] = [after, atOrBelow];
      if (atOrBelow >= rank && atOrBelow < through) [high, through] = [before, atOrBelow];
    };
    splits.forEach(narrow);
    for (let round = 1; high - low > 2 * rounding; round++) {
      // The count is smooth in the pivot, so the secant method on the two nearest partitions converges quickly.
      const [a, b] = splits.toSorted((x, y) => Math.abs(x.atOrBelow - rank) - Math.abs(y.atOrBelow - rank));
      const secant = b.pivot + ((b.pivot - a.pivot) * (rank - 0.5 - b.atOrBelow)) / (b.atOrBelow - a.atOrBelow);
      const guess = round % 8 === 0 || !Number.isFinite(secant) ? bisectFloatRange(low, high) : secant;
      const pivot = Math.max(low + rounding, Math.min(high - rounding, guess));
      splits.push(partitionAverages(values, pivot < high ? pivot : low));
      narrow(splits[splits.length - 1]);
    }
    return Math.abs(low) <= 2 * rounding ? 0 : low;
  };
}
