import { findMetricInAnyTask, tasks } from '../../../tasks/registry.ts';
import type { Mark, MarkGroup } from '../../charts/forest-plot.ts';
import { groupRowsBy } from '../view.ts';

const TARGET_UNIT_METRICS = tasks.flatMap(({ inTargetUnits = [] }) => inTargetUnits);

function getAxisKey(metric: string): string {
  const { better, range } = findMetricInAnyTask(metric) ?? {};
  if (range?.[1] === 1) return `${better} share`;
  return TARGET_UNIT_METRICS.includes(metric) ? 'target' : metric;
}

/** Groups metrics that have the same unit and direction on one axis, which includes the perfect score. */
export const groupMarksByAxis = (marks: readonly Mark[]): MarkGroup[] =>
  groupRowsBy(marks, ({ name }) => getAxisKey(name)).map(([axisKey, marks]) => ({
    marks,
    guide: findMetricInAnyTask(axisKey)?.better === 'nearer_one' ? 1 : undefined,
    include: [axisKey === 'higher share' ? 1 : 0],
  }));
