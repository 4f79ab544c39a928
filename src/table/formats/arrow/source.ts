import type { DataType, Field } from '@uwdata/flechette';
import { releaseBuffers } from '../../../core/resources/arena.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { createDateFromUnits } from '../../columns/parsing/dates.ts';
import { getAtPath } from '../../lookup/dotted-paths.ts';
import type { SourceOptions, TableSource } from '../../source.ts';
import { type Codec, loadLz4, zstdCodec } from '../codecs.ts';
import {
  createColumnarSource,
  createCorruptFileError,
  decodeBinaryValue,
  type Page,
  type PageReader,
  STRING_OVERHEAD_BYTES,
} from '../columnar.ts';
import { convertPeriodColumns } from '../pandas-periods.ts';
import { decodeBatches, setCodecs, Type } from './flechette-adapter.ts';
import { type ArrowMessages, getChildFields, projectMessages, readArrowMessages } from './messages.ts';

interface LeafField {
  /** Its index among the schema's fields, then within each enclosing struct. */
  fieldPath: number[];
  names: string[];
  type: DataType;
}

/** Each field of a struct is a column, named by its dotted path. */
const listLeafFields = (fields: Field[], fieldPath: number[] = [], names: string[] = []): LeafField[] =>
  fields.flatMap(({ name, type }, index) => {
    const leaf = { fieldPath: [...fieldPath, index], names: [...names, String(name)], type };
    return type.typeId === Type.Struct ? listLeafFields(type.children, leaf.fieldPath, leaf.names) : leaf;
  });

/** Opens an Arrow stream or file (Feather). Only the requested columns are decoded, one batch at a time. */
export async function openArrow(bytes: Uint8Array, { limits }: SourceOptions): Promise<TableSource> {
  const lz4 = await loadLz4();
  try {
    const messages = readArrowMessages(bytes);
    const leaves = listLeafFields(messages.schema.fields);
    assertWithinLimit(limits, 'columns', leaves.length);
    const columns = convertPeriodColumns(
      leaves.map((leaf) => ({
        name: leaf.names.join('.'),
        pages: createPageReader(messages, leaf, lz4.frame),
        isLocalTime: leaf.type.typeId === Type.Timestamp && !leaf.type.timezone,
      })),
      messages.schema.metadata?.get('pandas'),
    );
    const rowCount = messages.records.reduce((sum, { length = 0 }) => sum + length, 0);
    const formatHint = (rows: number) =>
      `Write it in smaller batches, as in df.to_feather(path, chunksize=${rows}), and ids as text, not as categories.`;
    return createColumnarSource({ format: 'Arrow', rowCount, columns, formatHint }, limits);
  } catch (error) {
    throw createCorruptFileError('Arrow', error);
  }
}

const listDictionaryIds = (type: DataType): number[] =>
  type.typeId === Type.Dictionary ? [type.id] : getChildFields(type).flatMap((child) => listDictionaryIds(child.type));

const createPageReader = (messages: ArrowMessages, leaf: LeafField, lz4: Codec): PageReader =>
  function* (reserve) {
    const ids = listDictionaryIds(leaf.type);
    // A dictionary would be decoded again for each batch, so its column is decoded all at once.
    const batchGroups = ids.length > 0 ? [messages.records] : messages.records.map((record) => [record]);
    const convert = createLeafConverter(leaf, messages);
    for (const records of batchGroups) {
      const data = projectMessages(messages, records, leaf.fieldPath, ids);
      const entries = data.dictionaries.flatMap(({ data }) => data.nodes);
      const items = data.records.flatMap(({ nodes }) => nodes.slice(leaf.fieldPath.length));
      let retainedBytes = STRING_OVERHEAD_BYTES * sumLengths(entries) + 8 * sumLengths(items);
      reserve(retainedBytes);
      const buffers: Uint8Array[] = [];
      const withByteAccounting =
        (codec: Codec): Codec =>
        (input, size) => {
          retainedBytes += size < 0 ? Number.POSITIVE_INFINITY : size;
          reserve(retainedBytes, records[0].length);
          return buffers[buffers.push(codec(input, size)) - 1];
        };
      setCodecs(withByteAccounting(lz4), withByteAccounting(zstdCodec));
      for (const batch of createLazyDictionaryPages(data) ?? decodeBatches(data)) {
        yield convert
          ? { length: batch.length, slice: (from, to) => Array.from(batch.slice(from, to), convert) }
          : batch;
      }
      releaseBuffers(...buffers);
    }
  };

type Selection = ReturnType<typeof projectMessages>;

const MIN_LAZY_DICTIONARY_SIZE = 20_000;

/** The library decodes every dictionary entry eagerly. The entries of a large dictionary are decoded on demand. */
function createLazyDictionaryPages({ schema, records, dictionaries }: Selection): Page[] | undefined {
  const [[field], [dictionary]] = [schema.fields, dictionaries];
  if (field.type.typeId !== Type.Dictionary || dictionaries.length !== 1) return undefined;
  if (sumLengths(dictionary.data.nodes) < MIN_LAZY_DICTIONARY_SIZE) return undefined;
  const noDictionaries = { dictionaries: [], dictsBeforeRecord: undefined, metadata: null };
  const readAs = (type: DataType, records: Selection['records']) =>
    decodeBatches({ ...noDictionaries, schema: { ...schema, fields: [{ ...field, type }] }, records });
  const [entries] = readAs(field.type.dictionary, [{ ...dictionary.data, body: dictionary.body }]);
  const getEntry = (key: unknown) => {
    if (key === null) return null;
    if (!(Number(key) >= 0 && Number(key) < entries.length)) throw new Error('a dictionary is corrupt');
    return entries.at(Number(key));
  };
  return readAs(field.type.indices, records).map((keys) => ({
    length: keys.length,
    slice: (from, to) => Array.from(keys.slice(from, to), getEntry),
  }));
}

const sumLengths = (nodes: { length: number }[]) => nodes.reduce((sum, { length }) => sum + length, 0);

/** `unit` is 0 to 3, for seconds, milliseconds, microseconds and nanoseconds. */
const createDateConverter = (unit: number) => (rawValue: bigint) =>
  unit === 0 ? new Date(1000 * Number(rawValue)) : createDateFromUnits(rawValue, 1000n ** BigInt(unit - 1));

function readInt128(bytes: Uint8Array): bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, 16);
  return (view.getBigInt64(8, true) << 64n) + view.getBigUint64(0, true);
}

function createValueConverter(type: DataType, isInt128: boolean): ((rawValue: never) => unknown) | undefined {
  switch (type.typeId) {
    case Type.Dictionary:
      return createValueConverter(type.dictionary, isInt128);
    case Type.Timestamp:
      return createDateConverter(type.unit);
    case Type.FixedSizeBinary:
      return isInt128 ? readInt128 : (rawValue: Uint8Array) => decodeBinaryValue(rawValue, type.stride === 16);
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
      return (rawValue: Uint8Array) => decodeBinaryValue(rawValue);
    default:
      return undefined;
  }
}

/** Converts the library's values to raw values; undefined if no conversion is needed. */
function createLeafConverter({ type, names, fieldPath }: LeafField, { int128s }: ArrowMessages) {
  const convert = createValueConverter(type, int128s.has(fieldPath.join()));
  const path = names.slice(1);
  if (!convert && path.length === 0) return undefined;
  return (rootValue: unknown) => {
    const rawValue = getAtPath(rootValue, path) ?? null;
    return rawValue === null || !convert ? rawValue : convert(rawValue as never);
  };
}
