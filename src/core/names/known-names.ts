// Every list of names that sets a parameter. A name matches only as a whole, so a name that is not listed costs the
// user one parameter and never changes a result.

/** Lower case without separators or accents: `userID`, `User Id` and `user_id` are all "userid". */
export const normalizeName = (name: string | number): string =>
  String(name)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\s_.-]/gu, '');

const normalizedLists = new WeakMap<readonly string[], Set<string>>();

/** Whether the whole of `name` is in `list`, ignoring case and separators. */
export const matchesName = (name: string | number, list: readonly string[]): boolean =>
  normalizedLists.getOrInsertComputed(list, () => new Set(list.map(normalizeName))).has(normalizeName(name));

/** Whether part of `name` is in `parts`. This may prompt a question, but never sets a parameter. */
export const containsNamePart = (name: string | number, parts: readonly string[]): boolean =>
  parts.some((part) => normalizeName(name).includes(normalizeName(part)));

/** Whether a word of `name` is in `list`, as `old` in `oldModel` but not in `fold`. It too only prompts a question. */
export const containsNameWord = (name: string | number, list: readonly string[]): boolean =>
  (String(name).match(/\p{Lu}?\p{Ll}+|\p{L}+/gu) ?? []).some((word) => matchesName(word, list));

/** An A/B metric or a column of scores with one of these names has `better` "higher" by default. */
// biome-ignore format: a line for each kind of metric
export const HIGHER_IS_BETTER_NAMES = [
  'conversion', 'conversions', 'conversion_rate', 'converted', 'signup', 'signups', 'signed_up',
  'revenue', 'sales', 'profit', 'order', 'orders', 'purchase', 'purchases', 'purchased', 'bought',
  'click', 'clicks', 'clicked', 'ctr', 'retained', 'retention',
  'success', 'successes', 'success_rate', 'correct', 'is_correct', 'ok', 'pass', 'passed', 'reward',
  'score', 'scores', 'accuracy', 'acc', 'acc_norm', 'exact_match', 'f1', 'auc', 'roc_auc',
];

/** An event metric without a `name` takes its direction from the values in `where` only in these columns. */
export const EVENT_TYPE_NAMES = ['event', 'event_name', 'event_type', 'type', 'kind', 'action'];

/** A retention metric with one of these as its `name`, or else its `event`, is refused with `better` "lower". */
export const ADVERSE_EVENT_NAMES = ['churn', 'churned', 'churn_rate', 'cancelled', 'canceled', 'death', 'died'];

/** The only variant with one of these names is the `control`, and the only such value of `between` the `baseline`. */
export const CONTROL_NAMES = ['control', 'control_group', 'ctrl', 'baseline', 'original', 'old', 'off', 'placebo'];

/** A 0/1 `variant` column whose name contains one of these prompts `control_required`, since 1 may be the control. */
// biome-ignore format: one line
export const CONTROL_FLAG_PARTS = ['control', 'kontrol', 'ctrl', 'baseline', 'holdout', 'holdback', 'placebo', 'untreated', 'témoin', 'контрол', '对照'];

/** With `gates`, a model after the first whose name contains one of these, or a control name as a word, prompts `baseline_required`. */
// biome-ignore format: one line
export const BASELINE_NAME_PARTS = ['baseline', 'control', 'champion', 'incumbent', 'current', 'previous', 'legacy', 'prod'];

/** An unread column with one of these names prompts `unit_required` when its values repeat, even across variants. */
export const UNIT_NAMES = ['user', 'user_id', 'uid', 'visitor_id', 'customer_id', 'account_id', 'device_id'];

/** An unread column with one of these names prompts `several_experiments` when it has several values. */
export const EXPERIMENT_NAMES = [
  'experiment',
  'experiment_id',
  'experiment_key',
  'experiment_name',
  'test_id',
  'test_name',
];

/** Names of a 0/1 `event` column in which 1 marks the event, in survival and retention; others need `event_value`. */
export const EVENT_NAMES = [
  'event',
  'observed',
  'event_observed',
  'status',
  'dead',
  'death',
  'died',
  'failed',
  'failure',
  'churn',
  'churned',
  'left',
  'cancelled',
  'canceled',
];

/** The `query` column of `qrels` and `run`, in order of preference, as in TREC, BEIR, PyTerrier and ir_datasets. */
export const QUERY_COLUMN_NAMES = ['query_id', 'qid', 'topic_id', 'query', 'topic'];

/** The `doc` column of `qrels` and `run`, in order of preference. */
export const DOCUMENT_COLUMN_NAMES = ['docno', 'doc_id', 'document_id', 'corpus_id', 'pid', 'doc', 'document'];

/** The `y_true` column of `qrels`, in order of preference. */
export const RELEVANCE_COLUMN_NAMES = ['relevance', 'rel', 'label', 'y_true', 'score'];

/** The `y_score` column of a `run`, in order of preference. */
export const RUN_SCORE_COLUMN_NAMES = ['score', 'y_score', 'rank'];

/** A `y_score` column of a `run` whose `score_order` is `ascending` by default. */
export const RANK_COLUMN_NAMES = ['rank'];

/** The column `a` of battles, and a `winner` that means it. */
export const FIRST_SIDE_NAMES = ['a', 'model_a', 'left'];

/** The column `b` of battles, and a `winner` that means it. */
export const SECOND_SIDE_NAMES = ['b', 'model_b', 'right'];

/** A `winner` of battles that is a tie. */
export const TIE_NAMES = [
  'tie',
  'tied',
  'draw',
  'equal',
  'both',
  'neither',
  'both_good',
  'both_bad',
  'tie (bothbad)',
  'tie (both good)',
];

/** A row with one of these labels is a `total_row` if its values match, even in a table too short to rule out chance. */
export const TOTAL_LABELS = ['total', 'totals', 'grand total', 'sum', 'average', 'mean'];

/**
 * A segment of summaries with one of these names is the overall result if it is the sum of the others. If it is only the
 * largest, such a word in its name prompts for `total_segment`.
 */
export const TOTAL_NAMES = ['all', 'all_users', 'total', 'totals', 'grand_total', 'overall', '*'];

/**
 * An unread column with one of these names is the `time` of summaries under `cumulative` or `timeline`. In rows it prompts
 * `stratify_required` when the split between variants differs by it.
 */
export const PERIOD_NAMES = ['date', 'day', 'week', 'month', 'period', 'phase', 'stage', 'wave', 'cohort'];

/**
 * `/v1/columns` suggests a column for the parameter of its own name, or with one of these: in order, for `y_true`,
 * `y_pred`, `y_score`, `score`, `id`, `model`, `query`, `time`, `series`, `duration`, `event`, `n`, `successes`, `variant` and `where`.
 */
export const SUGGESTED_COLUMN_NAMES = {
  y_true: ['y', 'label', 'labels', 'target', 'truth', 'actual', 'class', 'outcome', 'obs', 'relevance'],
  y_pred: ['pred', 'prediction', 'predicted', 'forecast', 'yhat', 'cluster'],
  y_score: ['score', 'probability', 'proba', 'prob', 'risk'],
  score: ['exact_match', 'acc', 'correct', 'success', 'passed', 'pass'],
  id: ['doc_id', 'question_id', 'item_id', 'task_id', 'test_idx'],
  model: ['prompt.label'],
  query: ['query_id', 'qid'],
  time: ['date', 'ds'],
  series: ['unique_id'],
  duration: ['time'],
  event: ['status'],
  n: ['units', 'users', 'visitors', 'participants'],
  successes: ['conversions', 'converted', 'orders', 'purchases', 'signups'],
  variant: ['variation', 'arm', 'group', 'treatment', 'version'],
  where: EVENT_TYPE_NAMES,
};

/** `/v1/columns` does not suggest a column with one of these names, or a unit's, among `features`. */
export const NON_FEATURE_NAMES = ['id', 'index', 'row_number', 'Unnamed: 0'];

/** Among ratings that are words, one of these prompts for `ignore_label` or `classes`. */
export const UNRATED_NAMES = ['none', 'missing', 'skip', 'skipped'];
