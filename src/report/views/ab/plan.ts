import {
  formatAmount,
  formatCountedNoun,
  formatLevel,
  formatPercentage,
  formatProbability,
  formatShortPercentage,
  formatSignedPercentage,
  MISSING_TEXT,
} from '../../../core/number-format.ts';
import type plan from '../../../operations/ab/ab-plan.ts';
import { createLinePlot } from '../../charts/line-plot.ts';
import type { FormattedResult, ReportView, ResultOf } from '../view.ts';
import { CORRECTION_LABELS, SEQUENTIAL_LABELS } from './readout-tables.ts';

type Plan = ResultOf<typeof plan>;

const hasGuardrails = ({ metrics }: Plan) => metrics?.some(({ guardrail }) => guardrail !== null) ?? false;

const getPowerLabel = (plan: Plan) => (hasGuardrails(plan) ? 'Chance of shipping' : 'Power');

function formatPlanDetail(plan: Plan): string {
  const { n_total, mde, relative_mde, power, looks, expected_n_total } = plan;
  const effect = `${formatAmount(mde)}${relative_mde === undefined ? '' : ` (${formatSignedPercentage(relative_mde)})`}`;
  const powerClause = hasGuardrails(plan)
    ? `a variant with an effect of ${effect} and no harm ships ${formatPercentage(power)} of the time`
    : `the test has ${formatPercentage(power)} power to detect an effect of ${effect}`;
  const earlyStoppingSentence =
    looks && expected_n_total
      ? ` With ${formatCountedNoun(looks, 'look')}, that effect shows after ${formatAmount(expected_n_total)} units on average.`
      : '';
  return `With ${formatAmount(n_total)} in all, ${powerClause}.${earlyStoppingSentence}`;
}

function formatPlanFields(plan: Plan): FormattedResult {
  const { metrics, schedule, curve, allocation, covariate_correlation, prob_ship } = plan;
  const formatSizes = ({ n_total, days }: { n_total: number; days?: number }) => ({
    'units in all': formatAmount(n_total),
    ...(days && { days }),
  });
  return {
    // A run saved in format 1 has no chance of shipping.
    findings: {
      'units in the control': formatAmount(plan.n_control),
      'chance of shipping': prob_ship === null ? 'unknown without `better`' : prob_ship && formatProbability(prob_ship),
      'past units': plan.n_past && formatAmount(plan.n_past),
    },
    tables: {
      metrics: metrics?.map(({ metric, baseline, sd, guardrail, power }) => ({
        metric,
        baseline: formatAmount(baseline),
        'standard deviation': formatAmount(sd),
        margin: guardrail === undefined ? MISSING_TEXT : formatLevel(guardrail),
        'chance of passing': formatProbability(power),
      })),
      schedule: schedule?.map((row) => ({
        look: row.look,
        ...formatSizes(row),
        'critical z': row.boundary.toFixed(3),
        'chance that the effect first shows': formatProbability(row.prob_stop),
      })),
      curve: curve.map((row) => ({
        'units for each variant': formatAmount(row.n_per_variant),
        ...formatSizes(row),
        [getPowerLabel(plan).toLowerCase()]: formatProbability(row.power),
      })),
    },
    settings: {
      baseline: plan.baseline === undefined ? undefined : formatAmount(plan.baseline),
      'standard deviation': plan.sd === undefined ? undefined : formatAmount(plan.sd),
      split: allocation.map((fraction) => formatShortPercentage(fraction)).join(', '),
      'correlation with the covariate': covariate_correlation || undefined,
      confidence: formatLevel(plan.confidence),
      test: plan.alternative,
      correction: CORRECTION_LABELS[plan.correction],
      looks: SEQUENTIAL_LABELS[String(plan.sequential)] ?? 'one',
    },
    formatParameterName: (parameter) => parameter.replace('mde', 'effect').replaceAll('_', ' '),
  };
}

export const abPlanView: ReportView<Plan> = {
  formatFields: formatPlanFields,
  verdict: (plan) => ({
    tone: 'plain',
    headline: `${formatCountedNoun(plan.n_per_variant, 'unit')} for each variant${plan.days ? `, about ${formatCountedNoun(plan.days, 'day')}` : ''}`,
    detail: formatPlanDetail(plan),
  }),
  buildSections(plan) {
    const { curve, power, n_per_variant, schedule } = plan;
    const chart = createLinePlot({
      title: `${getPowerLabel(plan)} by size`,
      x: { title: 'Units for each variant', kind: 'count', include: [0] },
      y: { title: getPowerLabel(plan), kind: 'percent', include: [0, 1] },
      guide: power,
      series: [
        { shape: 'line', points: curve.map((row) => ({ x: row.n_per_variant, value: row.power })) },
        { shape: 'dots', name: 'this plan', points: [{ x: n_per_variant, value: power, weight: 0.6 }] },
      ],
    });
    const boundaries =
      schedule &&
      createLinePlot({
        title: 'Boundary by look',
        x: { title: 'Units of all variants', kind: 'count', include: [0] },
        y: { title: 'Critical z', include: [0] },
        series: [{ shape: 'line', points: schedule.map((row) => ({ x: row.n_total, value: row.boundary })) }],
      });
    return [
      { title: 'Power curve', tables: ['curve'], charts: [chart] },
      {
        title: 'Looks',
        note: 'Stop at the first look that gives a verdict.',
        tables: ['schedule'],
        open: true,
        charts: boundaries ? [boundaries] : [],
      },
    ];
  },
};
