// User-supplied folds, and the subset (train, validation or test) of each row.

import { quoteValue } from '../../core/messages.ts';
import { createValidationError, type ErrorLocation } from '../../core/problem.ts';
import { toFiniteOrNull, toReportedValue } from '../../core/reason.ts';
import { registerBuffer, runInArena } from '../../core/resources/arena.ts';
import type { CostBudget } from '../../core/resources/cost-budget.ts';
import type { Limits } from '../../core/resources/limits.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows } from '../../math/sort.ts';
import { computeMeanAndSd } from '../../math/vectors.ts';
import type { LabelColumn } from '../../table/types.ts';
import { computeMetricValues } from '../measure.ts';
import type { Metric, MetricOptions } from '../metric.ts';
import { type View, withRows } from '../view.ts';
import { countPartitionRows, partitionRows, type RowPartition } from './partition.ts';

const SUBSET_NAMES = ['train', 'validation', 'test'];

export const isTrainSubset = (side: unknown): boolean => String(side).trim().toLowerCase() === SUBSET_NAMES[0];

export interface Subsets {
  parts: RowPartition[];
  train: Int32Array;
  heldOut: Int32Array;
}

export function partitionBySubset(
  { codes, levels }: LabelColumn,
  locate: (row?: number) => ErrorLocation,
  limits: Limits,
): Subsets {
  const subsetByLevel = levels.map((level) => SUBSET_NAMES.indexOf(String(level).toLowerCase()));
  const unknownLevel = subsetByLevel.indexOf(-1);
  if (unknownLevel >= 0) {
    const detail = `\`side\` holds ${quoteValue(levels[unknownLevel])}. Each row must be train, validation or test.`;
    throw createValidationError('unknown_label', detail, locate(codes.indexOf(unknownLevel)));
  }
  const subsets = gatherRows(Int32Array.from(subsetByLevel), codes);
  const { rows, starts } = runInArena(() => bucketRows(registerBuffer(subsets.map(Math.sign)), 2));
  const [train, heldOut] = [rows.subarray(0, starts[1]), rows.subarray(starts[1])];
  if (heldOut.length === 0) {
    throw createValidationError(
      'no_held_out_rows',
      'Every row of `side` is train. Add the rows of validation or test.',
      locate(),
    );
  }
  const parts = partitionRows({ kind: 'label', codes: subsets, levels: SUBSET_NAMES }, 'side', limits);
  return { parts, train, heldOut };
}

/** A fold's held-out rows, and its training rows where the caller sent them. */
export interface Fold extends RowPartition {
  train?: Int32Array;
}

export function partitionByFold(column: LabelColumn, limits: Limits, subsets?: Subsets): Fold[] {
  const training = new Map(
    subsets && partitionRows(column, 'fold', limits, subsets.train).map(({ name, rows }) => [name, rows]),
  );
  return partitionRows(column, 'fold', limits, subsets?.heldOut).map((part) => ({
    ...part,
    train: training.get(part.name),
  }));
}

function summarizeFoldValues(values: (number | null | undefined)[]) {
  const defined = Float64Array.from(values.filter((value) => typeof value === 'number'));
  const [mean, sd] = computeMeanAndSd(defined).map(toFiniteOrNull);
  return { mean, sd, n_folds: defined.length };
}

export function buildFoldTables(
  view: View,
  folds: readonly Fold[],
  metrics: readonly Metric[],
  options: MetricOptions,
  budget: CostBudget,
) {
  const scoreRows = (rows: Int32Array) =>
    withRows(view, rows, (part) => computeMetricValues(part, metrics, options, budget));
  const hasTraining = folds.some(({ train }) => train);
  const rows = folds.flatMap(({ name, rows, train }) => {
    const trained = train && scoreRows(train);
    const n = countPartitionRows(view, { name, rows });
    return scoreRows(rows).map((outcome, i) => {
      const { value, reason } = toReportedValue(outcome);
      const row = { fold: name, metric: metrics[i].name, n, value, reason };
      if (!hasTraining) return { ...row, train: undefined };
      const training = toReportedValue(trained?.[i] ?? 'no_training_rows');
      return { ...row, train: training.value, reason: reason ?? training.reason };
    });
  });
  const fold_summary = metrics.map(({ name }) => {
    const metricRows = rows.filter(({ metric }) => metric === name);
    const summary = summarizeFoldValues(metricRows.map(({ value }) => value));
    const train_mean = hasTraining ? summarizeFoldValues(metricRows.map(({ train }) => train)).mean : undefined;
    const sdReason = summary.sd === null ? 'too_few_folds' : null;
    return {
      metric: name,
      ...summary,
      train_mean,
      reason: sdReason ?? (train_mean === null ? 'no_training_rows' : null),
    } as const;
  });
  return { folds: rows, fold_summary };
}
