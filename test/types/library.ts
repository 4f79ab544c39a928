// Type tests of the library. `npm run check` compiles this file, and nothing runs it.
import { expectTypeOf } from 'vitest';
import {
  type AbAnalyzeRequest,
  abAnalyze,
  biasVariance,
  type CompareResult,
  compare,
  comparePlan,
  crossValidate,
  type IntervalMethod,
  learningCurve,
  type MetricEstimate,
  type MetricName,
  type MetricsRequest,
  type MetricsResult,
  metrics,
  type Reason,
  type TaskName,
  type WarningCode,
} from '../../src/index.ts';

const data = { y_true: [1, 2, 3], y_pred: new Float32Array([1, 2, 6]) };
const regression = { task: 'regression', data } as const;
const classification = { task: 'classification', data } as const;

// A request has only the parameters and metrics of its task.
await metrics({ ...classification, pos_label: 1, metrics: ['roc_auc'], gates: [{ metric: 'accuracy', min: 0.9 }] });
await metrics({ task: 'regression', ...data });
// @ts-expect-error: no such metric
await metrics({ task: 'classification', data, metrics: ['roc_acu'] });
// @ts-expect-error: a metric of another task
await metrics({ task: 'regression', data, metrics: ['roc_auc'] });
// @ts-expect-error: a metric of another task, after a valid one
await metrics({ ...regression, metrics: ['mae', 'roc_auc'] });
// @ts-expect-error: a parameter of another task
await metrics({ task: 'regression', data, pos_label: 1 });
// @ts-expect-error: a gate on no such metric
await metrics({ ...classification, gates: [{ metric: 'acuracy', min: 0.9 }] });
// @ts-expect-error: a gate on a metric of another task
await metrics({ ...classification, gates: [{ metric: 'mae', max: 1 }] });
// @ts-expect-error: no such bound
await metrics({ ...classification, gates: [{ metric: 'accuracy', minimum: 0.9 }] });
// @ts-expect-error: `fail` only sets a status code
await metrics({ ...regression, fail: true });
// @ts-expect-error: a family of another task
await metrics({ task: 'ranking', data, metrics: ['pass@3'] });
// @ts-expect-error: a family needs a number
await metrics({ task: 'ranking', data, metrics: ['ndcg@K'] });

// A result is keyed by the requested metrics and by those of the gates.
const gated = await metrics({ ...regression, metrics: ['mae'], gates: [{ metric: 'r2', min: 0 }] });
expectTypeOf<keyof typeof gated.metrics>().toEqualTypeOf<'mae' | 'r2'>();
expectTypeOf(gated.metrics.r2).toEqualTypeOf<MetricEstimate>();
expectTypeOf(gated).toExtend<MetricsResult>();
expectTypeOf(gated).toExtend<MetricsResult<'regression', 'mae'>>();
expectTypeOf(gated).toExtend<Record<string, unknown>>();
expectTypeOf(gated).not.toHaveProperty('confusion_matrix');
const ranked = await metrics({ task: 'ranking', data, metrics: ['ndcg@10', 'map'] });
expectTypeOf<keyof typeof ranked.metrics>().toEqualTypeOf<'ndcg@10' | 'map'>();
const sampled = await metrics({ task: 'scores', data, metrics: ['pass@3', 'pass^2'] });
expectTypeOf<keyof typeof sampled.metrics>().toEqualTypeOf<'pass@3' | 'pass^2'>();

// Without `metrics`, a default that depends on the data is optional.
const defaults = await metrics(regression);
expectTypeOf(defaults.metrics.mae).toEqualTypeOf<MetricEstimate>();
expectTypeOf(defaults.metrics.mape).toEqualTypeOf<MetricEstimate | undefined>();
// @ts-expect-error: no such metric
defaults.metrics.maee;
// @ts-expect-error: a metric of another task
defaults.metrics.roc_auc;
const gatedDefaults = await metrics({ ...classification, gates: [{ metric: 'f1', min: 0.8 }] });
expectTypeOf(gatedDefaults.metrics.f1).toEqualTypeOf<MetricEstimate>();
expectTypeOf(gatedDefaults.metrics.accuracy).toEqualTypeOf<MetricEstimate | undefined>();

// Requests, tasks and metric names may be variables.
declare const request: MetricsRequest;
declare const task: TaskName;
declare const anyNames: MetricName[];
declare const regressionNames: readonly MetricName<'regression'>[];
declare const strings: string[];
declare const k: number;
expectTypeOf(await metrics(request)).toExtend<MetricsResult>();
await metrics({ task, data, metrics: anyNames });
await metrics({ ...regression, metrics: anyNames });
await metrics({ ...regression, metrics: regressionNames });
await metrics({ task: 'ranking', data, metrics: [`ndcg@${k}`] });
await compare({ task, data, metrics: anyNames });
// @ts-expect-error: the metrics of another task
await metrics({ ...classification, metrics: regressionNames });
// @ts-expect-error: any string is too wide
await metrics({ ...regression, metrics: strings });
// @ts-expect-error: the named type checks the task's metrics too
({ ...regression, metrics: ['roc_auc'] }) satisfies MetricsRequest;

// Codes are closed.
expectTypeOf(defaults.metrics.mae.reason).toEqualTypeOf<Reason | null>();
expectTypeOf(defaults.metrics.mae.method).toEqualTypeOf<IntervalMethod>();
expectTypeOf(defaults.warnings[0].code).toEqualTypeOf<WarningCode>();
expectTypeOf<string>().not.toExtend<Reason | IntervalMethod | WarningCode>();

// The other operations that have a task.
const compared = await compare({ ...regression, id: 'id', models: ['a', { y_pred: 'b' }], primary: 'mae' });
expectTypeOf(compared).toEqualTypeOf<CompareResult<'regression'>>();
expectTypeOf(compared.comparisons[0].metric).toEqualTypeOf<MetricName<'regression'>>();
// @ts-expect-error: a metric of another task
await compare({ ...regression, primary: 'f1' });
// @ts-expect-error: a gate on no such metric
await compare({ ...classification, gates: [{ metric: 'acuracy', min: 0 }] });
// @ts-expect-error: a model's parameter of another task
await compare({ ...regression, models: [{ y_pred: 'a', threshold: 0.5 }] });
await crossValidate({ ...classification, features: ['x'], models: ['logistic'], metrics: ['f1'], pos_label: 1 });
// @ts-expect-error: a learner of another task
await crossValidate({ ...regression, features: ['x'], models: ['logistic'] });
// @ts-expect-error: a metric of another task
await learningCurve({ ...regression, features: ['x'], metrics: ['f1'] });
// @ts-expect-error: a parameter of another task
await biasVariance({ ...regression, predictions: ['a', 'b'], classes: [0, 1] });
await comparePlan({ mde: 0.1, sd_diff: 1 });
await comparePlan({ ...regression, mde: 0.1, models: ['a', 'b'] });
// @ts-expect-error: neither `sd_diff` nor a pilot
await comparePlan({ mde: 0.1 });
// @ts-expect-error: both `sd_diff` and a pilot
await comparePlan({ ...regression, mde: 0.1, sd_diff: 1 });

// An A/B request has exactly one input, and only its parameters.
const summaries = [{ variant: 'a', n: 100, successes: 10 }];
const orders = { where: { event: 'order' }, aggregate: 'any', window_days: 7 } as const;
declare const abRequest: AbAnalyzeRequest;
await abAnalyze(abRequest);
await abAnalyze({ data, metrics: ['converted'], unit: 'user' });
await abAnalyze({ summaries });
await abAnalyze({ data, input: 'summaries', successes: 'orders' });
await abAnalyze({ exposures: data, events: data, metrics: [orders], as_of: '2026-01-31' });
// @ts-expect-error: no input
await abAnalyze({});
// @ts-expect-error: rows without `metrics`
await abAnalyze({ data });
// @ts-expect-error: two inputs
await abAnalyze({ data, metrics: ['converted'], summaries });
// @ts-expect-error: `exposures` without `events`
await abAnalyze({ exposures: data, metrics: [orders] });
// @ts-expect-error: a parameter of events
await abAnalyze({ data, metrics: ['converted'], as_of: '2026-01-31' });
// @ts-expect-error: a metric option of events
await abAnalyze({ data, metrics: [{ column: 'converted', window_days: 7 }] });
// @ts-expect-error: a parameter of rows and events
await abAnalyze({ summaries, unit: 'user' });
