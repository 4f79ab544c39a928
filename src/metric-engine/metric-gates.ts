// Gates on one model's metrics, overall and in its slices.

import type { Context } from '../core/context.ts';
import { createValidationError } from '../core/problem.ts';
import { evaluateGate, evaluateGates, type Gate, validateGates } from '../statistics/gates.ts';
import { estimateMetrics, type IntervalSettings, isBootstrapMethod, type MetricEstimate } from './estimate.ts';
import type { Metric, MetricOptions } from './metric.ts';
import type { Disparity } from './slices/disparities.ts';
import type { RowPartition } from './slices/partition.ts';
import type { View } from './view.ts';

type MetricGate = Gate & { metric: string; max_disparity?: number };

const hasValueBounds = ({ min, max, max_disparity }: MetricGate) =>
  min !== undefined || max !== undefined || max_disparity === undefined;

export function validateMetricGates(gates: readonly MetricGate[], fail: boolean, hasSlices: boolean): void {
  validateGates(
    gates.map((gate) => (hasValueBounds(gate) ? gate : { ...gate, max: gate.max_disparity })),
    fail,
  );
  const index = gates.findIndex(({ max_disparity }) => max_disparity !== undefined);
  if (index < 0 || hasSlices) return;
  const detail = '`max_disparity` bounds the gap between slices. Name the column of groups as `by`.';
  throw createValidationError('invalid_gate', detail, { parameter: `gates[${index}].max_disparity` });
}

interface MeasuredMetrics {
  view: View;
  metrics: readonly Metric[];
  options: MetricOptions;
  /** An estimate for each metric: overall, and for each slice. */
  overall: MetricEstimate[];
  slices?: (RowPartition & { estimates: MetricEstimate[] })[];
  disparities?: Disparity[];
}

/** Refuses a gate whose outcome no model could change. */
function assertGateInRange({ min, max, max_disparity }: MetricGate, { name, range }: Metric, parameter: string): void {
  const outside =
    [min, max].find((bound) => bound !== undefined && (bound < range[0] || bound > range[1])) ??
    [max_disparity].find((bound) => bound !== undefined && bound > range[1] - range[0]);
  if (outside === undefined) return;
  const percentHint =
    range[1] === 1 && outside > 1 && outside <= 100 ? ` For ${outside}%, write ${outside / 100}.` : '';
  const detail = `\`${name}\` lies from ${range[0]} to ${range[1]}, so a bound of ${outside} decides nothing.${percentHint}`;
  throw createValidationError('invalid_gate', detail, { parameter });
}

export function evaluateMetricGates(
  gates: readonly MetricGate[],
  measured: MeasuredMetrics,
  settings: IntervalSettings,
  context: Context,
) {
  const { view, metrics, options, overall, slices, disparities } = measured;
  const findMetricIndex = ({ metric }: MetricGate) => metrics.findIndex(({ name }) => name === metric);
  const toGateRow = ({ metric }: MetricGate, { value, lower, upper, reason }: MetricEstimate) => ({
    metric,
    value,
    lower,
    upper,
    reason,
  });
  for (const [i, gate] of gates.entries()) assertGateInRange(gate, metrics[findMetricIndex(gate)], `gates[${i}]`);

  function getSliceRows(gate: MetricGate, confidence: number) {
    if (!hasValueBounds(gate)) return [];
    const m = findMetricIndex(gate);
    const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = gate;
    return (slices ?? []).flatMap(({ name, rows, estimates: { [m]: found } }) => {
      if (gate.slices === 'all') return { slice: name, ...toGateRow(gate, found) };
      if (found.value === null || (found.value >= min && found.value <= max)) return [];
      // A bootstrap does not reach the tails of a corrected interval.
      const ci = settings.ci === 'none' || isBootstrapMethod(settings.ci) ? 'auto' : settings.ci;
      const [[wider]] = estimateMetrics(
        [{ view, rows }],
        [metrics[m]],
        options,
        { ...settings, ci, confidence },
        context,
      );
      return { slice: name, ...toGateRow(gate, wider) };
    });
  }
  const valueGates = evaluateGates(gates, {
    confidence: settings.confidence,
    overall: (gate) => (hasValueBounds(gate) ? [toGateRow(gate, overall[findMetricIndex(gate)])] : []),
    slices: slices && { count: slices.length, rows: getSliceRows },
  });
  const disparityGates = gates.flatMap((gate) => {
    const { max_disparity, on } = gate;
    if (max_disparity === undefined || !disparities) return [];
    const { metric, difference: value, lower, upper, reason } = disparities[findMetricIndex(gate)];
    const row = { metric, value, lower, upper, reason: upper === null ? reason : null };
    const judged = { ...row, ...evaluateGate({ max: max_disparity, on }, row), max: null, max_disparity };
    // A slice without a value could widen the gap, but cannot narrow one that already fails.
    const undefinedSlice = slices
      ?.map(({ estimates }) => estimates[findMetricIndex(gate)])
      .find(({ value }) => value === null);
    if (!undefinedSlice || judged.status === 'fail') return judged;
    return { ...judged, status: 'inconclusive' as const, reason: undefinedSlice.reason };
  });
  if (!valueGates.gates) return {};
  return {
    gates: [...valueGates.gates, ...disparityGates],
    passed: valueGates.passed && disparityGates.every(({ status }) => status === 'pass'),
  };
}
