// Concordance in n log n: a sweep through time, with a Fenwick tree over the ranks of the risks.
import { allocateFloat64, registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { bucketRows, rankDistinct } from '../../math/sort.ts';
import { dot } from '../../math/vectors.ts';
import type { Summarizer, SummarizerContext, ValueOrReason } from '../../metric-engine/metric.ts';
import type { Sample } from '../../metric-engine/sample.ts';

export interface SurvivalSample extends Sample {
  task: 'survival';
  duration: Float64Array;
  /** 1 for an event, 0 for a censored row. */
  event: Float64Array;
  risk: Float64Array;
  /** Only events before it count. */
  horizon?: number;
}

/** Rows in stages: a time's events are stage 2t, and its censored rows 2t + 1. An event precedes every later stage. */
interface Stages {
  /** Each row's position in stage order. */
  positions: Int32Array;
  starts: Int32Array;
  /** Indexed by position. */
  riskRanks: Int32Array;
  risks: number;
  /** The distinct times before the horizon. */
  counted: number;
}

function buildStages({ duration, event, risk, horizon = Infinity }: SurvivalSample): Stages {
  const { codes, levels } = rankDistinct(duration);
  for (let row = 0; row < codes.length; row++) codes[row] = 2 * codes[row] + 1 - event[row];
  const { rows, starts } = bucketRows(codes, 2 * levels.length);
  for (let position = 0; position < rows.length; position++) codes[rows[position]] = position;
  const ranked = rankDistinct(risk);
  const counted = levels.findLastIndex((time) => time < horizon) + 1;
  return { positions: codes, starts, riskRanks: gatherRows(ranked.codes, rows), risks: ranked.levels.length, counted };
}

/** Running totals of weight by rank. */
class RankTotals {
  total = 0;
  readonly #tree: Float64Array;
  readonly #weightByRank: Float64Array;

  constructor(size: number) {
    this.#tree = allocateFloat64(size + 1);
    this.#weightByRank = allocateFloat64(size);
  }

  add(rank: number, weight: number): void {
    const tree = this.#tree;
    this.total += weight;
    this.#weightByRank[rank] += weight;
    for (let node = rank + 1; node < tree.length; node += node & -node) tree[node] += weight;
  }

  /** Ties count half. */
  below(rank: number): number {
    let total = this.#weightByRank[rank] / 2;
    for (let node = rank; node > 0; node &= node - 1) total += this.#tree[node];
    return total;
  }
}

/** For each time, the weight that is censored then, and the weight that lasts longer. */
function computeCensoring({ starts }: Stages, weights: Float64Array) {
  const [censored, later] = [allocateFloat64(starts.length >> 1), allocateFloat64(starts.length >> 1)];
  for (let time = censored.length - 1, cumulative = 0; time >= 0; time--) {
    later[time] = cumulative;
    for (let at = starts[2 * time + 1]; at < starts[2 * time + 2]; at++) censored[time] += weights[at];
    for (let at = starts[2 * time]; at < starts[2 * time + 2]; at++) cumulative += weights[at];
  }
  return { censored, later };
}

type Censoring = ReturnType<typeof computeCensoring>;

/**
 * Uno et al. (2011) weight an event by 1 / G², where G is the Kaplan-Meier estimate of the censoring survival function.
 */
function computePairWeights({ starts, counted }: Stages, censoring?: Censoring): Float64Array {
  const pairWeights = allocateFloat64(starts.length >> 1).fill(1, 0, counted);
  for (let time = 0, uncensored = 1; censoring && time < counted; time++) {
    const { censored, later } = censoring;
    if (censored[time] > 0) uncensored *= later[time] / (later[time] + censored[time]);
    pairWeights[time] = uncensored > 0 ? uncensored ** -2 : 0;
  }
  return pairWeights;
}

/** Adds how each row moves G, and through it the weights of the events. `slopes` holds the events' own terms so far. */
function addCensoringSlopes(
  slopes: Float64Array,
  { starts }: Stages,
  { censored, later }: Censoring,
  weights: Float64Array,
) {
  const fromThenOn = allocateFloat64(censored.length + 1);
  for (let time = censored.length - 1; time >= 0; time--) {
    fromThenOn[time] = fromThenOn[time + 1];
    for (let at = starts[2 * time]; at < starts[2 * time + 1]; at++) fromThenOn[time] -= 2 * weights[at] * slopes[at];
  }
  for (let time = 0, outlasting = 0; time < censored.length; time++) {
    const [gradient, atRisk] = [fromThenOn[time], later[time] + censored[time]];
    for (let at = starts[2 * time]; at < starts[2 * time + 1]; at++) slopes[at] += outlasting;
    for (let at = starts[2 * time + 1]; at < starts[2 * time + 2]; at++)
      slopes[at] += outlasting - (gradient / atRisk || 0);
    if (later[time] > 0) outlasting += gradient * (1 / later[time] - 1 / atRisk);
  }
}

export interface Concordance {
  index: ValueOrReason;
  isEvent(bin: number): boolean;
  influence(): Float64Array;
}

/** The index, and each event's own term in its slope. */
function accumulateConcordance({ starts, riskRanks, risks }: Stages, weights: Float64Array, pairWeights: Float64Array) {
  const [concordant, comparable] = [allocateFloat64(weights.length), allocateFloat64(weights.length)];
  const later = new RankTotals(risks);
  for (let stage = starts.length - 2; stage >= 0; stage--) {
    const scale = stage % 2 === 0 ? pairWeights[stage >> 1] : 0;
    for (let at = starts[stage]; scale > 0 && at < starts[stage + 1]; at++) {
      concordant[at] = scale * later.below(riskRanks[at]);
      comparable[at] = scale * later.total;
    }
    for (let at = starts[stage]; at < starts[stage + 1]; at++) later.add(riskRanks[at], weights[at]);
  }
  const pairs = dot(comparable, weights);
  const index = dot(concordant, weights) / pairs;
  for (let at = 0; at < concordant.length; at++) concordant[at] = (concordant[at] - index * comparable[at]) / pairs;
  return { pairs, index, rowTerms: concordant };
}

function computeConcordance(
  stages: Stages,
  weights: Float64Array,
  allowsForCensoring: boolean,
): Omit<Concordance, 'isEvent'> {
  const { starts, riskRanks, risks } = stages;
  const pairWeights = runInArena(() =>
    computePairWeights(stages, allowsForCensoring ? computeCensoring(stages, weights) : undefined),
  );
  const { pairs, index, rowTerms } = runInArena(() => accumulateConcordance(stages, weights, pairWeights));

  function influence(): Float64Array {
    const slopes = registerBuffer(rowTerms.slice());
    if (allowsForCensoring)
      runInArena(() => addCensoringSlopes(slopes, stages, computeCensoring(stages, weights), weights));
    const earlier = new RankTotals(risks);
    for (let stage = 0; stage < starts.length - 1; stage++) {
      for (let at = starts[stage]; at < starts[stage + 1]; at++) {
        slopes[at] += (earlier.total * (1 - index) - earlier.below(riskRanks[at])) / pairs;
      }
      const scale = stage % 2 === 0 ? pairWeights[stage >> 1] : 0;
      for (let at = starts[stage]; scale > 0 && at < starts[stage + 1]; at++)
        earlier.add(riskRanks[at], scale * weights[at]);
    }
    return slopes;
  }
  return { index: pairs > 0 ? index : 'no_comparable_pairs', influence };
}

/** More rows would only increase the power of the test. */
const MAX_TESTED_ROWS = 50_000;

/**
 * Concordant less discordant pairs, in standard errors under the hypothesis that risks are unrelated to time. Each time
 * adds an independent Mann-Whitney statistic of its events against later rows (Jonckheere 1954). Ties in risk make it
 * conservative.
 */
export function computeConcordanceZScore(sample: SurvivalSample, counts?: Float64Array): number {
  const stride = Math.ceil(sample.risk.length / MAX_TESTED_ROWS);
  const rows = Int32Array.from({ length: Math.ceil(sample.risk.length / stride) }, (_, index) => index * stride);
  const [duration, event, risk] = [sample.duration, sample.event, sample.risk].map((values) =>
    gatherRows(values, rows),
  );
  const { positions, starts, riskRanks, risks, counted } = buildStages({ ...sample, duration, event, risk });
  const weights = allocateFloat64(positions.length);
  for (const [index, row] of rows.entries()) weights[positions[index]] = counts?.[row] ?? 1;
  const later = new RankTotals(risks);
  let [excess, variance] = [0, 0];
  for (let stage = starts.length - 2; stage >= 0; stage--) {
    let eventCount = 0;
    for (let at = starts[stage]; stage % 2 === 0 && stage < 2 * counted && at < starts[stage + 1]; at++) {
      excess += weights[at] * (later.below(riskRanks[at]) - later.total / 2);
      eventCount += weights[at];
    }
    variance += (eventCount * later.total * (eventCount + later.total + 1)) / 12;
    for (let at = starts[stage]; at < starts[stage + 1]; at++) later.add(riskRanks[at], weights[at]);
  }
  return excess / Math.sqrt(variance) || 0;
}

const defineConcordanceSummarizer =
  (allowsForCensoring: boolean) =>
  (sample: SurvivalSample, _: unknown, { shared }: SummarizerContext<SurvivalSample>): Summarizer<Concordance> => {
    const stages = shared(buildStages);
    const { positions, counted } = stages;
    const events = new Uint8Array(positions.length);
    for (let row = 0; row < positions.length; row++) events[positions[row]] = sample.event[row];
    events.fill(0, stages.starts[2 * counted]);
    return {
      bins: { codes: positions, size: positions.length },
      cost: { summary: 8 * positions.length * Math.log2(2 + stages.risks) },
      summarize: (weights) => ({
        ...computeConcordance(stages, weights, allowsForCensoring),
        isEvent: (bin) => events[bin] === 1,
      }),
    };
  };

export const harrell = defineConcordanceSummarizer(false);
export const uno = defineConcordanceSummarizer(true);
