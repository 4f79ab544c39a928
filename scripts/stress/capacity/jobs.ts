// Requests that are known to be expensive. The search starts from them and from each operation's example. Parameters
// name the columns of values.ts and tables.ts; `share~2` is another column of the kind `share`.
import { formatCount } from '../../../bench/lib/case.ts';
import type { Columns } from '../fuzz/values.ts';

export const FORMATS = [
  'csv',
  'csv',
  'json',
  'records',
  'jsonl',
  'form',
  'arrow',
  'parquet',
  'parquet',
  'gzip',
] as const;

export interface Job {
  name: string;
  path: string;
  parameters: Record<string, unknown>;
  /** An upper bound on the rows that the limits allow. Undefined if the operation takes no rows. */
  rows?: number;
  /** The job must be accepted at `rows` rows. */
  mustBeAccepted?: true;
  format?: (typeof FORMATS)[number] | 'two files';
  /** Additional columns, each as a few values to repeat. */
  samples?: Columns;
}

/** Long lists are truncated, which leaves enough to reproduce the job. */
export const describeJob = ({ path, rows, format = 'csv', parameters }: Job) =>
  `${path}, ${formatCount(rows ?? 0)} rows as ${format}, ${JSON.stringify(parameters, (_, value) =>
    Array.isArray(value) && value.length > 12 ? [...value.slice(0, 2), `and ${value.length - 2} more`] : value,
  )}`;

const binary = { task: 'classification', y_true: 'bit', y_score: 'share' };
const regression = { task: 'regression', y_true: 'real', y_pred: 'amount' };
const parsingOnly = { ...binary, metrics: ['brier'], ci: 'none' };
const learning = { task: 'regression', y_true: 'real', features: ['amount', 'share', 'kind'], models: ['linear'] };
const models = [
  { name: 'a', y_score: 'share' },
  { name: 'b', y_score: 'tied' },
];
const readout = { variant: 'arm', metrics: ['bit', 'amount'] };
const variants = [{ name: 'control' }, { name: 'treatment' }];

const listColumnCopies = (kind: string, length: number) => Array.from({ length }, (_, i) => `${kind}~${i}`);

const createJobs = (path: string, ...jobs: Omit<Job, 'path'>[]) => jobs.map((job) => ({ ...job, path: `/v1/${path}` }));

export const jobs: Job[] = [
  ...createJobs(
    'metrics',
    { name: 'binary, curves', parameters: { ...binary, curves: true }, rows: 1.1e6, mustBeAccepted: true },
    { name: 'regression', parameters: regression, rows: 1.1e6 },
    { name: 'groups, slices', parameters: { ...binary, group: 'user', by: 'kind' }, rows: 1e6 },
    { name: 'ranking', parameters: { ...binary, task: 'ranking', query: 'user' }, rows: 1.1e6 },
    { name: 'spearman, bca', parameters: { ...regression, metrics: ['spearman'], ci: 'bca' }, rows: 5.4e5 },
    { name: 'threshold, bootstrap', parameters: { ...binary, metrics: ['recall_at_fpr'], ci: 'basic' }, rows: 1.1e6 },
    {
      name: 'corrected mean, bootstrap',
      parameters: { task: 'scores', score: 'share', gold: 'tied', ci: 'basic' },
      rows: 4e5,
    },
    {
      name: 'UUID queries, slices',
      parameters: { ...binary, task: 'ranking', query: 'session', by: 'shop' },
      rows: 1e6,
      mustBeAccepted: true,
    },
    {
      name: 'Parquet, curves, groups, slices',
      parameters: { ...binary, curves: true, group: 'user', by: 'kind' },
      rows: 1e6,
      mustBeAccepted: true,
      format: 'parquet',
    },
    { name: 'JSON columns', parameters: binary, rows: 1.1e6, format: 'json', mustBeAccepted: true },
    { name: 'JSON with ids', parameters: { ...parsingOnly, group: 'uuid' }, rows: 4.6e5, format: 'json' },
    { name: 'JSON records', parameters: parsingOnly, rows: 4.3e5, format: 'records' },
    { name: 'JSON Lines', parameters: parsingOnly, rows: 1.1e6, format: 'jsonl' },
    { name: 'gzip', parameters: parsingOnly, rows: 1.1e6, format: 'gzip' },
    { name: 'form', parameters: binary, rows: 1.1e6, format: 'form' },
    { name: 'Arrow', parameters: binary, rows: 1.1e6, format: 'arrow' },
    { name: 'Arrow with ids', parameters: { ...parsingOnly, group: 'uuid' }, rows: 4.8e5, format: 'arrow' },
  ),
  ...createJobs('bootstrap', { name: 'median', parameters: { x: 'real', statistic: 'median' }, rows: 1.1e6 }),
  ...createJobs('splits', { name: 'stratified', parameters: { stratify: 'bit', n_splits: 2 }, rows: 1e6 }),
  ...createJobs(
    'cross-validate',
    {
      name: 'linear, tree',
      parameters: { ...learning, models: ['linear', { type: 'tree', max_depth: 6 }] },
      rows: 1e5,
    },
    {
      name: 'every learner',
      parameters: {
        task: 'classification',
        y_true: 'bit',
        features: [...listColumnCopies('real', 6), ...listColumnCopies('whole', 8)],
      },
      rows: 48_000,
      mustBeAccepted: true,
    },
    {
      name: 'wide',
      parameters: { task: 'classification', y_true: 'bit', features: listColumnCopies('tied', 5000) },
      rows: 290,
      format: 'form',
    },
  ),
  ...createJobs('learning-curve', {
    name: 'subsampling',
    parameters: { ...learning, split: 'subsampling', n_splits: 50 },
    rows: 1e5,
  }),
  ...createJobs('bias-variance', {
    name: 'groups',
    parameters: { ...learning, group: 'session' },
    rows: 1e5,
    format: 'records',
  }),
  ...createJobs(
    'compare',
    {
      name: 'two models',
      parameters: { task: 'classification', y_true: 'bit', models, metrics: ['roc_auc', 'brier'] },
      rows: 1e6,
    },
    {
      name: 'a cluster for each row',
      parameters: { task: 'clustering', models: ['amount', 'share'], features: 'whole' },
      rows: 46_000,
    },
    {
      name: 'two regressors',
      parameters: { task: 'regression', y_true: 'real', models: ['amount', 'share'] },
      rows: 1e6,
      mustBeAccepted: true,
    },
    {
      name: 'survival',
      parameters: { task: 'survival', duration: 'amount', event: 'bit', event_value: 1, models },
      rows: 1e6,
    },
    {
      name: '100 models, all pairs',
      parameters: {
        task: 'classification',
        y_true: 'bit',
        models: listColumnCopies('share', 100).map((name) => ({ name, y_score: name })),
        metrics: ['roc_auc', 'brier', 'accuracy', 'log_loss'],
        pairs: 'all',
      },
      rows: 22_000,
    },
  ),
  ...createJobs(
    'compare/scores',
    { name: 'Wilcoxon', parameters: { test: 'wilcoxon', models: ['share', 'amount'] }, rows: 1.1e6 },
    { name: 'long form', parameters: { test: 'paired_t', model: 'turn', id: 'session', score: 'share' }, rows: 1.1e6 },
  ),
  ...createJobs('compare/binomial', { name: 'n = 1e9', parameters: { successes: 3e8, n: 1e9, p: 0.3 } }),
  ...createJobs(
    'ab/analyze',
    { name: 'rows', parameters: readout, rows: 3e6 },
    {
      name: '200 metrics, 98 segments',
      parameters: { variant: 'arm', metrics: listColumnCopies('tied', 200), by: 'region' },
      rows: 20_000,
    },
    { name: 'units', parameters: { ...readout, unit: 'uuid', per: 'unit' }, rows: 6e5 },
    {
      name: 'quantile, CUPED',
      parameters: {
        variant: 'arm',
        metrics: [
          { column: 'amount', quantile: 0.9 },
          { column: 'real', covariate: 'share' },
        ],
      },
      rows: 1e6,
    },
  ),
  ...createJobs(
    'checks/consistency',
    { name: 'by row', parameters: { reference: 'share', current: 'tied' }, rows: 1.1e6 },
    {
      name: 'by id',
      parameters: { reference: 'share', current: 'share', reference_id: 'row', current_id: 'row' },
      rows: 5e5,
    },
  ),
  ...createJobs(
    'checks/drift',
    { name: 'two columns', parameters: { reference: 'real', current: 'amount' }, rows: 1.1e6 },
    { name: 'two files', parameters: { columns: ['tied', 'kind', 'share'] }, rows: 8e5, format: 'two files' },
  ),
  ...createJobs('checks/metamorphic', {
    name: 'equal',
    parameters: { relation: 'equal', source: 'share', follow_up: 'tied' },
    rows: 1.1e6,
  }),
  ...createJobs('checks/perturb', {
    name: 'noise',
    parameters: { perturbations: [{ type: 'noise', columns: ['real', 'share'] }] },
    rows: 1.5e5,
  }),
  ...createJobs('ab/assign', { name: 'units', parameters: { salt: 's', units: 'row', variants }, rows: 2e5 }),
  ...createJobs('ab/plan', {
    name: 'a tiny effect',
    parameters: { type: 'proportion', baseline: 0.01, mde: 1e-5, sequential: true },
  }),
];
