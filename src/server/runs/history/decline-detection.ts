// Flags the metrics of a run that are significantly worse than their norm (the baseline of earlier runs).
import { isReason, type Reason } from '../../../core/reason.ts';
import { sum } from '../../../math/vectors.ts';
import { adjustPValues } from '../../../statistics/multiplicity/corrections.ts';
import type { Better } from '../../../statistics/multiplicity/multiple-comparisons.ts';
import { compareWithEarlierRuns, type RunEstimate } from '../../../statistics/tests/prediction-limit.ts';
import type { HistoryPoint } from './series.ts';

/** The number of runs in a norm, unless `reference` defines it. */
export const NORM_RUN_COUNT = 20;

interface TestResult {
  pValue: number;
  /** The offset from the value to the prediction limit. */
  limitOffset: number;
}

/** A test's result, or why there is none. */
type Outcome = TestResult | Reason;

export interface DeclineResult {
  point: HistoryPoint;
  worse: boolean | null;
  pAdjusted: number | null;
  outcome: Outcome;
}

const getSeriesKey = ({ metric, slice }: HistoryPoint) => JSON.stringify([metric, slice]);

/** 1 if a higher `value` is better, else -1. */
const getSign = (value: number, better: Better) =>
  better === 'higher' || (better !== 'lower' && value < Number(better === 'nearer_one')) ? 1 : -1;

/** `points` on a scale where higher is better. The tested run's `better` applies to its whole norm. */
const orientHigherIsBetter = (points: readonly HistoryPoint[], better: Better): RunEstimate[] =>
  points.flatMap((point) => {
    const { value, lower, upper } = point;
    if (value === null) return [];
    if (getSign(value, better) === 1) return { ...point, value };
    return { ...point, value: -value, lower: upper === null ? null : -upper, upper: lower === null ? null : -lower };
  });

function shiftPoint(point: HistoryPoint, offset: number): HistoryPoint {
  const [value, lower, upper] = [point.value, point.lower, point.upper].map((x) => (x === null ? null : x + offset));
  return { ...point, value, lower, upper };
}

/** The norm of one series, and its ongoing decline, if any. */
class SeriesNorm {
  /** `censored` represents a decline that ended at this run: its first value, shifted to the prediction limit. */
  readonly #entries: { point: HistoryPoint; censored?: HistoryPoint }[] = [];
  readonly #maxRunCount: number;
  #decline?: { points: HistoryPoint[]; pValue: number; censored: HistoryPoint };

  constructor(maxRunCount: number) {
    this.#maxRunCount = maxRunCount;
  }

  /** Tests for a change for the worse. */
  test(point: HistoryPoint): Outcome {
    const { better, value } = point;
    if (point.sharesUnits) return 'shared_units';
    if (!better || better === 'neither') return 'unknown_direction';
    if (value === null) return 'no_values';
    const orient = (points: HistoryPoint[]) => orientHigherIsBetter(points, better);
    const [estimate] = orient([point]);
    const { diff, upper, pValue, reason } = compareWithEarlierRuns(
      estimate,
      orient(this.#entries.map((entry) => entry.point)),
      orient(this.#entries.flatMap((entry) => entry.censored ?? [])),
    );
    if (pValue === null || diff === null) return reason ?? 'too_few_values';
    const limitOffset = -(upper ?? 0) * getSign(value, better);
    if (diff >= 0) return { pValue: 1, limitOffset };
    if (!this.#decline) return { pValue, limitOffset };
    // A decline lasts until a value is nearer to the norm than to the flagged values. Otherwise each run that
    // misses significance by chance would widen the norm, until the decline is part of it.
    const flaggedValues = Float64Array.from(orient(this.#decline.points), (flagged) => flagged.value);
    const isOngoing = estimate.value - sum(flaggedValues) / flaggedValues.length < -diff;
    return { pValue: isOngoing ? Math.min(pValue, this.#decline.pValue) : pValue, limitOffset };
  }

  addUnflagged(point: HistoryPoint): void {
    if (point.value === null) return;
    if (this.#entries.push({ point, censored: this.#decline?.censored }) > this.#maxRunCount) this.#entries.shift();
    this.#decline = undefined;
  }

  /**
   * Excluding false alarms would underestimate the variance between runs, so each ended decline is included,
   * winsorised.
   */
  addFlagged(point: HistoryPoint, { pValue, limitOffset }: TestResult): void {
    this.#decline ??= { points: [], pValue, censored: shiftPoint(point, limitOffset) };
    this.#decline.pValue = Math.min(this.#decline.pValue, pValue);
    if (this.#decline.points.push(point) > this.#maxRunCount) this.#decline.points.shift();
  }
}

/** For each series of one endpoint, the values that a run is tested against. */
export class Norm {
  readonly #series = new Map<string, SeriesNorm>();
  readonly #maxRunCount: number;

  constructor(maxRunCount = NORM_RUN_COUNT) {
    this.#maxRunCount = maxRunCount;
  }

  /** The series of one run are one family, under Holm's correction. */
  test(points: readonly HistoryPoint[]): DeclineResult[] {
    const outcomes = points.map((point) => this.#getSeries(point).test(point));
    const pValues = outcomes.map((outcome) => (isReason(outcome) ? null : outcome.pValue));
    return adjustPValues(pValues, 'holm').map((pAdjusted, index) => {
      const point = points[index];
      const worse = pAdjusted === null ? null : pAdjusted < 1 - point.confidence;
      return { point, worse, pAdjusted, outcome: outcomes[index] };
    });
  }

  /** Adds a run of the reference period, untested. */
  addReference(points: readonly HistoryPoint[]): void {
    for (const point of points) this.#getSeries(point).addUnflagged(point);
  }

  /** Adds a tested run. Its flagged values stay out of the norm. */
  addTested(declines: readonly DeclineResult[]): void {
    for (const { point, worse, outcome } of declines) {
      if (worse && !isReason(outcome)) this.#getSeries(point).addFlagged(point, outcome);
      else this.#getSeries(point).addUnflagged(point);
    }
  }

  #getSeries(point: HistoryPoint): SeriesNorm {
    return this.#series.getOrInsertComputed(getSeriesKey(point), () => new SeriesNorm(this.#maxRunCount));
  }
}
