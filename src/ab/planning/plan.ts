// Given two of effect, size and power, finds the third.
import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import { createConflictError, createInvalidParameterError, createMissingParameterError } from '../../core/problem.ts';
import { toFiniteOrNull } from '../../core/reason.ts';
import { orientStatistic } from '../../statistics/sequential/decision-rule.ts';
import type { Table } from '../../table/types.ts';
import { type PlanDesign, type PlanDesignRequest, resolvePlanDesign } from './design.ts';
import { type OutcomeRequest, type PlannedMetric, resolvePlannedMetrics } from './metrics.ts';
import {
  computeGuardrailPower,
  computeNoHarmProbability,
  computePlanPower,
  computePrimaryPower,
  computeStoppingProbabilities,
  computeVariantSizes,
} from './power.ts';
import { MAX_VARIANT_UNITS, solveEffect, solveSize } from './solve.ts';

export interface PlanRequest extends PlanDesignRequest, OutcomeRequest {
  mde?: number;
  relative_mde?: number;
  n_per_variant?: number;
  n_total?: number;
  days?: number;
  daily_units?: number;
  power?: number;
}

/** The number of power evaluations in a plan, and a cost bound for one metric at one look. */
const [POWER_EVALUATIONS, STEPS_PER_LOOK] = [100, 100_000];

/** The absolute effect to detect, if one was given. */
function resolveEffect(
  { mde, relative_mde, alternative }: PlanRequest,
  { type, baseline, better, name }: PlannedMetric,
  { assumed }: Context,
): number | undefined {
  if (mde !== undefined && relative_mde !== undefined)
    throw createConflictError('relative_mde', 'Send `mde` or `relative_mde`, not both.');
  if (relative_mde !== undefined && !baseline)
    throw createMissingParameterError('baseline', '`relative_mde` needs a `baseline` that is not 0.');
  const parameter = mde === undefined ? 'relative_mde' : 'mde';
  const size = relative_mde === undefined ? mde : relative_mde * Math.abs(baseline ?? 0);
  if (size === undefined) return undefined;
  const effect = better === 'lower' ? -Math.abs(size) : size;
  if (effect !== size)
    assumed.add(
      parameter,
      -(mde ?? relative_mde ?? 0),
      `Lower values of ${quoteValue(name)} are better, so the effect is a decrease.`,
    );
  if (!better) {
    const rationale = `The direction of ${quoteValue(name)} is unknown, so the effect keeps its sign: ${effect < 0 ? 'a decrease' : 'an increase'}.`;
    assumed.add(parameter, mde ?? relative_mde ?? 0, rationale);
  }
  if (effect === 0 || !Number.isFinite(effect)) {
    throw createInvalidParameterError(
      parameter,
      `\`${parameter}\` gives an effect of ${effect}. Send the smallest effect that is worth detecting.`,
    );
  }
  if (orientStatistic(alternative, effect) < 0) {
    throw createConflictError(
      parameter,
      `\`alternative\` "${alternative}" cannot detect an effect of ${effect}. Change the sign of \`${parameter}\`, or \`alternative\`.`,
    );
  }
  const rate = (baseline ?? 0) + effect;
  if (type === 'mean' || (rate >= 0 && rate <= 1)) return effect;
  const scale = mde === undefined ? 'a fraction of `baseline`: 0.1 is 10%' : 'absolute: 0.01 is one percentage point';
  throw createInvalidParameterError(
    parameter,
    `\`${parameter}\` takes the rate to ${rate}, outside 0 to 1. It is ${scale}.`,
  );
}

/** The size of the smallest variant, if specified, and the parameter that specified it. */
function resolveSampleSize(request: PlanRequest, { ratios }: PlanDesign) {
  const [parameter, second] = (['n_per_variant', 'n_total', 'days'] as const).filter(
    (key) => request[key] !== undefined,
  );
  if (!parameter) return undefined;
  if (second) throw createConflictError(second, `\`${parameter}\` and \`${second}\` both give the size. Send one.`);
  const { n_per_variant, n_total, days = 0, daily_units } = request;
  if (parameter === 'days' && !daily_units)
    throw createMissingParameterError(
      'daily_units',
      '`days` needs `daily_units`: the new units a day over all variants.',
    );
  const total = n_total ?? days * (daily_units ?? 0);
  const n = n_per_variant ?? Math.floor((total * (1 + 1e-15)) / ratios.reduce((sum, ratio) => sum + ratio));
  if (n < 2)
    throw createInvalidParameterError(parameter, `\`${parameter}\` leaves a variant fewer than 2 units. Raise it.`);
  if (n * Math.max(...ratios) > MAX_VARIANT_UNITS)
    throw createInvalidParameterError(parameter, 'A variant may have 100 trillion units at most.');
  return { n, parameter };
}

function solveMissingQuantity(request: PlanRequest, design: PlanDesign, context: Context) {
  const { power = 0.8, alternative } = request;
  const [effect, size] = [resolveEffect(request, design.primary, context), resolveSampleSize(request, design)];
  if (request.power !== undefined && power <= 1 - design.confidence) {
    throw createInvalidParameterError(
      'power',
      `\`power\` is ${power}, which a test reaches with no effect at all. A typical value is 0.8.`,
    );
  }
  if (effect === undefined) {
    if (!size)
      throw createMissingParameterError(
        'mde',
        'Send `mde` or `relative_mde` to get the size, or a size or `days` to get the effect.',
      );
    const isDecrease = alternative === 'two-sided' ? design.primary.better === 'lower' : alternative === 'less';
    return { n: size.n, mde: solveEffect(design, isDecrease ? -1 : 1, size.n, power, size.parameter), power };
  }
  if (size && request.power !== undefined) {
    throw createConflictError(
      'power',
      `Effect, \`${size.parameter}\` and \`power\` are all given. Omit the one to solve for.`,
    );
  }
  const n = size?.n ?? solveSize(design, effect, power);
  return { n, mde: effect, power: computePlanPower(design, effect, n) };
}

/** Sizes from `n` / 10 to 2 * `n`, including `n`. */
const listCurveSizes = (n: number) => [
  ...new Set(Array.from({ length: 20 }, (_, i) => Math.max(2, Math.round((n * (i + 1)) / 10)))),
];

export async function planExperiment(table: Table, request: PlanRequest, context: Context) {
  const { daily_units, looks = 1 } = request;
  const { metrics, pastUnits } = await resolvePlannedMetrics(table, request, context);
  context.budget.spend(POWER_EVALUATIONS * STEPS_PER_LOOK * looks * metrics.length, 'Plan for fewer metrics or looks.');
  const design = resolvePlanDesign(request, metrics, context);
  const { primary, allocationFractions, test } = design;
  const { n, mde, power } = solveMissingQuantity(request, design, context);
  const describeTotal = (n_total: number) => ({ n_total, days: daily_units && Math.ceil(n_total / daily_units) });
  const describeSize = (units: number) => ({
    n_per_variant: units,
    ...describeTotal(computeVariantSizes(design, units).reduce((sum, each) => sum + each)),
  });
  const size = describeSize(n);
  const stoppingProbabilities = computeStoppingProbabilities(design, mde, n);
  const schedule = test.looks?.boundaries.map((boundary, i) => ({
    look: i + 1,
    ...describeTotal(Math.ceil(((i + 1) * size.n_total) / stoppingProbabilities.length)),
    boundary,
    prob_stop: stoppingProbabilities[i],
  }));
  const relative = request.relative_mde && Math.sign(mde) * Math.abs(request.relative_mde);
  const primaryMetricPower = computePrimaryPower(design, mde, n);
  return {
    ...size,
    n_control: computeVariantSizes(design, n)[0],
    power,
    prob_ship: primary.better ? primaryMetricPower * computeNoHarmProbability(design, n) : null,
    reason: primary.better ? undefined : ('unknown_direction' as const),
    mde,
    relative_mde: relative ?? toFiniteOrNull(mde / Math.abs(primary.baseline ?? 0)) ?? undefined,
    metrics:
      request.metrics &&
      metrics.map((metric) => {
        const { name, baseline, sd, guardrail } = metric;
        const probability = guardrail === undefined ? undefined : computeGuardrailPower(design, metric, n);
        return { metric: name, baseline, sd, guardrail, power: metric.primary ? primaryMetricPower : probability };
      }),
    schedule,
    expected_n_total:
      schedule &&
      Math.round(
        schedule.reduce((sum, { n_total, prob_stop }) => sum - prob_stop * (size.n_total - n_total), size.n_total),
      ),
    curve: listCurveSizes(n).map((units) => ({ ...describeSize(units), power: computePlanPower(design, mde, units) })),
    type: primary.type,
    baseline: primary.baseline,
    sd: primary.type === 'mean' ? primary.sd : undefined,
    n_past: pastUnits,
    n_variants: allocationFractions.length,
    allocation: allocationFractions,
    n_metrics: Math.max(request.n_metrics ?? 1, metrics.length - design.guardrails.length),
    confidence: design.confidence,
    looks: schedule?.length,
  };
}
