// Reads a backtest's columns into samples with a time-ordered sampling design.
import type { Context } from '../../core/context.ts';
import { formatInteger, quoteValue } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { allocateFloat64, allocateInt32, runInArena, runInArenaAsync } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import type { EncodedColumn } from '../../math/codes.ts';
import { rankDistinct } from '../../math/sort.ts';
import type { SampleReader, SampleRows } from '../../metric-engine/input/sample-reader.ts';
import type { SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import { findTimeColumns } from '../../table/period-codes.ts';
import { createKeyRole, createRole } from '../../table/roles.ts';
import type { IdColumn, Table } from '../../table/types.ts';
import type { ModelOf, ValuesOf } from '../task.ts';
import type { ForecastSample } from './sample.ts';
import type { modelParameters, parameters } from './schema.ts';
import { computeNaiveErrors } from './seasonal-naive.ts';

type Request = ValuesOf<typeof parameters>;

/** The minimum number of distinct times for estimating serial correlation. */
const MIN_SERIAL_TIMES = 8;

/** Errors at one time may be correlated across series, and with those of neighbouring times (Driscoll and Kraay 1998). */
function buildSerialDesign(
  design: SamplingDesign,
  times: EncodedColumn,
  series: IdColumn | undefined,
  request: Request,
  { assumed }: Context,
): SamplingDesign {
  if (design.group) return design;
  if (times.size >= MIN_SERIAL_TIMES || !series || series.size <= times.size)
    return { ...design, group: times, serial: true };
  const reason = `There are only ${times.size} times, so intervals take the series as independent of each other.`;
  assumed.add('group', typeof request.series === 'string' ? request.series : null, reason);
  return { ...design, group: series };
}

async function readNaiveScales(
  table: Table,
  request: Request,
  series: IdColumn | undefined,
  times: Float64Array,
  context: Context,
) {
  const resolveColumn = (parameter: 'y_true' | 'time' | 'series') => {
    const source = request[parameter];
    const isNamed =
      source === undefined ||
      ([source].flat().every((name) => typeof name === 'string') &&
        table.has(String([source].flat()[0]).split(',')[0]));
    return isNamed || !table.has(parameter) ? source : parameter;
  };
  const { columns, sourceRow } = await table.read(
    {
      values: createRole('history', resolveColumn('y_true') ?? 'y_true', 'number', true),
      times: createRole('history', resolveColumn('time') ?? 'time', 'order'),
      series: createKeyRole('history', resolveColumn('series'), 'id'),
    },
    {},
  );
  const size = series?.size ?? 1;
  const known = series && columns.series?.codesIn(series).map((code) => (code < 0 ? size : code));
  const codes =
    known && columns.series ? gatherRows(known, columns.series.codes) : allocateInt32(columns.times.values.length);
  const firstForecast = allocateFloat64(size).fill(Number.POSITIVE_INFINITY);
  for (let row = 0; row < times.length; row++) {
    const code = series ? series.codes[row] : 0;
    if (times[row] < firstForecast[code]) firstForecast[code] = times[row];
  }
  if (request.season === undefined)
    context.assumed.add('season', 1, 'Errors are scaled by those of repeating the last value.');
  const season = request.season ?? 1;
  const history = {
    values: columns.values.values,
    times: columns.times.values,
    series: { codes, size: size + 1 },
    sourceRow,
  };
  const naive = computeNaiveErrors(history, firstForecast, season);

  const unscaled = [...naive.absolute.keys()].filter(
    (code) => firstForecast[code] < Infinity && !(naive.absolute[code] > 0),
  );
  if (naive.absolute.every(Number.isNaN)) {
    const detail = `No series of \`history\` has two values ${season} periods apart before its first forecast. Send the earlier values, with the same ids and kind of time, or lower \`season\`.`;
    throw createValidationError('too_few_rows', detail, { parameter: 'history' });
  }
  if (series && unscaled.length > 0) {
    const message = `${formatInteger(unscaled.length)} series, such as ${quoteValue(series.text(unscaled[0]))}, have a history that is too short or never changes, so \`mase\` and \`rmsse\` exclude them.`;
    context.warnings.add('series_unscaled', message);
  }
  return naive;
}

function assertOrderedBounds(
  { lower, upper }: ForecastSample,
  locateRow: (row: number) => ReturnType<SampleRows['locate']>,
): void {
  const row = lower && upper ? lower.findIndex((bound, row) => bound > upper[row]) : -1;
  if (row < 0) return;
  throw createValidationError(
    'invalid_cell',
    `\`y_lower\` is above \`y_upper\` in row ${locateRow(row).row}. Swap them.`,
    locateRow(row),
  );
}

export async function readForecasts(
  request: Request,
  models: readonly ModelOf<typeof modelParameters>[],
  source: SampleReader,
  context: Context,
) {
  const dates = request.time === undefined ? findTimeColumns(source.table) : [];
  if (dates.length === 1) context.assumed.add('time', dates[0], 'It is the only column of dates.');
  const chosen = dates.length === 1 ? { ...request, time: dates[0] } : request;
  const roles = models.map(({ prefix, y_pred, y_lower, y_upper }) => {
    const bound = (name: string, column: typeof y_lower) =>
      (y_lower ?? y_upper) && source.role(prefix + name, column, 'number');
    return {
      predicted: source.role(`${prefix}y_pred`, y_pred, 'number'),
      lower: bound('y_lower', y_lower) || undefined,
      upper: bound('y_upper', y_upper) || undefined,
    };
  });
  const column = {
    truth: source.role('y_true', chosen.y_true, 'number'),
    time: source.role('time', chosen.time, 'order'),
    series: createKeyRole('series', chosen.series, 'id'),
  };
  const rows = await source.read(column, roles);
  const { truth, time, series } = rows.columns;
  const history = await source.tables('history');
  const naive =
    history.columnNames.length > 0
      ? await runInArenaAsync(() => readNaiveScales(history, chosen, series, time.values, context))
      : undefined;
  const shared = {
    truth: truth.values,
    series: series?.codes ?? allocateInt32(rows.design.rows),
    copies: rows.design.count,
    naive,
  };
  const samples = rows.models.map(({ predicted, lower, upper }, i): ForecastSample => {
    const bounds = { lower: lower?.values, upper: upper?.values, level: request.level };
    const sample = { task: 'forecast', ...shared, ...bounds, predicted: predicted.values } as const;
    assertOrderedBounds(sample, (row) => rows.locate(roles[i].lower, row));
    return sample;
  });
  const times = runInArena(() => {
    const { codes, levels } = rankDistinct(time.values);
    return { codes, size: levels.length };
  });
  return { rows: { ...rows, design: buildSerialDesign(rows.design, times, series, request, context) }, samples };
}
