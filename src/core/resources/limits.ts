import type { Code } from '../codes.ts';
import { formatInteger, quoteValue } from '../messages.ts';
import { createTooLargeError, type ErrorLocation } from '../problem.ts';

interface LimitErrorTemplate {
  code: Code<'too_large'>;
  /** What the message says was measured. Defaults to "number of" and the limit's name. */
  quantity?: string;
  hint: string;
}

const defineLimit = (max: number, description: string, error: LimitErrorTemplate) => ({ max, description, error });

/** Every limit of size and work. The catalog and the docs list these records. */
export const limits = {
  bodyBytes: defineLimit(100_000_000, 'Bytes in streamed text, before and after decompression, or in a form', {
    code: 'body_too_large',
    quantity: 'number of bytes read',
    hint: 'Omit unused columns, merge identical rows with `count`, or send `summaries` for an A/B test.',
  }),
  heldBytes: defineLimit(40_000_000, 'Bytes buffered in full: Parquet, Arrow, zip, or a form before its last file', {
    code: 'body_too_large',
    quantity: 'number of bytes to buffer',
    hint: 'Omit unused columns, or send CSV, which is streamed.',
  }),
  memoryBytes: defineLimit(96_000_000, 'Bytes of memory that the data and the computation use at once', {
    code: 'too_much_memory',
    quantity: 'memory use in bytes',
    hint: 'Send fewer rows, request fewer options at a time, or use the command line, which has no limits.',
  }),
  formTextBytes: defineLimit(2_000_000, 'Bytes in the fields of a form', {
    code: 'body_too_large',
    hint: 'Send the table as a file.',
  }),
  jsonFileBytes: defineLimit(14_000_000, 'Bytes in a JSON file that is not read as a list of records', {
    code: 'body_too_large',
    quantity: 'number of bytes read',
    hint: 'Send a list of records, set `records` to the path of one (records=samples), or send CSV or Parquet.',
  }),
  decodedBytes: defineLimit(40_000_000, 'Bytes of Parquet or Arrow that are decoded at once', {
    code: 'too_large_decoded',
    hint: 'Write smaller row groups or record batches.',
  }),
  footerBytes: defineLimit(2_000_000, 'Bytes in the footer of a Parquet file', {
    code: 'too_large_decoded',
    hint: 'Write the Parquet file with fewer columns, or larger row groups.',
  }),
  jsonBytes: defineLimit(28_000_000, 'Bytes in a JSON body', {
    code: 'body_too_large',
    quantity: 'number of bytes read',
    hint: 'Send the table as CSV or Parquet, with its Content-Type and the parameters in the query string.',
  }),
  jsonValues: defineLimit(3_100_000, 'Values in a JSON body, where text, lists and objects count as several', {
    code: 'too_many_values',
    quantity: 'weighted number of JSON values read',
    hint: 'Send the table as an object of lists, or as a file: CSV, Parquet, or JSON with `records`.',
  }),
  nesting: defineLimit(32, 'Levels of nesting in JSON', {
    code: 'too_deep',
    quantity: 'JSON nesting depth reached',
    hint: 'Flatten or remove the nested field.',
  }),
  listItems: defineLimit(20_000, 'Items in a list parameter that is not a column', {
    code: 'too_many_items',
    hint: 'Send fewer in each request.',
  }),
  recordContainers: defineLimit(100_000, 'Lists and objects in one record of a JSON file', {
    code: 'too_many_values',
    quantity: 'number of lists and objects read',
    hint: 'Omit the fields that are not needed.',
  }),
  columns: defineLimit(10_000, 'Columns in a table', {
    code: 'too_many_columns',
    hint: 'Send only the columns that are needed.',
  }),
  keyColumns: defineLimit(10, 'Columns that together make one id, group or slice', {
    code: 'too_many_columns',
    hint: 'Name fewer columns.',
  }),
  rows: defineLimit(1_100_000, 'Rows loaded into memory', { code: 'too_many_rows', hint: 'Send fewer rows.' }),
  cells: defineLimit(4_000_000, 'Values loaded into memory: rows times named columns', {
    code: 'too_many_rows',
    hint: 'Send fewer rows, or name fewer columns.',
  }),
  scannedCells: defineLimit(50_000_000, 'Values aggregated while streaming (A/B rows)', {
    code: 'too_many_rows',
    hint: 'Send `summaries`, or name fewer columns.',
  }),
  formattedCells: defineLimit(2_000_000, 'Numbers written with thousands separators or currency signs', {
    code: 'too_many_values',
    quantity: 'count of formatted numbers read',
    hint: 'Save the numbers without thousands separators or currency signs.',
  }),
  emptyRows: defineLimit(1_100_000, 'Empty rows in CSV, which are skipped', {
    code: 'too_many_rows',
    hint: 'Remove them.',
  }),
  rowLength: defineLimit(4_000_000, 'Characters in a row of CSV or a record of a JSON file', {
    code: 'row_too_long',
    quantity: 'number of characters read from one row',
    hint: 'Look for an unclosed quote, and send files with curl --data-binary, because -d removes line breaks.',
  }),
  cellLength: defineLimit(1_000, 'Characters in a label, or in an id that is assigned', {
    code: 'cell_too_long',
    quantity: 'number of characters',
    hint: 'Send a short name or a hash.',
  }),
  labels: defineLimit(100_000, 'Distinct labels, over all columns', {
    code: 'too_many_labels',
    quantity: 'number of distinct labels read',
    hint: 'Check that it is the right column: labels name classes or groups, not scores or ids.',
  }),
  ids: defineLimit(1_000_000, 'Distinct ids, over all columns', {
    code: 'too_many_ids',
    quantity: 'number of distinct ids read',
    hint: 'Number the ids, aggregate to one row for each, or send `summaries` for an A/B test.',
  }),
  textBytes: defineLimit(24_000_000, 'Bytes of distinct labels and ids, over all columns', {
    code: 'too_large_decoded',
    quantity: 'size in bytes of the distinct text read',
    hint: 'Save the sheet as CSV.',
  }),
  returnedCells: defineLimit(300_000, 'Values in a returned table', {
    code: 'too_many_rows',
    hint: 'Send the table in parts.',
  }),
  returnedBytes: defineLimit(8_000_000, 'Characters of text in a returned table', {
    code: 'too_many_rows',
    hint: 'Send the table in parts.',
  }),
  waitSeconds: { max: 5, description: 'Seconds that a large request waits in the queue before a 503' },
  stallSeconds: { max: 10, description: 'Seconds that an upload may take over 128 KB before a 408' },
  uploadSeconds: { max: 300, description: 'Seconds that an upload may take in all before a 408' },
  resamples: defineLimit(1_000_000, 'Bootstrap replicates (`n_resamples`)', {
    code: 'too_much_work',
    hint: 'A few thousand are enough for a 95% interval.',
  }),
  classes: defineLimit(1_000, 'Classes or clusters', {
    code: 'too_many_classes',
    hint: 'Send only the most frequent labels.',
  }),
  slices: defineLimit(1_000, 'Slices, segments or folds named by a column', {
    code: 'too_many_slices',
    quantity: 'number of distinct values',
    hint: 'Use a coarser column, or a longer period for times.',
  }),
  outputCells: defineLimit(2_000_000, 'Values in a response', {
    code: 'output_too_large',
    quantity: 'output size',
    hint: 'Use fewer rows, or make fewer splits.',
  }),
  steps: defineLimit(10_000_000_000, 'Counted steps of computation, each about a nanosecond', {
    code: 'too_much_work',
    quantity: 'estimated cost',
    hint: 'Send fewer rows.',
  }),

  // Learners
  linearTerms: defineLimit(1_000, 'Terms of a linear model, after one-hot encoding and `degree`', {
    code: 'too_many_terms',
    hint: 'Lower `degree`, or use fewer features.',
  }),
  logisticWeights: defineLimit(50_000, 'Features times classes in a logistic model', {
    code: 'too_many_terms',
    hint: 'Use fewer features or classes.',
  }),

  // Splits and cross-validation
  splits: defineLimit(100_000, 'Splits in a request', {
    code: 'too_many_splits',
    hint: 'Lower `n_splits` or `n_repeats`.',
  }),
  candidates: defineLimit(200, 'Candidate models, after grids are expanded', {
    code: 'too_many_candidates',
    hint: 'Use a coarser grid.',
  }),
  learnerRows: defineLimit(100_000, 'Rows for the built-in learners', {
    code: 'too_many_rows',
    quantity: 'number of rows',
    hint: 'Send a sample, or train elsewhere on /v1/splits and post the predictions to /v1/metrics.',
  }),
  featureColumns: defineLimit(5_000, 'Features, after one-hot encoding', {
    code: 'too_many_features',
    quantity: 'number of encoded features',
    hint: 'Use fewer features, or train elsewhere on /v1/splits and post the predictions to /v1/metrics.',
  }),
  featureCells: defineLimit(1_500_000, 'Rows times features (after one-hot encoding) plus classes', {
    code: 'too_many_features',
    quantity: 'number of encoded values',
    hint: 'Use fewer features or rows, or train elsewhere on /v1/splits and post the predictions to /v1/metrics.',
  }),
  pooledCells: { max: 1_500_000, description: 'Held-out predictions times (classes + 2) that `pooled` can score' },
  foldRows: defineLimit(50_000, 'Rows of `folds` (splits times candidates times metrics), or of `comparisons`', {
    code: 'output_too_large',
    quantity: 'length of `folds`',
    hint: 'Remove `pairs`, or use fewer candidates.',
  }),

  // Comparisons
  comparedModels: defineLimit(100, 'Models, or sets of rows, in a comparison', {
    code: 'too_many_models',
    hint: 'Check that it names the right column, or send fewer at a time.',
  }),
  ratedModels: defineLimit(500, 'Models in `/v1/compare/battles`', {
    code: 'too_many_models',
    hint: 'Check that it names the right column, or send fewer at a time.',
  }),
  pairedRows: defineLimit(
    2_200_000,
    'Rows times models, plus groups, plus 70 for each comparison, in `/v1/compare`; `sample_weight`, `by` and a bootstrap each count as one more model',
    { code: 'too_many_rows', hint: 'Compare fewer models at a time.' },
  ),
  comparisons: defineLimit(20_000, 'Comparisons in a response: pairs times metrics times slices', {
    code: 'output_too_large',
    hint: 'Request fewer models, pairs, metrics or slices.',
  }),
  pairedReplicates: defineLimit(4_000_000, 'Replicates of a paired bootstrap, times models, times metrics', {
    code: 'too_much_work',
    hint: 'Lower `n_resamples`, or request fewer models or metrics.',
  }),

  // Checks
  listedRows: { max: 10_000, description: 'Rows that a check lists (`max_rows`)' },
  perturbations: { max: 100, description: 'Perturbations in a request' },
  perturbedText: defineLimit(16_000_000, 'Characters of text and column names, over all perturbed tables', {
    code: 'output_too_large',
    quantity: 'number of output characters',
    hint: 'Request fewer perturbations at a time, or send the table in parts.',
  }),

  // A/B tests
  variants: defineLimit(100, 'Variants in an A/B test', {
    code: 'too_many_variants',
    hint: "Check that it holds the variants' names, not ids or values.",
  }),
  abMetrics: defineLimit(200, 'Metrics in an A/B readout', {
    code: 'too_many_metrics',
    quantity: 'number of metrics',
    hint: 'Send fewer in each request.',
  }),
  summaryDates: defineLimit(10_000, 'Distinct values of `time` in A/B summaries', {
    code: 'too_many_slices',
    hint: 'Aggregate the summaries by day, or omit `time`.',
  }),
  abResults: defineLimit(20_000, 'Comparisons in an A/B readout: metrics times pairs times segments', {
    code: 'too_many_results',
    quantity: 'number of comparisons',
    hint: 'Request fewer metrics, segments, dates or pairs.',
  }),
  unitSums: defineLimit(4_000_000, 'Sums held with `unit`: 2 a unit for each metric, up to 6 with covariates', {
    code: 'too_many_units',
    quantity: 'number of sums over units',
    hint: 'Send fewer metrics, `summaries`, or one row for each unit without `unit`. For a `timeline`, give metrics a `window_days`.',
  }),
  unitPairs: defineLimit(500_000, 'Pairs of a unit and a segment, or of a crossover unit and a variant', {
    code: 'too_many_units',
    hint: 'Check `unit`, or send `summaries`.',
  }),
  assignedUnits: defineLimit(200_000, 'Units assigned in one request', {
    code: 'too_many_units',
    hint: "Send them in parts: a unit's variant depends at most on its own stratum.",
  }),
  assignedCharacters: defineLimit(8_000_000, 'Characters of ids and variant names in one assignment', {
    code: 'too_many_units',
    hint: 'Send the units in parts.',
  }),

  // What a report for reading shows. It says what it leaves out; JSON and CSV leave out nothing.
  reportRows: { max: 200, description: 'Rows of a table in a text or HTML report' },
  reportColumns: { max: 40, description: 'Columns of a table in a text or HTML report' },
  reportPanels: { max: 12, description: 'Charts in one section of an HTML report' },
  reportMarks: { max: 40, description: 'Intervals, bars or ranked models in one chart' },
  reportSeries: { max: 8, description: 'Lines in one chart' },

  // Experiments
  experimentName: { max: 100, description: 'Characters in the name of an experiment, or the label of a run' },
  runBytes: defineLimit(5_000_000, 'Bytes in a saved run; a larger result is returned but not saved', {
    code: 'run_too_large',
    quantity: 'size of the run in bytes',
    hint: 'Request fewer slices, folds or metrics.',
  }),
  listedRuns: defineLimit(50_000, 'Runs in an experiment that can be listed', {
    code: 'too_many_runs',
    hint: 'Each still opens by its id. Start another experiment, and set `expires_in_days` on its runs.',
  }),
  pageSize: { max: 500, description: 'Experiments or runs in one page of a listing (`limit`)' },
} as const;

export type Limits = Record<keyof typeof limits, { readonly max: number }>;

/** V8 fails on a string of 2^29 characters, an array of 2^27 items, or recursion some thousands of levels deep. */
const ENGINE_LIMITS = {
  jsonFileBytes: { max: 500_000_000 },
  jsonValues: { max: 130_000_000 },
  rowLength: { max: 100_000_000 },
  nesting: { max: 500 },
} satisfies Partial<Limits>;

/** For a caller that runs operations in its own process, where only the JavaScript engine sets limits. */
export const unlimited = {
  ...Object.fromEntries(Object.keys(limits).map((name) => [name, { max: Number.POSITIVE_INFINITY }])),
  ...ENGINE_LIMITS,
} as Limits;

/** A limit's name in the catalog, the docs and error messages. */
export const formatLimitName = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The limits that reject a request with a 413. The others are timeouts, schema bounds or truncate a report. */
export type LimitName = {
  [Name in keyof Limits]: (typeof limits)[Name] extends { error: unknown } ? Name : never;
}[keyof Limits];

/** The error's location, and any overrides of the limit's defaults. */
type LimitErrorOptions = ErrorLocation & Partial<LimitErrorTemplate>;

/** Throws a 413 if `actual` exceeds the limit. A string as `options` is the parameter to change. */
export function assertWithinLimit(
  activeLimits: Limits,
  name: LimitName,
  actual: number,
  options?: string | LimitErrorOptions,
): void {
  const { max } = activeLimits[name];
  if (actual <= max) return;
  throw createLimitError(name, actual, max, typeof options === 'string' ? { parameter: options } : options);
}

/** The error of `assertWithinLimit`, for a caller whose `options` are too costly to build on every check. */
export function createLimitError(name: LimitName, actual: number, max: number, options: LimitErrorOptions = {}) {
  const defaults = limits[name].error;
  const publicName = formatLimitName(name);
  const {
    code = defaults.code,
    hint = defaults.hint,
    quantity = defaults.quantity ?? `number of ${publicName.replaceAll('_', ' ')}`,
    ...location
  } = options;
  const { parameter, column, row } = location;
  const source = parameter ? ` in ${row === undefined ? '' : `row ${row} of `}\`${parameter}\`` : '';
  const subject = `${quantity}${source}${column && column !== parameter ? ` (column ${quoteValue(column)})` : ''}`;
  const detail = `The ${subject}, ${formatInteger(Math.ceil(actual))}, exceeds the limit \`${publicName}\` (${formatInteger(max)}). ${hint}`;
  return createTooLargeError(code, detail, parameter || column ? location : undefined);
}
