// CSV and Parquet files as relations that hold what the row reader would read. DuckDB detects nothing itself.
import { resolve } from 'node:path';
import { dialects } from '../../sql/dialects.ts';
import { findDecimalMarkEvidence } from '../../table/columns/parsing/formatted-number.ts';
import { isNumeral } from '../../table/labels.ts';
import { normalizeColumnName } from '../../table/lookup/column-names.ts';
import { type RawValues, SAMPLE_ROWS, type TableSource } from '../../table/source.ts';
import { type DuckDb, RowReaderRequired } from './connection.ts';

const { string, identifier } = dialects.duckdb;

export const isParquetPath = (path: string) => /\.(?:parquet|pq)$/i.test(path);
export const isScannablePath = (path: string) => isParquetPath(path) || /\.[ct]sv(?:\.gz)?$/i.test(path);

export interface Scan {
  columnNames: readonly string[];
  /** A relation with the columns of `getScanColumn`. */
  relation: string;
  /** Of CSV, whose columns are all text. */
  delimiter?: string;
  /** The columns whose values DuckDB represents differently from the row reader. No query may read them. */
  opaqueColumns: Map<number, 'list' | 'other'>;
  /** Each column's first values, as the row reader has them. */
  samples: readonly RawValues[];
  /** Exact for Parquet. */
  estimatedRowCount: number;
}

/** Columns are addressed by index, because a header's name may be empty. */
export const getScanColumn = (index: number) => `holdout_column_${index}`;

/** The scan under the header's names, plus `extraColumns`, as a query in parentheses. */
export function selectNamedColumns(
  { columnNames, relation, opaqueColumns }: Scan,
  extraColumns: string[] = [],
): string {
  const columns = columnNames.flatMap((name, index) =>
    name === '' || opaqueColumns.has(index) ? [] : `${getScanColumn(index)} AS ${identifier(name)}`,
  );
  return `(SELECT ${[...columns, ...extraColumns].join(', ')} FROM ${relation})`;
}

function assertReadersAgree(condition: boolean, cause: string): asserts condition {
  if (!condition) throw new RowReaderRequired(cause);
}

/** DuckDB would rename one of two columns, and ignores case where the row reader does not. */
function assertDistinctColumnNames(names: readonly string[]): void {
  assertReadersAgree(new Set(names.map(normalizeColumnName)).size === names.length, 'Several columns have one name.');
}

/** DuckDB treats every path as a glob, and may treat a relative one as a URL. */
const formatPaths = (paths: readonly string[]) =>
  `[${paths.map((path) => string(resolve(path).replace(/[*?[]/g, '[$&]'))).join(', ')}]`;

export interface CsvFile {
  path: string;
  byteCount: number;
  /** As the row reader opened it. */
  source: TableSource;
}

function readCsv(paths: readonly string[], columnCount: number, delimiter: string, options: string): string {
  const columns = Array.from({ length: columnCount }, (_, index) => `${getScanColumn(index)}: 'VARCHAR'`);
  // With the default `nullstr`, DuckDB accepts a row with extra empty values, whose others may have shifted.
  return `read_csv(${formatPaths(paths)}, auto_detect = false, hive_partitioning = false, strict_mode = true, delim = ${string(delimiter)}, quote = '"', escape = '"', nullstr = ${string('\uffff')}, columns = {${columns.join(', ')}}, ${options})`;
}

/** Compares DuckDB's first rows with the row reader's, which finds titles, other quoting and other encodings. */
async function readVerifiedHeader(duckDb: DuckDb, { path, source }: CsvFile, first: TableSource): Promise<string[]> {
  const { columnNames, delimiter = '' } = first;
  assertReadersAgree(
    source.delimiter === delimiter && JSON.stringify(source.columnNames) === JSON.stringify(columnNames),
    'The files have different headers.',
  );
  const relation = readCsv([path], columnNames.length, delimiter, 'header = false, parallel = false');
  const sampleSize = source.sample(0).length;
  const columns = Object.values(await duckDb.runQuery(`SELECT * FROM ${relation} LIMIT ${sampleSize + 1}`));
  assertReadersAgree(columns.length === columnNames.length, 'The file is empty.');
  return columns.map(([name, ...values], index) => {
    const isEqual = JSON.stringify(values) === JSON.stringify(source.sample(index));
    assertReadersAgree(isEqual && String(name).trim() === columnNames[index], 'The first rows differ.');
    return String(name);
  });
}

/** Skips blank rows, and fails on a row that the row reader might skip or reject. */
function createRowFilter(header: readonly string[], source: TableSource): string {
  const columns = header.map((_, index) => getScanColumn(index));
  const [first, last] = [columns[0], columns[columns.length - 1]];
  const isHeader = `${last} = ${string(header[header.length - 1])} AND CONTAINS(${first}, ${string(header[0])})`;
  // An unbalanced quote extends to the next one, and merges the rows between them into one value.
  const isTextColumn = (index: number) => !Array.from(source.sample(index), String).every(isNumeral);
  const mayHoldRows = columns
    .filter((_, index) => isTextColumn(index))
    .map((column) => {
      const delimiterCount = `LEN(STRING_SPLIT(${column}, ${string(source.delimiter ?? '')})) - 1`;
      return `CASE WHEN CONTAINS(${column}, CHR(10)) THEN ${delimiterCount} >= ${columns.length - 1} END`;
    });
  return [
    `CASE WHEN ${[isHeader, ...mayHoldRows].join(' OR ')} THEN ERROR('The row is ambiguous.')`,
    `WHEN ${first} >= '!' AND ${first} <= '~' THEN TRUE`,
    `ELSE REGEXP_MATCHES(CONCAT(${columns.join(', ')}), '[^\\s\\p{Z}]') END`,
  ].join(' ');
}

/** Text typically shrinks by this factor. The estimate only sets a sampling rate. */
const GZIP_RATIO = 4;

export async function scanCsv(duckDb: DuckDb, files: readonly CsvFile[]): Promise<Scan> {
  const [{ source }] = files;
  const { columnNames, delimiter } = source;
  assertReadersAgree(delimiter !== undefined, 'The file is not CSV.');
  assertReadersAgree(columnNames.length > 1, 'An empty line in a single column is ambiguous.');
  assertDistinctColumnNames(columnNames);
  const samples = columnNames.map((_, index) => source.sample(index));
  // With semicolon delimiters, the row reader needs a value that proves the decimal point, which SQL assumes.
  const marks =
    delimiter === ';' ? samples.map((values) => findDecimalMarkEvidence(values, 0, values.length)?.mark) : ['.'];
  assertReadersAgree(marks.includes('.') && !marks.includes(','), 'The decimal mark may be a comma.');
  let header: string[] = [];
  for (const file of files) header = await readVerifiedHeader(duckDb, file, source);

  const paths = files.map(({ path }) => path);
  const allRows = readCsv(paths, columnNames.length, delimiter, 'header = true');
  const byteCount = files.reduce(
    (total, file) => total + file.byteCount * (/\.gz$/i.test(file.path) ? GZIP_RATIO : 1),
    0,
  );
  const sampleLength = samples.reduce((total, values) => total + Array.from(values).join().length + 1, 0);
  return {
    columnNames,
    delimiter,
    relation: `(SELECT * FROM ${allRows} WHERE ${createRowFilter(header, source)})`,
    opaqueColumns: new Map(),
    samples,
    estimatedRowCount: (byteCount * Math.max(1, samples[0].length)) / sampleLength,
  };
}

/** The types whose values are the same numbers, texts and times for DuckDB and for the row reader. */
const PLAIN_TYPE =
  /^(?:BOOLEAN|U?(?:TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d,]+\)|VARCHAR|UUID|DATE|TIMESTAMP[\w ]*)$/;

/** The samples cost a page of every column, so they are empty unless `needsSamples`. */
export async function scanParquet(duckDb: DuckDb, paths: readonly string[], needsSamples: boolean): Promise<Scan> {
  const files = formatPaths(paths);
  // DuckDB would cast the other files to the types of the first.
  const { fields } = await duckDb.runQuery(
    `SELECT DISTINCT LIST([name, type, converted_type, logical_type] ORDER BY column_id) AS fields FROM parquet_schema(${files}) WHERE column_id > 0 GROUP BY file_name`,
  );
  assertReadersAgree(fields?.length === 1, 'The files have different schemas.');
  const allRows = `read_parquet(${files}, hive_partitioning = false)`;
  const { column_name, column_type } = await duckDb.runQuery(`DESCRIBE SELECT * FROM ${allRows}`);
  const columnNames = column_name.map(String);
  const fieldNames = new Set((fields[0] as string[][]).map(([name]) => name));
  assertReadersAgree(
    columnNames.every((name) => fieldNames.has(name)),
    'DuckDB has renamed a column.',
  );
  assertDistinctColumnNames(columnNames);
  const opaqueColumns: Scan['opaqueColumns'] = new Map();
  for (const [index, type] of column_type.map(String).entries())
    if (!PLAIN_TYPE.test(type)) opaqueColumns.set(index, type.endsWith(']') ? 'list' : 'other');
  const { rowCount } = await duckDb.runQuery(`SELECT SUM(num_rows) AS rowCount FROM parquet_file_metadata(${files})`);
  const relation = `${allRows} AS holdout_file(${columnNames.map((_, index) => getScanColumn(index)).join(', ')})`;
  const head = needsSamples ? await duckDb.runQuery(`SELECT * FROM ${relation} LIMIT ${SAMPLE_ROWS}`) : {};
  const samples = columnNames.map((_, index) => head[getScanColumn(index)] ?? []);
  return { columnNames, relation, opaqueColumns, samples, estimatedRowCount: Number(rowCount[0]) };
}
