import type * as v from 'valibot';
import type { Context } from '../../core/context.ts';
import type { HeaderlessColumns } from '../../table/source.ts';
import type { NamedTable, Table } from '../../table/types.ts';

export interface RequestContext extends Context {
  /** The table sent as this parameter, such as `models[2].data`, or form file. A body that is a table is `data`. */
  table(parameter?: string, headerless?: HeaderlessColumns): Promise<Table>;
  /** Each of the files sent under this name; or its one table in JSON, or none. */
  tables(parameter: string, headerless?: HeaderlessColumns): Promise<NamedTable[]>;
}

/** One POST endpoint. The route, validation, OpenAPI entry and a tested example all derive from this record. */
export interface Operation<
  Parameters extends v.ObjectEntries = v.ObjectEntries,
  Result extends v.ObjectEntries = v.ObjectEntries,
> {
  path: `/v1/${string}`;
  summary: string;
  description: string;
  /** Any other parameter is rejected. The HTTP layer adds `experiment`, `label` and `expires_in_days`. */
  parameters: Parameters;
  /** The HTTP layer adds `warnings` from the context, and `run`. */
  result: Result;
  example: v.InferInput<v.ObjectSchema<Parameters, undefined>>;
  /** The keys of the result that can hold the table for `Accept: text/csv`; the first one present is used. Or a function that builds it. */
  mainTable?: readonly (keyof Result & string)[] | { buildRows(result: Output<Result>): object[] };
  /**
   * The keys of the result that aggregate many rows. A saved run keeps only these, and the keys whose schema is a
   * single number, boolean or enum.
   */
  aggregates?: readonly (keyof Result & string)[];
  /** The result is the caller's rows, so it cannot be saved. */
  returnsRows?: true;
  run(parameters: Output<Parameters>, context: RequestContext): Promise<Output<Result>> | Output<Result>;
}

export type Output<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** An operation as the HTTP layer sees it, once its own definition has been type-checked. */
export interface AnyOperation extends Omit<Operation, 'example' | 'mainTable' | 'run'> {
  mainTable?: readonly string[] | { buildRows(result: object): object[] };
  example: Record<string, unknown>;
  run(parameters: Record<string, unknown>, context: RequestContext): Promise<object> | object;
}

export const defineOperation = <Parameters extends v.ObjectEntries, Result extends v.ObjectEntries>(
  operation: Operation<Parameters, Result>,
) => operation;
