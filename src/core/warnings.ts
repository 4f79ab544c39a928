export const warningCodes = [
  'approximation_disagrees',
  'cap_too_low',
  'class_missing_from_split',
  'class_missing_from_training',
  'class_never_predicted',
  'class_never_true',
  'columns_only_in_current',
  'columns_only_in_follow_up',
  'columns_only_in_reference',
  'columns_only_in_source',
  'covariate_imbalance',
  'covariate_unused',
  'crossover',
  'degenerate_bootstrap',
  'dependent_folds',
  'feature_like_ids',
  'few_groups',
  'few_units',
  'fit_failed',
  'interval_disagrees',
  'not_saved',
  'not_stratified',
  'nothing_changed',
  'optimistic_b632',
  'option_unused',
  'pooled_rank_metric',
  'probabilities_clipped',
  'quantile_beyond_sample',
  'queries_not_in_run',
  'rare_class',
  'resubstitution',
  'sample_ratio_mismatch',
  'scores_unused',
  'segment_mismatch',
  'series_unscaled',
  'sets_share_groups',
  'small_strata',
  'tests_only_harm',
  'thin_strata',
  'too_few_resamples',
  'undefined_in_some_splits',
  'undefined_replicates',
  'unequal_cluster_counts',
  'uneven_loss',
  'unknown_direction',
  'unknown_label',
  'unmatched_ids',
  'weights_leave_gap',
  'worse_than_chance',
] as const;

export type WarningCode = (typeof warningCodes)[number];

export interface Warning {
  code: WarningCode;
  message: string;
}

/** Collects a request's warnings. The first message of each code is kept, so loops may add freely. */
export class Warnings {
  readonly #messages = new Map<WarningCode, string>();

  add(code: WarningCode, message: string): void {
    this.#messages.getOrInsert(code, message);
  }

  list(): Warning[] {
    return Array.from(this.#messages, ([code, message]) => ({ code, message }));
  }
}
