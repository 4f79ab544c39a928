import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import { createConflictError } from '../../core/problem.ts';
import type { Correction } from '../../statistics/multiplicity/corrections.ts';
import { createDecisionRule, type DecisionRule } from '../../statistics/sequential/decision-rule.ts';
import type { Alternative } from '../../statistics/tests/alternative.ts';
import type { Label } from '../../table/types.ts';
import {
  type Arms,
  type Experiment,
  type ExperimentMetric,
  type Population,
  selectArms,
  sumCounts,
  type VariantCounts,
} from '../experiment.ts';
import type { GoalRequest } from '../specification/goals.ts';
import { getStoppingPlan, type SequentialPlan } from '../specification/interim-analysis.ts';
import { orderVariants } from '../variants.ts';
import { type Comparison, compareVariants } from './comparison.ts';
import { createEstimator, createStratifiedEstimator, type MetricEstimator } from './estimator.ts';
import { type ExpectedSplit, PlannedSplit } from './validity/planned-split.ts';

export interface AnalysisSettings {
  alpha: number;
  alternative: Alternative;
  correction: Correction;
  pairs: 'control' | 'all';
  /** Whether to use the standard tests (`ci: "standard"`). */
  standard: boolean;
  sequential?: SequentialPlan;
  control?: Label | boolean;
  better?: GoalRequest['better'];
  expectedSplit?: ExpectedSplit;
}

/** Compares the variants within any population of one experiment, with the control first. */
export class VariantComparer {
  readonly settings: AnalysisSettings;
  readonly split: PlannedSplit;
  readonly labels: Label[];
  /** Pairs of indices into `labels`: a control and a variant. */
  readonly pairs: number[][];
  /** The sample size of the current analysis. */
  readonly n: number;
  readonly #metrics: readonly ExperimentMetric[];
  /** The index of each of `labels` in the data. */
  readonly #dataIndices: number[];
  readonly #estimators = new WeakMap<Arms, MetricEstimator>();
  /** Cached, because group-sequential boundaries are expensive to compute. */
  readonly #rules = new Map<string, DecisionRule>();

  constructor({ variants, metrics, overall }: Experiment, settings: AnalysisSettings, context: Context) {
    this.settings = settings;
    this.split = new PlannedSplit(settings.expectedSplit, overall.strata !== undefined, context);
    const all = this.split.variants(variants.labels, overall.counts, overall.strata?.map(({ label }) => label) ?? []);
    const labels = orderVariants({ ...variants, labels: all }, settings.control, context);
    this.labels = labels;
    const controls = settings.pairs === 'all' ? [...labels.keys()] : [0];
    this.pairs = controls.flatMap((c) => [...labels.keys()].slice(c + 1).map((v) => [c, v]));
    this.#metrics = metrics;
    this.n = this.countAnalyzedUnits(overall);
    this.#dataIndices = labels.map((label) => variants.labels.indexOf(label));
  }

  orderCounts(counts: VariantCounts): number[] {
    return this.#dataIndices.map((index) => counts[index] ?? 0);
  }

  /** The unit count over all variants, excluding units whose window on the primary metric is still open. */
  countAnalyzedUnits({ counts, metrics }: Population): number {
    const windowed = metrics[this.#metrics.findIndex(({ primary, windowDays }) => primary && windowDays)];
    return Math.max(1, sumCounts(windowed ? windowed.arms.map((arm) => arm?.n) : counts));
  }

  /** The decision rule at `n` units. Only the primary may be one-sided: other metrics must be able to show harm. */
  getRule(n: number, isPrimary: boolean, sequential = this.settings.sequential): DecisionRule {
    const { alpha, alternative } = this.settings;
    const key = `${n} ${isPrimary}`;
    const rule =
      this.#rules.get(key) ??
      createDecisionRule(alpha, isPrimary ? alternative : 'two-sided', sequential && getStoppingPlan(sequential, n));
    this.#rules.set(key, rule);
    return rule;
  }

  /** The estimator of a population's `m`th metric, ignoring strata. */
  getPooledEstimator(population: Population, m: number): MetricEstimator {
    const arms = population.metrics[m];
    const estimator =
      this.#estimators.get(arms) ?? createEstimator(selectArms(arms, this.#dataIndices), this.settings.standard);
    this.#estimators.set(arms, estimator);
    return estimator;
  }

  /**
   * The post-stratified estimator, over the strata in which each of `variants` has at least two units, weighted by
   * stratum size. `unmatched` is the fraction of those variants' units in the other strata.
   */
  createStratified(
    population: Population,
    m: number,
    variants: readonly number[],
  ): { estimator: MetricEstimator; unmatched: number } {
    const strata = (population.strata ?? []).map((stratum) => {
      const arms: Arms = selectArms(stratum.population.metrics[m], this.#dataIndices);
      if (arms.type !== 'quantile')
        return { arms, sizes: Array.from<{ n: number } | undefined, number>(arms.arms, (arm) => arm?.n ?? 0) };
      throw createConflictError(
        'stratify',
        `\`stratify\` weights means, and ${quoteValue(this.#metrics[m].name)} is a quantile. Send it in a separate request.`,
      );
    });
    const usable = strata.filter(({ sizes }) => variants.every((variant) => sizes[variant] >= 2));
    const countUnits = (subset: typeof strata, chosen = variants) =>
      sumCounts(subset.flatMap(({ sizes }) => chosen.map((v) => sizes[v])));
    const totalUnits = countUnits(usable, [...this.labels.keys()]);
    const weighted = usable.map(({ arms, sizes }) => ({ arms, weight: sumCounts(sizes) / totalUnits }));
    const createEmptyEstimator = () =>
      createEstimator(
        selectArms(
          population.metrics[m],
          this.labels.map(() => -1),
        ),
      );
    const estimator =
      usable.length > 0 ? createStratifiedEstimator(weighted, this.settings.standard) : createEmptyEstimator();
    return { estimator, unmatched: 1 - countUnits(usable) / countUnits(strata) || 0 };
  }

  /** Compares each of `pairs` on `metric`, which is the population's `m`th. */
  compareMetric(
    population: Population,
    m: number,
    metric: ExperimentMetric,
    rule: DecisionRule,
    pairs = this.pairs,
  ): Comparison[] {
    const pooled = population.strata ? undefined : this.getPooledEstimator(population, m);
    return pairs.map((pair) => {
      const { estimator, unmatched } = pooled
        ? { estimator: pooled, unmatched: 0 }
        : this.createStratified(population, m, pair);
      return compareVariants(metric, estimator, this.labels, pair, rule, unmatched);
    });
  }

  /** Compares every pair on every metric. */
  compare(population: Population, getRule = (isPrimary: boolean) => this.getRule(this.n, isPrimary)): Comparison[] {
    const [primary, other] = [getRule(true), getRule(false)];
    return this.#metrics.flatMap((metric, m) =>
      this.compareMetric(population, m, metric, metric.primary ? primary : other),
    );
  }
}
