import { allocateInt32, runInArena } from '../../core/resources/arena.ts';
import { OrderedSample } from '../../math/ordered-sample.ts';
import { type Buckets, bucketRows } from '../../math/sort.ts';
import { estimateKaplanMeier, type SurvivalEstimate } from '../../statistics/kaplan-meier.ts';
import { estimateQuantile, type QuantileEstimate } from '../../statistics/tests/two-sample/two-quantiles.ts';
import type { Arms } from '../experiment.ts';
import type { RowMetric } from '../specification/metric-request.ts';
import { type RowBlock, RowBuffer } from './row-buffer.ts';
import { SufficientStatistics } from './sufficient-statistics.ts';

/** Rows, or units treated as rows. A group is a variant, or a variant within a segment; -1 excludes a row. */
export interface GroupedRows {
  groups: Int32Array;
  groupCount: number;
  counts?: Float64Array;
  units?: { codes: Int32Array; size: number };
}

/** A metric's y / d and its covariates' x / w. NaN in y excludes a row, and in x marks a missing covariate. */
export interface MetricVariables {
  y: Float64Array;
  d?: Float64Array;
  x?: Float64Array[];
  w?: Float64Array;
}

/** Accumulates a metric's rows batch by batch. */
export interface MetricAccumulator {
  add(rows: GroupedRows, variables: MetricVariables): void;
  arms(): Arms;
}

/** Up to this many groups, one scan per group is faster than a counting sort. */
const MAX_GROUPS_FOR_SCAN = 4;

function partitionRowsByGroup({ groups, groupCount }: GroupedRows, y: Float64Array): Buckets {
  const { length } = y;
  if (groupCount > MAX_GROUPS_FOR_SCAN) {
    const codes = allocateInt32(length);
    for (let i = 0; i < length; i++) codes[i] = groups[i] < 0 || Number.isNaN(y[i]) ? groupCount : groups[i];
    return bucketRows(codes, groupCount + 1);
  }
  const [rows, starts] = [allocateInt32(length + 1), allocateInt32(groupCount + 1)];
  for (let group = 0, size = 0; group < groupCount; starts[++group] = size) {
    // Branchless: every row is written, and the cursor advances only on a match.
    for (let i = 0; i < length; i++) {
      rows[size] = i;
      size += +(groups[i] === group) & +!Number.isNaN(y[i]);
    }
  }
  return { rows, starts };
}

/** Maps each group's included rows through `visit`. An empty group gives undefined. */
function mapGroups<Result>(rows: GroupedRows, y: Float64Array, visit: (rows: Int32Array, group: number) => Result) {
  const { rows: order, starts } = partitionRowsByGroup(rows, y);
  return Array.from({ length: rows.groupCount }, (_, group) =>
    starts[group] < starts[group + 1] ? visit(order.subarray(starts[group], starts[group + 1]), group) : undefined,
  );
}

/** By column, each group's rows and ordered sample, shared between the quantiles of that column. */
export type SampleCache = Map<Float64Array, ({ members: Int32Array; sample: OrderedSample } | undefined)[]>;

/** Needs all its rows in one batch. */
class QuantileAccumulator implements MetricAccumulator {
  readonly #level: number;
  readonly #samples: SampleCache;
  #arms: (QuantileEstimate | undefined)[] = [];

  constructor(level: number, samples: SampleCache) {
    this.#level = level;
    this.#samples = samples;
  }

  add(rows: GroupedRows, { y: values }: MetricVariables): void {
    const { counts, units } = rows;
    const createOrderedSample = (members: Int32Array) => ({
      members,
      sample: new OrderedSample(members, values, counts),
    });
    const groups = this.#samples.get(values) ?? mapGroups(rows, values, createOrderedSample);
    this.#samples.set(values, groups);
    runInArena(() => {
      const columns = {
        values,
        counts,
        units: units && { codes: units.codes, unitIndices: allocateInt32(units.size) },
      };
      this.#arms = groups.map((group) => group && estimateQuantile(group.members, columns, this.#level, group.sample));
    });
  }

  arms(): Arms {
    return { type: 'quantile', level: this.#level, arms: this.#arms };
  }
}

function hasOnlyBinaryValues(values: Float64Array, rows: Int32Array): boolean {
  // One product replaces two comparisons, whose branches would be unpredictable.
  for (let i = 0; i < rows.length; i++) if (values[rows[i]] * (values[rows[i]] - 1) !== 0) return false;
  return true;
}

/** The minimum batch size per group. It buffers 6 MB at the maximum group count. */
const BUFFERED_VALUES_PER_GROUP = 12;
/** The minimum batch size when there are few groups. */
const MIN_BUFFERED_VALUES = 400;

class MomentAccumulator implements MetricAccumulator {
  readonly #buffer = new RowBuffer((block) => this.#accumulate(block));
  readonly #statistics: SufficientStatistics[] = [];
  readonly #isRatio: boolean;
  #isBinary: boolean;
  #groupCount = 0;

  constructor({ denominator, winsorize }: RowMetric) {
    this.#isRatio = denominator !== undefined;
    // Values winsorised to 0 or 1 are still analysed as a mean.
    this.#isBinary = winsorize === undefined;
  }

  add({ groups, groupCount, counts }: GroupedRows, { y, d, x, w }: MetricVariables): void {
    this.#groupCount = groupCount;
    const columns = x ? [y, d, w, ...x] : d ? [y, d] : [y];
    this.#isBinary &&= columns.length === 1;
    this.#buffer.add(
      { groups, counts, columns },
      Math.max(MIN_BUFFERED_VALUES, BUFFERED_VALUES_PER_GROUP * groupCount) / columns.length,
    );
  }

  #accumulate({ groups, counts, columns }: RowBlock): void {
    const y = columns[0] as Float64Array;
    runInArena(() =>
      mapGroups({ groups, groupCount: this.#groupCount }, y, (groupRows, group) => {
        this.#isBinary &&= hasOnlyBinaryValues(y, groupRows);
        this.#statistics[group] ??= new SufficientStatistics();
        this.#statistics[group].addRows(columns, counts, groupRows);
      }),
    );
  }

  arms(): Arms {
    this.#buffer.flush();
    const arms = Array.from({ length: this.#groupCount }, (_, group) => this.#statistics[group]);
    return { type: this.#isRatio ? 'ratio' : this.#isBinary ? 'proportion' : 'mean', arms };
  }
}

/** Needs all its rows in one batch. */
function createRetentionAccumulator(horizon: number): MetricAccumulator {
  let arms: (SurvivalEstimate | undefined)[] = [];
  return {
    add(rows, { y: durations, d: events = durations }) {
      runInArena(() => {
        arms = mapGroups(rows, durations, (groupRows) =>
          estimateKaplanMeier(groupRows, { durations, events, counts: rows.counts }, horizon),
        );
      });
    },
    arms: () => ({ type: 'retention', horizon, arms }),
  };
}

export function createAccumulator(metric: RowMetric, samples: SampleCache): MetricAccumulator {
  if (metric.horizon !== undefined) return createRetentionAccumulator(metric.horizon);
  return metric.quantile === undefined
    ? new MomentAccumulator(metric)
    : new QuantileAccumulator(metric.quantile, samples);
}
