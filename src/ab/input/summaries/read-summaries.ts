import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { createConflictError, createMissingParameterError, createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { toLabel } from '../../../table/labels.ts';
import type { Table } from '../../../table/types.ts';
import { SufficientStatistics } from '../../aggregation/sufficient-statistics.ts';
import {
  type Experiment,
  type ExperimentAggregates,
  type History,
  type Population,
  type Subpopulation,
  sumCounts,
} from '../../experiment.ts';
import { resolveGoals, type SpecifiedGoal } from '../../specification/goals.ts';
import { toMetricRequest } from '../../specification/metric-request.ts';
import { type DesignRequest, resolveDesign, type SummariesSpecification } from '../../specification/specification.ts';
import { buildExperiment } from '../build-experiment.ts';
import { resolveLayout, type SummaryLayout } from './layout.ts';
import { toMoments } from './moments.ts';
import {
  groupRowsByLevel,
  readSummaryTable,
  type SummaryKey,
  type SummarySources,
  type SummaryTable,
} from './table.ts';

const STEPS_PER_SUMMARY = 3_000;

/** Pools rows, overall and by stratum, for the metrics at `levels`. */
type RowPooler = (rows: Int32Array, levels?: readonly number[]) => Population;

const stripCovariate = (shape: string) => shape.replace(/xw?$/, '');

/** Which moments each metric has. Its summaries may differ only in that some units lack the covariate. */
function resolveShapes({ n, metric, parameter, getNumbers }: SummaryTable): string[] {
  const shapes: string[] = [];
  for (let row = 0; row < n; row++) {
    const level = metric?.codes[row] ?? 0;
    const both = [toMoments(getNumbers(row), parameter, row).shape, shapes[level] ?? ''];
    const [shorter, longer] = both.sort((a, b) => a.length - b.length);
    shapes[level] = longer;
    if ([longer, stripCovariate(longer), ''].includes(shorter)) continue;
    const detail = `Summary ${row} has different moments from the earlier ones of its metric. Send the same for each variant.`;
    throw createValidationError('inconsistent_summaries', detail, { parameter, row });
  }
  return shapes;
}

/** The metrics that `metrics` lists and then the others, each with its level in the column of metrics. */
function resolveMetrics({ metric }: SummaryTable, request: DesignRequest & SummarySources, shapes: readonly string[]) {
  const { metrics: entries = [] } = request;
  // A single metric is named after its value column, if the request specified one.
  const names = metric?.levels.map(String) ?? [request.successes ?? request.mean ?? request.sum ?? 'value'];
  const isUnnamedRate = !metric && request.successes === undefined && shapes[0] === 'successes';
  const columns = isUnnamedRate ? ['successes'] : names;
  const specified = entries.map(toMetricRequest).map((entry, i): SpecifiedGoal & { level: number } => {
    const parameter = `metrics[${i}]`;
    const { column, name, better, guardrail, ...rest } = entry;
    const [option] = Object.keys(rest);
    if (option) {
      const detail = `\`${parameter}.${option}\` applies to rows. With summaries, a metric takes \`name\`, \`better\` and \`guardrail\`; put the rest in the query that makes them.`;
      throw createConflictError(`${parameter}.${option}`, detail);
    }
    const key = String(toLabel(column ?? name ?? ''));
    const level = !metric && entries.length === 1 ? 0 : names.indexOf(key);
    if (level >= 0)
      return { level, name: name ?? column ?? names[0], column: columns[level], better, guardrail, parameter };
    const detail = `\`${parameter}\` is ${quoteValue(key)}, but no summary has that \`metric\`. They have ${formatList(names)}.`;
    throw createValidationError('unknown_metric', detail, { parameter });
  });
  const others = Array.from(new Set(metric?.codes ?? [0]), (level) => ({
    level,
    name: names[level],
    column: columns[level],
  }));
  return [...specified, ...others.filter(({ level }) => !specified.some((each) => each.level === level))];
}

/** Pools `rows`, and returns the metrics in the order of `levels`. */
function poolSummaries(
  table: SummaryTable,
  rows: Int32Array,
  shapes: readonly string[],
  levels: readonly number[],
): Population {
  const statisticsByMetric = shapes.map((): SufficientStatistics[] => []);
  for (const row of rows) {
    const { moments } = toMoments(table.getNumbers(row), table.parameter, row);
    const [arms, variant] = [statisticsByMetric[table.metric?.codes[row] ?? 0], table.variant.codes[row]];
    arms[variant] ??= new SufficientStatistics();
    arms[variant].addSummary(moments);
  }
  // A metric may have excluded units, so the largest count is closest to the number assigned.
  const counts = table.variant.levels.map((_, variant) =>
    Math.max(...statisticsByMetric.map((arms) => arms[variant]?.n ?? 0)),
  );
  const getMetricType = (shape: string) =>
    shape === 'successes' ? 'proportion' : shape.includes('d') ? 'ratio' : 'mean';
  return {
    counts,
    metrics: levels.map((level) => ({ type: getMetricType(shapes[level]), arms: statisticsByMetric[level] })),
  };
}

/** For running totals, a date's population is its own rows. Otherwise it pools the rows up to that date. */
function buildSummaryHistory(
  rows: Int32Array,
  { time, cumulative }: SummaryLayout & { time: SummaryKey },
  poolRows: RowPooler,
  primary: number,
): History {
  const selectDateRange = (from: number, to: number) =>
    rows.filter((row) => time.codes[row] >= from && time.codes[row] <= to);
  const selectUpTo = (date: number) => selectDateRange(cumulative ? date : 0, date);
  const dates = time.levels.map((label, date) => ({ label, population: () => poolRows(selectUpTo(date)) })).reverse();
  const [middle, last] = [Math.floor(dates.length / 2) - 1, dates.length - 1];
  if (middle < 0 || primary < 0) return { dates, halves: [] };
  const [early, late] = [selectUpTo(middle), cumulative ? selectUpTo(last) : selectDateRange(middle + 1, last)].map(
    (subset) => poolRows(subset, [primary]),
  );
  return { dates, halves: [{ over: 'entry', early, late, nested: cumulative }] };
}

export async function readSummaries(
  source: Table,
  request: DesignRequest & SummarySources,
  parameter: string,
  context: Context,
): Promise<Experiment> {
  const { limits, budget } = context;
  assertWithinLimit(limits, 'abMetrics', request.metrics?.length ?? 0, 'metrics');
  const table = await readSummaryTable(source, request, parameter, context);
  const { variant, stratum } = table;
  assertWithinLimit(limits, 'abMetrics', table.metric?.levels.length ?? 1, parameter);
  assertWithinLimit(limits, 'variants', variant.levels.length, parameter);
  assertWithinLimit(limits, 'summaryDates', table.time?.levels.length ?? 0, 'time');
  budget.spend(5 * table.n * STEPS_PER_SUMMARY, 'Aggregate the summaries in the query that produces them.');
  const shapes = resolveShapes(table);
  const layout = resolveLayout(table, request, context);
  const { segment, cohort, time } = layout;
  const specified = resolveMetrics(table, request, shapes);
  const levels = specified.map(({ level }) => level);
  const goals = resolveGoals(specified, request, context.assumed);
  for (const [name, key] of Object.entries({ by: segment, stratify: stratum })) {
    assertWithinLimit(limits, 'slices', key?.levels.length ?? 0, name);
  }
  const groupCount =
    (segment?.levels.length ?? 1) * (stratum && stratum.name !== segment?.name ? stratum.levels.length : 1);
  assertWithinLimit(limits, 'abResults', (groupCount * variant.levels.length * levels.length) / 2);

  const partitionByKey = (
    key: SummaryKey,
    rows: Int32Array,
    populate: (rows: Int32Array) => Population,
  ): Subpopulation[] =>
    groupRowsByLevel(rows, key).flatMap((levelRows, level) =>
      levelRows.length === 0 ? [] : { label: key.levels[level], population: populate(levelRows) },
    );
  const poolRows: RowPooler = (rows, chosen = levels) => {
    const pool = (subset: Int32Array) => poolSummaries(table, subset, shapes, chosen);
    return { ...pool(rows), strata: stratum && partitionByKey(stratum, rows, pool) };
  };
  const overall = poolRows(layout.overall);
  if (request.timeline && !time)
    throw createMissingParameterError('time', '`timeline` needs `time`: the column that dates each summary.');
  const hasHistory = time && (request.timeline || layout.cumulative);
  if (hasHistory && !layout.cumulative)
    budget.spend(time.levels.length * table.n * STEPS_PER_SUMMARY, 'Send fewer dates.');
  const countByKey = (key: SummaryKey, rows: Int32Array) =>
    partitionByKey(key, rows, (levelRows) => poolSummaries(table, levelRows, shapes, [])).map(
      ({ population }) => population.counts,
    );
  const strata = stratum ? groupRowsByLevel(layout.overall, stratum) : [layout.overall];
  const specification: SummariesSpecification = {
    ...resolveDesign({ ...request, by: segment?.name, stratify: stratum?.name }),
    input: 'summaries',
    metrics: goals.map((goal, m) => ({ ...goal, hasCovariate: shapes[levels[m]].includes('x') })),
  };
  const aggregates: ExperimentAggregates = {
    variants: table.variants,
    overall,
    segments: segment && {
      parts: partitionByKey(segment, layout.segmented, poolRows),
      overlap: layout.segmentsOverlap,
    },
    cohorts: cohort && { column: cohort.name, counts: strata.map((rows) => countByKey(cohort, rows)) },
    history: hasHistory
      ? buildSummaryHistory(
          layout.dated,
          { ...layout, time },
          poolRows,
          levels[goals.findIndex(({ primary }) => primary)] ?? -1,
        )
      : undefined,
    profile: { unitCount: sumCounts(overall.counts), metrics: [] },
  };
  return buildExperiment(specification, aggregates, context);
}
