// A mean, a ratio of two means and a mean over clustered rows are one estimate: mean(y) / mean(d) over independent
// units, with the variance of its linear part (the delta method; Deng, Knoblich and Lu 2018).
import type { Estimate } from './estimate.ts';
import { type LinearCombination, Moments, type VariableColumns } from './moments.ts';
import { computeJackknifeFactors } from './resampling/jackknife.ts';

/** An estimate from `n` independent units. Its value is not finite when there are none, or the denominator is 0. */
export interface MeanEstimate extends Estimate {
  n: number;
  /** Whether `se` and `df` are the jackknife's. */
  jackknifed?: boolean;
}

/** The variable indices of a unit's value and its denominator. */
export const [Y, D] = [0, 1];

/** From this many effective units the jackknife is within about 1% of the delta method, which is the textbook's. */
const JACKKNIFE_MAX_UNITS = 100;

/** The units whose leverage matters: all while they are few, then those with over a hundredth of the denominator. */
export class HighLeverageUnits {
  /** For each unit: its count, followed by its variables. */
  #entries: number[] = [];
  #width = 0;
  #units = 0;
  #total = 0;

  add(columns: VariableColumns, counts?: Float64Array, rows?: Int32Array): this {
    const sizes = columns[D];
    if (!sizes) return this;
    const length = (rows ?? sizes).length;
    let units = this.#units;
    let total = this.#total;
    for (let i = 0; i < length; i++) {
      const row = rows ? rows[i] : i;
      units += counts ? counts[row] : 1;
      total += (counts ? counts[row] : 1) * Math.abs(sizes[row]);
    }
    this.#width = 1 + columns.length;
    const minimum = this.#pruneUnits(units, total);
    for (let i = 0; i < length; i++) {
      const row = rows ? rows[i] : i;
      if (Math.abs(sizes[row]) <= minimum) continue;
      this.#entries.push(counts ? counts[row] : 1);
      for (const column of columns) this.#entries.push(column ? column[row] : 1);
    }
    return this;
  }

  merge(other: HighLeverageUnits): this {
    this.#width ||= other.#width;
    this.#entries.push(...other.#entries);
    this.#pruneUnits(this.#units + other.#units, this.#total + other.#total);
    return this;
  }

  /** Drops units below the leverage threshold, and returns that threshold. */
  #pruneUnits(units: number, total: number): number {
    [this.#units, this.#total] = [units, total];
    const minimum = units > JACKKNIFE_MAX_UNITS ? total / JACKKNIFE_MAX_UNITS : -1;
    const [entries, width] = [this.#entries, this.#width];
    this.#entries = entries.filter((_, at) => Math.abs(entries[at - (at % width) + 1 + D]) > minimum);
    return minimum;
  }

  list(): LeverageUnit[] {
    const units: LeverageUnit[] = [];
    for (let at = 0; at < this.#entries.length; at += this.#width)
      units.push({ count: this.#entries[at], values: this.#entries.slice(at + 1, at + this.#width) });
    return units;
  }
}

export interface LeverageUnit {
  count: number;
  values: number[];
}

/** The derivative of mean(y) / mean(d) in each mean. */
export const computeRatioGradient = ({ means: [y, d = 1] }: Moments): LinearCombination => [1 / d, -y / d / d];

export function computeRatioOfMeans(moments: Moments): number {
  // A mean that is only rounding error is treated as 0.
  const [y, d = 1] = moments.means.map((mean, i) => {
    const squares = moments.product(i, i);
    return mean * mean * moments.n < 1e-26 * squares && squares < Infinity ? 0 : mean;
  });
  return y / d;
}

/** The delta-method standard error of `value`, given its `gradient` with respect to the means. */
export function applyDeltaMethod(
  moments: Moments,
  value = computeRatioOfMeans(moments),
  gradient = computeRatioGradient(moments),
): MeanEstimate {
  const { n } = moments;
  return { n, value, se: Math.sqrt(moments.variance(gradient)), df: n - 1, skewness: moments.skewness(gradient) };
}

/**
 * A high-leverage unit shrinks its own residual, so with few or unequal units the delta method underestimates the
 * variance; the jackknife corrects this. If the units are not available, as for summaries, all are assumed to have the
 * typical weight share.
 */
export function applyJackknifeCorrection(
  mean: MeanEstimate,
  moments: Moments,
  gradient: LinearCombination,
  getHighLeverageUnits?: () => LeverageUnit[],
): MeanEstimate {
  const { n, means } = moments;
  const total = n * means[D];
  const concentration = 1 / n + moments.product(D, D) / total / total;
  if (!(moments.product(D, D) > 0 && concentration > 1 / JACKKNIFE_MAX_UNITS && mean.se > 0)) return mean;
  // Tukey's factor of (n - 1) / n, with Kish's degrees of freedom.
  const [{ getInflation }, { df }] = [computeJackknifeFactors(1 / n), computeJackknifeFactors(concentration)];
  let [variance, rest] = [0, (mean.se ** 2 * (n - 1)) / n];
  for (const { count, values } of getHighLeverageUnits?.() ?? []) {
    const influence = gradient.reduce((sum, slope, i) => sum + slope * (values[i] - means[i]), 0) / n;
    variance += count * (influence * getInflation(values[D] / total)) ** 2;
    rest -= count * influence ** 2;
  }
  variance += Math.max(0, rest) * getInflation(getHighLeverageUnits ? 1 / JACKKNIFE_MAX_UNITS : concentration) ** 2;
  return { ...mean, se: Math.sqrt(variance), df, jackknifed: true };
}

/** The mean of rows; or, with `sizes`, of clustered or weighted rows, from each unit's total and its size. */
export function estimateUnitMean(totals: Float64Array, sizes?: Float64Array, counts?: Float64Array): MeanEstimate {
  const columns = sizes ? [totals, sizes] : [totals];
  const moments = Moments.of(columns, counts);
  return applyJackknifeCorrection(applyDeltaMethod(moments), moments, computeRatioGradient(moments), () =>
    new HighLeverageUnits().add(columns, counts).list(),
  );
}
