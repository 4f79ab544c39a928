// The task interface. Each subdirectory default-exports one from its `task.ts`, and `npm run generate` lists them.
import type * as v from 'valibot';
import type { Code } from '../core/codes.ts';
import type { Context } from '../core/context.ts';
import type { Warning } from '../core/warnings.ts';
import type { SampleReader, SampleRows } from '../metric-engine/input/sample-reader.ts';
import type { Metric, MetricOptions } from '../metric-engine/metric.ts';
import type { PredictionChange } from '../metric-engine/prediction-changes.ts';
import type { Sample } from '../metric-engine/sample.ts';
import type { View } from '../metric-engine/view.ts';
import type { SamplingDesign } from '../statistics/resampling/sampling-design.ts';
import type { HeaderlessColumns } from '../table/source.ts';

type Entries = v.ObjectEntries;
export type ValuesOf<Declared extends Entries> = v.InferOutput<v.ObjectSchema<Declared, undefined>>;

/** One model's parameters. `prefix` precedes their names in errors, as in `models[1].`. */
export type ModelOf<Declared extends Entries> = ValuesOf<Declared> & { prefix: string };

/** Metrics with a whole number in their name, such as `ndcg@10`. */
export interface MetricFamily {
  /** The name up to the number. */
  prefix: string;
  /** The member for `k`. It is given its name afterwards. */
  at(k: number): Metric;
}

/** Something that a metric's `needs` may name. */
export interface Requirement<Kind extends Sample> {
  /** For the manual's tables. */
  wording?: string;
  /** An error code, and the rest of a sentence that begins with the metric's name. */
  unmet(sample: Kind): [code: Code<'invalid'>, hint: string] | undefined;
}

export const describeMissingInput = (what: string): [Code<'invalid'>, string] => [
  'missing_parameter',
  `needs ${what}.`,
];

export interface MetricSelection {
  metrics: readonly Metric[];
  options: MetricOptions;
}

/** What a task read. The functions describe a view of these rows, in the keys that the record declares. */
export interface Predictions<Kind extends Sample = Sample, Echo = object, Details = object, Curves = object> {
  rows: SampleRows;
  /** One for each model, with an entry for each of `rows`. */
  samples: Kind[];
  /** The threshold that made each model's labels, if one did. */
  thresholds?: (number | undefined)[];
  echo?(view: View<Kind>): Echo;
  details?(view: View<Kind>, chosen: MetricSelection): Details;
  curves?(view: View<Kind>, chosen: MetricSelection, maxPoints: number): Curves;
}

export interface Task<
  Name extends string = string,
  Kind extends Sample = Sample,
  Own extends Entries = Entries,
  Model extends Entries = Entries,
  Echo extends Entries = Entries,
  Details extends Entries = Entries,
  Curves extends Entries = Entries,
> {
  name: Name;
  /** All optional and without defaults, so that other tasks can refuse them. Tasks that share a name share its type. */
  parameters: Own;
  /** The same, for what each compared model has of its own. */
  modelParameters: Model;
  /** Those of `modelParameters` that hold predictions. A model that `/v1/compare` names by its column fills the first. */
  outputs: readonly (keyof Model & string)[];
  /** Columns that are found by their parameter's name. An output is not, once the request names any. */
  byName(request: ValuesOf<Own> & ValuesOf<Model>): readonly string[];
  /** For parameters that are tables: the names of their columns, where they come without any. */
  headerlessColumns?: Record<string, HeaderlessColumns>;
  /** Calls `source.read` once. */
  read(
    request: ValuesOf<Own>,
    models: readonly ModelOf<Model>[],
    source: SampleReader,
    context: Context,
  ): Promise<Predictions<Kind, ValuesOf<Echo>, ValuesOf<Details>, ValuesOf<Curves>>>;

  metrics: readonly Metric[];
  families?: readonly MetricFamily[];
  /** The verdict uses the first of these that is in the report. */
  primary: readonly string[];
  /** A warning if this metric favors some of these models regardless of their quality. */
  findMetricBias?(metric: string, samples: readonly Kind[]): Warning | undefined;
  /** The metrics that are in the target's own units, and so share an axis in a report. */
  inTargetUnits?: readonly string[];
  /** In the order in which to name them, when several are unmet. */
  needs?: Record<string, Requirement<Kind>>;
  /** Sets the defaults of the options that the selected metrics need, or rejects the selection. */
  resolveOptions?(chosen: MetricSelection, samples: readonly Kind[]): void;

  /** Keys of the result: of `/v1/metrics` and `/v1/compare`; of `/v1/metrics` alone; and under its `curves`. */
  echo: Echo;
  details: Details;
  curves: Curves;
  /** The options of metrics that its curves read too. */
  curveOptions?: readonly (keyof MetricOptions)[];
  changed(a: Kind, b: Kind, design: SamplingDesign): PredictionChange;
  /** What each row scores, for listing those on which two models differ. */
  itemScores?(sample: Kind): { values: Float64Array; better?: 'higher' | 'lower' | 'neither' } | undefined;
  /** Warns if the sample is too small for a reliable interval. */
  warnIfSmallSample?(view: View<Kind>, context: Context): void;
}

export const defineTask = <
  const Name extends string,
  Kind extends Sample,
  Own extends Entries,
  Model extends Entries,
  Echo extends Entries,
  Details extends Entries,
  Curves extends Entries,
>(
  task: Task<Name, Kind, Own, Model, Echo, Details, Curves>,
) => task;
