import { formatCountedNoun } from '../../core/number-format.ts';
import { createForestPlot } from '../../report/charts/forest-plot.ts';
import type { TaskView } from '../../report/views/view.ts';

export default {
  buildSections({ per_class = [] }) {
    const marks = per_class
      .toSorted((a, b) => (a.f1 ?? 0) - (b.f1 ?? 0))
      .map(({ class: label, f1, support }) => ({
        name: String(label),
        value: f1,
        parts: [f1],
        remark: formatCountedNoun(support, 'row'),
      }));
    const charts = marks.length > 0 ? [createForestPlot([{ marks, include: [0, 1] }])] : [];
    return [{ title: 'F1 of each label, worst first', tables: ['per_class'], charts }];
  },
} satisfies TaskView;
