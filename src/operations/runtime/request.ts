// Converts the input of any interface to validated parameters and tables.
import type * as v from 'valibot';
import { createContext } from '../../core/context.ts';
import { truncateText } from '../../core/messages.ts';
import { isRecord } from '../../core/objects.ts';
import { createInvalidParameterError } from '../../core/problem.ts';
import type { Limits } from '../../core/resources/limits.ts';
import type { TableFile } from '../../table/formats/open-file.ts';
import { getAtPath, splitDottedPath } from '../../table/lookup/dotted-paths.ts';
import { RequestTables } from '../../table/request-tables.ts';
import type { AnyOperation, RequestContext } from './operation.ts';
import { TextField } from './parameters/fields.ts';
import { formatEntries, toTableSettings } from './parameters/format-options.ts';
import { getBulkKind, type SchemaShape } from './parameters/shape.ts';
import { validateParameters } from './parameters/validate.ts';

/** Parameters as values or as fields of text, and tables that came as files. */
export interface RequestContents {
  input?: Record<string, unknown>;
  fields?: Iterable<[string, string]>;
  files?: Map<string, TableFile[]>;
}

export interface OpenRequest {
  parameters: Record<string, unknown>;
  context: RequestContext;
  /** Rethrows the operation's error, adding the file line of the invalid row. */
  rethrow(error: unknown): never;
}

/** An operation's own parameters, and those of every operation that reads columns. */
export function getParameterEntries({ parameters }: Pick<AnyOperation, 'parameters'>): v.ObjectEntries {
  const readsColumns = Object.values(parameters).some((schema) => getBulkKind(schema as SchemaShape));
  return { ...parameters, ...(readsColumns && formatEntries) };
}

/** The parameters that may be sent as files. */
export const listTableParameters = (entries: v.ObjectEntries) =>
  Object.keys(entries).filter((name) => ['table', 'side'].includes(getBulkKind(entries[name] as SchemaShape) ?? ''));

export async function openRequest(
  entries: v.ObjectEntries,
  contents: RequestContents,
  limits: Limits,
): Promise<OpenRequest> {
  const { fields = [], files = new Map<string, TableFile[]>() } = contents;
  const input = { ...contents.input };
  addFields(input, fields);
  const duplicate = [...files.keys()].find((name) => Object.hasOwn(input, name));
  if (duplicate) throw createDuplicateParameterError(duplicate);

  // These are needed to open the table, whose columns the other parameters are read against.
  const formatInput = Object.entries(input).filter(
    ([name]) => Object.hasOwn(formatEntries, name) && Object.hasOwn(entries, name),
  );
  const settings = toTableSettings(
    validateParameters(formatEntries, Object.fromEntries(formatInput), { hasColumn: () => false, limits }),
  );
  const tables = new RequestTables(files, settings, limits);
  const data = files.has('data') || isTable(input.data) ? await tables.openSingle('data', input.data) : undefined;
  const parameters = validateParameters(entries, input, { hasColumn: (name) => data?.has(name) ?? false, limits });

  const getJsonTable = (name: string) => {
    const value = getAtPath(parameters, splitDottedPath(name));
    return isTable(value) || name === 'data' ? value : undefined;
  };
  return {
    parameters,
    context: {
      ...createContext(limits),
      assumed: tables.assumed,
      table: (name = 'data', headerless) => tables.openSingle(name, getJsonTable(name), headerless),
      tables: async (name, headerless) =>
        files.has(name) || getJsonTable(name) ? tables.openAll(name, getJsonTable(name), headerless) : [],
    },
    rethrow(error) {
      throw tables.addSourceLocation(error);
    },
  };
}

/** True for records or an object of columns; false for a name, plain values or arrays of values. */
function isTable(value: unknown): boolean {
  const first = Array.isArray(value) ? value[0] : value;
  return isRecord(first) && !(first instanceof TextField) && Object.keys(first).length > 0;
}

function addFields(input: Record<string, unknown>, fields: Iterable<[string, string]>): void {
  for (const [name, text] of fields) {
    if (!Object.hasOwn(input, name)) Object.defineProperty(input, name, { value: new TextField(), enumerable: true });
    const field = input[name];
    if (!(field instanceof TextField)) throw createDuplicateParameterError(name);
    field.texts.push(text);
  }
}

function createDuplicateParameterError(name: string) {
  const parameter = truncateText(name);
  return createInvalidParameterError(
    parameter,
    `\`${parameter}\` is given twice, in two parts of the request. Give it once.`,
  );
}
