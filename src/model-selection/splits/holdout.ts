import { createValidationError } from '../../core/problem.ts';
import { allocateInt32, registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { createRange, gatherRows } from '../../math/arrays.ts';
import { countCodes, type EncodedColumn } from '../../math/codes.ts';
import { bucketRows, rankDistinct } from '../../math/sort.ts';
import { balanceBySwaps } from './balance.ts';
import { generateIndependentSplits, type SplitRows } from './independent-splits.ts';
import { MersenneTwister } from './mersenne-twister.ts';
import { subsetPopulation } from './subset-population.ts';
import type { Population, SplitPlan, Splitter } from './types.ts';

/** Rows in the order scikit-learn returns them, on which a second cut of `kept` depends. */
interface HoldoutPartition {
  kept: Int32Array;
  out: Int32Array;
}

/** A size below 1 is a fraction, rounded up. */
export const resolveSplitSize = (size: number, units: number) => (size < 1 ? Math.ceil(size * units) : size);

/** Allocates `draws` among strata by the largest remainder method, breaking ties at random. */
function allocateByLargestRemainder(counts: Int32Array, draws: number, random: MersenneTwister): Int32Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const quotas = Float64Array.from(counts, (count) => (count / total) * draws);
  const allocations = Int32Array.from(quotas, Math.floor);
  let left = draws - allocations.reduce((sum, count) => sum + count, 0);
  const remainders = rankDistinct(quotas.map((quota, stratum) => quota - allocations[stratum]));
  const { rows, starts } = bucketRows(remainders.codes, remainders.levels.length);
  for (let rank = remainders.levels.length - 1; left > 0; rank--) {
    const winners = random.shuffle(rows.subarray(starts[rank], starts[rank + 1])).subarray(0, left);
    for (const stratum of winners) allocations[stratum]++;
    left -= winners.length;
  }
  return allocations;
}

function splitStratified(strata: EncodedColumn, nOut: number, random: MersenneTwister): HoldoutPartition {
  const n = strata.codes.length;
  const counts = countCodes(strata);
  const keep = allocateByLargestRemainder(counts, n - nOut, random);
  // The result is unused, but scikit-learn may consume random numbers here and the streams must stay aligned.
  const rest = counts.map((count, stratum) => count - keep[stratum]);
  allocateByLargestRemainder(rest, nOut, random);
  const { rows, starts } = bucketRows(strata.codes, strata.size);
  const kept = allocateInt32(n - nOut);
  const out = allocateInt32(nOut);
  for (let stratum = 0, keptSoFar = 0; stratum < strata.size; keptSoFar += keep[stratum++]) {
    const members = random.shuffle(rows.subarray(starts[stratum], starts[stratum + 1]));
    kept.set(members.subarray(0, keep[stratum]), keptSoFar);
    out.set(members.subarray(keep[stratum]), starts[stratum] - keptSoFar);
  }
  return { kept: random.shuffle(kept), out: random.shuffle(out) };
}

/** Holds out `nOut` rows, or groups if there are any. */
function splitPopulation({ n, strata, groups }: Population, nOut: number, random?: MersenneTwister): HoldoutPartition {
  if (!random) return { kept: createRange(0, n - nOut), out: createRange(n - nOut, n) };
  if (strata && !groups) return splitStratified(strata, nOut, random);
  const order = random.shuffle(createRange(0, groups?.size ?? n));
  const units = { kept: order.subarray(nOut), out: order.subarray(0, nOut) };
  if (!groups) return units;
  if (strata) runInArena(() => balanceBySwaps(groups, strata, units.kept, units.out, random));
  const isOut = allocateInt32(groups.size);
  for (const group of units.out) isOut[group] = 1;
  const { rows, starts } = bucketRows(gatherRows(isOut, groups.codes), 2);
  return { kept: rows.subarray(0, starts[1]), out: rows.subarray(starts[1]) };
}

function buildSubsets(n: number, test: Int32Array, validation?: Int32Array): SplitRows {
  const subsets = allocateInt32(n);
  for (let i = 0; i < test.length; i++) subsets[test[i]] = 1;
  for (const row of validation ?? []) subsets[row] = 2;
  const { rows, starts } = bucketRows(subsets, 3);
  const subset = (index: number) => registerBuffer(rows.slice(starts[index], starts[index + 1]));
  return { train: subset(0), test: subset(1), validation: validation && subset(2) };
}

function validateStrata(strata: EncodedColumn, subsets: number[]): void {
  const location = { parameter: 'stratify' };
  if (countCodes(strata).includes(1)) {
    const hint = 'Merge rare classes, or cut a numeric `stratify` with `n_bins`.';
    throw createValidationError(
      'strata_too_small',
      `A stratum has one row, which cannot be on both sides. ${hint}`,
      location,
    );
  }
  const smallest = Math.min(...subsets);
  if (smallest < strata.size) {
    const detail = `A side of ${smallest} rows cannot hold all ${strata.size} strata. Enlarge it, or use fewer strata.`;
    throw createValidationError('strata_too_small', detail, location);
  }
}

/** One hold-out split, or `n_splits` independent ones. */
export function createHoldoutSplitter(plan: SplitPlan, population: Population): Splitter {
  const { n, strata, groups } = population;
  const [units, noun] = groups ? [groups.size, 'groups'] : [n, 'rows'];
  const nTest = resolveSplitSize(plan.test_size as number, units);
  const nValidation = resolveSplitSize(plan.validation_size ?? 0, units);
  const nTrain = units - nTest - nValidation;
  if (nTrain < 1) {
    const parameter = nTest < units ? 'validation_size' : 'test_size';
    const detail = `Holding out ${nTest + nValidation} of ${units} ${noun} leaves none to train on. Lower \`${parameter}\`.`;
    throw createValidationError('empty_training_side', detail, { parameter });
  }
  if (strata && !groups) validateStrata(strata, [nTrain, nTest, nValidation || nTest]);
  const count = plan.n_splits ?? 1;
  const stream = () => (plan.shuffle ? new MersenneTwister(plan.seed) : undefined);
  return {
    count,
    trainRows: (nTrain / units) * n,
    testRows: ((nTest + nValidation) / units) * n,
    partitions: false,
    splits() {
      const random = stream();
      return generateIndependentSplits(count, () => {
        const { kept, out } = splitPopulation(population, nTest, random);
        const second =
          nValidation > 0 ? splitPopulation(subsetPopulation(population, kept), nValidation, stream()) : undefined;
        return buildSubsets(n, out, second && gatherRows(kept, second.out));
      });
    },
  };
}
