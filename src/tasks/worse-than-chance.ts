// Finds a concordance or AUC whose whole interval is under chance, for the result's warnings and for reports.
import type { Warnings } from '../core/warnings.ts';

const CHANCE = 0.5;

const CHANCE_METRICS = [
  { prefix: 'roc_auc', hint: 'Check which class the scores belong to (`score_label`, `classes`).' },
  { prefix: 'c_index', hint: 'Check `score_order` and `event_value`.' },
  { prefix: 'gauc', hint: 'Check `score_order`.' },
];

export interface MetricEstimate {
  metric: string;
  model?: string | number;
  upper?: number | null;
}

export const listEstimates = (metrics: Record<string, { upper?: number | null }>): MetricEstimate[] =>
  Object.entries(metrics).map(([metric, { upper }]) => ({ metric, upper }));

export function describeWorseThanChance(estimates: readonly MetricEstimate[]): string | undefined {
  for (const { metric, model, upper } of estimates) {
    const hint = CHANCE_METRICS.find(({ prefix }) => metric.startsWith(prefix))?.hint;
    if (hint === undefined || !((upper ?? 1) < CHANCE)) continue;
    const subject = model === undefined ? `\`${metric}\`` : `\`${metric}\` for the model ${JSON.stringify(model)}`;
    return `The whole interval of ${subject} is under ${CHANCE}, the value of random scores. ${hint}`;
  }
  return undefined;
}

export function warnIfWorseThanChance(estimates: readonly MetricEstimate[], warnings: Warnings): void {
  const message = describeWorseThanChance(estimates);
  if (message) warnings.add('worse_than_chance', message);
}
