// The populations of a query's result: overall, by segment, by date, and in the halves of a timeline.
import type { Limits } from '../../../core/resources/limits.ts';
import { createSurvival } from '../../../statistics/kaplan-meier.ts';
import {
  type Arms,
  type ExperimentAggregates,
  type Halves,
  type History,
  type Population,
  sumCounts,
} from '../../experiment.ts';
import type { RowMetric } from '../../specification/metric-request.ts';
import { listPeriods } from '../entry-times.ts';
import { MISSING_SEGMENT } from '../missing-segment.ts';
import { isZeroOrOne, readMomentArms, readQuantileArms } from './arms.ts';
import {
  COLUMN,
  getMetricColumn,
  listWindowHalfMetrics,
  MAX_PERIOD_COUNT,
  type ReducibleSpecification,
  type ResultPart,
  STATISTIC,
  STATUS,
  SURVIVAL_COLUMN,
  VIEW,
} from './columns.ts';
import { readEventDays } from './profile.ts';
import type { QueryResult } from './query-result.ts';
import { createIrreducibleError } from './verify.ts';

const POPULATION_PARTS = ['moments', 'values', 'ranks', 'survival'] as const satisfies ResultPart[];

export class PopulationReader {
  readonly #result: QueryResult;
  readonly #specification: ReducibleSpecification;
  /** The request's metrics, then those of `listWindowHalfMetrics`. */
  readonly #metrics: RowMetric[];
  readonly #rowsByView: Map<number, number[]>;

  constructor(result: QueryResult, specification: ReducibleSpecification) {
    this.#result = result;
    this.#specification = specification;
    this.#metrics = [...specification.metrics, ...listWindowHalfMetrics(specification)];
    const rows = POPULATION_PARTS.flatMap((part) => result.getPart(part));
    this.#rowsByView = Map.groupBy(rows, (row) => result.getNumber(COLUMN.view, row));
  }

  #getView(view: number): number[] {
    return this.#rowsByView.get(view) ?? [];
  }

  #selectPart(rows: readonly number[], part: ResultPart): number[] {
    const { codes, levels } = this.#result.getLabels(COLUMN.part);
    return rows.filter((row) => levels[codes[row]] === part);
  }

  /** The moments of a view, of every status. */
  getMoments(view: number): number[] {
    return this.#selectPart(this.#getView(view), 'moments');
  }

  #readSurvival(rows: readonly number[], isStratum: boolean) {
    const result = this.#result;
    // An estimate is not additive, so the query computes one for each stratum and one for all strata together.
    const row = rows.find((each) => isStratum || !(Number(result.keys.stratify?.codes[each]) >= 0));
    if (row === undefined) return undefined;
    const get = (name: keyof typeof SURVIVAL_COLUMN) => result.getNumber(SURVIVAL_COLUMN[name], row);
    return createSurvival({
      n: result.getNumber(COLUMN.n, row),
      survival: get('share'),
      greenwood: get('greenwood'),
      survivorCount: get('survivorCount'),
      eventCount: get('eventCount'),
      censored: get('censoredCount') > 0,
    });
  }

  /** Returns a function that reads the metrics `indices` from any subset of the rows of `view`. */
  #createReader(view: number, indices = [...this.#specification.metrics.keys()], countColumn: string = COLUMN.n) {
    const result = this.#result;
    const viewMoments = result.selectIncluded(this.getMoments(view));
    const areBinary = indices.map((m) => isZeroOrOne(result.numbers, viewMoments, m));
    const readPooled = (rows: readonly number[], isStratum: boolean): Population => {
      const moments = result.selectIncluded(this.#selectPart(rows, 'moments'));
      const metrics = indices.map((m, listIndex): Arms => {
        const metric = this.#metrics[m];
        const { quantile, horizon } = metric;
        const groupPart = (part: ResultPart) =>
          result.groupByVariant(result.selectRows(this.#selectPart(rows, part), COLUMN.metric, m));
        if (horizon !== undefined)
          return {
            type: 'retention',
            horizon,
            arms: groupPart('survival').map((groupRows) => this.#readSurvival(groupRows, isStratum)),
          };
        if (quantile !== undefined)
          return readQuantileArms(result.numbers, groupPart('values'), groupPart('ranks'), quantile);
        return readMomentArms(result.numbers, result.groupByVariant(moments), metric, m, areBinary[listIndex]);
      });
      return { counts: result.countByVariant(moments, countColumn), metrics };
    };
    const { stratify } = result.keys;
    return (rows: readonly number[] = this.#getView(view)): Population => ({
      ...readPooled(rows, false),
      strata:
        stratify &&
        result
          .groupByKey(rows, stratify)
          .map(([label, groupRows]) => ({ label, population: readPooled(groupRows, true) })),
    });
  }

  readOverall(): Population {
    const result = this.#result;
    const assigned = result.selectRows(
      this.getMoments(VIEW.overall),
      COLUMN.status,
      STATUS.included,
      STATUS.crossover,
      STATUS.duplicate,
    );
    return { ...this.#createReader(VIEW.overall)(), counts: result.countByVariant(assigned) };
  }

  readSegments(unitCount: number): ExperimentAggregates['segments'] {
    const { by } = this.#result.keys;
    if (!by) return undefined;
    const readPopulation = this.#createReader(VIEW.segments);
    const parts = this.#result
      .groupByKey(this.#getView(VIEW.segments), by)
      .map(([label, rows]) => ({ label, population: readPopulation(rows) }))
      .filter(({ label, population }) => label !== MISSING_SEGMENT || sumCounts(population.counts) > 0);
    return { parts, overlap: sumCounts(parts.map(({ population }) => sumCounts(population.counts))) > unitCount };
  }

  readCohorts(): ExperimentAggregates['cohorts'] {
    const [result, { time }] = [this.#result, this.#specification];
    if (time === undefined) return undefined;
    const moments = result
      .selectIncluded(this.getMoments(VIEW.overall))
      .sort((a, b) => result.getNumber(COLUMN.day, a) - result.getNumber(COLUMN.day, b));
    const strata = Map.groupBy(moments, (row) => result.keys.stratify?.codes[row]);
    const countByDay = (rows: number[]) =>
      Array.from(Map.groupBy(rows, (row) => result.getNumber(COLUMN.day, row)).values(), (groupRows) =>
        result.countByVariant(groupRows),
      );
    return { column: time, counts: Array.from(strata.values(), countByDay) };
  }

  #readHalves(): Halves[] {
    const { metrics } = this.#specification;
    const halves: Halves[] = [];
    if (this.#metrics.length > metrics.length) {
      const [early, late, ratio] = [0, 1, 2]
        .map((offset) => metrics.length + offset)
        .map((m) => this.#createReader(VIEW.overall, [m], getMetricColumn(m, 'n'))());
      halves.push({ over: 'exposure', early, late, ratio });
    }
    const rows = this.#getView(VIEW.entryHalves);
    if (rows.length === 0) return halves;
    const readPopulation = this.#createReader(VIEW.entryHalves, [metrics.findIndex(({ primary }) => primary)]);
    const [early, late] = [0, 1].map((half) => readPopulation(this.#result.selectRows(rows, COLUMN.half, half)));
    return [...halves, { over: 'entry', early, late }];
  }

  readHistory(limits: Limits): History | undefined {
    const [result, specification] = [this.#result, this.#specification];
    const moments = this.getMoments(VIEW.overall);
    const included = result.selectIncluded(moments);
    if (!specification.timeline || included.length === 0) return undefined;
    let last = result.computeMax(STATISTIC.lastTime, included);
    if (specification.input === 'events') {
      const { asOf, rows } = readEventDays(result, specification);
      // An `as_of` at midnight ends the previous day, unless an exposure or event has exactly that time.
      last = Math.max(asOf - 1, result.computeMax(STATISTIC.lastTime, [...rows, ...moments]));
    }
    const periods = listPeriods(
      [result.computeMin(STATISTIC.firstTime, included), last],
      specification.timeline,
      limits,
    );
    if (!this.#rowsByView.has(VIEW.firstPeriod))
      throw createIrreducibleError(
        'timeline',
        `\`timeline\` has more than ${MAX_PERIOD_COUNT} periods`,
        'Restrict the dates',
      );
    const dates = periods.map(({ label }, index) => ({
      label,
      population: () => this.#createReader(VIEW.firstPeriod + periods.length - 1 - index)(),
    }));
    return { dates, halves: this.#readHalves() };
  }
}
