import { allocateUint8 } from '../../core/resources/arena.ts';
import type { Measurement } from '../../metric-engine/measure.ts';
import { listModelPairs, type Pair } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computeMcnemarPValue, runMcnemarTest } from '../../statistics/tests/mcnemar.ts';
import { testCochranQ } from '../omnibus.ts';
import type { Alignment } from './alignment.ts';
import { sumIncludedWeight } from './influence.ts';

/** A row's influence on a proportion p of `n` rows is (success - p) / n, which identifies the successes. */
function extractSuccesses(measurement: Measurement, n: number, { design, getBins }: Alignment): Uint8Array {
  const { metric, view, value } = measurement;
  const [influence, bins, filter] = [measurement.influence(), getBins(measurement), metric.mean?.among];
  const hits = allocateUint8(design.rows);
  for (let entry = 0; entry < hits.length; entry++) {
    const bin = bins ? bins[entry] : entry;
    hits[entry] = +(Number(value) + n * influence[bin] > 0.5 && (filter?.(view.summary, bin) ?? true));
  }
  return hits;
}

/** McNemar's and Cochran's tests, for a proportion of independent rows. */
export function createProportionTests(measurements: Measurement[], alignment: Alignment, confidence: number) {
  const n = sumIncludedWeight(measurements[0]);
  const { count } = alignment.design;
  const hits = measurements.map((measurement) => extractSuccesses(measurement, n, alignment));
  const countDiscordant = ({ model, baseline }: Pair) => {
    const [modelHits, baselineHits] = [hits[model], hits[baseline]];
    let wins = 0;
    let losses = 0;
    for (let entry = 0; entry < modelHits.length; entry++) {
      wins += (modelHits[entry] & ~baselineHits[entry]) * (count ? count[entry] : 1);
      losses += (baselineHits[entry] & ~modelHits[entry]) * (count ? count[entry] : 1);
    }
    return { wins, losses };
  };
  return {
    pValue(pair: Pair) {
      const { wins, losses } = countDiscordant(pair);
      return computeMcnemarPValue(wins, losses);
    },
    compare(pair: Pair) {
      const { wins, losses } = countDiscordant(pair);
      return runMcnemarTest(wins, losses, n, confidence);
    },
    omnibus: () => testCochranQ(hits.length, listModelPairs(hits.length, 0, 'all').map(countDiscordant)),
  };
}
