// How one column differs between two samples.
import { registerBuffer } from '../../core/resources/arena.ts';
import type { CostBudget } from '../../core/resources/cost-budget.ts';
import type { Label } from '../../table/types.ts';
import { binByDeciles, computeDivergences } from './divergences.ts';
import { compareCategories, type DriftTestResult } from './tests/categorical.ts';
import { computeEcdfDistances, computeKsPValue } from './tests/kolmogorov-smirnov.ts';
import {
  findRepeatedValues,
  findTailRegions,
  hasEnoughRowsToTest,
  type Region,
  testRateRatios,
} from './tests/local-changes.ts';
import {
  type DistributionPair,
  mergeRoundedValues,
  sumBinCounts,
  toDistributions,
  type ValueCounts,
} from './value-counts.ts';

/** A change to one region of a column. `before` and `after` are the region's fractions of the rows. */
export interface LocalChange {
  rows: Region['rows'] | 'other_than';
  value: Label;
  before: number;
  after: number;
  /** For `other_than`: the PSI of the distribution within those rows. */
  psi?: number;
  pValue: number;
}

export interface Drift extends DriftTestResult {
  psi: number;
  jsDistance: number;
  /** For numbers only. */
  wasserstein?: number;
  /** The changes that reach the effect thresholds, out of `localTests` tested. */
  local: LocalChange[];
  localTests: number;
}

/** The minimum effect sizes that count as drift. */
export interface EffectThresholds {
  min_psi: number;
  min_ratio: number;
}

function runKsTest(valueCounts: ValueCounts, distributions: DistributionPair, budget: CostBudget) {
  const [{ gap }, [n, m]] = [computeEcdfDistances(valueCounts), distributions.map(({ size }) => size)];
  return {
    test: 'ks',
    statistic: gap / (n * m),
    pValue: computeKsPValue(gap, n, m, budget),
    ...computeDivergences(binByDeciles(distributions)),
  };
}

export function computeNumericDrift(exact: ValueCounts, thresholds: EffectThresholds, budget: CostBudget): Drift {
  const { wasserstein } = computeEcdfDistances(exact);
  const valueCounts = mergeRoundedValues(exact);
  const distributions = toDistributions(valueCounts);
  const [n, m] = distributions.map(({ size }) => size);
  const regions = [...findRepeatedValues(valueCounts, distributions), ...findTailRegions(distributions)];
  const local: LocalChange[] = [];
  // If one value (often zero) fills half the column, the deciles do not resolve the other rows.
  const mode = distributions[0].findValueIndex(Math.floor(n / 2));
  const hasMode = valueCounts.reference[mode] >= n / 2;
  if (hasMode) {
    const rest = {
      ...valueCounts,
      reference: registerBuffer(valueCounts.reference.with(mode, 0)),
      current: registerBuffer(valueCounts.current.with(mode, 0)),
    };
    const others = toDistributions(rest);
    regions.push(...findTailRegions(others));
    if (others.every(({ size }) => size > 0)) {
      const { psi, pValue } = runKsTest(rest, others, budget);
      const fractions = { before: others[0].size / n, after: others[1].size / m };
      if (psi >= thresholds.min_psi)
        local.push({ rows: 'other_than', value: valueCounts.values[mode], ...fractions, psi, pValue });
    }
  }
  local.push(...testRateRatios(regions, n, m, thresholds.min_ratio));
  return {
    ...runKsTest(valueCounts, distributions, budget),
    wasserstein,
    local,
    localTests: regions.length + +hasMode,
  };
}

export function computeCategoricalDrift(valueCounts: ValueCounts<Label[]>, { min_ratio }: EffectThresholds): Drift {
  const [n, m] = sumBinCounts(valueCounts);
  const regions = valueCounts.values
    .map(
      (value, i): Region => ({
        rows: 'equal_to',
        value,
        reference: valueCounts.reference[i],
        current: valueCounts.current[i],
      }),
    )
    .filter(({ reference, current }) => hasEnoughRowsToTest(reference + current, n, m));
  const local = testRateRatios(regions, n, m, min_ratio);
  return { ...compareCategories(valueCounts), ...computeDivergences(valueCounts), local, localTests: regions.length };
}
