import { quoteValue } from '../../core/messages.ts';
import type { Warnings } from '../../core/warnings.ts';
import { createClassCounter } from '../../learners/baseline.ts';
import type { Strata } from './population.ts';
import type { Split, SplitPlan } from './types.ts';

export function warnIfResubstitution({ split }: SplitPlan, warnings: Warnings): void {
  if (split !== 'resubstitution') return;
  warnings.add('resubstitution', 'Every row is on both sides, so test scores are training scores and are optimistic.');
}

/** The first stratum that `rows` lack, or -1. */
function findMissingStratum({ codes, size }: Strata, rows: Int32Array): number {
  const seen = new Uint8Array(size);
  for (let i = 0, left = size; i < rows.length && left > 0; i++) {
    if (seen[codes[rows[i]]] === 0) left--;
    seen[codes[rows[i]]] = 1;
  }
  return seen.indexOf(0);
}

/** Returns a check for each split in turn, which warns of the first held-out subset that lacks a class. */
export function watchHeldOutClasses(strata: Strata | undefined, warnings: Warnings) {
  let warned = false;
  return (split: Split, index: number): void => {
    for (const subset of ['test', 'validation'] as const) {
      const missing = strata && split[subset] && !warned ? findMissingStratum(strata, split[subset]) : -1;
      if (!strata || missing < 0) continue;
      warned = true;
      warnings.add(
        'class_missing_from_split',
        `The ${subset} side of split ${index} has no row of ${quoteValue(strata.name(missing))}, so some metrics are undefined there. Use larger or fewer held-out sides, or merge rare classes.`,
      );
    }
  };
}

/** Returns a check for each split in turn, which warns of the first training subset that lacks a class. */
export function watchTrainingClasses(classes: Strata | undefined, warnings: Warnings) {
  let count = classes && createClassCounter(classes.codes, classes.size);
  return (split: Split, index: number): void => {
    const missing = count?.(split.train).indexOf(0) ?? -1;
    if (!classes || missing < 0) return;
    count = undefined;
    warnings.add(
      'class_missing_from_training',
      `The training side of split ${index} has no row of ${quoteValue(classes.name(missing))}, so its models give that class probability 0.`,
    );
  };
}
