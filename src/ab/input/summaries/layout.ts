// Summaries can be summed only if they count disjoint units. This detects duplicates, running totals and total rows.
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError, createValidationError } from '../../../core/problem.ts';
import { createRange } from '../../../math/arrays.ts';
import { PairEncoder } from '../../../math/pair-encoder.ts';
import { bucketRows } from '../../../math/sort.ts';
import { isSequence, sortLevelsByTime } from './periods.ts';
import { groupRowsByCode, type SummaryKey, type SummarySources, type SummaryTable } from './table.ts';
import { assertNoTotalVariant, resolveTotalSegment, type SummaryTotals } from './totals.ts';

/** How the summaries relate to one another. */
export interface SummaryLayout {
  /** The rows that sum to the overall result. */
  overall: Int32Array;
  /** The rows that `segment` divides. */
  segmented: Int32Array;
  /** The counterparts of the `overall` rows at every date. */
  dated: Int32Array;
  segment?: SummaryKey;
  segmentsOverlap?: boolean;
  time?: SummaryKey;
  cumulative: boolean;
  /** The key of the pooled groups other than segments. */
  cohort?: SummaryKey;
}

function computeSummaryTotals(table: SummaryTable): SummaryTotals {
  const totals = { n: new Float64Array(table.n), total: new Float64Array(table.n), kind: new Int32Array(table.n) };
  for (let row = 0; row < table.n; row++) {
    const { n, successes, mean = 0, covariate_mean } = table.getNumbers(row);
    totals.n[row] = n;
    totals.total[row] = successes ?? n * mean;
    totals.kind[row] = successes !== undefined ? 1 : covariate_mean !== undefined ? 2 : 0;
  }
  return totals;
}

/** Groups `rows` by all of `keys`, preserving their order within each group. */
function groupRowsByKeys(rows: Int32Array, keys: readonly (Int32Array | undefined)[]): Int32Array[] {
  let [codes, size] = [new Int32Array(rows.length), 1];
  for (const key of keys.filter((each) => each !== undefined)) {
    const pairs = new PairEncoder();
    codes = codes.map((code, i) => pairs.encode(code, key[rows[i]]));
    size = pairs.size;
  }
  return groupRowsByCode(rows, codes, size);
}

const sortRowsByLevel = ({ codes, levels }: SummaryKey) => bucketRows(codes, levels.length).rows;

/** Whether every series could be running totals, and some series of at least `minLength` summaries increases. */
function canBeCumulative(series: readonly Int32Array[], { n, total, kind }: SummaryTotals, minLength: number): boolean {
  const isNonDecreasing = (rows: Int32Array, values: Float64Array) =>
    rows.every((row, i) => i === 0 || values[row] >= values[rows[i - 1]]);
  const grows = (rows: Int32Array, values: Float64Array) => values[rows[rows.length - 1]] > values[rows[0]];
  const isConsistent = (rows: Int32Array) =>
    isNonDecreasing(rows, n) && (isNonDecreasing(rows, total) || (kind[rows[0]] !== 1 && grows(rows, n)));
  // With equal sizes, a few increasing totals are likely by chance.
  const isEvidence = (rows: Int32Array) =>
    rows.length >= minLength && (grows(rows, n) || (rows.length > 3 && grows(rows, total)));
  return series.every(isConsistent) && series.some(isEvidence);
}

function createCumulativeError(along: string) {
  const detail = `The summaries only grow ${along}, so they may be cumulative, and adding them would count units repeatedly. Set \`cumulative\` to true if each includes the earlier ones, or false if each has its own units. For the phases of a ramp, set \`stratify\`.`;
  return createAmbiguityError('cumulative_required', detail, { parameter: 'cumulative' }, [true, false]);
}

/** The unread columns in which summaries of one group differ, those with the fewest values first. */
const findDistinguishingColumns = ({ unread }: SummaryTable, groups: readonly Int32Array[]) =>
  unread
    .filter(({ values }) => groups.some((rows) => rows.some((row) => !Object.is(values[row], values[rows[0]]))))
    .map((column) => ({ ...column, distinct: [...new Set(column.values)] }))
    .sort((a, b) => a.distinct.length - b.distinct.length);

/** `mayBeDated` says that one of `columns` may be a time, even if none holds dates. */
function createUnreadColumnError(columns: SummaryTable['unread'], mayBeDated: boolean, { cumulative }: SummarySources) {
  const [{ name: column }] = columns;
  const date = columns.find(({ isTime }) => isTime)?.name ?? (mayBeDated ? column : undefined);
  const finding = `Summaries of one variant differ in ${formatList(
    columns.map(({ name }) => name),
    3,
  )}, which is not read, so they may count the same units.`;
  const merge = 'If they count different units, set `merge` to true to sum them.';
  if (date === undefined) {
    const detail = `${finding} If it names metrics, set \`metric\` to it; if segments, \`by\`. ${merge}`;
    return createAmbiguityError('merge_required', detail, { parameter: 'merge', column }, [true]);
  }
  if (mayBeDated && cumulative !== undefined) {
    const choices = [...new Set([date, ...columns.map(({ name }) => name)])];
    const detail = `${finding} Set \`time\` to the column that dates them. If it names metrics, set \`metric\` to it; if segments, \`by\`.`;
    return createAmbiguityError('missing_parameter', detail, { parameter: 'time', column: date }, choices);
  }
  const detail = `${finding} If each ${quoteValue(date)} includes the earlier ones, set \`cumulative\` to true, with \`time\` as that column. ${merge}`;
  return createAmbiguityError('cumulative_required', detail, { parameter: 'cumulative', column: date }, [true, false]);
}

/** Rejects input in which every summary is duplicated exactly, as by a join or a repeated export. */
function assertNoDuplicates(series: readonly Int32Array[], { n, total }: SummaryTotals): void {
  const areDuplicates = (rows: Int32Array) =>
    rows.length > 1 && rows.every((row) => n[row] === n[rows[0]] && total[row] === total[rows[0]]);
  if (series.length < 2 || !series.every(areDuplicates)) return;
  const detail =
    'Every summary is sent more than once. Send each once, or set `merge` to true if they count different units.';
  throw createAmbiguityError('merge_required', detail, { parameter: 'merge' }, [true]);
}

function findLatestRows(
  series: readonly Int32Array[],
  { n, total }: SummaryTotals,
  time: SummaryKey | undefined,
  parameter: string,
) {
  return Int32Array.from(series, (rows) => {
    if (!time) return rows.reduce((a, b) => ((n[b] - n[a] || total[b] - total[a]) > 0 ? b : a));
    const last = rows[rows.length - 1];
    const decreasedRow = rows.find((row, i) => i > 0 && n[row] < n[rows[i - 1]]);
    if (decreasedRow === undefined && time.codes[last] === time.levels.length - 1) return last;
    const detail =
      decreasedRow === undefined
        ? `Summary ${last} is the latest of its variant, metric and segment, but others go on to ${quoteValue(time.levels.at(-1))}. End them all on one date.`
        : `Summary ${decreasedRow} has fewer units than on the date before, so the summaries are not cumulative. Set \`cumulative\` to false if each date has its own units.`;
    throw createValidationError('inconsistent_summaries', detail, { parameter, row: decreasedRow ?? last });
  });
}

export function resolveLayout(table: SummaryTable, sources: SummarySources, context: Context): SummaryLayout {
  const { assumed } = context;
  const { merge, cumulative = false, date_order: dateOrder } = sources;
  const totals = computeSummaryTotals(table);
  const all = createRange(0, table.n);
  const groupSeries = (rows: Int32Array, ...keys: (SummaryKey | undefined)[]) =>
    groupRowsByKeys(rows, [table.variant.codes, table.metric?.codes, totals.kind, ...keys.map((key) => key?.codes)]);
  let { segment } = table;
  let time = table.time && sortLevelsByTime(table.time, dateOrder);

  assertNoTotalVariant(table.variant, groupRowsByKeys(all, [table.metric?.codes]), totals, sources, table.parameter);
  const slots = groupSeries(all, segment, table.stratum, time);
  const repeats = slots.filter((rows) => rows.length > 1);
  const distinguishing = findDistinguishingColumns(table, repeats);
  const mayGrow = [repeats, repeats.map((rows) => rows.toReversed())].some((each) => canBeCumulative(each, totals, 3));
  if (distinguishing.length > 0 && !merge)
    throw createUnreadColumnError(distinguishing, !time && (mayGrow || sources.cumulative !== undefined), sources);
  if (!merge && !cumulative) assertNoDuplicates(slots, totals);
  // Strata are disjoint, so dates that are the strata are not running totals.
  const areStrata = table.stratum !== undefined && table.stratum.name === (time ?? segment)?.name;
  const isUnspecified = sources.cumulative === undefined && !merge && !areStrata;
  if (isUnspecified && mayGrow) throw createCumulativeError('from row to row');
  if (!time && segment && repeats.length === 0) {
    const [ordered, isTime] = [sortLevelsByTime(segment, dateOrder), isSequence(segment)];
    const grows = canBeCumulative(groupSeries(sortRowsByLevel(ordered)), totals, isTime ? 2 : 5);
    if (grows && isUnspecified) throw createCumulativeError(`with ${quoteValue(segment.name)}`);
    if (cumulative && (isTime || grows)) [time, segment] = [ordered, undefined];
  }
  const series = groupSeries(time ? sortRowsByLevel(time) : all, segment, table.stratum);
  if (time && isUnspecified && canBeCumulative(series, totals, 2))
    throw createCumulativeError(`with ${quoteValue(time.name)}`);
  if (time && isUnspecified)
    assumed.add('cumulative', false, 'The summaries do not only grow, so each date has its own units.');

  let includedRows = all;
  if (cumulative) {
    const latest = findLatestRows(series, totals, time, table.parameter);
    includedRows = time ? all.filter((row) => time.codes[row] === time.codes[latest[0]]) : latest;
  }
  const [firstDistinguishing] = distinguishing;
  const codeByValue = new Map(firstDistinguishing?.distinct.map((value, index) => [value, index]));
  const merged = firstDistinguishing && {
    kind: 'label' as const,
    name: firstDistinguishing.name,
    levels: firstDistinguishing.distinct,
    codes: all.map((row) => codeByValue.get(firstDistinguishing.values[row]) ?? 0),
  };
  const layout = {
    overall: includedRows,
    segmented: includedRows,
    dated: all,
    segment,
    time,
    cumulative,
    cohort: (!cumulative && time) || merged,
  };

  const total =
    segment && resolveTotalSegment(segment, groupSeries(includedRows), totals, sources, table.parameter, context);
  if (!segment || !total) return layout;
  const { codes, name } = segment;
  const filterRows = (rows: Int32Array, isTotal: boolean) =>
    rows.filter((row) => (codes[row] === total.level) === isTotal);
  // If the segments are the strata, the overall result comes from them, not from the total row.
  const isUsed = table.stratum?.name !== name;
  return {
    ...layout,
    overall: filterRows(includedRows, isUsed),
    segmented: filterRows(includedRows, false),
    dated: filterRows(all, isUsed),
    segmentsOverlap: !total.isSum,
  };
}
