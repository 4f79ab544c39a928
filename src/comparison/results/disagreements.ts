// Lists the items on which a model differs most from its baseline.
import { runInArena } from '../../core/resources/arena.ts';
import type { View } from '../../metric-engine/view.ts';
import { getTask } from '../../tasks/registry.ts';
import { type Contrasts, getPairNames } from '../contrasts.ts';

/** The rows with the largest positive gaps, in order. */
function findLargestGaps(rows: number, gapAt: (row: number) => number, maxCount: number): number[] {
  let [found, minGap]: [number[], number] = [[], 0];
  const best = () => found.sort((a, b) => gapAt(b) - gapAt(a) || a - b).slice(0, maxCount);
  for (let row = 0; row < rows && maxCount > 0; row++) {
    if (!(gapAt(row) > minGap) || found.push(row) < 2 * maxCount) continue;
    found = best();
    minGap = gapAt(found[maxCount - 1]);
  }
  return best();
}

/**
 * For each model, up to `maxCount` items lost against the baseline, then as many gained. If the direction is unknown,
 * these are its lower and higher scores, and `change` is null.
 */
export function listDisagreements(
  views: readonly View[],
  contrasts: Contrasts,
  maxCount: number,
  getId: (row: number) => string,
) {
  const task = getTask(views[0].sample.task);
  return contrasts.pairs
    .filter(({ baseline }) => baseline === contrasts.baseline)
    .flatMap((pair) =>
      runInArena(() => {
        const [scored, base] = [pair.model, pair.baseline].map((model) => task.itemScores?.(views[model].sample));
        if (!scored || !base) return [];
        const [modelValues, baselineValues, sign] = [scored.values, base.values, scored.better === 'lower' ? -1 : 1];
        return (['lost', 'gained'] as const).flatMap((change) => {
          const toward = change === 'lost' ? -sign : sign;
          return findLargestGaps(
            modelValues.length,
            (row) => toward * (modelValues[row] - baselineValues[row]),
            maxCount,
          ).map((row) => ({
            id: getId(row),
            ...getPairNames(contrasts, pair),
            change: scored.better === 'neither' ? null : change,
            model_value: modelValues[row],
            baseline_value: baselineValues[row],
          }));
        });
      }),
    );
}
