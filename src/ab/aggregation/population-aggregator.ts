// Aggregates rows into populations: overall, by segment, and the strata of both.

import { allocateInt32 } from '../../core/resources/arena.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { PairEncoder } from '../../math/pair-encoder.ts';
import { compareLabels } from '../../table/labels.ts';
import type { Label, LabelColumn } from '../../table/types.ts';
import { type Population, type Subpopulation, sumCounts } from '../experiment.ts';
import { fillMissingSegment, MISSING_SEGMENT } from '../input/missing-segment.ts';
import type { RowMetric } from '../specification/metric-request.ts';
import type { GroupedRows, MetricVariables } from './accumulators.ts';
import { Breakdown } from './breakdown.ts';
import { GroupAggregator } from './group-aggregator.ts';

/** Each row's segment and stratum. */
export type GroupingKeys = Partial<Record<'by' | 'stratify', Pick<LabelColumn, 'codes' | 'levels'>>>;

const sortByLabel = (parts: Subpopulation[]) => parts.sort((a, b) => compareLabels(a.label, b.label));

export class PopulationAggregator {
  readonly overall: GroupAggregator;
  readonly #limits: Limits;
  readonly #breakdowns: Partial<Record<keyof GroupingKeys | 'both', Breakdown>> = {};
  readonly #createBreakdown: () => Breakdown;
  /** Pairs of a segment and a stratum. */
  readonly #segmentStrata = new PairEncoder();
  #keys: GroupingKeys = {};

  constructor(metrics: readonly RowMetric[], hasUnits: boolean, limits: Limits) {
    this.overall = new GroupAggregator(metrics, hasUnits);
    this.#limits = limits;
    this.#createBreakdown = () => new Breakdown(metrics, hasUnits, limits);
  }

  add(rows: GroupedRows, variables: readonly MetricVariables[], keys: GroupingKeys): void {
    const [by, stratify] = [keys.by && fillMissingSegment(keys.by), keys.stratify];
    this.#keys = { by, stratify };
    for (const name of ['by', 'stratify'] as const)
      assertWithinLimit(this.#limits, 'slices', keys[name]?.levels.length ?? 0, name);
    const both =
      by &&
      stratify &&
      allocateInt32(rows.groups.length).map((_, i) => this.#encodePair(by.codes[i], stratify.codes[i]));
    const codesByKey = { by: by?.codes, stratify: stratify?.codes, both };
    const breakdownInputs = (['by', 'stratify', 'both'] as const).flatMap((name) => {
      const codes = codesByKey[name];
      if (!codes) return [];
      this.#breakdowns[name] ??= this.#createBreakdown();
      return { aggregator: this.#breakdowns[name].aggregator, rows: this.#breakdowns[name].assignGroups(rows, codes) };
    });
    const all = [{ aggregator: this.overall, rows }, ...breakdownInputs];
    const units = all.reduce((total, each) => total + (each.rows.units?.size ?? 0), 0);
    assertWithinLimit(this.#limits, 'unitSums', this.overall.width * units, 'unit');
    for (const each of all) each.aggregator.add(each.rows, variables);
  }

  #encodePair = (segment: number, stratum: number) =>
    segment < 0 || stratum < 0 ? -1 : this.#segmentStrata.encode(segment, stratum);

  /** `unitVariants` holds each unit's variant, or a negative number for an excluded unit. */
  finish(variantCount: number, unitVariants?: Int32Array) {
    const overall = this.overall.finish(unitVariants);
    const [segmentLabels, strataLabels] = [this.#keys.by?.levels ?? [], this.#keys.stratify?.levels ?? []];
    const finish = (name: keyof GroupingKeys | 'both', size: number) =>
      this.#breakdowns[name]?.finish(size, variantCount, unitVariants);
    const [segments, strata, both] = [
      finish('by', segmentLabels.length),
      finish('stratify', strataLabels.length),
      finish('both', this.#segmentStrata.size),
    ];
    const labelPopulations = (labels: readonly Label[], getPopulation: (code: number) => Population | undefined) =>
      sortByLabel(
        labels.flatMap((label, code) =>
          [getPopulation(code) ?? []].flat().map((population) => ({ label, population })),
        ),
      );
    const getSegmentStrata = (segment: number) =>
      both && labelPopulations(strataLabels, (code) => both.populations[this.#segmentStrata.find(segment, code)]);
    return {
      overall: { ...overall, strata: strata && labelPopulations(strataLabels, (code) => strata.populations[code]) },
      segments: segments && {
        parts: labelPopulations(segmentLabels, (code) => ({
          ...segments.populations[code],
          strata: getSegmentStrata(code),
        })).filter((part) => part.label !== MISSING_SEGMENT || sumCounts(part.population.counts) > 0),
        overlap: segments.overlap,
      },
      hasUnitsInSeveralStrata: strata?.overlap,
    };
  }
}

/** Rows that are all in memory. */
export interface InMemoryDataset {
  metrics: readonly RowMetric[];
  rows: GroupedRows;
  variables: readonly MetricVariables[];
  keys: GroupingKeys;
}

export function aggregateDataset({ metrics, rows, variables, keys }: InMemoryDataset, limits: Limits) {
  const { groups, groupCount, units } = rows;
  const aggregator = new PopulationAggregator(metrics, units !== undefined, limits);
  aggregator.add(rows, variables, keys);
  const unitVariants = units && allocateInt32(units.size).fill(-1);
  for (let i = 0; units && unitVariants && i < groups.length; i++)
    if (groups[i] >= 0) unitVariants[units.codes[i]] = groups[i];
  return aggregator.finish(groupCount, unitVariants);
}
