// Written by `npm run generate`: the types of the library's functions, requests and results.

/** A typed array. */
export type NumericArray = ArrayBufferView & ArrayLike<number | bigint>;

/** Values, or the name of a column of `data`. */
export type Column = string | readonly unknown[] | NumericArray;

/** A list of records or an object of columns. */
export type Table = object;

/** A kind of prediction. */
export type TaskName =
  | 'agreement'
  | 'classification'
  | 'clustering'
  | 'forecast'
  | 'multilabel'
  | 'ranking'
  | 'regression'
  | 'scores'
  | 'survival';

/** The name of one of a task's metrics. */
export type MetricName<Task extends TaskName = TaskName> = {
  agreement: 'percent_agreement' | 'unanimity' | 'fleiss_kappa' | 'krippendorff_nominal' | 'krippendorff_ordinal' | 'krippendorff_interval';
  classification:
    | 'accuracy'
    | 'error_rate'
    | 'balanced_accuracy'
    | 'precision'
    | 'recall'
    | 'specificity'
    | 'false_positive_rate'
    | 'selection_rate'
    | 'npv'
    | 'f1'
    | 'fbeta'
    | 'jaccard'
    | 'precision_macro'
    | 'precision_micro'
    | 'precision_weighted'
    | 'recall_macro'
    | 'recall_micro'
    | 'recall_weighted'
    | 'f1_macro'
    | 'f1_micro'
    | 'f1_weighted'
    | 'mcc'
    | 'cohen_kappa'
    | 'cost'
    | 'kappa_linear'
    | 'kappa_quadratic'
    | 'roc_auc'
    | 'average_precision'
    | 'roc_auc_ovr'
    | 'roc_auc_ovo'
    | 'top_k_accuracy'
    | 'ks'
    | 'recall_at_fpr'
    | 'precision_at_recall'
    | 'log_loss'
    | 'brier'
    | 'ece'
    | 'calibration_slope'
    | 'calibration_intercept';
  clustering:
    | 'rand'
    | 'adjusted_rand'
    | 'pair_jaccard'
    | 'fowlkes_mallows'
    | 'mutual_info'
    | 'nmi'
    | 'ami'
    | 'homogeneity'
    | 'completeness'
    | 'v_measure'
    | 'silhouette'
    | 'davies_bouldin'
    | 'calinski_harabasz'
    | 'dunn';
  forecast:
    | 'mase'
    | 'rmsse'
    | 'wape'
    | 'rmse'
    | 'mse'
    | 'mae'
    | 'median_ae'
    | 'max_error'
    | 'mean_error'
    | 'mape'
    | 'smape'
    | 'rmsle'
    | 'r2'
    | 'explained_variance'
    | 'pinball'
    | 'interval_coverage'
    | 'winkler';
  multilabel:
    | 'f1_micro'
    | 'f1_macro'
    | 'f1_samples'
    | 'precision_micro'
    | 'precision_macro'
    | 'precision_samples'
    | 'recall_micro'
    | 'recall_macro'
    | 'recall_samples'
    | 'hamming_loss'
    | 'subset_accuracy'
    | 'roc_auc_macro'
    | 'average_precision_macro';
  ranking:
    | 'ndcg'
    | 'map'
    | 'mrr'
    | 'precision_at_k'
    | 'recall_at_k'
    | 'hit_rate'
    | 'map_cut'
    | 'ndcg_exponential'
    | 'r_precision'
    | 'bpref'
    | 'gauc'
    | `ndcg@${number}`
    | `map@${number}`
    | `mrr@${number}`
    | `precision@${number}`
    | `recall@${number}`
    | `hit_rate@${number}`
    | `map_cut@${number}`
    | `ndcg_exponential@${number}`;
  regression:
    | 'rmse'
    | 'mse'
    | 'mae'
    | 'median_ae'
    | 'max_error'
    | 'mean_error'
    | 'mape'
    | 'smape'
    | 'rmsle'
    | 'r2'
    | 'explained_variance'
    | 'pinball'
    | 'pearson'
    | 'spearman'
    | 'kendall';
  scores: 'mean' | 'corrected_mean' | `pass@${number}` | `pass^${number}`;
  survival: 'c_index' | 'c_index_uno';
}[Task];

/** A metric that a request without `metrics` gets whatever its data. */
export type DefaultMetricName<Task extends TaskName = TaskName> = {
  agreement: 'percent_agreement' | 'fleiss_kappa' | 'krippendorff_nominal';
  classification: never;
  clustering: never;
  forecast: 'wape';
  multilabel: never;
  ranking: 'ndcg' | 'map' | 'mrr';
  regression: 'rmse' | 'mse' | 'mae' | 'median_ae' | 'max_error' | 'mean_error' | 'r2';
  scores: 'mean';
  survival: 'c_index' | 'c_index_uno';
}[Task];

/** A list of type `MetricName[]` is allowed with any task, and is checked when the request runs. */
export type UncheckedMetricName<Metric> = MetricName extends Metric ? MetricName : never;

/** Why a statistic or its interval is null. */
export type Reason =
  | 'all_tied'
  | 'categories'
  | 'certain_and_wrong'
  | 'coincident_centroids'
  | 'constant_difference'
  | 'constant_input'
  | 'constant_scores'
  | 'constant_target'
  | 'degenerate_bootstrap'
  | 'extreme_value'
  | 'heavy_tail'
  | 'horizon_not_reached'
  | 'in_reference'
  | 'interval_not_requested'
  | 'missing_side'
  | 'never_beat_rated'
  | 'never_lost'
  | 'never_lost_to_rated'
  | 'never_won'
  | 'no_comparable_pairs'
  | 'no_data'
  | 'no_gold_scores'
  | 'no_held_out_rows'
  | 'no_matched_rows'
  | 'no_negatives'
  | 'no_positives'
  | 'no_predicted_negatives'
  | 'no_predicted_positives'
  | 'no_score'
  | 'no_spread_within_clusters'
  | 'no_training_rows'
  | 'no_training_scores'
  | 'no_values'
  | 'no_variation'
  | 'no_weight'
  | 'not_connected'
  | 'not_converged'
  | 'not_numbers'
  | 'not_positive'
  | 'not_requested'
  | 'nothing_relevant'
  | 'one_class'
  | 'one_cluster'
  | 'one_predicted_class'
  | 'one_sided'
  | 'only_singletons'
  | 'overflow'
  | 'repetitions_disagree'
  | 'segments_overlap'
  | 'separated_classes'
  | 'sequential'
  | 'shared_units'
  | 'single_row_tests'
  | 'single_split'
  | 'tied_differences'
  | 'too_few_folds'
  | 'too_few_groups'
  | 'too_few_rounds'
  | 'too_few_rows'
  | 'too_few_segments'
  | 'too_few_slices'
  | 'too_few_training_rows'
  | 'too_few_units'
  | 'too_few_values'
  | 'too_many_predictions'
  | 'trivial_partition'
  | 'type_changed'
  | 'unanimous_ranks'
  | 'unbounded_lift'
  | 'undefined_in_most_replicates'
  | 'undefined_loss'
  | 'unknown_direction'
  | 'value_at_most_minus_one'
  | 'zero_control_mean'
  | 'zero_denominator'
  | 'zero_target'
  | 'zero_variance';

/** How an interval was computed. */
export type IntervalMethod =
  | 'adjusted_t'
  | 'delong'
  | 'delta'
  | 'fisher_z'
  | 'folded_normal'
  | 'modified_wilson'
  | 'mover'
  | 'none'
  | 'order_statistics'
  | 'skewed_t'
  | 't'
  | 'transformed_t'
  | 'wilson'
  | 'percentile'
  | 'basic'
  | 'bca';

/** The stable identifier of a warning. */
export type WarningCode =
  | 'approximation_disagrees'
  | 'cap_too_low'
  | 'class_missing_from_split'
  | 'class_missing_from_training'
  | 'class_never_predicted'
  | 'class_never_true'
  | 'columns_only_in_current'
  | 'columns_only_in_follow_up'
  | 'columns_only_in_reference'
  | 'columns_only_in_source'
  | 'covariate_imbalance'
  | 'covariate_unused'
  | 'crossover'
  | 'degenerate_bootstrap'
  | 'dependent_folds'
  | 'feature_like_ids'
  | 'few_groups'
  | 'few_units'
  | 'fit_failed'
  | 'interval_disagrees'
  | 'not_saved'
  | 'not_stratified'
  | 'nothing_changed'
  | 'optimistic_b632'
  | 'option_unused'
  | 'pooled_rank_metric'
  | 'probabilities_clipped'
  | 'quantile_beyond_sample'
  | 'queries_not_in_run'
  | 'rare_class'
  | 'resubstitution'
  | 'sample_ratio_mismatch'
  | 'scores_unused'
  | 'segment_mismatch'
  | 'series_unscaled'
  | 'sets_share_groups'
  | 'small_strata'
  | 'tests_only_harm'
  | 'thin_strata'
  | 'too_few_resamples'
  | 'undefined_in_some_splits'
  | 'undefined_replicates'
  | 'unequal_cluster_counts'
  | 'uneven_loss'
  | 'unknown_direction'
  | 'unknown_label'
  | 'unmatched_ids'
  | 'weights_leave_gap'
  | 'worse_than_chance';

/** A caveat about a result that was computed nonetheless. */
export type Warning = {
  code: WarningCode;
  message: string;
};

/** A parameter that the request omitted, and the value inferred for it. */
export type Assumption = {
  parameter: string;
  value: unknown;
  why: string;
};

/** A metric's value and its interval. */
export type MetricEstimate = {
  value: number | null;
  lower: number | null;
  upper: number | null;
  method: IntervalMethod;
  reason: Reason | null;
  threshold?: number;
};

/** Estimates by name: of every `Present` metric, and of the `Possible` ones that the data allows. */
export type MetricEstimates<Present extends MetricName, Possible extends MetricName> = Record<Present, MetricEstimate> & Partial<Record<Possible, MetricEstimate>>;

/** The result of `metrics`, keyed by the requested metrics or else the task's defaults, and by those of the gates. */
export type RequestedMetricsResult<Task extends TaskName, Metric extends MetricName, Gated extends MetricName> = Task extends unknown
  ? [Metric] extends [never]
    ? MetricsResult<Task, DefaultMetricName<Task> | Gated>
    : MetricsResult<Task, Metric | Gated, never>
  : never;

export interface AbAnalyzeFunction {
  /** From rows, from exposures and events, or from warehouse summaries: the effect on each metric with its intervals, a check of the split, guardrails, and a verdict for each variant. */
  (
    request: AbAnalyzeRequest,
  ): Promise<AbAnalyzeResult>;
}

/** The parameters of `abAnalyze`. */
export type AbAnalyzeRequest = RowsAbAnalyzeRequest | SummariesAbAnalyzeRequest | SummaryTableAbAnalyzeRequest | EventsAbAnalyzeRequest | PreAggregatedEventsAbAnalyzeRequest;

/** The members that do not depend on the task or input. */
export type AbAnalyzeRequestBase = {
  /** The variant to compare with; by default the one with a known name, such as "control", "A" or 0. */
  control?: string | number | boolean | undefined;
  /** The metric that determines the verdict; by default the first of `metrics` that is not a guardrail. */
  primary?: string | undefined;
  /** The primary metric's direction of improvement, or that of each metric by name. */
  better?: 'higher' | 'lower' | Record<string, 'higher' | 'lower'> | undefined;
  /** Adds results for each value of this column. */
  by?: Column | undefined;
  /** The time column of the exposures and events, rows or summaries. */
  time?: string | undefined;
  /** Adds the cumulative result at each date, and a test for a decaying (novelty) effect. */
  timeline?: 'day' | 'week' | undefined;
  /** Estimate the effect within each value of this column, and weight it by its fraction of the units. The column of `time` stratifies by day of entry. */
  stratify?: Column | undefined;
  /** The test's name, for the title of a report. */
  name?: string | undefined;
  /** The planned weight of each variant, or with `stratify` those of each stratum; equal by default. */
  expected_split?: Record<string, number | Record<string, number>> | undefined;
  /**
   * Compare each variant with the control, or all pairs of variants.
   * @default "control"
   */
  pairs?: 'control' | 'all' | undefined;
  /**
   * `standard` uses only the conventional tests: Welch's test with the delta method, and the score test.
   * @default "auto"
   */
  ci?: 'auto' | 'standard' | undefined;
  /**
   * Test the primary for any difference, or only for a variant `greater` or `less` than the control.
   * @default "two-sided"
   */
  alternative?: 'two-sided' | 'greater' | 'less' | undefined;
  /**
   * The correction: over variants for the primary, and over variants and metrics for the others that are not guardrails.
   * @default "holm"
   */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * Keep p-values and intervals valid at planned looks, by a spending function; or with true, under continuous monitoring.
   * @default false
   */
  sequential?: boolean | 'obrien_fleming' | 'pocock' | undefined;
  /** For `sequential`: the units planned for all variants together. */
  planned_n?: number | undefined;
  /** With a spending function: the units of all variants at each earlier look. */
  looks?: ReadonlyArray<number> | NumericArray | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** A request for `abAnalyze` with rows. It requires `data`, `metrics`. */
export type RowsAbAnalyzeRequest = AbAnalyzeRequestBase & {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data: Table;
  /** The kind of input. By default, it is inferred from the tables sent. */
  input?: 'rows' | undefined;
  /** The variant of each row; by default the column "variant". */
  variant?: Column | undefined;
  /** Column names, or objects with options. */
  metrics: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** Makes it the ratio of two sums, such as clicks over views. With events, also the name of another metric. */
    denominator?: string | undefined;
    /** One or more columns from before the test, which reduce the variance (CUPED). */
    covariate?: string | ReadonlyArray<string> | undefined;
    /** Makes the covariate a ratio too. */
    covariate_denominator?: string | undefined;
    /** Compare this quantile instead of the mean. */
    quantile?: number | undefined;
    /** For retention: how long each unit was observed. */
    duration?: string | undefined;
    /** For retention: whether the duration ended in the event, such as churn. */
    event?: string | undefined;
    /** The value of `event` that marks the event; other values are censored. By default 1, if `event` has a known name. */
    event_value?: string | number | boolean | undefined;
    /** In place of `event`: a column that is 1 if the event has not happened, and 0 if it has. */
    censored?: string | undefined;
    /** For retention: the duration at which to compare the proportions retained. */
    horizon?: number | undefined;
    /** Cap values at this quantile of all variants, such as 0.99, or at a pair of them. */
    winsorize?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** Take the quantile of `winsorize` among the values that are not 0. */
    ignore_zeros?: boolean | undefined;
    /** With `unit`: a mean per `row`, or per `unit` after aggregating its rows. */
    per?: 'row' | 'unit' | undefined;
    /** How a unit's rows become one value; `sum` by default. */
    aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
    /** Reject missing values, drop them from this metric, or treat them as zero. */
    missing?: 'error' | 'drop' | 'zero' | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
  }>;
  /** The id of the randomised unit, when each has several rows. */
  unit?: Column | undefined;
  /** With `unit`, for every metric: a mean per row or per unit. */
  per?: 'row' | 'unit' | undefined;
  /** With `unit`, for every mean: how a unit's rows become one value. */
  aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
  /** Each row was randomised on its own, although a column of ids repeats. */
  independent_rows?: boolean | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count. */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** Sum summaries that might count the same units, or pool rows whose split differs by date. */
  merge?: boolean | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** Not allowed with this input. */
  exposures?: undefined;
  /** Not allowed with this input. */
  events?: undefined;
  /** Not allowed with this input. */
  summaries?: undefined;
  /** Not allowed with this input. */
  total_segment?: undefined;
  /** Not allowed with this input. */
  cumulative?: undefined;
  /** Not allowed with this input. */
  event_time?: undefined;
  /** Not allowed with this input. */
  as_of?: undefined;
  /** Not allowed with this input. */
  time_zone?: undefined;
  /** Not allowed with this input. */
  metric?: undefined;
  /** Not allowed with this input. */
  segment?: undefined;
  /** Not allowed with this input. */
  n?: undefined;
  /** Not allowed with this input. */
  sum?: undefined;
  /** Not allowed with this input. */
  sum_squares?: undefined;
  /** Not allowed with this input. */
  successes?: undefined;
  /** Not allowed with this input. */
  variance?: undefined;
  /** Not allowed with this input. */
  skewness?: undefined;
  /** Not allowed with this input. */
  mean?: undefined;
  /** Not allowed with this input. */
  sd?: undefined;
  /** Not allowed with this input. */
  denominator_mean?: undefined;
  /** Not allowed with this input. */
  denominator_sd?: undefined;
  /** Not allowed with this input. */
  covariate_mean?: undefined;
  /** Not allowed with this input. */
  covariate_sd?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_mean?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_sd?: undefined;
  /** Not allowed with this input. */
  cov_yd?: undefined;
  /** Not allowed with this input. */
  cov_yx?: undefined;
  /** Not allowed with this input. */
  cov_dx?: undefined;
  /** Not allowed with this input. */
  cov_yw?: undefined;
  /** Not allowed with this input. */
  cov_dw?: undefined;
  /** Not allowed with this input. */
  cov_xw?: undefined;
};

/** A request for `abAnalyze` with summaries. It requires `summaries`. */
export type SummariesAbAnalyzeRequest = AbAnalyzeRequestBase & {
  /** In place of rows: the size and moments of each variant and metric. */
  summaries: ReadonlyArray<{
    variant: string | number | boolean;
    /** The name of the metric, if there are several. */
    metric?: string | number | boolean | undefined;
    /** Adds results for each segment. */
    segment?: string | number | boolean | undefined;
    /** Its date. */
    time?: string | number | boolean | undefined;
    /** The number of units. */
    n: number;
    /** For a 0/1 metric: the units with a 1. */
    successes?: number | undefined;
    /** The mean of the value, y. */
    mean?: number | undefined;
    /** Its sample standard deviation (n - 1). */
    sd?: number | undefined;
    /** Its sample variance, in place of `sd`. */
    variance?: number | undefined;
    /** The sum of the value over units, in place of `mean`. */
    sum?: number | undefined;
    /** The sum of each unit's value squared, in place of `sd`. */
    sum_squares?: number | undefined;
    /** For a mean: its third standardised moment, which an uneven split needs. */
    skewness?: number | undefined;
    /** The mean of a ratio's denominator, d. */
    denominator_mean?: number | undefined;
    /** Its sample standard deviation. */
    denominator_sd?: number | undefined;
    /** The mean of the covariate, x. */
    covariate_mean?: number | undefined;
    /** Its sample standard deviation. */
    covariate_sd?: number | undefined;
    /** The mean of the covariate's denominator, w. */
    covariate_denominator_mean?: number | undefined;
    /** Its sample standard deviation. */
    covariate_denominator_sd?: number | undefined;
    /** The sample covariance of value and denominator. */
    cov_yd?: number | undefined;
    /** The sample covariance of value and covariate. */
    cov_yx?: number | undefined;
    /** The sample covariance of denominator and covariate. */
    cov_dx?: number | undefined;
    /** The sample covariance of value and the covariate's denominator. */
    cov_yw?: number | undefined;
    /** The sample covariance of the two denominators. */
    cov_dw?: number | undefined;
    /** The sample covariance of the covariate and its denominator. */
    cov_xw?: number | undefined;
  }>;
  /** The kind of input. By default, it is inferred from the tables sent. */
  input?: 'summaries' | undefined;
  /** Column names, or objects with options. */
  metrics?: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
  }> | undefined;
  /** Sum summaries that might count the same units, or pool rows whose split differs by date. */
  merge?: boolean | undefined;
  /** The segment of the summaries that includes the others, and so is the overall result. */
  total_segment?: string | number | boolean | undefined;
  /** Whether the summaries of each date include those before it. */
  cumulative?: boolean | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** Not allowed with this input. */
  exposures?: undefined;
  /** Not allowed with this input. */
  events?: undefined;
  /** Not allowed with this input. */
  unit?: undefined;
  /** Not allowed with this input. */
  per?: undefined;
  /** Not allowed with this input. */
  aggregate?: undefined;
  /** Not allowed with this input. */
  independent_rows?: undefined;
  /** Not allowed with this input. */
  count?: undefined;
  /** Not allowed with this input. */
  missing?: undefined;
  /** Not allowed with this input. */
  event_time?: undefined;
  /** Not allowed with this input. */
  as_of?: undefined;
  /** Not allowed with this input. */
  time_zone?: undefined;
  /** Not allowed with this input. */
  data?: undefined;
  /** Not allowed with this input. */
  variant?: undefined;
  /** Not allowed with this input. */
  metric?: undefined;
  /** Not allowed with this input. */
  segment?: undefined;
  /** Not allowed with this input. */
  n?: undefined;
  /** Not allowed with this input. */
  sum?: undefined;
  /** Not allowed with this input. */
  sum_squares?: undefined;
  /** Not allowed with this input. */
  successes?: undefined;
  /** Not allowed with this input. */
  variance?: undefined;
  /** Not allowed with this input. */
  skewness?: undefined;
  /** Not allowed with this input. */
  mean?: undefined;
  /** Not allowed with this input. */
  sd?: undefined;
  /** Not allowed with this input. */
  denominator_mean?: undefined;
  /** Not allowed with this input. */
  denominator_sd?: undefined;
  /** Not allowed with this input. */
  covariate_mean?: undefined;
  /** Not allowed with this input. */
  covariate_sd?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_mean?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_sd?: undefined;
  /** Not allowed with this input. */
  cov_yd?: undefined;
  /** Not allowed with this input. */
  cov_yx?: undefined;
  /** Not allowed with this input. */
  cov_dx?: undefined;
  /** Not allowed with this input. */
  cov_yw?: undefined;
  /** Not allowed with this input. */
  cov_dw?: undefined;
  /** Not allowed with this input. */
  cov_xw?: undefined;
};

/** A request for `abAnalyze` with summaries. It requires `data`, `input`. */
export type SummaryTableAbAnalyzeRequest = AbAnalyzeRequestBase & {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data: Table;
  /** The kind of input. By default, it is inferred from the tables sent. */
  input: 'summaries';
  /** The variant of each row; by default the column "variant". */
  variant?: Column | undefined;
  /** Column names, or objects with options. */
  metrics?: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
  }> | undefined;
  /** Sum summaries that might count the same units, or pool rows whose split differs by date. */
  merge?: boolean | undefined;
  /** The segment of the summaries that includes the others, and so is the overall result. */
  total_segment?: string | number | boolean | undefined;
  /** Whether the summaries of each date include those before it. */
  cumulative?: boolean | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** In a table of summaries, the column that holds `metric`. */
  metric?: string | undefined;
  /** In a table of summaries, the column that holds `segment`. */
  segment?: string | undefined;
  /** In a table of summaries, the column that holds `n`. */
  n?: string | undefined;
  /** In a table of summaries, the column that holds `sum`. */
  sum?: string | undefined;
  /** In a table of summaries, the column that holds `sum_squares`. */
  sum_squares?: string | undefined;
  /** In a table of summaries, the column that holds `successes`. */
  successes?: string | undefined;
  /** In a table of summaries, the column that holds `variance`. */
  variance?: string | undefined;
  /** In a table of summaries, the column that holds `skewness`. */
  skewness?: string | undefined;
  /** In a table of summaries, the column that holds `mean`. */
  mean?: string | undefined;
  /** In a table of summaries, the column that holds `sd`. */
  sd?: string | undefined;
  /** In a table of summaries, the column that holds `denominator_mean`. */
  denominator_mean?: string | undefined;
  /** In a table of summaries, the column that holds `denominator_sd`. */
  denominator_sd?: string | undefined;
  /** In a table of summaries, the column that holds `covariate_mean`. */
  covariate_mean?: string | undefined;
  /** In a table of summaries, the column that holds `covariate_sd`. */
  covariate_sd?: string | undefined;
  /** In a table of summaries, the column that holds `covariate_denominator_mean`. */
  covariate_denominator_mean?: string | undefined;
  /** In a table of summaries, the column that holds `covariate_denominator_sd`. */
  covariate_denominator_sd?: string | undefined;
  /** In a table of summaries, the column that holds `cov_yd`. */
  cov_yd?: string | undefined;
  /** In a table of summaries, the column that holds `cov_yx`. */
  cov_yx?: string | undefined;
  /** In a table of summaries, the column that holds `cov_dx`. */
  cov_dx?: string | undefined;
  /** In a table of summaries, the column that holds `cov_yw`. */
  cov_yw?: string | undefined;
  /** In a table of summaries, the column that holds `cov_dw`. */
  cov_dw?: string | undefined;
  /** In a table of summaries, the column that holds `cov_xw`. */
  cov_xw?: string | undefined;
  /** Not allowed with this input. */
  exposures?: undefined;
  /** Not allowed with this input. */
  events?: undefined;
  /** Not allowed with this input. */
  unit?: undefined;
  /** Not allowed with this input. */
  per?: undefined;
  /** Not allowed with this input. */
  aggregate?: undefined;
  /** Not allowed with this input. */
  independent_rows?: undefined;
  /** Not allowed with this input. */
  count?: undefined;
  /** Not allowed with this input. */
  missing?: undefined;
  /** Not allowed with this input. */
  event_time?: undefined;
  /** Not allowed with this input. */
  as_of?: undefined;
  /** Not allowed with this input. */
  time_zone?: undefined;
  /** Not allowed with this input. */
  summaries?: undefined;
};

/** A request for `abAnalyze` with events. It requires `exposures`, `events`, `metrics`. */
export type EventsAbAnalyzeRequest = AbAnalyzeRequestBase & {
  /** In place of `data`: each unit's variant and time of exposure. */
  exposures: Table;
  /** With `exposures`: the units' events and their times. */
  events: Table;
  /** The kind of input. By default, it is inferred from the tables sent. */
  input?: 'events' | undefined;
  /** The variant of each row; by default the column "variant". */
  variant?: Column | undefined;
  /** Column names, or objects with options. */
  metrics: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** Makes it the ratio of two sums, such as clicks over views. With events, also the name of another metric. */
    denominator?: string | undefined;
    /** One or more columns from before the test, which reduce the variance (CUPED). */
    covariate?: string | ReadonlyArray<string> | undefined;
    /** Compare this quantile instead of the mean. */
    quantile?: number | undefined;
    /** Cap values at this quantile of all variants, such as 0.99, or at a pair of them. */
    winsorize?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** Take the quantile of `winsorize` among the values that are not 0. */
    ignore_zeros?: boolean | undefined;
    /** With `unit`: a mean per `row`, or per `unit` after aggregating its rows. */
    per?: 'row' | 'unit' | undefined;
    /** How a unit's rows become one value; `sum` by default. */
    aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
    /** Reject missing values, drop them from this metric, or treat them as zero. */
    missing?: 'error' | 'drop' | 'zero' | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** With events: the value, or values, that a column must have. */
    where?: Record<string, string | number | boolean | ReadonlyArray<string | number | boolean> | NumericArray> | undefined;
    /** With events: the number of days after a unit's first exposure in which its events count. */
    window_days?: number | undefined;
    /** With events: adjust by the same metric over this many days before the exposure. */
    covariate_days?: number | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
  }>;
  /** The id of the randomised unit, when each has several rows. */
  unit?: Column | undefined;
  /** With `unit`, for every metric: a mean per row or per unit. */
  per?: 'row' | 'unit' | undefined;
  /** With `unit`, for every mean: how a unit's rows become one value. */
  aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
  /** The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count. */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The time column of `events`, if its name differs from `time`. */
  event_time?: string | undefined;
  /** The time up to which the events are complete; by default the end of their table. */
  as_of?: string | number | undefined;
  /** The zone of the exposures and events whose times have none, such as `America/New_York` or `+09:00`; by default UTC. */
  time_zone?: string | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** Not allowed with this input. */
  summaries?: undefined;
  /** Not allowed with this input. */
  independent_rows?: undefined;
  /** Not allowed with this input. */
  count?: undefined;
  /** Not allowed with this input. */
  merge?: undefined;
  /** Not allowed with this input. */
  total_segment?: undefined;
  /** Not allowed with this input. */
  cumulative?: undefined;
  /** Not allowed with this input. */
  metric?: undefined;
  /** Not allowed with this input. */
  segment?: undefined;
  /** Not allowed with this input. */
  n?: undefined;
  /** Not allowed with this input. */
  sum?: undefined;
  /** Not allowed with this input. */
  sum_squares?: undefined;
  /** Not allowed with this input. */
  successes?: undefined;
  /** Not allowed with this input. */
  variance?: undefined;
  /** Not allowed with this input. */
  skewness?: undefined;
  /** Not allowed with this input. */
  mean?: undefined;
  /** Not allowed with this input. */
  sd?: undefined;
  /** Not allowed with this input. */
  denominator_mean?: undefined;
  /** Not allowed with this input. */
  denominator_sd?: undefined;
  /** Not allowed with this input. */
  covariate_mean?: undefined;
  /** Not allowed with this input. */
  covariate_sd?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_mean?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_sd?: undefined;
  /** Not allowed with this input. */
  cov_yd?: undefined;
  /** Not allowed with this input. */
  cov_yx?: undefined;
  /** Not allowed with this input. */
  cov_dx?: undefined;
  /** Not allowed with this input. */
  cov_yw?: undefined;
  /** Not allowed with this input. */
  cov_dw?: undefined;
  /** Not allowed with this input. */
  cov_xw?: undefined;
  /** Not allowed with this input. */
  data?: undefined;
};

/** A request for `abAnalyze` with events. It requires `data`, `input`, `cells`. */
export type PreAggregatedEventsAbAnalyzeRequest = AbAnalyzeRequestBase & {
  /** Only with `cells`: the result of the SQL query. */
  data: Table;
  /** The kind of input. By default, it is inferred from the tables sent. */
  input: 'events';
  /** The variant of each row; by default the column "variant". */
  variant?: Column | undefined;
  /** Column names, or objects with options. */
  metrics?: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** Makes it the ratio of two sums, such as clicks over views. With events, also the name of another metric. */
    denominator?: string | undefined;
    /** One or more columns from before the test, which reduce the variance (CUPED). */
    covariate?: string | ReadonlyArray<string> | undefined;
    /** Compare this quantile instead of the mean. */
    quantile?: number | undefined;
    /** Cap values at this quantile of all variants, such as 0.99, or at a pair of them. */
    winsorize?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** Take the quantile of `winsorize` among the values that are not 0. */
    ignore_zeros?: boolean | undefined;
    /** With `unit`: a mean per `row`, or per `unit` after aggregating its rows. */
    per?: 'row' | 'unit' | undefined;
    /** How a unit's rows become one value; `sum` by default. */
    aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
    /** Reject missing values, drop them from this metric, or treat them as zero. */
    missing?: 'error' | 'drop' | 'zero' | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** With events: the value, or values, that a column must have. */
    where?: Record<string, string | number | boolean | ReadonlyArray<string | number | boolean> | NumericArray> | undefined;
    /** With events: the number of days after a unit's first exposure in which its events count. */
    window_days?: number | undefined;
    /** With events: adjust by the same metric over this many days before the exposure. */
    covariate_days?: number | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
  }> | undefined;
  /** The id of the randomised unit, when each has several rows. */
  unit?: Column | undefined;
  /** With `unit`, for every metric: a mean per row or per unit. */
  per?: 'row' | 'unit' | undefined;
  /** With `unit`, for every mean: how a unit's rows become one value. */
  aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
  /** The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count. */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The time column of `events`, if its name differs from `time`. */
  event_time?: string | undefined;
  /** The time up to which the events are complete; by default the end of their table. */
  as_of?: string | number | undefined;
  /** The zone of the exposures and events whose times have none, such as `America/New_York` or `+09:00`; by default UTC. */
  time_zone?: string | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells: boolean;
  /** Not allowed with this input. */
  summaries?: undefined;
  /** Not allowed with this input. */
  independent_rows?: undefined;
  /** Not allowed with this input. */
  count?: undefined;
  /** Not allowed with this input. */
  merge?: undefined;
  /** Not allowed with this input. */
  total_segment?: undefined;
  /** Not allowed with this input. */
  cumulative?: undefined;
  /** Not allowed with this input. */
  metric?: undefined;
  /** Not allowed with this input. */
  segment?: undefined;
  /** Not allowed with this input. */
  n?: undefined;
  /** Not allowed with this input. */
  sum?: undefined;
  /** Not allowed with this input. */
  sum_squares?: undefined;
  /** Not allowed with this input. */
  successes?: undefined;
  /** Not allowed with this input. */
  variance?: undefined;
  /** Not allowed with this input. */
  skewness?: undefined;
  /** Not allowed with this input. */
  mean?: undefined;
  /** Not allowed with this input. */
  sd?: undefined;
  /** Not allowed with this input. */
  denominator_mean?: undefined;
  /** Not allowed with this input. */
  denominator_sd?: undefined;
  /** Not allowed with this input. */
  covariate_mean?: undefined;
  /** Not allowed with this input. */
  covariate_sd?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_mean?: undefined;
  /** Not allowed with this input. */
  covariate_denominator_sd?: undefined;
  /** Not allowed with this input. */
  cov_yd?: undefined;
  /** Not allowed with this input. */
  cov_yx?: undefined;
  /** Not allowed with this input. */
  cov_dx?: undefined;
  /** Not allowed with this input. */
  cov_yw?: undefined;
  /** Not allowed with this input. */
  cov_dw?: undefined;
  /** Not allowed with this input. */
  cov_xw?: undefined;
  /** Not allowed with this input. */
  exposures?: undefined;
  /** Not allowed with this input. */
  events?: undefined;
};

/** The result of `abAnalyze`. */
export type AbAnalyzeResult = {
  name?: string;
  verdict: 'ship' | 'trade_off' | 'inconclusive' | 'do_not_ship' | 'invalid' | 'direction_required';
  /** The best variant to ship, or null when none should. */
  winner: string | number | null;
  summary: string;
  /** Whether the verdict is `ship`. */
  passed: boolean;
  /** The verdict as data, from which `summary` is formatted. */
  conclusion?: {
    /** The variant whose decision is the overall verdict. */
    variant: string | number;
    reason:
      | 'sample_ratio_mismatch'
      | 'split_differs'
      | 'primary_worse'
      | 'guardrail_breached'
      | 'no_primary'
      | 'primary_undefined'
      | 'primary_not_significant'
      | 'primary_in_doubt'
      | 'guardrail_not_cleared'
      | 'other_metric_worse'
      | 'primary_better'
      | 'unknown_direction';
    /** The metrics that determined the verdict. */
    metrics: Array<string>;
    /** Variants that do not differ significantly from the winner. */
    tied_variants: Array<string | number>;
    /** The findings of the warnings that affect the verdict. */
    cautions: Array<string>;
    /** For `invalid`: the column by which the split differs, or the variant furthest below its planned size. */
    flaw?: {
      column?: string;
      variant?: string | number;
      stratum?: string | number;
      n?: number;
      expected?: number;
      needs_split_by_stratum?: boolean;
    };
    /** For `direction_required`: the `better` to send, with null for each direction to add. */
    better?: Record<string, 'higher' | 'lower' | null>;
  };
  decisions: Array<{
    variant: string | number;
    verdict: 'ship' | 'trade_off' | 'inconclusive' | 'do_not_ship' | 'invalid' | 'direction_required';
    reason:
      | 'sample_ratio_mismatch'
      | 'split_differs'
      | 'primary_worse'
      | 'guardrail_breached'
      | 'no_primary'
      | 'primary_undefined'
      | 'primary_not_significant'
      | 'primary_in_doubt'
      | 'guardrail_not_cleared'
      | 'other_metric_worse'
      | 'primary_better'
      | 'unknown_direction';
  }>;
  results: Array<{
    metric: string;
    variant: string | number;
    control: string | number;
    per: 'row' | 'unit';
    n_control: number;
    n_variant: number;
    control_mean: number | null;
    variant_mean: number | null;
    diff: number | null;
    diff_lower: number | null;
    diff_upper: number | null;
    lift: number | null;
    lift_lower: number | null;
    lift_upper: number | null;
    test: string;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    prob_better: number | null;
    expected_loss: number | null;
    reason: Reason | null;
  }>;
  guardrails: Array<{
    metric: string;
    variant: string | number;
    margin: number;
    status: 'clear' | 'inconclusive' | 'breached';
  }>;
  arms?: Array<{
    variant: string | number;
    n: number;
    mean: number | null;
    prob_best: number | null;
    weight: number | null;
    reason: Reason | null;
  }>;
  /** With `sequential`: this look's critical z for the primary. */
  boundary?: number;
  /** The current sample size as a fraction of `planned_n`. */
  progress?: number;
  /** At an inconclusive early look: the probability of ending with a significant gain. */
  predictive_power?: number | null;
  /** Whether that probability is under 2.5%. */
  futile?: boolean | null;
  /** Why `predictive_power` and `futile` are null. */
  reason?: Reason | null;
  srm: {
    p_value: number;
    mismatch: boolean;
    counts: Array<{
      variant: string | number;
      n: number;
      expected: number;
    }>;
  };
  segments?: Array<{
    segment: string | number;
    metric: string;
    variant: string | number;
    control: string | number;
    per: 'row' | 'unit';
    n_control: number;
    n_variant: number;
    control_mean: number | null;
    variant_mean: number | null;
    diff: number | null;
    diff_lower: number | null;
    diff_upper: number | null;
    lift: number | null;
    lift_lower: number | null;
    lift_upper: number | null;
    test: string;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    prob_better: number | null;
    expected_loss: number | null;
    reason: Reason | null;
  }>;
  heterogeneity?: Array<{
    metric: string;
    variant: string | number;
    control: string | number;
    n_segments: number;
    p_value: number | null;
    lift_p_value: number | null;
    reason: Reason | null;
  }>;
  /** The cumulative result at the end of each date. */
  timeline?: Array<{
    time: string | number;
    metric: string;
    variant: string | number;
    control: string | number;
    n_control: number;
    n_variant: number;
    control_mean: number | null;
    variant_mean: number | null;
    diff: number | null;
    diff_lower: number | null;
    diff_upper: number | null;
    lift: number | null;
    lift_lower: number | null;
    lift_upper: number | null;
    p_value: number | null;
    reason: Reason | null;
  }>;
  /** A `pointwise` interval is valid for a date fixed in advance, not for one selected from the results. */
  timeline_intervals?: 'pointwise' | 'sequential';
  /** The primary's lift in two halves: of the time since exposure, and of the dates on which units entered. */
  fading?: Array<{
    metric: string;
    variant: string | number;
    control: string | number;
    over: 'exposure' | 'entry';
    lift_early: number | null;
    lift_late: number | null;
    p_value: number | null;
    fades: boolean;
    reason: Reason | null;
  }>;
  metrics: Record<string, {
    /** What was measured, in words. */
    description: string;
    type: 'proportion' | 'mean' | 'ratio' | 'quantile' | 'retention';
    per: 'row' | 'unit';
    aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max';
    window_days?: number;
    /** Null if the direction is unknown. */
    better: 'higher' | 'lower' | null;
    guardrail?: number;
    quantile?: number;
    horizon?: number;
    floor?: number;
    cap?: number;
    theta?: number | Array<number>;
    variance_reduction?: number;
    n_dropped: number;
  }>;
  n: number;
  n_dropped: number;
  left_out?: Array<{
    of: 'units' | 'exposures' | 'events';
    reason: 'after_as_of' | 'after_window' | 'before_exposure' | 'missing_values' | 'no_time' | 'not_exposed' | 'several_variants' | 'window_open';
    metric: string | null;
    n: number;
  }>;
  control: string | number;
  primary?: string;
  expected_split: Record<string, number>;
  stratify?: string;
  as_of?: string;
  input: 'rows' | 'summaries' | 'events';
  pairs: 'control' | 'all';
  ci: 'auto' | 'standard';
  confidence: number;
  alternative: 'two-sided' | 'greater' | 'less';
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  sequential: boolean | 'obrien_fleming' | 'pocock';
  planned_n?: number;
  looks?: Array<number>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface AbAssignFunction {
  /** Hashes each unit with the experiment's salt, as GrowthBook's SDKs do, so a unit gets the same variant every time. With `stratify`, it balances the given list exactly instead. */
  (
    request: AbAssignRequest,
  ): Promise<AbAssignResult>;
}

/** The parameters of `abAssign`. */
export type AbAssignRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** A string unique to the experiment. Different salts assign independently. */
  salt: string;
  /** The ids to assign. */
  units: Column;
  /** Names, or objects with a weight. */
  variants: ReadonlyArray<string | number | {
    name: string | number;
    /** Its fraction of the units; equal by default. */
    weight?: number | undefined;
  }> | NumericArray;
  /**
   * The fraction of units that enter the test. Raising it does not reassign any assigned unit.
   * @default 1
   */
  coverage?: number | undefined;
  /** Balance the variants within each value of this column. */
  stratify?: Column | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `abAssign`. */
export type AbAssignResult = {
  assignments: Array<{
    unit: string | number | boolean;
    /** Null for a unit that is outside the test. */
    variant: string | number | null;
    bucket: number;
  }>;
  variants: Array<{
    variant: string | number;
    start: number;
    end: number;
    n: number;
  }>;
  n_unassigned: number;
  salt: string;
  coverage: number;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface AbPlanFunction {
  /** Given two of effect, size and power, finds the third, for the test that `/v1/ab/analyze` will run. */
  (
    request: AbPlanRequest,
  ): Promise<AbPlanResult>;
}

/** The parameters of `abPlan`. */
export type AbPlanRequest = {
  /** A 0/1 metric, or any other; by default a mean if there is an `sd`. */
  type?: 'proportion' | 'mean' | undefined;
  /** The control's rate or mean. */
  baseline?: number | undefined;
  /** For a mean: the standard deviation of one unit's value. */
  sd?: number | undefined;
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** As in a readout, guardrails included: columns of past `data`, or each with its `baseline` and `sd`. */
  metrics?: ReadonlyArray<string | {
    /** The column of values. With summaries, the `metric` that they carry. */
    column?: string | undefined;
    /** Its name in the results; by default that of the column. */
    name?: string | undefined;
    /** Makes it the ratio of two sums, such as clicks over views. With events, also the name of another metric. */
    denominator?: string | undefined;
    /** One or more columns from before the test, which reduce the variance (CUPED). */
    covariate?: string | ReadonlyArray<string> | undefined;
    /** Makes the covariate a ratio too. */
    covariate_denominator?: string | undefined;
    /** Compare this quantile instead of the mean. */
    quantile?: number | undefined;
    /** For retention: how long each unit was observed. */
    duration?: string | undefined;
    /** For retention: whether the duration ended in the event, such as churn. */
    event?: string | undefined;
    /** The value of `event` that marks the event; other values are censored. By default 1, if `event` has a known name. */
    event_value?: string | number | boolean | undefined;
    /** In place of `event`: a column that is 1 if the event has not happened, and 0 if it has. */
    censored?: string | undefined;
    /** For retention: the duration at which to compare the proportions retained. */
    horizon?: number | undefined;
    /** Cap values at this quantile of all variants, such as 0.99, or at a pair of them. */
    winsorize?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** Take the quantile of `winsorize` among the values that are not 0. */
    ignore_zeros?: boolean | undefined;
    /** With `unit`: a mean per `row`, or per `unit` after aggregating its rows. */
    per?: 'row' | 'unit' | undefined;
    /** How a unit's rows become one value; `sum` by default. */
    aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
    /** Reject missing values, drop them from this metric, or treat them as zero. */
    missing?: 'error' | 'drop' | 'zero' | undefined;
    /** The direction of improvement. A known name, such as `revenue`, implies `higher`. */
    better?: 'higher' | 'lower' | undefined;
    /** With events: the value, or values, that a column must have. */
    where?: Record<string, string | number | boolean | ReadonlyArray<string | number | boolean> | NumericArray> | undefined;
    /** With events: the number of days after a unit's first exposure in which its events count. */
    window_days?: number | undefined;
    /** With events: adjust by the same metric over this many days before the exposure. */
    covariate_days?: number | undefined;
    /** The tolerated relative degradation, such as 0.02. Needs a direction. */
    guardrail?: number | undefined;
    /** A 0/1 metric, or any other; by default a mean if there is an `sd`. */
    type?: 'proportion' | 'mean' | undefined;
    /** The control's rate or mean. */
    baseline?: number | undefined;
    /** For a mean: the standard deviation of one unit's value. */
    sd?: number | undefined;
  }> | undefined;
  /** The metric that determines the verdict; by default the first of `metrics` that is not a guardrail. */
  primary?: string | undefined;
  /** The primary metric's direction of improvement, or that of each metric by name. */
  better?: 'higher' | 'lower' | Record<string, 'higher' | 'lower'> | undefined;
  /** The id of the randomised unit, when each has several rows. */
  unit?: Column | undefined;
  /** With `unit`, for every metric: a mean per row or per unit. */
  per?: 'row' | 'unit' | undefined;
  /** With `unit`, for every mean: how a unit's rows become one value. */
  aggregate?: 'sum' | 'any' | 'count' | 'mean' | 'max' | undefined;
  /** Each row was randomised on its own, although a column of ids repeats. */
  independent_rows?: boolean | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count. */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The smallest effect worth detecting, in the metric's own units. */
  mde?: number | undefined;
  /** The smallest effect worth detecting, as a fraction of `baseline`. */
  relative_mde?: number | undefined;
  /** The units in the smallest variant that is not the control. */
  n_per_variant?: number | undefined;
  /** In place of `n_per_variant`: the units of all variants. */
  n_total?: number | undefined;
  /** In place of `n_per_variant`: the number of days for which units enter at `daily_units`. */
  days?: number | undefined;
  /** The probability of detecting the effect, or with guardrails of shipping; 0.8 by default, unless it is solved for. */
  power?: number | undefined;
  /** Variants, the control included; 2 by default. */
  n_variants?: number | undefined;
  /** The variants' weights, the control's first; or one fraction for the units outside the control. */
  allocation?: ReadonlyArray<number> | NumericArray | Record<string, number> | undefined;
  /** The number of metrics that are not guardrails. Each adds a risk of a false positive, which lowers `prob_ship`. */
  n_metrics?: number | undefined;
  /**
   * The metric's correlation with its CUPED covariate.
   * @default 0
   */
  covariate_correlation?: number | undefined;
  /** New units a day over all variants, which gives `days`. */
  daily_units?: number | undefined;
  /**
   * Test the primary for any difference, or only for a variant `greater` or `less` than the control.
   * @default "two-sided"
   */
  alternative?: 'two-sided' | 'greater' | 'less' | undefined;
  /**
   * The correction: over variants for the primary, and over variants and metrics for the others that are not guardrails.
   * @default "holm"
   */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /** The level of the test; 0.95 by default. */
  confidence?: number | undefined;
  /** In place of `confidence`: the false-positive rate. */
  alpha?: number | undefined;
  /**
   * Keep p-values and intervals valid at planned looks, by a spending function; or with true, under continuous monitoring.
   * @default false
   */
  sequential?: boolean | 'obrien_fleming' | 'pocock' | undefined;
  /** With a spending function: the evenly spaced looks, the last included; 5 by default. */
  looks?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `abPlan`. */
export type AbPlanResult = {
  n_per_variant: number;
  n_total: number;
  power: number;
  days?: number;
  n_control: number;
  mde: number;
  relative_mde?: number;
  /** The probability of the verdict `ship`, if only the primary metric has an effect. */
  prob_ship: number | null;
  /** Why `prob_ship` is null. */
  reason?: Reason | null;
  metrics?: Array<{
    metric: string;
    baseline?: number;
    sd: number;
    guardrail?: number;
    power?: number;
  }>;
  schedule?: Array<{
    look: number;
    n_total: number;
    days?: number;
    boundary: number;
    prob_stop: number;
  }>;
  expected_n_total?: number;
  curve: Array<{
    n_per_variant: number;
    n_total: number;
    power: number;
    days?: number;
  }>;
  type: 'proportion' | 'mean';
  baseline?: number;
  sd?: number;
  n_past?: number;
  n_variants: number;
  allocation: Array<number>;
  n_metrics: number;
  covariate_correlation: number;
  confidence: number;
  alternative: 'two-sided' | 'greater' | 'less';
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  sequential: boolean | 'obrien_fleming' | 'pocock';
  looks?: number;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface BiasVarianceFunction {
  /** Decomposes squared or 0-1 loss, from the predictions of your own model over several training rounds, or from built-in models trained on bootstrap samples. */
  <Task extends 'classification' | 'regression'>(
    request: BiasVarianceRequest & { task: Task },
  ): Promise<BiasVarianceResult<Task>>;
}

/** The parameters of `biasVariance`. */
export type BiasVarianceRequest = ClassificationBiasVarianceRequest | RegressionBiasVarianceRequest;

/** The members that do not depend on the task or input. */
export type BiasVarianceRequestBase = {
  /** The labels or values to predict. By default, the column of this name. */
  y_true?: Column | undefined;
  /** Column names, or one row of values per sample. Text is one-hot encoded. */
  features?: Column | undefined;
  /** Features, by name or index, whose numbers are codes of categories. */
  categorical?: ReadonlyArray<string | number> | NumericArray | undefined;
  /** Scale features to mean 0 and variance 1 on each training set. True by default. */
  standardize?: boolean | undefined;
  /** From your own model: one array (or column name) per training round, each for all rows. */
  predictions?: Column | undefined;
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** With `features`: the number of bootstrap rounds. 200 by default. */
  n_splits?: number | undefined;
  /** Rows with the same id stay in the same subset. */
  group?: Column | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The alternative of `BiasVarianceRequest` for the task `classification`. */
export type ClassificationBiasVarianceRequest = BiasVarianceRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `logistic`. The inverse of the strength of the penalty. By default 1. */
    C?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree'> | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
};

/** The alternative of `BiasVarianceRequest` for the task `regression`. */
export type RegressionBiasVarianceRequest = BiasVarianceRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'linear' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `linear`. The ridge penalty. By default 0. */
    alpha?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `linear`. The highest degree of polynomial terms. By default 1. */
    degree?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'linear' | 'knn' | 'tree'> | undefined;
};

/** The result of `biasVariance`. */
export type BiasVarianceResult<Task extends 'classification' | 'regression' = 'classification' | 'regression'> = {
  classification: ClassificationBiasVarianceResult;
  regression: RegressionBiasVarianceResult;
}[Task];

/** The members that do not depend on the task or input. */
export type BiasVarianceResultBase = {
  loss: 'squared' | 'zero_one';
  n: number;
  n_dropped: number;
  n_splits: number;
  standardize?: boolean;
  seed?: number;
  results: Array<{
    model: string;
    alpha?: number | null;
    degree?: number | null;
    C?: number | null;
    n_neighbors?: number | null;
    max_depth?: number | null;
    min_samples_leaf?: number | null;
    loss: number | null;
    bias: number | null;
    variance: number | null;
    n: number;
    reason: Reason | null;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

/** The alternative of `BiasVarianceResult` for the task `classification`. */
export type ClassificationBiasVarianceResult = BiasVarianceResultBase & {
  /** The kind of prediction. */
  task: 'classification';
};

/** The alternative of `BiasVarianceResult` for the task `regression`. */
export type RegressionBiasVarianceResult = BiasVarianceResultBase & {
  /** The kind of prediction. */
  task: 'regression';
};

export interface BootstrapFunction {
  /** Resamples one or two columns for the interval, standard error and bias of a statistic. With `mean`, it applies to any score that you compute for each row. */
  (
    request: BootstrapRequest,
  ): Promise<BootstrapResult>;
}

/** The parameters of `bootstrap`. */
export type BootstrapRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The values. */
  x: Column;
  /** The second column of `ratio`, `pearson` and `spearman`. */
  y?: Column | undefined;
  /**
   * What to estimate.
   * @default "mean"
   */
  statistic?: 'mean' | 'median' | 'quantile' | 'sd' | 'variance' | 'ratio' | 'pearson' | 'spearman' | undefined;
  /** The level of the statistic `quantile`. */
  quantile?: number | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Resample within each value of this column, keeping its size. */
  stratify?: Column | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
   * @default "bca"
   */
  ci?: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * Bootstrap replicates, at most 1000000.
   * @default 2000
   */
  n_resamples?: number | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `bootstrap`. */
export type BootstrapResult = {
  statistic: string;
  quantile?: number;
  n: number;
  n_dropped: number;
  value: number | null;
  lower: number | null;
  upper: number | null;
  method: IntervalMethod;
  reason: Reason | null;
  threshold?: number;
  se: number | null;
  bias: number | null;
  ci: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none';
  confidence: number;
  n_resamples: number;
  seed: number;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ChecksConsistencyFunction {
  /** Compares predictions row by row, such as offline against online or one date against another, in order or joined on ids. Lists the worst rows. */
  (
    request: ChecksConsistencyRequest,
  ): Promise<ChecksConsistencyResult>;
}

/** The parameters of `checksConsistency`. */
export type ChecksConsistencyRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The predictions that are treated as correct. Values, the name of a column of `data`, a table, or a form file. */
  reference?: Column | Table | undefined;
  /** The predictions to check. Values, the name of a column of `data`, a table, or a form file. */
  current?: Column | Table | undefined;
  /** The id of each row of `reference`, on which the two datasets are joined. */
  reference_id?: Column | undefined;
  /** The id of each row of `current`, on which the two datasets are joined. */
  current_id?: Column | undefined;
  /**
   * The fraction of matched rows that may differ.
   * @default 0
   */
  max_mismatch_rate?: number | undefined;
  /** The column of ids, if it has the same name in both datasets. */
  id?: string | undefined;
  /** For two tables: the columns to check. By default, all that they share. */
  columns?: ReadonlyArray<string> | undefined;
  /**
   * Reject missing values, drop them, or compare them like any other value.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'compare' | undefined;
  /**
   * The absolute tolerance for numbers.
   * @default 1e-9
   */
  tolerance?: number | undefined;
  /** Added to `tolerance`, as a fraction of the expected value. By default 0.000001, or 0 for columns of whole numbers. */
  relative_tolerance?: number | undefined;
  /**
   * The fraction of all ids that may be in only one dataset.
   * @default 0
   */
  max_unmatched_rate?: number | undefined;
  /**
   * The maximum number of rows or ids to list.
   * @default 20
   */
  max_rows?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `checksConsistency`. */
export type ChecksConsistencyResult = {
  passed: boolean;
  n_matched: number;
  n_only_reference: number;
  n_only_current: number;
  n_mismatched: number;
  mismatch_rate: number | null;
  max_abs_diff: number | null;
  reason: Reason | null;
  max_mismatch_rate: number;
  columns?: Array<string>;
  tolerance: number;
  relative_tolerance: number;
  max_unmatched_rate: number;
  n_dropped: number;
  unmatched_rate: number;
  worst: Array<{
    row: number;
    id?: string;
    column?: string;
    current_row: number;
    reference: string | number | null;
    current: string | number | null;
    abs_diff: number | null;
    reason: Reason | null;
  }>;
  only_reference?: Array<string>;
  only_current?: Array<string>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ChecksDriftFunction {
  /** Compares the distribution of each column between two samples: Kolmogorov-Smirnov for numbers, chi-square for categories, and a search for changed tails, sentinels and rare values. A column has drifted when a change is both significant and large. */
  (
    request: ChecksDriftRequest,
  ): Promise<ChecksDriftResult>;
}

/** The parameters of `checksDrift`. */
export type ChecksDriftRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The earlier sample. Values, the name of a column of `data`, a table, or a form file. */
  reference?: Column | Table | undefined;
  /** The later sample. Values, the name of a column of `data`, a table, or a form file. */
  current?: Column | Table | undefined;
  /** For two tables: the columns to check. By default, all that they share. */
  columns?: ReadonlyArray<string> | undefined;
  /**
   * `compare` tests each column's proportion of missing values. `drop` does too, and counts them in `n_dropped`. `error` rejects them.
   * @default "compare"
   */
  missing?: 'error' | 'drop' | 'compare' | undefined;
  /** Columns whose numbers are categories. Plain values are called `value`. */
  categorical?: ReadonlyArray<string> | undefined;
  /**
   * The minimum population stability index that counts as drift.
   * @default 0.1
   */
  min_psi?: number | undefined;
  /**
   * The minimum factor by which the proportion of a tail or a value must change.
   * @default 2
   */
  min_ratio?: number | undefined;
  /**
   * The multiple-comparison correction over columns.
   * @default "holm"
   */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `checksDrift`. */
export type ChecksDriftResult = {
  passed: boolean;
  n_drifted: number;
  n_dropped: number;
  min_psi: number;
  min_ratio: number;
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  confidence: number;
  results: Array<{
    column: string;
    aspect: string;
    n_reference: number;
    n_current: number;
    test: string;
    statistic: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    psi: number | null;
    js_distance: number | null;
    wasserstein: number | null;
    drifted: boolean;
    reason: Reason | null;
  }>;
  local_changes: Array<{
    column: string;
    rows: 'equal_to' | 'above' | 'below' | 'other_than';
    value: string | number;
    reference_share: number;
    current_share: number;
    /** With `other_than`: the shift among those rows. */
    psi?: number;
    p_adjusted: number;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ChecksMetamorphicFunction {
  /** Checks that predictions for changed inputs have a specified relation to those for the original ones. It needs no true labels. Lists the worst violations. */
  (
    request: ChecksMetamorphicRequest,
  ): Promise<ChecksMetamorphicResult>;
}

/** The parameters of `checksMetamorphic`. */
export type ChecksMetamorphicRequest = {
  /** How `follow_up` must relate to `source`. */
  relation: 'equal' | 'non_decreasing' | 'non_increasing' | 'affine' | 'label_map';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Predictions for the original inputs. Values, the name of a column of `data`, a table, or a form file. */
  source?: Column | Table | undefined;
  /** Predictions for the changed inputs. Values, the name of a column of `data`, a table, or a form file. */
  follow_up?: Column | Table | undefined;
  /** The id of each row of `source`, on which the two datasets are joined. */
  source_id?: Column | undefined;
  /** The id of each row of `follow_up`, on which the two datasets are joined. */
  follow_up_id?: Column | undefined;
  /** For `affine`: follow_up = scale x source + shift. By default 1. */
  scale?: number | undefined;
  /** For `affine`. By default 0. */
  shift?: number | undefined;
  /** For `label_map`: the expected label for each source label. Other labels must not change. */
  mapping?: Record<string, string | number | boolean> | undefined;
  /**
   * The fraction of rows that may violate the relation.
   * @default 0
   */
  max_violation_rate?: number | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /** The column of ids, if it has the same name in both datasets. */
  id?: string | undefined;
  /** For two tables: the columns to check. By default, all that they share. */
  columns?: ReadonlyArray<string> | undefined;
  /**
   * Reject missing values, drop them, or compare them like any other value.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'compare' | undefined;
  /**
   * The absolute tolerance for numbers.
   * @default 1e-9
   */
  tolerance?: number | undefined;
  /** Added to `tolerance`, as a fraction of the expected value. By default 0.000001, or 0 for columns of whole numbers. */
  relative_tolerance?: number | undefined;
  /**
   * The fraction of all ids that may be in only one dataset.
   * @default 0
   */
  max_unmatched_rate?: number | undefined;
  /**
   * The maximum number of rows or ids to list.
   * @default 20
   */
  max_rows?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `checksMetamorphic`. */
export type ChecksMetamorphicResult = {
  passed: boolean;
  relation: 'equal' | 'non_decreasing' | 'non_increasing' | 'affine' | 'label_map';
  scale?: number;
  shift?: number;
  n: number;
  n_only_source: number;
  n_only_follow_up: number;
  n_violations: number;
  violation_rate: number | null;
  lower: number | null;
  upper: number | null;
  reason: Reason | null;
  max_violation_rate: number;
  confidence: number;
  columns?: Array<string>;
  tolerance: number;
  relative_tolerance: number;
  max_unmatched_rate: number;
  n_dropped: number;
  unmatched_rate: number;
  violations: Array<{
    row: number;
    id?: string;
    column?: string;
    follow_up_row: number;
    source: string | number | null;
    follow_up: string | number | null;
    expected: string | number | null;
    distance: number | null;
    reason: Reason | null;
  }>;
  only_source?: Array<string>;
  only_follow_up?: Array<string>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ChecksPerturbFunction {
  /** Returns a seeded copy of the table for each perturbation. Score them with your own model, then send the predictions to /v1/checks/metamorphic or /v1/compare. */
  (
    request: ChecksPerturbRequest,
  ): Promise<ChecksPerturbResult>;
}

/** The parameters of `checksPerturb`. */
export type ChecksPerturbRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Each gives one table, made from the original. */
  perturbations: ReadonlyArray<
    | {
      type: 'noise';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      /** The standard deviation of the normal noise. */
      sd?: number | undefined;
      /** In place of `sd`: a multiple of the column's standard deviation. By default 0.1. */
      relative_sd?: number | undefined;
    }
    | {
      type: 'scale';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      factor: number;
    }
    | {
      type: 'shift';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      amount: number;
    }
    | {
      type: 'missing';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      /**
       * The fraction of rows to change.
       * @default 0.1
       */
      rate?: number | undefined;
    }
    | {
      type: 'shuffle';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
    }
    | {
      type: 'reorder_rows';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
    }
    | {
      type: 'reorder_columns';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
    }
    | {
      type: 'flip_labels';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      /**
       * The fraction of rows to change.
       * @default 0.1
       */
      rate?: number | undefined;
    }
    | {
      type: 'rename_labels';
      /** The name of its table. By default, its type. */
      name?: string | undefined;
      /** The columns to change. */
      columns: ReadonlyArray<string>;
      mapping: Record<string, string | number | boolean>;
    }>;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `checksPerturb`. */
export type ChecksPerturbResult = {
  n: number;
  seed: number;
  tables: Array<{
    name: string;
    type: string;
    settings: Record<string, unknown>;
    n_changed: number;
    columns: Array<string>;
    source_rows?: Array<number>;
    data: Array<Record<string, string | number | boolean | null>>;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ColumnsFunction {
  /** Lists the columns of a file as the other endpoints will see them, dotted paths included, with the values in its first rows and the parameters that they suggest. */
  (
    request: ColumnsRequest,
  ): Promise<ColumnsResult>;
}

/** The parameters of `columns`. */
export type ColumnsRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The column of true values that suggestions assume, if the table has it. */
  y_true?: string | undefined;
  /** The column of variants that suggestions assume, if the table has it. */
  variant?: string | undefined;
  /** In place of `data`, a table that may have no header. */
  qrels?: Table | undefined;
  /** In place of `data`, a table that may have no header. */
  run?: Table | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `columns`. */
export type ColumnsResult = {
  /** The number of rows read: all, up to a million values. */
  n: number;
  columns: Array<{
    name: string;
    kind: 'integer' | 'number' | 'text';
    /** The first 50 distinct values, as text. */
    values: Array<string>;
    /** Whether there are further values. */
    has_more: boolean;
    /** Whether nearly every row has a distinct value, as an id does. */
    is_key: boolean;
  }>;
  suggestions: {
    /** For each parameter, the column that it may name. */
    columns: Record<string, string>;
    task?: 'classification' | 'regression';
    /** What the table holds, as an A/B test. */
    input: 'rows' | 'summaries';
    /** The columns other than the target and ids. */
    features: Array<string>;
    /** The columns that may each hold one model's predictions. */
    models: Array<string>;
    columns_are?: 'y_pred' | 'y_score';
    /** The sets of columns that hold a probability for each of three or more classes. */
    multiclass_models: Array<{
      name: string;
      y_score: Array<string>;
    }>;
  };
  /** The diagnostics of the first 1,000 rows. The endpoint that reads all rows may report others. */
  diagnostics: Array<{
    code: string;
    parameter: string;
    choices: Array<string>;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface CompareBattlesFunction {
  /** Fits Bradley-Terry ratings to pairwise preferences, such as those of an arena or a judge, with an interval for each rating and rank. */
  (
    request: CompareBattlesRequest,
  ): Promise<CompareBattlesResult>;
}

/** The parameters of `compareBattles`. */
export type CompareBattlesRequest = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The first model of each battle. By default the column `a`, `model_a` or `left`. */
  a?: Column | undefined;
  /** The second model. By default the column `b`, `model_b` or `right`. */
  b?: Column | undefined;
  /** a or b, left or right, model_a or model_b, a model's name, or tie. */
  winner?: Column | undefined;
  /** What `winner` holds, if a model has the name of a position, such as `a` or `left`. */
  winner_is?: 'side' | 'name' | undefined;
  /** The number of identical battles that each row represents. */
  count?: Column | undefined;
  /** Battles with the same group, such as a prompt or a voter, are not independent. */
  group?: Column | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `compareBattles`. */
export type CompareBattlesResult = {
  summary: string;
  n: number;
  n_groups?: number;
  n_dropped: number;
  confidence: number;
  ratings: Array<{
    model: string | number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
    rating: number | null;
    lower: number | null;
    upper: number | null;
    strength: number | null;
    strength_lower: number | null;
    strength_upper: number | null;
    wins: number;
    ties: number;
    losses: number;
    reason: Reason | null;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface CompareBinomialFunction {
  /** Tests an error rate, or any other proportion, against a specified value. Gives Clopper and Pearson's exact interval and the counts at which the test rejects. */
  (
    request: CompareBinomialRequest,
  ): Promise<CompareBinomialResult>;
}

/** The parameters of `compareBinomial`. */
export type CompareBinomialRequest = {
  /** How many of the trials had the outcome, such as an error. */
  successes: number;
  /** The number of independent trials. */
  n: number;
  /**
   * The rate to test against.
   * @default 0.5
   */
  p?: number | undefined;
  /**
   * The alternative hypothesis for the true rate, relative to `p`.
   * @default "two-sided"
   */
  alternative?: 'two-sided' | 'greater' | 'less' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
};

/** The result of `compareBinomial`. */
export type CompareBinomialResult = {
  successes: number;
  n: number;
  p: number;
  alternative: 'two-sided' | 'greater' | 'less';
  confidence: number;
  estimate: number;
  lower: number;
  upper: number;
  p_value: number;
  significant: boolean;
  critical_region: Array<{
    from: number;
    to: number;
    probability: number;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface ComparePlanFunction {
  /** Finds the third of `mde`, `n` and `power` for two models on the same items, from `sd_diff` or a pilot run. */
  <Metric extends MetricName = never>(
    request: ComparePlanRequest<NoInfer<UncheckedMetricName<Metric>>> & { metrics?: readonly Metric[] | undefined },
  ): Promise<ComparePlanResult>;
}

/**
 * The parameters of `comparePlan`.
 * @typeParam Unchecked - Metric names to allow with any task.
 */
export type ComparePlanRequest<Unchecked extends MetricName = never> =
  | KnownSdComparePlanRequest
  | AgreementComparePlanRequest<MetricName<'agreement'> | Unchecked>
  | ClassificationComparePlanRequest<MetricName<'classification'> | Unchecked>
  | ClusteringComparePlanRequest<MetricName<'clustering'> | Unchecked>
  | ForecastComparePlanRequest<MetricName<'forecast'> | Unchecked>
  | MultilabelComparePlanRequest<MetricName<'multilabel'> | Unchecked>
  | RankingComparePlanRequest<MetricName<'ranking'> | Unchecked>
  | RegressionComparePlanRequest<MetricName<'regression'> | Unchecked>
  | ScoresComparePlanRequest<MetricName<'scores'> | Unchecked>
  | SurvivalComparePlanRequest<MetricName<'survival'> | Unchecked>;

/** The members that do not depend on the task or input. */
export type ComparePlanRequestBase = {
  /** The minimum detectable difference, in the units of the metric. */
  mde?: number | undefined;
  /** The items that every model answers. */
  n?: number | undefined;
  /** The probability of detecting `mde`. By default 0.8. */
  power?: number | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
};

/** The alternative of `ComparePlanRequest` with `sd_diff` in place of a pilot. */
export type KnownSdComparePlanRequest = ComparePlanRequestBase & {
  /** The standard deviation of an item's difference between two models. */
  sd_diff: number;
  /** Not allowed with `sd_diff`. */
  task?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `agreement`. */
export type AgreementComparePlanRequest<Metric = MetricName<'agreement'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'agreement';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A column for each rater, with missing values where an item was not rated. */
    raters?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** A column for each rater, with missing values where an item was not rated. */
  raters?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The ratings in order, for ordinal text labels. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** A value that means "not rated", such as "None" or -1. */
  ignore_label?: string | number | boolean | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `classification`. */
export type ClassificationComparePlanRequest<Metric = MetricName<'classification'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** True labels. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted labels. */
    y_pred?: Column | undefined;
    /** The score of `score_label`, or a score for each class. */
    y_score?: Column | undefined;
    /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
    threshold?: number | undefined;
  }> | undefined;
  /** Whether the columns that `models` names hold predicted labels or scores. */
  columns_are?: 'y_pred' | 'y_score' | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** Predicted labels. */
  y_pred?: Column | undefined;
  /** The score of `score_label`, or a score for each class. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** Excludes the rows with this true label, and counts them in `n_dropped`. */
  ignore_label?: string | number | boolean | undefined;
  /** The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1. */
  pos_label?: string | number | boolean | undefined;
  /** The class that a single score column refers to. By default `pos_label`. */
  score_label?: string | number | boolean | undefined;
  /** True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree. */
  score_is_confidence?: boolean | undefined;
  /** The beta of `fbeta`. By default 1. */
  beta?: number | undefined;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number | undefined;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number | undefined;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number | undefined;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform' | undefined;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number | undefined;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: ReadonlyArray<ReadonlyArray<number> | NumericArray> | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `clustering`. */
export type ClusteringComparePlanRequest<Metric = MetricName<'clustering'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'clustering';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** True classes, if known. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** The cluster of each row. */
    y_pred?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** The cluster of each row. */
  y_pred?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The coordinates of each row. */
  features?: Column | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `forecast`. */
export type ForecastComparePlanRequest<Metric = MetricName<'forecast'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'forecast';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** True values. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted values. */
    y_pred?: Column | undefined;
    /** The lower end of each prediction interval. */
    y_lower?: Column | undefined;
    /** Its upper end. */
    y_upper?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The lower end of each prediction interval. */
  y_lower?: Column | undefined;
  /** Its upper end. */
  y_upper?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** The date, or the number of the period, that each row forecasts. */
  time?: Column | undefined;
  /** Which series each row belongs to. */
  series?: Column | undefined;
  /** Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`. */
  history?: Table | undefined;
  /** The periods in a season, such as 7 for days. By default 1. */
  season?: number | undefined;
  /** The nominal coverage of the interval from `y_lower` to `y_upper`. */
  level?: number | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `multilabel`. */
export type MultilabelComparePlanRequest<Metric = MetricName<'multilabel'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'multilabel';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** True labels: a list for each row, a 0/1 matrix, or a column for each label. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted labels, in any of those forms. */
    y_pred?: Column | undefined;
    /** A score for each label. */
    y_score?: Column | undefined;
    /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
    threshold?: number | undefined;
  }> | undefined;
  /** Whether the columns that `models` names hold predicted labels or scores. */
  columns_are?: 'y_pred' | 'y_score' | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** Predicted labels, in any of those forms. */
  y_pred?: Column | undefined;
  /** A score for each label. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `ranking`. */
export type RankingComparePlanRequest<Metric = MetricName<'ranking'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'ranking';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The relevance of each document. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A document's score. It is missing if the document was not retrieved. */
    y_score?: Column | undefined;
    /** `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. */
    score_order?: 'descending' | 'ascending' | undefined;
    /** Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}. */
    run?: Table | undefined;
    /** With `relevant`: a list of the ids that were retrieved, best first. */
    retrieved?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** A document's score. It is missing if the document was not retrieved. */
  y_score?: Column | undefined;
  /** `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}. */
  run?: Table | undefined;
  /** With `relevant`: a list of the ids that were retrieved, best first. */
  retrieved?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The cut-off of metrics that have none in their name. By default none. */
  k?: number | undefined;
  /** The query that each row answers. */
  query?: Column | undefined;
  /** The document of each row. A duplicate within a query is rejected. */
  doc?: Column | undefined;
  /** Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}. */
  qrels?: Table | undefined;
  /** In place of `y_true`, with a row for each query: a list of its relevant documents' ids. */
  relevant?: Column | undefined;
  /** The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0. */
  min_relevance?: number | undefined;
  /** A query with no relevant document scores 0 (the default), or is excluded. */
  no_relevant?: 'zero' | 'skip' | undefined;
  /** An unjudged document is not relevant (the default), or is removed from the ranking. */
  unjudged?: 'zero' | 'skip' | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `regression`. */
export type RegressionComparePlanRequest<Metric = MetricName<'regression'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** True values. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted values. */
    y_pred?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `scores`. */
export type ScoresComparePlanRequest<Metric = MetricName<'scores'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'scores';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A number, true or false, pass or fail, or C, P, I or N. */
    score?: Column | undefined;
    /** A human score for a random subset of the items, missing elsewhere. */
    gold?: Column | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** A number, true or false, pass or fail, or C, P, I or N. */
  score?: Column | undefined;
  /** A human score for a random subset of the items, missing elsewhere. */
  gold?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** Rows with one `id` are repeated samples of that item, and are averaged. */
  repeats?: boolean | undefined;
  /** Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`. */
  better?: 'higher' | 'lower' | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The alternative of `ComparePlanRequest` for the task `survival`. */
export type SurvivalComparePlanRequest<Metric = MetricName<'survival'>> = ComparePlanRequestBase & {
  /** The prediction task. */
  task: 'survival';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A risk, or with `score_order` a predicted time. */
    y_score?: Column | undefined;
    /** `descending` (the default) if a higher score means an earlier event, else `ascending`. */
    score_order?: 'descending' | 'ascending' | undefined;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** A risk, or with `score_order` a predicted time. */
  y_score?: Column | undefined;
  /** `descending` (the default) if a higher score means an earlier event, else `ascending`. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** How long each row was followed. */
  duration?: Column | undefined;
  /** Whether that ended in the event or was censored. */
  event?: Column | undefined;
  /** The value of `event` that marks the event, such as 2, 0 or "Dead". */
  event_value?: string | number | boolean | undefined;
  /** Counts only the events before this duration. */
  horizon?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
  /** Not allowed with `task`. */
  sd_diff?: undefined;
};

/** The result of `comparePlan`. */
export type ComparePlanResult = {
  summary: string;
  n: number;
  n_exact?: number;
  mde: number;
  power: number;
  sd_diff: number;
  confidence: number;
  metric?: string;
  n_pilot?: number;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface CompareScoresFunction {
  /** Compares models by their scores on the same folds, data sets or benchmark questions: corrected and paired t, Wilcoxon, 5x2cv t and F, or Friedman with Nemenyi's tests. */
  (
    request: CompareScoresRequest,
  ): Promise<CompareScoresResult>;
}

/** The parameters of `compareScores`. */
export type CompareScoresRequest = {
  /** `corrected_t` for folds, `paired_t` for independent questions, `wilcoxon` or `friedman` for data sets. */
  test: 'corrected_t' | 'paired_t' | 'wilcoxon' | '5x2cv_t' | '5x2cv_f' | 'friedman';
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** Each model's scores on the same items in the same order, or just the name of their column. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    scores: Column;
  }> | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** Rows with one `id` are repeated samples of that item, and are averaged. */
  repeats?: boolean | undefined;
  /** In long form: the score of each row. */
  score?: Column | undefined;
  /** For `paired_t`: items with the same group are not independent. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /** Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`. */
  better?: 'higher' | 'lower' | undefined;
  /** For `corrected_t`: the folds in one round of cross-validation. */
  n_splits?: number | undefined;
  /** For `corrected_t`: the number of training rows in a split. */
  n_train?: number | undefined;
  /** For `corrected_t`: the number of test rows in a split. */
  n_test?: number | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** By default `all` for `friedman`, else each model against the `baseline`. */
  pairs?: 'baseline' | 'all' | undefined;
  /** The multiple-comparison correction. By default `holm`. */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /**
   * `standard` gives Student's t for each model's own mean.
   * @default "auto"
   */
  ci?: 'auto' | 'standard' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * Bootstrap replicates, at most 1000000.
   * @default 2000
   */
  n_resamples?: number | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /**
   * The maximum number of items lost, and gained, to list for each model.
   * @default 20
   */
  max_rows?: number | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<{
    /** By default, every model but the baseline. */
    model?: string | number | boolean | undefined;
    min?: number | undefined;
    max?: number | undefined;
    /**
     * What must be within the bounds: the whole interval, the estimate, or (`overlap`) any part of the interval.
     * @default "interval"
     */
    on?: 'interval' | 'value' | 'overlap' | undefined;
  }> | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `compareScores`. */
export type CompareScoresResult = {
  summary: string;
  primary: string;
  test: 'corrected_t' | 'paired_t' | 'wilcoxon' | '5x2cv_t' | '5x2cv_f' | 'friedman';
  /** Null if the direction is unknown. */
  better: 'higher' | 'lower' | null;
  baseline: string | number;
  pairs: 'baseline' | 'all';
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  confidence: number;
  n_resamples?: number;
  seed?: number;
  test_over_train?: number;
  n: number;
  n_groups?: number;
  n_dropped: number;
  n_unmatched: number;
  chi2?: number;
  chi2_tie_corrected?: number | null;
  f?: number | null;
  p_value?: number;
  p_permutation?: number;
  significant?: boolean;
  reason?: Reason | null;
  critical_difference?: number;
  ranks?: Array<{
    model: string | number;
    mean_rank: number;
  }>;
  models: Array<{
    model: string | number;
    mean: number | null;
    lower: number | null;
    upper: number | null;
    method:
      | 'adjusted_t'
      | 'delong'
      | 'delta'
      | 'fisher_z'
      | 'folded_normal'
      | 'modified_wilson'
      | 'mover'
      | 'none'
      | 'order_statistics'
      | 'skewed_t'
      | 't'
      | 'transformed_t'
      | 'wilson'
      | 'percentile'
      | 'basic'
      | 'bca'
      | 'corrected_t';
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: string;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    pseudomedian?: number | null;
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: string;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  passed?: boolean;
  unmatched?: Array<{
    id: string;
    model: string | number;
  }>;
  disagreements?: Array<{
    id: string;
    model: string | number;
    baseline: string | number;
    /** Null if the direction is unknown. */
    change: 'lost' | 'gained' | null;
    model_value: number;
    baseline_value: number;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface CompareFunction {
  /** Tests whether models differ on any metric, from their predictions for the same rows, with a test chosen for each metric. With `between`, compares one model across sets of rows, such as two dates. */
  <Task extends TaskName, Metric extends MetricName = never>(
    request: CompareRequest<NoInfer<UncheckedMetricName<Metric>>> & { task: Task; metrics?: readonly Metric[] | undefined },
  ): Promise<CompareResult<Task>>;
}

/**
 * The parameters of `compare`.
 * @typeParam Unchecked - Metric names to allow with any task.
 */
export type CompareRequest<Unchecked extends MetricName = never> =
  | AgreementCompareRequest<MetricName<'agreement'> | Unchecked>
  | ClassificationCompareRequest<MetricName<'classification'> | Unchecked>
  | ClusteringCompareRequest<MetricName<'clustering'> | Unchecked>
  | ForecastCompareRequest<MetricName<'forecast'> | Unchecked>
  | MultilabelCompareRequest<MetricName<'multilabel'> | Unchecked>
  | RankingCompareRequest<MetricName<'ranking'> | Unchecked>
  | RegressionCompareRequest<MetricName<'regression'> | Unchecked>
  | ScoresCompareRequest<MetricName<'scores'> | Unchecked>
  | SurvivalCompareRequest<MetricName<'survival'> | Unchecked>;

/** The members that do not depend on the task or input. */
export type CompareRequestBase = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** In place of `models`: the model of each row of a long table. */
  model?: Column | undefined;
  /** The model that the others are compared with. By default, the first. */
  baseline?: string | number | boolean | undefined;
  /** The item of each row. Models in separate tables, or in a long table, are joined on it. */
  id?: Column | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
   * @default "error"
   */
  missing?: 'error' | 'drop' | 'zero' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /** In place of `models`: compares the sets of rows that this column marks. */
  between?: Column | undefined;
  /**
   * Compare each model with the baseline, or every pair.
   * @default "baseline"
   */
  pairs?: 'baseline' | 'all' | undefined;
  /**
   * The multiple-comparison correction within each metric.
   * @default "holm"
   */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /**
   * `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
   * @default "auto"
   */
  ci?: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none' | undefined;
  /**
   * Bootstrap replicates, at most 1000000.
   * @default 2000
   */
  n_resamples?: number | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * The maximum number of items lost, and gained, to list for each model.
   * @default 20
   */
  max_rows?: number | undefined;
  /** Adds `slices`: the comparisons within each value of this column. */
  by?: Column | undefined;
  /** Parses `by` or `between` as times, and groups them by this period in UTC. */
  period?: 'hour' | 'day' | 'week' | 'month' | undefined;
  /** For out-of-fold predictions: adds `folds`, and their corrected t in `fold_comparisons`. */
  fold?: Column | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The alternative of `CompareRequest` for the task `agreement`. */
export type AgreementCompareRequest<Metric = MetricName<'agreement'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'agreement';
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A column for each rater, with missing values where an item was not rated. */
    raters?: Column | undefined;
  }> | undefined;
  /** A column for each rater, with missing values where an item was not rated. */
  raters?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The ratings in order, for ordinal text labels. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** A value that means "not rated", such as "None" or -1. */
  ignore_label?: string | number | boolean | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `classification`. */
export type ClassificationCompareRequest<Metric = MetricName<'classification'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** True labels. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted labels. */
    y_pred?: Column | undefined;
    /** The score of `score_label`, or a score for each class. */
    y_score?: Column | undefined;
    /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
    threshold?: number | undefined;
  }> | undefined;
  /** Whether the columns that `models` names hold predicted labels or scores. */
  columns_are?: 'y_pred' | 'y_score' | undefined;
  /** Predicted labels. */
  y_pred?: Column | undefined;
  /** The score of `score_label`, or a score for each class. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** Excludes the rows with this true label, and counts them in `n_dropped`. */
  ignore_label?: string | number | boolean | undefined;
  /** The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1. */
  pos_label?: string | number | boolean | undefined;
  /** The class that a single score column refers to. By default `pos_label`. */
  score_label?: string | number | boolean | undefined;
  /** True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree. */
  score_is_confidence?: boolean | undefined;
  /** The beta of `fbeta`. By default 1. */
  beta?: number | undefined;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number | undefined;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number | undefined;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number | undefined;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform' | undefined;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number | undefined;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: ReadonlyArray<ReadonlyArray<number> | NumericArray> | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `clustering`. */
export type ClusteringCompareRequest<Metric = MetricName<'clustering'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'clustering';
  /** True classes, if known. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** The cluster of each row. */
    y_pred?: Column | undefined;
  }> | undefined;
  /** The cluster of each row. */
  y_pred?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The coordinates of each row. */
  features?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `forecast`. */
export type ForecastCompareRequest<Metric = MetricName<'forecast'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'forecast';
  /** True values. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted values. */
    y_pred?: Column | undefined;
    /** The lower end of each prediction interval. */
    y_lower?: Column | undefined;
    /** Its upper end. */
    y_upper?: Column | undefined;
  }> | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The lower end of each prediction interval. */
  y_lower?: Column | undefined;
  /** Its upper end. */
  y_upper?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** The date, or the number of the period, that each row forecasts. */
  time?: Column | undefined;
  /** Which series each row belongs to. */
  series?: Column | undefined;
  /** Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`. */
  history?: Table | undefined;
  /** The periods in a season, such as 7 for days. By default 1. */
  season?: number | undefined;
  /** The nominal coverage of the interval from `y_lower` to `y_upper`. */
  level?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `multilabel`. */
export type MultilabelCompareRequest<Metric = MetricName<'multilabel'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'multilabel';
  /** True labels: a list for each row, a 0/1 matrix, or a column for each label. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted labels, in any of those forms. */
    y_pred?: Column | undefined;
    /** A score for each label. */
    y_score?: Column | undefined;
    /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
    threshold?: number | undefined;
  }> | undefined;
  /** Whether the columns that `models` names hold predicted labels or scores. */
  columns_are?: 'y_pred' | 'y_score' | undefined;
  /** Predicted labels, in any of those forms. */
  y_pred?: Column | undefined;
  /** A score for each label. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `ranking`. */
export type RankingCompareRequest<Metric = MetricName<'ranking'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'ranking';
  /** The relevance of each document. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A document's score. It is missing if the document was not retrieved. */
    y_score?: Column | undefined;
    /** `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. */
    score_order?: 'descending' | 'ascending' | undefined;
    /** Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}. */
    run?: Table | undefined;
    /** With `relevant`: a list of the ids that were retrieved, best first. */
    retrieved?: Column | undefined;
  }> | undefined;
  /** A document's score. It is missing if the document was not retrieved. */
  y_score?: Column | undefined;
  /** `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}. */
  run?: Table | undefined;
  /** With `relevant`: a list of the ids that were retrieved, best first. */
  retrieved?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The cut-off of metrics that have none in their name. By default none. */
  k?: number | undefined;
  /** The query that each row answers. */
  query?: Column | undefined;
  /** The document of each row. A duplicate within a query is rejected. */
  doc?: Column | undefined;
  /** Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}. */
  qrels?: Table | undefined;
  /** In place of `y_true`, with a row for each query: a list of its relevant documents' ids. */
  relevant?: Column | undefined;
  /** The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0. */
  min_relevance?: number | undefined;
  /** A query with no relevant document scores 0 (the default), or is excluded. */
  no_relevant?: 'zero' | 'skip' | undefined;
  /** An unjudged document is not relevant (the default), or is removed from the ranking. */
  unjudged?: 'zero' | 'skip' | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `regression`. */
export type RegressionCompareRequest<Metric = MetricName<'regression'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** True values. */
  y_true?: Column | undefined;
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** Predicted values. */
    y_pred?: Column | undefined;
  }> | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `scores`. */
export type ScoresCompareRequest<Metric = MetricName<'scores'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'scores';
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A number, true or false, pass or fail, or C, P, I or N. */
    score?: Column | undefined;
    /** A human score for a random subset of the items, missing elsewhere. */
    gold?: Column | undefined;
  }> | undefined;
  /** A number, true or false, pass or fail, or C, P, I or N. */
  score?: Column | undefined;
  /** A human score for a random subset of the items, missing elsewhere. */
  gold?: Column | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** Rows with one `id` are repeated samples of that item, and are averaged. */
  repeats?: boolean | undefined;
  /** Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`. */
  better?: 'higher' | 'lower' | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** The alternative of `CompareRequest` for the task `survival`. */
export type SurvivalCompareRequest<Metric = MetricName<'survival'>> = CompareRequestBase & {
  /** The prediction task. */
  task: 'survival';
  /** Each model's predictions for the same rows, the name of their column, or its own `data`. */
  models?: ReadonlyArray<string | {
    /** By default, the name of its column. */
    name?: string | number | boolean | undefined;
    /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
    data?: Table | undefined;
    /** A risk, or with `score_order` a predicted time. */
    y_score?: Column | undefined;
    /** `descending` (the default) if a higher score means an earlier event, else `ascending`. */
    score_order?: 'descending' | 'ascending' | undefined;
  }> | undefined;
  /** A risk, or with `score_order` a predicted time. */
  y_score?: Column | undefined;
  /** `descending` (the default) if a higher score means an earlier event, else `ascending`. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** The metric that `summary` is based on. By default the first of `metrics`, or the task's default. */
  primary?: Metric | undefined;
  /** How long each row was followed. */
  duration?: Column | undefined;
  /** Whether that ended in the event or was censored. */
  event?: Column | undefined;
  /** The value of `event` that marks the event, such as 2, 0 or "Dead". */
  event_value?: string | number | boolean | undefined;
  /** Counts only the events before this duration. */
  horizon?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds on `diff`, model minus baseline, that must be satisfied for `passed`. */
  gates?: ReadonlyArray<CompareGate<Metric>> | undefined;
};

/** One of the `gates` of `compare`. */
export type CompareGate<Metric = MetricName> = {
  metric: Metric;
  /** By default, every model but the baseline. */
  model?: string | number | boolean | undefined;
  min?: number | undefined;
  max?: number | undefined;
  /**
   * What must be within the bounds: the whole interval, the estimate, or (`overlap`) any part of the interval.
   * @default "interval"
   */
  on?: 'interval' | 'value' | 'overlap' | undefined;
  /** With `by`: `none_fails` (the default) fails the gate if a slice is significantly outside its bounds, and `all` needs each to pass. */
  slices?: 'none_fails' | 'all' | 'ignore' | undefined;
};

/** The result of `compare`. */
export type CompareResult<Task extends TaskName = TaskName> = {
  agreement: AgreementCompareResult;
  classification: ClassificationCompareResult;
  clustering: ClusteringCompareResult;
  forecast: ForecastCompareResult;
  multilabel: MultilabelCompareResult;
  ranking: RankingCompareResult;
  regression: RegressionCompareResult;
  scores: ScoresCompareResult;
  survival: SurvivalCompareResult;
}[Task];

/** The members that do not depend on the task or input. */
export type CompareResultBase = {
  summary: string;
  n: number;
  n_dropped: number;
  n_unmatched?: number;
  thresholds?: Array<{
    model: string | number;
    threshold: number;
  }>;
  ci: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none';
  confidence: number;
  n_resamples: number;
  seed: number;
  baseline: string | number;
  pairs: 'baseline' | 'all';
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  passed?: boolean;
  unmatched?: Array<{
    id: string;
    model: string | number;
  }>;
  disagreements?: Array<{
    id: string;
    model: string | number;
    baseline: string | number;
    /** Null if the direction is unknown. */
    change: 'lost' | 'gained' | null;
    model_value: number;
    baseline_value: number;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

/** The alternative of `CompareResult` for the task `agreement`. */
export type AgreementCompareResult = CompareResultBase & {
  primary: MetricName<'agreement'>;
  /** The kind of prediction. */
  task: 'agreement';
  models: Array<{
    model: string | number;
    metric: MetricName<'agreement'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'agreement'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'agreement'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'agreement'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'agreement'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'agreement'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'agreement'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'agreement'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `classification`. */
export type ClassificationCompareResult = CompareResultBase & {
  primary: MetricName<'classification'>;
  /** The kind of prediction. */
  task: 'classification';
  classes?: Array<string | number>;
  pos_label?: string | number;
  /** The beta of `fbeta`. By default 1. */
  beta?: number;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: Array<Array<number>>;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform';
  models: Array<{
    model: string | number;
    metric: MetricName<'classification'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'classification'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'classification'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'classification'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'classification'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'classification'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'classification'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'classification'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `clustering`. */
export type ClusteringCompareResult = CompareResultBase & {
  primary: MetricName<'clustering'>;
  /** The kind of prediction. */
  task: 'clustering';
  models: Array<{
    model: string | number;
    metric: MetricName<'clustering'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'clustering'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'clustering'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'clustering'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'clustering'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'clustering'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'clustering'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'clustering'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `forecast`. */
export type ForecastCompareResult = CompareResultBase & {
  primary: MetricName<'forecast'>;
  /** The kind of prediction. */
  task: 'forecast';
  n_series?: number;
  level?: number;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  models: Array<{
    model: string | number;
    metric: MetricName<'forecast'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'forecast'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'forecast'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'forecast'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'forecast'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'forecast'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'forecast'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'forecast'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `multilabel`. */
export type MultilabelCompareResult = CompareResultBase & {
  primary: MetricName<'multilabel'>;
  /** The kind of prediction. */
  task: 'multilabel';
  classes?: Array<string | number>;
  models: Array<{
    model: string | number;
    metric: MetricName<'multilabel'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'multilabel'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'multilabel'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'multilabel'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'multilabel'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'multilabel'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'multilabel'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'multilabel'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `ranking`. */
export type RankingCompareResult = CompareResultBase & {
  primary: MetricName<'ranking'>;
  /** The kind of prediction. */
  task: 'ranking';
  n_queries?: number;
  n_skipped?: number;
  /** The cut-off of metrics that have none in their name. By default none. */
  k?: number;
  models: Array<{
    model: string | number;
    metric: MetricName<'ranking'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'ranking'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'ranking'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'ranking'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'ranking'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'ranking'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'ranking'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'ranking'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `regression`. */
export type RegressionCompareResult = CompareResultBase & {
  primary: MetricName<'regression'>;
  /** The kind of prediction. */
  task: 'regression';
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  models: Array<{
    model: string | number;
    metric: MetricName<'regression'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'regression'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'regression'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'regression'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'regression'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'regression'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'regression'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'regression'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `scores`. */
export type ScoresCompareResult = CompareResultBase & {
  primary: MetricName<'scores'>;
  /** The kind of prediction. */
  task: 'scores';
  better?: 'higher' | 'lower' | null;
  models: Array<{
    model: string | number;
    metric: MetricName<'scores'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'scores'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'scores'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'scores'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'scores'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'scores'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'scores'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'scores'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CompareResult` for the task `survival`. */
export type SurvivalCompareResult = CompareResultBase & {
  primary: MetricName<'survival'>;
  /** The kind of prediction. */
  task: 'survival';
  n_events?: number;
  horizon?: number;
  models: Array<{
    model: string | number;
    metric: MetricName<'survival'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
    rank?: number | null;
    rank_lower?: number | null;
    rank_upper?: number | null;
  }>;
  comparisons: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'survival'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  omnibus: Array<{
    metric: MetricName<'survival'>;
    test: string;
    statistic: number | null;
    df: number | null;
    df2: number | null;
    p_value: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    n: number;
    model_value: number | null;
    baseline_value: number | null;
    model: string | number;
    baseline: string | number;
    metric: MetricName<'survival'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
    changed?: number;
  }>;
  heterogeneity?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'survival'>;
    n_slices: number;
    p_value: number | null;
    reason: Reason | null;
  }>;
  folds?: Array<{
    model: string | number;
    fold: string | number;
    metric: MetricName<'survival'>;
    value: number | null;
    reason: Reason | null;
  }>;
  fold_comparisons?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'survival'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
    verdict: 'better' | 'worse' | 'different' | 'inconclusive';
  }>;
  gates?: Array<{
    model: string | number;
    baseline: string | number;
    metric: MetricName<'survival'>;
    slice?: string | number;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    diff: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
};

export interface CrossValidateFunction {
  /** Fits each candidate on every split and scores the training and test sets. Returns fold results, means with corrected intervals, the best candidate with an estimate corrected for selection bias, tests between candidates, and whether each underfits or overfits. */
  <Task extends 'classification' | 'regression', Metric extends MetricName = never>(
    request: CrossValidateRequest<NoInfer<UncheckedMetricName<Metric>>> & { task: Task; metrics?: readonly Metric[] | undefined },
  ): Promise<CrossValidateResult<Task>>;
}

/**
 * The parameters of `crossValidate`.
 * @typeParam Unchecked - Metric names to allow with any task.
 */
export type CrossValidateRequest<Unchecked extends MetricName = never> = ClassificationCrossValidateRequest<MetricName<'classification'> | Unchecked> | RegressionCrossValidateRequest<MetricName<'regression'> | Unchecked>;

/** The members that do not depend on the task or input. */
export type CrossValidateRequestBase = {
  /** The labels or values to predict. By default, the column of this name. */
  y_true?: Column | undefined;
  /** Column names, or one row of values per sample. Text is one-hot encoded. */
  features: Column;
  /** Features, by name or index, whose numbers are codes of categories. */
  categorical?: ReadonlyArray<string | number> | NumericArray | undefined;
  /** Scale features to mean 0 and variance 1 on each training set. True by default. */
  standardize?: boolean | undefined;
  /** Columns to stratify by. By default, the classes of `y_true` where the split allows it; false turns that off. */
  stratify?: boolean | Column | undefined;
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /**
   * How to split the rows.
   * @default "kfold"
   */
  split?: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution' | undefined;
  /** Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`. */
  n_splits?: number | undefined;
  /** For `kfold`: how many times to shuffle and split. 1 by default. */
  n_repeats?: number | undefined;
  /** For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups. */
  test_size?: number | undefined;
  /** For `holdout`: the size of a validation set, as a fraction of all rows or a count. */
  validation_size?: number | undefined;
  /** For `time_series`: rows skipped between the training and test sets. 0 by default. */
  gap?: number | undefined;
  /** For `time_series`: train on at most this many of the latest rows. */
  max_train_size?: number | undefined;
  /** Cuts numeric `stratify` columns at this many quantiles. */
  n_bins?: number | undefined;
  /** Rows with the same id stay in the same subset. */
  group?: Column | undefined;
  /** For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows. */
  time?: false | Column | undefined;
  /** For `kfold` and `holdout`: false splits the rows in their order. True by default. */
  shuffle?: boolean | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * False skips scoring the training sets, and so the diagnosis.
   * @default true
   */
  train_scores?: boolean | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * False skips the nested cross-validation behind `best_corrected`.
   * @default true
   */
  nested?: boolean | undefined;
  /** The candidate that `comparisons` tests the others against. By default, the first. */
  baseline?: string | undefined;
  /**
   * Test against the baseline, or every pair.
   * @default "baseline"
   */
  pairs?: 'baseline' | 'all' | undefined;
  /**
   * Adjusts the p-values of the comparisons on one metric.
   * @default "holm"
   */
  correction?: 'holm' | 'bonferroni' | 'bh' | 'none' | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The alternative of `CrossValidateRequest` for the task `classification`. */
export type ClassificationCrossValidateRequest<Metric = MetricName<'classification'>> = CrossValidateRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `logistic`. The inverse of the strength of the penalty. By default 1. */
    C?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree'> | undefined;
  /** The first one selects the best model. By default, a few standard metrics of the task. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1. */
  pos_label?: string | number | boolean | undefined;
  /** The beta of `fbeta`. By default 1. */
  beta?: number | undefined;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: ReadonlyArray<ReadonlyArray<number> | NumericArray> | undefined;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number | undefined;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number | undefined;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number | undefined;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number | undefined;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform' | undefined;
};

/** The alternative of `CrossValidateRequest` for the task `regression`. */
export type RegressionCrossValidateRequest<Metric = MetricName<'regression'>> = CrossValidateRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'linear' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `linear`. The ridge penalty. By default 0. */
    alpha?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `linear`. The highest degree of polynomial terms. By default 1. */
    degree?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'linear' | 'knn' | 'tree'> | undefined;
  /** The first one selects the best model. By default, a few standard metrics of the task. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
};

/** The result of `crossValidate`. */
export type CrossValidateResult<Task extends 'classification' | 'regression' = 'classification' | 'regression'> = {
  classification: ClassificationCrossValidateResult;
  regression: RegressionCrossValidateResult;
}[Task];

/** The members that do not depend on the task or input. */
export type CrossValidateResultBase = {
  n: number;
  n_dropped: number;
  split: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution';
  n_splits?: number;
  n_repeats?: number;
  test_size?: number;
  validation_size?: number;
  gap?: number;
  max_train_size?: number;
  shuffle: boolean;
  stratified: boolean;
  seed: number;
  classes?: Array<string | number>;
  pos_label?: string | number;
  standardize: boolean;
  train_scores: boolean;
  confidence: number;
  correction: 'holm' | 'bonferroni' | 'bh' | 'none';
  best: string | null;
  best_corrected: number | null;
  best_corrected_reason: Reason | null;
  diagnosis: Array<{
    model: string;
    fit: 'underfit' | 'ok' | 'overfit' | null;
    beats_baseline: boolean | null;
    loss: string | null;
    evidence: string;
    train_loss: number | null;
    test_loss: number | null;
    baseline_loss: number | null;
    best_loss: number | null;
    reason: Reason | null;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

/** The alternative of `CrossValidateResult` for the task `classification`. */
export type ClassificationCrossValidateResult = CrossValidateResultBase & {
  /** The kind of prediction. */
  task: 'classification';
  metrics: Array<MetricName<'classification'>>;
  /** The beta of `fbeta`. By default 1. */
  beta?: number;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: Array<Array<number>>;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform';
  selection: {
    metric: MetricName<'classification'>;
    basis: 'mean' | 'pooled' | 'validation';
    score: number | null;
    method: 'nested' | 'none' | 'single_candidate' | 'test_side';
    reason: Reason | null;
  };
  summary: Array<{
    model: string;
    type: 'baseline' | 'linear' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    alpha?: number | null;
    degree?: number | null;
    C?: number | null;
    n_neighbors?: number | null;
    max_depth?: number | null;
    min_samples_leaf?: number | null;
    metric: MetricName<'classification'>;
    mean: number | null;
    sd: number | null;
    lower: number | null;
    upper: number | null;
    train_mean?: number | null;
    validation?: number | null;
    pooled: number | null;
    n_folds: number;
    reason: Reason | null;
    resubstitution?: number | null;
    b632?: number | null;
  }>;
  comparisons: Array<{
    model: string;
    baseline: string;
    metric: MetricName<'classification'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  folds: Array<{
    model: string;
    split: number;
    metric: MetricName<'classification'>;
    n_train: number;
    n_test: number;
    train?: number | null;
    validation?: number | null;
    test: number | null;
    reason: Reason | null;
  }>;
};

/** The alternative of `CrossValidateResult` for the task `regression`. */
export type RegressionCrossValidateResult = CrossValidateResultBase & {
  /** The kind of prediction. */
  task: 'regression';
  metrics: Array<MetricName<'regression'>>;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  selection: {
    metric: MetricName<'regression'>;
    basis: 'mean' | 'pooled' | 'validation';
    score: number | null;
    method: 'nested' | 'none' | 'single_candidate' | 'test_side';
    reason: Reason | null;
  };
  summary: Array<{
    model: string;
    type: 'baseline' | 'linear' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    alpha?: number | null;
    degree?: number | null;
    C?: number | null;
    n_neighbors?: number | null;
    max_depth?: number | null;
    min_samples_leaf?: number | null;
    metric: MetricName<'regression'>;
    mean: number | null;
    sd: number | null;
    lower: number | null;
    upper: number | null;
    train_mean?: number | null;
    validation?: number | null;
    pooled: number | null;
    n_folds: number;
    reason: Reason | null;
    resubstitution?: number | null;
    b632?: number | null;
  }>;
  comparisons: Array<{
    model: string;
    baseline: string;
    metric: MetricName<'regression'>;
    diff: number | null;
    lower: number | null;
    upper: number | null;
    test: string;
    statistic: number | null;
    df: number | null;
    p_value: number | null;
    p_adjusted: number | null;
    significant: boolean;
    reason: Reason | null;
  }>;
  folds: Array<{
    model: string;
    split: number;
    metric: MetricName<'regression'>;
    n_train: number;
    n_test: number;
    train?: number | null;
    validation?: number | null;
    test: number | null;
    reason: Reason | null;
  }>;
};

export interface LearningCurveFunction {
  /** Cross-validates built-in models on growing subsets of each training set, and scores the training and test sets at each size. */
  <Task extends 'classification' | 'regression', Metric extends MetricName = never>(
    request: LearningCurveRequest<NoInfer<UncheckedMetricName<Metric>>> & { task: Task; metrics?: readonly Metric[] | undefined },
  ): Promise<LearningCurveResult<Task>>;
}

/**
 * The parameters of `learningCurve`.
 * @typeParam Unchecked - Metric names to allow with any task.
 */
export type LearningCurveRequest<Unchecked extends MetricName = never> = ClassificationLearningCurveRequest<MetricName<'classification'> | Unchecked> | RegressionLearningCurveRequest<MetricName<'regression'> | Unchecked>;

/** The members that do not depend on the task or input. */
export type LearningCurveRequestBase = {
  /** The labels or values to predict. By default, the column of this name. */
  y_true?: Column | undefined;
  /** Column names, or one row of values per sample. Text is one-hot encoded. */
  features: Column;
  /** Features, by name or index, whose numbers are codes of categories. */
  categorical?: ReadonlyArray<string | number> | NumericArray | undefined;
  /** Scale features to mean 0 and variance 1 on each training set. True by default. */
  standardize?: boolean | undefined;
  /** Columns to stratify by. By default, the classes of `y_true` where the split allows it; false turns that off. */
  stratify?: boolean | Column | undefined;
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /**
   * How to split the rows.
   * @default "kfold"
   */
  split?: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution' | undefined;
  /** Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`. */
  n_splits?: number | undefined;
  /** For `kfold`: how many times to shuffle and split. 1 by default. */
  n_repeats?: number | undefined;
  /** For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups. */
  test_size?: number | undefined;
  /** For `holdout`: the size of a validation set, as a fraction of all rows or a count. */
  validation_size?: number | undefined;
  /** For `time_series`: rows skipped between the training and test sets. 0 by default. */
  gap?: number | undefined;
  /** For `time_series`: train on at most this many of the latest rows. */
  max_train_size?: number | undefined;
  /** Cuts numeric `stratify` columns at this many quantiles. */
  n_bins?: number | undefined;
  /** Rows with the same id stay in the same subset. */
  group?: Column | undefined;
  /** For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows. */
  time?: false | Column | undefined;
  /** For `kfold` and `holdout`: false splits the rows in their order. True by default. */
  shuffle?: boolean | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * False skips scoring the training sets, and so the diagnosis.
   * @default true
   */
  train_scores?: boolean | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * Fractions of the smallest training set (up to 1), or numbers of rows.
   * @default [0.1,0.325,0.55,0.775,1]
   */
  train_sizes?: ReadonlyArray<number> | NumericArray | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The alternative of `LearningCurveRequest` for the task `classification`. */
export type ClassificationLearningCurveRequest<Metric = MetricName<'classification'>> = LearningCurveRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `logistic`. The inverse of the strength of the penalty. By default 1. */
    C?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'logistic' | 'naive_bayes' | 'knn' | 'tree'> | undefined;
  /** The first one selects the best model. By default, a few standard metrics of the task. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1. */
  pos_label?: string | number | boolean | undefined;
  /** The beta of `fbeta`. By default 1. */
  beta?: number | undefined;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: ReadonlyArray<ReadonlyArray<number> | NumericArray> | undefined;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number | undefined;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number | undefined;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number | undefined;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number | undefined;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform' | undefined;
};

/** The alternative of `LearningCurveRequest` for the task `regression`. */
export type RegressionLearningCurveRequest<Metric = MetricName<'regression'>> = LearningCurveRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task. */
  models?: ReadonlyArray<{
    type: 'baseline' | 'linear' | 'knn' | 'tree';
    /** By default, its type. */
    name?: string | undefined;
    /** For `linear`. The ridge penalty. By default 0. */
    alpha?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `linear`. The highest degree of polynomial terms. By default 1. */
    degree?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `knn`. The number of neighbours. By default 5. */
    n_neighbors?: number | ReadonlyArray<number> | NumericArray | undefined;
    /** For `tree`. The maximum depth of the tree. By default no limit. */
    max_depth?: number | null | ReadonlyArray<number | null> | NumericArray | undefined;
    /** For `tree`. The minimum number of rows in a leaf. By default 1. */
    min_samples_leaf?: number | ReadonlyArray<number> | NumericArray | undefined;
  } | 'baseline' | 'linear' | 'knn' | 'tree'> | undefined;
  /** The first one selects the best model. By default, a few standard metrics of the task. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
};

/** The result of `learningCurve`. */
export type LearningCurveResult<Task extends 'classification' | 'regression' = 'classification' | 'regression'> = {
  classification: ClassificationLearningCurveResult;
  regression: RegressionLearningCurveResult;
}[Task];

/** The members that do not depend on the task or input. */
export type LearningCurveResultBase = {
  n: number;
  n_dropped: number;
  split: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution';
  n_splits?: number;
  n_repeats?: number;
  test_size?: number;
  validation_size?: number;
  gap?: number;
  max_train_size?: number;
  shuffle: boolean;
  stratified: boolean;
  seed: number;
  classes?: Array<string | number>;
  pos_label?: string | number;
  standardize: boolean;
  train_scores: boolean;
  confidence: number;
  train_sizes: Array<number>;
  diagnosis: Array<{
    model: string;
    fit: 'underfit' | 'ok' | 'overfit' | null;
    beats_baseline: boolean | null;
    loss: string | null;
    evidence: string;
    train_loss: number | null;
    test_loss: number | null;
    baseline_loss: number | null;
    best_loss: number | null;
    reason: Reason | null;
    train_size: number;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

/** The alternative of `LearningCurveResult` for the task `classification`. */
export type ClassificationLearningCurveResult = LearningCurveResultBase & {
  /** The kind of prediction. */
  task: 'classification';
  metrics: Array<MetricName<'classification'>>;
  /** The beta of `fbeta`. By default 1. */
  beta?: number;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: Array<Array<number>>;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform';
  summary: Array<{
    model: string;
    type: 'baseline' | 'linear' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    alpha?: number | null;
    degree?: number | null;
    C?: number | null;
    n_neighbors?: number | null;
    max_depth?: number | null;
    min_samples_leaf?: number | null;
    metric: MetricName<'classification'>;
    mean: number | null;
    sd: number | null;
    lower: number | null;
    upper: number | null;
    train_mean?: number | null;
    validation?: number | null;
    pooled: number | null;
    n_folds: number;
    reason: Reason | null;
    train_size: number;
  }>;
  folds: Array<{
    model: string;
    split: number;
    metric: MetricName<'classification'>;
    n_train: number;
    n_test: number;
    train?: number | null;
    validation?: number | null;
    test: number | null;
    reason: Reason | null;
    train_size: number;
  }>;
};

/** The alternative of `LearningCurveResult` for the task `regression`. */
export type RegressionLearningCurveResult = LearningCurveResultBase & {
  /** The kind of prediction. */
  task: 'regression';
  metrics: Array<MetricName<'regression'>>;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  summary: Array<{
    model: string;
    type: 'baseline' | 'linear' | 'logistic' | 'naive_bayes' | 'knn' | 'tree';
    alpha?: number | null;
    degree?: number | null;
    C?: number | null;
    n_neighbors?: number | null;
    max_depth?: number | null;
    min_samples_leaf?: number | null;
    metric: MetricName<'regression'>;
    mean: number | null;
    sd: number | null;
    lower: number | null;
    upper: number | null;
    train_mean?: number | null;
    validation?: number | null;
    pooled: number | null;
    n_folds: number;
    reason: Reason | null;
    train_size: number;
  }>;
  folds: Array<{
    model: string;
    split: number;
    metric: MetricName<'regression'>;
    n_train: number;
    n_test: number;
    train?: number | null;
    validation?: number | null;
    test: number | null;
    reason: Reason | null;
    train_size: number;
  }>;
};

export interface MetricsFunction {
  /** Scores the predictions of any task, overall and by slice, period or fold, with an interval for each metric. Adds curves, and gates for a CI job. */
  <Task extends TaskName, Metric extends MetricName = never, Gated extends MetricName = never>(
    request: MetricsRequest<NoInfer<UncheckedMetricName<Metric>>> & { task: Task; metrics?: readonly Metric[] | undefined; gates?: readonly MetricsGate<Gated>[] | undefined },
  ): Promise<RequestedMetricsResult<Task, Metric, Gated>>;
}

/**
 * The parameters of `metrics`.
 * @typeParam Unchecked - Metric names to allow with any task.
 */
export type MetricsRequest<Unchecked extends MetricName = never> =
  | AgreementMetricsRequest<MetricName<'agreement'> | Unchecked>
  | ClassificationMetricsRequest<MetricName<'classification'> | Unchecked>
  | ClusteringMetricsRequest<MetricName<'clustering'> | Unchecked>
  | ForecastMetricsRequest<MetricName<'forecast'> | Unchecked>
  | MultilabelMetricsRequest<MetricName<'multilabel'> | Unchecked>
  | RankingMetricsRequest<MetricName<'ranking'> | Unchecked>
  | RegressionMetricsRequest<MetricName<'regression'> | Unchecked>
  | ScoresMetricsRequest<MetricName<'scores'> | Unchecked>
  | SurvivalMetricsRequest<MetricName<'survival'> | Unchecked>;

/** The members that do not depend on the task or input. */
export type MetricsRequestBase = {
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /** The weight of each row. It does not increase the sample size. */
  sample_weight?: Column | undefined;
  /** The number of identical rows that each row represents. */
  count?: Column | undefined;
  /** Rows with the same id are not independent, so intervals count them as one unit. */
  group?: Column | undefined;
  /** Each row is one independent item, although an unread column suggests otherwise. */
  independent_rows?: boolean | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
   * @default "auto"
   */
  ci?: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none' | undefined;
  /**
   * The level of intervals. Tests use alpha = 1 - confidence.
   * @default 0.95
   */
  confidence?: number | undefined;
  /**
   * Bootstrap replicates, at most 1000000.
   * @default 2000
   */
  n_resamples?: number | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /** Adds `slices`, the metrics for each value of these columns, and their `disparities`. */
  by?: Column | undefined;
  /** Parses `by` as times, and slices them by this period in UTC. */
  period?: 'hour' | 'day' | 'week' | 'month' | undefined;
  /** Adds `folds` and `fold_summary`. `metrics` pools the folds. */
  fold?: Column | undefined;
  /** The subset of each row: train, validation or test. `metrics` then covers held-out rows only. */
  side?: Column | undefined;
  /** Set by `/v1/sql`: the rows are the pre-aggregated result of its query. */
  cells?: boolean | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The alternative of `MetricsRequest` for the task `agreement`. */
export type AgreementMetricsRequest<Metric = MetricName<'agreement'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'agreement';
  /** A column for each rater, with missing values where an item was not rated. */
  raters?: Column | undefined;
  /** The ratings in order, for ordinal text labels. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** A value that means "not rated", such as "None" or -1. */
  ignore_label?: string | number | boolean | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** The alternative of `MetricsRequest` for the task `classification`. */
export type ClassificationMetricsRequest<Metric = MetricName<'classification'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'classification';
  /** True labels. */
  y_true?: Column | undefined;
  /** Predicted labels. */
  y_pred?: Column | undefined;
  /** The score of `score_label`, or a score for each class. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** Excludes the rows with this true label, and counts them in `n_dropped`. */
  ignore_label?: string | number | boolean | undefined;
  /** The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1. */
  pos_label?: string | number | boolean | undefined;
  /** The class that a single score column refers to. By default `pos_label`. */
  score_label?: string | number | boolean | undefined;
  /** True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree. */
  score_is_confidence?: boolean | undefined;
  /** The beta of `fbeta`. By default 1. */
  beta?: number | undefined;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number | undefined;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number | undefined;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number | undefined;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform' | undefined;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number | undefined;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: ReadonlyArray<ReadonlyArray<number> | NumericArray> | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
  /**
   * Adds curves and optimal thresholds, or residuals for a regression.
   * @default false
   */
  curves?: boolean | undefined;
  /**
   * The maximum number of points in a curve.
   * @default 200
   */
  max_points?: number | undefined;
};

/** The alternative of `MetricsRequest` for the task `clustering`. */
export type ClusteringMetricsRequest<Metric = MetricName<'clustering'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'clustering';
  /** True classes, if known. */
  y_true?: Column | undefined;
  /** The cluster of each row. */
  y_pred?: Column | undefined;
  /** The coordinates of each row. */
  features?: Column | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** The alternative of `MetricsRequest` for the task `forecast`. */
export type ForecastMetricsRequest<Metric = MetricName<'forecast'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'forecast';
  /** True values. */
  y_true?: Column | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The lower end of each prediction interval. */
  y_lower?: Column | undefined;
  /** Its upper end. */
  y_upper?: Column | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** The date, or the number of the period, that each row forecasts. */
  time?: Column | undefined;
  /** Which series each row belongs to. */
  series?: Column | undefined;
  /** Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`. */
  history?: Table | undefined;
  /** The periods in a season, such as 7 for days. By default 1. */
  season?: number | undefined;
  /** The nominal coverage of the interval from `y_lower` to `y_upper`. */
  level?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
  /**
   * Adds curves and optimal thresholds, or residuals for a regression.
   * @default false
   */
  curves?: boolean | undefined;
  /**
   * The maximum number of points in a curve.
   * @default 200
   */
  max_points?: number | undefined;
};

/** The alternative of `MetricsRequest` for the task `multilabel`. */
export type MultilabelMetricsRequest<Metric = MetricName<'multilabel'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'multilabel';
  /** True labels: a list for each row, a 0/1 matrix, or a column for each label. */
  y_true?: Column | undefined;
  /** Predicted labels, in any of those forms. */
  y_pred?: Column | undefined;
  /** A score for each label. */
  y_score?: Column | undefined;
  /** Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. */
  threshold?: number | undefined;
  /** The classes, in order. By default, the labels sorted. */
  classes?: ReadonlyArray<string | number | boolean> | NumericArray | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** The alternative of `MetricsRequest` for the task `ranking`. */
export type RankingMetricsRequest<Metric = MetricName<'ranking'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'ranking';
  /** The relevance of each document. */
  y_true?: Column | undefined;
  /** A document's score. It is missing if the document was not retrieved. */
  y_score?: Column | undefined;
  /** `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}. */
  run?: Table | undefined;
  /** With `relevant`: a list of the ids that were retrieved, best first. */
  retrieved?: Column | undefined;
  /** The cut-off of metrics that have none in their name. By default none. */
  k?: number | undefined;
  /** The query that each row answers. */
  query?: Column | undefined;
  /** The document of each row. A duplicate within a query is rejected. */
  doc?: Column | undefined;
  /** Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}. */
  qrels?: Table | undefined;
  /** In place of `y_true`, with a row for each query: a list of its relevant documents' ids. */
  relevant?: Column | undefined;
  /** The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0. */
  min_relevance?: number | undefined;
  /** A query with no relevant document scores 0 (the default), or is excluded. */
  no_relevant?: 'zero' | 'skip' | undefined;
  /** An unjudged document is not relevant (the default), or is removed from the ranking. */
  unjudged?: 'zero' | 'skip' | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** The alternative of `MetricsRequest` for the task `regression`. */
export type RegressionMetricsRequest<Metric = MetricName<'regression'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'regression';
  /** True values. */
  y_true?: Column | undefined;
  /** Predicted values. */
  y_pred?: Column | undefined;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
  /**
   * Adds curves and optimal thresholds, or residuals for a regression.
   * @default false
   */
  curves?: boolean | undefined;
  /**
   * The maximum number of points in a curve.
   * @default 200
   */
  max_points?: number | undefined;
};

/** The alternative of `MetricsRequest` for the task `scores`. */
export type ScoresMetricsRequest<Metric = MetricName<'scores'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'scores';
  /** A number, true or false, pass or fail, or C, P, I or N. */
  score?: Column | undefined;
  /** A human score for a random subset of the items, missing elsewhere. */
  gold?: Column | undefined;
  /** The item of each row, such as a question. */
  id?: Column | undefined;
  /** Rows with one `id` are repeated samples of that item, and are averaged. */
  repeats?: boolean | undefined;
  /** Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`. */
  better?: 'higher' | 'lower' | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** The alternative of `MetricsRequest` for the task `survival`. */
export type SurvivalMetricsRequest<Metric = MetricName<'survival'>> = MetricsRequestBase & {
  /** The prediction task. */
  task: 'survival';
  /** A risk, or with `score_order` a predicted time. */
  y_score?: Column | undefined;
  /** `descending` (the default) if a higher score means an earlier event, else `ascending`. */
  score_order?: 'descending' | 'ascending' | undefined;
  /** How long each row was followed. */
  duration?: Column | undefined;
  /** Whether that ended in the event or was censored. */
  event?: Column | undefined;
  /** The value of `event` that marks the event, such as 2, 0 or "Dead". */
  event_value?: string | number | boolean | undefined;
  /** Counts only the events before this duration. */
  horizon?: number | undefined;
  /** By default, the task's default metrics that the columns allow. */
  metrics?: ReadonlyArray<Metric> | undefined;
  /** Bounds that metrics must satisfy for `passed`. */
  gates?: ReadonlyArray<MetricsGate<Metric>> | undefined;
};

/** One of the `gates` of `metrics`. */
export type MetricsGate<Metric = MetricName> = {
  metric: Metric;
  min?: number | undefined;
  max?: number | undefined;
  /**
   * What must be within the bounds: the whole interval, the estimate, or (`overlap`) any part of the interval.
   * @default "interval"
   */
  on?: 'interval' | 'value' | 'overlap' | undefined;
  /** With `by`: `none_fails` (the default) fails the gate if a slice is significantly outside its bounds, and `all` needs each to pass. */
  slices?: 'none_fails' | 'all' | 'ignore' | undefined;
  /** With `by`: the maximum by which the highest slice may exceed the lowest. */
  max_disparity?: number | undefined;
};

/**
 * The result of `metrics`.
 * @typeParam Present - The required keys of `metrics`.
 * @typeParam Possible - Its optional keys.
 */
export type MetricsResult<Task extends TaskName = TaskName, Present extends MetricName = never, Possible extends MetricName = MetricName<Task>> = {
  agreement: AgreementMetricsResult<Present, Possible>;
  classification: ClassificationMetricsResult<Present, Possible>;
  clustering: ClusteringMetricsResult<Present, Possible>;
  forecast: ForecastMetricsResult<Present, Possible>;
  multilabel: MultilabelMetricsResult<Present, Possible>;
  ranking: RankingMetricsResult<Present, Possible>;
  regression: RegressionMetricsResult<Present, Possible>;
  scores: ScoresMetricsResult<Present, Possible>;
  survival: SurvivalMetricsResult<Present, Possible>;
}[Task];

/** The members that do not depend on the task or input. */
export type MetricsResultBase = {
  n: number;
  n_dropped: number;
  threshold?: number;
  ci: 'auto' | 'standard' | 'percentile' | 'basic' | 'bca' | 'none';
  confidence: number;
  n_resamples: number;
  seed: number;
  diagnosis?: Array<{
    model: string;
    fit: 'underfit' | 'ok' | 'overfit' | null;
    beats_baseline: boolean | null;
    loss: string | null;
    evidence: string;
    train_loss: number | null;
    test_loss: number | null;
    baseline_loss: number | null;
    best_loss: number | null;
    reason: Reason | null;
  }>;
  passed?: boolean;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

/** The alternative of `MetricsResult` for the task `agreement`. */
export type AgreementMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'agreement'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'agreement';
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'agreement'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'agreement'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'agreement'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'agreement'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'agreement'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'agreement'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

/** The alternative of `MetricsResult` for the task `classification`. */
export type ClassificationMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'classification'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'classification';
  classes?: Array<string | number>;
  pos_label?: string | number;
  /** The beta of `fbeta`. By default 1. */
  beta?: number;
  /** The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`. */
  cost_matrix?: Array<Array<number>>;
  /** The k of `top_k_accuracy`. By default 2. */
  k?: number;
  /** The bound of `recall_at_fpr`. By default 0.05. */
  fpr?: number;
  /** The bound of `precision_at_recall`. By default 0.8. */
  min_recall?: number;
  /** The number of bins of `ece` and the calibration curve. By default 10. */
  bins?: number;
  /** Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`). */
  binning?: 'quantile' | 'uniform';
  metrics: MetricEstimates<Present, Possible>;
  confusion_matrix?: Array<Array<number>>;
  per_class?: Array<{
    class: string | number;
    support: number;
    precision: number | null;
    recall: number | null;
    f1: number | null;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'classification'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'classification'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'classification'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'classification'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'classification'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'classification'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: {
    roc?: Array<{
      class: string | number;
      threshold: number;
      fpr: number;
      tpr: number;
    }>;
    precision_recall?: Array<{
      class: string | number;
      threshold: number;
      recall: number;
      precision: number;
    }>;
    calibration?: Array<{
      class: string | number;
      bin_lower: number;
      bin_upper: number;
      support: number;
      mean_score: number;
      observed_rate: number;
    }>;
    gains?: Array<{
      class: string | number;
      threshold: number;
      flagged: number;
      recall: number;
      lift: number;
    }>;
    thresholds?: Array<{
      class: string | number;
      threshold: number;
      criterion: string;
      value: number;
      recall: number;
      fpr: number;
      flagged: number;
      in_sample: boolean;
    }>;
  };
};

/** The alternative of `MetricsResult` for the task `clustering`. */
export type ClusteringMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'clustering'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'clustering';
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'clustering'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'clustering'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'clustering'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'clustering'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'clustering'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'clustering'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

/** The alternative of `MetricsResult` for the task `forecast`. */
export type ForecastMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'forecast'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'forecast';
  n_series?: number;
  level?: number;
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'forecast'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'forecast'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'forecast'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'forecast'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'forecast'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'forecast'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: {
    residuals?: Array<{
      support: number;
      mean_prediction: number;
      mean_truth: number;
      mean_error: number;
      sd_error: number;
    }>;
  };
};

/** The alternative of `MetricsResult` for the task `multilabel`. */
export type MultilabelMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'multilabel'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'multilabel';
  classes?: Array<string | number>;
  metrics: MetricEstimates<Present, Possible>;
  per_class?: Array<{
    class: string | number;
    support: number;
    precision: number | null;
    recall: number | null;
    f1: number | null;
    reason: Reason | null;
  }>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'multilabel'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'multilabel'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'multilabel'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'multilabel'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'multilabel'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'multilabel'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

/** The alternative of `MetricsResult` for the task `ranking`. */
export type RankingMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'ranking'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'ranking';
  n_queries?: number;
  n_skipped?: number;
  /** The cut-off of metrics that have none in their name. By default none. */
  k?: number;
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'ranking'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'ranking'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'ranking'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'ranking'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'ranking'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'ranking'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

/** The alternative of `MetricsResult` for the task `regression`. */
export type RegressionMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'regression'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'regression';
  /** The quantile that `pinball` scores. By default 0.5. */
  quantile?: number;
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'regression'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'regression'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'regression'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'regression'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'regression'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'regression'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: {
    residuals?: Array<{
      support: number;
      mean_prediction: number;
      mean_truth: number;
      mean_error: number;
      sd_error: number;
    }>;
  };
};

/** The alternative of `MetricsResult` for the task `scores`. */
export type ScoresMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'scores'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'scores';
  better?: 'higher' | 'lower' | null;
  metrics: MetricEstimates<Present, Possible>;
  n_samples?: number | null;
  sampling_share?: number | null;
  n_groups?: number | null;
  design_effect?: number | null;
  icc?: number | null;
  n_gold?: number | null;
  judge_correlation?: number | null;
  effective_gold?: number | null;
  /** The first reason for a null among the preceding statistics. */
  precision_reason?: Reason | null;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'scores'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'scores'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'scores'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'scores'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'scores'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'scores'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

/** The alternative of `MetricsResult` for the task `survival`. */
export type SurvivalMetricsResult<Present extends MetricName = never, Possible extends MetricName = MetricName<'survival'>> = MetricsResultBase & {
  /** The kind of prediction. */
  task: 'survival';
  n_events?: number;
  horizon?: number;
  metrics: MetricEstimates<Present, Possible>;
  slices?: Array<{
    slice: string | number;
    metric: MetricName<'survival'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  disparities?: Array<{
    metric: MetricName<'survival'>;
    highest: string | number | null;
    lowest: string | number | null;
    difference: number | null;
    lower: number | null;
    upper: number | null;
    ratio: number | null;
    n_slices: number;
    reason: Reason | null;
  }>;
  sides?: Array<{
    side: string | number;
    metric: MetricName<'survival'>;
    n: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    method: IntervalMethod;
    reason: Reason | null;
    threshold?: number;
  }>;
  folds?: Array<{
    fold: string | number;
    metric: MetricName<'survival'>;
    n: number;
    value: number | null;
    train?: number | null;
    reason: Reason | null;
  }>;
  fold_summary?: Array<{
    metric: MetricName<'survival'>;
    mean: number | null;
    sd: number | null;
    n_folds: number;
    train_mean?: number | null;
    reason: Reason | null;
  }>;
  gates?: Array<{
    slice?: string | number;
    metric: MetricName<'survival'>;
    min: number | null;
    max: number | null;
    on: 'interval' | 'value' | 'overlap';
    status: 'pass' | 'fail' | 'inconclusive';
    max_disparity?: number;
    value: number | null;
    lower: number | null;
    upper: number | null;
    reason: Reason | null;
  }>;
  curves?: Record<string, never>;
};

export interface SplitsFunction {
  /** Returns zero-based row numbers for k-fold, hold-out, subsampling, leave-one-out, time series or the bootstrap. For the same seed they are the rows that scikit-learn picks. */
  (
    request: SplitsRequest,
  ): Promise<SplitsResult>;
}

/** The parameters of `splits`. */
export type SplitsRequest = {
  /** The number of rows, when there is no table or column to give it. */
  n?: number | undefined;
  /** One or several columns whose classes keep their proportions in every subset. */
  stratify?: Column | undefined;
  /** A table: a list of records, an object of columns, or the `dict` or `split` form of pandas. */
  data?: Table | undefined;
  /**
   * How to split the rows.
   * @default "kfold"
   */
  split?: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution' | undefined;
  /** Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`. */
  n_splits?: number | undefined;
  /** For `kfold`: how many times to shuffle and split. 1 by default. */
  n_repeats?: number | undefined;
  /** For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups. */
  test_size?: number | undefined;
  /** For `holdout`: the size of a validation set, as a fraction of all rows or a count. */
  validation_size?: number | undefined;
  /** For `time_series`: rows skipped between the training and test sets. 0 by default. */
  gap?: number | undefined;
  /** For `time_series`: train on at most this many of the latest rows. */
  max_train_size?: number | undefined;
  /** Cuts numeric `stratify` columns at this many quantiles. */
  n_bins?: number | undefined;
  /** Rows with the same id stay in the same subset. */
  group?: Column | undefined;
  /** For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows. */
  time?: false | Column | undefined;
  /** For `kfold` and `holdout`: false splits the rows in their order. True by default. */
  shuffle?: boolean | undefined;
  /**
   * Seeds every random draw.
   * @default 0
   */
  seed?: number | undefined;
  /**
   * Reject missing values, or drop their rows and count them in `n_dropped`.
   * @default "error"
   */
  missing?: 'error' | 'drop' | undefined;
  /**
   * False omits the `train` lists, which are most of the response.
   * @default true
   */
  include_train?: boolean | undefined;
  /** The decimal mark, if a value such as 1,234 is ambiguous. */
  decimal?: 'point' | 'comma' | undefined;
  /** Day first or month first, if a date such as 03/04/2026 is ambiguous. */
  date_order?: 'dmy' | 'mdy' | undefined;
  /** For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do. */
  date_origin?: 'unix' | 'excel' | undefined;
  /** In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted. */
  quoting?: 'double' | 'backslash' | 'none' | undefined;
  /** In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected. */
  header_row?: number | undefined;
  /** Whether a later row that equals the header is skipped or is data, if that cannot be detected. */
  repeated_headers?: 'skip' | 'keep' | undefined;
  /** The name of the sheet of a workbook. By default the first. */
  sheet?: string | undefined;
  /** The dotted path to the list of rows in a JSON document, such as `samples`. */
  records?: string | undefined;
};

/** The result of `splits`. */
export type SplitsResult = {
  n: number;
  n_dropped: number;
  split: 'kfold' | 'holdout' | 'subsampling' | 'leave_one_out' | 'time_series' | 'bootstrap' | 'resubstitution';
  n_splits?: number;
  n_repeats?: number;
  test_size?: number;
  validation_size?: number;
  gap?: number;
  max_train_size?: number;
  shuffle: boolean;
  stratified: boolean;
  seed: number;
  splits: Array<{
    split: number;
    repeat: number;
    fold: number;
    n_train: number;
    n_validation?: number;
    n_test: number;
    train?: Array<number>;
    validation?: Array<number>;
    test: Array<number>;
  }>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};

export interface SqlFunction {
  /** Returns a query to run where the data is. Post its rows to `path` with `parameters`, to get the original request's result. Holdout connects to nothing. */
  (
    request: SqlRequest,
  ): Promise<SqlResult>;
}

/** The parameters of `sql`. */
export type SqlRequest = {
  /** The operation that will receive the query's result. */
  path: '/v1/metrics' | '/v1/compare' | '/v1/checks/drift' | '/v1/ab/analyze';
  /** A name, or a query in parentheses. For an operation with two tables, an object with one for each, such as `reference` and `current`. */
  table: string | Record<string, string>;
  /** The engine that will run the query. */
  dialect: 'duckdb' | 'postgres' | 'spark' | 'trino' | 'bigquery' | 'snowflake';
  /**
   * The operation's parameters, with columns by name.
   * @default {}
   */
  parameters?: object | undefined;
  /**
   * Multiplies the number of bins. Lower it if many slices make too many for a request.
   * @default 1
   */
  resolution?: number | undefined;
};

/** The result of `sql`. */
export type SqlResult = {
  sql: string;
  path: '/v1/metrics' | '/v1/compare' | '/v1/checks/drift' | '/v1/ab/analyze';
  parameters: Record<string, unknown>;
  assumed: Array<Assumption>;
  warnings: Array<Warning>;
};
