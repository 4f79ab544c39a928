// The expected mutual information of two random labelings (Vinh, Epps and Bailey 2010).
import { estimateSummaryCost } from '../../metric-engine/cost.ts';
import type { MetricOptions, Summarizer, SummarizerContext } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { type Contingency, createContingencySummarizer } from './contingency.ts';
import type { ClusteringSample } from './sample.ts';

export interface ChanceContingency extends Contingency {
  expectedInformation: number;
}

const MIN_MEAN_FOR_SERIES = 2000;

/** E[x log(x / mean)] for the hypergeometric overlap x of a class of `a` rows and a cluster of `b`, among `n`. */
function computeExpectedTerm(a: number, b: number, n: number): number {
  const mean = (a * b) / n;
  if (mean >= MIN_MEAN_FOR_SERIES) {
    const variance = (mean * (n - a) * (n - b)) / (n * (n - 1));
    const third = (variance * (n - 2 * a) * (n - 2 * b)) / (n * (n - 2));
    return variance / (2 * mean) - third / (6 * mean ** 2) + variance ** 2 / (4 * mean ** 3);
  }
  const nextOverThis = (x: number) => ((a - x) * (b - x)) / ((x + 1) * (n - a - b + x + 1));
  const mode = Math.floor(((a + 1) * (b + 1)) / (n + 2));
  let masses = 0;
  let terms = 0;
  const add = (x: number, mass: number) => {
    masses += mass;
    if (x > 0) terms += mass * x * Math.log(x / mean);
  };
  for (let x = mode, mass = 1; mass > 1e-20; mass *= nextOverThis(x++)) add(x, mass);
  for (let x = mode - 1, mass = 1; x >= Math.max(0, a + b - n) && mass > 1e-20; x--) {
    mass /= nextOverThis(x);
    add(x, mass);
  }
  return terms / masses;
}

/** How many classes or clusters have each whole size. */
function countBySize(sizes: Float64Array): Map<number, number> {
  const counts = new Map<number, number>();
  for (const size of sizes.map(Math.round)) if (size > 0) counts.set(size, (counts.get(size) ?? 0) + 1);
  return counts;
}

function computeExpectedInformation({ classSizes, clusterSizes, total }: Contingency): number {
  const n = Math.round(total);
  const clustersBySize = countBySize(clusterSizes);
  let expected = 0;
  for (const [a, classes] of countBySize(classSizes)) {
    for (const [b, clusters] of clustersBySize) {
      expected += classes * clusters * computeExpectedTerm(Math.min(a, n), Math.min(b, n), n);
    }
  }
  return expected / n;
}

export function createAmiSummarizer(
  sample: ClusteringSample,
  _: MetricOptions,
  { totalWeight }: SummarizerContext<ClusteringSample>,
): Summarizer<ChanceContingency> {
  const summarizer = createContingencySummarizer(sample);
  const [a, b] = [sample.classes, sample.clusters].map((size) => Math.min(size, Math.sqrt(2 * totalWeight)));
  const terms = 10 + 20 * Math.sqrt(Math.min(MIN_MEAN_FOR_SERIES, totalWeight / (a * b)));
  return {
    ...summarizer,
    cost: { summary: estimateSummaryCost(summarizer) + 15 * a * b * terms },
    summarize(weights) {
      const summary = summarizer.summarize(weights);
      return { ...summary, expectedInformation: computeExpectedInformation(summary) };
    },
    // The expected information is O(1 / n), so one row's influence on it is negligible.
    differentiate: (summary, value) =>
      assertDefined(summarizer.differentiate)(summary, (perturbed) => value({ ...summary, ...perturbed })),
  };
}
