// Reduces the exposures to one entry per unit: the time, variant, keys and covariates of its first exposure.

import type { Context } from '../../../core/context.ts';
import { createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { type AbProfile, createMissingCounts, recordOccurrence } from '../../../diagnostics/profiling/ab-profile.ts';
import { ensureCapacity } from '../../../math/arrays.ts';
import { PairEncoder } from '../../../math/pair-encoder.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { IdColumn, Role, Table } from '../../../table/types.ts';
import type { GroupingKeys } from '../../aggregation/population-aggregator.ts';
import type { VariantCounts } from '../../experiment.ts';
import { listCovariates } from '../../specification/metric-request.ts';
import type { EventsSpecification } from '../../specification/specification.ts';
import { toVariants, type Variants } from '../../variants.ts';
import type { ZoneConverter } from './time-zones.ts';

/** Includes exposures at any time, since the default `as_of` is known only after the events are read. */
export interface Exposures {
  ids: IdColumn;
  variants: Variants;
  /** By unit, the time and the variant of its first exposure; Infinity and -1 if it has no valid one. */
  entries: Float64Array;
  groups: Int32Array;
  /** Pairs of a unit and a later variant, each with the time of its first exposure. */
  crossovers: { pairs: PairEncoder; times: number[] };
  keys: GroupingKeys;
  /** The covariates of all metrics, in order. */
  covariates: Float64Array[];
  missing: AbProfile['missing'];
}

export async function readExposures(
  table: Table,
  specification: EventsSpecification,
  convertZone: ZoneConverter | undefined,
  { limits }: Context,
): Promise<Exposures> {
  const { metrics, isStratifiedByEntry, asOf = Number.MAX_VALUE } = specification;
  const roles = {
    unit: createKeyRole('unit', specification.unit, 'id', true),
    variant: createRole('variant', specification.variant, 'label', true),
    time: createRole('time', specification.time, 'time', true),
    by: createKeyRole('by', specification.by, 'label', true),
    stratify: createKeyRole('stratify', isStratifiedByEntry ? undefined : specification.stratify, 'label', true),
    covariates: metrics.flatMap((metric) =>
      listCovariates(metric).map((name) => createRole(`${metric.parameter}.covariate`, name, 'number', true)),
    ),
  };
  const keyNames = (['by', 'stratify'] as const).filter((name) => roles[name]);
  const keys: GroupingKeys = {};
  const missing = createMissingCounts();
  const crossovers: Exposures['crossovers'] = { pairs: new PairEncoder(), times: [] };
  let entries = new Float64Array(0);
  let groups = new Int32Array(0);
  let covariates = roles.covariates.map(() => new Float64Array(0));
  let last: { ids: IdColumn; variants: Variants } | undefined;

  function recordCrossover(unit: number, variant: number, time: number): void {
    const pair = crossovers.pairs.encode(unit, variant);
    crossovers.times[pair] = Math.min(crossovers.times[pair] ?? time, time);
    assertWithinLimit(limits, 'unitPairs', crossovers.pairs.size, 'unit');
  }

  await table.scan(roles, ({ firstRow, n, columns }) => {
    const { unit, variant, time, stratify } = columns;
    assertWithinLimit(limits, 'variants', variant.levels.length, 'variant');
    assertWithinLimit(limits, 'unitSums', unit.size * (2 + covariates.length), 'unit');
    convertZone?.(time.values);
    const knownCount = last?.ids.size ?? 0;
    last = { ids: unit, variants: toVariants(variant, specification.variant) };
    entries = ensureCapacity(entries, unit.size).fill(Infinity, knownCount, unit.size);
    groups = ensureCapacity(groups, unit.size).fill(-1, knownCount, unit.size);
    covariates = covariates.map((values) => ensureCapacity(values, unit.size));
    const keyCodes = keyNames.map((name) => {
      const { codes, levels } = columns[name] ?? variant;
      keys[name] = { codes: ensureCapacity(keys[name]?.codes ?? new Int32Array(0), unit.size), levels };
      return { byRow: codes, byUnit: keys[name].codes };
    });
    const findMissingColumn = (i: number) => {
      if (variant.codes[i] < 0) return 'variant';
      if (unit.codes[i] < 0) return 'unit';
      if (stratify && stratify.codes[i] < 0) return 'stratify';
      return Number.isNaN(time.values[i]) ? 'time' : undefined;
    };
    for (let i = 0; i < n; i++) {
      const missingColumn = findMissingColumn(i);
      if (missingColumn) {
        recordOccurrence(missing[missingColumn], roles[missingColumn] as Role, firstRow + i);
        continue;
      }
      const [id, code, exposureTime] = [unit.codes[i], variant.codes[i], time.values[i]];
      if (exposureTime >= entries[id]) {
        if (code !== groups[id]) recordCrossover(id, code, exposureTime);
        continue;
      }
      if (groups[id] >= 0 && code !== groups[id]) recordCrossover(id, groups[id], entries[id]);
      entries[id] = exposureTime;
      groups[id] = code;
      for (const { byRow, byUnit } of keyCodes) byUnit[id] = byRow[i];
      for (let k = 0; k < covariates.length; k++) covariates[k][id] = columns.covariates[k].values[i];
    }
  });

  const size = last?.ids.size ?? 0;
  entries = entries.subarray(0, size);
  if (!last || !entries.some((entry) => entry <= asOf)) {
    throw createValidationError(
      'no_rows',
      'No valid exposure remains: each lacks a unit, variant or time, or is after `as_of`.',
      { parameter: 'exposures' },
    );
  }
  for (const key of Object.values(keys)) key.codes = key.codes.subarray(0, size);
  return {
    ...last,
    entries,
    groups: groups.subarray(0, size),
    crossovers,
    keys,
    covariates: covariates.map((values) => values.subarray(0, size)),
    missing,
  };
}

/**
 * Sets `groups` to -1 for the units that entered after `asOf` or were exposed to two variants by then, and counts them.
 */
export function excludeUnits({ entries, groups, crossovers: { pairs, times } }: Exposures, asOf: number) {
  const crossoverUnits = new Set<number>();
  /** The number of crossover units exposed to each variant. */
  const crossoverCounts: VariantCounts = [];
  const countCrossover = (variant: number) => {
    crossoverCounts[variant] = (crossoverCounts[variant] ?? 0) + 1;
  };
  for (const [pair, time] of times.entries()) {
    const [unit, variant] = [pairs.first[pair], pairs.second[pair]];
    if (time > asOf || variant === groups[unit]) continue;
    crossoverUnits.add(unit);
    countCrossover(variant);
  }
  for (const unit of crossoverUnits) {
    countCrossover(groups[unit]);
    groups[unit] = -1;
  }
  let [lateUnitCount, latestEntry] = [0, -Infinity];
  for (let unit = 0; unit < groups.length; unit++) {
    if (entries[unit] <= asOf) latestEntry = Math.max(latestEntry, entries[unit]);
    else if (groups[unit] >= 0) {
      groups[unit] = -1;
      lateUnitCount++;
    }
  }
  return { crossoverCount: crossoverUnits.size, crossoverCounts, lateUnitCount, latestEntry };
}
