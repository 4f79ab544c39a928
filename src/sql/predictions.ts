// Reduces the rows of /v1/metrics and /v1/compare to bins.
import { type ListedChoice, resolveComparedModels } from '../comparison/input/list-models.ts';
import { createContext } from '../core/context.ts';
import { createAmbiguityError } from '../core/problem.ts';
import type { TableProfile } from '../diagnostics/profiling/table-profile.ts';
import { diagnoseItems } from '../metric-engine/input/item-diagnostics.ts';
import type { DesignRequest } from '../metric-engine/input/read-design.ts';
import { defaultOptions, type Metric, type MetricOptions } from '../metric-engine/metric.ts';
import { splitColumns } from '../table/lookup/split-columns.ts';
import type { ColumnSource, Table } from '../table/types.ts';
import { getTask, metricsByTask } from '../tasks/registry.ts';
import { parsePassK } from '../tasks/scores/metrics.ts';
import { findColumnsByName, type ModelChoice, resolveSingleModel } from '../tasks/task-parameters.ts';
import { BinningQuery, COUNT_COLUMN } from './binning/binning-query.ts';
import { BINNER_BY_TASK, type MetricSupport } from './binning/task-binning.ts';
import { createNotReducibleError, listColumnNames, type Reduction, type Warehouse } from './reduction.ts';

const PARTITION_PARAMETERS = ['by', 'between', 'fold', 'side'] as const;
const SEND_ROWS_HINT = 'Send the rows themselves, or a random sample of them';

export interface PredictionRequest
  extends ListedChoice,
    DesignRequest,
    Partial<MetricOptions>,
    Partial<Record<(typeof PARTITION_PARAMETERS)[number] | 'y_true', ColumnSource>> {
  metrics?: string[];
  primary?: string;
  gates?: { metric?: string }[];
  curves?: boolean;
  period?: string;
  repeats?: boolean;
}

/** The models, by the functions that resolve them for rows. */
async function resolveReducibleModels(
  request: PredictionRequest,
  { header, limits }: Warehouse,
): Promise<ModelChoice[]> {
  const { models, model } = request;
  if (model !== undefined || models?.some((each) => typeof each === 'object' && 'data' in each))
    throw createNotReducibleError(
      'models',
      'Pre-aggregation needs the models as columns of one table. Join them in a query, and give that as `table`',
    );
  const context = { ...createContext(limits), table: async () => header, tables: async () => [] };
  return models
    ? (await resolveComparedModels(request, context)).models
    : [resolveSingleModel(request, header, context)];
}

function listColumns(parameter: string, source: ColumnSource | undefined, header: Table): string[] {
  const names = typeof source === 'string' ? splitColumns(parameter, source, header) : source;
  return listColumnNames(parameter, names);
}

const listNamedMetrics = ({ metrics = [], gates = [], primary }: PredictionRequest) =>
  [...metrics, ...gates.map(({ metric }) => metric), primary].filter((name) => name !== undefined);

const isImplied = ({ options = [] }: Metric, request: PredictionRequest) =>
  request.metrics === undefined && options.some((name) => request[name] !== undefined);

/** Whether `mape` is a default depends on the rows. It is null where it is undefined. */
const isDefault = (metric: Metric, { task }: PredictionRequest) =>
  metric.isDefault?.(
    { task, truth: new Float64Array() } as Parameters<NonNullable<Metric['isDefault']>>[0],
    defaultOptions,
  );

/** Rejects requested metrics that binning does not preserve, and removes them from the defaults. */
function selectMetrics(request: PredictionRequest, { isPreserved, why }: MetricSupport): string[] | undefined {
  if (!isPreserved) return request.metrics;
  const all = metricsByTask[request.task];
  const isRequested = (metric: Metric) => listNamedMetrics(request).includes(metric.name) || isImplied(metric, request);
  const unsupported = all.find((metric) => !isPreserved(metric) && isRequested(metric));
  if (unsupported || (request.curves && request.task === 'classification'))
    throw createNotReducibleError(
      'metrics',
      `${why}, which loses \`${unsupported?.name ?? 'curves'}\`. ${SEND_ROWS_HINT}`,
    );
  const defaults = all.filter((metric) => !metric.needs?.includes('positive') && isDefault(metric, request));
  const preserved = [...defaults.filter(isPreserved), ...all.filter((metric) => isImplied(metric, request))];
  return request.metrics ?? (defaults.every(isPreserved) ? undefined : preserved.map(({ name }) => name));
}

function createIndependenceError() {
  const detail =
    'The query sees only the named columns, so it cannot check that the rows are independent. If an item has several rows, set `group` to the column that identifies it. If each row is a separate item, set `independent_rows` to true.';
  return createAmbiguityError('group_required', detail, { parameter: 'parameters.independent_rows' }, [true]);
}

function diagnoseProfile(request: PredictionRequest, profile: TableProfile): void {
  try {
    diagnoseItems(request, {}, profile);
  } catch (error) {
    // An item may recur in each set of rows, which a profile of all rows does not show.
    if (request.side === undefined && request.between === undefined) throw error;
    throw createNotReducibleError('group', `Items may repeat. ${SEND_ROWS_HINT}`);
  }
}

export async function reducePredictions(request: PredictionRequest, warehouse: Warehouse): Promise<Reduction> {
  if (!Object.hasOwn(BINNER_BY_TASK, request.task)) {
    throw createNotReducibleError(
      'task',
      `Pre-aggregation supports ${Object.keys(BINNER_BY_TASK).join(', ')}, and not ${request.task}. ${SEND_ROWS_HINT}`,
    );
  }
  const { header, limits } = warehouse;
  const task = getTask(request.task);
  const resolved = {
    ...request,
    ...findColumnsByName(task, request, Object.keys(task.parameters), header, createContext(limits)),
  };
  const getColumns = (parameter: string, source?: ColumnSource) => listColumns(parameter, source, header);
  const getColumn = (parameter: string, source?: ColumnSource) => listColumnNames(parameter, source).at(0);
  const models = (await resolveReducibleModels(request, warehouse)).map(
    ({ y_pred, y_score, score, gold, threshold }) => ({
      prediction: getColumn('y_pred', y_pred),
      scores: [...getColumns('y_score', y_score), ...listColumnNames('score', score)],
      gold: getColumn('gold', gold),
      threshold,
    }),
  );

  const query = new BinningQuery(warehouse);
  const [count, weight] = [getColumn('count', request.count), getColumn('sample_weight', request.sample_weight)];
  if (count !== undefined) query.setCount(count);
  if (weight !== undefined) query.setWeight(weight);
  const addKeys = (parameter: string, source?: ColumnSource) =>
    getColumns(parameter, source).map((name) => query.addKey(name));
  const partitions = PARTITION_PARAMETERS.map((name) => addKeys(name, request[name])).filter(({ length }) => length);
  addKeys('group', request.group);
  const namedMetrics = listNamedMetrics(request);
  const hasRepeats = request.repeats ?? namedMetrics.some((name) => parsePassK(name) > 0);
  const ids = getColumns('id', resolved.id);
  if (hasRepeats) addKeys('id', resolved.id);
  else if (ids.length > 0) query.addUniqueIdCheck(ids);

  const truth = getColumn('y_true', resolved.y_true);
  const possibleMetrics = metricsByTask[request.task].filter(
    (metric) => isImplied(metric, request) || (request.metrics === undefined && isDefault(metric, request)),
  );
  const hasMetric = (name: string) => namedMetrics.includes(name) || possibleMetrics.some((each) => each.name === name);
  const isWeighted = (count ?? weight) !== undefined;
  const support = BINNER_BY_TASK[request.task](
    { truth, models, partitions: [[], ...partitions], isWeighted, hasMetric },
    query,
  );
  const metrics = selectMetrics(request, support);

  const hasItemIds = request.task === 'scores' && ids.length > 0;
  const isDeclared = request.group !== undefined || request.independent_rows || hasItemIds;
  if (!isDeclared && !warehouse.isProfiled) throw createIndependenceError();
  return {
    sql: query.compileQuery(warehouse.from('data')),
    parameters: {
      ...(!hasRepeats && { id: undefined }),
      ...(hasItemIds && { independent_rows: request.group === undefined || undefined }),
      metrics,
      count: COUNT_COLUMN,
      cells: true,
    },
    diagnostics: isDeclared
      ? undefined
      : {
          key: { parameter: 'y_true', column: truth ?? models[0].scores[0] },
          run: (profile) => diagnoseProfile(request, profile),
        },
    // Bins have no ids, so a comparison cannot list the items on which its models disagree.
    isPartial: metrics !== request.metrics || (models.length > 1 && ids.length > 0 && !hasRepeats),
  };
}
