// Unencoded requests, and the random mutations that explore an operation's inputs starting from its example.
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { createTableFromJson } from '../../lib/table.ts';
import type { FuzzRandom } from './fuzz-random.ts';
import {
  type Columns,
  drawInvalidValue,
  type GeneratorContext,
  generateBasicColumns,
  generateValue,
  getBulkKind,
  perturbColumn,
  type Schema,
  unwrapSchema,
} from './values.ts';

export interface Draft {
  parameters: Record<string, unknown>;
  /** The table `data`, for an operation that takes one. */
  columns: Columns;
}

type Container = Record<string, unknown>;

/** A position in the parameters that has a value or accepts one. */
export interface Slot {
  parent: Container;
  key: string;
  name: string;
  schema: Schema;
}

const isObject = (value: unknown): value is Container => typeof value === 'object' && value !== null;

/** The union option that matches the shape of `value`. */
export function selectUnionOption(provided: Schema, value: unknown): Schema {
  const schema = unwrapSchema(provided);
  if (schema.type !== 'union' && schema.type !== 'variant') return schema;
  const options = (schema.options as Schema[]).map((option) => selectUnionOption(option, value));
  const matches = ({ entries, item }: Schema) => {
    if (!isObject(value) || Array.isArray(value)) return Array.isArray(value) && item !== undefined;
    return (
      entries && Object.entries(entries).every(([key, { literal }]) => literal === undefined || value[key] === literal)
    );
  };
  return options.find(matches) ?? options[0];
}

export function* enumerateSlots(parent: Container, provided: Schema, name = ''): Generator<Slot> {
  const { entries, item, value } = selectUnionOption(provided, parent);
  const inner = item ?? value;
  const schemas = entries ?? Object.fromEntries(inner ? Object.keys(parent).map((key) => [key, inner]) : []);
  for (const [key, schema] of Object.entries(schemas)) {
    const slot = { parent, key, schema, name: entries ? key : name };
    yield slot;
    if (isObject(parent[key]) && !getBulkKind(schema)) yield* enumerateSlots(parent[key], schema, slot.name);
  }
}

export function getParameterSchema({ parameters }: AnyOperation): Schema {
  const { data: _, ...entries } = parameters;
  return { type: 'object', entries: entries as Record<string, Schema> };
}

/** Converts `example` to a draft: inline columns move into the table, which also gets a column of each basic kind. */
export async function createDraft(operation: AnyOperation, example: Container, random: FuzzRandom): Promise<Draft> {
  const { data, ...parameters } = structuredClone(example);
  const columns: Columns = {};
  if (data) {
    const table = await createTableFromJson(data).readAll();
    for (const [j, name] of table.names.entries()) columns[name] = table.columns[j];
  }
  const rowCount = () => Object.values(columns)[0]?.length;
  for (const { parent, key, schema } of enumerateSlots(parameters, getParameterSchema(operation))) {
    const values = parent[key];
    if (!operation.parameters.data || !getBulkKind(schema) || !Array.isArray(values) || isObject(values[0])) continue;
    if (values.length !== (rowCount() ?? values.length) || Object.hasOwn(columns, String(values[0]))) continue;
    parent[key] = `c${Object.keys(columns).length}`;
    columns[parent[key] as string] = values;
  }
  // A few replicates cover the same code paths as many, in less time.
  if (operation.parameters.n_resamples) parameters.n_resamples = 40;
  return { parameters, columns: { ...generateBasicColumns(random, rowCount() ?? 24), ...columns } };
}

export function collectStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) ? Object.values(value).flatMap(collectStrings) : [];
}

function resampleRows({ columns }: Draft, random: FuzzRandom): Columns {
  const n = random.pick([1, 2, 3, 4, 6, 10, 10, 24, 24, 60]);
  const rows = random.list(n, () => random.below(columns.row.length));
  const resampled = Object.entries(columns).map(([name, values]) => [name, rows.map((row) => values[row])]);
  return { ...Object.fromEntries(resampled), ...generateBasicColumns(random, n) };
}

function mutateParameter(slots: Slot[], context: GeneratorContext): void {
  const { random } = context;
  const filledSlots = slots.filter(({ parent, key, name }) => parent[key] !== undefined && name !== 'n_resamples');
  const roll = random.uniform();
  const { parent, key, name, schema } = random.pick(roll < 0.7 || filledSlots.length === 0 ? slots : filledSlots);
  const current = parent[key];
  if (roll < 0.78) parent[key] = generateValue(schema, name, context);
  else if (roll < 0.84) parent[key] = drawInvalidValue(random);
  else if (roll < 0.9 && Array.isArray(current))
    parent[key] = random.chance(0.5) ? perturbColumn(current, random) : [...current, structuredClone(current[0])];
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}

/** A copy of `source` with one to three mutations. */
export function mutateDraft(source: Draft, schema: Schema, random: FuzzRandom): Draft {
  const draft = { parameters: structuredClone(source.parameters), columns: { ...source.columns } };
  for (let changes = random.pick([1, 1, 1, 2, 2, 3]); changes > 0; changes--) {
    const words = ['a', 'control', 'treatment', '1', ...collectStrings(draft.parameters)];
    const used = words.filter((word) => Object.hasOwn(draft.columns, word));
    const roll = random.uniform();
    if (roll < 0.1) draft.columns = resampleRows(draft, random);
    else if (roll < 0.25 && used.length > 0) {
      const name = random.pick(used);
      draft.columns[name] = perturbColumn(draft.columns[name], random);
    } else mutateParameter([...enumerateSlots(draft.parameters, schema)], { random, columns: draft.columns, words });
  }
  return draft;
}
