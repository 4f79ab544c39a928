// The difference between each metric's highest and lowest slice.
import { isReason, type Reason, toFiniteOrNull } from '../../core/reason.ts';
import { clamp } from '../../math/vectors.ts';
import type { Bounds } from '../../statistics/intervals/interval-method.ts';
import {
  computeRangeBounds,
  computeTukeyAlpha,
  type SimultaneousEstimate,
} from '../../statistics/multiplicity/range.ts';
import type { Label } from '../../table/types.ts';
import { findNoIntervalReason, type IntervalSettings } from '../estimate.ts';
import type { Measurement } from '../measure.ts';
import type { Metric } from '../metric.ts';

type Slice = SimultaneousEstimate & { name: Label; reason?: Reason };

const WITHOUT_INTERVALS: Reason[] = ['interval_not_requested', 'extreme_value'];

export type Disparity = ReturnType<Disparities['rows']>[number];

/** Collects slice measurements while their arrays are live. Slices with an undefined value are excluded. */
export class Disparities {
  readonly #slices: Map<Metric, Map<Label, Slice>>;
  readonly #ci: IntervalSettings['ci'];
  readonly #alphas: number[];

  constructor(metrics: readonly Metric[], slices: number, { ci, confidence }: IntervalSettings) {
    this.#slices = new Map(metrics.map((metric) => [metric, new Map()]));
    this.#ci = ci;
    this.#alphas = [1 - confidence, computeTukeyAlpha(1 - confidence, slices)];
  }

  /** A bootstrap does not reach the tails of a corrected interval, so these are always closed forms. */
  add(name: Label, measurement: Measurement): void {
    const { value, range, metric } = measurement;
    if (isReason(value)) return;
    const noIntervalReason = this.#ci === 'none' ? 'interval_not_requested' : findNoIntervalReason(measurement);
    const method = noIntervalReason ? undefined : measurement.method(this.#ci === 'standard');
    const found = this.#alphas.map((alpha) => noIntervalReason ?? measurement.bounds(alpha, method));
    // A slice without an interval may lie anywhere.
    const [bounds, simultaneous] = found.map(
      (each): Bounds => (isReason(each) ? range : [clamp(each[0], ...range), clamp(each[1], ...range)]),
    );
    const reason =
      found.find(isReason) ?? (bounds.every(Number.isFinite) ? undefined : (method?.unboundedReason ?? 'too_few_rows'));
    this.#slices.get(metric)?.set(name, { name, value, bounds, simultaneous, reason });
  }

  rows() {
    return Array.from(this.#slices, ([{ name: metric }, byName]) => {
      const slices = [...byName.values()];
      const row = { metric, highest: null, lowest: null, difference: null, lower: null, upper: null, ratio: null };
      if (slices.length < 2) return { ...row, n_slices: slices.length, reason: 'too_few_slices' as const };
      const highest = slices.reduce((a, b) => (b.value > a.value ? b : a));
      const lowest = slices.reduceRight((a, b) => (b.value < a.value ? b : a));
      const hasBounds = slices.some(({ reason }) => reason === undefined || !WITHOUT_INTERVALS.includes(reason));
      const [lower, upper] = hasBounds ? computeRangeBounds(slices).map(toFiniteOrNull) : [null, null];
      const ratio = lowest.value >= 0 ? toFiniteOrNull(lowest.value / highest.value) : null;
      const unboundedReason = upper === null ? slices.find(({ reason }) => reason)?.reason : undefined;
      return {
        ...row,
        highest: highest.name,
        lowest: lowest.name,
        difference: toFiniteOrNull(highest.value - lowest.value),
        ratio,
        lower,
        upper,
        n_slices: slices.length,
        reason:
          unboundedReason ??
          (upper === null ? ('overflow' as const) : ratio === null ? ('not_positive' as const) : null),
      };
    });
  }
}
