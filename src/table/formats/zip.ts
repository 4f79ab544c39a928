// Reads the central directory of a zip file (PKWARE's APPNOTE 4.3). fflate can stream only by searching the compressed
// bytes for signatures, which large files contain by chance, and it checks no CRC.
import { Buffer } from 'node:buffer';
import { crc32, createInflateRaw } from 'node:zlib';
import { formatList } from '../../core/messages.ts';
import { createUnreadableError } from '../../core/problem.ts';
import { inflateStream } from './byte-streams.ts';

interface ZipEntry {
  isDeflated: boolean;
  crc: number;
  size: number;
  compressed: Uint8Array;
}

const createZipError = () =>
  createUnreadableError(
    'invalid_zip',
    'The zip file or workbook cannot be read. Save it again, with the default compression and no password, and send it with curl --data-binary or -F.',
  );

function* readCentralDirectory(file: Buffer): Generator<[string, ZipEntry]> {
  const end = file.lastIndexOf('PK\x05\x06', -22, 'latin1');
  const zip64End = end >= 20 && file.readUInt32LE(end - 20) === 0x07064b50 && Number(file.readBigUInt64LE(end - 12));
  let at = zip64End ? Number(file.readBigUInt64LE(zip64End + 48)) : file.readUInt32LE(end + 16);
  for (let count = file.readUInt16LE(end + 10); count > 0 && file.readUInt32LE(at) === 0x02014b50; count--) {
    const extra = at + 46 + file.readUInt16LE(at + 28);
    const comment = extra + file.readUInt16LE(at + 30);
    // The value 0xffffffff means that the actual value is in the Zip64 extra field.
    let zip64Field = extra;
    while (zip64Field < comment && file.readUInt16LE(zip64Field) !== 1)
      zip64Field += 4 + file.readUInt16LE(zip64Field + 2);
    let zip64Count = 0;
    const [size, compressedSize, header] = [24, 20, 42]
      .map((offset) => file.readUInt32LE(at + offset))
      .map((value) => (value < 0xffffffff ? value : Number(file.readBigUInt64LE(zip64Field + 4 + 8 * zip64Count++))));
    const start = header + 30 + file.readUInt16LE(header + 26) + file.readUInt16LE(header + 28);
    const compressed = file.subarray(start, start + compressedSize);
    const entry = { isDeflated: file.readUInt16LE(at + 10) !== 0, crc: file.readUInt32LE(at + 16), size, compressed };
    yield [file.toString('utf8', at + 46, extra), entry];
    at = comment + file.readUInt16LE(at + 32);
  }
}

/** A zip file in memory, whose entries are decompressed as they are read. */
export class ZipArchive {
  readonly #entries: Map<string, ZipEntry>;

  constructor(bytes: Uint8Array) {
    try {
      this.#entries = new Map(readCentralDirectory(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    } catch {
      throw createZipError();
    }
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** The only file, or the only one with a table extension. Directories and macOS metadata are ignored. */
  findSingleTable(isTable: (name: string) => boolean): { name: string; size?: number } {
    const files = [...this.#entries.keys()].filter((name) => !/\/$|^__MACOSX\/|(?:^|\/)\./.test(name));
    const tables = files.length > 1 ? files.filter((name) => isTable(name) && !/readme|license/i.test(name)) : files;
    if (tables.length === 1) return { name: tables[0], size: this.#entries.get(tables[0])?.size };
    const detail = this.has('mimetype')
      ? 'OpenDocument files are not read. Save the sheet as .xlsx or CSV.'
      : `The zip file holds ${formatList(files, 10) || 'nothing'}. Zip one table by itself.`;
    throw createUnreadableError('invalid_zip', detail);
  }

  async *streamEntry(name: string): AsyncGenerator<Uint8Array> {
    const entry = this.#entries.get(name);
    if (!entry) throw createZipError();
    let crc = 0;
    for await (const block of entry.isDeflated
      ? inflateStream([entry.compressed], createInflateRaw, createZipError)
      : [entry.compressed]) {
      crc = crc32(block, crc);
      yield block;
    }
    if (crc !== entry.crc) throw createZipError();
  }
}
