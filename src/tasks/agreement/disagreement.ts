// Observed (within-item) and expected disagreement, for any item weights.
import { allocateFloat64, allocateInt32, registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { type EncodedColumn, encodePairs } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';
import type { Summarizer } from '../../metric-engine/metric.ts';
import type { AgreementSample } from './sample.ts';

export interface Ratings {
  sample: AgreementSample;
  weights: Float64Array;
  /** How many ratings each item has. */
  raters: Int32Array;
  /** The fraction of each item's rating pairs that differ. */
  disagreementRate: Float64Array;
}

/** Items with identical ratings share a bin, represented by one of them. */
function binIdenticalItems({ ratings, scale }: AgreementSample) {
  let bins: EncodedColumn = { codes: allocateInt32(ratings[0].length), size: 1 };
  for (const raterCodes of ratings) {
    const before = bins;
    bins = runInArena(() => {
      const { codes, size } = encodePairs(before, {
        codes: registerBuffer(raterCodes.map((code) => code + 1)),
        size: scale.size + 1,
      });
      return { codes, size };
    });
  }
  const examples = allocateInt32(bins.size);
  for (let item = 0; item < bins.codes.length; item++) examples[bins.codes[item]] = item;
  return { bins, ratings: ratings.map((codes) => gatherRows(codes, examples)) };
}

export function createRatingsSummarizer(fullSample: AgreementSample): Summarizer<Ratings> {
  const { bins, ratings } = runInArena(() => binIdenticalItems(fullSample));
  const [sample, { scale }, { size }] = [{ ...fullSample, ratings }, fullSample, bins];
  const [raters, disagreementRate, counts] = [allocateInt32(size), allocateFloat64(size), allocateInt32(scale.size)];
  for (let item = 0; item < size; item++) {
    let agreeing = 0;
    for (const codes of ratings) {
      if (codes[item] < 0) continue;
      raters[item]++;
      agreeing += counts[codes[item]]++;
    }
    for (const codes of ratings) if (codes[item] >= 0) counts[codes[item]] = 0;
    disagreementRate[item] = 1 - (2 * agreeing) / (raters[item] * (raters[item] - 1));
  }
  return {
    bins,
    cost: { summary: 200 + 6 * size * ratings.length + 100 * (size + scale.size) },
    summarize: (weights) => ({ sample, weights, raters, disagreementRate }),
  };
}

/** For each code, the sum of `ofItem` over the ratings that have it. */
export function sumByCode({ sample: { ratings, scale } }: Ratings, ofItem: Float64Array): Float64Array {
  const totals = allocateFloat64(scale.size);
  for (const codes of ratings) {
    for (let item = 0; item < codes.length; item++) if (codes[item] >= 0) totals[codes[item]] += ofItem[item];
  }
  return totals;
}

/** For each item, the sum of `ofCode` over its ratings. */
function sumByItem({ sample: { ratings }, weights }: Ratings, ofCode: Float64Array): Float64Array {
  const totals = allocateFloat64(weights.length);
  for (const codes of ratings) {
    for (let item = 0; item < codes.length; item++) if (codes[item] >= 0) totals[item] += ofCode[codes[item]];
  }
  return totals;
}

/** A coefficient is 1 - observed / expected. The slopes are their derivatives in each item's weight. */
export interface Disagreement {
  observed: number;
  expected: number;
  slopes(): { observed: Float64Array; expected: Float64Array };
  /** How many ratings there are, or items where each counts once. */
  total: number;
  /**
   * `expected` if a `fraction` of the items were unanimous on the rarest rating, or split between it and the most
   * frequent; and among split items alone.
   */
  unseen(fraction: number): { unanimous: number; split: number; ofSplit: number };
}

/** Among categories. Fleiss lets each item count once, and Krippendorff each rating. */
export function computeNominalDisagreement(summary: Ratings, per: 'item' | 'rating'): Disagreement {
  const { weights, raters, disagreementRate } = summary;
  const getItemSize = (item: number) => (per === 'item' ? 1 : raters[item]);
  const counts = sumByCode(
    summary,
    registerBuffer(weights.map((weight, item) => (weight * getItemSize(item)) / raters[item])),
  );
  const total = sum(counts);
  const proportions = counts.map((count) => count / total);
  const observed =
    weights.reduce((all, weight, item) => all + weight * getItemSize(item) * disagreementRate[item], 0) / total;
  const expected = proportions.reduce((all, fraction) => all + fraction * (1 - fraction), 0);
  const slopes = () => ({
    observed: registerBuffer(disagreementRate.map((term, item) => (getItemSize(item) * (term - observed)) / total)),
    expected: registerBuffer(
      sumByItem(summary, proportions).map(
        (alike, item) => (2 * getItemSize(item) * (1 - alike / raters[item] - expected)) / total,
      ),
    ),
  });
  function unseen(fraction: number) {
    const used = proportions.filter((each) => each > 0).sort();
    const mixed = (alikeOld: number, alikeNew: number) =>
      1 - (1 - fraction) ** 2 * (1 - expected) - 2 * fraction * (1 - fraction) * alikeOld - fraction ** 2 * alikeNew;
    return { unanimous: mixed(used[0], 1), split: mixed((used[0] + used[used.length - 1]) / 2, 0.5), ofSplit: 0.5 };
  }
  return { observed, expected, slopes, total, unseen };
}

/** Each code's midrank among all the ratings. */
function computeMidranks(counts: Float64Array): Float64Array {
  let cumulative = 0;
  return counts.map((count) => {
    cumulative += count;
    return cumulative - count / 2;
  });
}

/** By squared differences of `values`. Without them, of midranks, which is Krippendorff's ordinal distance. */
export function computeSquaredDisagreement(summary: Ratings, values?: Float64Array): Disagreement {
  const { sample, weights, raters } = summary;
  const counts = sumByCode(summary, weights);
  const total = sum(counts);
  const raw = values ?? computeMidranks(counts);
  // Centered on an observed value, so that equal ratings give exactly zero.
  const origin = raw[counts.findIndex((count) => count > 0)];
  const mean = raw.reduce((all, value, code) => all + (counts[code] / total) * (value - origin), 0);
  const points = raw.map((value) => value - origin - mean);
  const means = registerBuffer(sumByItem(summary, points).map((all, item) => all / raters[item]));
  const getBesselFactor = (item: number) => raters[item] / (raters[item] - 1);
  const within = allocateFloat64(weights.length);
  for (const codes of sample.ratings) {
    for (let item = 0; item < codes.length; item++) {
      if (codes[item] >= 0) within[item] += getBesselFactor(item) * (points[codes[item]] - means[item]) ** 2;
    }
  }
  const observed = within.reduce((all, term, item) => all + (weights[item] / total) * term, 0);
  const expected = points.reduce((all, point, code) => all + (counts[code] / total) * point ** 2, 0);

  /**
   * An item's weight also raises the midrank of every code above its ratings. `gradients` are the derivatives in each
   * point.
   */
  function throughRanks(gradients: Float64Array): Float64Array {
    const all = sum(gradients);
    return values ? gradients.fill(0) : computeMidranks(gradients).map((cumulative) => all - cumulative);
  }
  function slopes() {
    const scaled = registerBuffer(weights.map((weight, item) => weight * getBesselFactor(item)));
    const centers = sumByCode(summary, registerBuffer(scaled.map((weight, item) => weight * means[item])));
    const ofObserved = throughRanks(
      sumByCode(summary, scaled).map((weight, code) => 2 * (weight * points[code] - centers[code])),
    );
    const ofExpected = throughRanks(points.map((point, code) => 2 * counts[code] * point));
    return {
      observed: registerBuffer(
        sumByItem(
          summary,
          ofObserved.map((gradient) => gradient - observed),
        ).map((term, item) => (term + within[item]) / total),
      ),
      expected: sumByItem(
        summary,
        ofExpected.map((gradient, code) => (gradient + points[code] ** 2 - expected) / total),
      ),
    };
  }
  /** Here the rarest rating is the farthest from the mean, and the commonest the nearest. */
  function unseen(fraction: number) {
    const used = points.filter((_, code) => counts[code] > 0);
    const far = used.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    const near = used.reduce((a, b) => (a === far || (b !== far && Math.abs(b) < Math.abs(a)) ? b : a));
    const ofSplit = (far - near) ** 2 / 4;
    const mixed = (center: number, variance: number) =>
      (1 - fraction) * (expected + fraction * center ** 2) + fraction * variance;
    return { unanimous: mixed(far, 0), split: mixed((far + near) / 2, ofSplit), ofSplit };
  }
  return { observed, expected, slopes, total, unseen };
}
