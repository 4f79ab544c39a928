import { createValidationError } from '../../core/problem.ts';
import { createRange } from '../../math/arrays.ts';
import { resolveSplitSize } from './holdout.ts';
import type { Population, SplitPlan, Splitter } from './types.ts';

/** Consecutive test subsets that end at the last row, each trained on the rows before it. */
export function createTimeSeriesSplitter(plan: SplitPlan, { n }: Population): Splitter {
  const count = plan.n_splits as number;
  const gap = plan.gap as number;
  const longest = plan.max_train_size ?? n;
  const testRows = plan.test_size === undefined ? Math.floor(n / (count + 1)) : resolveSplitSize(plan.test_size, n);
  const firstTest = n - count * testRows;
  if (testRows < 1 || firstTest - gap < 1) {
    throw createValidationError(
      'too_few_rows',
      `${n} rows or distinct times are too few for ${count} test sides after a gap of ${gap}. Lower \`n_splits\`, \`gap\` or \`test_size\`.`,
      { parameter: 'n_splits' },
    );
  }
  return {
    count,
    trainRows: Math.min(longest, firstTest - gap + ((count - 1) * testRows) / 2),
    testRows,
    partitions: false,
    *splits() {
      for (let fold = 0; fold < count; fold++) {
        const start = firstTest + fold * testRows;
        const end = start - gap;
        const train = { size: Math.min(end, longest), rows: () => createRange(Math.max(0, end - longest), end) };
        yield { repeat: 0, fold, train, test: createRange(start, start + testRows) };
      }
    },
  };
}
