// The result columns that `sql/ab` writes and `readPreAggregated` reads.
import { DESIGN_PARAMETERS } from '../../../diagnostics/profiling/ab-profile.ts';
import { listCovariates, type RowMetric } from '../../specification/metric-request.ts';
import type { EventsSpecification, RowsSpecification } from '../../specification/specification.ts';

export type ReducibleSpecification = RowsSpecification | EventsSpecification;

/**
 * The kinds of result row. `moments`: the sums of a group of units. `values`: a quantile metric's values and their
 * counts. `ranks`: its units, by how many of their rows lie below the quantile. `survival`: the terms of a
 * Kaplan-Meier estimate. `days`: event counts by day. `levels`: the distinct values of a column that a condition tests.
 */
export type ResultPart = 'moments' | 'values' | 'ranks' | 'survival' | 'days' | 'levels';

/** The populations of a result. Period `i` of a timeline is view `firstPeriod + i`. */
export const VIEW = { overall: 0, segments: 1, entryHalves: 2, firstPeriod: 3 } as const;
export const MAX_PERIOD_COUNT = 1000;

/** Why a row or unit is excluded. Of a unit in several variants, one variant is `crossover` and the rest `duplicate`. */
const STATUSES = [
  'included',
  ...DESIGN_PARAMETERS,
  'zeroCount',
  'invalidCount',
  'crossover',
  'duplicate',
  'lateExposure',
  'lateUnit',
] as const;
export const STATUS = Object.fromEntries(STATUSES.map((name, code) => [name, code])) as Record<
  (typeof STATUSES)[number],
  number
>;

/** How a table writes its times, in the terms of `detectTimeFormat`. */
export const TIME_FORMATS = ['date', 'local', 'instant'] as const;

/** The name encodes `aggregate`, which every grouping step, and finally the reader, applies to the column. */
export const getStatisticColumn = (aggregate: 'sum' | 'min' | 'max', ...words: (string | number)[]) =>
  `holdout_${aggregate}_${words.join('_')}`;

export const COLUMN = {
  part: 'holdout_part',
  view: 'holdout_view',
  metric: 'holdout_metric',
  status: 'holdout_status',
  variant: 'holdout_variant',
  /** The day of entry, counted from 1970. */
  day: 'holdout_day',
  /** The start time of the unit's stratum, if the strata are entry dates. */
  phase: 'holdout_phase',
  /** 1 for a late entrant, in `VIEW.entryHalves`. */
  half: 'holdout_half',
  n: 'holdout_n',
  rows: 'holdout_rows',
  value: 'holdout_value',
  below: 'holdout_below',
  upTo: 'holdout_up_to',
  /** The kind of value and the name of a column that has an unreadable value, as in `time:created_at`. */
  unreadable: 'holdout_unreadable',
  /** The index of the column in a row of `levels`, and how many distinct values it has. */
  filter: 'holdout_filter',
  levelCount: 'holdout_level_count',
} as const;

export const STATISTIC = {
  rowCount: getStatisticColumn('sum', 'rows'),
  /** The index of a column that has an unreadable value. The last step replaces it with `COLUMN.unreadable`. */
  unreadable: getStatisticColumn('max', 'unreadable'),
  severalStrata: getStatisticColumn('max', 'several_strata'),
  /** A unit has simultaneous first exposures that differ in a segment, stratum or covariate. */
  ambiguousEntry: getStatisticColumn('max', 'ambiguous_entry'),
  firstTime: getStatisticColumn('min', 'time'),
  lastTime: getStatisticColumn('max', 'time'),
  minTimeFormat: getStatisticColumn('min', 'time_format'),
  maxTimeFormat: getStatisticColumn('max', 'time_format'),
  hasTimeOfDay: getStatisticColumn('max', 'time_of_day'),
  afterAsOfCount: getStatisticColumn('sum', 'after_as_of'),
  matchedCount: getStatisticColumn('sum', 'matched'),
  /** Events before their unit's exposure: by less than a day, than `MAX_ZONE_OFFSET`, and than twice that. */
  earlyByDay: getStatisticColumn('sum', 'early_day'),
  earlyByOffset: getStatisticColumn('sum', 'early_offset'),
  earlyByTwoOffsets: getStatisticColumn('sum', 'early_two_offsets'),
};

/** A request's `unit`, `by` or `stratify`, which may name several columns. */
export const splitNames = (source: unknown): string[] =>
  typeof source === 'string' ? source.split(',').map((name) => name.trim()) : ((source ?? []) as string[]);

const getKeyColumns = (key: string, source: unknown) => splitNames(source).map((_, i) => `holdout_${key}_${i}`);

/** The columns of the unit's id, the segment and the stratum. All three are text. */
export const listKeyColumns = ({ unit, by, stratify, isStratifiedByEntry }: ReducibleSpecification) => ({
  unit: getKeyColumns('unit', unit),
  by: getKeyColumns('by', by),
  strata: getKeyColumns('stratum', isStratifiedByEntry ? undefined : stratify),
});

/** Numbers the distinct texts of a label column, so that the reader notices when it merges two of them. */
export const getRankColumn = (labelColumn: string) => `${labelColumn}_rank`;
export const getLevelColumn = (filterIndex: number) => `holdout_level_${filterIndex}`;
/** 1 if the query took a level to satisfy the condition. */
export const getMatchColumn = (conditionIndex: number) => `holdout_match_${conditionIndex}`;

/** One of a metric's variables, or a sum of their products. */
export const getMetricColumn = (m: number, ...words: string[]) => `holdout_m${m}_${words.join('_')}`;

/** In the order of `SufficientStatistics`: value, denominator, covariate denominator, covariates. */
export const VARIABLES = ['y', 'd', 'w', ...Array.from({ length: 8 }, (_, k) => `x${k}`)];

/** The column of a sum of products, whose factors may come in any order. */
export const getSumColumn = (m: number, factors: readonly string[]) => getMetricColumn(m, 'sum', ...factors.toSorted());

export const CAP_FIELDS = ['floor', 'cap', 'moved', 'zeros', 'nonZero'] as const;
export const getCapColumn = (m: number, field: (typeof CAP_FIELDS)[number]) =>
  getStatisticColumn('max', m, field.toLowerCase());

export const SURVIVAL_COLUMN = {
  share: 'holdout_share',
  greenwood: 'holdout_greenwood',
  survivorCount: 'holdout_survivors',
  eventCount: 'holdout_events',
  censoredCount: 'holdout_censored',
} as const;

/**
 * For each numeric input column of the metrics, the result columns of its `NumericProfile`. With `isInMoments` they are
 * shared with a metric that uses the column untransformed, so the query computes them once.
 */
export function listProfileColumns(specification: ReducibleSpecification) {
  const names =
    specification.input === 'events'
      ? specification.metrics.flatMap(({ value, divisor }) => [value.column, divisor?.column])
      : specification.metrics.flatMap((metric) => [
          metric.column,
          metric.event === undefined ? metric.denominator : undefined,
          metric.covariate_denominator,
          ...listCovariates(metric),
        ]);
  const { unit, count } = { count: undefined, ...specification };
  return [...new Set(names.filter((name) => name !== undefined))].map((name, index) => {
    const m = specification.metrics.findIndex(
      ({ column, denominator, winsorize, quantile, aggregate }) =>
        column === name && (unit ?? count ?? denominator ?? winsorize ?? quantile ?? aggregate) === undefined,
    );
    const isInMoments = m >= 0;
    return {
      name,
      isInMoments,
      sum: isInMoments ? getSumColumn(m, ['y']) : getStatisticColumn('sum', 'column', index),
      sumOfSquares: isInMoments ? getSumColumn(m, ['y', 'y']) : getStatisticColumn('sum', 'squares', index),
      minimum: isInMoments ? getMetricColumn(m, 'min', 'y') : getStatisticColumn('min', 'column', index),
      maximum: isInMoments ? getMetricColumn(m, 'max', 'y') : getStatisticColumn('max', 'column', index),
    };
  });
}

/**
 * For a timeline of events, three metrics that follow the request's: the primary in the first half of each unit's
 * window, in the second half, and the second over the first.
 */
export function listWindowHalfMetrics(specification: ReducibleSpecification): RowMetric[] {
  if (specification.input !== 'events' || !specification.timeline) return [];
  const primary = specification.metrics.find((metric) => metric.primary);
  if (!primary || primary.divisor || primary.quantile !== undefined) return [];
  return Array.from({ length: 3 }, () => ({ ...primary, ignore_zeros: true }));
}
