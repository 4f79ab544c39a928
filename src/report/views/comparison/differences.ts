// Charts of pairwise model differences, shared by several endpoints.

import type { Bound } from '../../../core/number-format.ts';
import { metricCatalog } from '../../../tasks/registry.ts';
import { createForestPlot, type Mark } from '../../charts/forest-plot.ts';
import { groupMarksByAxis } from '../metrics/metric-axes.ts';
import { groupByMetric, type Section } from '../view.ts';

interface Comparison {
  model: string | number;
  baseline: string | number;
  metric: string;
  diff: Bound;
  lower: Bound;
  upper: Bound;
  significant: boolean;
  verdict?: string;
  reason: string | null;
}

export const formatModelPair = ({ model, baseline }: Pick<Comparison, 'model' | 'baseline'>) =>
  `${model} − ${baseline}`;

export const TONE_NOTE = 'Green is significantly better and red significantly worse, going by the adjusted p-value.';

function getTone({ metric, diff, significant, verdict }: Comparison): Mark['tone'] {
  if (!significant) return 'muted';
  if (verdict) return verdict === 'better' ? 'good' : verdict === 'worse' ? 'bad' : undefined;
  const better = metricCatalog.find(({ name }) => name === metric)?.better;
  if (!diff || (better !== 'higher' && better !== 'lower')) return undefined;
  return diff > 0 === (better === 'higher') ? 'good' : 'bad';
}

export function buildDifferenceSection<Row extends Comparison>(
  rows: readonly Row[],
  getLimits?: (row: Row) => Bound[],
): Section {
  const toMark = (row: Row, name: string): Mark => {
    const { diff: value, lower, upper, reason: remark } = row;
    return { name, value, lower, upper, remark, tone: getTone(row), limits: getLimits?.(row) };
  };
  // With one pair of models, all metrics share one chart.
  const isOnePair = new Set(rows.map(formatModelPair)).size === 1;
  const charts = isOnePair
    ? [
        createForestPlot(
          groupMarksByAxis(rows.map((row) => toMark(row, row.metric))).map(({ marks }) => ({ marks, guide: 0 })),
          { title: formatModelPair(rows[0]) },
        ),
      ]
    : groupByMetric(rows).map(([title, matching]) =>
        createForestPlot([{ marks: matching.map((row) => toMark(row, formatModelPair(row))), guide: 0 }], { title }),
      );
  return { title: 'Differences', note: TONE_NOTE, tables: ['comparisons'], charts };
}
