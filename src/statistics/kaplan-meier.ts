import { gatherRows } from '../math/arrays.ts';
import { argsort } from '../math/sort.ts';
import { computeWilsonInterval } from './intervals/wilson.ts';
import type { BoundedEstimate } from './tests/two-sample/mover.ts';

/** The probability of surviving past a horizon, from `n` units. NaN if no unit was followed that long. */
export interface SurvivalEstimate extends BoundedEstimate {
  n: number;
  /** Greenwood's standard error. */
  se: number;
  /** Whether any unit was censored before the horizon. */
  censored: boolean;
}

export interface Durations {
  durations: Float64Array;
  /** 1 for an observed event, 0 for a censored duration. */
  events: Float64Array;
  counts?: Float64Array;
}

/**
 * Kaplan and Meier's (1958) estimate for the given `rows`. Its interval is Wilson's, on as many uncensored units as
 * would have Greenwood's variance; with no event, on those followed to the horizon.
 */
export function estimateKaplanMeier(
  rows: Int32Array,
  { durations, events, counts }: Durations,
  horizon: number,
): SurvivalEstimate {
  const getCount = (row: number) => (counts ? counts[row] : 1);
  const early = rows.filter((row) => durations[row] < horizon || (durations[row] === horizon && events[row] === 1));
  const order = gatherRows(early, argsort(gatherRows(durations, early)));
  const n = rows.reduce((total, row) => total + getCount(row), 0);
  let [atRisk, survival, greenwood, censored] = [n, 1, 0, false];
  for (let i = 0; i < order.length;) {
    let [eventCount, exitCount] = [0, 0];
    for (const time = durations[order[i]]; i < order.length && durations[order[i]] === time; i++) {
      eventCount += getCount(order[i]) * events[order[i]];
      exitCount += getCount(order[i]);
    }
    survival *= 1 - eventCount / atRisk;
    if (eventCount < atRisk) greenwood += eventCount / atRisk / (atRisk - eventCount);
    censored ||= exitCount > eventCount;
    atRisk -= exitCount;
  }
  const eventCount = order.reduce((total, row) => total + getCount(row) * events[row], 0);
  return createSurvival({ n, survival, greenwood, survivorCount: atRisk, eventCount, censored });
}

/** The sums of a Kaplan-Meier estimate up to the horizon, which SQL computes too. */
export interface SurvivalTerms extends Pick<SurvivalEstimate, 'n' | 'censored'> {
  /** The product of 1 - events / at risk. */
  survival: number;
  /** The sum of events / at risk / (at risk - events). */
  greenwood: number;
  /** The units still at risk after the horizon. */
  survivorCount: number;
  eventCount: number;
}

export function createSurvival({
  n,
  survival,
  greenwood,
  survivorCount,
  eventCount,
  censored,
}: SurvivalTerms): SurvivalEstimate {
  const value = survivorCount > 0 || survival === 0 ? survival : NaN;
  const effective = value > 0 && value < 1 ? (1 - value) / value / greenwood : survivorCount + eventCount;
  return {
    n,
    value,
    se: value * Math.sqrt(greenwood),
    censored,
    boundsAt: (z) => computeWilsonInterval(value, effective, z),
  };
}
