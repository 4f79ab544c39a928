// Extracts the values that history tracks. Results are matched by structure, since older releases saved some of them.
import { type Better, isMonotoneDirection } from '../../../statistics/multiplicity/multiple-comparisons.ts';
import type { RunEstimate } from '../../../statistics/tests/prediction-limit.ts';
import { findMetricInAnyTask } from '../../../tasks/registry.ts';

type Row = Record<string, unknown>;

export interface HistoryPoint extends Omit<RunEstimate, 'value'> {
  metric: string;
  slice: string | number | null;
  value: number | null;
  /** Absent where the direction is unknown. */
  better?: Better;
  /** Readouts of one A/B test share their units, so none is tested against the others. */
  sharesUnits?: boolean;
  /** The verdict of an A/B readout. */
  verdict?: string;
}

export interface SeriesFilter {
  metric?: string[];
  slice?: string[];
}

const MAX_SERIES_PER_RUN = 100;

interface SeriesExtractor {
  rows(result: Row): Row[];
  /** The key of the estimate. */
  value: string;
  /** The prefix of `lower` and `upper` in the keys of its bounds. */
  boundsPrefix?: string;
  /** The metric's name, followed by qualifiers that distinguish its series. */
  name(row: Row): unknown[];
  better?(row: Row, result: Row): Better | undefined;
  sharesUnits?: boolean;
}

const createTableGetter = (key: string) => (result: Row) => (Array.isArray(result[key]) ? (result[key] as Row[]) : []);
const createKeyedTableGetter = (key: string) => (result: Row) =>
  Object.entries(result[key] ?? {}).map(([metric, row]) => ({ ...(row as Row), metric }));
const createScalarExtractor = (value: string): SeriesExtractor => ({
  rows: (result) => [result],
  value,
  name: () => [value],
});
const getModelNameParts = (row: Row) => [
  row.metric ?? 'score',
  row.model,
  row.train_size && `train size ${row.train_size}`,
];
/** A result's `better` is null when the direction of its scores is unknown, and the catalog cannot supply one. */
const getDirection = (row: Row, result: Row) =>
  result.better === null ? undefined : ((result.better as Better) ?? findMetricInAnyTask(String(row.metric))?.better);

const scores = { value: 'value', name: (row: Row) => [row.metric], better: getDirection };
const differences = {
  value: 'diff',
  name: (row: Row) => [row.metric ?? 'score', `${row.model} - ${row.baseline}`],
  better: (row: Row, result: Row) =>
    isMonotoneDirection(getDirection(row, result)) ? getDirection(row, result) : undefined,
};
const effects = {
  sharesUnits: true,
  value: 'diff',
  boundsPrefix: 'diff_',
  name: (row: Row) => [row.metric, `${row.variant} - ${row.control}`],
};

const EXTRACTORS: SeriesExtractor[] = [
  { rows: createKeyedTableGetter('metrics'), ...scores },
  { rows: createTableGetter('models'), value: 'value', name: getModelNameParts, better: getDirection },
  { rows: createTableGetter('models'), value: 'mean', name: getModelNameParts, better: getDirection },
  { rows: createTableGetter('summary'), value: 'mean', name: getModelNameParts, better: getDirection },
  { rows: createTableGetter('ratings'), value: 'rating', name: (row) => ['rating', row.model] },
  { rows: createTableGetter('comparisons'), ...differences },
  { rows: createTableGetter('results'), ...effects },
  { rows: createTableGetter('results'), value: 'psi', name: (row) => ['psi', row.column] },
  ...['loss', 'bias', 'variance'].map(
    (value): SeriesExtractor => ({ rows: createTableGetter('results'), value, name: (row) => [value, row.model] }),
  ),
  { rows: (result) => [result], value: 'value', name: (row) => [row.statistic ?? 'value'] },
  ...['mismatch_rate', 'violation_rate'].map(
    (value): SeriesExtractor => ({ ...createScalarExtractor(value), better: () => 'lower' }),
  ),
  ...['estimate', 'n_per_variant'].map(createScalarExtractor),
];

const SLICE_EXTRACTORS: SeriesExtractor[] = [
  { rows: createTableGetter('slices'), ...scores },
  { rows: createTableGetter('slices'), ...differences },
  { rows: createTableGetter('segments'), ...effects },
];

/** If no extractor matches a result, each of its top-level numbers is tracked. */
function selectExtractors(result: Row): SeriesExtractor[] {
  const matching = EXTRACTORS.filter(({ rows, value }) => rows(result).some((row) => row[value] !== undefined));
  if (matching.length > 0) return matching;
  return Object.keys(result)
    .filter((key) => typeof result[key] === 'number')
    .map(createScalarExtractor);
}

const toNumberOrNull = (value: unknown) => (typeof value === 'number' ? value : null);

/** A query string's list is split at every comma, including those within a name. */
const normalizeCommaList = (text: string) => `,${text.replace(/\s*,\s*/g, ',')},`;

function createNameFilter(requestedNames: string[] | undefined): (...names: unknown[]) => boolean {
  if (!requestedNames || requestedNames.includes('*')) return () => true;
  const list = normalizeCommaList(requestedNames.join());
  return (...names) => names.some((name) => list.includes(normalizeCommaList(String(name))));
}

export function extractHistoryPoints(result: Row, filter: SeriesFilter): HistoryPoint[] {
  const [isMetric, isSlice] = [createNameFilter(filter.metric), createNameFilter(filter.slice)];
  const points: HistoryPoint[] = [];
  for (const extractor of filter.slice ? SLICE_EXTRACTORS : selectExtractors(result)) {
    const { value, boundsPrefix = '' } = extractor;
    for (const row of extractor.rows(result)) {
      const [base, ...qualifiers] = extractor.name(row).filter((part) => part !== undefined && part !== null);
      const metric = qualifiers.length === 0 ? `${base}` : `${base} (${qualifiers.join(', ')})`;
      const slice = (row.slice ?? row.segment ?? null) as HistoryPoint['slice'];
      if (row[value] === undefined || !isMetric(metric, base) || !isSlice(slice)) continue;
      points.push({
        metric,
        slice,
        // Folds of one row give some metrics a pooled score only.
        value: toNumberOrNull(row[value] ?? row.pooled),
        lower: toNumberOrNull(row[`${boundsPrefix}lower`]),
        upper: toNumberOrNull(row[`${boundsPrefix}upper`]),
        confidence: toNumberOrNull(result.confidence) ?? 0.95,
        weight: toNumberOrNull(row.n ?? result.n) || 1,
        better: extractor.better?.(row, result),
        sharesUnits: extractor.sharesUnits,
        verdict: extractor.sharesUnits ? (result.verdict as string | undefined) : undefined,
      });
      if (points.length === MAX_SERIES_PER_RUN) return points;
    }
  }
  return points;
}
