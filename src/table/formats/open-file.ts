// Detects a file's format, decompresses it, and opens it as a source.

import { Problem } from '../../core/problem.ts';
import { releaseBuffers } from '../../core/resources/arena.ts';
import { assertWithinLimit, type LimitName } from '../../core/resources/limits.ts';
import type { ByteBlocks, SourceOptions, TableSource } from '../source.ts';
import { collectBytes, gunzipStream, limitStream, peekStream } from './byte-streams.ts';
import { openCsv } from './csv/source.ts';
import { openJsonFile, openJsonLines } from './json/file-source.ts';
import { hasSignature } from './text-decoding.ts';

/** A table as bytes: a request body, a form file, or a file on disk. */
export interface TableFile {
  /** A `Uint8Array` is read in place. A function opens a table that is not a single file. */
  content: Uint8Array | ByteBlocks | ((options: SourceOptions) => Promise<TableSource>);
  name?: string;
  /** The media type, in lower case and without parameters. */
  type?: string;
  charset?: string;
  size?: number;
  /** Called before `bytes` more bytes are retained. */
  reserve?(bytes: number): Promise<void>;
  /** Called after the last row is read. */
  close?(): void;
}

type FileFormat = {
  mediaTypes: string[];
  extensions: string[];
  /** The magic bytes at the start of a file. */
  magic?: string[];
} & (
  | { stream(blocks: ByteBlocks, options: SourceOptions): Promise<TableSource> }
  | {
      read(
        bytes: Uint8Array<ArrayBuffer>,
        options: SourceOptions,
        file: TableFile,
        depth: number,
      ): Promise<TableSource>;
    }
);

const CSV_FORMAT: FileFormat = {
  mediaTypes: ['text/csv', 'text/tab-separated-values', 'application/csv', 'text/tsv'],
  extensions: ['csv', 'tsv', 'tab', 'txt'],
  stream: openCsv,
};

const JSON_FORMAT: FileFormat = { mediaTypes: ['application/json'], extensions: ['json'], stream: openJsonFile };

const FORMATS: FileFormat[] = [
  CSV_FORMAT,
  JSON_FORMAT,
  {
    mediaTypes: ['application/x-ndjson', 'application/ndjson', 'application/jsonl', 'application/x-jsonlines'],
    extensions: ['jsonl', 'ndjson'],
    stream: openJsonLines,
  },
  {
    mediaTypes: ['application/vnd.apache.parquet', 'application/x-parquet', 'application/parquet'],
    extensions: ['parquet', 'pq'],
    magic: ['PAR1\x15'],
    read: async (bytes, options) => (await import('./parquet/source.ts')).openParquet(bytes, options),
  },
  {
    mediaTypes: ['application/vnd.apache.arrow.stream', 'application/vnd.apache.arrow.file'],
    extensions: ['arrow', 'arrows', 'feather', 'ipc'],
    magic: ['ARROW1\0', '\xff\xff\xff\xff'],
    read: async (bytes, options) => (await import('./arrow/source.ts')).openArrow(bytes, options),
  },
  {
    mediaTypes: [
      'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
      'application/zip',
      'application/x-zip-compressed',
    ],
    extensions: ['xlsx', 'xlsm', 'zip'],
    magic: ['PK\x03\x04'],
    read: openZip,
  },
];

/** Unsupported formats, by their magic bytes. */
const UNSUPPORTED = [
  ['\xd0\xcf\x11\xe0', 'an old or encrypted Excel workbook. Save it as .xlsx without a password, or as CSV.'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd. Use gzip or zip.'],
  ['\xfd7zXZ', 'compressed with xz. Use gzip or zip.'],
];

function getDeclaredFormat({ name = '', type = '' }: Pick<TableFile, 'name' | 'type'>): FileFormat | undefined {
  const extension = /\.(\w+)(?:\.gz)?$/.exec(name.toLowerCase())?.[1] ?? '';
  return (
    FORMATS.find(({ extensions }) => extensions.includes(extension)) ??
    FORMATS.find(({ mediaTypes }) => mediaTypes.includes(type))
  );
}

/** Detects the formats that must be buffered in full. */
export const detectBinaryFormat = (head: Uint8Array) =>
  FORMATS.find(({ magic }) => magic?.some((text) => hasSignature(head, text)));

/** Whether the file name or media type denotes a table. JSON does not, since it may hold parameters. */
export const isTableFile = (file: Pick<TableFile, 'name' | 'type'>) =>
  (getDeclaredFormat(file) ?? JSON_FORMAT) !== JSON_FORMAT;

/** The size limit of a file, by its name or media type. */
export const getFileSizeLimit = (file: Pick<TableFile, 'name' | 'type'>): LimitName =>
  'read' in (getDeclaredFormat(file) ?? CSV_FORMAT) ? 'heldBytes' : 'bodyBytes';

/**
 * Detects binary formats by magic bytes, and text formats by extension or media type. `depth` counts decompressions.
 */
export async function openFile(file: TableFile, options: SourceOptions, depth = 0): Promise<TableSource> {
  const { content } = file;
  if (typeof content === 'function') return content(options);
  const buffered = content instanceof Uint8Array ? content : undefined;
  const { head, blocks } = await peekStream(buffered ? [buffered] : (content as ByteBlocks));
  if (hasSignature(head, '\x1f\x8b') && depth < 2)
    return openDecompressed({ ...file, size: undefined }, gunzipStream(blocks), options, depth);
  const unsupported = UNSUPPORTED.find(([magic]) => hasSignature(head, magic));
  if (unsupported) throw new Problem('unsupported', 'unsupported_encoding', `The file is ${unsupported[1]}`);
  const format =
    detectBinaryFormat(head) ??
    getDeclaredFormat(file) ??
    (/^(?:\{\s*"|\[\s*\{)/.test(String.fromCharCode(...head.subarray(0, 8))) ? JSON_FORMAT : CSV_FORMAT);
  const size = buffered?.length ?? file.size;
  const settings = { ...options, charset: file.charset, size };
  if ('stream' in format) {
    return {
      ...(await format.stream(limitStream(blocks, options.limits, 'bodyBytes'), settings)),
      close: file.close,
    };
  }
  assertWithinLimit(options.limits, 'heldBytes', size ?? 0);
  // Numbers are read in place, which requires 8-byte alignment.
  const inPlace = buffered && buffered.byteOffset % 8 === 0;
  const bytes = inPlace
    ? (buffered as Uint8Array<ArrayBuffer>)
    : await collectBytes(limitStream(blocks, options.limits, 'heldBytes'), size);
  const source = await format.read(bytes, settings, file, depth);
  // A few kilobytes can hold millions of rows.
  await file.reserve?.(16 * (source.rowCount ?? 0));
  const close = () => {
    source.close?.();
    file.close?.();
    if (!inPlace) releaseBuffers(bytes);
  };
  return { ...source, close };
}

function openDecompressed(
  file: Omit<TableFile, 'content'>,
  blocks: ByteBlocks,
  options: SourceOptions,
  depth: number,
): Promise<TableSource> {
  return openFile({ ...file, content: reserveBlocks(blocks, file) }, options, depth + 1);
}

/** Reserves memory for each decompressed block, since the compressed size does not predict it. */
async function* reserveBlocks(blocks: ByteBlocks, { reserve }: Pick<TableFile, 'reserve'>): AsyncGenerator<Uint8Array> {
  for await (const block of blocks) {
    await reserve?.(block.length);
    yield block;
  }
}

/** A workbook is a zip file too. */
async function openZip(
  bytes: Uint8Array,
  options: SourceOptions,
  { reserve, charset }: TableFile,
  depth: number,
): Promise<TableSource> {
  const zip = new (await import('./zip.ts')).ZipArchive(bytes);
  if (zip.has('xl/workbook.xml')) {
    const open = (name: string) =>
      limitStream(reserveBlocks(zip.streamEntry(name), { reserve }), options.limits, 'bodyBytes');
    return (await import('./xlsx/source.ts')).openWorkbook({ has: (name) => zip.has(name), open }, options);
  }
  // A zip file can contain itself.
  if (depth > 1)
    throw new Problem(
      'unsupported',
      'unsupported_encoding',
      'The file has too many nested archives. Send the innermost file.',
    );
  const { name, size } = zip.findSingleTable((each) => getDeclaredFormat({ name: each }) !== undefined);
  return openDecompressed({ name, size, charset, reserve }, zip.streamEntry(name), options, depth);
}
