import { gatherRows } from '../../math/arrays.ts';
import { bucketRows } from '../../math/sort.ts';
import { D, HighLeverageUnits, type LeverageUnit } from '../../statistics/mean.ts';
import { Moments, type VariableColumns } from '../../statistics/moments.ts';

/** Variable indices. After y and d come the covariates' denominator w, and then the covariates. */
export const [W, X] = [2, 3];

/** One variant's moments. Units that lack a covariate are kept separately until its overall mean can be imputed. */
export class SufficientStatistics {
  /** Moments by the bit mask of observed covariates. A Map would double the memory of 40,000 instances. */
  parts: readonly [covariateMask: number, moments: Moments][] = [];
  /** Undefined for summaries, and where there is no denominator. */
  #highLeverageUnits?: HighLeverageUnits;

  get n(): number {
    return this.parts.reduce((total, [, { n }]) => total + n, 0);
  }

  /** NaN marks a missing covariate. */
  addRows(columns: VariableColumns, counts: Float64Array | undefined, rows: Int32Array): void {
    if (columns[D])
      this.#highLeverageUnits = (this.#highLeverageUnits ?? new HighLeverageUnits()).add(columns, counts, rows);
    for (const [covariateMask, part] of groupByCovariateMask(columns, rows)) {
      const has = (index: number) =>
        index < W || (index === W ? covariateMask > 0 : hasCovariateAt(covariateMask, index));
      const present = columns.map((column, index) => (has(index) ? column : undefined));
      this.#merge(covariateMask, Moments.of(present, counts, part));
    }
  }

  /** Without `covariateMask`, a summary has one covariate or none. */
  addSummary(moments: Moments, covariateMask = moments.means.length > X ? 1 : 0): void {
    this.#merge(covariateMask, moments);
  }

  merge(other: SufficientStatistics): this {
    for (const [covariateMask, moments] of other.parts) this.#merge(covariateMask, moments);
    if (other.#highLeverageUnits)
      this.#highLeverageUnits = (this.#highLeverageUnits ?? new HighLeverageUnits()).merge(other.#highLeverageUnits);
    return this;
  }

  #merge(covariateMask: number, moments: Moments): void {
    if (moments.n === 0) return;
    const part = this.parts.find(([each]) => each === covariateMask)?.[1];
    if (part) part.merge(moments);
    else this.parts = this.parts.concat([[covariateMask, new Moments().merge(moments)]]);
  }

  /** The moments of all units, with missing covariates imputed from `imputationMeans`. */
  impute(imputationMeans: readonly number[]): { moments: Moments; large?: () => LeverageUnit[] } {
    const fill = (values: number[], has: (index: number) => boolean) =>
      imputationMeans.map((mean, index) =>
        index <= D ? (values[index] ?? 1) : has(index === W ? X : index) ? values[index] : mean,
      );
    const moments = new Moments();
    for (const [covariateMask, part] of this.parts)
      moments.merge(part.at(fill(part.means, (index) => hasCovariateAt(covariateMask, index))));
    const highLeverage = this.#highLeverageUnits;
    const imputeUnit = ({ count, values }: LeverageUnit) => ({
      count,
      values: fill(values, (index) => !Number.isNaN(values[index])),
    });
    const large = highLeverage && (() => highLeverage.list().map(imputeUnit));
    return { moments, large };
  }
}

export const hasCovariateAt = (covariateMask: number, index: number) => (covariateMask >> (index - X)) % 2 === 1;

function isComplete(values: Float64Array, rows: Int32Array): boolean {
  for (let i = 0; i < rows.length; i++) if (Number.isNaN(values[rows[i]])) return false;
  return true;
}

function groupByCovariateMask(columns: VariableColumns, rows: Int32Array): [covariateMask: number, rows: Int32Array][] {
  const fullMask = 2 ** Math.max(0, columns.length - X) - 1;
  if (columns.slice(X).every((column) => !column || isComplete(column, rows))) return [[fullMask, rows]];
  const masks = new Int32Array(rows.length).fill(fullMask);
  columns.slice(X).forEach((column, bit) => {
    for (let i = 0; column && i < rows.length; i++) if (Number.isNaN(column[rows[i]])) masks[i] ^= 1 << bit;
  });
  const { rows: order, starts } = bucketRows(masks, fullMask + 1);
  return Array.from({ length: fullMask + 1 }, (_, covariateMask) => covariateMask)
    .filter((covariateMask) => starts[covariateMask] < starts[covariateMask + 1])
    .map((covariateMask) => [
      covariateMask,
      gatherRows(rows, order.subarray(starts[covariateMask], starts[covariateMask + 1])),
    ]);
}
