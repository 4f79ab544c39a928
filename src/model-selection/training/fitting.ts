import type { Context } from '../../core/context.ts';
import { isReason, type Reason } from '../../core/reason.ts';
import { runInArena, runOutsideArena } from '../../core/resources/arena.ts';
import { estimateDefaultCost } from '../../learners/cost.ts';
import { allocateColumns } from '../../learners/kernels.ts';
import { learners } from '../../learners/registry.ts';
import type { Dataset, Model, TrainingSet, Workload } from '../../learners/types.ts';
import type { Candidate } from '../input/candidates.ts';
import { ProjectingCostMeter } from './cost-meter.ts';

export type Fit = (subset: TrainingSet) => Model | Reason;

const FAILURE_MESSAGES: Partial<Record<Reason, string>> = {
  too_few_training_rows: 'a training side has fewer rows than `n_neighbors`',
  not_converged: 'it did not converge; lower `C`',
};

/** Consecutive candidates of the same learner, which share its preprocessing. */
function groupCandidatesByLearner(candidates: Candidate[]): Candidate[][] {
  const starts = candidates.flatMap(({ type }, i) => (type === candidates[i - 1]?.type ? [] : [i]));
  return starts.map((start, i) => candidates.slice(start, starts[i + 1]));
}

export interface CandidateSet {
  data: Dataset;
  candidates: Candidate[];
  /** Set where the request names no models. */
  byDefault?: boolean;
}

/** An operation's cost apart from fitting: fixed, and per candidate. */
interface Overhead {
  once: number;
  each: number;
}

/** A learner may exceed its estimate by this factor before the excess is charged, so late rejections are rare. */
const COST_OVERRUN_FACTOR = 1.4;

function planBatch(data: Dataset, batch: Candidate[], loads: Workload[], { limits }: Context) {
  const learner = learners[batch[0].type];
  const job = { data, grid: batch.map(({ settings }) => settings), loads };
  learner.validateSize?.(job, limits);
  return { batch, learner, job, steps: (learner.steps ?? estimateDefaultCost)(job) };
}

/**
 * Charges the whole cost before fitting. Default learners that exceed the budget are dropped, the most expensive first.
 */
export function planFitting(
  { data, candidates, byDefault }: CandidateSet,
  loads: Workload[],
  overhead: Overhead,
  hint: string,
  context: Context,
) {
  let batches = groupCandidatesByLearner(candidates).map((batch) => planBatch(data, batch, loads, context));
  const total = () =>
    batches.reduce((sum, { batch, steps }) => sum + steps + batch.length * overhead.each, overhead.once);
  while (byDefault && batches.length > 2 && !context.budget.canAfford(total())) {
    const mostExpensive = batches.slice(1).reduce((a, b) => (b.steps > a.steps ? b : a));
    batches = batches.filter((batch) => batch !== mostExpensive);
  }
  context.budget.spend(total(), hint);
  const kept = batches.flatMap(({ batch }) => batch);
  if (kept.length < candidates.length) {
    const others = candidates.filter((candidate) => !kept.includes(candidate)).map(({ name }) => `\`${name}\``);
    const why = `With ${others.join(' and ')} too, this is more work than one request may take. Try the rest on their own, or on a sample.`;
    context.assumed.add(
      'models',
      kept.map(({ type }) => type),
      why,
    );
  }

  /** Calls `use` with each candidate's `Fit`. Only one learner's buffers are in memory at a time. */
  const eachFit = <Result>(use: (fit: Fit, name: string) => Result): Result[] =>
    batches.flatMap(({ batch, learner, job, steps }) =>
      runInArena(() => {
        const overrunHint = `\`${batch[0].type}\` is slower than usual on this data. Use fewer rows, splits or candidates.`;
        const meter = new ProjectingCostMeter(context.budget, COST_OVERRUN_FACTOR * steps, overrunHint);
        const train = learner.prepare(job, meter);
        return batch.map(({ name, settings }) => {
          meter.beginCandidate(loads.reduce((rows, { fits, trainRows }) => rows + fits * trainRows, 0));
          const fit: Fit = (subset) => {
            meter.beginFit(subset.size);
            const model = train(subset, settings);
            if (isReason(model))
              context.warnings.add('fit_failed', `"${name}" could not be fitted: ${FAILURE_MESSAGES[model]}.`);
            return model;
          };
          // Learners and splitters cache arrays between fits.
          return runOutsideArena(() => use(fit, name));
        });
      }),
    );
  return { candidates: kept, eachFit };
}

/** Predicts into one reused buffer: a column of values, or a column of probabilities per class. */
export function createPredictor({ n, nClasses }: Dataset) {
  let buffer = allocateColumns(Math.max(1, nClasses), n);
  let views = buffer;
  return (model: Model, rows: Int32Array): Float64Array[] | Reason => {
    if (rows.length > buffer[0].length) buffer = allocateColumns(buffer.length, rows.length);
    if (rows.length !== views[0].length) views = buffer.map((column) => column.subarray(0, rows.length));
    model.predict(rows, views);
    // A non-finite probability affects the whole row, so checking the first column is sufficient.
    const first = views[0];
    for (let i = 0; i < rows.length; i++) if (!Number.isFinite(first[i])) return 'overflow';
    return views;
  };
}
