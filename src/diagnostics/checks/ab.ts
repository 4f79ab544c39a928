// The checks of A/B input. They run once, on the counts of `AbProfile`, whichever reader or engine produced those.
import type { Code } from '../../core/codes.ts';
import { findNearestName, formatInteger, formatList, quoteValue } from '../../core/messages.ts';
import {
  createAmbiguityError,
  createConflictError,
  createInvalidParameterError,
  createValidationError,
  type Problem,
} from '../../core/problem.ts';
import { ColumnLocation } from '../../table/columns/decoder.ts';
import { formatTimeLabel } from '../../table/columns/parsing/dates.ts';
import { normalizeSpelling, toLabel } from '../../table/labels.ts';
import type { Diagnostic, InputKind, Specification } from '../diagnostic.ts';
import {
  type AbProfile,
  DESIGN_PARAMETERS,
  MAX_IGNORED_TRAILING_EVENTS,
  type MetricProfile,
  type RowOccurrences,
} from '../profiling/ab-profile.ts';

type FilterValue = string | number | boolean;

/** The options of a resolved metric that the checks read. */
interface DeclaredMetric {
  name: string;
  parameter: string;
  missing: string;
  per: 'row' | 'unit';
  needsPer?: boolean;
  aggregate?: string;
  denominator?: string;
  horizon?: number;
  where?: Record<string, FilterValue | FilterValue[]>;
}

export interface AbDeclaration extends Specification {
  missing: string;
  /** Empty for summaries, whose metrics have no options to check. */
  metrics: readonly DeclaredMetric[];
}

/** From this many rows that only repeat their unit's value, the column describes units rather than rows. */
const MIN_REPEATED_ROWS = 30;

/** Names the first row if the reader knows it, and otherwise the count. */
function createRowError(code: Code<'invalid'>, parameter: string, { count, first }: RowOccurrences, message: string) {
  if (first) return new ColumnLocation(first.parameter, first.column).createError(code, first.row, message);
  return createValidationError(code, `In ${formatInteger(count)} of the rows, \`${parameter}\` ${message}`, {
    parameter,
  });
}

/** A check that returns the first problem among the metrics. */
const checkEachMetric =
  (check: (metric: DeclaredMetric, profile: MetricProfile, input: InputKind) => Problem | undefined) =>
  ({ metrics, input }: AbDeclaration, profile: AbProfile) =>
    metrics.map((metric, index) => check(metric, profile.metrics[index], input)).find(Boolean);

/** Each condition of each `where`, with the values that the events have in its column. */
export function listFilters(specification: Pick<AbDeclaration, 'metrics'>, { events }: AbProfile) {
  return specification.metrics.flatMap(({ parameter, where = {} }) =>
    Object.entries(where).flatMap(([column, values]) => {
      const levels = events?.filterLevels?.get(column);
      if (!levels) return [];
      const requested = [values].flat().map(toLabel);
      const absent = requested.find((label) => !levels.includes(label));
      const message = `No event has ${quoteValue(absent)} as its ${quoteValue(column)}, which \`${parameter}.where\` asks for.`;
      return { parameter: `${parameter}.where.${column}`, requested, levels, absent, message };
    }),
  );
}

const formatTime = (time: number) => formatTimeLabel(new Date(time));

export const AB_DIAGNOSTICS: Diagnostic<AbDeclaration, AbProfile>[] = [
  {
    code: 'missing_values',
    appliesTo: ['ab_rows', 'ab_events'],
    description: 'A row lacks its variant, unit, stratum, count or time, and `missing` is not "drop".',
    check({ missing }, profile) {
      if (missing === 'drop') return undefined;
      const candidates = [
        ...DESIGN_PARAMETERS.map((parameter) => [parameter, profile.missing?.[parameter]] as const),
        ['time', profile.events?.missingTime] as const,
      ];
      const [parameter, rows] = candidates.find(([, each]) => each?.count) ?? [];
      const message = 'is missing. Fill it in, or set `missing` to "drop" to exclude such rows.';
      return parameter && rows && createRowError('missing_values', parameter, rows, message);
    },
  },
  {
    code: 'invalid_count',
    appliesTo: ['ab_rows'],
    description: 'A value of `count` is negative or fractional.',
    check(_, { invalidCounts }) {
      if (!invalidCounts?.count) return undefined;
      const message = `is ${invalidCounts.first?.value ?? 'negative or fractional'}, but a count must be a non-negative integer.`;
      return createRowError('invalid_count', 'count', invalidCounts, message);
    },
  },
  {
    code: 'missing_values',
    appliesTo: ['ab_rows', 'ab_events'],
    description: "A row, or an event within the window, lacks a metric's value, and the metric has no `missing`.",
    check: checkEachMetric(({ parameter, missing, horizon }, { missing: rows }, input) => {
      if ((input === 'ab_rows' && missing !== 'error') || !rows?.count) return undefined;
      const hint =
        input === 'ab_events'
          ? 'Choose the events with `where`, or set the metric\'s `missing` to "zero" or "drop".'
          : horizon
            ? 'Fill it in, or set the metric\'s `missing` to "drop" to exclude such rows.'
            : 'Set the metric\'s `missing` to "zero" if that means none, or "drop" to exclude such rows.';
      return createRowError('missing_values', parameter, rows, `is missing. ${hint}`);
    }),
  },
  {
    code: 'unmatched_ids',
    appliesTo: ['ab_events'],
    description: 'No event belongs to a unit of the exposures.',
    check(_, { events }) {
      if (events?.matchedCount !== 0) return undefined;
      const example = events.sampleId === undefined ? '' : `, whose ids look like ${quoteValue(events.sampleId)}`;
      const detail = events.lateUnitCount
        ? `No event is of a unit that was exposed by \`as_of\`, ${formatTime(events.asOf)}${example}. Send events that cover the dates of the exposures, with the ids of \`unit\` in the same format in both tables.`
        : `No event up to \`as_of\` is of a unit in \`exposures\`${example}. Write the ids of \`unit\` in the same format in both tables.`;
      return createValidationError('unmatched_ids', detail, { parameter: 'unit' });
    },
  },
  {
    code: 'no_rows',
    appliesTo: ['ab_rows', 'ab_events', 'ab_summaries'],
    description: 'No unit remains after rows are excluded.',
    check({ input }, { unitCount }) {
      if (unitCount > 0) return undefined;
      const detail =
        input === 'ab_summaries'
          ? 'The summaries hold no units: every `n` is 0.'
          : 'No row is left: each lacks a variant, unit or count, has a count of 0, or is of a unit in several variants.';
      return createValidationError('no_rows', detail);
    },
  },
  {
    code: 'inconsistent_stratum',
    appliesTo: ['ab_rows', 'ab_events'],
    description: 'A unit has rows in two strata.',
    check(_, { hasUnitsInSeveralStrata }) {
      if (!hasUnitsInSeveralStrata) return undefined;
      const detail =
        'Some unit has rows in two strata. Give each unit the value of `stratify` that it entered the test with, or stratify by the column of `time`.';
      return createValidationError('inconsistent_stratum', detail, { parameter: 'stratify' });
    },
  },
  {
    code: 'stratify_required',
    appliesTo: ['ab_rows'],
    description:
      '`expected_split` is given, and the split differs by a column of dates or periods, as in a ramp. Set `stratify`, or `merge`.',
    check(_, { rampColumns = [] }) {
      const [column] = rampColumns;
      if (column === undefined) return undefined;
      const detail = `The split between variants differs by ${quoteValue(column)}, so the pooled effect may mix the treatment with it. If that is when units entered, as in a ramp, set \`stratify\` to ${quoteValue(column)}. If the treatment can change that column, set \`merge\` to true to pool the rows.`;
      return createAmbiguityError('stratify_required', detail, { parameter: 'stratify', column }, rampColumns);
    },
  },
  {
    code: 'conflicting_parameters',
    appliesTo: ['ab_rows'],
    description: 'A unit has several rows of a retention metric.',
    check: checkEachMetric(({ name, horizon }, { withinUnit }) => {
      if (horizon === undefined || !withinUnit?.hasSeveralRows) return undefined;
      const detail = `Some units have several rows, but ${quoteValue(name)} takes one duration for each. Send one row per unit.`;
      return createConflictError('unit', detail);
    }),
  },
  {
    code: 'per_required',
    appliesTo: ['ab_rows'],
    description: 'A unit has several rows, and nothing says whether the mean is per unit or per row.',
    check: checkEachMetric(({ name, needsPer }, { withinUnit }) => {
      if (!needsPer || !withinUnit?.hasSeveralRows) return undefined;
      const detail = `Some units have several rows, so ${quoteValue(name)} has two means that can move in opposite directions. Set \`per\` to "unit" (as in revenue per user) or "row" (as in revenue per order).`;
      return createAmbiguityError('per_required', detail, { parameter: 'per' }, ['unit', 'row']);
    }),
  },
  {
    code: 'aggregate_required',
    appliesTo: ['ab_rows'],
    description: `A metric that would be summed per unit is constant within every unit, over ${MIN_REPEATED_ROWS} or more repeated rows.`,
    check: checkEachMetric((metric, { withinUnit }) => {
      if (!withinUnit || !isSummedByDefault(metric)) return undefined;
      const { variesWithinUnits, variesBetweenUnits, repeatedRowCount } = withinUnit;
      if (variesWithinUnits || !variesBetweenUnits || repeatedRowCount < MIN_REPEATED_ROWS) return undefined;
      const detail = `${quoteValue(metric.name)} is the same on all rows of a unit, so its sum would grow with their number. Set \`aggregate\` to "max" to count it once, or to "sum" to sum the rows.`;
      const choices = ['max', 'sum', 'any', 'count', 'mean'];
      return createAmbiguityError(
        'aggregate_required',
        detail,
        { parameter: `${metric.parameter}.aggregate` },
        choices,
      );
    }),
  },
  {
    code: 'missing_parameter',
    appliesTo: ['ab_events'],
    description: `More than ${MAX_IGNORED_TRAILING_EVENTS} events, but at most 1% of them, follow a gap at the end of the table, so \`as_of\` is needed.`,
    check(_, { events }) {
      if (!events?.strays || events.strays.count <= MAX_IGNORED_TRAILING_EVENTS) return undefined;
      const choices = [events.asOf, events.strays.latest].map(formatTime);
      const detail = `Only ${formatInteger(events.strays.count)} of the events come after ${choices[0]}, as late as ${choices[1]}. Set \`as_of\` to the time up to which the events are complete, or windows would close too soon.`;
      return createAmbiguityError('missing_parameter', detail, { parameter: 'as_of' }, choices);
    },
  },
  {
    code: 'ambiguous_date',
    appliesTo: ['ab_events'],
    description: 'The exposures have times of day and the events only dates, so same-day events precede the exposure.',
    check(_, { events }) {
      if ((events?.dateOnlyEarlyCount ?? 0) <= 1) return undefined;
      const detail =
        'The events have dates without a time of day, so those on the day of an exposure would count as before it. Send both tables with times, or both with dates alone.';
      return createValidationError('ambiguous_date', detail, { parameter: 'time' });
    },
  },
  {
    code: 'ambiguous_date',
    appliesTo: ['ab_events'],
    description:
      'Only one table writes its times with a zone, and significantly more events fall in the 14 hours before an exposure than in the 14 hours before those, so `time_zone` is needed.',
    check(_, { events }) {
      if (!events?.zoneMismatch) return undefined;
      const { table, justBeforeCount, baselineCount } = events.zoneMismatch;
      // Three standard errors of the difference between two Poisson counts.
      if (justBeforeCount - baselineCount <= 3 * Math.sqrt(justBeforeCount + baselineCount)) return undefined;
      const detail = `The times of \`${table}\` have no zone, while those of the other table have one. Read as UTC, ${formatInteger(justBeforeCount)} events fall in the hours before their unit's exposure and would not count. Set \`time_zone\` to the zone in which \`${table}\` was written, as a name such as "America/New_York", an offset such as "+09:00", or "UTC".`;
      return createValidationError('ambiguous_date', detail, { parameter: 'time_zone' });
    },
  },
  {
    code: 'unknown_label',
    appliesTo: ['ab_events'],
    description: 'No event has a value that `where` asks for, and another value is spelled much like it.',
    check(specification, profile) {
      for (const { parameter, requested, levels, absent, message } of listFilters(specification, profile)) {
        if (typeof absent !== 'string') continue;
        const others = levels.filter((level) => !requested.includes(level));
        const spellings = others.map((level) => String(level).toLowerCase());
        const similar = others.length > 0 ? findNearestName(absent, spellings) : undefined;
        if (similar === undefined) continue;
        const choices = [...new Set([others[spellings.indexOf(similar)], ...levels])].slice(0, 100);
        return createAmbiguityError(
          'unknown_label',
          `${message} They have ${formatList(levels)}.`,
          { parameter },
          choices,
        );
      }
      return undefined;
    },
  },
  {
    code: 'ambiguous_labels',
    appliesTo: ['ab_events'],
    description: '`where` matches only some spellings of a value.',
    check(specification, profile) {
      for (const { parameter, requested, levels, absent } of listFilters(specification, profile)) {
        const spellings = new Set(requested.map(normalizeSpelling));
        const omitted = levels.filter((level) => !requested.includes(level) && spellings.has(normalizeSpelling(level)));
        if (absent !== undefined || omitted.length === 0) continue;
        const detail = `\`${parameter}\` asks for ${formatList(requested)}, and other events have ${formatList(omitted)}. List every spelling to count them all, or rename those that are something else.`;
        return createAmbiguityError('ambiguous_labels', detail, { parameter }, [[...requested, ...omitted]]);
      }
      return undefined;
    },
  },
  {
    code: 'cap_too_low',
    appliesTo: ['ab_rows', 'ab_events'],
    description: '`winsorize` would change more than a quarter of the values that are not 0.',
    check: checkEachMetric(({ name, parameter }, { caps }) => {
      if (!caps) return undefined;
      const { nonZero, moved: cappedCount, zeros, cap } = caps;
      // Any cap changes the largest value, however few values there are.
      if (cappedCount <= nonZero / 4 || (cappedCount === 1 && cap !== 0)) return undefined;
      const cause = `\`winsorize\` would change ${Math.round((100 * cappedCount) / nonZero)}% of the values of ${quoteValue(name)} that are not 0, and hide an effect on them.`;
      if (zeros === 0) {
        const detail = `${cause} Choose a more extreme quantile, such as 0.99.`;
        return createInvalidParameterError(`${parameter}.winsorize`, detail);
      }
      const detail = `${cause} Give the metric \`ignore_zeros\`: true, to take the quantile among them.`;
      return createAmbiguityError('cap_too_low', detail, { parameter: `${parameter}.ignore_zeros` }, [true]);
    }),
  },
];

export const isSummedByDefault = ({ per, aggregate, denominator }: DeclaredMetric) =>
  per === 'unit' && !aggregate && !denominator;
