// The part of a result that a run stores. Every value is visited with its schema, and only numbers, flags and
// enumerations pass unchecked, so a field that an operation adds later is covered without being listed here.
import { isRecord } from '../../../core/objects.ts';
import type { AnyOperation } from '../../../operations/runtime/operation.ts';
import { flattenUnion, type SchemaShape, unwrapSchema } from '../../../operations/runtime/parameters/shape.ts';
import { noteEntries } from '../../../operations/schemas/notes.ts';
import { MIN_LABEL_ROWS } from './label-rule.ts';
import type { TextPolicy } from './text-policy.ts';

type Row = Record<string, unknown>;

const WITHHELD_SENTENCE = '(Not saved, because it contains a label or id that is not stored.)';
const WITHHELD = Symbol('withheld');

const SIZE_FIELDS = ['n', 'n_test', 'n_control', 'n_variant'];
const SENTENCE_FIELDS = ['summary', 'message', 'why', 'evidence', 'description', 'cautions'];
const SLICE_FIELDS = ['slice', 'segment', 'highest', 'lowest'];
const NAME_FIELDS = ['model', 'baseline', 'best', 'metric', 'metrics', 'primary', 'column', 'columns', 'stratify'];
/** Holdout's own codes, which schemas declare as text. */
const CODE_FIELDS = ['code', 'reason', 'test', 'method', 'on', 'aspect'];

/** Whether a schema admits only numbers, flags and enumerations, which cannot hold a caller's text. */
export const isTextFree = (schema: SchemaShape) =>
  flattenUnion(schema).every(({ type }) => ['number', 'boolean', 'picklist', 'literal'].includes(type));

/** The enumerated strings anywhere in a schema, which messages quote in their advice. */
function* listEnumerations(schema: SchemaShape): Generator<string> {
  for (const { type, options = [], entries = {}, item, value } of flattenUnion(schema)) {
    if (type === 'picklist') yield* options.map(String);
    for (const child of [...Object.values(entries), item, value]) if (child) yield* listEnumerations(child);
  }
}

/** Whether a row of a table describes a single row of the data, or a small slice, such as a period, that has no label to count. */
const hasTooFewRows = (item: unknown) =>
  isRecord(item) &&
  (SIZE_FIELDS.some((size) => item[size] === 1) ||
    (Object.hasOwn(item, 'slice') && typeof item.n === 'number' && item.n < MIN_LABEL_ROWS));

type LeafMapper = (value: string | number, field: string, schema: SchemaShape | undefined) => unknown;

/**
 * Maps the keys and leaves of `value` that may contain text. A `WITHHELD` leaf removes the nearest enclosing table row
 * or record entry. Unchanged values keep their identity.
 */
function mapLeaves(declared: SchemaShape | undefined, value: unknown, field: string, mapLeaf: LeafMapper): unknown {
  if (declared && isTextFree(declared)) return value;
  const schema = declared && unwrapSchema(declared);
  if (typeof value === 'string' || typeof value === 'number') return mapLeaf(value, field, schema);
  if (Array.isArray(value)) {
    const items = value.map((item) => (hasTooFewRows(item) ? WITHHELD : mapLeaves(schema?.item, item, field, mapLeaf)));
    if (items.every((item, index) => Object.is(item, value[index]))) return value;
    const retained = items.filter((item) => item !== WITHHELD);
    // Other fields index into a list of labels, so it is stored completely or not at all.
    return retained.length === items.length || (retained.length > 0 && value.every(isRecord)) ? retained : WITHHELD;
  }
  if (!isRecord(value)) return value;
  const fields = schema?.entries;
  const entries = Object.entries(value).map(([key, item]): [string, unknown] => {
    if (fields) return [key, mapLeaves(fields[key], item, key, mapLeaf)];
    return [key, mapLeaf(key, field, undefined) === key ? mapLeaves(schema?.value, item, field, mapLeaf) : WITHHELD];
  });
  if (entries.every(([key, item]) => Object.is(item, value[key]))) return value;
  const retained = entries.filter(([, item]) => item !== WITHHELD);
  return retained.length === entries.length || (retained.length > 0 && !fields)
    ? Object.fromEntries(retained)
    : WITHHELD;
}

function isNameAllowed(policy: TextPolicy, value: string | number, field: string, schema?: SchemaShape): boolean {
  const text = String(value);
  if (CODE_FIELDS.includes(field) && /^\w+$/.test(text)) return true;
  // The value of an assumption may be a setting, such as a threshold of many digits.
  if (schema?.type === 'unknown' && typeof value === 'number' && !Number.isInteger(value))
    return !policy.isWithheld(text);
  if (SLICE_FIELDS.includes(field)) return policy.allowsSlice(text);
  return NAME_FIELDS.includes(field) ? policy.allowsName(text) : policy.allowsLabel(text);
}

/** `omitted` lists the keys of `fullResult` that are fully or partly removed from `result`. */
export function redactResult(operation: AnyOperation, fullResult: Row, policy: TextPolicy) {
  const { aggregates = [], parameters } = operation;
  const schemas = { ...operation.result, ...noteEntries } as Record<string, SchemaShape | undefined>;
  for (const text of listEnumerations({ type: 'object', entries: parameters })) policy.allowQuotation(text);
  const isDeclared = ([key, value]: [string, unknown]) =>
    schemas[key] !== undefined &&
    (isTextFree(schemas[key]) ||
      aggregates.includes(key) ||
      key in noteEntries ||
      (Array.isArray(value) && !value.length));
  const mapResult = (row: Row, mapLeaf: LeafMapper): Row =>
    Object.fromEntries(
      Object.entries(row)
        .filter(isDeclared)
        .map(([key, value]) => [key, mapLeaves(schemas[key], value, key, mapLeaf)])
        .filter(([, value]) => value !== WITHHELD),
    );

  // Names come first, because a sentence may quote any name that is stored.
  const sentences: string[] = [];
  const withNames = mapResult(fullResult, (value, field, schema) => {
    if (SENTENCE_FIELDS.includes(field)) sentences.push(String(value));
    else if (isNameAllowed(policy, value, field, schema)) policy.allowQuotation(String(value));
    else return WITHHELD;
    return value;
  });
  policy.forbidIds(sentences);
  const result = mapResult(withNames, (value, field) =>
    SENTENCE_FIELDS.includes(field) && !policy.allowsSentence(String(value)) ? WITHHELD_SENTENCE : value,
  );
  // Without its classes a matrix cannot be read, and its cells may be single rows.
  if (fullResult.classes && !result.classes) delete result.confusion_matrix;
  return { result, omitted: Object.keys(fullResult).filter((key) => !Object.is(result[key], fullResult[key])) };
}
