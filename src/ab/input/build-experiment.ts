// Builds an experiment from any reader's aggregates: validates the counts, then assembles the result.
import type { Context } from '../../core/context.ts';
import { formatInteger } from '../../core/messages.ts';
import { isSummedByDefault, listFilters } from '../../diagnostics/checks/ab.ts';
import type { AbProfile } from '../../diagnostics/profiling/ab-profile.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import { formatTimeLabel } from '../../table/columns/parsing/dates.ts';
import { assertConsistentSpelling } from '../../table/labels.ts';
import {
  type Exclusion,
  type Experiment,
  type ExperimentAggregates,
  type ExperimentMetric,
  getColumnName,
  sumCounts,
} from '../experiment.ts';
import type { AbSpecification } from '../specification/specification.ts';
import { MISSING_SEGMENT } from './missing-segment.ts';

/** The unit's column name, used in metric descriptions. */
const getUnitName = ({ unit }: AbSpecification) => (typeof unit === 'string' && !unit.includes(',') ? unit : 'unit');

function describeMetrics(
  specification: AbSpecification,
  { profile, eligible }: ExperimentAggregates,
): ExperimentMetric[] {
  if (specification.input === 'summaries')
    return specification.metrics.map((metric) => ({ ...metric, per: 'row', nDropped: 0 }));
  const rowName = specification.input === 'events' ? 'event' : 'row';
  return specification.metrics.map((metric, index) => {
    const { name, better, guardrail, primary, per, aggregate, denominator, window_days: windowDays } = metric;
    const { caps, missing } = profile.metrics[index];
    const hasName = denominator === undefined && specification.unit !== undefined;
    return {
      name,
      better,
      guardrail,
      primary,
      per,
      unitName: hasName ? (per === 'row' ? rowName : getUnitName(specification)) : undefined,
      aggregate,
      windowDays,
      hasCovariate: (metric.covariate ?? metric.covariate_days) !== undefined,
      eligible: eligible?.[index],
      nDropped: eligible ? profile.unitCount - sumCounts(eligible[index]) : (missing?.count ?? 0),
      floor: caps?.floor,
      cap: caps?.cap,
    };
  });
}

/** The non-zero exclusion counts; undefined for row input without exclusions. */
function listExclusions(
  profile: AbProfile,
  metrics: readonly ExperimentMetric[],
  droppedCount: number,
): Exclusion[] | undefined {
  const { crossoverCount, events } = profile;
  const createEntry = (
    of: Exclusion['of'],
    reason: Exclusion['reason'],
    n = 0,
    metric: string | null = null,
  ): Exclusion[] => (n > 0 ? [{ of, reason, metric, n }] : []);
  const crossovers = createEntry('units', 'several_variants', crossoverCount);
  if (!events) return crossoverCount ? crossovers : undefined;
  return [
    ...crossovers,
    ...createEntry('units', 'after_as_of', events.lateUnitCount),
    ...metrics.flatMap(({ name, nDropped }) => createEntry('units', 'window_open', nDropped, name)),
    ...createEntry('exposures', 'missing_values', droppedCount),
    ...createEntry('events', 'no_time', events.missingTime?.count),
    ...createEntry('events', 'not_exposed', events.unmatchedCount),
    ...createEntry('events', 'after_as_of', events.afterAsOfCount ?? events.strays?.count),
    ...metrics.flatMap(({ name }, index) => [
      ...createEntry('events', 'before_exposure', profile.metrics[index].earlyEventCount, name),
      ...createEntry('events', 'after_window', profile.metrics[index].lateEventCount, name),
    ]),
  ];
}

/** Records the defaults inferred from the data, and warns of a `where` that matched no event. */
function recordNotes(specification: AbSpecification, profile: AbProfile, { assumed, warnings }: Context): void {
  const { events } = profile;
  if (specification.input === 'rows') {
    const isSummed = specification.metrics.some(
      (metric, index) => isSummedByDefault(metric) && profile.metrics[index].withinUnit?.hasSeveralRows,
    );
    if (specification.unit === undefined && !specification.independentRows)
      assumed.add('independent_rows', true, 'No `unit` was given, so each row counts as one unit.');
    if (isSummed) assumed.add('aggregate', 'sum', `The rows of each ${getUnitName(specification)} are summed.`);
  }
  if (specification.input !== 'events' || !events) return;
  if (specification.asOf === undefined) {
    const strayNote = events.strays
      ? `, except for ${formatInteger(events.strays.count)} after a gap, which are excluded`
      : '';
    assumed.add('as_of', formatTimeLabel(new Date(Math.ceil(events.asOf))), `The events end there${strayNote}.`);
  }
  if (events.zoneMismatch)
    assumed.add('time_zone', 'UTC', `The times of \`${events.zoneMismatch.table}\` have no zone.`);
  for (const { absent, message } of listFilters(specification, profile))
    if (absent !== undefined) warnings.add('unknown_label', message);
}

export function buildExperiment(
  specification: AbSpecification,
  aggregates: ExperimentAggregates,
  context: Context,
): Experiment {
  const { variants, overall, segments, cohorts, history, profile } = aggregates;
  for (const [parameter, parts = []] of Object.entries({ by: segments?.parts, stratify: overall.strata })) {
    const labels = parts.map(({ label }) => label);
    assertConsistentSpelling(labels, parameter, 'Use one spelling.');
  }
  const { input, missing } = specification;
  const declaration = {
    input: `ab_${input}`,
    missing,
    metrics: input === 'summaries' ? [] : specification.metrics,
  } as const;
  runDiagnostics('ab', declaration, profile);
  recordNotes(specification, profile, context);
  const metrics = describeMetrics(specification, aggregates);
  const nDropped = Object.values(profile.missing ?? {}).reduce((total, { count }) => total + count, 0);
  return {
    variants,
    metrics,
    overall,
    segments: segments && {
      column: getColumnName(specification.by, 'segment'),
      parts: segments.parts.toSorted((a, b) => +(a.label === MISSING_SEGMENT) - +(b.label === MISSING_SEGMENT)),
      overlap: segments.overlap,
      arePooled: input === 'summaries',
    },
    cohorts,
    stratify: overall.strata && getColumnName(specification.stratify, 'stratum'),
    history,
    exclusions: listExclusions(profile, metrics, nDropped),
    asOf: profile.events?.asOf,
    nDropped,
    nCrossovers: profile.crossoverCount,
  };
}
