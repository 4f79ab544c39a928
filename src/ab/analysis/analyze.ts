// Builds a readout from an aggregated experiment: comparisons, validity checks and verdicts.

import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import { getMemoryBudget } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import type { Warnings } from '../../core/warnings.ts';
import type { Label } from '../../table/types.ts';
import { createConclusion } from '../decision/conclusion.ts';
import { type Decision, decideVariant, getGuardrailStatus, selectBestDecision } from '../decision/decisions.ts';
import { evaluateLook } from '../decision/futility.ts';
import { type Experiment, type ExperimentMetric, sumCounts } from '../experiment.ts';
import { rankArms } from './best-arm.ts';
import { correctFamily } from './comparison.ts';
import type { MetricEstimator } from './estimator.ts';
import { analyzeSegments } from './heterogeneity.ts';
import { describeMetric } from './metric-description.ts';
import { analyzeTimeline } from './timeline.ts';
import { type BiasWarning, diagnoseBias } from './validity/bias-diagnostics.ts';
import { checkSplit, listCautions } from './validity/experiment-checks.ts';
import { type AnalysisSettings, VariantComparer } from './variant-comparer.ts';

/** Cost bounds for the slowest comparison (a quantile or a Beta posterior), and for each stratum of a mean. */
const [STEPS_PER_COMPARISON, STEPS_PER_STRATUM] = [200_000, 30_000];
/** Covers a comparison's result row, the moments of its arms and its serialised text. */
const BYTES_PER_COMPARISON = 4000;

function buildMetricDetails(metric: ExperimentMetric, estimator: MetricEstimator, stratify?: string) {
  const { type, estimates, quantile, horizon } = estimator;
  const { better, guardrail, per, aggregate, windowDays, nDropped, floor, cap } = metric;
  const { theta, varianceReduction } = estimates?.adjustment ?? {};
  return {
    description: describeMetric({ metric, estimator }, stratify),
    type,
    per,
    aggregate,
    window_days: windowDays,
    better: better ?? null,
    guardrail,
    quantile,
    horizon,
    floor,
    cap,
    theta,
    variance_reduction: varianceReduction,
    n_dropped: nDropped,
  };
}

/** The variants that the winner is not significantly better than, among those that no metric rules out. */
function findTiedVariants(
  best: Decision,
  decisions: readonly Decision[],
  comparer: VariantComparer,
  experiment: Experiment,
): Label[] {
  const { primary } = best;
  if (!primary || best.verdict !== 'ship') return [];
  const others = decisions.filter(
    (each) =>
      each !== best && each.primary?.effect && ['ship', 'inconclusive', 'direction_required'].includes(each.verdict),
  );
  const pairs = others.map((other) => [other, best].map(({ variant }) => comparer.labels.indexOf(variant)));
  const m = experiment.metrics.indexOf(primary.metric);
  const rule = comparer.getRule(comparer.n, false);
  const winnerComparisons = comparer.compareMetric(experiment.overall, m, primary.metric, rule, pairs);
  const isBeaten = (other: Decision, i: number) =>
    other.gain < best.gain && (winnerComparisons[i].row.p_value ?? 1) < rule.alpha;
  return others.filter((other, i) => !isBeaten(other, i)).map(({ variant }) => variant);
}

/** The overall comparisons, corrected and with their bias warnings. The primary metric is a separate family. */
function compareOverall({ overall }: Experiment, comparer: VariantComparer, { warnings, assumed }: Context) {
  const { alpha, correction } = comparer.settings;
  const compared = comparer.compare(overall);
  for (const family of Map.groupBy(compared, ({ metric }) => metric.primary).values())
    correctFamily(family, correction, alpha);
  if (compared.some(({ row }) => row.test === 'student_t')) {
    const rationale =
      "The split is uneven, so the small variant's variance is assumed to be at least the pooled variance. Send `skewness`, or rows, for a test with more power.";
    assumed.add('skewness', 'unknown', rationale);
  }
  return compared.map((each, i) => {
    // Attrition is tested on pooled arms, since units in strata that lack a variant are not excluded by the metric.
    const { metric, estimator } = each;
    const arms = overall.strata
      ? comparer.getPooledEstimator(overall, Math.floor(i / comparer.pairs.length)).arms
      : estimator.arms;
    const biasWarnings = diagnoseBias(
      { ...each, estimator: { ...estimator, arms } },
      comparer.orderCounts(metric.eligible ?? overall.counts),
    );
    addBiasWarnings({ ...each, biasWarnings }, warnings);
    return { ...each, biasWarnings };
  });
}

export function analyzeExperiment(experiment: Experiment, settings: AnalysisSettings, context: Context) {
  const { metrics, overall, segments, history } = experiment;
  const comparer = new VariantComparer(experiment, settings, context);
  const { labels, pairs } = comparer;
  const comparisonCount =
    pairs.length * metrics.length * (1 + (segments?.parts.length ?? 0) + (history?.dates.length ?? 0));
  assertWithinLimit(context.limits, 'abResults', comparisonCount);
  getMemoryBudget()?.addValues(BYTES_PER_COMPARISON * comparisonCount);
  const steps = STEPS_PER_COMPARISON + STEPS_PER_STRATUM * (overall.strata?.length ?? 0);
  context.budget.spend(comparisonCount * steps, 'Ask for fewer metrics, segments, strata, dates or pairs.');

  const estimators = metrics.map((_, m) => comparer.getPooledEstimator(overall, m));
  for (const [m, metric] of metrics.entries()) warnIfOptionsIneffective(metric, estimators[m], context.warnings);
  const comparisons = compareOverall(experiment, comparer, context);
  const againstControl = comparisons.filter(({ pair }) => pair[0] === 0);
  const guardrails = againstControl.filter(({ metric }) => metric.guardrail !== undefined);
  const cautions = listCautions(
    experiment,
    againstControl.filter(({ metric }) => metric.primary),
    comparer,
    context,
  );
  const { flaw, flawDetails, srm, expected_split } = checkSplit(experiment, comparer, context);
  const byVariant = Map.groupBy(againstControl, ({ row }) => row.variant);
  const decisions = Array.from(byVariant, ([variant, variantComparisons]) =>
    decideVariant(variant, variantComparisons, flaw),
  );
  const best = selectBestDecision(decisions);
  const tiedVariants = findTiedVariants(best, decisions, comparer, experiment);
  const look = evaluateLook(best, decisions, comparer);
  const bySegment = analyzeSegments(experiment, comparer);
  const { fading, ...byDate } = analyzeTimeline(experiment, comparer);
  return {
    verdict: best.verdict,
    winner: best.verdict === 'ship' ? best.variant : null,
    passed: best.verdict === 'ship',
    conclusion: createConclusion(best, decisions, {
      tied_variants: tiedVariants,
      cautions,
      flaw: flawDetails,
      better: settings.better,
    }),
    decisions: decisions.map(({ variant, verdict, reason }) => ({ variant, verdict, reason })),
    results: comparisons.map(({ row }) => row),
    guardrails: guardrails.map((each) => {
      const { metric, variant } = each.row;
      return { metric, variant, margin: each.metric.guardrail ?? 0, status: getGuardrailStatus(each) };
    }),
    arms: rankArms(experiment, decisions, comparer),
    ...look,
    srm,
    ...bySegment,
    ...byDate,
    fading,
    metrics: Object.fromEntries(
      metrics.map((metric, m) => [metric.name, buildMetricDetails(metric, estimators[m], experiment.stratify)]),
    ),
    n: sumCounts(overall.counts),
    n_dropped: experiment.nDropped,
    left_out: experiment.exclusions,
    control: labels[0],
    primary: metrics.find((metric) => metric.primary)?.name,
    expected_split,
    stratify: experiment.stratify,
    as_of: experiment.asOf === undefined ? undefined : new Date(experiment.asOf).toISOString(),
  };
}

/** Warns if winsorisation made the metric constant, or its covariate could not be used. */
function warnIfOptionsIneffective(metric: ExperimentMetric, { estimates }: MetricEstimator, warnings: Warnings): void {
  if (!estimates) return;
  const name = quoteValue(metric.name);
  if (metric.cap !== undefined && estimates.arms.every(({ se }) => se === 0)) {
    warnings.add('cap_too_low', `Winsorising left ${name} constant. Cap it at a higher quantile.`);
  }
  if (metric.hasCovariate && !estimates.adjustment) {
    const message = `${name} is not adjusted: its covariate is constant, or a variant has none of it.`;
    warnings.add('covariate_unused', message);
  }
}

function addBiasWarnings({ biasWarnings }: { biasWarnings: BiasWarning[] }, warnings: Warnings): void {
  for (const { code, finding, hint } of biasWarnings) warnings.add(code, `${finding}. ${hint}`);
}
