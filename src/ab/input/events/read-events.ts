// Joins exposures and events into one row per unit, then aggregates those like row input.

import type { Context } from '../../../core/context.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import type { MetricVariables } from '../../aggregation/accumulators.ts';
import { aggregateDataset } from '../../aggregation/population-aggregator.ts';
import { winsorizeVariables } from '../../aggregation/winsorization.ts';
import { type Experiment, type ExperimentAggregates, sumCounts, type VariantCounts } from '../../experiment.ts';
import { listCovariates } from '../../specification/metric-request.ts';
import type { EventsSpecification } from '../../specification/specification.ts';
import { buildExperiment } from '../build-experiment.ts';
import { countEntryCohorts, stratifyByEntry } from '../entry-times.ts';
import { EventAggregator } from './event-aggregator.ts';
import { excludeUnits, readExposures } from './exposures.ts';
import { buildEventHistory } from './history.ts';
import type { EventTables } from './join-columns.ts';
import { scanEvents } from './scan.ts';
import { assertLocalTable, createZoneConverter, detectTimeFormat, findUnzonedTable } from './time-zones.ts';

function countEligibleUnits(groups: Int32Array, { y }: MetricVariables): VariantCounts {
  const counts: VariantCounts = [];
  for (let unit = 0; unit < y.length; unit++) {
    if (groups[unit] >= 0 && !Number.isNaN(y[unit])) counts[groups[unit]] = (counts[groups[unit]] ?? 0) + 1;
  }
  return counts;
}

/** The converter of each table that `time_zone` applies to; without it, the table that alone lacks a zone. */
function resolveZones(tables: EventTables, { time, eventTime, timeZone }: EventsSpecification) {
  const formats = {
    exposures: detectTimeFormat(tables.exposures, time),
    events: detectTimeFormat(tables.events, eventTime),
  };
  if (timeZone === undefined) return { localTable: findUnzonedTable(formats) };
  const convertZone = createZoneConverter(timeZone);
  assertLocalTable(formats);
  return {
    exposures: formats.exposures === 'local' ? convertZone : undefined,
    events: formats.events === 'local' ? convertZone : undefined,
  };
}

export async function readEvents(
  tables: EventTables,
  specification: EventsSpecification,
  context: Context,
): Promise<Experiment> {
  const { limits } = context;
  const { metrics, timeline } = specification;
  const zones = resolveZones(tables, specification);
  const exposures = await readExposures(tables.exposures, specification, zones.exposures, context);
  const { groups, entries, variants } = exposures;

  const aggregators = metrics.map((metric, m) => {
    assertWithinLimit(limits, 'unitSums', groups.length * m, 'metrics');
    const covariates = exposures.covariates.splice(0, listCovariates(metric).length);
    return new EventAggregator(metric, groups.length, covariates, timeline !== undefined);
  });
  const measureAccumulators = aggregators.flatMap(({ all }) => all);
  const scanned = await scanEvents(tables.events, specification, zones.events, exposures, measureAccumulators, context);
  const { asOf } = scanned.profile;
  const { crossoverCount, crossoverCounts, lateUnitCount, latestEntry } = excludeUnits(exposures, asOf);

  const rows = { groups, groupCount: variants.labels.length };
  const keys = { ...exposures.keys };
  if (specification.isStratifiedByEntry) keys.stratify = stratifyByEntry(entries, groups, specification.expectedSplit);
  const variables = aggregators.map((each) => each.getVariables(entries, asOf));
  const metricProfiles = metrics.map((metric, m) => ({
    ...aggregators[m].countExcludedEvents(groups),
    caps: metric.winsorize && winsorizeVariables(rows, variables[m], metric),
  }));
  const eligible = variables.map((each) => countEligibleUnits(groups, each));
  const dataset = { metrics, rows, variables, keys };
  const { overall, segments } = aggregateDataset(dataset, limits);
  const latest = Math.max(latestEntry, scanned.latest);
  const aggregates: ExperimentAggregates = {
    variants,
    overall: {
      ...overall,
      counts: overall.counts.map((count = 0, variant) => count + (crossoverCounts[variant] ?? 0)),
    },
    segments,
    eligible,
    cohorts: { column: specification.time, counts: countEntryCohorts(rows, entries, keys.stratify?.codes) },
    history: timeline && buildEventHistory(dataset, aggregators, { entries, asOf, latest }, timeline, context),
    profile: {
      unitCount: sumCounts(overall.counts),
      missing: exposures.missing,
      crossoverCount,
      metrics: metricProfiles,
      events: {
        ...scanned.profile,
        lateUnitCount,
        zoneMismatch: zones.localTable && { table: zones.localTable, ...scanned.zoneCounts },
      },
    },
  };
  return buildExperiment(specification, aggregates, context);
}
