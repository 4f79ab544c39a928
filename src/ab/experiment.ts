// The common representation to which rows, events and summaries are reduced before analysis.

import type { AbProfile } from '../diagnostics/profiling/ab-profile.ts';
import type { SurvivalEstimate } from '../statistics/kaplan-meier.ts';
import type { QuantileEstimate } from '../statistics/tests/two-sample/two-quantiles.ts';
import type { Label } from '../table/types.ts';
import type { SufficientStatistics } from './aggregation/sufficient-statistics.ts';
import type { Aggregate } from './specification/aggregates.ts';
import type { Goal } from './specification/goals.ts';
import type { Variants } from './variants.ts';

/** One metric's data by variant. A variant with none has no entry. */
export type Arms =
  | { type: 'proportion' | 'mean' | 'ratio'; arms: (SufficientStatistics | undefined)[] }
  | { type: 'quantile'; level: number; arms: (QuantileEstimate | undefined)[] }
  | { type: 'retention'; horizon: number; arms: (SurvivalEstimate | undefined)[] };

/** Unit counts by variant. */
export type VariantCounts = (number | undefined)[];

/** The statistics of all units, or of a subset. */
export interface Population {
  /** The counts before any exclusion. */
  counts: VariantCounts;
  metrics: Arms[];
  /** The same units by stratum, for a post-stratified analysis. */
  strata?: Subpopulation[];
}

/** A segment or a stratum. */
export interface Subpopulation {
  label: Label;
  population: Population;
}

export interface ExperimentMetric extends Goal {
  per: 'row' | 'unit';
  /** The unit of analysis for descriptions: "user", "row" or "event". */
  unitName?: string;
  aggregate?: Aggregate;
  windowDays?: number;
  hasCovariate: boolean;
  /** The units eligible for the metric, if not all are. */
  eligible?: VariantCounts;
  nDropped: number;
  floor?: number;
  cap?: number;
}

/** The primary metric in an early and a late period: by entry time, or by time since exposure. */
export interface Halves {
  over: 'entry' | 'exposure';
  early: Population;
  late: Population;
  /** The ratio of late to early, where both cover the same units. */
  ratio?: Population;
  /** `late` is a running total that includes `early`. */
  nested?: boolean;
}

export interface History {
  /** Latest first. `population` must be called in that order. */
  dates: { label: Label; population(): Population }[];
  halves: Halves[];
}

export const exclusionReasons = [
  'after_as_of',
  'after_window',
  'before_exposure',
  'missing_values',
  'no_time',
  'not_exposed',
  'several_variants',
  'window_open',
] as const;

export interface Exclusion {
  of: 'units' | 'exposures' | 'events';
  reason: (typeof exclusionReasons)[number];
  /** Null if it applies to every metric. */
  metric: string | null;
  n: number;
}

export interface Experiment {
  variants: Variants;
  metrics: ExperimentMetric[];
  overall: Population;
  segments?: {
    column: string;
    parts: Subpopulation[];
    /** Some unit is in two of them. */
    overlap?: boolean;
    /** The input was grouped by these segments, as summaries are, so the overall result pools them. */
    arePooled?: boolean;
  };
  /** By stratum, the counts of other pooled groups, such as entry dates, and the column that defines them. */
  cohorts?: { column: string; counts: VariantCounts[][] };
  /** The column of strata. */
  stratify?: string;
  history?: History;
  exclusions?: Exclusion[];
  asOf?: number;
  /** The number of rows excluded from every metric. */
  nDropped: number;
  /** The number of units excluded for being in several variants. */
  nCrossovers?: number;
}

/** What every reader returns: sufficient statistics by variant, segment and stratum, and the data-quality counts. */
export interface ExperimentAggregates extends Pick<Experiment, 'variants' | 'overall' | 'cohorts' | 'history'> {
  segments?: { parts: Subpopulation[]; overlap?: boolean };
  /** For events, by metric: the units of each variant whose window has closed. */
  eligible?: VariantCounts[];
  profile: AbProfile;
}

export const getColumnName = (source: unknown, defaultName: string) =>
  typeof source === 'string' ? source : defaultName;

export const sumCounts = (counts: VariantCounts) => counts.reduce((total: number, count = 0) => total + count, 0);

export const selectArms = (metric: Arms, indices: readonly number[]) =>
  ({ ...metric, arms: indices.map((index) => metric.arms[index]) }) as Arms;

/** Selects the groups at `indices`, such as one segment's variants from the groups of all segments. */
export const selectGroups = ({ counts, metrics }: Population, indices: readonly number[]): Population => ({
  counts: indices.map((index) => counts[index]),
  metrics: metrics.map((metric) => selectArms(metric, indices)),
});
