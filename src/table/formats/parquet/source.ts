import { type Compressors, parquetMetadata, parquetSchema, type SchemaTree } from 'hyparquet';
import { assertWithinLimit, type Limits } from '../../../core/resources/limits.ts';
import { isArrayValue, type SourceOptions, type TableSource } from '../../source.ts';
import { brotliCodec, gzipCodec, loadLz4, zstdCodec } from '../codecs.ts';
import {
  alignPages,
  type ColumnarFile,
  createColumnarSource,
  createCorruptFileError,
  type PageReader,
} from '../columnar.ts';
import { convertPeriodColumns } from '../pandas-periods.ts';
import { createLeafPageReader, getExtremes, type ParquetFile } from './column-reader.ts';
import { getDefinitionLevels } from './hyparquet-adapter.ts';

/** Reads the footer. Pages are decoded one at a time, and only those of the named columns. */
export async function openParquet(bytes: Uint8Array<ArrayBuffer>, { limits }: SourceOptions): Promise<TableSource> {
  try {
    const metadata = parquetMetadata(readFooter(bytes, limits));
    const root = parquetSchema(metadata);
    const compressors: Compressors = { GZIP: gzipCodec, ZSTD: zstdCodec, BROTLI: brotliCodec };
    if (
      metadata.row_groups.some(({ columns }) => columns.some(({ meta_data }) => meta_data?.codec?.startsWith('LZ4')))
    ) {
      const { block, hadoop } = await loadLz4();
      Object.assign(compressors, { LZ4_RAW: block, LZ4: hadoop });
    }
    const file = { bytes, metadata, compressors };
    const columns = convertPeriodColumns(
      root.children.flatMap((child) => listLeafColumns(file, [root, child], String(child.element.name))),
      metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value,
    );
    assertWithinLimit(limits, 'columns', columns.length);
    const formatHint = (rows: number) =>
      `Write it with smaller row groups, as in df.to_parquet(path, row_group_size=${rows}).`;
    return createColumnarSource(
      { format: 'Parquet', rowCount: Number(metadata.num_rows), columns, formatHint },
      limits,
    );
  } catch (error) {
    throw createCorruptFileError('Parquet', error);
  }
}

function readFooter(bytes: Uint8Array<ArrayBuffer>, limits: Limits): ArrayBuffer {
  const length = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(bytes.length - 8, true) + 8;
  if (length <= bytes.length) assertWithinLimit(limits, 'footerBytes', length);
  return Uint8Array.from(bytes.subarray(length > bytes.length ? -8 : -length)).buffer;
}

const isAnnotated = ({ element }: SchemaTree, type: 'LIST' | 'MAP') =>
  element.converted_type === type || element.logical_type?.type === type;

/** Each field of a struct is a column, named by its dotted path without the groups that only wrap a list. */
function listLeafColumns(file: ParquetFile, path: SchemaTree[], name: string): ColumnarFile['columns'] {
  const node = path[path.length - 1];
  const { children } = node;
  const type = node.element.logical_type;
  const isLocalTime = type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC;
  if (children.length === 0)
    return [{ name, pages: createLeafPageReader(file, path), isLocalTime, getExtremes: () => getExtremes(file, path) }];
  const entry = isAnnotated(node, 'MAP') && getDefinitionLevels(path).lists.length === 0 ? children[0].children : [];
  if (entry.length === 2 && entry.every((each) => each.children.length === 0)) {
    const [keys, values] = entry.map((leaf) => createLeafPageReader(file, [...path, children[0], leaf]));
    return [{ name, pages: createMapPageReader(keys, values, Number(file.metadata.num_rows)) }];
  }
  const isListWrapper =
    children.length === 1 && (isAnnotated(node, 'LIST') || isAnnotated(path[path.length - 2], 'LIST'));
  return children.flatMap((child) =>
    listLeafColumns(file, [...path, child], isListWrapper ? name : `${name}.${child.element.name}`),
  );
}

const createMapPageReader = (keys: PageReader, values: PageReader, rowCount: number): PageReader =>
  function* (reserve) {
    const reserveBoth = (bytes: number) => reserve(2 * bytes);
    for (const { columns } of alignPages([keys(reserveBoth), values(reserveBoth)], rowCount)) {
      yield Array.from(columns[0], (names, row) => {
        const items = columns[1][row];
        return isArrayValue(names) && isArrayValue(items)
          ? new Map(Array.from(names, (key, i) => [String(key), items[i]]))
          : null;
      });
    }
  };
