// Accumulates a measure's value for each unit from a stream of events.
import { allocateFloat64 } from '../../../core/resources/arena.ts';
import { ensureCapacity } from '../../../math/arrays.ts';
import { createOverflowError } from '../../errors.ts';
import { accumulateValue } from '../../specification/aggregates.ts';
import type { Measure } from '../../specification/event-metrics.ts';
import { UnitCounter } from './unit-counter.ts';

/** An event whose unit is negative is excluded. */
export interface EventBatch {
  units: Int32Array;
  times: Float64Array;
  /** Milliseconds since the unit's first exposure. */
  ages: Float64Array;
  getRow(index: number): number;
}

/** Sentinel for a missing value that the measure requires. Valid values are finite. */
export const MISSING_VALUE = Infinity;

/** An event's contribution to the sums of `halves`, for any aggregate. */
const getEventAmount = ({ aggregate }: Measure, value: number) => (aggregate === 'any' ? +(value !== 0) : value);

export class MeasureAccumulator {
  readonly measure: Measure;
  /** Matching events that fell before the window, after it, and within it but without their value. */
  readonly earlyCounts: UnitCounter;
  readonly lateCounts: UnitCounter;
  missing?: { counts: UnitCounter; firstRow: number };
  /** The sums over the first and the second half of the window, if asked for. */
  halves?: [early: Float64Array, late: Float64Array];
  readonly #values: Float64Array;
  /** Each unit's event count, for the aggregates that need it. */
  readonly #counts?: Float64Array;
  /** Without a window, earlier values cannot be derived from the final one, so a timeline logs the events. */
  #log?: { size: number; units: Int32Array; times: Float64Array; values?: Float64Array };

  constructor(measure: Measure, unitCount: number, options: { history?: boolean; halves?: boolean } = {}) {
    this.measure = measure;
    this.#values = allocateFloat64(unitCount);
    this.earlyCounts = new UnitCounter(unitCount);
    this.lateCounts = new UnitCounter(measure.to === Infinity ? 0 : unitCount);
    if (measure.aggregate === 'mean' || measure.aggregate === 'max') this.#counts = allocateFloat64(unitCount);
    if (options.halves) this.halves = [allocateFloat64(unitCount), allocateFloat64(unitCount)];
    if (options.history && measure.to === Infinity) {
      const values = measure.column === undefined ? undefined : new Float64Array(0);
      this.#log = { size: 0, units: new Int32Array(0), times: new Float64Array(0), values };
    }
  }

  /** The memory in use, in doubles. */
  get doubleCount(): number {
    const arrays = [this.#values, this.#counts, ...(this.halves ?? [])];
    const logged = (this.#log?.size ?? 0) * (this.#log?.values ? 2.5 : 1.5);
    return arrays.reduce((total, each) => total + (each?.length ?? 0), logged);
  }

  /** `values` is NaN for an event that the measure does not read. */
  add({ units, times, ages, getRow }: EventBatch, values: Float64Array): void {
    const { from, to } = this.measure;
    for (let i = 0; i < units.length; i++) {
      const unit = units[i];
      if (unit < 0 || Number.isNaN(values[i])) continue;
      if (values[i] === MISSING_VALUE) {
        if (ages[i] >= from && ages[i] < to) this.#countMissing(unit, getRow(i));
      } else if (ages[i] < from) this.earlyCounts.increment(unit);
      else if (ages[i] >= to) this.lateCounts.increment(unit);
      else {
        this.#accumulate(unit, values[i]);
        if (this.#log) this.#appendToLog(unit, times[i], values[i]);
        else if (this.halves) this.halves[+(ages[i] >= to / 2)][unit] += getEventAmount(this.measure, values[i]);
      }
    }
  }

  #countMissing(unit: number, row: number): void {
    this.missing ??= { counts: new UnitCounter(this.#values.length), firstRow: row };
    this.missing.firstRow = Math.min(this.missing.firstRow, row);
    this.missing.counts.increment(unit);
  }

  #accumulate(unit: number, value: number): void {
    const count = this.#counts ? this.#counts[unit]++ : 0;
    this.#values[unit] = accumulateValue(this.measure.aggregate, this.#values[unit], count, value, 1);
  }

  #appendToLog(unit: number, time: number, value: number): void {
    const log = this.#log;
    if (!log) return;
    const offset = log.size++;
    if (offset === log.units.length) {
      log.units = ensureCapacity(log.units, log.size);
      log.times = ensureCapacity(log.times, log.units.length);
      log.values &&= ensureCapacity(log.values, log.units.length);
    }
    log.units[offset] = unit;
    log.times[offset] = time;
    if (log.values) log.values[offset] = value;
  }

  /** Without a window, splits each unit's observation period, from its entry to `asOf`, in half. */
  computeHalves(asOf: number, entries: Float64Array): void {
    const { halves } = this;
    const log = this.#log;
    for (let i = 0; log && halves && i < log.size; i++) {
      const unit = log.units[i];
      halves[+(2 * log.times[i] >= entries[unit] + asOf)][unit] += getEventAmount(this.measure, log.values?.[i] ?? 1);
    }
  }

  /** Each unit's value, 0 without an event. With `end`, recomputes it in place from the events before `end`. */
  values(end?: number): Float64Array {
    const [values, counts, log] = [this.#values, this.#counts, this.#log];
    if (end !== undefined) {
      if (!log) return values;
      values.fill(0);
      counts?.fill(0);
      for (let i = 0; i < log.size; i++) if (log.times[i] < end) this.#accumulate(log.units[i], log.values?.[i] ?? 1);
    }
    if (!values.every(Number.isFinite)) throw createOverflowError(this.measure.parameter);
    if (counts && this.measure.aggregate === 'mean')
      for (let unit = 0; unit < values.length; unit++) values[unit] /= counts[unit] || 1;
    return values;
  }
}
