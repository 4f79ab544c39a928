// Generators for the fuzzer: basic columns, parameters that match a schema, and invalid values.
import type { FuzzRandom } from './fuzz-random.ts';

export type Columns = Record<string, unknown[]>;

/** The parts of a valibot schema that the generators and the response checks read. */
export interface Schema {
  type: string;
  wrapped?: Schema;
  item?: Schema;
  items?: Schema[];
  value?: Schema;
  entries?: Record<string, Schema>;
  options?: unknown[];
  literal?: unknown;
  pipe?: (Schema & { requirement?: unknown; metadata?: { bulk?: string } })[];
}

export const unwrapSchema = (schema: Schema): Schema => (schema.wrapped ? unwrapSchema(schema.wrapped) : schema);

const listPipeSteps = (schema: Schema): NonNullable<Schema['pipe']> =>
  schema.pipe?.flatMap((step) => [step, ...listPipeSteps(step)]) ?? [];

export const getBulkKind = (schema: Schema) =>
  listPipeSteps(unwrapSchema(schema)).find(({ metadata }) => metadata?.bulk)?.metadata?.bulk;

const SPECIAL_STRINGS = ['__proto__', 'constructor', '=1+1', '<script>', 'a,"b"\n', '好瓜', '😀', 'Yes', 'yes', '007'];
const EXTREME_NUMBERS = [0, -1, 1, 2, 0.5, 1e-12, 1 - 1e-12, 1e-300, 5e-324, 1e9, 1e15, 1e154, 1.7e308, -1e308];
const INVALID_VALUES = [
  null,
  '',
  ' ',
  'x',
  true,
  [],
  {},
  [[]],
  [null],
  [{}],
  { a: 1 },
  '1,2',
  '[',
  ...SPECIAL_STRINGS,
  ...EXTREME_NUMBERS,
];

export const drawInvalidValue = (random: FuzzRandom): unknown => structuredClone(random.pick(INVALID_VALUES));

export const COLUMN_KINDS: Record<string, (random: FuzzRandom, row: number) => unknown> = {
  bit: (random) => random.below(2),
  guess: (random) => random.below(2),
  kind: (random) => random.pick(['a', 'b', 'c']),
  share: (random) => random.uniform(),
  tied: (random) => random.below(5) / 4,
  real: (random) => 10 * random.normal(),
  amount: (random) => Math.exp(random.normal()),
  whole: (random) => 1 + random.below(4),
  row: (_, row) => row,
  user: (random, row) => `u${Math.floor(row / 3) + random.below(2)}`,
  uuid: (_, row) => `${(Math.imul(row, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0')}-58cc-4372-a567-0e02b2c3d479`,
  day: (random) => `2026-0${1 + random.below(3)}-1${random.below(2)}`,
  part: (random) => random.pick(['train', 'test']),
  arm: (random) => random.pick(['control', 'treatment']),
};

export const generateBasicColumns = (random: FuzzRandom, n: number): Columns =>
  Object.fromEntries(
    Object.entries(COLUMN_KINDS).map(([name, generateValue]) => [
      name,
      random.list(n, (row) => generateValue(random, row)),
    ]),
  );

/** Preferred columns by a pattern of the parameter's name. Other parameters get any column. */
const COLUMNS_BY_PARAMETER: [RegExp, string[]][] = [
  [/score/, ['share', 'tied']],
  [/^y_/, ['bit', 'guess', 'kind', 'real', 'amount', 'whole']],
  [/weight|denominator/, ['amount', 'whole']],
  [/count/, ['whole']],
  [/group|unit|query/, ['user', 'kind', 'row']],
  [/^by$|fold|between|stratify/, ['kind', 'day', 'bit']],
  [/event|censor/, ['bit']],
  [/time|duration/, ['amount', 'day', 'row']],
  [/side/, ['part']],
  [/variant/, ['arm', 'kind']],
  [/id$/, ['row']],
  [/column|covariate|metrics|features/, ['real', 'amount', 'bit', 'share', 'kind']],
];

export interface GeneratorContext {
  random: FuzzRandom;
  columns: Columns;
  /** Every string in the request so far, such as a model name, which another parameter may reference. */
  words: string[];
}

function pickColumnName(name: string, { random, columns }: GeneratorContext): string {
  const preferred = COLUMNS_BY_PARAMETER.find(([pattern]) => pattern.test(name))?.[1];
  return random.pick(preferred && random.chance(0.85) ? preferred : Object.keys(columns));
}

function generateNumber(schema: Schema, random: FuzzRandom): number {
  const steps = listPipeSteps(schema);
  const findBound = (...types: string[]) =>
    steps.find(({ type }) => types.includes(type))?.requirement as number | undefined;
  const [low, high] = [findBound('min_value', 'gt_value'), findBound('max_value', 'lt_value')];
  if (steps.some(({ type }) => type.endsWith('integer'))) {
    return random.chance(0.03) ? random.pick([2 ** 31, 2 ** 53 - 1]) : (low ?? 0) + random.pick([0, 1, 1, 2, 3, 8, 40]);
  }
  if (random.chance(0.2)) return random.pick([...EXTREME_NUMBERS, low ?? 0, high ?? 1]);
  return high !== undefined && high <= 1 ? random.uniform() * high : random.pick([0.05, 0.3, 0.5, 1, 2, 10, 100]);
}

/** A value that probably satisfies the schema of the parameter `name`. */
export function generateValue(provided: Schema, name: string, context: GeneratorContext): unknown {
  const { random, columns, words } = context;
  const schema = unwrapSchema(provided);
  const bulk = getBulkKind(schema);
  if (bulk === 'table' || (bulk === 'side' && random.chance(0.4)))
    return { real: columns.real, kind: columns.kind, row: columns.row };
  if (bulk === 'columns' && random.chance(0.4))
    return random.list(2 + random.below(2), () => pickColumnName(name, context));
  if (bulk) return pickColumnName(name, context);
  const generateChild = (inner: Schema, key = name) => generateValue(inner, key, context);
  const pickString = () =>
    random.pick([pickColumnName(name, context), random.pick(words), random.pick(words), random.pick(SPECIAL_STRINGS)]);
  if (schema.entries) {
    const chosen = Object.entries(schema.entries).filter(([, entry]) => !entry.wrapped || random.chance(0.25));
    return Object.fromEntries(chosen.map(([key, entry]) => [key, generateChild(entry, key)]));
  }
  switch (schema.type) {
    case 'number':
      return generateNumber(schema, random);
    case 'boolean':
      return random.chance(0.7);
    case 'picklist':
      return random.pick(schema.options ?? []);
    case 'literal':
      return schema.literal;
    case 'union':
    case 'variant':
      return generateChild(random.pick(schema.options as Schema[]));
    case 'array':
      return random.list(random.pick([1, 1, 2, 2, 3]), () => generateChild(schema.item as Schema));
    case 'record':
      return Object.fromEntries(random.list(2, () => [pickString(), generateChild(schema.value as Schema)]));
    default:
      return schema.items?.map((item) => generateChild(item)) ?? pickString();
  }
}

/**
 * Turns a column into an edge case: constant, huge, tiny, with missing values, with one outlier, or with special
 * strings.
 */
export function perturbColumn(values: unknown[], random: FuzzRandom): unknown[] {
  const outlierRow = random.below(values.length);
  const scale = random.pick([0, -1, 1e-160, 1e-320, 1e9, 1e155, 1e307]);
  const names = [...new Set(values)];
  const clampToFinite = (value: number) => (Number.isFinite(value) ? value : Number.MAX_VALUE);
  const change = random.pick<(value: unknown, row: number) => unknown>([
    () => values[0],
    (value, row) => (row === outlierRow ? value : values[0]),
    (value) => (typeof value === 'number' ? clampToFinite(value * scale) : value),
    (value) => (typeof value === 'number' ? clampToFinite(value + 1e15) : value),
    (value, row) => (row === outlierRow ? random.pick(EXTREME_NUMBERS) : value),
    (value, row) => (row === outlierRow ? drawInvalidValue(random) : value),
    (value) => (random.chance(0.3) ? null : value),
    (value) => SPECIAL_STRINGS[names.indexOf(value) % 7],
    (_, row) => row,
  ]);
  return values.map(change);
}
