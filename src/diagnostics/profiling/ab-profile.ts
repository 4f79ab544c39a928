// The data-quality counts that every A/B reader returns. A count that a reader omits is not checked.
import { getRoleColumnName } from '../../table/roles.ts';
import type { Label, Role } from '../../table/types.ts';

/** Up to this many isolated events after the inferred `as_of` are excluded without an error. */
export const MAX_IGNORED_TRAILING_EVENTS = 10;
/** The largest offset of a time zone from UTC, in milliseconds. */
export const MAX_ZONE_OFFSET = 14 * 3_600_000;

export interface WinsorizationSummary {
  floor?: number;
  cap: number;
  /** The count of non-zero values, the larger count capped at either tail, and the zeros included in the quantile. */
  nonZero: number;
  moved: number;
  zeros: number;
}

/** Rows that fail a check. A reader of rows also knows the first of them; SQL knows only the count. */
export interface RowOccurrences {
  count: number;
  first?: { row: number; parameter: string; column?: string; value?: number };
}

export function recordOccurrence(occurrences: RowOccurrences, role: Role, row: number, value?: number): void {
  occurrences.count++;
  occurrences.first ??= { row, parameter: role.parameter, column: getRoleColumnName(role), value };
}

export const createMissingCounts = () =>
  Object.fromEntries(DESIGN_PARAMETERS.map((name) => [name, { count: 0 }])) as Record<DesignParameter, RowOccurrences>;

export const DESIGN_PARAMETERS = ['variant', 'unit', 'stratify', 'count', 'time'] as const;
export type DesignParameter = (typeof DESIGN_PARAMETERS)[number];

/** How a metric's rows are distributed within units. */
export interface WithinUnitProfile {
  /** Some unit has several rows with a value. */
  hasSeveralRows: boolean;
  /** Some unit has two different values. */
  variesWithinUnits: boolean;
  /** Two units have different means. */
  variesBetweenUnits: boolean;
  /** Rows after the first of their unit, in units whose value is not 0. */
  repeatedRowCount: number;
}

export interface MetricProfile {
  /** Rows, or events within the window, that lack the value or its denominator. Not counted under `missing: "zero"`. */
  missing?: RowOccurrences;
  /** For rows with `unit`. */
  withinUnit?: WithinUnitProfile;
  caps?: WinsorizationSummary;
  /** Events that match `where`, of units in the test, before the exposure and after the window. */
  earlyEventCount?: number;
  lateEventCount?: number;
}

export interface EventsProfile {
  /** The stated `as_of`, or else the end of the events by `findEventsEnd`. */
  asOf: number;
  /** Events after the default `as_of`, and the time of the last one. */
  strays?: { count: number; latest: number };
  /** Events up to `as_of` whose unit was exposed by then. */
  matchedCount: number;
  /** Events up to `as_of` of any other unit, or of none. */
  unmatchedCount?: number;
  afterAsOfCount?: number;
  missingTime?: RowOccurrences;
  /** Units whose first exposure is after `as_of`. */
  lateUnitCount?: number;
  /** One id of the exposures, for messages. */
  sampleId?: string;
  /** If no event has a time of day: the events less than 24 hours before their unit's exposure. */
  dateOnlyEarlyCount?: number;
  /** If only one table writes its times without a zone. */
  zoneMismatch?: {
    table: 'exposures' | 'events';
    /** Events within `MAX_ZONE_OFFSET` before their unit's exposure, and in the equally long interval before that. */
    justBeforeCount: number;
    baselineCount: number;
  };
  /** The distinct values of each column that some `where` names. */
  filterLevels?: ReadonlyMap<string, readonly Label[]>;
}

export interface AbProfile {
  /** Units, or rows without `unit`, that have exactly one variant. `overall.counts` also includes the crossovers. */
  unitCount: number;
  /** Rows or exposures that lack a design column, each under the first of `DESIGN_PARAMETERS` that it lacks. */
  missing?: Partial<Record<DesignParameter, RowOccurrences>>;
  /** Rows whose `count` is negative or fractional. */
  invalidCounts?: RowOccurrences;
  /** Units in several variants; undefined without `unit`. */
  crossoverCount?: number;
  /** Some unit has rows in two strata. */
  hasUnitsInSeveralStrata?: boolean;
  /** Columns of dates or periods by which the split between variants differs. */
  rampColumns?: string[];
  /** In the order of the specification's metrics. */
  metrics: MetricProfile[];
  events?: EventsProfile;
}
