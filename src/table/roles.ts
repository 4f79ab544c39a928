// A role declares a column that an operation reads, and locates errors in it.
import type { ErrorLocation } from '../core/problem.ts';
import { ColumnLocation } from './columns/decoder.ts';
import type { ColumnKind, ColumnSource, Role } from './types.ts';

type RoleFor<Source, Kind extends ColumnKind> = Source extends undefined
  ? undefined
  : Role<Kind> & { source: ColumnSource };

/** These split the rows without saying what a row is, so their columns are diagnosed like unread ones. */
export const SEGMENT_PARAMETERS = ['by', 'stratify', 'between'];

/** The role of a parameter, or undefined if the parameter is omitted. */
export const createRole = <Kind extends ColumnKind, Source extends ColumnSource | undefined>(
  parameter: string,
  source: Source,
  kind: Kind,
  keepMissing?: boolean,
) => (source === undefined ? undefined : { parameter, source, kind, keepMissing }) as RoleFor<Source, Kind>;

/** The role of a parameter that may name several columns, as `a,b` or a list. Values are joined as "EU / mobile". */
export const createKeyRole: typeof createRole = (...role) => {
  const single = createRole(...role);
  return single && { ...single, allowComposite: true };
};

/** The name of the column that a role reads, or undefined for inline values. */
export const getRoleColumnName = ({ source }: Role) =>
  typeof source === 'string' ? source : 'index' in source ? source.column : undefined;

export const getRoleLocation = (role: Role) => new ColumnLocation(role.parameter, getRoleColumnName(role));

/** Returns the error location of a role's row, using the row's index in the request. */
export type RowLocator = (role: Role | undefined, row?: number) => ErrorLocation;

export const createRowLocator =
  (sourceRow: (row: number) => number): RowLocator =>
  (role, row) =>
    role ? getRoleLocation(role).locate(row === undefined ? row : sourceRow(row)) : {};
