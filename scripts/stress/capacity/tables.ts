// Large tables for the jobs. Each column is generated once and cached as bytes, from which rows are assembled.
import { crc32, gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { withQuery } from '../../../bench/lib/case.ts';
import { type EncodedRequest, encodeRequest } from '../../../bench/lib/client.ts';
import { collectStrings } from '../fuzz/drafts.ts';
import { encodeArrow, encodeMultipart, FORM_TYPE, toFormFields, toRecords, toText } from '../fuzz/encodings.ts';
import { FuzzRandom } from '../fuzz/fuzz-random.ts';
import { COLUMN_KINDS, type Columns } from '../fuzz/values.ts';
import type { Job } from './jobs.ts';

const NEWLINE = 0x0a;
const MAX_CACHE_BYTES = 300_000_000;
/** Workers accept URLs of up to 16 KB. */
const MAX_URL_LENGTH = 15_000;

/** High-cardinality columns, which matter only in large tables. All but `turn` are constant within a `session`. */
export const LARGE_KINDS: typeof COLUMN_KINDS = {
  session: (random, row) => COLUMN_KINDS.uuid(random, Math.floor(row / 2)),
  turn: (_, row) => (row % 2 ? 'second' : 'first'),
  city: (_, row) => `c${Math.floor(row / 2) % 1000}`,
  region: (_, row) => `r${Math.floor(row / 2) % 98}`,
  shop: (_, row) => `s${Math.floor(row / 2) % 2}`,
};
export const COARSER_KINDS: Record<string, string> = {
  uuid: 'session',
  session: 'city',
  city: 'region',
  region: 'shop',
};

/**
 * Cycles through an example's values. Ids are made unique in each cycle, and non-integers are jittered to avoid ties.
 */
const createRepeater = (name: string, values: unknown[]) => (random: FuzzRandom, row: number) => {
  const value = values[row % values.length];
  if (/id$|query|unit|user|item|question|series/.test(name)) return `${value}-${Math.floor(row / values.length)}`;
  return typeof value === 'number' && !Number.isInteger(value) ? value * (1 - 1e-7 * random.uniform()) : value;
};

/** The value generator for the column `name`, if any. */
export function findColumnGenerator(name: string, samples: Columns = {}) {
  const [kind] = name.split('~');
  if (Object.hasOwn(samples, kind)) return createRepeater(kind, samples[kind]);
  return [COLUMN_KINDS, LARGE_KINDS].find((kinds) => Object.hasOwn(kinds, kind))?.[kind];
}

/** The columns that the parameters reference, and all of an example's, which the server may detect by name. */
export const listJobColumns = ({ parameters, samples = {} }: Job) =>
  [...new Set([...Object.keys(samples), ...collectStrings(parameters)])].filter((word) =>
    findColumnGenerator(word, samples),
  );

function generateColumn(job: Job, name: string, rows: number): unknown[] {
  const [random, generateValue] = [new FuzzRandom(crc32(name)), findColumnGenerator(name, job.samples)];
  return random.list(rows, (row) => generateValue?.(random, row));
}

export const generateTable = (job: Job, rows: number): Columns =>
  Object.fromEntries(listJobColumns(job).map((name) => [name, generateColumn(job, name, rows)]));

const columnCache = new Map<string, { rows: number; bytes: Buffer }>();

function encodeColumn(job: Job, name: string, rows: number): Buffer {
  const key = `${job.samples ? job.path : ''} ${name}`;
  const cached = columnCache.get(key);
  if (cached && cached.rows >= rows) return cached.bytes;
  if ([...columnCache.values()].reduce((total, { bytes }) => total + bytes.length, 0) > MAX_CACHE_BYTES)
    columnCache.clear();
  const lines = generateColumn(job, name, rows).map((value) => {
    const text = toText(value ?? '');
    return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""').replaceAll('\n', ' ')}"` : text;
  });
  const bytes = Buffer.from(`${lines.join('\n')}\n`);
  columnCache.set(key, { rows, bytes });
  return bytes;
}

function encodeCsv(job: Job, rows: number): Buffer {
  const names = listJobColumns(job);
  const columns = names.map((name) => encodeColumn(job, name, rows));
  const header = `${names.join(',')}\n`;
  const bytes = Buffer.allocUnsafe(columns.reduce((size, { length }) => size + length, header.length));
  const cursors = new Int32Array(columns.length);
  let length = bytes.write(header);
  for (let row = 0; row < rows; row++) {
    for (let j = 0; j < columns.length; j++) {
      const column = columns[j];
      let offset = cursors[j];
      while (column[offset] !== NEWLINE) bytes[length++] = column[offset++];
      bytes[length++] = j === columns.length - 1 ? NEWLINE : 0x2c;
      cursors[j] = offset + 1;
    }
  }
  return bytes.subarray(0, length);
}

export function encodeJob(job: Job, rows: number): EncodedRequest {
  const { path: endpoint, parameters } = job;
  if (!job.rows || listJobColumns(job).length === 0) return encodeRequest({ path: endpoint, body: parameters });
  const path = withQuery(endpoint, parameters);
  const encodeAsForm = (...files: string[]) => {
    const text = encodeCsv(job, rows).toString();
    const body = encodeMultipart(toFormFields(parameters), Object.fromEntries(files.map((file) => [file, text])));
    return encodeRequest({ path: endpoint, body, type: FORM_TYPE });
  };
  switch (path.length > MAX_URL_LENGTH && job.format !== 'json' ? 'form' : job.format) {
    case 'json':
      return encodeRequest({
        path: endpoint,
        body: JSON.stringify({ ...parameters, data: generateTable(job, rows) }),
        type: 'application/json',
      });
    case 'records':
      return encodeRequest({
        path: endpoint,
        body: JSON.stringify({ ...parameters, data: toRecords(generateTable(job, rows)) }),
        type: 'application/json',
      });
    case 'jsonl':
      return encodeRequest({
        path,
        body: toRecords(generateTable(job, rows)).map(toText).join('\n'),
        type: 'application/x-ndjson',
      });
    case 'arrow':
      return encodeRequest({
        path,
        body: encodeArrow(generateTable(job, rows)),
        type: 'application/vnd.apache.arrow.stream',
      });
    case 'parquet': {
      const columnData = Object.entries(generateTable(job, rows)).map(([name, data]) => ({ name, data }));
      // One row group, as pandas writes for up to a million rows.
      const body = new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 ** 20 }));
      return encodeRequest({ path, body, type: 'application/vnd.apache.parquet' });
    }
    case 'gzip':
      return encodeRequest({
        path,
        body: gzipSync(encodeCsv(job, rows), { level: 1 }),
        type: 'text/csv',
        headers: { 'content-encoding': 'gzip' },
      });
    case 'form':
      return encodeAsForm('data');
    case 'two files':
      return encodeAsForm('reference', 'current');
    default:
      return encodeRequest({ path, body: encodeCsv(job, rows), type: 'text/csv' });
  }
}
