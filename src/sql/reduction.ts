// What the reductions of all operations have in common.

import { createValidationError } from '../core/problem.ts';
import type { Limits } from '../core/resources/limits.ts';
import type { TableProfile } from '../diagnostics/profiling/table-profile.ts';
import type { Table } from '../table/types.ts';
import type { Dialect } from './dialects.ts';

/** The SQL engine and the tables that a query reads. */
export interface Warehouse {
  dialect: Dialect;
  /** The FROM item for the table that the operation calls `parameter`. */
  from(parameter: string): string;
  /** Whether the request names such a table. */
  has(parameter: string): boolean;
  /** The columns that `data` is known to have, and no rows. Defaults are resolved against it. */
  header: Table;
  limits: Limits;
  /** Multiplies the number of bins along a column. */
  resolution: number;
  /** The caller profiles the unread columns itself, so the request need not state `independent_rows`. */
  isProfiled?: true;
  /** Text is not trimmed or normalised by the row reader, as in Parquet. */
  isVerbatim?: true;
  /** Aggregates over `columns` of `data`, by result name, to compute in the scan that the query makes anyway. */
  piggyback?: { columns: string[]; aggregates: Record<string, string> };
}

export interface ProfileDiagnostics {
  /** The variant or the truth, against which the unread columns are profiled. */
  key: { parameter: string; column: string };
  isUnitDeclared?: boolean;
  run(profile: TableProfile): void;
}

export interface Reduction {
  sql: string;
  /** Overrides for the request's parameters; an undefined value removes the parameter. */
  parameters: Record<string, unknown>;
  /** The rows would give more metrics or tables than the bins do. */
  isPartial?: boolean;
  /** For a caller that sees the unread columns. */
  diagnostics?: ProfileDiagnostics;
}

/** `cause` is a message that ends in a hint, without the final full stop. */
export const createNotReducibleError = (parameter: string, cause: string) =>
  createValidationError('not_reducible', `${cause}.`, { parameter: `parameters.${parameter}` });

/** The columns that a parameter names. SQL cannot take values, and does not know which columns the table has. */
export function listColumnNames(parameter: string, source: unknown): string[] {
  const names = typeof source === 'string' ? [source] : source;
  if (names === undefined) return [];
  if (Array.isArray(names) && names.every((name) => typeof name === 'string')) return names;
  throw createNotReducibleError(
    parameter,
    `\`${parameter}\` holds values, and SQL reads the table. Give the name of a column`,
  );
}
