// Validates the metadata of an Arrow file or stream, and projects it to one column.
import type { DataType, Field } from '@uwdata/flechette';
import { quoteValue } from '../../../core/messages.ts';
import { createUnreadableError } from '../../../core/problem.ts';
import { decodeMessages, isFileFormat, type RecordBatch, Type } from './flechette-adapter.ts';

export type ArrowMessages = ReturnType<typeof readArrowMessages>;

export const getChildFields = (type: DataType): Field[] => ('children' in type ? type.children : []);

/** Validates the counts, which `decodeBatches` trusts, and each decimal's scale, which it uses as a power of 10. */
export function readArrowMessages(bytes: Uint8Array) {
  const { schema, int128s, ...decoded } = decodeMessages(bytes);
  if (!schema?.fields.length) throw new Error('it has no columns');
  const [records, dictionaries] = [decoded.records ?? [], decoded.dictionaries ?? []];
  const isValid = [...records, ...dictionaries.map(({ data }) => data)].every(
    ({ nodes, variadic, regions }) =>
      nodes.every(({ length }) => length >= 0) && variadic.every((count) => count >= 0 && count <= regions.length),
  );
  if (!isValid || /"scale":-?\d{3}/.test(JSON.stringify(schema.fields))) throw new Error('its metadata is corrupt');
  // In a file every dictionary applies to every batch, and polars writes them last.
  const dictsBeforeRecord = isFileFormat(bytes) ? undefined : decoded.dictsBeforeRecord;
  return { schema, records, dictionaries, dictsBeforeRecord, int128s };
}

/** The buffers of one array, without those of its children (Arrow Columnar Format, "Buffer Listing for Each Layout"). */
function countBuffers(type: DataType): number {
  switch (type.typeId) {
    case Type.Null:
    case Type.RunEndEncoded:
      return 0;
    case Type.Struct:
    case Type.FixedSizeList:
      return 1;
    case Type.Union:
      return 1 + type.mode;
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Binary:
    case Type.LargeBinary:
    case Type.ListView:
    case Type.LargeListView:
      return 3;
    default:
      return 2;
  }
}

/** A batch with only the field at `fieldPath` and its enclosing structs. */
function projectBatch(batch: RecordBatch, fields: Field[], fieldPath: number[]): RecordBatch {
  const projected: RecordBatch = { ...batch, nodes: [], regions: [], variadic: [] };
  let [node, region, view] = [0, 0, 0];
  const visit = (siblings: Field[], depth: number, isParentSelected: boolean) => {
    for (const [index, { type }] of siblings.entries()) {
      const isSelected = isParentSelected && (depth >= fieldPath.length || index === fieldPath[depth]);
      const variadic = type.typeId === Type.Utf8View || type.typeId === Type.BinaryView ? [batch.variadic[view++]] : [];
      const buffers = countBuffers(type) + (variadic[0] ?? 0);
      if (isSelected) {
        projected.nodes.push(batch.nodes[node]);
        projected.regions.push(...batch.regions.slice(region, region + buffers));
        projected.variadic.push(...variadic);
      }
      node++;
      region += buffers;
      if ('children' in type) visit(type.children, depth + 1, isSelected);
      if (depth === 0 && isSelected) return;
    }
  };
  visit(fields, 0, true);
  return projected;
}

function projectField(fields: Field[], [index, ...inner]: number[]): Field {
  const field = fields[index];
  if (inner.length === 0) return field;
  return { ...field, type: { ...field.type, children: [projectField(getChildFields(field.type), inner)] } as DataType };
}

/** Values of these types can share their items, so a small file could decode to values of any size. */
const canShareItems = (type: DataType): boolean =>
  [Type.ListView, Type.LargeListView, Type.Union].some((id) => id === type.typeId) ||
  (type.typeId === Type.Dictionary && 'children' in type.dictionary) ||
  (type.typeId === Type.RunEndEncoded && 'children' in type.children[1].type) ||
  getChildFields(type).some((child) => canShareItems(child.type));

/** The input of `decodeBatches` for some batches of one field, whose dictionaries have these `ids`. */
export function projectMessages(
  { schema, dictionaries, dictsBeforeRecord }: ArrowMessages,
  records: RecordBatch[],
  fieldPath: number[],
  ids: number[],
) {
  const field = projectField(schema.fields, fieldPath);
  if (canShareItems(field.type)) {
    const detail = `The column ${quoteValue(field.name)} is a union, a list view or a dictionary of nested values (as pd.cut makes), which are not supported. Convert it to text, as in column.astype("string").`;
    throw createUnreadableError('invalid_arrow', detail);
  }
  const isUsed = ({ id }: { id: number }) => ids.includes(id);
  return {
    schema: { ...schema, fields: [field] },
    records: records.map((record) => projectBatch(record, schema.fields, fieldPath)),
    dictionaries: ids.length > 0 ? dictionaries.filter(isUsed) : [],
    dictsBeforeRecord:
      ids.length > 0
        ? dictsBeforeRecord?.map((count) => dictionaries.slice(0, count).filter(isUsed).length)
        : undefined,
    metadata: null,
  };
}
