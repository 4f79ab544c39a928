import { findMetricInAnyTask } from '../../../tasks/registry.ts';
import { createForestPlot } from '../../charts/forest-plot.ts';
import { GATE_TONES } from '../gates.ts';
import { groupRowsBy, type MetricsResult, type Section } from '../view.ts';

/** Metrics have different units, so only those bounded by 1 share an axis. */
export function buildDisparitySection({ disparities = [], gates = [] }: MetricsResult): Section {
  const marks = disparities.map(({ metric, highest, lowest, difference, lower, upper, reason }) => {
    const matching = gates.filter((gate) => gate.metric === metric && gate.max_disparity !== undefined);
    const decisiveGate = matching.find(({ status }) => status !== 'pass') ?? matching[0];
    return {
      metric,
      name: difference === null ? metric : `${metric}: ${highest} over ${lowest}`,
      value: difference,
      lower,
      upper,
      remark: reason,
      limits: matching.map((gate) => gate.max_disparity),
      tone: decisiveGate ? GATE_TONES[decisiveGate.status] : lower ? undefined : ('muted' as const),
    };
  });
  const scales = groupRowsBy(marks, ({ metric }) => (findMetricInAnyTask(metric)?.range[1] === 1 ? 'share' : metric));
  return {
    title: 'Gaps between slices',
    note: 'The highest slice less the lowest. An interval that reaches 0 may be chance alone.',
    tables: ['disparities'],
    charts: marks.length > 0 ? [createForestPlot(scales.map(([, marks]) => ({ marks, include: [0] })))] : [],
  };
}
