// Selects the metric that decides a comparison's verdict. It depends on the request, never on the results.
import type { Context } from '../core/context.ts';
import type { Sample } from '../metric-engine/sample.ts';
import { chooseMetrics, type MetricChoice } from '../tasks/metric-selection.ts';
import { findMetric, getTask } from '../tasks/registry.ts';

interface PrimaryChoice extends MetricChoice {
  primary?: string;
  models?: readonly (string | { threshold?: number })[];
}

/** The task's primary metrics. Only label metrics can distinguish thresholds. */
function listPrimaryCandidates({ task, models = [] }: PrimaryChoice): string[] {
  const comparesThresholds = models.some((model) => typeof model === 'object' && model.threshold !== undefined);
  const definition = getTask(task);
  return definition.primary.filter(
    (name) => !comparesThresholds || findMetric(definition, name)?.needs?.includes('labels'),
  );
}

export function chooseMetricsWithPrimary(
  choice: PrimaryChoice,
  samples: readonly Sample[],
  { assumed, warnings }: Context,
) {
  const selectedNames = chooseMetrics(choice, samples).metrics.map(({ name }) => name);
  const primary =
    choice.primary ??
    choice.metrics?.[0] ??
    listPrimaryCandidates(choice).find((name) => selectedNames.includes(name)) ??
    selectedNames[0];
  if (choice.primary === undefined) {
    assumed.add(
      'primary',
      primary,
      choice.metrics ? 'It is the first of `metrics`.' : `It is the default for ${choice.task}.`,
    );
  }
  const biasWarning = getTask(choice.task).findMetricBias?.(primary, samples);
  if (biasWarning) warnings.add(biasWarning.code, biasWarning.message);
  return { primary, ...chooseMetrics({ ...choice, metrics: [...selectedNames, primary] }, samples) };
}
