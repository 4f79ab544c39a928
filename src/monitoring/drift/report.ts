// The drift verdict for every column, with multiplicity correction.
import type { Context } from '../../core/context.ts';
import { toReportedValue } from '../../core/reason.ts';
import { runInArena } from '../../core/resources/arena.ts';
import type { CostBudget } from '../../core/resources/cost-budget.ts';
import { isZeroOrOne } from '../../math/vectors.ts';
import { adjustPValues, type Correction } from '../../statistics/multiplicity/corrections.ts';
import type { Label } from '../../table/types.ts';
import type { MissingRule } from '../read-datasets.ts';
import { computeCategoricalDrift, computeNumericDrift, type Drift, type EffectThresholds } from './column-drift.ts';
import type { DriftColumn } from './input/columns.ts';
import { sumBinCounts, type ValueCounts } from './value-counts.ts';

export interface DriftOptions extends EffectThresholds {
  missing: MissingRule;
  correction: Correction;
  confidence: number;
}

/** Local changes are a second test family with this fraction of alpha, so they add few false positives. */
const LOCAL_ALPHA = 0.1;

interface AspectResult {
  column: string;
  aspect: string;
  n: number;
  m: number;
  drift?: Drift;
  untestedReason?: 'no_values' | 'type_changed';
  /** For an untested column: whether it has changed completely. */
  hasChanged?: boolean;
}

/** Selects the numeric labels, which sort first and in ascending order. */
function selectNumbers({ values, reference, current }: ValueCounts<Label[]>): ValueCounts {
  const indices = [...values.keys()].filter((index) => typeof values[index] === 'number');
  return {
    values: Float64Array.from(indices, (index) => Number(values[index])),
    reference: Float64Array.from(indices, (index) => reference[index]),
    current: Float64Array.from(indices, (index) => current[index]),
  };
}

function compareValues(
  { column, rows: [a, b], typeChanged }: DriftColumn,
  { values, ...bins }: ValueCounts | ValueCounts<Label[]>,
  options: DriftOptions,
  budget: CostBudget,
): AspectResult {
  const [n, m] = sumBinCounts(bins);
  const found = { column, aspect: 'values', n, m };
  // A sparse column can be empty in one dataset by chance, so the test of its missing rate decides.
  if (n === 0 || m === 0) return { ...found, untestedReason: 'no_values', hasChanged: n === a || m === b };
  if (typeChanged) return { ...found, untestedReason: 'type_changed', hasChanged: true };
  // On two values the KS test would miss most changes.
  if (Array.isArray(values) || isZeroOrOne(values))
    return { ...found, drift: computeCategoricalDrift({ ...bins, values: [...values] }, options) };
  return { ...found, drift: computeNumericDrift({ ...bins, values }, options, budget) };
}

/** One result for a column's values, one for its numbers if it is mixed, and one for its missing rate. */
function analyzeColumn(compared: DriftColumn, options: DriftOptions, { budget }: Context): AspectResult[] {
  const { column, rows, hasQuantities, isId } = compared;
  const valueCounts = compared.countValues();
  const aspects = isId ? [] : [compareValues(compared, valueCounts, options, budget)];
  if (hasQuantities && Array.isArray(valueCounts.values)) {
    const numbers = selectNumbers({ ...valueCounts, values: valueCounts.values });
    const [n, m] = sumBinCounts(numbers);
    if (n > 0 && m > 0)
      aspects.push({ column, aspect: 'numbers', n, m, drift: computeNumericDrift(numbers, options, budget) });
  }
  const [reference, current] = sumBinCounts(valueCounts).map((count, datasetIndex) =>
    Float64Array.of(count, rows[datasetIndex] - count),
  );
  if (reference[1] + current[1] > 0) {
    const drift = computeCategoricalDrift({ values: ['present', 'missing'], reference, current }, options);
    aspects.push({ column, aspect: 'missing', n: rows[0], m: rows[1], drift });
  }
  return aspects;
}

export function buildDriftReport(columns: readonly DriftColumn[], options: DriftOptions, context: Context) {
  const found = columns.flatMap((column) => runInArena(() => analyzeColumn(column, options, context)));
  const alpha = 1 - options.confidence;
  const adjusted = adjustPValues(
    found.map(({ drift }) => drift?.pValue ?? null),
    options.correction,
  );
  const localTests = found.reduce((all, { drift }) => all + (drift?.localTests ?? 0), 0);
  const changes = found.map(({ column, drift }) => {
    const adjust = (pValue: number) => (pValue * localTests) / LOCAL_ALPHA;
    const significant = drift?.local.filter(({ pValue }) => adjust(pValue) < alpha).sort((x, y) => x.pValue - y.pValue);
    // A sentinel value is more informative than the tail that contains it.
    const mostSignificant = significant?.find(({ rows }) => rows === 'equal_to') ?? significant?.[0];
    if (!mostSignificant) return undefined;
    const { rows, value, before, after, psi, pValue } = mostSignificant;
    return { column, rows, value, reference_share: before, current_share: after, psi, p_adjusted: adjust(pValue) };
  });
  const results = found.map(({ column, aspect, n, m, drift, untestedReason, hasChanged = false }, i) => {
    const wasserstein = toReportedValue(untestedReason ?? drift?.wasserstein ?? 'categories');
    const hasShifted = drift ? (adjusted[i] ?? 1) < alpha && drift.psi >= options.min_psi : hasChanged;
    return {
      column,
      aspect,
      n_reference: n,
      n_current: m,
      test: drift?.test ?? 'none',
      statistic: drift?.statistic ?? null,
      p_value: drift?.pValue ?? null,
      p_adjusted: adjusted[i],
      psi: drift?.psi ?? null,
      js_distance: drift?.jsDistance ?? null,
      wasserstein: wasserstein.value,
      drifted: hasShifted || changes[i] !== undefined,
      reason: wasserstein.reason,
    };
  });
  const nDrifted = new Set(results.filter(({ drifted }) => drifted).map(({ column }) => column)).size;
  const rowCount = columns.reduce((all, { rows: [a, b], isId }) => all + (isId ? 0 : a + b), 0);
  const valueCount = found.reduce((all, { aspect, n, m }) => all + (aspect === 'values' ? n + m : 0), 0);
  const nDropped = options.missing === 'drop' ? rowCount - valueCount : 0;
  return {
    results,
    local_changes: changes.filter((change) => change !== undefined),
    n_drifted: nDrifted,
    n_dropped: nDropped,
    passed: nDrifted === 0 && found.some(({ aspect, drift }) => aspect === 'values' && drift),
  };
}
