/** A coefficient for each variable. */
export type LinearCombination = readonly number[];

/** A variable's value in each row. One that is undefined is 1 in every row. */
export type VariableColumns = readonly (Float64Array | undefined)[];

/** Sums are packed with i >= j >= k, so that those of the first few variables come first. */
const getPairIndex = (i: number, j: number): number => (i < j ? getPairIndex(j, i) : (i * (i + 1)) / 2 + j);
const getTripleIndex = (i: number, j: number, k: number) => (i * (i + 1) * (i + 2)) / 6 + getPairIndex(j, k);

/** Rows are taken in blocks that stay in the processor's cache. The first holds counts. */
const BLOCK_SIZE = 2048;
const scratch = [new Float64Array(BLOCK_SIZE)];
const ONES = new Float64Array(BLOCK_SIZE).fill(1);
const IDENTITY_INDICES = Int32Array.from({ length: BLOCK_SIZE }, (_, i) => i);

/** A block of one variable, shifted by its first value so that a constant has exactly zero variance. */
interface ShiftedBlock {
  gaps: Float64Array;
  meanGap: number;
}

/** Writes the deviations from `origin`, and returns their weighted sum. */
function gatherDeviations(
  deviations: Float64Array,
  values: Float64Array,
  rows: Int32Array,
  origin: number,
  weights: Float64Array,
) {
  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    const deviation = values[rows[i]] - origin;
    deviations[i] = deviation;
    total += weights[i] * deviation;
  }
  return total;
}

/** The weighted sums of a b and of a b c, about their means. */
function sumCentralProducts(
  a: ShiftedBlock,
  b: ShiftedBlock,
  c: ShiftedBlock,
  weights: Float64Array,
  size: number,
): number[] {
  const { gaps: ofA, meanGap: meanA } = a;
  const { gaps: ofB, meanGap: meanB } = b;
  const { gaps: ofC, meanGap: meanC } = c;
  let pair = 0;
  let triple = 0;
  for (let i = 0; i < size; i++) {
    const product = weights[i] * (ofA[i] - meanA) * (ofB[i] - meanB);
    pair += product;
    triple += product * (ofC[i] - meanC);
  }
  return [pair, triple];
}

/**
 * The count, means, and second and third central co-moments of several variables. Mergeable and numerically stable, so
 * rows, streams and summaries give the same result even with an offset of 1e9.
 */
export class Moments {
  n = 0;
  means: number[] = [];
  #pairs: number[] = [];
  /** NaN where a summary did not give them. */
  #triples: number[] = [];

  /** The moments of `rows`, or of all rows. A row represents `counts[row]` identical units. */
  static of(columns: VariableColumns, counts?: Float64Array, rows?: Int32Array): Moments {
    const all = new Moments();
    const length = (rows ?? columns.find((column) => column))?.length ?? 0;
    for (let start = 0; start < length; start += BLOCK_SIZE) {
      const end = Math.min(start + BLOCK_SIZE, length);
      const getBlock = (column?: Float64Array) => (rows ? column : column?.subarray(start, end));
      const block = rows ? rows.subarray(start, end) : IDENTITY_INDICES.subarray(0, end - start);
      all.merge(Moments.#fromBlock(columns.map(getBlock), getBlock(counts), block));
    }
    return all;
  }

  static #fromBlock(columns: VariableColumns, counts: Float64Array | undefined, rows: Int32Array): Moments {
    const weights = counts ? scratch[0] : ONES;
    const n = counts ? gatherDeviations(weights, counts, rows, 0, ONES) : rows.length;
    const variables = columns.map((column, i) => {
      scratch[i + 1] ??= new Float64Array(BLOCK_SIZE);
      const deviations = scratch[i + 1];
      return (
        column && {
          gaps: deviations,
          meanGap: gatherDeviations(deviations, column, rows, column[rows[0]], weights) / n,
        }
      );
    });
    const block = Moments.constant(
      n,
      columns.map((column, i) => (column?.[rows[0]] ?? 1) + (variables[i]?.meanGap ?? 0)),
    );
    for (const [i, a] of variables.entries()) {
      for (let j = 0; a && j <= i; j++) {
        for (let k = 0; k <= j; k++) {
          const [b, c] = [variables[j], variables[k]];
          if (b && c)
            [block.#pairs[getPairIndex(i, j)], block.#triples[getTripleIndex(i, j, k)]] = sumCentralProducts(
              a,
              b,
              c,
              weights,
              rows.length,
            );
        }
      }
    }
    return block;
  }

  /** The moments of `n` identical units. */
  static constant(n: number, means: readonly number[]): Moments {
    const moments = new Moments();
    moments.n = n;
    return moments.at(means);
  }

  /** From sample covariances (n - 1). `skewness`, the third standardised moment, is that of a lone variable. */
  static fromSummary(
    n: number,
    means: number[],
    covariance: (i: number, j: number) => number,
    skewness = NaN,
  ): Moments {
    const moments = Moments.constant(n, means);
    for (const i of means.keys())
      for (let j = 0; j <= i; j++) moments.#pairs[getPairIndex(i, j)] = covariance(i, j) * (n - 1);
    if (moments.#pairs.some((sum) => sum !== 0))
      moments.#triples.fill(means.length === 1 ? n * skewness * (moments.#pairs[0] / n) ** 1.5 : NaN);
    return moments;
  }

  /** From second- and third-order sums of central products. */
  static fromProducts(
    n: number,
    means: number[],
    pair: (i: number, j: number) => number,
    triple: (i: number, j: number, k: number) => number,
  ): Moments {
    const moments = Moments.constant(n, means);
    for (const i of means.keys()) {
      for (let j = 0; j <= i; j++) {
        moments.#pairs[getPairIndex(i, j)] = pair(i, j);
        for (let k = 0; k <= j; k++) moments.#triples[getTripleIndex(i, j, k)] = triple(i, j, k);
      }
    }
    return moments;
  }

  /** The same central moments with other means. Additional variables are constant. */
  at(means: readonly number[]): Moments {
    const moved = new Moments();
    const padded = (sums: number[], length: number) => sums.concat(Array(length - sums.length).fill(0));
    moved.n = this.n;
    moved.means = [...means];
    moved.#pairs = padded(this.#pairs, getPairIndex(means.length, 0));
    moved.#triples = padded(this.#triples, getTripleIndex(means.length, 0, 0));
    return moved;
  }

  /** Merges the moments of other units (Chan, Golub and LeVeque 1979; Pébay 2008 for the third order). */
  merge(other: Moments): this {
    if (other.n === 0) return this;
    if (this.n === 0) {
      [this.n, this.means] = [other.n, [...other.means]];
      [this.#pairs, this.#triples] = [[...other.#pairs], [...other.#triples]];
      return this;
    }
    const [fraction, otherFraction] = [this.n / (this.n + other.n), other.n / (this.n + other.n)];
    const weight = this.n * otherFraction;
    const deviations = other.means.map((mean, i) => mean - this.means[i]);
    const excess = this.#pairs.map((sum, at) => fraction * other.#pairs[at] - otherFraction * sum);
    for (let i = 0; i < deviations.length; i++) {
      this.means[i] += otherFraction * deviations[i];
      for (let j = 0; j <= i; j++) {
        this.#pairs[getPairIndex(i, j)] += other.#pairs[getPairIndex(i, j)] + weight * deviations[i] * deviations[j];
        for (let k = 0; k <= j; k++) {
          const mixed =
            deviations[i] * excess[getPairIndex(j, k)] +
            deviations[j] * excess[getPairIndex(i, k)] +
            deviations[k] * excess[getPairIndex(i, j)];
          const betweenTerm = weight * (fraction - otherFraction) * deviations[i] * deviations[j] * deviations[k];
          this.#triples[getTripleIndex(i, j, k)] += other.#triples[getTripleIndex(i, j, k)] + mixed + betweenTerm;
        }
      }
    }
    this.n += other.n;
    return this;
  }

  /** The sum of the products of two variables about their means. */
  product(i: number, j: number): number {
    return this.#pairs[getPairIndex(i, j)] ?? 0;
  }

  /** The covariance between the means of two combinations of the variables. */
  covariance(a: LinearCombination, b: LinearCombination): number {
    let total = 0;
    for (let i = 0; i < a.length; i++) for (let j = 0; j < b.length; j++) total += a[i] * (this.product(i, j) * b[j]);
    return total / (this.n - 1) / this.n;
  }

  /** The variance of a combination's mean. What is left when the terms cancel up to rounding is 0. */
  variance(a: LinearCombination): number {
    const terms = a.reduce((total, slope, i) => total + slope ** 2 * this.product(i, i), 0);
    const variance = this.covariance(a, a);
    return variance < (1e-13 * terms) / (this.n - 1) / this.n ? 0 : variance;
  }

  /** The skewness of a combination's mean, if it is known. */
  skewness(a: LinearCombination): number | undefined {
    const squares = this.variance(a) * (this.n - 1) * this.n;
    if (squares === 0) return 0;
    let cubes = 0;
    for (let i = 0; i < Math.min(a.length, this.means.length); i++) {
      for (let j = 0; j <= i; j++) {
        for (let k = 0; k <= j; k++) {
          const orders = i === k ? 1 : i === j || j === k ? 3 : 6;
          cubes += orders * a[i] * a[j] * a[k] * this.#triples[getTripleIndex(i, j, k)];
        }
      }
    }
    const skewness = cubes / squares ** 1.5;
    return Number.isFinite(skewness) ? skewness : undefined;
  }
}

export const poolMoments = (parts: readonly Moments[]) => parts.reduce((all, part) => all.merge(part), new Moments());
