// Selects a request's metrics and validates their requirements.

import { findNearestName, truncateText } from '../core/messages.ts';
import { createValidationError, type Problem } from '../core/problem.ts';
import type { Warnings } from '../core/warnings.ts';
import { defaultOptions, type Metric, type MetricOptions } from '../metric-engine/metric.ts';
import type { Sample } from '../metric-engine/sample.ts';
import { findMetric, getTask, listMetricOptions, OPTION_NAMES, type TaskName, tasks } from './registry.ts';
import type { Task } from './task.ts';

/** Why the samples cannot be scored on a metric, if so. */
function findRequirementError({ name, needs = [] }: Metric, samples: readonly Sample[]): Problem | undefined {
  for (const [key, need] of Object.entries(getTask(samples[0].task).needs ?? {})) {
    const refusal = needs.includes(key) && samples.map((sample) => need.unmet(sample)).find(Boolean);
    if (refusal) return createValidationError(refusal[0], `\`${name}\` ${refusal[1]}`, { parameter: 'metrics' });
  }
}

/** Whether every sample has what a metric needs. */
export function isMetricApplicable({ needs = [] }: Metric, samples: readonly Sample[]): boolean {
  const known = getTask(samples[0].task).needs;
  return needs.every((need) => samples.every((sample) => !known?.[need].unmet(sample)));
}

function getMetric(task: Task, name: string, parameter = 'metrics'): Metric {
  const metric = findMetric(task, name);
  if (metric) return metric;
  const owner = tasks.find((other) => findMetric(other, name));
  const names = [...task.metrics.map((each) => each.name), ...(task.families ?? []).map(({ prefix }) => `${prefix}K`)];
  const suggestion = !owner && findNearestName(name, names);
  const cause = owner ? `is a metric of ${owner.name}, not of ${task.name}` : 'is not a metric';
  const hint = `${suggestion ? `Did you mean \`${suggestion}\`? ` : ''}Choose from: ${names.join(', ')}.`;
  throw createValidationError('unknown_metric', `\`${truncateText(name)}\` ${cause}. ${hint}`, { parameter });
}

export interface MetricChoice extends Partial<MetricOptions> {
  task: TaskName;
  metrics?: readonly string[];
  curves?: boolean;
  gates?: readonly { metric: string }[];
}

/** Whether an option was given for the sake of a metric that reads it. */
const isOptionForMetric = (choice: MetricChoice, name: keyof MetricOptions) =>
  choice[name] !== undefined && !(choice.curves && getTask(choice.task).curveOptions?.includes(name));

function resolveMetricOptions(task: Task, choice: MetricChoice): MetricOptions {
  const sent = OPTION_NAMES.filter((name) => choice[name] !== undefined);
  const parameter = sent.find((name) => !listMetricOptions(task.metrics).includes(name));
  if (parameter) {
    throw createValidationError('unused_parameter', `No metric of ${task.name} takes \`${parameter}\`. Omit it.`, {
      parameter,
    });
  }
  return { ...defaultOptions, ...Object.fromEntries(sent.map((name) => [name, choice[name]])) };
}

/** The requested metrics, or else the defaults that apply to every sample; then those that gates name. */
export function chooseMetrics(choice: MetricChoice, samples: readonly Sample[]) {
  const task = getTask(choice.task);
  const options = resolveMetricOptions(task, choice);
  const isDefault = (metric: Metric) =>
    isMetricApplicable(metric, samples) && samples.every((sample) => metric.isDefault?.(sample, options));
  const isImplied = (metric: Metric) =>
    metric.options?.some(
      (name) => isOptionForMetric(choice, name) || (choice[name] !== undefined && isMetricApplicable(metric, samples)),
    );
  const requested =
    choice.metrics?.map((name) => getMetric(task, name)) ??
    task.metrics.filter((metric) => isDefault(metric) || isImplied(metric));
  const gated = (choice.gates ?? []).map(({ metric }) => getMetric(task, metric, 'gates'));
  const metrics = [...new Map([...requested, ...gated].map((metric) => [metric.name, metric])).values()];
  // If no metric applies, the first metric's unmet requirement is reported.
  const unmet = (metrics.length > 0 ? metrics : task.metrics).find((metric) => !isMetricApplicable(metric, samples));
  if (unmet) throw findRequirementError(unmet, samples);
  task.resolveOptions?.({ metrics, options }, samples);
  return { metrics, options };
}

/** Warns of an option that no metric reads, such as `beta` beside `f1`. */
export function warnIfOptionUnused(choice: MetricChoice, metrics: readonly Metric[], warnings: Warnings): void {
  const unread = OPTION_NAMES.find(
    (name) => isOptionForMetric(choice, name) && !listMetricOptions(metrics).includes(name),
  );
  if (!unread) return;
  const readers = getTask(choice.task).metrics.filter(({ options }) => options?.includes(unread));
  const names = readers.map(({ name }) => `\`${name}\``).join(', ');
  warnings.add('option_unused', `\`${unread}\` changes none of these metrics. It is for ${names}.`);
}

/** The options that the metrics read, to echo in a result. */
export function pickUsedOptions(metrics: readonly Metric[], options: MetricOptions): Partial<MetricOptions> {
  const used = listMetricOptions(metrics).filter((name) => options[name] !== undefined);
  return Object.fromEntries(used.map((name) => [name, options[name]]));
}
