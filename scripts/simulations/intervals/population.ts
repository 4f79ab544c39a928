// A population on which intervals are evaluated. Each task lists its own in populations/TASK.ts.

import type { Random } from '../../../src/math/random.ts';
import type { Metric, MetricOptions } from '../../../src/metric-engine/metric.ts';
import type { Sample } from '../../../src/metric-engine/sample.ts';
import type { View } from '../../../src/metric-engine/view.ts';
import type { SamplingDesign } from '../../../src/statistics/resampling/sampling-design.ts';

export interface Population {
  name: string;
  /** A view of about n units. */
  draw(random: Random, n: number): View;
  options?: Partial<MetricOptions>;
  /** Metrics beyond the task's own list, such as members of a family. */
  metrics?: readonly Metric[];
  /** Overrides the default sample sizes. */
  sizes?: number[];
  /** Overrides the size of the large sample that approximates the population, if the default is too slow. */
  populationSize?: number;
  /** The estimand at sample size n, if it differs from the value in one large sample. */
  truth?(metric: Metric, n: number, valueAt: (size: number, seed?: number) => number): number | undefined;
  /**
   * Metrics whose estimate has infinite variance here. No method supports that, so they are measured but not checked.
   */
  infiniteVariance?: string[];
}

/** A standard normal for each row, which in a grouped sample shares half its variance with the row's group. */
export type Noise = () => Float64Array;
export type Sampling = 'plain' | 'grouped' | 'weighted';

export function createPopulation(
  name: string,
  sampling: Sampling,
  drawSample: (drawNoise: Noise, random: Random, n: number) => Sample,
): Population {
  return {
    name,
    draw(random, n) {
      const design: SamplingDesign = { rows: n };
      const drawNormals = (length: number) => new Float64Array(length).map(() => random.normal());
      if (sampling === 'weighted') design.weight = drawNormals(n).map((z) => Math.exp(0.7 * z));
      if (sampling === 'grouped') {
        // Groups of uneven size: 3 rows on average in the smallest sample, and up to 20 in larger ones.
        const meanSize = Math.min(20, Math.max(3, Math.round(n / 20)));
        const codes = new Int32Array(n);
        let size = 0;
        for (let row = 0; row < n; size++) {
          const end = row + 1 + random.below(2 * meanSize - 1);
          codes.fill(size, row, end);
          row = end;
        }
        design.group = { codes, size };
      }
      const { group } = design;
      const drawNoise = () => {
        if (!group) return drawNormals(n);
        const shared = drawNormals(group.size);
        return drawNormals(n).map((z, row) => Math.SQRT1_2 * (z + shared[group.codes[row]]));
      };
      const sample = drawSample(drawNoise, random, n);
      if (!sample.unit) return { sample, design };
      const byRow = { ...design, rows: sample.unit.length };
      if (group) byRow.group = { size: group.size, codes: sample.unit.map((query) => group.codes[query]) };
      return { sample, design: byRow };
    },
  };
}

/** Discretizes `latent` at the thresholds `cuts`. */
export const toClasses = (latent: Float64Array, cuts: number[]) =>
  Int32Array.from(latent, (z) => cuts.filter((cut) => z > cut).length);

export const EVEN_THIRDS = [-0.4307, 0.4307];
export const EVEN_QUARTERS = [-0.6745, 0, 0.6745];
/** Class proportions of 60, 25, 10 and 5%. */
export const UNEVEN_QUARTERS = [0.2533, 1.0364, 1.6449];

export function toStudentT(z: number, random: Random, df: number): number {
  let squares = 0;
  for (let i = 0; i < df; i++) squares += random.normal() ** 2;
  return z / Math.sqrt(squares / df);
}
