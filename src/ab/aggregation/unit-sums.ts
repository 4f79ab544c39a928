import { allocateFloat64, releaseBuffers, trackUnmanagedBuffer } from '../../core/resources/arena.ts';
import type { WithinUnitProfile } from '../../diagnostics/profiling/ab-profile.ts';
import { ensureCapacity } from '../../math/arrays.ts';
import { createOverflowError } from '../errors.ts';
import { accumulateValue } from '../specification/aggregates.ts';
import { listCovariates, type RowMetric } from '../specification/metric-request.ts';
import type { GroupedRows, MetricVariables } from './accumulators.ts';

const PAGE_BITS = 15;
const PAGE_UNITS = 1 << PAGE_BITS;

/**
 * One metric's sums by unit. A unit's sums are contiguous, since access is random. They are stored in pages, since one
 * growing array would need twice its size while it is copied.
 */
export class UnitSums {
  readonly #metric: RowMetric;
  /** Per unit: y, the row count, and where applicable d, each covariate with its row count, and w. */
  readonly #pages: Float64Array[] = [];
  readonly #covariateOffset: number;
  readonly width: number;
  /** The number of rows that repeat their unit's non-zero value; negative once some unit has two distinct values. */
  #repeatCount = 0;

  constructor(metric: RowMetric) {
    this.#metric = metric;
    this.#covariateOffset = metric.denominator === undefined ? 2 : 3;
    this.width =
      this.#covariateOffset + 2 * listCovariates(metric).length + (metric.covariate_denominator === undefined ? 0 : 1);
  }

  add(
    { groups, counts }: GroupedRows,
    { codes, size }: { codes: Int32Array; size: number },
    { y, d, x, w }: MetricVariables,
  ): void {
    const [width, covariateOffset] = [this.width, this.#covariateOffset];
    const pages = this.#pages;
    const { aggregate = 'sum' } = this.#metric;
    for (let page = 0; page * PAGE_UNITS < size; page++) {
      const length = width * (size < PAGE_UNITS / 2 ? size : PAGE_UNITS);
      pages[page] = ensureCapacity(pages[page] ?? trackUnmanagedBuffer(new Float64Array(length)), length);
    }
    for (let i = 0; i < y.length; i++) {
      if (groups[i] < 0 || Number.isNaN(y[i])) continue;
      const sums = pages[codes[i] >> PAGE_BITS];
      const offset = (codes[i] & (PAGE_UNITS - 1)) * width;
      const count = counts ? counts[i] : 1;
      if (this.#repeatCount >= 0 && sums[offset + 1] > 0) this.#recordRepeat(y[i], sums[offset] / sums[offset + 1]);
      sums[offset] = accumulateValue(aggregate, sums[offset], sums[offset + 1], y[i], count);
      sums[offset + 1] += count;
      if (d) sums[offset + 2] += count * d[i];
      for (let k = 0; x && k < x.length; k++) {
        if (Number.isNaN(x[k][i])) continue;
        sums[offset + covariateOffset + 2 * k] += count * x[k][i];
        sums[offset + covariateOffset + 2 * k + 1] += count;
        if (w) sums[offset + covariateOffset + 2] += count * w[i];
      }
    }
  }

  #recordRepeat(value: number, earlier: number): void {
    if (Math.abs(value - earlier) > 1e-9 * Math.abs(value)) this.#repeatCount = -1;
    else if (value !== 0) this.#repeatCount++;
  }

  /** Call it before `release`. */
  profile(unitGroups: Int32Array): WithinUnitProfile {
    let [hasSeveralRows, varies, first] = [false, false, Number.NaN];
    for (let unit = 0; unit < unitGroups.length && !(hasSeveralRows && varies); unit++) {
      const sums = this.#pages[unit >> PAGE_BITS];
      const offset = (unit & (PAGE_UNITS - 1)) * this.width;
      if (unitGroups[unit] < 0 || sums[offset + 1] === 0) continue;
      hasSeveralRows ||= sums[offset + 1] > 1;
      if (Number.isNaN(first)) first = sums[offset] / sums[offset + 1];
      varies ||= Math.abs(sums[offset] / sums[offset + 1] - first) > 1e-9 * Math.abs(first);
    }
    return {
      hasSeveralRows,
      variesWithinUnits: this.#repeatCount < 0,
      variesBetweenUnits: varies,
      repeatedRowCount: Math.max(0, this.#repeatCount),
    };
  }

  /**
   * The variables of units [`from`, `to`). A covariate is averaged, not summed: the treatment may change a unit's row
   * count, and a covariate that depends on the treatment would bias the effect.
   */
  variables(from: number, to: number): MetricVariables {
    const { denominator, covariate, covariate_denominator, per, aggregate, parameter } = this.#metric;
    const [pages, width, covariateOffset] = [this.#pages, this.width, this.#covariateOffset];
    const extractColumn = (valueIndex: number, countIndex: number, averaged = false) => {
      const values = allocateFloat64(to - from);
      for (let i = 0; i < values.length; i++) {
        const sums = pages[(from + i) >> PAGE_BITS];
        const offset = ((from + i) & (PAGE_UNITS - 1)) * width;
        if (!Number.isFinite(sums[offset + valueIndex])) throw createOverflowError(parameter);
        values[i] =
          sums[offset + countIndex] > 0 ? sums[offset + valueIndex] / (averaged ? sums[offset + countIndex] : 1) : NaN;
      }
      return values;
    };
    return {
      y: extractColumn(0, 1, aggregate === 'mean'),
      d: denominator !== undefined ? extractColumn(2, 1) : per === 'row' ? extractColumn(1, 1) : undefined,
      x:
        covariate === undefined
          ? undefined
          : listCovariates(this.#metric).map((_, k) =>
              extractColumn(covariateOffset + 2 * k, covariateOffset + 2 * k + 1, true),
            ),
      w:
        covariate_denominator === undefined ? undefined : extractColumn(covariateOffset + 2, covariateOffset + 1, true),
    };
  }

  release(): void {
    releaseBuffers(...this.#pages.splice(0));
  }
}
