import * as v from 'valibot';
import { limits } from '../../core/resources/limits.ts';
import {
  asideText,
  defineInteger,
  defineOption,
  defineRows,
  defineSetting,
  estimate,
  positive,
  pValue,
  reason,
  statistic,
  withDescription,
  withDisplay,
} from '../../schema/primitives.ts';

const MAX_DAYS = 3650;

const nameSchema = v.pipe(
  v.string(),
  v.trim(),
  v.normalize('NFC'),
  v.nonEmpty(),
  v.maxLength(limits.experimentName.max),
  v.check((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'Remove control characters'),
);

export const experimentNameSchema = v.pipe(
  nameSchema,
  v.check((text) => text !== '.' && text !== '..', 'A URL path cannot contain that name, so choose another'),
);

/** Every operation's parameters for saving a run. */
export const saveParameters = {
  experiment: defineOption(
    experimentNameSchema,
    'Saves the result as a run of this experiment. Rows and ids are never saved.',
  ),
  label: defineOption(nameSchema, 'A name for the run, such as a commit or a date.'),
  at: defineOption(
    v.union([v.string(), v.number()]),
    'The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.',
  ),
  expires_in_days: defineOption(
    v.pipe(positive, v.maxValue(MAX_DAYS)),
    'Deletes the run after this many days. By default it never expires.',
  ),
};

export const runReceiptSchema = v.object({
  id: v.string(),
  experiment: v.string(),
  url: v.string(),
  saved: withDescription(v.boolean(), 'Whether the run is in storage. If not, a warning says why.'),
  cached: withDescription(v.boolean(), 'Whether the result came from storage instead of being computed again.'),
});

export const pageParameters = {
  limit: defineOption(
    v.pipe(defineInteger(1), v.maxValue(limits.pageSize.max)),
    'The maximum number of items to return: by default 100 in JSON, and the largest page in CSV, text and HTML.',
  ),
  cursor: defineOption(v.string(), 'The `cursor` of the previous page.'),
};

export const runsParameters = {
  ...pageParameters,
  history: defineSetting(v.boolean(), false, 'Adds `history` to JSON. CSV, text and HTML always show it.'),
  metric: defineOption(v.array(v.string()), 'Limits `history` to these metrics, and adds it to JSON.'),
  slice: defineOption(
    v.array(v.string()),
    'Makes `history` follow these slices instead of the overall values; `*` is all of them.',
  ),
  reference: defineOption(
    v.array(v.string()),
    'Two dates. The runs from the first to the second are the baseline that `history` tests every other run against.',
  ),
};

const cursor = withDescription(
  withDisplay(v.nullable(v.string()), 'setting'),
  'Fetches the next page; null on the last one.',
);
const abVerdict = withDisplay(v.string(), 'status');
const header = {
  id: v.string(),
  operation: withDescription(asideText, "The endpoint's path after `/v1/`."),
  label: v.nullable(v.string()),
  created_at: v.string(),
  expires_at: v.nullable(v.string()),
  at: v.nullable(v.string()),
};

export const experimentsResult = { experiments: defineRows({ name: v.string() }), cursor };

export const historyRowSchema = v.object({
  created_at: v.string(),
  run: v.string(),
  label: header.label,
  operation: asideText,
  metric: asideText,
  value: estimate,
  lower: statistic,
  upper: statistic,
  worse: withDescription(
    v.nullable(v.boolean()),
    'Whether it is significantly worse than its baseline; null if that cannot be tested.',
  ),
  p_adjusted: withDescription(pValue, "Of that test, corrected over the run's rows here."),
  at: withDescription(v.string(), "The run's `at`, or else its `created_at`."),
  slice: withDisplay(v.nullable(v.union([v.string(), v.number()])), 'verbatim'),
  reason: withDescription(reason, 'Why `worse` is null.'),
  verdict: withDescription(v.nullable(abVerdict), 'The verdict of an A/B run.'),
});

export const runsResult = {
  name: v.string(),
  runs: withDescription(
    defineRows({
      ...header,
      replaced: withDescription(v.boolean(), 'Whether a later run has replaced it in history.'),
      worse: defineOption(
        v.nullable(v.boolean()),
        'With `history`: whether any of its rows there is `worse`; null for an A/B run, or if no direction is known.',
      ),
      verdict: defineOption(abVerdict, 'With `history`: the verdict of an A/B run.'),
    }),
    'Newest first, by `at` or else `created_at`.',
  ),
  history: defineOption(v.array(historyRowSchema), "The main statistics of this page's runs, oldest first."),
  cursor,
};

const sourceNamesSchema = defineRows({ parameter: v.string(), name: v.string() });

export const runResult = {
  ...header,
  experiment: v.string(),
  version: withDescription(v.string(), 'The version of Holdout that computed it.'),
  files: defineOption(sourceNamesSchema, 'The names of the files of its form.'),
  columns: defineOption(sourceNamesSchema, 'The columns that it read; none if their names may be data values or ids.'),
  omitted: withDescription(
    v.array(v.string()),
    'The keys that `result` lacks, whole or in part, because they showed single rows, ids or labels that are not stored.',
  ),
  result: v.looseObject({}),
};

export const deletionResult = {
  deleted: withDescription(v.number(), 'How many runs were deleted.'),
  complete: withDescription(v.boolean(), 'When false, runs remain: send the request again.'),
  cursor: defineOption(
    withDisplay(v.string(), 'setting'),
    'Send it with the next request, so that no run is deleted twice.',
  ),
};
