// Runs the table diagnostics on predictions, whose rows each count as one independent item unless `group` is given.
import type { Assumptions } from '../../core/assumptions.ts';
import { RowProfiler } from '../../diagnostics/profiling/row-profiler.ts';
import type { TableProfile } from '../../diagnostics/profiling/table-profile.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import type { Columns, Role, Roles, Table } from '../../table/types.ts';
import { isTrainSubset } from '../slices/folds.ts';
import type { DesignRequest } from './read-design.ts';

type ItemRequest = DesignRequest & { task: string; between?: unknown };

const getFirstRole = (roles: Roles[string]): Role | undefined => [roles ?? []].flat()[0];

/** Undefined if the request says what an item is, or the task has no value that copies of an item would share. */
export function createItemProfiler(
  table: Table,
  request: ItemRequest,
  roles: Roles,
  models: readonly Roles[],
): RowProfiler | undefined {
  if (request.group !== undefined || request.independent_rows || request.cells || roles.time || roles.query)
    return undefined;
  const key = getFirstRole(roles.truth ?? roles.duration ?? (roles.id ? undefined : models[0]?.score));
  const side = getFirstRole(roles.side);
  const filter = side && { role: side, isIncluded: (value: unknown) => !isTrainSubset(value) };
  return key && new RowProfiler(table, key, { filter });
}

export function diagnoseItems(request: ItemRequest, columns: Columns<Roles>, profile: TableProfile): void {
  // An item has one row for each model of a long table, and may have one in each set of `between`.
  const copies: unknown = columns.model ?? columns.between;
  const rowsPerItem = (copies as { levels?: unknown[] } | undefined)?.levels?.length;
  const specification = {
    input: request.task === 'scores' ? ('scores' as const) : ('predictions' as const),
    hasUnit: false,
    hasCount: (request.count ?? request.sample_weight) !== undefined,
    independentRows: false,
    rowsPerItem,
    setColumn: typeof request.between === 'string' ? request.between : undefined,
    hasNumericTruth: !['classification', 'clustering', 'multilabel'].includes(request.task),
  };
  runDiagnostics('table', specification, profile);
}

export function recordIndependenceAssumption(assumed: Assumptions): void {
  assumed.add('independent_rows', true, 'There is no `group`, so each row counts as an independent item.');
}
